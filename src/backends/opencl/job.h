/* The commands that one request puts in the queue. The device never sees the caller's memory:
 * results come back to pinned memory, and are copied out only when every command has ended well.
 *
 * A job's first failure sticks, and makes the later calls on it do nothing. */
#ifndef GW_BACKENDS_OPENCL_JOB_H
#define GW_BACKENDS_OPENCL_JOB_H

#include "backends/opencl/device.h"
#include "core/base/array.h"

typedef struct gw_cl_job gw_cl_job;

/* Delivers the results; or returns GW_PENDING, having queued more commands. */
typedef gw_status gw_cl_finish_fn(gw_cl_job *job, gw_outcome *outcome);

struct gw_cl_job {
    gw_cl_job *next;
    gw_cl_device *device;
    uint64_t ticket;
    const gw_request *request;
    gw_cl_finish_fn *finish; /* optional */
    bool abandoned;          /* nobody waits for it; it is freed when its commands end */
    bool on_resident;        /* it writes resident state */
    bool launched;           /* and has begun to */
    bool searches;

    gw_status status;
    gw_message why;
    GW_LIST(cl_event) events; /* of the commands that have been queued */
    uint32_t ended;
    gw_cl_pinned *pinned; /* newest first */
    gw_buffer records;    /* host memory, for the job's kind to use */

    char *destination; /* of a download */

    /* For staging.h. */
    gw_operand operands[SLOTS];
    uint64_t resident_at[SLOTS];
    bool splits;
};

/* NULL on failure, with the status in `*status`. */
gw_cl_job *gw_cl_job_begin(gw_cl_device *device, const gw_request *request, gw_status *status,
                           gw_message *why);

/* Sends the commands on their way. If the job has failed, this abandons it. */
gw_status gw_cl_job_send(gw_cl_job *job, gw_message *why);

/* As gw_backend's poll. Any status but GW_PENDING ends the job. */
gw_status gw_cl_job_poll(gw_cl_job *job, bool wait, gw_outcome *outcome);

/* Both, for a job with no request. */
gw_status gw_cl_job_run(gw_cl_job *job, gw_message *why);

void gw_cl_job_abandon(gw_cl_job *job);

/* Waits for the abandoned jobs, and frees them. Returns false if the device may still be at work,
 * and so must be left as it is. */
bool gw_cl_drain(gw_cl_device *device);

static inline bool gw_cl_ok(const gw_cl_job *job)
{
    return job->status == GW_OK;
}

/* Takes a status whose reason is in the job's `why`. */
static inline bool gw_cl_take(gw_cl_job *job, gw_status status)
{
    job->status = status;
    return status == GW_OK;
}

/* Takes the outcome of an OpenCL call. */
bool gw_cl_check(gw_cl_job *job, cl_int error, const char *doing);

/* Where the next command's event goes, or NULL if the job has failed. gw_cl_queued follows the
 * command. */
cl_event *gw_cl_next_event(gw_cl_job *job);
void gw_cl_queued(gw_cl_job *job, cl_int error, const char *doing);

/* Waits for a command in the side queue, and releases its event. Returns whether the job is still
 * well. */
bool gw_cl_await_aside(gw_cl_job *job, cl_event event);

/* The rest are in commands.c. */

/* Growing a buffer discards its contents. Commands that are queued keep the old one. */
cl_mem gw_cl_reserve(gw_cl_job *job, gw_cl_buffer *buffer, uint64_t bytes);

/* The same, filled with 0. A job whose launches put the zeros back then marks the buffer `clean`,
 * which spares the next job the filling. */
cl_mem gw_cl_zeros(gw_cl_job *job, gw_cl_buffer *buffer, uint64_t bytes);
void gw_cl_release_buffer(gw_cl_device *device, gw_cl_buffer *buffer);

/* The job's until it ends. NULL on failure. */
gw_cl_pinned *gw_cl_pin(gw_cl_job *job, size_t bytes);

/* `host` is in pinned memory. */
void gw_cl_write(gw_cl_job *job, cl_mem to, uint64_t at, const char *host, size_t bytes);
void gw_cl_read(gw_cl_job *job, cl_mem from, uint64_t at, char *host, size_t bytes);

/* Sets what later launches are given as their first argument. */
void gw_cl_describe(gw_cl_job *job, const void *call, size_t bytes);

/* What a kernel takes after the three that all do. */
typedef struct gw_cl_arguments {
    cl_mem buffers[8]; /* up to the first NULL */
} gw_cl_arguments;

/* Runs at least `items` work-items, in groups of the program's size. */
void gw_cl_launch(gw_cl_job *job, enum gw_cl_program_id program, int kernel, size_t items,
                  gw_cl_arguments arguments);

#endif
