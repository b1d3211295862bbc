#include "core/path/methods.h"

/* Under half a step. Rival paths seldom differ by less, so few nodes are expanded twice. */
#define BUCKET_SHIFT 10

/* Landmarks bring many more keys that close to the goal's. */
#define TIES_BUCKET_SHIFT 8

/* Just under a step. With no estimate, nothing in a bucket can then improve on anything else in it.
 */
#define FLOOD_BUCKET_SHIFT 11

static void begin(gw_path_workspace *workspace, uint32_t heuristic, uint32_t least_cost,
                  uint32_t bucket_shift)
{
    gw_workspace_forget(workspace);
    workspace->heuristic = heuristic;
    workspace->y_shift = gw_bit_length(workspace->grid->width - 1);
    workspace->entry_limit = gw_workspace_entry_limit(workspace->map->nodes);
    workspace->best = GW_UNREACHABLE;
    workspace->waiting_count = 0;
    workspace->waves[0].count = 0;
    workspace->queue.shift = bucket_shift + gw_bit_length(least_cost) - 1;
}

/* For all but the inner loops, which know their heuristic. */
static GW_NOINLINE uint64_t key_of(const gw_path_workspace *workspace, const gw_visit *visit)
{
    return gw_frontier_key(workspace, workspace->heuristic, visit);
}

void gw_frontier_requeue(gw_path_workspace *workspace, const gw_visit *visit)
{
    gw_queue_push(&workspace->queue, visit->packed_xy, key_of(workspace, visit));
}

static void queue_start(gw_path_workspace *workspace, uint32_t start, gw_point at)
{
    const gw_visit visit = {at.x, at.y, start, at.y << workspace->y_shift | at.x, 0, 0};
    const uint64_t key = key_of(workspace, &visit);
    gw_workspace_improve(workspace, start, 0, GW_NO_DIRECTION);
    if (start == workspace->goal_node)
        gw_frontier_reach(workspace, 0);
    gw_queue_reset(&workspace->queue, key);
    gw_queue_push(&workspace->queue, visit.packed_xy, key);
}

void gw_frontier_stop_in(gw_path_workspace *workspace, gw_point low, gw_point high)
{
    for (uint32_t direction = 0; direction < 4; direction++) {
        const gw_point near = direction & 2 ? high : low;
        workspace->box_offsets[direction] =
            gw_bit_offset(workspace->grid->rows, direction, near.x, near.y);
    }
    workspace->box_low[0] = low.x;
    workspace->box_low[1] = low.y;
    workspace->box_span[0] = high.x - low.x;
    workspace->box_span[1] = high.y - low.y;
}

void gw_frontier_begin(gw_path_workspace *workspace, uint32_t start, uint32_t goal,
                       uint32_t heuristic)
{
    const gw_move_profile *profile = &workspace->profile;
    const gw_point from = gw_point_of(workspace->map, start);
    const gw_point to = gw_point_of(workspace->map, goal);
    const bool by_rings = heuristic == GW_HEURISTIC_RINGS || heuristic == GW_HEURISTIC_HEX;
    begin(workspace, heuristic, heuristic < GW_HEURISTIC_RINGS ? 1 : profile->least_cost,
          heuristic == GW_HEURISTIC_ALL_TIES ? TIES_BUCKET_SHIFT : BUCKET_SHIFT);
    workspace->goal_node = goal;
    workspace->goal_x = to.x;
    workspace->goal_y = to.y;
    workspace->slack = workspace->unbeatable = 0;
    gw_frontier_stop_in(workspace, to, to);
    workspace->per_long_axis = gw_square_distance(1, 0, profile->moves);
    workspace->per_short_axis = gw_square_distance(1, 1, profile->moves) - workspace->per_long_axis;
    if (by_rings)
        gw_rings_measure(&workspace->rings, profile, from, to);
    if (heuristic >= GW_HEURISTIC_LANDMARKS)
        gw_use_landmarks(workspace, goal, false);
    if (heuristic == GW_HEURISTIC_ALL_TIES)
        workspace->indexed->prepared.index->trace_trunk(workspace, start);
    queue_start(workspace, start, from);
}

void gw_frontier_flatten(gw_path_workspace *workspace, uint32_t start, uint64_t most)
{
    GW_ASSERT(workspace->heuristic == GW_HEURISTIC_RINGS ||
              workspace->heuristic == GW_HEURISTIC_HEX);
    const gw_point from = gw_point_of(workspace->map, start);
    const uint32_t rate = workspace->profile.least_cost;
    gw_rings *rings = &workspace->rings;
    *rings = (gw_rings){.shift = gw_bit_length(most / rate / GW_RINGS)};
    rings->last = (uint32_t)(most / rate >> rings->shift);
    for (uint32_t ring = 0; ring < rings->last; ring++)
        rings->rates[ring] = rate;
    rings->offsets[rings->last] = ((uint64_t)rings->last << rings->shift) * rate;
    gw_workspace_forget(workspace);
    queue_start(workspace, start, from);
}

void gw_frontier_begin_flood(gw_path_workspace *workspace)
{
    begin(workspace, GW_HEURISTIC_NONE, workspace->profile.least_cost, FLOOD_BUCKET_SHIFT);
    gw_queue_reset(&workspace->queue, 0);
}

void gw_frontier_queue_waiting(gw_path_workspace *workspace, uint32_t keep)
{
    while (workspace->waiting_count > keep) {
        const uint32_t oldest = (workspace->waiting_end - workspace->waiting_count--) % GW_WAITING;
        const gw_visit visit = gw_frontier_look_up(workspace, workspace->waiting[oldest]);
        gw_queue_push(&workspace->queue, visit.packed_xy,
                      gw_frontier_key(workspace, GW_HEURISTIC_ALL_TIES, &visit));
    }
}

/* The window must not move on past the key of a node that waits. */
bool gw_frontier_refill(gw_path_workspace *workspace)
{
    gw_queue *queue = &workspace->queue;
    gw_frontier_queue_waiting(workspace, 0);
    while (!gw_queue_advance(queue)) {
        uint32_t entry = gw_queue_take_far(queue);
        if (!entry)
            return false;
        for (uint32_t next; entry; entry = next) {
            next = queue->entries[entry].next;
            const gw_visit visit = gw_frontier_look_up(workspace, queue->entries[entry].item);
            if (workspace->labels[visit.node] & GW_LABEL_CLOSED)
                gw_queue_discard(queue, entry);
            else
                gw_queue_link(queue, entry, key_of(workspace, &visit));
        }
    }
    return true;
}

/* A node whose cost falls leaves its old entry behind. Rebuilding the queue from the labels drops
 * those, which bounds the queue by the cells whatever the map. */
void gw_frontier_compact(gw_path_workspace *workspace)
{
    gw_queue_reset(&workspace->queue, gw_queue_floor(&workspace->queue));
    for (uint32_t y = 0, node = 0; y < workspace->grid->height; y++) {
        for (uint32_t x = 0; x < workspace->grid->width; x++, node++) {
            if (gw_workspace_has(workspace, node) && !(workspace->labels[node] & GW_LABEL_CLOSED)) {
                const gw_visit visit = gw_frontier_look_up(workspace, y << workspace->y_shift | x);
                gw_frontier_requeue(workspace, &visit);
            }
        }
    }
}
