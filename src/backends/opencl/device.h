/* An open OpenCL device: what the files of this backend share.
 *
 * There is one queue, in order. So requests take effect as they were submitted, and all of them can
 * use the same buffers on the device. Only pinned host memory belongs to one job. */
#ifndef GW_BACKENDS_OPENCL_DEVICE_H
#define GW_BACKENDS_OPENCL_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 120
/* On Windows this brings in windows.h, whose macros take some of our names. */
#pragma push_macro("GW_MAX")
#undef GW_MAX
#include <CL/cl_icd.h>
#undef GW_MAX
#pragma pop_macro("GW_MAX")
#undef near
#undef far

#include "backends/mirror.h"
#include "backends/system.h"
#include "core/base/message.h"
#include "core/kalman/model.h"
#include "core/runtime/operands.h"

#include "backends/opencl/programs/call.h"

/* clang-format off */
#define GW_CL_FUNCTIONS(X)                                                                         \
    X(GetPlatformIDs) X(GetDeviceIDs) X(GetDeviceInfo) X(CreateContext) X(ReleaseContext)          \
    X(CreateCommandQueue) X(ReleaseCommandQueue) X(CreateBuffer) X(ReleaseMemObject)               \
    X(CreateProgramWithSource) X(BuildProgram) X(GetProgramBuildInfo) X(ReleaseProgram)            \
    X(CreateKernel) X(GetKernelInfo) X(GetKernelWorkGroupInfo) X(SetKernelArg) X(ReleaseKernel)    \
    X(EnqueueNDRangeKernel) X(EnqueueReadBuffer) X(EnqueueWriteBuffer) X(EnqueueCopyBuffer)        \
    X(EnqueueFillBuffer) X(EnqueueMapBuffer) X(EnqueueUnmapMemObject) X(GetEventInfo)              \
    X(WaitForEvents) X(ReleaseEvent) X(Flush) X(Finish)
/* clang-format on */

/* Khronos renamed the functions' types in 2023, and moved them to cl_function_types.h. */
typedef struct gw_cl_api {
#ifdef OPENCL_CL_FUNCTION_TYPES_H_
#define GW_CL_MEMBER(name) cl##name##_fn name;
#else
#define GW_CL_MEMBER(name) cl_api_cl##name name;
#endif
    GW_CL_FUNCTIONS(GW_CL_MEMBER)
#undef GW_CL_MEMBER
} gw_cl_api;

/* The programs. Kalman filters have a run of them in each precision, from small to large. */
enum gw_cl_program_id {
    PROGRAM_FLOCK,
    PROGRAM_FLOCK_FIXED,
    PROGRAM_AVOID,
    PROGRAM_RECKON,
    PROGRAM_RECKON_DOUBLE,
    PROGRAM_KALMAN_UNROLLED,
    PROGRAM_KALMAN = PROGRAM_KALMAN_UNROLLED + 3,
    PROGRAM_KALMAN_DOUBLE = PROGRAM_KALMAN + 5,
    PROGRAM_SENSORS = PROGRAM_KALMAN_DOUBLE + 6,
    PROGRAM_SEARCH,
    PROGRAM_PROBE,
    PROGRAM_PROBE_DOUBLE,
    PROGRAMS
};

/* The largest model that a Kalman program takes, which decides its private memory. */
typedef struct gw_cl_filter_size {
    uint32_t states;
    uint32_t room; /* for measurements, and for controls */
} gw_cl_filter_size;

/* Zeros for any other program. */
gw_cl_filter_size gw_cl_filter_size_of(enum gw_cl_program_id id);

/* Kernels, by their place in their program. */
enum {
    KERNEL_COUNT_KEYS,
    KERNEL_FIND_STARTS,
    KERNEL_FILL_SLOTS,
    KERNEL_ARRANGE,
    KERNEL_WRITE_BOIDS,
    KERNEL_STEER,
    KERNEL_STEER_PLAIN,
    KERNEL_EDIT_FLOCK_CELLS,
    MOST_KERNELS
};
enum { /* the others are where a flock has them */
    KERNEL_CHECK_AGENTS = KERNEL_ARRANGE + 1,
    KERNEL_COPY_AGENTS,
    KERNEL_STEER_AGENTS
};
enum {
    KERNEL_RECKON_STRAIGHT,
    KERNEL_RECKON_ANY
};
enum {
    KERNEL_KALMAN,
    KERNEL_KALMAN_USUAL /* only in an unrolled program */
};
enum {
    KERNEL_PROBE
};
enum {
    KERNEL_TILT,
    KERNEL_ATTITUDE
};
enum {
    KERNEL_EDIT_CELLS,
    KERNEL_FIT_CELLS,
    KERNEL_LINK_CELLS,
    KERNEL_FIND_PATHS,
    KERNEL_SEED_FIELD,
    KERNEL_RELAX_TILES,
    KERNEL_FINISH_FIELD,
    KERNEL_WRITE_FIELD
};

