/* What the server says. None of it is trusted to be the size that was asked for. */
#include "backends/remote/client.h"

#define MOST_REPEATS 8
#define SECONDS_BUSY 0.02

static void reject(gw_client *client, const char *what)
{
    GW_REMOTE_SAY(&client->trouble, "it sent %s", what);
    gw_connection_give_up(client, GW_BAD_FORMAT);
}

/* NULL for one that has been withdrawn. Replies come in about the order of their requests. */
static gw_part *part_with(const gw_client *client, uint64_t id)
{
    gw_part *part = id ? client->oldest : NULL;
    while (part && part->id != id)
        part = part->newer;
    return part;
}

static void take_welcome(gw_client *client, const Gw__Wire__Welcome *welcome)
{
    if (welcome->version != GW_REMOTE_VERSION || welcome->results_version != gw_results_version()) {
        GW_REMOTE_SAY(&client->trouble,
                      "it has protocol %u and results version %u, and this client %u and %u",
                      welcome->version, welcome->results_version, GW_REMOTE_VERSION,
                      gw_results_version());
        gw_connection_give_up(client, GW_DEVICE_LOST);
        return;
    }
    client->state = GW_CONNECTION_READY;
    client->max_frame = welcome->max_frame;
    client->max_nodes = welcome->max_nodes;
    client->down = false;
    if (!client->oldest)
        client->failures = 0;
}

static size_t nodes_sent(const gw_call *call, size_t i, uint32_t count)
{
    gw_path_query query;
    if (gw_call_query(call, i, &query) != GW_OK)
        return 0;
    return gw_remote_min(count, query.capacity);
}

/* The columns that answers have on every kind of map. */
static bool fits_part(const gw_part *part, const Gw__Wire__Answers *answers)
{
    const size_t count = answers->n_statuses;
    bool known = true;
    for (size_t k = 0; k < count; k++)
        known &= answers->statuses[k] <= GW_TIMED_OUT; /* the last that a path can have */
    return known && part->call->request->kind != GW_REQUEST_FIELD &&
           answers->first == part->answered && count && count <= part->count - part->answered &&
           answers->n_counts == count && answers->n_lengths == count &&
           answers->n_expanded == count && answers->n_methods == count;
}

static bool is_consistent(const gw_part *part, const Gw__Wire__Answers *answers)
{
    const size_t count = answers->n_statuses;
    if (answers->n_costs != count || answers->n_ends != count)
        return false;
    gw_map_info map = {.size = sizeof map};
    (void)gw_map_get_info(part->call->map, &map);
    uint64_t nodes = 0;
    bool on_map = true; /* the game will use these as indices */
    for (size_t k = 0; k < count; k++) {
        const size_t sent =
            nodes_sent(part->call, part->first + part->answered + k, answers->counts[k]);
        gw_path_query query;
        (void)gw_call_query(part->call, part->first + part->answered + k, &query);
        nodes += sent;
        on_map &= answers->ends[k] < map.nodes || answers->ends[k] == GW_NO_NODE;
        on_map &= !query.nodes || sent == answers->counts[k] ||
                  answers->statuses[k] == GW_BUFFER_TOO_SMALL;
    }
    for (size_t k = 0; k < answers->n_nodes; k++)
        on_map &= answers->nodes[k] < map.nodes;
    for (size_t k = 0; k < answers->n_by_link; k++)
        on_map &= answers->by_link[k] < answers->n_nodes;
    return on_map && nodes == answers->n_nodes;
}

static void count_answer(gw_client *client, gw_part *part, size_t size, uint64_t search_ns)
{
    part->call->report.bytes_received += GW_REMOTE_HEADER + size;
    part->call->report.search_seconds += (double)search_ns * 1e-9;
    if (part->answered == part->count) {
        client->failures = 0; /* no sooner, as a lost connection starts a part afresh */
        gw_part_close(client, part);
    }
}

/* As gw_remote_mesh_take, for nodes. */
static gw_status take_paths(const gw_client *client, gw_part *part,
                            const Gw__Wire__Answers *answers)
{
    if (!is_consistent(part, answers))
        return GW_BAD_FORMAT;
    gw_call *call = part->call;
    const size_t bytes = answers->n_nodes * sizeof *answers->nodes;
    uint8_t *room = bytes ? gw_bytes_room(client, &call->nodes, bytes) : NULL;
    if (bytes && !room)
        return GW_OUT_OF_MEMORY;
    for (size_t k = 0; k < answers->n_by_link; k++)
        answers->nodes[answers->by_link[k]] |= GW_REMOTE_BY_LINK;
    if (bytes)
        memcpy(room, answers->nodes, bytes);
    for (size_t k = 0; k < answers->n_statuses; k++) {
        const size_t i = part->first + part->answered++;
        call->answers[i] =
            (gw_answer){.result = {(gw_status)answers->statuses[k], answers->counts[k],
                                   answers->costs[k], answers->lengths[k], answers->expanded[k],
                                   answers->ends[k], answers->methods[k]},
                        .nodes_at = call->nodes.size};
        call->nodes.size += nodes_sent(call, i, answers->counts[k]) * sizeof *answers->nodes;
    }
    return GW_OK;
}

