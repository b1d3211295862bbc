#include "core/path/field_repair.h"

/* Clearing this many nodes takes about as long as visiting one. */
#define CLEARED_A_STEP 32

/* Likewise for comparing this many nodes of a layer with its copy. */
#define COMPARED_A_STEP 512

/* A field's memory has room for so many links, and so seldom needs to grow. */
#define LEAST_LINKS 1024

/* A visit to a graph's node counts one more step for every so many of its edges. */
#define EDGES_A_STEP 16

/* No path costs 2^62, so a cost's top two bits are equal. The top one is flipped while its node is
 * in the heap, whose own arrays then need no clearing. */
#define QUEUED (UINT64_C(1) << 63)

/* GW_UNREACHABLE without that bit. A step can be added to it. */
#define FAR (QUEUED - 1)

/* A node's best step, and the cost by way of it. */
typedef struct choice {
    uint64_t cost;
    uint32_t next, direction;
} choice;

static const choice no_way = {FAR, GW_NO_NODE, GW_NO_DIRECTION};
static const choice at_goal = {0, GW_NO_NODE, GW_NO_DIRECTION};

void gw_repair_init(gw_repair *repair, const gw_map *map, const gw_path_options *options,
                    const gw_field *field)
{
    *repair = (gw_repair){.map = map,
                          .field = *field,
                          .grid = map->grid,
                          .edges = map->graph.edges,
                          .links = &map->links,
                          .layer = options->layer};
    repair->field.limit = GW_MIN(field->limit, FAR - 1);
    if (gw_map_has_cells(map))
        gw_profile_init(&repair->profile, &repair->grid, options);
}

static size_t item_size(const gw_map *map)
{
    return gw_map_has_cells(map) ? sizeof *map->grid.terrain : sizeof *map->graph.edges;
}

uint32_t gw_repair_link_room(const gw_map *map)
{
    return GW_MAX(map->links.capacity, LEAST_LINKS);
}

void gw_repair_lay_out(gw_repair *repair, gw_bump *bump)
{
    repair->heap = gw_heap_lay_out(bump, repair->map->nodes);
    repair->copy = gw_bump_alloc(bump, gw_map_items(repair->map), item_size(repair->map));
    repair->edges = repair->copy;
    repair->grid.terrain = repair->copy;
    if (!gw_map_has_cells(repair->map))
        return;
    repair->layer_copy = gw_bump_alloc(bump, repair->map->nodes, 1);
    if (repair->layer)
        repair->profile.layer.values = repair->layer_copy;
    gw_links unplaced;
    repair->links = repair->links_copy = gw_bump_alloc(bump, 1, sizeof *repair->links_copy);
    gw_links *links = repair->links_copy ? repair->links_copy : &unplaced;
    links->capacity = gw_repair_link_room(repair->map);
    gw_links_lay_out(links, bump);
}

static void copy_items(const gw_repair *repair, uint32_t first, uint32_t end)
{
    const gw_map *map = repair->map;
    const void *items = gw_map_has_cells(map) ? (void *)map->grid.terrain : map->graph.edges;
    const size_t size = item_size(map);
    if (repair->copy && first < end)
        memcpy((char *)repair->copy + first * size, (const char *)items + first * size,
               (end - first) * size);
}

static bool take_step(gw_repair *repair)
{
    if (!repair->steps_left)
        return false;
    repair->steps_left--;
    return true;
}

GW_INLINE uint64_t cost_of(const gw_repair *repair, uint32_t node)
{
    return repair->field.costs[node] & FAR;
}

GW_INLINE bool is_queued(const gw_repair *repair, uint32_t node)
{
    const uint64_t entry = repair->field.costs[node];
    return (entry ^ entry << 1) & QUEUED;
}

/* For a node that is not in the heap. */
GW_INLINE void record(const gw_repair *repair, uint32_t node, choice way)
{
    repair->field.costs[node] = way.cost == FAR ? GW_UNREACHABLE : way.cost;
    if (repair->field.directions)
        repair->field.directions[node] = (uint8_t)way.direction;
    if (repair->field.next)
        repair->field.next[node] = way.next;
}

/* When to visit a node that has `cost` and is offered another. Of equal costs, those in doubt come
 * first, so that over free edges no node leans on one that is about to rise. */
