/* Navigation meshes: making them from their stored bytes, and finding paths on them. */
#ifndef PATHD_MESHES_H
#define PATHD_MESHES_H

#include "pathd/answers.h"

/* These two fill `work->made` and `work->name`, or fail the job. */
bool mesh_from_bytes(const settings *limits, job *work, const uint8_t *bytes, size_t size);

/* From the job's own map: as it is, or as a Delta changes it. */
bool mesh_from_held(const settings *limits, job *work, const Gw__Wire__Delta *delta);

/* Goes on with query `i` of a Find. Returns whether it has added the result and its corners. */
bool mesh_search(const time_slice *now, job *work, size_t i, answers *found, stopwatch *clock);

#endif
