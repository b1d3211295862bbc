/* The walls near one agent, where a lane is one number. A cell or a segment is convex, so it lies
 * wholly beyond the line through its nearest point. One that lies beyond another's line is left
 * out, or the joints of a flat wall would catch an agent that slides along it.
 *
 * The includer defines `avoid_ground`, with the lattices `grid` and `files`, and:
 *
 *   avoid_is_open(ground, x, y)         for a cell of `grid`
 *   avoid_file_start(ground, cell)      where the entries of a cell of `files` begin
 *   avoid_filed(ground, entry, ends)    writes a segment's four numbers, and returns its layers */
#ifndef GW_CORE_CROWD_AVOID_WALLS_KERNEL_H
#define GW_CORE_CROWD_AVOID_WALLS_KERNEL_H

#include "core/crowd/avoid_guard_kernel.h"
#include "core/crowd/avoid_lattice_kernel.h"

#define AVOID_SQUEEZE 0x1p-11F /* cells */

typedef struct avoid_disc {
    float x, y, radius;
    float look; /* the widest gap that matters */
    uint32_t layers;
} avoid_disc;

GW_INLINE int avoid_is_floor(const avoid_ground *ground, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < ground->grid.sides[0] && y < ground->grid.sides[1] &&
           avoid_is_open(ground, x, y);
}

/* Keeps the nearest, and of equals the first. */
GW_INLINE void avoid_note_wall(avoid_walls *walls, float x, float y, float gap)
{
    if (walls->guarding) {
        walls->share = avoid_shorten(walls->share, avoid_dot(x, y, walls->step[0], walls->step[1]),
                                     lane_max(gap, 0), walls->slack);
        return;
    }
    uint32_t at = walls->count;
    if (at < AVOID_WALLS) {
        walls->count++;
    } else {
        walls->more = 1;
        at = 0;
        for (uint32_t k = 1; k < AVOID_WALLS; k++)
            at = walls->gap[k] >= walls->gap[at] ? k : at;
        if (walls->gap[at] <= gap)
            return;
    }
    walls->x[at] = x;
    walls->y[at] = y;
    walls->gap[at] = gap;
}

/* Searches rings of cells for the open one whose middle is nearest. */
GW_INLINE void avoid_find_exit(const avoid_ground *ground, float x, float y, avoid_walls *walls)
{
    const avoid_lattice *grid = &ground->grid;
    const int32_t column = avoid_cell_within(grid, 0, x);
    const int32_t row = avoid_cell_within(grid, 1, y);
    float best = REAL_MAX;
    int32_t last = AVOID_CELLS;
    for (int32_t ring = 0; ring <= last; ring++) {
        for (int32_t j = -ring; j <= ring; j++) {
            for (int32_t i = -ring; i <= ring; i += j == -ring || j == ring ? 1 : 2 * ring) {
                if (!avoid_is_floor(ground, column + i, row + j))
                    continue;
                const float dx = ((float)(column + i) + 0.5F) * grid->cell - x;
                const float dy = ((float)(row + j) + 0.5F) * grid->cell - y;
                const float distance = avoid_length(dx, dy);
                if (distance >= best || distance <= 0)
                    continue;
                if (!walls->buried && ring + ring / 2 + 1 < last) /* a corner is further out */
                    last = ring + ring / 2 + 1;
                best = distance;
                walls->buried = 1;
                walls->exit[0] = dx / distance;
                walls->exit[1] = dy / distance;
            }
        }
    }
}

/* The distance along one axis to the cell `steps` from its own, in the direction `way`. */
GW_INLINE float avoid_to_cell(float offset, float cell, int32_t own, int32_t way, int32_t steps)
{
    const int32_t side = way > 0 ? own + steps : own - steps + 1;
    return steps ? lane_max(((float)side * cell - offset) * (float)way, 0) : 0;
}

