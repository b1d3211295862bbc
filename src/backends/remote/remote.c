/* The backend's table. A ticket is the address of its call. */
#include "backends/remote/client.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>

#define MOST_STRUCT 4096

/* So many fit in a frame of 1 MiB, which every server takes. */
#define MOST_FIELD_GOALS 200000

/* Seconds for which one look at the socket serves every poll, as in gw_collect_ready(). */
#define FRESH 20e-6

static gw_status take_desc(gw_client *client, const gw_remote_desc *given, gw_message *why)
{
    gw_remote_desc *desc = &client->desc;
    if (given && (given->size < offsetof(gw_remote_desc, user) + sizeof given->user ||
                  given->size > MOST_STRUCT))
        return GW_REMOTE_FAIL(why, GW_INVALID_ARGUMENT, "the gw_remote_desc's size is not set");
    for (size_t i = sizeof *desc; given && i < given->size; i++)
        if (((const char *)given)[i])
            return GW_REMOTE_FAIL(
                why, GW_UNSUPPORTED,
                "the gw_remote_desc sets a member that is newer than this release");
    if (given)
        gw_remote_copy(desc, sizeof *desc, given, given->size);
    if (!(desc->deadline >= 0 && desc->deadline <= 1e6))
        return GW_REMOTE_FAIL(why, GW_INVALID_ARGUMENT,
                              "the gw_remote_desc's deadline must be from 0 to 1e6 seconds");
    const char *token = desc->token ? desc->token : getenv("GODWIT_TOKEN");
    if (token && strlen(token) > GW_REMOTE_MAX_TOKEN)
        return GW_REMOTE_FAIL(why, GW_LIMIT_EXCEEDED, "the token is over %d bytes",
                              GW_REMOTE_MAX_TOKEN);
    (void)snprintf(client->token, sizeof client->token, "%s", token ? token : "");
    return GW_OK;
}

static void close_client(void *state)
{
    gw_client *client = state;
    const gw_allocator allocator = client->allocator;
    gw_connection_close(client);
    if (client->addresses)
        freeaddrinfo(client->addresses);
    gw_maps_free(client);
    gw_context_destroy(client->storing);
    gw_bytes_free(client, &client->in);
    gw_bytes_free(client, &client->out);
    gw_bytes_free(client, &client->scratch);
    gw_remote_release(&allocator, client);
}

static gw_status connect_first(gw_client *client, gw_message *why)
{
    while (client->state != GW_CONNECTION_READY && client->verdict == GW_OK)
        gw_connection_pump(client, INFINITY);
    if (client->state == GW_CONNECTION_READY || (client->desc.fall_back && client->down))
        return GW_OK;
    return gw_connection_explain(client, client->down ? GW_BACKEND_ABSENT : client->verdict, why);
}

static gw_status open_client(void *user, const gw_context_desc *desc, const char *argument,
                             void **state, gw_backend_info *info, gw_message *why)
{
    if (sodium_init() < 0)
        return GW_REMOTE_FAIL(why, GW_BACKEND_ABSENT, "libsodium cannot start");
    gw_client *client = gw_remote_allocate(&desc->allocator, sizeof *client);
    if (!client)
        return GW_REMOTE_FAIL(why, GW_OUT_OF_MEMORY, "out of memory for a backend");
    *client = (gw_client){
        .allocator = desc->allocator, .timeout = desc->timeout, .strict = desc->strict != 0};
    gw_status status = take_desc(client, user, why);
    if (status == GW_OK)
        status = gw_connection_resolve(client, argument, why);
    if (status == GW_OK)
        status = connect_first(client, why);
    if (status != GW_OK) {
        close_client(client);
        return status;
    }
    info->device = client->address;
    *state = client;
    return GW_OK;
}

static gw_status supports(void *state, const gw_request *request, gw_message *why)
{
    gw_client *client = state;
    if (request->kind != GW_REQUEST_PATHS && request->kind != GW_REQUEST_MESH_PATHS &&
        request->kind != GW_REQUEST_FIELD)
        return GW_REMOTE_FAIL(why, GW_UNSUPPORTED, "a path server only finds paths and fields");
    if (request->kind == GW_REQUEST_FIELD && request->count > MOST_FIELD_GOALS)
        return GW_REMOTE_FAIL(why, GW_UNSUPPORTED, "a remote field has at most %d goals",
                              MOST_FIELD_GOALS);
    if (client->desc.fall_back && client->down)
        gw_connection_pump(client, 0);
    if (client->desc.fall_back && client->down)
        return gw_connection_explain(client, GW_UNSUPPORTED, why);
    return GW_OK;
}

static gw_status submit(void *state, const gw_request *request, uint64_t *ticket, gw_message *why)
{
    gw_client *client = state;
    gw_call *call;
    const gw_status status = gw_call_open(client, request, &call, why);
    if (status != GW_OK)
        return status;
    *ticket = (uintptr_t)call;
    if (client->state != GW_CONNECTION_READY || call->began < client->hold_until) {
        gw_connection_pump(client, 0);
        return GW_OK;
    }
    gw_calls_send(client);
    gw_connection_flush(client);
    return GW_OK;
}

static gw_call *call_with(uint64_t ticket)
{
    return (gw_call *)(uintptr_t)ticket; /* NOLINT(performance-no-int-to-ptr) */
}

/* With the CPU to fall back on, a server that is too slow counts as down, so that only one call
 * waits. */
static void expire(gw_client *client, gw_call *call)
{
    GW_REMOTE_SAY(&client->trouble, "it missed the deadline of %u ms",
                  (unsigned)(client->desc.deadline * 1e3));
    if (client->desc.fall_back) {
        gw_connection_give_up(client, GW_TIMED_OUT);
        return;
    }
    gw_call_fail(client, call, gw_connection_explain(client, GW_TIMED_OUT, &call->why));
    gw_connection_flush(client);
}

static gw_status poll_call(void *state, uint64_t ticket, uint32_t wait, gw_outcome *outcome)
{
    gw_client *client = state;
    gw_call *call = call_with(ticket);
    const double deadline =
        client->desc.deadline > 0 ? call->began + client->desc.deadline : (double)INFINITY;
    while (call->report.status == GW_PENDING) {
        if (wait || gw_remote_seconds() - client->pumped > FRESH)
            gw_connection_pump(client, wait ? deadline : 0);
        if (call->report.status == GW_PENDING && client->pumped >= deadline)
            expire(client, call);
        if (call->report.status == GW_PENDING && !wait)
            return GW_PENDING;
    }
    return gw_call_close(client, call, outcome);
}

static void cancel(void *state, uint64_t ticket)
{
    gw_call_fail(state, call_with(ticket), GW_CANCELLED);
    (void)gw_call_close(state, call_with(ticket), NULL);
    gw_connection_flush(state);
}

const gw_backend *gw_remote_backend(void)
{
    static const gw_backend table = {.size = sizeof table,
                                     .name = "remote",
                                     .open = open_client,
                                     .close = close_client,
                                     .supports = supports,
                                     .submit = submit,
                                     .poll = poll_call,
                                     .cancel = cancel};
    return &table;
}

gw_status gw_remote_backend_init(gw_backend *table, const gw_remote_desc *desc)
{
    if (!table || !desc || table->size < offsetof(gw_backend, warm_up) || table->size > MOST_STRUCT)
        return GW_INVALID_ARGUMENT;
    gw_backend ours = *gw_remote_backend();
    ours.size = table->size;
    ours.user = gw_unconst(desc);
    gw_remote_copy(table, ours.size, &ours, sizeof ours);
    return GW_OK;
}
