#include "pathd/meshes.h"

#include "backends/remote/name.h"
#include "pathd/memory.h"

#include <inttypes.h>
#include <string.h>

/* In one path. */
#define MOST_CORNERS 65536

bool mesh_from_bytes(const settings *limits, job *work, const uint8_t *bytes, size_t size)
{
    /* Another kind of map is not loaded, since that may prepare it, which could not be stopped. */
    static const uint8_t kind[] = {GW_MAP_MESH, 0, 0, 0};
    if (size < GW_STORED_HEADER || memcmp(bytes + GW_MAP_MAGIC_SIZE + 4, kind, sizeof kind) != 0) {
        JOB_FAIL(work, GW_BAD_FORMAT, "the bytes are not those of a stored mesh");
        return false;
    }
    if (!job_succeeded(work, gw_map_load(work->scratch->context, bytes, size, &work->made.map)))
        return false;
    if (nodes_of(work->made.map) > limits->max_nodes)
        JOB_FAIL(work, GW_LIMIT_EXCEEDED,
                 "the mesh has %" PRIu32 " polygons, and the server's limit is %" PRIu64,
                 nodes_of(work->made.map), limits->max_nodes);
    gw_name_of_mesh(bytes, size, work->name);
    return !work->done;
}

bool mesh_from_held(const settings *limits, job *work, const Gw__Wire__Delta *delta)
{
    gw_context *context = work->scratch->context;
    size_t size = 0;
    (void)gw_map_save(context, work->map->kept.map, NULL, 0, &size);
    if (delta && (delta->kept > size || delta->head.len != GW_STORED_HEADER ||
                  delta->kept < GW_STORED_HEADER || !delta->tail.len)) {
        JOB_FAIL(work, GW_INVALID_ARGUMENT, "the Delta does not fit its mesh");
        return false;
    }
    const size_t capacity = size + (delta ? delta->tail.len : 0);
    uint8_t *bytes = memory_take(capacity);
    if (!bytes) {
        JOB_STARVE(work);
        return false;
    }
    (void)gw_map_save(context, work->map->kept.map, bytes, capacity, &size);
    if (delta) {
        memcpy(bytes, delta->head.data, GW_STORED_HEADER);
        memcpy(bytes + delta->kept, delta->tail.data, delta->tail.len);
        size = (size_t)delta->kept + delta->tail.len;
    }
    const bool made = mesh_from_bytes(limits, work, bytes, size);
    memory_give(bytes, capacity);
    return made;
}

static bool begin(job *work, const Gw__Wire__Find *find, size_t i, size_t capacity, bool buffered)
{
    scratch *held = work->scratch;
    if (!scratch_reserve(held, capacity * sizeof(gw_mesh_corner)) ||
        (!held->mesh_search && gw_mesh_search_create(held->context, &held->mesh_search) != GW_OK)) {
        JOB_STARVE(work);
        return false;
    }
    const gw_path_options shared = options_of(find->options);
    const gw_mesh_options options = {.size = sizeof options,
                                     .costs = shared.costs,
                                     .forbidden = shared.forbidden,
                                     .forbidden_count = shared.forbidden_count,
                                     .reach = find->options ? find->options->reach : 0,
                                     .reach_y = find->options ? find->options->reach_y : 0,
                                     .partial = shared.partial,
                                     .live = find->options && find->options->live,
                                     .budget = shared.budget};
    const double *p = find->points + 6 * i;
    const gw_mesh_query query = {
        {p[0], p[1], p[2]}, {p[3], p[4], p[5]}, buffered ? held->rows : NULL, capacity};
    work->begun = job_succeeded(work, gw_mesh_search_begin(held->context, held->mesh_search,
                                                           work->map->kept.map, &options, &query,
                                                           sizeof query));
    work->spent = 0;
    return work->begun;
}

bool mesh_search(const time_slice *now, job *work, size_t i, answers *found, stopwatch *clock)
{
    const Gw__Wire__Find *find = work->body.message;
    scratch *held = work->scratch;
    const uint32_t buffer = find->n_buffers ? find->buffers[i] : UINT32_MAX;
    const size_t capacity = !buffer ? 0 : buffer <= MOST_CORNERS ? buffer - 1 : MOST_CORNERS;
    if (!work->begun && !begin(work, find, i, capacity, buffer))
        return false;
    gw_mesh_result result;
    do {
        if (!job_succeeded(work, gw_mesh_search_resume(held->context, held->mesh_search,
                                                       STEPS_AT_ONCE, &result, sizeof result)))
            return false;
    } while (result.status == GW_PENDING && slice_goes_on(now, work, clock));
    if (!search_is_over(now, work, result.status))
        return false;
    if (capacity == MOST_CORNERS && result.count > capacity) {
        JOB_FAIL(work, GW_LIMIT_EXCEEDED, "a path has over %d corners", MOST_CORNERS);
        return false;
    }
    bytes_append(&found->points, &result.end, sizeof result.end);
    const gw_mesh_corner *corners = held->rows;
    for (size_t k = 0; k < result.count && k < capacity; k++) {
        const uint32_t link = corners[k].link + 1;
        bytes_append(&found->points, &corners[k].position, sizeof corners[k].position);
        bytes_append(&found->nodes, &link, sizeof link);
    }
    const uint32_t k = found->count++;
    found->statuses[k] = (uint32_t)result.status;
    found->counts[k] = result.count;
    found->mesh_costs[k] = result.cost;
    found->lengths[k] = result.length;
    found->expanded[k] = result.expanded;
    found->methods[k] = result.method;
    return true;
}
