/* Sine, cosine, arctangent and logarithm from + - * / alone, since libm's differ between machines.
 * Each is within a few units of rounding of 1 or of its result, whichever is larger. */
#ifndef GW_CORE_KERNELS_FUNCTIONS_H
#define GW_CORE_KERNELS_FUNCTIONS_H

#include "core/kernels/numbers.h"

#define REAL_PI REAL_CONSTANT(3.14159265358979323846)
#define REAL_MAX_ANGLE REAL_CONSTANT(1e6)

/* Adding this leaves a number's nearest integer in the sum's lowest bits. */
#define REAL_ROUNDER (REAL_CONSTANT(1.5) / REAL_EPSILON)

/* One step of Horner's rule. */
#define HORNER(sum, x, coefficient) ((sum) * (x) + REAL_CONSTANT(coefficient))

/* angle - k pi for an integer k. Pi comes in parts so short that their products are exact (Cody and
 * Waite 1980): in single precision, up to 25,000 radians. */
GW_INLINE lane minus_half_turns(lane angle, lane k)
{
#ifdef GW_LANE_DOUBLE
    return angle - k * 0x1.921fb544p+1 - k * 0x1.0b4611a6p-33 - k * 0x1.3198a2e037073p-68;
#else
    return angle - k * 0x1.92p+1F - k * 0x1.fb4p-11F - k * 0x1.4442d2p-23F;
#endif
}

/* The same direction within pi, for an angle within REAL_MAX_ANGLE. */
GW_INLINE lane lane_wrap(lane angle)
{
    const lane turns = (angle * (1 / (2 * REAL_PI)) + REAL_ROUNDER) - REAL_ROUNDER;
    const lane near = minus_half_turns(angle, turns + turns);
    return lane_max(lane_of(-REAL_PI), lane_min(lane_of(REAL_PI), near)); /* NaN stays NaN */
}

/* (sin x - x) / x^3 from x^2, for x within pi / 2, by Taylor's series. */
GW_INLINE lane sine_remainder(lane xx)
{
#ifdef GW_LANE_DOUBLE
    lane sum = HORNER(1 / 51090942171709440000.0, xx, -8.2206352466243297e-18);
    sum = HORNER(sum, xx, 2.8114572543455208e-15);
    sum = HORNER(sum, xx, -7.6471637318198165e-13);
    sum = HORNER(sum, xx, 1.6059043836821615e-10);
    sum = HORNER(sum, xx, -2.5052108385441719e-8);
#else
    lane sum = lane_of(-2.47e-8F); /* nudged to stand for the terms after it too */
#endif
    sum = HORNER(sum, xx, 2.7557319223985891e-6);
    sum = HORNER(sum, xx, -1.9841269841269841e-4);
    sum = HORNER(sum, xx, 8.3333333333333333e-3);
    return HORNER(sum, xx, -1.6666666666666667e-1);
}

/* (cos x - 1) / x^2, likewise. */
GW_INLINE lane cosine_remainder(lane xx)
{
#ifdef GW_LANE_DOUBLE
    lane sum = HORNER(1 / 2432902008176640000.0, xx, -1.5619206968586226e-16);
    sum = HORNER(sum, xx, 4.7794773323873853e-14);
    sum = HORNER(sum, xx, -1.1470745597729725e-11);
    sum = HORNER(sum, xx, 2.0876756987868099e-9);
    sum = HORNER(sum, xx, -2.7557319223985891e-7);
#else
    lane sum = lane_of(-2.7068e-7F);
#endif
    sum = HORNER(sum, xx, 2.4801587301587302e-5);
    sum = HORNER(sum, xx, -1.3888888888888889e-3);
    sum = HORNER(sum, xx, 4.1666666666666667e-2);
    return HORNER(sum, xx, -0.5);
}

typedef struct lane_turn {
    lane sine, cosine;
} lane_turn;

GW_INLINE lane_turn sincos_near_zero(lane x)
{
    const lane xx = x * x;
    const lane_turn turn = {x + x * xx * sine_remainder(xx), 1 + xx * cosine_remainder(xx)};
    return turn;
}

/* Takes whole half turns from an angle within REAL_MAX_ANGLE. Each flips its sine and cosine, and
 * `sign` is for lane_flip. */
