/* The frontier's rare housekeeping, forced to happen all the time. */
#include "core/path/methods.h"
#include "core/path/query.h"
#include "support/path_oracle.h"

#include <stdlib.h>

typedef void meddling(gw_path_workspace *workspace, bool begun);

static void check_searches(meddling *meddle)
{
    rng random = {2};
    gw_context *context;
    assert_ok(gw_context_create(NULL, &context));
    const gw_allocator allocator = gw_default_allocator();
    gw_path_workspace *workspace = NULL;
    for (uint32_t round = 0; round < 60; round++) {
        const bool weighted = round & 1;
        grid cells = grid_open(20 + rng_below(&random, 20), 20 + rng_below(&random, 20));
        if (weighted)
            grid_paint_patches(&cells, &random, 40, 8, 1, 250);
        grid_scatter_walls(&cells, &random, 200);
        gw_map *map = grid_to_map(context, &cells);
        gw_message why;
        assert_ok(gw_workspace_reserve(&workspace, &allocator, map, &why));

        const uint32_t start = grid_pick_open(&cells, &random);
        uint64_t *expected = oracle_costs(&cells, GW_MOVES_8, start);
        for (int query = 0; query < 5; query++) {
            const uint32_t goal = grid_pick_open(&cells, &random);
            gw_workspace_use(workspace, map, map, &(gw_path_options){0});
            meddle(workspace, false);
            gw_frontier_begin(workspace, start, goal,
                              weighted ? GW_HEURISTIC_RINGS : GW_HEURISTIC_OCTILE);
            meddle(workspace, true);
            (weighted ? gw_run_steps : round & 2 ? gw_run_waves : gw_run_jumps)(workspace);
            assert_int_equal(workspace->best, expected[goal]);
        }
        free(expected);
        gw_map_destroy(map);
        grid_free(&cells);
    }
    gw_release(&allocator, workspace);
    gw_context_destroy(context);
}

static void crowd_the_queue(gw_path_workspace *workspace, bool begun)
{
    if (begun)
        workspace->entry_limit = 10;
}

/* As after a search of vast cost, so that the base wraps round many times. */
static void hurry_the_base(gw_path_workspace *workspace, bool begun)
{
    if (!begun)
        workspace->cost_bits |= (UINT64_C(1) << 56) - 1;
}

/* A window of under two steps. */
static void narrow_the_window(gw_path_workspace *workspace, bool begun)
{
    if (begun)
        workspace->queue.shift = 0;
}

TEST(moving_the_window_loses_no_node)
{
    check_searches(narrow_the_window);
}

TEST(compacting_the_queue_loses_no_node)
{
    check_searches(crowd_the_queue);
}

TEST(old_labels_stay_stale_when_the_base_wraps_round)
{
    check_searches(hurry_the_base);
}

TEST(short_searches_clear_no_labels_however_dear_the_map)
{
    gw_context *context;
    assert_ok(gw_context_create(NULL, &context));
    static const uint32_t costs[GW_TERRAINS] = {0, 1, GW_MAX_TERRAIN_COST};
    static uint8_t cells[512 * 512];
    memset(cells, 2, sizeof cells);
    memset(cells, 1, 512);
    const gw_grid_desc desc = {
        .size = sizeof desc, .width = 512, .height = 512, .cells = cells, .costs = costs};
    gw_map *map;
    assert_ok(gw_map_create_grid(context, &desc, &map));
    const gw_allocator allocator = gw_default_allocator();
    gw_path_workspace *workspace = NULL;
    gw_message why;
    assert_ok(gw_workspace_reserve(&workspace, &allocator, map, &why));
    const uint64_t mark = UINT64_MAX - 99;
    workspace->labels[map->nodes / 2] = mark;
    for (uint32_t i = 0; i < 20000; i++) {
        gw_query_begin(workspace, map, map, &(gw_path_options){0},
                       &(gw_path_query){.start = i % 500, .goal = i % 500 + 1});
        assert_int_equal(gw_query_resume(workspace, UINT64_MAX).cost, GW_COST_STRAIGHT);
    }
    assert_int_equal(workspace->labels[map->nodes / 2], mark);
    gw_release(&allocator, workspace);
    gw_map_destroy(map);
    gw_context_destroy(context);
}

/* Each item that is taken adds one step, of up to the dearest that there can be. */
TEST(dear_steps_are_filed_again_only_once)
{
    enum {
        HELD = 2000,
        ITEMS = 20 * HELD
    };
    static gw_queue queue;
    static gw_queue_entry entries[HELD + 1];
    static uint64_t keys[ITEMS];
    rng random = {3};
    queue = (gw_queue){.entries = entries, .shift = 9};
    uint32_t added = 0, taken = 0, filed_again = 0;
    for (uint64_t last = 0; taken < ITEMS; taken++) {
        for (; added < ITEMS && added - taken < HELD; added++) {
            keys[added] =
                last + rng_below(&random, (uint32_t)GW_MAX_TERRAIN_COST * GW_COST_DIAGONAL);
            gw_queue_push(&queue, added, keys[added]);
        }
        while (!gw_queue_advance(&queue)) {
            uint32_t entry = gw_queue_take_far(&queue);
            assert_true(entry);
            for (uint32_t next; entry; entry = next, filed_again++) {
                next = entries[entry].next;
                gw_queue_link(&queue, entry, keys[entries[entry].item]);
            }
        }
        const uint64_t key = keys[gw_queue_pop(&queue)];
        assert_true(key >> queue.shift >= last >> queue.shift);
        last = key;
    }
    assert_false(gw_queue_advance(&queue) || gw_queue_take_far(&queue));
    assert_true(filed_again <= ITEMS);
}
