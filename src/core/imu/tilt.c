#include "core/imu/tilt.h"
#include "core/base/arguments.h"
#include "core/runtime/context.h"
#include "core/runtime/operands.h"
#include "core/simd/sets.h"

#define GRAIN 2048

GW_LOOPS(gw_tilt);

static gw_work measure(const gw_request *request)
{
    return (gw_work){GW_KERNEL_TILT, request->count};
}

static gw_status run_cpu(gw_engine *engine, const gw_request *request, gw_message *why)
{
    (void)why;
    gw_workers_run(&engine->workers, request->count, GRAIN, gw_tilt_loops[engine->set], request);
    return GW_OK;
}

static void keep(gw_request *copy, gw_bump *bump)
{
    GW_KEEP(bump, copy->as.tilt.params);
    GW_KEEP(bump, copy->as.tilt.bank);
}

static void list_operands(const gw_request *request, gw_operands *list)
{
    const gw_tilt_bank *bank = request->as.tilt.bank;
    gw_add_statuses(list, bank->status);
    gw_add_vectors(list, SLOT_TILT_STATE, bank->state, sizeof(float), GW_TILT_STATE_SIZE,
                   GW_READ | GW_WRITTEN);
    gw_add_views(list, SLOT_RATE, &bank->rate, 1, sizeof(float), GW_READ);
    gw_add_views(list, SLOT_ACROSS, &bank->across, 1, sizeof(float), GW_READ);
    gw_add_views(list, SLOT_UP, &bank->up, 1, sizeof(float), GW_READ);
}

static const gw_request_class tilt_class = {.kind = GW_REQUEST_TILT,
                                            .call = "gw_tilt_update",
                                            .item = {"sensor", "an absurd rate"},
                                            .work = measure,
                                            .run_cpu = run_cpu,
                                            .keep = keep,
                                            .operands = list_operands};

void gw_tilt_params_init(gw_tilt_params *params, size_t size)
{
    const gw_tilt_params defaults = {.angle_noise = 0.001,
                                     .bias_noise = 1e-5,
                                     .measurement_variance = 0.03,
                                     .bias_variance = 0.001};
    gw_export(params, size, &defaults, sizeof defaults);
}

static gw_status import_params(gw_tilt_params *params, const gw_tilt_params *given, gw_message *why)
{
    gw_tilt_params_init(params, sizeof *params);
    if (!given)
        return GW_OK;
    GW_TRY(gw_import(params, sizeof *params, GW_SIZE_THROUGH(gw_tilt_params, bias_variance), given,
                     "params", why));
    GW_TRY(gw_check_range(params->angle_noise, 0, 1e6, "params.angle_noise", why));
    GW_TRY(gw_check_range(params->bias_noise, 0, 1e6, "params.bias_noise", why));
    GW_TRY(gw_check_range(params->measurement_variance, 1e-12, 1e6, "params.measurement_variance",
                          why));
    return gw_check_range(params->bias_variance, 0, 1e6, "params.bias_variance", why);
}

static gw_status update(gw_context *context, const gw_tilt_params *given_params,
                        const gw_tilt_bank *given_bank, double dt)
{
    gw_message *why = &context->message;
    gw_tilt_params params;
    gw_tilt_bank bank;
    GW_TRY(import_params(&params, given_params, why));
    GW_TRY(gw_import(&bank, sizeof bank, GW_SIZE_THROUGH(gw_tilt_bank, status), given_bank, "bank",
                     why));
    GW_TRY(gw_check_range(dt, 0, GW_IMU_MAX_DT, "dt", why));
    const size_t count = bank.count;
    GW_TRY(gw_check_count(count, "bank.count", why));
    if (!count)
        return GW_OK;
    GW_TRY(gw_check_vector_view(&bank.state, sizeof(float), GW_TILT_STATE_SIZE, count, "bank.state",
                                why));
    GW_TRY(gw_check_view(&bank.rate, sizeof(float), count, "bank.rate", GW_NO_AXIS, why));
    GW_TRY(gw_check_view(&bank.across, sizeof(float), count, "bank.across", GW_NO_AXIS, why));
    GW_TRY(gw_check_view(&bank.up, sizeof(float), count, "bank.up", GW_NO_AXIS, why));
    GW_TRY(gw_check_optional_view(&bank.status, sizeof(gw_status), count, "bank.status", GW_NO_AXIS,
                                  why));
    gw_call call = {{.count = count, .as.tilt = {&params, &bank, dt}}, &tilt_class};
    return gw_dispatch(context, &call);
}

gw_status gw_tilt_update(gw_context *context, const gw_tilt_params *params,
                         const gw_tilt_bank *bank, double dt)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, update(context, params, bank, dt));
}

gw_status gw_tilt_submit(gw_context *context, const gw_tilt_params *params,
                         const gw_tilt_bank *bank, double dt, gw_submission *submission)
{
    GW_TRY(gw_submit_begin(context, submission));
    return gw_submit_end(context, submission, gw_tilt_update(context, params, bank, dt));
}
