#include "core/motion/replication.h"
#include "core/base/arguments.h"
#include "core/motion/motion.h"
#include "core/runtime/context.h"

#define PI 3.14159265358979323846

_Static_assert(sizeof(gw_motion) == 88 && sizeof(gw_ghost) == 160 && sizeof(gw_outgoing) == 128,
               "these layouts never change");

void gw_link_params_init(gw_link_params *params, size_t size)
{
    const gw_link_params defaults = {.position_threshold = 1,
                                     .angle_threshold = 3 * PI / 180,
                                     .heartbeat = 5,
                                     .timeout = 12,
                                     .smoothing = 0.5,
                                     .resend = 0.5};
    gw_export(params, size, &defaults, sizeof defaults);
}

gw_status gw_entities_from_motions(gw_entities *entities, const gw_motion *motions, size_t stride,
                                   size_t count)
{
    if ((count && !motions) || (stride && stride < sizeof *motions))
        return GW_INVALID_ARGUMENT;
    const gw_entities made =
        gw_motion_entities(gw_view_of(motions, stride ? stride : sizeof *motions), count);
    return gw_export_sized(entities, GW_SIZE_THROUGH(gw_entities, horizon), &made, sizeof made);
}

static gw_status import_params(gw_link_params *params, const gw_link_params *given, double now,
                               gw_message *why)
{
    gw_link_params_init(params, sizeof *params);
    if (given)
        GW_TRY(gw_import(params, sizeof *params, GW_SIZE_THROUGH(gw_link_params, period), given,
                         "params", why));
#define CHECK(member, most) GW_TRY(gw_check_range(params->member, 0, most, "params." #member, why))
    CHECK(position_threshold, DBL_MAX);
    CHECK(angle_threshold, PI);
    CHECK(heartbeat, DBL_MAX);
    CHECK(timeout, DBL_MAX);
    CHECK(horizon, DBL_MAX);
    CHECK(smoothing, DBL_MAX);
    CHECK(snap_distance, DBL_MAX);
    CHECK(period[0], DBL_MAX);
    CHECK(period[1], DBL_MAX);
    CHECK(period[2], DBL_MAX);
    CHECK(resend, DBL_MAX);
    CHECK(overshoot, DBL_MAX);
#undef CHECK
    return gw_check_now(now, why);
}

static const gw_item_words an_entity = {"entity", MOTION_FAULTS};
static const gw_item_words a_ghost = {"ghost", MOTION_FAULTS};
static const gw_item_words an_update = {
    "update", "an index with no ghost, a stamp over params.timeout ahead, " MOTION_FAULTS};

static gw_status run(gw_context *context, const gw_replication_job *job, size_t count,
                     gw_item_words item, void (*work)(gw_engine *, const gw_replication_job *))
{
    work(context->cpu, job);
    gw_context_served_on_cpu(context, item, count);
    return GW_OK;
}

static gw_status find_due(gw_context *context, const gw_link_params *params,
                          const gw_entities *sent, double now, const gw_poses *truth, gw_view due)
{
    gw_message *why = &context->message;
    gw_replication_job job = {.now = now, .due = due};
    GW_TRY(import_params(&job.params, params, now, why));
    GW_TRY(gw_import_entities(&job.sent, sent, why));
    GW_TRY(gw_import_poses(&job.poses, truth, why));
    const size_t count = job.sent.count;
    if (!count)
        return GW_OK;
    const int axes = gw_axes_of_poses(&job.poses);
    GW_TRY(gw_check_entity_views(&job.sent, GW_MAX(axes, gw_axes_of_entities(&job.sent)), why));
    GW_TRY(gw_check_pose_views(&job.poses, count, job.sent.precision, axes, why));
    GW_TRY(gw_check_view(&job.due, 1, count, "due", GW_NO_AXIS, why));
    return run(context, &job, count, an_entity, gw_replication_find_due);
}

gw_status gw_updates_due(gw_context *context, const gw_link_params *params, const gw_entities *sent,
                         double now, const gw_poses *truth, gw_view due)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, find_due(context, params, sent, now, truth, due));
}

gw_status gw_import_updates(gw_updates *updates, const gw_updates *given, gw_message *why)
{
    GW_TRY(gw_import(updates, sizeof *updates, GW_SIZE_THROUGH(gw_updates, status), given,
                     "updates", why));
    const size_t count = updates->count;
    GW_TRY(gw_check_count(count, "updates.count", why));
    if (!count)
        return GW_OK;
    GW_TRY(gw_check_view(&updates->motions, sizeof(gw_motion), count, "updates.motions", GW_NO_AXIS,
                         why));
    GW_TRY(gw_check_optional_view(&updates->indices, sizeof(uint32_t), count, "updates.indices",
                                  GW_NO_AXIS, why));
    return gw_check_optional_view(&updates->status, sizeof(gw_status), count, "updates.status",
                                  GW_NO_AXIS, why);
}

