#include "core/path/query.h"

#include "core/path/best_effort.h"
#include "core/path/dead_end.h"
#include "core/path/methods.h"
#include "core/path/nearest.h"
#include "core/path/precheck.h"
#include "core/path/route.h"
#include "core/path/targets.h"

/* Up to the first share of seams, jumps beat landmarks and an inflated estimate. Up to the second,
 * they beat steps. */
#define FEW_SEAMS_PERCENT 2
#define MANY_SEAMS_PERCENT 50

static const gw_path_methods *const methods_by_kind[] = {
    [GW_MAP_GRID] = &gw_grid_methods,
    [GW_MAP_HEX] = &gw_grid_methods,
    [GW_MAP_GRAPH] = &gw_graph_methods,
};

static const gw_path_methods *methods_of(const gw_map *map)
{
    GW_ASSERT(map->kind < GW_COUNT_OF(methods_by_kind));
    return methods_by_kind[map->kind];
}

void gw_workspace_use(gw_path_workspace *workspace, const gw_map *map, const gw_map *unit_map,
                      const gw_path_options *options)
{
    GW_ASSERT(gw_map_is_committed(map) && map->nodes <= workspace->capacity);
    workspace->map = map;
    workspace->unit_map = unit_map;
    workspace->indexed = unit_map->prepared.index ? unit_map : map;
    workspace->methods = methods_of(map);
    workspace->grid = &map->grid;
    workspace->expanded = 0;
    workspace->pause_at = UINT64_MAX;
    workspace->methods->use(workspace, options);
}

gw_status gw_query_find_unit_map(gw_path_workspace *workspace, gw_engine *engine, gw_message *why)
{
    if (workspace->unit_map == workspace->indexed) /* the game's map, or one that it owns */
        return GW_OK;
    const gw_move_profile *body = workspace->body;
    GW_TRY(gw_units_find_for(engine, workspace->map, body, &workspace->unit_map, why));
    if (body != &workspace->profile) {
        workspace->profile.grid = workspace->grid = &workspace->unit_map->grid;
        workspace->profile.costs = workspace->grid->costs;
    }
    return GW_OK;
}

/* Counts past GW_MOST_NEAREST, but keeps no more. */
static void add_target(gw_query_state *state, uint32_t node)
{
    if (state->target_count < GW_MOST_NEAREST)
        state->targets[state->target_count] = node;
    state->target_count++;
}

/* Takes as targets the goals that may be reachable. Returns the status for having none. */
static gw_status target_goals(gw_path_workspace *workspace)
{
    gw_query_state *state = &workspace->state;
    const uint64_t region =
        gw_precheck_region(workspace->unit_map, &workspace->profile, state->query.start);
    gw_status without = GW_GOAL_BLOCKED;
    for (size_t i = 0; i < state->query.goal_count; i++) {
        const gw_status status = gw_precheck_goal(workspace->unit_map, &workspace->profile, region,
                                                  state->query.goals[i]);
        if (status != GW_GOAL_BLOCKED)
            without = GW_NO_PATH;
        if (status == GW_PENDING)
            add_target(state, state->query.goals[i]);
    }
    return without;
}

/* Takes as targets the cells of the start's region that are nearest to any goal. */
static void target_nearest(gw_path_workspace *workspace)
{
    gw_query_state *state = &workspace->state;
    const gw_map *map = workspace->unit_map;
    const uint64_t region = gw_region_at(map, gw_point_of(map, state->query.start));
    gw_nearest nearest;
    gw_nearest_clear(&nearest);
    for (size_t i = 0; i < state->query.goal_count; i++)
        gw_nearest_add(&nearest, map, state->options.moves, region, state->query.goals[i]);
    memcpy(state->targets, nearest.nodes,
           GW_MIN(nearest.count, GW_MOST_NEAREST) * sizeof(uint32_t));
    state->target_count = nearest.count;
    state->partial = true;
    state->least_distance = nearest.distance;
}

static bool may_use_index(const gw_path_workspace *workspace)
{
    const gw_map *map = workspace->indexed;
    const gw_path_options *options = &workspace->state.options;
    return map->prepared.index && map->prepared.moves == options->moves && !options->live &&
           !(gw_map_has_cells(map) && gw_indexed_profile(workspace)->opens_walls);
}

/* Whether its seams are so few that a prepared search may treat them plainly. */
static bool has_odd_cells_only(const gw_grid *grid)
{
    return grid->terrain_index.seam_count <= 64 + grid->open_cells / 512;
}

