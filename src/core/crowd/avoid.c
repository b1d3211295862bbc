#include "core/base/arguments.h"
#include "core/base/float_mode.h"
#include "core/crowd/avoid_job.h"
#include "core/map/map.h"
#include "core/runtime/context.h"
#include "core/runtime/operands.h"
#include "core/simd/sets.h"

#include <float.h>
#include <math.h>

#define COPY_GRAIN 4096
#define STEER_GRAIN 256

_Static_assert(AVOID_NEIGHBOURS == GW_AVOID_MAX_NEIGHBOURS && AVOID_CELLS == GW_AVOID_MAX_CELLS,
               "the kernels know the limits");

GW_LOOPS(gw_avoid_check);
GW_LOOPS(gw_avoid_bin);
GW_LOOPS(gw_avoid_copy);
GW_LOOPS(gw_avoid_steer);
GW_LOOPS(gw_points_return);

static gw_work measure(const gw_request *request)
{
    return (gw_work){GW_KERNEL_AVOID, request->count};
}

/* Bins are as wide as the furthest that any agent looks for the centre of another. */
static GW_NOINLINE void size_bins(gw_avoid_job *job)
{
    avoid_extents all = {FLT_MAX, (float)GW_AVOID_MIN_RADIUS, (float)GW_AVOID_MIN_RADIUS};
    for (size_t task = 0; task < gw_avoid_check_tasks(job->bins.count); task++) {
        all.narrowest = GW_MIN(all.narrowest, job->extents[task].narrowest);
        all.widest = GW_MAX(all.widest, job->extents[task].widest);
        all.furthest = GW_MAX(all.furthest, job->extents[task].furthest);
    }
    job->bins.world = gw_space_world(all.widest + all.furthest, NULL, NULL);
    job->one_size = all.narrowest == all.widest;
}

static gw_status run_on(gw_engine *engine, const gw_request *request,
                        const gw_avoid_surface *surface, gw_message *why)
{
    const gw_agents *agents = request->as.avoid.agents;
    const gw_workers *workers = &engine->workers;
    gw_avoid_job job = {.bins = {.count = agents->count,
                                 .axes = 2,
                                 .position = agents->position,
                                 .payload = agents->velocity,
                                 .stays = request->as.avoid.params->velocities_only != 0,
                                 .find_keys = gw_avoid_bin_loops[engine->set]},
                        .params = request->as.avoid.params,
                        .agents = agents,
                        .ground.surface = surface,
                        .heights = surface ? surface->heights : NULL,
                        .headroom = surface ? surface->headroom : 0};
    GW_TRY(gw_avoid_reserve(engine, agents->count, job.params->segment_count, why));
    gw_avoid_lay_out(&job, agents->count, job.params->segment_count, engine->scratch.data);
    gw_float_mode host = gw_float_mode_enter();
    job.rules = gw_avoid_rules(job.params, request->as.avoid.dt);
    gw_avoid_survey(&job.ground, job.params);
    gw_float_mode_leave(host);

    gw_workers_run(workers, agents->count, GW_AVOID_CHECK_GRAIN, gw_avoid_check_loops[engine->set],
                   &job);
    host = gw_float_mode_enter();
    size_bins(&job);
    gw_float_mode_leave(host);
    GW_TRY(gw_bins_sort(&job.bins, engine, why));
    const size_t sorted = gw_bins_sorted_count(&job.bins);
    job.bodies[sorted] = (gw_avoid_body){.x = 1000 * (float)GW_AVOID_MAX_POSITION};
    if (job.heights)
        job.heights[sorted] = 0;
    gw_workers_run(workers, sorted, COPY_GRAIN, gw_avoid_copy_loops[engine->set], &job);
    gw_workers_run(workers, sorted, STEER_GRAIN, gw_avoid_steer_loops[engine->set], &job);
    gw_workers_run(workers, agents->count, job.bins.chunk, gw_points_return_loops[engine->set],
                   &job.bins);
    return GW_OK;
}

static gw_status run_cpu(gw_engine *engine, const gw_request *request, gw_message *why)
{
    return run_on(engine, request, NULL, why);
}

typedef struct surface_call {
    gw_call call;
    const gw_avoid_surface *surface;
} surface_call;

static gw_status run_on_surface(gw_engine *engine, const gw_request *request, gw_message *why)
{
    return run_on(engine, request, ((const surface_call *)request)->surface, why);
}

