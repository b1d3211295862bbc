/* A call's queries, on their way out in parts and back as results. */
#include "backends/remote/client.h"

#define PART_QUERIES 32

/* Bytes that wait for the socket, past which parts wait to be packed. Each carries its options. */
#define MOST_BACKLOG (4 << 20)

gw_status gw_call_query(const gw_call *call, size_t i, gw_path_query *query)
{
    const size_t stride = call->request->as.paths.query_stride;
    gw_remote_copy(query, sizeof *query, (const char *)call->request->as.paths.queries + i * stride,
                   stride);
    if ((query->capacity && !query->nodes) || !query->goals != !query->goal_count)
        return GW_INVALID_ARGUMENT;
    return query->goal_count > GW_MAX_GOALS ? GW_LIMIT_EXCEEDED : GW_OK;
}

/* How many queries from `first` go in one part, which keeps to about GW_MAX_GOALS goals. */
static uint32_t part_size(const gw_call *call, size_t first)
{
    if (gw_call_is_on_mesh(call))
        return (uint32_t)gw_remote_min(PART_QUERIES, call->request->count - first);
    uint32_t count = 0;
    for (size_t goals = 0;
         count < PART_QUERIES && first + count < call->request->count && goals < GW_MAX_GOALS;
         count++) {
        gw_path_query query;
        goals += gw_call_query(call, first + count, &query) == GW_OK ? query.goal_count : 0;
    }
    return count;
}

static bool is_field(const gw_call *call)
{
    return call->request->kind == GW_REQUEST_FIELD;
}

static void list_parts(gw_client *client, gw_call *call, uint32_t nodes)
{
    if (!client->oldest && client->state == GW_CONNECTION_READY)
        client->heard = call->began;
    for (size_t k = 0, first = 0; k < call->part_count; first += call->parts[k++].count) {
        gw_part *part = &call->parts[k];
        *part = (gw_part){.older = client->newest,
                          .call = call,
                          .first = first,
                          .count = is_field(call) ? nodes : part_size(call, first)};
        *(client->newest ? &client->newest->newer : &client->oldest) = part;
        client->newest = part;
    }
    client->unsent += call->open_parts = call->part_count;
}

static void take_subject(gw_call *call)
{
    const gw_request *request = call->request;
    if (gw_call_is_on_mesh(call)) {
        const gw_mesh_options *own = request->as.mesh_paths.options;
        call->map = request->as.mesh_paths.map;
        call->options = (gw_path_options){.costs = own->costs,
                                          .forbidden = own->forbidden,
                                          .forbidden_count = own->forbidden_count,
                                          .partial = own->partial,
                                          .live = own->live,
                                          .budget = own->budget};
    } else {
        call->map = is_field(call) ? request->as.field.map : request->as.paths.map;
        call->options = *(is_field(call) ? request->as.field.options : request->as.paths.options);
    }
}

static void free_call(const gw_client *client, gw_call *call)
{
    gw_bytes_free(client, &call->layer);
    gw_bytes_free(client, &call->layer_spans);
    gw_bytes_free(client, &call->nodes);
    gw_remote_release(&client->allocator, call);
}

gw_status gw_call_open(gw_client *client, const gw_request *request, gw_call **made,
                       gw_message *why)
{
    const bool field = request->kind == GW_REQUEST_FIELD;
    const size_t answers = field ? 0 : request->count;
    gw_call blank = {.request = request,
                     .part_count = field,
                     .began = gw_remote_seconds(),
                     .report = {.size = sizeof blank.report,
                                .status = GW_PENDING,
                                .queries = field ? 1 : request->count}};
    take_subject(&blank);
    for (size_t first = 0; first < answers; first += part_size(&blank, first))
        blank.part_count++;
    const uint64_t bytes = sizeof blank + (uint64_t)answers * sizeof(gw_answer) +
                           (uint64_t)blank.part_count * sizeof(gw_part);
    gw_call *call = bytes < SIZE_MAX ? gw_remote_allocate(&client->allocator, (size_t)bytes) : NULL;
    if (!call)
        return GW_REMOTE_FAIL(why, GW_OUT_OF_MEMORY,
                              "out of memory: %llu bytes for a batch of paths",
                              (unsigned long long)bytes);
    *call = blank;
    call->answers = (gw_answer *)(void *)(call + 1);
    call->parts = (gw_part *)(void *)(call->answers + answers);

    gw_map_info info = {.size = sizeof info};
    (void)gw_map_get_info(call->map, &info);
    call->prepared = !call->options.live && (client->desc.prepare || info.prepared);
    if (gw_call_is_on_mesh(call) && info.prepared)
        call->prepared = false; /* its own preparation goes with it */
    call->prepared_moves = client->desc.prepare ? call->options.moves : info.prepared_moves;
    gw_status status =
        field && !gw_remote_field_open(client, call, info.nodes)
            ? GW_REMOTE_FAIL(why, GW_OUT_OF_MEMORY, "out of memory for a copy of the field")
            : gw_maps_name(client, call, &info, why);
    if (status == GW_OK)
        status = gw_remote_layer_pack(client, call, why);
    if (status != GW_OK) {
        free_call(client, call);
        return status;
    }
    list_parts(client, call, info.nodes);
    *made = call;
    return GW_OK;
}

