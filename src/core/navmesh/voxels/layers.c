/* Divides a tile's floors into layers, and cuts each into convex faces. */
#include "core/navmesh/overlay.h"
#include "core/navmesh/voxels/voxels.h"

#include "core/base/invariant.h"

#define TAKEN UINT32_MAX /* a floor's mark; otherwise that is the last layer to have refused it */
#define WALL 1           /* a segment's tag */

typedef struct tile_work {
    gw_voxels voxels;
    gw_layer layer;
    int32_t side;
    gw_cell_corner *corners;
    gw_overlay overlay;
    gw_contours borders;
    gw_detail detail;
    gw_face_list made;
} tile_work;

/* Whether the picture has, at that place beside a run's end, a floor that is not joined to it. */
static bool clashes_at_end(const gw_layer *layer, uint32_t end, uint32_t way)
{
    const gw_floor *floors = layer->voxels->floors;
    const uint32_t *next = floors[end].next;
    const uint32_t *beside =
        layer->picture + gw_layer_index(layer, gw_layer_cell(layer, &floors[end])) + gw_ways[way].x;
    const uint32_t ahead = beside[layer->pitch];
    const uint32_t behind = beside[-layer->pitch];
    return *beside || (ahead && ahead != floors[next[GW_HIGH_Z]].next[way]) ||
           (behind && behind != floors[next[GW_LOW_Z]].next[way]);
}

/* Adds a floor's whole run along x, if that fits. So layers part along straight lines. */
static void offer_run(tile_work *work, uint32_t first, uint32_t number)
{
    gw_layer *layer = &work->layer;
    gw_floor *floors = work->voxels.floors;
    while (floors[first].next[GW_LOW_X] && floors[first].x > layer->origin.x)
        first = floors[first].next[GW_LOW_X];
    const gw_xz start = gw_layer_cell(layer, &floors[first]);
    uint32_t *cells = layer->picture + gw_layer_index(layer, start);
    uint32_t *run = layer->floors + layer->count;
    bool clashes = clashes_at_end(layer, first, GW_LOW_X);
    int32_t count = 0;
    for (uint32_t i = first; i && start.x + count < work->side; i = floors[i].next[GW_HIGH_X]) {
        const uint32_t ahead = cells[count + layer->pitch];
        const uint32_t behind = cells[count - layer->pitch];
        clashes |= cells[count] || (ahead && ahead != floors[i].next[GW_HIGH_Z]) ||
                   (behind && behind != floors[i].next[GW_LOW_Z]);
        run[count++] = i;
    }
    clashes |= count && clashes_at_end(layer, run[count - 1], GW_HIGH_X);
    for (int32_t i = 0; i < count; i++) {
        floors[run[i]].mark = clashes ? number : TAKEN;
        cells[i] = clashes ? cells[i] : run[i];
    }
    layer->count += clashes ? 0 : (uint32_t)count;
}

static void grow_layer(tile_work *work, uint32_t seed)
{
    gw_layer *layer = &work->layer;
    const gw_floor *floors = work->voxels.floors;
    offer_run(work, seed, seed);
    for (uint32_t i = 0; i < layer->count; i++)
        for (uint32_t way = GW_HIGH_Z; way <= GW_LOW_Z; way += 2) {
            const uint32_t next = floors[layer->floors[i]].next[way];
            if (floors[next].mark != TAKEN && floors[next].mark != seed)
                offer_run(work, next, seed);
        }
}

static gw_status lay_out_areas(tile_work *work)
{
    gw_overlay *overlay = &work->overlay;
    const gw_contour_edge *borders = work->borders.items;
    bool present[GW_TERRAINS] = {0};
    for (uint32_t i = 0; i < work->borders.count; i++)
        present[borders[i].left] = present[borders[i].right] = true;
    gw_overlay_begin(overlay, &work->voxels.arena->allocator, &work->voxels.arena->why);
    for (uint32_t area = 1; area < GW_TERRAINS; area++) {
        if (!present[area])
            continue;
        GW_TRY(gw_overlay_add_layer(overlay, area, GW_FILL_NONZERO));
        for (const gw_contour_edge *b = borders; b < borders + work->borders.count; b++)
            if (b->left == area)
                GW_TRY(gw_overlay_add(overlay, b->from, b->to, b->wall ? WALL : GW_NONE, true));
            else if (b->right == area)
                GW_TRY(gw_overlay_add(overlay, b->to, b->from, GW_NONE, true));
    }
    return GW_OK;
}

