/* The mesh's class: its making, its tiles and its commit. */
#include "core/navmesh/navmesh.h"

#include "core/base/arguments.h"
#include "core/base/float_mode.h"
#include "core/map/grid.h"
#include "core/navmesh/finder.h"
#include "core/navmesh/mesh_links.h"
#include "core/navmesh/obstacles.h"
#include "core/navmesh/pockets.h"
#include "core/navmesh/surface.h"

#include <math.h>

static uint32_t lay_out(gw_map *map, gw_bump *bump)
{
    gw_mesh *mesh = (gw_mesh *)map;
    const uint32_t tiles = mesh->frame.tiles_x * mesh->frame.tiles_z;
    mesh->tiles = gw_bump_alloc(bump, tiles, sizeof *mesh->tiles);
    mesh->dirty_tiles = gw_bump_alloc(bump, tiles, sizeof *mesh->dirty_tiles);
    return 0;
}

static gw_status commit(gw_map *map, gw_message *why)
{
    const gw_float_mode mode = gw_float_mode_enter();
    const gw_status status = gw_mesh_commit((gw_mesh *)map, why);
    gw_float_mode_leave(mode);
    return status;
}

#define LIST_BYTES(list) ((uint64_t)(list).capacity * sizeof *(list).items)

static uint64_t held_bytes(const gw_map *map)
{
    const gw_mesh *mesh = (const gw_mesh *)map;
    return mesh->tile_bytes + mesh->obstacles.bytes + LIST_BYTES(mesh->polygons) +
           LIST_BYTES(mesh->sides) + LIST_BYTES(mesh->regions) + LIST_BYTES(mesh->through) +
           LIST_BYTES(mesh->links) + LIST_BYTES(mesh->arcs) + LIST_BYTES(mesh->new_polygons) +
           LIST_BYTES(mesh->open_sides) + LIST_BYTES(mesh->order) + LIST_BYTES(mesh->words);
}

static void release(gw_map *map)
{
    gw_mesh *mesh = (gw_mesh *)map;
    gw_mesh_unprepare(mesh);
    for (uint32_t i = 0; i < mesh->frame.tiles_x * mesh->frame.tiles_z; i++)
        gw_release(&map->allocator, mesh->tiles[i].tile);
    gw_mesh_release_obstacles(mesh);
    GW_RELEASE_ALL(&map->allocator, mesh->polygons.items, mesh->sides.items, mesh->regions.items,
                   mesh->new_polygons.items, mesh->open_sides.items, mesh->contacts.items,
                   mesh->ring.items, mesh->order.items, mesh->words.items, mesh->links.items,
                   mesh->arcs.items, mesh->through.items);
}

static gw_status reserve(const gw_map *map, gw_engine *engine, gw_message *why)
{
    const gw_mesh *mesh = (const gw_mesh *)map;
    for (uint32_t i = 0; i < engine->workers.threads; i++)
        GW_TRY(gw_finder_reserve_ahead(&engine->workers.each[i].finder, &engine->allocator, mesh,
                                       why));
    return gw_mesh_reserve_random(engine, engine->workers.each->finder->room.polygons, why);
}

static const gw_derived_index *const no_indexes[] = {NULL};

static const gw_map_class mesh_class = {.kind = GW_MAP_MESH,
                                        .name = "mesh",
                                        .size = sizeof(gw_mesh),
                                        .lay_out = lay_out,
                                        .indexes = no_indexes,
                                        .commit = commit,
                                        .held_bytes = held_bytes,
                                        .release = release,
                                        .reserve = reserve,
                                        .prepare = gw_mesh_prepare};

static gw_status check_kind(const gw_map *map, gw_message *why)
{
    if (!map)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "map is NULL");
    if (map->kind != GW_MAP_MESH)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "the map is a %s, not a mesh", map->type->name);
    return GW_OK;
}

gw_status gw_mesh_to_edit(gw_map *map, gw_mesh **mesh, gw_message *why)
{
    *mesh = (gw_mesh *)map;
    return check_kind(map, why);
}

