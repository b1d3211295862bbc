/* Jumps and estimates where costs differ, and the indexes that they read. */
#include "core/path/methods.h"
#include "core/path/query.h"
#include "core/path/route.h"
#include "support/path_oracle.h"

#include <stdlib.h>

typedef struct bench {
    gw_context *context;
    gw_allocator allocator;
    gw_path_workspace *workspace;
    grid cells;
    gw_map *map;
} bench;

static bench open_bench(grid cells)
{
    bench b = {.allocator = gw_default_allocator(), .cells = cells};
    gw_message why;
    assert_ok(gw_context_create(NULL, &b.context));
    b.map = grid_to_map(b.context, &cells);
    assert_ok(gw_workspace_reserve(&b.workspace, &b.allocator, b.map, &why));
    return b;
}

static void close_bench(bench *b)
{
    gw_release(&b->allocator, b->workspace);
    gw_map_destroy(b->map);
    gw_context_destroy(b->context);
    grid_free(&b->cells);
}

/* Costs in small ratios make many ties, and vast ones send keys round the queue's ring. */
static grid patchwork(rng *random)
{
    grid cells = grid_open(2 + rng_below(random, 140), 2 + rng_below(random, 70));
    memset(cells.cells, 1 + (int)rng_below(random, 3), grid_nodes(&cells));
    if (rng_below(random, 4) == 0)
        cells.costs[3] = GW_MAX_TERRAIN_COST;
    cells.costs[5] = 2;
    grid_paint_patches(&cells, random, rng_below(random, 40), 1 + rng_below(random, 30), 0, 5);
    grid_scatter_walls(&cells, random, rng_below(random, 3) * rng_below(random, 80));
    return cells;
}

static void edit_some(bench *b, rng *random)
{
    for (uint32_t left = rng_below(random, 60); left; left--) {
        const uint32_t node = rng_below(random, grid_nodes(&b->cells));
        b->cells.cells[node] = (uint8_t)rng_below(random, 6);
        assert_ok(gw_map_set_cell(b->context, b->map, node % b->cells.width, node / b->cells.width,
                                  b->cells.cells[node]));
    }
    assert_ok(gw_map_commit(b->context, b->map));
}

static void begin(bench *b, uint32_t moves, uint32_t start, uint32_t goal)
{
    gw_workspace_use(b->workspace, b->map, b->map, &(gw_path_options){.moves = moves});
    gw_frontier_begin(b->workspace, start, goal,
                      b->map->grid.hex ? GW_HEURISTIC_HEX : GW_HEURISTIC_RINGS);
}

/* Even where so many cells are seams that a query would take steps. */
TEST(jumps_over_terrain_are_optimal)
{
    rng random = {11};
    for (uint32_t round = 0; round < 120; round++) {
        bench b = open_bench(patchwork(&random));
        if (round & 2)
            edit_some(&b, &random);
        const uint32_t moves = round & 1 ? GW_MOVES_4 : GW_MOVES_8;
        const uint32_t start = grid_pick_open(&b.cells, &random);
        uint64_t *expected = oracle_costs(&b.cells, moves, start);
        for (int query = 0; query < 12 && b.cells.cells[start]; query++) {
            const uint32_t goal = grid_pick_open(&b.cells, &random);
            begin(&b, moves, start, goal);
            gw_run_jumps(b.workspace);
            assert_int_equal(b.workspace->best, expected[goal]);
        }
        free(expected);
        close_bench(&b);
    }
}

TEST(the_estimate_never_exceeds_the_cost_to_the_goal)
{
    rng random = {12};
    for (uint32_t round = 0; round < 60; round++) {
        grid cells = patchwork(&random);
        cells.kind = round % 5 == 4 ? GW_MAP_HEX : GW_MAP_GRID;
        bench b = open_bench(cells);
        edit_some(&b, &random);
        const uint32_t moves = round % 5 % 4;
        const uint32_t goal = grid_pick_open(&b.cells, &random);
        const world w = {.grid = b.cells};
        unit walker = unit_on(&w, &(gw_path_options){.moves = moves});
        uint64_t *costs = unit_costs(&walker, INWARD, &goal, 1);
        begin(&b, moves, grid_pick_open(&b.cells, &random), goal);
        for (uint32_t node = 0; node < b.map->nodes; node++)
            assert_true(gw_frontier_estimate(b.workspace, b.workspace->heuristic,
                                             node % cells.width, node / cells.width,
                                             node) <= costs[node]);
        free(costs);
        unit_free(&walker);
        close_bench(&b);
    }
}

static void prepare(bench *b, uint32_t moves)
{
    gw_message why;
    prepare_for(b->context, b->map, moves);
    assert_ok(gw_workspace_reserve(&b->workspace, &b->allocator, b->map, &why));
}

