#include "core/navmesh/obstacles.h"

#include "core/base/arguments.h"
#include "core/base/float_mode.h"
#include "core/navmesh/shapes.h"
#include "core/runtime/context.h"

#define MOST_YAW 1e6 /* as far as lane_sincos holds */

static gw_kept_obstacle *refit(gw_kept_obstacle *node)
{
    node->bounds = node->box;
    for (int i = 0; i < 2; i++)
        if (node->children[i])
            node->bounds = gw_box_union(node->bounds, node->children[i]->bounds);
    return node;
}

static bool comes_after(const gw_kept_obstacle *a, const gw_kept_obstacle *b)
{
    return a->key != b->key ? a->key > b->key : a->id > b->id;
}

static bool outranks(const gw_kept_obstacle *a, const gw_kept_obstacle *b)
{
    return gw_mix(a->id) > gw_mix(b->id);
}

static uint32_t count_crossings(const gw_kept_obstacle *a, const gw_kept_obstacle *b)
{
    uint32_t count = 0;
    for (uint32_t i = 0, h = a->count - 1; i < a->count; h = i++) {
        if (!gw_xz_boxes_meet(gw_segment_box(a->outline[h], a->outline[i]), b->box))
            continue;
        gw_xz at;
        for (uint32_t k = 0, j = b->count - 1; k < b->count; j = k++)
            count +=
                gw_segments_cross(a->outline[h], a->outline[i], b->outline[j], b->outline[k], &at);
    }
    return count;
}

/* NOLINTBEGIN(misc-no-recursion): the tree's depth follows the logarithm of its size */

static gw_kept_obstacle *tree_with(gw_kept_obstacle *root, gw_kept_obstacle *node)
{
    if (!root)
        return refit(node);
    const bool side = comes_after(node, root);
    gw_kept_obstacle *child = root->children[side] = tree_with(root->children[side], node);
    if (!outranks(child, root))
        return refit(root);
    root->children[side] = child->children[!side];
    child->children[!side] = refit(root);
    return refit(child);
}

static gw_kept_obstacle *joined(gw_kept_obstacle *first, gw_kept_obstacle *second)
{
    if (!first || !second)
        return first ? first : second;
    if (outranks(first, second)) {
        first->children[1] = joined(first->children[1], second);
        return refit(first);
    }
    second->children[0] = joined(first, second->children[0]);
    return refit(second);
}

static gw_kept_obstacle *tree_without(gw_kept_obstacle *root, const gw_kept_obstacle *node)
{
    if (root == node)
        return joined(root->children[0], root->children[1]);
    const bool side = comes_after(node, root);
    root->children[side] = tree_without(root->children[side], node);
    return refit(root);
}

static gw_status collect(gw_carver *carver, const gw_kept_obstacle *node, gw_xz_box box,
                         gw_memory memory)
{
    for (; node && gw_xz_boxes_meet(node->bounds, box); node = node->children[1]) {
        /* Higher areas lie over lower ones, and what blocks lies over all. */
        const uint64_t rank = (node->given.area - 1) & 0xFF;
        if (gw_xz_boxes_meet(node->box, box))
            GW_TRY(GW_APPEND(memory, carver->found,
                             (gw_keyed){rank << 56 | node->hash >> 8, node->id}));
        GW_TRY(collect(carver, node->children[0], box, memory));
    }
    return GW_OK;
}

/* Of an obstacle that is not in the tree. A pair counts alike from both sides, so the mesh's total
 * follows from its contents, and a mesh that was saved can be loaded. */
static uint32_t count_overlaps(const gw_kept_obstacle *node, const gw_kept_obstacle *kept)
{
    uint32_t count = 0;
    for (; node && gw_xz_boxes_meet(node->bounds, kept->box); node = node->children[1]) {
        if (gw_xz_boxes_meet(node->box, kept->box))
            count += 1 + count_crossings(node, kept);
        count += count_overlaps(node->children[0], kept);
    }
    return count;
}

/* NOLINTEND(misc-no-recursion) */

gw_status gw_mesh_find_obstacles(gw_mesh *mesh, gw_xz_box box, gw_message *why)
{
    gw_carver *carver = mesh->obstacles.carver;
    const gw_memory memory = {&mesh->map.allocator, why};
    carver->found.count = 0;
    GW_TRY(collect(carver, mesh->obstacles.root, box, memory));
    GW_TRY(GW_RESERVE(memory, carver->found, 2 * carver->found.count));
    gw_sort_keyed(carver->found.items, carver->found.count);
    return GW_OK;
}

static gw_kept_obstacle *kept_at(const gw_mesh *mesh, uint32_t id)
{
    return id < mesh->obstacles.slots.count ? mesh->obstacles.slots.items[id] : NULL;
}

const gw_mesh_obstacle *gw_mesh_obstacle_at(const gw_mesh *mesh, uint32_t id)
{
    const gw_kept_obstacle *kept = kept_at(mesh, id);
    return kept ? &kept->given : NULL;
}

