#include "core/navmesh/surface.h"

#include <math.h>

static gw_stop stop_along(const gw_mesh *mesh, uint32_t side, double share)
{
    const gw_xz a = mesh->sides.items[side].at;
    const gw_xz b = gw_side_end(mesh, side);
    return (gw_stop){mesh->sides.items[side].polygon, side, a.x + share * (b.x - a.x),
                     a.z + share * (b.z - a.z)};
}

gw_stop gw_side_nearest(const gw_mesh *mesh, uint32_t side, double x, double z)
{
    const gw_xz a = mesh->sides.items[side].at;
    const gw_xz b = gw_side_end(mesh, side);
    const double share =
        ((x - a.x) * (b.x - a.x) + (z - a.z) * (b.z - a.z)) / (double)gw_xz_squared_distance(a, b);
    return stop_along(mesh, side, GW_MIN(GW_MAX(share, 0), 1));
}

/* Turns about a side's vertex, to the polygon that leads from there towards `to`. If there is none,
 * it gives GW_NONE and the wall that leads most nearly that way. */
static uint32_t turn_towards(const gw_mesh *mesh, const gw_mesh_rules *rules, uint32_t start,
                             gw_xz to, gw_stop *stop)
{
    const gw_side *sides = mesh->sides.items;
    const gw_xz at = sides[start].at;
    double best = -INFINITY;
    for (int left = 0; left < 2; left++)
        for (uint32_t side = start;;) {
            const uint32_t before = gw_side_before(mesh, side);
            if (gw_xz_cross(at, gw_side_end(mesh, side), to) >= 0 &&
                gw_xz_cross(sides[before].at, at, to) >= 0)
                return sides[side].polygon;
            const uint32_t spoke = left ? before : side;
            if (gw_mesh_is_open(mesh, rules, gw_side_beyond(mesh, spoke))) {
                side = left ? sides[spoke].twin : gw_side_next(mesh, sides[spoke].twin);
                continue;
            }
            const gw_xz other = left ? sides[before].at : gw_side_end(mesh, side);
            const double ahead = (double)gw_xz_dot(at, other, to) / gw_xz_distance(at, other);
            if (ahead > best) {
                best = ahead;
                *stop = stop_along(mesh, spoke, left);
            }
            break;
        }
    return GW_NONE;
}

gw_stop gw_mesh_cast(const gw_mesh *mesh, const gw_mesh_rules *rules, uint32_t polygon, gw_xz from,
                     gw_xz to)
{
    const gw_side *sides = mesh->sides.items;
    gw_stop stop = {.wall = GW_NONE};
    while (!gw_polygon_holds(mesh, polygon, to)) {
        /* The line leaves through a side, or else at the furthest vertex that lies on it. */
        const gw_polygon *here = &mesh->polygons.items[polygon];
        uint32_t side = here->first + here->count - 1;
        uint32_t vertex = GW_NONE;
        int64_t a = gw_xz_cross(from, to, sides[side].at);
        int64_t b = 0;
        uint32_t next = here->first;
        for (; next < here->first + here->count; side = next++, a = b) {
            b = gw_xz_cross(from, to, sides[next].at);
            if (a < 0 && b > 0)
                break;
            if (b == 0 && (vertex == GW_NONE || gw_xz_dot(from, to, sides[next].at) >
                                                    gw_xz_dot(from, to, sides[vertex].at)))
                vertex = next;
        }
        if (next < here->first + here->count) {
            polygon = gw_side_beyond(mesh, side);
            if (!gw_mesh_is_open(mesh, rules, polygon))
                return stop_along(mesh, side, (double)a / ((double)a - (double)b));
        } else {
            GW_ASSERT(vertex != GW_NONE);
            polygon = turn_towards(mesh, rules, vertex, to, &stop);
            if (polygon == GW_NONE)
                return stop;
        }
    }
    return (gw_stop){polygon, GW_NONE, to.x, to.z};
}

