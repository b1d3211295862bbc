/* The kernels are the arithmetic of one boid, entity or filter, in the C that OpenCL and HLS accept
 * too. They include nothing but each other. Whoever includes them first defines:
 *
 *   real, REAL_MIN, REAL_MAX, REAL_EPSILON     one number, and its limits as in <float.h>
 *   REAL_BITS, REAL_FRACTION_BITS, REAL_CONSTANT   its widths, and a literal of its type
 *   GW_LANE_DOUBLE                             if it is a double
 *   lane, lane_int, lane_mask                  a real, an unsigned integer and a truth per item
 *   lane_of, lane_abs, lane_sqrt, lane_min, lane_max, lane_to_int, lane_from_int
 *   lane_bits, lane_from_bits                  the same bits as the other type
 *   lane_less, lane_at_most, lane_equal        false for NaN
 *   lane_select, lane_add_if, lane_count_if, mask_and, mask_or, mask_and_not
 *   GW_INLINE, GW_UNROLL, GW_UNLIKELY, mask_bits
 *   LANE_FLUSH                                 optional: a faster lane_flush
 *   lane_weight, lane_weight_of, lane_add_weighted   optional: a faster lane_add_if, for many
 *                                              finite terms under one mask
 *
 * Lanes never meet, and only correctly rounded operations appear, so the bits do not depend on how
 * many lanes there are. */
#ifndef GW_CORE_KERNELS_NUMBERS_H
#define GW_CORE_KERNELS_NUMBERS_H

#ifndef lane_add_weighted
typedef lane_mask lane_weight;
#define lane_weight_of(which) (which)
#define lane_add_weighted lane_add_if
#endif

/* Makes subnormals and -0 into +0. Every result passes through it, but for reckoned positions and
 * velocities: they never decay, and have so little arithmetic that this would be a fifth of it. */
GW_INLINE lane lane_flush(lane value)
{
#ifdef LANE_FLUSH
    return LANE_FLUSH(value);
#else
    return lane_select(lane_less(lane_abs(value), lane_of(REAL_MIN)), lane_of(0), value);
#endif
}

GW_INLINE lane lane_clamp(lane value, real least, real most)
{
    return lane_max(lane_min(value, lane_of(most)), lane_of(least));
}

GW_INLINE lane_mask lane_within(lane value, real bound)
{
    return lane_at_most(lane_abs(value), lane_of(bound));
}

GW_INLINE lane_mask lane_is_finite(lane value)
{
    return lane_within(value, REAL_MAX);
}

/* 1 / value, or 0 where the value is too small to divide by. */
GW_INLINE lane lane_inverse_or_zero(lane value)
{
    return lane_select(lane_less(value, lane_of(REAL_MIN)), lane_of(0), lane_of(1) / value);
}

#endif
