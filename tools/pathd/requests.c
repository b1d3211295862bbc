#include "pathd/requests.h"

#include "common/clock.h"
#include "pathd/lookup.h"
#include "pathd/memory.h"
#include "pathd/pool.h"
#include "pathd/replies.h"
#include "pathd/scratch.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

/* Seconds for which scratch is kept at rest. */
#define SCRATCH_SECONDS 60

bool requests_open(server *self, uv_loop_t *loop)
{
    self->maps.limit = self->limits.cache_mb * MIB;
    memory_start(self->limits.counted_bytes, server_reclaim, self);
    return sodium_init() >= 0 && !uv_mutex_init(&self->maps.mutex) &&
           !uv_mutex_init(&self->scratch.mutex) &&
           pool_open(self->workers, loop, self, requests_collect);
}

void requests_forget(server *self)
{
    lookup_sweep(self, INFINITY);
    scratches_expire(&self->scratch, INFINITY);
    while (cache_evict(&self->maps))
        continue;
}

/* Hashes are compared, so that the time tells nothing of the token, not even its length. */
static bool is_token(const char *given, const char *token)
{
    uint8_t hashes[2][crypto_generichash_BYTES];
    crypto_generichash(hashes[0], sizeof *hashes, (const uint8_t *)given, strlen(given), NULL, 0);
    crypto_generichash(hashes[1], sizeof *hashes, (const uint8_t *)token, strlen(token), NULL, 0);
    return !token[0] || sodium_memcmp(hashes[0], hashes[1], sizeof *hashes) == 0;
}

static void take_hello(session *client, const Gw__Wire__Hello *hello)
{
    const settings *limits = &client->server->limits;
    if (!is_token(hello->token, limits->token)) {
        session_refuse(client, REFUSED, GW_INVALID_ARGUMENT,
                       hello->token[0] ? "the token is wrong"
                                       : "the server needs a token, and none was given");
    } else if (!hello->version) {
        session_refuse(client, REFUSED, GW_UNSUPPORTED, "Hello has no version");
    } else {
        Gw__Wire__Welcome welcome = GW__WIRE__WELCOME__INIT;
        welcome.version = hello->version < GW_REMOTE_VERSION ? hello->version : GW_REMOTE_VERSION;
        welcome.max_nodes = (uint32_t)limits->max_nodes;
        welcome.max_frame = (uint32_t)(limits->max_frame_mb * MIB);
        welcome.results_version = gw_results_version();
        frame_append(&client->out, GW__WIRE__FRAME__WELCOME, &welcome.base);
        client->greeted = true;
        client->working_ms = hello->working_ms;
        client->active = clock_seconds();
    }
}

/* The worker that next sees the job ends it. */
static void take_cancel(session *client, const Gw__Wire__Cancel *cancel)
{
    job *work = client->jobs;
    while (work && ((work->kind != JOB_FIND && work->kind != JOB_ASK) || work->id != cancel->id))
        work = work->older;
    if (work)
        atomic_store(&work->cancelled, true);
    else
        lookup_decline(client, cancel->id);
}

static void refuse_bad_options(job *work, const Gw__Wire__Options *options)
{
    if (options && options->n_costs && options->n_costs != GW_TERRAINS)
        JOB_FAIL(work, GW_INVALID_ARGUMENT, "options have no costs or 256");
}

/* NULL if it is sound. */
static const char *fault_in(const Gw__Wire__Find *find)
{
    if (find->n_points && (find->n_points % 6 || find->n_starts || find->prepared_moves ||
                           (find->n_buffers && find->n_buffers != queries_in(find))))
        return "a Find on a mesh has six numbers for each query, and no starts or moves";
    if (find->n_points)
        return NULL;
    uint64_t goals = find->n_goal_counts ? 0 : find->n_starts;
    for (size_t i = 0; i < find->n_goal_counts; i++)
        goals += find->goal_counts[i];
    if (!find->n_starts || !find->n_goals)
        return "a Find needs a start and a goal";
    if ((find->n_goal_counts && find->n_goal_counts != find->n_starts) ||
        (find->n_buffers && find->n_buffers != find->n_starts) || goals != find->n_goals)
        return "a Find's starts, goal_counts, goals and buffers do not agree in number";
    return find->prepared && find->prepared_moves > GW_MOVES_8_ALWAYS
               ? "prepared_moves is not a GW_MOVES_ value"
               : NULL;
}

/* These three check a job's request, and return the name of its map. */

static ProtobufCBinaryData take_find(job *work)
{
    const Gw__Wire__Find *find = work->body.message;
    work->id = find->id;
    work->form = find->prepared ? 1 + find->prepared_moves : LIVE;
    job_set_deadline(work, find->deadline_ms);
    const char *fault = fault_in(find);
    if (queries_in(find) > MAX_QUERIES)
        JOB_FAIL(work, GW_LIMIT_EXCEEDED, "a Find has at most %d queries", MAX_QUERIES);
    else if (fault)
        JOB_FAIL(work, GW_INVALID_ARGUMENT, "%s", fault);
    else
        refuse_bad_options(work, find->options);
    return find->map;
}

static ProtobufCBinaryData take_ask(job *work)
{
    const Gw__Wire__Ask *ask = work->body.message;
    work->id = ask->id;
    job_set_deadline(work, ask->deadline_ms);
    refuse_bad_options(work, ask->options);
    return ask->map;
}

