/* One step of the attitude filter, after Laidig and Seel, "VQF: Highly accurate IMU orientation
 * estimation with bias estimation and magnetic disturbance rejection" (2023). The gyroscope carries
 * the attitude along. Acceleration is averaged in the world's axes, where the share of motion
 * cancels because speed is bounded, and the world is then turned so that the average points up. */
#ifndef GW_CORE_IMU_ATTITUDE_KERNEL_H
#define GW_CORE_IMU_ATTITUDE_KERNEL_H

#include "core/imu/attitude_bias_kernel.h"

/* A weaker force, in m/s^2, is free fall or a missing sample, and says nothing of gravity. */
#define ATTITUDE_LEAST_FORCE 0.5F

/* Seconds after which the slowest filter allowed has long settled. */
#define ATTITUDE_MAX_AGE 1e3F

/* The world's axes as the sensor sees them: the rows of a unit quaternion's matrix. */
typedef struct attitude_axes {
    vec3 x, y, z;
} attitude_axes;

GW_INLINE attitude_axes attitude_axes_of(quat q)
{
    const vec3 twice = vec_add(q.v, q.v);
    const vec3 w = vec_scale(twice, q.w);
    const vec3 x = vec_scale(twice, q.v.x);
    const lane yy = twice.y * q.v.y;
    const lane yz = twice.z * q.v.y;
    const lane zz = twice.z * q.v.z;
    attitude_axes axes;
    axes.x = vec_of(1 - (yy + zz), x.y - w.z, x.z + w.y);
    axes.y = vec_of(x.y + w.z, 1 - (x.x + zz), yz - w.x);
    axes.z = vec_of(x.z - w.y, yz + w.x, 1 - (x.x + yy));
    return axes;
}

/* Turns by the gyroscope. A sample stands for the whole time since the last, so the axes returned
 * for the accelerometer are those half way. The cross product is the coning term (Bortz 1971). */
GW_INLINE attitude_axes attitude_turn(const gw_attitude_plan *plan, attitude_state *s, vec3 rate)
{
    const vec3 coning = vec_cross(s->last_rate, rate);
    const vec3 angle = vec_mix(vec_sub(rate, s->bias), lane_of(plan->dt * 0.5F), coning,
                               lane_of(plan->dt * plan->dt * (1 / 24.0F)));
    const quat half_turn = rotation_by(angle);
    const quat half_way = quat_multiply(s->q, half_turn);
    s->q = quat_multiply(half_way, half_turn);
    return attitude_axes_of(half_way);
}

/* The low-pass x'' = stiffness (a - x) - damping x' by implicit Euler steps, which are stable for
 * any dt: x' becomes keep x' + pull (a - x). */
typedef struct attitude_gains {
    lane stiffness, keep, pull;
} attitude_gains;

/* While the filter is young, 6 / t^2 and 6 / t make it the mean of all samples so far, weighted by
 * a parabola. That is 0 at both ends, so the speed at the start does not tilt it. */
GW_INLINE attitude_gains attitude_gains_at(const gw_attitude_plan *plan, lane age)
{
    const lane per_age = 1 / lane_max(age, lane_of(1e-6F));
    const lane stiffness = lane_max(6 * per_age * per_age, lane_of(plan->stiffness));
    const lane damping = lane_max(6 * per_age, lane_of(plan->damping));
    attitude_gains gains;
    gains.stiffness = stiffness;
    gains.keep = 1 / (1 + (damping + stiffness * plan->dt) * plan->dt);
    gains.pull = gains.keep * stiffness * plan->dt;
    return gains;
}

/* Sends an error in the bias through the same filter. It leans gravity by `push` a step. */
GW_INLINE void attitude_follow(const gw_attitude_plan *plan, attitude_gains gains, vec3 push,
                               attitude_effect *effect)
{
    const vec3 lean = vec_add(effect->lean, push);
    effect->drift = vec_mix(effect->drift, gains.keep, lean, gains.pull);
    effect->lean = vec_sub(lean, vec_scale(effect->drift, lane_of(plan->dt)));
}

/* Turns the world about a level axis, so that `gravity` points up. */
GW_INLINE void attitude_set_upright(attitude_state *s, vec3 gravity)
{
    s->gravity = lane_sqrt(vec_dot(gravity, gravity));
    /* Straight down, any level axis serves. With no gravity at all, nothing turns. */
    const lane_mask none = lane_less(s->gravity, lane_of(1e-6F));
    const lane w = lane_select(none, lane_of(1), s->gravity + gravity.z);
    const lane x = lane_select(lane_less(w, s->gravity * 1e-6F), s->gravity, gravity.y);
    const lane y = -gravity.x;

    const quat q = s->q;
    const quat turned =
        quat_of(w * q.w - (x * q.v.x + y * q.v.y),
                vec_of(w * q.v.x + (x * q.w + y * q.v.z), w * q.v.y + (y * q.w - x * q.v.z),
                       w * q.v.z + (x * q.v.y - y * q.v.x)));
    const lane scale = 1 / lane_sqrt(quat_length_squared(turned));
    s->q = quat_scale(turned, scale);
    s->drift = quat_rotate(quat_of(w * scale, vec_of(x * scale, y * scale, lane_of(0))), s->drift);
}

