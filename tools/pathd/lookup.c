#include "pathd/lookup.h"

#include "common/clock.h"
#include "pathd/memory.h"
#include "pathd/pool.h"
#include "pathd/replies.h"
#include "pathd/work.h"

#include <string.h>

/* Seconds for which others wait on a supplier that sends nothing, and on one that sends slowly. */
#define SILENT_SECONDS 1
#define SUPPLY_SECONDS 10

/* Past so many, nobody waits for another. */
#define MOST_CLAIMS 256

/* A map that one client is expected to supply, so that the others need not. */
typedef struct claim {
    struct claim *next;
    uint8_t name[GW_MAP_NAME_SIZE];
    session *supplier; /* NULL once it is over */
    uint64_t id;       /* of its request that lacked the map, or that makes it */
    double since, heard;
    job *waiting;
} claim;

static void wait_in(job **list, job *work)
{
    work->next = *list;
    *list = work;
}

/* Returns whether the job now waits for another client to supply this map. If not, its own is
 * expected to. */
static bool wait_or_claim(server *self, job *work, const uint8_t *name)
{
    size_t count = 0;
    for (claim *other = self->claims; other; other = other->next, count++) {
        if (!other->supplier || memcmp(other->name, name, sizeof other->name) != 0)
            continue;
        /* A Delta makes the map sooner than an upload that has not yet come. */
        if (other->supplier == work->owner ||
            (work->kind == JOB_DELTA && !other->supplier->behind_map))
            return false;
        wait_in(&other->waiting, work);
        return true;
    }
    claim *made = count < MOST_CLAIMS ? memory_zeroed(sizeof *made) : NULL;
    if (made) {
        const double now = clock_seconds();
        *made = (claim){self->claims, {0}, work->owner, work->id, now, now, NULL};
        memcpy(made->name, name, sizeof made->name);
        self->claims = made;
    }
    return false;
}

/* Takes a map out of a session's list, and returns whether it was there. */
static bool unlist_use(session *client, const cached_map *entry)
{
    size_t at = 0;
    while (at < SESSION_MAPS && client->maps[at] != (uint32_t)entry->serial)
        at++;
    if (at == SESSION_MAPS)
        return false;
    memmove(client->maps + at, client->maps + at + 1,
            (SESSION_MAPS - 1 - at) * sizeof *client->maps);
    client->maps[SESSION_MAPS - 1] = 0;
    return true;
}

/* A user that hangs up stays counted, and so may one that shares more maps than it remembers. That
 * only leaves the map to expire or to be evicted. */
static void note_use(session *client, cached_map *entry)
{
    if (client->maps[0] == (uint32_t)entry->serial)
        return;
    if (!unlist_use(client, entry) && entry->first_user != client->serial && !entry->users++)
        entry->first_user = client->serial;
    memmove(client->maps + 1, client->maps, (SESSION_MAPS - 1) * sizeof *client->maps);
    client->maps[0] = (uint32_t)entry->serial;
}

static void retire(cache *maps, const cached_map *live, uint32_t form, bool to_spare)
{
    cached_map *prepared = cache_hold(maps, live->name, form);
    if (!prepared)
        return;
    cached_map *older = cache_hold(maps, live->origin, SPARE_FORM(live->line, form));
    if (older)
        cache_unlist(maps, older);
    cache_release(maps, older);
    prepared->uploaded = false;
    cache_rename(maps, prepared, live->origin, SPARE_FORM(live->line, form));
    if (!to_spare)
        cache_unlist(maps, prepared);
    cache_release(maps, prepared);
}

/* The client has moved on from a live map that is held. If it was the last user, the map is stale:
 * it is unlisted, and its preparations become spares if its line goes on. Returns whether nobody
 * else can see it. */
static bool move_on(session *client, cached_map *entry, bool by_delta)
{
    cache *maps = &client->server->maps;
    entry->users -= unlist_use(client, entry) || entry->first_user == client->serial;
    if (entry->first_user == client->serial)
        entry->first_user = 0;
    if (entry->users || entry->uploaded)
        return false;
    for (uint32_t form = LIVE + 1; form < FORMS; form++)
        retire(maps, entry, form, by_delta);
    return cache_unlist(maps, entry);
}

static void fail_as_unknown(server *self, job *work)
{
    self->counted.unknown_maps++;
    work->reason = GW__WIRE__FAILURE__REASON__UNKNOWN_MAP;
    JOB_FAIL(work, GW_OUT_OF_RANGE, "the server does not have that map");
}

/* The line's spare, or else its origin as it was prepared; or NULL. It may be yet to be made. */
static cached_map *hold_donor(cache *maps, const cached_map *live, uint32_t form)
{
    cached_map *donor = cache_hold(maps, live->origin, SPARE_FORM(live->line, form));
    if (!donor)
        donor = cache_hold(maps, live->origin, form);
    if (!donor || donor->form != form || !donor->kept.worn)
        return donor;
    cache_release(maps, donor); /* a copy of it would be prepared afresh */
    return NULL;
}

