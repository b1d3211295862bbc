/* Tiles that are built apart, again, on several threads, or not to the end. */
#include "levels.h"
#include "support/watcher.h"

#include "api/heap.h"

#include <fenv.h>
#include <stdlib.h>

static soup level;

static gw_status build_block(gw_context *context, gw_map *map, gw_tiles_desc block)
{
    const gw_geometry geometry = soup_geometry(&level);
    block.size = sizeof block;
    return gw_mesh_build_tiles(context, map, &block, &geometry);
}

/* An island's cells are those that are two cells less a side than it, with no radius. */
MESH_TEST(an_island_is_judged_whole_wherever_the_tiles_cut_it)
{
    static const struct {
        int width, depth;
        bool kept;
    } islands[] = {{8, 8, true}, {9, 7, false}, {64, 1, true}, {63, 1, false}, {1, 63, false}};
    gw_mesh_desc desc = usual_mesh_desc();
    desc.radius = 0;
    desc.cell = 1;
    desc.tile_cells = 16;
    desc.high = (gw_vec3){100, 1, 100};
    for (size_t i = 0; i < COUNT_OF(islands); i++)
        for (int at = 7; at < 17; at += 3) {
            level.count = 0;
            soup_floor(&level, at, at, at + islands[i].width + 2, at + islands[i].depth + 2, 0, 1);
            gw_map *map;
            assert_ok(gw_mesh_build(*state, &desc, NULL, &map));
            assert_ok(build_block(*state, map, (gw_tiles_desc){.width = 1, .depth = 7}));
            assert_ok(build_block(*state, map, (gw_tiles_desc){.x = 1, .width = 6, .depth = 7}));
            assert_ok(gw_map_commit(*state, map));
            assert_near(mesh_area(*state, map), islands[i].kept ? 64 : 0, 0);
            gw_map_destroy(map);
        }
}

MESH_TEST(a_tile_that_is_built_again_takes_in_a_change)
{
    gw_mesh_desc desc = usual_mesh_desc();
    desc.tile_cells = 32;
    desc.high = (gw_vec3){28, 3, 9};
    level.count = 0;
    soup_floor(&level, .to_x = 28, .to_z = 9);
    gw_map *map = soup_mesh(*state, &level, &desc);
    const gw_vec3 start = {2, 0, 4}, goal = {26, 0, 4};
    assert_ok(mesh_way(*state, map, start, goal).status);
    soup_box(&level, (floor_plate){14, 0, 15, 9, 3, 1}, 0);
    assert_ok(build_block(*state, map, (gw_tiles_desc){.x = 1, .width = 1, .depth = 1}));
    assert_ok(gw_map_commit(*state, map));
    assert_status(mesh_way(*state, map, start, goal).status, GW_NO_PATH);

    level.count = 0;
    assert_ok(build_block(*state, map, (gw_tiles_desc){.width = 2, .depth = 1}));
    assert_int_equal(mesh_info(map).tile_count, 1);
    assert_fails(*state, build_block(*state, map, (gw_tiles_desc){.x = 2, .width = 2, .depth = 1}),
                 GW_OUT_OF_RANGE, "3 by 1");
    gw_map_destroy(map);
    map = mesh_of_plates(*state, &(floor_plate){.to_x = 1, .to_z = 1}, 1);
    assert_fails(*state, build_block(*state, map, (gw_tiles_desc){.width = 1, .depth = 1}),
                 GW_INVALID_ARGUMENT, "did not come from gw_mesh_build");
    gw_map_destroy(map);
}

MESH_TEST(a_link_between_far_islands_works_whenever_both_are_built)
{
    gw_mesh_desc desc = usual_mesh_desc();
    desc.tile_cells = 20;
    desc.high = (gw_vec3){66, 1, 5};
    level.count = 0;
    soup_floor(&level, .to_x = 5, .to_z = 5);
    soup_floor(&level, .x = 60, .to_x = 65, .to_z = 5);
    const gw_mesh_link link = {sizeof link, .from = {3, 0, 3}, .to = {62, 0, 3}};
    static const uint32_t orders[2][3] = {{0, 10, 10}, {10, 0, 10}};
    for (int order = 0; order < 2; order++) {
        gw_map *map;
        uint32_t id;
        assert_ok(gw_mesh_build(*state, &desc, NULL, &map));
        assert_ok(gw_mesh_add_link(*state, map, &link, &id));
        for (int i = 0; i < 3; i++) {
            const gw_tiles_desc tile = {.x = orders[order][i], .width = 1, .depth = 1};
            assert_ok(build_block(*state, map, tile));
            assert_ok(gw_map_commit(*state, map));
            if (!i)
                continue;
            gw_mesh_corner corners[4];
            const gw_mesh_query query = {{2, 0, 2}, {63, 0, 2}, corners, COUNT_OF(corners)};
            gw_mesh_result result;
            assert_ok(gw_mesh_find(*state, map, NULL, &query, &result, 1));
            assert_int_equal(result.count, 4);
            assert_int_equal(corners[2].link, id);
            assert_status(mesh_way(*state, map, query.goal, query.start).status, GW_NO_PATH);
        }
        gw_map_destroy(map);
    }
}