static void begin_with_landmarks(bench *b, uint32_t moves, uint32_t start, uint32_t goal)
{
    gw_workspace_use(b->workspace, b->map, b->map, &(gw_path_options){.moves = moves});
    gw_frontier_begin(b->workspace, start, goal, GW_HEURISTIC_ALL_TIES);
}

/* Returns whether the trace stopped short of the start. */
static bool check_trunk(bench *b, uint32_t moves, uint32_t start, uint32_t goal)
{
    begin_with_landmarks(b, moves, start, goal);
    const gw_trunk *trunk = &b->workspace->trunk;
    if (!trunk->potentials)
        return false;
    const world w = {.grid = b->cells};
    unit walker = unit_on(&w, &(gw_path_options){.moves = moves});
    uint64_t *costs = unit_costs(&walker, INWARD, &goal, 1);
    for (uint32_t node = 0; node < b->map->nodes; node++) {
        const int64_t potential = gw_trunk_potential(trunk, node);
        const bool exact =
            costs[node] != GW_UNREACHABLE && costs[node] == (uint64_t)(trunk->top - potential);
        if (gw_trunk_has(trunk, node))
            assert_true(exact);
        else if (gw_is_seam(&b->map->grid.terrain_index, node) && potential >= trunk->floor)
            assert_false(exact);
    }
    gw_run_jumps(b->workspace);
    assert_int_equal(b->workspace->best, costs[start]);
    free(costs);
    unit_free(&walker);
    return trunk->floor > gw_trunk_potential(trunk, start);
}

TEST(a_trunk_has_just_the_seams_at_which_its_landmark_is_exact)
{
    rng random = {15};
    for (uint32_t round = 0; round < 40; round++) {
        bench b = open_bench(patchwork(&random));
        const uint32_t moves = round & 1 ? GW_MOVES_4 : GW_MOVES_8;
        prepare(&b, moves);
        if (round & 2)
            edit_some(&b, &random);
        for (int query = 0; query < 6 && b.map->grid.open_cells; query++) {
            const uint32_t start = grid_pick_open(&b.cells, &random);
            check_trunk(&b, moves, start, grid_pick_open(&b.cells, &random));
        }
        close_bench(&b);
    }
}

/* With four moves, nearly every cell between two corners is on a cheapest path. Close specks make
 * too many seams to keep, and a dotted line across the way too many long slants. */
TEST(a_trunk_that_is_cut_short_holds_above_its_floor)
{
    for (int dotted = 0; dotted < 2; dotted++) {
        grid cells = grid_open(240, 240);
        for (uint32_t node = 0; node < 240 * 240; node += 3)
            if (dotted ? node / 240 == 230 : node / 240 % 6 == 2)
                cells.cells[node] = 3;
        bench b = open_bench(cells);
        prepare(&b, GW_MOVES_4);
        assert_true(check_trunk(&b, GW_MOVES_4, 20 * 240 + 20, 240 * 240 - 1));
        assert_int_equal(b.workspace->trunk.count == GW_TRUNK_NODES, !dotted);
        close_bench(&b);
    }
}

/* It is set aside once upkeep has taken a step, as between the slices of a search. */
TEST(a_trunk_saves_work_and_changes_no_path)
{
    rng random = {16};
    grid cells = grid_open(200, 200);
    memset(cells.cells, 3, grid_nodes(&cells));
    grid_paint_patches(&cells, &random, 300, 20, 0, 5);
    bench b = open_bench(cells);
    prepare(&b, GW_MOVES_8);
    gw_path_workspace *workspace = b.workspace;
    uint64_t work[2] = {0};
    for (int query = 0; query < 40; query++) {
        const uint32_t start = grid_pick_open(&b.cells, &random);
        const uint32_t goal = grid_pick_open(&b.cells, &random);
        gw_point routes[2][200] = {{{0}}};
        for (uint32_t aside = 0; aside < 2; aside++) {
            begin_with_landmarks(&b, GW_MOVES_8, start, goal);
            b.map->prepared.index->steps += aside;
            gw_run_jumps(workspace);
            work[aside] += workspace->expanded;
            gw_route_trace_jumps(workspace, goal);
            assert_in_range(workspace->route_count, 1, 200);
            memcpy(routes[aside], workspace->route, workspace->route_count * sizeof(gw_point));
        }
        assert_memory_equal(routes[0], routes[1], sizeof routes[0]);
    }
    assert_in_range(work[0], 1, work[1] * 9 / 10);
    close_bench(&b);
}