static void describe_options(const gw_path_options *options, Gw__Wire__Options *wire)
{
    wire->moves = options->moves;
    wire->output = options->output;
    wire->n_costs = options->costs ? GW_TERRAINS : 0;
    wire->costs = gw_unconst(options->costs);
    wire->forbidden =
        (ProtobufCBinaryData){options->forbidden_count, gw_unconst(options->forbidden)};
    wire->agent_size = options->agent_size;
    wire->partial = options->partial != 0;
    wire->suboptimality = options->suboptimality;
    wire->budget = options->budget;
    wire->turn_cost = options->turn_cost;
    wire->fewest_turns = options->fewest_turns != 0;
}

/* A query whose pointers are wrong goes as one that the server refuses at once. False with no
 * memory. */
static bool describe_queries(gw_client *client, const gw_part *part, Gw__Wire__Find *find)
{
    client->scratch.size = 0;
    for (uint32_t k = 0; k < part->count; k++) {
        gw_path_query query;
        if (gw_call_query(part->call, part->first + k, &query) != GW_OK)
            query = (gw_path_query){.start = GW_NO_NODE};
        const size_t goals = query.goals ? query.goal_count : 1;
        if (!gw_bytes_append(client, &client->scratch, query.goals ? query.goals : &query.goal,
                             goals * sizeof query.goal))
            return false;
        find->starts[k] = query.start;
        find->goal_counts[k] = (uint32_t)goals;
        find->buffers[k] = gw_wire_buffer(query.nodes, query.capacity);
    }
    find->n_starts = find->n_buffers = part->count;
    find->goals = (uint32_t *)(void *)client->scratch.data;
    find->n_goals = client->scratch.size / sizeof *find->goals;
    find->n_goal_counts = find->n_goals == part->count ? 0 : part->count;
    return true;
}

static uint32_t milliseconds_left(const gw_client *client, const gw_call *call)
{
    if (client->desc.deadline <= 0)
        return 0;
    const double left = call->began + client->desc.deadline - gw_remote_seconds();
    return 1 + (left > 0 ? (uint32_t)(left * 1e3) : 0);
}

/* These two return the frame's size, or 0 with no memory. */

static size_t queue_find(gw_client *client, const gw_part *part, Gw__Wire__Options *options)
{
    gw_call *call = part->call;
    uint32_t starts[PART_QUERIES], goal_counts[PART_QUERIES], buffers[PART_QUERIES];
    double points[6 * PART_QUERIES];
    Gw__Wire__Find find = GW__WIRE__FIND__INIT;
    find.id = client->last_id;
    find.map = (ProtobufCBinaryData){sizeof call->name, call->name.bytes};
    find.prepared = call->prepared;
    find.prepared_moves = call->prepared ? call->prepared_moves : 0;
    find.options = options;
    find.starts = starts;
    find.goal_counts = goal_counts;
    find.buffers = buffers;
    find.deadline_ms = milliseconds_left(client, call);
    find.points = points;
    if (gw_call_is_on_mesh(call))
        gw_remote_mesh_describe(part, &find);
    return gw_call_is_on_mesh(call) || describe_queries(client, part, &find)
               ? gw_frame_queue(client, GW__WIRE__FRAME__FIND, &find.base)
               : 0;
}

static size_t queue_ask(gw_client *client, gw_call *call, Gw__Wire__Options *options)
{
    Gw__Wire__Ask ask = GW__WIRE__ASK__INIT;
    ask.id = client->last_id;
    ask.map = (ProtobufCBinaryData){sizeof call->name, call->name.bytes};
    ask.options = options;
    ask.deadline_ms = milliseconds_left(client, call);
    gw_remote_field_describe(call, &ask);
    return gw_frame_queue(client, GW__WIRE__FRAME__ASK, &ask.base);
}

