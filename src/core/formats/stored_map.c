/* A map and its index as bytes. docs/pathfinding.md gives the layout. */
#include "core/formats/stored_file.h"
#include "core/path/prepare/prepare.h"
#include "core/runtime/context.h"

#define NOT_PREPARED UINT32_MAX

/* An index that edits have worn is not stored. No release reads this kind, so each makes its own.
 */
#define TO_BE_PREPARED (UINT32_MAX - 1)

/* In place of an index's kind: a unit's moves, size and costs follow, and then an index for it. */
#define FOR_A_UNIT (UINT32_MAX - 2)
#define UNIT_WORDS 5

#define SHAPE_WORDS (sizeof(gw_index_shape) / 4)

_Static_assert(sizeof(gw_edge) == 16 && sizeof(float) == 4 && SHAPE_WORDS == 6,
               "these are stored as they lie in memory, word by word");

/* A kind of map in a file: three words of sizes, and then the arrays of its contents. */
typedef struct stored_form {
    /* Gives both, with up to SOURCE_ARRAYS arrays. The rest stay empty. */
    void (*list)(const gw_map *map, uint32_t *sizes, gw_index_array *arrays);
    /* Checks a file's sizes against the limits, and gives the bytes of the arrays that they call
     * for: UINT64_MAX if they make no sense. */
    gw_status (*measure)(const uint32_t *sizes, uint64_t *bytes, gw_message *why);
    gw_status (*start)(const gw_allocator *allocator, uint32_t kind, const uint32_t *sizes,
                       gw_map **made, gw_message *why);
} stored_form;

#define SIZE_WORDS 3
#define SOURCE_ARRAYS 4

static void list_grid(const gw_map *map, uint32_t *sizes, gw_index_array *arrays)
{
    sizes[0] = map->grid.width;
    sizes[1] = map->grid.height;
    sizes[2] = map->links.count; /* always 0 in version 1 */
    arrays[0] = (gw_index_array){(void *)map->grid.costs, GW_TERRAINS, 4};
    arrays[1] = (gw_index_array){map->grid.terrain, map->nodes, 1};
    arrays[2] = (gw_index_array){map->links.forward, 4 * (uint64_t)map->links.count, 4};
}

static gw_status measure_grid(const uint32_t *sizes, uint64_t *bytes, gw_message *why)
{
    *bytes = sizes[2] > GW_MAX_LINKS
                 ? UINT64_MAX
                 : GW_TERRAINS * sizeof(uint32_t) + (uint64_t)sizes[0] * sizes[1] +
                       sizes[2] * sizeof(gw_edge);
    return gw_check_grid_size(sizes[0], sizes[1], why);
}

static gw_status start_grid(const gw_allocator *allocator, uint32_t kind, const uint32_t *sizes,
                            gw_map **made, gw_message *why)
{
    GW_TRY(gw_map_start_grid(allocator, kind, sizes[0], sizes[1], made, why));
    GW_TRY(gw_links_reserve(&(*made)->links, allocator, sizes[2], why));
    (*made)->links.count = sizes[2];
    return GW_OK;
}

static void list_graph(const gw_map *map, uint32_t *sizes, gw_index_array *arrays)
{
    const gw_graph *graph = &map->graph;
    sizes[0] = map->nodes;
    sizes[1] = graph->edge_count;
    sizes[2] = graph->placed;
    arrays[0] = (gw_index_array){graph->edges, 4 * (uint64_t)graph->edge_count, 4};
    arrays[1] = (gw_index_array){graph->positions, graph->placed ? 3 * (uint64_t)map->nodes : 0, 4};
}

/* Nodes without positions take no bytes, so only their limit bounds those. */
static gw_status measure_graph(const uint32_t *sizes, uint64_t *bytes, gw_message *why)
{
    const uint64_t positions = sizes[2] ? (uint64_t)sizes[0] * 3 * sizeof(float) : 0;
    *bytes = sizes[2] > 1 ? UINT64_MAX : (uint64_t)sizes[1] * sizeof(gw_edge) + positions;
    return gw_check_graph_size(sizes[0], sizes[1], why);
}

static gw_status start_graph(const gw_allocator *allocator, uint32_t kind, const uint32_t *sizes,
                             gw_map **made, gw_message *why)
{
    (void)kind;
    return gw_map_start_graph(allocator, sizes[0], sizes[1], sizes[2], made, why);
}

static const stored_form forms_by_kind[] = {
    [GW_MAP_GRID] = {list_grid, measure_grid, start_grid},
    [GW_MAP_HEX] = {list_grid, measure_grid, start_grid},
    [GW_MAP_GRAPH] = {list_graph, measure_graph, start_graph},
};

