#define GW_LANE_DOUBLE
#include "core/navmesh/shapes.h"

#include "core/simd/lanes.h"

#include "core/kernels/functions.h"

#include <math.h>

/* The cosines of the most that one point of an outline turns: just over 22.5 degrees about an arc,
 * and 120 where the growth is only for rounding. */
#define ROUND_TURN 0.923
#define SHARP_TURN (-0.5)

gw_xz gw_vec2_rounded(gw_vec2 place)
{
    return (gw_xz){(int32_t)floor(place.x + 0.5), (int32_t)floor(place.z + 0.5)};
}

static gw_vec2 unit_of(double x, double z)
{
    const double scale = fabs(x) + fabs(z); /* lest the squares vanish */
    x /= scale;
    z /= scale;
    const double length = sqrt(x * x + z * z);
    return (gw_vec2){x / length, z / length};
}

gw_vec2 gw_right_of(gw_vec2 a, gw_vec2 b)
{
    return unit_of(b.z - a.z, a.x - b.x);
}

static double cosine_between(gw_vec2 a, gw_vec2 b)
{
    return a.x * b.x + a.z * b.z;
}

uint32_t gw_round_corner(gw_vec2 corner, gw_vec2 from, gw_vec2 to, double distance,
                         gw_vec2 points[GW_ARC_POINTS])
{
    const double least = distance > GW_ROUNDING_MARGIN ? ROUND_TURN : SHARP_TURN;
    gw_vec2 normals[GW_ARC_POINTS + 1] = {from};
    normals[GW_ARC_POINTS] = to;
    uint32_t step = GW_ARC_POINTS;
    for (; step > 1 && cosine_between(from, normals[step]) < least; step /= 2)
        for (uint32_t i = 0; i < GW_ARC_POINTS; i += step) {
            /* The normals' sum and the tangents' difference both halve the turn, and one is long.
             */
            const gw_vec2 a = normals[i];
            const gw_vec2 b = normals[i + step];
            normals[i + step / 2] = unit_of(a.x + b.x + (b.z - a.z), a.z + b.z + (a.x - b.x));
        }
    for (uint32_t i = 0; i < GW_ARC_POINTS; i += step) {
        const gw_vec2 a = normals[i];
        const gw_vec2 b = normals[i + step];
        const double scale = distance / (1 + cosine_between(a, b));
        points[i / step] =
            (gw_vec2){corner.x + (a.x + b.x) * scale, corner.z + (a.z + b.z) * scale};
    }
    return GW_ARC_POINTS / step;
}

typedef struct loop {
    gw_vec2 at[GW_OUTLINE_POINTS + 1];
    uint32_t count;
} loop;

static bool turns_left(gw_vec2 a, gw_vec2 b, gw_vec2 c, bool on_lattice)
{
    return on_lattice ? gw_xz_cross(gw_vec2_rounded(a), gw_vec2_rounded(b), gw_vec2_rounded(c)) > 0
                      : (b.x - a.x) * (c.z - b.z) > (b.z - a.z) * (c.x - b.x);
}

/* Andrew's (1979) two chains. It leaves `points` sorted, with no repeats. */
static void take_hull(loop *points, bool on_lattice, loop *hull)
{
    gw_vec2 *at = points->at;
    uint32_t count = 0;
    for (uint32_t i = 0; i < points->count; i++) {
        const gw_vec2 p = at[i];
        uint32_t k = count;
        while (k && (p.x < at[k - 1].x || (p.x == at[k - 1].x && p.z < at[k - 1].z)))
            k--;
        if (k && p.x == at[k - 1].x && p.z == at[k - 1].z)
            continue;
        memmove(at + k + 1, at + k, (count++ - k) * sizeof *at);
        at[k] = p;
    }
    hull->count = 0;
    for (uint32_t i = 0, kept = 1; i + 1 < 2 * count; i++) {
        const gw_vec2 p = at[i < count ? i : 2 * count - 2 - i];
        kept = i == count ? hull->count : kept;
        while (hull->count > kept &&
               !turns_left(hull->at[hull->count - 2], hull->at[hull->count - 1], p, on_lattice))
            hull->count--;
        hull->at[hull->count++] = p;
    }
    hull->count -= count > 1;
}

