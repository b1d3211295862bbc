#include "pathd/questions.h"

#include "common/clock.h"

#include <string.h>

#define QUESTION(name) GW__WIRE__ASK__QUESTION__##name

#define MOST_ROWS 2048   /* in a Reply */
#define FIRST_ROWS 16384 /* that there is room for, before a list's length is known */

/* A Reply, and room for its columns. */
typedef struct page {
    Gw__Wire__Reply reply;
    uint64_t costs[MOST_ROWS];
    uint32_t nodes[MOST_ROWS], next[MOST_ROWS];
    uint8_t directions[MOST_ROWS];
} page;

/* What every question is asked with. */
typedef struct question_args {
    const time_slice *now;
    job *work;
    const Gw__Wire__Ask *ask;
    gw_context *context;
    const gw_map *map;
    gw_map_info info;
    gw_path_options options;
    page *page;
} question_args;

bool question_keeps_field(const job *work)
{
    const Gw__Wire__Ask *ask = work->body.message;
    return work->kind == JOB_ASK && ask->question == QUESTION(FIELD) && (ask->keep || ask->since);
}

/* The questions whose answer fits in one Reply. */
static gw_status ask_for_value(const question_args *q)
{
    const Gw__Wire__Ask *ask = q->ask;
    const uint32_t *nodes = ask->nodes;
    Gw__Wire__Reply *reply = &q->page->reply;
    uint32_t value = 0;
    size_t valid = 0;
    gw_ray_hit hit = {.size = sizeof hit};
    gw_status status;
    switch (ask->question) {
    case QUESTION(NEAREST_OPEN):
        status = gw_nearest_open(q->context, q->map, &q->options, nodes[0], &value);
        break;
    case QUESTION(NEAREST_REACHABLE):
        status = gw_nearest_reachable(q->context, q->map, &q->options, nodes[0], nodes[1], &value);
        break;
    case QUESTION(CONNECTED):
        status = gw_connected(q->context, q->map, &q->options, nodes[0], nodes[1], &value);
        break;
    case QUESTION(RANDOM_REACHABLE):
        status = gw_random_reachable(q->context, q->map, &q->options, nodes[0], ask->limit,
                                     ask->seed, &value);
        break;
    case QUESTION(PATH_VALIDATE):
        status = gw_path_validate(q->context, q->map, &q->options, nodes, ask->n_nodes, &valid);
        value = (uint32_t)valid;
        break;
    default:
        status = gw_ray_cast(q->context, q->map, &q->options, nodes[0], nodes[1], &hit);
        value = hit.blocked;
        reply->fraction = hit.fraction;
        reply->nodes[reply->n_nodes++] = hit.wall;
        reply->nodes[reply->n_nodes++] = hit.last;
    }
    reply->value = value;
    return status;
}

/* A field of view, or a range. */
static gw_status ask_for_list(const question_args *q)
{
    const Gw__Wire__Ask *ask = q->ask;
    const bool range = ask->question == QUESTION(RANGE);
    const size_t row_size = range ? sizeof(gw_reached) : sizeof(uint32_t);
    const uint32_t radius = ask->limit < GW_ANY_RADIUS ? (uint32_t)ask->limit : GW_ANY_RADIUS;
    scratch *held = q->work->scratch;
    size_t count = q->info.nodes < FIRST_ROWS ? q->info.nodes : FIRST_ROWS;
    gw_status status = GW_BUFFER_TOO_SMALL;
    while (status == GW_BUFFER_TOO_SMALL) {
        if (!scratch_reserve(held, count * row_size))
            return GW_OUT_OF_MEMORY;
        const size_t capacity = held->rows_size / row_size;
        status = range ? gw_range_find(q->context, q->map, &q->options, ask->nodes[0], ask->limit,
                                       held->rows, capacity, &count)
                       : gw_field_of_view(q->context, q->map, &q->options, ask->nodes[0], radius,
                                          held->rows, capacity, &count);
    }
    q->work->rows = (uint32_t)count;
    return status;
}

static void add_cell(const question_args *q, uint32_t row)
{
    const uint32_t *cells = q->work->scratch->rows;
    q->page->nodes[q->page->reply.n_nodes++] = cells[row];
}

static void add_reached(const question_args *q, uint32_t row)
{
    const gw_reached *reached = q->work->scratch->rows;
    Gw__Wire__Reply *reply = &q->page->reply;
    reply->nodes[reply->n_nodes++] = reached[row].node;
    reply->costs[reply->n_costs++] = reached[row].cost;
    reply->next[reply->n_next++] = reached[row].previous;
}

