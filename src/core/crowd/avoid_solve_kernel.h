/* The linear program of avoidance, in the plane of velocities. */
#ifndef GW_CORE_CROWD_AVOID_SOLVE_KERNEL_H
#define GW_CORE_CROWD_AVOID_SOLVE_KERNEL_H

#include "core/crowd/avoid_guard_kernel.h"

#define AVOID_ROUNDS 8       /* the guard has the last word on a program that needs more */
#define AVOID_PARALLEL 1e-5F /* the sine of an angle between lines that is taken for 0 */

/* avoid_lanes.h has faster forms of these. A `most` is not below 0, and nothing is NaN. */
#ifndef avoid_same
#define avoid_same(a, b) lane_equal(lane_from_int((a) ^ (b)), lane_of(0))
#define avoid_only_if(which, value) lane_select(which, value, lane_of(0))
#define avoid_exceeds(value, most) lane_less(most, value)
#define avoid_raise(most, value) lane_max(value, most)
#endif

/* The velocities v with (x, y) . v <= limit. (x, y) has length 1. */
typedef struct avoid_plane {
    lane x, y, limit;
} avoid_plane;

/* The half-plane that a velocity breaks most; of equals, the first. Returns by how much. */
GW_INLINE lane avoid_worst(const avoid_plane *planes, uint32_t count, const lane *v,
                           avoid_plane *worst)
{
    lane most = lane_of(0);
    worst->x = worst->y = worst->limit = lane_of(0);
    for (uint32_t i = 0; i < count; i++) {
        const avoid_plane *plane = &planes[i];
        const lane excess = avoid_dot(plane->x, plane->y, v[0], v[1]) - plane->limit;
        const lane_mask worse = avoid_exceeds(excess, most);
        most = avoid_raise(most, excess);
        worst->x = lane_select(worse, plane->x, worst->x);
        worst->y = lane_select(worse, plane->y, worst->y);
        worst->limit = lane_select(worse, plane->limit, worst->limit);
    }
    return most;
}

/* In the lanes `which`, finds the velocity nearest to `wanted` within the top speed and the
 * half-planes. It adds one at a time (Seidel 1991), and each lane takes that which it breaks most,
 * so a few rounds do for all. Returns the lanes that have none. */
GW_INLINE lane_mask avoid_nearest_allowed(const avoid_plane *planes, uint32_t count, lane speed,
                                          const lane *wanted, lane_mask which, lane *velocity)
{
    const lane slack = speed * AVOID_SLACK;
    lane v[2] = {lane_select(which, wanted[0], velocity[0]),
                 lane_select(which, wanted[1], velocity[1])};
    lane_mask failed = lane_less(lane_of(0), lane_of(0));
    avoid_plane lines[AVOID_ROUNDS];
    for (uint32_t i = 0; i < AVOID_ROUNDS && mask_bits(which); i++) {
        avoid_plane line;
        which =
            mask_and(which, lane_less(slack * (real)0.25, avoid_worst(planes, count, v, &line)));
        if (!mask_bits(which))
            break;
        lines[i] = line;
        /* The answer is on this line, at limit * (x, y) + t * (-y, x). */
        const lane chord = speed * speed - line.limit * line.limit;
        lane_mask none = lane_less(chord, lane_of(0));
        const lane reach = lane_sqrt(lane_max(chord, lane_of(0)));
        lane most = speed;
        lane least = lane_of(0) - speed;
        for (uint32_t j = 0; j < i; j++) {
            const avoid_plane *earlier = &lines[j];
            const lane slope = earlier->y * line.x - earlier->x * line.y;
            const lane room =
                earlier->limit - line.limit * avoid_dot(earlier->x, earlier->y, line.x, line.y);
            const lane_mask rises = lane_less(lane_of(AVOID_PARALLEL), slope);
            const lane_mask falls = lane_less(slope, lane_of(-AVOID_PARALLEL));
            const lane t = room / slope;
            most = lane_select(rises, lane_min(most, t), most);
            least = lane_select(falls, lane_max(least, t), least);
            none = mask_or(
                none, mask_and_not(lane_less(room + slack, lane_of(0)), mask_or(rises, falls)));
        }
        most = lane_min(most, reach);
        least = lane_max(least, lane_of(0) - reach);
        failed = mask_or(failed, mask_and(which, mask_or(none, lane_less(most, least))));
        const lane nearest = wanted[1] * line.x - wanted[0] * line.y;
        const lane t = lane_min(lane_max(lane_min(nearest, most), least), speed);
        v[0] = lane_select(which, line.limit * line.x - t * line.y, v[0]);
        v[1] = lane_select(which, line.limit * line.y + t * line.x, v[1]);
        which = mask_and_not(which, failed);
    }
    velocity[0] = v[0];
    velocity[1] = v[1];
    return failed;
}

#endif