gw_status gw_mesh_to_read(const gw_map *map, const gw_mesh **mesh, gw_message *why)
{
    *mesh = (const gw_mesh *)map;
    GW_TRY(check_kind(map, why));
    return gw_map_check_committed(map, why);
}

static const gw_mesh_desc defaults = {.size = sizeof defaults,
                                      .radius = 0.6,
                                      .height = 2,
                                      .climb = 0.9,
                                      .slope = 45,
                                      .cell = 0.3,
                                      .cell_height = 0.2,
                                      .edge_error = 1.3,
                                      .height_error = 1,
                                      .least_cells = 64};

void gw_mesh_desc_init(gw_mesh_desc *desc, size_t size)
{
    gw_export(desc, size, &defaults, sizeof defaults);
}

gw_status gw_mesh_import_desc(gw_mesh_desc *desc, const gw_mesh_desc *given, bool ready,
                              gw_message *why)
{
    if (!given) {
        *desc = defaults;
        desc->radius = ready ? 0 : defaults.radius;
        return GW_OK;
    }
    GW_TRY(gw_import(desc, sizeof *desc, GW_SIZE_THROUGH(gw_mesh_desc, user), given, "desc", why));
    GW_TRY(gw_check_range(desc->radius, 0, GW_MESH_MAX_COORDINATE, "desc.radius", why));
    GW_TRY(gw_check_range(desc->height, 1 / GW_MESH_MAX_COORDINATE, GW_MESH_MAX_COORDINATE,
                          "desc.height", why));
    GW_TRY(gw_check_range(desc->climb, 0, GW_MESH_MAX_COORDINATE, "desc.climb", why));
    return gw_check_costs(desc->costs, "desc.costs", why);
}

gw_mesh_frame gw_mesh_ready_frame(const gw_mesh_desc *desc, gw_vec3 low, gw_vec3 high)
{
    const double side = GW_MAX(high.x - low.x, high.z - low.z);
    double unit = 0x1p-60;
    while (side > unit * (GW_LATTICE - 2))
        unit *= 2;
    return (gw_mesh_frame){.low = {floor(low.x / unit) * unit, low.y, floor(low.z / unit) * unit},
                           .high = high,
                           .unit = unit,
                           .radius = desc->radius,
                           .height = desc->height,
                           .climb = desc->climb,
                           /* Heights are floats, so even edges that meet may differ a little. */
                           .join = desc->climb + (high.y - low.y) * 0x1p-20,
                           .tile_side = GW_LATTICE,
                           .tiles_x = 1,
                           .tiles_z = 1};
}

static gw_status start_fingerprint(gw_mesh *mesh, gw_message *why)
{
    const gw_mesh_frame *f = &mesh->frame;
    const double numbers[] = {f->low.x,     f->low.y,   f->low.z,       f->high.x,
                              f->high.y,    f->high.z,  f->unit,        f->radius,
                              f->height,    f->climb,   f->join,        f->slope,
                              f->cell,      f->tiles_x, f->cell_height, f->edge_error,
                              f->tile_side, f->tiles_z, f->least_cells, f->height_error};
    enum {
        SIGNED_NUMBERS = 6
    };
    uint64_t hash = GW_MAP_MESH;
    for (size_t i = 0; i < GW_COUNT_OF(numbers); i++) {
        if (!(fabs(numbers[i]) <= 8 * GW_MESH_MAX_COORDINATE) ||
            (i >= SIGNED_NUMBERS && numbers[i] < 0))
            return GW_FAIL(why, GW_OUT_OF_RANGE, "one of the mesh's settings is %g", numbers[i]);
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = gw_mix(hash + bits);
    }
    for (uint32_t area = 0; area < GW_TERRAINS; area++)
        hash = gw_mix(hash + mesh->costs[area]);
    mesh->map.fingerprint = hash;
    return GW_OK;
}

