/* Looking at a mesh, and taking its tiles out. */
#include "core/navmesh/voxels/soup.h"

#include "core/base/arguments.h"
#include "core/base/float_mode.h"
#include "core/runtime/context.h"

gw_status gw_mesh_tile_index(const gw_mesh *mesh, uint32_t x, uint32_t z, uint32_t *index,
                             gw_message *why)
{
    if (x >= mesh->frame.tiles_x || z >= mesh->frame.tiles_z)
        return GW_FAIL(why, GW_OUT_OF_RANGE, "tile (%u, %u) is outside the mesh's %u by %u", x, z,
                       mesh->frame.tiles_x, mesh->frame.tiles_z);
    *index = z * mesh->frame.tiles_x + x;
    return GW_OK;
}

static gw_status remove_tile(gw_map *map, uint32_t x, uint32_t z, gw_message *why)
{
    gw_mesh *mesh;
    uint32_t index;
    GW_TRY(gw_mesh_to_edit(map, &mesh, why));
    GW_TRY(gw_mesh_tile_index(mesh, x, z, &index, why));
    gw_mesh_put_tile(mesh, index, NULL);
    return GW_OK;
}

gw_status gw_mesh_remove_tile(gw_context *context, gw_map *map, uint32_t x, uint32_t z)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, remove_tile(map, x, z, &context->message));
}

gw_status gw_mesh_get_info(const gw_map *map, gw_mesh_info *info)
{
    if (!map || map->kind != GW_MAP_MESH)
        return GW_INVALID_ARGUMENT;
    const gw_mesh *mesh = (const gw_mesh *)map;
    const gw_mesh_frame *frame = &mesh->frame;
    const gw_mesh_info ours = {.low = frame->low,
                               .high = frame->high,
                               .radius = frame->radius,
                               .height = frame->height,
                               .climb = frame->climb,
                               .resolution = frame->unit,
                               .tile_size = frame->tile_side * frame->unit,
                               .tile_margin = gw_tile_margin(frame),
                               .tiles_x = frame->tiles_x,
                               .tiles_z = frame->tiles_z,
                               .tile_count = mesh->tile_count,
                               .polygon_count = mesh->polygon_count,
                               .obstacle_count = mesh->obstacles.count,
                               .link_count = mesh->link_count,
                               .costs = mesh->costs};
    return gw_export_sized(info, GW_SIZE_THROUGH(gw_mesh_info, link_count), &ours, sizeof ours);
}

/* Counts the vertices, and writes them unless `vertices` is NULL. */
static GW_NOINLINE size_t list_polygons(const gw_mesh *mesh, gw_mesh_vertex *vertices)
{
    size_t count = 0;
    uint32_t number = 0;
    for (gw_face_walk walk = gw_face_walk_begin(mesh, GW_WHOLE_LATTICE); gw_face_walk_next(&walk);)
        for (uint32_t index = gw_mesh_face_state(mesh, walk.face)->polygons; index != GW_NONE;
             index = mesh->polygons.items[index].next, number++) {
            const gw_polygon *polygon = &mesh->polygons.items[index];
            /* Backwards, as the lattice is the mirror image of the view from above. */
            for (uint32_t i = 0; vertices && i < polygon->count; i++) {
                const uint32_t side = polygon->first + polygon->count - 1 - i;
                const gw_side *from = &mesh->sides.items[gw_side_next(mesh, side)];
                vertices[count + i] = (gw_mesh_vertex){
                    .position = gw_mesh_to_world(&mesh->frame, from->at, (double)from->height),
                    .polygon = number,
                    .area = (uint8_t)polygon->area,
                    .wall = mesh->sides.items[side].twin == GW_NONE};
            }
            count += polygon->count;
        }
    return count;
}

static gw_status get_polygons(const gw_map *map, gw_mesh_vertex *vertices, size_t capacity,
                              size_t *count, gw_message *why)
{
    const gw_mesh *mesh;
    GW_TRY(gw_mesh_to_read(map, &mesh, why));
    if (!count || (capacity && !vertices))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "%s is NULL", count ? "vertices" : "count");
    *count = list_polygons(mesh, NULL);
    if (!vertices)
        return GW_OK;
    if (*count > capacity)
        return GW_FAIL(why, GW_BUFFER_TOO_SMALL, "there are %llu vertices, and room for %llu",
                       (unsigned long long)*count, (unsigned long long)capacity);
    const gw_float_mode mode = gw_float_mode_enter();
    list_polygons(mesh, vertices);
    gw_float_mode_leave(mode);
    return GW_OK;
}

gw_status gw_mesh_get_polygons(gw_context *context, const gw_map *map, gw_mesh_vertex *vertices,
                               size_t capacity, size_t *count)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, get_polygons(map, vertices, capacity, count, &context->message));
}
