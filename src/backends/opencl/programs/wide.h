/* The little that single precision needs of doubles, worked on their bits, since many GPUs have
 * none. Each rounds to nearest, as IEEE 754 does. The includer defines the integer types, GW_INLINE
 * and wide_leading_zeros. */
#ifndef GW_BACKENDS_OPENCL_PROGRAMS_WIDE_H
#define GW_BACKENDS_OPENCL_PROGRAMS_WIDE_H

#define WIDE_SIGN ((uint64_t)1 << 63)
#define WIDE_ONE ((uint64_t)1 << 52) /* the significand's leading bit */
#define WIDE_INFINITY (0x7FF * WIDE_ONE)
#define NARROW_INFINITY 0x7F800000U
#define WIDE_EXTRA_BIAS (1023 - 127)

GW_INLINE int wide_is_finite(uint64_t a)
{
    return (a & ~WIDE_SIGN) < WIDE_INFINITY;
}

/* Biased. A subnormal has the least normal number's. */
GW_INLINE int wide_exponent(uint64_t a)
{
    return a & WIDE_INFINITY ? (int)(a >> 52 & 0x7FF) : 1;
}

GW_INLINE uint64_t wide_significand(uint64_t a)
{
    return (a & (WIDE_ONE - 1)) | (a & WIDE_INFINITY ? WIDE_ONE : 0);
}

/* The lowest bit tells whether anything fell off. */
GW_INLINE uint64_t wide_shift_down(uint64_t bits, int places)
{
    const int by = places < 63 ? places : 63;
    return bits >> by | (uint64_t)(bits >> by << by != bits);
}

/* Drops so many bits; a tie goes to the even side. */
GW_INLINE uint64_t wide_round(uint64_t bits, int places)
{
    return (bits + ((uint64_t)1 << (places - 1)) - 1 + (bits >> places & 1)) >> places;
}

GW_INLINE uint64_t wide_add(uint64_t a, uint64_t b)
{
    const int swapped = (a & ~WIDE_SIGN) < (b & ~WIDE_SIGN);
    const uint64_t large = swapped ? b : a;
    const uint64_t small = swapped ? a : b;
    if (!wide_is_finite(large))
        return large | (uint64_t)((a ^ b) == WIDE_SIGN); /* opposite infinities give a NaN */
    const int exponent = wide_exponent(large);
    const uint64_t top = wide_significand(large) << 9;
    const uint64_t bottom =
        wide_shift_down(wide_significand(small) << 9, exponent - wide_exponent(small));
    const uint64_t sum = (a ^ b) & WIDE_SIGN ? top - bottom : top + bottom;
    if (!sum)
        return a & b & WIDE_SIGN;
    const int room = (int)wide_leading_zeros(sum) - 1;
    const int up = (room < exponent ? room : exponent) & 63; /* as it is already */
    /* The leading bit, and any carry from rounding, add to the exponent. */
    const uint64_t size = (uint64_t)(exponent - up) * WIDE_ONE + wide_round(sum << up, 10);
    return (large & WIDE_SIGN) | (size < WIDE_INFINITY ? size : WIDE_INFINITY);
}

GW_INLINE uint32_t wide_to_float(uint64_t a)
{
    const uint32_t sign = (uint32_t)((a & WIDE_SIGN) >> 32);
    if ((a & ~WIDE_SIGN) > WIDE_INFINITY)
        return 0x7FC00000U;
    const int exponent = wide_exponent(a) - WIDE_EXTRA_BIAS;
    const uint64_t size =
        exponent > 0 ? ((uint64_t)(exponent - 1) << 23) + wide_round(wide_significand(a), 29)
                     : wide_round(wide_shift_down(wide_significand(a), 1 - exponent), 29);
    return sign | (uint32_t)(size < NARROW_INFINITY ? size : NARROW_INFINITY);
}

GW_INLINE uint64_t wide_from_float(uint32_t a)
{
    const uint64_t sign = (uint64_t)a << 32 & WIDE_SIGN;
    const uint64_t size = a & 0x7FFFFFFFU;
    if (!size)
        return sign;
    /* A subnormal moves up until its leading bit is the exponent's lowest. */
    const int up = size >> 23 ? 0 : ((int)wide_leading_zeros(size) - 40) & 31;
    const int bias = size >= NARROW_INFINITY ? 2 * WIDE_EXTRA_BIAS : WIDE_EXTRA_BIAS - up;
    return sign | ((size << (29 + up)) + (uint64_t)bias * WIDE_ONE);
}

#endif
