#include "core/path/run_counts.h"

#include <string.h>

#define WORDS_A_STEP 64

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
    const uint32_t pitch = counts->words + 1;
    counts->plane = (counts->rows + 1) * pitch;
    if (((uint64_t)GW_PLANES * counts->plane + pitch + 1) * sizeof(uint64_t) > bytes)
        return false;
    counts->bits = (uint64_t *)memset(memory, 0, (pitch + 1) * sizeof(uint64_t)) + pitch + 1;
    for (size_t plane = 1; plane <= GW_PLANES; plane++)
        memset(counts->bits + plane * counts->plane - pitch, 0, pitch * sizeof(uint64_t));
    return true;
}

/* The steps east that end on an open cell, or on the odd wall that is marked, which leaves the
 * counts a bound. */
static uint64_t open_steps(const gw_bit_run *run)
{
    return ~run->stops | run->marks;
}

static void set_up(const gw_run_counts *counts, const gw_grid *grid, uint64_t *row, uint32_t y)
{
    const size_t plane = counts->plane;
    for (size_t i = 0; i < GW_PLANES; i++)
        memset(row + i * plane, 0, (counts->words + 1) * sizeof *row);
    const size_t pitch = grid->rows[GW_EAST].pitch;
    const gw_bit_run *run = gw_bit_rows_at(grid->rows, GW_EAST, counts->low.x, y).run;
    uint64_t first = gw_grid_is_open(grid, y * grid->width + counts->low.x);
    for (size_t i = 0; i < counts->words; i++) {
        const uint64_t steps = open_steps(run + i * pitch);
        row[GW_PLANE_OPEN * plane + i] = row[GW_PLANE_LEFT * plane + i] = steps << 1 | first;
        first = steps >> 63;
    }
}

static void settle(const gw_run_counts *counts, uint64_t *word)
{
    const size_t plane = counts->plane;
    for (const uint64_t *end = word + counts->words; word != end; word++) {
        const uint64_t found = word[GW_PLANE_FRONT * plane] = word[GW_PLANE_NEXT * plane];
        if (!found)
            continue;
        word[GW_PLANE_NEXT * plane] = 0;
        word[GW_PLANE_LEFT * plane] &= ~found;
        for (uint32_t digits = counts->counted + 1; digits; digits &= digits - 1)
            word[(GW_PLANE_COUNT + gw_lowest_bit(digits)) * plane] |= found;
    }
}

/* Takes in cells that see the front in a direction. */
GW_INLINE void note(uint64_t *word, size_t plane, uint32_t direction, uint64_t seeing)
{
    const uint64_t found = seeing & word[GW_PLANE_LEFT * plane];
    word[GW_PLANE_NEXT * plane] |= found;
    word[(GW_PLANE_FIRST + direction) * plane] |= found;
}

/* A ray spreads through a word in strides that double. */
static void sweep_along(const gw_run_counts *counts, uint64_t *row, uint32_t direction)
{
    const bool east = direction == GW_EAST;
    uint64_t carry = 0;
    for (uint32_t i = 0; i < counts->words; i++) {
        uint64_t *word = row + (east ? counts->words - 1 - i : i);
        uint64_t open = *word;
        uint64_t ray = (word[GW_PLANE_FRONT * (size_t)counts->plane] | carry) & open;
        if (!east)
            ray |= ((open + ray) ^ open) & open;
        for (uint32_t stride = 1; east && ray && stride < 64; stride *= 2) {
            ray |= ray >> stride & open;
            open &= open >> stride;
        }
        carry = east ? ray << 63 : ray >> 63;
        note(word, counts->plane, direction, ray);
    }
}

/* The bits of the cells that lie dx on from a word's. */
GW_INLINE uint64_t beside(const uint64_t *word, int32_t dx)
{
    return dx > 0 ? word[0] >> 1 | word[1] << 63 : dx < 0 ? word[0] << 1 | word[-1] >> 63 : word[0];
}

