#include "core/base/float_mode.h"
#include "core/kalman/kalman_arguments.h"
#include "core/runtime/operands.h"
#include "core/simd/sets.h"

GW_LOOPS(gw_kalman_f32);
GW_LOOPS(gw_kalman_f64);
GW_LOOPS(gw_kalman_smoother_f32);
GW_LOOPS(gw_kalman_smoother_f64);

#define DECLARE_PLANAR(set, name) gw_single_fn name##_##set;
GW_EACH_SET(DECLARE_PLANAR, gw_kalman_planar)

static gw_single_fn *choose_single(const gw_plan *plan, uint32_t precision, uint32_t set)
{
    static gw_single_fn *const planar[GW_SETS] = {GW_EACH_SET(GW_LIST_LOOP, gw_kalman_planar)};
    if (!plan->usual)
        return NULL;
    if (precision == GW_DOUBLE)
        return gw_kalman_single_f64_scalar(plan);
    return plan->shape.axes == 2 && !plan->accelerates ? planar[set]
                                                       : gw_kalman_single_f32_scalar(plan);
}

/* Updates filters or, given `later`, smooths them. */
GW_INLINE void run_filters(gw_engine *engine, const gw_request *request,
                           const gw_kalman_filters *later)
{
    const gw_kalman_model *model = request->as.kalman.model;
    kept_models *kept = engine->models;
    if (GW_UNLIKELY(kept->planned_revision != request->as.kalman.revision)) {
        gw_model_plan(model, &kept->plan);
        kept->single =
            choose_single(&kept->plan, request->as.kalman.filters->precision, engine->set);
        kept->planned_revision = request->as.kalman.revision;
    }
    /* Filling the lanes costs more than it saves for a filter or two. */
    const uint32_t set = request->count <= 2 ? GW_SET_scalar : engine->set;
    /* A filter's work grows about as the square of its states at these sizes. */
    const size_t grain = model->states <= 2 ? 2048 : model->states <= 4 ? 512 : 128;
    const bool wide = request->as.kalman.filters->precision == GW_DOUBLE;
    gw_task_fn *const *loops =
        later ? (wide ? gw_kalman_smoother_f64_loops : gw_kalman_smoother_f32_loops)
              : (wide ? gw_kalman_f64_loops : gw_kalman_f32_loops);
    const gw_kalman_job job = {request, &kept->plan, later};
    gw_workers_run(&engine->workers, request->count, grain, loops[set], &job);
}

static gw_work measure(const gw_request *request)
{
    const uint64_t n = request->as.kalman.model->states;
    return (gw_work){GW_KERNEL_KALMAN, request->count * n * (n + 3) / 28};
}

static gw_status run_cpu(gw_engine *engine, const gw_request *request, gw_message *why)
{
    (void)why;
    run_filters(engine, request, NULL);
    return GW_OK;
}

static void keep(gw_request *copy, gw_bump *bump)
{
    GW_KEEP(bump, copy->as.kalman.model);
    GW_KEEP(bump, copy->as.kalman.filters);
    GW_KEEP(bump, copy->as.kalman.measurements);
}

static void list_operands(const gw_request *request, gw_operands *list)
{
    const gw_kalman_model *model = request->as.kalman.model;
    const gw_kalman_filters *filters = request->as.kalman.filters;
    const gw_kalman_measurements *measured = request->as.kalman.measurements;
    const size_t real = filters->precision == GW_DOUBLE ? sizeof(double) : sizeof(float);
    const size_t n = model->states;
    const size_t m = model->measurements;
    gw_add_statuses(list, filters->status);
    gw_add_vectors(list, SLOT_STATE, filters->state, real, n, GW_READ | GW_WRITTEN);
    gw_add_vectors(list, SLOT_COVARIANCE, filters->covariance, real, GW_TRIANGLE(n),
                   GW_READ | GW_WRITTEN);
    gw_add_vectors(list, SLOT_CONTROL, filters->control, real, model->controls, GW_READ);
    gw_add_vectors(list, SLOT_F, filters->F, real, n * n, GW_READ);
    gw_add_vectors(list, SLOT_Q, filters->Q, real, GW_TRIANGLE(n), GW_READ);
    gw_add_vectors(list, SLOT_NEXT_STATE, filters->next_state, real, n, GW_READ);
    if (!measured)
        return;
    gw_add_vectors(list, SLOT_VALUES, measured->values, real, m, GW_READ);
    gw_add_views(list, SLOT_PRESENT, &measured->present, 1, 1, GW_READ);
    gw_add_vectors(list, SLOT_H, measured->H, real, m * n, GW_READ);
    gw_add_vectors(list, SLOT_R, measured->R, real, GW_TRIANGLE(m), GW_READ);
    gw_add_vectors(list, SLOT_EXPECTED, measured->expected, real, m, GW_READ);
    gw_add_vectors(list, SLOT_INNOVATION, measured->innovation, real, m, GW_WRITTEN);
    gw_add_views(list, SLOT_DISTANCE, &measured->distance, 1, real, GW_WRITTEN);
    gw_add_views(list, SLOT_LOG_LIKELIHOOD, &measured->log_likelihood, 1, real, GW_WRITTEN);
    gw_add_views(list, SLOT_MISSES, &measured->misses, 1, 1, GW_READ | GW_WRITTEN);
}

