/* The programs, built from the text that embed.cmake puts in the library. */
#include "backends/opencl/device.h"

#include <stdio.h>

typedef const char *const text_list[]; /* which end with NULL */
extern text_list gw_cl_source_flock, gw_cl_source_flock_fixed, gw_cl_source_avoid,
    gw_cl_source_reckon, gw_cl_source_kalman, gw_cl_source_sensors, gw_cl_source_search,
    gw_cl_source_probe;

enum needs {
    INTEGERS,
    FLOATS,
    DOUBLES
};

typedef struct program_desc {
    const char *name;
    const char *const *source;
    const char *options;
    enum needs needs;
    const char *kernels[MOST_KERNELS];
    gw_cl_filter_size size;
} program_desc;

#define BIN_KERNELS "count_keys", "find_starts", "fill_slots", "arrange", "write_boids"

/* clang-format off */
#define KALMAN(options, needs, states, room, ...)                                                  \
    {"Kalman", gw_cl_source_kalman, "-DKALMAN_MAX_STATES=" #states " -DKALMAN_ROOM=" #room options, \
     needs, {__VA_ARGS__}, {states, room}}
/* clang-format on */
#define UNROLLED(states, room) KALMAN(" -DUNROLLED", FLOATS, states, room, "kalman", "kalman_usual")
#define IN_FLOATS(states, room) KALMAN("", FLOATS, states, room, "kalman")
#define IN_DOUBLES(states, room) KALMAN(" -DGW_LANE_DOUBLE", DOUBLES, states, room, "kalman")

static const program_desc program_descs[PROGRAMS] = {
    [PROGRAM_FLOCK] = {"flock", gw_cl_source_flock, "", FLOATS,
                       .kernels = {BIN_KERNELS, "steer", "steer_plain", "edit_cells"}},
    [PROGRAM_FLOCK_FIXED] = {"fixed-point flock", gw_cl_source_flock_fixed, "", INTEGERS,
                             .kernels = {BIN_KERNELS, "steer"}},
    [PROGRAM_AVOID] = {"avoidance", gw_cl_source_avoid, "", FLOATS,
                       .kernels = {"count_agents", "find_starts", "fill_slots", "arrange",
                                   "check_agents", "copy_agents", "steer_agents", "edit_cells"}},
    [PROGRAM_RECKON] = {"dead reckoning", gw_cl_source_reckon, "", FLOATS,
                        .kernels = {"reckon_straight", "reckon_any"}},
    [PROGRAM_RECKON_DOUBLE] = {"dead reckoning", gw_cl_source_reckon, "-DGW_LANE_DOUBLE", DOUBLES,
                               .kernels = {"reckon_straight", "reckon_any"}},
    [PROGRAM_KALMAN_UNROLLED] = UNROLLED(2, 4),
    UNROLLED(4, 4),
    UNROLLED(6, 6),
    [PROGRAM_KALMAN] = IN_FLOATS(6, 4),
    IN_FLOATS(9, 4),
    IN_FLOATS(9, 9),
    IN_FLOATS(16, 4),
    IN_FLOATS(16, 16),
    [PROGRAM_KALMAN_DOUBLE] = IN_DOUBLES(4, 4),
    IN_DOUBLES(6, 4),
    IN_DOUBLES(9, 4),
    IN_DOUBLES(9, 9),
    IN_DOUBLES(16, 4),
    IN_DOUBLES(16, 16),
    [PROGRAM_SENSORS] = {"attitude", gw_cl_source_sensors, "", FLOATS,
                         .kernels = {"tilt", "attitude"}},
    [PROGRAM_SEARCH] = {"search", gw_cl_source_search, "", INTEGERS,
                        .kernels = {"edit_cells", "fit_cells", "link_cells", "find_paths",
                                    "seed_field", "relax_tiles", "finish_field", "write_field"}},
    [PROGRAM_PROBE] = {"self-test", gw_cl_source_probe, "", FLOATS, .kernels = {"probe"}},
    [PROGRAM_PROBE_DOUBLE] = {"self-test", gw_cl_source_probe, "-DGW_LANE_DOUBLE", DOUBLES,
                              .kernels = {"probe"}},
};

_Static_assert(GW_MODEL_MAX_SIZE == 16, "the last Kalman program of each run takes every model");

gw_cl_filter_size gw_cl_filter_size_of(enum gw_cl_program_id id)
{
    return program_descs[id].size;
}

#define QUOTE(text) #text
#define DEFINE(macro) " -D" #macro "=" QUOTE(macro)
#define LIMITS                                                                                     \
    DEFINE(GW_BOIDS_MAX_POSITION)                                                                  \
    DEFINE(GW_BOIDS_MAX_VALUE)                                                                     \
    DEFINE(GW_AVOID_MAX_POSITION) DEFINE(GW_AVOID_MAX_VALUE) DEFINE(GW_AVOID_MIN_RADIUS)
#define NUMBER(constant)                                                                           \
    {                                                                                              \
#constant, constant                                                                        \
    }

