/* Searching for paths, in slices. A job that stops in the middle of a query is left `begun`. */
#ifndef PATHD_SEARCHES_H
#define PATHD_SEARCHES_H

#include "pathd/answers.h"

/* Adds that layer, in the job's scratch. False if the job has failed. */
bool options_add_layer(gw_path_options *options, const Gw__Wire__Options *wire, job *work,
                       uint32_t nodes);

/* Whether a context may keep walls that it works out for such a unit. */
bool has_own_walls(const Gw__Wire__Options *wire);

void find_some(const time_slice *now, job *work);
void solve_some(const time_slice *now, job *work);

#endif
