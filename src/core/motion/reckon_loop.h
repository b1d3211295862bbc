/* What the loops over entities that do not turn share, whatever their layout. */
#ifndef GW_CORE_MOTION_RECKON_LOOP_H
#define GW_CORE_MOTION_RECKON_LOOP_H

#include "core/simd/rows.h"

#include "core/motion/reckon_form.h"
#include "core/motion/reckon_kernel.h"

/* Each loop is compiled with these as constants. */
typedef struct shape {
    int axes;
    bool accelerations, velocities, streamed, strided;
    bool adjacent; /* each vector's axes lie side by side */
    bool plain;    /* and the inputs share a stride, never stop, and give packed positions in 3-D */
} shape;

/* The first item of each view, copied so that no store can seem to change it. */
typedef struct batch {
    gw_view stamp, position[3], velocity[3], acceleration[3];
    gw_view new_position[3], new_velocity[3];
    double now;
    real horizon;
} batch;

GW_INLINE batch batch_of(const gw_request *request)
{
    const gw_entities *in = request->as.reckon.entities;
    const gw_poses *out = request->as.reckon.poses;
    batch work;
    work.stamp = in->stamp;
    GW_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        work.position[axis] = in->position[axis];
        work.velocity[axis] = in->velocity[axis];
        work.acceleration[axis] = in->acceleration[axis];
        work.new_position[axis] = out->position[axis];
        work.new_velocity[axis] = out->velocity[axis];
    }
    work.now = request->as.reckon.now;
    work.horizon = (real)gw_reckon_horizon(in);
    return work;
}

/* Moves one axis on. `ones` is 1, or NaN in a lane that holds no axis: whatever that lane has read
 * then meets only NaN, and is never slow as a subnormal can be. */
GW_INLINE void advance(shape form, lane ones, lane age, lane t, real horizon, lane acceleration,
                       lane *position, lane *velocity)
{
    *position += reckon_offset(*velocity, acceleration, t, t * (ones * REAL_CONSTANT(0.5)));
    if (form.velocities)
        *velocity =
            reckon_unless_stopped(reckon_velocity(*velocity, acceleration, t * ones), age, horizon);
}

/* The answers for LANES entities: a vector for each axis, or for each of their rows. */
typedef struct answers {
    lane position[4], velocity[4];
} answers;

/* A number that is finite only if the answers are. */
GW_INLINE lane sum_of(shape form, const answers *found, size_t vectors)
{
    lane parts[4];
    GW_UNROLL
    for (size_t k = 0; k < vectors; k++)
        parts[k] = form.velocities ? found->position[k] + found->velocity[k] : found->position[k];
    const lane sum = parts[0] + parts[1];
    return vectors == 2 ? sum : sum + (vectors == 3 ? parts[2] : parts[2] + parts[3]);
}

#endif
