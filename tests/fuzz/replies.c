/* What a path server might say to a client that has asked for two paths, with id 1, and for a
 * field, with id 2. The client is on one end of a pair of sockets, and never dials. */
#include "backends/remote/client.h"
#include "fuzz.h"

#include <sodium.h>
#include <unistd.h>

enum {
    NODES = 4,
    CAPACITY = 3,
    UNTOUCHED = 0xa5
};

typedef struct outputs {
    gw_path_result results[2];
    uint32_t nodes[CAPACITY];
    uint32_t next[NODES];
    uint64_t costs[NODES];
    uint8_t directions[NODES];
} outputs;

static const gw_map *the_map(void)
{
    static gw_map *map;
    const gw_grid_desc desc = {.size = sizeof desc, .width = NODES, .height = 1};
    EXPECT(map || (sodium_init() >= 0 && gw_map_create_grid(fuzz_context(), &desc, &map) == GW_OK));
    return map;
}

static void check_paths(const outputs *got)
{
    for (size_t i = 0; i < 2; i++) {
        EXPECT(got->results[i].status >= GW_OK && got->results[i].status <= GW_TIMED_OUT);
        EXPECT(got->results[i].end < NODES || got->results[i].end == GW_NO_NODE);
    }
    EXPECT(got->results[0].count <= CAPACITY || got->results[0].status == GW_BUFFER_TOO_SMALL);
    for (uint32_t k = 0; k < got->results[0].count && k < CAPACITY; k++)
        EXPECT(got->nodes[k] < NODES);
}

static void check_field(const outputs *got)
{
    for (size_t i = 0; i < NODES; i++)
        EXPECT((got->next[i] < NODES || got->next[i] == GW_NO_NODE) &&
               got->directions[i] != UNTOUCHED);
}

/* A call that fails says why, and writes nothing. */
static void end_call(gw_client *client, gw_call *call, outputs *got)
{
    outputs blank;
    memcpy(&blank, memset(got, UNTOUCHED, sizeof *got), sizeof blank);
    gw_message why = {0};
    gw_outcome outcome = {.size = sizeof outcome, .message = &why};
    const bool paths = call->request->kind == GW_REQUEST_PATHS;
    if (call->report.status == GW_PENDING)
        gw_call_fail(client, call, GW_CANCELLED);
    const gw_status status = gw_call_close(client, call, &outcome);
    if (status == GW_OK)
        (paths ? check_paths : check_field)(got);
    else
        EXPECT((status == GW_CANCELLED || why.text[0]) &&
               memcmp((const char *)got, (const char *)&blank, sizeof blank) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static gw_client client;
    struct addrinfo nowhere = {0};
    int ends[2];
    EXPECT(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    client = (gw_client){.allocator = fuzz_allocator,
                         .timeout = 1e6,
                         .strict = true,
                         .addresses = &nowhere,
                         .state = GW_CONNECTION_READY,
                         .socket = ends[0],
                         .max_frame = 1 << 20,
                         .max_nodes = NODES};

    outputs got;
    gw_path_options options;
    gw_path_options_init(&options, sizeof options);
    const gw_path_query queries[] = {{.goal = 2, .nodes = got.nodes, .capacity = CAPACITY},
                                     {.goal = 3}};
    const gw_field field = {.size = sizeof field,
                            .goals = &queries[0].start,
                            .goal_count = 1,
                            .capacity = NODES,
                            .costs = got.costs,
                            .directions = got.directions,
                            .next = got.next};
    const gw_request requests[] = {
        {.kind = GW_REQUEST_PATHS,
         .count = 2,
         .as.paths = {the_map(), &options, queries, sizeof *queries, got.results,
                      sizeof *got.results}},
        {.kind = GW_REQUEST_FIELD, .count = 1, .as.field = {the_map(), &options, &field}}};
    gw_call *calls[2];
    gw_message why;
    for (size_t i = 0; i < 2; i++)
        EXPECT(gw_call_open(&client, &requests[i], &calls[i], &why) == GW_OK);

    for (size_t piece = 1, at = 0; piece <= 4 && client.state != GW_CONNECTION_CLOSED; piece++) {
        const size_t end = size * piece / 4;
        const ssize_t written = write(ends[1], data + at, end - at);
        at += written > 0 ? (size_t)written : 0;
        gw_connection_pump(&client, 0);
    }
    for (size_t i = 0; i < 2; i++)
        end_call(&client, calls[i], &got);
    EXPECT(!client.oldest && !client.newest && !client.unsent);

    gw_connection_close(&client);
    gw_maps_free(&client);
    gw_bytes_free(&client, &client.in);
    gw_bytes_free(&client, &client.out);
    gw_bytes_free(&client, &client.scratch);
    close(ends[1]);
    return 0;
}
