#include "pathd/connection.h"

#include "common/clock.h"
#include "pathd/lookup.h"
#include "pathd/memory.h"
#include "pathd/pool.h"
#include "pathd/replies.h"
#include "pathd/requests.h"

#include <stdlib.h>
#include <string.h>

/* A frame larger than this counts as queued as it arrives. What is only announced does not, or a
 * few headers could fill the queue. */
#define SMALL_FRAME 65536

/* Seconds that a client has to read its last replies and hang up. Closing first could discard them.
 */
#define LINGER 1.0

/* The first version of HAProxy's PROXY protocol: one line, before anything else. */
#define PROXY_MARK "PROXY "
#define PROXY_LINE 107

typedef struct connection {
    session session; /* first, so that a pointer to it is one to the connection */
    uv_tcp_t tcp;
    uv_shutdown_t shutdown;
    struct connection *older, *newer;
    byte_buffer in;  /* what has not been taken: part of a frame, or frames that wait */
    size_t incoming; /* bytes of a large frame that have come, which count as queued */
    size_t unsent;   /* when the sweep last looked */
    double torn_since, stuck_since, working_since, leave_by; /* 0 for not */
    bool reading, hung_up, shut, closing, closed, proxied;
} connection;

_Static_assert(sizeof(connection) + 64 <= CONNECTION_BYTES, "--memory-mb allows for so much");

typedef struct writing {
    uv_write_t request;
    byte_buffer bytes;
} writing;

/* Sends `out`, takes the frames that have waited, and starts or stops reading and working. */
static void connection_advance(connection *client);

static uv_stream_t *stream_of(connection *client)
{
    return (uv_stream_t *)&client->tcp;
}

static void forget_input(connection *client)
{
    client->session.server->queued_bytes -= client->incoming;
    client->incoming = 0;
    client->torn_since = 0;
}

static void free_if_done(connection *client)
{
    server *self = client->session.server;
    if (!client->closed || client->session.job_count ||
        !pool_is_done_with(self->workers, &client->session.queue))
        return;
    *(client->newer ? &client->newer->older : &self->newest) = client->older;
    if (client->older)
        client->older->newer = client->newer;
    self->connections--;
    lookup_forget(&client->session);
    bytes_free(&client->in);
    bytes_free(&client->session.out);
    free(client);
}

static void on_closed(uv_handle_t *handle)
{
    connection *client = handle->data;
    client->closed = true;
    free_if_done(client);
}

static void connection_close(connection *client)
{
    if (client->closing)
        return;
    client->closing = client->session.ending = true;
    forget_input(client);
    jobs_cancel(client->session.jobs);
    pool_pause(client->session.server->workers, &client->session.queue, false);
    uv_close((uv_handle_t *)&client->tcp, on_closed);
}

static void on_written(uv_write_t *request, int status)
{
    connection *client = request->handle->data;
    writing *done = (writing *)request;
    bytes_free(&done->bytes);
    memory_free(done);
    if (status < 0)
        connection_close(client);
    else if (!client->closing)
        connection_advance(client);
}

static void flush(connection *client)
{
    byte_buffer *out = &client->session.out;
    uv_buf_t rest = {.base = (char *)out->data, .len = out->size};
    const int sent =
        out->size && !out->failed && !client->shut ? uv_try_write(stream_of(client), &rest, 1) : 0;
    client->session.server->counted.bytes_sent += out->size;
    if (sent > 0) {
        rest.base += sent;
        rest.len -= (size_t)sent;
    }
    bool failed = out->failed || (sent < 0 && sent != UV_EAGAIN);
    if (!failed && rest.len && !client->shut) {
        writing *later = memory_zeroed(sizeof *later);
        failed = !later || uv_write(&later->request, stream_of(client), &rest, 1, on_written) != 0;
        if (failed) {
            memory_free(later);
        } else {
            later->bytes = *out;
            *out = (byte_buffer){0};
        }
    }
    bytes_free(out);
    if (failed)
        connection_close(client);
}

static size_t unsent(connection *client)
{
    return client->session.out.size + uv_stream_get_write_queue_size(stream_of(client));
}

/* When the server's queue is full, each connection may still have one job. */
static bool may_take(connection *client)
{
    const server *self = client->session.server;
    return !client->session.ending && !client->session.behind_map &&
           client->session.job_count < MAX_JOBS && client->session.job_bytes < MAX_JOB_BYTES &&
           unsent(client) < MAX_UNSENT &&
           (!client->session.job_count || self->queued_bytes < self->limits.queue_mb * MIB);
}