TEST(edits_leave_the_rows_seams_and_blocks_of_a_fresh_map)
{
    rng random = {13};
    for (uint32_t round = 0; round < 40; round++) {
        bench b = open_bench(patchwork(&random));
        for (int commit = 0; commit < 4; commit++)
            edit_some(&b, &random);
        gw_map *fresh = grid_to_map(b.context, &b.cells);
        const gw_grid *ours = &b.map->grid;
        const gw_grid *theirs = &fresh->grid;
        assert_int_equal(ours->terrain_index.seam_count, theirs->terrain_index.seam_count);
        assert_memory_equal(ours->terrain_index.seams, theirs->terrain_index.seams,
                            (fresh->nodes / 64 + 1) * sizeof(uint64_t));
        for (uint32_t level = 0; level <= ours->terrain_index.top_level; level++)
            assert_memory_equal(ours->terrain_index.cheapest[level],
                                theirs->terrain_index.cheapest[level],
                                (size_t)gw_blocks_across(ours->width, level) *
                                    gw_blocks_across(ours->height, level));
        for (const gw_bit_rows *rows = ours->rows; rows < ours->rows + 4; rows++)
            assert_memory_equal(rows->runs, theirs->rows[rows - ours->rows].runs,
                                rows->pitch * (rows->last / 64 + 1) * sizeof *rows->runs);
        gw_map_destroy(fresh);
        close_bench(&b);
    }
}

/* The path skirts a swamp whose shore is a slope. On one side of it, slants that come first would
 * have to climb the shore as stairs. */
TEST(a_path_past_a_sloping_shore_turns_once)
{
    for (uint32_t round = 0; round < 8; round++) {
        const uint32_t moves = round & 1 ? GW_MOVES_4 : GW_MOVES_8;
        grid cells = grid_open(120, 44);
        for (uint32_t node = 0; node < grid_nodes(&cells); node++)
            if (node / 120 > node % 120 / 3 + 2)
                cells.cells[node] = 5;
        bench b = open_bench(cells);
        if (round & 2)
            prepare(&b, moves);
        const uint32_t ends[] = {0, 39 * 120 + 119};
        uint32_t turns[120];
        const gw_path_query query = {
            .start = ends[round / 4], .goal = ends[!(round / 4)], .nodes = turns, .capacity = 120};
        const gw_path_options options = {
            .size = sizeof options, .moves = moves, .output = GW_OUTPUT_TURNS};
        gw_path_result result;
        assert_ok(gw_astar_find(b.context, b.map, &options, &query, &result, 1));
        assert_int_equal(result.method, round & 2 ? GW_METHOD_LANDMARKS : GW_METHOD_JUMPS);
        assert_int_equal(result.count, 3);
        assert_int_equal(turns[1], moves == GW_MOVES_4 ? 119 : 80);
        close_bench(&b);
    }
}

/* The nodes expanded across the top of a rocky field that costs 2, after a rectangle is painted. */
static uint64_t work_with(cell corner, uint32_t width, uint32_t height, uint8_t terrain,
                          uint32_t agent_size)
{
    grid cells = grid_open(300, 600);
    memset(cells.cells, 2, grid_nodes(&cells));
    grid_paint_patches(&cells, &(rng){14}, 500, 9, WALL, WALL);
    for (uint32_t y = 0; y < 4; y++) {
        memset(cells.cells + node_of(&cells, (cell){10, 20 + y}), 2, 4);
        memset(cells.cells + node_of(&cells, (cell){280, 90 + y}), 2, 4);
    }
    for (uint32_t y = 0; y < height; y++)
        memset(cells.cells + node_of(&cells, (cell){corner.x, corner.y + y}), terrain, width);
    bench b = open_bench(cells);
    const gw_path_query query = {.start = node_of(&cells, (cell){10, 20}),
                                 .goal = node_of(&cells, (cell){280, 90})};
    const gw_path_options options = {.size = sizeof options, .agent_size = agent_size};
    gw_path_result result;
    assert_ok(gw_astar_find(b.context, b.map, &options, &query, &result, 1));
    assert_ok(result.status);
    assert_int_equal(result.method, GW_METHOD_JUMPS);
    close_bench(&b);
    return result.expanded;
}

TEST(a_road_or_swamp_slows_only_the_searches_that_meet_it)
{
    for (uint32_t size = 1; size <= 2; size++) {
        const uint64_t plain = work_with((cell){0, 0}, 0, 0, 2, size);
        for (uint8_t terrain = 1; terrain <= 3; terrain += 2) {
            assert_in_range(work_with((cell){0, 560}, 300, 30, terrain, size), 1, plain * 5 / 4);
            assert_in_range(work_with((cell){150, 200}, 1, 1, terrain, size), 1, plain * 3 / 2);
            assert_in_range(work_with((cell){20, 200}, 200, 20, terrain, size), 1, plain * 3 / 2);
            /* On its way, the cell and those round it are seams, and each may send out a jump. */
            assert_in_range(work_with((cell){150, 55}, 1, 1, terrain, size), 1,
                            plain + 4 * (size + 2) * (size + 2));
        }
    }
}
