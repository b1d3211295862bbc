/* Where a weighted search passes from ground of one cost to another: at a border's ends, and at
 * points spaced along it (Steiner points: Lanthier, Maheshwari and Sack 2001). Between those it is
 * exact, so ground of one cost needs no points however it is divided. */
#include "core/navmesh/cones.h"

#include <math.h>

/* The gaps between a border's points. */
#define FEWEST_GAPS 2
#define MOST_GAPS 64

gw_waypoint gw_border_point(const gw_mesh *mesh, uint32_t side, double share)
{
    const uint32_t polygon = mesh->sides.items[side].polygon;
    const uint32_t next = gw_side_next(mesh, side);
    const gw_xz a = mesh->sides.items[side].at;
    const gw_xz b = mesh->sides.items[next].at;
    const gw_xz edge = gw_xz_from(a, b);
    gw_xz at = {(int32_t)(a.x + share * edge.x + 0.5), (int32_t)(a.z + share * edge.z + 0.5)};
    if (gw_xz_cross(a, b, at) < 0) {
        at.x -= (edge.z > 0) - (edge.z < 0);
        at.z += (edge.x > 0) - (edge.x < 0);
    }
    if (!gw_polygon_holds(mesh, polygon, at))
        at = share < 0.5 ? a : b;
    return (gw_waypoint){at, polygon, gw_xz_equal(at, b) ? next : side, GW_NONE};
}

static void meet_vertex(gw_mesh_finder *f, uint32_t root, uint32_t side, double weight)
{
    /* Any one of its sides will do for a name. */
    uint32_t name = side;
    for (gw_incident h = gw_incident_about(f->mesh, f->rules, side); h.polygon != GW_NONE;
         gw_incident_next(&h))
        name = GW_MIN(name, h.side);
    const gw_xz at = f->mesh->sides.items[side].at;
    gw_cones_arrive(f,
                    (gw_root){f->roots[root].cost + weight * gw_xz_distance(f->roots[root].at, at),
                              at, root, gw_first_vertex_key(f->room) + name, side, GW_ROOT_VERTEX});
}

/* A border's points lie at `low + step * i` of the way along it, for i from 1 to below `gaps`. */
typedef struct spacing {
    double low, step;
    uint32_t gaps;
} spacing;

/* They are only put on the part that is within the search's range. */
static spacing space_points(const gw_mesh_finder *f, gw_xz a, gw_xz b)
{
    const gw_xz middle = {f->start.at.x / 2 + f->goal.at.x / 2,
                          f->start.at.z / 2 + f->goal.at.z / 2};
    const double length = gw_xz_distance(a, b);
    const double foot = (double)gw_xz_dot(a, b, middle) / length;
    const double low = GW_MAX(foot - f->range, 0);
    const double high = GW_MIN(foot + f->range, length);
    const double wanted = ceil((high - low) / f->spacing);
    const double enough = GW_MAX(wanted, FEWEST_GAPS);
    const double gaps = high > low ? GW_MIN(enough, MOST_GAPS) : 1;
    return (spacing){low / length, (high - low) / length / gaps, (uint32_t)gaps};
}

/* The number of a border's first point, or GW_NONE if there is no room for them. */
static uint32_t number_points(gw_mesh_finder *f, uint32_t border, uint32_t count)
{
    const uint32_t first = f->first_points[border];
    if (first < f->point_count && f->point_borders[first] == border)
        return first;
    if (f->point_count + count > gw_point_limit(f->mesh->polygon_count))
        return GW_NONE;
    f->first_points[border] = f->point_count;
    for (uint32_t i = 0; i < count; i++)
        f->point_borders[f->point_count++] = border;
    return f->first_points[border];
}

void gw_meet_border(gw_mesh_finder *f, uint32_t root, uint32_t side, const gw_cone *cone)
{
    const gw_side *sides = f->mesh->sides.items;
    const uint32_t next = gw_side_next(f->mesh, side);
    const double weight = gw_weight_of(f, sides[side].polygon);
    if (gw_root_sees(f, root, cone, sides[side].at))
        meet_vertex(f, root, side, weight);
    if (gw_root_sees(f, root, cone, sides[next].at))
        meet_vertex(f, root, next, weight);

    /* The points are in the cheaper polygon, so from the dearer only a cone can tell. */
    const bool cheaper = gw_cost_of(f, sides[side].polygon) < gw_cost_beyond(f, side);
    if (!cheaper && !cone)
        return;
    const uint32_t border = cheaper ? side : sides[side].twin;
    const gw_xz a = sides[cheaper ? side : next].at;
    const gw_xz b = sides[cheaper ? next : side].at;
    const gw_xz origin = f->roots[root].at;
    const spacing points = space_points(f, a, b);
    const uint32_t first = points.gaps > 1 ? number_points(f, border, points.gaps - 1) : GW_NONE;
    if (first == GW_NONE)
        return;
    const double margin = points.step / 2;
    const double low = cone ? gw_ray_meets(origin, cheaper ? cone->right : cone->left, a, b) : 0;
    const double high = cone ? gw_ray_meets(origin, cheaper ? cone->left : cone->right, a, b) : 1;
    for (uint32_t i = 1; i < points.gaps; i++) {
        const double share = points.low + points.step * i;
        if (share < low - margin || share > high + margin)
            continue;
        const uint32_t key = gw_first_point_key(f->room) + first + i - 1;
        const gw_root *known = gw_root_of(f, key);
        const gw_xz at = known ? known->at : gw_border_point(f->mesh, border, share).at;
        if (gw_root_sees(f, root, cone, at) && !gw_xz_equal(at, a) && !gw_xz_equal(at, b))
            gw_cones_arrive(f, (gw_root){f->roots[root].cost + weight * gw_xz_distance(origin, at),
                                         at, root, key, border,
                                         cheaper ? GW_ROOT_DEARER : GW_ROOT_CHEAPER});
    }
}