static const gw_request_class kalman_class = {.kind = GW_REQUEST_KALMAN,
                                              .call = "gw_kalman_update",
                                              .item = {"filter", ANGLE_FAULT},
                                              .work = measure,
                                              .run_cpu = run_cpu,
                                              .keep = keep,
                                              .operands = list_operands};

static GW_NOINLINE gw_status update(gw_context *context, const gw_kalman_model *given_model,
                                    const gw_kalman_filters *given_filters,
                                    const gw_kalman_measurements *given_measurements)
{
    gw_message *why = &context->message;
    gw_kalman_bank copy;
    gw_kalman_measurements room;
    GW_TRY(import_update(&copy, &room, given_model, given_filters, given_measurements, why));
    if (!copy.filters.count)
        return GW_OK;
    GW_TRY(check_bank(context, &copy, false, false));

    gw_call call = {{.count = copy.filters.count,
                     .as.kalman = {&copy.model, &copy.filters, copy.measured, copy.revision}},
                    &kalman_class};
    return gw_dispatch(context, &call);
}

/* A game that keeps a filter in each object makes a call for each, and copying, checking and
 * dispatching would cost more than the filter. So a usual call on one filter, with the model that
 * the context last checked and planned, is served where it stands. Returns false, having written
 * nothing, for any other call, good or bad. */
GW_INLINE bool update_single(gw_context *context, const gw_kalman_model *model,
                             const gw_kalman_filters *filters,
                             const gw_kalman_measurements *measured)
{
    const kept_models *kept = context->cpu->models;
    if (!model || !filters || !measured || filters->size != sizeof *filters ||
        filters->count != 1 || model->size != sizeof *model || measured->size != sizeof *measured ||
        filters->reserved || filters->precision != kept->checked.precision ||
        !gw_has_usual_views(filters, measured) ||
        kept->planned_revision != kept->checked.revision || !kept->single ||
        !gw_context_is_direct(context))
        return false;
    const gw_float_mode host = gw_float_mode_enter();
    const bool served = kept->single(&kept->checked, &kept->plan, model, filters, measured);
    gw_float_mode_leave(host);
    if (served)
        context->served = &context->chosen;
    return served;
}

gw_status gw_kalman_update(gw_context *context, const gw_kalman_model *model,
                           const gw_kalman_filters *filters,
                           const gw_kalman_measurements *measurements)
{
    GW_TRY(gw_call_begin(context));
    if (update_single(context, model, filters, measurements))
        return GW_OK;
    return gw_call_end(context, update(context, model, filters, measurements));
}

gw_status gw_kalman_submit(gw_context *context, const gw_kalman_model *model,
                           const gw_kalman_filters *filters,
                           const gw_kalman_measurements *measurements, gw_submission *submission)
{
    GW_TRY(gw_submit_begin(context, submission));
    return gw_submit_end(context, submission,
                         gw_kalman_update(context, model, filters, measurements));
}

static gw_status check_later(gw_kalman_filters *later, const gw_kalman_filters *filters, size_t n,
                             size_t real, gw_message *why)
{
    const size_t count = filters->count;
    if (later->count != count || later->precision != filters->precision)
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "later.count and later.precision must be those of filters");
    CHECK_VECTORS(later, state, n);
    CHECK_VECTORS(later, covariance, GW_TRIANGLE(n));
    return GW_OK;
}

static gw_status smooth(gw_context *context, const gw_kalman_model *given_model,
                        const gw_kalman_filters *given_filters,
                        const gw_kalman_filters *given_later)
{
    gw_message *why = &context->message;
    gw_kalman_bank copy;
    gw_kalman_filters later;
    GW_TRY(import_bank(&copy, given_model, given_filters, why));
    GW_TRY(gw_import(&later, sizeof later, GW_SIZE_THROUGH(gw_kalman_filters, next_state),
                     given_later, "later", why));
    if (!copy.filters.count)
        return GW_OK;
    copy.model.steps = GW_KALMAN_PREDICT;
    GW_TRY(check_bank(context, &copy, false, false));
    GW_TRY(check_later(&later, &copy.filters, copy.model.states, copy.real, why));

    const gw_request request = {.count = copy.filters.count,
                                .as.kalman = {&copy.model, &copy.filters, NULL, copy.revision}};
    run_filters(context->cpu, &request, &later);
    gw_context_served_on_cpu(context, kalman_class.item, copy.filters.count);
    return GW_OK;
}

gw_status gw_kalman_smooth(gw_context *context, const gw_kalman_model *model,
                           const gw_kalman_filters *filters, const gw_kalman_filters *later)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, smooth(context, model, filters, later));
}
