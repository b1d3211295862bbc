/* Sifts the 3-D points in the bins round a group, a point to a lane, by their distance from the box
 * that holds the group. That drops nearly half of them, and leaves one list in place of nine runs.
 *
 * Rounding keeps the order of numbers, so the square of a point's distance from the box is never
 * more than space_dot gives for its offset from any member. */
#ifndef GW_CORE_SPATIAL_SPATIAL_SIEVE_H
#define GW_CORE_SPATIAL_SPATIAL_SIEVE_H

#include "core/simd/across.h"
#include "core/simd/rows.h"
#include "core/spatial/spatial_keys.h"

#define SIEVE_ROOM 512
#define SIEVE_WORDS ((size_t)6) /* in a point: its position and its payload */

typedef struct sieve {
    lane least[3], most[3];
    lane squares[2]; /* of two distances, the lesser first */
} sieve;

/* Places among the shown points, in order. */
typedef struct shortlist {
    uint32_t *end;
    uint32_t places[SIEVE_ROOM + LANES];
} shortlist;

/* For a vector of points: a bit for each that is nearer than each distance. */
typedef struct verdict {
    uint32_t first, passed[2];
} verdict;

GW_INLINE sieve sieve_round(const lane *position, lane inner, lane outer)
{
    sieve box;
    EACH_AXIS (axis, 3) {
        box.least[axis] = lane_extreme(position[axis], false);
        box.most[axis] = lane_extreme(position[axis], true);
    }
    box.squares[0] = inner;
    box.squares[1] = outer;
    return box;
}

/* For the points from `first`. */
GW_INLINE lane sieve_squares(const sieve *box, float *first)
{
    float *rows[LANES];
    GW_UNROLL
    for (size_t k = 0; k < LANES; k++)
        rows[k] = first + k * SIEVE_WORDS;
    lane offset[4];
    lane_load_rows(rows, 0, offset);
    EACH_AXIS (axis, 3)
        offset[axis] -= lane_max(lane_min(offset[axis], box->most[axis]), box->least[axis]);
    return space_dot(3, offset, offset);
}

/* Lists the points that are nearer than each of the two distances. It uses up
 * the ranges until a list is full, and returns the first that it has not finished. */
GW_INLINE gw_cell_range *sift(const gw_bins *bins, const sieve *box, gw_cell_range *range,
                              const gw_cell_range *end, shortlist *lists)
{
    verdict verdicts[SIEVE_ROOM / LANES];
    verdict *last = verdicts;
    for (; range < end; range++) {
        uint32_t first = range->first;
        for (; first < range->end && last < verdicts + SIEVE_ROOM / LANES; first += LANES, last++) {
            const uint32_t inside = first_lanes(GW_MIN(range->end - first, LANES));
            const lane squared = sieve_squares(box, &bins->shown[first * SIEVE_WORDS]);
            last->first = first;
            GW_UNROLL
            for (int k = 0; k < 2; k++)
                last->passed[k] = mask_bits(lane_less(squared, box->squares[k])) & inside;
        }
        if (GW_UNLIKELY(first < range->end)) {
            range->first = first;
            break;
        }
    }
    uint32_t *to[2] = {lists[0].places, lists[1].places};
    for (const verdict *each = verdicts; each < last; each++) {
        const uint32_t first = each->first;
        GW_UNROLL
        for (int k = 0; k < 2; k++)
            to[k] = list_lanes(to[k], each->passed[k], first);
    }
    lists[0].end = to[0];
    lists[1].end = to[1];
    return range;
}

#endif