gw_status gw_avoid_on_surface(gw_context *context, const gw_avoid_params *params,
                              const gw_agents *agents, double dt, const gw_avoid_surface *surface)
{
    static const gw_request_class on_surface = {.kind = GW_REQUEST_AVOID,
                                                .call = "gw_crowd_step",
                                                .item = {.name = "unit"},
                                                .work = measure,
                                                .run_cpu = run_on_surface};
    const surface_call asked = {
        {{.count = agents->count, .as.avoid = {params, agents, dt}}, &on_surface}, surface};
    gw_outcome outcome = {.size = sizeof outcome, .message = &context->message};
    return agents->count ? gw_engine_run(context->cpu, &asked.call.request, &outcome) : GW_OK;
}

static void keep(gw_request *copy, gw_bump *bump)
{
    GW_KEEP(bump, copy->as.avoid.params);
    GW_KEEP(bump, copy->as.avoid.agents);
}

static void list_operands(const gw_request *request, gw_operands *list)
{
    const gw_agents *agents = request->as.avoid.agents;
    const uint32_t moved = request->as.avoid.params->velocities_only ? 0 : GW_WRITTEN;
    const size_t word = sizeof(float);
    gw_add_statuses(list, agents->status);
    gw_add_views(list, SLOT_AGENT_POSITION, agents->position, 2, word, GW_READ | moved);
    gw_add_views(list, SLOT_AGENT_VELOCITY, agents->velocity, 2, word, GW_READ | GW_WRITTEN);
    gw_add_views(list, SLOT_AGENT_PREFERRED, agents->preferred, 2, word, GW_READ);
    gw_add_views(list, SLOT_AGENT_RADIUS, &agents->radius, 1, word, GW_READ);
    gw_add_views(list, SLOT_AGENT_MAX_SPEED, &agents->max_speed, 1, word, GW_READ);
    gw_add_views(list, SLOT_AGENT_ACCELERATION, &agents->acceleration, 1, word, GW_READ);
    gw_add_views(list, SLOT_AGENT_PRIORITY, &agents->priority, 1, word, GW_READ);
    gw_add_views(list, SLOT_AGENT_LAYERS, &agents->layers, 1, word, GW_READ);
    gw_add_vectors(list, SLOT_AGENT_CONTACTS, agents->contacts, word, GW_AVOID_CONTACTS,
                   GW_WRITTEN);
}

static const gw_request_class avoid_class = {
    .kind = GW_REQUEST_AVOID,
    .call = "gw_avoid_step",
    .item = {"agent", "a number past the limits in avoid.h"},
    .work = measure,
    .run_cpu = run_cpu,
    .keep = keep,
    .operands = list_operands};

void gw_avoid_params_init(gw_avoid_params *params, size_t size)
{
    const gw_avoid_params defaults = {.radius = 0.5F,
                                      .max_speed = 1.5F,
                                      .horizon = 1,
                                      .sight = 6,
                                      .neighbours = 10,
                                      .keep_right = 1,
                                      .cell_size = 1};
    gw_export(params, size, &defaults, sizeof defaults);
}

static bool is_in_world(const float *point)
{
    return fabsf(point[0]) <= GW_AVOID_MAX_POSITION && fabsf(point[1]) <= GW_AVOID_MAX_POSITION;
}

gw_status gw_check_ground(const gw_map *map, const float *origin, float cell_size,
                          const char *owner, gw_message *why)
{
    if (!map)
        return GW_OK;
    GW_TRY(gw_map_check_searchable(map, why));
    if (map->kind != GW_MAP_GRID)
        return GW_FAIL(why, GW_UNSUPPORTED, "%s.map must be a grid of square cells", owner);
    if (!is_in_world(origin))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "%s.map_origin must be within %g of 0", owner,
                       GW_AVOID_MAX_POSITION);
    if (!(cell_size >= (float)GW_AVOID_MIN_RADIUS && cell_size <= GW_AVOID_MAX_VALUE))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "%s.cell_size is %g; it must be from %g to %g",
                       owner, cell_size, GW_AVOID_MIN_RADIUS, GW_AVOID_MAX_VALUE);
    return GW_OK;
}

