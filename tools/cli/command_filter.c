#include "cli/backend_options.h"
#include "cli/commands.h"
#include "cli/filter_track.h"
#include "cli/io.h"
#include "godwit/geodetic.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct filter_options {
    bool smooth, covariance, innovation, likelihood;
} filter_options;

#define SETS(member) OPTION_SETS(filter_options, member)

static const option filter_option_table[] = {
    {"smooth", NULL, "estimate each row from all rows, the later ones too", SETS(smooth)},
    {"covariance", NULL, "add the covariance of each pair of states", SETS(covariance)},
    {"innovation", NULL, "add each innovation, and their squared Mahalanobis distance",
     SETS(innovation)},
    {"likelihood", NULL, "add each row's log-likelihood", SETS(likelihood)},
    {0}};

typedef struct filter_job {
    gw_context *context;
    filter_model *model;
    filter_track track;
    gw_status status; /* the filter's own, after each call */
    uint8_t misses;
    bool warned; /* of imprecision */
    double modes[GW_IMM_SIZE(GW_IMM_MAX_MODELS, 9)];
} filter_job;

static gw_kalman_filters filter_of(filter_job *job, const track_row *row)
{
    gw_kalman_filters filter = {.size = sizeof filter,
                                .count = 1,
                                .precision = GW_DOUBLE,
                                .state = gw_vector_view_of(row->state, 0, 0),
                                .covariance = gw_vector_view_of(row->covariance, 0, 0),
                                .status = gw_view_of(&job->status, 0)};
    if (job->model->kalman.controls > 0)
        filter.control = gw_vector_view_of(row->control, 0, 0);
    return filter;
}

static bool check_call(const filter_job *job, const track_row *row, const char *action,
                       gw_status call)
{
    if (!call_ok(job->context, job->model->text.path, call))
        return false;
    return (job->status != GW_NOT_FINITE && job->status != GW_NOT_POSITIVE &&
            job->status != GW_OUT_OF_RANGE) ||
           FAIL("%s: line %zu: the %s failed: %s", job->track.path, row->line, action,
                gw_status_text(job->status));
}

/* Makes the model describe the step from this row to the next, or with NULL only an update. */
static bool model_step_from(filter_job *job, const track_row *row)
{
    filter_model *model = job->model;
    model->kalman.steps = row ? GW_KALMAN_PREDICT_UPDATE : GW_KALMAN_UPDATE;
    const double dt = row && filter_model_has(model, KEY_TIME) ? row->dt : model->kinematic->dt;
    return !model->ready_made || filter_model_set_dt(model, job->context, dt) ||
           (row &&
            FAIL("%s: line %zu: the next row is %g s later", job->track.path, row->line, dt));
}

static gw_status call_filter(filter_job *job, const gw_kalman_filters *filter,
                             const gw_kalman_measurements *measured)
{
    const filter_model *model = job->model;
    if (model->turning.size)
        return gw_unscented_update(job->context, &model->kalman, &model->turning, filter, measured);
    if (model->ready_made <= 1)
        return gw_kalman_update(job->context, &model->kalman, filter, measured);
    const gw_imm_desc imm = {.size = sizeof imm,
                             .models = model->each,
                             .count = model->ready_made,
                             .transition =
                                 filter_model_has(model, KEY_TRANSITION) ? model->transition : NULL,
                             .modes = gw_vector_view_of(job->modes, 0, 0)};
    return gw_imm_update(job->context, &imm, filter, measured);
}

static bool is_zeros(const track_row *row, size_t n)
{
    bool zeros = true;
    for (size_t k = 0; k < n; k++)
        zeros = zeros && row->state[k] == 0 && row->covariance[GW_TRIANGLE_AT(n, k, k)] == 0;
    return zeros;
}

/* With no `state`, the first fix gives the positions, and `covariance` what is known of the rest.
 */
