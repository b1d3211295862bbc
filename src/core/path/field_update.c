/* Updating a field: whether the caller's state can be built on, and how far to repair. */
#include "core/path/field.h"
#include "core/path/field_repair.h"
#include "core/path/path_options.h"
#include "core/path/query.h"

/* A step of a repair takes several times as long as a node of a fill, so a repair that does not
 * pause gives up at a share of the nodes. */
#define NODES_A_STEP 16
#define LEAST_STEPS 256

/* The nodes, spread over the map, at which the arrays are checked for having been overwritten. */
#define SAMPLES 32

/* A state's `internal`. */
typedef struct bookmark {
    gw_repair_progress progress;
    gw_map_version seen; /* the map at the last call */
    uint64_t seal;       /* a hash of the question, the rest of the state and the samples */
} bookmark;

_Static_assert(sizeof(bookmark) <= sizeof(((gw_field_state *)0)->internal), "it must fit");

typedef struct update {
    gw_path_options options;
    gw_field_state state;
    uint64_t question;
    uint64_t seal; /* of the state that was given; 0 unless it can be built on */
    gw_repair repair;
} update;

static uint64_t add_to_hash(uint64_t hash, uint64_t value)
{
    return gw_mix(hash + value + 1);
}

static uint64_t hash_layer(const uint8_t *layer, uint32_t nodes)
{
    uint64_t hash = 0;
    uint32_t node = 0;
    for (; nodes - node >= 8; node += 8) /* a sum, so that no word waits for the last */
        hash += gw_mix(gw_load_le64(layer + node) ^ gw_mix(node));
    for (; node < nodes; node++)
        hash = add_to_hash(hash, layer[node]);
    return hash;
}

/* All but the map's contents that the field depends on. Slices follow the layer's by a copy. */
static uint64_t hash_question(const gw_repair *repair, bool sliced)
{
    const gw_field *field = &repair->field;
    uint64_t hash = add_to_hash(repair->map->nodes,
                                (uint64_t)repair->profile.moves << 32 | repair->profile.size << 2 |
                                    (field->directions ? 2U : 0U) | (field->next ? 1U : 0U));
    hash = add_to_hash(add_to_hash(hash, field->limit), gw_repair_link_room(repair->map));
    if (repair->layer)
        hash = add_to_hash(add_to_hash(hash, repair->profile.layer.weight),
                           sliced ? 0 : hash_layer(repair->layer, repair->map->nodes));
    for (size_t terrain = 0; repair->profile.costs && terrain < GW_TERRAINS; terrain += 2)
        hash = add_to_hash(hash, (uint64_t)repair->profile.costs[terrain] << 32 |
                                     repair->profile.costs[terrain + 1]);
    for (size_t i = 0; i < field->goal_count; i++)
        hash = add_to_hash(hash, field->goals[i]);
    return hash;
}

static uint64_t add_sample(uint64_t hash, const gw_field *field, uint32_t node)
{
    const uint64_t direction = field->directions ? field->directions[node] : 0;
    return add_to_hash(add_to_hash(hash, field->costs[node]),
                       direction << 32 | (field->next ? field->next[node] : 0));
}

/* Never 0. */
static uint64_t seal_of(const update *self, const bookmark *mark)
{
    const gw_field *field = &self->repair.field;
    const gw_repair_progress *progress = &mark->progress;
    const uint64_t words[] = {
        self->state.steps,  progress->noted.revision, progress->noted.fingerprint,
        progress->phase,    progress->cleared,        progress->queued,
        progress->compared, mark->seen.revision,      mark->seen.fingerprint};
    uint64_t hash = self->question;
    for (size_t i = 0; i < GW_COUNT_OF(words); i++)
        hash = add_to_hash(hash, words[i]);
    const uint64_t written = GW_MIN(progress->cleared, self->repair.map->nodes);
    for (uint64_t i = 0; written && i < SAMPLES; i++)
        hash = add_sample(hash, field, (uint32_t)(gw_mix(i) % written));
    for (size_t i = 0; i < GW_MIN(field->goal_count, SAMPLES); i++)
        if (field->goals[i] < written)
            hash = add_sample(hash, field, field->goals[i]);
    return hash | 1;
}

static gw_map_version present(const gw_map *map)
{
    return gw_map_version_at(map, map->journal.edits);
}

/* Takes up the state's progress, and returns its seal; or 0 if it does not lead to this field. */
static uint64_t take_up(update *self)
{
    const gw_map *map = self->repair.map;
    bookmark mark;
    memcpy(&mark, self->state.internal, sizeof mark);
    if (mark.seal != seal_of(self, &mark))
        return 0;
    gw_repair_progress *progress = &self->repair.progress;
    *progress = mark.progress;
    /* Edits that were undone, or a map that was loaded again, leave nothing to take in. */
    if (progress->phase >= GW_REPAIR_SETTLING && progress->noted.fingerprint == map->fingerprint) {
        progress->noted = present(map);
        return mark.seal;
    }
    /* Settling reads no edits, so it outlasts the journal. */
    const bool has_edits =
        progress->phase == GW_REPAIR_SETTLING || gw_map_follows(map, progress->noted);
    return has_edits && gw_map_follows(map, mark.seen) ? mark.seal : 0;
}

