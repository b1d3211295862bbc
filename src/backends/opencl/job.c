#include "backends/opencl/job.h"

static gw_status say_lost(const gw_cl_device *device, gw_message *why)
{
    return GW_FAIL(why, GW_DEVICE_LOST, "%.80s is lost: %s", device->name, device->lost.text);
}

bool gw_cl_check(gw_cl_job *job, cl_int error, const char *doing)
{
    if (error == CL_SUCCESS || !gw_cl_ok(job))
        return gw_cl_ok(job);
    /* Running out of memory leaves all as it was, unless resident state is half way through a step.
     */
    const bool memory = error == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                        error == CL_OUT_OF_HOST_MEMORY || error == CL_INVALID_BUFFER_SIZE ||
                        error == CL_MAP_FAILURE;
    if (memory && !job->launched)
        return gw_cl_take(job, GW_FAIL(&job->why, GW_OUT_OF_MEMORY,
                                       "%.80s is out of memory, %s (OpenCL error %d)",
                                       job->device->name, doing, error));
    gw_say(&job->device->lost, "OpenCL error %d, %s", error, doing);
    return gw_cl_take(job, say_lost(job->device, &job->why));
}

cl_event *gw_cl_next_event(gw_cl_job *job)
{
    if (gw_cl_ok(job))
        gw_cl_take(job, GW_LIST_ROOM(job->events, 1, &job->device->allocator, &job->why));
    return gw_cl_ok(job) ? job->events.items + job->events.count : NULL;
}

void gw_cl_queued(gw_cl_job *job, cl_int error, const char *doing)
{
    job->events.count += gw_cl_check(job, error, doing);
}

/* A command that ended badly loses the device, since those behind it have run on whatever it left.
 * Asking does not make a command's writes visible to the host; only waiting for it does
 * (OpenCL 1.2, clGetEventInfo). That wait could be endless, so it comes once the command is known
 * to have ended. */
static bool has_ended_well(gw_cl_device *device, cl_event event)
{
    cl_int state = CL_QUEUED;
    cl_int error = device->cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                                           &state, NULL);
    if (error == CL_SUCCESS && state == CL_COMPLETE)
        error = device->cl.WaitForEvents(1, &event);
    if (error != CL_SUCCESS || state < 0)
        gw_say(&device->lost, "a command ended with OpenCL error %d", error ? error : state);
    return error == CL_SUCCESS && state == CL_COMPLETE;
}

/* Returns whether the device is lost, as it is once it has been silent for too long. */
static bool gives_up(gw_cl_device *device, gw_watch *watch)
{
    if (!device->lost.text[0] && gw_timed_out(watch, device->timeout))
        gw_say(&device->lost, "it timed out, with no progress for %u ms",
               (unsigned)(device->timeout * 1e3));
    return device->lost.text[0];
}

bool gw_cl_await_aside(gw_cl_job *job, cl_event event)
{
    gw_cl_device *device = job->device;
    const double began = gw_seconds();
    gw_watch watch = {.progressed = began};
    gw_cl_check(job, device->cl.Flush(device->side_queue), "sending commands");
    while (gw_cl_ok(job) && !has_ended_well(device, event)) {
        if (gives_up(device, &watch))
            gw_cl_take(job, say_lost(device, &job->why));
        gw_backoff(gw_seconds() - began);
    }
    device->cl.ReleaseEvent(event);
    return gw_cl_ok(job);
}

/* Notes the commands that have ended, in order, and returns whether all of the wanted job's have.
 */
static bool catch_up(gw_cl_device *device, const gw_cl_job *wanted)
{
    for (gw_cl_job *job = device->jobs; job && !device->lost.text[0]; job = job->next) {
        for (; job->ended < job->events.count; job->ended++) {
            if (!has_ended_well(device, job->events.items[job->ended]))
                break;
            device->cl.ReleaseEvent(job->events.items[job->ended]);
            device->watch.progressed = gw_seconds();
        }
        if (job == wanted && job->ended == job->events.count)
            return true;
    }
    return wanted && wanted->ended == wanted->events.count;
}

static bool is_idle(const gw_cl_device *device)
{
    for (const gw_cl_job *job = device->jobs; job; job = job->next)
        if (job->ended < job->events.count)
            return false;
    return true;
}

/* Returns whether the job's commands have all ended well. */
static bool await(gw_cl_job *job, bool wait)
{
    gw_cl_device *device = job->device;
    const double began = gw_seconds();
    while (!catch_up(device, job)) {
        if (gives_up(device, &device->watch) || !wait)
            return false;
        gw_backoff(gw_seconds() - began);
    }
    return true;
}