static gw_status add_layer(tile_work *work)
{
    gw_arena *arena = work->voxels.arena;
    const gw_overlay *overlay = &work->overlay;
    work->borders.count = 0;
    GW_TRY(gw_find_contours(&work->layer, work->corners, &work->borders));
    GW_TRY(lay_out_areas(work));
    GW_TRY(gw_overlay_triangulate(&work->overlay));
    GW_ASSERT(!overlay->crossed);
    GW_TRY(gw_overlay_merge(&work->overlay));
    GW_TRY(gw_detail_begin(&work->detail, &work->layer));
    gw_face_list *made = &work->made;
    for (uint32_t i = 0; i < overlay->pieces.count; i++) {
        const gw_piece *piece = &overlay->pieces.items[i];
        GW_ARENA_ROOM(made->faces, 1, arena);
        GW_ARENA_ROOM(made->vertices, piece->count, arena);
        made->faces.items[made->faces.count++] = (gw_face){
            made->vertices.count, piece->count, made->triangles.count / 3, 0, piece->area};
        for (uint32_t k = 0; k < piece->count; k++) {
            const gw_corner *corner = &overlay->corners.items[piece->first + k];
            made->vertices.items[made->vertices.count++] =
                (gw_face_vertex){{corner->at.x << GW_CELL_BITS, corner->at.z << GW_CELL_BITS},
                                 0,
                                 corner->tag == WALL};
        }
        GW_TRY(gw_add_detail(&work->detail, made));
    }
    return GW_OK;
}

static gw_status add_layers(tile_work *work, gw_xz_box cells)
{
    gw_voxels *voxels = &work->voxels;
    gw_layer *layer = &work->layer;
    *layer =
        (gw_layer){.voxels = voxels,
                   .origin = {cells.low.x - voxels->box.low.x, cells.low.z - voxels->box.low.z},
                   .pitch = work->side + 2};
    const size_t size = (size_t)layer->pitch * (size_t)layer->pitch;
    GW_TAKE(layer->picture, size, voxels->arena);
    GW_TAKE(layer->floors, voxels->floor_count, voxels->arena);
    GW_TAKE(work->corners, size, voxels->arena);
    uint32_t left = 0;
    for (uint32_t i = 0; i < voxels->floor_count; i++) {
        gw_floor *floor = &voxels->floors[i];
        floor->mark = floor->area && gw_floor_within(voxels, floor, cells) ? 0 : TAKEN;
        left += !floor->mark;
    }
    if (!left)
        return GW_OK;
    memset(layer->picture, 0, size * sizeof *layer->picture);
    memset(work->corners, 0, size * sizeof *work->corners);
    layer->picture += layer->pitch + 1;
    for (uint32_t seed = 1; left; seed++) {
        if (voxels->floors[seed].mark == TAKEN)
            continue;
        grow_layer(work, seed);
        GW_TRY(add_layer(work));
        left -= layer->count;
        while (left && layer->count) {
            const gw_floor *floor = &voxels->floors[layer->floors[--layer->count]];
            layer->picture[gw_layer_index(layer, gw_layer_cell(layer, floor))] = 0;
        }
    }
    return GW_OK;
}

gw_status gw_build_tile(const gw_soup *soup, gw_xz tile, gw_arena *arena, gw_faces *faces)
{
    const gw_voxel_rules *rules = soup->rules;
    const gw_xz_box tiles = {tile, tile};
    const gw_xz_box cells = gw_cells_of_tiles(rules, tiles);
    tile_work work = {.side = rules->tile_cells};
    GW_TRY(gw_find_floors(&work.voxels, soup, gw_box_grown(cells, 1), tiles, arena));
    GW_TRY(gw_drop_small_islands(&work.voxels, cells));
    GW_TRY(add_layers(&work, cells));

    const gw_face_list *made = &work.made;
    const int32_t shift = rules->shift - GW_CELL_BITS;
    for (uint32_t i = 0; i < made->vertices.count; i++) {
        gw_xz *at = &made->vertices.items[i].at;
        *at = (gw_xz){(at->x + (cells.low.x << GW_CELL_BITS)) << shift,
                      (at->z + (cells.low.z << GW_CELL_BITS)) << shift};
    }
    *faces = gw_faces_of(made);
    return GW_OK;
}