static gw_status take_number(double number, double least, double most, const char *name,
                             uint64_t *hash, gw_message *why)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    *hash = gw_mix(*hash + (number == 0 ? 0 : bits) + 1);
    return gw_check_range(number, least, most, name, why);
}

static gw_status check_shape(gw_mesh_obstacle *obstacle, gw_message *why)
{
    if (obstacle->shape > GW_SHAPE_OUTLINE)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "obstacle.shape is %u, which is no gw_mesh_shape",
                       obstacle->shape);
    if (obstacle->area >= GW_TERRAINS)
        return GW_FAIL(why, GW_OUT_OF_RANGE, "obstacle.area is %u; the limit is %d", obstacle->area,
                       GW_TERRAINS - 1);
    /* A shape that is left out is a box, which would then block next to nothing. */
    if (obstacle->shape == GW_SHAPE_BOX && obstacle->width == 0 && obstacle->depth == 0 &&
        (obstacle->radius != 0 || obstacle->point_count))
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "the obstacle is a box of no size, with %s. Is obstacle.shape not set?",
                       obstacle->point_count ? "points" : "a radius");
    if (obstacle->shape != GW_SHAPE_BOX)
        obstacle->width = obstacle->depth = 0;
    if (obstacle->shape != GW_SHAPE_CYLINDER)
        obstacle->radius = 0;
    if (obstacle->shape != GW_SHAPE_OUTLINE)
        obstacle->point_count = 0;
    else if (!obstacle->points || !obstacle->point_count)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "the obstacle is an outline, but has no points");
    if (obstacle->point_count > GW_MESH_MAX_OBSTACLE_POINTS)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED, "obstacle.point_count is %llu; the limit is %d",
                       (unsigned long long)obstacle->point_count, GW_MESH_MAX_OBSTACLE_POINTS);
    return GW_OK;
}

/* Fills in `given` and `hash`. */
static gw_status import(gw_kept_obstacle *kept, const gw_mesh_obstacle *given, gw_message *why)
{
    gw_mesh_obstacle *o = &kept->given;
    GW_TRY(gw_import(o, sizeof *o, GW_SIZE_THROUGH(gw_mesh_obstacle, point_count), given,
                     "obstacle", why));
    o->size = sizeof *o;
    GW_TRY(check_shape(o, why));
    const double most = GW_MESH_MAX_COORDINATE;
    uint64_t *hash = &kept->hash;
    *hash = o->shape << 8 | o->area;
    GW_TRY(take_number(o->base.x, -most, most, "obstacle.base.x", hash, why));
    GW_TRY(take_number(o->base.y, -most, most, "obstacle.base.y", hash, why));
    GW_TRY(take_number(o->base.z, -most, most, "obstacle.base.z", hash, why));
    GW_TRY(take_number(o->height, 0, most, "obstacle.height", hash, why));
    GW_TRY(take_number(o->width, 0, most, "obstacle.width", hash, why));
    GW_TRY(take_number(o->depth, 0, most, "obstacle.depth", hash, why));
    GW_TRY(take_number(o->radius, 0, most, "obstacle.radius", hash, why));
    GW_TRY(take_number(o->yaw, -MOST_YAW, MOST_YAW, "obstacle.yaw", hash, why));
    for (size_t i = 0; i < 2 * o->point_count; i++)
        GW_TRY(take_number(o->points[i], -most, most, "one of obstacle.points", hash, why));
    return GW_OK;
}

static size_t bytes_of(const gw_kept_obstacle *kept)
{
    return sizeof *kept + 2 * kept->given.point_count * sizeof(double) +
           kept->count * sizeof(gw_xz);
}

static gw_status make_room(gw_mesh *mesh, uint32_t id, gw_message *why)
{
    gw_mesh_obstacles *all = &mesh->obstacles;
    const gw_memory memory = {&mesh->map.allocator, why};
    if (!all->carver) {
        all->carver = gw_allocate(memory.allocator, sizeof *all->carver);
        if (!all->carver)
            return gw_out_of_memory(why, sizeof *all->carver, "obstacles");
        *all->carver = (gw_carver){0};
    }
    while (all->used.count <= id / 64)
        GW_TRY(GW_APPEND(memory, all->used, 0));
    while (all->slots.count <= id)
        GW_TRY(GW_APPEND(memory, all->slots, NULL));
    return GW_OK;
}

/* What adding and removing have in common. `sign` is 1 or -1. */
static void record(gw_mesh *mesh, const gw_kept_obstacle *kept, int sign)
{
    gw_mesh_obstacles *all = &mesh->obstacles;
    all->used.items[kept->id / 64] ^= UINT64_C(1) << kept->id % 64;
    all->count += (uint32_t)sign;
    all->bytes += (uint64_t)sign * bytes_of(kept);
    gw_map_record_edit(&mesh->map, kept->id, (uint64_t)sign * kept->hash);
    if (kept->count)
        gw_mesh_touch(mesh, kept->box);
}

