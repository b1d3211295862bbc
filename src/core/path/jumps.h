/* What the two jump point searches share. With four directions, vertical moves play the diagonals'
 * part (Baum 2021). Either is called a slant here: a run that looks to its sides at every step. */
#ifndef GW_CORE_PATH_JUMPS_H
#define GW_CORE_PATH_JUMPS_H

#include "core/path/methods.h"

/* A slant is put back in the queue where it comes level with the goal, so only an expansion need
 * look for that. One that leads away is put back after a detour, as the search often ends before
 * the rest matters. The longest bounds the work of one expansion. */
#define GW_SLANT_DETOUR 48
#define GW_SLANT_LONGEST 96

#define GW_MOST_FINDS (4 * (2 * GW_SLANT_LONGEST + 2))
_Static_assert(GW_MOST_FINDS <= GW_MAX_SUCCESSORS, "an expansion fits the queue");
_Static_assert((uint64_t)GW_MAX_GRID_SIDE *GW_COST_DIAGONAL < UINT32_MAX, "a jump's length fits");

/* Where a jump ends. */
typedef struct gw_find {
    uint32_t x, y;
    uint32_t length;    /* from the node being expanded */
    uint32_t direction; /* of its last step */
} gw_find;

GW_INLINE uint32_t gw_slant_set(bool diagonals)
{
    return diagonals ? 0xF0 : 1U << GW_SOUTH | 1U << GW_NORTH;
}

/* The steps in a straight direction to come level with the next of the box's cells, or 0 for none.
 */
GW_INLINE uint32_t gw_steps_to_box(const gw_path_workspace *workspace, const gw_visit *from,
                                   uint32_t direction)
{
    const int32_t near =
        (int32_t)(workspace->box_offsets[direction] -
                  gw_bit_offset(workspace->grid->rows, direction, from->x, from->y));
    return near > 0 ? (uint32_t)near : near + (int32_t)workspace->box_span[direction & 1] > 0;
}

/* Looks straight on for the goal or a marked cell. Returns the list's new end. Whether it finds one
 * cannot be predicted, so that takes no branch. A unit that `cuts` corners stops a cell before the
 * mark, so it reads the rows a cell ahead. */
GW_INLINE gw_find *gw_jump_along(const gw_path_workspace *workspace, gw_find *end,
                                 const gw_visit *from, uint32_t direction, bool cuts)
{
    const gw_bit_rows *rows = workspace->grid->rows;
    const uint32_t x = from->x;
    const uint32_t y = from->y;
    const gw_bit_cursor at = gw_bit_rows_at(rows, direction, x + cuts * gw_step_x(direction),
                                            y + cuts * gw_step_y(direction));
    bool found = gw_bit_sees_mark(at);
    uint32_t steps = gw_bit_steps_to_stop(at);
    const uint32_t across = ~direction & 1;
    if (GW_UNLIKELY(gw_bit_line(direction, x, y) - workspace->box_low[across] <=
                    workspace->box_span[across])) {
        const uint32_t to_goal = gw_steps_to_box(workspace, from, direction);
        if (to_goal && to_goal < steps + cuts) {
            found = true;
            steps = to_goal;
        }
    }
    *end = (gw_find){x + steps * gw_step_x(direction), y + steps * gw_step_y(direction),
                     steps * GW_COST_STRAIGHT, direction};
    return end + found;
}

GW_INLINE gw_find *gw_jump_straight(const gw_path_workspace *workspace, gw_find *end,
                                    const gw_visit *from, uint32_t direction)
{
    return gw_jump_along(workspace, end, from, direction, false);
}

/* A slant under way. */
typedef struct gw_slanting {
    uint32_t direction;
    bool diagonal;
    uint32_t x, y, dx, dy; /* where it began, and its step */
    uint32_t taken, most;  /* steps */
    uint32_t node;
    uint32_t across, along;   /* its sides: east or west, and the other */
    gw_bit_cursor cursors[2]; /* in the rows of those two */
} gw_slanting;

GW_INLINE gw_slanting gw_slant_from(const gw_grid *grid, gw_point from, uint32_t direction,
                                    bool diagonal)
{
    const uint32_t dx = diagonal ? gw_step_x(direction) : 0;
    const uint32_t dy = gw_step_y(direction);
    const uint32_t across = dx & 2;
    const uint32_t along = diagonal ? (dy & 2) | 1 : GW_WEST;
    return (gw_slanting){.direction = direction,
                         .diagonal = diagonal,
                         .x = from.x,
                         .y = from.y,
                         .dx = dx,
                         .dy = dy,
                         .node = from.y * grid->width + from.x,
                         .across = across,
                         .along = along,
                         .cursors = {gw_bit_rows_at(grid->rows, across, from.x, from.y),
                                     gw_bit_rows_at(grid->rows, along, from.x, from.y)}};
}

