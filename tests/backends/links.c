/* Links, cost layers and turns: known answers, and the work that they take. The random mixes of
 * options.c, queries.c and field_updates.c have them all too. */
#include "trial.h"

#include <stdlib.h>
#include <string.h>

enum {
    STEP = GW_COST_STRAIGHT,
    SIDE = 256,
    ROOM = 4096
};

typedef struct found {
    gw_path_result result;
    uint32_t nodes[ROOM];
    uint8_t by_link[ROOM];
} found;

static found find(const gw_map *map, gw_path_options options, uint32_t start, uint32_t goal)
{
    found f = {0};
    options.size = sizeof options;
    const gw_path_query query = {
        .start = start, .goal = goal, .nodes = f.nodes, .capacity = ROOM, .by_link = f.by_link};
    run_paths(&subject, map, &options, &query, &f.result, 1);
    return f;
}

static gw_map *map_of(grid g)
{
    gw_map *map = grid_to_map(subject.context, &g);
    grid_free(&g);
    return map;
}

static void set_link(gw_map *map, uint32_t from, uint32_t to, uint32_t cost)
{
    assert_ok(gw_map_set_link(subject.context, map, from, to, cost));
    assert_ok(gw_map_commit(subject.context, map));
}

static void switch_link(gw_map *map, uint32_t from, uint32_t to, uint32_t on)
{
    assert_ok(gw_map_switch_link(subject.context, map, from, to, on));
    assert_ok(gw_map_commit(subject.context, map));
}

TEST(a_door_is_one_way_and_can_be_shut)
{
    gw_map *map = map_of(grid_parse("...#..."));
    set_link(map, 2, 4, 5000);
    for (uint32_t output = GW_OUTPUT_TURNS; output <= GW_OUTPUT_SMOOTH; output++) {
        const found f = find(map, (gw_path_options){.output = output}, 0, 6);
        assert_int_equal(f.result.cost, 4 * STEP + 5000);
        assert_near(f.result.length, 4 + 5000.0 / STEP, 1e-9);
        assert_int_equal(f.result.count, 4);
        assert_memory_equal(f.nodes, ((uint32_t[]){0, 2, 4, 6}), 4 * sizeof *f.nodes);
        assert_memory_equal(f.by_link, ((uint8_t[]){0, 0, 1, 0}), 4);
    }
    assert_status(find(map, (gw_path_options){0}, 6, 0).result.status, GW_NO_PATH);
    switch_link(map, 2, 4, 0);
    set_link(map, 2, 4, 1); /* it stays off */
    assert_status(find(map, (gw_path_options){0}, 0, 6).result.status, GW_NO_PATH);
    switch_link(map, 2, 4, 1);
    assert_int_equal(find(map, (gw_path_options){0}, 0, 6).result.cost, 4 * STEP + 1);
    gw_map_destroy(map);
}

/* A device must refuse each when strict, and leave it to the CPU otherwise: see run_request(). */
TEST(each_is_served_or_declined)
{
    gw_map *map = map_of(grid_parse(".../..."));
    const uint8_t layer[6] = {0, 9};
    const gw_path_options dangerous = {
        .size = sizeof dangerous, .layer = layer, .layer_count = 6, .layer_weight = 2};
    assert_int_equal(find(map, dangerous, 0, 2).result.cost, 2 * GW_COST_DIAGONAL);
    assert_int_equal(find(map, dangerous, 0, 1).result.cost, 19 * STEP);
    assert_int_equal(find(map, (gw_path_options){.turn_cost = 7}, 0, 5).result.cost,
                     STEP + GW_COST_DIAGONAL + 7);
    assert_true(find(map, (gw_path_options){.fewest_turns = 1}, 0, 5).result.method !=
                GW_METHOD_DEVICE);

    uint64_t costs[6];
    uint8_t directions[6];
    const gw_field field = {.size = sizeof field,
                            .goals = &(uint32_t){2},
                            .goal_count = 1,
                            .capacity = 6,
                            .costs = costs,
                            .directions = directions};
    run_field(&subject, map, &dangerous, &field);
    assert_int_equal(costs[0], 2 * GW_COST_DIAGONAL);
    set_link(map, 0, 2, 10);
    assert_int_equal(find(map, (gw_path_options){0}, 0, 2).result.cost, 10);
    run_field(&subject, map, NULL, &field);
    assert_int_equal(directions[0], GW_BY_LINK);

    switch_link(map, 0, 2, 0);
    const gw_path_result plain = find(map, (gw_path_options){0}, 0, 2).result;
    assert_int_equal(plain.cost, 2 * STEP);
    assert_int_equal(plain.method == GW_METHOD_DEVICE, subject.service->device);
    gw_map_destroy(map);
}

