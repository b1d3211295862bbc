#include "core/path/run_counts.h"

#include <string.h>

/* A sweep passes over a block, so many words of a column, unless it has a front or a ray enters. */
#define BLOCK 8

/* What a block has bits of. */
enum {
    HAS_FRONT = 1,
    HAS_NEXT = 2
};

/* The sweeps that are not in a direction. */
enum {
    SETTLE = GW_DIRECTIONS,
    SET_UP
};

bool gw_run_counts_begin(gw_run_counts *counts, const gw_move_profile *profile, gw_point low,
                         gw_point high, void *memory, size_t bytes)
{
    *counts = (gw_run_counts){.low = {low.x / 64 * 64, low.y},
                              .words = high.x / 64 - low.x / 64 + 1,
                              .rows = high.y - low.y + 1,
                              .moves = profile->moves,
                              .sweep = SET_UP};
    counts->pitch = (counts->rows + BLOCK - 1) / BLOCK * BLOCK;
    counts->plane = counts->words * counts->pitch;
    const uint64_t words = (uint64_t)GW_PLANES * counts->plane;
    if (words * sizeof(uint64_t) + (counts->plane + counts->pitch) / BLOCK > bytes)
        return false;
    counts->bits = memory;
    counts->blocks = (uint8_t *)(counts->bits + (size_t)words);
    counts->spills = counts->blocks + counts->plane / BLOCK;
    return true;
}

/* The steps east that end on an open cell, or on the odd wall that is marked, which leaves the
 * counts a bound. */
static uint64_t open_steps(const gw_bit_run *run)
{
    return ~run->stops | run->marks;
}

static void set_up(const gw_run_counts *counts, const gw_grid *grid, uint32_t column)
{
    const size_t plane = counts->plane;
    const size_t top = (size_t)column * counts->pitch;
    uint64_t *word = counts->bits + top;
    for (size_t i = 0; i < GW_PLANES; i++)
        memset(word + i * plane, 0, counts->pitch * sizeof *word);
    memset(counts->blocks + top / BLOCK, 0, counts->pitch / BLOCK);
    const uint32_t x = counts->low.x + 64 * column;
    for (uint32_t y = counts->low.y; y < counts->low.y + counts->rows; y++, word++)
        word[GW_PLANE_OPEN * plane] = word[GW_PLANE_LEFT * plane] =
            open_steps(gw_bit_rows_at(grid->rows, GW_EAST, x, y).run) << 1 |
            gw_grid_is_open(grid, y * grid->width + x);
}

/* Gives the cells that have been found their count, and makes them the front. */
static void settle(const gw_run_counts *counts, uint32_t column)
{
    const size_t plane = counts->plane;
    const size_t blocks = counts->pitch / BLOCK;
    for (size_t block = column * blocks; block < (column + 1) * blocks; block++) {
        if (!counts->blocks[block])
            continue;
        counts->blocks[block] = counts->blocks[block] & HAS_NEXT ? HAS_FRONT : 0;
        uint64_t *word = counts->bits + block * BLOCK;
        uint64_t found[BLOCK];
        memcpy(found, word + GW_PLANE_NEXT * plane, sizeof found);
        memcpy(word + GW_PLANE_FRONT * plane, found, sizeof found);
        memset(word + GW_PLANE_NEXT * plane, 0, sizeof found);
        for (size_t i = 0; i < BLOCK; i++)
            word[GW_PLANE_LEFT * plane + i] &= ~found[i];
        for (uint32_t digits = counts->settled; digits; digits &= digits - 1)
            for (size_t i = 0; i < BLOCK; i++)
                word[(GW_PLANE_COUNT + gw_lowest_bit(digits)) * plane + i] |= found[i];
    }
}

/* Moves bits a step against dx, and takes in the one that leaves the word on that side. */
GW_INLINE uint64_t step_back(int32_t dx, uint64_t bits, uint64_t next)
{
    return dx > 0 ? bits >> 1 | next << 63 : dx < 0 ? bits << 1 | next >> 63 : bits;
}

/* Spreads rays against dx through a word's cells: by a carry, or in strides that double. */
GW_INLINE uint64_t fill(int32_t dx, uint64_t ray, uint64_t cells)
{
    if (dx < 0)
        return ray | (((cells + ray) ^ cells) & cells);
    GW_UNROLL
    for (uint32_t stride = 1; stride < 64; stride *= 2) {
        ray |= ray >> stride & cells;
        cells &= cells >> stride;
    }
    return ray;
}

/* Finds the cells of a column that see the front in a direction, by following rays back from it. A
 * ray ends at a cell that has its count, as that has sent its own. One that leaves the column
 * spills into the next, which is swept next. A rule that cuts some corners is taken to cut all. */
