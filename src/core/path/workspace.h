/* One thread's searches: the memory that they reuse, and the state of the one under way. */
#ifndef GW_CORE_PATH_WORKSPACE_H
#define GW_CORE_PATH_WORKSPACE_H

#include "core/base/heap.h"
#include "core/path/hierarchy.h"
#include "core/path/journey_state.h"
#include "core/path/landmarks.h"
#include "core/path/link_starts.h"
#include "core/path/move_profile.h"
#include "core/path/nearest.h"
#include "core/path/queue.h"
#include "core/path/rings.h"
#include "core/path/trunk.h"

/* A node's label is cost << 5 | closed << 4 | the direction that it was reached in. It is stored
 * with a base added, modulo 2^64. Each search takes a base just above every label before it, so old
 * labels wrap round to "dearer than anything" and nothing needs clearing. */
#define GW_LABEL_SHIFT 5
#define GW_LABEL_FLAGS 31U
#define GW_LABEL_CLOSED 16U
#define GW_LABEL_DIRECTION 15U
#define GW_SEVERAL 14U /* in place of a direction: see terrain_jumps.c */
#define GW_TRACED 15U  /* in place of a direction: a prepared search's walk has been here */
#define GW_LABEL_STALE (UINT64_C(1) << 63) /* and above: from an earlier search */

/* The most queue entries that one expansion adds. */
#define GW_MAX_SUCCESSORS 1024

/* How many labelled nodes may wait to be queued. */
#define GW_WAITING 4

/* How many jumps a prepared search remembers. */
#define GW_KEPT_FINDS 8192

/* A node on the stack of a prepared search's walk, and how far that has got through its moves. */
typedef struct gw_trial {
    uint32_t node, direction;
    uint32_t next, list;
} gw_trial;

/* The cells that a search by waves.c has come to. A step is one addition to each member. */
#define GW_WAVE_CELLS 384

typedef struct gw_wave_cell {
    uint64_t label; /* without its flags */
    uint64_t place; /* the packed (x, y), over the node */
} gw_wave_cell;

typedef struct gw_wave {
    size_t count;
    gw_wave_cell cells[GW_WAVE_CELLS];
    uint8_t steps[GW_WAVE_CELLS]; /* the set that each is to take */
} gw_wave;

/* Where one of a graph's teleports starts, and a bound on the cost to a goal by way of it. */
typedef struct gw_gate {
    uint32_t node;
    double bound;
} gw_gate;

/* What one node of a graph reaches, kept for as long as the graph has that shape: see dead_end.h.
 */
typedef struct gw_graph_reach {
    uint64_t shape;
    uint32_t root;
    uint32_t known;    /* how many of `bits` hold */
    uint64_t *bits[2]; /* by node: the root leads to it; and it leads to the root */
} gw_graph_reach;

/* The query under way. */
typedef struct gw_query_state {
    gw_path_options options; /* its tables are in the profile */
    gw_path_query query;     /* `goals` always lists the goals */
    uint32_t method;
    gw_status status; /* GW_PENDING until the search is over */
    bool partial;     /* no goal can be reached, and the targets are the nearest nodes */
    bool by_waves;    /* GW_METHOD_JUMPS stands for gw_run_waves */
    uint32_t unit;    /* costs are found in this unit */

    uint32_t targets[GW_MOST_NEAREST]; /* for all methods but the general one: see targets.h */
    uint32_t target_count;
    uint32_t first_target, next_target; /* the group under way, and just past it */
    uint32_t put_by; /* points of the route to `end`, or 0 if it has its labels */
    uint32_t end;    /* the best target so far, or for the general method the best node */
    uint64_t end_cost;
    uint32_t nearest_met; /* see best_effort.h */
    uint64_t next_look;   /* the expansions after which to ask dead_end.h, or 0 for never */

    /* For the general method. */
    uint64_t end_distance;   /* of `end`, or `nearest_met`, to a goal */
    uint64_t least_distance; /* no node that can be reached is nearer */
    uint64_t end_key;
    double rate;                     /* a graph's least cost per unit of distance */
    gw_gate gates[GW_MAX_TELEPORTS]; /* those that may help, the most promising first */
    uint32_t gate_count;
    bool no_heuristic;  /* there is no estimate */
    double weight;      /* of the estimate */
    gw_point low, high; /* the corners of a box round a grid's goals */
} gw_query_state;

