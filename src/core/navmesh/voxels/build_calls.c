/* Building a mesh's tiles from a level, on the context's threads. */
#include "core/navmesh/voxels/voxels.h"

#include "core/base/arguments.h"
#include "core/base/float_mode.h"
#include "core/runtime/context.h"

#define TILES_PER_WORKER 4   /* between one report of progress and the next */
#define ARENA_PER_COLUMN 192 /* bytes at first, which hold a floor or two */
#define LEAST_ARENA (512 << 10)

static void *take_from_arena(void *user, size_t size)
{
    gw_arena *arena = user;
    if (size > arena->size - arena->used)
        return NULL;
    arena->used += size;
    return arena->base + (arena->used - size);
}

static void leave_in_arena(void *user, void *block, size_t size)
{
    (void)user;
    (void)block;
    (void)size;
}

/* Copies an array to the arena's end, where it outlasts the tile's other memory. */
static const void *keep(gw_arena *arena, const void *items, size_t bytes)
{
    if (!items || bytes > arena->size - arena->used)
        return NULL;
    arena->size -= bytes;
    return memcpy(arena->base + arena->size, items, bytes);
}

/* A tile that has triangles. */
typedef struct job {
    uint32_t index;
    gw_status status; /* GW_OUT_OF_MEMORY until it has been built */
    gw_faces faces;
    gw_tile *tile;
} job;

typedef struct builder {
    gw_context *context;
    gw_float_mode host; /* for the caller's progress function */
    gw_mesh *mesh;
    gw_soup soup;
    GW_LIST(job) jobs;
    job *round; /* the first of those being done */
    gw_arena *arenas;
    uint32_t arena_count;
    uint64_t arena_bytes;
} builder;

static void do_job(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const builder *b = data;
    gw_arena *arena = &b->arenas[worker - b->context->cpu->workers.each];
    const uint32_t tiles_x = b->mesh->frame.tiles_x;
    for (job *j = b->round + first; j < b->round + end; j++) {
        if (j->status == GW_OK)
            continue;
        arena->used = 0;
        gw_faces *f = &j->faces;
        j->status = gw_build_tile(
            &b->soup, (gw_xz){(int32_t)(j->index % tiles_x), (int32_t)(j->index / tiles_x)}, arena,
            f);
        if (j->status != GW_OK || !f->count)
            continue;
        f->faces = keep(arena, f->faces, f->count * sizeof *f->faces);
        f->vertices = keep(arena, f->vertices, f->vertex_count * sizeof *f->vertices);
        f->triangles = keep(arena, f->triangles, f->triangle_count * (3 * sizeof *f->triangles));
        if (!f->faces || !f->vertices || (f->triangle_count && !f->triangles))
            j->status = GW_OUT_OF_MEMORY;
    }
}

/* Builds some jobs' tiles. Any that outgrows its arena is done again in one twice the size. */
static gw_status do_round(builder *b, uint32_t count)
{
    const gw_allocator *allocator = &b->context->allocator;
    gw_message *why = &b->context->message;
    for (bool again = true; again;) {
        for (gw_arena *arena = b->arenas; arena < b->arenas + b->arena_count; arena++) {
            unsigned char *base =
                arena->base ? arena->base : gw_allocate(allocator, b->arena_bytes);
            if (!base)
                return gw_out_of_memory(why, b->arena_bytes, "a tile's voxels");
            *arena = (gw_arena){.allocator = {take_from_arena, leave_in_arena, arena},
                                .base = base,
                                .size = (size_t)b->arena_bytes};
        }
        gw_workers_run(&b->context->cpu->workers, count, 1, do_job, b);
        again = false;
        for (job *j = b->round; j < b->round + count; j++) {
            again |= j->status == GW_OUT_OF_MEMORY;
            if (j->status != GW_OK && j->status != GW_OUT_OF_MEMORY)
                return GW_FAIL(why, j->status, "tile %u has too many outlines", j->index);
            if (j->status == GW_OK && !j->tile)
                GW_TRY(gw_tile_make(&b->mesh->map.allocator, &j->faces,
                                    gw_mesh_tile_box(&b->mesh->frame, j->index), &j->tile, why));
        }
        for (uint32_t i = 0; again && i < b->arena_count; i++) {
            gw_release(allocator, b->arenas[i].base);
            b->arenas[i].base = NULL;
        }
        b->arena_bytes *= again ? 2 : 1;
    }
    return GW_OK;
}

static GW_NOINLINE gw_status report(builder *b, const gw_tiles_desc *desc, double done)
{
    if (!desc->progress)
        return GW_OK;
    gw_float_mode_leave(b->host);
    const int cancel = desc->progress(desc->user, done);
    b->host = gw_float_mode_enter();
    return cancel ? GW_FAIL(&b->context->message, GW_CANCELLED, "the build was cancelled") : GW_OK;
}

