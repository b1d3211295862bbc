/* Interacting multiple models (Blom and Bar-Shalom 1988). Each model has a filter, which starts a
 * step from a mixture of them all, and the measurement then weighs the models anew. */
#include "core/kalman/track.h"

#include "godwit/tracking.h"

#define GRAIN 8
#define MOST GW_IMM_MAX_MODELS

/* The chance of keeping to a model for a step, where the caller gives none. */
#define STAYING 0.95

typedef struct imm_job {
    gw_kalman_bank bank; /* with the largest model */
    gw_kalman_model models[MOST];
    size_t count;
    const double *transition;
    gw_vector_view modes;
} imm_job;

/* A worker's scratch memory. */
typedef struct imm_work {
    gw_track_model models[MOST];
    gw_estimate mixed[MOST], modes[MOST];
    double probability[MOST];
    kalman_measurement fits[MOST];
} imm_work;

_Static_assert(sizeof(imm_work) <= GW_WORKER_SCRATCH, "the models fit a worker's scratch memory");

/* e^x for x <= 0, from + - * / alone: a series for a fraction of x, squared back up. */
static double exponential(double x)
{
    if (!(x > -700))
        return 0;
    int halvings = 0;
    for (; x < -0.5; halvings++)
        x /= 2;
    double sum = 1;
    for (int k = 16; k > 0; k--)
        sum = 1 + sum * x / k;
    while (halvings--)
        sum *= sum;
    return sum;
}

static double transition_at(const imm_job *job, size_t from, size_t to)
{
    if (job->transition)
        return job->transition[from * job->count + to];
    if (job->count == 1)
        return 1;
    return from == to ? STAYING : (1 - STAYING) / (double)(job->count - 1);
}

/* Scales them to add up to 1, and returns what they did add up to. With none, they share alike. */
static double normalise(double *weights, size_t count)
{
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += weights[k];
    for (size_t k = 0; k < count; k++)
        weights[k] = sum > 0 ? weights[k] / sum : 1 / (double)count;
    return sum;
}

/* The mean and covariance of a mixture. Angles go the short way from the first's. */
static void mix(const gw_track_model *model, const gw_estimate *parts, const double *weights,
                size_t count, gw_estimate *to)
{
    const int n = model->n;
    const unsigned angles = model->shape.angle_states;
    double offsets[MOST][KALMAN_LIMIT];
    for (int i = 0; i < n; i++) {
        double mean = 0;
        for (size_t k = 0; k < count; k++) {
            const double offset = parts[k].x[i] - parts[0].x[i];
            offsets[k][i] = angles >> i & 1 ? lane_wrap(offset) : offset;
            mean += weights[k] * offsets[k][i];
        }
        for (size_t k = 0; k < count; k++)
            offsets[k][i] -= mean;
        to->x[i] = angles >> i & 1 ? lane_wrap(parts[0].x[i] + mean) : parts[0].x[i] + mean;
    }
    for (int i = 0; i < n; i++) {
        for (int j = i; j < n; j++) {
            double sum = 0;
            for (size_t k = 0; k < count; k++)
                sum += weights[k] * (parts[k].P[upper(n, i, j)] + offsets[k][i] * offsets[k][j]);
            to->P[upper(n, i, j)] = sum;
        }
    }
}

/* Where model k's state lies among a filter's `modes`. Its covariance follows. */
static int mode_at(const imm_job *job, int n, size_t k)
{
    return (int)job->count + (int)k * (n + GW_TRIANGLE(n));
}

static gw_status read_modes(const imm_job *job, size_t item, const gw_track *track, imm_work *work)
{
    const int n = work->models->n;
    gw_track_get(&job->bank, job->modes, item, 0, (int)job->count, work->probability);
    for (size_t k = 0; k < job->count; k++)
        if (!(work->probability[k] >= 0 && work->probability[k] <= DBL_MAX / MOST))
            return lane_is_finite(work->probability[k]) ? GW_OUT_OF_RANGE : GW_NOT_FINITE;
    const bool begun = normalise(work->probability, job->count) > 0;
    for (size_t k = 0; k < job->count; k++) {
        gw_estimate *mode = &work->modes[k];
        if (begun) {
            gw_track_get(&job->bank, job->modes, item, mode_at(job, n, k), n, mode->x);
            gw_track_get(&job->bank, job->modes, item, mode_at(job, n, k) + n, GW_TRIANGLE(n),
                         mode->P);
        } else {
            *mode = track->estimate;
        }
        if (kalman_has_negative_variance(n, mode->P)) /* mixing could hide it */
            return GW_NOT_POSITIVE;
    }
    return GW_OK;
}