/* The usual case, with few branches: all within reach is in two rows and two columns of floor. */
GW_INLINE int avoid_is_in_the_open(const avoid_ground *ground, float x, float y, float reach)
{
    const avoid_lattice *grid = &ground->grid;
    reach += (x + y + reach) * AVOID_ROUNDING;
    const float west = (x - reach) * grid->per_cell;
    const float east = (x + reach) * grid->per_cell;
    const float north = (y - reach) * grid->per_cell;
    const float south = (y + reach) * grid->per_cell;
    if (west < 0 || north < 0 || east >= (float)grid->sides[0] || south >= (float)grid->sides[1] ||
        (int32_t)east - (int32_t)west > 1 || (int32_t)south - (int32_t)north > 1)
        return 0;
    return avoid_is_open(ground, (int32_t)west, (int32_t)north) &&
           avoid_is_open(ground, (int32_t)east, (int32_t)north) &&
           avoid_is_open(ground, (int32_t)west, (int32_t)south) &&
           avoid_is_open(ground, (int32_t)east, (int32_t)south);
}

GW_INLINE void avoid_look_at_cells(const avoid_ground *ground, const avoid_disc *disc,
                                   avoid_walls *walls)
{
    const avoid_lattice *grid = &ground->grid;
    const float x = disc->x - grid->origin[0];
    const float y = disc->y - grid->origin[1];
    const int32_t column = avoid_cell_of(grid, 0, x);
    const int32_t row = avoid_cell_of(grid, 1, y);
    if (!avoid_is_floor(ground, column, row)) {
        if (!walls->guarding)
            avoid_find_exit(ground, x, y, walls);
        return;
    }
    const float half_cells = (float)(int32_t)(2 * disc->radius * grid->per_cell + 0.5F) * 0.5F;
    const float extent =
        lane_max(lane_abs(disc->x) + lane_abs(disc->y), x + y) + disc->radius + disc->look;
    const float radius =
        half_cells > 0 && lane_abs(disc->radius * grid->per_cell - half_cells) < AVOID_SQUEEZE / 4
            ? disc->radius - AVOID_SQUEEZE * grid->cell
            : disc->radius + extent * (AVOID_ROUNDING / 2);
    const float reach = radius + disc->look;
    if (avoid_is_in_the_open(ground, x, y, reach))
        return;

    /* In each quarter a wall hides all that is as far out on both axes, which leaves a staircase.
     * The quarters share the agent's own row and column, whose walls are noted once. */
    for (int32_t quarter = 0; quarter < 4; quarter++) {
        const int32_t east = quarter & 1 ? -1 : 1;
        const int32_t south = quarter & 2 ? -1 : 1;
        int32_t hidden = AVOID_CELLS + 2;
        for (int32_t j = 0; hidden > 0; j++) {
            const float dy = avoid_to_cell(y, grid->cell, row, south, j);
            if (dy >= reach)
                break;
            for (int32_t i = !j; i < hidden; i++) {
                const float dx = avoid_to_cell(x, grid->cell, column, east, i);
                if (dx * dx + dy * dy >= reach * reach)
                    break;
                if (avoid_is_floor(ground, column + i * east, row + j * south))
                    continue;
                hidden = i;
                if ((!j && south < 0) || (!i && east < 0))
                    break;
                /* A centre on the wall's very edge still has a side. */
                const float nx = i ? lane_max(dx, 1e-15F) : 0;
                const float ny = j ? lane_max(dy, 1e-15F) : 0;
                const float distance = avoid_length(nx, ny);
                avoid_note_wall(walls, nx / distance * (float)east, ny / distance * (float)south,
                                distance - radius);
            }
        }
    }
}

