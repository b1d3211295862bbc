/* The steps from a level's triangles to one tile's faces, after Mononen (2009). They run on any
 * thread, so their memory comes from an arena, and nothing is released but by winding that back.
 *
 * What they find for a cell hangs neither on the box in which it was worked out, nor on the order
 * of the triangles or their being repeated. So tiles agree at their borders. */
#ifndef GW_CORE_NAVMESH_VOXELS_VOXELS_H
#define GW_CORE_NAVMESH_VOXELS_VOXELS_H

#include "core/navmesh/voxels/soup.h"

typedef struct gw_arena {
    gw_allocator allocator; /* which takes from the arena */
    unsigned char *base;
    size_t used, size;
    gw_message why;
} gw_arena;

/* Sets a pointer to room for `count` items, or returns GW_OUT_OF_MEMORY from the caller. */
#define GW_TAKE(pointer, count, arena)                                                             \
    do {                                                                                           \
        (pointer) = gw_allocate(&(arena)->allocator, (uint64_t)(count) * sizeof *(pointer));       \
        if (!(pointer))                                                                            \
            return GW_OUT_OF_MEMORY;                                                               \
    } while (0)

#define GW_ARENA_ROOM(list, more, arena)                                                           \
    GW_TRY(GW_LIST_ROOM(list, more, &(arena)->allocator, &(arena)->why))

/* The ground in a cell. */
typedef struct gw_patch {
    float height; /* at its middle */
    float rise_x, rise_z;
} gw_patch;

/* Triangles in one column, with no room for the agent between them. */
typedef struct gw_voxel_span {
    float bottom, top;
    float ground;   /* the highest that any gentle triangle comes; -INFINITY with none */
    gw_patch patch; /* of that triangle */
    uint32_t rank;  /* the greatest of their heights in whole cells, then of their areas less 1 */
    uint32_t above; /* span */
} gw_voxel_span;

/* The top of a span on which the agent may stand. */
typedef struct gw_floor {
    uint32_t next[4]; /* the floors that it can step to, along gw_ways */
    uint32_t span;
    uint32_t mark;
    uint16_t x, z; /* from the box's low corner */
    uint8_t area;  /* 0 once it has been taken away */
} gw_floor;

enum {
    GW_HIGH_X,
    GW_HIGH_Z,
    GW_LOW_X,
    GW_LOW_Z
};
static const gw_xz gw_ways[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

/* Span 0 and floor 0 stand for none. */
typedef struct gw_voxels {
    const gw_soup *soup;
    gw_arena *arena;
    gw_xz_box box;
    uint32_t width, depth;
    uint32_t *columns; /* each one's lowest span, row by row */
    GW_LIST(gw_voxel_span) spans;
    uint32_t free_span;
    gw_floor *floors; /* in the order of their columns, and then upwards */
    uint32_t floor_count;
} gw_voxels;

static inline gw_xz gw_floor_cell(const gw_voxels *voxels, const gw_floor *floor)
{
    return (gw_xz){voxels->box.low.x + floor->x, voxels->box.low.z + floor->z};
}

static inline bool gw_floor_within(const gw_voxels *voxels, const gw_floor *floor, gw_xz_box cells)
{
    const gw_xz at = gw_floor_cell(voxels, floor);
    return gw_box_holds(cells, at);
}

/* spans.c: fills the columns from these tiles' triangles. */
gw_status gw_find_spans(gw_voxels *voxels, gw_xz_box tiles);

/* floors.c: finds where the agent's centre may be in `cells`, which lie within one cell of the
 * `tiles`. Floors further out may be wrong. */
gw_status gw_find_floors(gw_voxels *voxels, const gw_soup *soup, gw_xz_box cells, gw_xz_box tiles,
                         gw_arena *arena);

/* small_islands.c: takes away the small islands in a tile's `cells`. */
gw_status gw_drop_small_islands(gw_voxels *voxels, gw_xz_box cells);

/* Floors of a tile that are joined, and of which no two share a column, or are side by side with no
 * step between them. So it can be seen from above as a picture, whose cell (0, 0) is the tile's
 * first. That has a border of one empty cell. */
typedef struct gw_layer {
    const gw_voxels *voxels;
    gw_xz origin; /* the tile's first cell, from the voxels' */
    int32_t pitch;
    uint32_t *picture; /* the floor in each cell */
    uint32_t *floors;
    uint32_t count;
} gw_layer;

static inline gw_xz gw_layer_cell(const gw_layer *layer, const gw_floor *floor)
{
    return (gw_xz){floor->x - layer->origin.x, floor->z - layer->origin.z};
}

static inline int32_t gw_layer_index(const gw_layer *layer, gw_xz cell)
{
    return cell.z * layer->pitch + cell.x;
}

/* A straight piece of a layer's outline, or of a border between its areas, in the tile's cells. */
typedef struct gw_contour_edge {
    gw_xz from, to;
    uint8_t left, right; /* areas, where 0 is outside the layer */
    bool wall;
} gw_contour_edge;

typedef GW_LIST(gw_contour_edge) gw_contours;

/* What contours.c keeps at the cells' corners, laid out as the picture is. It leaves them zeros.
 */
typedef struct gw_cell_corner {
    uint32_t degree, leaving, point;
} gw_cell_corner;

/* contours.c: they meet only at their ends, and stray less than half a cell from the layer. */
gw_status gw_find_contours(const gw_layer *layer, gw_cell_corner *corners, gw_contours *borders);

/* What detail_mesh.c keeps from one face to the next. Start from zeros. */
typedef struct gw_detail {
    const gw_layer *layer;
    float *heights; /* laid out as the picture is */
    bool level;     /* they are all the same, and no cell slopes */
    GW_LIST(struct gw_detail_triangle) triangles;
    GW_LIST(struct gw_detail_edge) pending;
    GW_LIST(uint32_t) border;
    GW_LIST(struct gw_detail_sample) samples;
} gw_detail;

gw_status gw_detail_begin(gw_detail *detail, const gw_layer *layer);

/* Gives heights to the last face, whose vertices are the last too. They are in the tile's cells,
 * with GW_CELL_BITS of fraction. */
gw_status gw_add_detail(gw_detail *detail, gw_face_list *made);

/* layers.c: the whole of it. The faces are in the arena. */
gw_status gw_build_tile(const gw_soup *soup, gw_xz tile, gw_arena *arena, gw_faces *faces);

#endif
