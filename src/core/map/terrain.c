#include "core/map/map.h"

_Static_assert(GW_MAX_GRID_SIDE >> GW_BLOCK_SHIFT == 1U << (GW_BLOCK_LEVELS - 1),
               "the top block covers any grid");

static void lay_out(gw_map *map, gw_bump *bump)
{
    gw_grid *grid = &map->grid;
    gw_terrain_index *index = &grid->terrain_index;
    index->seams = gw_bump_alloc(bump, map->nodes / 64 + 1, sizeof *index->seams);
    for (uint32_t level = 0, blocks = 0; blocks != 1; index->top_level = level++) {
        blocks = gw_blocks_across(grid->width, level) * gw_blocks_across(grid->height, level);
        index->cheapest[level] = gw_bump_alloc(bump, blocks, 1);
    }
}

static bool meets_another_cost(const gw_grid *grid, uint32_t node)
{
    const uint32_t cost = grid->costs[grid->terrain[node]];
    if (!cost || (grid->around[node] == 0xFF && gw_grid_is_even(grid, node)))
        return false;
    for (uint32_t open = grid->around[node]; open; open &= open - 1) {
        const uint32_t direction = gw_lowest_bit(open);
        const uint32_t other = node + gw_step_y(direction) * grid->width + gw_step_x(direction);
        if (grid->costs[grid->terrain[other]] != cost)
            return true;
    }
    return false;
}

/* The rows may have just been marked for the walls alone. */
static void mark_seam(gw_grid *grid, uint32_t x, uint32_t y)
{
    gw_terrain_index *index = &grid->terrain_index;
    const uint32_t node = y * grid->width + x;
    const bool was = gw_is_seam(index, node);
    const bool is = meets_another_cost(grid, node);
    if (!was && !is)
        return;
    index->seams[node / 64] ^= (uint64_t)(was != is) << node % 64;
    index->seam_count += (uint32_t)is - was;
    gw_grid_mark(grid, x, y, is);
}

static bool may_have_seams(const gw_grid *grid)
{
    return !grid->hex && (grid->least_cost != grid->most_cost || grid->terrain_index.seam_count);
}

/* Less 1, so that a wall is the dearest. */
static uint32_t order_of(const gw_grid *grid, uint8_t terrain)
{
    return grid->costs[terrain] - 1;
}

/* The cheapest of a block's cells, or of the four blocks under it. */
static uint8_t cheapest_in(const gw_grid *grid, uint32_t level, uint32_t x, uint32_t y)
{
    const uint8_t *parts = level ? grid->terrain_index.cheapest[level - 1] : grid->terrain;
    const uint32_t width = level ? gw_blocks_across(grid->width, level - 1) : grid->width;
    const uint32_t height = level ? gw_blocks_across(grid->height, level - 1) : grid->height;
    const uint32_t side = level ? 2 : 1U << GW_BLOCK_SHIFT;
    uint8_t cheapest = parts[(size_t)y * side * width + (size_t)x * side];
    uint32_t least = order_of(grid, cheapest);
    for (size_t row = (size_t)y * side; row < GW_MIN((y + 1) * side, height); row++) {
        for (size_t column = (size_t)x * side; column < GW_MIN((x + 1) * side, width); column++) {
            const uint8_t terrain = parts[row * width + column];
            if (order_of(grid, terrain) < least)
                least = order_of(grid, cheapest = terrain);
        }
        if (least == grid->least_cost - 1)
            break;
    }
    return cheapest;
}

static void build(gw_map *map)
{
    gw_grid *grid = &map->grid;
    gw_terrain_index *index = &grid->terrain_index;
    memset(index->seams, 0, (map->nodes / 64 + 1) * sizeof *index->seams);
    index->seam_count = 0;
    for (uint32_t y = 0; y < grid->height && may_have_seams(grid); y++)
        for (uint32_t x = 0; x < grid->width; x++)
            mark_seam(grid, x, y);
    for (uint32_t level = 0; level <= index->top_level; level++) {
        uint8_t *block = index->cheapest[level];
        for (uint32_t y = 0; y < gw_blocks_across(grid->height, level); y++)
            for (uint32_t x = 0; x < gw_blocks_across(grid->width, level); x++)
                *block++ = cheapest_in(grid, level, x, y);
    }
}

static void note_edit(gw_map *map, uint32_t node)
{
    gw_grid *grid = &map->grid;
    const uint32_t x = node % grid->width;
    const uint32_t y = node / grid->width;
    for (uint32_t i = 0; i < 9 && may_have_seams(grid); i++)
        if (gw_grid_contains(grid, x + i % 3 - 1, y + i / 3 - 1))
            mark_seam(grid, x + i % 3 - 1, y + i / 3 - 1);
    for (uint32_t level = 0; level <= grid->terrain_index.top_level; level++) {
        const uint32_t column = x >> (level + GW_BLOCK_SHIFT);
        const uint32_t row = y >> (level + GW_BLOCK_SHIFT);
        uint8_t *block = grid->terrain_index.cheapest[level] +
                         (size_t)row * gw_blocks_across(grid->width, level) + column;
        const uint8_t cheapest = cheapest_in(grid, level, column, row);
        if (cheapest == *block)
            break;
        *block = cheapest;
    }
}

const gw_derived_index gw_terrain_derived = {lay_out, build, note_edit, NULL};