/* The row ahead has been swept. A rule that cuts some corners is taken to cut all. */
static void sweep_across(const gw_run_counts *counts, uint64_t *word, uint32_t direction)
{
    const size_t plane = counts->plane;
    const int32_t dx = (int32_t)gw_step_x(direction);
    const ptrdiff_t ahead = (int32_t)(gw_step_y(direction) * (counts->words + 1));
    const bool cuts = counts->moves != GW_MOVES_8;
    for (const uint64_t *end = word + counts->words; word != end; word++) {
        uint64_t seeing = beside(word + GW_PLANE_RAY * plane + ahead, dx);
        if (seeing) {
            seeing &= *word & (cuts ? UINT64_MAX : beside(word, dx) & word[ahead]);
            note(word, plane, direction, seeing);
        }
        word[GW_PLANE_RAY * plane] = seeing | word[GW_PLANE_FRONT * plane];
    }
}

static gw_point point_of(const gw_grid *grid, uint32_t node)
{
    return (gw_point){node % grid->width, node / grid->width};
}

static void take_links(const gw_run_counts *counts, const gw_map *map)
{
    for (uint32_t i = 0; i < map->links.count; i++) {
        const gw_edge link = map->links.forward[i];
        const gw_point from = point_of(&map->grid, link.from);
        const gw_point to = point_of(&map->grid, link.to);
        if (!link.off && gw_run_counts_hold(counts, to) && gw_run_counts_hold(counts, from) &&
            gw_run_counts_bit(counts, GW_PLANE_FRONT, to))
            *gw_run_counts_word(counts, GW_PLANE_NEXT, from) |=
                (uint64_t)gw_run_counts_bit(counts, GW_PLANE_LEFT, from) << from.x % 64;
    }
}

static void add_goal(const gw_run_counts *counts, gw_point at)
{
    if (!gw_run_counts_hold(counts, at) || !gw_run_counts_bit(counts, GW_PLANE_OPEN, at))
        return;
    *gw_run_counts_word(counts, GW_PLANE_FRONT, at) |= UINT64_C(1) << at.x % 64;
    *gw_run_counts_word(counts, GW_PLANE_LEFT, at) &= ~(UINT64_C(1) << at.x % 64);
}

bool gw_run_counts_advance(gw_run_counts *counts, const gw_map *map, const gw_grid *grid,
                           const uint32_t *goals, size_t goal_count, gw_point start)
{
    const uint32_t sweep = counts->sweep;
    const bool upwards = sweep < SETTLE && gw_step_y(sweep) == 1;
    for (uint32_t work = 0; work < WORDS_A_STEP && counts->row < counts->rows;
         work += counts->words, counts->row++) {
        const uint32_t y = upwards ? counts->rows - 1 - counts->row : counts->row;
        uint64_t *row = counts->bits + (size_t)y * (counts->words + 1);
        if (sweep == SET_UP)
            set_up(counts, grid, row, counts->low.y + y);
        else if (sweep == SETTLE)
            settle(counts, row);
        else
            (gw_step_y(sweep) ? sweep_across : sweep_along)(counts, row, sweep);
    }
    if (counts->row < counts->rows)
        return true;
    for (size_t i = 0; sweep == SET_UP && i < goal_count; i++)
        add_goal(counts, point_of(grid, goals[i]));
    if (sweep == GW_EAST)
        take_links(counts, map);
    counts->row = 0;
    counts->counted += sweep == SETTLE;
    counts->sweep = sweep >= SETTLE                                    ? 0
                    : sweep == GW_NORTH && counts->moves == GW_MOVES_4 ? SETTLE
                                                                       : sweep + 1;
    return gw_run_counts_bit(counts, GW_PLANE_LEFT, start) &&
           counts->counted < (1U << GW_RUN_COUNT_BITS) - 1;
}