GW_INLINE lane within_quarter_turn(lane angle, lane_int *sign)
{
    const lane rounded = angle * (1 / REAL_PI) + REAL_ROUNDER;
    *sign = lane_bits(rounded) << (REAL_BITS - 1);
    return minus_half_turns(angle, rounded - REAL_ROUNDER);
}

GW_INLINE lane_turn lane_flip(lane_turn turn, lane_int sign)
{
    turn.sine = lane_from_bits(lane_bits(turn.sine) ^ sign);
    turn.cosine = lane_from_bits(lane_bits(turn.cosine) ^ sign);
    return turn;
}

/* For an angle within REAL_MAX_ANGLE. */
GW_INLINE lane_turn lane_sincos(lane angle)
{
    if (!mask_bits(lane_less(lane_of(REAL_CONSTANT(1.57079)), lane_abs(angle))))
        return sincos_near_zero(angle); /* the rest would take away 0 half turns */
    lane_int sign;
    const lane near = within_quarter_turn(angle, &sign);
    return lane_flip(sincos_near_zero(near), sign);
}

/* (atan x - x) / x^3 from x^2, for x within tan(pi / 8), by a Chebyshev fit. */
GW_INLINE lane arctangent_remainder(lane xx)
{
#ifdef GW_LANE_DOUBLE
    lane sum = HORNER(-0.019175404711104934, xx, 0.039230447784793095);
    sum = HORNER(sum, xx, -0.050854078345894843);
    sum = HORNER(sum, xx, 0.058581409048663283);
    sum = HORNER(sum, xx, -0.066645105255089366);
    sum = HORNER(sum, xx, 0.076921831253768921);
    sum = HORNER(sum, xx, -0.090909045753064891);
    sum = HORNER(sum, xx, 0.11111111015187019);
    sum = HORNER(sum, xx, -0.14285714284665681);
    sum = HORNER(sum, xx, 0.19999999999995517);
    return HORNER(sum, xx, -0.3333333333333333);
#else
    lane sum = HORNER(0.0852027783F, xx, -0.140240966);
    sum = HORNER(sum, xx, 0.199912353);
    return HORNER(sum, xx, -0.333332865);
#endif
}

GW_INLINE lane arctangent_near_zero(lane x)
{
    const lane xx = x * x;
    return x + x * xx * arctangent_remainder(xx);
}

/* For finite arguments below REAL_MAX / 2. It is 0 at the origin, and pi, not -pi, along -x. */
GW_INLINE lane lane_atan2(lane y, lane x)
{
    const lane low = lane_min(lane_abs(x), lane_abs(y));
    const lane high = lane_max(lane_max(lane_abs(x), lane_abs(y)), lane_of(REAL_MIN));
    /* Past pi / 8, measure from the diagonal instead. */
    const lane_mask diagonal = lane_less(high * REAL_CONSTANT(0.41421356237309505), low);
    const lane ratio = lane_add_if(diagonal, low, -high) / lane_add_if(diagonal, high, low);
    lane angle = lane_add_if(diagonal, arctangent_near_zero(ratio), lane_of(REAL_PI / 4));
    angle = lane_select(lane_less(lane_abs(x), lane_abs(y)), REAL_PI / 2 - angle, angle);
    angle = lane_select(lane_less(x, lane_of(0)), REAL_PI - angle, angle);
    return lane_select(lane_less(y, lane_of(0)), -angle, angle);
}

/* For a finite number of at least REAL_MIN. */
GW_INLINE lane lane_log(lane value)
{
    /* value = m 2^e with m between the roots of 1/2 and 2, and ln m = 2 atanh((m - 1) / (m + 1)).
     */
    const lane_int one = lane_bits(lane_of(1));
    const lane_int shifted = lane_bits(value) + one - lane_bits(lane_of(REAL_CONSTANT(0.70710678)));
    const lane_int exponent = (shifted >> REAL_FRACTION_BITS) - (one >> REAL_FRACTION_BITS);
    const lane m = lane_from_bits(lane_bits(value) - (exponent << REAL_FRACTION_BITS));
    const lane s = (m - 1) / (m + 1);
    lane sum = lane_of(0);
    GW_UNROLL
    for (int k = REAL_FRACTION_BITS / 5; k >= 0; k--) /* each term is worth five bits */
        sum = sum * (s * s) + (real)2 / (real)(2 * k + 1);
    return lane_from_int(exponent) * REAL_CONSTANT(0.69314718055994531) + s * sum;
}

#endif
