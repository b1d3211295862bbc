/* A search cell by cell with landmarks, whose path does not depend on them.
 *
 * A* finds the least cost. The path is then traced back from the goal, at each cell by the first
 * step, in a fixed order, that lies on a cheapest path. The search takes 1 off the landmarks'
 * bound, so it labels every cell of every such path, however tight they are. The exception is a
 * last stretch that runs straight to the goal over the cheapest terrain. A cell that may lie on one
 * is tried, and given up if it leads nowhere. */
#include "core/path/methods.h"
#include "core/path/route.h"

/* The least ratio of a unit's costs to the map's, up to 2. */
static uint64_t scale_for(const gw_path_workspace *workspace, bool counts_cells)
{
    const gw_grid *grid = &workspace->indexed->grid;
    const uint32_t *costs = gw_indexed_profile(workspace)->costs;
    uint64_t ours = counts_cells ? 1 : 2;
    uint64_t theirs = 1;
    if (costs == grid->costs)
        return (UINT64_C(1) << 32) / (counts_cells ? grid->most_cost : 1);
    for (uint32_t i = 0; i < grid->present_count; i++) {
        const uint32_t terrain = grid->present[i];
        const uint64_t cost = counts_cells ? 1 : costs[terrain];
        if (costs[terrain] && cost * theirs < ours * grid->costs[terrain]) {
            ours = cost;
            theirs = grid->costs[terrain];
        }
    }
    return (ours << 32) / theirs;
}

void gw_use_landmarks(gw_path_workspace *workspace, uint32_t goal, bool counts_cells)
{
    const gw_index *index = workspace->indexed->prepared.index;
    gw_bounds *bounds = &workspace->bounds;
    bounds->potentials = index->potentials;
    int32_t any = 0;
    for (uint32_t i = 0; i < GW_LANDMARKS; i++)
        any |= bounds->masks[i] =
            -(i < index->landmark_count && gw_landmark_is_true(&index->landmarks[i]));
    bounds->stride = any ? index->landmark_count : 0; /* with none to use, none is fetched */
    memcpy(bounds->goal, gw_bounds_at(bounds, goal), sizeof bounds->goal);
    bounds->scale =
        gw_map_has_cells(workspace->map) ? scale_for(workspace, counts_cells) : UINT64_C(1) << 32;
}

/* Whether the cheapest way to a cell may cost `needed`, which it cannot cost less than. */
static bool may_cost(const gw_path_workspace *workspace, gw_point at, uint32_t node,
                     uint64_t needed)
{
    const uint64_t label = gw_workspace_label(workspace, node);
    if (label < GW_LABEL_STALE && (label & GW_LABEL_DIRECTION) == GW_TRACED)
        return false;
    if (gw_workspace_cost(workspace, node) <= needed)
        return gw_workspace_cost(workspace, node) == needed;
    const gw_move_profile *profile = &workspace->profile;
    const gw_bounds *bounds = &workspace->bounds;
    const uint32_t start = workspace->state.query.start;
    const gw_point from = gw_point_of(workspace->map, start);
    const uint64_t before = gw_profile_distance(profile, from.x, from.y, at.x, at.y);
    const uint64_t after =
        gw_profile_distance(profile, at.x, at.y, workspace->goal_x, workspace->goal_y);
    return needed + after * profile->least_cost >= workspace->best &&
           before * profile->least_cost <= needed &&
           gw_bound_between(bounds, gw_bounds_at(bounds, start), gw_bounds_at(bounds, node),
                            false) <= needed;
}

static gw_trial trial_at(gw_path_workspace *workspace, uint32_t node, uint32_t direction,
                         uint64_t cost)
{
    const gw_move_profile *profile = &workspace->profile;
    const gw_point at = gw_point_of(workspace->map, node);
    gw_workspace_mark_traced(workspace, node, cost);
    return (gw_trial){
        .node = node, .direction = direction, .next = gw_profile_steps_at(profile, at, node)};
}

/* A trial's `next` is the set of steps that are left. Going straight on comes first. */
bool gw_trace_by_landmarks(gw_path_workspace *workspace)
{
    const gw_move_profile *profile = &workspace->profile;
    gw_trial *first = workspace->trials;
    gw_trial *last = first;
    *last = trial_at(workspace, workspace->goal_node, GW_NO_DIRECTION, workspace->best);
    while (last->node != workspace->state.query.start) {
        if (!last->next) {
            if (last-- == first)
                return false;
            continue;
        }
        const uint32_t direction =
            last->next >> last->direction & 1 ? last->direction : gw_lowest_bit(last->next);
        last->next &= ~(1U << direction);
        const gw_point here = gw_point_of(workspace->map, last->node);
        const gw_point at = {here.x + gw_step_x(direction), here.y + gw_step_y(direction)};
        const uint32_t node = gw_node_of(workspace->map, at);
        const uint64_t cost = gw_workspace_cost(workspace, last->node);
        const uint64_t step =
            gw_profile_length(profile, direction) * gw_profile_cost(profile, last->node);
        if (step <= cost && may_cost(workspace, at, node, cost - step))
            *++last = trial_at(workspace, node, direction, cost - step);
    }
    const uint32_t count = (uint32_t)(last - first) + 1;
    for (uint32_t i = 0; i < count; i++)
        workspace->list[i] = first[i].node;
    gw_route_start(workspace, gw_point_of(workspace->map, workspace->goal_node));
    for (uint32_t i = 1; i < count; i++)
        gw_route_add(workspace, gw_point_of(workspace->map, workspace->list[i]));
    return true;
}