/* Writes the direction to a segment whose ends are relative to the agent; returns the distance. */
GW_INLINE float avoid_to_segment(const float *ends, float *direction)
{
    const float x = ends[2] - ends[0];
    const float y = ends[3] - ends[1];
    const float length = avoid_length(x, y);
    const int before = avoid_dot(ends[0], ends[1], x, y) >= 0;
    if (before || avoid_dot(ends[2], ends[3], x, y) <= 0 || length < 1e-15F) {
        const float *end = before ? ends : ends + 2;
        const float distance = avoid_length(end[0], end[1]);
        if (distance >= 1e-15F || length < 1e-15F) {
            direction[0] = distance < 1e-15F ? 1 : end[0] / distance;
            direction[1] = distance < 1e-15F ? 0 : end[1] / distance;
            return distance;
        }
    }
    const float across = avoid_dot(ends[0], ends[1], y / length, -x / length);
    direction[0] = (across < 0 ? -y : y) / length;
    direction[1] = (across < 0 ? x : -x) / length;
    return lane_abs(across);
}

/* Takes the nearest segment that no line so far hides, again and again. */
GW_INLINE void avoid_look_at_segments(const avoid_ground *ground, const avoid_disc *disc,
                                      avoid_walls *walls)
{
    const avoid_lattice *files = &ground->files;
    const float own = lane_abs(disc->x) + lane_abs(disc->y) + disc->radius + disc->look;
    const float reach = disc->radius + disc->look + files->cell * 0.125F + own * AVOID_ROUNDING;
    const int32_t west = avoid_cell_within(files, 0, disc->x - files->origin[0] - reach);
    const int32_t east = avoid_cell_within(files, 0, disc->x - files->origin[0] + reach);
    const int32_t north = avoid_cell_within(files, 1, disc->y - files->origin[1] - reach);
    const int32_t south = avoid_cell_within(files, 1, disc->y - files->origin[1] + reach);
    float lines[AVOID_WALLS][3];
    for (uint32_t count = 0;; count++) {
        float best[4] = {0, 0, 0, disc->look}; /* direction, distance and gap */
        for (int32_t row = north; row <= south; row++) {
            const uint32_t end = avoid_file_start(ground, row * files->sides[0] + east + 1);
            for (uint32_t at = avoid_file_start(ground, row * files->sides[0] + west); at < end;
                 at++) {
                float ends[4];
                const uint32_t layers = avoid_filed(ground, at, ends);
                int hidden = layers && !(layers & disc->layers);
                for (int k = 0; k < 4; k++)
                    ends[k] -= k & 1 ? disc->y : disc->x;
                const float span = lane_max(lane_abs(ends[0]) + lane_abs(ends[1]),
                                            lane_abs(ends[2]) + lane_abs(ends[3]));
                const float rounding = (own + span) * AVOID_ROUNDING;
                for (uint32_t k = 0; k < count && !hidden; k++)
                    hidden = lane_min(avoid_dot(ends[0], ends[1], lines[k][0], lines[k][1]),
                                      avoid_dot(ends[2], ends[3], lines[k][0], lines[k][1])) >=
                             lines[k][2] - rounding * 0.5F;
                if (hidden)
                    continue;
                float direction[2];
                const float distance = avoid_to_segment(ends, direction);
                const float gap = distance - disc->radius - rounding;
                if (count == AVOID_WALLS && gap < disc->look) {
                    avoid_note_wall(walls, direction[0], direction[1], gap);
                } else if (gap < best[3]) {
                    best[0] = direction[0];
                    best[1] = direction[1];
                    best[2] = distance;
                    best[3] = gap;
                }
            }
        }
        if (best[3] >= disc->look)
            return;
        for (int k = 0; k < 3; k++)
            lines[count][k] = best[k];
        avoid_note_wall(walls, best[0], best[1], best[3]);
    }
}

GW_INLINE void avoid_look_at_walls(const avoid_ground *ground, const avoid_disc *disc,
                                   avoid_walls *walls)
{
    if (ground->grid.sides[0])
        avoid_look_at_cells(ground, disc, walls);
    if (ground->files.sides[0])
        avoid_look_at_segments(ground, disc, walls);
}

#endif
