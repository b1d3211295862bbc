/* Bad arguments to the optional parts of a bank of filters, the smoother and ready-made models. */
#include "sample.h"

#include <math.h>
#include <string.h>

/* Each expects a sample named `s`. */
#define declined(call, change, status, cause)                                                      \
    refused_after((complete(s), change), call(s), status, cause)
#define bad_update(change, cause) declined(update, change, GW_INVALID_ARGUMENT, cause)
#define bad_smooth(change, cause) declined(smooth, change, GW_INVALID_ARGUMENT, cause)
#define bad_kinematic(change, cause) declined(kinematic, change, GW_INVALID_ARGUMENT, cause)
#define accepted(call, change) (workload_lay(s), complete(s), (void)(change), assert_ok(call(s)))

/* The arguments that a sample lacks. */
static struct {
    double B[2];
    float inputs[4 * SAMPLE_COUNT];
    float outputs[2 * SAMPLE_COUNT];
    float later_numbers[2][3 * SAMPLE_COUNT]; /* the states, and the covariances */
    gw_kalman_filters later;
    gw_kinematic_desc desc;
    gw_kinematic_matrices matrices;
} more;

/* The sample, with one control. */
static void complete(sample *s)
{
    memset(&more, 0, sizeof more);
    more.B[0] = more.B[1] = 1;
    s->model.B = more.B;
    s->model.controls = 1;
    s->filters.control.data = more.inputs;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        memcpy(&more.later_numbers[0][2 * i], table_cell(s->state, i, 0), 2 * sizeof(float));
        memcpy(&more.later_numbers[1][3 * i], (float[]){4, 1, 3}, 3 * sizeof(float));
    }
    more.later =
        (gw_kalman_filters){sizeof more.later, SAMPLE_COUNT, .state.data = more.later_numbers[0],
                            .covariance.data = more.later_numbers[1]};
    more.desc = (gw_kinematic_desc){sizeof more.desc, GW_CONSTANT_ACCELERATION, 3, 0.5, 1, 1, 0, 0};
}

static gw_status update(sample *s)
{
    return sample_call(s, GW_REQUEST_KALMAN);
}

static gw_status smooth(sample *s)
{
    return gw_kalman_smooth(s->context, &s->model, &s->filters, &more.later);
}

static gw_status kinematic(sample *s)
{
    gw_kalman_model before = s->model;
    gw_status status = gw_kalman_kinematic(s->context, &more.desc, &more.matrices, &s->model);
    if (status != GW_OK) {
        assert_memory_equal(&s->model, &before, sizeof before);
        assert_true(bytes_are(&more.matrices, sizeof more.matrices, 0));
    }
    return status;
}

SAMPLE_TEST(controls)
{
    sample *s = *state;
    accepted(update, 0);
    bad_update(more.B[1] = NAN, "model.B");
    bad_update(more.B[0] = 1e300, "model.B");
    bad_update(s->model.B = NULL, "model.B");
    bad_update(s->filters.control.data = NULL, "control");
    declined(update, s->model.controls = GW_KALMAN_MAX_CONTROLS + 1, GW_LIMIT_EXCEEDED, "controls");
    accepted(update, (s->model.controls = 0, more.B[0] = NAN));
}

/* One filter of constant velocity, whose model the context has seen already. */
static void make_single(sample *s)
{
    s->matrices.F[1] = 0.5;
    s->model.measurements = 1;
    s->filters.count = 1;
    s->measurements.present.data = NULL;
    const gw_kalman_filters own = {sizeof own, 1, .state.data = (float[]){1, 1},
                                   .covariance.data = (float[]){4, 1, 3}};
    assert_ok(gw_kalman_update(s->context, &s->model, &own, &s->measurements));
}

#define bad_single(change, cause)                                                                  \
    refused_after((make_single(s), change), update(s), GW_INVALID_ARGUMENT, cause)

