/* A grid as the device searches it, and distance fields. */
#include "backends/opencl/opencl_search.h"

#include "backends/opencl/arena.h"

/* The window, in steps over the map's average terrain. A wider one gives a group more nodes at a
 * time, and expands more of them twice. */
#define WINDOW_STEPS 4

/* Rounds of a field, for each tile on the longest way across open ground. More leave less to the
 * one group that finishes, and are wasted where there is no detour. */
#define ROUNDS_PER_TILE 2
#define MOST_ROUNDS 1024

gw_status gw_cl_supports_search(gw_cl_device *device, const gw_map *map, uint64_t staged,
                                gw_message *why)
{
    const uint64_t largest = GW_MAX(gw_cl_label_bytes(map), staged);
    if (largest > device->largest_buffer)
        return GW_FAIL(why, GW_UNSUPPORTED,
                       "this map needs a buffer of %llu bytes, where the device allows %llu",
                       (unsigned long long)largest, (unsigned long long)device->largest_buffer);
    return gw_cl_need(device, PROGRAM_SEARCH, !device->warm_only, why);
}

/* They last until another map or unit is searched. */
static cl_mem cells_for(gw_cl_job *job, const gw_map *map, const gw_move_profile *profile,
                        search_call *call)
{
    gw_cl_device *device = job->device;
    gw_cl_buffer *cells = &device->scratch[SCRATCH_CELLS];
    const uint64_t hash = gw_mix(gw_costs_hash(map, profile) + profile->moves);
    if (cells->clean && device->cells_hash == hash)
        return cells->memory;
    call->terrain_at = gw_cl_terrain(job, map, PROGRAM_SEARCH, KERNEL_EDIT_CELLS);
    cl_mem fits = gw_cl_reserve(job, &device->scratch[0], (uint64_t)map->nodes * sizeof(uint16_t));
    gw_cl_reserve(job, cells, (uint64_t)map->nodes * sizeof(uint32_t));
    gw_cl_describe(job, call, sizeof *call);
    gw_cl_launch(job, PROGRAM_SEARCH, KERNEL_FIT_CELLS, map->nodes, (gw_cl_arguments){{fits}});
    gw_cl_launch(job, PROGRAM_SEARCH, KERNEL_LINK_CELLS, map->nodes,
                 (gw_cl_arguments){{fits, cells->memory}});
    cells->clean = gw_cl_ok(job);
    device->cells_hash = hash;
    return cells->memory;
}

gw_cl_arguments gw_cl_prepare_search(gw_cl_job *job, const gw_map *map,
                                     const gw_move_profile *profile, size_t groups,
                                     search_call *call)
{
    const uint64_t nodes = map->nodes;
    const uint64_t average = GW_MAX(profile->total_cost / nodes, profile->least_cost);
    *call = (search_call){.window = average * GW_COST_STRAIGHT * WINDOW_STEPS,
                          .limit = profile->total_cost * GW_COST_DIAGONAL,
                          .width = map->grid.width,
                          .height = map->grid.height,
                          .hex = map->grid.hex,
                          .moves = profile->moves,
                          .size = profile->size,
                          .least_cost = profile->least_cost,
                          .list_room = gw_cl_list_room(map)};
    memcpy(call->costs, profile->costs, sizeof call->costs);

    gw_cl_buffer *scratch = job->device->scratch;
    cl_mem cells = cells_for(job, map, profile, call);
    cl_mem labels = gw_cl_reserve(job, &scratch[SCRATCH_LABELS], groups * gw_cl_label_bytes(map));
    cl_mem lists = gw_cl_reserve(job, &scratch[SCRATCH_LISTS], groups * gw_cl_list_bytes(map));
    job->searches = true;
    return (gw_cl_arguments){{cells, labels, lists}};
}

/* The numbers of one launch fit. A search takes under 2^28 for each node, and a launch has eight
 * searches for each group, whose labels are at most 2^28 in all. */
void gw_cl_claim_labels(gw_cl_job *job, size_t searches, search_call *call)
{
    gw_cl_device *device = job->device;
    gw_cl_buffer *labels = &device->scratch[SCRATCH_LABELS];
    const uint64_t numbers = searches * (call->limit + 1);
    if (!labels->clean || numbers > (UINT64_MAX >> LABEL_SHIFT) - device->label_base) {
        labels->clean = false;
        gw_cl_zeros(job, labels, labels->bytes);
        labels->clean = gw_cl_ok(job);
        device->label_base = 0;
    }
    call->base = device->label_base;
    device->label_base += numbers;
}

