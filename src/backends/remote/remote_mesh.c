/* Paths on a mesh, from the server. Their corners gather in the call's `nodes`. */
#include "backends/remote/client.h"

#include "godwit/prepare.h"

#include <math.h>

/* Copies query `i`. Returns whether its pointers are sound. */
static bool query_at(const gw_call *call, size_t i, gw_mesh_query *query)
{
    const size_t stride = call->request->as.mesh_paths.query_stride;
    gw_remote_copy(query, sizeof *query,
                   (const char *)call->request->as.mesh_paths.queries + i * stride, stride);
    const bool sound = query->corners || !query->capacity;
    query->capacity = sound ? query->capacity : 0;
    return sound;
}

void gw_remote_mesh_describe(const gw_part *part, Gw__Wire__Find *find)
{
    const gw_mesh_options *options = part->call->request->as.mesh_paths.options;
    find->options->reach = options->reach;
    find->options->reach_y = options->reach_y;
    find->options->live = options->live != 0;
    for (size_t k = 0; k < part->count; k++) {
        gw_mesh_query query;
        query_at(part->call, part->first + k, &query);
        memcpy(find->points + 6 * k, &query.start, sizeof query.start);
        memcpy(find->points + 6 * k + 3, &query.goal, sizeof query.goal);
        find->buffers[k] = gw_wire_buffer(query.corners, query.capacity);
    }
    find->n_points = 6 * (size_t)part->count;
    find->n_buffers = part->count;
}

static bool is_consistent(const gw_part *part, const Gw__Wire__Answers *answers)
{
    const size_t count = answers->n_statuses;
    if (answers->n_mesh_costs != count || answers->n_points != 3 * (count + answers->n_nodes))
        return false;
    uint64_t corners = 0;
    bool sound = true; /* the game will use these as places and indices */
    for (size_t k = 0; k < count; k++) {
        gw_mesh_query query;
        query_at(part->call, part->first + part->answered + k, &query);
        corners += gw_remote_min(answers->counts[k], query.capacity);
        sound &= !query.corners || answers->counts[k] <= query.capacity ||
                 answers->statuses[k] == GW_BUFFER_TOO_SMALL;
    }
    for (size_t k = 0; k < answers->n_points; k++)
        sound &= isfinite(answers->points[k]) != 0;
    for (size_t k = 0; k < answers->n_nodes; k++)
        sound &= answers->nodes[k] <= GW_MAX_LINKS;
    return sound && corners == answers->n_nodes;
}

gw_status gw_remote_mesh_take(const gw_client *client, gw_part *part,
                              const Gw__Wire__Answers *answers)
{
    gw_call *call = part->call;
    if (!is_consistent(part, answers))
        return GW_BAD_FORMAT;
    if (answers->n_nodes &&
        !gw_bytes_room(client, &call->nodes, answers->n_nodes * sizeof(gw_mesh_corner)))
        return GW_OUT_OF_MEMORY;
    const double *point = answers->points;
    const uint32_t *link = answers->nodes;
    for (size_t k = 0; k < answers->n_statuses; k++) {
        const size_t i = part->first + part->answered++;
        call->answers[i] = (gw_answer){.mesh = {.status = (gw_status)answers->statuses[k],
                                                .count = answers->counts[k],
                                                .cost = answers->mesh_costs[k],
                                                .length = answers->lengths[k],
                                                .end = {point[0], point[1], point[2]},
                                                .expanded = answers->expanded[k],
                                                .method = answers->methods[k]},
                                       .nodes_at = call->nodes.size};
        point += 3;
        gw_mesh_query query;
        query_at(call, i, &query);
        for (size_t left = gw_remote_min(answers->counts[k], query.capacity); left;
             left--, point += 3) {
            const gw_mesh_corner corner = {{point[0], point[1], point[2]}, *link++ - 1, 0};
            memcpy(call->nodes.data + call->nodes.size, &corner, sizeof corner);
            call->nodes.size += sizeof corner;
        }
    }
    return GW_OK;
}

gw_status gw_remote_mesh_write(const gw_call *call, size_t i)
{
    gw_mesh_query query;
    const gw_mesh_result result = query_at(call, i, &query)
                                      ? call->answers[i].mesh
                                      : (gw_mesh_result){.status = GW_INVALID_ARGUMENT};
    const size_t corners = gw_remote_min(result.count, query.capacity);
    if (corners)
        memcpy(query.corners, call->nodes.data + call->answers[i].nodes_at,
               corners * sizeof *query.corners);
    const size_t stride = call->request->as.mesh_paths.result_stride;
    gw_remote_copy((char *)call->request->as.mesh_paths.results + i * stride, stride, &result,
                   sizeof result);
    return result.status;
}

bool gw_remote_mesh_store(gw_client *client, const gw_map *map, gw_bytes *stored)
{
    gw_context_desc desc;
    gw_context_desc_init(&desc, sizeof desc);
    desc.backend = "scalar";
    desc.allocator = client->allocator;
    size_t size = 0;
    return (client->storing || gw_context_create(&desc, &client->storing) == GW_OK) &&
           gw_map_save(client->storing, map, NULL, 0, &size) == GW_OK &&
           gw_bytes_room(client, stored, size) &&
           gw_map_save(client->storing, map, stored->data, size, &stored->size) == GW_OK;
}