static void write_modes(const imm_job *job, size_t item, const imm_work *work)
{
    const int n = work->models->n;
    gw_track_put(&job->bank, job->modes, item, 0, (int)job->count, work->probability);
    for (size_t k = 0; k < job->count; k++) {
        gw_track_put(&job->bank, job->modes, item, mode_at(job, n, k), n, work->modes[k].x);
        gw_track_put(&job->bank, job->modes, item, mode_at(job, n, k) + n, GW_TRIANGLE(n),
                     work->modes[k].P);
    }
}

/* Fills `mixed`, and takes the probabilities through the transition. */
static void interact(const imm_job *job, imm_work *work)
{
    double predicted[MOST];
    for (size_t to = 0; to < job->count; to++) {
        double weights[MOST];
        for (size_t from = 0; from < job->count; from++)
            weights[from] = work->probability[from] * transition_at(job, from, to);
        predicted[to] = normalise(weights, job->count);
        mix(work->models, work->modes, weights, job->count, &work->mixed[to]);
    }
    memcpy(work->probability, predicted, job->count * sizeof *predicted);
}

/* Steps every model from `mixed` into `modes`. Without `gated`, each takes the measurement. */
static gw_status step_models(const imm_job *job, gw_track *track, imm_work *work, bool gated)
{
    const unsigned misses = track->misses;
    gw_status status = GW_OK;
    for (size_t k = 0; k < job->count && kalman_advanced(status); k++) {
        kalman_inputs in = track->in;
        in.gate = gated ? work->models[k].gate : (double)INFINITY;
        track->misses = misses;
        work->modes[k] = work->mixed[k];
        status =
            gw_track_step(&work->models[k], in, track->values, &work->fits[k], &work->modes[k]);
        if (!gw_track_fits(&job->bank, work->models->n, &work->modes[k]))
            status = GW_NOT_FINITE;
    }
    return status;
}

/* Fills in the track's reports, and `posterior`. Returns whether any gate takes the measurement. */
static bool weigh(const imm_job *job, gw_track *track, const imm_work *work, double *posterior)
{
    double best = -DBL_MAX;
    bool inside = false;
    track->fit = work->fits[0];
    for (size_t k = 0; k < job->count; k++) {
        posterior[k] = work->probability[k] < DBL_MIN
                           ? -DBL_MAX
                           : kalman_log_likelihood(&work->fits[k]) + lane_log(work->probability[k]);
        best = lane_max(posterior[k], best);
        inside |= work->fits[k].distance <= work->models[k].gate;
        if (work->fits[k].distance < track->fit.distance)
            track->fit = work->fits[k];
    }
    for (size_t k = 0; k < job->count; k++)
        posterior[k] = exponential(posterior[k] - best);
    const double sum = normalise(posterior, job->count);
    track->log_likelihood = track->fit.count ? best + lane_log(lane_max(sum, 1)) : 0;
    return inside;
}

static gw_status advance(const imm_job *job, size_t item, gw_track *track, imm_work *work)
{
    GW_TRY(read_modes(job, item, track, work));
    if (track->in.predicts)
        interact(job, work);
    else
        memcpy(work->mixed, work->modes, job->count * sizeof *work->modes);

    const unsigned misses = track->misses;
    gw_status status = step_models(job, track, work, false);
    if (!kalman_advanced(status))
        return status;
    double posterior[MOST];
    if (weigh(job, track, work, posterior)) {
        memcpy(work->probability, posterior, job->count * sizeof *posterior);
    } else {
        track->misses = misses;
        status = step_models(job, track, work, true);
    }
    for (size_t k = 0; k < job->count && status == GW_RESTARTED; k++)
        work->probability[k] = 1 / (double)job->count;
    mix(work->models, work->modes, work->probability, job->count, &track->estimate);
    return status;
}

static void run(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const imm_job *job = data;
    imm_work *work = worker->scratch;
    for (size_t k = 0; k < job->count; k++)
        gw_track_model_of(&job->models[k], (int)job->bank.model.states, &work->models[k]);
    for (size_t item = first; item < end; item++) {
        gw_track track;
        gw_track_read(&job->bank, item, &track, work->models, job->count);
        const gw_status status = advance(job, item, &track, work);
        if (gw_track_finish(&job->bank, item, &track, work->models, status, worker))
            write_modes(job, item, work);
    }
}