/* The fastest method that can find one path for this unit. Until the result is written,
 * GW_METHOD_HIERARCHY stands for gw_run_guided, whatever guides that.
 *
 * The work of a prepared search depends on the map's history, which a budget must not show. So
 * gw_run_guided, which is brief, ignores one, and a search cell by cell does without landmarks. */
static uint32_t method_for_one(const gw_path_workspace *workspace)
{
    const gw_path_options *options = &workspace->state.options;
    const bool prepared = may_use_index(workspace);
    if (!gw_map_has_cells(workspace->map))
        return prepared ? GW_METHOD_HIERARCHY : GW_METHOD_GENERAL;

    const gw_move_profile *profile = &workspace->profile;
    if (gw_profile_is_plain(profile))
        return prepared && !gw_cuts_corners(profile->moves) ? GW_METHOD_HIERARCHY : GW_METHOD_JUMPS;
    if (gw_jumps_suit(profile, FEW_SEAMS_PERCENT))
        return prepared && has_odd_cells_only(profile->grid) ? GW_METHOD_HIERARCHY
                                                             : GW_METHOD_JUMPS;
    if (prepared && !options->budget)
        return GW_METHOD_LANDMARKS;
    if (options->suboptimality > 1)
        return GW_METHOD_GENERAL;
    return gw_jumps_suit(profile, MANY_SEAMS_PERCENT) ? GW_METHOD_JUMPS : GW_METHOD_STEPS;
}

/* Whether a method can take all the query's targets, and say which node was nearest should it fail
 * or be cut short. A prepared graph is tried first all the same. Targets that lie close together
 * take one live search, which is quicker than a prepared one for each. */
static bool can_finish(const gw_path_workspace *workspace, uint32_t method)
{
    const gw_query_state *state = &workspace->state;
    if (method == GW_METHOD_HIERARCHY)
        return state->target_count <= GW_MAX_TARGETS &&
               (state->target_count == 1 || !gw_map_has_cells(workspace->map) ||
                !gw_targets_are_close(workspace));
    return state->target_count == 1 || method == GW_METHOD_JUMPS ||
           (method == GW_METHOD_STEPS && gw_targets_are_close(workspace));
}

static uint32_t choose_method(gw_path_workspace *workspace)
{
    gw_query_state *state = &workspace->state;
    if (!state->target_count || state->target_count > GW_MOST_NEAREST)
        return GW_METHOD_GENERAL;
    uint32_t method = method_for_one(workspace);
    if (can_finish(workspace, method))
        return method;
    state->options.live = 1;
    method = method_for_one(workspace);
    return can_finish(workspace, method) ? method : GW_METHOD_GENERAL;
}

static void use_general(gw_path_workspace *workspace)
{
    gw_query_state *state = &workspace->state;
    state->method = GW_METHOD_GENERAL;
    state->by_waves = false;
    state->unit = 1;
    state->end = GW_NO_NODE;
    state->end_cost = GW_UNREACHABLE;
    if (!state->partial)
        state->least_distance = 0;
    gw_dead_end_begin(workspace);
    workspace->methods->begin_general(workspace);
}

/* Whether the method goes as if every open cell cost 1. */
static bool counts_cells(const gw_path_workspace *workspace)
{
    return gw_map_has_cells(workspace->map) && workspace->state.method <= GW_METHOD_JUMPS &&
           workspace->profile.least_cost == workspace->profile.most_cost;
}

/* A bound on a target's cost, in the query's unit. */
static uint64_t least_cost_to(const gw_path_workspace *workspace, uint32_t target)
{
    if (!gw_map_has_cells(workspace->map))
        return 0;
    const gw_point from = gw_point_of(workspace->map, workspace->state.query.start);
    const gw_point to = gw_point_of(workspace->map, target);
    return gw_profile_distance(&workspace->profile, from.x, from.y, to.x, to.y) *
           (counts_cells(workspace) ? 1 : workspace->profile.least_cost);
}

static bool goes_by_jumps(const gw_path_workspace *workspace)
{
    return (workspace->state.method == GW_METHOD_JUMPS && !workspace->state.by_waves) ||
           (workspace->state.method == GW_METHOD_LANDMARKS &&
            gw_jumps_suit(&workspace->profile, MANY_SEAMS_PERCENT));
}