/* The start of a scratch's rows, where they hold a field. The arrays follow. */
typedef struct stored_field {
    gw_field_state state;
    gw_field field, told; /* the second is what the client has, if the field is kept */
    void *memory;
    size_t memory_size;
} stored_field;

#define ROW_BYTES (sizeof(uint64_t) + sizeof(uint32_t) + 1)

static size_t arrays_size(size_t nodes)
{
    return (nodes * ROW_BYTES + 7) / 8 * 8;
}

static gw_field field_at(void *arrays, const gw_map_info *info)
{
    gw_field field = {.size = sizeof field, .capacity = info->nodes, .costs = arrays};
    field.next = (uint32_t *)(field.costs + info->nodes);
    field.directions = info->kind == GW_MAP_GRAPH ? NULL : (uint8_t *)(field.next + info->nodes);
    return field;
}

static bool lay_out_field(const question_args *q, bool kept)
{
    scratch *held = q->work->scratch;
    const size_t arrays = arrays_size(q->info.nodes);
    const size_t memory_size = kept ? gw_field_memory_size(q->map) : 0;
    const size_t size = sizeof(stored_field) + (kept ? 2 : 1) * arrays + memory_size;
    stored_field *stored = held->rows;
    q->work->changes = held->keeper && stored->field.capacity == q->info.nodes &&
                       !stored->field.directions == (q->info.kind == GW_MAP_GRAPH) &&
                       stored->memory_size >= memory_size;
    held->keeper = 0;
    if (q->work->changes)
        return true;
    if (!scratch_reserve(held, size))
        return false;
    stored = held->rows;
    char *start = (char *)(stored + 1);
    *stored =
        (stored_field){.state.size = sizeof stored->state, .field = field_at(start, &q->info)};
    if (kept) {
        stored->told = field_at(start + arrays, &q->info);
        stored->memory = start + 2 * arrays;
        stored->memory_size = memory_size;
        memset(start + arrays, 0, arrays + memory_size);
    }
    return true;
}

/* GW_PENDING where a kept field needs more time slices. */
static gw_status ask_for_field(const question_args *q, stopwatch *clock)
{
    job *work = q->work;
    const bool kept = question_keeps_field(work);
    if (!work->begun && !lay_out_field(q, kept))
        return GW_OUT_OF_MEMORY;
    work->begun = true;
    work->rows = q->info.nodes;
    stored_field *stored = work->scratch->rows;
    gw_field field = stored->field;
    field.goals = q->ask->nodes;
    field.goal_count = q->ask->n_nodes;
    field.limit = q->ask->limit;
    if (!kept)
        return gw_field_find(q->context, q->map, &q->options, &field);
    for (;;) {
        const gw_status status = gw_field_update_sliced(
            q->context, q->map, &q->options, &field, &stored->state,
            STEPS_AT_ONCE + field.goal_count, stored->memory, stored->memory_size);
        if (status != GW_PENDING && status != GW_MAP_CHANGED)
            return status;
        if (!slice_goes_on(q->now, work, clock))
            return GW_PENDING;
    }
}

static void add_node(const question_args *q, uint32_t node)
{
    const stored_field *stored = q->work->scratch->rows;
    const gw_field *field = &stored->field, *told = &stored->told;
    Gw__Wire__Reply *reply = &q->page->reply;
    if (told->costs) {
        if (q->work->changes && told->costs[node] == field->costs[node] &&
            told->next[node] == field->next[node] &&
            (!field->directions || told->directions[node] == field->directions[node]))
            return;
        told->costs[node] = field->costs[node];
        told->next[node] = field->next[node];
        if (field->directions)
            told->directions[node] = field->directions[node];
    }
    if (q->work->changes)
        reply->nodes[reply->n_nodes++] = node;
    if (q->ask->costs)
        reply->costs[reply->n_costs++] = field->costs[node];
    if (q->ask->next)
        reply->next[reply->n_next++] = field->next[node];
    if (q->ask->directions && field->directions)
        reply->directions.data[reply->directions.len++] = field->directions[node];
}

#define ANY_NUMBER UINT32_MAX