GW_INLINE uint64_t key_of(uint64_t cost, uint64_t offer)
{
    return offer < cost ? offer << 1 | 1 : cost << 1;
}

/* The key may be too early, which costs one more visit, but never too late. */
GW_INLINE void enqueue(gw_repair *repair, uint32_t node, uint64_t key)
{
    gw_heap *heap = &repair->heap;
    if (!is_queued(repair, node)) {
        repair->field.costs[node] ^= QUEUED;
        gw_heap_push(heap, node, key);
    } else if (key < heap->keys[heap->places[node]]) {
        gw_heap_lower(heap, node, key);
    }
}

/* A way from `node` has come or gone. One that only ties may still change its direction. */
GW_INLINE void tell(gw_repair *repair, uint32_t node, uint64_t offer)
{
    const uint64_t cost = cost_of(repair, node);
    if (offer <= cost && offer <= repair->field.limit)
        enqueue(repair, node, key_of(cost, offer));
}

/* The steps from a cell, each of which can be taken backwards too. */
typedef struct exits {
    uint32_t steps;
    gw_surroundings seen; /* its costs, for those steps and the cell itself */
} exits;

/* For a cell at which the unit fits. It reads only terrain: all that is derived from that, in the
 * grid or the profile, describes the map and not the copy. */
GW_INLINE void find_terrain_exits(const gw_repair *repair, uint32_t node, exits *found)
{
    const gw_move_profile *profile = &repair->profile;
    const gw_point at = gw_point_of(repair->map, node);
    if (profile->size > 1) {
        found->seen = gw_profile_survey(profile, at.x, at.y);
        found->steps = gw_profile_steps(profile, found->seen.around, at.y);
        return;
    }
    uint32_t around = 0;
    GW_UNROLL
    for (uint32_t direction = 0; direction < GW_DIRECTIONS; direction++) {
        const bool inside = gw_grid_contains(&repair->grid, at.x + gw_step_x(direction),
                                             at.y + gw_step_y(direction));
        const uint32_t cost =
            inside ? gw_profile_cell_cost(profile, gw_grid_beside(&repair->grid, node, direction))
                   : 0;
        found->seen.costs[direction] = cost;
        around |= (uint32_t)(cost != 0) << direction;
    }
    found->seen.costs[GW_NO_DIRECTION] = gw_profile_cell_cost(profile, node);
    found->steps = gw_profile_steps(profile, around, at.y);
}

GW_INLINE void find_exits(const gw_repair *repair, uint32_t node, exits *found)
{
    find_terrain_exits(repair, node, found);
    const gw_move_profile *profile = &repair->profile;
    if (!profile->layer.values)
        return;
    found->seen.costs[GW_NO_DIRECTION] += gw_layer_cost(&profile->layer, node, profile->size);
    for (uint32_t steps = found->steps; steps; steps &= steps - 1) {
        const uint32_t direction = gw_lowest_bit(steps);
        found->seen.costs[direction] += gw_layer_cost(
            &profile->layer, gw_grid_beside(&repair->grid, node, direction), profile->size);
    }
}

/* Of equal steps the highest wins, and then the first link, as in flood.c. */
GW_INLINE choice best_step(const gw_repair *repair, uint32_t node, const exits *ways)
{
    choice best = no_way;
    for (uint32_t steps = ways->steps; steps; steps &= steps - 1) {
        const uint32_t direction = gw_lowest_bit(steps);
        const uint32_t to = gw_grid_beside(&repair->grid, node, direction);
        const uint64_t cost = cost_of(repair, to) + gw_profile_length(&repair->profile, direction) *
                                                        ways->seen.costs[direction];
        if (cost <= best.cost)
            best = (choice){cost, to, direction};
    }
    const gw_link_run links = gw_links_at(repair->links, node, false);
    for (const gw_edge *link = links.first; link != links.end; link++)
        if (!link->off && cost_of(repair, link->to) + link->cost < best.cost)
            best = (choice){cost_of(repair, link->to) + link->cost, link->to, GW_BY_LINK};
    return best;
}

/* Of equal edges the first that is not free wins, as in flood.c. Nodes on a circle of free edges
 * would hold up each other's costs for ever, so a free one counts only if it is taken already, or
 * is a gain. */
