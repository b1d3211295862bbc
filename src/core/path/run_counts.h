/* The fewest straight runs from each cell to some goals, whatever their length; a link is one. A
 * breadth-first search finds them in a box of square cells, 64 cells at a time, by sweeping in each
 * direction the parts that its front can reach. */
#ifndef GW_CORE_PATH_RUN_COUNTS_H
#define GW_CORE_PATH_RUN_COUNTS_H

#include "core/map/map.h"
#include "core/path/move_profile.h"

#define GW_RUN_COUNT_BITS 8

/* Each plane has a bit for each cell of the box. */
enum {
    GW_PLANE_LEFT,  /* open, and not counted yet */
    GW_PLANE_OPEN,  /* neither first nor last: a sweep reads beyond it, where no ray comes from */
    GW_PLANE_FRONT, /* counted last */
    GW_PLANE_NEXT,
    GW_PLANE_COUNT, /* the binary digits of the count */
    GW_PLANE_FIRST =
        GW_PLANE_COUNT + GW_RUN_COUNT_BITS, /* by direction: the first run may take it */
    GW_PLANES = GW_PLANE_FIRST + GW_DIRECTIONS
};

typedef struct gw_run_counts {
    uint64_t *bits;        /* NULL if there are no counts */
    gw_point low;          /* the box's corner, whose x is a multiple of 64 */
    uint32_t words, rows;  /* its size */
    uint32_t pitch, plane; /* in words: a plane holds one column of them after another */
    uint32_t moves;
    uint32_t settled; /* the counts below this are known; cells that are left need no fewer runs */
    uint32_t sweep, swept; /* how far the next count has got; the second is in columns */
    uint8_t *blocks;       /* what each holds */
    uint8_t *spills;       /* a bit for each row: a ray enters the column from the last one */
} gw_run_counts;

/* Sets out the box from `low` to `high`. Returns false if the memory is too little. */
bool gw_run_counts_begin(gw_run_counts *counts, const gw_move_profile *profile, gw_point low,
                         gw_point high, void *memory, size_t bytes);

/* Sweeps one column. Returns false once the start is counted, or needs
 * too many runs. `grid` is the unit's. The goals are the same each time. */
bool gw_run_counts_advance(gw_run_counts *counts, const gw_map *map, const gw_grid *grid,
                           const uint32_t *goals, size_t goal_count, gw_point start);

GW_INLINE bool gw_run_counts_hold(const gw_run_counts *counts, gw_point at)
{
    return (at.x - counts->low.x) / 64 < counts->words && at.y - counts->low.y < counts->rows;
}

/* The word of a cell that the box holds. */
GW_INLINE uint64_t *gw_run_counts_word(const gw_run_counts *counts, uint32_t plane, gw_point at)
{
    return counts->bits + (size_t)plane * counts->plane +
           (size_t)(at.x - counts->low.x) / 64 * counts->pitch + (at.y - counts->low.y);
}

GW_INLINE uint32_t gw_run_counts_bit(const gw_run_counts *counts, uint32_t plane, gw_point at)
{
    return *gw_run_counts_word(counts, plane, at) >> at.x % 64 & 1;
}

/* No way within the box has fewer runs. */
GW_INLINE uint32_t gw_runs_from(const gw_run_counts *counts, gw_point at)
{
    if (gw_run_counts_bit(counts, GW_PLANE_LEFT, at))
        return counts->settled;
    uint32_t runs = 0;
    for (uint32_t digit = 0; (counts->settled - 1) >> digit; digit++)
        runs |= gw_run_counts_bit(counts, GW_PLANE_COUNT + digit, at) << digit;
    return runs;
}

/* Whether that is odd. It differs by one at most between any two cells of a run. */
GW_INLINE uint32_t gw_runs_parity(const gw_run_counts *counts, gw_point at)
{
    return gw_run_counts_bit(counts, GW_PLANE_COUNT, at) |
           (gw_run_counts_bit(counts, GW_PLANE_LEFT, at) & counts->settled);
}

/* False if a way that sets out in the direction needs more than that. */
GW_INLINE bool gw_runs_may_begin(const gw_run_counts *counts, gw_point at, uint32_t direction)
{
    return gw_run_counts_bit(counts, GW_PLANE_LEFT, at) |
           gw_run_counts_bit(counts, GW_PLANE_FIRST + direction, at);
}

#endif