/* It is asked again whenever more of the body has `arrived`. */
static bool accept_header(connection *client, frame_header header, size_t arrived)
{
    server *self = client->session.server;
    const bool may_be_large =
        header.type == GW__WIRE__FRAME__UPLOAD || header.type == GW__WIRE__FRAME__DELTA ||
        header.type == GW__WIRE__FRAME__FIND || header.type == GW__WIRE__FRAME__ASK ||
        header.type == GW__WIRE__FRAME__SOLVE;
    const uint64_t most = !client->session.greeted ? MAX_HELLO
                          : may_be_large           ? self->limits.max_frame_mb * MIB
                                                   : MAX_REQUEST;
    const size_t held = arrived < header.length ? arrived : header.length;
    const uint64_t others = self->queued_bytes - client->incoming;
    const bool grows = header.length > SMALL_FRAME && held > client->incoming;
    char said[128];
    if (header.type >> 8 != GW__WIRE__FRAME__HELLO >> 8) {
        session_refuse(&client->session, REFUSED, GW_BAD_FORMAT,
                       "this is godwit-pathd, and that is not a frame of its protocol");
    } else if (header.length > most) {
        (void)snprintf(said, sizeof said, "a frame of %u bytes is over the limit of %llu",
                       header.length, (unsigned long long)most);
        session_refuse(&client->session, REFUSED, GW_LIMIT_EXCEEDED, said);
    } else if (grows && others && others + held > self->limits.queue_mb * MIB) {
        session_refuse(&client->session, BUSY, GW_LIMIT_EXCEEDED, "the server's queue is full");
    } else if (grows) {
        client->incoming = held;
        self->queued_bytes = others + held;
    }
    return !client->session.ending;
}

/* A proxy that says it is one may have let anyone in, though the server is on loopback. Returns the
 * length of its line, or 0 while that is not whole. */
static size_t take_proxy_line(connection *client, const uint8_t *data, size_t size)
{
    const uint8_t *end = memchr(data, '\n', size < PROXY_LINE ? size : PROXY_LINE);
    if (!client->session.server->limits.token[0])
        session_refuse(&client->session, REFUSED, GW_INVALID_ARGUMENT,
                       "a server behind a proxy needs a token, and this one has none");
    else if (!end && size >= PROXY_LINE)
        session_refuse(&client->session, REFUSED, GW_BAD_FORMAT, "the PROXY line is too long");
    client->proxied = end;
    return end ? (size_t)(end - data) + 1 : 0;
}

/* Returns how many bytes it has used. */
static size_t take_frames(connection *client, const uint8_t *data, size_t size)
{
    size_t at = 0;
    if (!client->session.greeted && !client->proxied && size >= FRAME_HEADER &&
        memcmp(data, PROXY_MARK, strlen(PROXY_MARK)) == 0) {
        at = take_proxy_line(client, data, size);
        size = at || client->session.ending ? size : 0;
    }
    while (size - at >= FRAME_HEADER && may_take(client)) {
        const frame_header header = frame_header_read(data + at);
        const size_t arrived = size - at - FRAME_HEADER;
        if (!accept_header(client, header, arrived) || arrived < header.length)
            break;
        forget_input(client);
        client->session.more_waits = size - at > FRAME_HEADER + header.length;
        request_take(&client->session, header, data + at + FRAME_HEADER);
        at += FRAME_HEADER + header.length;
    }
    return client->session.ending ? size : at;
}

static void lend_buffer(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
    static char shared[65536]; /* so that an idle connection has no buffer */
    (void)handle;
    (void)wanted;
    *buffer = uv_buf_init(shared, sizeof shared);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    connection *client = stream->data;
    if (size < 0 && (size != UV_EOF || client->shut)) {
        connection_close(client);
        return;
    }
    if (size < 0) { /* it may still be reading */
        client->hung_up = true;
        client->reading = false;
    } else {
        const uint8_t *data = (const uint8_t *)buffer->base;
        const size_t used = client->in.size ? 0 : take_frames(client, data, (size_t)size);
        client->session.server->counted.bytes_received += (size_t)size;
        bytes_append(&client->in, data + used, (size_t)size - used);
    }
    connection_advance(client);
}

static void on_shut(uv_shutdown_t *request, int status)
{
    connection *client = request->handle->data;
    if (status < 0 || client->hung_up)
        connection_close(client);
    else
        client->leave_by = clock_seconds() + LINGER;
}

static void take_waiting(connection *client)
{
    byte_buffer *in = &client->in;
    const size_t used = in->size ? take_frames(client, in->data, in->size) : 0;
    bytes_drop_front(in, used);
    if (in->failed)
        refuse_for_memory(&client->session);
    if (!in->size || in->failed)
        bytes_free(in);
}

