/* The unscented filter (Julier and Uhlmann 2004), with scaled sigma points. It is a linear filter
 * on the plane that best fits a function at those points, with what that leaves added to the noise
 * (Lefebvre, Bruyninckx and De Schutter 2002). So the steps themselves are the usual ones. */
#include "core/kalman/track.h"

#include "core/kalman/kinematic.h"

#define GRAIN 8

typedef struct unscented_job {
    gw_kalman_bank bank;
    gw_unscented_desc desc;
} unscented_job;

typedef void function_fn(void *user, size_t filter, const double *state, double *result);

/* A function of one filter's state. */
typedef struct function {
    function_fn *call;
    size_t item;
    int results;
    unsigned angles;
} function;

static void add_square(int n, double weight, const double *v, double *triangle)
{
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++)
            triangle[upper(n, i, j)] += weight * v[i] * v[j];
}

/* The function, less `centre`, at x plus `step` times column j of the factors' U. */
static void probe(const gw_unscented_desc *desc, function f, int n, const double *x,
                  const double *UD, int j, double step, const double *centre, double *change)
{
    double point[KALMAN_LIMIT];
    for (int i = 0; i < n; i++)
        point[i] = x[i] + (i < j ? step * UD[upper(n, i, j)] : i == j ? step : 0);
    f.call(desc->user, f.item, point, change);
    for (int k = 0; k < f.results; k++) {
        change[k] -= centre[k];
        if (f.angles >> k & 1 && lane_within(change[k], REAL_MAX_ANGLE))
            change[k] = lane_wrap(change[k]);
    }
}

/* Writes the function's mean and its slopes, by rows, and adds the rest of its spread to `noise`.
 */
static void fit_plane(const gw_unscented_desc *desc, function f, int n, const gw_estimate *estimate,
                      double *mean, double *slopes, double *noise)
{
    const double spread = desc->alpha * desc->alpha * (n + desc->kappa);
    double UD[KALMAN_MAX_TRIANGLE];
    double shift[KALMAN_LIMIT] = {0};
    kalman_factor(n, estimate->P, UD);
    f.call(desc->user, f.item, estimate->x, mean);
    for (int j = 0; j < n; j++) {
        const double step = sqrt(spread * UD[upper(n, j, j)]);
        double ahead[KALMAN_LIMIT], behind[KALMAN_LIMIT], bend[KALMAN_LIMIT];
        probe(desc, f, n, estimate->x, UD, j, step, mean, ahead);
        probe(desc, f, n, estimate->x, UD, j, -step, mean, behind);
        for (int k = 0; k < f.results; k++) {
            double slope = (ahead[k] - behind[k]) * lane_inverse_or_zero(step + step);
            for (int i = 0; i < j; i++) /* from the factors' axes to the states' */
                slope -= slopes[k * n + i] * UD[upper(n, i, j)];
            slopes[k * n + j] = slope;
            bend[k] = (ahead[k] + behind[k]) / 2;
            shift[k] += bend[k] / spread;
        }
        add_square(f.results, 1 / spread, bend, noise);
    }
    add_square(f.results, desc->beta - desc->alpha * desc->alpha, shift, noise);
    for (int k = 0; k < f.results; k++)
        mean[k] += shift[k];
}

/* The caller's functions are given only sound states. Any other fails in the step that follows. */
static bool can_probe(const unscented_job *job, int n, const gw_estimate *estimate)
{
    return gw_track_fits(&job->bank, n, estimate) &&
           !kalman_has_negative_variance(n, estimate->P) &&
           !kalman_is_fresh(n, estimate->x, estimate->P);
}

static gw_status predict(const unscented_job *job, size_t item, gw_track *track,
                         gw_track_model *model)
{
    double next[KALMAN_LIMIT];
    kalman_inputs in = track->in;
    in.present = 0;
    if (job->desc.move && can_probe(job, model->n, &track->estimate)) {
        const function f = {job->desc.move, item, model->n, model->shape.angle_states};
        fit_plane(&job->desc, f, model->n, &track->estimate, next, model->F, model->Q);
        in.next = next;
    }
    return gw_track_step(model, in, track->values, &track->fit, &track->estimate);
}

static int count_finite(int count, const double *values)
{
    int finite = 0;
    for (int k = 0; k < count; k++)
        finite += lane_is_finite(values[k]);
    return finite;
}

/* Through `measure`, only the caller knows what a measurement says of the state, and only a whole
 * one will do. The track waits for it as zeros. */