SAMPLE_TEST(a_single_filter_has_every_check)
{
    sample *s = *state;
    bad_single(s->model.size = 0, "size");
    bad_single(s->filters.size = 0, "size");
    bad_single(s->measurements.size = 0, "size");
    bad_single(s->model.reserved = 1, "reserved");
    bad_single(s->filters.reserved = 1, "reserved");
    bad_single(s->filters.precision = GW_MIXED, "precision");
    bad_single(s->model.states = 0, "states");
    bad_single(s->model.measurements = 0, "measurements");
    bad_single(s->model.steps = 3, "steps");
    bad_single(s->model.gate = -1, "gate");
    bad_single(s->model.angle_states = 4, "angle");
    bad_single(s->model.controls = 1, "model.B");
    bad_single(s->model.F = NULL, "model.F");
    bad_single(s->model.R = NULL, "model.R");
    bad_single(s->filters.state.data = NULL, "state");
    bad_single(s->filters.covariance.stride = 1, "covariance");
    bad_single(s->measurements.values.element_stride = 1, "values");
    bad_single(s->filters.status = gw_view_of(s->spare, 1), "status");

    uint8_t misses = 3;
    workload_lay(s);
    make_single(s);
    s->measurements.misses = GW_ARRAY(&misses);
    assert_ok(update(s));
    assert_int_equal(misses, 0);

    /* A call that only predicts must not read measurements, which here are at no address. */
    make_single(s);
    s->model.steps = GW_KALMAN_PREDICT;
    memcpy(&s->measurements.values.data, &(uintptr_t){16}, sizeof(uintptr_t));
    assert_ok(update(s));
}

SAMPLE_TEST(gates_and_angles)
{
    sample *s = *state;
    accepted(update, 0);
    bad_update(s->model.gate = -1, "gate");
    bad_update(s->model.gate = NAN, "gate");
    bad_update(s->model.angle_states = 1 << 2, "angle_states");
    bad_update(s->model.angle_states = 1u << 31, "angle_states");
    bad_update(s->model.angle_measurements = 1 << 2, "angle_measurements");
    accepted(update, s->model.angle_states = s->model.angle_measurements = 3);
}

SAMPLE_TEST(an_expected_measurement_needs_a_known_state)
{
    sample *s = *state;
    gw_vector_view inputs = {.data = more.inputs};
    bad_update(s->measurements.expected = inputs, "expected");
    accepted(update, (s->measurements.expected = inputs, s->model.steps = GW_KALMAN_UPDATE));
    accepted(update, s->measurements.expected = s->filters.next_state = inputs);
}

SAMPLE_TEST(the_next_state_may_be_the_state)
{
    sample *s = *state;
    for (size_t i = 0; i < 2; i++) {
        workload_lay(s);
        complete(s);
        s->matrices.F[1] = 0.5;
        s->filters.next_state = i ? s->filters.state : more.later.state;
        assert_ok(update(s));
        static uint64_t apart;
        apart = i == 0 ? workload_hash(s) : apart;
        assert_int_equal(workload_hash(s), apart);
        assert_false(workload_untouched(s));
    }
}

SAMPLE_TEST(strides_that_overflow_or_overlap)
{
    sample *s = *state;
    static const char *const names[] = {"filters.control", "filters.F",      "filters.Q",
                                        "next_state",      "measurements.H", "measurements.R",
                                        "innovation"};
    gw_vector_view *views[] = {&s->filters.control,        &s->filters.F,      &s->filters.Q,
                               &s->filters.next_state,     &s->measurements.H, &s->measurements.R,
                               &s->measurements.innovation};
    gw_vector_view huge = gw_vector_view_of(more.inputs, SIZE_MAX / 2 + 1, 0);
    for (size_t i = 0; i < COUNT_OF(views); i++)
        declined(update, *views[i] = huge, GW_LIMIT_EXCEEDED, names[i]);
    declined(update, (s->model.steps = GW_KALMAN_UPDATE, s->measurements.expected = huge),
             GW_LIMIT_EXCEEDED, "expected");
    gw_view vast = gw_view_of(more.outputs, huge.stride);
    declined(update, s->measurements.distance = vast, GW_LIMIT_EXCEEDED, "distance");
    declined(update, s->measurements.log_likelihood = vast, GW_LIMIT_EXCEEDED, "log_likelihood");

    bad_update(s->measurements.innovation = gw_vector_view_of(more.outputs, 8, 2), "innovation");
    bad_update(s->measurements.distance = gw_view_of(more.outputs, 3), "distance");
    bad_update(s->measurements.log_likelihood = gw_view_of(more.outputs, 3), "log_likelihood");
}

