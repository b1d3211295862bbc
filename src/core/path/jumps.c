/* Jump point search (Harabor and Grastien 2011) on bit rows, passing over the jump points on
 * diagonals (2014). The rows say at once whether a scan would find anything, so a slant scans only
 * where it will. */
#include "core/path/jumps.h"

/* A node's only successor is expanded at once, as in a corridor or along a jagged wall, unless its
 * key is this far ahead of the queue. A few nodes are then expanded needlessly or twice, but many
 * are never queued. */
#define MOST_LEAD (UINT64_C(32) * GW_COST_STRAIGHT)

/* gw_jump_slant for a unit that cuts corners, whose diagonals have jump points of their own. */
GW_INLINE gw_find *cut_slant(const gw_path_workspace *workspace, gw_find *end, const gw_visit *from,
                             uint32_t direction, const uint8_t *onward)
{
    const uint32_t width = workspace->grid->width;
    const uint8_t *around = workspace->grid->around;
    gw_slanting way = gw_slant_begin(workspace, from, direction, true);
    gw_bit_advance(&way.cursors[0]);
    gw_bit_advance(&way.cursors[1]);
    uint32_t set;
    do {
        gw_slant_step(&way, width);
        set = onward[around[way.node]];
        if (GW_UNLIKELY(way.taken == way.most || set & gw_slant_set(true) & ~(1U << direction))) {
            *end = gw_slant_here(&way);
            return end + 1;
        }
        if (set >> way.across & 1)
            end = gw_slant_look(&way, 0, end);
        if (set >> way.along & 1)
            end = gw_slant_look(&way, 1, end);
    } while (set >> direction & 1);
    return end;
}

/* gw_list_jumps for such a unit. */
GW_INLINE gw_find *list_cutting_jumps(const gw_path_workspace *workspace, gw_find *end,
                                      const gw_visit *from)
{
    const uint8_t(*canonical)[256] = workspace->canonical_steps[workspace->profile.moves];
    const uint32_t set = canonical[from->direction][workspace->grid->around[from->node]];
    GW_UNROLL
    for (uint32_t direction = 0; direction < GW_DIRECTIONS; direction++)
        if (set >> direction & 1)
            end = direction < 4 ? gw_jump_along(workspace, end, from, direction, true)
                                : cut_slant(workspace, end, from, direction, canonical[direction]);
    return end;
}

/* An offer branches on its label, so without this each would wait for memory in turn. */
GW_INLINE void fetch(const gw_path_workspace *workspace, const gw_find *find)
{
    const uint32_t node = find->y * workspace->grid->width + find->x;
    GW_PREFETCH(&workspace->labels[node]);
    GW_PREFETCH(&workspace->parents[node]);
}

/* Returns whether `from` has moved on to a node that is to be expanded now. */
GW_INLINE bool offer(gw_path_workspace *workspace, gw_visit *from, const gw_find *find, bool alone,
                     uint32_t heuristic)
{
    const gw_visit to = {.x = find->x,
                         .y = find->y,
                         .node = find->y * workspace->grid->width + find->x,
                         .packed_xy = find->y << workspace->y_shift | find->x,
                         .direction = find->direction,
                         .cost = from->cost + find->length};
    if (!gw_workspace_improve(workspace, to.node, to.cost, to.direction))
        return false;
    GW_PREFETCH(&workspace->grid->around[to.node]);
    workspace->parents[to.node] = from->packed_xy;
    if (GW_UNLIKELY(to.node == workspace->goal_node))
        gw_frontier_reach(workspace, to.cost);
    uint64_t key = gw_frontier_key(workspace, heuristic, &to);
    if (alone && key < gw_queue_floor(&workspace->queue) + MOST_LEAD &&
        workspace->best == GW_UNREACHABLE) {
        if (!GW_UNLIKELY(workspace->expanded == workspace->pause_at)) {
            workspace->labels[to.node] |= GW_LABEL_CLOSED;
            workspace->expanded++;
            *from = to;
            return true;
        }
        key = gw_queue_floor(&workspace->queue); /* so that it is the next slice's first */
    }
    gw_queue_push(&workspace->queue, to.packed_xy, key);
    return false;
}

GW_INLINE void run(gw_path_workspace *workspace, bool diagonals, bool cuts)
{
    const uint32_t heuristic = diagonals ? GW_HEURISTIC_OCTILE : GW_HEURISTIC_MANHATTAN;
    gw_find finds[GW_MOST_FINDS + 1];
    for (gw_visit from; gw_frontier_next(workspace, heuristic, &from);) {
        gw_frontier_fetch_next(workspace);
        const gw_find *end;
        do
            end = cuts ? list_cutting_jumps(workspace, finds, &from)
                       : gw_list_jumps(workspace, finds, &from, diagonals, false);
        while (end == finds + 1 && offer(workspace, &from, finds, true, heuristic));
        GW_ASSERT(end <= finds + GW_MOST_FINDS);
        if (end <= finds + 1)
            continue;
        for (const gw_find *next = finds; next < end; next++)
            fetch(workspace, next);
        for (const gw_find *next = finds; next < end; next++)
            offer(workspace, &from, next, false, heuristic);
    }
}

/* Each apart, so that gcc allots its registers for it alone. */
static GW_NOINLINE void run_cutting(gw_path_workspace *workspace)
{
    run(workspace, true, true);
}

static GW_NOINLINE void run_eight(gw_path_workspace *workspace)
{
    run(workspace, true, false);
}

static GW_NOINLINE void run_four(gw_path_workspace *workspace)
{
    run(workspace, false, false);
}

void gw_run_jumps(gw_path_workspace *workspace)
{
    if (gw_cuts_corners(workspace->profile.moves))
        run_cutting(workspace);
    else if (workspace->heuristic == GW_HEURISTIC_OCTILE)
        run_eight(workspace);
    else if (workspace->heuristic == GW_HEURISTIC_MANHATTAN)
        run_four(workspace);
    else
        gw_run_terrain_jumps(workspace);
}