static const struct {
    uint32_t nodes; /* that it takes */
    void (*add)(const question_args *q,
                uint32_t row); /* to the page; NULL where there are no rows */
} questions[] = {[QUESTION(NEAREST_OPEN)] = {1, NULL},
                 [QUESTION(NEAREST_REACHABLE)] = {2, NULL},
                 [QUESTION(CONNECTED)] = {2, NULL},
                 [QUESTION(RANDOM_REACHABLE)] = {1, NULL},
                 [QUESTION(PATH_VALIDATE)] = {ANY_NUMBER, NULL},
                 [QUESTION(RAY_CAST)] = {2, NULL},
                 [QUESTION(FIELD_OF_VIEW)] = {1, add_cell},
                 [QUESTION(RANGE)] = {1, add_reached},
                 [QUESTION(FIELD)] = {ANY_NUMBER, add_node}};

static bool is_sound(const question_args *q)
{
    const Gw__Wire__Ask *ask = q->ask;
    const size_t question = (size_t)ask->question;
    if (!question || question >= sizeof questions / sizeof *questions)
        JOB_FAIL(q->work, GW_UNSUPPORTED, "this server does not know that question");
    else if (questions[question].nodes != ANY_NUMBER && questions[question].nodes != ask->n_nodes)
        JOB_FAIL(q->work, GW_INVALID_ARGUMENT, "that question takes %u nodes",
                 questions[question].nodes);
    else if (question == QUESTION(FIELD) && !ask->costs && !ask->directions && !ask->next)
        JOB_FAIL(q->work, GW_INVALID_ARGUMENT, "a field needs costs, directions or next");
    else if (question == QUESTION(FIELD) && ask->directions && q->info.kind == GW_MAP_GRAPH)
        JOB_FAIL(q->work, GW_INVALID_ARGUMENT, "directions are for grids only; use next");
    return !q->work->done;
}

static void work_out(const question_args *q)
{
    job *work = q->work;
    stopwatch clock = stopwatch_start(work);
    const gw_status status = q->ask->question == QUESTION(FIELD) ? ask_for_field(q, &clock)
                             : questions[q->ask->question].add   ? ask_for_list(q)
                                                                 : ask_for_value(q);
    if (status == GW_PENDING)
        return;
    work->begun = work->known = job_succeeded(work, status);
    work->row.search_seconds += clock_seconds() - clock.wall;
    work->row.waypoints = q->info.nodes;
}

/* A time slice sends one page, so that a client which reads slowly holds back the rest. */
static void send_page(const question_args *q)
{
    job *work = q->work;
    Gw__Wire__Reply *reply = &q->page->reply;
    const uint32_t most_seen = work->answered + 64 * MOST_ROWS; /* few rows may have changed */
    while (work->answered < work->rows && work->answered < most_seen &&
           (reply->n_nodes | reply->n_costs | reply->n_next | reply->directions.len) < MOST_ROWS)
        questions[q->ask->question].add(q, work->answered++);
    reply->changes = work->changes;
    reply->more = work->answered < work->rows;
    if (reply->more && work->changes && !reply->n_nodes)
        return;
    reply->search_ns = reply->more ? 0 : (uint64_t)(work->row.search_seconds * 1e9);
    const size_t before = q->now->out->size;
    frame_append(q->now->out, GW__WIRE__FRAME__REPLY, &reply->base);
    work->row.bytes_sent += q->now->out->size - before;
    if (reply->more)
        return;
    work->row.queries = 1;
    work->begun = false;
    work->done = true;
    if (question_keeps_field(work) && q->ask->keep) {
        work->scratch->keeper = work->owner->serial;
        work->scratch->kept_id = work->id;
    }
}

void answer_some(const time_slice *now, job *work)
{
    const Gw__Wire__Ask *ask = work->body.message;
    page room;
    gw__wire__reply__init(&room.reply);
    room.reply.id = work->id;
    room.reply.nodes = room.nodes;
    room.reply.costs = room.costs;
    room.reply.next = room.next;
    room.reply.directions.data = room.directions;
    question_args q = {.now = now,
                       .work = work,
                       .ask = ask,
                       .context = work->scratch->context,
                       .map = work->map->kept.map,
                       .info = info_of(work->map->kept.map),
                       .options = options_of(ask->options),
                       .page = &room};
    if (!work->known && is_sound(&q) &&
        options_add_layer(&q.options, ask->options, work, q.info.nodes))
        work_out(&q);
    if (work->known)
        send_page(&q);
}
