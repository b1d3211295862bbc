#include "pathd/answers.h"

#include "common/clock.h"

#include <time.h>

/* Where memory is short, a search that has had so long gives way to those of quicker clients. */
#define SLOW_SECONDS 0.05

gw_path_options options_of(const Gw__Wire__Options *wire)
{
    gw_path_options options;
    gw_path_options_init(&options, sizeof options);
    if (!wire)
        return options;
    options.moves = wire->moves;
    options.output = wire->output;
    options.costs = wire->n_costs ? wire->costs : NULL;
    options.forbidden = wire->forbidden.data;
    options.forbidden_count = wire->forbidden.len;
    options.agent_size = wire->agent_size;
    options.partial = (uint32_t)wire->partial;
    options.suboptimality = wire->suboptimality;
    options.budget = wire->budget;
    options.layer_weight = wire->layer_weight;
    options.turn_cost = wire->turn_cost;
    options.fewest_turns = (uint32_t)wire->fewest_turns;
    return options;
}

stopwatch stopwatch_start(const job *work)
{
    struct timespec used = {0};
    if (work->begun)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (stopwatch){clock_seconds(), (double)used.tv_sec + (double)used.tv_nsec * 1e-9};
}

bool slice_goes_on(const time_slice *now, job *work, stopwatch *clock)
{
    const stopwatch before = *clock;
    *clock = stopwatch_start(work);
    work->row.search_seconds += clock->wall - before.wall;
    if (work->begun && before.processor > 0)
        work->spent += clock->processor - before.processor;
    if (work->begun && work->spent > now->server->limits.max_seconds)
        JOB_FAIL(work, GW_TIMED_OUT, "a query took over the server's limit of %g s",
                 now->server->limits.max_seconds);
    return !work->done && !job_must_stop(work, clock->wall) && clock->wall < now->until;
}

bool search_is_over(const time_slice *now, job *work, gw_status status)
{
    work->begun = status == GW_PENDING;
    scratch_set_slow(&now->server->scratch, work->scratch,
                     work->begun && work->spent > SLOW_SECONDS);
    if (work->begun)
        return false;
    work->owner->queue.slow = work->spent > SLOW_SECONDS;
    work->row.status = work->row.status == GW_OK ? status : work->row.status;
    return true;
}

void append_answers(job *work, answers *found, byte_buffer *out)
{
    /* The paths are lost, so the job has to start from the first of them again. */
    if (found->nodes.failed || found->by_link.failed || found->points.failed) {
        work->begun = false;
        JOB_STARVE(work);
        return;
    }
    Gw__Wire__Answers wire = GW__WIRE__ANSWERS__INIT;
    wire.id = work->id;
    wire.first = work->answered;
    wire.n_statuses = wire.n_counts = wire.n_lengths = found->count;
    wire.n_expanded = wire.n_methods = found->count;
    wire.n_mesh_costs = found->points.size ? found->count : 0;
    wire.n_costs = wire.n_ends = found->count - wire.n_mesh_costs;
    wire.mesh_costs = found->mesh_costs;
    wire.points = (double *)(void *)found->points.data;
    wire.n_points = found->points.size / sizeof *wire.points;
    wire.statuses = found->statuses;
    wire.counts = found->counts;
    wire.costs = found->costs;
    wire.lengths = found->lengths;
    wire.expanded = found->expanded;
    wire.ends = found->ends;
    wire.methods = found->methods;
    wire.nodes = (uint32_t *)(void *)found->nodes.data;
    wire.n_nodes = found->nodes.size / sizeof *wire.nodes;
    wire.by_link = (uint32_t *)(void *)found->by_link.data;
    wire.n_by_link = found->by_link.size / sizeof *wire.by_link;
    wire.decode_ns = work->answered ? 0 : (uint64_t)(work->row.decode_seconds * 1e9);
    wire.search_ns = (uint64_t)((work->row.search_seconds - work->told_seconds) * 1e9);
    const size_t before = out->size;
    frame_append(out, GW__WIRE__FRAME__ANSWERS, &wire.base);
    work->answered += found->count;
    work->row.queries = work->answered;
    work->row.bytes_sent += out->size - before;
    work->told_seconds = work->row.search_seconds;
    work->goal_at += found->goals;
}