GW_INLINE void attitude_start(attitude_state *s, lane_mask fresh, lane variance)
{
    s->q.w = lane_select(fresh, lane_of(1), s->q.w);
    s->covariance.diagonal =
        vec_select(fresh, vec_of(variance, variance, variance), s->covariance.diagonal);
}

GW_INLINE void attitude_advance(const gw_attitude_plan *plan, attitude_state *s, lane_mask fresh,
                                vec3 rate, vec3 force)
{
    const attitude_axes axes = attitude_turn(plan, s, rate);

    const lane_mask seen =
        lane_less(lane_of(ATTITUDE_LEAST_FORCE * ATTITUDE_LEAST_FORCE), vec_dot(force, force));
    const lane_mask first = lane_equal(s->gravity, lane_of(0));
    const vec3 excess = vec_select(
        seen,
        vec_of(vec_dot(axes.x, force), vec_dot(axes.y, force), vec_dot(axes.z, force) - s->gravity),
        vec_zero());
    s->age = lane_min(lane_add_if(seen, s->age, lane_of(plan->dt)), lane_of(ATTITUDE_MAX_AGE));
    attitude_gains gains = attitude_gains_at(plan, s->age);
    gains.pull = lane_select(mask_and_not(seen, first), gains.pull, lane_of(0));
    s->drift = vec_mix(s->drift, gains.keep, excess, gains.pull);
    vec3 gravity = vec_select(first, excess, vec_scale(s->drift, lane_of(plan->dt)));
    gravity.z += s->gravity;

    const lane push =
        lane_select(mask_and_not(seen, first), lane_of(ATTITUDE_G * plan->dt), lane_of(0));
    attitude_follow(plan, gains, vec_scale(axes.y, push), &s->along_x);
    attitude_follow(plan, gains, vec_scale(axes.x, -push), &s->along_y);
    attitude_rest rest;
    const lane_mask resting = attitude_watch(plan, s, fresh, rate, force, &rest);
    s->last_rate = rate;
    const vec3 change = attitude_learn(plan, s, gains.stiffness, excess, seen, resting, rest);
    gravity.x += vec_dot(s->along_x.lean, change);
    gravity.y += vec_dot(s->along_y.lean, change);
    s->drift.x -= vec_dot(s->along_x.drift, change);
    s->drift.y -= vec_dot(s->along_y.drift, change);
    attitude_set_upright(s, gravity);
}

/* Where a sample's numbers are: three from the gyroscope, then the accelerometer, then the
 * calibration if there is one. */
#define ATTITUDE_FORCE_AT 3
#define ATTITUDE_CALIBRATION_AT 6
#define ATTITUDE_SAMPLE_NUMBERS 9

/* Fills `after` from the ATTITUDE_NUMBERS of `before` and a sample. Returns where that may be
 * stored; elsewhere the filter has failed. */
GW_INLINE lane_mask attitude_update(const gw_attitude_plan *plan, const lane *before,
                                    const lane *sample, int calibrated, lane *after)
{
    vec3 rate = attitude_get(sample);
    const vec3 force = attitude_get(sample + ATTITUDE_FORCE_AT);
    attitude_state s = attitude_unpack(before);
    const lane_mask state_sound =
        mask_and(attitude_is_bounded(before, ATTITUDE_NUMBERS), attitude_is_possible(&s));
    const lane_mask fresh = attitude_is_fresh(&s);
    attitude_start(&s, fresh,
                   lane_of(calibrated ? plan->calibrated_variance : plan->first_variance));
    if (calibrated) { /* the filter works on what that leaves */
        const vec3 stored = attitude_get(sample + ATTITUDE_CALIBRATION_AT);
        rate = vec_sub(rate, stored);
        s.bias = vec_select(fresh, vec_zero(), vec_sub(s.bias, stored));
    }
    const lane_mask sample_sound = mask_and(
        lane_at_most(vec_dot(rate, rate), lane_of(ATTITUDE_MAX_RATE * ATTITUDE_MAX_RATE)),
        lane_at_most(vec_dot(force, force), lane_of(ATTITUDE_MAX_FORCE * ATTITUDE_MAX_FORCE)));
    attitude_advance(plan, &s, fresh, rate, force);
    if (calibrated)
        s.bias = vec_add(s.bias, attitude_get(sample + ATTITUDE_CALIBRATION_AT));
    attitude_pack(&s, after);
    return mask_and(mask_and(sample_sound, state_sound),
                    attitude_is_bounded(after, ATTITUDE_NUMBERS));
}

#endif
