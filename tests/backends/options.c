/* Every option, alone and in combinations, on every kind of map, live and prepared. */
#include "common/file.h"
#include "runner.h"
#include "support/world.h"
#include "trial.h"

#include <math.h>
#include <stdlib.h>

#define BIT(number) (1U << (number))

/* Small ones first, so that the first failure is easy to read. */
static const uint32_t sides[] = {2, 3, 4, 5, 7, 9, 12, 16, 24, 40};

static void ask_around(trial *t)
{
    for (uint32_t i = 0; i < 2 * FEATURES + 2; i++) {
        trial_pose(t, i < FEATURES ? BIT(i) : i < FEATURES + 4 ? 0 : trial_some_features(t));
        trial_check_path(t);
    }
    trial_pose(t, WITH_GOALS * rng_below(&t->random, 2));
    trial_check_field(t);
    trial_check_range(t);
    trial_pose(t, trial_some_features(t));
    trial_check_field(t);
    trial_check_range(t);
}

/* The methods and statuses that are named must all turn up. */
static void check_worlds(world_kind kind, uint32_t methods, uint32_t statuses)
{
    statuses |= BIT(GW_OK) | BIT(GW_NO_PATH) | BIT(GW_BUDGET_SPENT);
    const bool on_device = subject.service->device && kind < PLACED_GRAPH;
    if (on_device)
        methods = BIT(GW_METHOD_DEVICE);
    uint32_t answers = 0;
    uint32_t device_answers = 0;
    for (uint32_t i = 0; i < COUNT_OF(sides) * trial_rounds; i++) {
        uint32_t side = sides[i / trial_rounds];
        trial *t = trial_random(kind, side, (i % trial_rounds * 100 + side) * 10 + kind);
        ask_around(t);
        trial_prepare(t);
        ask_around(t);
        methods &= ~t->methods;
        statuses &= ~t->statuses;
        answers += t->answers;
        device_answers += t->device_answers;
        trial_close(t);
    }
    /* The rest are declined, or need no search. Those with links, a layer or turns are not counted.
     */
    if (on_device) {
        print_message("the device searched for %u of %u answers\n", device_answers, answers);
        assert_true(3 * device_answers >= answers);
    }
    require(!methods && !statuses, "never seen: the methods %#x and the statuses %#x, as bit sets",
            methods, statuses);
}

enum {
    GRID_METHODS = BIT(GW_METHOD_NONE) | BIT(GW_METHOD_GENERAL) | BIT(GW_METHOD_LANDMARKS),
    GRID_STATUSES = BIT(GW_START_BLOCKED) | BIT(GW_GOAL_BLOCKED) | BIT(GW_PARTIAL),
    GRAPH_METHODS = BIT(GW_METHOD_GENERAL) | BIT(GW_METHOD_HIERARCHY)
};

TEST(uniform_squares)
{
    check_worlds(UNIFORM_SQUARES, GRID_METHODS | BIT(GW_METHOD_JUMPS) | BIT(GW_METHOD_HIERARCHY),
                 GRID_STATUSES);
}

TEST(weighted_squares)
{
    check_worlds(WEIGHTED_SQUARES, GRID_METHODS | BIT(GW_METHOD_STEPS) | BIT(GW_METHOD_JUMPS),
                 GRID_STATUSES);
}

TEST(uniform_hexagons)
{
    check_worlds(UNIFORM_HEXAGONS, GRID_METHODS, GRID_STATUSES);
}

TEST(weighted_hexagons)
{
    check_worlds(WEIGHTED_HEXAGONS, GRID_METHODS, GRID_STATUSES);
}

TEST(graphs_with_positions)
{
    check_worlds(PLACED_GRAPH, GRAPH_METHODS, BIT(GW_PARTIAL));
}

TEST(graphs_without_positions)
{
    check_worlds(BARE_GRAPH, GRAPH_METHODS, 0);
}

