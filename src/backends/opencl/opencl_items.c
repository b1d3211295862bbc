/* The requests whose items are independent: dead reckoning and the filters. */
#include "backends/opencl/staging.h"
#include "core/imu/attitude.h"
#include "core/imu/tilt.h"
#include "core/motion/reckon_form.h"

typedef struct item_call {
    union {
        device_call call;
        reckon_call reckon;
        kalman_call kalman;
        tilt_call tilt;
        attitude_call attitude;
        char bytes[sizeof(kalman_call) + sizeof(gw_plan_f64)];
    } as;
    size_t size;
    enum gw_cl_program_id program;
    int kernel;
    bool usual_first; /* KERNEL_KALMAN_USUAL goes before it */
    gw_cl_arguments arguments;
} item_call;

static void queue(gw_cl_job *job, item_call *described)
{
    const gw_request *request = job->request;
    gw_cl_stage_begin(job);
    const size_t most = gw_cl_split(job);
    for (size_t first = 0; first < request->count && gw_cl_ok(job); first += most)
        gw_cl_stage_pin(job, first, GW_MIN(request->count - first, most));

    for (gw_cl_pinned *piece = job->pinned; piece && gw_cl_ok(job); piece = piece->next) {
        gw_cl_stage(job, piece, &described->as.call, described->size);
        if (described->usual_first)
            gw_cl_launch(job, described->program, KERNEL_KALMAN_USUAL, piece->count,
                         described->arguments);
        gw_cl_launch(job, described->program, described->kernel, piece->count,
                     described->arguments);
        gw_cl_unstage(job, piece);
        if (piece->next)
            gw_cl_check(job, job->device->cl.Flush(job->device->queue), "sending commands");
    }
}

static enum gw_cl_program_id reckon_program(const gw_request *request)
{
    return request->as.reckon.entities->precision == GW_DOUBLE ? PROGRAM_RECKON_DOUBLE
                                                               : PROGRAM_RECKON;
}

static gw_status supports_reckon(gw_cl_device *device, const gw_request *request, gw_message *why)
{
    return gw_cl_need(device, reckon_program(request), !device->warm_only, why);
}

static void queue_reckon(gw_cl_job *job)
{
    const gw_request *request = job->request;
    item_call described = {.size = sizeof(reckon_call)};
    const gw_entities *entities = request->as.reckon.entities;
    reckon_call *call = &described.as.reckon;
    *call = (reckon_call){.form = gw_reckon_form(entities, request->as.reckon.poses),
                          .algorithm = entities->algorithm,
                          .mixed = entities->precision == GW_MIXED};
    const double horizon = gw_reckon_horizon(entities);
    const float narrow = (float)horizon;
    memcpy(&call->now, &request->as.reckon.now, sizeof call->now);
    if (entities->precision == GW_DOUBLE)
        memcpy(&call->horizon, &horizon, sizeof horizon);
    else
        memcpy(&call->horizon, &narrow, sizeof narrow);
    described.kernel =
        call->mixed || call->form & RECKON_ORIENTED ? KERNEL_RECKON_ANY : KERNEL_RECKON_STRAIGHT;
    described.program = reckon_program(request);
    queue(job, &described);
}

const gw_cl_service gw_cl_reckon = {supports_reckon, queue_reckon,
                                    PROGRAM_BIT(PROGRAM_RECKON) |
                                        PROGRAM_BIT(PROGRAM_RECKON_DOUBLE)};

static bool takes(enum gw_cl_program_id id, const gw_kalman_model *model)
{
    const gw_cl_filter_size size = gw_cl_filter_size_of(id);
    return (id < PROGRAM_KALMAN ? model->states == size.states : model->states <= size.states) &&
           GW_MAX(model->measurements, model->controls) <= size.room;
}

/* The smallest that takes the model. */
static enum gw_cl_program_id kalman_program(const gw_request *request)
{
    enum gw_cl_program_id id = request->as.kalman.filters->precision == GW_DOUBLE
                                   ? PROGRAM_KALMAN_DOUBLE
                                   : PROGRAM_KALMAN_UNROLLED;
    while (!takes(id, request->as.kalman.model))
        id++;
    return id;
}

/* Whether kalman_usual takes it: a linear model of constant velocity, with no controls and one
 * sensor for all. */
static bool is_usual(const gw_request *request, const kalman_shape *shape)
{
    const gw_kalman_model *model = request->as.kalman.model;
    const gw_kalman_measurements *measured = request->as.kalman.measurements;
    return kalman_program(request) < PROGRAM_KALMAN && 2 * shape->axes == model->states &&
           !model->controls && !request->as.kalman.filters->next_state.data &&
           !(measured && (measured->H.data || measured->R.data || measured->expected.data));
}

