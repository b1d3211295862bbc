/* How a grid is searched cell by cell: A* and floods on the bucket queue, and the general method.
 */
#include "core/map/unit_map.h"
#include "core/path/general.h"
#include "core/path/methods.h"
#include "core/path/route.h"

static void use(gw_path_workspace *workspace, const gw_path_options *options)
{
    const gw_unit_map *unit = workspace->unit_map->unit;
    if (unit && !unit->kind.walls_only) {
        gw_profile_init(&workspace->own_body, workspace->grid, options);
        workspace->body = &workspace->own_body;
        workspace->grid = &unit->map->grid;
        gw_profile_init(&workspace->profile, workspace->grid,
                        &(gw_path_options){.moves = options->moves});
    } else {
        gw_profile_init(&workspace->profile, workspace->grid, options);
        workspace->body = &workspace->profile;
    }
}

/* The inner loops pass all but the limit as constants. */
typedef struct gw_stepping {
    uint32_t heuristic;
    bool mixed_body; /* the profile's */
    bool inward;     /* a step costs the cell that it leaves */
    /* Where a straight step has one successor, it is followed at once for up to this many cells.
     * They are labelled but never queued, and are reopened if a cheaper way to them turns up. */
    uint32_t longest_straight_run;
    uint64_t limit; /* dearer cells get no label */
} gw_stepping;

GW_INLINE bool gw_runs_straight_on(const gw_grid *grid, uint32_t node)
{
    return grid->around[node] == 0xFF && gw_grid_is_even(grid, node);
}

/* Potentials are too large for the cache, so those a step ahead of the search are fetched early:
 * of `next`, and of the cells to its left and right. */
GW_INLINE void gw_fetch_potentials(const gw_path_workspace *workspace, uint32_t next)
{
    if (next == 0 || (uint64_t)next + 1 >= workspace->map->nodes)
        return;
    const int32_t *first = gw_bounds_at(&workspace->bounds, next - 1);
    GW_UNROLL
    for (size_t at = 0; at < 3 * (size_t)GW_LANDMARKS; at += 64 / sizeof *first)
        GW_PREFETCH(first + at);
}

/* `seen` is read only for a mixed body. */
GW_INLINE void gw_step(gw_path_workspace *workspace, gw_stepping how, const gw_visit *from,
                       const gw_surroundings *seen, uint32_t direction)
{
    const gw_move_profile *profile = &workspace->profile;
    const gw_grid *grid = workspace->grid;
    const uint32_t dx = gw_step_x(direction);
    const uint32_t dy = gw_step_y(direction);
    const uint32_t stride = dy * grid->width + dx;
    uint32_t node = from->node + stride;
    const uint64_t each =
        gw_profile_length(profile, direction) *
        (how.mixed_body ? seen->costs[how.inward ? GW_NO_DIRECTION : direction]
                        : gw_profile_cell_cost(profile, how.inward ? from->node : node));
    uint64_t cost = from->cost + each;
    uint32_t steps = 1;
    if (!how.mixed_body && profile->same_walls &&
        profile->steps_amid_one[direction] == 1U << direction) {
        for (; steps < how.longest_straight_run && gw_runs_straight_on(grid, node) &&
               (how.heuristic == GW_HEURISTIC_NONE ? cost <= how.limit
                                                   : node != workspace->goal_node);
             steps++, node += stride, cost += each)
            if (!gw_workspace_improve(workspace, node, cost, direction | GW_LABEL_CLOSED))
                return;
    }
    if (how.heuristic == GW_HEURISTIC_LANDMARKS)
        gw_fetch_potentials(workspace, node + stride);
    if (how.heuristic != GW_HEURISTIC_NONE || cost <= how.limit)
        gw_frontier_relax(workspace, how.heuristic, from->x + steps * dx, from->y + steps * dy,
                          node, cost, direction);
}