static choice best_edge(const gw_repair *repair, uint32_t node)
{
    const gw_incidence leaving = repair->map->graph.leaving;
    choice priced = no_way;
    choice free_way = no_way;
    for (uint32_t i = leaving.first[node]; i < leaving.first[node + 1]; i++) {
        const gw_edge edge = repair->edges[leaving.edges[i]];
        const uint64_t cost = cost_of(repair, edge.to) + edge.cost;
        choice *best = edge.cost ? &priced : &free_way;
        if (!edge.off && cost < best->cost &&
            (edge.cost || cost < cost_of(repair, node) || edge.to == repair->field.next[node]))
            *best = (choice){cost, edge.to, GW_NO_DIRECTION};
    }
    return free_way.cost < priced.cost ? free_way : priced;
}

/* Tells the nodes that lead to this one, which has or had that cost. A graph has no `ways`. */
GW_INLINE void tell_neighbours(gw_repair *repair, uint32_t node, const exits *ways, uint64_t cost)
{
    if (!gw_map_has_cells(repair->map)) {
        const gw_incidence entering = repair->map->graph.entering;
        for (uint32_t i = entering.first[node]; i < entering.first[node + 1]; i++) {
            const gw_edge edge = repair->edges[entering.edges[i]];
            if (!edge.off)
                tell(repair, edge.from, cost + edge.cost);
        }
    } else {
        const uint64_t entering = ways->seen.costs[GW_NO_DIRECTION];
        for (uint32_t steps = ways->steps; steps; steps &= steps - 1) {
            const uint32_t direction = gw_lowest_bit(steps);
            tell(repair, gw_grid_beside(&repair->grid, node, direction),
                 cost + gw_profile_length(&repair->profile, direction) * entering);
        }
        const gw_link_run links = gw_links_at(repair->links, node, true);
        for (const gw_edge *link = links.first; link != links.end; link++)
            if (!link->off)
                tell(repair, link->to, cost + link->cost);
    }
}

static void visit_first(gw_repair *repair)
{
    const uint64_t key = repair->heap.keys[0];
    const uint32_t node = gw_heap_pop(&repair->heap);
    repair->field.costs[node] ^= QUEUED;
    const uint64_t cost = cost_of(repair, node);

    exits ways = {0};
    choice best = no_way;
    if (!gw_map_has_cells(repair->map)) {
        best = !cost && repair->field.next[node] == GW_NO_NODE ? at_goal : best_edge(repair, node);
    } else if (gw_unit_fits(repair->map, &repair->profile, node)) {
        find_exits(repair, node, &ways);
        best = cost ? best_step(repair, node, &ways) : at_goal;
    }
    if (best.cost > repair->field.limit)
        best = no_way;

    if (best.cost == cost) {
        record(repair, node, best);
    } else if (key < key_of(cost, best.cost)) {
        enqueue(repair, node, key_of(cost, best.cost));
    } else if (best.cost < cost) {
        record(repair, node, best);
        tell_neighbours(repair, node, &ways, best.cost);
    } else { /* its best step may lean on the cost that it is losing, so that has to wait */
        record(repair, node, no_way);
        tell_neighbours(repair, node, &ways, cost);
        /* Every free edge is now a gain. */
        tell(repair, node,
             gw_map_has_cells(repair->map) ? best.cost : best_edge(repair, node).cost);
    }
}

static bool clear(gw_repair *repair)
{
    const uint32_t nodes = repair->map->nodes;
    const uint32_t items = gw_map_items(repair->map);
    uint32_t *cleared = &repair->progress.cleared;
    for (; *cleared < GW_MAX(nodes, items); *cleared += CLEARED_A_STEP) {
        if (!take_step(repair))
            return false;
        const uint32_t end = *cleared + CLEARED_A_STEP;
        for (uint32_t node = *cleared; node < GW_MIN(end, nodes); node++)
            record(repair, node, no_way);
        copy_items(repair, *cleared, GW_MIN(end, items));
        if (repair->layer_copy && repair->layer)
            memcpy(repair->layer_copy + *cleared, repair->layer + *cleared,
                   GW_MIN(end, nodes) - *cleared);
    }
    repair->progress.compared = nodes;
    if (repair->links_copy)
        gw_links_copy(repair->links_copy, &repair->map->links);
    return true;
}

/* Queues every node whose steps an item bears on. For a cell, those are the nodes at which the
 * unit's body covers it, and their neighbours. */
