/* What searches on every kind of map share: their time, their options and their Answers. */
#ifndef PATHD_ANSWERS_H
#define PATHD_ANSWERS_H

#include "pathd/scratch.h"

#define STEPS_AT_ONCE                                                                              \
    4096 /* expansions, or steps of a field's repair, between two looks at the clock */
#define MOST_ANSWERS 64 /* results in one Answers */

/* How long a job may go on, and where its replies go. */
typedef struct time_slice {
    server *server;
    double until;
    bool one_query; /* it ends with the first that is answered */
    bool brief;     /* it is a few steps */
    byte_buffer *out;
} time_slice;

/* They point into the message, which may be NULL. They lack its layer. */
gw_path_options options_of(const Gw__Wire__Options *wire);

/* The last readings of the clock, and of the thread's processor time. That is dear to read, so it
 * is 0 until a query has outlasted a slice. */
typedef struct stopwatch {
    double wall, processor;
} stopwatch;

stopwatch stopwatch_start(const job *work);

/* Counts the time since the last reading against the job. Returns whether there is time for another
 * slice. The job may have failed if not. */
bool slice_goes_on(const time_slice *now, job *work, stopwatch *clock);

/* Takes the status of a query's last slice. False if it is still pending. */
bool search_is_over(const time_slice *now, job *work, gw_status status);

typedef struct answers {
    uint32_t count;
    uint32_t statuses[MOST_ANSWERS], counts[MOST_ANSWERS], ends[MOST_ANSWERS],
        methods[MOST_ANSWERS];
    uint64_t costs[MOST_ANSWERS], expanded[MOST_ANSWERS];
    double lengths[MOST_ANSWERS], mesh_costs[MOST_ANSWERS];
    byte_buffer nodes, by_link, points;
    size_t goals; /* of those queries */
} answers;

void append_answers(job *work, answers *found, byte_buffer *out);

#endif
