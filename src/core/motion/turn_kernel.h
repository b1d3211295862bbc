/* Between angles and quaternions, for dead reckoning. These quaternions are a little longer than 1,
 * which spares the divisions and most of the terms that sines and cosines would take. */
#ifndef GW_CORE_MOTION_TURN_KERNEL_H
#define GW_CORE_MOTION_TURN_KERNEL_H

#include "core/kernels/rotation.h"

/* Functions of half a turn's angle, x. They share a factor of between 1 and 1.2. */
typedef struct half_angle {
    lane sinc;   /* sin x / x */
    lane cosine; /* cos x */
    lane gap;    /* (sinc - cosine) / x^2 */
} half_angle;

/* Just under (pi / 2)^2. */
GW_INLINE lane_mask is_near_zero(lane xx)
{
    return lane_at_most(xx, lane_of(REAL_CONSTANT(2.46738)));
}

GW_INLINE int are_all(lane_mask which)
{
    return mask_bits(which) == mask_bits(lane_equal(lane_of(0), lane_of(0)));
}

/* From x^2, for x within pi / 2, by a ratio of polynomials for tan x. In double precision it is
 * Lambert's continued fraction, and in single a minimax fit that is off by 6e-8 radians. */
GW_INLINE half_angle half_angle_near_zero(lane xx)
{
#ifdef GW_LANE_DOUBLE
    lane cosine = HORNER(-2 / 416645775.0, xx, 1 / 305235.0);
    cosine = HORNER(HORNER(HORNER(cosine, xx, -8 / 14535.0), xx, 4 / 133.0), xx, -10 / 21.0);
    lane gap = HORNER(1 / 211527855.0, xx, -4 / 1281987.0);
    gap = HORNER(HORNER(HORNER(gap, xx, 1 / 1995.0), xx, -8 / 315.0), xx, 1 / 3.0);
#else
    lane cosine = HORNER(0.0162470285F, xx, -0.445372641);
    const lane gap = HORNER(-0.0151232546F, xx, 0.333333075);
#endif
    cosine = HORNER(cosine, xx, 1.0);
    const half_angle made = {cosine + gap * xx, cosine, gap};
    return made;
}

GW_INLINE lane_turn scaled_sincos_near_zero(lane x)
{
    const half_angle of = half_angle_near_zero(x * x);
    const lane_turn turn = {of.sinc * x, of.cosine};
    return turn;
}

/* For x within REAL_MAX_ANGLE. Near zero it takes nothing away, and so has the bits of the above.
 */
GW_INLINE lane_turn scaled_sincos(lane x)
{
    lane_int sign;
    const lane near = within_quarter_turn(x, &sign);
    return lane_flip(scaled_sincos_near_zero(near), sign);
}

/* From x^2, for any such x. */
GW_INLINE half_angle half_angle_of(lane xx)
{
    half_angle made = half_angle_near_zero(xx);
    const lane x = lane_sqrt(xx);
    const lane_turn beyond = scaled_sincos(x);
    const lane sinc = beyond.sine / x;
    made.sinc = lane_select(is_near_zero(xx), made.sinc, sinc);
    made.cosine = lane_select(is_near_zero(xx), made.cosine, beyond.cosine);
    made.gap = lane_select(is_near_zero(xx), made.gap, (sinc - beyond.cosine) / xx);
    return made;
}

/* From the sines and cosines of half of each angle. */
GW_INLINE quat quat_from_euler(lane_turn yaw, lane_turn pitch, lane_turn roll)
{
    const lane cc = yaw.cosine * pitch.cosine;
    const lane cs = yaw.cosine * pitch.sine;
    const lane sc = yaw.sine * pitch.cosine;
    const lane ss = yaw.sine * pitch.sine;
    return quat_of(cc * roll.cosine + ss * roll.sine,
                   vec_of(cc * roll.sine - ss * roll.cosine, cs * roll.cosine + sc * roll.sine,
                          sc * roll.cosine - cs * roll.sine));
}