TEST(a_dear_turn_buys_a_longer_way)
{
    gw_map *map = map_of(grid_parse("...../.#.#./...#./.###./....."));
    gw_path_options options = {.moves = GW_MOVES_4, .output = GW_OUTPUT_TURNS, .turn_cost = STEP};
    assert_int_equal(find(map, options, 7, 20).result.cost, 5 * STEP + 2 * STEP);
    options.turn_cost = 0;
    options.fewest_turns = 1;
    const found f = find(map, options, 2, 20);
    assert_int_equal(f.result.cost, 6 * STEP);
    assert_int_equal(f.result.count, 3);
    gw_map_destroy(map);

    map = map_of(grid_parse("..###/#..##/##..#/###../#...."));
    options = (gw_path_options){.moves = GW_MOVES_4, .turn_cost = 1};
    set_link(map, 0, 21, 6 * STEP);
    assert_int_equal(find(map, options, 0, 24).result.cost, 8 * STEP + 6);
    options.turn_cost = STEP;
    assert_int_equal(find(map, options, 0, 24).result.cost, 9 * STEP + STEP);
    gw_map_destroy(map);
}

static grid rooms(void)
{
    grid g = grid_open(SIDE, SIDE);
    grid_build_rooms(&g, &(rng){16}, 16);
    return g;
}

/* The worlds of options.c are too narrow for rays and scans to span words. */
TEST(turns_and_links_are_exact_on_wide_maps)
{
    for (uint32_t i = 0; i < thinned(4 * trial_rounds); i++) {
        rng random = {31000 + i};
        grid g = grid_open(192 + i % 5 * 15, 16 + i % 3 * 6);
        grid_paint_patches(&g, &random, i % 2 * 12, 12, 2, 4);
        grid_paint_patches(&g, &random, 30, 7, WALL, WALL);
        world w = {.grid = g};
        if (i % 4 >= 2)
            world_add_links(&w, &random);
        trial *t = trial_open(w, random.state);
        for (uint32_t round = 0; round < 4; round++) {
            trial_pose(t, (w.linked && round % 2 ? 0 : WITH_TURNS) | trial_some_features(t));
            trial_check_path(t);
        }
        trial_close(t);
    }
}

/* A zigzag of hundreds of runs, more than are counted; a maze; and rooms. */
TEST(turns_are_exact_where_paths_wind)
{
    for (uint32_t i = 0; i < thinned(3 * trial_rounds); i++) {
        rng random = {32000 + i};
        grid g = i % 3 ? grid_open(127, 23) : grid_open(640, 8);
        if (i % 3 == 1)
            grid_build_maze(&g, &random);
        else if (i % 3 == 2)
            grid_build_rooms(&g, &random, 6);
        for (uint32_t x = 1; i % 3 == 0 && x + 1 < g.width; x += 2)
            for (uint32_t y = 1 + rng_below(&random, 3); y < g.height; y++)
                g.cells[(x & 2 ? y : g.height - 1 - y) * g.width + x] = WALL;
        world w = {.grid = g};
        if (i % 4 == 2)
            world_add_links(&w, &random);
        trial *t = trial_open(w, random.state);
        for (uint32_t round = 0; round < 3; round++) {
            trial_pose(t, WITH_TURNS | (round ? trial_some_features(t) : 0));
            if (!round) {
                t->options.turn_cost = 5 * STEP;
                unit_free(&t->unit);
                t->unit = unit_on(&t->world, &t->options);
                t->query.start = 0;
                t->query.goal = g.width - 1;
            }
            trial_check_path(t);
        }
        trial_close(t);
    }
}

