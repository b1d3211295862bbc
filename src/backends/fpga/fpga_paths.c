/* Batches of paths. The host answers what needs no search, and deals the rest out to idle units,
 * oldest first. It has no thread, so that happens whenever any batch is submitted or polled. */
#include "backends/fpga/card.h"
#include "core/base/array.h"
#include "core/path/batch.h"
#include "core/path/query.h"

typedef struct query_record {
    gw_status status; /* GW_PENDING where it takes a search */
    bool dealt;       /* a unit has it, or has answered it */
    card_answer answer;
    size_t route_at; /* among the batch's `routes` */
} query_record;

struct gw_card_batch {
    gw_card_batch *older, *newer; /* while any query is unanswered */
    const gw_request *request;
    gw_card_run run; /* its words for the grid and the unit. Batches with the same share runs */
    gw_buffer records;
    GW_LIST(gw_point) routes;
    size_t unanswered, undealt;
    size_t next;      /* no query before it is undealt */
    gw_status status; /* of a batch that has failed by itself */
    gw_message why;
};

static query_record *record_of(const gw_card_batch *batch, size_t item)
{
    return (query_record *)batch->records.data + item;
}

static void profile_of(const gw_request *request, gw_move_profile *profile)
{
    gw_profile_init(profile, &request->as.paths.map->grid, request->as.paths.options);
}

gw_status gw_card_supports_paths(const gw_card *card, const gw_request *request, gw_message *why)
{
    const gw_map *map = request->as.paths.map;
    GW_TRY(gw_device_takes_paths(map, request->as.paths.options, false, why));
    if (map->grid.width > card->side || map->grid.height > card->side)
        return GW_FAIL(why, GW_UNSUPPORTED,
                       "the map is %u by %u cells, and the card holds %u by %u", map->grid.width,
                       map->grid.height, card->side, card->side);
    gw_move_profile profile;
    profile_of(request, &profile);
    if (profile.most_cost > UINT8_MAX)
        return GW_FAIL(why, GW_UNSUPPORTED, "a cell costs %u, and the card's costs run to 255",
                       profile.most_cost);
    for (size_t i = 0; i < request->count; i++) {
        gw_path_query query;
        gw_query_read(request, i, &query);
        if (query.goal_count > 1)
            return GW_FAIL(why, GW_UNSUPPORTED,
                           "its searches have one goal, and query %llu has several",
                           (unsigned long long)i);
    }
    return GW_OK;
}

static uint32_t place_of(const gw_map *map, uint32_t node)
{
    const gw_point at = gw_point_of(map, node);
    return at.y << 16 | at.x;
}

/* The card has no more to do for a batch. What a unit already has of it runs on, unheeded. */
static void withdraw(gw_card *card, gw_card_batch *batch, gw_status status)
{
    *(batch->older ? &batch->older->newer : &card->oldest) = batch->newer;
    *(batch->newer ? &batch->newer->older : &card->newest) = batch->older;
    for (gw_card_assignment *assigned = card->assignments;
         assigned < card->assignments + GW_CARD_UNITS; assigned++)
        for (uint32_t k = 0; k < assigned->count; k++)
            if (assigned->batches[k] == batch)
                assigned->batches[k] = NULL;
    batch->unanswered = 0;
    batch->status = status;
}

static bool may_join(const gw_card_batch *batch, const gw_card_batch *first)
{
    return batch->undealt &&
           memcmp(batch->run.words, first->run.words, sizeof batch->run.words) == 0;
}

/* One idle unit's share of the queries that can go with those of `first`. */
static size_t share_of(const gw_card_batch *first, size_t idle)
{
    const size_t most = idle * CARD_MOST_QUERIES;
    size_t undealt = 0;
    for (const gw_card_batch *batch = first; batch && undealt < most; batch = batch->newer)
        undealt += may_join(batch, first) ? batch->undealt : 0;
    return (GW_MIN(undealt, most) + idle - 1) / idle;
}

