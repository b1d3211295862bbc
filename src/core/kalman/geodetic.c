/* Latitude and longitude to a local frame and back, through earth-centred axes. */
#define GW_LANE_DOUBLE
#include "godwit/geodetic.h"
#include "core/base/arguments.h"
#include "core/runtime/context.h"
#include "core/simd/lanes.h"

#include "core/kernels/rotation.h"

/* WGS 84 */
#define RADIUS 6378137.0
#define FLATTENING (1 / 298.257223563)
#define ECCENTRICITY_SQUARED (FLATTENING * (2 - FLATTENING))

#define DEGREE (REAL_PI / 180)
#define LOWEST (-1e6)
#define HIGHEST 1e9
#define GRAIN 256

/* A place and its axes, in the earth's. */
typedef struct frame {
    vec3 at, east, north, up;
} frame;

/* Here and below, a geodetic vec3 is the latitude, the longitude and the height. */
static frame frame_at(vec3 geodetic)
{
    const lane_turn latitude = lane_sincos(geodetic.x * DEGREE);
    const lane_turn longitude = lane_sincos(geodetic.y * DEGREE);
    const double normal = RADIUS / sqrt(1 - ECCENTRICITY_SQUARED * latitude.sine * latitude.sine);
    frame f;
    f.east = vec_of(-longitude.sine, longitude.cosine, 0);
    f.up =
        vec_of(latitude.cosine * longitude.cosine, latitude.cosine * longitude.sine, latitude.sine);
    f.north = vec_cross(f.up, f.east);
    f.at = vec_scale(f.up, normal + geodetic.z);
    f.at.z -= normal * ECCENTRICITY_SQUARED * latitude.sine;
    return f;
}

static lane_turn direction_of(double y, double x)
{
    const double length = sqrt(x * x + y * y);
    return length > 0 ? (lane_turn){y / length, x / length} : (lane_turn){0, 1};
}

/* Bowring's iteration (1976). Three rounds reach rounding at any height allowed. */
static vec3 geodetic_of(vec3 at)
{
    const double across = sqrt(at.x * at.x + at.y * at.y);
    const double bulge = RADIUS * ECCENTRICITY_SQUARED;
    lane_turn latitude = direction_of(at.z, across * (1 - ECCENTRICITY_SQUARED));
    for (int round = 0; round < 3; round++) {
        const lane_turn r = direction_of((1 - FLATTENING) * latitude.sine, latitude.cosine);
        latitude = direction_of(at.z + bulge / (1 - FLATTENING) * r.sine * r.sine * r.sine,
                                across - bulge * r.cosine * r.cosine * r.cosine);
    }
    const double ground = RADIUS * sqrt(1 - ECCENTRICITY_SQUARED * latitude.sine * latitude.sine);
    return vec_of(lane_atan2(latitude.sine, latitude.cosine) / DEGREE,
                  lane_atan2(at.y, at.x) / DEGREE,
                  across * latitude.cosine + at.z * latitude.sine - ground);
}

static bool is_in_range(vec3 geodetic)
{
    return fabs(geodetic.x) <= 90 && fabs(geodetic.y) <= 360 && geodetic.z >= LOWEST &&
           geodetic.z <= HIGHEST;
}

static bool to_local(const frame *origin, vec3 geodetic, vec3 *local)
{
    if (!is_in_range(geodetic))
        return false;
    const vec3 offset = vec_sub(frame_at(geodetic).at, origin->at);
    *local = vec_of(vec_dot(offset, origin->east), vec_dot(offset, origin->north),
                    vec_dot(offset, origin->up));
    return true;
}

static bool to_geodetic(const frame *origin, vec3 local, vec3 *geodetic)
{
    if (!(vec_dot(local, local) <= 4 * HIGHEST * HIGHEST))
        return false;
    *geodetic = geodetic_of(vec_add(vec_add(origin->at, vec_scale(origin->up, local.z)),
                                    vec_mix(origin->east, local.x, origin->north, local.y)));
    return is_in_range(*geodetic);
}