GW_INLINE void gw_step_from(gw_path_workspace *workspace, gw_stepping how, const gw_visit *from)
{
    const gw_move_profile *profile = &workspace->profile;
    gw_surroundings seen;
    if (how.mixed_body) {
        seen = gw_profile_survey(profile, from->x, from->y);
    } else {
        seen.around = gw_profile_around(profile, from->x, from->y, from->node);
        seen.even = seen.around == 0xFF && gw_grid_is_even(profile->grid, from->node);
    }
    for (uint32_t steps =
             gw_profile_steps_onward(profile, seen.around, seen.even, from->y, from->direction);
         steps; steps &= steps - 1)
        gw_step(workspace, how, from, &seen, gw_lowest_bit(steps));
}

/* The survey outweighs all else, so one loop serves every search and flood of a mixed body. */
static GW_NOINLINE void run_mixed_body(gw_path_workspace *workspace, const gw_flood *flood)
{
    const gw_stepping how = {.heuristic = workspace->heuristic,
                             .mixed_body = true,
                             .inward = flood->inward,
                             .limit = flood->limit};
    for (gw_visit from; gw_frontier_next(workspace, how.heuristic, &from);) {
        if (flood->listed)
            workspace->list[workspace->expanded - 1] = from.node;
        gw_step_from(workspace, how, &from);
    }
}

GW_INLINE void run_steps(gw_path_workspace *workspace, uint32_t heuristic)
{
    for (gw_visit from; gw_frontier_next(workspace, heuristic, &from);)
        gw_step_from(workspace, (gw_stepping){.heuristic = heuristic, .longest_straight_run = 8},
                     &from);
}

void gw_run_steps(gw_path_workspace *workspace)
{
    if (workspace->profile.mixed_body)
        run_mixed_body(workspace, &(gw_flood){0});
    else if (workspace->heuristic == GW_HEURISTIC_LANDMARKS)
        run_steps(workspace, GW_HEURISTIC_LANDMARKS);
    else if (workspace->heuristic == GW_HEURISTIC_HEX)
        run_steps(workspace, GW_HEURISTIC_HEX);
    else
        run_steps(workspace, GW_HEURISTIC_RINGS);
}

static bool begin_flood(gw_path_workspace *workspace, const gw_flood *flood)
{
    gw_frontier_begin_flood(workspace);
    workspace->queue.origin = flood->first_cost;
    bool any = false;
    for (size_t i = 0; i < flood->source_count; i++) {
        const uint32_t node = flood->sources[i];
        const gw_point at = gw_point_of(workspace->map, node);
        if (!gw_unit_fits(workspace->map, &workspace->profile, node))
            continue;
        any = true;
        gw_frontier_relax(workspace, GW_HEURISTIC_NONE, at.x, at.y, node, flood->first_cost,
                          GW_NO_DIRECTION);
    }
    return any;
}

GW_INLINE void flood_grid(gw_path_workspace *workspace, const gw_flood *flood, bool listed)
{
    const gw_stepping how = {GW_HEURISTIC_NONE, false, flood->inward, listed ? 1 : 24,
                             flood->limit};
    for (gw_visit from; gw_frontier_next(workspace, GW_HEURISTIC_NONE, &from);) {
        if (listed)
            workspace->list[workspace->expanded - 1] = from.node;
        gw_step_from(workspace, how, &from);
    }
}

/* Apart from the others, gcc allots this loop's registers better. */
static GW_NOINLINE void flood_weighted(gw_path_workspace *workspace, const gw_flood *flood)
{
    flood_grid(workspace, flood, false);
}

static void run_flood(gw_path_workspace *workspace, const gw_flood *flood)
{
    if (workspace->profile.mixed_body)
        run_mixed_body(workspace, flood);
    else if (flood->listed)
        flood_grid(workspace, flood, true);
    else if (gw_profile_is_plain(&workspace->profile) || gw_profile_can_jump(&workspace->profile))
        gw_run_canonical_flood(workspace, flood);
    else
        flood_weighted(workspace, flood);
}

