/* What commits, units' maps and the search for a nearest cell cost, by counts of their work. */
#include "core/map/unit_map.h"
#include "core/path/nearest.h"
#include "core/path/units.h"
#include "core/runtime/context.h"
#include "support/grid.h"

#define TILE_CELLS ((uint64_t)GW_TILE_SIDE * GW_TILE_SIDE)

static gw_map *open_map(gw_context *context, uint32_t side)
{
    const gw_grid_desc desc = {.size = sizeof desc, .width = side, .height = side};
    gw_map *map;
    assert_ok(gw_map_create_grid(context, &desc, &map));
    return map;
}

static uint64_t commit_work(gw_context *context, gw_map *map)
{
    const uint64_t before = map->regions.work;
    assert_ok(gw_map_commit(context, map));
    return map->regions.work - before;
}

static bool joined(const gw_map *map, uint32_t x, uint32_t other_x)
{
    return gw_region_of(&map->regions, &map->grid, x, 0) ==
           gw_region_of(&map->regions, &map->grid, other_x, 0);
}

/* The worst single edit lies on a border at every level, and so reads along each. */
TEST(a_commit_follows_its_edits_and_never_the_area)
{
    gw_context *context = context_named("scalar");
    for (uint32_t side = 256; side <= 1024; side *= 4) {
        gw_map *map = open_map(context, side);
        assert_ok(gw_map_set_cell(context, map, 100, 100, WALL));
        assert_in_range(commit_work(context, map), 0, TILE_CELLS);

        for (uint32_t y = 1; y < side; y++)
            assert_ok(gw_map_set_cell(context, map, side / 2, y, WALL));
        assert_in_range(commit_work(context, map), 1, 80 * side);
        for (uint32_t turn = 0; turn < 4; turn++) { /* the door between the halves */
            assert_ok(gw_map_set_cell(context, map, side / 2, 0, turn % 2 ? GROUND : WALL));
            assert_in_range(commit_work(context, map), 1, 17 * side);
            assert_int_equal(joined(map, 0, side - 1), turn % 2);
        }

        const uint32_t edits = map->journal.capacity + 1; /* so all is derived afresh */
        for (uint32_t i = 0; i < edits; i++)
            assert_ok(gw_map_set_cell(context, map, 7, 7, i % 2 ? GROUND : WALL));
        assert_in_range(commit_work(context, map), map->nodes, 25 * edits);
        gw_map_destroy(map);
    }
    gw_context_destroy(context);
}

/* A commit of a few edits sets each bit by itself, and a new map whole words. */
TEST(rows_are_built_as_edits_would_leave_them)
{
    static const uint32_t sizes[][2] = {{1, 70},   {64, 65},  {129, 64},
                                        {1024, 3}, {1025, 3}, {2050, 2}};
    gw_context *context = context_named("scalar");
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        rng random = {i};
        grid g = grid_open(sizes[i / 2][0], sizes[i / 2][1]);
        memset(g.cells, WALL, grid_nodes(&g));
        gw_map *edited = grid_to_map(context, &g);
        for (uint32_t node = 0; node < grid_nodes(&g); node++) {
            g.cells[node] = rng_below(&random, 100) < (i % 2 ? 97 : 40);
            assert_ok(
                gw_map_set_cell(context, edited, node % g.width, node / g.width, g.cells[node]));
            assert_ok(gw_map_commit(context, edited));
        }
        gw_map *built = grid_to_map(context, &g);
        assert_memory_equal(built->grid.around, edited->grid.around, built->nodes);
        uint32_t pinches = 0;
        for (const uint8_t *at = g.cells; at + g.width + 1 < g.cells + built->nodes; at++)
            pinches += (size_t)(at + 1 - g.cells) % g.width && at[0] != at[1] &&
                       at[0] == at[g.width + 1] && at[1] == at[g.width];
        assert_int_equal(built->grid.pinches, pinches);
        assert_int_equal(edited->grid.pinches, pinches);
        for (size_t direction = 0; direction < 4; direction++) {
            const gw_bit_rows *rows = &built->grid.rows[direction];
            assert_memory_equal(rows->runs, edited->grid.rows[direction].runs,
                                rows->pitch * (rows->last / 64 + 1) * sizeof *rows->runs);
        }
        gw_map_destroy(built);
        gw_map_destroy(edited);
        grid_free(&g);
    }
    gw_context_destroy(context);
}

