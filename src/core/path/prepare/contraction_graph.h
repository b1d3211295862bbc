/* A graph that is being contracted: lists of arcs that grow and shrink, in one pool. */
#ifndef GW_CORE_PATH_PREPARE_CONTRACTION_GRAPH_H
#define GW_CORE_PATH_PREPARE_CONTRACTION_GRAPH_H

#include "core/path/prepare/prepare.h"

enum {
    GW_OUT, /* the arcs that leave a node */
    GW_IN   /* those that enter it, reversed */
};

typedef struct gw_arc_list {
    uint32_t at, count, room;
} gw_arc_list;

typedef struct gw_contraction_graph {
    gw_preparation *preparation;
    bool symmetric;        /* then both sides are the same lists */
    gw_arc_list *lists[2]; /* by side and node */
    gw_arc *pool;
    uint64_t pool_used, pool_room;
    uint64_t arc_count; /* in all lists */
    uint64_t work;      /* arcs looked at */
} gw_contraction_graph;

GW_INLINE gw_arc *gw_contraction_arcs(const gw_contraction_graph *graph, int side, uint32_t node)
{
    return graph->pool + graph->lists[side][node].at;
}

GW_INLINE int gw_contraction_sides(const gw_contraction_graph *graph)
{
    return graph->symmetric ? 1 : 2;
}

/* Takes the edges that are on, and of parallel ones the cheapest. Close it even after a failure. */
gw_status gw_contraction_open(gw_contraction_graph *graph, gw_preparation *preparation,
                              const gw_contraction *input);

void gw_contraction_close(gw_contraction_graph *graph);

/* Adds an arc, or lowers the cost of the one that is there. It may move the pool. */
gw_status gw_contraction_join(gw_contraction_graph *graph, uint32_t from, gw_arc arc);

/* Takes a node out of its neighbours' lists. Its own stay as they are. */
void gw_contraction_detach(gw_contraction_graph *graph, uint32_t node);

#endif
