/* A tile: convex faces as their maker left them, before they are joined and carved. It is what is
 * stored and streamed, and it never changes, but for each face's `state`. */
#ifndef GW_CORE_NAVMESH_MESH_TILE_H
#define GW_CORE_NAVMESH_MESH_TILE_H

#include "core/base/array.h"
#include "core/navmesh/plane.h"

#define GW_NONE UINT32_MAX /* no face, polygon, side or region */

typedef struct gw_face_vertex {
    gw_xz at;
    float height;    /* above the mesh's low corner */
    uint32_t sealed; /* 1: the edge to the face's next vertex joins nothing */
} gw_face_vertex;

/* Anticlockwise and convex, with some area. Three vertices may be in a line. */
typedef struct gw_face {
    uint32_t first, count; /* vertices */
    /* Triangles that give its heights. With none, a fan about its first vertex does. */
    uint32_t first_triangle, triangle_count;
    uint32_t area; /* 1 to 255 */
} gw_face;

/* Faces take their vertices and triangles in order, and share none. A face's vertices may be
 * followed by others, which only its triangles use. */
typedef struct gw_faces {
    const gw_face *faces;
    const gw_face_vertex *vertices;
    const uint32_t *triangles; /* three vertices each, anticlockwise */
    uint32_t count, vertex_count, triangle_count;
} gw_faces;

/* Faces as they are made. Start from zeros. */
typedef struct gw_face_list {
    GW_LIST(gw_face) faces;
    GW_LIST(gw_face_vertex) vertices;
    GW_LIST(uint32_t) triangles;
} gw_face_list;

static inline gw_faces gw_faces_of(const gw_face_list *list)
{
    return (gw_faces){list->faces.items, list->vertices.items, list->triangles.items,
                      list->faces.count, list->vertices.count, list->triangles.count / 3};
}

/* What the mesh keeps for a face. */
typedef struct gw_face_state {
    gw_xz_box box;
    uint32_t polygons;   /* the first of those that it was cut into, or GW_NONE */
    uint32_t dirty;      /* 1: they must be worked out again */
    uint32_t next_dirty; /* face */
} gw_face_state;

/* An edge, filed by the line that it lies on and then by where it begins. */
typedef struct gw_filed_edge {
    uint64_t key;
    int32_t end;
    uint32_t longer; /* the last edge before it on its line that ends further on, or GW_NONE */
    uint32_t face, vertex;
} gw_filed_edge;

/* One allocation. */
typedef struct gw_tile {
    gw_faces made;
    gw_face_state *state;
    uint32_t first_dirty;
    uint64_t fingerprint, bytes;

    /* Square bins list the faces whose boxes meet them. */
    gw_xz_box box;
    uint32_t shift, bins_x, bins_z;
    uint32_t *bin_starts, *binned;

    gw_filed_edge *edges;
    uint32_t edge_count;
} gw_tile;

/* Checks the faces against all that is said above and the `bounds`, with GW_BAD_FORMAT, and copies
 * them. Every face starts dirty. No faces give a NULL tile. */
gw_status gw_tile_make(const gw_allocator *allocator, const gw_faces *faces, gw_xz_box bounds,
                       gw_tile **tile, gw_message *why);

static inline uint32_t gw_face_next(const gw_face *face, uint32_t vertex)
{
    return vertex + 1 < face->first + face->count ? vertex + 1 : face->first;
}

/* Whether its ring turns only left, and goes round once. */
bool gw_face_is_convex(const gw_face_vertex *vertices, const gw_face *face);

/* A place just outside the face gets the height of its nearest triangle's edge. */
double gw_face_height(const gw_tile *tile, uint32_t face, gw_xz at);

/* Gives each face whose box meets `box` once, in an order that follows from the tile alone. */
typedef struct gw_tile_walk {
    const gw_tile *tile;
    gw_xz_box box, bins;
    gw_xz bin;
    uint32_t next, end;
} gw_tile_walk;

gw_tile_walk gw_tile_walk_begin(const gw_tile *tile, gw_xz_box box);
uint32_t gw_tile_walk_next(gw_tile_walk *walk); /* GW_NONE at the end */

/* Gives all the edges that run from b towards a and overlap ab, and seldom others. The last in the
 * file comes first. */
typedef struct gw_edge_walk {
    const gw_filed_edge *edges;
    uint64_t line;
    int32_t low;
    uint32_t next;
} gw_edge_walk;

gw_edge_walk gw_edge_walk_against(const gw_tile *tile, gw_xz a, gw_xz b);
const gw_filed_edge *gw_edge_walk_next(gw_edge_walk *walk); /* NULL at the end */

#endif