static void narrow_start(filter_job *job, track_row *row)
{
    const filter_model *model = job->model;
    const size_t n = model->kalman.states, m = model->kalman.measurements;
    const size_t rest = GW_TRIANGLE_AT(n, m, m);
    memcpy(row->covariance + rest, model->covariance + rest,
           (GW_TRIANGLE(n) - rest) * sizeof(double));
    memset(job->modes, 0, sizeof job->modes);
}

static void explain(filter_job *job, const track_row *row)
{
    const char *path = job->track.path;
    if (job->status == GW_OUTLIER || job->status == GW_RESTARTED)
        report("%s: line %zu: the distance %.4g is outside the gate; %s", path, row->line,
               row->distance,
               row->restarted ? "the track is lost, and starts again here"
                              : "the measurement is left out");
    if (job->status == GW_IMPRECISE && !job->warned)
        report("%s: line %zu: warning: the state is so large that its rounding exceeds its noise",
               path, row->line);
    job->warned |= job->status == GW_IMPRECISE;
}

/* `before` is NULL for the first row. A measurement that cannot be used is named, and the row keeps
 * its prediction. */
static bool advance(filter_job *job, const track_row *before, track_row *row)
{
    const filter_model *model = job->model;
    const size_t n = model->kalman.states;
    memcpy(row->state, before ? before->state : model->state, n * sizeof(double));
    const bool begun = before ? before->started : filter_model_has(model, KEY_STATE);
    if (begun)
        memcpy(row->covariance, before ? before->covariance : model->covariance,
               GW_TRIANGLE(n) * sizeof(double));
    if (begun && is_zeros(row, n)) /* known to be exactly 0, which is not the same as not started */
        row->covariance[0] = DBL_MIN;
    if (!model_step_from(job, before))
        return false;

    gw_kalman_filters filter = filter_of(job, row);
    if (before && filter.control.data)
        filter.control.data = before->control;
    const gw_kalman_measurements measured = {.size = sizeof measured,
                                             .values = gw_vector_view_of(row->measured, 0, 0),
                                             .innovation = gw_vector_view_of(row->innovation, 0, 0),
                                             .distance = gw_view_of(&row->distance, 0),
                                             .log_likelihood = gw_view_of(&row->log_likelihood, 0),
                                             .misses = gw_view_of(&job->misses, 0)};
    const gw_status call = call_filter(job, &filter, &measured);
    const bool used = check_call(job, row, "update", call);
    if (!used && (call != GW_OK ||
                  (before && !check_call(job, row, "prediction", call_filter(job, &filter, NULL)))))
        return false;

    row->started = begun || !is_zeros(row, n);
    row->restarted = job->status == GW_RESTARTED;
    memcpy(row->chances, job->modes, model->ready_made * sizeof(double));
    if (row->started && !begun && filter_model_has(model, KEY_COVARIANCE))
        narrow_start(job, row);
    explain(job, row);
    bool any = false;
    for (size_t k = 0; k < model->kalman.measurements; k++) {
        if (!used || !begun || isnan(row->measured[k]))
            row->innovation[k] = NAN;
        any = any || !isnan(row->innovation[k]);
    }
    if (!any)
        row->distance = NAN;
    return true;
}

static bool filter_forwards(filter_job *job)
{
    track_row *rows = job->track.rows;
    for (size_t i = 0; i < job->track.count; i++)
        if (!advance(job, i > 0 ? &rows[i - 1] : NULL, &rows[i]))
            return false;
    return true;
}

static bool smooth_backwards(filter_job *job)
{
    if (job->model->ready_made > 1 || job->model->turning.size)
        return FAIL("%s: --smooth is for one linear model", job->model->text.path);
    for (size_t i = job->track.count - 1; i-- > 0;) {
        const track_row *row = &job->track.rows[i];
        const gw_kalman_filters filter = filter_of(job, row), later = filter_of(job, row + 1);
        if (!row[1].restarted &&
            (!model_step_from(job, row) ||
             !check_call(job, row, "smoother",
                         gw_kalman_smooth(job->context, &job->model->kalman, &filter, &later))))
            return false;
    }
    return true;
}

