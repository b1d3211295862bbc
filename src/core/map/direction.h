/* Which directions a search need try, from core/map/grid_kernel.h's. */
#ifndef GW_CORE_MAP_DIRECTION_H
#define GW_CORE_MAP_DIRECTION_H

#include "core/base/compiler.h"

#include "godwit/field.h"

#include "core/map/grid_kernel.h"

#include <stdbool.h>

/* The sides to which a path that arrives straight must be free to turn: those that are open here
 * but were walled one cell back. A cell that has any is a jump point. */
GW_INLINE uint32_t gw_forced_turns(uint32_t around, uint32_t direction)
{
    const uint32_t right = (direction + 1) & 3;
    const uint32_t back = (direction + 2) & 3;
    const uint32_t left = (direction + 3) & 3;
    const uint32_t walled = ~around >> 4;
    return around & ((walled >> right & 1) << right | (walled >> back & 1) << left);
}

/* The directions in which a shortest path that slants as early as it can may go on, where
 * all open cells cost the same. */
GW_INLINE uint32_t gw_canonical_steps(uint32_t around, uint32_t direction, int diagonals)
{
    uint32_t straight = GW_STRAIGHT_SET;
    if (direction < 4 && (diagonals || !(direction & 1)))
        straight = 1U << direction | gw_forced_turns(around, direction);
    else if (direction < 4)
        straight ^= 1U << gw_opposite(direction);
    else if (direction != GW_NO_DIRECTION)
        straight = gw_turn_set(3, direction & 3);
    straight &= around;
    return diagonals ? straight | (gw_diagonals_within(straight) & around) : straight;
}

GW_INLINE bool gw_cuts_corners(uint32_t moves)
{
    return moves == GW_MOVES_8_ONE_SIDE || moves == GW_MOVES_8_ALWAYS;
}

/* The same for moves that do. Such a path turns round a wall at its side, by the diagonal that is
 * ahead of the wall (Harabor and Grastien 2011). */
GW_INLINE uint32_t gw_cutting_steps(uint32_t around, uint32_t direction, uint32_t moves)
{
    const uint32_t first = direction & 3;
    const uint32_t last = (first + (direction >= 4)) & 3;
    const uint32_t right = (last + 1) & 3;
    const uint32_t left = (first + 3) & 3;
    const uint32_t forced = (~around >> right & 1) << last | (~around >> left & 1) << left;
    const uint32_t steps = gw_canonical_steps(0xFF, direction, true) | forced << 4;
    return steps & gw_steps_by_rule(around, moves);
}

/* A slant is a diagonal or, with four directions, a vertical run. */
typedef struct gw_slant {
    uint32_t side, other_side; /* the straight directions that branch off it */
    uint32_t needed;           /* the neighbours that must be open for a step */
    uint32_t length;           /* of a step */
} gw_slant;

GW_INLINE gw_slant gw_slant_of(uint32_t direction)
{
    const gw_slant vertical = {GW_EAST, GW_WEST, 1U << direction, GW_COST_STRAIGHT};
    const gw_slant diagonal = {direction & 3, (direction + 1) & 3,
                               1U << direction | gw_turn_set(3, direction & 3), GW_COST_DIAGONAL};
    return direction < 4 ? vertical : diagonal;
}

/* The diagonal between two sides. */
GW_INLINE uint32_t gw_diagonal_towards(int west, int north)
{
    return north ? (west ? GW_NORTH_WEST : GW_NORTH_EAST) : (west ? GW_SOUTH_WEST : GW_SOUTH_EAST);
}

#endif
