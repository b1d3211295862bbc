/* What avoidance does with vectors: a few operations of its kernel, and finding the nearest. */
#ifndef GW_CORE_CROWD_AVOID_LANES_H
#define GW_CORE_CROWD_AVOID_LANES_H

#include "core/simd/lanes.h"

/* Floats that are not below 0 also order as integers, and twice as many of those run at once. */
#if defined(X86) && GW_VECTOR_BYTES == 32
#define ON_INTEGERS(how, a, b) FROM_RAW(lane_int, _mm256_##how##_epi32(RAW_INT(a), RAW_INT(b)))
#define KEY_EXTREME(which, a, b) lane_from_bits(ON_INTEGERS(which, lane_bits(a), lane_bits(b)))
#define avoid_same(a, b) ON_INTEGERS(cmpeq, a, b)
#define avoid_only_if(which, value) lane_from_bits(lane_bits(value) & (which))
#define avoid_exceeds(value, most) ON_INTEGERS(cmpgt, lane_bits(value), lane_bits(most))
#define avoid_raise(most, value) KEY_EXTREME(max, most, value)
#else
#define KEY_EXTREME(which, a, b) lane_##which(a, b)
#endif

/* The ten least of many keys in each lane, by a sorting network: half the minima and maxima that
 * inserting each key would take. Keys are normal floats above 0. */
#define NEAREST_KEPT 10
#define NEAREST_BATCH 8

GW_INLINE void nearest_order(lane *keys, const uint8_t (*pairs)[2], size_t count)
{
    GW_UNROLL
    for (size_t k = 0; k < count; k++) {
        const lane a = keys[pairs[k][0]], b = keys[pairs[k][1]];
        keys[pairs[k][0]] = KEY_EXTREME(min, a, b);
        keys[pairs[k][1]] = KEY_EXTREME(max, a, b);
    }
}

/* Takes a batch of keys into `kept`, which is in order. */
GW_INLINE void nearest_take(lane *kept, const lane *keys)
{
    /* Batcher's (1968) networks: the odd-even sort of eight, and the last ten of the bitonic merge
     * of sixteen. */
    static const uint8_t sort[][2] = {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6},
                                      {5, 7}, {1, 2}, {5, 6}, {0, 4}, {1, 5}, {2, 6}, {3, 7},
                                      {2, 4}, {3, 5}, {1, 2}, {3, 4}, {5, 6}};
    static const uint8_t merge[][2] = {{0, 8}, {1, 9}, {0, 1}, {2, 6}, {3, 7},
                                       {4, 8}, {5, 9}, {2, 4}, {3, 5}, {6, 8},
                                       {7, 9}, {2, 3}, {4, 5}, {6, 7}, {8, 9}};
    lane batch[NEAREST_BATCH];
    GW_UNROLL
    for (size_t k = 0; k < NEAREST_BATCH; k++)
        batch[k] = keys[k];
    nearest_order(batch, sort, GW_COUNT_OF(sort));
    GW_UNROLL
    for (size_t k = 0; k < NEAREST_BATCH; k++) /* the least ten, rising and then falling */
        kept[NEAREST_KEPT - 1 - k] = KEY_EXTREME(min, kept[NEAREST_KEPT - 1 - k], batch[k]);
    nearest_order(kept, merge, GW_COUNT_OF(merge));
}

#endif
