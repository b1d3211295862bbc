/* A table of bins for a device. The bin at (layer, row, column) has the key layer * layer pitch +
 * row * row pitch + column, modulo `keys`. */
#ifndef GW_BACKENDS_PITCHES_H
#define GW_BACKENDS_PITCHES_H

#include "core/base/bits.h"

typedef struct gw_pitches {
    uint32_t keys; /* a power of two */
    uint32_t row, layer;
} gw_pitches;

/* The host may not have the positions, so these cannot follow the flock's shape. Irrational shares
 * of the table spread rows and layers evenly over it, whatever that is. With 1,024 keys or more,
 * the nine rows round a bin are at least 40 keys apart. */
static inline gw_pitches gw_hashed_pitches(size_t boids)
{
    const uint32_t keys = 1U << gw_bit_length(GW_MAX(boids, 1024) - 1);
    return (gw_pitches){keys, (uint32_t)(keys * 0.3819660112501051) | 1,
                        (uint32_t)(keys * 0.1414213562373095) | 1};
}

#endif