static void deal_query(gw_card_batch *batch, gw_card_assignment *assigned, card_query *queries)
{
    while (record_of(batch, batch->next)->status != GW_PENDING ||
           record_of(batch, batch->next)->dealt)
        batch->next++;
    record_of(batch, batch->next)->dealt = true;
    batch->undealt--;
    const gw_map *map = batch->request->as.paths.map;
    gw_path_query query;
    gw_query_read(batch->request, batch->next, &query);
    queries[assigned->count] = (card_query){place_of(map, query.start),
                                            place_of(map, query.goals[0]), query.capacity != 0, 0};
    assigned->batches[assigned->count] = batch;
    assigned->items[assigned->count++] = batch->next;
}

/* Starts an idle unit on `share` queries, of `first` and later batches. GW_PENDING while there is
 * no place for their grid. */
static gw_status deal(gw_card *card, uint32_t index, gw_card_batch *first, size_t share)
{
    _Static_assert(CARD_MOST_QUERIES * sizeof(card_answer) <= 4096,
                   "a unit's first buffers hold a run's");
    gw_card_unit *unit = &card->units[KERNEL_ASTAR][index];
    gw_card_assignment *assigned = &card->assignments[index];
    gw_card_run run = first->run;
    gw_move_profile profile;
    profile_of(first->request, &profile);
    assigned->point_capacity = run.words[ASTAR_point_capacity];
    GW_TRY(gw_card_reserve(card, &unit->own[ASTAR_points], unit, ASTAR_points,
                           assigned->point_capacity * sizeof(uint32_t), &first->why));
    GW_TRY(gw_card_grid_for(card, first->request->as.paths.map, &profile, &assigned->grid,
                            &first->why));
    assigned->grid->readers++;
    for (gw_card_batch *batch = first; assigned->count < share; batch = batch->newer)
        while (assigned->count < share && may_join(batch, first))
            deal_query(batch, assigned, unit->own[ASTAR_queries].host);
    GW_TRY(
        gw_card_send(card, &unit->own[ASTAR_queries], 0, share * sizeof(card_query), &first->why));
    run.buffers[ASTAR_blocks] = &assigned->grid->blocks;
    run.words[ASTAR_count] = assigned->count;
    gw_card_start(card, unit, &run);
    return GW_OK;
}

static void keep_answer(gw_card *card, gw_card_batch *batch, size_t item, card_answer answer,
                        const uint32_t *places, uint32_t points)
{
    *record_of(batch, item) = (query_record){GW_PENDING, true, answer, batch->routes.count};
    const gw_status status = GW_LIST_ROOM(batch->routes, points, &card->allocator, &batch->why);
    for (uint32_t i = 0; i < points && status == GW_OK; i++)
        batch->routes.items[batch->routes.count++] =
            (gw_point){places[i] & 0xFFFF, places[i] >> 16};
    if (status != GW_OK || !--batch->unanswered)
        withdraw(card, batch, status);
}

/* For a query that a run had no room to answer. */
static void take_back(gw_card_batch *batch, size_t item)
{
    record_of(batch, item)->dealt = false;
    batch->undealt++;
    batch->next = GW_MIN(batch->next, item);
}

/* Takes what a run has left. Nothing that the card says is used as an index or a length before it
 * has been checked. */
