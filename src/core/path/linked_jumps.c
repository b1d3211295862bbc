/* Jump point search among links. The start of a link is one more cell at which a jump stops, and
 * its far end is expanded in all directions. */
#include "core/path/cell_moves.h"
#include "core/path/journey.h"
#include "core/path/jumps.h"

void gw_link_starts_lay_out(gw_link_starts *starts, gw_bump *bump, uint32_t nodes, uint32_t links)
{
    const size_t words = links ? nodes / 64 + 1 : 0;
    for (int axis = 0; axis < 2; axis++) {
        starts->bits[axis] = gw_bump_alloc(bump, words, sizeof(uint64_t));
        if (starts->bits[axis])
            memset(starts->bits[axis], 0, words * sizeof(uint64_t));
    }
    starts->set = gw_bump_alloc(bump, links, sizeof *starts->set);
    starts->shortcuts = gw_bump_alloc(bump, links, sizeof *starts->shortcuts);
}

static uint32_t place_in_column(const gw_map *map, uint32_t node)
{
    const gw_point at = gw_point_of(map, node);
    return at.x * map->grid.height + at.y;
}

static GW_NOINLINE void mark(const gw_path_workspace *workspace, uint32_t node, bool on)
{
    const uint32_t places[] = {node, place_in_column(workspace->map, node)};
    for (int axis = 0; axis < 2; axis++) {
        uint64_t *word = &workspace->starts.bits[axis][places[axis] / 64];
        *word = (*word & ~(UINT64_C(1) << places[axis] % 64)) | (uint64_t)on << places[axis] % 64;
    }
}

void gw_stop_jumps_at_ends(gw_path_workspace *workspace, bool stop)
{
    const uint32_t *ends = gw_journey_ends(workspace);
    for (size_t i = 0; i < gw_journey_end_count(workspace); i++) {
        bool on = stop;
        const gw_link_run links = gw_links_at(&workspace->map->links, ends[i], false);
        for (const gw_edge *link = links.first; link != links.end; link++)
            on |= !link->off;
        mark(workspace, ends[i], on);
    }
}

static void list_starts(gw_path_workspace *workspace)
{
    const gw_map *map = workspace->map;
    const gw_crow *crow = &workspace->journey.crow;
    gw_link_starts *starts = &workspace->starts;
    const uint64_t shape = (uint64_t)map->grid.width << 32 | map->grid.height;
    const uint64_t unit = (uint64_t)crow->rate << 32 | crow->moves << 1 | crow->hex;
    const uint64_t key = gw_mix(gw_mix(gw_mix(shape) + unit) + map->links.fingerprint);
    if (starts->count && starts->key == key)
        return;
    for (uint32_t i = 0; i < starts->count; i++)
        starts->bits[0][starts->set[i][0] / 64] = starts->bits[1][starts->set[i][1] / 64] = 0;
    starts->key = key;
    starts->count = starts->shortcut_count = 0;
    for (uint32_t i = 0; i < map->links.count; i++) {
        const gw_edge link = map->links.forward[i];
        if (link.off)
            continue;
        const gw_point from = gw_point_of(map, link.from);
        const gw_point to = gw_point_of(map, link.to);
        uint32_t *places = starts->set[starts->count++];
        places[0] = link.from;
        places[1] = place_in_column(map, link.from);
        mark(workspace, link.from, true);
        if (link.cost < gw_crow_between(crow, from, to))
            starts->shortcuts[starts->shortcut_count++] = (gw_shortcut){from, to, link.cost};
    }
}

uint64_t gw_least_by_shortcut(gw_path_workspace *workspace, bool from_start)
{
    list_starts(workspace);
    const gw_link_starts *starts = &workspace->starts;
    const gw_journey *journey = &workspace->journey;
    uint64_t least = GW_UNREACHABLE;
    for (uint32_t i = 0; i < starts->shortcut_count; i++) {
        const gw_shortcut *link = &starts->shortcuts[i];
        const uint64_t cost =
            link->cost + (from_start
                              ? gw_crow_between(&journey->crow, journey->cells.start, link->from)
                              : gw_crow_to_goal(&journey->crow, link->to));
        least = GW_MIN(least, cost);
    }
    return least;
}

GW_INLINE bool starts_link(const gw_path_workspace *workspace, uint32_t node)
{
    return workspace->starts.bits[0][node / 64] >> node % 64 & 1;
}