static uint64_t bytes_in(const gw_index_array *arrays, size_t count)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += arrays[i].count * arrays[i].width;
    return bytes;
}

static void put_arrays(gw_writer *out, const gw_index_array *arrays, size_t count)
{
    for (size_t i = 0; i < count; i++)
        gw_put(out, arrays[i].data, arrays[i].count, arrays[i].width);
}

static void put_index(gw_writer *out, const gw_map *map)
{
    const gw_index *index = map->prepared.index;
    if (!index || index->edited) {
        const uint32_t head[] = {index ? TO_BE_PREPARED : NOT_PREPARED, map->prepared.moves};
        gw_put(out, head, 2, 4);
        return;
    }
    gw_put(out, &index->shape, SHAPE_WORDS, 4);
    gw_index_array arrays[GW_INDEX_ARRAYS];
    gw_index_list_arrays(index, map, arrays);
    put_arrays(out, arrays, GW_INDEX_ARRAYS);
}

static void put_map(gw_writer *out, const void *contents)
{
    const gw_map *map = contents;
    GW_ASSERT(map->kind < GW_COUNT_OF(forms_by_kind));
    uint32_t sizes[SIZE_WORDS];
    gw_index_array source[SOURCE_ARRAYS] = {0};
    forms_by_kind[map->kind].list(map, sizes, source);
    gw_put(out, sizes, SIZE_WORDS, 4);
    put_arrays(out, source, SOURCE_ARRAYS);

    for (const gw_unit_map *unit = map->prepared_units; unit; unit = unit->next) {
        gw_writer counting = {0};
        put_index(&counting, unit->map);
        const uint32_t head[UNIT_WORDS] = {FOR_A_UNIT, unit->map->prepared.moves, unit->kind.size,
                                           (uint32_t)counting.size,
                                           (uint32_t)(counting.size >> 32)};
        gw_put(out, head, UNIT_WORDS, 4);
        gw_put(out, unit->costs, GW_TERRAINS, 4);
        put_index(out, unit->map);
    }
    put_index(out, map);
}

static gw_status take_arrays(gw_reader *in, const gw_index_array *arrays, size_t count)
{
    for (size_t i = 0; i < count; i++)
        GW_TRY(gw_take(in, arrays[i].data, arrays[i].count, arrays[i].width));
    return GW_OK;
}

/* The sizes are checked against the file's own before anything is allocated. */
static gw_status take_source(gw_reader *in, const gw_allocator *allocator, uint32_t kind,
                             gw_map **made)
{
    const stored_form *form = &forms_by_kind[kind];
    uint32_t sizes[SIZE_WORDS];
    GW_TRY(gw_take(in, sizes, SIZE_WORDS, 4));
    uint64_t bytes;
    if (form->measure(sizes, &bytes, in->why) != GW_OK)
        return GW_BAD_FORMAT;
    if (bytes > in->left)
        return gw_malformed(in, "sizes do not fit its length");

    GW_TRY(form->start(allocator, kind, sizes, made, in->why));
    gw_index_array arrays[SOURCE_ARRAYS] = {0};
    form->list(*made, sizes, arrays);
    GW_TRY(take_arrays(in, arrays, SOURCE_ARRAYS));
    return gw_map_finish(*made, in->why) == GW_OK ? GW_OK : GW_BAD_FORMAT;
}

static gw_status take_index(gw_reader *in, gw_map *map)
{
    gw_index sized = {0};
    GW_TRY(gw_take(in, &sized.shape, SHAPE_WORDS, 4));
    if (!gw_index_shape_is_sound(&sized.shape, map))
        return gw_malformed(in, "index does not suit its map");
    gw_index_array arrays[GW_INDEX_ARRAYS];
    gw_index_list_arrays(&sized, map, arrays);
    if (bytes_in(arrays, GW_INDEX_ARRAYS) != in->left)
        return gw_malformed(in, "index does not fit its length");

    gw_index *index;
    GW_TRY(gw_index_start(map, &sized.shape, &index, in->why));
    gw_adopt_index(map, index);
    gw_index_list_arrays(index, map, arrays);
    GW_TRY(take_arrays(in, arrays, GW_INDEX_ARRAYS));
    if (!gw_index_is_sound(index, map))
        return gw_malformed(in, "index points outside itself");
    return gw_index_finish(index, map) ? GW_OK : gw_malformed(in, "index ranks a node twice");
}

static bool takes_moves(const gw_map *map, uint32_t moves)
{
    return moves <= (map->type->accepts & GW_ACCEPTS_MOVES ? GW_MOVES_8_ALWAYS : GW_MOVES_8);
}