static gw_status collect(gw_card *card, const gw_card_unit *unit, gw_card_assignment *assigned,
                         gw_message *why)
{
    GW_TRY(gw_card_health(card, why));
    const card_receipt receipt = *gw_card_receipt(unit);
    if (!receipt.done || receipt.done > assigned->count ||
        receipt.points > assigned->point_capacity)
        return gw_card_distrust(card, unit, why);
    GW_TRY(gw_card_fetch(card, &unit->own[ASTAR_answers], receipt.done * sizeof(card_answer), why));
    GW_TRY(gw_card_fetch(card, &unit->own[ASTAR_points], receipt.points * sizeof(uint32_t), why));

    const card_query *queries = unit->own[ASTAR_queries].host;
    const card_answer *answers = unit->own[ASTAR_answers].host;
    const uint32_t *places = unit->own[ASTAR_points].host;
    for (uint32_t k = 0, used = 0; k < receipt.done; k++) {
        const card_answer answer = answers[k];
        const uint32_t points = queries[k].wants_route ? answer.points : 0;
        if (answer.outcome > CARD_QUEUE_FULL || points > receipt.points - used ||
            (answer.outcome == CARD_FOUND && !answer.points))
            return gw_card_distrust(card, unit, why);
        if (assigned->batches[k])
            keep_answer(card, assigned->batches[k], assigned->items[k], answer, places + used,
                        points);
        used += points;
    }
    for (uint32_t k = receipt.done; k < assigned->count; k++)
        if (assigned->batches[k])
            take_back(assigned->batches[k], assigned->items[k]);
    assigned->grid->readers--;
    assigned->grid = NULL;
    assigned->count = 0;
    card->counters.path_accesses += receipt.work;
    card->counters.path_queue_peak = GW_MAX(card->counters.path_queue_peak, receipt.peak);
    card->counters.grid_loads += receipt.loads;
    return GW_OK;
}

static gw_card_batch *first_undealt(const gw_card *card)
{
    gw_card_batch *batch = card->oldest;
    while (batch && !batch->undealt)
        batch = batch->newer;
    return batch;
}

/* Collects the runs that have ended, and starts more. It never waits, and fails only if the card is
 * lost. */
static gw_status advance(gw_card *card, gw_message *why)
{
    GW_TRY(gw_card_health(card, why));
    size_t idle = 0;
    for (uint32_t i = 0; i < card->unit_counts[KERNEL_ASTAR]; i++) {
        gw_card_unit *unit = &card->units[KERNEL_ASTAR][i];
        if (card->assignments[i].grid && !gw_card_is_running(card, unit))
            GW_TRY(collect(card, unit, &card->assignments[i], why));
        idle += !card->assignments[i].grid;
    }
    for (uint32_t i = 0; idle && first_undealt(card); idle--) {
        while (card->assignments[i].grid)
            i++;
        gw_card_batch *first = first_undealt(card);
        const gw_status status = deal(card, i, first, share_of(first, idle));
        GW_TRY(gw_card_health(card, why));
        if (status != GW_OK && status != GW_PENDING)
            withdraw(card, first, status);
    }
    return GW_OK;
}

void gw_card_cancel_paths(gw_card *card, gw_card_batch *batch)
{
    if (batch->unanswered)
        withdraw(card, batch, GW_CANCELLED);
    gw_release(&card->allocator, batch->records.data);
    gw_release(&card->allocator, batch->routes.items);
    gw_release(&card->allocator, batch);
}

static gw_status enqueue(gw_card *card, gw_card_batch *batch, gw_message *why)
{
    const gw_request *request = batch->request;
    const gw_map *map = request->as.paths.map;
    gw_move_profile profile;
    profile_of(request, &profile);
    GW_TRY(gw_precheck_batch(request, &profile, &batch->records, sizeof(query_record),
                             &card->allocator, why));
    for (size_t i = 0; i < request->count; i++)
        batch->undealt += record_of(batch, i)->status == GW_PENDING;
    if (!batch->undealt)
        return GW_OK;
    const uint64_t name = gw_costs_hash(map, &profile);
    const uint32_t capacity = GW_MAX(map->nodes, 1024); /* a run's first route always fits */
    batch->run = (gw_card_run){.words = {[ASTAR_point_capacity] = capacity,
                                         [ASTAR_width] = map->grid.width,
                                         [ASTAR_height] = map->grid.height,
                                         [ASTAR_moves] = map->grid.hex ? CARD_HEX : profile.moves,
                                         [ASTAR_least_cost] = profile.least_cost,
                                         [ASTAR_grid_low] = (uint32_t)name,
                                         [ASTAR_grid_high] = (uint32_t)(name >> 32)}};
    batch->unanswered = batch->undealt;
    batch->older = card->newest;
    *(card->newest ? &card->newest->newer : &card->oldest) = batch;
    card->newest = batch;
    return advance(card, why);
}

