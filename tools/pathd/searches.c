#include "pathd/searches.h"

#include "pathd/memory.h"
#include "pathd/meshes.h"

#include <string.h>

/* Expansions in a brief time slice. */
#define BRIEF_STEPS 32

/* The nodes after which an Answers takes no more. */
#define ENOUGH_NODES 65536

static bool unpack_layer(const Gw__Wire__Options *wire, uint8_t *layer, uint32_t nodes)
{
    memset(layer, 0, nodes);
    size_t used = 0;
    uint64_t end = 0;
    for (size_t i = 0; i + 1 < wire->n_layer_spans; i += 2) {
        const uint32_t first = wire->layer_spans[i], count = wire->layer_spans[i + 1];
        if (first < end || !count || count > wire->layer.len - used)
            return false;
        end = (uint64_t)first + count;
        if (end > nodes)
            return false;
        memcpy(layer + first, wire->layer.data + used, count);
        used += count;
    }
    return wire->n_layer_spans % 2 == 0 && used == wire->layer.len;
}

/* A job that is `begun` has kept its scratch, and so the layer. */
bool options_add_layer(gw_path_options *options, const Gw__Wire__Options *wire, job *work,
                       uint32_t nodes)
{
    scratch *held = work->scratch;
    if (!wire || !wire->has_layer)
        return true;
    if (held->layer_size < nodes) {
        memory_give(held->layer, held->layer_size);
        held->layer = memory_take(nodes);
        held->layer_size = held->layer ? nodes : 0;
    }
    if (!held->layer)
        JOB_STARVE(work);
    else if (!work->begun && !unpack_layer(wire, held->layer, nodes))
        JOB_FAIL(work, GW_INVALID_ARGUMENT, "the layer's spans do not fit its bytes, or the map");
    options->layer = held->layer;
    options->layer_count = nodes;
    return !work->done;
}

bool has_own_walls(const Gw__Wire__Options *wire)
{
    return wire && (wire->agent_size > 1 || wire->n_costs || wire->forbidden.len ||
                    wire->moves == GW_MOVES_8_ALWAYS);
}

/* A query, and the map and options that it is for. `buffer` is as in Find. */
typedef struct path_request {
    const gw_map *map;
    uint32_t nodes;
    bool linked;
    gw_path_options options;
    gw_path_query query;
    uint32_t buffer;
} path_request;

/* No path has more nodes than its map. */
static size_t capacity_for(const path_request *asked)
{
    return !asked->buffer ? 0 : asked->buffer - 1 < asked->nodes ? asked->buffer - 1 : asked->nodes;
}

/* They follow the nodes. */
static uint8_t *flags_in(const scratch *held, const path_request *asked)
{
    return (uint8_t *)held->rows + capacity_for(asked) * sizeof(uint32_t);
}

static bool begin(job *work, const path_request *asked)
{
    scratch *held = work->scratch;
    gw_path_query query = asked->query;
    query.capacity = capacity_for(asked);
    if (!scratch_reserve(held, query.capacity * (sizeof *query.nodes + asked->linked))) {
        JOB_STARVE(work);
        return false;
    }
    query.nodes = asked->buffer ? held->rows : NULL;
    query.by_link = asked->linked ? flags_in(held, asked) : NULL;
    work->begun = job_succeeded(work, gw_search_begin(held->context, held->search, asked->map,
                                                      &asked->options, &query, sizeof query));
    work->spent = 0;
    return work->begun;
}