static gw_status check_segments(const gw_avoid_params *params, gw_message *why)
{
    if (params->segment_count > GW_AVOID_MAX_SEGMENTS)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED, "params.segment_count is %llu; the limit is %d",
                       (unsigned long long)params->segment_count, GW_AVOID_MAX_SEGMENTS);
    if (params->segment_count && !params->segments)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "params.segments is NULL");
    for (size_t i = 0; i < params->segment_count; i++)
        if (!is_in_world(params->segments[i].from) || !is_in_world(params->segments[i].to))
            return GW_FAIL(why, GW_INVALID_ARGUMENT, "params.segments[%llu] must be within %g of 0",
                           (unsigned long long)i, GW_AVOID_MAX_POSITION);
    return GW_OK;
}

static gw_status import_params(gw_avoid_params *params, const gw_avoid_params *given,
                               gw_message *why)
{
    gw_avoid_params_init(params, sizeof *params);
    if (!given)
        return GW_OK;
    GW_TRY(gw_import(params, sizeof *params, GW_SIZE_THROUGH(gw_avoid_params, stand_firm), given,
                     "params", why));
    GW_TRY(gw_check_range(params->radius, (float)GW_AVOID_MIN_RADIUS, GW_AVOID_MAX_VALUE,
                          "params.radius", why));
    GW_TRY(gw_check_range(params->max_speed, 0, GW_AVOID_MAX_VALUE, "params.max_speed", why));
    GW_TRY(gw_check_range(params->horizon, 0.001, 100, "params.horizon", why));
    GW_TRY(gw_check_range(params->wall_horizon, 0, 100, "params.wall_horizon", why));
    GW_TRY(gw_check_range(params->sight, 0, 1000, "params.sight", why));
    GW_TRY(
        gw_check_range(params->neighbours, 1, GW_AVOID_MAX_NEIGHBOURS, "params.neighbours", why));
    GW_TRY(gw_check_range(params->keep_right, -4, 4, "params.keep_right", why));
    GW_TRY(gw_check_ground(params->map, params->map_origin, params->cell_size, "params", why));
    return check_segments(params, why);
}

static gw_status check_views(gw_agents *agents, gw_message *why)
{
    const size_t count = agents->count;
    const size_t word = sizeof(float);
    for (int axis = 0; axis < 2; axis++) {
        GW_TRY(gw_check_view(&agents->position[axis], word, count, "agents.position", axis, why));
        GW_TRY(gw_check_view(&agents->velocity[axis], word, count, "agents.velocity", axis, why));
        GW_TRY(gw_check_view(&agents->preferred[axis], word, count, "agents.preferred", axis, why));
    }
    const struct {
        gw_view *view;
        const char *name;
    } optional[] = {{&agents->radius, "agents.radius"},
                    {&agents->max_speed, "agents.max_speed"},
                    {&agents->acceleration, "agents.acceleration"},
                    {&agents->priority, "agents.priority"},
                    {&agents->layers, "agents.layers"},
                    {&agents->status, "agents.status"}};
    for (size_t i = 0; i < GW_COUNT_OF(optional); i++)
        GW_TRY(gw_check_optional_view(optional[i].view, word, count, optional[i].name, GW_NO_AXIS,
                                      why));
    return agents->contacts.data ? gw_check_vector_view(&agents->contacts, word, GW_AVOID_CONTACTS,
                                                        count, "agents.contacts", why)
                                 : GW_OK;
}

static gw_status step(gw_context *context, const gw_avoid_params *given_params,
                      const gw_agents *given_agents, double dt)
{
    gw_message *why = &context->message;
    gw_avoid_params params;
    gw_agents agents;
    GW_TRY(import_params(&params, given_params, why));
    GW_TRY(gw_import(&agents, sizeof agents, GW_SIZE_THROUGH(gw_agents, contacts), given_agents,
                     "agents", why));
    GW_TRY(gw_check_range(dt, 0, GW_AVOID_MAX_DT, "dt", why));
    GW_TRY(gw_check_count(agents.count, "agents.count", why));
    if (!agents.count)
        return GW_OK;
    GW_TRY(check_views(&agents, why));
    gw_call call = {{.count = agents.count, .as.avoid = {&params, &agents, dt}}, &avoid_class};
    return gw_dispatch(context, &call);
}

gw_status gw_avoid_step(gw_context *context, const gw_avoid_params *params, const gw_agents *agents,
                        double dt)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, step(context, params, agents, dt));
}

gw_status gw_avoid_submit(gw_context *context, const gw_avoid_params *params,
                          const gw_agents *agents, double dt, gw_submission *submission)
{
    GW_TRY(gw_submit_begin(context, submission));
    return gw_submit_end(context, submission, gw_avoid_step(context, params, agents, dt));
}
