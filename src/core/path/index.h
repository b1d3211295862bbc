/* What preparing a map leaves behind. prepare/ makes it and keeps it up, and the searches read it.
 *
 * All of it only bounds the cost of a path from below. It is kept true under edits, but how tight
 * it is depends on their history. So the searches that use it settle ties by rules of their own,
 * which no bound can affect: see guided.c, landmarks.c and terrain_jumps.c. */
#ifndef GW_CORE_PATH_INDEX_H
#define GW_CORE_PATH_INDEX_H

#include "core/map/map.h"
#include "core/path/jump_graph.h"

/* Files hold this number. A change to what the arrays mean takes a higher one. */
#define GW_INDEX_KIND 4

#define GW_LANDMARKS 12
#define GW_MAX_CORE 1024
#define GW_CORNERS_PER_NEW_WALL 4

/* An edge, or a shortcut for a path through lower ranks. */
typedef struct gw_arc {
    uint32_t to, cost;
} gw_arc;

/* The arcs at rank r are arcs[first[r]] up to arcs[first[r + 1]]. */
typedef struct gw_arcs {
    uint32_t *first;
    gw_arc *arcs;
} gw_arcs;

/* The numbers that fix an index's layout. */
typedef struct gw_index_shape {
    uint32_t kind, moves;
    uint32_t ranks;      /* nodes in the hierarchy; 0 where there is none */
    uint32_t core;       /* how many of the last ranks have a table in place of arcs */
    uint32_t up_count;   /* arcs */
    uint32_t down_count; /* 0 for subgoals, whose arcs go both ways */
} gw_index_shape;

/* A pass over all nodes that a landmark is waiting for. */
typedef enum gw_pass {
    GW_PASS_NONE,
    GW_PASS_CHECK, /* to find the steps that its queue had no room for */
    GW_PASS_CLEAR  /* to begin afresh from another place */
} gw_pass;

/* What is left to do before a landmark's potentials are true again. */
typedef struct gw_landmark {
    uint64_t *queue; /* a heap of cost << 32 | node, for nodes whose costs have fallen */
    uint32_t queued;
    gw_pass pass;
    uint32_t next_node; /* of the pass */
    bool spilled;       /* the queue has overflowed since the pass began */
} gw_landmark;

/* How a cell or an edge compares with what the hierarchy or the jump graph was made from. */
enum {
    GW_AS_IT_WAS,
    GW_DEARER,
    GW_CHEAPER,
    GW_CHANGE_KINDS
};

struct gw_path_workspace;

/* The struct and its arrays are one allocation. */
typedef struct gw_index {
    gw_index_shape shape;
    uint64_t bytes;
    /* See guided.h and trunk.h. A program that prepares no map links neither. */
    bool (*run_guided)(struct gw_path_workspace *workspace, uint32_t start);
    void (*trace_trunk)(struct gw_path_workspace *workspace, uint32_t start);

    /* By node, a potential for each landmark: the cost from it if its number is even, and otherwise
     * minus the cost to it, both cut off at INT32_MAX. No step costs less than its rise. */
    int32_t *potentials;
    uint32_t landmark_count;

    /* A contraction hierarchy over a graph's nodes, or over the subgoals of a grid whose open cells
     * all count as costing 1. Its nodes are numbered by rank. Each rank below the core has the arcs
     * that lead up from it, and those that come down to it, reversed. */
    gw_arcs up, down;
    uint32_t *node_of_rank;
    uint32_t *core_costs; /* to the row's rank from the column's; UINT32_MAX for no path */

    /* The rest is derived, and so not stored in a file. */
    uint32_t *rank_of_node; /* or GW_NO_NODE; with no hierarchy, the jump graph's own numbers */
    gw_jump_graph jump_graph;
    /* A grid as it was: its `around` and its `rows`. Under a hierarchy those have subgoals marked.
     */
    gw_grid then;
    uint64_t *was_open;   /* a bit for each of its cells */
    uint64_t *edge_costs; /* a graph's as they were, by gw_edge_cost */
    gw_arcs leaving;      /* those that were on, in their order, by rank */
    bool has_free_edges;  /* among those */
    uint8_t *changes;     /* by cell or edge */
    uint32_t change_counts[GW_CHANGE_KINDS];

    bool edited;
    bool potentials_moved; /* from those that the jump graph has copied */
    gw_landmark landmarks[GW_LANDMARKS];
    uint32_t queue_room;
    uint32_t worn, next_renewed; /* how many landmarks are older than the last edit, and the next */
    uint64_t savings;            /* steps that commits have put by for renewing it */
    uint64_t steps;              /* of all upkeep so far, for tests */
} gw_index;

GW_INLINE bool gw_landmark_is_true(const gw_landmark *landmark)
{
    return !landmark->queued && landmark->pass == GW_PASS_NONE;
}

/* Whether a jump graph with no hierarchy is still worth searching. No edit has shortened a path,
 * and so few walls are new that most paths miss them. */
GW_INLINE bool gw_old_jumps_serve(const gw_index *index)
{
    return !index->shape.ranks && index->jump_graph.corner_count && !index->potentials_moved &&
           !index->change_counts[GW_CHEAPER] &&
           index->change_counts[GW_DEARER] <=
               index->jump_graph.corner_count / GW_CORNERS_PER_NEW_WALL;
}

GW_INLINE uint64_t gw_edge_cost(gw_edge edge)
{
    return edge.off ? UINT64_MAX : edge.cost;
}

/* An array that a file stores: `count` integers of `width` bytes. */
typedef struct gw_index_array {
    void *data;
    uint64_t count;
    size_t width;
} gw_index_array;

#define GW_INDEX_ARRAYS 7

/* Lists the stored arrays of an index whose shape is set. Those that it lacks are empty. */
void gw_index_list_arrays(const gw_index *index, const gw_map *map, gw_index_array *arrays);

/* The bytes that a grid's index of this shape leaves for arcs, a table and jumps, or 0. */
uint64_t gw_index_room(const gw_map *map, const gw_index_shape *shape);

/* Allocates an index for the map, for the caller to fill and finish, or to release. */
gw_status gw_index_start(const gw_map *map, const gw_index_shape *shape, gw_index **made,
                         gw_message *why);

/* Works out the derived arrays. False where a node has two ranks, as in a forged file. */
bool gw_index_finish(gw_index *index, const gw_map *map);

/* For indexes from a file: whether a shape fits the map, and whether a search of the filled index
 * stays inside its arrays and ends. */
bool gw_index_shape_is_sound(const gw_index_shape *shape, const gw_map *map);
bool gw_index_is_sound(const gw_index *index, const gw_map *map);

/* Whether a map's paths for those moves all bend at subgoals. */
bool gw_map_has_subgoals(const gw_map *map, uint32_t moves);

/* Subgoals are the open cells at the corners of walls, which are where shortest paths bend. */
GW_INLINE bool gw_is_corner(uint32_t around)
{
    return gw_diagonals_within(around & GW_STRAIGHT_SET) & ~around;
}

/* Fills bit rows with a grid's subgoals marked. */
void gw_mark_subgoals(const gw_grid *grid, const gw_bit_rows *rows);

#endif