/* No real number is formatted, so the host's locale changes nothing. */
static void write_options(const gw_cl_device *device, const program_desc *how, char *options,
                          size_t size)
{
    static const struct {
        const char *name;
        int value;
    } constants[] = {NUMBER(GW_OK),
                     NUMBER(GW_OUT_OF_RANGE),
                     NUMBER(GW_NOT_FINITE),
                     NUMBER(GW_NOT_POSITIVE),
                     NUMBER(GW_OUTLIER),
                     NUMBER(GW_IMPRECISE),
                     NUMBER(GW_RESTARTED),
                     NUMBER(GW_COST_STRAIGHT),
                     NUMBER(GW_COST_DIAGONAL),
                     NUMBER(GW_MOVES_8),
                     NUMBER(GW_MOVES_4),
                     NUMBER(GW_MOVES_8_ONE_SIDE),
                     NUMBER(GW_TILT_STATE_SIZE),
                     NUMBER(GW_AVOID_CONTACTS)};
    /* -w, because some drivers print warnings on the host's standard error. */
    int used = snprintf(options, size, "-cl-std=CL1.2 -w %s%s" LIMITS, how->options,
                        device->rounds_on_request ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    if (device->oclgrind) /* it cannot interpret what its own optimiser makes of returned structs */
        used += snprintf(options + used, size - (size_t)used, " -cl-opt-disable");
    for (size_t i = 0; i < GW_COUNT_OF(constants); i++)
        used += snprintf(options + used, size - (size_t)used, " -D%s=%d", constants[i].name,
                         constants[i].value);
}

/* The log's first error says the most. */
static void explain(gw_cl_device *device, const program_desc *how, gw_cl_program *built,
                    cl_int error)
{
    size_t size = 0;
    if (built->program)
        (void)device->cl.GetProgramBuildInfo(built->program, device->id, CL_PROGRAM_BUILD_LOG, 0,
                                             NULL, &size);
    char *log = size ? gw_allocate(&device->allocator, (uint64_t)size + 1) : NULL;
    const char *line = "";
    if (log && device->cl.GetProgramBuildInfo(built->program, device->id, CL_PROGRAM_BUILD_LOG,
                                              size, log, NULL) == CL_SUCCESS) {
        log[size] = '\0';
        line = strstr(log, "error") ? strstr(log, "error") : log;
    }
    gw_say(&built->failure, "the %s program failed to build (OpenCL error %d)%s%.*s", how->name,
           error, line[0] ? ": " : "", (int)GW_MIN(strcspn(line, "\r\n"), 180), line);
    gw_release(&device->allocator, log);
}

static cl_int make_kernels(gw_cl_device *device, const program_desc *how, gw_cl_program *built)
{
    cl_int error = CL_SUCCESS;
    built->group = GW_MIN(device->largest_group, MOST_IN_GROUP);
    for (size_t k = 0; k < MOST_KERNELS && how->kernels[k] && error == CL_SUCCESS; k++) {
        size_t most = built->group;
        built->kernels[k] = device->cl.CreateKernel(built->program, how->kernels[k], &error);
        if (error == CL_SUCCESS)
            error = device->cl.GetKernelWorkGroupInfo(
                built->kernels[k], device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
        built->group = GW_MAX(GW_MIN(built->group, most), 1);
    }
    return error;
}

gw_status gw_cl_build(gw_cl_device *device, enum gw_cl_program_id id, gw_message *why)
{
    gw_cl_program *built = &device->programs[id];
    const program_desc *how = &program_descs[id];
    if (built->program)
        return GW_OK;
    if (built->failure.text[0])
        return GW_FAIL(why, GW_UNSUPPORTED, "%s", built->failure.text);
    char options[1024];
    write_options(device, how, options, sizeof options);
    cl_uint texts = 0;
    while (how->source[texts])
        texts++;
    cl_int error = CL_SUCCESS;
    built->program = device->cl.CreateProgramWithSource(device->context, texts,
                                                        (const char **)how->source, NULL, &error);
    if (error == CL_SUCCESS)
        error = device->cl.BuildProgram(built->program, 1, &device->id, options, NULL, NULL);
    if (error == CL_SUCCESS)
        error = make_kernels(device, how, built);
    if (error == CL_SUCCESS)
        return GW_OK;
    explain(device, how, built, error);
    gw_cl_release_program(device, built);
    return GW_FAIL(why, GW_UNSUPPORTED, "%s", built->failure.text);
}

static gw_status check_fitness(gw_cl_device *device, enum needs needs, gw_message *why)
{
    GW_TRY(gw_cl_self_test(device, false, why));
    gw_cl_verdict verdict = device->verdicts[0];
    if (needs == DOUBLES && verdict.fitness != FIT_FOR_NOTHING) {
        if (!device->doubles)
            return GW_FAIL(why, GW_UNSUPPORTED, "%s has no double precision", device->name);
        GW_TRY(gw_cl_self_test(device, true, why));
        verdict = device->verdicts[1];
    }
    if (verdict.fitness >= (needs == INTEGERS ? FIT_FOR_INTEGERS
                            : device->inexact ? FIT_IF_INEXACT
                                              : FIT_EXACTLY))
        return GW_OK;
    return GW_FAIL(why, GW_UNSUPPORTED, "%.80s failed its self-test: %s%s", device->name,
                   verdict.fault,
                   verdict.fitness == FIT_IF_INEXACT ? " (desc.inexact accepts that)" : "");
}

gw_status gw_cl_need(gw_cl_device *device, enum gw_cl_program_id id, bool may_build,
                     gw_message *why)
{
    const program_desc *how = &program_descs[id];
    if (device->programs[id].program)
        return GW_OK;
    if (!may_build)
        return GW_FAIL(why, GW_UNSUPPORTED,
                       "the %s program has not been warmed up, or the device is unfit for it",
                       how->name);
    GW_TRY(check_fitness(device, how->needs, why));
    return gw_cl_build(device, id, why);
}

void gw_cl_release_program(gw_cl_device *device, gw_cl_program *program)
{
    for (size_t k = 0; k < MOST_KERNELS; k++) {
        if (program->kernels[k])
            device->cl.ReleaseKernel(program->kernels[k]);
        program->kernels[k] = NULL;
    }
    if (program->program)
        device->cl.ReleaseProgram(program->program);
    program->program = NULL;
}
