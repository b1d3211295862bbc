/* A grid as a crowd's ground. A unit of size n plans as the n by n cells from its node, and stands
 * in the middle of them.
 *
 * Plans are made on a copy of the game's map, in which immovable units are walls too. The copy
 * changes only between searches, so a search that is under way follows from the copy, its goal and
 * how far it has got. That is all that a saved state needs to hold of it. */
#ifndef GW_CORE_CROWD_GROUND_GRID_H
#define GW_CORE_CROWD_GROUND_GRID_H

#include "core/crowd/ground.h"
#include "core/map/map.h"

#define GW_TOUCH 0x1p-10F /* cells: twice what a wall gives way in avoidance */

/* A field's entry: a GW_ direction in the low bits, and above them the cost left. */
#define GW_FIELD_SHIFT 4
#define GW_FIELD_UNIT 128 /* of a path's cost, on the cheapest terrain */

/* Takes a checked description. */
gw_status gw_grid_ground_open(gw_context *context, gw_ground *ground, const gw_crowd_desc *desc);

static inline uint32_t gw_grid_ground_size(const gw_ground *ground, float radius)
{
    const float cells = 2 * radius * ground->per_cell - GW_TOUCH / 8;
    const uint32_t whole = (uint32_t)GW_MIN(GW_MAX(cells, 1), GW_MAX_AGENT_SIZE + 1);
    return whole + ((float)whole < cells && whole <= GW_MAX_AGENT_SIZE);
}

/* A new copy is begun, has any immovable units stamped on it, and is ended. */
void gw_grid_ground_begin_copy(gw_ground *ground);
void gw_grid_ground_stamp(gw_ground *ground, gw_flat at, float radius);
void gw_grid_ground_end_copy(gw_context *context, gw_ground *ground);

/* The first node from `node` on at which the copy differs from the game's map, or GW_NO_NODE. Its
 * `*value`, put in the draft, restores it. */
uint32_t gw_grid_ground_next_difference(const gw_ground *ground, uint32_t node, uint32_t *value);

static inline gw_flat gw_grid_ground_in_cells(const gw_ground *ground, gw_flat at)
{
    return flat_times(flat_minus(at, ground->origin), ground->per_cell);
}

/* The set of open neighbours of the game's cell under a point, or NULL if that is off the grid. */
static inline const uint8_t *gw_grid_ground_around(const gw_ground *ground, gw_flat at)
{
    const gw_grid *grid = &ground->live->grid;
    const gw_flat cell = gw_grid_ground_in_cells(ground, at);
    if (!(cell.x >= 0 && cell.y >= 0 && cell.x < (float)grid->width &&
          cell.y < (float)grid->height))
        return NULL;
    return &grid->around[(uint32_t)cell.y * grid->width + (uint32_t)cell.x];
}

/* Whether one byte shows that a unit on the floor at `at` has room at `next`, a radius away. */
static inline bool gw_grid_ground_is_roomy(const gw_ground *ground, gw_flat at, gw_flat next,
                                           float radius)
{
    const uint8_t *around = gw_grid_ground_around(ground, at);
    if (!around || 2 * radius > ground->cell)
        return false;
    if (*around == 0xFF)
        return true;
    const gw_flat own = gw_grid_ground_in_cells(ground, at);
    const gw_flat off =
        flat_minus(gw_grid_ground_in_cells(ground, next),
                   (gw_flat){(float)(uint32_t)own.x + 0.5F, (float)(uint32_t)own.y + 0.5F});
    const float inside = 0.5F - radius * ground->per_cell;
    const uint32_t sides =
        (uint32_t)(off.x > inside) << GW_EAST | (uint32_t)(off.y > inside) << GW_SOUTH |
        (uint32_t)(off.x < -inside) << GW_WEST | (uint32_t)(off.y < -inside) << GW_NORTH;
    return !((sides | gw_diagonals_within(sides)) & ~(uint32_t)*around);
}

/* What ground_grid.c and ground_grid_search.c share. */

gw_site gw_grid_ground_site(const gw_ground *ground, uint32_t size, uint32_t node);
gw_leap gw_grid_ground_leap(const gw_ground *ground, uint32_t size, gw_edge link);

/* The node that a step along a field leads to from this one, or GW_NO_NODE. */
static inline uint32_t gw_grid_ground_next(const gw_ground *ground, const uint32_t *field,
                                           uint32_t node)
{
    const uint32_t direction = field[node] & ((1U << GW_FIELD_SHIFT) - 1);
    if (direction >= GW_DIRECTIONS)
        return GW_NO_NODE;
    node += gw_step_y(direction) * ground->map->grid.width + gw_step_x(direction);
    return node < ground->nodes ? node : GW_NO_NODE;
}

static inline uint32_t gw_grid_ground_cost(const gw_ground *ground, uint32_t node)
{
    return ground->map->grid.costs[ground->map->grid.terrain[node]];
}

float gw_grid_ground_left(const gw_ground *ground, const uint32_t *field, uint32_t node);

/* The link that a field takes from a node, if any. */
gw_leap gw_grid_ground_link(const gw_ground *ground, const uint32_t *field, uint32_t size,
                            uint32_t node);

gw_stand gw_grid_ground_nearest(gw_context *context, gw_ground *ground, gw_stand stand,
                                uint32_t from);
bool gw_grid_ground_find_route(gw_context *context, gw_ground *ground, gw_stand stand,
                               uint32_t start, gw_stand end, uint32_t *budget, gw_route *route);
bool gw_grid_ground_fill_field(gw_context *context, gw_ground *ground, gw_stand end,
                               uint32_t slices);
void gw_grid_ground_trace_route(const gw_ground *ground, gw_stand stand, uint32_t start,
                                uint32_t *budget, gw_route *route);

#endif