TEST(a_dear_turn_does_not_flood_rooms)
{
    skip_on_devices();
    gw_map *map = map_of(rooms());
    const gw_path_options options = {.turn_cost = 50 * STEP, .output = GW_OUTPUT_TURNS};
    const gw_path_result r = find(map, options, 3 * SIDE + 3, 245 * SIDE + 245).result;
    assert_ok(r.status);
    assert_in_range(r.count, 17, UINT32_MAX);
    assert_in_range(r.expanded, 1, SIDE * SIDE / 4);
    gw_map_destroy(map);
}

TEST(a_search_for_turns_keeps_near_the_route)
{
    skip_on_devices();
    rng random = {3};
    grid g = grid_open(SIDE, SIDE);
    for (uint32_t node = 0; node < SIDE * SIDE; node++) /* three long walls to wind round */
        if (node % 64 == 63 && (node & 64 ? node / SIDE > 60 : node / SIDE < SIDE - 60))
            g.cells[node] = WALL;
    gw_map *map = grid_to_map(subject.context, &g);
    const uint32_t turn_costs[] = {0, STEP, 50 * STEP};
    for (size_t i = 0; i < COUNT_OF(turn_costs); i++) {
        const gw_path_options options = {.turn_cost = turn_costs[i], .fewest_turns = !i};
        uint64_t expanded = 0;
        for (int query = 0; query < 10; query++) {
            const uint32_t start = rng_below(&random, SIDE) * SIDE + 5;
            const uint32_t goal = rng_below(&random, SIDE) * SIDE + 240;
            const gw_path_result r = find(map, options, start, goal).result;
            assert_ok(r.status);
            expanded += r.expanded;
        }
        assert_in_range(expanded / 10, 1, SIDE * SIDE / 4);
    }
    gw_map_destroy(map);
    grid_free(&g);
}

TEST(links_and_layers_slow_only_the_searches_that_meet_them)
{
    skip_on_devices();
    const uint32_t start = 3 * SIDE + 3;
    const uint32_t goal = 70 * SIDE + 90;
    const uint32_t far = 245 * SIDE + 245;
    uint8_t *layer = zeroed(SIDE, SIDE);
    memset(layer + 200 * SIDE, 9, 56 * SIDE);
    for (uint32_t size = 1; size <= 2; size++) {
        gw_map *map = map_of(size == 1 ? rooms() : grid_open(SIDE, SIDE));
        gw_path_options options = {.agent_size = size};
        const found before = find(map, options, start, goal);
        assert_ok(before.result.status);
        for (uint32_t i = 0; i < 6; i++)
            set_link(map, far + i, far - 32 * (i + 1), 1);
        options.layer = layer;
        options.layer_count = (size_t)SIDE * SIDE;
        const found after = find(map, options, start, goal);
        assert_memory_equal(&after, &before, sizeof after);
        gw_map_destroy(map);
    }
    free(layer);
}