static gw_status begin(update *self, const gw_map *map, const gw_path_options *options,
                       const gw_field *given_field, const gw_field_state *state, bool sliced,
                       gw_message *why)
{
    gw_field field;
    GW_TRY(gw_import_unit_options(&self->options, options, map, why));
    GW_TRY(gw_import_field(&field, given_field, map, why));
    if (!field.costs || (!field.next && !gw_map_has_cells(map)))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "field.%s is NULL, but an update builds on it",
                       field.costs ? "next" : "costs");
    GW_TRY(gw_import(&self->state, sizeof self->state, GW_SIZE_THROUGH(gw_field_state, internal),
                     state, "state", why));
    gw_repair_init(&self->repair, map, &self->options, &field);
    size_t blocked = 0;
    while (!gw_unit_fits(map, &self->repair.profile, field.goals[blocked]))
        if (++blocked == field.goal_count)
            return GW_FAIL(why, GW_GOAL_BLOCKED, "every goal is blocked");
    self->question = hash_question(&self->repair, sliced);
    self->seal = take_up(self);
    return GW_OK;
}

static bool run(update *self, uint64_t steps)
{
    self->repair.steps_left = steps;
    const bool ended = gw_repair_run(&self->repair);
    self->state.steps += steps - self->repair.steps_left;
    return ended;
}

/* Writes the caller's state, and returns its seal. */
static uint64_t end(update *self, gw_field_state *state)
{
    bookmark mark = {self->repair.progress, present(self->repair.map), 0};
    mark.seal = seal_of(self, &mark);
    memcpy(self->state.internal, &mark, sizeof mark);
    if (mark.progress.phase == GW_REPAIR_DONE)
        self->state.revision = mark.progress.noted.revision;
    gw_export(state, state->size, &self->state, sizeof self->state);
    return mark.seal;
}

static gw_status update_field(gw_context *context, const gw_map *map,
                              const gw_path_options *options, const gw_field *field,
                              gw_field_state *state)
{
    gw_message *why = &context->message;
    update self;
    GW_TRY(begin(&self, map, options, field, state, false, why));
    gw_engine *engine = context->cpu;
    gw_path_workspace *workspace;
    GW_TRY(gw_own_workspace(engine, map, &workspace, why));
    gw_repair *repair = &self.repair;
    repair->heap = workspace->heap;
    if (!self.seal || repair->progress.phase != GW_REPAIR_DONE ||
        !run(&self, GW_MAX(map->nodes / NODES_A_STEP, LEAST_STEPS))) {
        GW_TRY(gw_field_fill(engine, map, &self.options, &repair->field, why));
        repair->progress = (gw_repair_progress){
            .noted = present(map), .phase = GW_REPAIR_DONE, .cleared = map->nodes};
        self.state.steps += map->nodes;
    }
    end(&self, state);
    return GW_OK;
}

gw_status gw_field_update(gw_context *context, const gw_map *map, const gw_path_options *options,
                          const gw_field *field, gw_field_state *state)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, update_field(context, map, options, field, state));
}

/* Returns the place for the seal of the state that the memory belongs with. */
static uint64_t *lay_out(gw_repair *repair, gw_bump *bump)
{
    uint64_t *seal = gw_bump_alloc(bump, 1, sizeof *seal);
    gw_repair_lay_out(repair, bump);
    return seal;
}

static uint64_t memory_needed(const gw_map *map)
{
    gw_bump sizing = {0};
    lay_out(&(gw_repair){.map = map}, &sizing);
    return sizing.bytes;
}

size_t gw_field_memory_size(const gw_map *map)
{
    return map ? (size_t)GW_MIN(memory_needed(map), SIZE_MAX) : 0;
}

static gw_status check_slice(const gw_map *map, uint64_t slice, const void *memory,
                             size_t memory_size, gw_message *why)
{
    if (!slice)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "slice is 0; it must be at least 1");
    if (!memory || (uintptr_t)memory % _Alignof(uint64_t))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "memory is %s",
                       memory ? "not aligned as a uint64_t is" : "NULL");
    if (memory_size < memory_needed(map))
        return GW_FAIL(why, GW_BUFFER_TOO_SMALL, "memory_size is %llu, but the map needs %llu",
                       (unsigned long long)memory_size, (unsigned long long)memory_needed(map));
    return GW_OK;
}

gw_status gw_field_update_sliced(gw_context *context, const gw_map *map,
                                 const gw_path_options *options, const gw_field *field,
                                 gw_field_state *state, uint64_t slice, void *memory,
                                 size_t memory_size)
{
    GW_TRY(gw_call_begin(context));
    gw_message *why = &context->message;
    update self;
    GW_TRY(gw_call_end(context, begin(&self, map, options, field, state, true, why)));
    GW_TRY(gw_call_end(context, check_slice(map, slice, memory, memory_size, why)));

    gw_repair_progress *progress = &self.repair.progress;
    uint64_t *seal = lay_out(&self.repair, &(gw_bump){.base = memory});
    if (!self.seal || *seal != self.seal)
        *progress = (gw_repair_progress){.noted = present(map), .phase = GW_REPAIR_CLEARING};
    const bool ended = run(&self, slice);
    *seal = end(&self, state);
    if (!ended)
        return GW_PENDING;
    return progress->noted.revision == map->journal.edits ? GW_OK : GW_MAP_CHANGED;
}
