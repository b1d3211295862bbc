/* A request's arrays, on their way to the device and back. Those that are not resident travel as
 * planes, in one write and one read for each piece of the batch. */
#ifndef GW_BACKENDS_OPENCL_STAGING_H
#define GW_BACKENDS_OPENCL_STAGING_H

#include "backends/opencl/job.h"

/* Pieces of this size let the host fill one while the device takes another. */
static inline size_t gw_cl_piece_bytes(const gw_cl_device *device)
{
    return (size_t)GW_MIN(device->largest_buffer, 32 << 20);
}

/* The staged bytes of a request that is sent whole, to within what its kind adds. */
uint64_t gw_cl_whole_bytes(const gw_cl_device *device, const gw_request *request);

/* Lists the job's operands, and has its results delivered when it ends. The caller may add
 * operands. */
void gw_cl_stage_begin(gw_cl_job *job);

/* How many items go in a piece. Call it only where items are independent, and so may be split. */
size_t gw_cl_split(gw_cl_job *job);

/* Pins a piece. All are pinned before any is sent, so that running out of memory changes nothing.
 */
gw_cl_pinned *gw_cl_stage_pin(gw_cl_job *job, size_t first, size_t count);

/* Sends a piece and its call, whose first member it fills in. Launches follow, and then
 * gw_cl_unstage. */
void gw_cl_stage(gw_cl_job *job, gw_cl_pinned *piece, device_call *call, size_t call_bytes);
void gw_cl_unstage(gw_cl_job *job, gw_cl_pinned *piece);

#define PROGRAM_BIT(id) (1U << (id))
#define PROGRAMS_BETWEEN(first, end) (PROGRAM_BIT(end) - PROGRAM_BIT(first))
_Static_assert(PROGRAMS < 32, "a word has a bit for each program");

/* What the device does for a kernel of godwit/tuning.h. */
typedef struct gw_cl_service {
    gw_status (*supports)(gw_cl_device *device, const gw_request *request, gw_message *why);
    void (*queue)(gw_cl_job *job);
    uint32_t programs; /* a bit for each that it may need, for warming up */
} gw_cl_service;

extern const gw_cl_service gw_cl_paths, gw_cl_field, gw_cl_boids, gw_cl_fixed_boids, gw_cl_avoid;
extern const gw_cl_service gw_cl_reckon, gw_cl_kalman, gw_cl_tilt, gw_cl_attitude;

/* `programs` has a bit for each. */
gw_status gw_cl_warm_up(gw_cl_device *device, uint32_t programs, gw_message *why);

#endif
