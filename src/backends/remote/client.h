/* What the files of the remote backend share. Like a studio's own backend, it uses only the public
 * API. */
#ifndef GW_BACKENDS_REMOTE_CLIENT_H
#define GW_BACKENDS_REMOTE_CLIENT_H

#include "backends/remote/name.h"
#include "godwit_path.pb-c.h"

#include <netdb.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define GW_REMOTE_SAY(message, ...)                                                                \
    (void)snprintf((message)->text, sizeof(message)->text, __VA_ARGS__)
#define GW_REMOTE_FAIL(message, status, ...)                                                       \
    (GW_REMOTE_SAY(message, __VA_ARGS__), (gw_status)(status))

#define GW_REMOTE_HEADER 7
#define GW_REMOTE_MAPS 64
#define GW_REMOTE_BY_LINK (UINT32_C(1) << 31) /* added to a node */

/* Bytes that grow, and keep their contents. */
typedef struct gw_bytes {
    uint8_t *data;
    size_t size, capacity;
} gw_bytes;

typedef struct gw_map_name {
    uint8_t bytes[GW_MAP_NAME_SIZE];
} gw_map_name;

/* A map as it was when it was last named. */
typedef struct gw_named_map {
    const gw_map *map; /* only compared */
    uint64_t fingerprint, revision;
    gw_map_name name;
    gw_bytes tree;   /* of its name; or a mesh's stored bytes */
    bool prepared;   /* a mesh, whose name follows that too */
    uint64_t upload; /* the id of its last Upload on this connection, or 0 */
    uint64_t used;
    gw_status refusal; /* of an Upload on this connection; or GW_OK */
    gw_message why;    /* it was refused */
    bool has_past;     /* the server may have it under the name `past`, from which no Delta leads */
    gw_map_name past;
} gw_named_map;

/* Some of a call's queries, in one Find. Small parts let a server's workers share a batch. A
 * field is one part, in an Ask, whose items are the map's nodes. */
typedef struct gw_part {
    struct gw_part *older, *newer;
    struct gw_call *call;
    size_t first;
    uint32_t count; /* 0 once it is closed */
    uint32_t answered;
    uint64_t id; /* 0 while it waits to be sent */
    uint32_t repeats;
} gw_part;

typedef struct gw_answer {
    union {
        gw_path_result result;
        gw_mesh_result mesh;
    };
    size_t nodes_at; /* in the call's `nodes`, in bytes */
} gw_answer;

/* One block, with its answers and parts after it. The caller's arrays are written only when all is
 * in. */
typedef struct gw_call {
    const gw_request *request;
    const gw_map *map;
    gw_path_options options; /* for a mesh, those that its own share with them */
    gw_map_name name;
    bool prepared;
    uint32_t prepared_moves;
    gw_answer *answers;
    gw_bytes nodes; /* of the paths, with GW_REMOTE_BY_LINK; or the arrays of a field */
    gw_bytes layer, layer_spans; /* as in Options */
    gw_part *parts;
    size_t part_count, open_parts;
    double began;
    gw_remote_report report; /* its status is GW_PENDING until the call is over */
    gw_message why;
} gw_call;

typedef enum gw_connection_state {
    GW_CONNECTION_CLOSED,
    GW_CONNECTION_CONNECTING,
    GW_CONNECTION_GREETING,
    GW_CONNECTION_READY
} gw_connection_state;

typedef struct gw_client {
    gw_allocator allocator;
    gw_remote_desc desc;
    double timeout;
    bool strict;
    char token[GW_REMOTE_MAX_TOKEN + 1];
    char address[280];
    struct addrinfo *addresses, *next_address;

    gw_connection_state state;
    int socket;
    gw_bytes in, out, scratch;
    size_t out_at; /* what is before it has been sent */
    bool blocked;  /* the last send did not take everything */
    uint32_t max_frame, max_nodes;
    uint32_t failures; /* connections lost since the last answer */
    bool down;         /* it gave up, and has not connected since */
    gw_status verdict; /* with which it last gave up */
    bool starved;      /* an allocation failed in decoding */
    gw_message trouble;
    double heard, pumped, hold_until;

    gw_part *oldest, *newest; /* all that lack answers */
    size_t unsent;
    uint64_t last_id;
    gw_named_map maps[GW_REMOTE_MAPS];
    uint64_t map_uses;
    gw_context *storing; /* for saving meshes, once there has been one */
} gw_client;

static inline size_t gw_remote_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Copies between two releases' forms of one struct. Members that the source lacks become 0. */
static inline void gw_remote_copy(void *to, size_t to_size, const void *from, size_t from_size)
{
    memset(to, 0, to_size);
    memcpy(to, from, gw_remote_min(to_size, from_size));
}

/* For protobuf-c, which only reads what it packs. */
static inline void *gw_unconst(const void *data)
{
    return gw_view_of(data, 0).data;
}

