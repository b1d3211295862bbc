/* Every turn costs the same, so a node needs no label for each heading. A move is instead a whole
 * straight run, or a link, and costs one turn more than its steps. A run goes on past a node that
 * has a cheaper label for as long as turning there would be dearer.
 *
 * Most cells lie amid parallel runs, where any turn is better made at a neighbour. That shows only
 * once the neighbours have labels. So a cell that a run labels is "fresh": it is closed, and waits
 * at the far end of the heap's arrays. After a round of expansions, those that are still worth a
 * turn are opened. */
#include "core/path/cell_moves.h"

#include "core/path/journey.h"
#include "core/path/methods.h"

/* Bounds the work of one expansion. */
#define MOST_FRESH 2048

/* It never overrates, but a link may make it inconsistent; nodes are then opened again. */
static GW_NOINLINE uint64_t estimate_at(const gw_path_workspace *workspace, gw_point at)
{
    const gw_journey *journey = &workspace->journey;
    const gw_cell_search *search = &journey->cells;
    const uint64_t direct = gw_crow_to_goal(&journey->crow, at);
    uint64_t least = direct - GW_MIN(direct, search->saving);
    for (uint32_t i = 0; i < search->shortcut_count; i++) {
        const gw_net_link *link = &workspace->net.links[search->shortcuts[i]];
        const uint64_t by_link = gw_crow_between(&journey->crow, at, link->from) + link->onward;
        least = GW_MIN(least, by_link);
    }
    return least;
}

/* A bound on the cost from a node, less turns, given its label's cost. */
GW_INLINE uint64_t rest_from(const gw_path_workspace *workspace, gw_point at, uint32_t node,
                             uint64_t old)
{
    const gw_cell_search *search = &workspace->journey.cells;
    if (old < search->flood_base)
        return workspace->list[node];
    if (!search->flood_base)
        return estimate_at(workspace, at);
    /* The flood has labelled exactly each cell whose cost is below this. */
    const uint64_t beyond =
        search->flood_limit + 1 -
        GW_MIN(search->flood_limit + 1, gw_flood_way_to_aim(workspace, &search->aim, at));
    uint64_t rest = old - search->flood_base;
    if (rest >= beyond) {
        rest = estimate_at(workspace, at);
        rest = GW_MAX(rest, beyond);
    }
    return GW_MIN(rest, UINT32_MAX);
}

/* The direction that goes straight on, from a cell of row y that was reached in this one. */
static uint32_t straight_on(const gw_grid *grid, uint32_t direction, uint32_t y)
{
    const uint32_t dy = gw_step_y(direction);
    if (!grid->hex || !dy)
        return direction;
    if (direction >= 4)
        return dy == 1 ? GW_SOUTH : GW_NORTH;
    return dy == 1 ? (y & 1 ? GW_SOUTH_EAST : GW_SOUTH_WEST)
                   : (y & 1 ? GW_NORTH_EAST : GW_NORTH_WEST);
}

/* A stale label gives more than any cost, but can still be added to. */
GW_INLINE uint64_t cost_so_far(const gw_path_workspace *workspace, uint32_t node)
{
    return gw_workspace_label(workspace, node) >> GW_LABEL_SHIFT;
}

static GW_NOINLINE uint64_t uneven_rate_at(const gw_path_workspace *workspace, uint32_t node)
{
    return gw_layered_cost(workspace, node) * workspace->journey.cells.scale;
}

/* The inner loops take the search's `even` as a constant. */
GW_INLINE uint64_t rate_at(const gw_path_workspace *workspace, uint32_t node, bool even)
{
    return even ? workspace->journey.cells.least_rate : uneven_rate_at(workspace, node);
}

GW_INLINE uint32_t steps_at(const gw_path_workspace *workspace, gw_point at, uint32_t node,
                            bool even)
{
    const gw_move_profile *profile = &workspace->profile;
    return even
               ? workspace
                     ->canonical_steps[profile->moves][GW_NO_DIRECTION][profile->grid->around[node]]
               : gw_profile_steps_at(profile, at, node);
}

