/* How a graph is searched edge by edge. */
#include "core/path/dead_end.h"
#include "core/path/general.h"
#include "core/path/methods.h"

#include <math.h>

/* With no estimate, the heap takes most of the time. So the first few nodes that an expansion
 * reaches are expanded at once, and again if a cheaper way to them turns up. */
#define MOST_PASSED 2
#define MOST_EDGES_PASSED 8

static void use(gw_path_workspace *workspace, const gw_path_options *options)
{
    (void)workspace;
    (void)options;
}

uint64_t gw_graph_step_cost(const gw_graph *graph, uint32_t from, uint32_t to)
{
    uint64_t least = GW_UNREACHABLE;
    for (uint32_t i = graph->leaving.first[from]; i < graph->leaving.first[from + 1]; i++) {
        const gw_edge edge = graph->edges[graph->leaving.edges[i]];
        if (edge.to == to && !edge.off)
            least = GW_MIN(least, edge.cost);
    }
    return least;
}

/* The bits of the squared distance, which sort as it does. */
static uint64_t goal_distance(const gw_path_workspace *workspace, uint32_t node)
{
    const gw_path_query *query = &workspace->state.query;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < query->goal_count; i++) {
        const double squared =
            gw_graph_squared_distance(&workspace->map->graph, node, query->goals[i]);
        uint64_t distance;
        memcpy(&distance, &squared, sizeof distance);
        distance += node != query->goals[i];
        least = GW_MIN(least, distance);
    }
    return least;
}

void gw_graph_target_nearest(gw_path_workspace *workspace)
{
    gw_query_state *state = &workspace->state;
    const uint64_t *reached = gw_reached_from(workspace, state->query.start);
    state->least_distance = UINT64_MAX;
    for (uint32_t word = 0; word <= workspace->map->nodes / 64; word++) {
        for (uint64_t bits = reached[word]; bits; bits &= bits - 1) {
            const uint32_t node = 64 * word + gw_lowest_bit(bits);
            const uint64_t distance = goal_distance(workspace, node);
            if (distance > state->least_distance)
                continue;
            if (distance < state->least_distance)
                state->target_count = 0;
            state->least_distance = distance;
            state->targets[GW_MIN(state->target_count, GW_MAX_TARGETS)] = node;
            state->target_count++;
        }
    }
}

static double bound_through(const gw_path_workspace *workspace, uint32_t node, gw_gate gate)
{
    const double squared = gw_graph_squared_distance(&workspace->map->graph, node, gate.node);
    return sqrt(squared) * workspace->state.rate + gate.bound;
}

/* Many goals are not looked at one by one, and nothing stands in for them. */
double gw_graph_bound(const gw_path_workspace *workspace, uint32_t node)
{
    const gw_query_state *state = &workspace->state;
    double least = state->query.goal_count <= GW_MAX_TARGETS ? DBL_MAX : 0;
    for (size_t i = 0; i < state->query.goal_count && least > 0; i++) {
        const double squared =
            gw_graph_squared_distance(&workspace->map->graph, node, state->query.goals[i]);
        least = GW_MIN(least, squared);
    }
    least = sqrt(least) * state->rate;
    for (uint32_t i = 0; i < state->gate_count && state->gates[i].bound < least; i++) {
        const double through = bound_through(workspace, node, state->gates[i]);
        least = GW_MIN(least, through);
    }
    return least;
}

static GW_NOINLINE uint64_t estimate(const gw_path_workspace *workspace, uint32_t node)
{
    return gw_general_estimate(workspace, gw_graph_bound(workspace, node));
}

/* Dijkstra's algorithm over the teleports, backwards from the goals, as if all else were straight
 * lines. Those that gain nothing on such a line are left out. */
void gw_graph_aim(gw_path_workspace *workspace)
{
    const gw_graph *graph = &workspace->map->graph;
    gw_query_state *state = &workspace->state;
    const gw_edge *left[GW_MAX_TELEPORTS];
    double beyond[GW_MAX_TELEPORTS];
    state->rate = graph->least_rate;
    state->gate_count = 0;
    for (uint32_t i = 0; i < graph->teleport_count; i++) {
        left[i] = &graph->edges[graph->teleports[i]];
        beyond[i] = gw_graph_bound(workspace, left[i]->to);
    }
    for (uint32_t count = graph->teleport_count; count;) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < count; i++)
            best = beyond[i] + left[i]->cost < beyond[best] + left[best]->cost ? i : best;
        const gw_gate gate = {left[best]->from, beyond[best] + left[best]->cost};
        left[best] = left[--count];
        beyond[best] = beyond[count];
        if (gate.bound >= gw_graph_bound(workspace, gate.node))
            continue;
        state->gates[state->gate_count++] = gate;
        for (uint32_t i = 0; i < count; i++) {
            const double through = bound_through(workspace, left[i]->to, gate);
            beyond[i] = GW_MIN(beyond[i], through);
        }
    }
}