/* The steps from a place to the next bit that is set, or no fewer than `most` if it is that far. */
GW_INLINE uint32_t steps_to_bit(const uint64_t *bits, uint32_t place, bool back, uint32_t most)
{
    for (uint32_t steps = 1; steps < most;) {
        const uint32_t at = back ? place - steps : place + steps;
        const uint64_t ahead = back ? bits[at / 64] << (63 - at % 64) : bits[at / 64] >> at % 64;
        if (ahead)
            return steps + (back ? 64 - gw_bit_length(ahead) : gw_lowest_bit(ahead));
        steps += back ? at % 64 + 1 : 64 - at % 64;
    }
    return most;
}

static GW_NOINLINE void offer(gw_path_workspace *workspace, const gw_visit *from, gw_find find)
{
    const uint32_t node = find.y * workspace->grid->width + find.x;
    const uint64_t rate = gw_profile_cell_cost(&workspace->profile, node);
    const uint64_t cost = from->cost + rate * find.length;
    if (cost >= gw_workspace_cost(workspace, node))
        return;
    if (!workspace->journey.cells.stepping)
        gw_cell_search_offer(workspace, from->node, node, cost, find.direction);
    else if (gw_frontier_relax(workspace, GW_HEURISTIC_RINGS, find.x, find.y, node, cost,
                               find.direction))
        workspace->parents[node] = from->node;
}

/* Goes straight on from `at`, to a link's start or else as far as `most` steps if that `ends`. */
GW_INLINE void go_straight(gw_path_workspace *workspace, const gw_visit *from, gw_find at,
                           uint32_t direction, uint32_t most, bool ends)
{
    const gw_grid *grid = workspace->grid;
    const uint32_t to_link =
        steps_to_bit(workspace->starts.bits[direction & 1],
                     direction & 1 ? at.x * grid->height + at.y : at.y * grid->width + at.x,
                     direction & 2, most);
    const uint32_t steps = GW_MIN(to_link, most);
    if (ends || to_link < most)
        offer(workspace, from,
              (gw_find){at.x + steps * gw_step_x(direction), at.y + steps * gw_step_y(direction),
                        at.length + steps * GW_COST_STRAIGHT, direction});
}

static void slant(gw_path_workspace *workspace, const gw_visit *from, uint32_t direction)
{
    const gw_grid *grid = workspace->grid;
    const uint32_t needed = gw_slant_of(direction).needed;
    gw_slanting way = gw_slant_begin(workspace, from, direction, direction >= 4);
    do {
        gw_slant_step(&way, grid->width);
        const gw_find here = gw_slant_here(&way);
        if (way.taken == way.most || gw_is_seam(&grid->terrain_index, way.node) ||
            starts_link(workspace, way.node)) {
            offer(workspace, from, here);
            return;
        }
        GW_UNROLL
        for (int side = 0; side < 2; side++)
            go_straight(workspace, from, here, side ? way.along : way.across,
                        gw_bit_steps_to_stop(way.cursors[side]),
                        gw_bit_sees_mark(way.cursors[side]));
    } while ((grid->around[way.node] & needed) == needed);
}

GW_NOINLINE void gw_expand_linked_jumps(gw_path_workspace *workspace, const gw_visit *from)
{
    const uint32_t slants = gw_slant_set(workspace->profile.moves != GW_MOVES_4);
    for (uint32_t set = gw_jump_directions(workspace, from); set; set &= set - 1) {
        const uint32_t direction = gw_lowest_bit(set);
        if (slants >> direction & 1) {
            slant(workspace, from, direction);
            continue;
        }
        gw_find stop;
        const bool ends = gw_jump_straight(workspace, &stop, from, direction) != &stop;
        go_straight(workspace, from, (gw_find){.x = from->x, .y = from->y}, direction,
                    stop.length / GW_COST_STRAIGHT, ends);
    }
}

void gw_run_linked_jumps(gw_path_workspace *workspace)
{
    for (gw_visit from; gw_frontier_next(workspace, GW_HEURISTIC_RINGS, &from);) {
        gw_expand_linked_jumps(workspace, &from);
        if (starts_link(workspace, from.node))
            gw_take_links(workspace, &(gw_flood){.limit = GW_UNREACHABLE}, &from);
    }
}
