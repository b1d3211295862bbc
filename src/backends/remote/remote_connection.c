/* The connection. Nothing here blocks but poll(), and the name's lookup when a context is created.
 */
#include "backends/remote/client.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifndef MSG_NOSIGNAL /* macOS has SO_NOSIGPIPE instead */
#define MSG_NOSIGNAL 0
#endif

#define READ_BYTES 32768
#define LARGEST_REPLY (1U << 28)
#define SECONDS_DOWN 0.25 /* between tries, once it has given up */

double gw_remote_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

gw_status gw_connection_resolve(gw_client *client, const char *address, gw_message *why)
{
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : "";
    const size_t digits = strspn(port, "0123456789");
    const bool bracketed = colon && address[0] == '[' && colon[-1] == ']';
    const size_t length = colon ? (size_t)(colon - address) - (bracketed ? 2 : 0) : 0;
    char host[256] = "";
    if (!length || length >= sizeof host || !digits || digits > 5 || port[digits] ||
        strtoul(port, NULL, 10) - 1 >= 65535 ||
        strcspn(address + bracketed, bracketed ? "[]" : "[]:") < length)
        return GW_REMOTE_FAIL(why, GW_INVALID_ARGUMENT,
                              "\"remote%s%.100s\" names no server; write remote:HOST:PORT, with an "
                              "IPv6 host in brackets",
                              address[0] ? ":" : "", address);
    memcpy(host, address + bracketed, length);
    (void)snprintf(client->address, sizeof client->address, "%s", address);
    const struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    const int error = getaddrinfo(host, port, &hints, &client->addresses);
    if (error)
        return GW_REMOTE_FAIL(why, GW_BACKEND_ABSENT, "the host %.100s is unknown: %.100s", host,
                              gai_strerror(error));
    client->next_address = client->addresses;
    return GW_OK;
}

void gw_connection_close(gw_client *client)
{
    if (client->state != GW_CONNECTION_CLOSED)
        close(client->socket);
    if (client->state != GW_CONNECTION_READY && client->next_address)
        client->next_address =
            client->next_address->ai_next ? client->next_address->ai_next : client->addresses;
    client->state = GW_CONNECTION_CLOSED;
    client->in.size = client->out.size = client->out_at = 0;
    for (size_t i = 0; i < GW_REMOTE_MAPS; i++) {
        client->maps[i].upload = 0;
        client->maps[i].refusal = GW_OK; /* the next server may have other limits */
    }
    for (gw_part *part = client->oldest; part; part = part->newer)
        gw_part_repeat(client, part);
}

gw_status gw_connection_explain(const gw_client *client, gw_status status, gw_message *why)
{
    return GW_REMOTE_FAIL(why, status, "the server at %.80s: %.150s", client->address,
                          client->trouble.text);
}

void gw_connection_give_up(gw_client *client, gw_status status)
{
    gw_connection_close(client);
    client->failures = 0;
    client->down = status != GW_OUT_OF_MEMORY;
    client->verdict = status;
    client->hold_until =
        client->desc.fall_back && client->down ? gw_remote_seconds() + SECONDS_DOWN : 0;
    while (client->oldest) {
        gw_call *call = client->oldest->call;
        gw_call_fail(client, call, gw_connection_explain(client, status, &call->why));
    }
}

/* The second try is at once, for a connection that had merely gone stale. With the CPU to fall back
 * on, there is no third. */
void gw_connection_retry(gw_client *client)
{
    static const double pauses[] = {0, 0.02, 0.1, 0.4};
    uint32_t spare_tries = 0;
    for (const struct addrinfo *other = client->addresses->ai_next; other; other = other->ai_next)
        spare_tries++;
    const uint32_t pause = client->failures > spare_tries ? client->failures - spare_tries : 0;
    if (pause >= (client->desc.fall_back ? 1 : sizeof pauses / sizeof *pauses)) {
        gw_connection_give_up(client, GW_DEVICE_LOST);
        return;
    }
    gw_connection_close(client);
    client->failures++;
    client->hold_until = gw_remote_seconds() + pauses[pause];
}

static void lose(gw_client *client, int error)
{
    GW_REMOTE_SAY(&client->trouble, "%s", error ? strerror(error) : "it closed the connection");
    gw_connection_retry(client);
}

void gw_connection_starve(gw_client *client)
{
    GW_REMOTE_SAY(&client->trouble, "this client is out of memory");
    gw_connection_give_up(client, GW_OUT_OF_MEMORY);
}

static bool must_wait(int error)
{
    return error == EAGAIN || error == EINTR || error == ENOBUFS;
}

