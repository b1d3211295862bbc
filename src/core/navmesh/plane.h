/* The lattice on which a mesh's vertices lie. Side tests on it are exact, so no search needs a
 * tolerance. "Left" and "anticlockwise" are meant with x to the right and z up the page, which is
 * the mirror image of the view from above. */
#ifndef GW_CORE_NAVMESH_PLANE_H
#define GW_CORE_NAVMESH_PLANE_H

#include "core/base/compiler.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* A mesh lies within 0 to GW_LATTICE. The tests also hold for points GW_LATTICE_MARGIN outside. */
#define GW_LATTICE (INT32_C(1) << 30)
#define GW_LATTICE_MARGIN (INT32_C(1) << 28)

typedef struct gw_xz {
    int32_t x, z;
} gw_xz;

/* A point or a direction that need not be on the lattice. */
typedef struct gw_vec2 {
    double x, z;
} gw_vec2;

/* With its edges. */
typedef struct gw_xz_box {
    gw_xz low, high;
} gw_xz_box;

#define GW_WHOLE_LATTICE ((gw_xz_box){{0, 0}, {GW_LATTICE, GW_LATTICE}})

GW_INLINE bool gw_xz_equal(gw_xz a, gw_xz b)
{
    return a.x == b.x && a.z == b.z;
}

GW_INLINE uint64_t gw_xz_key(gw_xz a)
{
    return (uint64_t)(uint32_t)a.x << 32 | (uint32_t)a.z;
}

/* Twice the triangle's area: above 0 if c is left of the line from a to b. */
GW_INLINE int64_t gw_xz_cross(gw_xz a, gw_xz b, gw_xz c)
{
    return (int64_t)(b.x - a.x) * (c.z - a.z) - (int64_t)(b.z - a.z) * (c.x - a.x);
}

/* Of b and c, from a. */
GW_INLINE int64_t gw_xz_dot(gw_xz a, gw_xz b, gw_xz c)
{
    return (int64_t)(b.x - a.x) * (c.x - a.x) + (int64_t)(b.z - a.z) * (c.z - a.z);
}

GW_INLINE int64_t gw_xz_squared_distance(gw_xz a, gw_xz b)
{
    return gw_xz_dot(a, b, b);
}

GW_INLINE double gw_xz_distance(gw_xz a, gw_xz b)
{
    return sqrt((double)gw_xz_squared_distance(a, b));
}

/* A direction, and the cross and dot products of two. */

GW_INLINE gw_xz gw_xz_from(gw_xz origin, gw_xz point)
{
    return (gw_xz){point.x - origin.x, point.z - origin.z};
}

GW_INLINE int64_t gw_xz_turn(gw_xz a, gw_xz b)
{
    return gw_xz_cross((gw_xz){0, 0}, a, b);
}

GW_INLINE int64_t gw_xz_along(gw_xz a, gw_xz b)
{
    return gw_xz_dot((gw_xz){0, 0}, a, b);
}

GW_INLINE gw_xz_box gw_xz_box_with(gw_xz_box box, gw_xz a)
{
    return (gw_xz_box){{GW_MIN(box.low.x, a.x), GW_MIN(box.low.z, a.z)},
                       {GW_MAX(box.high.x, a.x), GW_MAX(box.high.z, a.z)}};
}

GW_INLINE bool gw_xz_boxes_meet(gw_xz_box a, gw_xz_box b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

GW_INLINE bool gw_box_holds(gw_xz_box box, gw_xz at)
{
    return gw_xz_boxes_meet(box, (gw_xz_box){at, at});
}

GW_INLINE gw_xz_box gw_segment_box(gw_xz a, gw_xz b)
{
    return gw_xz_box_with((gw_xz_box){a, a}, b);
}

GW_INLINE gw_xz_box gw_box_union(gw_xz_box a, gw_xz_box b)
{
    return gw_xz_box_with(gw_xz_box_with(a, b.low), b.high);
}

/* For boxes that meet. */
GW_INLINE gw_xz_box gw_box_within(gw_xz_box a, gw_xz_box b)
{
    return (gw_xz_box){{GW_MAX(a.low.x, b.low.x), GW_MAX(a.low.z, b.low.z)},
                       {GW_MIN(a.high.x, b.high.x), GW_MIN(a.high.z, b.high.z)}};
}

GW_INLINE gw_xz_box gw_box_grown(gw_xz_box box, int32_t by)
{
    return (gw_xz_box){{box.low.x - by, box.low.z - by}, {box.high.x + by, box.high.z + by}};
}

#endif