/* Moves the job's hold from the live map to a prepared one that is yet to be made. The preparation
 * outlives the requests that first asked for it, so that they can ask again. */
static void start_preparation(server *self, job *work, cached_map *donor)
{
    cached_map *entry = cache_add(&self->maps, work->wanted, work->form);
    job *preparation = entry ? job_create(self, NULL, JOB_PREPARE, 0) : NULL;
    if (!preparation) {
        if (entry)
            cache_unlist(&self->maps, entry);
        cache_release(&self->maps, entry);
        cache_release(&self->maps, donor);
        work->reason = BUSY;
        JOB_STARVE(work);
        return;
    }
    entry->uploaded = work->map->uploaded;
    preparation->map = work->map;
    preparation->target = entry;
    preparation->form = work->form;
    preparation->takes_donor =
        donor && donor->form != work->form && cache_unlist(&self->maps, donor);
    if (donor && !preparation->takes_donor && donor->kept.worn)
        cache_release(&self->maps, donor);
    else
        preparation->donor = donor;
    self->counted.repairs += preparation->donor != NULL;
    work->map = cache_hold(&self->maps, work->wanted, work->form);
    self->counted.preparations++;
    pool_add(self->workers, &self->preparations, preparation);
}

/* These two return whether the job waits. Otherwise it has its map, or is done. */

static bool look_up_map(server *self, job *work)
{
    work->map = cache_hold(&self->maps, work->wanted, LIVE);
    if (work->map)
        note_use(work->owner, work->map);
    cached_map *prepared = work->form ? cache_hold(&self->maps, work->wanted, work->form) : NULL;
    if (prepared) {
        cache_release(&self->maps, work->map);
        work->map = prepared;
    } else if (work->map && work->form) {
        cached_map *donor = hold_donor(&self->maps, work->map, work->form);
        if (donor && !donor->kept.map) { /* it looks again when that is made */
            wait_in(&donor->waiting, work);
            cache_release(&self->maps, donor);
            cache_release(&self->maps, work->map);
            work->map = NULL;
            return true;
        }
        start_preparation(self, work, donor);
    } else if (!work->map) {
        if (wait_or_claim(self, work, work->wanted))
            return true;
        fail_as_unknown(self, work);
    }
    if (work->done || work->map->kept.map)
        return false;
    wait_in(&work->map->waiting, work);
    return true;
}

/* A client that comes back to a map by edits is likely to leave it again. So it no longer counts as
 * uploaded, which would cost a copy each time. */
static bool look_up_parent(server *self, job *work)
{
    const Gw__Wire__Delta *delta = work->body.message;
    const bool named = delta->child.len == GW_MAP_NAME_SIZE;
    cached_map *child = named ? cache_hold(&self->maps, delta->child.data, LIVE) : NULL;
    work->map = cache_hold(&self->maps, work->wanted, LIVE);
    if (child) {
        work->target = child;
        work->done = true;
        memcpy(work->name, child->name, sizeof work->name);
        if (work->map && work->map != child) {
            child->uploaded = false;
            (void)move_on(work->owner, work->map, true);
        }
        note_use(work->owner, child);
    } else if (!work->map) {
        fail_as_unknown(self, work);
    } else if (named && wait_or_claim(self, work, delta->child.data)) {
        cache_release(&self->maps, work->map);
        work->map = NULL;
        return true;
    } else {
        work->takes_map = move_on(work->owner, work->map, true);
        self->counted.deltas++;
    }
    return false;
}

static void route(server *self, job *work, bool may_be_brief)
{
    session *client = work->owner;
    if (!work->done && !work->map &&
        (work->kind == JOB_DELTA ? look_up_parent : look_up_map)(self, work))
        return;
    if (work->done || (may_be_brief && work_briefly(self, work, &client->out)))
        job_end(self, work);
    else
        pool_add(self->workers, &client->queue, work);
}

void lookup_begin(server *self, job *work)
{
    const session *client = work->owner;
    route(self, work, work->kind == JOB_FIND && client->job_count == 1 && !client->more_waits);
}

/* Routes the jobs of a list that nothing else points to, oldest first. */
static void wake(server *self, job *newest)
{
    job *oldest = NULL;
    for (job *next; newest; newest = next) {
        next = newest->next;
        wait_in(&oldest, newest);
    }
    for (job *work = oldest, *next; work; work = next) {
        session *owner = work->owner;
        next = work->next;
        (void)job_must_stop(work, clock_seconds());
        route(self, work, false);
        owner->on_progress(owner);
    }
}

