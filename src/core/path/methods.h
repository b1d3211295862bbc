/* The ways to search, which query.c chooses among. Those that run return when they are done or
 * when the workspace pauses, and can then be run again. */
#ifndef GW_CORE_PATH_METHODS_H
#define GW_CORE_PATH_METHODS_H

#include "core/path/flood.h"
#include "core/path/frontier.h"

/* What a kind of map gives the searches. None of it is called for each node. Without cells, a
 * search leaves each node's predecessor in the workspace's `parents`, and a direction of 0. */
typedef struct gw_path_methods {
    double cost_per_length; /* a result's `cost` over its `length` */
    /* Takes in the unit that the options describe. */
    void (*use)(gw_path_workspace *workspace, const gw_path_options *options);
    /* The general method searches for all the query's goals at once, and leaves the query's `end`.
     * It has reached a goal if `end_distance` is 0 and the workspace has not paused. See general.h.
     */
    void (*begin_general)(gw_path_workspace *workspace);
    void (*run_general)(gw_path_workspace *workspace);
    /* As in flood.h. */
    bool (*begin_flood)(gw_path_workspace *workspace, const gw_flood *flood);
    void (*run_flood)(gw_path_workspace *workspace, const gw_flood *flood);
    /* As gw_route_smooth. Only for a map that accepts smoothing. */
    double (*smooth)(gw_path_workspace *workspace);
} gw_path_methods;

extern const gw_path_methods gw_grid_methods, gw_graph_methods;

/* These two run a frontier that has begun, until its `best` is final. */

/* Cell by cell, for any unit on any grid. */
void gw_run_steps(gw_path_workspace *workspace);

/* The same with the unit's layer and, if the flood says so, the links. It serves floods too. */
void gw_run_layered_steps(gw_path_workspace *workspace, const gw_flood *flood);

/* Offers the far ends of a cell's links. */
void gw_take_links(gw_path_workspace *workspace, const gw_flood *flood, const gw_visit *from);

/* A journey's bound on any way to its goals, or else `from_start`, that takes a link which is
 * cheaper than open ground; or GW_UNREACHABLE. It also brings the workspace's `starts` up to date.
 */
uint64_t gw_least_by_shortcut(gw_path_workspace *workspace, bool from_start);

/* After that, by jump points and links, for a unit that can jump. A parent is a node. */
void gw_run_linked_jumps(gw_path_workspace *workspace);

/* The same for a search with a heap: the jumps from one node, and whether they stop at the
 * journey's ends, which they must not between slices. */
void gw_expand_linked_jumps(gw_path_workspace *workspace, const gw_visit *from);
void gw_stop_jumps_at_ends(gw_path_workspace *workspace, bool stop);

/* By jump points. Unless the estimate is by rings, it is as if every open cell cost 1. A node's
 * parent is a packed (x, y), in the bits of GW_JUMP_PARENT. */
#define GW_JUMP_PARENT 0x3FFFFFFFU
void gw_run_jumps(gw_path_workspace *workspace);

/* Where waves suit the walls, and a goal at that distance, this takes the place of gw_run_jumps. It
 * leaves no parents, but a direction at each cell. */
bool gw_waves_suit(const gw_move_profile *profile, uint64_t distance);
void gw_run_waves(gw_path_workspace *workspace);

/* gw_flood_run where it need not be `listed`, for a unit that is plain or can jump. */
void gw_run_canonical_flood(gw_path_workspace *workspace, const gw_flood *flood);

/* Whether jumps can serve a unit that meets several costs, and no more than a share of the open
 * cells are seams. Its work grows with that share. */
bool gw_jumps_suit(const gw_move_profile *profile, uint32_t most_percent);

/* Of the cheapest edge that is on between two nodes, or GW_UNREACHABLE. */
uint64_t gw_graph_step_cost(const gw_graph *graph, uint32_t from, uint32_t to);

/* A bound on the cost from a graph's node to the query's goals, by their positions. It follows
 * gw_graph_aim, and is not to be asked for if that leaves the query's `rate` at 0. */
void gw_graph_aim(gw_path_workspace *workspace);
double gw_graph_bound(const gw_path_workspace *workspace, uint32_t node);

/* Takes as targets the nodes in reach that are nearest to any goal, and sets `least_distance`. It
 * counts past GW_MAX_TARGETS, but keeps no more. */
void gw_graph_target_nearest(gw_path_workspace *workspace);

/* The rest is for prepared maps, as guided.h is. */

/* Sets the workspace's `bounds`, for the unit's costs or as if every open cell cost 1. */
void gw_use_landmarks(gw_path_workspace *workspace, uint32_t goal, bool counts_cells);

/* Leaves the route, after gw_run_steps has reached the goal with landmarks. False means that a
 * forged index has misled it. */
bool gw_trace_by_landmarks(gw_path_workspace *workspace);

#endif
