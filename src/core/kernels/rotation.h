/* Vectors in space, and unit quaternions (Hamilton's) that turn body axes into world axes. */
#ifndef GW_CORE_KERNELS_ROTATION_H
#define GW_CORE_KERNELS_ROTATION_H

#include "core/kernels/functions.h"

typedef struct vec3 {
    lane x, y, z;
} vec3;

typedef struct quat {
    lane w;
    vec3 v;
} quat;

GW_INLINE vec3 vec_of(lane x, lane y, lane z)
{
    const vec3 made = {x, y, z};
    return made;
}

GW_INLINE vec3 vec_add(vec3 a, vec3 b)
{
    return vec_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

GW_INLINE vec3 vec_sub(vec3 a, vec3 b)
{
    return vec_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

GW_INLINE vec3 vec_scale(vec3 a, lane k)
{
    return vec_of(a.x * k, a.y * k, a.z * k);
}

/* a j + b k */
GW_INLINE vec3 vec_mix(vec3 a, lane j, vec3 b, lane k)
{
    return vec_add(vec_scale(a, j), vec_scale(b, k));
}

GW_INLINE lane vec_dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

GW_INLINE vec3 vec_cross(vec3 a, vec3 b)
{
    return vec_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

GW_INLINE vec3 vec_select(lane_mask which, vec3 yes, vec3 no)
{
    return vec_of(lane_select(which, yes.x, no.x), lane_select(which, yes.y, no.y),
                  lane_select(which, yes.z, no.z));
}

GW_INLINE vec3 vec_zero(void)
{
    return vec_of(lane_of(0), lane_of(0), lane_of(0));
}

GW_INLINE quat quat_of(lane w, vec3 v)
{
    const quat made = {w, v};
    return made;
}

GW_INLINE quat quat_identity(void)
{
    return quat_of(lane_of(1), vec_zero());
}

GW_INLINE quat quat_inverse(quat q)
{
    return quat_of(q.w, vec_of(-q.v.x, -q.v.y, -q.v.z));
}

GW_INLINE quat quat_scale(quat q, lane k)
{
    return quat_of(q.w * k, vec_scale(q.v, k));
}

GW_INLINE lane quat_length_squared(quat q)
{
    return q.w * q.w + vec_dot(q.v, q.v);
}

GW_INLINE quat quat_normalise(quat q)
{
    return quat_scale(q, 1 / lane_sqrt(quat_length_squared(q)));
}

/* Turns by b, then by a. */
GW_INLINE quat quat_multiply(quat a, quat b)
{
    return quat_of(a.w * b.w - vec_dot(a.v, b.v),
                   vec_add(vec_mix(b.v, a.w, a.v, b.w), vec_cross(a.v, b.v)));
}

/* For a quaternion of any length. `doubled` is its v, times 2 over its squared length. */
GW_INLINE vec3 quat_rotate_scaled(quat q, vec3 doubled, vec3 a)
{
    const vec3 twice = vec_cross(doubled, a);
    return vec_add(vec_add(a, vec_scale(twice, q.w)), vec_cross(q.v, twice));
}

GW_INLINE vec3 quat_rotate(quat q, vec3 a)
{
    return quat_rotate_scaled(q, vec_add(q.v, q.v), a);
}

/* A turn about the vector u, by its length in radians, which is within REAL_MAX_ANGLE. A turn whose
 * square is lost in rounding is given a harmless length. */
GW_INLINE quat rotation_by(vec3 u)
{
    const lane h = lane_sqrt(lane_max(lane_of(REAL_EPSILON * REAL_EPSILON), vec_dot(u, u)));
    const lane inverse = 1 / h;
    const lane_turn half_way = lane_sincos(h * REAL_CONSTANT(0.5));
    return quat_of(half_way.cosine, vec_scale(u, half_way.sine * inverse));
}

#endif