static ProtobufCBinaryData take_delta(job *work)
{
    const Gw__Wire__Delta *delta = work->body.message;
    work->id = delta->id;
    work->owner->behind_map = true;
    return delta->parent;
}

void refuse_for_memory(session *client)
{
    session_refuse(client, BUSY, GW_OUT_OF_MEMORY, "the server is out of memory");
}

/* These can be large, so a worker decodes them. */
static void take_whole_map(session *client, job_kind kind, frame_header header, const uint8_t *data)
{
    server *self = client->server;
    job *work = job_create(self, client, kind, header.length);
    if (!work) {
        refuse_for_memory(client);
        return;
    }
    work->row.bytes_received = FRAME_HEADER + header.length;
    bytes_append(&work->raw, data, header.length);
    if (work->raw.failed)
        refuse_for_memory(client); /* which cancels it */
    self->counted.uploads += kind == JOB_UPLOAD;
    client->behind_map = kind == JOB_UPLOAD;
    pool_add(self->workers, &client->queue, work);
}

static void take_decoded(session *client, frame_header header, frame_body *body, double began)
{
    if (header.type == GW__WIRE__FRAME__HELLO) {
        take_hello(client, body->message);
        return;
    }
    if (header.type == GW__WIRE__FRAME__CANCEL) {
        take_cancel(client, body->message);
        return;
    }
    const job_kind kind = header.type == GW__WIRE__FRAME__FIND  ? JOB_FIND
                          : header.type == GW__WIRE__FRAME__ASK ? JOB_ASK
                                                                : JOB_DELTA;
    job *work = job_create(client->server, client, kind, body->bytes);
    if (!work) {
        refuse_for_memory(client);
        return;
    }
    work->body = *body;
    *body = (frame_body){0};
    work->row.bytes_received = FRAME_HEADER + header.length;
    work->row.decode_seconds = work->arrived - began;
    work->arrived = began;
    const ProtobufCBinaryData name = kind == JOB_FIND  ? take_find(work)
                                     : kind == JOB_ASK ? take_ask(work)
                                                       : take_delta(work);
    work->wanted = name.data;
    if (!work->done && name.len != GW_MAP_NAME_SIZE)
        JOB_FAIL(work, GW_INVALID_ARGUMENT, "a map's name is %d bytes", GW_MAP_NAME_SIZE);
    lookup_begin(client->server, work);
}

void request_take(session *client, frame_header header, const uint8_t *data)
{
    const uint32_t type = header.type;
    const ProtobufCMessageDescriptor *kind =
        type == GW__WIRE__FRAME__FIND     ? &gw__wire__find__descriptor
        : type == GW__WIRE__FRAME__ASK    ? &gw__wire__ask__descriptor
        : type == GW__WIRE__FRAME__CANCEL ? &gw__wire__cancel__descriptor
        : type == GW__WIRE__FRAME__DELTA  ? &gw__wire__delta__descriptor
        : type == GW__WIRE__FRAME__HELLO  ? &gw__wire__hello__descriptor
                                          : NULL;
    const double began = clock_seconds();
    frame_body body = {0};
    if (client->greeted == (type == GW__WIRE__FRAME__HELLO))
        session_refuse(client, REFUSED, GW_BAD_FORMAT, "Hello must come first, and once");
    else if (type == GW__WIRE__FRAME__UPLOAD || type == GW__WIRE__FRAME__SOLVE)
        take_whole_map(client, type == GW__WIRE__FRAME__UPLOAD ? JOB_UPLOAD : JOB_SOLVE, header,
                       data);
    else if (!kind)
        session_refuse(client, REFUSED, GW_UNSUPPORTED,
                       "this server does not know that type of frame");
    else if (frame_decode(&body, kind, data, header.length, DECODED_BYTES(header.length)))
        take_decoded(client, header, &body, began);
    else if (body.starved)
        refuse_for_memory(client);
    else
        session_refuse(client, REFUSED, GW_BAD_FORMAT, "a frame is damaged");
    frame_body_free(&body);
}

void requests_sweep(server *self, double now)
{
    lookup_sweep(self, now);
    scratches_expire(&self->scratch, now - SCRATCH_SECONDS);
    if (now - self->expired > self->limits.idle_seconds / 4) {
        self->expired = now;
        cache_expire(&self->maps, now - self->limits.idle_seconds);
    }
}

static void take_output(session *owner, byte_buffer *out)
{
    if (owner->refused)
        return;
    if (!owner->out.data && !owner->out.failed) {
        owner->out = *out;
        *out = (byte_buffer){0};
        return;
    }
    bytes_append(&owner->out, out->data, out->size);
    owner->out.failed |= out->failed;
}

void requests_collect(uv_async_t *news)
{
    server *self = news->data;
    for (turn *over = pool_take_turns(self->workers), *later; over; over = later) {
        session *owner = over->queue == &self->preparations
                             ? NULL
                             : (session *)(void *)((char *)over->queue - offsetof(session, queue));
        if (owner)
            take_output(owner, &over->out);
        for (job *work = over->jobs, *next; work; work = next) {
            next = work->next;
            lookup_end(self, work);
        }
        pool_end_turn(self->workers, over->queue);
        if (owner)
            owner->on_progress(owner);
        later = over->next;
        bytes_free(&over->out);
        free(over);
    }
}