static bool send_part(gw_client *client, gw_part *part)
{
    gw_call *call = part->call;
    Gw__Wire__Options options = GW__WIRE__OPTIONS__INIT;
    describe_options(&call->options, &options);
    gw_remote_layer_describe(call, &options);
    client->last_id++;
    const size_t size =
        is_field(call) ? queue_ask(client, call, &options) : queue_find(client, part, &options);
    call->report.bytes_sent += size;
    part->id = size ? client->last_id : 0;
    client->unsent -= size != 0;
    return size;
}

bool gw_calls_may_send(const gw_client *client)
{
    return client->unsent && client->out.size - client->out_at < MOST_BACKLOG;
}

void gw_calls_send(gw_client *client)
{
    if (!gw_calls_may_send(client))
        return;
    /* They are nearly always the newest, so they are looked for from that end. */
    gw_part *part = NULL;
    size_t left = client->unsent;
    for (gw_part *at = client->newest; at && left; at = at->older) {
        left -= !at->id;
        part = at;
    }
    for (; part && gw_calls_may_send(client); part = part->newer) {
        if (!part->id && !send_part(client, part)) {
            gw_connection_starve(client);
            return;
        }
    }
}

void gw_part_repeat(gw_client *client, gw_part *part)
{
    client->unsent += part->id != 0;
    part->id = 0;
    part->answered = 0;
}

void gw_part_close(gw_client *client, gw_part *part)
{
    *(part->older ? &part->older->newer : &client->oldest) = part->newer;
    *(part->newer ? &part->newer->older : &client->newest) = part->older;
    client->unsent -= !part->id;
    part->count = 0;
    if (!--part->call->open_parts && part->call->report.status == GW_PENDING) {
        part->call->report.status = GW_OK;
        part->call->report.total_seconds = gw_remote_seconds() - part->call->began;
    }
}

/* With no memory for this, the server merely wastes its time. */
void gw_call_cancel(gw_client *client, gw_call *call, uint64_t id)
{
    Gw__Wire__Cancel cancel = GW__WIRE__CANCEL__INIT;
    cancel.id = id;
    call->report.bytes_sent += gw_frame_queue(client, GW__WIRE__FRAME__CANCEL, &cancel.base);
}

void gw_call_fail(gw_client *client, gw_call *call, gw_status status)
{
    call->report.status = status;
    call->report.total_seconds = gw_remote_seconds() - call->began;
    for (gw_part *part = call->parts; part < call->parts + call->part_count; part++) {
        if (!part->count)
            continue;
        if (part->id)
            gw_call_cancel(client, call, part->id);
        gw_part_close(client, part);
    }
}

static gw_status write_result(const gw_call *call, size_t i)
{
    const size_t stride = call->request->as.paths.result_stride;
    gw_path_query query;
    const gw_status refusal = gw_call_query(call, i, &query);
    const gw_path_result result = refusal == GW_OK
                                      ? call->answers[i].result
                                      : (gw_path_result){.status = refusal, .end = GW_NO_NODE};
    for (size_t k = 0; k < gw_remote_min(result.count, query.capacity); k++) {
        uint32_t node;
        memcpy(&node, call->nodes.data + call->answers[i].nodes_at + k * sizeof node, sizeof node);
        query.nodes[k] = node & ~GW_REMOTE_BY_LINK;
        if (query.by_link)
            query.by_link[k] = node >= GW_REMOTE_BY_LINK;
    }
    gw_remote_copy((char *)call->request->as.paths.results + i * stride, stride, &result,
                   sizeof result);
    return result.status;
}

static void write_results(gw_call *call, gw_outcome *outcome)
{
    for (size_t i = 0; i < call->request->count; i++) {
        const gw_status status =
            (gw_call_is_on_mesh(call) ? gw_remote_mesh_write : write_result)(call, i);
        if (status != GW_OK && !outcome->failed_items++) {
            outcome->first_failed = i;
            outcome->first_status = status;
        }
    }
    call->report.failed_queries = outcome->failed_items;
}

gw_status gw_call_close(gw_client *client, gw_call *call, gw_outcome *outcome)
{
    const gw_status status = call->report.status;
    if (status == GW_OK && is_field(call))
        gw_remote_field_write(call);
    else if (status == GW_OK)
        write_results(call, outcome);
    else if (outcome)
        *outcome->message = call->why;
    const bool declines = (client->desc.fall_back || (is_field(call) && !client->strict)) &&
                          status != GW_OK && status != GW_CANCELLED && status != GW_GOAL_BLOCKED;
    call->report.fell_back = declines && !client->strict;
    if (client->desc.report)
        client->desc.report(client->desc.user, &call->report);
    free_call(client, call);
    return declines ? GW_UNSUPPORTED : status;
}