static gw_status supports_kalman(gw_cl_device *device, const gw_request *request, gw_message *why)
{
    return gw_cl_need(device, kalman_program(request), !device->warm_only, why);
}

static void append(item_call *described, const void *numbers, size_t bytes)
{
    memcpy(described->as.bytes + described->size, numbers, bytes);
    described->size += bytes;
}

/* Ends a kalman_call as a program lays it out whose KALMAN_LIMIT is `limit`. */
static void append_shape(item_call *described, const kalman_shape *shape, size_t limit)
{
    const unsigned *arrays[] = {shape->F_used, shape->B_used,    shape->H_used,
                                shape->order,  shape->rows_used, shape->L_used};
    _Static_assert(sizeof *shape ==
                       offsetof(kalman_shape, F_used) + GW_COUNT_OF(arrays) * sizeof shape->F_used,
                   "a shape ends with those arrays");
    described->size = offsetof(kalman_call, shape);
    append(described, shape, offsetof(kalman_shape, F_used));
    for (size_t k = 0; k < GW_COUNT_OF(arrays); k++)
        append(described, arrays[k], limit * sizeof *arrays[k]);
    described->size = (described->size + 7) / 8 * 8; /* its alignment there */
}

static void queue_kalman(gw_cl_job *job)
{
    gw_cl_device *device = job->device;
    const gw_request *request = job->request;
    item_call described = {.program = kalman_program(request), .kernel = KERNEL_KALMAN};
    const gw_kalman_model *model = request->as.kalman.model;
    const gw_plan *plan = &device->plan;
    if (device->planned_revision != request->as.kalman.revision)
        gw_model_plan(model, &device->plan);
    device->planned_revision = request->as.kalman.revision;
    described.usual_first = is_usual(request, &plan->shape);
    described.as.kalman = (kalman_call){.states = model->states,
                                        .predicts = model->steps != GW_KALMAN_UPDATE,
                                        .usual = described.usual_first};
    const gw_cl_filter_size size = gw_cl_filter_size_of(described.program);
    append_shape(&described, &plan->shape, GW_MAX(size.states, size.room));
    described.arguments.buffers[0] =
        gw_cl_reserve(job, &device->scratch[0], described.usual_first ? request->count : 1);

    const bool wide = request->as.kalman.filters->precision == GW_DOUBLE;
    const size_t n = model->states;
    const size_t m = model->measurements;
#define APPEND(member, count)                                                                      \
    append(&described, wide ? (const void *)&plan->f64.member : (const void *)&plan->f32.member,   \
           (count) * (wide ? sizeof(double) : sizeof(float)))
    APPEND(gate, 1);
    APPEND(F, model->F ? n * n : 0);
    APPEND(Q, model->Q ? GW_TRIANGLE(n) : 0);
    APPEND(B, n * model->controls);
    APPEND(H, model->H ? m * n : 0);
    APPEND(L, model->R ? m * m : 0);
    APPEND(rows, model->H && model->R ? m * n : 0);
    APPEND(variance, model->R ? m : 0);
#undef APPEND
    queue(job, &described);
}

const gw_cl_service gw_cl_kalman = {supports_kalman, queue_kalman,
                                    PROGRAMS_BETWEEN(PROGRAM_KALMAN_UNROLLED, PROGRAM_SENSORS)};

static gw_status supports_sensors(gw_cl_device *device, const gw_request *request, gw_message *why)
{
    (void)request;
    return gw_cl_need(device, PROGRAM_SENSORS, !device->warm_only, why);
}

static void queue_tilt(gw_cl_job *job)
{
    item_call described = {
        .size = sizeof(tilt_call), .program = PROGRAM_SENSORS, .kernel = KERNEL_TILT};
    described.as.tilt.rules = gw_tilt_rules(job->request->as.tilt.params, job->request->as.tilt.dt);
    queue(job, &described);
}

static void queue_attitude(gw_cl_job *job)
{
    item_call described = {
        .size = sizeof(attitude_call), .program = PROGRAM_SENSORS, .kernel = KERNEL_ATTITUDE};
    gw_plan_attitude(job->request->as.attitude.params, job->request->as.attitude.dt,
                     &described.as.attitude.plan);
    queue(job, &described);
}

const gw_cl_service gw_cl_tilt = {supports_sensors, queue_tilt, PROGRAM_BIT(PROGRAM_SENSORS)};
const gw_cl_service gw_cl_attitude = {supports_sensors, queue_attitude,
                                      PROGRAM_BIT(PROGRAM_SENSORS)};