/* Costs and nodes from one start to many goals: far more queries for each run of Dijkstra. */
static void check_many_goals(trial *t, uint32_t goals)
{
    trial_pose(t, 0);
    uint64_t *costs = unit_costs(&t->unit, OUTWARD, &t->query.start, 1);
    t->query.nodes = zeroed(t->unit.nodes, sizeof(uint32_t));
    t->query.capacity = t->unit.nodes;
    for (uint32_t i = 0; i < goals; i++) {
        t->query.goal = trial_pick(t);
        gw_path_result r;
        run_paths(&subject, t->map, &t->options, &t->query, &r, 1);
        uint64_t least = costs[t->query.goal];
        expect(t, (r.status == GW_OK ? r.cost : UNREACHABLE) == least,
               "method %u gives \"%s\" at %llu, not %llu", r.method, gw_status_text(r.status),
               (unsigned long long)r.cost, (unsigned long long)least);
        expect(t,
               r.status != GW_OK || (unit_walk(&t->unit, t->query.nodes, r.count) == least &&
                                     t->query.nodes[0] == t->query.start &&
                                     t->query.nodes[r.count - 1] == t->query.goal),
               "method %u gives the right cost, but the wrong nodes", r.method);
        t->methods |= BIT(r.method);
    }
    free(t->query.nodes);
    free(costs);
}

/* Jumps that cross the words of the rows, and waves where the walls are dense. */
TEST(every_rule_of_moves_is_served_by_jumps)
{
    skip_on_devices();
    static const uint32_t walls[] = {3, 60, 220, 380}; /* per mille */
    static const uint32_t features[] = {WITH_SIZE, WITH_GOALS | WITH_PARTIAL};
    uint32_t methods = 0;
    for (uint32_t i = 0; i < 16 * ((trial_rounds + 3) / 4); i++) {
        rng random = {9000 + i};
        const uint32_t sides_here[] = {128 + rng_below(&random, 3), 20 + rng_below(&random, 20)};
        const uint32_t wide = rng_below(&random, 2);
        world w = {.grid = grid_open(sides_here[wide], sides_here[!wide])};
        grid_paint_patches(&w.grid, &random, 10, 9, WALL, WALL);
        grid_scatter_walls(&w.grid, &random, walls[i / 4 % 4]);
        trial *t = trial_open(w, random.state);
        t->moves = i % 4;
        check_many_goals(t, 40);
        methods |= t->methods;
        do /* ends that are far enough apart for waves */
            trial_pose(t, 0);
        while (unit_remoteness(&t->unit, t->query.start, t->query.goal) <
               unit_remoteness(&t->unit, 0, t->unit.nodes - 1) / 2);
        trial_check_path(t);
        trial_check_field(t);
        for (int edit = 0; edit < 60; edit++)
            world_set_cell(&t->world, subject.context, t->map,
                           rng_below(&random, world_nodes(&t->world)), edit % 2 ? WALL : GROUND);
        trial_commit(t);
        check_many_goals(t, 20);
        for (size_t k = 0; k < COUNT_OF(features); k++) {
            trial_pose(t, features[k]);
            trial_check_path(t);
        }
        trial_close(t);
    }
    assert_int_equal(methods & ~BIT(GW_METHOD_NONE), BIT(GW_METHOD_JUMPS));
}

/* With many more corners or nodes than a hierarchy's core holds, and rows of several words. */
TEST(deep_hierarchies)
{
    skip_on_devices();
    static const world_kind kinds[] = {BARE_GRAPH, PLACED_GRAPH};
    uint32_t climbed = 0;
    for (uint32_t i = 0; i < 2 * trial_rounds; i++) {
        rng random = {7000 + i};
        world w = {0};
        if (i % 2) {
            w = world_random(kinds[i / 2 % 2], &random, 45, 30);
        } else {
            w.grid = grid_open(150, 130);
            if (i % 4)
                grid_build_rooms(&w.grid, &random, 3 + rng_below(&random, 4));
            else
                grid_scatter_walls(&w.grid, &random, 250 + rng_below(&random, 150));
        }
        trial *t = trial_open(w, random.state);
        prepare_for(subject.context, t->map, GW_MOVES_8);
        for (int start = 0; start < 6; start++)
            check_many_goals(t, 60);
        climbed += t->methods >> GW_METHOD_HIERARCHY & 1;
        trial_close(t);
    }
    assert_true(climbed > trial_rounds); /* most: a map in tiny pieces may need no search */
}

TEST(the_roads_of_rome)
{
    skip_on_devices();
    size_t size = 0;
    char error[256];
    char *text = file_read(data_path("dimacs/rome99.gr"), &size, error, sizeof error);
    require(text, "%s", error);
    gw_map *map = NULL;
    assert_ok(gw_dimacs_read_graph(subject.context, text, size, NULL, 0, &map));
    free(text);
    trial *t = trial_open(world_of_map(map), 99);
    gw_map_destroy(map);
    assert_int_equal(t->world.graph.nodes, 3353);
    assert_int_equal(t->world.graph.edge_count, 8870);

    for (int prepared = 0; prepared <= 1; prepared++) {
        if (prepared)
            trial_prepare(t);
        for (uint32_t round = 0; round < trial_rounds; round++)
            check_many_goals(t, prepared ? 300 : 15);
        assert_int_equal(t->methods >> GW_METHOD_HIERARCHY & 1, prepared);
    }
    ask_around(t);
    trial_close(t);
}

