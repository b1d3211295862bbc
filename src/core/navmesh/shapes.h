/* Grows shapes by an agent's radius. Lengths are in the lattice's units. */
#ifndef GW_CORE_NAVMESH_SHAPES_H
#define GW_CORE_NAVMESH_SHAPES_H

#include "core/navmesh/navmesh.h"

/* What is added to a radius, so that no later rounding takes any of it away. */
#define GW_ROUNDING_MARGIN 2

#define GW_ARC_POINTS 8
#define GW_OUTLINE_POINTS (GW_ARC_POINTS * GW_MESH_MAX_OBSTACLE_POINTS + 4)

gw_xz gw_vec2_rounded(gw_vec2 place);

/* The unit vector to the right of the way from a to b. */
gw_vec2 gw_right_of(gw_vec2 a, gw_vec2 b);

/* Goes anticlockwise round a corner between two unit normals, at no less than `distance` from it
 * and at most 2% more. The first and last points are on the tangents at those normals. Returns
 * how many there are. */
uint32_t gw_round_corner(gw_vec2 corner, gw_vec2 from, gw_vec2 to, double distance,
                         gw_vec2 points[GW_ARC_POINTS]);

/* What a checked obstacle takes from the ground, cut off outside the lattice: anticlockwise and
 * strictly convex. Returns the number of points, which is 0 if it has no area. */
uint32_t gw_obstacle_outline(const gw_mesh_frame *frame, const gw_mesh_obstacle *obstacle,
                             gw_xz outline[GW_OUTLINE_POINTS]);

#endif
