/* A query that may meet links, a cost layer or a cost for turning. It is made of plain queries
 * (query.h) as far as it can be, so that it keeps their methods:
 *
 * 1. It finds the best way with no layer or turns, from legs between the ends of links.
 * 2. Those only add cost. If they add nothing that another path could avoid, that way is the
 * answer. Otherwise its full cost bounds a search cell by cell.
 *
 * Any other query is handed straight on. */
#ifndef GW_CORE_PATH_JOURNEY_H
#define GW_CORE_PATH_JOURNEY_H

#include "core/path/query.h"

/* As gw_query_begin and gw_query_resume. */
void gw_journey_begin(gw_path_workspace *workspace, const gw_map *map, const gw_map *unit_map,
                      const gw_path_options *options, const gw_path_query *query);
gw_path_result gw_journey_resume(gw_path_workspace *workspace, uint64_t slice);

/* Answers a query on a grid with the valid path in the first `count` places of the workspace's
 * trail. `found` has the status, the expansions and the method. */
gw_path_result gw_journey_answer(gw_path_workspace *workspace, const gw_map *map,
                                 const gw_map *unit_map, const gw_path_options *options,
                                 const gw_path_query *query, uint32_t count, gw_path_result found);

/* The rest is for its stages. */

/* The journey's options, less the layer and turns unless it is at the fine stage or over. */
gw_path_options gw_journey_options(const gw_path_workspace *workspace);

/* From a node to the nearest goal, as `partial` measures it. */
uint64_t gw_journey_distance(const gw_path_workspace *workspace, uint32_t node);

/* Builds the workspace's net, if the journey has not yet, and marks the regions of the goals.
 * Returns GW_OK, or the status for having none in reach. */
gw_status gw_journey_build_net(gw_path_workspace *workspace);

/* Once the workspace's query is the journey's: lists the nodes at which it may end, which are the
 * goals or those nearest to them. Returns false if they are too many. */
bool gw_journey_list_ends(gw_path_workspace *workspace);

GW_INLINE const uint32_t *gw_journey_ends(const gw_path_workspace *workspace)
{
    const gw_query_state *state = &workspace->state;
    return state->target_count ? state->targets : state->query.goals;
}

GW_INLINE size_t gw_journey_end_count(const gw_path_workspace *workspace)
{
    const gw_query_state *state = &workspace->state;
    return state->target_count ? state->target_count : state->query.goal_count;
}

/* Whether jump points can take it over the links, with no legs. */
bool gw_journey_may_jump(const gw_path_workspace *workspace);

/* A stage runs until the journey has expanded `until` nodes in all, and then gives GW_PENDING. Once
 * it has found the journey's `path`, or that there is none, it gives GW_OK. */

/* Lazy A* over the ends of links: a leg is searched for only
 * when a straight one would make the most promising path. GW_LIMIT_EXCEEDED means that a search
 * cell by cell would be quicker. */
void gw_legs_begin(gw_path_workspace *workspace);
gw_status gw_legs_run(gw_path_workspace *workspace, uint64_t until);

/* Ends them early, with the way that takes no link as the path, if one is known. */
void gw_legs_give_up(gw_path_workspace *workspace);

/* Ends them with the way to the nearest node so far. */
void gw_legs_stop_short(gw_path_workspace *workspace);

/* A* over cells and links, within the cost of the journey's path if it has one. */
void gw_cell_search_begin(gw_path_workspace *workspace);
gw_status gw_cell_search_run(gw_path_workspace *workspace, uint64_t until);

/* Ends it early. If the journey has no path, it takes that to the nearest node so far. */
void gw_cell_search_give_up(gw_path_workspace *workspace);

#endif