/* Goes on with a query. Returns whether it has added the result and its nodes. */
static bool search(const time_slice *now, job *work, const path_request *asked, answers *found,
                   stopwatch *clock)
{
    scratch *held = work->scratch;
    if (!work->begun && !begin(work, asked))
        return false;
    gw_path_result result;
    do {
        if (!job_succeeded(work, gw_search_resume(held->context, held->search,
                                                  now->brief ? BRIEF_STEPS : STEPS_AT_ONCE, &result,
                                                  sizeof result)))
            return false;
    } while (result.status == GW_PENDING && slice_goes_on(now, work, clock));
    if (!search_is_over(now, work, result.status))
        return false;
    const size_t capacity = capacity_for(asked);
    const size_t written = result.count < capacity ? result.count : capacity;
    for (size_t i = 0; asked->linked && i < written; i++) {
        const uint32_t place = (uint32_t)(found->nodes.size / sizeof place + i);
        if (flags_in(held, asked)[i])
            bytes_append(&found->by_link, &place, sizeof place);
    }
    bytes_append(&found->nodes, held->rows, written * sizeof(uint32_t));
    const uint32_t k = found->count++;
    found->statuses[k] = (uint32_t)result.status;
    found->counts[k] = result.count;
    found->costs[k] = result.cost;
    found->lengths[k] = result.length;
    found->expanded[k] = result.expanded;
    found->ends[k] = result.end;
    found->methods[k] = result.method;
    return true;
}

static bool search_next(const time_slice *now, job *work, size_t i, path_request *asked,
                        answers *found, stopwatch *clock)
{
    const Gw__Wire__Find *find = work->body.message;
    asked->query = (gw_path_query){.start = find->starts[i],
                                   .goals = find->goals + work->goal_at + found->goals,
                                   .goal_count = find->n_goal_counts ? find->goal_counts[i] : 1};
    asked->buffer = find->n_buffers ? find->buffers[i] : UINT32_MAX;
    const bool added = search(now, work, asked, found, clock);
    found->goals += added ? asked->query.goal_count : 0;
    return added;
}

void find_some(const time_slice *now, job *work)
{
    const Gw__Wire__Find *find = work->body.message;
    const gw_map *map = work->map->kept.map;
    path_request asked = {.map = map,
                          .nodes = nodes_of(map),
                          .linked = info_of(map).link_count != 0,
                          .options = options_of(find->options)};
    if (!options_add_layer(&asked.options, find->options, work, asked.nodes))
        return;
    answers found;
    found.count = 0;
    found.goals = 0;
    found.nodes = found.by_link = found.points = (byte_buffer){0};
    stopwatch clock = stopwatch_start(work);
    for (size_t i = work->answered; i < queries_in(find) && found.count < MOST_ANSWERS; i++) {
        if (find->n_points ? !mesh_search(now, work, i, &found, &clock)
                           : !search_next(now, work, i, &asked, &found, &clock))
            break;
        work->row.waypoints = asked.nodes;
        if (!slice_goes_on(now, work, &clock) || now->one_query ||
            found.nodes.size > ENOUGH_NODES * sizeof(uint32_t))
            break;
    }
    if (found.count && work->failure != GW_CANCELLED && work->failure != GW_TIMED_OUT)
        append_answers(work, &found, now->out);
    work->done |= work->answered == queries_in(find);
    bytes_free(&found.nodes);
    bytes_free(&found.by_link);
    bytes_free(&found.points);
}

void solve_some(const time_slice *now, job *work)
{
    const Gw__Wire__Solve *solve = work->body.message;
    const path_request asked = {.map = work->made.map,
                                .nodes = solve->graph->nodes,
                                .options = options_of(NULL),
                                .query = {.start = solve->start, .goal = solve->goal},
                                .buffer = UINT32_MAX};
    answers found = {0};
    stopwatch clock = stopwatch_start(work);
    if (!search(now, work, &asked, &found, &clock))
        return;
    work->row.waypoints = asked.nodes;
    if (found.counts[0]) {
        found.costs[0] += (uint64_t)work->correction;
        found.lengths[0] = (double)found.costs[0];
    }
    (void)slice_goes_on(now, work, &clock);
    if (!work->done)
        append_answers(work, &found, now->out);
    work->done = true;
    bytes_free(&found.nodes);
}