/* The cells that the context has read so far, for all units. */
static uint64_t turn_to(gw_context *context, const gw_map *map, uint32_t size,
                        const uint32_t *costs)
{
    const gw_path_options options = {.size = sizeof options, .agent_size = size, .costs = costs};
    const gw_map *unit_map;
    assert_ok(gw_units_find(context->cpu, map, &options, &unit_map, &context->message));
    return context->cpu->units.work;
}

TEST(a_unit_s_map_is_made_once_and_then_follows_the_edits)
{
    gw_context *context = context_named("scalar");
    gw_map *map = open_map(context, 512);
    for (uint32_t size = 2; size <= GW_MAX_AGENT_SIZE; size *= 4) {
        const uint64_t made = turn_to(context, map, size, NULL);
        assert_int_equal(turn_to(context, map, size, NULL), made);
        uint32_t doubled[GW_TERRAINS];
        for (uint32_t terrain = 0; terrain < GW_TERRAINS; terrain++)
            doubled[terrain] = 2 * terrain;
        assert_int_equal(turn_to(context, map, size, doubled), made);

        static const uint8_t building[9] = {WALL};
        assert_ok(gw_map_set_cells(context, map, 10 * size, 200, 3, 3, building, 0));
        assert_ok(gw_map_commit(context, map));
        assert_in_range(turn_to(context, map, size, NULL) - made, 1,
                        3 * (2 * size + 1) * (2 * size + 1));
    }
    gw_map_destroy(map);
    gw_context_destroy(context);
}

TEST(kinds_that_take_turns_are_kept_and_one_too_many_spoils_few)
{
    enum {
        ROUNDS = 20
    };
    for (uint32_t room = 0; room <= 8; room += 8) {
        gw_context *context = context_named("scalar");
        gw_map *map = open_map(context, 64);
        const gw_reserve_desc desc = {
            .size = sizeof desc, .map = room ? map : NULL, .unit_kinds = room};
        assert_ok(gw_context_reserve(context, &desc));
        const uint32_t kinds = room ? room + 1 : GW_MAX_AGENT_SIZE - 1;
        uint32_t made = 0;
        for (uint32_t i = 0; i < ROUNDS * kinds; i++) {
            const uint64_t before = context->cpu->units.work;
            made += turn_to(context, map, 2 + i % kinds, NULL) != before;
        }
        assert_in_range(made, kinds, room ? ROUNDS * kinds / 2 : kinds);
        assert_int_equal(context->cpu->units.count, room ? room : kinds);
        gw_map_destroy(map);
        gw_context_destroy(context);
    }
}

TEST(the_nearest_cell_is_found_in_a_few_tiles_however_far_it_is)
{
    gw_context *context = context_named("scalar");
    gw_map *map = open_map(context, 1024);
    for (uint32_t y = 0; y < 1024; y++)
        assert_ok(gw_map_set_cell(context, map, 50, y, WALL));
    assert_ok(gw_map_commit(context, map));
    for (uint32_t x = 50; x < 1024; x += 97) {
        gw_nearest found;
        gw_nearest_clear(&found);
        gw_nearest_add(&found, map, GW_MOVES_8, gw_region_of(&map->regions, &map->grid, 0, 0),
                       600 * 1024 + x);
        assert_true(found.count == 1 && found.lowest == 600 * 1024 + 49);
        assert_in_range(found.tiles, 1, 8);
    }
    gw_map_destroy(map);
    gw_context_destroy(context);
}