static uint32_t heuristic_for(const gw_path_workspace *workspace)
{
    if (workspace->state.method == GW_METHOD_LANDMARKS)
        return goes_by_jumps(workspace) ? GW_HEURISTIC_ALL_TIES : GW_HEURISTIC_LANDMARKS;
    if (!counts_cells(workspace))
        return workspace->grid->hex ? GW_HEURISTIC_HEX : GW_HEURISTIC_RINGS;
    return workspace->profile.moves == GW_MOVES_4 ? GW_HEURISTIC_MANHATTAN : GW_HEURISTIC_OCTILE;
}

static void aim_at(gw_path_workspace *workspace, uint32_t target)
{
    const gw_query_state *state = &workspace->state;
    if (state->method == GW_METHOD_HIERARCHY)
        workspace->goal_node = target;
    else
        gw_frontier_begin(workspace, state->query.start, target, heuristic_for(workspace));
}

/* Leaves the route to the query's end, which a prepared search has done already. */
static void trace(gw_path_workspace *workspace)
{
    const gw_query_state *state = &workspace->state;
    if (state->put_by)
        gw_targets_take_back(workspace);
    else if (goes_by_jumps(workspace))
        gw_route_trace_jumps(workspace, state->end);
    else if (state->method > GW_METHOD_LANDMARKS || state->by_waves)
        gw_route_trace_steps(workspace, state->end);
    if (!state->put_by && goes_by_jumps(workspace) && !counts_cells(workspace))
        gw_route_straighten(workspace);
}

/* Turns to the most promising target that is left, unless it cannot win. */
static bool aim_at_next(gw_path_workspace *workspace)
{
    gw_query_state *state = &workspace->state;
    if (state->next_target == state->target_count)
        return false;
    uint32_t *next = &state->targets[state->next_target];
    uint64_t least = least_cost_to(workspace, *next);
    for (uint32_t *other = next + 1; other < state->targets + state->target_count; other++) {
        const uint64_t bound = least_cost_to(workspace, *other);
        if (bound < least || (bound == least && *other < *next)) {
            const uint32_t nearer = *other;
            least = bound;
            *other = *next;
            *next = nearer;
        }
    }
    if (least > state->end_cost || (least == state->end_cost && *next > state->end))
        return false;
    state->first_target = state->next_target++;
    if (state->method != GW_METHOD_HIERARCHY && state->end != GW_NO_NODE && !state->put_by) {
        trace(workspace);
        gw_targets_put_by(workspace);
    }
    aim_at(workspace, *next);
    if (state->method != GW_METHOD_HIERARCHY && state->target_count > 1)
        gw_targets_gather(workspace, least);
    return true;
}

void gw_query_begin(gw_path_workspace *workspace, const gw_map *map, const gw_map *unit_map,
                    const gw_path_options *options, const gw_path_query *query)
{
    gw_workspace_use(workspace, map, unit_map, options);
    gw_query_state *state = &workspace->state;
    state->options = *options;
    state->query = *query;
    gw_precheck_list_goals(&state->query);
    state->method = GW_METHOD_NONE;
    state->partial = false;
    state->target_count = state->next_target = state->put_by = 0;
    state->end = GW_NO_NODE;
    state->end_cost = GW_UNREACHABLE;
    state->status = gw_precheck_query(map, &workspace->profile, &state->query);
    if (state->status != GW_PENDING)
        return;

    const gw_status without_targets = target_goals(workspace);
    if (!state->target_count && !options->partial) {
        state->status = without_targets;
        return;
    }
    if (!state->target_count && gw_map_has_cells(map))
        target_nearest(workspace);
    else if (gw_map_has_cells(map) && !options->budget)
        state->options.partial = 0; /* a goal will be reached, so distance need not be measured */

    state->method = choose_method(workspace);
    state->by_waves =
        state->method == GW_METHOD_JUMPS &&
        gw_waves_suit(&workspace->profile, least_cost_to(workspace, state->targets[0]));
    state->unit = counts_cells(workspace) ? workspace->profile.least_cost : 1;
    if (state->method == GW_METHOD_GENERAL)
        use_general(workspace);
    else
        aim_at_next(workspace);
}

/* Searches for the targets in turn; a hierarchy, for the winner again if it was not the last.
 * Returns false where the general method has to take over. */