/* Converts one row between `place` and the first numbers of `local`. */
static bool convert(filter_job *job, track_row *row, double *local,
                    gw_status (*call)(gw_context *, const gw_geodetic_points *))
{
    const bool high = job->model->kalman.measurements == 3;
    gw_geodetic_points one = {.size = sizeof one,
                              .count = 1,
                              .latitude = gw_view_of(row->place, 0),
                              .longitude = gw_view_of(row->place + 1, 0),
                              .height = gw_view_of(high ? row->place + 2 : NULL, 0),
                              .east = gw_view_of(local, 0),
                              .north = gw_view_of(local + 1, 0),
                              .up = gw_view_of(high ? local + 2 : NULL, 0),
                              .status = gw_view_of(&job->status, 0)};
    memcpy(one.origin, job->model->origin, sizeof one.origin);
    return call(job->context, &one) == GW_OK ||
           FAIL("%s: line %zu: %s", job->track.path, row->line, gw_context_message(job->context));
}

/* Turns the measurements into metres from the origin. A fix with no height still has a place. */
static bool make_local(filter_job *job)
{
    const size_t m = job->model->kalman.measurements;
    double *origin = job->model->origin;
    double height = origin[2];
    for (track_row *row = job->track.rows; row < job->track.rows + job->track.count; row++) {
        memcpy(row->place, row->measured, m * sizeof(double));
        const bool flat = m < 3 || isnan(row->place[2]);
        row->place[2] = height = flat ? height : row->place[2];
        if (isnan(origin[0]) && !isnan(row->place[0] + row->place[1]))
            memcpy(origin, row->place, sizeof row->place);
        if (isnan(origin[0])) {
            for (size_t k = 0; k < m; k++)
                row->measured[k] = NAN;
            continue;
        }
        if (!convert(job, row, row->measured, gw_local_from_geodetic))
            return false;
        if (job->status == GW_OUT_OF_RANGE)
            return FAIL("%s: line %zu: %g, %g is no latitude and longitude in degrees, or the "
                        "height is absurd",
                        job->track.path, row->line, row->place[0], row->place[1]);
        if (m == 3 && flat)
            row->measured[2] = NAN;
    }
    return !isnan(origin[0]) || FAIL("%s: no row has a latitude and a longitude", job->track.path);
}

static bool find_places(filter_job *job)
{
    for (track_row *row = job->track.rows; row < job->track.rows + job->track.count; row++)
        if (!convert(job, row, row->state, gw_geodetic_from_local))
            return false;
    return true;
}

static bool estimate(filter_job *job, const filter_options *options)
{
    const bool geodetic = filter_model_has(job->model, KEY_ORIGIN);
    return (!geodetic || make_local(job)) && filter_forwards(job) &&
           (!options->smooth || smooth_backwards(job)) && (!geodetic || find_places(job));
}

static void print_header(const filter_model *model, const filter_options *options)
{
    const size_t n = model->kalman.states;
    for (size_t k = 0; k < n; k++)
        printf("%s%s", k ? "," : "", model->names[k]);
    for (size_t k = 0; k < n; k++)
        printf(",var_%s", model->names[k]);
    for (size_t i = 0; options->covariance && i < n; i++)
        for (size_t j = i + 1; j < n; j++)
            printf(",cov_%s_%s", model->names[i], model->names[j]);
    for (size_t k = 0; model->ready_made > 1 && k < model->ready_made; k++)
        printf(",probability%zu", k + 1);
    if (filter_model_has(model, KEY_ORIGIN))
        printf(",latitude,longitude%s", model->kalman.measurements == 3 ? ",height" : "");
    for (size_t k = 0; options->innovation && k < model->kalman.measurements; k++)
        printf(",innovation%zu", k + 1);
    printf("%s%s\n", options->innovation ? ",distance" : "",
           options->likelihood ? ",log_likelihood" : "");
}

