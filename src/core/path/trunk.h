/* Which nodes that tie with the goal need no expansion, in a search by jumps with landmarks.
 *
 * A cheapest path mostly joins a cheapest way from some landmark to the goal. Past the join, every
 * branch of that landmark's tree has the goal's own key, and a search that follows all ties would
 * take them all. The "trunk" is the ways that do lead to the goal. It is narrow, so it is soon
 * traced back from there. Off it, the landmark's bound is short of the true cost. */
#ifndef GW_CORE_PATH_TRUNK_H
#define GW_CORE_PATH_TRUNK_H

#include "core/path/index.h"

/* The nodes of a trunk that are kept. A longer one is traced only part of the way. */
#define GW_TRUNK_NODES 4096

typedef struct gw_trunk {
    const int32_t *potentials; /* the landmark's at node 0, or NULL where there is no trunk */
    size_t stride;
    uint64_t upkeep; /* the index's `steps` then: any more may have moved the landmark */
    int64_t top;     /* the goal's potential */
    int64_t floor;   /* each of its seams that has at least this potential is marked */
    int64_t known;   /* the cost of the cheapest path that the search has found along it */
    uint64_t *marks; /* a bit per node, set for just the `nodes` */
    uint32_t *nodes;
    uint32_t count;
} gw_trunk;

/* Traces that of the landmark which bounds the query best, once the workspace's `bounds` are set.
 */
void gw_trunk_trace(struct gw_path_workspace *workspace, uint32_t start);

GW_INLINE int64_t gw_trunk_potential(const gw_trunk *trunk, uint32_t node)
{
    return trunk->potentials[node * trunk->stride];
}

GW_INLINE bool gw_trunk_has(const gw_trunk *trunk, uint32_t node)
{
    return trunk->marks[node / 64] >> node % 64 & 1;
}

/* Takes note of a way to a node, and returns whether it is known to begin no cheapest path. */
GW_INLINE bool gw_trunk_rules_out(gw_trunk *trunk, const gw_grid *grid, uint32_t node,
                                  uint64_t cost)
{
    const int64_t potential = gw_trunk_potential(trunk, node);
    const int64_t total = (int64_t)cost + trunk->top - potential;
    if (gw_trunk_has(trunk, node)) {
        trunk->known = GW_MIN(trunk->known, total);
        return false;
    }
    return total >= trunk->known && potential >= trunk->floor &&
           gw_is_seam(&grid->terrain_index, node);
}

#endif
