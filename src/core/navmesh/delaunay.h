/* A constrained Delaunay triangulation (Chew 1989), with exact tests. */
#ifndef GW_CORE_NAVMESH_DELAUNAY_H
#define GW_CORE_NAVMESH_DELAUNAY_H

#include "core/navmesh/mesh_tile.h"
#include "core/navmesh/points.h"

/* One direction of an edge, with a triangle on its left. The other's number is this one's ^ 1. */
typedef struct gw_half_edge {
    uint32_t vertex; /* where it starts */
    uint32_t next;   /* of its triangle */
    uint32_t marks;  /* the first of the segments that run along it, or GW_NONE */
    uint16_t area;   /* these two are for its user */
    uint16_t flags;
} gw_half_edge;

typedef struct gw_mark {
    uint32_t segment;
    uint32_t next;
} gw_mark;

/* The first 8 halves run round a box that holds the points: the odd ones, outside it. */
#define GW_BOX_HALVES 8

/* Start from zeros, and set `memory`. */
typedef struct gw_delaunay {
    gw_memory memory;
    gw_points points; /* the vertices. The box's corners follow them, uncounted */
    GW_LIST(gw_half_edge) halves;
    GW_LIST(gw_mark) marks;
    GW_LIST(uint32_t) spokes; /* a half that starts at each vertex */
    GW_LIST(uint32_t) cut;    /* the halves that a segment crosses */
} gw_delaunay;

/* Indexes the points, and triangulates them. */
gw_status gw_delaunay_start(gw_delaunay *cdt, gw_memory memory);

/* Makes edges of the segment between two vertices, and marks them. If a marked edge is in the way,
 * it stops there and sets `*blocked`. */
gw_status gw_delaunay_constrain(gw_delaunay *cdt, uint32_t from, uint32_t to, uint32_t segment,
                                bool *blocked);

/* Follows a segment to the first vertex on it, which goes to `*from`, and fills `cut`. */
gw_status gw_delaunay_walk(gw_delaunay *cdt, uint32_t *from, uint32_t to);

void gw_delaunay_release(gw_delaunay *cdt, const gw_allocator *allocator);

GW_INLINE gw_xz gw_half_start(const gw_delaunay *cdt, uint32_t half)
{
    return cdt->points.at.items[cdt->halves.items[half].vertex];
}

GW_INLINE bool gw_edge_is_marked(const gw_delaunay *cdt, uint32_t half)
{
    return (cdt->halves.items[half].marks & cdt->halves.items[half ^ 1].marks) != GW_NONE;
}

#endif