gw_status gw_card_submit_paths(gw_card *card, const gw_request *request, gw_card_batch **batch,
                               gw_message *why)
{
    GW_TRY(gw_card_health(card, why));
    *batch = gw_allocate(&card->allocator, sizeof **batch);
    if (!*batch)
        return gw_out_of_memory(why, sizeof **batch, "a batch of paths");
    **batch = (gw_card_batch){.request = request};
    const gw_status status = enqueue(card, *batch, why);
    if (status != GW_OK)
        gw_card_cancel_paths(card, *batch);
    return status;
}

/* Makes ready for the queries that filled the queue. */
static gw_status count_overflows(gw_card *card, const gw_card_batch *batch, gw_message *why)
{
    const gw_request *request = batch->request;
    size_t overflows = 0;
    for (size_t i = 0; i < request->count; i++)
        overflows += record_of(batch, i)->answer.outcome == CARD_QUEUE_FULL;
    card->counters.path_overflows += overflows;
    if (overflows && card->log.write) {
        gw_message said;
        gw_say(&said, "the card's queue filled on %llu of %llu queries, which %s",
               (unsigned long long)overflows, (unsigned long long)request->count,
               card->strict ? "are refused" : "are answered on the CPU");
        card->log.write(card->log.user, GW_LOG_WARNING, said.text);
    }
    return overflows && !card->strict ? gw_workspace_reserve(&card->workspace, &card->allocator,
                                                             request->as.paths.map, why)
                                      : GW_OK;
}

static gw_path_result result_of(const gw_card *card, const gw_card_batch *batch, size_t i)
{
    const gw_request *request = batch->request;
    const query_record *known = record_of(batch, i);
    const card_answer *answer = &known->answer;
    const bool full = answer->outcome == CARD_QUEUE_FULL;
    if (!known->dealt || (full && card->strict))
        return (gw_path_result){.status = full ? GW_UNSUPPORTED : known->status, .end = GW_NO_NODE};
    gw_path_query query;
    gw_query_read(request, i, &query);
    if (full) {
        const gw_map *map = request->as.paths.map;
        gw_query_begin(card->workspace, map, map, request->as.paths.options, &query);
        return gw_query_resume(card->workspace, UINT64_MAX);
    }
    const gw_device_path path = {
        answer->outcome == CARD_FOUND ? answer->cost : GW_UNREACHABLE,
        answer->expanded,
        query.goals[0],
        answer->steps,
        answer->points,
        query.capacity && answer->points ? batch->routes.items + known->route_at : NULL};
    return gw_device_result(request, &query, path);
}

static gw_status deliver(gw_card *card, const gw_card_batch *batch, gw_outcome *outcome)
{
    if (batch->status != GW_OK) {
        *outcome->message = batch->why;
        return batch->status;
    }
    GW_TRY(count_overflows(card, batch, outcome->message));
    for (size_t i = 0; i < batch->request->count; i++)
        gw_result_write(batch->request, i, result_of(card, batch, i), outcome);
    return GW_OK;
}

gw_status gw_card_poll_paths(gw_card *card, gw_card_batch *batch, bool wait, gw_outcome *outcome)
{
    const double began = gw_seconds();
    gw_message unread;
    while (advance(card, &unread) == GW_OK && batch->unanswered) {
        if (!wait)
            return GW_PENDING;
        gw_backoff(gw_seconds() - began);
    }
    const gw_status status =
        batch->unanswered ? gw_card_health(card, outcome->message) : deliver(card, batch, outcome);
    gw_card_cancel_paths(card, batch);
    return status;
}

gw_status gw_card_find_paths(gw_card *card, const gw_request *request, gw_outcome *outcome)
{
    gw_card_batch *batch = NULL;
    GW_TRY(gw_card_submit_paths(card, request, &batch, outcome->message));
    return gw_card_poll_paths(card, batch, true, outcome);
}