TEST(a_way_through_teleports_keeps_the_fast_methods)
{
    skip_on_devices();
    gw_map *map = map_of(rooms());
    const uint32_t start = 3 * SIDE + 3;
    const uint32_t goal = 245 * SIDE + 245;
    const gw_path_result walk = find(map, (gw_path_options){0}, start, goal).result;
    set_link(map, 20 * SIDE + 20, 100 * SIDE + 200, STEP);
    set_link(map, 120 * SIDE + 180, 230 * SIDE + 230, STEP);
    for (int prepared = 0; prepared <= 1; prepared++) {
        const gw_path_result r = find(map, (gw_path_options){0}, start, goal).result;
        assert_in_range(r.cost, 1, walk.cost / 2);
        assert_int_equal(r.method == GW_METHOD_JUMPS, !prepared);
        assert_in_range(r.method, GW_METHOD_HIERARCHY, GW_METHOD_LANDMARKS);
        assert_in_range(r.expanded, 1, 2 * walk.expanded);
        prepare_for(subject.context, map, GW_MOVES_8);
        set_link(map, 20 * SIDE + 20, 100 * SIDE + 200, 2 * STEP); /* which leaves that alone */
    }
    gw_map_destroy(map);
}

/* A row of islands, with a ferry from each to the next but the last. */
TEST(a_goal_that_no_link_leads_to_floods_nothing)
{
    skip_on_devices();
    grid g = grid_open(SIDE, SIDE);
    for (uint32_t node = 63; node < SIDE * SIDE; node += 64)
        g.cells[node] = WALL;
    gw_map *map = map_of(g);
    set_link(map, 9 * SIDE + 60, 200 * SIDE + 70, STEP);
    set_link(map, 50 * SIDE + 120, 30 * SIDE + 140, STEP);
    set_link(map, 5 * SIDE + 200, 5 * SIDE + 180, STEP);
    const uint32_t goal = 100 * SIDE + 230;
    gw_path_result r = find(map, (gw_path_options){0}, 0, goal).result;
    assert_status(r.status, GW_NO_PATH);
    assert_int_equal(r.expanded, 0);
    r = find(map, (gw_path_options){.partial = 1}, 0, goal).result;
    assert_status(r.status, GW_PARTIAL);
    assert_int_equal(r.end, 100 * SIDE + 190);
    assert_in_range(r.expanded, 1, 50);

    /* A budget keeps the legs, and one that is too small still gets the unit over a ferry. */
    const gw_path_result ample =
        find(map, (gw_path_options){.partial = 1, .budget = 999}, 0, goal).result;
    assert_int_equal(ample.cost, r.cost);
    assert_in_range(ample.expanded, 1, 50);
    r = find(map, (gw_path_options){.partial = 1, .budget = ample.expanded - 1}, 0, goal).result;
    assert_status(r.status, GW_BUDGET_SPENT);
    assert_in_range(r.end % SIDE, 128, 190);
    gw_map_destroy(map);
}

/* So many that bounds are cut short. Under a budget, legs give way to a search cell by cell. */
TEST(a_thicket_of_links_is_no_worse_than_a_flood)
{
    skip_on_devices();
    enum {
        ACROSS = 48,
        LINKS = 1500
    };
    rng random = {5};
    world w = {.grid = grid_open(ACROSS, ACROSS)};
    grid_build_maze(&w.grid, &random);
    gw_map *map = world_to_map(subject.context, &w);
    unit u = unit_on(&w, NULL);
    for (uint32_t i = 0; i < LINKS; i++) {
        const uint32_t from = grid_pick_open(&w.grid, &random);
        const uint32_t to = (from + 2 + rng_below(&random, 2) * 2 * ACROSS) % u.nodes;
        set_link(map, from, to, 1 + rng_below(&random, 6 * STEP));
    }
    /* The same moves as a graph, for the oracle. */
    world same = {.graph = graph_empty(u.nodes, 0)};
    for (uint32_t i = 0; i < 9 * u.nodes; i++) {
        const uint32_t to = i / 9 + (i % 9 / 3 - 1) * ACROSS + i % 3 - 1;
        if (unit_step(&u, i / 9, to) != UNREACHABLE)
            graph_add(&same.graph, i / 9, to, (uint32_t)unit_step(&u, i / 9, to));
    }
    const gw_map_info info = map_info(map);
    for (const gw_edge *link = info.links; link < info.links + info.link_count; link++)
        if (unit_fits(&u, link->to))
            graph_add(&same.graph, link->from, link->to, link->cost);
    unit walker = unit_on(&same, NULL);
    uint32_t by_cells = 0;
    for (uint32_t i = 0; i < 30; i++) {
        const uint32_t start = grid_pick_open(&w.grid, &random);
        const uint32_t goal = grid_pick_open(&w.grid, &random);
        uint64_t *costs = unit_costs(&walker, OUTWARD, &start, 1);
        const gw_path_options options = {
            .fewest_turns = i % 2, .partial = i % 3 == 0, .budget = i % 3 ? 0 : UINT32_MAX};
        const found f = find(map, options, start, goal);
        assert_int_equal(f.result.cost, costs[goal]);
        assert_int_equal(unit_walk(&walker, f.nodes, f.result.count), costs[goal]);
        assert_in_range(f.result.expanded, 0, (1 + i % 2) * u.nodes);
        by_cells += i % 2 == 0 && f.result.method != GW_METHOD_JUMPS;
        free(costs);
    }
    assert_true(by_cells > 0);
    unit_free(&walker);
    unit_free(&u);
    world_free(&same);
    world_free(&w);
    gw_map_destroy(map);
}