/* With enough digits to read back exactly. NaN leaves the cell empty, and the trace of
 * DBL_MIN that advance() adds is left out. */
static void print_cell(const char *before, double value)
{
    fputs(before, stdout);
    if (!isnan(value))
        printf("%.17g", fabs(value) > 1e-280 ? value : 0);
}

static void print_row(const filter_model *model, const track_row *row,
                      const filter_options *options)
{
    const gw_kalman_model *kalman = &model->kalman;
    const size_t n = kalman->states;
    const double known = row->started ? 1 : NAN;
    for (size_t k = 0; k < n; k++)
        print_cell(k ? "," : "", known * row->state[k]);
    for (size_t k = 0; k < n; k++)
        print_cell(",", known * row->covariance[GW_TRIANGLE_AT(n, k, k)]);
    for (size_t i = 0; options->covariance && i < n; i++)
        for (size_t j = i + 1; j < n; j++)
            print_cell(",", known * row->covariance[GW_TRIANGLE_AT(n, i, j)]);
    for (size_t k = 0; model->ready_made > 1 && k < model->ready_made; k++)
        print_cell(",", known * row->chances[k]);
    for (size_t k = 0; filter_model_has(model, KEY_ORIGIN) && k < kalman->measurements; k++)
        print_cell(",", known * row->place[k]);
    for (size_t k = 0; options->innovation && k < kalman->measurements; k++)
        print_cell(",", row->innovation[k]);
    if (options->innovation)
        print_cell(",", row->distance);
    if (options->likelihood)
        print_cell(",", row->log_likelihood);
    putchar('\n');
}

static const usage about = {
    .program = "godwit filter",
    .description =
        "Prints the state and its variances for each row of CSV. An empty cell, nan or NA is no\n"
        "measurement. MODEL has lines of \"key = values\"; matrices go by rows, or follow "
        "\"diag\".\n"
        "\n"
        "  always       measure (columns, by name or number)\n"
        "  either       F, Q, H, R\n"
        "  or           model, dt or time (a column), process_noise, measurement_variance or R;\n"
        "               optionally dimensions, origin (\"first\", or a latitude and longitude)\n"
        "  model        constant-velocity, constant-acceleration, constant-turn (with turn_rate), "
        "or\n"
        "               several of those (optionally with transition); or turn (with turn_rate "
        "and\n"
        "               turn_noise)\n"
        "  optionally   state and covariance (at the first row; else it starts at the first fix),\n"
        "               names, control (columns) with B, angles, angle_measurements, gate, "
        "patience\n",
    .operands = {"MODEL", "CSV"}};

static int run_filter(int argc, char **argv)
{
    filter_options options = {0};
    backend_options backend = {0};
    const option_group groups[] = {
        {filter_option_table, &options}, {backend_option_table, &backend}, {0}};
    const char *const *paths = options_parse(&about, groups, argc, argv);

    filter_job job = {.context = backend_open(&backend), .track.path = paths[1]};
    size_t size = 0;
    char *text = job.context ? read_input(paths[0], &size) : NULL;
    job.model = text ? allocate(1, sizeof *job.model, "the model") : NULL;
    const bool ran = job.model &&
                     filter_model_parse(job.model, job.context, paths[0], text, size) &&
                     filter_track_read(&job.track, job.model) && estimate(&job, &options);
    if (ran)
        print_header(job.model, &options);
    for (size_t i = 0; ran && i < job.track.count; i++)
        print_row(job.model, &job.track.rows[i], &options);
    filter_track_free(&job.track);
    free(job.model);
    free(text);
    gw_context_destroy(job.context);
    return ran ? EXIT_OK : EXIT_TROUBLE;
}

const command filter_command = {
    "filter", "run a Kalman filter or smoother over a table of measurements", run_filter};
