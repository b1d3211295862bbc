/* One path query from start to end: choose a method, run it in slices, and write the answer. The
 * answer depends on the map's contents, the options and the query, and on nothing else. A
 * query needs the standard float mode. */
#ifndef GW_CORE_PATH_QUERY_H
#define GW_CORE_PATH_QUERY_H

#include "core/path/units.h"
#include "core/path/workspace.h"

/* Gives the workspace of the caller's own thread, reserved for the map. */
static inline gw_status gw_own_workspace(gw_engine *engine, const gw_map *map,
                                         gw_path_workspace **workspace, gw_message *why)
{
    gw_path_workspace **own = &engine->workers.each[0].workspace;
    const gw_status status = gw_workspace_reserve(own, &engine->allocator, map, why);
    *workspace = *own;
    return status;
}

/* Turns to a map, and to the unit that the options describe. `unit_map` is from gw_units_find, or
 * else `map` again, which spares a small flood the making of one. */
void gw_workspace_use(gw_path_workspace *workspace, const gw_map *map, const gw_map *unit_map,
                      const gw_path_options *options);

/* The options have been checked, and the workspace reserved for the map. The query is checked here.
 */
void gw_query_begin(gw_path_workspace *workspace, const gw_map *map, const gw_map *unit_map,
                    const gw_path_options *options, const gw_path_query *query);

/* Between slices the context may drop the unit's map, so each slice finds it again. */
gw_status gw_query_find_unit_map(gw_path_workspace *workspace, gw_engine *engine, gw_message *why);

/* Expands up to `slice` nodes. Once the status is not GW_PENDING, the query is over. */
gw_path_result gw_query_resume(gw_path_workspace *workspace, uint64_t slice);

#endif
