/* A level's triangles, as the voxels need them. Across, lengths are in cells from the world's low
 * corner; heights are in the world's units above it. */
#ifndef GW_CORE_NAVMESH_VOXELS_SOUP_H
#define GW_CORE_NAVMESH_VOXELS_SOUP_H

#include "core/navmesh/geometry.h"
#include "core/navmesh/navmesh.h"

/* A cell's side is at least 2^this of the lattice's units. */
#define GW_CELL_BITS 10

/* What follows from a mesh's frame. */
typedef struct gw_voxel_rules {
    int32_t tile_cells;
    int32_t shift;       /* from cells to the lattice */
    gw_xz_box world;     /* its cells */
    int32_t margin;      /* a cell's fate hangs on the voxels within so many, islands apart */
    int32_t island_side; /* an island that is longer than this is kept, however few its cells */
    uint32_t least_cells;
    double radius, edge_error; /* in cells */
    double least_upright;      /* the squared cosine of the steepest ground */
    float slope_rise;          /* and its rise over a cell */
    float cell_height;
    float slack;                       /* for rounding, in any height */
    float height, climb, height_error; /* with the slack */
} gw_voxel_rules;

/* Checks a new mesh's settings. `level` is all zeros if there is none. */
gw_status gw_voxel_frame(const gw_mesh_desc *desc, const gw_checked_geometry *level,
                         gw_mesh_frame *frame, gw_voxel_rules *rules, gw_message *why);

/* The rules that came with that frame. It refuses any other. */
gw_status gw_voxel_rules_of(const gw_mesh_frame *frame, gw_voxel_rules *rules, gw_message *why);

/* How far from a tile the level may bear on it, in cells. */
static inline int32_t gw_voxel_reach(const gw_voxel_rules *rules)
{
    return rules->margin + GW_MAX(rules->island_side, 1);
}

/* The same in the world's units, or 0 for a mesh that was not built from a level. */
double gw_tile_margin(const gw_mesh_frame *frame);

#define GW_NO_GROUND UINT32_MAX

typedef struct gw_soup_triangle {
    gw_vec3 points[3];    /* in order of z */
    gw_xz_box cells;      /* those that its box covers, held near the world */
    float rise_x, rise_z; /* over a cell, unless it is no ground */
    uint32_t area;        /* GW_NO_GROUND if it is too steep, or faces down */
} gw_soup_triangle;

typedef struct gw_soup {
    const gw_voxel_rules *rules;
    GW_LIST(gw_soup_triangle) triangles;
    /* Each of these tiles lists the triangles within a margin and one cell of it. */
    gw_xz_box tiles;
    uint32_t *starts, *listed;
    /* For messages, these are sums over the triangles. */
    gw_vec3 facing;  /* normals, each as long as its area */
    gw_vec3 shadows; /* the same with no signs */
    double surface;
    double volume; /* below 0 where closed faces look inwards */
} gw_soup;

/* Takes what bears on the `tiles`. Release it even after a failure. */
gw_status gw_soup_make(gw_soup *soup, const gw_mesh_frame *frame, const gw_voxel_rules *rules,
                       const gw_checked_geometry *level, gw_xz_box tiles,
                       const gw_allocator *allocator, gw_message *why);
void gw_soup_release(gw_soup *soup, const gw_allocator *allocator);

/* A tile's list runs from the entry of `starts` that this gives to the next. */
static inline const uint32_t *gw_soup_list(const gw_soup *soup, gw_xz tile)
{
    const gw_xz_box all = soup->tiles;
    return &soup->starts[(tile.z - all.low.z) * (all.high.x - all.low.x + 1) + tile.x - all.low.x];
}

/* Fails with GW_LIMIT_EXCEEDED, and adds the likely causes to what `why` says. */
gw_status gw_level_too_large(const gw_checked_geometry *level, gw_message *why);

static inline gw_xz_box gw_cells_of_tiles(const gw_voxel_rules *rules, gw_xz_box tiles)
{
    const int32_t side = rules->tile_cells;
    return (gw_xz_box){{tiles.low.x * side, tiles.low.z * side},
                       {(tiles.high.x + 1) * side - 1, (tiles.high.z + 1) * side - 1}};
}

/* The tiles of those cells that are in the world. */
static inline gw_xz_box gw_tiles_of_cells(const gw_voxel_rules *rules, gw_xz_box cells)
{
    const int32_t side = rules->tile_cells;
    cells = gw_box_within(cells, rules->world);
    return (gw_xz_box){{cells.low.x / side, cells.low.z / side},
                       {cells.high.x / side, cells.high.z / side}};
}

/* Rounds down. What is far outside any world is held a little outside it. */
GW_INLINE int32_t gw_cell_at(double at)
{
    const double held = GW_MIN(GW_MAX(at, -4.0), GW_MESH_MAX_SIDE_CELLS + 4.0);
    return (int32_t)held - ((int32_t)held > held);
}

/* The last cell of a stretch that begins in `first`. It does not take in one that it only meets. */
GW_INLINE int32_t gw_last_cell(int32_t first, double end)
{
    const int32_t last = gw_cell_at(end);
    return last - (last > first && last == end);
}

/* Adds a point to `count` that are in order of z. */
GW_INLINE void gw_insert_by_z(gw_vec3 *points, int count, gw_vec3 point)
{
    for (; count && points[count - 1].z > point.z; count--)
        points[count] = points[count - 1];
    points[count] = point;
}

GW_INLINE gw_vec3 gw_point_at_z(const gw_vec3 *a, const gw_vec3 *b, double z)
{
    const double share = (z - a->z) / (b->z - a->z);
    return (gw_vec3){a->x + share * (b->x - a->x), a->y + share * (b->y - a->y), z};
}

/* The ring round the part of a triangle between two lines of z, which it must reach. Returns how
 * many points that has, up to five. */
GW_INLINE uint32_t gw_soup_slice(const gw_soup_triangle *triangle, double from, double to,
                                 gw_vec3 *ring)
{
    const gw_vec3 *a = triangle->points;
    const gw_vec3 *b = a + 1;
    const gw_vec3 *c = a + 2;
    uint32_t count = 0;
    if (from > a->z) {
        ring[count++] = gw_point_at_z(a, c, from);
        ring[count++] = from <= b->z ? gw_point_at_z(a, b, from) : gw_point_at_z(b, c, from);
    } else {
        ring[count++] = *a;
    }
    if (b->z >= from && b->z <= to)
        ring[count++] = *b;
    if (to < c->z) {
        ring[count++] = to < b->z ? gw_point_at_z(a, b, to) : gw_point_at_z(b, c, to);
        ring[count++] = gw_point_at_z(a, c, to);
    } else {
        ring[count++] = *c;
    }
    return count;
}

/* The cells along x that a ring covers. */
GW_INLINE void gw_ring_cells(const gw_vec3 *ring, uint32_t count, int32_t *first, int32_t *last)
{
    double low = ring->x;
    double high = low;
    for (uint32_t i = 1; i < count; i++) {
        low = GW_MIN(low, ring[i].x);
        high = GW_MAX(high, ring[i].x);
    }
    *first = gw_cell_at(low);
    *last = gw_last_cell(*first, high);
}

#endif