/* The game's renderer needs the memory more than the next search needs to save making it. */
static void give_back_labels(gw_cl_device *device)
{
    for (const gw_cl_job *job = device->jobs; job; job = job->next)
        if (job->searches)
            return;
    gw_cl_buffer *scratch = device->scratch;
    if (scratch[SCRATCH_LABELS].bytes + scratch[SCRATCH_LISTS].bytes > GW_CL_KEPT_FOR_SEARCHES) {
        gw_cl_release_buffer(device, &scratch[SCRATCH_LABELS]);
        gw_cl_release_buffer(device, &scratch[SCRATCH_LISTS]);
    }
}

static void free_job(gw_cl_device *device, gw_cl_job *job)
{
    gw_cl_job **link = &device->jobs;
    while (*link != job)
        link = &(*link)->next;
    *link = job->next;
    while (job->pinned) {
        gw_cl_pinned *pinned = job->pinned;
        job->pinned = pinned->next;
        pinned->next = device->spare;
        device->spare = pinned;
    }
    for (size_t i = job->ended; i < job->events.count; i++)
        device->cl.ReleaseEvent(job->events.items[i]);
    gw_release(&device->allocator, job->events.items);
    gw_release(&device->allocator, job->records.data);
    gw_release(&device->allocator, job);
    give_back_labels(device);
}

/* A lost device is given no more work, so its jobs' pinned memory is never used again. */
static void reap(gw_cl_device *device)
{
    for (gw_cl_job *job = device->jobs, *next; job; job = next) {
        next = job->next;
        if (job->abandoned && (job->ended == job->events.count || device->lost.text[0]))
            free_job(device, job);
    }
}

void gw_cl_job_abandon(gw_cl_job *job)
{
    job->abandoned = true;
    reap(job->device);
}

gw_cl_job *gw_cl_job_begin(gw_cl_device *device, const gw_request *request, gw_status *status,
                           gw_message *why)
{
    catch_up(device, NULL);
    reap(device);
    if (device->lost.text[0]) {
        *status = say_lost(device, why);
        return NULL;
    }
    gw_cl_job *job = gw_allocate(&device->allocator, sizeof *job);
    *status = job ? GW_OK : gw_out_of_memory(why, sizeof *job, "an OpenCL job");
    if (!job)
        return NULL;
    *job = (gw_cl_job){.device = device, .ticket = ++device->tickets, .request = request};
    if (is_idle(device))
        device->watch.progressed = gw_seconds();
    gw_cl_job **link = &device->jobs;
    while (*link)
        link = &(*link)->next;
    return *link = job;
}

/* Ends a job that has failed. */
static gw_status fail(gw_cl_job *job, gw_message *why)
{
    gw_cl_device *device = job->device;
    if (job->launched && !device->lost.text[0])
        device->lost = job->why;
    const gw_status status = device->lost.text[0] ? say_lost(device, why) : job->status;
    if (!device->lost.text[0])
        *why = job->why;
    const bool alone = device->jobs == job && !job->next;
    gw_cl_job_abandon(job);
    if (status == GW_OUT_OF_MEMORY && alone) /* what it did get, the game's renderer may need */
        gw_cl_release_working_memory(device);
    return status;
}

gw_status gw_cl_job_send(gw_cl_job *job, gw_message *why)
{
    if (job->events.count > job->ended && !job->device->lost.text[0])
        gw_cl_check(job, job->device->cl.Flush(job->device->queue), "sending commands");
    return gw_cl_ok(job) ? GW_OK : fail(job, why);
}

gw_status gw_cl_job_poll(gw_cl_job *job, bool wait, gw_outcome *outcome)
{
    for (;;) {
        if (!await(job, wait))
            return job->device->lost.text[0] ? fail(job, outcome->message) : GW_PENDING;
        const gw_status status = job->finish ? job->finish(job, outcome) : GW_OK;
        if (status != GW_PENDING) {
            free_job(job->device, job);
            return status;
        }
        job->device->watch.progressed = gw_seconds();
        GW_TRY(gw_cl_job_send(job, outcome->message));
    }
}

gw_status gw_cl_job_run(gw_cl_job *job, gw_message *why)
{
    GW_TRY(gw_cl_job_send(job, why));
    return gw_cl_job_poll(job, true, &(gw_outcome){.message = why});
}

bool gw_cl_drain(gw_cl_device *device)
{
    while (device->jobs) {
        gw_cl_job *job = device->jobs;
        await(job, true);
        free_job(device, job);
    }
    return !device->lost.text[0];
}