/* The cell is `clear` if all its neighbours are open. */
GW_INLINE uint32_t useful_turns_as(const gw_path_workspace *workspace, uint32_t node, bool even,
                                   bool clear)
{
    const gw_grid *grid = workspace->grid;
    const gw_point at = even ? (gw_point){0, 0} : gw_point_of(workspace->map, node);
    const uint32_t steps = steps_at(workspace, at, node, even);
    const uint64_t cost = cost_so_far(workspace, node);
    const uint64_t rate = rate_at(workspace, node, even);
    uint32_t dearer = 0;  /* the neighbours that a step from here would improve on */
    uint32_t cheaper = 0; /* and those from which a step would improve on this cell */
    GW_UNROLL
    for (uint32_t direction = GW_DIRECTIONS; direction--;) {
        const uint32_t stride = gw_grid_beside(grid, node, direction) - node;
        const uint32_t next = node + (clear ? stride : stride * (steps >> direction & 1));
        const uint64_t length = gw_step_length(!even && grid->hex, direction);
        const uint64_t there = cost_so_far(workspace, next);
        dearer += dearer + (cost + length * workspace->journey.cells.least_rate < there &&
                            (even || cost + length * uneven_rate_at(workspace, next) < there));
        cheaper += cheaper + (there + length * rate < cost);
    }
    /* The headings of the runs that would come from those, and of the one that did come. */
    cheaper &= steps;
    const uint32_t arrival = gw_workspace_label(workspace, node) & GW_LABEL_DIRECTION;
    uint32_t coming = ((cheaper & 0x33) << 2 | (cheaper >> 2 & 0x33) | 1U << arrival) & 0xFF;
    uint32_t passing = 0;
    for (; !even && grid->hex && coming; coming &= coming - 1)
        passing |= 1U << straight_on(grid, gw_lowest_bit(coming), at.y);
    return steps & dearer & ~(passing | coming);
}

/* The directions in which a run is worth making from a cell: turning at the next cell would be
 * dearer, and turning at the one before would be no cheaper. */
static GW_NOINLINE uint32_t useful_turns(const gw_path_workspace *workspace, uint32_t node)
{
    if (!workspace->journey.cells.even)
        return useful_turns_as(workspace, node, false, false);
    return workspace->grid->around[node] == 0xFF ? useful_turns_as(workspace, node, true, true)
                                                 : useful_turns_as(workspace, node, true, false);
}

/* A cell may be there more than once. Its latest key comes first. */
static GW_NOINLINE void queue_fresh(gw_path_workspace *workspace)
{
    gw_heap *heap = &workspace->heap;
    const gw_map *map = workspace->map;
    for (uint32_t at = map->nodes - workspace->journey.cells.fresh_count; at < map->nodes; at++) {
        const uint32_t node = heap->items[at];
        const bool may_end = !workspace->list[node];
        if (workspace->labels[node] & GW_LABEL_CLOSED &&
            (may_end || gw_links_may_touch(&map->links, node) || useful_turns(workspace, node))) {
            workspace->labels[node] -= GW_LABEL_CLOSED;
            gw_heap_push(heap, node, heap->keys[at]);
        }
    }
    workspace->journey.cells.fresh_count = 0;
}

GW_INLINE void label(gw_path_workspace *workspace, uint32_t node, uint64_t cost, uint32_t direction,
                     uint64_t key, bool fresh)
{
    gw_cell_search *search = &workspace->journey.cells;
    gw_heap *heap = &workspace->heap;
    const uint32_t nodes = workspace->map->nodes;
    if (GW_UNLIKELY(search->fresh_count == GW_MIN(MOST_FRESH, nodes - heap->count)))
        queue_fresh(workspace);
    const bool queued = gw_workspace_has(workspace, node) &&
                        cost_so_far(workspace, node) <= search->pass_limit &&
                        !(gw_workspace_label(workspace, node) & GW_LABEL_CLOSED);
    gw_workspace_improve(workspace, node, cost, direction);
    if (queued) {
        gw_heap_lower(heap, node, key);
    } else if (fresh) {
        const uint32_t at = nodes - ++search->fresh_count;
        heap->items[at] = node;
        heap->keys[at] = key;
        workspace->labels[node] += GW_LABEL_CLOSED;
    } else {
        gw_heap_push(heap, node, key);
    }
}

/* What a run knows of the count of runs that are left, which seldom changes along it. */
typedef struct runs_left {
    uint32_t count;
    bool too_many; /* no cell is within the limit until the count changes */
} runs_left;

static GW_NOINLINE runs_left runs_left_at(const gw_cell_search *search, gw_point at)
{
    return (runs_left){gw_runs_from(&search->runs, at), false};
}