static gw_status do_jobs(builder *b, const gw_tiles_desc *desc)
{
    const gw_allocator *allocator = &b->context->allocator;
    gw_message *why = &b->context->message;
    for (uint32_t z = desc->z; z < desc->z + desc->depth; z++)
        for (uint32_t x = desc->x; x < desc->x + desc->width; x++) {
            const uint32_t *list = gw_soup_list(&b->soup, (gw_xz){(int32_t)x, (int32_t)z});
            if (list[0] == list[1])
                continue;
            GW_TRY(GW_LIST_ROOM(b->jobs, 1, allocator, why));
            b->jobs.items[b->jobs.count++] =
                (job){.index = z * b->mesh->frame.tiles_x + x, .status = GW_OUT_OF_MEMORY};
        }
    const uint32_t workers = gw_workers_needed(&b->context->cpu->workers, b->jobs.count, 1);
    b->arenas = gw_allocate(allocator, workers * sizeof *b->arenas);
    if (!b->arenas)
        return gw_out_of_memory(why, workers * sizeof *b->arenas, "the workers");
    memset(b->arenas, 0, workers * sizeof *b->arenas);
    b->arena_count = workers;
    const gw_voxel_rules *rules = b->soup.rules;
    const int64_t side = rules->tile_cells + 2 * rules->margin;
    b->arena_bytes =
        (uint64_t)(LEAST_ARENA + GW_MIN(side, rules->world.high.x) *
                                     GW_MIN(side, rules->world.high.z) * ARENA_PER_COLUMN);

    const uint32_t most = workers > 1 ? workers * TILES_PER_WORKER : 1;
    for (uint32_t first = 0; first < b->jobs.count; first += most) {
        GW_TRY(report(b, desc, (double)first / b->jobs.count));
        b->round = b->jobs.items + first;
        GW_TRY(do_round(b, GW_MIN(most, b->jobs.count - first)));
    }
    return report(b, desc, 1);
}

static double floor_area(const gw_mesh *mesh)
{
    double twice = 0;
    for (uint32_t i = 0; i < mesh->frame.tiles_x * mesh->frame.tiles_z; i++) {
        const gw_tile *tile = mesh->tiles[i].tile;
        for (uint32_t face = 0; tile && face < tile->made.count; face++) {
            const gw_face_vertex *ring = tile->made.vertices + tile->made.faces[face].first;
            for (uint32_t k = 2; k < tile->made.faces[face].count; k++)
                twice += (double)gw_xz_cross(ring->at, ring[k - 1].at, ring[k].at);
        }
    }
    return twice / 2 * mesh->frame.unit * mesh->frame.unit;
}

/* Closed solids look no way on the whole, but their floors are broad, and levels are seldom tall.
 */
static bool lies_on_its_side(const gw_soup *soup, const gw_mesh_frame *frame)
{
    const gw_vec3 shadows = soup->shadows;
    const double width = frame->high.x - frame->low.x;
    const double height = frame->high.y - frame->low.y;
    const double depth = frame->high.z - frame->low.z;
    return GW_MIN(width, height) > 2 * depth
               ? shadows.z > shadows.y
               : height > depth && shadows.z > 3 * GW_MAX(shadows.x, shadows.y);
}

/* Ground has no underside, so the faces of most levels look up on the whole. NULL if nothing is
 * amiss. */
static const char *wrong_way(const gw_soup *soup, const gw_mesh *mesh)
{
    const double clear = soup->surface / 8;
    if (fabs(soup->facing.z) > GW_MAX(clear, 4 * fabs(soup->facing.y)) ||
        lies_on_its_side(soup, &mesh->frame))
        return "its faces look along z. Is z up? Levels must be y-up";
    if (soup->facing.y < -clear)
        return "its faces look down. Are they wound clockwise, as seen from above?";
    /* Rooms look inwards too, but one can stand on much of what looks up in them. */
    const double upward = (soup->shadows.y + soup->facing.y) / 2;
    return soup->facing.y < upward / 2 && soup->volume < 0 && floor_area(mesh) < upward / 3
               ? "its faces look inwards, at little room. Is it inside out, or z-up?"
               : NULL;
}

/* A level that is the wrong way up may still have some floor, so that is only a warning. */
static gw_status judge_level(gw_context *context, const gw_soup *soup, const gw_mesh *mesh)
{
    const gw_mesh_frame *frame = &mesh->frame;
    gw_message *why = &context->message;
    const char *cause = soup->triangles.count
                            ? wrong_way(soup, mesh)
                            : "it has no face with any area within the world's corners";
    if (mesh->tile_count) {
        if (cause) {
            gw_message warning;
            gw_say(&warning, "the level has some floor, but on the whole %s", cause);
            gw_log(&context->log, GW_LOG_WARNING, warning.text);
        }
        return GW_OK;
    }
    if (cause)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "nothing in the level can be walked on: %s",
                       cause);
    return GW_FAIL(why, GW_INVALID_ARGUMENT,
                   "nothing in the level, which is %g by %g by %g, has room for an agent of radius "
                   "%g and height %g, and %u cells of %g. Are the units the same, y up, the faces "
                   "anticlockwise and their areas not 0?",
                   frame->high.x - frame->low.x, frame->high.y - frame->low.y,
                   frame->high.z - frame->low.z, frame->radius, frame->height, frame->least_cells,
                   frame->cell);
}

