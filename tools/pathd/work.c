#include "pathd/work.h"

#include "common/clock.h"
#include "pathd/maps.h"
#include "pathd/memory.h"
#include "pathd/preparations.h"
#include "pathd/questions.h"

/* The most nodes and edges in a map that the loop searches. A prepared search may not pause. */
#define BRIEF_ITEMS (1U << 20)
#define BRIEF_PREPARED_ITEMS (1U << 12)

/* A job stops waiting for memory after so many tries in which no other had any to give back, or
 * after so many times a query's limit. */
#define LONE_TRIES 20
#define WAITING_SHARE 3

static const gw_map *searched_map(const job *work)
{
    return work->kind == JOB_SOLVE                           ? work->made.map
           : work->kind == JOB_FIND || work->kind == JOB_ASK ? work->map->kept.map
                                                             : NULL;
}

static bool keeps_walls(const job *work)
{
    const Gw__Wire__Find *find = work->body.message;
    const Gw__Wire__Ask *ask = work->body.message;
    return work->kind == JOB_FIND ? has_own_walls(find->options)
                                  : work->kind == JOB_ASK && has_own_walls(ask->options);
}

static bool take_scratch(server *self, job *work)
{
    const Gw__Wire__Ask *ask = work->body.message;
    if (!work->scratch && question_keeps_field(work))
        work->scratch = scratch_take_kept(&self->scratch, work->owner->serial, ask->since);
    else if (!work->scratch)
        while ((work->scratch = scratch_take(&self->scratch, searched_map(work), false)) &&
               keeps_walls(work) && !scratch_may_meet(work->scratch, &work->map->kept))
            scratch_destroy(&self->scratch, work->scratch);
    if (!work->scratch)
        JOB_STARVE(work);
    return work->scratch;
}

/* Scratch is kept for others, unless it may hold what they have no use for. */
static void give_up_scratch(server *self, job *work)
{
    scratch *held = work->scratch;
    if (held && (work->failure == GW_OUT_OF_MEMORY || work->kind == JOB_PREPARE ||
                 (question_keeps_field(work) && !held->keeper)))
        scratch_destroy(&self->scratch, held);
    else if (held)
        scratch_rest(&self->scratch, held);
    work->scratch = NULL;
    work->begun = false;
}

/* Its failure for lack of memory becomes a wait, or one that says whether to ask again. It holds
 * nothing of its own while it waits, so two jobs never wait for each other. */
static void wait_for_memory(server *self, job *work, const gw_map *map, bool could_fit)
{
    const double now = clock_seconds();
    work->waits_since = work->waits_since > 0 ? work->waits_since : now;
    work->lone_tries = self->scratch.in_use ? 0 : work->lone_tries + 1;
    if (!could_fit) {
        JOB_FAIL(work, GW_LIMIT_EXCEEDED, "it needs more memory than the server's --memory-mb");
    } else if (work->takes_map || work->lone_tries > LONE_TRIES ||
               now - work->waits_since > WAITING_SHARE * self->limits.max_seconds) {
        work->reason = BUSY;
        JOB_STARVE(work);
    } else {
        const bool quick = map && work->owner && !work->owner->queue.slow;
        work->waits =
            quick && scratch_displace(&self->scratch, map) ? WAITS_FOR_DISPLACED : WAITS_FOR_MEMORY;
        work->failure = GW_OK;
        work->done = false;
        self->scratch.waits++;
    }
    kept_map_free(&work->made);
}

static void step(const time_slice *now, job *work)
{
    const settings *limits = &now->server->limits;
    const Gw__Wire__Find *find = work->body.message;
    const bool by_points = work->kind == JOB_FIND && find->n_points;
    if (searched_map(work) && by_points != (info_of(searched_map(work)).kind == GW_MAP_MESH)) {
        JOB_FAIL(work, GW_INVALID_ARGUMENT,
                 "a mesh takes a Find with points, and only a mesh does");
    } else if (work->kind == JOB_FIND) {
        find_some(now, work);
    } else if (work->kind == JOB_ASK) {
        answer_some(now, work);
    } else if (work->kind == JOB_SOLVE && work->made.map) {
        solve_some(now, work);
    } else if (work->kind == JOB_SOLVE) {
        make_from_solve(limits, work);
    } else {
        (work->kind == JOB_UPLOAD  ? make_from_upload
         : work->kind == JOB_DELTA ? make_from_delta
                                   : make_prepared)(limits, work);
        work->done = true;
    }
}

static void run_slice(const time_slice *now, job *work)
{
    server *self = now->server;
    const gw_map *searched = searched_map(work);
    const int64_t mark = memory_taken();
    if (take_scratch(self, work)) {
        step(now, work);
        if (searched)
            work->scratch->bytes += (uint64_t)(memory_taken() - mark);
    }
    const bool starved = work->failure == GW_OUT_OF_MEMORY;
    if (work->done || !work->begun)
        give_up_scratch(self, work);
    if (starved) {
        const uint64_t map_bytes = work->map  ? work->map->bytes
                                   : searched ? kept_map_bytes(&work->made)
                                              : 0;
        const uint64_t request_bytes = work->raw.capacity + work->body.bytes;
        wait_for_memory(self, work, searched, memory_could_fit(map_bytes + request_bytes, mark));
    } else if (searched) {
        work->waits_since = 0;
        work->lone_tries = 0;
    }
}

void work_on(server *self, job *work, double until, bool one_query, byte_buffer *out)
{
    const time_slice now = {.server = self, .until = until, .one_query = one_query, .out = out};
    work->waits = WAITS_NOT;
    if (job_must_stop(work, clock_seconds())) {
        give_up_scratch(self, work);
    } else if (work->scratch && work->scratch->displaced) {
        give_up_scratch(self, work);
        work->owner->queue.slow = true;
        work->waits = WAITS_AS_DISPLACED;
    } else {
        run_slice(&now, work);
    }
}

/* Waking a worker, and being woken by it, takes longer than such a search. What is left out here
 * can take long before its first step or after its last. */
bool work_briefly(server *self, job *work, byte_buffer *out)
{
    const Gw__Wire__Find *find = work->body.message;
    const gw_path_options options = options_of(find->options);
    const gw_map *map = work->map->kept.map;
    const gw_map_info info = info_of(map);
    if (find->n_starts != 1 || find->n_goals != 1 || options.partial || keeps_walls(work) ||
        options.output == GW_OUTPUT_SMOOTH ||
        info.nodes + info.edge_count > (info.prepared ? BRIEF_PREPARED_ITEMS : BRIEF_ITEMS) ||
        info.link_count || (find->options && find->options->has_layer) || options.turn_cost ||
        options.fewest_turns)
        return false;
    work->scratch = scratch_take(&self->scratch, map, true);
    if (work->scratch)
        run_slice(&(time_slice){.server = self, .brief = true, .out = out}, work);
    return work->done;
}
