#include "backends/opencl/opencl_bins.h"

#include "backends/opencl/arena.h"
#include "backends/pitches.h"

gw_status gw_cl_supports_bins(gw_cl_device *device, enum gw_cl_program_id program, uint64_t largest,
                              gw_message *why)
{
    if (largest > device->largest_buffer)
        return GW_FAIL(why, GW_UNSUPPORTED,
                       "a %s cannot be split, and this one needs a buffer of %llu bytes, where "
                       "the device allows %llu",
                       program == PROGRAM_AVOID ? "crowd" : "flock", (unsigned long long)largest,
                       (unsigned long long)device->largest_buffer);
    GW_TRY(gw_cl_need(device, program, !device->warm_only, why));
    if (device->programs[program].group < SORT_DIGITS)
        return GW_FAIL(why, GW_UNSUPPORTED, "the sort needs work-groups of at least %d",
                       SORT_DIGITS);
    return GW_OK;
}

void gw_cl_describe_map(gw_cl_job *job, enum gw_cl_program_id program, const gw_map *map,
                        device_species *species)
{
    const gw_grid *grid = &map->grid;
    species->terrain_at = gw_cl_terrain(job, map, program, KERNEL_EDIT_FLOCK_CELLS);
    species->width = grid->width;
    species->height = grid->height;
    for (uint32_t terrain = 0; terrain < GW_TERRAINS; terrain++)
        species->open[terrain / 32] |= (uint32_t)(grid->costs[terrain] != 0) << terrain % 32;
}

gw_cl_bins gw_cl_reserve_bins(gw_cl_job *job, flock_call *call)
{
    const size_t count = job->request->count;
    const gw_pitches table = gw_hashed_pitches(count);
    call->keys = table.keys;
    call->pitches[1] = table.row;
    call->pitches[2] = table.layer;

    gw_cl_buffer *scratch = job->device->scratch;
    const uint64_t word = sizeof(uint32_t);
    const size_t tiles = call->keys / KEYS_IN_TILE;
    gw_cl_bins bins;
    bins.keys = gw_cl_reserve(job, &scratch[0], word * count);
    bins.arrivals = gw_cl_reserve(job, &scratch[1], word * count);
    bins.starts = gw_cl_reserve(job, &scratch[2], word * (call->keys + tiles + 1));
    bins.ends = gw_cl_reserve(job, &scratch[3], word * call->keys);
    bins.entries = gw_cl_reserve(job, &scratch[4], 2 * word * count);
    bins.indices = gw_cl_reserve(job, &scratch[5], word * count);
    bins.sorted = gw_cl_reserve(job, &scratch[6], 2 * word * call->axes * count);
    bins.species = gw_cl_reserve(job, &scratch[7], count);
    bins.states = gw_cl_reserve(job, &scratch[8], 2 * word * call->axes * count);
    bins.counts = gw_cl_zeros(job, &scratch[SCRATCH_COUNTS], word * (call->keys + 1));
    return bins;
}

void gw_cl_sort(gw_cl_job *job, enum gw_cl_program_id program, const flock_call *call,
                const gw_cl_bins *bins)
{
    const size_t count = job->request->count;
    gw_cl_launch(job, program, KERNEL_COUNT_KEYS, count,
                 (gw_cl_arguments){{bins->counts, bins->keys, bins->arrivals, bins->states}});
    gw_cl_launch(job, program, KERNEL_FIND_STARTS,
                 call->keys / KEYS_IN_TILE * job->device->programs[program].group,
                 (gw_cl_arguments){{bins->counts, bins->starts}});
    gw_cl_launch(
        job, program, KERNEL_FILL_SLOTS, count,
        (gw_cl_arguments){{bins->counts, bins->keys, bins->arrivals, bins->starts, bins->entries}});
    job->device->scratch[SCRATCH_COUNTS].clean = gw_cl_ok(job);
    gw_cl_arguments arguments = gw_cl_scene(bins);
    arguments.buffers[7] = bins->arrivals; /* as spare slots */
    gw_cl_launch(job, program, KERNEL_ARRANGE, count, arguments);
}
