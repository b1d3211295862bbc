/* The point that a walking unit heads for: along its field or route, and then at its goal. */
#ifndef GW_CORE_CROWD_CROWD_AIM_H
#define GW_CORE_CROWD_CROWD_AIM_H

#include "core/crowd/crowd_state.h"

#define GW_LOOK_EVERY 8 /* steps */

/* A unit looks ahead now and then, and whenever it is about to reach its aim. */
GW_INLINE bool gw_must_look(const gw_crowd *crowd, uint32_t i, float stride)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    const gw_walker *walker = &crowd->walkers[i];
    const gw_flat way = flat_minus(walker->aim, flat_of(unit->position));
    const float near = 2 * stride + gw_ground_grain(&crowd->ground, unit->radius) / 4;
    return walker->flags & GW_LOOK || (crowd->planner.steps + i) % GW_LOOK_EVERY == 0 ||
           (flat_dot(way, way) <= near * near && walker->guide > GW_BY_SIGHT &&
            walker->guide != GW_BY_SPOT);
}

void gw_crowd_look_ahead(const gw_crowd *crowd, uint32_t i);
void gw_crowd_take_spot(const gw_crowd *crowd, uint32_t i);

#endif
