/* One entity, by the dead-reckoning algorithms of DIS (IEEE 1278.1; Towers and Hines 1994). The
 * work comes in stages, in the order below, so that a loop can overlap the waits of several
 * entities. A stage that a form leaves out would have changed no bit of what is wanted. */
#ifndef GW_CORE_MOTION_RECKON_KERNEL_H
#define GW_CORE_MOTION_RECKON_KERNEL_H

#include "core/motion/reckon_shared.h"
#include "core/motion/turn_kernel.h"

/* One axis of an entity that keeps its acceleration for t seconds. */
GW_INLINE lane reckon_offset(lane velocity, lane acceleration, lane t, lane half_t)
{
    return (velocity + acceleration * half_t) * t;
}

GW_INLINE lane reckon_velocity(lane velocity, lane acceleration, lane t)
{
    return velocity + acceleration * t;
}

/* Time stops at the horizon. NaN stays NaN. */
GW_INLINE lane reckon_time(lane age, real horizon)
{
    return lane_min(lane_of(horizon), age);
}

/* By a sum, which needs no branch on one lane. */
GW_INLINE lane reckon_unless_stopped(lane velocity, lane age, real horizon)
{
    return lane_add_if(lane_at_most(age, lane_of(horizon)), lane_of(0), velocity);
}

/* What an entity's algorithm asks for. */
typedef struct reckon_rules {
    lane_mask unknown, moves, accelerates, rotates, body;
    lane_mask oriented; /* its orientation counts */
} reckon_rules;

typedef struct reckoning {
    /* Given; 0 where left out. Velocity, `euler` and `q` become the answers. */
    lane age;
    vec3 velocity, acceleration, spin, euler;
    quat q;

    vec3 offset; /* the answer to add to the position */
    lane poison; /* 0, or NaN if something that counts is not finite */
    lane_mask out_of_range;

    lane t;
    vec3 half_turn; /* spin times t / 2 */
    lane xx;        /* its squared length */
    half_angle turn;
    bearings pointing;
    vec3 tangents;
} reckoning;

GW_INLINE lane_mask is_one_of_two(lane number, real lower)
{
    return lane_within(number - (lower + REAL_CONSTANT(0.5)), 1);
}

GW_INLINE lane vec_poison(vec3 a)
{
    return 0 * a.x * a.y * a.z;
}

GW_INLINE reckon_rules reckon_rules_of(unsigned form, lane algorithm)
{
    const lane code = lane_select(lane_equal(algorithm, lane_of(0)), lane_of(4), algorithm);
    reckon_rules rules;
    rules.unknown = lane_less(lane_of(9), code);
    rules.moves = lane_less(lane_of(1), code);
    rules.accelerates = mask_or(is_one_of_two(code, 4), is_one_of_two(code, 8));
    rules.body = lane_less(lane_of(5), code);
    rules.oriented = lane_less(lane_of(form & RECKON_WANTS_ORIENTATION ? 0 : 5), code);
    rules.rotates =
        mask_and(rules.oriented, mask_or(is_one_of_two(code, 3), is_one_of_two(code, 7)));
    return rules;
}

/* Zeroes what the entity's algorithm does not use. */
GW_INLINE void reckon_begin(unsigned form, real horizon, const reckon_rules *rules, reckoning *e)
{
    e->out_of_range = rules->unknown;
    e->t = reckon_time(e->age, horizon);
    e->poison = lane_of(0);
    if (!are_all(rules->accelerates)) {
        e->velocity = vec_select(rules->moves, e->velocity, vec_zero());
        e->acceleration = vec_select(rules->accelerates, e->acceleration, vec_zero());
    }
    if (form & RECKON_ORIENTED)
        e->half_turn =
            vec_select(rules->rotates, vec_scale(e->spin, e->t * REAL_CONSTANT(0.5)), vec_zero());
}

/* Where a number is finite but outside its range. One that is not finite poisons the answer. */
GW_INLINE void reckon_refuse(const reckon_rules *rules, reckoning *e, lane poison,
                             lane_mask in_range)
{
    const lane_mask counts = mask_and(rules->oriented, lane_equal(poison, lane_of(0)));
    e->out_of_range = mask_or(e->out_of_range, mask_and_not(counts, in_range));
    e->poison = lane_add_if(rules->oriented, e->poison, poison);
}

/* Angles within pi need no check and no reduction. */
GW_INLINE void reckon_from_euler(const reckon_rules *rules, reckoning *e)
{
    const vec3 halved = vec_scale(e->euler, lane_of(REAL_CONSTANT(0.5)));
    if (are_all(
            mask_and(mask_and(is_near_zero(halved.x * halved.x), is_near_zero(halved.y * halved.y)),
                     is_near_zero(halved.z * halved.z)))) {
        e->q = quat_from_euler(scaled_sincos_near_zero(halved.x), scaled_sincos_near_zero(halved.y),
                               scaled_sincos_near_zero(halved.z));
        return;
    }
    const lane largest =
        lane_max(lane_max(lane_abs(e->euler.x), lane_abs(e->euler.y)), lane_abs(e->euler.z));
    reckon_refuse(rules, e, vec_poison(e->euler), lane_at_most(largest, lane_of(REAL_MAX_ANGLE)));
    e->q =
        quat_from_euler(scaled_sincos(halved.x), scaled_sincos(halved.y), scaled_sincos(halved.z));
}