GW_INLINE void sweep_column(const gw_run_counts *counts, int32_t dx, int32_t dy, bool across)
{
    const uint32_t column = dx > 0 ? counts->words - 1 - counts->swept : counts->swept;
    const size_t first = GW_PLANE_FIRST + counts->sweep;
    const uint32_t flip = dy > 0 ? BLOCK - 1 : 0;
    const size_t plane = counts->plane;
    const size_t blocks = counts->pitch / BLOCK;
    const ptrdiff_t aside = dx * (ptrdiff_t)counts->pitch;
    const uint64_t cuts = counts->moves == GW_MOVES_8 ? 0 : UINT64_MAX;
    uint8_t *has = counts->blocks + column * blocks;
    uint8_t *spills = counts->spills;
    uint64_t ray = 0;
    for (size_t swept = 0; swept < blocks; swept++) {
        const size_t block = dy > 0 ? blocks - 1 - swept : swept;
        const uint64_t spilt = spills[block];
        if (!(ray | spilt | (has[block] & HAS_FRONT)))
            continue;
        uint64_t *words = counts->bits + (column * blocks + block) * BLOCK;
        uint64_t found = 0;
        uint64_t spill = 0;
        for (uint32_t i = 0; i < BLOCK; i++) {
            const uint32_t row = i ^ flip;
            uint64_t *word = words + row;
            const uint64_t *open = word + GW_PLANE_OPEN * plane;
            const uint64_t front = word[GW_PLANE_FRONT * plane];
            const uint64_t left = word[GW_PLANE_LEFT * plane];
            const uint64_t from = across ? ray : front;
            ray = step_back(dx, from, dx > 0 ? spilt >> row : spilt << (63 - row)) & left;
            if (dx && across)
                ray &= cuts | (step_back(dx, *open, open[aside]) & open[dy]);
            ray = across ? ray : fill(dx, ray, left);
            found |= ray;
            word[GW_PLANE_NEXT * plane] |= ray;
            word[first * plane] |= ray;
            const uint64_t leaving = across ? from : ray | front;
            spill |= (dx > 0 ? leaving & 1 : dx < 0 ? leaving >> 63 : 0) << row;
            ray = across ? ray | front : 0;
        }
        spills[block] = (uint8_t)spill;
        has[block] |= found ? HAS_NEXT : 0;
    }
}

/* Each shift is compiled as a constant. */
static void sweep(const gw_run_counts *counts)
{
    const int32_t dx = (int32_t)gw_step_x(counts->sweep);
    const int32_t dy = (int32_t)gw_step_y(counts->sweep);
    if (!counts->swept)
        memset(counts->spills, 0, counts->pitch / BLOCK);
    if (!dy)
        dx > 0 ? sweep_column(counts, 1, 0, false) : sweep_column(counts, -1, 0, false);
    else if (dx)
        dx > 0 ? sweep_column(counts, 1, dy, true) : sweep_column(counts, -1, dy, true);
    else
        sweep_column(counts, 0, dy, true);
}

static gw_point point_of(const gw_grid *grid, uint32_t node)
{
    return (gw_point){node % grid->width, node / grid->width};
}

static void find_cell(const gw_run_counts *counts, gw_point at)
{
    if (!gw_run_counts_hold(counts, at) || !gw_run_counts_bit(counts, GW_PLANE_LEFT, at))
        return;
    *gw_run_counts_word(counts, GW_PLANE_NEXT, at) |= UINT64_C(1) << at.x % 64;
    counts->blocks[(gw_run_counts_word(counts, 0, at) - counts->bits) / BLOCK] |= HAS_NEXT;
}

static void take_links(const gw_run_counts *counts, const gw_map *map)
{
    for (uint32_t i = 0; i < map->links.count; i++) {
        const gw_edge link = map->links.forward[i];
        const gw_point to = point_of(&map->grid, link.to);
        if (!link.off && gw_run_counts_hold(counts, to) &&
            gw_run_counts_bit(counts, GW_PLANE_FRONT, to))
            find_cell(counts, point_of(&map->grid, link.from));
    }
}

bool gw_run_counts_advance(gw_run_counts *counts, const gw_map *map, const gw_grid *grid,
                           const uint32_t *goals, size_t goal_count, gw_point start)
{
    const uint32_t done = counts->sweep;
    if (done == SET_UP)
        set_up(counts, grid, counts->swept);
    else if (done == SETTLE)
        settle(counts, counts->swept);
    else
        sweep(counts);
    if (++counts->swept < counts->words)
        return true;
    for (size_t i = 0; done == SET_UP && i < goal_count; i++)
        find_cell(counts, point_of(grid, goals[i]));
    if (done == GW_EAST)
        take_links(counts, map);
    counts->swept = 0;
    counts->settled += done == SETTLE;
    const bool last = done == SET_UP || (done == GW_NORTH && counts->moves == GW_MOVES_4);
    counts->sweep = last ? SETTLE : done == SETTLE ? 0 : done + 1;
    return gw_run_counts_bit(counts, GW_PLANE_LEFT, start) &&
           counts->settled < 1U << GW_RUN_COUNT_BITS;
}