/* Options on small maps whose answers are known, most from bug reports against other libraries. */

typedef struct known {
    gw_status status;
    uint64_t cost;
    double length;
    uint32_t count;
    uint32_t nodes[8];
} known;

/* Asks live and then prepared, and frees the world. */
static void check_case(world w, gw_path_options options, uint32_t start, uint32_t goal, known right)
{
    options.size = sizeof options;
    gw_map *map = world_to_map(subject.context, &w);
    for (int prepared = 0; prepared <= 1; prepared++) {
        if (prepared)
            prepare_for(subject.context, map, options.moves);
        uint32_t nodes[COUNT_OF(right.nodes)] = {0};
        gw_path_query query = {
            .start = start, .goal = goal, .nodes = nodes, .capacity = COUNT_OF(nodes)};
        gw_path_result result;
        run_paths(&subject, map, &options, &query, &result, 1);
        assert_status(result.status, right.status);
        assert_int_equal(result.cost, right.cost);
        assert_near(result.length, right.length, 1e-6);
        assert_int_equal(result.count, right.count);
        assert_memory_equal(nodes, right.nodes, right.count * sizeof *nodes);
        assert_int_equal(result.end, right.nodes[right.count - 1]);
    }
    gw_map_destroy(map);
    world_free(&w);
}

static world squares(const char *rows)
{
    return (world){.grid = grid_parse(rows)};
}

TEST(a_partial_path_stops_before_a_blocked_goal)
{
    check_case(squares("..#"), (gw_path_options){.partial = 1}, 0, 2,
               (known){GW_PARTIAL, GW_COST_STRAIGHT, 1, 2, {0, 1}});
}

TEST(a_partial_path_ends_at_the_cheapest_of_the_nearest_cells)
{
    check_case(squares(".../.#./..."), (gw_path_options){.partial = 1, .moves = GW_MOVES_4}, 8, 4,
               (known){GW_PARTIAL, GW_COST_STRAIGHT, 1, 2, {8, 5}});
}

TEST(teleports_do_not_mislead_the_heuristic)
{
    enum {
        START,
        TELEPORT,
        GOAL
    };
    world w = {.graph = graph_empty(3, 2)};
    w.graph.positions[TELEPORT][0] = -10;
    w.graph.positions[GOAL][0] = 10;
    graph_add(&w.graph, START, GOAL, 10);
    graph_add(&w.graph, START, TELEPORT, 1);
    graph_add(&w.graph, TELEPORT, GOAL, 1);
    check_case(w, (gw_path_options){0}, START, GOAL,
               (known){GW_OK, 2, 2, 3, {START, TELEPORT, GOAL}});
}

TEST(costs_on_a_graph_pass_32_bits)
{
    world w = {.graph = graph_empty(8, 0)};
    for (uint32_t node = 0; node < 7; node++)
        graph_add(&w.graph, node, node + 1, UINT32_MAX);
    check_case(w, (gw_path_options){0}, 0, 7,
               (known){GW_OK, 7ULL * UINT32_MAX, 7.0 * UINT32_MAX, 8, {0, 1, 2, 3, 4, 5, 6, 7}});
}

TEST(smoothing_cuts_no_corner)
{
    check_case(squares(".#/.."), (gw_path_options){.output = GW_OUTPUT_SMOOTH}, 0, 3,
               (known){GW_OK, 2 * GW_COST_STRAIGHT, 2, 3, {0, 2, 3}});
}

TEST(smoothing_crosses_open_ground_but_not_a_swamp)
{
    const gw_path_options options = {.output = GW_OUTPUT_SMOOTH, .moves = GW_MOVES_4};
    check_case(squares("..../..../...."), options, 0, 11,
               (known){GW_OK, 5 * GW_COST_STRAIGHT, sqrt(13), 2, {0, 11}});
    check_case(squares(".999/.999/...."), options, 0, 11,
               (known){GW_OK, 5 * GW_COST_STRAIGHT, 5, 3, {0, 8, 11}});
}