/* Ladders over the walls of rooms; one room is sealed. */
TEST(many_ladders_keep_jump_points)
{
    skip_on_devices();
    rng random = {9};
    grid g = rooms();
    const uint32_t sealed = 200 * SIDE + 200;
    for (uint32_t i = 0; i < 9; i++)
        g.cells[sealed + (i / 3 - 1) * SIDE + i % 3 - 1] = i == 4 ? GROUND : WALL;
    gw_map *plain = grid_to_map(subject.context, &g);
    gw_map *map = grid_to_map(subject.context, &g);
    for (uint32_t count = 0; count < 300;) {
        const uint32_t foot = grid_pick_open(&g, &random);
        const uint32_t top = foot + (count % 2 ? 4U : 4U * SIDE);
        if (foot % SIDE > 180 || top >= SIDE * SIDE || g.cells[(foot + top) / 2] != WALL)
            continue;
        set_link(map, foot, top, 4 * STEP);
        set_link(map, top, foot, 4 * STEP);
        count++;
    }
    uint64_t with = 0;
    uint64_t without = 0;
    for (uint32_t i = 0; i < 20; i++) {
        const uint32_t start = grid_pick_open(&g, &random);
        const uint32_t goal = i % 2 ? sealed : grid_pick_open(&g, &random);
        const gw_path_result walk =
            find(plain, (gw_path_options){.partial = 1}, start, goal).result;
        const gw_path_result r = find(map, (gw_path_options){.partial = 1}, start, goal).result;
        assert_int_equal(r.status, walk.status);
        assert_int_equal(r.method, GW_METHOD_JUMPS);
        assert_in_range(r.cost, 0, walk.cost);
        with += r.expanded;
        without += walk.expanded;
    }
    assert_in_range(with, 1, 3 * without);
    gw_map_destroy(map);
    gw_map_destroy(plain);
    grid_free(&g);
}

/* Every option, on maps whose links are edited: trial_check_path() compares a fresh map's nodes. */
TEST(the_history_of_links_never_shows)
{
    for (uint32_t i = 0; i < thinned(8 * trial_rounds); i++) {
        rng random = {23000 + i};
        world w = world_random(i % PLACED_GRAPH, &random, 10 + i % 5 * 6, 24);
        world_add_links(&w, &random);
        trial *t = trial_open(w, random.state);
        for (uint32_t round = 0; round < 12; round++) {
            for (int edit = 0; edit < 6; edit++)
                world_edit(&t->world, subject.context, t->map, &t->random);
            trial_commit(t);
            if (round % 4 == 3)
                trial_prepare(t);
            trial_pose(t, round % 2 ? trial_some_features(t) : round % 3 ? 0 : WITH_PARTIAL);
            trial_check_path(t);
        }
        assert_map_holds(t->map, &t->world);
        trial_close(t);
    }
}