gw_status gw_mesh_put_obstacle(gw_mesh *mesh, uint32_t id, const gw_mesh_obstacle *obstacle,
                               gw_message *why)
{
    gw_kept_obstacle blank = {.id = id};
    GW_TRY(import(&blank, obstacle, why));
    if (id >= GW_MESH_MAX_OBSTACLES)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED, "a mesh can have only %d obstacles",
                       GW_MESH_MAX_OBSTACLES);
    if (kept_at(mesh, id))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "there are two obstacles with the number %u", id);
    GW_TRY(make_room(mesh, id, why));
    gw_xz outline[GW_OUTLINE_POINTS];
    blank.count = gw_obstacle_outline(&mesh->frame, &blank.given, outline);
    blank.outline = outline;
    for (uint32_t i = 0; i < blank.count; i++)
        blank.box = i ? gw_xz_box_with(blank.box, outline[i]) : (gw_xz_box){*outline, *outline};
    const uint32_t overlaps =
        mesh->obstacles.overlaps + (blank.count ? count_overlaps(mesh->obstacles.root, &blank) : 0);
    if (overlaps > GW_MESH_MAX_OVERLAPS)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED,
                       "too many obstacles lie on each other: one more at (%g, %g) would make over "
                       "%d overlaps",
                       blank.given.base.x, blank.given.base.z, GW_MESH_MAX_OVERLAPS);
    gw_kept_obstacle *kept = gw_allocate(&mesh->map.allocator, bytes_of(&blank));
    if (!kept)
        return gw_out_of_memory(why, bytes_of(&blank), "an obstacle");

    *kept = blank;
    double *points = (double *)(kept + 1);
    const size_t numbers = 2 * blank.given.point_count;
    kept->given.points =
        numbers ? memcpy(points, blank.given.points, numbers * sizeof *points) : NULL;
    kept->outline = memcpy(points + numbers, outline, kept->count * sizeof *outline);
    if (kept->count) {
        const gw_xz_box box = kept->box;
        kept->key =
            gw_xz_morton((gw_xz){box.low.x / 2 + box.high.x / 2, box.low.z / 2 + box.high.z / 2});
        mesh->obstacles.root = tree_with(mesh->obstacles.root, kept);
    }
    mesh->obstacles.overlaps = overlaps;
    mesh->obstacles.slots.items[id] = kept;
    record(mesh, kept, 1);
    return GW_OK;
}

static GW_NOINLINE gw_status add(gw_map *map, const gw_mesh_obstacle *obstacle, uint32_t *id,
                                 gw_message *why)
{
    gw_mesh *mesh;
    GW_TRY(gw_mesh_to_edit(map, &mesh, why));
    const gw_mesh_obstacles *all = &mesh->obstacles;
    uint32_t word = 0;
    while (word < all->used.count && all->used.items[word] == UINT64_MAX)
        word++;
    const uint32_t lowest =
        64 * word + (word < all->used.count ? gw_lowest_bit(~all->used.items[word]) : 0);
    GW_TRY(gw_mesh_put_obstacle(mesh, lowest, obstacle, why));
    if (id)
        *id = lowest;
    return GW_OK;
}

gw_status gw_mesh_add_obstacle(gw_context *context, gw_map *map, const gw_mesh_obstacle *obstacle,
                               uint32_t *id)
{
    GW_TRY(gw_call_begin(context));
    const gw_float_mode mode = gw_float_mode_enter();
    const gw_status status = add(map, obstacle, id, &context->message);
    gw_float_mode_leave(mode);
    return gw_call_end(context, status);
}

static gw_status take_away(gw_map *map, uint32_t id, gw_message *why)
{
    gw_mesh *mesh;
    GW_TRY(gw_mesh_to_edit(map, &mesh, why));
    gw_kept_obstacle *kept = kept_at(mesh, id);
    if (!kept)
        return GW_FAIL(why, GW_OUT_OF_RANGE, "the mesh has no obstacle %u", id);
    if (kept->count) {
        mesh->obstacles.root = tree_without(mesh->obstacles.root, kept);
        mesh->obstacles.overlaps -= count_overlaps(mesh->obstacles.root, kept);
    }
    mesh->obstacles.slots.items[id] = NULL;
    record(mesh, kept, -1);
    gw_release(&map->allocator, kept);
    return GW_OK;
}

gw_status gw_mesh_remove_obstacle(gw_context *context, gw_map *map, uint32_t id)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, take_away(map, id, &context->message));
}

void gw_mesh_release_obstacles(gw_mesh *mesh)
{
    const gw_allocator *allocator = &mesh->map.allocator;
    gw_mesh_obstacles *all = &mesh->obstacles;
    gw_carver *carver = all->carver;
    if (!carver)
        return;
    for (uint32_t id = 0; id < all->slots.count; id++)
        gw_release(allocator, all->slots.items[id]);
    gw_overlay_release(&carver->overlay, allocator);
    GW_RELEASE_ALL(allocator, all->slots.items, all->used.items, carver->found.items,
                   carver->near.items, carver->edges.items, carver->stops.items,
                   carver->order.items, carver->border.items, carver->heights.items,
                   carver->sides.items, carver);
}