/* It changes the mesh only if all goes well. `needs_floor` makes it an error to find none. */
static gw_status build_tiles(builder *b, const gw_voxel_rules *rules, const gw_tiles_desc *desc,
                             const gw_checked_geometry *level, bool needs_floor)
{
    gw_context *context = b->context;
    gw_mesh *mesh = b->mesh;
    const gw_allocator *allocator = &context->allocator;
    const gw_xz_box tiles = {
        {(int32_t)desc->x, (int32_t)desc->z},
        {(int32_t)(desc->x + desc->width - 1), (int32_t)(desc->z + desc->depth - 1)}};
    gw_status status =
        gw_soup_make(&b->soup, &mesh->frame, rules, level, tiles, allocator, &context->message);
    if (status == GW_OK)
        status = do_jobs(b, desc);

    uint32_t next = 0;
    for (uint32_t z = desc->z; status == GW_OK && z < desc->z + desc->depth; z++)
        for (uint32_t x = desc->x; x < desc->x + desc->width; x++) {
            const uint32_t index = z * mesh->frame.tiles_x + x;
            const bool built = next < b->jobs.count && b->jobs.items[next].index == index;
            gw_mesh_put_tile(mesh, index, built ? b->jobs.items[next++].tile : NULL);
        }
    for (; next < b->jobs.count; next++)
        gw_release(&mesh->map.allocator, b->jobs.items[next].tile);
    if (status == GW_OK && needs_floor)
        status = judge_level(context, &b->soup, mesh);

    for (uint32_t i = 0; i < b->arena_count; i++)
        gw_release(allocator, b->arenas[i].base);
    GW_RELEASE_ALL(allocator, b->arenas, b->jobs.items);
    gw_soup_release(&b->soup, allocator);
    return status;
}

static GW_NOINLINE gw_status build(builder *b, const gw_mesh_desc *given,
                                   const gw_geometry *given_level, gw_map **map)
{
    gw_message *why = &b->context->message;
    gw_mesh_desc desc;
    gw_checked_geometry level = {0};
    GW_TRY(gw_mesh_import_desc(&desc, given, false, why));
    if (given_level)
        GW_TRY(gw_geometry_import(&level, given_level, 3, "level", why));
    gw_mesh_frame frame;
    gw_voxel_rules rules;
    GW_TRY(gw_voxel_frame(&desc, &level, &frame, &rules, why));
    GW_TRY(gw_mesh_start(&b->context->allocator, &frame, desc.costs, &b->mesh, why));
    const gw_tiles_desc all = {.width = frame.tiles_x,
                               .depth = frame.tiles_z,
                               .progress = desc.progress,
                               .user = desc.user};
    const gw_status status = build_tiles(b, &rules, &all, &level, level.given.face_count);
    return gw_mesh_finish(b->mesh, status, map, why);
}

gw_status gw_mesh_build(gw_context *context, const gw_mesh_desc *desc, const gw_geometry *level,
                        gw_map **map)
{
    GW_TRY(gw_map_begin_making(context, map));
    builder b = {.context = context, .host = gw_float_mode_enter()};
    const gw_status status = build(&b, desc, level, map);
    gw_float_mode_leave(b.host);
    return gw_call_end(context, status);
}

static GW_NOINLINE gw_status rebuild(builder *b, gw_map *map, const gw_tiles_desc *given,
                                     const gw_geometry *given_level)
{
    gw_message *why = &b->context->message;
    gw_voxel_rules rules;
    gw_tiles_desc desc;
    gw_checked_geometry level;
    GW_TRY(gw_mesh_to_edit(map, &b->mesh, why));
    const gw_mesh *mesh = b->mesh;
    GW_TRY(gw_import(&desc, sizeof desc, GW_SIZE_THROUGH(gw_tiles_desc, user), given, "desc", why));
    GW_TRY(gw_voxel_rules_of(&mesh->frame, &rules, why));
    if (!desc.width || !desc.depth || (uint64_t)desc.x + desc.width > mesh->frame.tiles_x ||
        (uint64_t)desc.z + desc.depth > mesh->frame.tiles_z)
        return GW_FAIL(why, GW_OUT_OF_RANGE,
                       "%u by %u tiles from (%u, %u) are none, or not within the mesh's %u by %u",
                       desc.width, desc.depth, desc.x, desc.z, mesh->frame.tiles_x,
                       mesh->frame.tiles_z);
    GW_TRY(gw_geometry_import(&level, given_level, 3, "level", why));
    return build_tiles(b, &rules, &desc, &level, false);
}

gw_status gw_mesh_build_tiles(gw_context *context, gw_map *map, const gw_tiles_desc *desc,
                              const gw_geometry *level)
{
    GW_TRY(gw_call_begin(context));
    builder b = {.context = context, .host = gw_float_mode_enter()};
    const gw_status status = rebuild(&b, map, desc, level);
    gw_float_mode_leave(b.host);
    return gw_call_end(context, status);
}