/* Takes all that is left. Every index, of any release, begins with its kind and its moves. One of a
 * kind that this release does not read is made afresh. */
static gw_status take_any_index(gw_reader *in, gw_map *map)
{
    gw_reader peek = *in;
    uint32_t head[2];
    GW_TRY(gw_take(&peek, head, 2, 4));
    if (head[0] == NOT_PREPARED)
        return peek.left ? gw_malformed(in, "parts are shorter than it is") : GW_OK;
    if (!takes_moves(map, head[1]))
        return gw_malformed(in, "index is for unknown moves");
    const gw_prepare_desc desc = {.size = sizeof desc, .moves = head[1]};
    return head[0] == GW_INDEX_KIND ? take_index(in, map) : gw_prepare(map, &desc, in->why);
}

static gw_status take_unit(gw_reader *in, gw_map *map)
{
    uint32_t head[UNIT_WORDS];
    uint32_t costs[GW_TERRAINS];
    GW_TRY(gw_take(in, head, UNIT_WORDS, 4));
    GW_TRY(gw_take(in, costs, GW_TERRAINS, 4));
    const uint32_t moves = head[1];
    const uint32_t size = head[2];
    const uint64_t bytes = (uint64_t)head[4] << 32 | head[3];
    const uint32_t widest = map->type->accepts & GW_ACCEPTS_AGENT_SIZE ? GW_MAX_AGENT_SIZE : 1;
    if (!gw_map_has_cells(map) || !takes_moves(map, moves) || size - 1 >= widest ||
        gw_check_costs(costs, "costs", in->why) != GW_OK ||
        gw_prepared_unit(map, costs, size, moves))
        return gw_malformed(in, "unit does not suit its map");
    if (bytes > in->left)
        return gw_malformed(in, "parts are longer than it is");
    gw_reader own = {in->bytes, (size_t)bytes, in->why};
    in->bytes += own.left;
    in->left -= own.left;

    gw_unit_map *unit;
    gw_status status = gw_start_prepared_unit(map, costs, size, moves, &unit, in->why);
    if (status != GW_OK)
        return status == GW_OUT_OF_MEMORY ? status : GW_BAD_FORMAT;
    status = take_any_index(&own, unit->map);
    if (status == GW_OK && (!unit->map->prepared.index || unit->map->prepared.moves != moves))
        status = gw_malformed(in, "index does not suit its unit");
    return gw_end_prepared_unit(map, unit, status);
}

/* Makes a map, which the caller frees even after a failure. */
static gw_status take_map(const gw_allocator *allocator, const uint8_t *bytes, size_t size,
                          gw_map **made, gw_message *why)
{
    gw_reader in = {bytes, size, why};
    uint32_t kind = 0;
    GW_TRY(gw_stored_open(&in, &kind));
    if (kind == GW_MAP_MESH)
        return gw_take_mesh(&in, allocator, made);
    if (kind == GW_STORED_TILE)
        return GW_FAIL(why, GW_BAD_FORMAT, "this is one tile of a mesh; use gw_mesh_load_tile");
    if (kind >= GW_COUNT_OF(forms_by_kind))
        return gw_malformed(&in, "kind is unknown");
    GW_TRY(take_source(&in, allocator, kind, made));
    for (;;) {
        gw_reader peek = in;
        uint32_t part;
        GW_TRY(gw_take(&peek, &part, 1, 4));
        if (part != FOR_A_UNIT)
            return take_any_index(&in, *made);
        GW_TRY(take_unit(&in, *made));
    }
}

static gw_status save(const gw_map *map, void *bytes, size_t capacity, size_t *size,
                      gw_message *why)
{
    GW_TRY(gw_map_check_committed(map, why));
    return gw_stored_save(map->kind, map->kind == GW_MAP_MESH ? gw_put_mesh : put_map, map, bytes,
                          capacity, size, why);
}

gw_status gw_map_save(gw_context *context, const gw_map *map, void *bytes, size_t capacity,
                      size_t *size)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, save(map, bytes, capacity, size, &context->message));
}

static gw_status load(gw_context *context, const void *bytes, size_t size, gw_map **made)
{
    gw_message *why = &context->message;
    if (size && !bytes)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "bytes is NULL");
    gw_map *map = NULL;
    const gw_status status = take_map(&context->allocator, bytes, size, &map, why);
    if (status == GW_OK)
        *made = map;
    else
        gw_map_destroy(map);
    return status;
}

gw_status gw_map_load(gw_context *context, const void *bytes, size_t size, gw_map **map)
{
    GW_TRY(gw_map_begin_making(context, map));
    return gw_call_end(context, load(context, bytes, size, map));
}