static GW_NOINLINE bool run_targets(gw_path_workspace *workspace)
{
    gw_query_state *state = &workspace->state;
    for (;;) {
        if (state->by_waves)
            gw_run_watched(workspace, gw_run_waves);
        else if (state->method != GW_METHOD_HIERARCHY)
            gw_run_watched(workspace, goes_by_jumps(workspace) ? gw_run_jumps : gw_run_steps);
        else if (!workspace->indexed->prepared.index->run_guided(workspace, state->query.start))
            return false;
        if (workspace->paused)
            return true;

        if (gw_targets_settle(workspace))
            state->put_by = 0;
        if (aim_at_next(workspace))
            continue;
        if (state->end == GW_NO_NODE)
            return !state->options.partial;
        if (state->method == GW_METHOD_LANDMARKS)
            return goes_by_jumps(workspace) || gw_trace_by_landmarks(workspace);
        if (state->end == workspace->goal_node || state->method != GW_METHOD_HIERARCHY)
            return true;
        state->targets[state->first_target] = state->end;
        state->target_count = state->next_target;
        aim_at(workspace, state->end);
    }
}

/* After a prepared graph has shown that no goal can be reached. Its estimates read the goals, so
 * the nearest nodes stand in for those. */
static bool run_to_nearest(gw_path_workspace *workspace)
{
    gw_query_state *state = &workspace->state;
    if (gw_map_has_cells(workspace->map) || !state->options.partial || state->end != GW_NO_NODE)
        return false;
    gw_graph_target_nearest(workspace);
    if (state->target_count > GW_MAX_TARGETS)
        return false;
    const gw_path_query asked = state->query;
    state->query.goals = state->targets;
    state->query.goal_count = state->target_count;
    state->next_target = 0;
    const bool found = aim_at_next(workspace) && run_targets(workspace);
    state->query = asked;
    state->partial = found && state->least_distance;
    return found;
}

static gw_status run(gw_path_workspace *workspace, uint64_t slice)
{
    gw_query_state *state = &workspace->state;
    const uint64_t budget = state->options.budget ? state->options.budget : UINT64_MAX;
    workspace->pause_at =
        slice < budget - workspace->expanded ? workspace->expanded + slice : budget;
    workspace->paused = false;
    if (state->method == GW_METHOD_LANDMARKS) /* any commit since the last slice may move them */
        gw_use_landmarks(workspace, workspace->goal_node, false);
    if (state->method != GW_METHOD_GENERAL && !run_targets(workspace) &&
        !run_to_nearest(workspace)) {
        workspace->expanded = 0;
        use_general(workspace);
    }
    if (state->method == GW_METHOD_GENERAL) {
        gw_run_unless_cut_off(workspace);
        state->partial = state->end_distance != 0;
    }

    if (workspace->paused && workspace->expanded < budget)
        return GW_PENDING;
    if (workspace->paused) {
        if (!state->options.partial)
            state->end = GW_NO_NODE;
        else if (gw_is_watched(state) && !state->put_by)
            state->end = state->nearest_met;
        return GW_BUDGET_SPENT;
    }
    return state->end == GW_NO_NODE ? GW_NO_PATH : state->partial ? GW_PARTIAL : GW_OK;
}

gw_path_result gw_query_resume(gw_path_workspace *workspace, uint64_t slice)
{
    gw_query_state *state = &workspace->state;
    if (state->status == GW_PENDING)
        state->status = run(workspace, slice);
    gw_path_result result = {.status = state->status,
                             .expanded = workspace->expanded,
                             .end = state->status == GW_PENDING ? GW_NO_NODE : state->end,
                             .method = state->method};
    if (state->method == GW_METHOD_HIERARCHY && !workspace->climbed)
        result.method = GW_METHOD_LANDMARKS;
    if (result.end == GW_NO_NODE)
        return result;

    const bool cut_short =
        state->status == GW_BUDGET_SPENT && gw_is_watched(state) && !state->put_by;
    GW_ASSERT(cut_short || state->end_cost != GW_UNREACHABLE);
    trace(workspace);
    if (cut_short && state->method == GW_METHOD_JUMPS)
        gw_route_erase_loops(workspace);
    result.cost = cut_short ? gw_route_cost(workspace) : state->end_cost * state->unit;
    result.length = (double)result.cost / workspace->methods->cost_per_length;
    if (state->options.output == GW_OUTPUT_SMOOTH)
        result.length = workspace->methods->smooth(workspace);
    result.count = gw_route_write(workspace->map, workspace->route, workspace->route_count,
                                  state->options.output == GW_OUTPUT_CELLS, &state->query);
    if (state->query.nodes && result.count > state->query.capacity)
        result.status = GW_BUFFER_TOO_SMALL;
    return result;
}