/* A worn preparation does other work than a new one, which must not decide how legs are found. */
TEST(prepared_peers_agree_among_many_links)
{
    skip_on_devices();
    rng random = {7};
    grid g = grid_open(64, 64);
    grid_paint_patches(&g, &random, 20, 4, 2, 3);
    grid_build_rooms(&g, &random, 8);
    gw_map *worn = grid_to_map(subject.context, &g);
    const gw_path_options options = {.moves = GW_MOVES_8_ONE_SIDE}; /* jumps would take no legs */
    prepare_for(subject.context, worn, options.moves);
    uint32_t starts[120];
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        starts[i] = rng_below(&random, grid_nodes(&g) - 3);
        set_link(worn, starts[i], starts[i] + 3, 3 * STEP);
    }
    for (int i = 0; i < 60; i++) {
        const uint32_t node = rng_below(&random, grid_nodes(&g));
        g.cells[node] = g.cells[node] == WALL ? GROUND : WALL;
        assert_ok(gw_map_set_cell(subject.context, worn, node % 64, node / 64, g.cells[node]));
    }
    assert_ok(gw_map_commit(subject.context, worn));
    gw_map *fresh = grid_to_map(subject.context, &g);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        set_link(fresh, starts[i], starts[i] + 3, 3 * STEP);
    prepare_for(subject.context, fresh, options.moves);
    uint32_t other_work = 0;
    for (int i = 0; i < 100; i++) {
        const uint32_t start = grid_pick_open(&g, &random);
        const uint32_t goal = grid_pick_open(&g, &random);
        const found one = find(worn, options, start, goal);
        const found other = find(fresh, options, start, goal);
        assert_memory_equal(one.nodes, other.nodes, sizeof one.nodes);
        assert_memory_equal(one.by_link, other.by_link, sizeof one.by_link);
        other_work += one.result.expanded != other.result.expanded;
    }
    assert_true(other_work > 0 || subject.service->server); /* which prepares each afresh */
    gw_map_destroy(fresh);
    gw_map_destroy(worn);
    grid_free(&g);
}

TEST(a_field_follows_a_link_or_a_layer_in_few_steps)
{
    skip_on_devices();
    gw_map *map = map_of(grid_open(SIDE, SIDE));
    uint8_t *layer = zeroed(SIDE, SIDE);
    const gw_path_options options = {
        .size = sizeof options, .layer = layer, .layer_count = (size_t)SIDE * SIDE};
    const gw_field field = {.size = sizeof field,
                            .goals = &(uint32_t){0},
                            .goal_count = 1,
                            .capacity = options.layer_count,
                            .costs = zeroed(options.layer_count, sizeof(uint64_t))};
    const size_t bytes = gw_field_memory_size(map);
    void *memory = zeroed(bytes, 1);
    gw_field_state kept = {.size = sizeof kept};
    const uint32_t corner = SIDE * SIDE - 1;
    const uint64_t walk = (uint64_t)(SIDE - 1) * GW_COST_DIAGONAL;
    const uint64_t costs[] = {walk, walk + 2 * STEP - GW_COST_DIAGONAL, walk - STEP};
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        layer[corner - SIDE - 1] = i > 0 ? 50 : 0;
        if (i == 2)
            set_link(map, corner, 0, (uint32_t)costs[i]);
        const uint64_t before = kept.steps;
        assert_ok(gw_field_update_sliced(subject.context, map, &options, &field, &kept, UINT64_MAX,
                                         memory, bytes));
        assert_int_equal(field.costs[corner], costs[i]);
        assert_true(i == 0 || kept.steps - before < 200);
    }
    free(memory);
    free(field.costs);
    free(layer);
    gw_map_destroy(map);
}
