/* A step is "tight" if the potential rises by its whole cost, and the trunk is the cells that tight
 * steps lead from to the goal. Between seams a way costs the same backwards, so jumps find them. */
#include "core/path/jumps.h"

/* The cells that all the slants of a trace may pass, which bounds its time with GW_TRUNK_NODES. */
#define MOST_SLANTED (8 * GW_TRUNK_NODES)

/* The trace at one of the trunk's nodes. A first step that changes the cost ends on a seam, so
 * every step of a jump back from here costs `rate`. */
typedef struct junction {
    gw_visit at;
    int64_t potential, rate;
} junction;

static void mark(gw_trunk *trunk, uint32_t node)
{
    trunk->marks[node / 64] |= UINT64_C(1) << node % 64;
    trunk->nodes[trunk->count++] = node;
}

GW_INLINE bool is_tight(const gw_trunk *trunk, const junction *from, uint32_t node, uint32_t length)
{
    const int64_t potential = gw_trunk_potential(trunk, node);
    return potential == from->potential - from->rate * length && potential >= trunk->floor;
}

/* What is left out for want of room raises the floor. */
static GW_NOINLINE void take(gw_path_workspace *workspace, const junction *from,
                             const gw_find *find, const gw_find *end)
{
    gw_trunk *trunk = &workspace->trunk;
    for (; find < end; find++) {
        const uint32_t node = find->y * workspace->grid->width + find->x;
        if (!is_tight(trunk, from, node, find->length) || gw_trunk_has(trunk, node))
            continue;
        if (trunk->count < GW_TRUNK_NODES)
            mark(trunk, node);
        else
            trunk->floor = gw_trunk_potential(trunk, node) + 1;
    }
}

/* Returns how many cells it has passed. */
static uint32_t slant_back(gw_path_workspace *workspace, const junction *from, uint32_t direction,
                           bool diagonals)
{
    const gw_grid *grid = workspace->grid;
    const uint32_t needed = gw_slant_of(direction).needed;
    gw_slanting way = gw_slant_from(grid, (gw_point){from->at.x, from->at.y}, direction, diagonals);
    do {
        gw_slant_step(&way, grid->width);
        gw_find finds[2] = {gw_slant_here(&way)};
        if (!is_tight(&workspace->trunk, from, way.node, finds[0].length))
            break;
        if (gw_is_seam(&grid->terrain_index, way.node)) {
            take(workspace, from, finds, finds + 1);
            break;
        }
        take(workspace, from, finds, gw_slant_look(&way, 1, gw_slant_look(&way, 0, finds)));
    } while ((grid->around[way.node] & needed) == needed);
    return way.taken;
}

/* Jumps back along each tight step into a node. Returns how many cells its slants have passed. */
static uint32_t jump_back(gw_path_workspace *workspace, uint32_t node)
{
    const gw_grid *grid = workspace->grid;
    const bool diagonals = workspace->profile.moves != GW_MOVES_4;
    const junction from = {{.x = node % grid->width, .y = node / grid->width, .node = node},
                           gw_trunk_potential(&workspace->trunk, node),
                           grid->costs[grid->terrain[node]]};
    uint32_t slanted = 0;
    for (uint32_t steps = gw_grid_steps(false, workspace->profile.moves, grid->around[node], 0);
         steps; steps &= steps - 1) {
        const uint32_t direction = gw_lowest_bit(steps);
        const uint32_t before = gw_grid_beside(grid, node, direction);
        gw_find find = {0};
        if (!is_tight(&workspace->trunk, &from, before, gw_step_length(false, direction)))
            continue;
        if (gw_slant_set(diagonals) >> direction & 1)
            slanted += slant_back(workspace, &from, direction, diagonals);
        else
            take(workspace, &from, &find, gw_jump_straight(workspace, &find, &from.at, direction));
    }
    return slanted;
}

/* Only a landmark that paths lead from has a tree that branches away from the goal. */
static const int32_t *choose_landmark(const gw_bounds *bounds, uint32_t start)
{
    const int32_t *chosen = NULL;
    int64_t most = 0;
    for (uint32_t i = 0; i < GW_LANDMARKS; i += 2) {
        const int64_t rise = (int64_t)bounds->goal[i] - gw_bounds_at(bounds, start)[i];
        if (bounds->masks[i] && rise > most) {
            chosen = bounds->potentials + i;
            most = rise;
        }
    }
    return chosen;
}

void gw_trunk_trace(gw_path_workspace *workspace, uint32_t start)
{
    gw_trunk *trunk = &workspace->trunk;
    const gw_bounds *bounds = &workspace->bounds;
    while (trunk->count)
        trunk->marks[trunk->nodes[--trunk->count] / 64] = 0;
    /* Where a unit pays less than the map's costs, the potentials do not bound its steps. */
    trunk->potentials = bounds->scale == UINT64_C(1) << 32 ? choose_landmark(bounds, start) : NULL;
    if (!trunk->potentials)
        return;
    trunk->stride = bounds->stride;
    trunk->upkeep = workspace->indexed->prepared.index->steps;
    trunk->top = gw_trunk_potential(trunk, workspace->goal_node);
    trunk->floor = gw_trunk_potential(trunk, start);
    trunk->known = INT64_MAX;
    mark(trunk, workspace->goal_node);
    for (uint32_t i = 0, slanted = 0; i < trunk->count; i++) {
        if (slanted < MOST_SLANTED)
            slanted += jump_back(workspace, trunk->nodes[i]);
        else
            trunk->floor = GW_MAX(trunk->floor, gw_trunk_potential(trunk, trunk->nodes[i]));
    }
}
