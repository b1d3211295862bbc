/* The parts of a finder, and what they share. */
#ifndef GW_CORE_NAVMESH_CONES_H
#define GW_CORE_NAVMESH_CONES_H

#include "core/navmesh/finder.h"
#include "core/navmesh/mesh_links.h"

/* A corner that is reached again must be cheaper by more than sums are rounded, or else corners in
 * a line would be expanded again for nothing. */
#define GW_CHEAPER (1 - 0x1p-46)

/* cones.c: the search. It keeps the best path that costs less than `bound`. */

void gw_cones_begin(gw_mesh_finder *finder, bool weighted, double bound);

/* Goes on until `result.expanded` is `limit`, and returns whether the search has ended. */
bool gw_cones_run(gw_mesh_finder *finder, uint64_t limit);

/* Takes `arrival` as its key's root, if it is the cheapest so far. */
void gw_cones_arrive(gw_mesh_finder *finder, gw_root arrival);

/* Moves the goal to the nearest place that has been seen, and makes the best path lead there. */
void gw_cones_settle(gw_mesh_finder *finder);

/* borders.c. A root sees a border from the polygon of `side`, between two rays or, with NULL, all
 * of it. */
void gw_meet_border(gw_mesh_finder *finder, uint32_t root, uint32_t side, const gw_cone *cone);

/* The point of a border, which is given by its cheaper side, that share of the way along it. It is
 * in that side's polygon, unless that is too thin, when it is the nearer end. */
gw_waypoint gw_border_point(const gw_mesh *mesh, uint32_t side, double share);

/* bends.c */

/* How much more than its length a path costs. */
double gw_path_excess(const gw_mesh_finder *finder, const gw_waypoint *path, uint32_t count);

/* Makes the first `count` of the finder's bends a cheaper path, if small moves can, and sets their
 * excesses. Returns how many there then are. */
uint32_t gw_bend_path(gw_mesh_finder *finder, uint32_t count);

/* shortcuts.c */

void gw_shortcuts_begin(gw_mesh_finder *finder);

/* Looks for the next beacon, when that is due. */
void gw_shortcuts_extend(gw_mesh_finder *finder);

/* connection.c */

/* Whether any path leads from the start to the goal. */
bool gw_goal_is_connected(gw_mesh_finder *finder);

/* All that can be reached from the start. */
gw_mesh_subset gw_reachable_subset(gw_mesh_finder *finder);

/* Ground, as a query sees it. */

GW_INLINE uint32_t gw_cost_of(const gw_mesh_finder *f, uint32_t polygon)
{
    return f->rules->costs[f->mesh->polygons.items[polygon].area];
}

/* 0 at a wall. */
GW_INLINE uint32_t gw_cost_beyond(const gw_mesh_finder *f, uint32_t side)
{
    const uint32_t beyond = gw_side_beyond(f->mesh, side);
    return beyond == GW_NONE ? 0 : gw_cost_of(f, beyond);
}

GW_INLINE bool gw_is_border(const gw_mesh_finder *f, uint32_t side)
{
    const uint32_t beyond = gw_cost_beyond(f, side);
    return beyond && beyond != gw_cost_of(f, f->mesh->sides.items[side].polygon);
}

GW_INLINE double gw_weight_of(const gw_mesh_finder *f, uint32_t polygon)
{
    return (double)gw_cost_of(f, polygon) / f->least_cost;
}

GW_INLINE double gw_link_cost(const gw_mesh *mesh, uint32_t least_cost, uint32_t end)
{
    return mesh->links.items[end / 2].cost / (mesh->frame.unit * least_cost);
}

/* Roots and cones. */

/* NULL if the key has none yet. */
GW_INLINE const gw_root *gw_root_of(const gw_mesh_finder *f, uint32_t key)
{
    const uint32_t index = f->slots[key];
    return index < f->root_count && f->roots[index].key == key ? &f->roots[index] : NULL;
}

GW_INLINE gw_waypoint gw_waypoint_at(gw_spot spot)
{
    return (gw_waypoint){spot.at, spot.polygon, GW_NONE, GW_NONE};
}

GW_INLINE gw_waypoint gw_root_point(const gw_mesh_finder *f, const gw_root *root)
{
    if (root->kind == GW_ROOT_START)
        return (gw_waypoint){root->at, root->place, GW_NONE, GW_NONE};
    if (root->kind == GW_ROOT_LANDING)
        return (gw_waypoint){root->at, gw_link_end_of(f->mesh, root->place)->spot.polygon, GW_NONE,
                             root->place};
    return (gw_waypoint){root->at, f->mesh->sides.items[root->place].polygon, root->place, GW_NONE};
}

/* Whether a point is within a root's cone. NULL stands for every direction. */
GW_INLINE bool gw_root_sees(const gw_mesh_finder *f, uint32_t root, const gw_cone *cone, gw_xz at)
{
    const gw_xz way = gw_xz_from(f->roots[root].at, at);
    return !cone || (gw_xz_turn(cone->right, way) >= 0 && gw_xz_turn(cone->left, way) <= 0);
}

/* What share of the way from a to b a ray meets that line. */
GW_INLINE double gw_ray_meets(gw_xz origin, gw_xz ray, gw_xz a, gw_xz b)
{
    return (double)gw_xz_turn(ray, gw_xz_from(a, origin)) /
           (double)gw_xz_turn(ray, gw_xz_from(a, b));
}

/* incident.c: gives the open polygons that hold a point and can be reached from one of them without
 * moving, that one first. */
typedef struct gw_incident {
    const gw_mesh *mesh;
    const gw_mesh_rules *rules;
    uint32_t polygon;     /* the one just given, or GW_NONE after the last */
    uint32_t side;        /* its side that starts at the point, or GW_NONE if that is no vertex */
    uint32_t first, next; /* the first such side; and off a vertex, the second polygon */
    bool left;            /* which way it is turning */
} gw_incident;

gw_incident gw_incident_begin(const gw_mesh *mesh, const gw_mesh_rules *rules, uint32_t polygon,
                              gw_xz at);
gw_incident gw_incident_about(const gw_mesh *mesh, const gw_mesh_rules *rules, uint32_t side);
void gw_incident_next(gw_incident *incident);

/* Whether it gives that polygon. */
GW_INLINE bool gw_incident_include(gw_incident incident, uint32_t polygon)
{
    while (incident.polygon != GW_NONE && incident.polygon != polygon)
        gw_incident_next(&incident);
    return incident.polygon != GW_NONE;
}

#endif