gw_status gw_mesh_start(const gw_allocator *allocator, const gw_mesh_frame *frame,
                        const uint32_t *costs, gw_mesh **mesh, gw_message *why)
{
    const uint64_t tiles = (uint64_t)frame->tiles_x * frame->tiles_z;
    if (tiles > GW_MESH_MAX_TILES)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED,
                       "the world is %u by %u tiles; the limit is %u in all", frame->tiles_x,
                       frame->tiles_z, GW_MESH_MAX_TILES);
    if (!tiles || frame->tile_side < 1 || !(frame->unit >= 0x1p-60) ||
        (int64_t)frame->tile_side * GW_MAX(frame->tiles_x, frame->tiles_z) > GW_LATTICE)
        return GW_FAIL(why, GW_OUT_OF_RANGE, "the mesh's tiles do not fit its lattice");
    gw_mesh blank = {.map = {.type = &mesh_class, .allocator = *allocator},
                     .frame = *frame,
                     .free_polygons = GW_NONE,
                     .free_regions = GW_NONE};
    memset(blank.free_sides, 0xFF, sizeof blank.free_sides);
    for (uint32_t area = 1; area < GW_TERRAINS; area++)
        blank.costs[area] = costs ? costs[area] : area;
    GW_TRY(start_fingerprint(&blank, why));
    gw_map *map;
    GW_TRY(gw_map_start(&blank.map, &map, why));
    *mesh = (gw_mesh *)map;
    memset((*mesh)->tiles, 0, (size_t)tiles * sizeof *(*mesh)->tiles);
    return GW_OK;
}

gw_xz_box gw_mesh_tile_box(const gw_mesh_frame *frame, uint32_t index)
{
    const gw_xz low = {(int32_t)(index % frame->tiles_x) * frame->tile_side,
                       (int32_t)(index / frame->tiles_x) * frame->tile_side};
    return (gw_xz_box){low, {low.x + frame->tile_side, low.z + frame->tile_side}};
}

static gw_xz tile_at(const gw_mesh_frame *frame, int32_t x, int32_t z)
{
    return (gw_xz){GW_MIN(GW_MAX(x, 0) / frame->tile_side, (int32_t)frame->tiles_x - 1),
                   GW_MIN(GW_MAX(z, 0) / frame->tile_side, (int32_t)frame->tiles_z - 1)};
}

gw_face_walk gw_face_walk_begin(const gw_mesh *mesh, gw_xz_box box)
{
    /* A border belongs to the tiles on both sides. */
    const gw_xz first = tile_at(&mesh->frame, box.low.x - 1, box.low.z - 1);
    return (gw_face_walk){.mesh = mesh,
                          .tiles = {first, tile_at(&mesh->frame, box.high.x, box.high.z)},
                          .tile = {first.x - 1, first.z},
                          .within = {.box = box}};
}

bool gw_face_walk_next(gw_face_walk *walk)
{
    while ((walk->face.face = gw_tile_walk_next(&walk->within)) == GW_NONE) {
        if (gw_xz_equal(walk->tile, walk->tiles.high))
            return false;
        if (walk->tile.x++ == walk->tiles.high.x)
            walk->tile = (gw_xz){walk->tiles.low.x, walk->tile.z + 1};
        walk->face.tile =
            (uint32_t)walk->tile.z * walk->mesh->frame.tiles_x + (uint32_t)walk->tile.x;
        walk->within =
            gw_tile_walk_begin(walk->mesh->tiles[walk->face.tile].tile, walk->within.box);
    }
    return true;
}

static void list_dirty_tile(gw_mesh *mesh, uint32_t index)
{
    if (!mesh->tiles[index].listed)
        mesh->dirty_tiles[mesh->dirty_tile_count++] = index;
    mesh->tiles[index].listed = 1;
}

void gw_mesh_touch(gw_mesh *mesh, gw_xz_box box)
{
    gw_mesh_touch_links(mesh, box);
    for (gw_face_walk walk = gw_face_walk_begin(mesh, box); gw_face_walk_next(&walk);) {
        gw_tile *tile = mesh->tiles[walk.face.tile].tile;
        gw_face_state *state = &tile->state[walk.face.face];
        if (state->dirty)
            continue;
        state->dirty = 1;
        state->next_dirty = tile->first_dirty;
        tile->first_dirty = walk.face.face;
        list_dirty_tile(mesh, walk.face.tile);
    }
}

