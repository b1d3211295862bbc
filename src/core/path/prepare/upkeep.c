/* Keeps an index true under edits, with a bounded amount of work in each commit.
 *
 * A step that gets dearer leaves every bound true (Delling and Wagner 2007). One that gets cheaper
 * may lower a landmark's costs beyond it. That spreads by Dijkstra's algorithm, over as many
 * commits as it takes, and searches do without the landmark meanwhile. Bounds also grow loose as
 * edits pile up, so commits put work by to place the landmarks afresh, one at a time. */
#include "core/base/key_heap.h"
#include "core/path/prepare/prepare.h"

/* A step visits a node, or a few edges. A commit may take about half a millisecond's worth, and
 * saves an eighth of that for renewal. Both grow with its edits. */
#define STEPS_PER_COMMIT 8192
#define SAVINGS_PER_COMMIT 1024
#define STEPS_PER_EDIT 64

/* Landmarks take turns, so that one with little to do is soon true again. */
#define STEPS_PER_TURN 256
#define EDGES_PER_STEP 4
#define NODES_CLEARED_PER_STEP 8

static void lower(gw_index *index, uint32_t number, uint32_t node, uint64_t cost)
{
    if (cost >= gw_landmark_cost(index, node, number))
        return;
    gw_set_landmark_cost(index, node, number, cost);
    index->potentials_moved = true;
    gw_landmark *landmark = &index->landmarks[number];
    if (landmark->queued < index->queue_room) {
        gw_key_heap_put(landmark->queue, landmark->queued++, cost << 32 | node);
    } else {
        landmark->pass = GW_PASS_CHECK;
        landmark->spilled |= landmark->next_node != 0;
    }
}

static void cross_edge(gw_index *index, uint32_t number, gw_edge edge)
{
    const bool inward = number % 2;
    const uint64_t before = gw_landmark_cost(index, inward ? edge.to : edge.from, number);
    if (!edge.off)
        lower(index, number, inward ? edge.from : edge.to, before + edge.cost);
}

/* Passes a node's cost on to its neighbours. */
static void spread(const gw_map *map, gw_index *index, uint32_t number, uint32_t node)
{
    const bool inward = number % 2;
    index->steps++;
    if (!gw_map_has_cells(map)) {
        const gw_incidence side = inward ? map->graph.entering : map->graph.leaving;
        index->steps += (side.first[node + 1] - side.first[node]) / EDGES_PER_STEP;
        for (uint32_t i = side.first[node]; i < side.first[node + 1]; i++)
            cross_edge(index, number, map->graph.edges[side.edges[i]]);
        return;
    }
    const gw_grid *grid = &map->grid;
    if (!gw_grid_is_open(grid, node))
        return;
    const uint64_t cost = gw_landmark_cost(index, node, number);
    const uint32_t y = grid->hex ? node / grid->width : 0;
    for (uint32_t steps = gw_grid_steps(grid->hex, index->shape.moves, grid->around[node], y);
         steps; steps &= steps - 1) {
        const uint32_t direction = gw_lowest_bit(steps);
        const uint32_t next = gw_grid_beside(grid, node, direction);
        const uint64_t rate = grid->costs[grid->terrain[inward ? node : next]];
        lower(index, number, next, cost + rate * gw_step_length(grid->hex, direction));
    }
}

/* A cell that opens also lets diagonal steps pass between its neighbours. */
static void spread_round(const gw_map *map, gw_index *index, uint32_t number, uint32_t node)
{
    const gw_grid *grid = &map->grid;
    for (uint32_t around = grid->around[node]; around; around &= around - 1) {
        const uint32_t direction = gw_lowest_bit(around);
        spread(map, index, number, gw_grid_beside(grid, node, direction));
    }
    spread(map, index, number, node);
}

static void compare_with_then(const gw_map *map, gw_index *index, uint32_t item)
{
    const bool cells = gw_map_has_cells(map);
    const uint64_t was =
        cells ? ~index->was_open[item / 64] >> item % 64 & 1 : index->edge_costs[item];
    const uint64_t is =
        cells ? !gw_grid_is_open(&map->grid, item) : gw_edge_cost(map->graph.edges[item]);
    index->change_counts[index->changes[item]]--;
    index->changes[item] = is == was ? GW_AS_IT_WAS : is > was ? GW_DEARER : GW_CHEAPER;
    index->change_counts[index->changes[item]]++;
}

