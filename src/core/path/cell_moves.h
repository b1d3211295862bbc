/* The moves of a journey's search cell by cell. */
#ifndef GW_CORE_PATH_CELL_MOVES_H
#define GW_CORE_PATH_CELL_MOVES_H

#include "core/path/workspace.h"

/* Offers a way to a node, and queues it if that is the cheapest so far. */
void gw_cell_search_offer(gw_path_workspace *workspace, uint32_t from, uint32_t node, uint64_t cost,
                          uint32_t direction);

/* Makes the moves from a node that has been taken off the heap. */
void gw_cell_search_expand(gw_path_workspace *workspace, uint32_t node, uint64_t cost);

#endif