/* A query's buffer, as in a Find. */
static inline uint32_t gw_wire_buffer(const void *buffer, size_t capacity)
{
    return buffer ? 1 + (uint32_t)gw_remote_min(capacity, UINT32_MAX - 1) : 0;
}

static inline bool gw_call_is_on_mesh(const gw_call *call)
{
    return call->request->kind == GW_REQUEST_MESH_PATHS;
}

/* bytes.c */

void *gw_remote_allocate(const gw_allocator *allocator, size_t size);
void gw_remote_release(const gw_allocator *allocator, void *memory);

/* Makes room for `more` bytes after the present ones, and returns where; or NULL. */
uint8_t *gw_bytes_room(const gw_client *client, gw_bytes *bytes, size_t more);
/* False with no memory. */
bool gw_bytes_append(const gw_client *client, gw_bytes *bytes, const void *data, size_t size);
void gw_bytes_free(const gw_client *client, gw_bytes *bytes);

/* Queues a frame, and returns its size; or 0, with no memory. */
size_t gw_frame_queue(gw_client *client, uint32_t type, const ProtobufCMessage *message);
ProtobufCAllocator gw_decoding_allocator(gw_client *client);

/* remote_connection.c */

double gw_remote_seconds(void);
gw_status gw_connection_resolve(gw_client *client, const char *address, gw_message *why);

/* Connects, sends and receives as far as it can, waiting until `until` at most for something to
 * happen. */
void gw_connection_pump(gw_client *client, double until);

/* Sends what the socket takes at once. */
void gw_connection_flush(gw_client *client);
void gw_connection_close(gw_client *client);

/* Names the server and its `trouble`, and returns the status. */
gw_status gw_connection_explain(const gw_client *client, gw_status status, gw_message *why);
/* Closes the connection, for the reason in `trouble`. The first tries again; the second fails every
 * call. */
void gw_connection_retry(gw_client *client);
void gw_connection_give_up(gw_client *client, gw_status status);

void gw_connection_starve(gw_client *client);

/* maps.c */

void gw_maps_free(gw_client *client);

/* Names the call's map, sending its edits if it had another name. */
gw_status gw_maps_name(gw_client *client, gw_call *call, const gw_map_info *info, gw_message *why);

/* The server lacked the map of the request with this id. Uploads it, unless that has been done
 * since; or fails the call, if the server will not take it. */
void gw_maps_supply(gw_client *client, gw_call *call, uint64_t id);

/* remote_field.c */

/* Makes room for a field's arrays. False with no memory. */
bool gw_remote_field_open(gw_client *client, gw_call *call, uint32_t nodes);
void gw_remote_field_describe(const gw_call *call, Gw__Wire__Ask *ask);

/* False if the rows are not what was asked for. */
bool gw_remote_field_take(gw_part *part, const Gw__Wire__Reply *reply);
void gw_remote_field_write(const gw_call *call);

/* remote_mesh.c */

/* Fills `stored`, which is empty. False with no memory. */
bool gw_remote_mesh_store(gw_client *client, const gw_map *map, gw_bytes *stored);

/* The Find has its options, and room for the part's points and buffers. */
void gw_remote_mesh_describe(const gw_part *part, Gw__Wire__Find *find);

/* GW_OK, GW_OUT_OF_MEMORY, or GW_BAD_FORMAT if they are not what was asked for. */
gw_status gw_remote_mesh_take(const gw_client *client, gw_part *part,
                              const Gw__Wire__Answers *answers);

/* Writes one query's result and corners, and returns its status. */
gw_status gw_remote_mesh_write(const gw_call *call, size_t i);

/* remote_layer.c */

/* Packs the layer of the call's options, if they have one. */
gw_status gw_remote_layer_pack(const gw_client *client, gw_call *call, gw_message *why);
void gw_remote_layer_describe(const gw_call *call, Gw__Wire__Options *wire);

/* calls.c */

/* Tells the server that nothing more is wanted of a request. */
void gw_call_cancel(gw_client *client, gw_call *call, uint64_t id);

gw_status gw_call_open(gw_client *client, const gw_request *request, gw_call **made,
                       gw_message *why);

/* Copies query `i`. Returns GW_OK, or the status of one whose pointers are wrong. */
gw_status gw_call_query(const gw_call *call, size_t i, gw_path_query *query);
bool gw_calls_may_send(const gw_client *client);
void gw_calls_send(gw_client *client);
void gw_part_repeat(gw_client *client, gw_part *part);
void gw_part_close(gw_client *client, gw_part *part);

/* Ends a call that is pending, whose `why` has been written, and withdraws its parts. */
void gw_call_fail(gw_client *client, gw_call *call, gw_status status);

/* Writes the results if there are any, reports, and frees the call. Returns its status. */
gw_status gw_call_close(gw_client *client, gw_call *call, gw_outcome *outcome);

/* replies.c */

void gw_reply_take(gw_client *client, uint32_t type, const uint8_t *body, size_t size);

#endif