static void dial(gw_client *client)
{
    const struct addrinfo *to = client->next_address;
    const int on = 1;
    client->socket = socket(to->ai_family, to->ai_socktype, to->ai_protocol);
    if (client->socket < 0) {
        lose(client, errno);
        return;
    }
    client->state = GW_CONNECTION_CONNECTING;
    client->heard = gw_remote_seconds();
    (void)fcntl(client->socket, F_SETFD, FD_CLOEXEC);
    (void)setsockopt(client->socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
#ifdef SO_NOSIGPIPE
    (void)setsockopt(client->socket, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
    if (fcntl(client->socket, F_SETFL, O_NONBLOCK) < 0 ||
        (connect(client->socket, to->ai_addr, to->ai_addrlen) < 0 && errno != EINPROGRESS &&
         errno != EINTR))
        lose(client, errno);
}

static void greet(gw_client *client)
{
    int error = 0;
    socklen_t size = sizeof error;
    if (getsockopt(client->socket, SOL_SOCKET, SO_ERROR, &error, &size) < 0 || error) {
        lose(client, error ? error : errno);
        return;
    }
    Gw__Wire__Hello hello = GW__WIRE__HELLO__INIT;
    hello.version = GW_REMOTE_VERSION;
    hello.token = client->token;
    hello.working_ms = 1 + (uint32_t)(client->timeout * 1e3 / 4);
    client->state = GW_CONNECTION_GREETING;
    client->heard = gw_remote_seconds();
    if (!gw_frame_queue(client, GW__WIRE__FRAME__HELLO, &hello.base))
        gw_connection_starve(client);
}

void gw_connection_flush(gw_client *client)
{
    gw_bytes *out = &client->out;
    if (client->state < GW_CONNECTION_GREETING || client->out_at == out->size)
        return;
    const ssize_t sent =
        send(client->socket, out->data + client->out_at, out->size - client->out_at, MSG_NOSIGNAL);
    if (sent < 0 && !must_wait(errno)) {
        lose(client, errno);
        return;
    }
    /* The kernel takes a little whoever is there. Only its taking more shows that the server reads.
     */
    if (sent > 0 && client->blocked)
        client->heard = gw_remote_seconds();
    client->out_at += sent > 0 ? (size_t)sent : 0;
    client->blocked = client->out_at < out->size;
    if (client->out_at > out->size / 2) {
        memmove(out->data, out->data + client->out_at, out->size - client->out_at);
        out->size -= client->out_at;
        client->out_at = 0;
    }
}

static void take_frames(gw_client *client)
{
    size_t at = 0;
    while (client->in.size - at >= GW_REMOTE_HEADER) {
        uint64_t header = 0;
        for (size_t i = 0; i < GW_REMOTE_HEADER; i++)
            header = header << 8 | client->in.data[at + i];
        const uint32_t type = (uint32_t)(header >> 32);
        const uint32_t length = (uint32_t)header;
        if (type >> 7 != GW__WIRE__FRAME__WELCOME >> 7 || length > LARGEST_REPLY) {
            GW_REMOTE_SAY(&client->trouble, "it does not speak godwit-pathd's protocol");
            gw_connection_give_up(client, GW_BAD_FORMAT);
            return;
        }
        if (client->in.size - at - GW_REMOTE_HEADER < length)
            break;
        gw_reply_take(client, type, client->in.data + at + GW_REMOTE_HEADER, length);
        if (client->state == GW_CONNECTION_CLOSED)
            return;
        at += GW_REMOTE_HEADER + length;
    }
    client->in.size -= at;
    if (at)
        memmove(client->in.data, client->in.data + at, client->in.size);
}

/* It reads a bounded amount, so that a server cannot hold up a frame. */
static void receive(gw_client *client)
{
    for (int reads = 0; reads < 64 && client->state >= GW_CONNECTION_GREETING; reads++) {
        uint8_t *room = gw_bytes_room(client, &client->in, READ_BYTES);
        const ssize_t got = room ? recv(client->socket, room, READ_BYTES, 0) : 0;
        if (!room)
            gw_connection_starve(client);
        else if (got == 0 || (got < 0 && !must_wait(errno)))
            lose(client, got ? errno : 0);
        if (got <= 0)
            return;
        client->in.size += (size_t)got;
        client->heard = gw_remote_seconds();
        take_frames(client);
        if (got < READ_BYTES)
            return;
    }
}

static double sooner(double a, double b)
{
    return a < b ? a : b;
}

static void send_all(gw_client *client, double now)
{
    if (client->state == GW_CONNECTION_READY && now >= client->hold_until)
        gw_calls_send(client);
    gw_connection_flush(client);
}

void gw_connection_pump(gw_client *client, double until)
{
    const double now = gw_remote_seconds();
    if (client->state == GW_CONNECTION_CLOSED && now >= client->hold_until)
        dial(client);
    send_all(client, now);

    const bool closed = client->state == GW_CONNECTION_CLOSED;
    if (closed || (gw_calls_may_send(client) && client->state == GW_CONNECTION_READY))
        until = sooner(until, client->hold_until);
    const double wait = sooner(until, closed ? until : client->heard + client->timeout) - now;
    const bool writing =
        client->state == GW_CONNECTION_CONNECTING || client->out_at < client->out.size;
    struct pollfd watched = {closed ? -1 : client->socket, writing ? POLLIN | POLLOUT : POLLIN, 0};
    (void)poll(&watched, 1, wait > 0 ? (int)(sooner(wait, 1) * 1e3) + 1 : 0);

    if (watched.revents && client->state == GW_CONNECTION_CONNECTING)
        greet(client);
    else if (watched.revents & ~POLLOUT)
        receive(client);
    client->pumped = gw_remote_seconds();
    send_all(client, client->pumped);
    const bool expecting = client->state == GW_CONNECTION_READY
                               ? client->oldest != NULL
                               : client->state != GW_CONNECTION_CLOSED;
    if (expecting && client->pumped - client->heard > client->timeout) {
        GW_REMOTE_SAY(&client->trouble, "it timed out, with no word for %u ms",
                      (unsigned)(client->timeout * 1e3));
        gw_connection_give_up(client, GW_TIMED_OUT);
    }
}
