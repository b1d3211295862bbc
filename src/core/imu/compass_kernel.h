/* The heading, from a magnetometer. The attitude filter's world turns slowly about the vertical,
 * and a Kalman filter of two states follows that angle and its rate. As in Laidig and Seel (2023),
 * the field never reaches the inclination or the bias, and it is judged by its strength and dip. */
#ifndef GW_CORE_IMU_COMPASS_KERNEL_H
#define GW_CORE_IMU_COMPASS_KERNEL_H

#include "core/imu/attitude_kernel.h"

#define COMPASS_NUMBERS 20

/* A calibrated sensor indoors reads the earth's field to about a microtesla, a fiftieth of it. Such
 * an error lasts for seconds, so it takes twice those to average it once. */
#define COMPASS_ERROR 0.02F
#define COMPASS_ERROR_TIME 10.0F

/* Seconds by which a magnetometer may trail the gyroscope: one sample at its usual 100 Hz. */
#define COMPASS_LATENCY 0.01F

/* A gyroscope's scale and axes are true to half a per cent, and a swing lasts about a second. */
#define COMPASS_SCALE_NOISE (0.005F * 0.005F)

/* The doubt about the vertical bias is renewed in this many seconds, as the sensor's axes move. */
#define COMPASS_RENEWAL_TIME 30.0F

/* These follow VQF's. A field is disturbed if it is a tenth off. A new one is believed once it
 * has held for 20 s while the sensor turns at 20 degrees a second, or for three times as long. */
#define COMPASS_DISTURBED 0.1F
#define COMPASS_NEW_TIME 20.0F
#define COMPASS_TURNING 0.35F
#define COMPASS_STILL_PACE (1 / 3.0F)

/* Seconds: that the quick and the slow mean look back; that a disturbance takes to fade; that the
 * start lasts, while the inclination settles; and the most that one sample stands for. */
#define COMPASS_QUICK_TIME 0.05F
#define COMPASS_SLOW_TIME 2.0F
#define COMPASS_FADE_TIME 0.5F
#define COMPASS_START_TIME 3.0F
#define COMPASS_LONGEST_SAMPLE 1.0F

/* The doubt about the rate, in rad/s, once the gyroscope has been caught out. */
#define COMPASS_LOST_RATE 0.02F

/* The strongest and weakest field, which leave room for any unit from teslas to nanoteslas. */
#define COMPASS_MAX_FIELD 1e8F
#define COMPASS_MIN_FIELD 1e-8F

typedef struct compass_state {
    lane half_angle; /* half the angle from the attitude filter's world to the true one */
    lane rate;       /* of the whole angle */
    lane P_angle, P_both, P_rate;
    lane bias_variance; /* the attitude filter's along the vertical, a step ago */
    vec3 quick, slow;   /* means of the field, in the attitude filter's world */
    lane north, up;     /* the undisturbed field */
    lane misfit;        /* the recent peak of the squared departure from it, as a share */
    lane doubted;       /* seconds of evidence for the slow mean as a new field */
    lane age, waited;   /* seconds since the first sample and the last */
    lane disturbed;     /* 1 if the last sample was left out */
} compass_state;

GW_INLINE compass_state compass_unpack(const lane *from)
{
    const compass_state c = {from[0],
                             from[1],
                             from[2],
                             from[3],
                             from[4],
                             from[5],
                             attitude_get(from + 6),
                             attitude_get(from + 9),
                             from[12],
                             from[13],
                             from[14],
                             from[15],
                             from[16],
                             from[17],
                             from[18]};
    return c;
}

#define COMPASS_DISTURBED_AT 18

GW_INLINE void compass_pack(const compass_state *c, lane *to)
{
    attitude_put(vec_of(c->half_angle, c->rate, c->P_angle), to);
    attitude_put(vec_of(c->P_both, c->P_rate, c->bias_variance), to + 3);
    attitude_put(c->quick, to + 6);
    attitude_put(c->slow, to + 9);
    attitude_put(vec_of(c->north, c->up, c->misfit), to + 12);
    attitude_put(vec_of(c->doubted, c->age, c->waited), to + 15);
    to[COMPASS_DISTURBED_AT] = c->disturbed;
    to[19] = lane_of(0); /* spare */
}

