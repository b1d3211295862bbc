#include "core/base/float_mode.h"
#include "core/flock/boids_job.h"
#include "core/flock/boids_params.h"
#include "core/map/map.h"
#include "core/runtime/context.h"
#include "core/runtime/operands.h"
#include "core/simd/sets.h"

#define STEER_GRAIN 512

_Static_assert(GW_BOIDS_MAX_SPECIES <= 1 << (32 - GW_TAG_GROUP_SHIFT), "a tag holds any species");
_Static_assert(THIN_AUTO == GW_BOIDS_AUTO_CAP, "the kernels know the default cap");

GW_LOOPS(gw_boids_bin);
GW_LOOPS(gw_boids_steer);
GW_LOOPS(gw_boids_steer_fixed);
GW_LOOPS(gw_points_return);

static gw_work measure(const gw_request *request)
{
    const bool fixed = request->as.boids.flock->precision == GW_FIXED;
    return (gw_work){fixed ? GW_KERNEL_BOIDS_FIXED : GW_KERNEL_BOIDS, request->count};
}

static GW_NOINLINE void plan_step(gw_flock_job *job)
{
    const gw_boids_params *params = job->params;
    job->bins.world = gw_flock_world(params);
    if (job->bins.fixed)
        job->fixed = gw_fixed_rules(params, job->dt);
    for (size_t i = 0; i < gw_species_count(params); i++)
        job->rules[i] = gw_boid_rules(gw_species_of(params, i), params, job->dt);
    job->filtered = gw_boids_are_filtered(params);
}

static gw_status run_cpu(gw_engine *engine, const gw_request *request, gw_message *why)
{
    const gw_flock *flock = request->as.boids.flock;
    gw_flock_job job;
    job.params = request->as.boids.params;
    job.dt = request->as.boids.dt;
    job.flock = flock;
    const bool fixed = flock->precision == GW_FIXED;
    job.bins = (gw_bins){.count = flock->count,
                         .axes = flock->position[2].data ? 3 : 2,
                         .position = flock->position,
                         .payload = flock->velocity,
                         .groups = flock->species,
                         .fixed = fixed,
                         .find_keys = fixed ? gw_bin_fixed_boids : gw_boids_bin_loops[engine->set],
                         .hide = gw_cap_bin,
                         .cap = thin_threshold(job.params->neighbour_cap)};
    const gw_float_mode host = gw_float_mode_enter();
    plan_step(&job);
    gw_float_mode_leave(host);

    GW_TRY(gw_bins_sort(&job.bins, engine, why));
    gw_workers_run(&engine->workers, gw_bins_sorted_count(&job.bins), STEER_GRAIN,
                   (fixed ? gw_boids_steer_fixed_loops : gw_boids_steer_loops)[engine->set], &job);
    gw_workers_run(&engine->workers, flock->count, job.bins.chunk,
                   gw_points_return_loops[engine->set], &job.bins);
    return GW_OK;
}

static void keep(gw_request *copy, gw_bump *bump)
{
    gw_boids_params params = *copy->as.boids.params;
    params.species = gw_keep(bump, params.species, params.species_count * sizeof params);
    copy->as.boids.params = gw_keep(bump, &params, sizeof params);
    GW_KEEP(bump, copy->as.boids.flock);
}

static void list_operands(const gw_request *request, gw_operands *list)
{
    const gw_boids_params *params = request->as.boids.params;
    const gw_flock *flock = request->as.boids.flock;
    gw_add_statuses(list, flock->status);
    gw_add_views(list, SLOT_BOID_POSITION, flock->position, 3, sizeof(float), GW_READ | GW_WRITTEN);
    gw_add_views(list, SLOT_BOID_VELOCITY, flock->velocity, 3, sizeof(float), GW_READ | GW_WRITTEN);
    gw_add_views(list, SLOT_BOID_FORCE, flock->force, 3, sizeof(float), GW_READ);
    gw_add_views(list, SLOT_BOID_SPECIES, &flock->species, 1, 1, GW_READ);
    for (size_t k = 0; k < gw_species_count(params); k++) {
        const gw_boids_params *species = gw_species_of(params, k);
        if (species->flow)
            gw_add_array(list, SLOT_BOID_FLOW + (int)k, species->flow, species->map->nodes, 1,
                         GW_READ);
    }
}