/* The same, with the `most` steps that the search's goal allows. */
GW_INLINE gw_slanting gw_slant_begin(const gw_path_workspace *workspace, const gw_visit *from,
                                     uint32_t direction, bool diagonal)
{
    gw_slanting way =
        gw_slant_from(workspace->grid, (gw_point){from->x, from->y}, direction, diagonal);
    const uint32_t columns = diagonal ? gw_steps_to_box(workspace, from, way.across) : UINT32_MAX;
    const uint32_t rows = gw_steps_to_box(workspace, from, (way.dy & 2) | 1);
    const uint32_t to_level = GW_MIN(columns, rows);
    way.most = to_level ? GW_MIN(to_level, GW_SLANT_LONGEST) : GW_SLANT_DETOUR;
    way.node = from->node;
    return way;
}

/* The side whose direction has the lower number. */
GW_INLINE int gw_lower_side(const gw_slanting *slant)
{
    return slant->along < slant->across;
}

/* Takes a step that is known to be legal. */
GW_INLINE void gw_slant_step(gw_slanting *slant, uint32_t width)
{
    slant->taken++;
    slant->node += slant->dy * width + slant->dx;
    slant->cursors[0].run += (int32_t)slant->dy;
    slant->cursors[1].run += (int32_t)(slant->diagonal ? slant->dx : slant->dy);
    if (slant->diagonal) {
        gw_bit_advance(&slant->cursors[0]);
        gw_bit_advance(&slant->cursors[1]);
    }
}

/* The cell that it has come to. */
GW_INLINE gw_find gw_slant_here(const gw_slanting *slant)
{
    return (gw_find){slant->x + slant->taken * slant->dx, slant->y + slant->taken * slant->dy,
                     slant->taken * (slant->diagonal ? GW_COST_DIAGONAL : GW_COST_STRAIGHT),
                     slant->direction};
}

/* Lists the marked cell that lies to side 0 or 1, if there is one. */
GW_INLINE gw_find *gw_slant_look(const gw_slanting *slant, int side, gw_find *end)
{
    if (!GW_UNLIKELY(gw_bit_sees_mark(slant->cursors[side])))
        return end;
    const uint32_t steps = gw_bit_steps_to_stop(slant->cursors[side]);
    const gw_find here = gw_slant_here(slant);
    const uint32_t dx = slant->diagonal ? (side ? 0 : slant->dx) : (side ? UINT32_MAX : 1);
    const uint32_t dy = slant->diagonal && side ? slant->dy : 0;
    *end = (gw_find){here.x + steps * dx, here.y + steps * dy,
                     here.length + steps * GW_COST_STRAIGHT, side ? slant->along : slant->across};
    return end + 1;
}

GW_INLINE gw_find *gw_jump_slant(const gw_path_workspace *workspace, gw_find *end,
                                 const gw_visit *from, uint32_t direction, bool diagonals,
                                 bool in_order)
{
    const uint32_t width = workspace->grid->width;
    const uint8_t *around = workspace->grid->around;
    const uint32_t needed = gw_slant_of(direction).needed;
    gw_slanting way = gw_slant_begin(workspace, from, direction, diagonals);
    const int first = in_order && gw_lower_side(&way);
    do {
        gw_slant_step(&way, width);
        if (GW_UNLIKELY(way.taken == way.most)) {
            *end = gw_slant_here(&way);
            return end + 1;
        }
        end = gw_slant_look(&way, first, end);
        end = gw_slant_look(&way, !first, end);
    } while ((around[way.node] & needed) == needed);
    return end;
}

/* Lists the jumps from a node where all open cells cost the same, and returns the list's end. If
 * `in_order`, they come in the reverse of guided.c's order of preference. */
GW_INLINE gw_find *gw_list_jumps(const gw_path_workspace *workspace, gw_find *end,
                                 const gw_visit *from, bool diagonals, bool in_order)
{
    const uint32_t set =
        workspace->canonical_steps[diagonals ? GW_MOVES_8 : GW_MOVES_4][from->direction]
                                  [workspace->grid->around[from->node]];
    GW_UNROLL /* so that each direction is compiled as a constant */
    for (uint32_t direction = 0; direction < 4; direction += diagonals ? 1 : 2)
        if (set >> direction & 1)
            end = gw_jump_straight(workspace, end, from, direction);
    if (set & gw_slant_set(diagonals)) {
        GW_UNROLL
        for (uint32_t direction = 0; direction < 8; direction++)
            if ((set & gw_slant_set(diagonals)) >> direction & 1)
                end = gw_jump_slant(workspace, end, from, direction, diagonals, in_order);
    }
    return end;
}

/* The directions in which jumps set out, where costs may differ. */
uint32_t gw_jump_directions(const gw_path_workspace *workspace, const gw_visit *from);

/* gw_run_jumps, where costs differ. */
void gw_run_terrain_jumps(gw_path_workspace *workspace);

#endif