static void note_edit(const gw_map *map, gw_index *index, uint32_t item)
{
    if (index->changes)
        compare_with_then(map, index, item);
    for (uint32_t number = 0; number < index->landmark_count; number++) {
        if (index->landmarks[number].pass == GW_PASS_CLEAR)
            continue;
        if (!gw_map_has_cells(map))
            cross_edge(index, number, map->graph.edges[item]);
        else if (gw_grid_is_open(&map->grid, item))
            spread_round(map, index, number, item);
    }
}

static void renew(gw_index *index, uint32_t number)
{
    gw_landmark *landmark = &index->landmarks[number];
    index->potentials_moved = true;
    *landmark = (gw_landmark){.queue = landmark->queue, .pass = GW_PASS_CLEAR};
}

/* For more edits than the journal remembers. */
static void note_everything(const gw_map *map, gw_index *index)
{
    for (uint32_t item = 0; index->changes && item < gw_map_items(map); item++)
        compare_with_then(map, index, item);
    for (uint32_t number = 0; number < index->landmark_count; number++)
        renew(index, number);
}

static void clear_some(const gw_map *map, gw_index *index, uint32_t number)
{
    gw_landmark *landmark = &index->landmarks[number];
    const uint32_t end = GW_MIN(landmark->next_node + NODES_CLEARED_PER_STEP, map->nodes);
    index->steps++;
    for (; landmark->next_node < end; landmark->next_node++)
        gw_set_landmark_cost(index, landmark->next_node, number, INT32_MAX);
    if (end < map->nodes)
        return;
    *landmark = (gw_landmark){.queue = landmark->queue};
    uint32_t places[GW_LANDMARK_PLACES];
    index->steps += GW_LANDMARK_CANDIDATES;
    for (uint32_t i = gw_place_landmark(map, index, number, places); i-- > 0;)
        lower(index, number, places[i], 0);
}

static void take_step(const gw_map *map, gw_index *index, uint32_t number)
{
    gw_landmark *landmark = &index->landmarks[number];
    if (landmark->queued) {
        const uint64_t key = gw_key_heap_take(landmark->queue, --landmark->queued);
        if (key >> 32 == gw_landmark_cost(index, (uint32_t)key, number))
            spread(map, index, number, (uint32_t)key);
    } else if (landmark->pass == GW_PASS_CLEAR) {
        clear_some(map, index, number);
    } else if (landmark->next_node < map->nodes) {
        spread(map, index, number, landmark->next_node++);
    } else {
        *landmark = (gw_landmark){.queue = landmark->queue,
                                  .pass = landmark->spilled ? GW_PASS_CHECK : GW_PASS_NONE};
    }
}

/* Returns whether all are true. A landmark that starts afresh is placed by the costs of the others,
 * so it waits for those before it. */
static bool settle(const gw_map *map, gw_index *index, uint64_t until)
{
    bool busy = true;
    while (busy && index->steps < until) {
        busy = false;
        for (uint32_t number = 0; number < index->landmark_count; number++) {
            const gw_landmark *landmark = &index->landmarks[number];
            if (gw_landmark_is_true(landmark) || (busy && landmark->pass == GW_PASS_CLEAR))
                continue;
            busy = true;
            const uint64_t end = index->steps + STEPS_PER_TURN;
            while (index->steps < end && !gw_landmark_is_true(landmark))
                take_step(map, index, number);
        }
    }
    return !busy;
}

void gw_keep_up_index(gw_map *map)
{
    gw_index *index = map->prepared.index;
    const gw_journal *journal = &map->journal;
    const uint64_t edits = journal->edits - journal->committed;
    if (gw_journal_remembers(journal, journal->committed))
        for (uint64_t edit = journal->committed; edit < journal->edits; edit++)
            note_edit(map, index, gw_journal_node(journal, edit));
    else
        note_everything(map, index);
    if (edits) { /* a few new walls loosen the bounds too little to give up the jump graph for */
        index->edited = true;
        index->worn = gw_old_jumps_serve(index) && map->grid.least_cost == map->grid.most_cost
                          ? 0
                          : index->landmark_count;
    }

    const bool settled =
        settle(map, index, index->steps + STEPS_PER_COMMIT + STEPS_PER_EDIT * edits);
    if (!index->worn)
        return;
    const uint64_t price =
        (uint64_t)map->nodes + map->graph.edge_count / EDGES_PER_STEP + GW_LANDMARK_CANDIDATES;
    index->savings = GW_MIN(index->savings + SAVINGS_PER_COMMIT + STEPS_PER_EDIT * edits, price);
    if (settled && index->savings == price) {
        renew(index, index->next_renewed);
        index->next_renewed = (index->next_renewed + 1) % index->landmark_count;
        index->worn--;
        index->savings = 0;
    }
}
