/* A job's memory, copies and launches. */
#include "backends/opencl/job.h"

/* The most that a call's description can be: a Kalman model of the largest size. */
#define CALL_BYTES (sizeof(kalman_call) + sizeof(gw_plan_f64))
#define LEAST_PINNED 16384

_Static_assert(sizeof(avoid_call) <= CALL_BYTES && sizeof(search_call) <= CALL_BYTES,
               "every call fits");

static cl_mem create(gw_cl_job *job, cl_mem_flags flags, uint64_t bytes)
{
    cl_int error = CL_INVALID_BUFFER_SIZE;
    cl_mem memory = NULL;
    if (bytes <= job->device->largest_buffer)
        memory =
            job->device->cl.CreateBuffer(job->device->context, flags, (size_t)bytes, NULL, &error);
    gw_cl_check(job, error == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : error,
                "making a buffer");
    return memory;
}

cl_mem gw_cl_reserve(gw_cl_job *job, gw_cl_buffer *buffer, uint64_t bytes)
{
    if (!gw_cl_ok(job) || (buffer->memory && bytes <= buffer->bytes))
        return buffer->memory;
    /* Headroom keeps a slowly growing batch from allocating in every frame. */
    bytes = GW_MAX(
        bytes, GW_MIN(GW_MAX(buffer->bytes + buffer->bytes / 8, 64), job->device->largest_buffer));
    if (buffer->memory)
        job->device->cl.ReleaseMemObject(buffer->memory);
    cl_mem memory = create(job, CL_MEM_READ_WRITE, bytes);
    *buffer = (gw_cl_buffer){.memory = memory, .bytes = memory ? bytes : 0};
    return memory;
}

cl_mem gw_cl_zeros(gw_cl_job *job, gw_cl_buffer *buffer, uint64_t bytes)
{
    const uint32_t zero = 0;
    gw_cl_reserve(job, buffer, bytes);
    cl_event *event = buffer->clean ? NULL : gw_cl_next_event(job);
    buffer->clean = false;
    if (event)
        gw_cl_queued(job,
                     job->device->cl.EnqueueFillBuffer(
                         job->device->queue, buffer->memory, &zero, sizeof zero, 0,
                         (size_t)buffer->bytes / sizeof zero * sizeof zero, 0, NULL, event),
                     "clearing a buffer");
    return buffer->memory;
}

static void free_pinned(gw_cl_device *device, gw_cl_pinned *list)
{
    for (gw_cl_pinned *next; list; list = next) {
        next = list->next;
        if (list->memory && !device->lost.text[0]) { /* a lost device may yet write it */
            if (list->host)
                device->cl.EnqueueUnmapMemObject(device->queue, list->memory, list->host, 0, NULL,
                                                 NULL);
            device->cl.ReleaseMemObject(list->memory);
        }
        gw_release(&device->allocator, list);
    }
}

void gw_cl_release_buffer(gw_cl_device *device, gw_cl_buffer *buffer)
{
    if (buffer->memory && !device->lost.text[0])
        device->cl.ReleaseMemObject(buffer->memory);
    *buffer = (gw_cl_buffer){0};
}

void gw_cl_release_working_memory(gw_cl_device *device)
{
    free_pinned(device, device->spare);
    device->spare = NULL;
    gw_cl_release_buffer(device, &device->call);
    gw_cl_release_buffer(device, &device->staged);
    for (size_t i = 0; i < GW_CL_SCRATCH; i++)
        gw_cl_release_buffer(device, &device->scratch[i]);
}

/* The smallest spare that is large enough, but not far too large. If there is none, one that is a
 * little too small is freed, so that a growing batch leaves no trail of them. */
static gw_cl_pinned *take_spare(gw_cl_device *device, size_t bytes)
{
    gw_cl_pinned **best = NULL;
    gw_cl_pinned **outgrown = NULL;
    for (gw_cl_pinned **link = &device->spare; *link; link = &(*link)->next) {
        const size_t has = (*link)->bytes;
        if (has >= bytes && has / 16 <= bytes && (!best || has < (*best)->bytes))
            best = link;
        if (has < bytes && has >= bytes / 4 && has > LEAST_PINNED)
            outgrown = link;
    }
    gw_cl_pinned **link = best ? best : outgrown;
    if (!link)
        return NULL;
    gw_cl_pinned *taken = *link;
    *link = taken->next;
    taken->next = NULL;
    if (!best)
        free_pinned(device, taken);
    return best ? taken : NULL;
}

