/* What the grid searches on the bucket queue share: A* (Hart, Nilsson and Raphael 1968), less its
 * rule for successors. */
#ifndef GW_CORE_PATH_FRONTIER_H
#define GW_CORE_PATH_FRONTIER_H

#include "core/path/workspace.h"

/* What estimates the cost to the goal. The inner loops pass it as a constant. */
enum {
    GW_HEURISTIC_NONE,
    GW_HEURISTIC_OCTILE,    /* the distance over square cells, where all cost 1 */
    GW_HEURISTIC_MANHATTAN, /* the same with four directions */
    GW_HEURISTIC_RINGS,     /* the bound that rings.h gives for either */
    GW_HEURISTIC_HEX,       /* the same over hexagons */
    GW_HEURISTIC_LANDMARKS, /* the index's potentials, or the distance at the least cost */
    GW_HEURISTIC_ALL_TIES   /* the same, but never exact short of the goal: for jumps */
};

/* A node being expanded. */
typedef struct gw_visit {
    uint32_t x, y, node, packed_xy;
    uint32_t direction;
    uint64_t cost;
} gw_visit;

void gw_frontier_begin(gw_path_workspace *workspace, uint32_t start, uint32_t goal,
                       uint32_t heuristic);

/* Starts that search again, with the distance at the least cost as its estimate, up to about
 * `most`: links lead past rings. */
void gw_frontier_flatten(gw_path_workspace *workspace, uint32_t start, uint64_t most);

/* Widens the box in which its jumps stop. */
void gw_frontier_stop_in(gw_path_workspace *workspace, gw_point low, gw_point high);

/* Starts one with no goal, whose first nodes the caller then relaxes. */
void gw_frontier_begin_flood(gw_path_workspace *workspace);

/* Queues a node that has its label. */
void gw_frontier_requeue(gw_path_workspace *workspace, const gw_visit *visit);

/* Queues the workspace's `waiting` nodes, oldest first, until so many are left. */
void gw_frontier_queue_waiting(gw_path_workspace *workspace, uint32_t keep);

/* The rare halves of gw_frontier_next. */
bool gw_frontier_refill(gw_path_workspace *workspace);
void gw_frontier_compact(gw_path_workspace *workspace);

GW_INLINE uint64_t gw_frontier_estimate(const gw_path_workspace *workspace, uint32_t heuristic,
                                        uint32_t x, uint32_t y, uint32_t node)
{
    if (heuristic == GW_HEURISTIC_NONE)
        return 0;
    const uint32_t dx = gw_distance(x, workspace->goal_x);
    const uint32_t dy = gw_distance(y, workspace->goal_y);
    if (heuristic == GW_HEURISTIC_OCTILE || heuristic == GW_HEURISTIC_MANHATTAN)
        return gw_square_distance(dx, dy,
                                  heuristic == GW_HEURISTIC_OCTILE ? GW_MOVES_8 : GW_MOVES_4);
    const uint64_t distance =
        heuristic == GW_HEURISTIC_HEX ||
                (heuristic == GW_HEURISTIC_LANDMARKS && workspace->grid->hex)
            ? gw_profile_distance(&workspace->profile, x, y, workspace->goal_x, workspace->goal_y)
            : GW_MAX(dx, dy) * workspace->per_long_axis +
                  GW_MIN(dx, dy) * workspace->per_short_axis;
    if (heuristic < GW_HEURISTIC_LANDMARKS)
        return gw_rings_bound(&workspace->rings, &workspace->profile, x, y, distance);
    /* One less, so that A* does not stop short of cells at which it is exact: see landmarks.c. */
    const uint64_t bound = gw_bound_to_goal(&workspace->bounds, node, false);
    const uint64_t straight = distance * workspace->profile.least_cost;
    return heuristic == GW_HEURISTIC_LANDMARKS ? GW_MAX(straight + 1, bound) - 1
                                               : GW_MAX(straight, bound) - (distance != 0);
}