static gw_status start(const unscented_job *job, size_t item, gw_track *track,
                       const gw_track_model *model, gw_status status)
{
    const gw_unscented_desc *desc = &job->desc;
    gw_estimate *estimate = &track->estimate;
    if (desc->measure)
        memset(estimate, 0, sizeof *estimate);
    if (desc->measure ? count_finite(model->m, track->values) < model->m
                      : kalman_is_fresh(model->n, estimate->x, estimate->P))
        return status;
    if (!desc->start)
        return desc->measure ? GW_NOT_POSITIVE : status;
    desc->start(desc->user, item, track->values, estimate->x, estimate->P);
    return kalman_has_negative_variance(model->n, estimate->P) ? GW_NOT_POSITIVE : status;
}

static gw_status update(const unscented_job *job, size_t item, gw_track *track,
                        gw_track_model *model)
{
    double expected[KALMAN_LIMIT];
    kalman_inputs in = track->in;
    in.predicts = 0;
    const bool fresh = kalman_is_fresh(model->n, track->estimate.x, track->estimate.P);
    if (job->desc.measure && in.present && can_probe(job, model->n, &track->estimate)) {
        const function f = {job->desc.measure, item, model->m, model->shape.angle_measurements};
        fit_plane(&job->desc, f, model->n, &track->estimate, expected, model->H, model->R);
        in.expected = expected;
    } else if (job->desc.measure) {
        in.present = 0;
    }
    const double last_variance = track->estimate.P[GW_TRIANGLE(model->n) - 1];
    const gw_status status = gw_track_step(model, in, track->values, &track->fit, &track->estimate);
    if (status == GW_OUTLIER)
        gw_turn_limit_doubt(&job->desc, model->n, last_variance, track->estimate.P);
    track->log_likelihood = kalman_log_likelihood(&track->fit);
    const bool starts = track->in.present && (fresh ? status == GW_OK : status == GW_RESTARTED);
    return starts ? start(job, item, track, model, status) : status;
}

static void run(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const unscented_job *job = data;
    gw_track_model *model = worker->scratch;
    for (size_t item = first; item < end; item++) {
        gw_track track;
        gw_track_model_of(&job->bank.model, (int)job->bank.model.states, model);
        gw_track_read(&job->bank, item, &track, model, 1);
        gw_status status = track.in.predicts ? predict(job, item, &track, model) : GW_OK;
        if (status == GW_OK && job->bank.measured)
            status = update(job, item, &track, model);
        gw_track_finish(&job->bank, item, &track, model, status, worker);
    }
}

static gw_status import_desc(gw_unscented_desc *desc, const gw_unscented_desc *given,
                             gw_message *why)
{
    GW_TRY(gw_import(desc, sizeof *desc, GW_SIZE_THROUGH(gw_unscented_desc, kappa), given,
                     "unscented", why));
    if (desc->alpha == 0) {
        desc->alpha = 1;
        desc->beta = 2;
        desc->kappa = 0;
    }
    GW_TRY(gw_check_range(desc->alpha, 1e-4, 1, "unscented.alpha", why));
    GW_TRY(gw_check_range(desc->beta, 0, 100, "unscented.beta", why));
    return gw_check_range(desc->kappa, 0, 100, "unscented.kappa", why);
}

static gw_status check_and_run(gw_context *context, const gw_kalman_model *model,
                               const gw_unscented_desc *unscented, const gw_kalman_filters *filters,
                               const gw_kalman_measurements *measurements)
{
    gw_message *why = &context->message;
    unscented_job job;
    gw_kalman_measurements room;
    gw_kalman_bank *bank = &job.bank;
    GW_TRY(import_desc(&job.desc, unscented, why));
    GW_TRY(import_update(bank, &room, model, filters, measurements, why));
    if (!bank->filters.count)
        return GW_OK;
    if (bank->filters.next_state.data || (job.desc.move && bank->filters.F.data) ||
        (bank->measured && (room.expected.data || (job.desc.measure && room.H.data))))
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "the unscented filter takes functions in place of next_state and expected, "
                       "and no view of the F or H that they replace");
    if (bank->measured && room.misses.data && job.desc.measure && !job.desc.start)
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "measurements.misses restarts tracks, so unscented.measure needs a start");
    GW_TRY(check_bank(context, bank, job.desc.move != NULL, job.desc.measure != NULL));
    gw_workers_run(&context->cpu->workers, bank->filters.count, GRAIN, run, &job);
    gw_context_served_on_cpu(context, (gw_item_words){"filter", ANGLE_FAULT}, bank->filters.count);
    return GW_OK;
}

gw_status gw_unscented_update(gw_context *context, const gw_kalman_model *model,
                              const gw_unscented_desc *unscented, const gw_kalman_filters *filters,
                              const gw_kalman_measurements *measurements)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, check_and_run(context, model, unscented, filters, measurements));
}
