/* Lays outlines over each other, and cuts what shows into convex pieces. They may cross, touch,
 * overlap or have no area. The result follows from the segments and their order alone. */
#ifndef GW_CORE_NAVMESH_OVERLAY_H
#define GW_CORE_NAVMESH_OVERLAY_H

#include "core/navmesh/delaunay.h"

/* Where a layer shows, by how often its segments wind anticlockwise about a place. */
typedef enum gw_fill {
    GW_FILL_NONZERO,
    GW_FILL_ODD,
    GW_FILL_OUTSIDE /* 0 times, or fewer */
} gw_fill;

typedef struct gw_overlay_layer {
    uint32_t area; /* 0 for no floor */
    gw_fill fill;
    int32_t winding; /* about the triangle that is being painted */
} gw_overlay_layer;

typedef struct gw_overlay_segment {
    gw_xz from, to;
    uint32_t layer, tag;
    bool fixed;
} gw_overlay_segment;

/* Anticlockwise and convex, with some area. Three corners may be in a line. */
typedef struct gw_piece {
    uint32_t first, count; /* corners */
    uint32_t area;
} gw_piece;

/* With the edge to its piece's next corner. */
typedef struct gw_corner {
    gw_xz at;
    uint32_t vertex; /* its number among the triangulation's points */
    uint32_t tag;    /* of a segment that runs the same way along the edge, or GW_NONE */
    bool open;       /* another piece lies beyond */
} gw_corner;

/* Start from zeros. It keeps its memory from one use to the next. */
typedef struct gw_overlay {
    gw_memory memory;
    GW_LIST(gw_overlay_layer) layers;
    GW_LIST(gw_overlay_segment) segments;
    gw_delaunay cdt;
    bool crossed; /* some segments had to be cut where they cross */
    GW_LIST(gw_piece) pieces;
    GW_LIST(gw_corner) corners;

    GW_LIST(gw_xz) crossings;
    GW_LIST(uint32_t) words;
} gw_overlay;

/* Empties it. The calls below allocate and report through these two. */
void gw_overlay_begin(gw_overlay *overlay, const gw_allocator *allocator, gw_message *why);
void gw_overlay_release(gw_overlay *overlay, const gw_allocator *allocator);

/* Each layer hides those before it. */
gw_status gw_overlay_add_layer(gw_overlay *overlay, uint32_t area, gw_fill fill);

/* Adds a segment to the latest layer, whose segments must form closed loops in the end. Pieces are
 * not merged across one with a tag. A `fixed` one is not bent to the points that it passes, unless
 * it turns out to cross another. */
gw_status gw_overlay_add(gw_overlay *overlay, gw_xz from, gw_xz to, uint32_t tag, bool fixed);

/* Adds a loop, with no tags. */
gw_status gw_overlay_add_loop(gw_overlay *overlay, const gw_xz *points, uint32_t count);

/* Fills `cdt`, and gives each of its halves the area on its left. No segment moves by more than
 * half a unit along x or z. */
gw_status gw_overlay_triangulate(gw_overlay *overlay);

/* Then fills `pieces` and `corners`, and spoils `cdt`, but for its points. */
gw_status gw_overlay_merge(gw_overlay *overlay);

#endif
