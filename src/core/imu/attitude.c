#include "core/imu/attitude.h"
#include "core/base/arguments.h"
#include "core/runtime/context.h"
#include "core/runtime/operands.h"
#include "core/simd/sets.h"

#define GRAIN 512

GW_LOOPS(gw_attitude);

static gw_work measure(const gw_request *request)
{
    return (gw_work){GW_KERNEL_ATTITUDE, request->count};
}

static gw_status run_cpu(gw_engine *engine, const gw_request *request, gw_message *why)
{
    (void)why;
    /* Filling the lanes costs more than it saves for a sensor or two. */
    const uint32_t set = request->count <= 2 ? GW_SET_scalar : engine->set;
    gw_workers_run(&engine->workers, request->count, GRAIN, gw_attitude_loops[set], request);
    return GW_OK;
}

static void keep(gw_request *copy, gw_bump *bump)
{
    GW_KEEP(bump, copy->as.attitude.params);
    GW_KEEP(bump, copy->as.attitude.bank);
}

static void list_operands(const gw_request *request, gw_operands *list)
{
    const gw_attitude_bank *bank = request->as.attitude.bank;
    gw_add_statuses(list, bank->status);
    gw_add_vectors(list, SLOT_ATTITUDE_STATE, bank->state, sizeof(float), GW_ATTITUDE_STATE_SIZE,
                   GW_READ | GW_WRITTEN);
    gw_add_vectors(list, SLOT_GYROSCOPE, bank->gyroscope, sizeof(float), 3, GW_READ);
    gw_add_vectors(list, SLOT_ACCELEROMETER, bank->accelerometer, sizeof(float), 3, GW_READ);
    gw_add_vectors(list, SLOT_ATTITUDE, bank->quaternion, sizeof(float), 4, GW_WRITTEN);
    gw_add_vectors(list, SLOT_BIAS, bank->bias, sizeof(float), 3, GW_WRITTEN);
    gw_add_vectors(list, SLOT_CALIBRATION, bank->calibration, sizeof(float), 3, GW_READ);
    gw_add_vectors(list, SLOT_MAGNETOMETER, bank->magnetometer, sizeof(float), 3, GW_READ);
    gw_add_vectors(list, SLOT_COMPASS, bank->compass, sizeof(float), GW_COMPASS_STATE_SIZE,
                   GW_READ | GW_WRITTEN);
    gw_add_views(list, SLOT_DISTURBED, &bank->disturbed, 1, 1, GW_WRITTEN);
}

static const gw_request_class attitude_class = {
    .kind = GW_REQUEST_ATTITUDE,
    .call = "gw_attitude_update",
    .item = {"sensor", "over 1,000 rad/s or 10,000 m/s^2, or a damaged state"},
    .work = measure,
    .run_cpu = run_cpu,
    .keep = keep,
    .operands = list_operands};

static const gw_attitude_params defaults = {
    .size = sizeof defaults, .gravity_time = 3, .max_bias = 0.05};

void gw_attitude_params_init(gw_attitude_params *params, size_t size)
{
    gw_export(params, size, &defaults, sizeof defaults);
}

static gw_status import_params(gw_attitude_params *params, const gw_attitude_params *given,
                               gw_message *why)
{
    GW_TRY(gw_import(params, sizeof *params, GW_SIZE_THROUGH(gw_attitude_params, max_bias), given,
                     "params", why));
    GW_TRY(gw_check_range(params->gravity_time, 0.1, 100, "params.gravity_time", why));
    GW_TRY(gw_check_range(params->declination, -7, 7, "params.declination", why));
    return gw_check_range(params->max_bias, 0, 1, "params.max_bias", why);
}

static gw_status check_compass(gw_attitude_bank *bank, gw_message *why)
{
    const size_t count = bank->count;
    if (!bank->magnetometer.data && !bank->compass.data) {
        bank->disturbed.data = NULL;
        return GW_OK;
    }
    GW_TRY(gw_check_vector_view(&bank->magnetometer, sizeof(float), 3, count, "bank.magnetometer",
                                why));
    GW_TRY(gw_check_vector_view(&bank->compass, sizeof(float), GW_COMPASS_STATE_SIZE, count,
                                "bank.compass", why));
    return gw_check_optional_view(&bank->disturbed, 1, count, "bank.disturbed", GW_NO_AXIS, why);
}

static gw_status check_views(gw_attitude_bank *bank, gw_message *why)
{
    const size_t count = bank->count;
    const size_t real = sizeof(float);
    GW_TRY(
        gw_check_vector_view(&bank->state, real, GW_ATTITUDE_STATE_SIZE, count, "bank.state", why));
    GW_TRY(gw_check_vector_view(&bank->gyroscope, real, 3, count, "bank.gyroscope", why));
    GW_TRY(gw_check_vector_view(&bank->accelerometer, real, 3, count, "bank.accelerometer", why));
    GW_TRY(gw_check_vector_view(&bank->quaternion, real, 4, count, "bank.quaternion", why));
    if (bank->bias.data)
        GW_TRY(gw_check_vector_view(&bank->bias, real, 3, count, "bank.bias", why));
    if (bank->calibration.data)
        GW_TRY(gw_check_vector_view(&bank->calibration, real, 3, count, "bank.calibration", why));
    GW_TRY(check_compass(bank, why));
    return gw_check_optional_view(&bank->status, sizeof(gw_status), count, "bank.status",
                                  GW_NO_AXIS, why);
}

static gw_status update(gw_context *context, const gw_attitude_params *given_params,
                        const gw_attitude_bank *given_bank, double dt)
{
    gw_message *why = &context->message;
    gw_attitude_params params = defaults;
    gw_attitude_bank bank;
    if (given_params)
        GW_TRY(import_params(&params, given_params, why));
    GW_TRY(gw_import(&bank, sizeof bank, GW_SIZE_THROUGH(gw_attitude_bank, status), given_bank,
                     "bank", why));
    GW_TRY(gw_check_range(dt, 0, GW_IMU_MAX_DT, "dt", why));
    GW_TRY(gw_check_count(bank.count, "bank.count", why));
    if (!bank.count)
        return GW_OK;
    GW_TRY(check_views(&bank, why));

    gw_call call = {{.count = bank.count, .as.attitude = {&params, &bank, dt}}, &attitude_class};
    return gw_dispatch(context, &call);
}

gw_status gw_attitude_update(gw_context *context, const gw_attitude_params *params,
                             const gw_attitude_bank *bank, double dt)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, update(context, params, bank, dt));
}

gw_status gw_attitude_submit(gw_context *context, const gw_attitude_params *params,
                             const gw_attitude_bank *bank, double dt, gw_submission *submission)
{
    GW_TRY(gw_submit_begin(context, submission));
    return gw_submit_end(context, submission, gw_attitude_update(context, params, bank, dt));
}
