/* Answering an Ask. The answer is worked out into the job's scratch, and then sent in rows. */
#ifndef PATHD_QUESTIONS_H
#define PATHD_QUESTIONS_H

#include "pathd/searches.h"

/* Whether it is for a field that is repaired, and so works in scratch_take_kept()'s scratch. */
bool question_keeps_field(const job *work);

void answer_some(const time_slice *now, job *work);

#endif