static uint64_t tile_fingerprint(const gw_tile *tile, uint32_t index)
{
    return tile ? gw_mix(tile->fingerprint + index) : 0;
}

void gw_mesh_put_tile(gw_mesh *mesh, uint32_t index, gw_tile *tile)
{
    gw_tile *old = mesh->tiles[index].tile;
    if (!old && !tile)
        return;
    gw_map_record_edit(&mesh->map, index,
                       tile_fingerprint(tile, index) - tile_fingerprint(old, index));
    if (old) {
        for (uint32_t face = 0; face < old->made.count; face++)
            gw_mesh_free_face(mesh, (gw_face_ref){index, face});
        mesh->tile_count--;
        mesh->face_count -= old->made.count;
        mesh->tile_bytes -= old->bytes;
        gw_release(&mesh->map.allocator, old);
    }
    if (tile) {
        mesh->tile_count++;
        mesh->face_count += tile->made.count;
        mesh->tile_bytes += tile->bytes;
    }
    mesh->tiles[index].tile = tile;
    list_dirty_tile(mesh, index);
    gw_mesh_touch(mesh, gw_mesh_tile_box(&mesh->frame, index));
}

/* A new mesh's commit needs far more scratch than an edit's, so large lists are given back. */
#define TRIM(list)                                                                                 \
    do {                                                                                           \
        if ((list).capacity > 16384) {                                                             \
            gw_release(&mesh->map.allocator, (list).items);                                        \
            (list).items = NULL;                                                                   \
            (list).capacity = 0;                                                                   \
        }                                                                                          \
        (list).count = 0;                                                                          \
    } while (0)

static void note_commit(gw_mesh *mesh)
{
    mesh->area_kinds = 0;
    for (uint32_t area = 1; area < GW_TERRAINS; area++)
        if (mesh->area_counts[area])
            mesh->areas[mesh->area_kinds++] = (uint8_t)area;
    mesh->history = gw_mix(mesh->history + mesh->map.fingerprint);
    for (uint32_t i = 0; i < mesh->new_polygons.count; i++) {
        const uint32_t index = mesh->new_polygons.items[i];
        const gw_face_ref face = mesh->polygons.items[index].face;
        mesh->history = gw_mix(mesh->history + index) + ((uint64_t)face.tile << 32 | face.face);
    }
}

gw_status gw_mesh_commit(gw_mesh *mesh, gw_message *why)
{
    if (gw_map_is_committed(&mesh->map))
        return GW_OK;
    gw_mesh_unprepare(mesh);
    /* In the order of their edits, so that a new mesh's polygons lie in memory as its faces do. */
    for (uint32_t i = 0; i < mesh->dirty_tile_count; i++) {
        gw_tile *tile = mesh->tiles[mesh->dirty_tiles[i]].tile;
        while (tile && tile->first_dirty != GW_NONE) {
            const gw_face_ref face = {mesh->dirty_tiles[i], tile->first_dirty};
            GW_TRY(gw_mesh_derive_face(mesh, face, why));
            tile->state[face.face].dirty = 0;
            tile->first_dirty = tile->state[face.face].next_dirty;
        }
    }
    GW_TRY(gw_mesh_join_polygons(mesh, why));
    GW_TRY(gw_mesh_label_regions(mesh, why));

    GW_TRY(gw_mesh_begin_pockets(mesh, why));
    gw_mesh_attach_links(mesh);
    gw_mesh_end_pockets(mesh);
    note_commit(mesh);
    while (mesh->dirty_tile_count)
        mesh->tiles[mesh->dirty_tiles[--mesh->dirty_tile_count]].listed = 0;
    TRIM(mesh->new_polygons);
    TRIM(mesh->open_sides);
    TRIM(mesh->order);
    mesh->map.journal.committed = mesh->map.journal.edits;
    return GW_OK;
}

gw_status gw_mesh_finish(gw_mesh *mesh, gw_status status, gw_map **map, gw_message *why)
{
    if (status == GW_OK)
        status = gw_mesh_commit(mesh, why);
    if (status != GW_OK)
        gw_map_free(&mesh->map);
    *map = status == GW_OK ? &mesh->map : NULL;
    return status;
}