MESH_TEST(progress_rises_to_1_and_cancelling_leaves_the_mesh_as_it_was)
{
    watcher heard = {0};
    gw_mesh_desc desc = usual_mesh_desc();
    desc.tile_cells = 8;
    desc.progress = watch;
    desc.user = &heard;
    level.count = 0;
    soup_floor(&level, .to_x = 12, .to_z = 12);
    gw_map *map = soup_mesh(*state, &level, &desc);
    assert_true(heard.last == 1 && heard.reports > 2);
    const uint64_t before = mesh_hash(*state, map);
    soup_box(&level, (floor_plate){2, 2, 3, 3, 3, 1}, 0);
    for (int halves = 0; halves <= 2; halves++) {
        heard = (watcher){.cancels = true, .cancel_from = halves / 2.0};
        const gw_tiles_desc all = {.width = 6, .depth = 6, .progress = watch, .user = &heard};
        assert_status(build_block(*state, map, all), GW_CANCELLED);
        assert_int_equal(mesh_hash(*state, map), before);
    }
    gw_map_destroy(map);
    heard = (watcher){.cancels = true, .cancel_from = 0.5};
    const gw_geometry geometry = soup_geometry(&level);
    assert_status(gw_mesh_build(*state, &desc, &geometry, &map), GW_CANCELLED);
    assert_null(map);
}

#if defined(FE_UPWARD) && !defined(__wasm__) /* which has one mode, whatever is asked */
/* On x86, fegetround() may read only the x87 unit. */
static bool rounds_up(void)
{
    volatile double one = 1;
    volatile double sum = one + 0x1p-80;
    return sum > 1;
}

/* Expects the way of rounding that it left, and leaves the other. */
static int turn_rounding_over(void *user, double done)
{
    (void)done;
    int *expected = user;
    const bool kept = rounds_up() == (*expected == FE_UPWARD);
    *expected = *expected == FE_UPWARD ? FE_DOWNWARD : FE_UPWARD;
    fesetround(*expected);
    return !kept;
}

MESH_TEST(progress_runs_in_the_hosts_float_mode_and_may_change_it)
{
    gw_mesh_desc desc = usual_mesh_desc();
    desc.tile_cells = 8;
    level.count = 0;
    soup_floor(&level, .to_x = 7.1, .to_z = 5.3);
    soup_box(&level, (floor_plate){2.1, 2.2, 3.3, 3.4, 3, 1}, 0);
    const gw_geometry geometry = soup_geometry(&level);
    gw_map *map = soup_mesh(*state, &level, &desc);
    const uint64_t plain = mesh_hash(*state, map);
    gw_map_destroy(map);

    int expected = FE_UPWARD;
    desc.progress = turn_rounding_over;
    desc.user = &expected;
    const gw_tiles_desc block = {
        .width = 2, .depth = 2, .progress = desc.progress, .user = &expected};
    fesetround(expected);
    const gw_status built = gw_mesh_build(*state, &desc, &geometry, &map);
    const gw_status rebuilt = build_block(*state, map, block);
    const bool kept = rounds_up() == (expected == FE_UPWARD);
    fesetround(FE_TONEAREST);
    assert_ok(built);
    assert_ok(rebuilt);
    assert_true(kept);
    assert_ok(gw_map_commit(*state, map));
    assert_int_equal(mesh_hash(*state, map), plain);
    gw_map_destroy(map);
}
#endif

/* So many storeys outgrow the memory that a tile gets at first. */
TEST(each_allocation_may_fail_and_leave_nothing_behind)
{
    gw_mesh_desc desc = usual_mesh_desc();
    desc.tile_cells = 16;
    level.count = 0;
    for (int storey = 0; storey < 16; storey++)
        soup_floor(&level, .to_x = 6, .to_z = 4.5, .y = 3 * storey);
    const gw_geometry geometry = soup_geometry(&level);
    gw_status status = GW_OUT_OF_MEMORY;
    for (size_t nth = 1; status != GW_OK; nth++) {
        heap h = {0};
        gw_context_desc counted = desc_named("auto");
        counted.allocator = heap_allocator(&h);
        counted.threads = 2;
        gw_context *context = context_open(counted);
        h.refuse = h.requests + nth;
        gw_map *map;
        status = gw_mesh_build(context, &desc, &geometry, &map);
        assert_status(status, h.requests < h.refuse ? GW_OK : GW_OUT_OF_MEMORY);
        if (map) {
            assert_near(mesh_area(context, map), 16 * 4.2 * 2.7, 1e-9);
            const uint64_t edits = map_info(map).revision;
            for (size_t again = 1;; again++) {
                h.refuse = h.requests + again;
                if (build_block(context, map, (gw_tiles_desc){.width = 2, .depth = 1}) == GW_OK)
                    break;
                assert_int_equal(map_info(map).revision, edits);
            }
        }
        gw_map_destroy(map);
        heap_close(&h, context);
    }
}

MESH_TEST(memory_follows_the_faces_and_not_the_space_between_them)
{
    level.count = 0;
    soup_floor(&level, .to_x = 9, .to_z = 9);
    soup_floor(&level, 5000, 5000, 5009, 5009, 0, 1);
    watcher heard = {0};
    gw_mesh_desc desc = usual_mesh_desc();
    desc.progress = watch;
    desc.user = &heard;
    gw_map *map = soup_mesh(*state, &level, &desc);
    assert_in_range(heard.reports, 2, 6);
    assert_int_equal(mesh_info(map).tile_count, 2);
    gw_map_destroy(map);
}
