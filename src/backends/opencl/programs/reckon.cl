/* Dead reckoning, an entity to a work-item. */
#include "backends/opencl/programs/lanes.cl"

#define wide_leading_zeros clz
#include "backends/opencl/programs/wide.h"
#include "core/motion/reckon_kernel.h"

GW_INLINE real age_of(ulong now, ulong stamp)
{
#ifdef GW_LANE_DOUBLE
    return as_double(now) - as_double(stamp);
#else
    return as_float(wide_to_float(wide_add(now, stamp ^ WIDE_SIGN)));
#endif
}

GW_INLINE vec3 get_vec(arrays in, int slot, uint item)
{
    return vec_of(get(in, slot, item), get(in, slot + 1, item), get(in, slot + 2, item));
}

/* Without put's flush. */
GW_INLINE void put_exactly(arrays in, int slot, uint item, real value)
{
    if (has(in, slot))
        AT(real, in, slot, item) = value;
}

GW_INLINE void put_vec(arrays in, int slot, uint item, vec3 value)
{
    put_exactly(in, slot, item, value.x);
    put_exactly(in, slot + 1, item, value.y);
    put_exactly(in, slot + 2, item, value.z);
}

GW_INLINE void reckon(__constant reckon_call *given, arrays in, unsigned form, int mixed)
{
    const uint i = (uint)get_global_id(0);
    if (i >= given->call.count)
        return;
    const real horizon = lane_from_bits((lane_int)given->horizon);
    reckoning e;
    e.age = age_of(given->now, AT(ulong, in, SLOT_STAMP, i));
    const reckon_rules rules =
        reckon_rules_of(form, (real)(has(in, SLOT_ALGORITHM) ? AT(uchar, in, SLOT_ALGORITHM, i)
                                                             : given->algorithm));
    e.velocity = get_vec(in, SLOT_VELOCITY, i);
    e.acceleration = get_vec(in, SLOT_ACCELERATION, i);
    if (form & RECKON_ORIENTED) {
        e.spin = get_vec(in, SLOT_SPIN, i);
        e.euler = get_vec(in, SLOT_EULER, i);
        e.q = quat_of(get(in, SLOT_QUATERNION, i), get_vec(in, SLOT_QUATERNION + 1, i));
    }
    reckon_begin(form, horizon, &rules, &e);
    if (form & RECKON_ORIENTED) {
        reckon_orient(form, &rules, &e);
        reckon_turn(&rules, &e);
    }
    reckon_move(form, &rules, &e);
    reckon_arrive(form, horizon, &rules, &e);
    if (form & RECKON_WANTS_EULER) {
        reckon_bearings(&e);
        reckon_tangents(&e);
        reckon_angles(form, &e);
    }
    if (form & RECKON_WANTS_QUATERNION)
        reckon_quaternion(&e);

    const real offsets[3] = {e.offset.x, e.offset.y, e.offset.z};
    real position[3];
    ulong wide[3];
    int finite = e.poison == 0;
    for (int axis = 0; axis < 3; axis++) {
        if (mixed) {
            const int slot = SLOT_POSITION + axis;
            wide[axis] = wide_add(wide_from_float(as_uint((float)offsets[axis])),
                                  has(in, slot) ? AT(ulong, in, slot, i) : 0);
            finite &= wide_is_finite(wide[axis]);
        } else {
            position[axis] = get(in, SLOT_POSITION + axis, i) + offsets[axis];
            finite &= lane_is_finite(position[axis]);
        }
    }
    if (!report(in, i, e.out_of_range ? GW_OUT_OF_RANGE : finite ? GW_OK : GW_NOT_FINITE))
        return;
    for (int axis = 0; axis < 3; axis++) {
        if (!mixed)
            put_exactly(in, SLOT_NEW_POSITION + axis, i, position[axis]);
        else if (has(in, SLOT_NEW_POSITION + axis))
            AT(ulong, in, SLOT_NEW_POSITION + axis, i) = wide[axis];
    }
    if (form & RECKON_WANTS_VELOCITY)
        put_vec(in, SLOT_NEW_VELOCITY, i, e.velocity);
    if (form & RECKON_WANTS_EULER)
        put_vec(in, SLOT_NEW_EULER, i, e.euler);
    if (form & RECKON_WANTS_QUATERNION) {
        put_exactly(in, SLOT_NEW_QUATERNION, i, e.q.w);
        put_vec(in, SLOT_NEW_QUATERNION + 1, i, e.q.v);
    }
}

/* This one is bound by memory, and needs so few registers that many more work-items are in flight.
 */
__kernel void reckon_straight(ARGUMENTS(reckon_call))
{
    const arrays in = ARRAYS;
    reckon(given, in, given->form & RECKON_WANTS_VELOCITY, 0);
}

__kernel void reckon_any(ARGUMENTS(reckon_call))
{
    const arrays in = ARRAYS;
    reckon(given, in, given->form, (int)given->mixed);
}
