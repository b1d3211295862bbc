/* A flood of square cells that follows only the canonical ways of jump point search (Sturtevant and
 * Rabin 2016), and all ways from a seam. A run with one way on is followed at once: its cells are
 * labelled but never queued, and are reopened if a cheaper way to them turns up. */
#include "core/path/methods.h"

/* Longer runs would be labelled again more often. Each cell of a column is another cache line. */
#define LONGEST_ROW 64
#define LONGEST_COLUMN 24

GW_INLINE void follow(gw_path_workspace *workspace, const gw_visit *from, uint32_t direction,
                      uint64_t each, const uint8_t *onward, uint64_t limit, bool uniform,
                      bool linked)
{
    const gw_grid *grid = workspace->grid;
    const uint8_t *around = grid->around;
    uint64_t *labels = workspace->labels;
    const uint64_t base = workspace->base;
    const uint32_t stride = gw_step_y(direction) * grid->width + gw_step_x(direction);
    const uint32_t most = direction & 1 ? LONGEST_COLUMN : LONGEST_ROW;
    uint64_t cost = from->cost + each;
    for (uint32_t node = from->node + stride, steps = 1;
         cost <= limit && (cost << GW_LABEL_SHIFT | GW_LABEL_FLAGS) < labels[node] - base;
         node += stride, steps++, cost += each) {
        const uint64_t label = base + (cost << GW_LABEL_SHIFT | direction);
        const uint32_t ways = onward[around[node]];
        if (ways & ~(1U << direction) || (!uniform && gw_is_seam(&grid->terrain_index, node)) ||
            steps == most || (linked && gw_links_may_touch(&workspace->map->links, node))) {
            labels[node] = label;
            gw_queue_push(&workspace->queue,
                          from->packed_xy + steps * ((gw_step_y(direction) << workspace->y_shift) +
                                                     gw_step_x(direction)),
                          cost);
            break;
        }
        labels[node] = label | GW_LABEL_CLOSED;
        if (!ways)
            break;
    }
    workspace->cost_bits |= cost;
}

GW_INLINE void run(gw_path_workspace *workspace, const gw_flood *flood, bool uniform, bool linked)
{
    const gw_grid *grid = workspace->grid;
    const gw_move_profile *profile = &workspace->profile;
    uint8_t(*canonical)[256] = workspace->canonical_steps[profile->moves];
    for (gw_visit from; gw_frontier_next(workspace, GW_HEURISTIC_NONE, &from);) {
        gw_frontier_fetch_next(workspace);
        if (GW_UNLIKELY(flood->aim.rate) &&
            gw_flood_strays(workspace, flood, (gw_point){from.x, from.y}, from.cost))
            continue;
        const bool seam = !uniform && gw_is_seam(&grid->terrain_index, from.node);
        const uint32_t around = grid->around[from.node];
        for (uint32_t steps =
                 seam ? canonical[GW_NO_DIRECTION][around] & gw_steps_onward(from.direction)
                      : canonical[from.direction][around];
             steps; steps &= steps - 1) {
            const uint32_t direction = gw_lowest_bit(steps);
            const uint32_t paid_for =
                flood->inward
                    ? from.node
                    : from.node + gw_step_y(direction) * grid->width + gw_step_x(direction);
            const uint64_t rate =
                uniform ? profile->least_cost : gw_profile_cell_cost(profile, paid_for);
            follow(workspace, &from, direction, rate * gw_step_length(false, direction),
                   canonical[direction], flood->limit, uniform, linked);
        }
        if (linked && gw_links_may_touch(&workspace->map->links, from.node))
            gw_take_links(workspace, flood, &from);
    }
}

void gw_run_canonical_flood(gw_path_workspace *workspace, const gw_flood *flood)
{
    if (flood->linked && workspace->map->links.on)
        run(workspace, flood, false, true);
    else if (gw_profile_is_plain(&workspace->profile))
        run(workspace, flood, true, false);
    else
        run(workspace, flood, false, false);
}
