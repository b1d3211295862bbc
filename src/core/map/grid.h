/* A grid's cells, and what searches read instead of them. */
#ifndef GW_CORE_MAP_GRID_H
#define GW_CORE_MAP_GRID_H

#include "core/map/bit_rows.h"
#include "core/map/terrain.h"
#include "godwit/map.h"

#include <stdbool.h>

typedef struct gw_grid {
    uint32_t width, height;
    bool hex;
    bool joins_corners; /* cells that touch only at a corner are in one region */
    uint8_t *terrain;   /* by node */
    uint32_t costs[GW_TERRAINS];
    uint32_t terrain_counts[GW_TERRAINS]; /* cells of each terrain */

    /* Derived from the above, and stale between an edit and its repair. */
    uint8_t present[GW_TERRAINS]; /* the terrains that it has, which are usually few */
    uint32_t present_count;
    uint32_t least_cost, most_cost; /* among the open cells; 1 where there are none */
    uint32_t open_cells;
    uint32_t
        pinches; /* the places where two walls, and so two open cells, touch only at a corner */
    uint64_t total_cost; /* of all cells */
    /* All but a few open cells cost `usual_cost` or more. Those few take at most `savings` off a
     * path. */
    uint32_t usual_cost;
    uint64_t savings;
    uint8_t *around;     /* by node: the set of open neighbours */
    gw_bit_rows rows[4]; /* by direction: see gw_grid_mark */
    gw_terrain_index terrain_index;
} gw_grid;

GW_INLINE bool gw_grid_is_open(const gw_grid *grid, uint32_t node)
{
    GW_ASSERT(node < grid->width * grid->height);
    return grid->costs[grid->terrain[node]] != 0;
}

/* Whether a cell that is not on the edge has the same terrain as all its neighbours. It reads a few
 * bytes beyond them, which at the end of the grid belong to the next array. */
GW_INLINE bool gw_grid_is_even(const gw_grid *grid, uint32_t node)
{
    const uint8_t *left = grid->terrain + node - 1;
    const uint64_t same = left[1] * UINT64_C(0x010101);
    return !(((gw_load_le64(left - grid->width) ^ same) | (gw_load_le64(left) ^ same) |
              (gw_load_le64(left + grid->width) ^ same)) &
             0xFFFFFF);
}

/* The node one step away, which the caller knows to be in the grid. */
GW_INLINE uint32_t gw_grid_beside(const gw_grid *grid, uint32_t node, uint32_t direction)
{
    return node + gw_step_y(direction) * grid->width + gw_step_x(direction);
}

/* Coordinates just below 0 have wrapped round, and so compare as too large. */
GW_INLINE bool gw_grid_contains(const gw_grid *grid, uint32_t x, uint32_t y)
{
    return x < grid->width && y < grid->height;
}

/* A cell's share of the fingerprint. */
static inline uint64_t gw_cell_hash(uint32_t node, uint8_t terrain)
{
    return gw_mix((uint64_t)node << 8 | terrain);
}

/* Sets a cell in the rows. They mark jump points and seams. A path that cuts corners turns one cell
 * before a jump point, and if the grid `joins_corners`, that may be a wall. */
void gw_grid_mark(gw_grid *grid, uint32_t x, uint32_t y, bool seam);

/* The range of a table of costs over the cells that it leaves open; 1 where there are none. Returns
 * its sum over all cells. */
uint64_t gw_grid_cost_range(const gw_grid *grid, const uint32_t *costs, uint32_t *least_cost,
                            uint32_t *most_cost);

/* Brings up to date what follows from the table of costs, after a change that keeps their order. */
void gw_grid_note_costs(gw_map *map);

gw_status gw_check_grid_size(uint32_t width, uint32_t height, gw_message *why);
gw_status gw_check_costs(const uint32_t *costs, const char *name, gw_message *why);

/* The caller fills in the terrain and the costs: see gw_map_start. */
gw_status gw_map_start_grid(const gw_allocator *allocator, uint32_t kind, uint32_t width,
                            uint32_t height, gw_map **made, gw_message *why);

/* The caller has checked the cell. */
void gw_map_edit_cell(gw_map *map, uint32_t x, uint32_t y, uint8_t terrain);

#endif
