#include "core/map/unit_map.h"
#include "core/path/jumps.h"

/* Each label is made stale anew whenever the base has risen by 2 to this power, well before the
 * base could come round to it again. */
#define SWEEP_PERIOD_BITS 62

static void lay_out(gw_path_workspace *workspace, gw_bump *bump)
{
    const uint32_t nodes = workspace->capacity;
    const uint32_t ranks = workspace->rank_capacity;
    gw_bump_alloc(bump, 1, sizeof *workspace);
    workspace->waves = gw_bump_alloc(bump, 2, sizeof *workspace->waves);
    workspace->parents = gw_bump_alloc(bump, nodes, sizeof *workspace->parents);
    workspace->list = gw_bump_alloc(bump, nodes, sizeof *workspace->list);
    /* Between arrays as large, so that a wave may prefetch a row beyond either end. */
    workspace->labels = gw_bump_alloc(bump, nodes, sizeof *workspace->labels);
    workspace->is_goal = gw_bump_alloc(bump, nodes / 64 + 1, sizeof *workspace->is_goal);
    for (int i = 0; i < 2; i++)
        workspace->reach.bits[i] = gw_bump_alloc(bump, nodes / 64 + 1, sizeof(uint64_t));
    workspace->trail = gw_bump_alloc(bump, gw_trail_capacity(nodes), sizeof *workspace->trail);
    gw_link_net_lay_out(&workspace->net, bump, workspace->link_capacity);
    gw_link_starts_lay_out(&workspace->starts, bump, nodes, workspace->link_capacity);

    gw_bump queue = *bump;
    gw_bump route = *bump;
    gw_bump trials = *bump;
    workspace->heap = gw_heap_lay_out(bump, nodes);
    workspace->queue.entries =
        gw_bump_alloc(&queue, gw_workspace_entry_limit(nodes) + GW_MAX_SUCCESSORS + 1,
                      sizeof *workspace->queue.entries);
    workspace->route_capacity = nodes + 2;
    workspace->route = gw_bump_alloc(&route, workspace->route_capacity, sizeof *workspace->route);
    workspace->trials = gw_bump_alloc(&trials, nodes, sizeof *workspace->trials);
    bump->bytes = GW_MAX(GW_MAX(bump->bytes, trials.bytes), GW_MAX(queue.bytes, route.bytes));

    workspace->finds = gw_bump_alloc(bump, ranks ? GW_KEPT_FINDS : 0, sizeof *workspace->finds);
    workspace->trunk.marks = gw_bump_alloc(bump, ranks ? nodes / 64 + 1 : 0, sizeof(uint64_t));
    workspace->trunk.nodes = gw_bump_alloc(bump, ranks ? GW_TRUNK_NODES : 0, sizeof(uint32_t));
    gw_climb_lay_out(&workspace->climb, ranks, bump);
}

static void wipe(gw_path_workspace *workspace)
{
    const uint32_t ranks = workspace->rank_capacity;
    memset(workspace->labels, 0xFF, workspace->capacity * sizeof *workspace->labels);
    memset(workspace->is_goal, 0, (workspace->capacity / 64 + 1) * sizeof *workspace->is_goal);
    if (ranks)
        memset(workspace->trunk.marks, 0, (workspace->capacity / 64 + 1) * sizeof(uint64_t));
    gw_climb_wipe(&workspace->climb, ranks);
}

static void tabulate_steps(gw_path_workspace *workspace)
{
    uint8_t *steps = (uint8_t *)workspace->canonical_steps;
    for (uint32_t i = 0; i < sizeof workspace->canonical_steps; i++) {
        const uint32_t direction = i / 256 % (GW_DIRECTIONS + 1);
        const uint32_t moves = i / 256 / (GW_DIRECTIONS + 1);
        steps[i] = (uint8_t)(gw_cuts_corners(moves)
                                 ? gw_cutting_steps(i % 256, direction, moves)
                                 : gw_canonical_steps(i % 256, direction, moves == GW_MOVES_8));
    }
}

static GW_NOINLINE gw_status grow(gw_path_workspace **workspace, const gw_allocator *allocator,
                                  uint32_t nodes, uint32_t ranks, uint32_t links, gw_message *why)
{
    gw_path_workspace blank = {.capacity = nodes, .rank_capacity = ranks, .link_capacity = links};
    gw_bump sizing = {0};
    lay_out(&blank, &sizing);
    gw_path_workspace *larger = gw_allocate(allocator, sizing.bytes);
    if (!larger)
        return gw_out_of_memory(why, sizing.bytes, "a path search");
    *larger = blank;
    lay_out(larger, &(gw_bump){.base = (unsigned char *)larger});
    wipe(larger);
    tabulate_steps(larger);
    gw_release(allocator, *workspace);
    *workspace = larger;
    return GW_OK;
}

gw_status gw_workspace_reserve(gw_path_workspace **workspace, const gw_allocator *allocator,
                               const gw_map *map, gw_message *why)
{
    uint32_t ranks = map->prepared.index ? map->prepared.index->shape.ranks + 1 : 0;
    for (const gw_unit_map *unit = map->prepared_units; unit; unit = unit->next)
        ranks = GW_MAX(ranks, unit->map->prepared.index->shape.ranks + 1);
    const uint32_t has_nodes = *workspace ? (*workspace)->capacity : 0;
    const uint32_t has_ranks = *workspace ? (*workspace)->rank_capacity : 0;
    const uint32_t has_links = *workspace ? (*workspace)->link_capacity : 0;
    if (has_nodes >= map->nodes && has_ranks >= ranks && has_links >= map->links.capacity)
        return GW_OK;
    return grow(workspace, allocator, GW_MAX(has_nodes, map->nodes), GW_MAX(has_ranks, ranks),
                GW_MAX(has_links, map->links.capacity), why);
}

/* A sweep goes round the labels in step with the base. On the largest map it passes about one for
 * each step over the dearest terrain, and on most maps none in thousands of searches. */
void gw_workspace_forget(gw_path_workspace *workspace)
{
    const uint32_t bits = gw_bit_length(workspace->capacity);
    const uint32_t shift = SWEEP_PERIOD_BITS - bits;
    const uint64_t rise = (workspace->cost_bits + 1) << GW_LABEL_SHIFT;
    const uint64_t within = workspace->base % (UINT64_C(1) << SWEEP_PERIOD_BITS);
    workspace->base += rise;
    workspace->cost_bits = 0;
    for (uint64_t place = within >> shift; place < (within + rise) >> shift; place++) {
        const uint64_t node = place % (UINT64_C(1) << bits);
        if (node < workspace->capacity)
            workspace->labels[node] = workspace->base - 1;
    }
}