GW_INLINE gw_visit gw_frontier_look_up(const gw_path_workspace *workspace, uint32_t packed_xy)
{
    gw_visit visit = {.x = packed_xy & ((1U << workspace->y_shift) - 1),
                      .y = packed_xy >> workspace->y_shift,
                      .packed_xy = packed_xy};
    visit.node = visit.y * workspace->grid->width + visit.x;
    const uint64_t label = gw_workspace_label(workspace, visit.node);
    GW_ASSERT(label < GW_LABEL_STALE);
    visit.direction = label & GW_LABEL_DIRECTION;
    visit.cost = label >> GW_LABEL_SHIFT;
    return visit;
}

GW_INLINE uint64_t gw_frontier_key(const gw_path_workspace *workspace, uint32_t heuristic,
                                   const gw_visit *visit)
{
    return visit->cost +
           gw_frontier_estimate(workspace, heuristic, visit->x, visit->y, visit->node);
}

/* Notes a cheaper way to the goal. */
GW_INLINE void gw_frontier_reach(gw_path_workspace *workspace, uint64_t cost)
{
    workspace->best = cost + (cost > workspace->unbeatable ? workspace->slack : 0);
}

/* Offers a way to (x, y), which is `node`. Returns whether it is the cheapest so far. */
GW_INLINE bool gw_frontier_relax(gw_path_workspace *workspace, uint32_t heuristic, uint32_t x,
                                 uint32_t y, uint32_t node, uint64_t cost, uint32_t direction)
{
    if (!gw_workspace_improve(workspace, node, cost, direction))
        return false;
    if (heuristic != GW_HEURISTIC_NONE && GW_UNLIKELY(node == workspace->goal_node))
        gw_frontier_reach(workspace, cost);
    gw_queue_push(&workspace->queue, y << workspace->y_shift | x,
                  cost + gw_frontier_estimate(workspace, heuristic, x, y, node));
    GW_ASSERT(workspace->queue.used <=
              gw_workspace_entry_limit(workspace->capacity) + GW_MAX_SUCCESSORS);
    return true;
}

/* Fetches what the next expansion is likely to wait for. */
GW_INLINE void gw_frontier_fetch_next(const gw_path_workspace *workspace)
{
    const gw_queue *queue = &workspace->queue;
    const uint32_t entry = queue->heads[queue->current];
    const uint32_t packed_xy = queue->entries[entry ? entry : 1].item;
    const uint32_t node = (packed_xy >> workspace->y_shift) * workspace->grid->width +
                          (packed_xy & ((1U << workspace->y_shift) - 1));
    GW_PREFETCH(workspace->labels + node);
    GW_PREFETCH(workspace->grid->around + node);
}

/* gw_frontier_next, which also fails at the end of the queue's window unless that `may_move`. */
GW_INLINE bool gw_frontier_take(gw_path_workspace *workspace, uint32_t heuristic, bool may_move,
                                gw_visit *visit)
{
    gw_queue *queue = &workspace->queue;
    if (GW_UNLIKELY(queue->used > workspace->entry_limit) && may_move)
        gw_frontier_compact(workspace);
    while (gw_queue_advance(queue) || (may_move && gw_frontier_refill(workspace))) {
        *visit = gw_frontier_look_up(workspace, gw_queue_pop(queue));
        uint64_t *label = &workspace->labels[visit->node];
        if (*label & GW_LABEL_CLOSED)
            continue;
        if (heuristic != GW_HEURISTIC_NONE && GW_UNLIKELY(workspace->best != GW_UNREACHABLE)) {
            if (gw_queue_floor(queue) >= workspace->best)
                return false;
            if (gw_frontier_key(workspace, heuristic, visit) >= workspace->best)
                continue;
        }
        if (GW_UNLIKELY(workspace->expanded == workspace->pause_at)) {
            gw_queue_push(queue, visit->packed_xy, gw_queue_floor(queue)); /* just where it was */
            workspace->paused = true;
            workspace->paused_before = visit->node;
            return false;
        }
        *label |= GW_LABEL_CLOSED;
        workspace->expanded++;
        return true;
    }
    return false;
}

/* Takes the next node to expand. False means that `best` is final, or that the search has paused.
 */
GW_INLINE bool gw_frontier_next(gw_path_workspace *workspace, uint32_t heuristic, gw_visit *visit)
{
    return gw_frontier_take(workspace, heuristic, true, visit);
}

#endif