/* Whether a node may be expanded without a turn in the heap. */
GW_INLINE bool may_pass(const gw_path_workspace *workspace, uint32_t node, uint64_t label)
{
    const uint32_t *first = workspace->map->graph.leaving.first + node;
    return (label >= GW_LABEL_STALE || label & GW_LABEL_CLOSED) &&
           first[1] - first[0] <= MOST_EDGES_PASSED &&
           !(workspace->is_goal[node / 64] >> node % 64 & 1);
}

GW_INLINE void expand(gw_path_workspace *workspace, uint32_t node, uint64_t cost)
{
    const gw_graph *graph = &workspace->map->graph;
    const gw_query_state *state = &workspace->state;
    const gw_incidence leaving = graph->leaving;
    const uint32_t most =
        state->no_heuristic && !state->options.partial && state->weight == 1 ? MOST_PASSED : 0;
    uint32_t passed[MOST_PASSED];
    for (uint32_t taken = 0, count = 0;;) {
        for (uint32_t i = leaving.first[node]; i < leaving.first[node + 1]; i++) {
            const gw_edge edge = graph->edges[leaving.edges[i]];
            const uint64_t old = gw_workspace_label(workspace, edge.to);
            if (edge.off || ((cost + edge.cost) << GW_LABEL_SHIFT | GW_LABEL_FLAGS) >= old)
                continue;
            if (count < most && may_pass(workspace, edge.to, old)) {
                gw_workspace_improve(workspace, edge.to, cost + edge.cost, GW_LABEL_CLOSED);
                passed[count++] = edge.to;
            } else if (!gw_general_relax(workspace, estimate, edge.to, cost + edge.cost, 0)) {
                continue;
            }
            workspace->parents[edge.to] = node;
        }
        if (taken == count)
            return;
        node = passed[taken++];
        cost = gw_workspace_cost(workspace, node);
    }
}

static void begin_general(gw_path_workspace *workspace)
{
    gw_graph_aim(workspace);
    gw_general_begin(workspace, estimate, workspace->state.rate == 0);
}

static void run_general(gw_path_workspace *workspace)
{
    gw_general_run(workspace, (gw_general){goal_distance, expand});
}

static bool begin_flood(gw_path_workspace *workspace, const gw_flood *flood)
{
    gw_workspace_forget(workspace);
    workspace->heap.count = 0;
    for (size_t i = 0; i < flood->source_count; i++)
        if (gw_workspace_improve(workspace, flood->sources[i], 0, GW_NO_DIRECTION))
            gw_heap_push(&workspace->heap, flood->sources[i], 0);
    return workspace->heap.count != 0;
}

static void run_flood(gw_path_workspace *workspace, const gw_flood *flood)
{
    const gw_graph *graph = &workspace->map->graph;
    const gw_incidence side = flood->inward ? graph->entering : graph->leaving;
    const uint64_t limit = flood->limit;
    gw_heap *heap = &workspace->heap;
    while (heap->count) {
        const uint64_t cost = heap->keys[0];
        const uint32_t node = gw_heap_pop(heap);
        workspace->list[workspace->expanded++] = node;
        for (uint32_t i = side.first[node]; i < side.first[node + 1]; i++) {
            const gw_edge edge = graph->edges[side.edges[i]];
            const uint32_t to = flood->inward ? edge.from : edge.to;
            const bool met = gw_workspace_has(workspace, to);
            if (edge.off || cost + edge.cost > limit ||
                !gw_workspace_improve(workspace, to, cost + edge.cost, 0))
                continue;
            workspace->parents[to] = node;
            if (met)
                gw_heap_lower(heap, to, cost + edge.cost);
            else
                gw_heap_push(heap, to, cost + edge.cost);
        }
    }
}

const gw_path_methods gw_graph_methods = {.cost_per_length = 1,
                                          .use = use,
                                          .begin_general = begin_general,
                                          .run_general = run_general,
                                          .begin_flood = begin_flood,
                                          .run_flood = run_flood};