static void grow(const loop *hull, double distance, loop *grown)
{
    static const gw_vec2 axes[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const uint32_t count = hull->count;
    grown->count = 0;
    for (uint32_t i = 0; i < (count == 1 ? 4 : count); i++) {
        const gw_vec2 at = hull->at[i % count];
        const gw_vec2 from =
            count > 1 ? gw_right_of(hull->at[(i + count - 1) % count], at) : axes[i];
        const gw_vec2 to =
            count > 1 ? gw_right_of(at, hull->at[(i + 1) % count]) : axes[(i + 1) % 4];
        /* Only a hull that rounding has dented could run out of room. */
        if (grown->count + GW_ARC_POINTS + 4 <= GW_OUTLINE_POINTS)
            grown->count += gw_round_corner(at, from, to, distance, grown->at + grown->count);
    }
}

/* Keeps what has x within the limit, and turns it by a right angle. */
static void clip_and_turn(const loop *from, double limit, loop *to)
{
    to->count = 0;
    for (uint32_t i = 0; i < from->count && to->count + 2 <= GW_OUTLINE_POINTS; i++) {
        const gw_vec2 a = from->at[i];
        const gw_vec2 b = from->at[i + 1 < from->count ? i + 1 : 0];
        if (a.x <= limit)
            to->at[to->count++] = (gw_vec2){a.z, -a.x};
        if ((a.x <= limit) != (b.x <= limit)) {
            const double z = a.z + (b.z - a.z) * ((limit - a.x) / (b.x - a.x));
            to->at[to->count++] =
                (gw_vec2){GW_MIN(GW_MAX(z, GW_MIN(a.z, b.z)), GW_MAX(a.z, b.z)), -limit};
        }
    }
}

/* A cylinder is its centre. Returns whether all the points are on the lattice. */
static bool place_points(const gw_mesh_frame *frame, const gw_mesh_obstacle *obstacle, loop *points)
{
    const bool is_box = obstacle->shape == GW_SHAPE_BOX;
    const double x = is_box ? obstacle->width / 2 : 0;
    const double z = is_box ? obstacle->depth / 2 : 0;
    const double box[8] = {-x, -z, x, -z, x, z, -x, z};
    const double *given = obstacle->shape == GW_SHAPE_OUTLINE ? obstacle->points : box;
    points->count = given == box ? 4 : (uint32_t)obstacle->point_count;
    const lane_turn turn = lane_sincos(obstacle->yaw);
    bool whole = true;
    for (size_t i = 0; i < points->count; i++) {
        const double along = given[2 * i] * turn.cosine + given[2 * i + 1] * turn.sine;
        const double across = given[2 * i + 1] * turn.cosine - given[2 * i] * turn.sine;
        const gw_vec2 at = {(obstacle->base.x - frame->low.x + along) / frame->unit,
                            (obstacle->base.z - frame->low.z + across) / frame->unit};
        whole &= at.x == floor(at.x) && at.z == floor(at.z);
        points->at[i] = at;
    }
    return whole;
}

uint32_t gw_obstacle_outline(const gw_mesh_frame *frame, const gw_mesh_obstacle *obstacle,
                             gw_xz outline[GW_OUTLINE_POINTS])
{
    loop points;
    loop hull;
    const bool whole = place_points(frame, obstacle, &points);
    take_hull(&points, false, &hull);
    double distance = ((obstacle->shape == GW_SHAPE_CYLINDER ? obstacle->radius : 0) +
                       (obstacle->area ? 0 : frame->radius)) /
                      frame->unit;
    /* The margin also shuts the seam between two obstacles that touch. */
    if (!obstacle->area && (distance > 0 || !whole || hull.count < 3))
        distance += GW_ROUNDING_MARGIN;
    grow(&hull, distance, &points);
    for (int i = 0; i < 2; i++) {
        const double limit = (i ? 0 : GW_LATTICE) + GW_LATTICE_MARGIN / 2.0;
        clip_and_turn(&points, limit, &hull);
        clip_and_turn(&hull, limit, &points);
    }
    for (uint32_t i = 0; i < points.count; i++) {
        const gw_xz at = gw_vec2_rounded(points.at[i]);
        points.at[i] = (gw_vec2){at.x, at.z};
    }
    take_hull(&points, true, &hull);
    for (uint32_t i = 0; i < hull.count; i++)
        outline[i] = gw_vec2_rounded(hull.at[i]);
    return hull.count < 3 ? 0 : hull.count;
}