/* Makes `q` the orientation at the stamp. This and the next need RECKON_ORIENTED. */
GW_INLINE void reckon_orient(unsigned form, const reckon_rules *rules, reckoning *e)
{
    if (form & RECKON_HAS_EULER) {
        reckon_from_euler(rules, e);
    } else if (form & RECKON_HAS_QUATERNION) {
        const lane length = quat_length_squared(e->q);
        reckon_refuse(
            rules, e, vec_poison(e->q.v) * e->q.w,
            mask_and(lane_less(lane_of(REAL_MIN / REAL_EPSILON), length), lane_is_finite(length)));
        e->q = quat_normalise(e->q);
    } else {
        e->q = quat_identity();
    }
}

GW_INLINE void reckon_turn(const reckon_rules *rules, reckoning *e)
{
    e->xx = vec_dot(e->half_turn, e->half_turn);
    if (are_all(is_near_zero(e->xx))) {
        e->turn = half_angle_near_zero(e->xx);
        return;
    }
    e->turn = half_angle_of(e->xx);
    reckon_refuse(rules, e, vec_poison(e->half_turn),
                  lane_at_most(e->xx, lane_of(REAL_MAX_ANGLE * REAL_MAX_ANGLE / 4)));
}

/* The integral of V + A t along a body that turns through 2 x, in the axes that it started with:
 * t (a + x cross b + x (x . c)), where a, b and c each mix V and H = A t / 2. Written in the terms
 * of half_angle, no weight cancels at small x. */
GW_INLINE vec3 body_offset(const reckoning *e)
{
    const vec3 x = e->half_turn;
    const vec3 V = e->velocity;
    const vec3 H = vec_scale(e->acceleration, e->t * REAL_CONSTANT(0.5));
    const half_angle turn = e->turn;
    const lane ss = turn.sinc * turn.sinc;
    const lane sc = turn.sinc * turn.cosine;
    const lane cg = turn.cosine * turn.gap;
    const lane scale = e->t / (turn.cosine * turn.cosine + e->xx * ss);
    const vec3 a = vec_mix(V, sc, H, sc + sc - ss);
    const vec3 b = vec_mix(V, ss, H, ss + cg);
    const lane c = vec_dot(x, V) * (ss - cg) + vec_dot(x, H) * (ss + turn.gap * e->xx * turn.gap);
    return vec_scale(vec_add(vec_add(a, vec_scale(x, c)), vec_cross(x, b)), scale);
}

GW_INLINE vec3 in_world_axes(quat q, vec3 a)
{
    return quat_rotate_scaled(q, vec_scale(q.v, 2 / quat_length_squared(q)), a);
}

/* Gives `offset` in the algorithm's own axes. */
GW_INLINE void reckon_move(unsigned form, const reckon_rules *rules, reckoning *e)
{
    const vec3 V = e->velocity;
    const vec3 A = e->acceleration;
    const lane half_t = e->t * REAL_CONSTANT(0.5);
    e->offset = form & RECKON_MAY_USE_BODY && mask_bits(rules->body) ? body_offset(e) : vec_zero();
    if (!are_all(rules->body))
        e->offset = vec_select(rules->body, e->offset,
                               vec_of(reckon_offset(V.x, A.x, e->t, half_t),
                                      reckon_offset(V.y, A.y, e->t, half_t),
                                      reckon_offset(V.z, A.z, e->t, half_t)));
}

/* Gives `offset` and `velocity` in world axes, and turns `q`. */
GW_INLINE void reckon_arrive(unsigned form, real horizon, const reckon_rules *rules, reckoning *e)
{
    const int body = form & RECKON_MAY_USE_BODY && mask_bits(rules->body);
    if (body) {
        const vec3 turned = in_world_axes(e->q, e->offset);
        e->offset = are_all(rules->body) ? turned : vec_select(rules->body, turned, e->offset);
    }
    if (form & RECKON_ORIENTED)
        e->q = quat_multiply(e->q, quat_of(e->turn.cosine, vec_scale(e->half_turn, e->turn.sinc)));
    if (!(form & RECKON_WANTS_VELOCITY))
        return;
    const vec3 V = e->velocity;
    const vec3 A = e->acceleration;
    vec3 now = vec_of(reckon_velocity(V.x, A.x, e->t), reckon_velocity(V.y, A.y, e->t),
                      reckon_velocity(V.z, A.z, e->t));
    if (body)
        now = vec_select(rules->body, in_world_axes(e->q, now), now);
    e->velocity = vec_of(reckon_unless_stopped(now.x, e->age, horizon),
                         reckon_unless_stopped(now.y, e->age, horizon),
                         reckon_unless_stopped(now.z, e->age, horizon));
    e->poison += vec_poison(e->velocity);
}

GW_INLINE vec3 vec_flush(vec3 a)
{
    return vec_of(lane_flush(a.x), lane_flush(a.y), lane_flush(a.z));
}

/* These three give `euler`, for RECKON_WANTS_EULER. */
GW_INLINE void reckon_bearings(reckoning *e)
{
    e->pointing = bearings_of(e->q);
}

GW_INLINE void reckon_tangents(reckoning *e)
{
    e->tangents = quarter_tangents(&e->pointing);
}

GW_INLINE void reckon_angles(unsigned form, reckoning *e)
{
    vec3 angles = euler_of(&e->pointing, e->tangents);
    if (form & RECKON_HAS_EULER)
        angles = vec_select(lane_less(e->xx, lane_of(REAL_MIN)), e->euler, angles);
    e->euler = vec_flush(angles);
}

/* For RECKON_WANTS_QUATERNION. */
GW_INLINE void reckon_quaternion(reckoning *e)
{
    const quat unit = quat_normalise(e->q);
    e->q = quat_of(lane_flush(unit.w), vec_flush(unit.v));
}

#endif
