/* Jobs, and the state that they count against: a client's session, and the server. One thread runs
 * the event loop, and owns the sessions and the cache. Workers take turns at sessions' jobs, and
 * touch only a job, and the maps and scratch that it holds. */
#ifndef PATHD_JOB_H
#define PATHD_JOB_H

#include "common/analytics.h"
#include "common/frames.h"
#include "godwit/godwit.h"
#include "godwit_path.pb-c.h"
#include "pathd/cache.h"
#include "pathd/settings.h"

#include <stdatomic.h>
#include <stdio.h>

#define REFUSED GW__WIRE__FAILURE__REASON__REFUSED
#define BUSY GW__WIRE__FAILURE__REASON__BUSY

typedef enum job_kind {
    JOB_FIND,
    JOB_ASK,
    JOB_SOLVE,
    JOB_UPLOAD,
    JOB_DELTA,
    JOB_PREPARE
} job_kind;

/* Why a job that is not done cannot go on. */
typedef enum job_wait {
    WAITS_NOT,
    WAITS_FOR_MEMORY,
    WAITS_FOR_DISPLACED, /* the memory of a slow search that it has asked to give way */
    WAITS_AS_DISPLACED
} job_wait;

typedef struct job {
    struct job *next;          /* in a queue, a turn, or a map's waiting list */
    struct job *older, *newer; /* among its session's; for the loop only */
    struct session *owner;     /* NULL for a preparation */
    job_kind kind;
    uint64_t id;
    frame_body body; /* decoded */
    byte_buffer raw; /* an Upload or a Solve, until a worker decodes it */
    size_t held;     /* bytes that count against the limits */
    double arrived, deadline;
    atomic_bool cancelled;

    const uint8_t *wanted; /* the name of the map that it reads, in `body` */
    uint32_t form;         /* of that map */
    cached_map *map;       /* held: what it reads */
    cached_map *target;    /* held: what it prepares */
    cached_map *donor;     /* held: another state of the map, which is prepared already */
    bool takes_donor;      /* nobody else can see that */
    bool takes_map;        /* nobody else can see `map`, so it may be edited in place */
    kept_map made;
    uint8_t name[GW_MAP_NAME_SIZE];
    int64_t correction; /* what a Solve adds to its path's cost */

    struct scratch *scratch; /* held between turns only in the middle of a query */
    bool begun;              /* that query */
    double spent;            /* seconds of processor time on it */
    uint32_t answered;       /* queries, or rows of a question's answer */
    uint32_t rows;           /* in that answer */
    bool known, changes;     /* that answer; and only where it differs from a kept one */
    size_t goal_at;
    double told_seconds; /* of searching, that its Answers have reported */

    job_wait waits;
    double waits_since;
    uint32_t lone_tries; /* for memory, while no other job had any to give back */
    bool done;
    Gw__Wire__Failure__Reason reason;
    gw_status failure; /* of the whole job */
    gw_message why;
    analytics_row row;
} job;

/* Queues take turns, so a client with much to ask gets no more than one with
 * little. */
typedef struct job_queue {
    struct job_queue *next, *next_starved;
    job *first, *last;
    uint32_t running; /* workers at it */
    uint32_t turns;   /* begun, and not yet taken in by the loop */
    bool ready, paused, starved;
    atomic_bool slow; /* its last query was */
} job_queue;

/* The maps that a session is remembered to use. */
#define SESSION_MAPS 16

/* A client, as the protocol sees it. Its socket is in connection.c. */
typedef struct session {
    struct server *server;
    uint64_t serial;
    job_queue queue;
    job *jobs;
    uint32_t job_count;
    size_t job_bytes;
    byte_buffer out;             /* replies that the loop has made, until it flushes them */
    uint32_t maps[SESSION_MAPS]; /* their serials' low bits, the latest first; or 0 */
    double active;
    uint32_t working_ms; /* as in Hello */
    bool greeted, refused;
    bool sending;    /* part of a frame has come */
    bool behind_map; /* its frames wait for an Upload or a Delta */
    bool more_waits; /* after the frame that is being taken */
    bool ending;     /* it takes no more frames, and shuts down once its jobs are answered */
    /* Called when jobs have gone on since their frames were taken. It may free the session. */
    void (*on_progress)(struct session *self);
} session;

/* Requests are counted by their time: up to 100 microseconds, ten times that and so on, and the
 * rest. */
#define TIME_BUCKETS 6

static inline double time_bound(size_t bucket)
{
    static const double bounds[TIME_BUCKETS - 1] = {1e-4, 1e-3, 1e-2, 0.1, 1};
    return bounds[bucket];
}

typedef struct counters {
    uint64_t accepted, refused, dropped, requests, failures, queries, unknown_maps, uploads, deltas,
        preparations, repairs;
    uint64_t bytes_received, bytes_sent;
    double search_seconds, request_seconds;
    uint64_t took[TIME_BUCKETS];
} counters;

typedef struct scratch_list {
    struct scratch *oldest, *newest;
} scratch_list;

/* See scratch.h. */
typedef struct scratches {
    uv_mutex_t mutex;
    scratch_list resting, slow;
    _Atomic uint64_t resting_bytes, in_use, waits;
} scratches;

typedef struct server {
    settings limits;
    struct pool *workers;
    job_queue preparations;
    job *preparing;
    cache maps;
    scratches scratch;
    struct claim *claims; /* see lookup.c */
    double expired;       /* when unused maps were last dropped */
    analytics *log;
    struct connection *newest;
    uint64_t connections, jobs, queued_bytes, web_clients;
    double drain_until; /* 0 until SIGTERM */
    counters counted;
} server;

/* `held` is the memory of its frame. NULL with no memory. */
job *job_create(server *self, session *owner, job_kind kind, size_t held);
void job_free(server *self, job *work);

static inline size_t queries_in(const Gw__Wire__Find *find)
{
    return find->n_points ? find->n_points / 6 : find->n_starts;
}

void job_set_deadline(job *work, uint32_t milliseconds);

#define JOB_FAIL(work, status, ...)                                                                \
    ((work)->failure = (status), (work)->done = true,                                              \
     (void)snprintf((work)->why.text, sizeof(work)->why.text, __VA_ARGS__))

#define JOB_STARVE(work) JOB_FAIL(work, GW_OUT_OF_MEMORY, "the server is out of memory")

/* Fails a job that has been cancelled or is past its deadline. Returns whether it is done. */
bool job_must_stop(job *work, double now);

/* Moves the jobs that are cancelled or past their deadline to the front of another list. Returns
 * the last that stays, or NULL. */
job *jobs_move_unwanted(job **from, job **to, double now);

/* Cancels a list of a session's jobs, or of preparations. */
void jobs_cancel(job *newest);

#endif