typedef struct gw_path_workspace {
    uint32_t capacity, rank_capacity; /* nodes that the arrays hold; ranks, and 1 if prepared */
    uint32_t link_capacity;
    uint64_t *labels;  /* by node */
    uint32_t *parents; /* by node, where a direction does not say */
    uint64_t base;
    uint64_t cost_bits; /* set in any of this search's costs */

    /* The queue's entries, the heap, the trials and the route share their memory: one is used at a
     * time. */
    gw_heap heap;
    gw_trial *trials;
    gw_point *route; /* a path's turns, from its end back to its start */
    uint32_t route_count, route_capacity;
    uint32_t route_heading; /* of the last run that a jump added, or 0 */

    uint32_t *list;    /* by node: the nodes that a flood has closed */
    uint64_t *is_goal; /* a bit per node; all clear between slices */

    uint32_t *trail; /* a journey's legs and path */
    gw_link_net net;
    gw_link_starts starts;
    gw_graph_reach reach;

    gw_wave *waves; /* two; between slices, the first holds the nodes that are about to set out */
    struct gw_find *finds; /* only once it is reserved for a prepared map */
    gw_bounds bounds;
    gw_trunk trunk;
    gw_climb climb;
    bool climbed; /* the last prepared search used the hierarchy */

    const gw_map *map;                     /* the game's */
    const gw_map *unit_map;                /* whose regions and `grid` are read: see units.h */
    const gw_map *indexed;                 /* the one of those two whose preparation would serve */
    const struct gw_path_methods *methods; /* for its kind */
    uint64_t expanded;
    uint64_t pause_at; /* a search returns rather than expand more than this */
    bool paused;
    uint32_t paused_before; /* the node that a search on the bucket queue would expand next */

    /* For the searches on the bucket queue. A packed (x, y) is y << y_shift | x: a cell in 32 bits
     * that comes apart without division. */
    const gw_grid *grid;
    uint32_t heuristic;
    uint32_t y_shift;
    uint32_t goal_x, goal_y, goal_node;
    uint64_t per_long_axis, per_short_axis; /* the length of a cell */
    uint32_t entry_limit;                   /* the queue is compacted past this many entries */
    uint64_t best;  /* the goal's cost so far, and `slack` more: no dearer key is expanded */
    uint64_t slack; /* for the other targets of its group, unless it costs `unbeatable` */
    uint64_t unbeatable;
    uint32_t waiting[GW_WAITING], waiting_end, waiting_count; /* a ring of packed (x, y) */
    /* Jumps stop in a box that holds the goal. By direction: the least of its offsets, as in
     * bit_rows.h; and by axis, its least coordinate and its size less 1. */
    uint32_t box_offsets[4], box_low[2], box_span[2];

    gw_query_state state;
    gw_move_profile profile;     /* the unit on `grid`; on its own map, it is one cell wide */
    const gw_move_profile *body; /* the unit on the game's map: `profile` or `own_body` */
    gw_move_profile own_body;
    gw_rings rings;
    /* By the moves, the direction of arrival and the open neighbours: see direction.h. */
    uint8_t canonical_steps[GW_MOVES_8_ALWAYS + 1][GW_DIRECTIONS + 1][256];
    gw_queue queue;
    gw_journey journey;
} gw_path_workspace;

/* Makes `*workspace`, which may be NULL, large enough for the map as it is prepared now. On failure
 * it is as it was. Free it with gw_release. A search allocates nothing else. */
gw_status gw_workspace_reserve(gw_path_workspace **workspace, const gw_allocator *allocator,
                               const gw_map *map, gw_message *why);

/* The unit as it is on the map whose preparation serves. */
GW_INLINE const gw_move_profile *gw_indexed_profile(const gw_path_workspace *workspace)
{
    return workspace->indexed == workspace->map ? workspace->body : &workspace->profile;
}

/* Makes every label stale, in less time than the last search took. */
void gw_workspace_forget(gw_path_workspace *workspace);