/* It is mapped through a queue of its own, so that it need not wait for the work under way. */
static gw_cl_pinned *make_pinned(gw_cl_job *job, size_t bytes)
{
    gw_cl_device *device = job->device;
    gw_cl_pinned *pinned = gw_allocate(&device->allocator, sizeof *pinned);
    if (!pinned) {
        gw_cl_take(job, gw_out_of_memory(&job->why, sizeof *pinned, "pinned memory"));
        return NULL;
    }
    bytes = (size_t)GW_MAX(bytes, GW_MIN(bytes + bytes / 8, device->largest_buffer));
    *pinned = (gw_cl_pinned){
        .memory = create(job, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes), .bytes = bytes};
    if (gw_cl_ok(job)) {
        cl_int error = CL_SUCCESS;
        cl_event mapped = NULL;
        pinned->host = device->cl.EnqueueMapBuffer(device->side_queue, pinned->memory, CL_FALSE,
                                                   CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL,
                                                   &mapped, &error);
        if (gw_cl_check(job, error, "mapping a buffer") && gw_cl_await_aside(job, mapped))
            return pinned;
    }
    free_pinned(device, pinned);
    return NULL;
}

gw_cl_pinned *gw_cl_pin(gw_cl_job *job, size_t bytes)
{
    if (!gw_cl_ok(job))
        return NULL;
    bytes = GW_MAX(bytes, LEAST_PINNED / 2);
    gw_cl_pinned *pinned = take_spare(job->device, bytes);
    if (!pinned)
        pinned = make_pinned(job, bytes);
    if (pinned) {
        pinned->next = job->pinned;
        pinned->first = pinned->count = 0;
        job->pinned = pinned;
    }
    return pinned;
}

void gw_cl_write(gw_cl_job *job, cl_mem to, uint64_t at, const char *host, size_t bytes)
{
    cl_event *event = bytes ? gw_cl_next_event(job) : NULL;
    if (event)
        gw_cl_queued(job,
                     job->device->cl.EnqueueWriteBuffer(job->device->queue, to, CL_FALSE,
                                                        (size_t)at, bytes, host, 0, NULL, event),
                     "writing a buffer");
}

void gw_cl_read(gw_cl_job *job, cl_mem from, uint64_t at, char *host, size_t bytes)
{
    cl_event *event = bytes ? gw_cl_next_event(job) : NULL;
    if (event)
        gw_cl_queued(job,
                     job->device->cl.EnqueueReadBuffer(job->device->queue, from, CL_FALSE,
                                                       (size_t)at, bytes, host, 0, NULL, event),
                     "reading a buffer");
}

void gw_cl_describe(gw_cl_job *job, const void *call, size_t bytes)
{
    cl_mem to = gw_cl_reserve(job, &job->device->call, CALL_BYTES);
    const gw_cl_pinned *pinned = gw_cl_pin(job, bytes);
    if (pinned)
        gw_cl_write(job, to, 0, memcpy(pinned->host, call, bytes), bytes);
}

void gw_cl_launch(gw_cl_job *job, enum gw_cl_program_id program, int kernel, size_t items,
                  gw_cl_arguments arguments)
{
    gw_cl_device *device = job->device;
    cl_event *event = gw_cl_next_event(job);
    if (!event)
        return;
    cl_kernel launched = device->programs[program].kernels[kernel];
    cl_mem buffers[3 + GW_COUNT_OF(arguments.buffers)] = {
        device->call.memory, device->staged.memory, device->arena.memory};
    cl_uint count = 3;
    for (size_t k = 0; k < GW_COUNT_OF(arguments.buffers) && arguments.buffers[k]; k++)
        buffers[count++] = arguments.buffers[k];
    for (cl_uint k = 0; k < count; k++)
        gw_cl_check(job,
                    device->cl.SetKernelArg(launched, k, sizeof(cl_mem), (const void *)&buffers[k]),
                    "setting an argument");

    /* The group's size is always the same, since some drivers compile again for each. */
    const size_t group = device->programs[program].group;
    const size_t total = GW_MAX((items + group - 1) / group, 1) * group;
    if (gw_cl_ok(job))
        gw_cl_queued(job,
                     device->cl.EnqueueNDRangeKernel(device->queue, launched, 1, NULL, &total,
                                                     &group, 0, NULL, event),
                     "launching a kernel");
    device->launches += gw_cl_ok(job);
}