/* A point whose angle is wanted, and its distance from the origin. */
typedef struct bearing {
    lane x, y, length;
} bearing;

typedef struct bearings {
    bearing yaw, pitch, roll;
} bearings;

/* After Bernardes and Viollet (2022): two complex numbers point along (yaw - roll) / 2 and
 * (yaw + roll) / 2. Near a pitch of 90 degrees one shrinks into noise, but yaw and roll share that
 * noise, so together they still give the orientation to rounding. */
GW_INLINE bearings bearings_of(quat q)
{
    const lane minus_re = q.w + q.v.y;
    const lane minus_im = q.v.z - q.v.x;
    const lane plus_re = q.w - q.v.y;
    const lane plus_im = q.v.z + q.v.x;
    const lane minus = minus_re * minus_re + minus_im * minus_im;
    const lane plus = plus_re * plus_re + plus_im * plus_im;
    const lane sine = q.w * q.v.y - q.v.x * q.v.z;
    bearing pitch = {lane_sqrt(minus * plus), sine + sine, (minus + plus) * REAL_CONSTANT(0.5)};

    /* The one that has vanished takes the other's direction, which makes the roll 0. The pitch is
     * pushed past the vertical, where it is clamped. */
    const lane noise = pitch.length * (16 * REAL_EPSILON * REAL_EPSILON);
    const lane_mask vertical = lane_less(lane_min(minus, plus), noise);
    lane a = minus_re, b = minus_im, c = plus_re, d = plus_im, length = pitch.x;
    if (GW_UNLIKELY(mask_bits(vertical))) {
        a = lane_select(lane_less(minus, noise), plus_re, a);
        b = lane_select(lane_less(minus, noise), plus_im, b);
        c = lane_select(lane_less(plus, noise), minus_re, c);
        d = lane_select(lane_less(plus, noise), minus_im, d);
        length = lane_select(vertical, lane_max(minus, plus), length);
        pitch.y = lane_select(vertical, pitch.y * REAL_CONSTANT(1.001), pitch.y);
    }
    const bearings made = {
        {a * c - b * d, a * d + b * c, length}, pitch, {a * c + b * d, a * d - b * c, length}};
    return made;
}

/* The tangent of a quarter of the angle, for x >= 0. Adding the length to x halves an angle, and
 * two halvings bring it within the series' range with no cases to tell apart. */
GW_INLINE lane quarter_tangent(lane x, lane y, lane length)
{
    const lane farther = x + length;
    return y / (farther + lane_sqrt((length + length) * farther));
}

/* Yaw and roll are mirrored to x >= 0. */
GW_INLINE vec3 quarter_tangents(const bearings *of)
{
    return vec_of(quarter_tangent(lane_abs(of->yaw.x), of->yaw.y, of->yaw.length),
                  quarter_tangent(of->pitch.x, of->pitch.y, of->pitch.length),
                  quarter_tangent(lane_abs(of->roll.x), of->roll.y, of->roll.length));
}

/* By bits, as one lane would mispredict a branch. No angle is -0, so along -x this is pi. */
GW_INLINE lane unmirrored(lane angle, lane x)
{
    const lane size = lane_abs(angle);
    const lane other = lane_add_if(lane_less(x, lane_of(0)), size, lane_of(-REAL_PI));
    return lane_from_bits(lane_bits(lane_abs(other)) | (lane_bits(angle) ^ lane_bits(size)));
}

/* Yaw, pitch and roll, in that order. */
GW_INLINE vec3 euler_of(const bearings *of, vec3 tangents)
{
    return vec_of(unmirrored(4 * arctangent_near_zero(tangents.x), of->yaw.x),
                  lane_clamp(4 * arctangent_near_zero(tangents.y), -REAL_PI / 2, REAL_PI / 2),
                  unmirrored(4 * arctangent_near_zero(tangents.z), of->roll.x));
}

#endif