static void take_answers(gw_client *client, const Gw__Wire__Answers *answers, size_t size)
{
    gw_part *part = part_with(client, answers->id);
    if (!part)
        return;
    gw_call *call = part->call;
    const gw_status status =
        fits_part(part, answers)
            ? (gw_call_is_on_mesh(call) ? gw_remote_mesh_take : take_paths)(client, part, answers)
            : GW_BAD_FORMAT;
    if (status == GW_BAD_FORMAT) {
        reject(client, "answers that do not fit their queries");
    } else if (status != GW_OK) {
        GW_REMOTE_SAY(&call->why, "out of memory for a batch's paths");
        gw_call_fail(client, call, status);
    } else {
        call->report.decode_seconds += (double)answers->decode_ns * 1e-9;
        count_answer(client, part, size, answers->search_ns);
    }
}

static void take_rows(gw_client *client, const Gw__Wire__Reply *reply, size_t size)
{
    gw_part *part = part_with(client, reply->id);
    if (part && gw_remote_field_take(part, reply))
        count_answer(client, part, size, reply->search_ns);
    else if (part)
        reject(client, "a field that does not fit its map");
}

/* One that this release knows as a failure of a whole call. */
static gw_status status_of(const Gw__Wire__Failure *failure)
{
    const uint32_t status = failure->status;
    return (status >= GW_INVALID_ARGUMENT && status <= GW_BAD_FORMAT) || status == GW_TIMED_OUT
               ? (gw_status)status
               : GW_DEVICE_LOST;
}

static void quote(const gw_client *client, const Gw__Wire__Failure *failure, gw_message *why)
{
    GW_REMOTE_SAY(why, "the server at %.70s says: %.160s", client->address, failure->message);
}

static void fail(gw_client *client, gw_call *call, const Gw__Wire__Failure *failure)
{
    const bool no_goal =
        call->request->kind == GW_REQUEST_FIELD && failure->status == GW_GOAL_BLOCKED;
    quote(client, failure, &call->why);
    gw_call_fail(client, call, no_goal ? GW_GOAL_BLOCKED : status_of(failure));
}

/* A map that is refused ends every call that needs it, and is not sent again. */
static void fail_upload(gw_client *client, const Gw__Wire__Failure *failure)
{
    for (gw_named_map *entry = client->maps; entry < client->maps + GW_REMOTE_MAPS; entry++) {
        if (entry->upload != failure->id)
            continue;
        if (failure->reason == GW__WIRE__FAILURE__REASON__BUSY) {
            client->hold_until = gw_remote_seconds() + SECONDS_BUSY;
            continue;
        }
        entry->refusal = status_of(failure);
        quote(client, failure, &entry->why);
        for (gw_part *part = client->oldest; part;) {
            const bool needs = memcmp(&part->call->name, &entry->name, sizeof entry->name) == 0;
            gw_part *before = part->older;
            while (before && before->call == part->call)
                before = before->older;
            if (needs)
                fail(client, part->call, failure);
            part = !needs ? part->newer : before ? before->newer : client->oldest;
        }
    }
}

static void take_failure(gw_client *client, const Gw__Wire__Failure *failure, size_t size)
{
    const bool for_good = failure->reason == GW__WIRE__FAILURE__REASON__REFUSED;
    if (!failure->id) {
        GW_REMOTE_SAY(&client->trouble, "%s", failure->message);
        if (for_good)
            gw_connection_give_up(client, GW_DEVICE_LOST);
        else
            gw_connection_retry(client);
        return;
    }
    gw_part *part = part_with(client, failure->id);
    if (!part) {
        fail_upload(client, failure);
        return;
    }
    gw_call *call = part->call;
    call->report.bytes_received += GW_REMOTE_HEADER + size;
    gw_part_repeat(client, part);
    if (for_good || ++part->repeats > MOST_REPEATS)
        fail(client, call, failure);
    else if (failure->reason == GW__WIRE__FAILURE__REASON__UNKNOWN_MAP)
        gw_maps_supply(client, call, failure->id);
    else
        client->hold_until = gw_remote_seconds() + SECONDS_BUSY * part->repeats;
}

void gw_reply_take(gw_client *client, uint32_t type, const uint8_t *body, size_t size)
{
    const ProtobufCMessageDescriptor *kind =
        type == GW__WIRE__FRAME__ANSWERS   ? &gw__wire__answers__descriptor
        : type == GW__WIRE__FRAME__REPLY   ? &gw__wire__reply__descriptor
        : type == GW__WIRE__FRAME__FAILURE ? &gw__wire__failure__descriptor
        : type == GW__WIRE__FRAME__WELCOME ? &gw__wire__welcome__descriptor
                                           : NULL;
    if (!kind) /* Stored and Working tell only that the server is there */
        return;
    ProtobufCAllocator allocator = gw_decoding_allocator(client);
    ProtobufCMessage *message = protobuf_c_message_unpack(kind, &allocator, size, body);
    if (!message && client->starved)
        gw_connection_starve(client);
    else if (!message)
        reject(client, "a damaged message");
    else if (type == GW__WIRE__FRAME__ANSWERS)
        take_answers(client, (const void *)message, size);
    else if (type == GW__WIRE__FRAME__REPLY)
        take_rows(client, (const void *)message, size);
    else if (type == GW__WIRE__FRAME__FAILURE)
        take_failure(client, (const void *)message, size);
    else
        take_welcome(client, (const void *)message);
    if (message)
        protobuf_c_message_free_unpacked(message, &allocator);
}
