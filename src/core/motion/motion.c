#include "core/motion/motion.h"

#include "core/base/arguments.h"
#include "core/motion/reckon_form.h"

gw_status gw_check_now(double now, gw_message *why)
{
    return isfinite(now) ? GW_OK
                         : GW_FAIL(why, GW_INVALID_ARGUMENT, "now is %g; it must be finite", now);
}

gw_status gw_import_entities(gw_entities *entities, const gw_entities *given, gw_message *why)
{
    GW_TRY(gw_import(entities, sizeof *entities, GW_SIZE_THROUGH(gw_entities, horizon), given,
                     "entities", why));
    const uint32_t precision = entities->precision;
    if (precision != GW_FLOAT && precision != GW_DOUBLE && precision != GW_MIXED)
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "entities.precision is %u; use GW_FLOAT, GW_DOUBLE or GW_MIXED", precision);
    if (entities->algorithm > GW_DR_FVB)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "entities.algorithm is %u; use a GW_DR_ value",
                       entities->algorithm);
    GW_TRY(gw_check_range(entities->horizon, 0, INFINITY, "entities.horizon", why));
    return gw_check_count(entities->count, "entities.count", why);
}

gw_status gw_import_poses(gw_poses *poses, const gw_poses *given, gw_message *why)
{
    return gw_import(poses, sizeof *poses, GW_SIZE_THROUGH(gw_poses, status), given, "poses", why);
}

int gw_axes_of_entities(const gw_entities *entities)
{
    return entities->position[2].data || entities->velocity[2].data ||
                   entities->acceleration[2].data
               ? 3
               : 2;
}

int gw_axes_of_poses(const gw_poses *poses)
{
    return poses->position[2].data || poses->velocity[2].data ? 3 : 2;
}

GW_INLINE gw_status check_all(gw_view *views, int number, size_t bytes, size_t count,
                              const char *name, gw_message *why)
{
    for (int k = 0; k < number; k++)
        GW_TRY(gw_check_view(&views[k], bytes, count, name, k, why));
    return GW_OK;
}

GW_INLINE gw_status check_each(gw_view *views, size_t bytes, size_t count, const char *name,
                               gw_message *why)
{
    if (gw_any_of_three(views))
        for (int k = 0; k < 3; k++)
            GW_TRY(gw_check_optional_view(&views[k], bytes, count, name, k, why));
    return GW_OK;
}

static bool has_quaternion(const gw_view *views)
{
    return gw_any_of_three(views) || views[3].data;
}

gw_status gw_check_entity_views(gw_entities *entities, int axes, gw_message *why)
{
    const size_t count = entities->count;
    const size_t real = gw_motion_bytes(entities->precision);
    GW_TRY(
        gw_check_view(&entities->stamp, sizeof(double), count, "entities.stamp", GW_NO_AXIS, why));
    GW_TRY(check_all(entities->position, axes, gw_position_bytes(entities->precision), count,
                     "entities.position", why));
    GW_TRY(check_all(entities->velocity, axes, real, count, "entities.velocity", why));
    GW_TRY(check_each(entities->acceleration, real, count, "entities.acceleration", why));
    GW_TRY(check_each(entities->euler, real, count, "entities.euler", why));
    GW_TRY(check_each(entities->angular_velocity, real, count, "entities.angular_velocity", why));
    if (has_quaternion(entities->quaternion)) {
        if (gw_any_of_three(entities->euler))
            return GW_FAIL(why, GW_INVALID_ARGUMENT,
                           "entities has both euler and quaternion; give one of them");
        GW_TRY(check_all(entities->quaternion, 4, real, count, "entities.quaternion", why));
    }
    return gw_check_optional_view(&entities->algorithms, 1, count, "entities.algorithms",
                                  GW_NO_AXIS, why);
}

gw_status gw_check_pose_views(gw_poses *poses, size_t count, uint32_t precision, int axes,
                              gw_message *why)
{
    const size_t real = gw_motion_bytes(precision);
    GW_TRY(check_all(poses->position, axes, gw_position_bytes(precision), count, "poses.position",
                     why));
    if (gw_any_of_three(poses->velocity))
        GW_TRY(check_all(poses->velocity, axes, real, count, "poses.velocity", why));
    GW_TRY(check_each(poses->euler, real, count, "poses.euler", why));
    if (has_quaternion(poses->quaternion))
        GW_TRY(check_all(poses->quaternion, 4, real, count, "poses.quaternion", why));
    return gw_check_optional_view(&poses->status, sizeof(gw_status), count, "poses.status",
                                  GW_NO_AXIS, why);
}

/* One branch for up to four views, where it is plain that gw_check_view would pass them as they
 * are: each has data, and a stride from `bytes` to about 2^29. See gw_span_fits. */
GW_INLINE bool are_plainly_sound(const gw_view *views, int number, size_t bytes)
{
    uint64_t addresses = 0;
    uint64_t strides = 0;
    GW_UNROLL
    for (int k = 0; k < number; k++) {
        addresses |= (uint64_t)(uintptr_t)views[k].data - 1;
        strides |= (uint64_t)views[k].stride - bytes;
    }
    return UINTPTR_MAX > UINT32_MAX && !(addresses >> 62 | strides >> 29);
}

GW_INLINE bool are_absent_or_sound(const gw_view *views, int number, size_t bytes)
{
    const bool given = number == 4 ? has_quaternion(views) : gw_any_of_three(views);
    return !given || are_plainly_sound(views, number, bytes);
}

GW_INLINE bool has_plain_axes(const gw_entities *in, const gw_poses *out, int axes, size_t real)
{
    const size_t position = gw_position_bytes(in->precision);
    return are_plainly_sound(in->position, axes, position) &&
           are_plainly_sound(out->position, axes, position) &&
           are_plainly_sound(in->velocity, axes, real) &&
           (!gw_any_of_three(in->acceleration) ||
            are_plainly_sound(in->acceleration, axes, real)) &&
           (!gw_any_of_three(out->velocity) || are_plainly_sound(out->velocity, axes, real));
}

bool gw_is_plain_reckoning(const gw_entities *in, double now, const gw_poses *out)
{
    if (!in || !out || in->size != sizeof *in || out->size != sizeof *out ||
        in->count - 1 >= GW_MAX_BATCH || in->precision > GW_MIXED || in->precision == GW_FIXED ||
        in->algorithm > GW_DR_FVB || !(in->horizon >= 0) || !isfinite(now))
        return false;
    const size_t real = gw_motion_bytes(in->precision);
    return (gw_axes_of_entities(in) == 3 || gw_axes_of_poses(out) == 3
                ? has_plain_axes(in, out, 3, real)
                : has_plain_axes(in, out, 2, real)) &&
           are_plainly_sound(&in->stamp, 1, sizeof(double)) &&
           (!in->algorithms.data || are_plainly_sound(&in->algorithms, 1, 1)) &&
           (!out->status.data || are_plainly_sound(&out->status, 1, sizeof(gw_status))) &&
           (has_quaternion(in->quaternion)
                ? !gw_any_of_three(in->euler) && are_plainly_sound(in->quaternion, 4, real)
                : are_absent_or_sound(in->euler, 3, real)) &&
           are_absent_or_sound(in->angular_velocity, 3, real) &&
           are_absent_or_sound(out->euler, 3, real) &&
           are_absent_or_sound(out->quaternion, 4, real);
}