gw_stop gw_mesh_slide(const gw_mesh *mesh, const gw_mesh_rules *rules, uint32_t polygon, gw_xz from,
                      gw_xz to)
{
    /* Each round ends at a vertex that is nearer than the last, so the rounds end. */
    for (uint32_t met = GW_NONE;;) {
        gw_stop stop = gw_mesh_cast(mesh, rules, polygon, from, to);
        if (stop.wall == GW_NONE) {
            stop.wall = met;
            return stop;
        }
        met = stop.wall;
        const gw_xz a = mesh->sides.items[met].at;
        const gw_xz b = gw_side_end(mesh, met);
        const gw_xz end = gw_xz_dot(a, b, to) <= 0 ? a : b;
        if (gw_xz_dot(end, gw_xz_equal(end, a) ? b : a, to) > 0 ||
            gw_xz_squared_distance(to, end) >= gw_xz_squared_distance(to, from))
            return gw_side_nearest(mesh, met, to.x, to.z);
        polygon = stop.polygon;
        from = end;
    }
}

/* A point, moved by next to nothing towards the middle of its polygon, so that it lies on no other.
 */
typedef struct viewpoint {
    gw_xz at;
    double towards_x, towards_z;
} viewpoint;

/* A polygon's nearest side of those that face the point; GW_NONE for the point's own. These make
 * the polygons a tree, which can be walked with no marks or stack (Avis and Fukuda 1996). */
static uint32_t way_back(const gw_mesh *mesh, uint32_t index, viewpoint view)
{
    const gw_polygon *polygon = &mesh->polygons.items[index];
    uint32_t best = GW_NONE;
    double nearest = INFINITY;
    for (uint32_t side = polygon->first; side < polygon->first + polygon->count; side++) {
        const gw_xz a = mesh->sides.items[side].at;
        const gw_xz b = gw_side_end(mesh, side);
        const int64_t turn = gw_xz_cross(a, b, view.at);
        if (turn > 0 || (turn == 0 && (b.x - a.x) * view.towards_z >= (b.z - a.z) * view.towards_x))
            continue;
        const double squared =
            gw_stop_squared(gw_side_nearest(mesh, side, view.at.x, view.at.z), view.at);
        if (squared < nearest) {
            nearest = squared;
            best = side;
        }
    }
    return best;
}

void gw_mesh_visit_walls(const gw_mesh *mesh, const gw_mesh_rules *rules, uint32_t polygon,
                         gw_xz from, double limit, gw_wall_fn *visit, void *user)
{
    const gw_side *sides = mesh->sides.items;
    const gw_polygon *own = &mesh->polygons.items[polygon];
    viewpoint view = {.at = from};
    for (uint32_t side = own->first; side < own->first + own->count; side++) {
        view.towards_x += sides[side].at.x - from.x;
        view.towards_z += sides[side].at.z - from.z;
    }
    double nearest = limit * limit;
    uint32_t side = own->first;
    uint32_t back = GW_NONE; /* of the polygon that `side` is in */
    do {
        const gw_stop stop = gw_side_nearest(mesh, side, from.x, from.z);
        const double squared = gw_stop_squared(stop, from);
        const uint32_t beyond = gw_side_beyond(mesh, side);
        if (side == back) {
            side = sides[side].twin;
            back = beyond == polygon ? GW_NONE : way_back(mesh, beyond, view);
        } else if (squared <= nearest && !gw_mesh_is_open(mesh, rules, beyond)) {
            nearest = visit(user, stop, nearest);
        } else if (squared <= nearest && beyond != polygon &&
                   way_back(mesh, beyond, view) == sides[side].twin) {
            back = side = sides[side].twin;
        }
        side = gw_side_next(mesh, side);
    } while (side != own->first);
}

typedef struct nearest_wall {
    gw_xz from;
    gw_stop stop;
} nearest_wall;

static double keep_wall(void *user, gw_stop stop, double limit)
{
    (void)limit;
    nearest_wall *best = user;
    best->stop = stop;
    return gw_stop_squared(stop, best->from);
}

gw_stop gw_mesh_find_wall(const gw_mesh *mesh, const gw_mesh_rules *rules, uint32_t polygon,
                          gw_xz from, double limit)
{
    nearest_wall best = {from, {polygon, GW_NONE, from.x, from.z}};
    gw_mesh_visit_walls(mesh, rules, polygon, from, limit, keep_wall, &best);
    return best.stop;
}