/* Whatever the attitude filter learns of its bias takes as much away from the rate left here. */
GW_INLINE void compass_predict(const gw_attitude_plan *plan, compass_state *c, lane bias_variance,
                               lane spin)
{
    const lane dt = lane_of(plan->dt);
    const lane kept = lane_select(lane_less(bias_variance, c->bias_variance),
                                  bias_variance / c->bias_variance, lane_of(1));
    const lane learnt = (1 - kept) * lane_min(c->P_rate, c->bias_variance);
    const lane share = 1 - learnt * lane_inverse_or_zero(c->P_rate);
    c->bias_variance = bias_variance;
    c->rate *= share;
    c->P_both *= share;
    c->P_rate *= share;

    c->half_angle += c->rate * dt * 0.5F;
    c->P_angle += dt * (c->P_both + c->P_both + dt * c->P_rate +
                        (ATTITUDE_REST_NOISE + COMPASS_SCALE_NOISE * spin));
    c->P_both += dt * c->P_rate;
    c->P_rate += plan->variance_growth + bias_variance * dt * (1 / COMPASS_RENEWAL_TIME);

    /* With no field for long, the heading is simply unknown. */
    const lane_mask unknown = lane_less(lane_of(10), c->P_angle);
    c->P_angle = lane_select(unknown, lane_of(10), c->P_angle);
    c->P_both = lane_select(unknown, lane_of(0), c->P_both);
}

/* `weight` is 1 / the measurement's variance, or 0 to leave it out. */
GW_INLINE void compass_correct(compass_state *c, lane innovation, lane weight)
{
    const lane left = 1 / (1 + c->P_angle * weight);
    const lane gain = c->P_both * weight * left;
    c->half_angle += c->P_angle * weight * left * innovation * 0.5F;
    c->rate = lane_clamp(c->rate + gain * innovation, -1, 1);
    c->P_rate = lane_max(c->P_rate - gain * c->P_both, lane_of(0));
    c->P_angle *= left;
    c->P_both *= left;
}

GW_INLINE lane compass_level(vec3 field)
{
    return lane_sqrt(field.x * field.x + field.y * field.y);
}

/* How far a field is from the undisturbed one, squared, whatever its bearing. */
GW_INLINE lane compass_departure(const compass_state *c, vec3 field)
{
    const lane north = compass_level(field) - c->north;
    return north * north + (field.z - c->up) * (field.z - c->up);
}

/* The angle that would bring the field's level part to the north, less the filter's. */
GW_INLINE lane compass_innovation(const compass_state *c, vec3 field)
{
    return lane_wrap(lane_atan2(field.x, field.y) - (c->half_angle + c->half_angle));
}

/* Takes a sample, in the attitude filter's world, that stands for `time` seconds. */
GW_INLINE void compass_measure(compass_state *c, vec3 field, lane time, lane spin)
{
    const lane zero = lane_of(0);
    const lane one = lane_of(1);
    const lane_mask first = lane_equal(c->north * c->north + c->up * c->up, zero);
    const lane_mask young = mask_or(first, lane_less(c->age, lane_of(COMPASS_START_TIME)));
    const lane strength = lane_max(c->north * c->north + c->up * c->up,
                                   lane_of(COMPASS_MIN_FIELD * COMPASS_MIN_FIELD));
    const lane per_strength = 1 / strength;

    /* A spike is cut down to three times the usual field, so that the means soon forget it. */
    const lane cut = lane_sqrt(lane_min(9 * strength / vec_dot(field, field), one));
    field = vec_scale(field, lane_select(young, one, cut));
    const lane memory = lane_min(c->age * (1 / 3.0F), lane_of(COMPASS_SLOW_TIME));
    const lane slow_share = lane_select(first, one, time / (time + memory + 1e-6F));
    const lane quick_share = lane_max(time / (time + COMPASS_QUICK_TIME), slow_share);
    c->quick = vec_add(c->quick, vec_scale(vec_sub(field, c->quick), quick_share));
    c->slow = vec_add(c->slow, vec_scale(vec_sub(field, c->slow), slow_share));
    c->age = lane_min(c->age + time, lane_of(ATTITUDE_MAX_AGE));

    /* A disturbance has about as much across the field, where it turns the heading unseen, as along
     * each of the two directions in which it shows. The steeper the dip, the more that costs. */
    c->misfit = lane_max(lane_min(compass_departure(c, c->quick) * per_strength, one),
                         c->misfit * (COMPASS_FADE_TIME / (COMPASS_FADE_TIME + time + time)));
    const lane leverage = strength / lane_max(c->north * c->north, strength * 1e-6F);
    const lane usual =
        (COMPASS_ERROR * COMPASS_ERROR + COMPASS_LATENCY * COMPASS_LATENCY * spin) * leverage;
    const lane variance = usual + c->misfit * 0.5F * leverage;
    const lane innovation = compass_innovation(c, c->quick);
    const lane_mask fits =
        mask_and(lane_less(c->misfit, lane_of(COMPASS_DISTURBED * COMPASS_DISTURBED)),
                 lane_less(innovation * innovation, 9 * (usual + c->P_angle)));
    const lane used = lane_select(mask_and_not(fits, young), time, zero);
    compass_correct(c, innovation, used / (variance * COMPASS_ERROR_TIME));
    const lane follow = used / (used + COMPASS_NEW_TIME);
    c->north += (compass_level(c->quick) - c->north) * follow;
    c->up += (c->quick.z - c->up) * follow;

    /* A field that differs only in its bearing is more likely a turn that the gyroscope missed. */
    const vec3 change = vec_sub(c->quick, c->slow);
    const lane_mask steady =
        lane_less(vec_dot(change, change),
                  vec_dot(c->slow, c->slow) * (COMPASS_DISTURBED * COMPASS_DISTURBED));
    const lane_mask alike = lane_less(compass_departure(c, c->slow) * per_strength,
                                      lane_of(COMPASS_ERROR * COMPASS_ERROR));
    const lane_mask turning = lane_less(lane_of(COMPASS_TURNING * COMPASS_TURNING), spin);
    const lane pace =
        lane_select(alike, lane_of(2), lane_select(turning, one, lane_of(COMPASS_STILL_PACE)));
    c->doubted =
        lane_max(c->doubted + time * lane_select(mask_and_not(steady, fits), pace, -one), zero);

    const lane_mask anew = mask_or(young, lane_less(lane_of(COMPASS_NEW_TIME), c->doubted));
    c->disturbed = lane_select(mask_or(fits, anew), zero, one);
    if (!mask_bits(anew))
        return;
    const lane lost = lane_select(mask_and_not(alike, young),
                                  lane_of(COMPASS_LOST_RATE * COMPASS_LOST_RATE), zero);
    const lane level = compass_level(c->slow);
    const lane squared = vec_dot(c->slow, c->slow);
    const lane doubt =
        COMPASS_ERROR * COMPASS_ERROR * squared / lane_max(level * level, squared * 1e-4F + 1e-30F);
    c->half_angle = lane_add_if(anew, c->half_angle, compass_innovation(c, c->slow) * 0.5F);
    c->P_angle = lane_select(anew, doubt, c->P_angle);
    c->P_both = lane_select(anew, zero, c->P_both);
    c->P_rate = lane_select(anew, c->bias_variance + lost, c->P_rate);
    c->north = lane_select(anew, level, c->north);
    c->up = lane_select(anew, c->slow.z, c->up);
    c->misfit = lane_select(anew, zero, c->misfit);
    c->doubted = lane_select(anew, zero, c->doubted);
}

