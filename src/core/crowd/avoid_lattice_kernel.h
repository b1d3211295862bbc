/* The cells of a lattice, where a lane is one number. */
#ifndef GW_CORE_CROWD_AVOID_LATTICE_KERNEL_H
#define GW_CORE_CROWD_AVOID_LATTICE_KERNEL_H

#include "core/crowd/avoid_shared.h"
#include "core/kernels/numbers.h"

/* The cell that an offset from the origin lies in, from -1 to the side. */
GW_INLINE int32_t avoid_cell_of(const avoid_lattice *lattice, int axis, float offset)
{
    const float cell = lane_clamp(offset * lattice->per_cell, -1, (float)lattice->sides[axis]);
    return cell < 0 ? -1 : (int32_t)cell;
}

GW_INLINE int32_t avoid_cell_within(const avoid_lattice *lattice, int axis, float offset)
{
    return (int32_t)lane_clamp(offset * lattice->per_cell, 0, (float)(lattice->sides[axis] - 1));
}

#endif