/* Queue entries for a grid: one for each cell, and room for stale ones. */
GW_INLINE uint32_t gw_workspace_entry_limit(uint32_t cells)
{
    return cells + cells / 8 + 64;
}

GW_INLINE gw_point gw_point_of(const gw_map *map, uint32_t node)
{
    const uint32_t width = map->grid.width;
    return width ? (gw_point){node % width, node / width} : (gw_point){node, 0};
}

GW_INLINE uint32_t gw_node_of(const gw_map *map, gw_point point)
{
    return point.y * map->grid.width + point.x;
}

/* Whether the unit can stand at a node. */
GW_INLINE bool gw_unit_fits(const gw_map *map, const gw_move_profile *profile, uint32_t node)
{
    if (!gw_map_has_cells(map))
        return true;
    if (profile->size == 1)
        return gw_profile_cell_cost(profile, node) != 0;
    const gw_point at = gw_point_of(map, node);
    return gw_profile_fits(profile, at.x, at.y);
}

GW_INLINE uint64_t gw_workspace_label(const gw_path_workspace *workspace, uint32_t node)
{
    return workspace->labels[node] - workspace->base;
}

/* Whether this search has labelled the node. */
GW_INLINE bool gw_workspace_has(const gw_path_workspace *workspace, uint32_t node)
{
    return gw_workspace_label(workspace, node) < GW_LABEL_STALE;
}

/* A node's cost so far in this search, or GW_UNREACHABLE. */
GW_INLINE uint64_t gw_workspace_cost(const gw_path_workspace *workspace, uint32_t node)
{
    const uint64_t label = gw_workspace_label(workspace, node);
    return label < GW_LABEL_STALE ? label >> GW_LABEL_SHIFT : GW_UNREACHABLE;
}

/* Labels a node as open if the cost is its lowest so far, and returns whether it is. */
GW_INLINE bool gw_workspace_improve(gw_path_workspace *workspace, uint32_t node, uint64_t cost,
                                    uint32_t direction)
{
    GW_ASSERT(node < workspace->map->nodes && cost < GW_LABEL_STALE >> GW_LABEL_SHIFT);
    const uint64_t label = cost << GW_LABEL_SHIFT;
    if ((label | GW_LABEL_FLAGS) >= gw_workspace_label(workspace, node))
        return false;
    workspace->labels[node] = workspace->base + (label | direction);
    workspace->cost_bits |= cost;
    return true;
}

GW_INLINE void gw_workspace_mark_traced(gw_path_workspace *workspace, uint32_t node, uint64_t cost)
{
    workspace->labels[node] = workspace->base + (cost << GW_LABEL_SHIFT | GW_TRACED);
    workspace->cost_bits |= cost;
}

/* The cost of a grid's node at which the unit fits, with the layer's. */
GW_INLINE uint64_t gw_layered_cost(const gw_path_workspace *workspace, uint32_t node)
{
    return gw_profile_cost(&workspace->profile, node) +
           gw_layer_cost(&workspace->body->layer, node, workspace->body->size);
}

/* A grid's link leaves no direction, as a start has none. But it is never free. */
GW_INLINE bool gw_workspace_came_by_link(const gw_path_workspace *workspace, uint32_t node)
{
    return (gw_workspace_label(workspace, node) & GW_LABEL_DIRECTION) == GW_NO_DIRECTION &&
           gw_workspace_cost(workspace, node);
}

/* The node that a labelled one was reached from, or GW_NO_NODE, where every move is one step. */
GW_INLINE uint32_t gw_workspace_previous(const gw_path_workspace *workspace, uint32_t node)
{
    GW_ASSERT(gw_workspace_has(workspace, node));
    const uint32_t direction = workspace->labels[node] & GW_LABEL_DIRECTION;
    if (direction == GW_NO_DIRECTION)
        return gw_workspace_came_by_link(workspace, node) ? workspace->parents[node] : GW_NO_NODE;
    if (!gw_map_has_cells(workspace->map))
        return workspace->parents[node];
    return node - gw_step_y(direction) * workspace->map->grid.width - gw_step_x(direction);
}

#endif
