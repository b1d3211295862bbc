/* Building programs before they are needed. Drivers put off part of their compiling until a
 * kernel's first launch, so each is launched once, with nothing to do. */
#include "backends/opencl/staging.h"

/* A larger filter keeps kilobytes for each work-item, which a launch may set aside for all that the
 * device can run at once. That is not taken from a game that has no such filter. */
#define MOST_STATES_LAUNCHED 6

/* A call of all zeros has no items and no nodes, and its buffers are one word of 0. */
static gw_status launch_idle(gw_cl_device *device, enum gw_cl_program_id id, gw_message *why)
{
    avoid_call nothing;
    _Static_assert(sizeof nothing >= sizeof(search_call), "it covers every kind of call");
    gw_status status;
    gw_cl_job *job = gw_cl_job_begin(device, NULL, &status, why);
    if (!job)
        return status;
    gw_cl_describe(job, memset(&nothing, 0, sizeof nothing), sizeof nothing);
    cl_mem any = gw_cl_zeros(job, &device->scratch[SCRATCH_COUNTS], sizeof(uint32_t));
    const gw_cl_program *program = &device->programs[id];
    for (int k = 0; k < MOST_KERNELS && program->kernels[k] && gw_cl_ok(job); k++) {
        cl_uint count = 0;
        gw_cl_check(job,
                    device->cl.GetKernelInfo(program->kernels[k], CL_KERNEL_NUM_ARGS, sizeof count,
                                             &count, NULL),
                    "asking about a kernel");
        gw_cl_arguments arguments = {0};
        for (cl_uint i = 0; i + 3 < count && i < GW_COUNT_OF(arguments.buffers); i++)
            arguments.buffers[i] = any;
        gw_cl_launch(job, id, k, 1, arguments);
    }
    return gw_cl_job_run(job, why);
}

static bool has_failed_to_build(const gw_cl_device *device, enum gw_cl_program_id id)
{
    return device->programs[id].failure.text[0] || device->programs[PROGRAM_PROBE].failure.text[0];
}

gw_status gw_cl_warm_up(gw_cl_device *device, uint32_t programs, gw_message *why)
{
    if (device->warm_only) /* "auto" sends no other filters */
        programs &= ~PROGRAMS_BETWEEN(PROGRAM_KALMAN, PROGRAM_SENSORS);
    bool any_built = false;
    gw_message reason = {{0}};
    for (enum gw_cl_program_id id = 0; id < PROGRAMS; id++) {
        gw_cl_program *program = &device->programs[id];
        if (!(programs & PROGRAM_BIT(id)))
            continue;
        const gw_status status = gw_cl_need(device, id, true, &reason);
        if (status == GW_UNSUPPORTED && !has_failed_to_build(device, id))
            continue; /* the device is not fit for this one */
        if (status != GW_OK)
            return GW_FAIL(why, status, "%s", reason.text);
        if (!program->warm && gw_cl_filter_size_of(id).states <= MOST_STATES_LAUNCHED)
            GW_TRY(launch_idle(device, id, why));
        program->warm = any_built = true;
    }
    /* "auto" must not put resident state where no call could use it. */
    return device->warm_only && !any_built ? GW_FAIL(why, GW_UNSUPPORTED, "%s", reason.text)
                                           : GW_OK;
}