TEST(a_large_unit_takes_the_wide_door)
{
    check_case(squares("...../...../.##../...../....."),
               (gw_path_options){.agent_size = 2, .output = GW_OUTPUT_TURNS}, 0, 15,
               (known){GW_OK, 9 * GW_COST_STRAIGHT, 9, 4, {0, 3, 18, 15}});
}

TEST(a_large_unit_pays_for_the_dearest_cell_under_it)
{
    const gw_path_options options = {.agent_size = 2};
    static const char *const swamps[] = {".9./...", "..9/...", ".../.9.", ".../..9"};
    for (size_t i = 0; i < COUNT_OF(swamps); i++)
        check_case(squares(swamps[i]), options, 0, 1,
                   (known){GW_OK, 9 * GW_COST_STRAIGHT, 9, 2, {0, 1}});
}

/* One cell is under the unit at every node, so the path costs more than all the cells together. */
TEST(a_large_unit_may_pay_for_one_cell_many_times)
{
    world w = squares("........./........./........./....9..../.........");
    w.grid.costs[9] = GW_MAX_TERRAIN_COST;
    check_case(w, (gw_path_options){.agent_size = 5}, 0, 4,
               (known){GW_OK,
                       4 * GW_MAX_TERRAIN_COST * GW_COST_STRAIGHT,
                       4 * GW_MAX_TERRAIN_COST,
                       5,
                       {0, 1, 2, 3, 4}});
}

TEST(smoothing_keeps_a_large_unit_out_of_walls_and_swamps)
{
    const gw_path_options options = {.agent_size = 2, .output = GW_OUTPUT_SMOOTH};
    const uint64_t cost = GW_COST_STRAIGHT + GW_COST_DIAGONAL;
    check_case(squares("..../..../...."), options, 0, 6, (known){GW_OK, cost, sqrt(5), 2, {0, 6}});
    check_case(squares("..../..../#..."), options, 0, 6,
               (known){GW_OK, cost, 1 + sqrt(2), 3, {0, 1, 6}});
    check_case(squares("..../..../99.."), options, 0, 6,
               (known){GW_OK, cost, 1 + sqrt(2), 3, {0, 1, 6}});
}

TEST(odd_rows_of_hexagons_lie_to_the_right)
{
    world w = squares("#./.#/#.");
    w.grid.kind = GW_MAP_HEX;
    check_case(w, (gw_path_options){0}, 1, 5,
               (known){GW_OK, 2 * GW_COST_STRAIGHT, 2, 3, {1, 2, 5}});
}

enum {
    WIDE = 1024,
    WALLED_IN = 700 * WIDE + 640
};

static uint32_t around_the_goal(uint32_t i)
{
    i += i >= 4; /* past the middle of the nine */
    return WALLED_IN + i / 3 * WIDE + i % 3 - WIDE - 1;
}

static void assert_no_flood(const gw_map *map)
{
    gw_path_options options = default_path_options();
    for (options.budget = 0; options.budget <= 100; options.budget += 100) {
        gw_path_result result;
        run_paths(&subject, map, &options, &(gw_path_query){.goal = WALLED_IN}, &result, 1);
        assert_status(result.status, GW_NO_PATH);
        assert_true(result.expanded == 0 || result.method == GW_METHOD_DEVICE);
    }
}

TEST(a_goal_made_walled_in_floods_nothing)
{
    world w = {.grid = grid_open(WIDE, WIDE)};
    for (uint32_t i = 0; i < 8; i++)
        w.grid.cells[around_the_goal(i)] = WALL;
    gw_map *map = world_to_map(subject.context, &w);
    assert_no_flood(map);
    gw_map_destroy(map);
    world_free(&w);
}

TEST(a_goal_walled_in_by_edits_floods_nothing)
{
    world w = {.grid = grid_open(WIDE, WIDE)};
    gw_map *map = world_to_map(subject.context, &w);
    for (uint32_t i = 0; i < 8; i++) {
        world_set_cell(&w, subject.context, map, around_the_goal(i), WALL);
        assert_ok(gw_map_commit(subject.context, map));
    }
    assert_no_flood(map);

    world_set_cell(&w, subject.context, map, WALLED_IN + 1, GROUND);
    assert_ok(gw_map_commit(subject.context, map));
    gw_path_result result;
    run_paths(&subject, map, NULL, &(gw_path_query){.goal = WALLED_IN}, &result, 1);
    assert_ok(result.status);
    gw_map_destroy(map);
    world_free(&w);
}