typedef struct gw_cl_program {
    cl_program program; /* NULL until it is built */
    cl_kernel kernels[MOST_KERNELS];
    bool warm;
    size_t group;       /* work-items in a group, for all of its kernels */
    gw_message failure; /* why it could not be built; it is not tried again */
} gw_cl_program;

/* Device memory that only grows. */
typedef struct gw_cl_buffer {
    cl_mem memory;
    uint64_t bytes;
    bool clean; /* the commands in the queue leave it fit for its next use; see gw_cl_zeros */
} gw_cl_buffer;

/* Host memory that the device reads and writes at full speed. It stays mapped. */
typedef struct gw_cl_pinned {
    struct gw_cl_pinned *next;
    cl_mem memory;
    char *host;
    size_t bytes;
    size_t first, count; /* the items whose results it receives, if any */
} gw_cl_pinned;

/* A part of the arena, which is the one buffer that holds all resident blocks and maps. A kernel
 * cannot be given a table of buffers, but it can be given offsets. */
typedef struct gw_cl_block {
    struct gw_cl_block *next; /* in order of `at` */
    uint64_t at, bytes;
    const char *host; /* the caller's block, or NULL for a map */
} gw_cl_block;

#define GW_CL_MAPS 32

typedef struct gw_cl_map {
    gw_mirror mirror;
    gw_cl_block *block;
    uint64_t used; /* the ticket of the last job to use it */
} gw_cl_map;

/* Any request may use the scratch buffers before these. */
enum {
    SCRATCH_COUNTS = 9, /* a sort's */
    SCRATCH_LABELS,     /* a search's, which are given back if they are large */
    SCRATCH_LISTS,
    SCRATCH_CELLS,   /* the steps of the unit that searched last */
    SCRATCH_BORDERS, /* a field's, two of them */
    SCRATCH_OTHER_BORDERS,
    GW_CL_SCRATCH
};

#define GW_CL_KEPT_FOR_SEARCHES (64 << 20)

/* What the self-test found, for floats or for doubles. */
typedef struct gw_cl_verdict {
    enum {
        FIT_UNTRIED,
        FIT_FOR_NOTHING,
        FIT_FOR_INTEGERS,
        FIT_IF_INEXACT,
        FIT_EXACTLY
    } fitness;
    const char *fault;
} gw_cl_verdict;

typedef struct gw_cl_device {
    gw_cl_api cl;
    gw_allocator allocator;
    double timeout;
    bool warm_only; /* for "auto": build nothing unasked */
    bool inexact;   /* as in gw_context_desc */

    cl_device_id id;
    char name[128];
    bool simulated;
    bool oclgrind;
    bool doubles;
    bool rounds_on_request;    /* its compiler takes the option for exact divisions and roots */
    gw_cl_verdict verdicts[2]; /* on floats, and on doubles */
    uint64_t largest_buffer, memory;
    size_t largest_group;
    uint32_t units;

    cl_context context;
    cl_command_queue queue;
    cl_command_queue side_queue; /* only for mapping new pinned memory */
    gw_cl_program programs[PROGRAMS];
    gw_message lost; /* why, once it is */

    gw_cl_buffer call, staged, arena, scratch[GW_CL_SCRATCH];
    gw_cl_pinned *spare;
    gw_cl_block *blocks;
    gw_cl_map maps[GW_CL_MAPS];

    struct gw_cl_job *jobs; /* oldest first */
    uint64_t tickets, launches;
    gw_watch watch;

    uint64_t cells_hash; /* of what SCRATCH_CELLS holds, if that is clean */
    uint64_t label_base; /* no label in SCRATCH_LABELS is above it, if that is clean */

    uint64_t planned_revision;
    gw_plan plan;
} gw_cl_device;

/* Opens the loader and the device that `choice` names, whose allocator is set. */
gw_status gw_cl_connect(gw_cl_device *device, const char *choice, gw_message *why);

/* Waits for the device, and gives up all that it holds. */
void gw_cl_disconnect(gw_cl_device *device);

/* Sets a verdict, unless there is one. Floats are tried first. Fails if the test could not run. */
gw_status gw_cl_self_test(gw_cl_device *device, bool doubles, gw_message *why);

/* Builds a program once, whether or not the device is fit for it. */
gw_status gw_cl_build(gw_cl_device *device, enum gw_cl_program_id id, gw_message *why);

/* GW_OK if the program can run, testing the device and building it if that is allowed.
 * GW_UNSUPPORTED if it cannot. */
gw_status gw_cl_need(gw_cl_device *device, enum gw_cl_program_id id, bool may_build,
                     gw_message *why);
/* Frees the buffers that requests share, which the next one makes again. */
void gw_cl_release_working_memory(gw_cl_device *device);
void gw_cl_release_program(gw_cl_device *device, gw_cl_program *program);

#endif