/* Follows attitude_update, whose states before and after it takes. It updates the COMPASS_NUMBERS
 * in place, and writes the attitude in east, north and up. Returns where those may be stored. */
GW_INLINE lane_mask compass_update(const gw_attitude_plan *plan, const lane *before,
                                   const lane *after, const lane *gyroscope,
                                   const lane *magnetometer, lane *numbers, lane *quaternion)
{
    const lane_mask bounded = attitude_is_bounded(numbers, COMPASS_NUMBERS);
    const attitude_state old = attitude_unpack(before);
    const attitude_state s = attitude_unpack(after);
    for (int k = 0; k < COMPASS_NUMBERS; k++) /* it starts with the attitude filter */
        numbers[k] = lane_select(attitude_is_fresh(&old), lane_of(0), numbers[k]);
    compass_state c = compass_unpack(numbers);
    const vec3 rate = vec_sub(attitude_get(gyroscope), s.bias);
    const lane spin = vec_dot(rate, rate);
    const vec3 up = attitude_axes_of(s.q).z;
    compass_predict(plan, &c, lane_max(vec_dot(up, attitude_times(&s.covariance, up)), lane_of(0)),
                    spin);
    c.waited = lane_min(c.waited + plan->dt, lane_of(COMPASS_LONGEST_SAMPLE));
    lane idle[COMPASS_NUMBERS];
    c.half_angle = lane_wrap(c.half_angle);
    compass_pack(&c, idle);

    /* Like the force, the field is read half way through the step. It needs an "up". */
    const vec3 given = attitude_get(magnetometer);
    const lane squared = vec_dot(given, given);
    const lane_mask seen =
        mask_and(mask_and(lane_less(lane_of(COMPASS_MIN_FIELD * COMPASS_MIN_FIELD), squared),
                          lane_less(squared, lane_of(COMPASS_MAX_FIELD * COMPASS_MAX_FIELD))),
                 lane_less(lane_of(0), s.gravity));
    const quat half_way =
        quat_multiply(s.q, rotation_by(vec_scale(rate, lane_of(plan->dt * -0.5F))));
    compass_measure(&c, quat_rotate(half_way, vec_select(seen, given, up)), c.waited, spin);
    c.waited = lane_of(0);
    compass_pack(&c, numbers);
    for (int k = 0; k < COMPASS_NUMBERS; k++)
        numbers[k] = lane_select(seen, numbers[k], idle[k]);

    const lane_turn turn = lane_sincos(numbers[0] - plan->half_declination);
    const quat q =
        quat_multiply(quat_of(turn.cosine, vec_of(lane_of(0), lane_of(0), turn.sine)), s.q);
    quaternion[0] = attitude_flush(q.w);
    attitude_put(q.v, quaternion + 1);
    return mask_and(bounded, attitude_is_bounded(numbers, COMPASS_NUMBERS));
}

#endif