/* Those who waited find the map, or one of them becomes its supplier. */
static void end_claims(server *self)
{
    claim *over = NULL;
    for (claim **link = &self->claims, *one; (one = *link);) {
        if (one->supplier) {
            link = &one->next;
        } else {
            *link = one->next;
            one->next = over;
            over = one;
        }
    }
    for (claim *next; over; over = next) {
        next = over->next;
        wake(self, over->waiting);
        memory_free(over);
    }
}

void lookup_decline(session *client, uint64_t id)
{
    for (claim *one = client->server->claims; one; one = one->next)
        if (one->supplier == client && one->id == id)
            one->supplier = NULL;
}

void lookup_forget(session *client)
{
    for (claim *one = client->server->claims; one; one = one->next)
        if (one->supplier == client)
            one->supplier = NULL;
}

void lookup_sweep(server *self, double now)
{
    job *unwanted = NULL;
    for (job *preparation = self->preparing; preparation; preparation = preparation->older)
        jobs_move_unwanted(&preparation->target->waiting, &unwanted, now);
    for (claim *one = self->claims; one; one = one->next) {
        jobs_move_unwanted(&one->waiting, &unwanted, now);
        if (one->supplier && (one->supplier->sending || one->supplier->behind_map))
            one->heard = now;
        if (now - one->heard > SILENT_SECONDS || now - one->since > SUPPLY_SECONDS)
            one->supplier = NULL;
    }
    wake(self, unwanted);
    end_claims(self);
}

/* The cache may be full of maps that are in use, which will pass; or too small, which will not. */
static bool store(server *self, job *work, cached_map *entry)
{
    if (cache_fill(&self->maps, entry, &work->made))
        return true;
    work->reason = kept_map_bytes(&work->made) > self->maps.limit ? REFUSED : BUSY;
    JOB_FAIL(work, GW_LIMIT_EXCEEDED, "the map does not fit in the server's cache");
    return false;
}

/* Those that waited go to their queues, or share the failure. */
static void end_preparation(server *self, job *preparation)
{
    cached_map *entry = preparation->target;
    job *waiting = entry->waiting;
    entry->waiting = NULL;
    cache_release(&self->maps, preparation->donor); /* if it has been used up, it makes room */
    preparation->donor = NULL;
    if (preparation->failure != GW_OK || !store(self, preparation, entry)) {
        cache_unlist(&self->maps, entry);
        for (job *work = waiting; work; work = work->next) {
            work->reason = preparation->reason;
            JOB_FAIL(work, preparation->failure, "preparing the map: %.200s",
                     preparation->why.text);
        }
    }
    job_free(self, preparation);
    wake(self, waiting);
}

static void drop_replaced(server *self, job *work)
{
    const Gw__Wire__Upload *upload = work->body.message;
    cached_map *past = upload->replaces.len == GW_MAP_NAME_SIZE &&
                               memcmp(upload->replaces.data, work->name, sizeof work->name) != 0
                           ? cache_hold(&self->maps, upload->replaces.data, LIVE)
                           : NULL;
    if (past)
        (void)move_on(work->owner, past, false);
    cache_release(&self->maps, past);
}

static void keep_map(server *self, job *work)
{
    uint8_t origin[GW_MAP_NAME_SIZE];
    const uint64_t line = work->map && !work->map->uploaded ? work->map->line : 0;
    memcpy(origin, work->map ? work->map->origin : work->name, sizeof origin);
    cache_release(&self->maps, work->map); /* if it has been used up, it makes room */
    work->map = NULL;
    const Gw__Wire__Upload *upload = work->kind == JOB_UPLOAD ? work->body.message : NULL;
    if (upload)
        drop_replaced(self, work);
    cached_map *entry = work->target = cache_hold(&self->maps, work->name, LIVE);
    if (!entry) {
        entry = work->target = cache_add(&self->maps, work->name, LIVE);
        if (!entry) {
            work->reason = BUSY;
            JOB_STARVE(work);
            return;
        }
        if (!store(self, work, entry))
            cache_unlist(&self->maps, entry);
        entry->uploaded = upload && !upload->replaces.len;
        entry->line = line ? line : entry->line;
        memcpy(entry->origin, origin, sizeof origin);
    }
    note_use(work->owner, entry);
}

static void end_map(server *self, job *work)
{
    if (work->failure == GW_OK)
        keep_map(self, work);
    for (claim *one = self->claims; one; one = one->next)
        if (work->failure == GW_OK ? memcmp(one->name, work->name, sizeof one->name) == 0 ||
                                         (one->supplier == work->owner && one->id == work->id)
                                   : one->supplier == work->owner)
            one->supplier = NULL;
    job_end(self, work);
    end_claims(self);
}

void lookup_end(server *self, job *work)
{
    if (work->kind == JOB_PREPARE)
        end_preparation(self, work);
    else if (work->kind == JOB_UPLOAD || work->kind == JOB_DELTA)
        end_map(self, work);
    else
        job_end(self, work);
}
