/* The checks of a bank of filters, which every kind shares. They are inline because a batch of one
 * pays for all of them. */
#ifndef GW_CORE_KALMAN_KALMAN_ARGUMENTS_H
#define GW_CORE_KALMAN_KALMAN_ARGUMENTS_H

#include "core/base/arguments.h"
#include "core/kalman/kalman_usual.h"
#include "core/runtime/context.h"

#include <math.h>

#define ANGLE_FAULT "an angle past GW_MAX_ANGLE"

/* What filters keep from call to call, in the engine's `models`. */
typedef struct kept_models {
    gw_model_cache checked;
    uint64_t planned_revision;
    gw_single_fn *single; /* NULL unless the plan is usual */
    gw_plan plan;
} kept_models;

_Static_assert(sizeof(kept_models) <= GW_ENGINE_MODELS, "the models fit their slot");

GW_INLINE gw_status check_size(uint32_t size, uint32_t least, uint32_t limit, const char *name,
                               gw_message *why)
{
    if (size >= least && size <= limit)
        return GW_OK;
    return GW_FAIL(why, size ? GW_LIMIT_EXCEEDED : GW_INVALID_ARGUMENT,
                   "%s is %u; it must be from %u to %u", name, size, least, limit);
}

GW_INLINE gw_status check_angles(uint32_t bits, uint32_t size, const char *name, gw_message *why)
{
    if (GW_UNLIKELY(bits >> size))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "model.angle_%s has a bit past the model's %u %s",
                       name, size, name);
    return GW_OK;
}

/* A matrix is the model's or each filter's own. Leaves the model's NULL in the second case. */
GW_INLINE gw_status choose(const double **shared, bool replaced, const char *name, gw_message *why)
{
    if (GW_UNLIKELY(replaced))
        *shared = NULL;
    else if (GW_UNLIKELY(!*shared))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "model.%s is NULL", name);
    return GW_OK;
}

/* These two clear whatever the call will not read. `computed` means that a function replaces F, or
 * H. */
GW_INLINE gw_status settle_prediction(gw_kalman_model *model, gw_kalman_filters *filters,
                                      bool computed, gw_message *why)
{
    const bool skipped = model->steps == GW_KALMAN_UPDATE;
    if (skipped)
        filters->F.data = filters->Q.data = filters->next_state.data = NULL;
    if (skipped || computed || filters->next_state.data)
        model->controls = 0;
    if (!model->controls)
        filters->control.data = NULL;
    GW_TRY(check_size(model->controls, 0, GW_KALMAN_MAX_CONTROLS, "model.controls", why));
    GW_TRY(choose(&model->F, skipped || computed || filters->F.data, "F", why));
    GW_TRY(choose(&model->Q, skipped || filters->Q.data, "Q", why));
    return choose(&model->B, !model->controls, "B", why);
}

GW_INLINE gw_status settle_update(gw_kalman_model *model, const gw_kalman_filters *filters,
                                  const gw_kalman_measurements *measured, bool computed,
                                  gw_message *why)
{
    if (!measured) {
        model->measurements = model->angle_measurements = 0;
        model->H = model->R = NULL;
        model->gate = 0;
        return GW_OK;
    }
    GW_TRY(
        check_size(model->measurements, 1, GW_KALMAN_MAX_MEASUREMENTS, "model.measurements", why));
    GW_TRY(check_angles(model->angle_measurements, model->measurements, "measurements", why));
    GW_TRY(gw_check_range(model->gate, 0, INFINITY, "model.gate", why));
    GW_TRY(check_size(model->patience, 0, UINT8_MAX, "model.patience", why));
    if (GW_UNLIKELY(measured->expected.data) && model->steps != GW_KALMAN_UPDATE &&
        !filters->next_state.data)
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "measurements.expected is of the predicted state, so it needs "
                       "GW_KALMAN_UPDATE or filters.next_state");
    GW_TRY(choose(&model->H, computed || measured->H.data, "H", why));
    return choose(&model->R, measured->R.data, "R", why);
}

/* The library's copies of a call's arguments. */
typedef struct gw_kalman_bank {
    gw_kalman_model model;
    gw_kalman_filters filters;
    gw_kalman_measurements *measured; /* NULL where the call only predicts */
    size_t real;                      /* the bytes in a number */
    uint64_t revision;                /* of the model */
} gw_kalman_bank;

GW_INLINE gw_status import_bank(gw_kalman_bank *copy, const gw_kalman_model *model,
                                const gw_kalman_filters *filters, gw_message *why)
{
    GW_TRY(gw_import(&copy->model, sizeof *model, GW_SIZE_THROUGH(gw_kalman_model, gate), model,
                     "model", why));
    GW_TRY(gw_import(&copy->filters, sizeof *filters,
                     GW_SIZE_THROUGH(gw_kalman_filters, next_state), filters, "filters", why));
    copy->measured = NULL;
    GW_TRY(gw_check_precision(copy->filters.precision, "filters.precision", &copy->real, why));
    GW_TRY(gw_check_reserved(copy->model.reserved, "model", why));
    GW_TRY(gw_check_reserved(copy->filters.reserved, "filters", why));
    return gw_check_count(copy->filters.count, "filters.count", why);
}