static gw_status choose(gw_context *context, const gw_link_params *params, const gw_outbox *given,
                        double now, const gw_updates *room, size_t *chosen)
{
    gw_message *why = &context->message;
    gw_replication_job job = {.now = now, .chosen = chosen};
    gw_outbox *outbox = &job.outbox;
    GW_TRY(import_params(&job.params, params, now, why));
    GW_TRY(gw_import(outbox, sizeof *outbox, GW_SIZE_THROUGH(gw_outbox, status), given, "outbox",
                     why));
    GW_TRY(gw_import_updates(&job.updates, room, why));
    const size_t count = outbox->count;
    GW_TRY(gw_check_count(count, "outbox.count", why));
    if (!chosen)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "count is NULL");
    if (!count) {
        *chosen = 0;
        return GW_OK;
    }
    if (!job.updates.count || !job.updates.indices.data)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "room needs indices, and a count above 0");
    GW_TRY(
        gw_check_view(&outbox->truth, sizeof(gw_motion), count, "outbox.truth", GW_NO_AXIS, why));
    GW_TRY(gw_check_view(&outbox->outgoing, sizeof(gw_outgoing), count, "outbox.outgoing",
                         GW_NO_AXIS, why));
    GW_TRY(gw_check_optional_view(&outbox->status, sizeof(gw_status), count, "outbox.status",
                                  GW_NO_AXIS, why));
    *chosen = 0;
    return run(context, &job, count, an_entity, gw_replication_choose);
}

gw_status gw_updates_choose(gw_context *context, const gw_link_params *params,
                            const gw_outbox *outbox, double now, const gw_updates *room,
                            size_t *count)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, choose(context, params, outbox, now, room, count));
}

static gw_status import_ghosts(gw_ghosts *ghosts, const gw_ghosts *given, gw_message *why)
{
    GW_TRY(gw_import(ghosts, sizeof *ghosts, GW_SIZE_THROUGH(gw_ghosts, ghosts), given, "ghosts",
                     why));
    GW_TRY(gw_check_count(ghosts->count, "ghosts.count", why));
    if (!ghosts->count)
        return GW_OK;
    if (ghosts->snapshots.data) {
        if (ghosts->depth < 2 || ghosts->depth > GW_MAX_SNAPSHOTS)
            return GW_FAIL(why, ghosts->depth < 2 ? GW_INVALID_ARGUMENT : GW_LIMIT_EXCEEDED,
                           "ghosts.depth is %llu; it must be from 2 to %d",
                           (unsigned long long)ghosts->depth, GW_MAX_SNAPSHOTS);
        GW_TRY(gw_check_view(&ghosts->snapshots, ghosts->depth * sizeof(gw_motion), ghosts->count,
                             "ghosts.snapshots", GW_NO_AXIS, why));
    }
    return gw_check_view(&ghosts->ghosts, sizeof(gw_ghost), ghosts->count, "ghosts.ghosts",
                         GW_NO_AXIS, why);
}

static gw_status receive(gw_context *context, const gw_link_params *params, const gw_ghosts *ghosts,
                         const gw_updates *updates, double now)
{
    gw_message *why = &context->message;
    gw_replication_job job = {.now = now};
    GW_TRY(import_params(&job.params, params, now, why));
    GW_TRY(import_ghosts(&job.ghosts, ghosts, why));
    GW_TRY(gw_import_updates(&job.updates, updates, why));
    const size_t count = job.updates.count;
    return count ? run(context, &job, count, an_update, gw_replication_receive) : GW_OK;
}

gw_status gw_ghosts_receive(gw_context *context, const gw_link_params *params,
                            const gw_ghosts *ghosts, const gw_updates *updates, double now)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, receive(context, params, ghosts, updates, now));
}

/* `delay` is NULL to extrapolate. */
static gw_status show(gw_context *context, const gw_link_params *params, const gw_ghosts *ghosts,
                      double now, const double *delay, const gw_poses *poses)
{
    gw_message *why = &context->message;
    gw_replication_job job = {.now = now};
    GW_TRY(import_params(&job.params, params, now, why));
    GW_TRY(import_ghosts(&job.ghosts, ghosts, why));
    GW_TRY(gw_import_poses(&job.poses, poses, why));
    const size_t count = job.ghosts.count;
    if (!count)
        return GW_OK;
    GW_TRY(gw_check_pose_views(&job.poses, count, GW_MIXED, gw_axes_of_poses(&job.poses), why));
    if (!delay)
        return run(context, &job, count, a_ghost, gw_replication_show);
    GW_TRY(gw_check_range(job.delay = *delay, 0, DBL_MAX, "delay", why));
    if (!job.ghosts.snapshots.data)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "ghosts.snapshots is needed to interpolate");
    return run(context, &job, count, a_ghost, gw_replication_interpolate);
}

gw_status gw_ghosts_show(gw_context *context, const gw_link_params *params, const gw_ghosts *ghosts,
                         double now, const gw_poses *poses)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, show(context, params, ghosts, now, NULL, poses));
}

gw_status gw_ghosts_interpolate(gw_context *context, const gw_link_params *params,
                                const gw_ghosts *ghosts, double now, double delay,
                                const gw_poses *poses)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, show(context, params, ghosts, now, &delay, poses));
}