static GW_NOINLINE uint64_t goal_distance(const gw_path_workspace *workspace, uint32_t node)
{
    const gw_path_query *query = &workspace->state.query;
    const gw_point at = gw_point_of(workspace->map, node);
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < query->goal_count; i++) {
        const gw_point goal = gw_point_of(workspace->map, query->goals[i]);
        const uint64_t distance =
            gw_profile_distance(&workspace->profile, at.x, at.y, goal.x, goal.y);
        least = GW_MIN(least, distance);
    }
    return least;
}

static uint32_t clamp(uint32_t value, uint32_t low, uint32_t high)
{
    return GW_MIN(GW_MAX(value, low), high);
}

/* Many goals are not looked at one by one: on square cells the box round them stands in, and
 * between hexagons nothing does. No node in reach is nearer than `least_distance`, and raising all
 * to that gives the nearest ones equal estimates, on which the search's end relies. */
static GW_NOINLINE uint64_t estimate(const gw_path_workspace *workspace, uint32_t node)
{
    const gw_query_state *state = &workspace->state;
    uint64_t distance = 0;
    if (state->query.goal_count <= GW_MAX_TARGETS) {
        distance = goal_distance(workspace, node);
    } else if (!workspace->grid->hex) {
        const gw_point at = gw_point_of(workspace->map, node);
        distance = gw_profile_distance(&workspace->profile, at.x, at.y,
                                       clamp(at.x, state->low.x, state->high.x),
                                       clamp(at.y, state->low.y, state->high.y));
    }
    distance = GW_MAX(distance, state->least_distance);
    return gw_general_estimate(workspace, (double)(distance * workspace->profile.least_cost));
}

GW_INLINE void expand_as(gw_path_workspace *workspace, uint32_t node, uint64_t cost,
                         bool mixed_body)
{
    const gw_move_profile *profile = &workspace->profile;
    const gw_point at = gw_point_of(workspace->map, node);
    gw_surroundings seen;
    if (mixed_body)
        seen = gw_profile_survey(profile, at.x, at.y);
    else
        seen.around = gw_profile_around(profile, at.x, at.y, node);
    for (uint32_t steps = gw_profile_steps(profile, seen.around, at.y); steps; steps &= steps - 1) {
        const uint32_t direction = gw_lowest_bit(steps);
        const uint32_t to =
            node + gw_step_y(direction) * profile->grid->width + gw_step_x(direction);
        const uint32_t entering =
            mixed_body ? seen.costs[direction] : gw_profile_cell_cost(profile, to);
        gw_general_relax(workspace, estimate, to,
                         cost + gw_profile_length(profile, direction) * entering, direction);
    }
}

GW_INLINE void expand(gw_path_workspace *workspace, uint32_t node, uint64_t cost)
{
    expand_as(workspace, node, cost, false);
}

GW_INLINE void expand_mixed_body(gw_path_workspace *workspace, uint32_t node, uint64_t cost)
{
    expand_as(workspace, node, cost, true);
}

static void begin_general(gw_path_workspace *workspace)
{
    gw_query_state *state = &workspace->state;
    state->low = (gw_point){UINT32_MAX, UINT32_MAX};
    state->high = (gw_point){0, 0};
    for (size_t i = 0; i < state->query.goal_count; i++) {
        const gw_point goal = gw_point_of(workspace->map, state->query.goals[i]);
        state->low = (gw_point){GW_MIN(state->low.x, goal.x), GW_MIN(state->low.y, goal.y)};
        state->high = (gw_point){GW_MAX(state->high.x, goal.x), GW_MAX(state->high.y, goal.y)};
    }
    gw_general_begin(workspace, estimate, false);
}

static void run_general(gw_path_workspace *workspace)
{
    if (workspace->profile.mixed_body)
        gw_general_run(workspace, (gw_general){goal_distance, expand_mixed_body});
    else
        gw_general_run(workspace, (gw_general){goal_distance, expand});
}

const gw_path_methods gw_grid_methods = {.cost_per_length = GW_COST_STRAIGHT,
                                         .use = use,
                                         .begin_general = begin_general,
                                         .run_general = run_general,
                                         .begin_flood = begin_flood,
                                         .run_flood = run_flood,
                                         .smooth = gw_route_smooth};