static uint32_t tiles_in(const gw_map *map)
{
    return TILES_ALONG(map->grid.width) * TILES_ALONG(map->grid.height);
}

static uint64_t border_bytes(const gw_map *map)
{
    return (uint64_t)tiles_in(map) * sizeof(uint64_t[BORDER_WORDS]);
}

static uint64_t rounds_for(const search_call *call)
{
    const uint64_t reach = call->limit / GW_COST_STRAIGHT / GW_MAX(call->least_cost, 1);
    const uint64_t across = GW_MIN(TILES_ALONG(call->width) - 1, TILES_ALONG(reach));
    const uint64_t down = GW_MIN(TILES_ALONG(call->height) - 1, TILES_ALONG(reach));
    return GW_MIN(1 + ROUNDS_PER_TILE * (across + down), MOST_ROUNDS);
}

static gw_status supports_field(gw_cl_device *device, const gw_request *request, gw_message *why)
{
    GW_TRY(gw_device_takes_paths(request->as.field.map, request->as.field.options, true, why));
    const uint64_t staged =
        gw_cl_whole_bytes(device, request) + (request->count + 32) * sizeof(uint32_t);
    const gw_map *map = request->as.field.map;
    return gw_cl_supports_search(device, map, GW_MAX(staged, border_bytes(map)), why);
}

static gw_status refuse_goals(gw_cl_job *job, gw_outcome *outcome)
{
    (void)job;
    return GW_FAIL(outcome->message, GW_GOAL_BLOCKED, "every goal is blocked");
}

/* `with` has a search's three arguments. The borders take turns to be read and written. */
static void queue_rounds(gw_cl_job *job, const gw_map *map, const search_call *call,
                         gw_cl_arguments with, const cl_mem borders[2])
{
    const size_t items = tiles_in(map) * job->device->programs[PROGRAM_SEARCH].group;
    const uint64_t rounds = rounds_for(call);
    with.buffers[3] = borders[0];
    gw_cl_launch(job, PROGRAM_SEARCH, KERNEL_SEED_FIELD, call->call.count, with);
    for (uint64_t round = 0; round < rounds; round++) {
        with.buffers[4] = borders[(round + 1) % 2];
        gw_cl_launch(job, PROGRAM_SEARCH, KERNEL_RELAX_TILES, items, with);
        with.buffers[3] = with.buffers[4];
    }
    with.buffers[4] = NULL;
    gw_cl_launch(job, PROGRAM_SEARCH, KERNEL_FINISH_FIELD, 1, with);
}

static void queue_field(gw_cl_job *job)
{
    const gw_map *map = job->request->as.field.map;
    const gw_field *field = job->request->as.field.field;
    gw_move_profile profile;
    gw_profile_init(&profile, &map->grid, job->request->as.field.options);
    size_t blocked = 0;
    while (blocked < field->goal_count && !gw_unit_fits(map, &profile, field->goals[blocked]))
        blocked++;
    if (blocked == field->goal_count) {
        job->finish = refuse_goals;
        return;
    }

    search_call call;
    const gw_cl_arguments arguments = gw_cl_prepare_search(job, map, &profile, 1, &call);
    call.limit = GW_MIN(call.limit, field->limit);
    gw_cl_claim_labels(job, 1, &call);
    cl_mem borders[2];
    for (int k = 0; k < 2; k++)
        borders[k] =
            gw_cl_zeros(job, &job->device->scratch[SCRATCH_BORDERS + k], border_bytes(map));
    gw_cl_stage_begin(job);
    const size_t word = sizeof *field->goals;
    job->operands[SLOT_GOALS] = (gw_operand){gw_vector_view_of(field->goals, word, word),
                                             field->goal_count, (uint32_t)word, 1, GW_READ};
    gw_cl_pinned *piece = gw_cl_stage_pin(job, 0, field->goal_count);
    gw_cl_stage(job, piece, &call.call, sizeof call);
    queue_rounds(job, map, &call, arguments, borders);
    gw_cl_launch(job, PROGRAM_SEARCH, KERNEL_WRITE_FIELD, map->nodes, arguments);
    gw_cl_unstage(job, piece);
}

const gw_cl_service gw_cl_field = {supports_field, queue_field, PROGRAM_BIT(PROGRAM_SEARCH)};
