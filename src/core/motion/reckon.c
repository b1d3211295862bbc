#include "core/base/float_mode.h"
#include "core/motion/motion.h"
#include "core/motion/reckon_form.h"
#include "core/motion/replication.h"
#include "core/runtime/context.h"
#include "core/runtime/operands.h"
#include "core/simd/sets.h"

_Static_assert(SLOT_NEW_QUATERNION + 4 <= SLOTS, "the operands fit");

#define GRAIN 16384
#define TURNING_GRAIN 1536

GW_LOOPS(gw_reckon_f32);
GW_LOOPS(gw_reckon_f64);

gw_task_fn *gw_reckon_loop(uint32_t set, uint32_t precision)
{
    return precision == GW_DOUBLE ? gw_reckon_f64_loops[set] : gw_reckon_f32_loops[set];
}

static bool turns(const gw_request *request)
{
    return gw_reckon_form(request->as.reckon.entities, request->as.reckon.poses) & RECKON_ORIENTED;
}

static gw_work measure(const gw_request *request)
{
    return (gw_work){turns(request) ? GW_KERNEL_RECKON_TURNING : GW_KERNEL_RECKON, request->count};
}

static gw_task_fn *loop_for(const gw_engine *engine, const gw_request *request)
{
    /* Filling the lanes costs more than a few entities do. */
    const bool few = request->count <= 7 && (request->count == 1 || !turns(request));
    return gw_reckon_loop(few ? GW_SET_scalar : engine->set,
                          request->as.reckon.entities->precision);
}

static gw_status run_cpu(gw_engine *engine, const gw_request *request, gw_message *why)
{
    (void)why;
    gw_workers_run(&engine->workers, request->count, turns(request) ? TURNING_GRAIN : GRAIN,
                   loop_for(engine, request), request);
    return GW_OK;
}

static void keep(gw_request *copy, gw_bump *bump)
{
    GW_KEEP(bump, copy->as.reckon.entities);
    GW_KEEP(bump, copy->as.reckon.poses);
}

static void list_operands(const gw_request *request, gw_operands *list)
{
    const gw_entities *in = request->as.reckon.entities;
    const gw_poses *out = request->as.reckon.poses;
    const size_t position = gw_position_bytes(in->precision);
    const size_t real = gw_motion_bytes(in->precision);
    gw_add_statuses(list, out->status);
    gw_add_views(list, SLOT_STAMP, &in->stamp, 1, sizeof(double), GW_READ);
    gw_add_views(list, SLOT_ALGORITHM, &in->algorithms, 1, 1, GW_READ);
    gw_add_views(list, SLOT_POSITION, in->position, 3, position, GW_READ);
    gw_add_views(list, SLOT_VELOCITY, in->velocity, 3, real, GW_READ);
    gw_add_views(list, SLOT_ACCELERATION, in->acceleration, 3, real, GW_READ);
    if (gw_reckon_form(in, out) & RECKON_ORIENTED) {
        gw_add_views(list, SLOT_SPIN, in->angular_velocity, 3, real, GW_READ);
        gw_add_views(list, SLOT_EULER, in->euler, 3, real, GW_READ);
        gw_add_views(list, SLOT_QUATERNION, in->quaternion, 4, real, GW_READ);
    }
    gw_add_views(list, SLOT_NEW_POSITION, out->position, 3, position, GW_WRITTEN);
    gw_add_views(list, SLOT_NEW_VELOCITY, out->velocity, 3, real, GW_WRITTEN);
    gw_add_views(list, SLOT_NEW_EULER, out->euler, 3, real, GW_WRITTEN);
    gw_add_views(list, SLOT_NEW_QUATERNION, out->quaternion, 4, real, GW_WRITTEN);
}

static const gw_request_class reckon_class = {.kind = GW_REQUEST_RECKON,
                                              .call = "gw_dead_reckon_batch",
                                              .item = {"entity", MOTION_FAULTS},
                                              .work = measure,
                                              .run_cpu = run_cpu,
                                              .keep = keep,
                                              .operands = list_operands};

/* For checked views. A batch that is one task for the CPU is not worth dispatching. */
GW_INLINE gw_status reckon(gw_context *context, const gw_entities *entities, double now,
                           const gw_poses *poses)
{
    gw_call call = {{.count = entities->count, .as.reckon = {entities, poses, now}}, &reckon_class};
    if (entities->count > TURNING_GRAIN || !gw_context_defaults_to_cpu(context) ||
        (context->device_kernels && gw_context_offers_device(context, measure(&call.request))))
        return gw_dispatch(context, &call);
    gw_worker *worker = context->cpu->workers.each;
    const gw_float_mode host = gw_float_mode_enter();
    loop_for(context->cpu, &call.request)(&call.request, 0, entities->count, worker);
    gw_float_mode_leave(host);
    if (GW_UNLIKELY(worker->failures.count))
        gw_context_served_on_cpu(context, reckon_class.item, entities->count);
    context->served = &context->chosen;
    return GW_OK;
}

static GW_NOINLINE gw_status check_and_reckon(gw_context *context,
                                              const gw_entities *given_entities, double now,
                                              const gw_poses *given_poses)
{
    gw_message *why = &context->message;
    gw_entities entities;
    gw_poses poses;
    GW_TRY(gw_import_entities(&entities, given_entities, why));
    GW_TRY(gw_import_poses(&poses, given_poses, why));
    GW_TRY(gw_check_now(now, why));
    if (!entities.count)
        return GW_OK;
    const int axes = GW_MAX(gw_axes_of_entities(&entities), gw_axes_of_poses(&poses));
    GW_TRY(gw_check_entity_views(&entities, axes, why));
    GW_TRY(gw_check_pose_views(&poses, entities.count, entities.precision, axes, why));
    return reckon(context, &entities, now, &poses);
}

gw_status gw_dead_reckon_batch(gw_context *context, const gw_entities *entities, double now,
                               const gw_poses *poses)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, gw_is_plain_reckoning(entities, now, poses)
                                    ? reckon(context, entities, now, poses)
                                    : check_and_reckon(context, entities, now, poses));
}

gw_status gw_dead_reckon_submit(gw_context *context, const gw_entities *entities, double now,
                                const gw_poses *poses, gw_submission *submission)
{
    GW_TRY(gw_submit_begin(context, submission));
    return gw_submit_end(context, submission, gw_dead_reckon_batch(context, entities, now, poses));
}

gw_status gw_quaternion_from_euler(const float euler[3], float quaternion[4])
{
    return euler && quaternion ? gw_convert_orientation(euler, 3, quaternion) : GW_INVALID_ARGUMENT;
}

gw_status gw_euler_from_quaternion(const float quaternion[4], float euler[3])
{
    return euler && quaternion ? gw_convert_orientation(quaternion, 4, euler) : GW_INVALID_ARGUMENT;
}
