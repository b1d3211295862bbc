#include "core/path/mend.h"

#include "core/map/unit_map.h"
#include "core/path/journey.h"
#include "core/path/methods.h"

/* A detour leaves the path this many steps early and joins it as many late, so that it need not
 * turn sharply at an obstacle. */
#define MARGIN 8

typedef struct pricing {
    const gw_map *map;
    gw_move_profile profile; /* on a grid */
} pricing;

static void begin_pricing(pricing *prices, gw_unit_view view, const gw_path_options *options)
{
    const gw_unit_map *unit = view.unit_map->unit;
    *prices = (pricing){.map = view.map, .profile.grid = &view.map->grid};
    if (unit && !unit->kind.walls_only)
        gw_profile_init(&prices->profile, &unit->map->grid,
                        &(gw_path_options){.moves = options->moves});
    else if (gw_map_has_cells(view.map))
        gw_profile_init(&prices->profile, &view.map->grid, options);
}

/* Of the step to the path's node `at`, with no layer or turn; or GW_UNREACHABLE. */
static uint64_t step_cost(const pricing *prices, const gw_full_path *path, uint32_t at)
{
    const gw_map *map = prices->map;
    const gw_move_profile *profile = &prices->profile;
    const uint32_t from = path->nodes[at - 1];
    const uint32_t to = path->nodes[at];
    if (!gw_map_has_cells(map))
        return gw_graph_step_cost(&map->graph, from, to);
    if (!gw_unit_fits(map, profile, from) || !gw_unit_fits(map, profile, to))
        return GW_UNREACHABLE;
    if (path->by_link[at]) {
        const gw_edge *link = gw_links_find(&map->links, from, to);
        return link && !link->off ? link->cost : GW_UNREACHABLE;
    }
    const gw_point here = gw_point_of(map, from);
    for (uint32_t steps = gw_profile_steps_at(profile, here, from); steps; steps &= steps - 1) {
        const uint32_t direction = gw_lowest_bit(steps);
        if (gw_grid_beside(&map->grid, from, direction) == to &&
            gw_point_of(map, to).y == here.y + gw_step_y(direction))
            return gw_profile_length(profile, direction) * gw_profile_cost(profile, to);
    }
    return GW_UNREACHABLE;
}

static uint64_t path_cost(const pricing *prices, const gw_full_path *path)
{
    uint64_t cost = 0;
    for (uint32_t at = 1; at < path->count; at++)
        cost += step_cost(prices, path, at);
    return cost;
}

static void move_nodes(gw_full_path *path, uint32_t to, uint32_t from, uint32_t count)
{
    memmove(path->nodes + to, path->nodes + from, count * sizeof *path->nodes);
    memmove(path->by_link + to, path->by_link + from, count);
}

/* A detour may run back along the path, or ahead of it. */
static void cut_loops(gw_full_path *path, uint32_t *last_visits)
{
    for (uint32_t i = 0; i < path->count; i++)
        last_visits[path->nodes[i]] = i;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < path->count; i = last_visits[path->nodes[kept++]] + 1)
        move_nodes(path, kept, i, 1);
    path->count = kept;
}

/* Replaces the steps between two of the path's nodes, and moves `*joins` with the second. With
 * GW_NO_PATH the path is as it was. */
static gw_status detour(gw_path_workspace *workspace, gw_unit_view now, gw_path_options *options,
                        gw_full_path *path, uint32_t leaves, uint32_t *joins)
{
    const uint32_t rest = path->count - *joins - 1;
    const uint32_t room = path->capacity - rest;
    const gw_path_query query = {.start = path->nodes[leaves],
                                 .goal = path->nodes[*joins],
                                 .nodes = path->nodes + leaves,
                                 .capacity = room - leaves,
                                 .by_link = path->by_link + leaves};
    const uint8_t by_link = path->by_link[leaves];
    move_nodes(path, room, *joins + 1, rest);
    gw_journey_begin(workspace, now.map, now.unit_map, options, &query);
    const gw_path_result found = gw_journey_resume(workspace, UINT64_MAX);
    if (found.expanded + 1 >= options->budget)
        return GW_BUDGET_SPENT;
    options->budget -= found.expanded + 1;
    if (found.status == GW_OK)
        *joins = leaves + found.count - 1;
    path->by_link[leaves] = by_link;
    move_nodes(path, *joins + 1, room, rest);
    path->count = *joins + 1 + rest;
    return found.status;
}

typedef struct comparison {
    pricing then, now;
} comparison;

static bool is_spoilt(const comparison *prices, const gw_full_path *path, uint32_t at)
{
    return step_cost(&prices->now, path, at) > step_cost(&prices->then, path, at);
}

/* The node at which to rejoin the path, past the next spoilt steps after node `at`. */
static uint32_t past_the_damage(const comparison *prices, const gw_full_path *path, uint32_t at)
{
    while (at + 1 < path->count && !is_spoilt(prices, path, at + 1))
        at++;
    while (at + 1 < path->count && is_spoilt(prices, path, at + 1))
        at++;
    for (const uint32_t end = GW_MIN(at + MARGIN + 1, path->count);
         at + 1 < end && !is_spoilt(prices, path, at + 1);)
        at++;
    return at;
}

bool gw_mend(gw_path_workspace *workspace, gw_unit_view then, gw_unit_view now,
             const gw_path_options *options, gw_full_path *path, uint64_t allowance)
{
    comparison prices;
    begin_pricing(&prices.then, then, options);
    begin_pricing(&prices.now, now, options);
    if (!gw_unit_fits(now.map, &prices.now.profile, path->nodes[0]))
        return false;
    gw_path_options local = *options;
    local.output = GW_OUTPUT_CELLS;
    local.partial = local.turn_cost = local.fewest_turns = 0;
    local.suboptimality = 0;
    local.live = 1;
    local.budget = allowance;

    const uint64_t cost = path_cost(&prices.then, path);
    for (uint32_t at = 1; at < path->count; at++) {
        if (!is_spoilt(&prices, path, at))
            continue;
        const uint32_t leaves = at - GW_MIN(at, MARGIN + 1);
        gw_status status = GW_NO_PATH; /* where a part of the path has been walled in */
        for (at--; status == GW_NO_PATH && at + 1 < path->count;) {
            at = past_the_damage(&prices, path, at);
            status = detour(workspace, now, &local, path, leaves, &at);
        }
        if (status != GW_OK)
            return false;
    }
    if (local.budget == allowance)
        return true;
    cut_loops(path, workspace->list);
    return path_cost(&prices.now, path) <= cost + cost / 8;
}

gw_path_result gw_answer_with(gw_path_workspace *workspace, gw_unit_view now,
                              const gw_path_options *options, const gw_path_query *query,
                              const gw_full_path *path, gw_path_result found)
{
    if (gw_map_has_cells(now.map)) {
        for (uint32_t i = 0; i < path->count; i++)
            workspace->trail[i] = path->nodes[i] | (path->by_link[i] ? GW_TRAIL_LINK : 0);
        return gw_journey_answer(workspace, now.map, now.unit_map, options, query, path->count,
                                 found);
    }
    const size_t written = GW_MIN(path->count, query->capacity);
    if (written)
        memcpy(query->nodes, path->nodes, written * sizeof *path->nodes);
    if (written && query->by_link)
        memset(query->by_link, 0, written);
    found.count = path->count;
    found.cost = path_cost(&(pricing){.map = now.map}, path);
    found.length = (double)found.cost;
    if (query->nodes && written < path->count)
        found.status = GW_BUFFER_TOO_SMALL;
    return found;
}