static const gw_request_class boids_class = {
    .kind = GW_REQUEST_BOIDS,
    .call = "gw_boids_step",
    .item = {"boid", "a species with no rules, or a number past the limits in boids.h"},
    .work = measure,
    .run_cpu = run_cpu,
    .keep = keep,
    .operands = list_operands};

static gw_status check_views(gw_flock *flock, int axes, bool species, gw_message *why)
{
    const size_t count = flock->count;
    const bool forced = flock->force[0].data || flock->force[1].data || flock->force[2].data;
    for (int axis = 0; axis < axes; axis++) {
        GW_TRY(gw_check_view(&flock->position[axis], sizeof(float), count, "flock.position", axis,
                             why));
        GW_TRY(gw_check_view(&flock->velocity[axis], sizeof(float), count, "flock.velocity", axis,
                             why));
        if (forced)
            GW_TRY(
                gw_check_view(&flock->force[axis], sizeof(float), count, "flock.force", axis, why));
    }
    if (species)
        GW_TRY(gw_check_view(&flock->species, 1, count, "flock.species", GW_NO_AXIS, why));
    else if (flock->species.data)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "flock.species is set, but params.species is not");
    return gw_check_optional_view(&flock->status, sizeof(gw_status), count, "flock.status",
                                  GW_NO_AXIS, why);
}

static gw_status check_precision(const gw_flock *flock, const gw_boids_params *params, int axes,
                                 gw_message *why)
{
    if (flock->precision == GW_FLOAT)
        return GW_OK;
    if (flock->precision != GW_FIXED)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "flock.precision is %u; use GW_FLOAT or GW_FIXED",
                       flock->precision);
    if (axes == 3 || flock->force[0].data)
        return GW_FAIL(why, GW_UNSUPPORTED, "the fixed-point mode has no flock.%s",
                       axes == 3 ? "position[2]: it is 2-D" : "force");
    return gw_check_fixed_params(params, why);
}

static gw_status step(gw_context *context, const gw_boids_params *given_params,
                      const gw_flock *given_flock, double dt)
{
    gw_message *why = &context->message;
    gw_flock flock;
    GW_TRY(gw_import(&flock, sizeof flock, GW_SIZE_THROUGH(gw_flock, reserved), given_flock,
                     "flock", why));
    /* Any mention of the third axis asks for all of it, so that none is silently dropped. */
    const int axes =
        flock.position[2].data || flock.velocity[2].data || flock.force[2].data ? 3 : 2;
    gw_checked_params checked;
    GW_TRY(gw_import_boids_params(&checked, given_params, axes, why));
    GW_TRY(gw_check_range(dt, 0, GW_BOIDS_MAX_DT, "dt", why));
    GW_TRY(gw_check_reserved(flock.reserved, "flock", why));
    GW_TRY(check_precision(&flock, &checked.params, axes, why));
    GW_TRY(gw_check_count(flock.count, "flock.count", why));
    if (!flock.count)
        return GW_OK;
    GW_TRY(check_views(&flock, axes, checked.params.species, why));

    gw_call call = {{.count = flock.count, .as.boids = {&checked.params, &flock, dt}},
                    &boids_class};
    return gw_dispatch(context, &call);
}

gw_status gw_boids_step(gw_context *context, const gw_boids_params *params, const gw_flock *flock,
                        double dt)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, step(context, params, flock, dt));
}

gw_status gw_boids_submit(gw_context *context, const gw_boids_params *params, const gw_flock *flock,
                          double dt, gw_submission *submission)
{
    GW_TRY(gw_submit_begin(context, submission));
    return gw_submit_end(context, submission, gw_boids_step(context, params, flock, dt));
}
