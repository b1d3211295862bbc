/* Points and vectors on the ground. */
#ifndef GW_CORE_CROWD_FLAT_H
#define GW_CORE_CROWD_FLAT_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct gw_flat {
    float x, y;
} gw_flat;

/* A choice with no branch, for where that would often be mispredicted. */
static inline float gw_pick(bool which, float yes, float no)
{
    const float both[2] = {no, yes};
    return both[which];
}

static inline gw_flat flat_of(const float *numbers)
{
    return (gw_flat){numbers[0], numbers[1]};
}

static inline gw_flat flat_minus(gw_flat a, gw_flat b)
{
    return (gw_flat){a.x - b.x, a.y - b.y};
}

static inline gw_flat flat_times(gw_flat a, float scale)
{
    return (gw_flat){a.x * scale, a.y * scale};
}

/* a + b * scale */
static inline gw_flat flat_along(gw_flat a, gw_flat b, float scale)
{
    return (gw_flat){a.x + b.x * scale, a.y + b.y * scale};
}

static inline gw_flat flat_left(gw_flat a)
{
    return (gw_flat){-a.y, a.x};
}

/* By the angle of `turn`, which has length 1. */
static inline gw_flat flat_turn(gw_flat a, gw_flat turn)
{
    return flat_along(flat_times(a, turn.x), flat_left(a), turn.y);
}

static inline float flat_dot(gw_flat a, gw_flat b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float flat_length(gw_flat a)
{
    return sqrtf(flat_dot(a, a));
}

static inline float flat_distance(gw_flat a, gw_flat b)
{
    return flat_length(flat_minus(a, b));
}

static inline float flat_to_segment(gw_flat at, gw_flat from, gw_flat to)
{
    const gw_flat way = flat_minus(to, from);
    const float along = flat_dot(flat_minus(at, from), way);
    const float whole = flat_dot(way, way);
    return flat_distance(at, along <= 0       ? from
                             : along >= whole ? to
                                              : flat_along(from, way, along / whole));
}

/* Zeros for one that is too short to have a direction. */
static inline gw_flat flat_unit(gw_flat a)
{
    const float length = flat_length(a);
    return flat_times(a, length > 1e-15F ? 1 / length : 0);
}

/* A direction, from the low 32 of some random bits. */
static inline gw_flat flat_at_random(uint64_t bits)
{
    return flat_unit((gw_flat){(int16_t)bits, (int16_t)(bits >> 16)});
}

#endif