static void connection_advance(connection *client)
{
    if (client->closing) {
        bytes_free(&client->session.out);
        free_if_done(client);
        return;
    }
    flush(client);
    take_waiting(client);
    if (client->session.refused)
        forget_input(client);
    flush(client);
    if (client->closing)
        return;
    client->session.sending = client->in.size != 0;
    client->session.ending |= client->hung_up && may_take(client);
    pool_pause(client->session.server->workers, &client->session.queue,
               unsent(client) >= MAX_UNSENT && !client->session.refused);
    if (client->session.ending && !client->session.job_count && !client->shut) {
        client->shut = true;
        forget_input(client);
        if (uv_shutdown(&client->shutdown, stream_of(client), on_shut) != 0)
            connection_close(client);
    }
    const bool reads =
        !client->closing && !client->hung_up && (client->session.ending || may_take(client));
    if (reads && !client->reading)
        uv_read_start(stream_of(client), lend_buffer, on_read);
    else if (!reads && client->reading)
        uv_read_stop(stream_of(client));
    client->reading = reads;
}

static void on_progress(session *client)
{
    connection_advance((connection *)client);
}

void connection_accept(uv_stream_t *listener, int status)
{
    server *self = listener->data;
    connection *client = status < 0 ? NULL : calloc(1, sizeof *client);
    if (!client)
        return;
    uv_tcp_init(listener->loop, &client->tcp);
    client->tcp.data = client;
    client->session = (session){.server = self,
                                .serial = ++self->counted.accepted,
                                .active = clock_seconds(),
                                .on_progress = on_progress};
    client->older = self->newest;
    if (self->newest)
        self->newest->newer = client;
    self->newest = client;
    const bool excess = ++self->connections > self->limits.max_connections;
    if (uv_accept(listener, stream_of(client)) != 0) {
        connection_close(client);
        return;
    }
    uv_tcp_nodelay(&client->tcp, 1);
    if (excess) {
        self->counted.refused++;
        session_refuse(&client->session, BUSY, GW_LIMIT_EXCEEDED,
                       "the server has all the connections that it takes");
    }
    const bool too_many_to_see_off = self->connections > self->limits.max_connections + 32;
    if (too_many_to_see_off) {
        flush(client);
        connection_close(client);
    } else {
        connection_advance(client);
    }
}

/* `*since` is when a condition was first seen, or 0. Returns for how long it has held. */
static double duration(double *since, bool holds, double now)
{
    *since = !holds ? 0 : *since > 0 ? *since : now;
    return holds ? now - *since : 0;
}

/* So that a client can tell a long wait from a server that has stopped. */
static void say_working(connection *client, double now)
{
    session *own = &client->session;
    const bool owed = own->working_ms && own->job_count && !own->refused && !unsent(client);
    if (duration(&client->working_since, owed, now) < own->working_ms * 1e-3 || !owed)
        return;
    const Gw__Wire__Working working = GW__WIRE__WORKING__INIT;
    frame_append(&own->out, GW__WIRE__FRAME__WORKING, &working.base);
    client->working_since = now;
    flush(client);
}

static void sweep_one(connection *client, double now)
{
    server *self = client->session.server;
    const settings *limits = &self->limits;
    const size_t waiting = unsent(client);
    const double stuck = duration(&client->stuck_since, waiting && waiting >= client->unsent, now);
    const double torn = duration(&client->torn_since, client->in.size && client->reading, now);
    const double idle =
        client->session.job_count || waiting || client->in.size ? 0 : now - client->session.active;
    client->unsent = waiting;
    if (stuck > limits->stall_seconds || (client->leave_by > 0 && now > client->leave_by) ||
        (self->drain_until > 0 && now > self->drain_until)) {
        self->counted.dropped += !client->session.ending;
        connection_close(client);
        return;
    }
    if (client->session.ending)
        return;
    if (torn > limits->stall_seconds)
        session_refuse(&client->session, BUSY, GW_TIMED_OUT, "a frame was left unfinished");
    else if (!client->session.greeted && now - client->session.active > limits->stall_seconds)
        session_refuse(&client->session, BUSY, GW_TIMED_OUT, "no Hello came");
    else if (idle > limits->idle_seconds)
        session_refuse(&client->session, BUSY, GW_TIMED_OUT, "the connection was idle");
    else if (client->reading)
        return;
    connection_advance(client); /* the server's queue may have room again */
}

void connections_sweep(server *self, double now)
{
    for (connection *client = self->newest, *older; client; client = older) {
        older = client->older;
        if (!client->closing)
            say_working(client, now);
        if (!client->closing)
            sweep_one(client, now);
    }
}

void connections_drain(server *self)
{
    for (connection *client = self->newest, *older; client; client = older) {
        older = client->older;
        client->session.ending = true;
        connection_advance(client);
    }
}