/* The same for an update. Its measurements are copied into `room`. */
GW_INLINE gw_status import_update(gw_kalman_bank *copy, gw_kalman_measurements *room,
                                  const gw_kalman_model *model, const gw_kalman_filters *filters,
                                  const gw_kalman_measurements *measurements, gw_message *why)
{
    GW_TRY(import_bank(copy, model, filters, why));
    if (copy->model.steps > GW_KALMAN_UPDATE)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "model.steps is %u; use a GW_KALMAN_ value",
                       copy->model.steps);
    if (!measurements && copy->model.steps == GW_KALMAN_UPDATE)
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "measurements is NULL, but model.steps is GW_KALMAN_UPDATE");
    if (!measurements)
        copy->model.steps = GW_KALMAN_PREDICT;
    if (copy->model.steps == GW_KALMAN_PREDICT)
        return GW_OK;
    copy->measured = room;
    return gw_import(room, sizeof *room, GW_SIZE_THROUGH(gw_kalman_measurements, log_likelihood),
                     measurements, "measurements", why);
}

#define CHECK_VECTORS(owner, member, elements)                                                     \
    GW_TRY(gw_check_vector_view(&(owner)->member, real, elements, count, #owner "." #member, why))
#define CHECK_OPTIONAL_VECTORS(owner, member, elements)                                            \
    if (GW_UNLIKELY((owner)->member.data))                                                         \
    CHECK_VECTORS(owner, member, elements)
#define CHECK_OPTIONAL(owner, member, bytes)                                                       \
    GW_TRY(gw_check_optional_view(&(owner)->member, bytes, count, #owner "." #member, GW_NO_AXIS,  \
                                  why))

GW_INLINE gw_status check_filters(gw_kalman_filters *filters, const gw_kalman_model *model,
                                  size_t real, gw_message *why)
{
    const size_t count = filters->count;
    const size_t n = model->states;
    CHECK_VECTORS(filters, state, n);
    CHECK_VECTORS(filters, covariance, GW_TRIANGLE(n));
    CHECK_OPTIONAL(filters, status, sizeof(gw_status));
    if (GW_UNLIKELY(model->controls))
        CHECK_VECTORS(filters, control, model->controls);
    CHECK_OPTIONAL_VECTORS(filters, F, n * n);
    CHECK_OPTIONAL_VECTORS(filters, Q, GW_TRIANGLE(n));
    CHECK_OPTIONAL_VECTORS(filters, next_state, n);
    return GW_OK;
}

GW_INLINE gw_status check_measurements(gw_kalman_measurements *measurements,
                                       const gw_kalman_model *model, size_t count, size_t real,
                                       gw_message *why)
{
    const size_t m = model->measurements;
    CHECK_VECTORS(measurements, values, m);
    CHECK_OPTIONAL(measurements, present, 1);
    CHECK_OPTIONAL_VECTORS(measurements, H, m * model->states);
    CHECK_OPTIONAL_VECTORS(measurements, R, GW_TRIANGLE(m));
    CHECK_OPTIONAL_VECTORS(measurements, expected, m);
    CHECK_OPTIONAL_VECTORS(measurements, innovation, m);
    CHECK_OPTIONAL(measurements, distance, real);
    CHECK_OPTIONAL(measurements, log_likelihood, real);
    CHECK_OPTIONAL(measurements, misses, 1);
    return GW_OK;
}

/* For at least one filter. The flags tell whether functions replace F and H. */
GW_INLINE gw_status check_bank(gw_context *context, gw_kalman_bank *copy, bool moves, bool measures)
{
    gw_message *why = &context->message;
    gw_kalman_model *model = &copy->model;
    gw_model_cache *checked = &((kept_models *)context->cpu->models)->checked;
    GW_TRY(check_size(model->states, 1, GW_KALMAN_MAX_STATES, "model.states", why));
    GW_TRY(check_angles(model->angle_states, model->states, "states", why));
    GW_TRY(settle_prediction(model, &copy->filters, moves, why));
    GW_TRY(settle_update(model, &copy->filters, copy->measured, measures, why));
    GW_TRY(gw_model_cache_check(checked, model, copy->filters.precision, why));
    model->angle_measurements = checked->angle_measurements;
    copy->revision = checked->revision;
    GW_TRY(check_filters(&copy->filters, model, copy->real, why));
    return copy->measured
               ? check_measurements(copy->measured, model, copy->filters.count, copy->real, why)
               : GW_OK;
}

#endif
