/* From a finished search to the caller's list of nodes, by way of the workspace's route. On a grid,
 * each two points of a route are joined by a straight run of steps. */
#ifndef GW_CORE_PATH_ROUTE_H
#define GW_CORE_PATH_ROUTE_H

#include "core/path/workspace.h"

/* Of a difference modulo 2^32. */
GW_INLINE uint32_t gw_sign(uint32_t difference)
{
    return (uint32_t)(((int32_t)difference > 0) - ((int32_t)difference < 0));
}

/* A route is built from its end backwards. */
void gw_route_start(gw_path_workspace *workspace, gw_point end);

/* Adds a point before the first. False where the route is full. */
bool gw_route_add(gw_path_workspace *workspace, gw_point point);

/* Where a slant from one cell turns into a straight run to the other. */
GW_INLINE gw_point gw_route_bend(const gw_path_workspace *workspace, gw_point from, gw_point to)
{
    if (workspace->profile.moves == GW_MOVES_4)
        return (gw_point){from.x, to.y};
    const uint32_t steps = GW_MIN(gw_distance(from.x, to.x), gw_distance(from.y, to.y));
    return (gw_point){from.x + steps * gw_sign(to.x - from.x),
                      from.y + steps * gw_sign(to.y - from.y)};
}

/* Adds `from`, whose way to the first point is a slant and then a straight run. A route
 * is made of these or of single points, never of both. */
bool gw_route_add_jump(gw_path_workspace *workspace, gw_point from);

/* The next cell of the straight run between two. */
gw_point gw_route_step(bool hex, gw_point from, gw_point to);

/* Builds the route to a labelled node, from its parents' packed coordinates or one step at a time.
 */
void gw_route_trace_jumps(gw_path_workspace *workspace, uint32_t end);
void gw_route_trace_steps(gw_path_workspace *workspace, uint32_t end);

/* Takes turns out of a route by jumps where that leaves its cost as it is. */
void gw_route_straighten(gw_path_workspace *workspace);

/* Cuts out each stretch that comes back to a cell. Jumps pass over cells without labelling them, so
 * the way to a node that was not the goal may cross itself. */
void gw_route_erase_loops(gw_path_workspace *workspace);

/* Drops the points that a straight line can pass by. Returns the new length, as in gw_path_result.
 */
double gw_route_smooth(gw_path_workspace *workspace);

/* Counts a route's points or all its nodes, and writes as many as the query's buffer holds. None
 * is by a link. */
uint32_t gw_route_write(const gw_map *map, const gw_point *route, uint32_t points, bool every_node,
                        const gw_path_query *query);

#endif
