/* A unit on a grid: where it fits, which steps it may take and what they cost. */
#ifndef GW_CORE_PATH_MOVE_PROFILE_H
#define GW_CORE_PATH_MOVE_PROFILE_H

#include "core/map/grid.h"
#include "core/path/layer.h"

/* Up to this many goals are taken one by one by a hierarchy, or by an estimate. */
#define GW_MAX_TARGETS 16

/* A cell, or with y = 0 a node of a map without cells. */
typedef struct gw_point {
    uint32_t x, y;
} gw_point;

GW_INLINE bool gw_same_point(gw_point a, gw_point b)
{
    return a.x == b.x && a.y == b.y;
}

/* `costs` may point into the struct, so it is not to be copied. */
typedef struct gw_move_profile {
    const gw_grid *grid;
    uint32_t moves, size;
    const uint32_t *costs;
    uint32_t least_cost, most_cost; /* among the cells that are open to it */
    uint64_t total_cost;            /* no less than that of all its nodes */
    bool mixed_body;                /* the cells under it may differ in cost */
    gw_layer layer;                 /* which only gw_layer_cost adds; all else here is of terrain */

    /* How it compares with the map's own unit, on the terrains that the map has. */
    bool same_walls; /* so the grid's derived arrays describe it */
    bool same_costs;
    bool opens_walls;

    uint8_t steps_amid_one[GW_DIRECTIONS + 1]; /* by the direction of arrival */
    uint32_t own_costs[GW_TERRAINS];
} gw_move_profile;

/* The options have been checked. */
void gw_profile_init(gw_move_profile *profile, const gw_grid *grid, const gw_path_options *options);

/* Whether it sees the map's own walls and costs, and no corner to cut, as jumps between
 * costs or links need. */
GW_INLINE bool gw_profile_can_jump(const gw_move_profile *profile)
{
    return profile->same_walls && profile->same_costs && !profile->grid->hex &&
           !gw_cuts_corners(profile->moves);
}

/* Whether it sees one cost, which need not be the map's, and the grid's rows describe its moves. */
GW_INLINE bool gw_profile_is_plain(const gw_move_profile *profile)
{
    return profile->same_walls && profile->least_cost == profile->most_cost &&
           !profile->grid->hex &&
           (profile->moves != GW_MOVES_8_ALWAYS || profile->grid->joins_corners);
}

/* The dearest cell of a square that starts at (x, y), or 0 if it holds a wall or leaves the grid.
 */
uint32_t gw_profile_square_cost(const gw_move_profile *profile, uint32_t x, uint32_t y,
                                uint32_t side);

/* Whether the unit can stand at (x, y), which may be outside the grid. */
GW_INLINE bool gw_profile_fits(const gw_move_profile *profile, uint32_t x, uint32_t y)
{
    return gw_profile_square_cost(profile, x, y, profile->size) != 0;
}

/* The neighbours at which it fits, from a cell at which it does. */
uint32_t gw_profile_look_around(const gw_move_profile *profile, uint32_t x, uint32_t y);

GW_INLINE uint32_t gw_profile_around(const gw_move_profile *profile, uint32_t x, uint32_t y,
                                     uint32_t node)
{
    return profile->same_walls ? profile->grid->around[node]
                               : gw_profile_look_around(profile, x, y);
}

/* The steps that it may take, from the neighbours at which it fits. */
GW_INLINE uint32_t gw_profile_steps(const gw_move_profile *profile, uint32_t around, uint32_t y)
{
    return gw_grid_steps(profile->grid->hex, profile->moves, around, y);
}

GW_INLINE uint32_t gw_profile_steps_at(const gw_move_profile *profile, gw_point at, uint32_t node)
{
    return gw_profile_steps(profile, gw_profile_around(profile, at.x, at.y, node), at.y);
}

/* One cell's cost. Without a mixed body, that is also the cost of a node at which the unit fits. */
GW_INLINE uint32_t gw_profile_cell_cost(const gw_move_profile *profile, uint32_t node)
{
    return profile->costs[profile->grid->terrain[node]];
}

/* The cost of a node at which the unit fits. It holds after edits that leave `mixed_body` stale. */
GW_INLINE uint64_t gw_profile_cost(const gw_move_profile *profile, uint32_t node)
{
    const uint32_t width = profile->grid->width;
    return GW_UNLIKELY(profile->size > 1)
               ? gw_profile_square_cost(profile, node % width, node / width, profile->size)
               : gw_profile_cell_cost(profile, node);
}

/* What a unit of size 2 or more finds round a node at which it fits. */
typedef struct gw_surroundings {
    uint32_t costs[GW_DIRECTIONS + 1]; /* of each neighbour, or 0; and then of the node */
    uint32_t around;                   /* the neighbours at which it fits */
    bool even;                         /* all nine cost the same */
} gw_surroundings;

gw_surroundings gw_profile_survey(const gw_move_profile *profile, uint32_t x, uint32_t y);

GW_INLINE uint64_t gw_profile_length(const gw_move_profile *profile, uint32_t direction)
{
    return gw_step_length(profile->grid->hex, direction);
}

GW_INLINE uint64_t gw_profile_distance(const gw_move_profile *profile, uint32_t x, uint32_t y,
                                       uint32_t to_x, uint32_t to_y)
{
    return gw_grid_distance(profile->grid->hex, profile->moves, x, y, to_x, to_y);
}

/* gw_steps_onward for this unit. Where a node and its neighbours are `even` in cost, of the equal
 * ways to a cell only the one that slants first is followed, as in jump point search. */
GW_INLINE uint32_t gw_profile_steps_onward(const gw_move_profile *profile, uint32_t around,
                                           bool even, uint32_t y, uint32_t direction)
{
    if (even)
        return profile->steps_amid_one[direction] & (profile->grid->hex ? gw_hex_set(y) : 0xFF);
    return gw_profile_steps(profile, around, y) & gw_steps_onward(direction);
}

#endif