/* Offers a way to a node. Returns whether going straight on from there might gain. */
GW_INLINE bool offer(gw_path_workspace *workspace, uint32_t from, gw_point at, uint32_t node,
                     uint64_t cost, uint32_t direction, runs_left *left, bool fresh)
{
    const gw_cell_search *search = &workspace->journey.cells;
    const uint64_t old = cost_so_far(workspace, node);
    if (cost >= old)
        return cost - old < search->turn &&
               (gw_workspace_label(workspace, node) & GW_LABEL_DIRECTION) != direction;
    const bool counted = search->runs.bits != NULL;
    if (counted) {
        if (!gw_run_counts_hold(&search->runs, at))
            return false;
        if (!fresh || gw_runs_parity(&search->runs, at) != left->count % 2)
            *left = runs_left_at(search, at);
        else if (left->too_many)
            return true;
    }
    const uint64_t rest = rest_from(workspace, at, node, old);
    if (rest > search->unscaled_limit)
        return false;
    const uint64_t key =
        cost + rest * search->scale + (counted ? left->count : rest != 0) * search->turn;
    if (key > search->pass_limit) {
        left->too_many = true;
        return key - search->pass_limit <= search->turn &&
               (!counted || gw_runs_may_begin(&search->runs, at, direction));
    }
    label(workspace, node, cost, direction, key, fresh);
    workspace->parents[node] = from;
    workspace->list[node] = (uint32_t)rest;
    return true;
}

GW_NOINLINE void gw_cell_search_offer(gw_path_workspace *workspace, uint32_t from, uint32_t node,
                                      uint64_t cost, uint32_t direction)
{
    offer(workspace, from, gw_point_of(workspace->map, node), node, cost, direction,
          &(runs_left){0}, false);
}

GW_INLINE void run(gw_path_workspace *workspace, uint32_t from, gw_point at, uint64_t cost,
                   uint32_t direction, runs_left left, bool even)
{
    const gw_grid *grid = workspace->grid;
    const uint32_t width = grid->width;
    const uint64_t length = gw_step_length(!even && grid->hex, direction);
    const gw_cell_search *search = &workspace->journey.cells;
    for (;;) {
        at = (gw_point){at.x + gw_step_x(direction), at.y + gw_step_y(direction)};
        const uint32_t node = at.y * width + at.x;
        cost += length * rate_at(workspace, node, even);
        if (!offer(workspace, from, at, node, cost, direction, &left, even || search->round) ||
            !(even || search->turn))
            return;
        direction = even ? direction : straight_on(grid, direction, at.y);
        if (!(steps_at(workspace, at, node, even) >> direction & 1))
            return;
    }
}

/* No cell may be left fresh when an end is taken from the heap, or the search may stop. */
static void end_round_if_due(gw_path_workspace *workspace)
{
    gw_cell_search *search = &workspace->journey.cells;
    const gw_heap *heap = &workspace->heap;
    if (heap->count && heap->keys[0] <= search->round_limit && workspace->list[heap->items[0]] &&
        workspace->state.end_distance != workspace->state.least_distance)
        return;
    queue_fresh(workspace);
    search->round_limit = heap->count ? heap->keys[0] + search->round : 0;
}

void gw_cell_search_expand(gw_path_workspace *workspace, uint32_t node, uint64_t cost)
{
    const gw_map *map = workspace->map;
    const gw_cell_search *search = &workspace->journey.cells;
    const gw_point at = gw_point_of(map, node);
    const uint32_t arrival = gw_workspace_label(workspace, node) & GW_LABEL_DIRECTION;
    if (search->jumping)
        gw_expand_linked_jumps(
            workspace,
            &(gw_visit){.x = at.x, .y = at.y, .node = node, .direction = arrival, .cost = cost});
    uint32_t steps = search->jumping ? 0
                     : search->round ? useful_turns(workspace, node)
                                     : gw_profile_steps_at(&workspace->profile, at, node);
    if (search->turn && arrival != GW_NO_DIRECTION) /* the run that came here has gone on */
        steps &= ~(1U << straight_on(&map->grid, arrival, at.y));
    const runs_left left = steps && search->runs.bits ? runs_left_at(search, at) : (runs_left){0};
    for (cost += search->turn; steps; steps &= steps - 1) {
        if (search->even)
            run(workspace, node, at, cost, gw_lowest_bit(steps), left, true);
        else
            run(workspace, node, at, cost, gw_lowest_bit(steps), left, false);
    }
    const gw_link_run links = gw_links_at(&map->links, node, false);
    for (const gw_edge *link = links.first; link != links.end; link++)
        if (!link->off && gw_unit_fits(map, &workspace->profile, link->to))
            gw_cell_search_offer(workspace, node, link->to, cost + link->cost * search->scale,
                                 GW_NO_DIRECTION);
    if (search->fresh_count)
        end_round_if_due(workspace);
}
