/* Where a point is: its bin, and its place in a world that wraps. `axes` is 2 or 3. */
#ifndef GW_CORE_SPATIAL_SPACE_KERNEL_H
#define GW_CORE_SPATIAL_SPACE_KERNEL_H

#include "core/kernels/numbers.h"
#include "core/spatial/space_shared.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `axis` is being declared */
#define EACH_AXIS(axis, axes)                                                                      \
    GW_UNROLL                                                                                      \
    for (int axis = 0; axis < 3; axis++)                                                           \
        if (axis < 2 || (axes) != 2)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For values within 2^31. */
GW_INLINE lane_int space_floor(lane value)
{
    const lane_int whole = lane_to_int(value);
    const lane_int none = lane_to_int(lane_of(0));
    return whole - lane_count_if(lane_less(value, lane_from_int(whole)), none);
}

/* The column, row or layer: floor(coordinate * scale), exactly, as a rounded product could put
 * neighbours two rows apart. Rounding misleads only where it gives a whole number. Then the product
 * is taken in two parts, which 8 bits in the scale make exact. Bins past 2^30 merge, which loses no
 * neighbour. */
GW_INLINE lane_int space_bin(const space_world *world, int axis, lane coordinate)
{
    const real scale = world->rows_per_unit * (axis == 0 ? SPACE_COLUMN_REACH : 1);
    const real limit = (real)1073741824.0 / scale;
    const lane bounded = lane_clamp(coordinate, -limit, limit);
    const lane rounded = bounded * scale;
    if (!GW_UNLIKELY(mask_bits(lane_equal(rounded, lane_from_int(lane_to_int(rounded))))))
        return space_floor(rounded);
    const lane spread = bounded * (real)257; /* Veltkamp's split into 16 bits and the rest */
    const lane head = spread - (spread - bounded);
    const lane high = head * scale;
    const lane low = (bounded - head) * scale;
    const lane product = high + low;
    const lane_int whole = lane_to_int(product);
    return whole + space_floor((product - lane_from_int(whole)) + (low - (product - high)));
}

/* Brings a coordinate into the world. One that is inside keeps its bits. */
GW_INLINE lane space_wrap(const space_world *world, int axis, lane coordinate)
{
    const real least = world->least[axis];
    const real most = world->most[axis];
    const lane turns = lane_clamp((coordinate - least) / world->size[axis], (real)-1e9, (real)1e9);
    const lane wrapped = coordinate - lane_from_int(space_floor(turns)) * world->size[axis];
    const lane_mask inside = lane_equal(lane_clamp(coordinate, least, most), coordinate);
    return lane_select(inside, coordinate, lane_clamp(wrapped, least, most));
}

/* A point near an edge also looks from its images, a world's size away on some axes. The images are
 * numbered from 1 in base 3, with a digit for each axis: 0 to stay, 1 to go up, 2 to go down. */
GW_INLINE int space_images(int axes)
{
    return axes == 2 ? 9 : 27;
}

GW_INLINE lane_mask space_near_edge(const space_world *world, int axis, int digit, lane coordinate)
{
    return digit == 1 ? lane_at_most(coordinate, lane_of(world->least[axis] + world->reach))
                      : lane_at_most(lane_of(world->most[axis] - world->reach), coordinate);
}

/* Writes the image's position, and returns whether anything can be in range of it. */
GW_INLINE lane_mask space_image(const space_world *world, int axes, int image, const lane *position,
                                lane *moved)
{
    lane_mask needed = lane_equal(lane_of(0), lane_of(0));
    EACH_AXIS (axis, axes) {
        const int digit = image % 3;
        image /= 3;
        moved[axis] = position[axis];
        if (digit) {
            needed = mask_and(needed, space_near_edge(world, axis, digit, position[axis]));
            moved[axis] += digit == 1 ? world->size[axis] : -world->size[axis];
        }
    }
    return needed;
}

GW_INLINE lane space_dot(int axes, const lane *a, const lane *b)
{
    const lane flat = a[0] * b[0] + a[1] * b[1];
    return axes == 2 ? flat : flat + a[2] * b[2];
}

/* A vector whose square would overflow is far above any bound, so only its direction matters. One
 * shorter than 2^61 stays as it is. */
GW_INLINE void space_shrink(int axes, lane *vector)
{
    lane extent = lane_of(0);
    EACH_AXIS (axis, axes)
        extent += lane_abs(vector[axis]);
    const lane large = lane_select(lane_less(extent, lane_of((real)0x1p92)), lane_of((real)0x1p-30),
                                   lane_of((real)0x1p-60));
    const lane shrink = lane_select(lane_less(extent, lane_of((real)0x1p62)), lane_of(1), large);
    EACH_AXIS (axis, axes)
        vector[axis] *= shrink;
}

/* Brings a vector's length within bounds. One too short to have a direction becomes 0. Returns the
 * length that it had, or at least 2e9. */
GW_INLINE lane space_bound(int axes, lane *vector, lane least, lane most)
{
    lane squared = space_dot(axes, vector, vector);
    if (GW_UNLIKELY(mask_bits(lane_less(lane_of((real)0x1p120), squared)))) {
        space_shrink(axes, vector);
        squared = space_dot(axes, vector, vector);
    }
    const lane length = lane_sqrt(squared);
    const lane bounded = lane_max(lane_min(length, most), least);
    const lane scale =
        lane_select(lane_less(squared, lane_of(REAL_MIN)), lane_of(0), bounded / length);
    EACH_AXIS (axis, axes)
        vector[axis] *= scale;
    return length;
}

GW_INLINE lane space_normalise(int axes, lane *vector)
{
    return space_bound(axes, vector, lane_of(1), lane_of(1));
}

#endif