SAMPLE_TEST(smoothing)
{
    sample *s = *state;
    gw_context *context = s->context;
    complete(s);
    invalid(gw_kalman_smooth(context, NULL, &s->filters, &more.later), "model");
    invalid(gw_kalman_smooth(context, &s->model, NULL, &more.later), "filters");
    invalid(gw_kalman_smooth(context, &s->model, &s->filters, NULL), "later");
    assert_status(gw_kalman_smooth(NULL, &s->model, &s->filters, &more.later), GW_INVALID_ARGUMENT);
    bad_smooth(more.later.size = 0, "later");
    bad_smooth(more.later.count--, "count");
    bad_smooth(more.later.precision = GW_DOUBLE, "precision");
    bad_smooth(more.later.state.data = NULL, "later.state");
    bad_smooth(more.later.covariance.data = NULL, "later.covariance");
    bad_smooth(s->filters.state.data = NULL, "filters.state");
    bad_smooth(s->filters.control.data = NULL, "control");
    bad_smooth(s->filters.precision = more.later.precision = GW_FIXED, "precision");
    bad_smooth(s->model.states = 0, "states");
    bad_smooth(s->model.F = NULL, "model.F");
    bad_smooth(s->matrices.Q[0] = -1, "model.Q");
    declined(smooth, more.later.state.stride = SIZE_MAX - 7, GW_LIMIT_EXCEEDED, "later.state");
    declined(smooth, s->filters.count = more.later.count = SIZE_MAX, GW_LIMIT_EXCEEDED, "count");

    accepted(smooth, s->filters = more.later = (gw_kalman_filters){.size = sizeof more.later});
    float later[2][3 * SAMPLE_COUNT];
    memcpy(later, more.later_numbers, sizeof later);
    accepted(smooth, (s->model.H = s->model.R = NULL, s->model.measurements = 0));
    assert_false(workload_untouched(s));
    assert_memory_equal(more.later_numbers, later, sizeof later);
}

SAMPLE_TEST(ready_made_models)
{
    sample *s = *state;
    gw_context *context = s->context;
    complete(s);
    invalid(gw_kalman_kinematic(context, NULL, &more.matrices, &s->model), "desc");
    invalid(gw_kalman_kinematic(context, &more.desc, NULL, &s->model), "matrices");
    invalid(gw_kalman_kinematic(context, &more.desc, &more.matrices, NULL), "model");
    assert_status(gw_kalman_kinematic(NULL, &more.desc, &more.matrices, &s->model),
                  GW_INVALID_ARGUMENT);
    bad_kinematic(more.desc.size = 0, "size");
    bad_kinematic(s->model.size = 0, "size");
    bad_kinematic(more.desc.kind = 3, "kind");
    bad_kinematic(more.desc.dimensions = 0, "dimensions");
    bad_kinematic(more.desc.dimensions = 4, "dimensions");
    bad_kinematic(more.desc.dt = 1.001e6, "dt");
    static const double numbers[] = {NAN, INFINITY, -1e-9, 1.001e30};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        bad_kinematic(more.desc.dt = numbers[i], "dt");
        bad_kinematic(more.desc.process_noise = numbers[i], "process_noise");
        bad_kinematic(more.desc.measurement_variance = numbers[i], "measurement_variance");
    }

    accepted(kinematic, (s->model.gate = 7, s->model.angle_states = 1, s->model.steps = 2));
    assert_true(s->model.F == more.matrices.F && s->model.R == more.matrices.R);
    assert_true(s->model.B == more.B && s->model.controls == 1 && s->model.gate == 7);
    assert_true(s->model.angle_states == 1 && s->model.steps == 2);
}