/* Drops from the local plane to this height, by Newton's method. */
static bool to_height(const frame *origin, vec3 local, double height, vec3 *geodetic)
{
    for (int round = 0; round < 32 && to_geodetic(origin, local, geodetic); round++) {
        const double above = geodetic->z - height;
        if (fabs(above) < 1e-6)
            return true;
        const double slope = vec_dot(frame_at(*geodetic).up, origin->up);
        if (slope <= 0)
            break;
        local.z -= above / slope;
    }
    return false;
}

typedef struct conversion {
    gw_geodetic_points points;
    bool back;
    gw_view from[3], to[3];
} conversion;

static void convert(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const conversion *job = data;
    const double *given = job->points.origin;
    const frame origin = frame_at(vec_of(given[0], given[1], given[2]));
    report_ok(job->points.status, first, end);
    for (size_t i = first; i < end; i++) {
        vec3 from = vec_of(read_view(job->from[0], i, 1), read_view(job->from[1], i, 1),
                           read_view(job->from[2], i, 1));
        const bool level = !job->from[2].data;
        if (level && !job->back)
            from.z = given[2];
        vec3 to;
        if (!(!job->back ? to_local(&origin, from, &to)
              : level    ? to_height(&origin, from, given[2], &to)
                         : to_geodetic(&origin, from, &to))) {
            const bool finite = lane_is_finite(from.x * 0 + from.y * 0 + from.z * 0);
            report_failed(job->points.status, worker, i, 1,
                          finite ? GW_OUT_OF_RANGE : GW_NOT_FINITE);
            to = vec_of((double)NAN, (double)NAN, (double)NAN);
        }
        write_view(job->to[0], i, 1, to.x);
        write_view(job->to[1], i, 1, to.y);
        write_view(job->to[2], i, 1, to.z);
    }
}

static gw_status run(gw_context *context, const gw_geodetic_points *given, bool back)
{
    gw_message *why = &context->message;
    conversion job = {.back = back};
    gw_geodetic_points *p = &job.points;
    GW_TRY(
        gw_import(p, sizeof *p, GW_SIZE_THROUGH(gw_geodetic_points, status), given, "points", why));
    GW_TRY(gw_check_range(p->origin[0], -90, 90, "points.origin[0]", why));
    GW_TRY(gw_check_range(p->origin[1], -360, 360, "points.origin[1]", why));
    GW_TRY(gw_check_range(p->origin[2], LOWEST, HIGHEST, "points.origin[2]", why));
    GW_TRY(gw_check_count(p->count, "points.count", why));
    if (!p->count)
        return GW_OK;
    gw_view *const views[6] = {&p->latitude, &p->longitude, &p->height,
                               &p->east,     &p->north,     &p->up};
    static const char *const names[6] = {"points.latitude", "points.longitude", "points.height",
                                         "points.east",     "points.north",     "points.up"};
    for (size_t k = 0; k < 6; k++) {
        if (k % 3 < 2 || views[k]->data)
            GW_TRY(gw_check_view(views[k], sizeof(double), p->count, names[k], GW_NO_AXIS, why));
        ((k < 3) == back ? job.to : job.from)[k % 3] = *views[k];
    }
    GW_TRY(gw_check_optional_view(&p->status, sizeof(gw_status), p->count, "points.status",
                                  GW_NO_AXIS, why));
    gw_workers_run(&context->cpu->workers, p->count, GRAIN, convert, &job);
    const gw_item_words point = {
        "point", "a latitude past 90, a longitude past 360, or a place far from the ground"};
    gw_context_served_on_cpu(context, point, p->count);
    return GW_OK;
}

gw_status gw_local_from_geodetic(gw_context *context, const gw_geodetic_points *points)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, run(context, points, false));
}

gw_status gw_geodetic_from_local(gw_context *context, const gw_geodetic_points *points)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, run(context, points, true));
}
