/* A set of lattice points that finds those near a segment, and the tests of snap rounding. */
#ifndef GW_CORE_NAVMESH_POINTS_H
#define GW_CORE_NAVMESH_POINTS_H

#include "core/base/array.h"
#include "core/navmesh/plane.h"

/* Where a job gets its memory, and says why it failed. */
typedef struct gw_memory {
    const gw_allocator *allocator;
    gw_message *why;
} gw_memory;

#define GW_RESERVE(memory, list, total)                                                            \
    GW_LIST_RESERVE(list, total, (memory).allocator, (memory).why)

/* Adds an item to a list, and yields a status. */
#define GW_APPEND(memory, list, ...)                                                               \
    (GW_RESERVE(memory, list, (uint64_t)(list).count + 1) == GW_OK                                 \
         ? ((list).items[(list).count++] = (__VA_ARGS__), (gw_status)GW_OK)                        \
         : (gw_status)GW_OUT_OF_MEMORY)

/* Start from zeros. Add to `at`, and then index it. */
typedef struct gw_points {
    GW_LIST(gw_xz) at;
    GW_LIST(gw_xz_box) boxes; /* a heap, over runs of `at` */
    GW_LIST(gw_keyed) near;   /* what gw_points_near found */
} gw_points;

/* Orders points so that those which are close in the order are close in the plane (Morton 1966). */
uint64_t gw_xz_morton(gw_xz at);

/* Sorts the points in that order, and drops repeats. */
gw_status gw_points_index(gw_points *points, gw_memory memory);

/* The number of one that is there. */
uint32_t gw_points_find(const gw_points *points, gw_xz at);

/* Lists the points within `reach` of the segment along x and z, with their numbers as items. */
gw_status gw_points_near(gw_points *points, gw_xz a, gw_xz b, int32_t reach, gw_memory memory);

void gw_points_release(gw_points *points, const gw_allocator *allocator);

/* The most that gw_xz_cross(a, b, c) changes when c moves by 1 along both x and z. */
GW_INLINE int64_t gw_segment_span(gw_xz a, gw_xz b)
{
    return (int64_t)GW_MAX(a.x - b.x, b.x - a.x) + GW_MAX(a.z - b.z, b.z - a.z);
}

/* Whether some place on the segment rounds to the point. Halves round up. */
GW_INLINE bool gw_segment_passes(gw_xz a, gw_xz b, gw_xz at)
{
    if (!gw_box_holds(gw_segment_box(a, b), at))
        return false;
    const int64_t twice = 2 * gw_xz_cross(a, b, at);
    return GW_MAX(twice, -twice) < gw_segment_span(a, b) ||
           twice == (int64_t)(b.x - a.x) - (b.z - a.z);
}

/* Whether two segments cross, away from their ends. If so it gives the place, rounded exactly. */
bool gw_segments_cross(gw_xz a, gw_xz b, gw_xz c, gw_xz d, gw_xz *at);

#endif