static gw_status check_transition(const double *transition, size_t count, gw_message *why)
{
    for (size_t i = 0; transition && i < count; i++) {
        double sum = 0;
        for (size_t j = 0; j < count; j++) {
            GW_TRY(
                gw_check_range(transition[i * count + j], 0, 1, "a number in imm.transition", why));
            sum += transition[i * count + j];
        }
        if (fabs(sum - 1) > 1e-5)
            return GW_FAIL(why, GW_INVALID_ARGUMENT,
                           "row %u of imm.transition adds up to %g, not 1", (unsigned)i, sum);
    }
    return GW_OK;
}

static gw_status check_company(const gw_kalman_model *model, const gw_kalman_model *first, size_t k,
                               gw_message *why)
{
    if (model->measurements != first->measurements || model->steps != first->steps ||
        model->patience != first->patience || model->angle_states != first->angle_states ||
        model->angle_measurements != first->angle_measurements || model->controls)
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "imm.models[%u] must have the first's measurements, steps, patience and "
                       "angles, and no controls",
                       (unsigned)k);
    return GW_OK;
}

/* Each model is checked as for a call of its own, and the largest leaves its views in the job. */
static gw_status import_models(gw_context *context, imm_job *job, gw_kalman_measurements *room,
                               const gw_imm_desc *imm, const gw_kalman_filters *filters,
                               const gw_kalman_measurements *measurements)
{
    gw_message *why = &context->message;
    const size_t stride = imm->model_stride ? imm->model_stride : imm->models->size;
    if (stride < imm->models->size || stride % sizeof(size_t))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "imm.model_stride does not fit the models' size");
    for (size_t k = 0; k < imm->count; k++) {
        gw_kalman_bank bank;
        const void *model = (const char *)imm->models + k * stride;
        GW_TRY(import_update(&bank, room, model, filters, measurements, why));
        if (bank.filters.F.data || bank.filters.Q.data || bank.filters.next_state.data ||
            (bank.measured && (room->H.data || room->expected.data)))
            return GW_FAIL(why, GW_INVALID_ARGUMENT,
                           "with multiple models, a filter may have its own R, but no F, Q, H, "
                           "next_state or expected");
        if (bank.filters.count)
            GW_TRY(check_bank(context, &bank, false, false));
        job->models[k] = bank.model;
        GW_TRY(check_company(&bank.model, job->models, k, why));
        if (k == 0 || bank.model.states > job->bank.model.states)
            job->bank = bank;
    }
    return GW_OK;
}

static gw_status check_and_run(gw_context *context, const gw_imm_desc *given,
                               const gw_kalman_filters *filters,
                               const gw_kalman_measurements *measurements)
{
    gw_message *why = &context->message;
    gw_imm_desc imm;
    GW_TRY(gw_import(&imm, sizeof imm, GW_SIZE_THROUGH(gw_imm_desc, modes), given, "imm", why));
    GW_TRY(check_size((uint32_t)GW_MIN(imm.count, UINT32_MAX), 1, MOST, "imm.count", why));
    if (!imm.models)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "imm.models is NULL");
    GW_TRY(check_transition(imm.transition, imm.count, why));
    imm_job job = {.count = imm.count, .transition = imm.transition, .modes = imm.modes};
    gw_kalman_measurements room = {0};
    GW_TRY(import_models(context, &job, &room, &imm, filters, measurements));
    const size_t count = job.bank.filters.count;
    const size_t n = job.bank.model.states;
    if (!count)
        return GW_OK;
    GW_TRY(gw_check_vector_view(&job.modes, job.bank.real, GW_IMM_SIZE(imm.count, n), count,
                                "imm.modes", why));
    gw_workers_run(&context->cpu->workers, count, GRAIN, run, &job);
    const gw_item_words filter = {"filter", "a negative or vast probability, or " ANGLE_FAULT};
    gw_context_served_on_cpu(context, filter, count);
    return GW_OK;
}

gw_status gw_imm_update(gw_context *context, const gw_imm_desc *imm,
                        const gw_kalman_filters *filters,
                        const gw_kalman_measurements *measurements)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, check_and_run(context, imm, filters, measurements));
}