static void doubt(gw_repair *repair, uint32_t item)
{
    if (!gw_map_has_cells(repair->map)) {
        enqueue(repair, repair->edges[item].from, 0);
        return;
    }
    const gw_grid *grid = &repair->grid;
    const gw_point at = gw_point_of(repair->map, item);
    const uint32_t size = repair->profile.size;
    for (uint32_t y = at.y - GW_MIN(at.y, size); y < GW_MIN(at.y + 2, grid->height); y++)
        for (uint32_t x = at.x - GW_MIN(at.x, size); x < GW_MIN(at.x + 2, grid->width); x++)
            enqueue(repair, y * grid->width + x, 0);
}

/* A layer has no journal, so a pass that keeps a copy compares the two. */
static bool note_layer(gw_repair *repair)
{
    uint32_t *node = &repair->progress.compared;
    while (repair->layer_copy && repair->layer && *node < repair->map->nodes) {
        if (!take_step(repair))
            return false;
        const uint32_t count = GW_MIN(COMPARED_A_STEP, repair->map->nodes - *node);
        if (memcmp(repair->layer_copy + *node, repair->layer + *node, count) == 0) {
            *node += count;
            continue;
        }
        while (repair->layer_copy[*node] == repair->layer[*node])
            ++*node;
        repair->layer_copy[*node] = repair->layer[*node];
        doubt(repair, (*node)++);
    }
    return true;
}

static bool note_edits(gw_repair *repair)
{
    const gw_journal *journal = &repair->map->journal;
    uint64_t revision = repair->progress.noted.revision;
    for (; revision < journal->edits && take_step(repair); revision++) {
        const uint32_t item = gw_journal_node(journal, revision);
        copy_items(repair, item, item + 1);
        doubt(repair, item);
    }
    repair->progress.noted = gw_map_version_at(repair->map, revision);
    if (revision != journal->edits)
        return false;
    if (repair->links_copy && repair->links->fingerprint != repair->map->links.fingerprint)
        gw_links_copy(repair->links_copy, &repair->map->links);
    return true;
}

/* A visit knows a goal by its cost, so each that is open gets that first. */
static bool seed_goals(gw_repair *repair)
{
    const gw_field *field = &repair->field;
    for (size_t i = 0; i < field->goal_count; i++) {
        const uint32_t goal = field->goals[i];
        if (!cost_of(repair, goal) || !gw_unit_fits(repair->map, &repair->profile, goal))
            continue;
        if (!take_step(repair))
            return false;
        const uint64_t mark = is_queued(repair, goal) ? QUEUED : 0;
        record(repair, goal, at_goal);
        field->costs[goal] ^= mark;
        exits ways = {0};
        if (gw_map_has_cells(repair->map))
            find_exits(repair, goal, &ways);
        tell_neighbours(repair, goal, &ways, 0);
    }
    return true;
}

static uint32_t edges_at(const gw_map *map, uint32_t node)
{
    const uint32_t *leaving = map->graph.leaving.first;
    const uint32_t *entering = map->graph.entering.first;
    return leaving ? leaving[node + 1] - leaving[node] + entering[node + 1] - entering[node] : 0;
}

static bool settle(gw_repair *repair)
{
    if (!seed_goals(repair))
        return false;
    while (repair->heap.count && take_step(repair)) {
        const uint32_t more = edges_at(repair->map, repair->heap.items[0]) / EDGES_A_STEP;
        repair->steps_left -= GW_MIN(more, repair->steps_left);
        visit_first(repair);
    }
    return !repair->heap.count;
}

bool gw_repair_run(gw_repair *repair)
{
    gw_repair_progress *progress = &repair->progress;
    repair->heap.count = progress->queued;
    if (progress->phase == GW_REPAIR_DONE)
        progress->compared = 0;
    if (progress->phase == GW_REPAIR_DONE ||
        (progress->phase == GW_REPAIR_CLEARING && clear(repair)))
        progress->phase = GW_REPAIR_NOTING;
    if (progress->phase == GW_REPAIR_NOTING && note_layer(repair) && note_edits(repair))
        progress->phase = GW_REPAIR_SETTLING;
    if (progress->phase == GW_REPAIR_SETTLING && settle(repair))
        progress->phase = GW_REPAIR_DONE;
    progress->queued = repair->heap.count;
    return progress->phase == GW_REPAIR_DONE;
}
