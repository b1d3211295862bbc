/* A* over the canonical steps of jump point search (Sturtevant and Rabin 2016), for a grid of one
 * cost that is strewn with obstacles. Jumps there are a cell or two long, and their time goes to
 * branches that cannot be predicted. So several nodes are expanded at once, and the cells that they
 * reach go on as a wave for a few steps, in a loop that has no branch but its own. Only the wave's
 * last cells are queued. Those that it labels too soon are labelled again when their cost falls. */
#include "core/path/methods.h"

/* The nodes with which a wave sets out, and its most steps. */
#define WAVE_NODES 12
#define WAVE_STEPS 5

/* Waves pay where pinches are as common as with walls at random on a twelfth of the cells, or a
 * seventh where corners are cut and jumps are longer. The goal must be so far off that a search has
 * enough nodes to fill them. */
#define CELLS_PER_PINCH(moves) (gw_cuts_corners(moves) ? 32U : 80U)
#define NEAREST_GOAL (UINT64_C(64) * GW_COST_STRAIGHT)

/* A wider wave stops, as the next might not fit. */
#define WIDEST_WAVE (GW_WAVE_CELLS / GW_DIRECTIONS)
_Static_assert(WAVE_NODES <= WIDEST_WAVE && GW_WAVE_CELLS <= GW_MAX_SUCCESSORS, "a wave fits");

/* Returns false where the search has paused or is over. The window of the queue, and so the
 * search's end, must not move past the nodes that have been taken. */
GW_INLINE bool set_out(gw_path_workspace *workspace, uint32_t heuristic, gw_wave *wave)
{
    uint8_t(*canonical)[256] = workspace->canonical_steps[workspace->profile.moves];
    size_t count = wave->count;
    for (gw_visit from; count < WAVE_NODES && gw_frontier_take(workspace, heuristic, !count, &from);
         count++) {
        wave->cells[count] =
            (gw_wave_cell){from.cost << GW_LABEL_SHIFT, (uint64_t)from.packed_xy << 32 | from.node};
        wave->steps[count] = canonical[from.direction][workspace->grid->around[from.node]];
        workspace->cost_bits |= from.cost + (uint64_t)WAVE_STEPS * GW_COST_DIAGONAL;
    }
    wave->count = count;
    return count && !workspace->paused;
}

/* Labels the cells a step on as closed, and lists those that have become cheaper and lead anywhere.
 * A tie may change a label's direction, as either gives a cheapest path. */
static GW_NOINLINE void advance(gw_path_workspace *workspace, const gw_wave_cell *moves,
                                gw_wave *from, gw_wave *to)
{
    uint8_t(*canonical)[256] = workspace->canonical_steps[workspace->profile.moves];
    const uint8_t *around = workspace->grid->around;
    uint64_t *labels = workspace->labels;
    const uint64_t base = workspace->base;
    const size_t width = workspace->grid->width;
    size_t count = 0;
    memset(from->steps + from->count, 0, 8);
    for (size_t first = 0; first < from->count; first += 8) {
        for (uint64_t set = gw_load_le64(from->steps + first); set; set &= set - 1) {
            const size_t direction = gw_lowest_bit(set) % 8;
            const gw_wave_cell *at = &from->cells[first + gw_lowest_bit(set) / 8];
            const gw_wave_cell next = {at->label + moves[direction].label,
                                       at->place + moves[direction].place};
            const uint32_t node = (uint32_t)next.place;
            const uint64_t old = labels[node] - base;
            const uint8_t steps = canonical[direction][around[node]];
            labels[node] = base + GW_MIN(next.label | GW_LABEL_CLOSED | direction, old);
            GW_PREFETCH(labels + node + width);
            GW_PREFETCH(labels + node - width);
            to->cells[count] = next;
            to->steps[count] = steps;
            count += ((next.label | GW_LABEL_FLAGS) < old) & (steps != 0);
        }
    }
    to->count = count;
}

void gw_run_waves(gw_path_workspace *workspace)
{
    const uint32_t heuristic = /* spelt out, so that no other is compiled */
        workspace->profile.moves == GW_MOVES_4 ? GW_HEURISTIC_MANHATTAN : GW_HEURISTIC_OCTILE;
    const uint32_t y_shift = workspace->y_shift;
    gw_wave_cell moves[GW_DIRECTIONS];
    for (uint32_t direction = 0; direction < GW_DIRECTIONS; direction++) {
        const int64_t dx = (int32_t)gw_step_x(direction);
        const int64_t dy = (int32_t)gw_step_y(direction);
        moves[direction] =
            (gw_wave_cell){(uint64_t)gw_step_length(false, direction) << GW_LABEL_SHIFT,
                           ((((uint64_t)dy << y_shift) + (uint64_t)dx) << 32) +
                               (uint64_t)(dy * workspace->grid->width + dx)};
    }
    gw_wave *waves = workspace->waves;
    for (; set_out(workspace, heuristic, waves); waves->count = 0) {
        uint32_t steps = 0;
        for (; steps < WAVE_STEPS && waves[steps % 2].count <= WIDEST_WAVE; steps++)
            advance(workspace, moves, &waves[steps % 2], &waves[!(steps % 2)]);
        const gw_wave *last = &waves[steps % 2];
        for (const gw_wave_cell *at = last->cells, *end = at + last->count; at < end; at++) {
            const uint32_t packed_xy = (uint32_t)(at->place >> 32);
            const gw_visit to = {.x = packed_xy & ((1U << y_shift) - 1),
                                 .y = packed_xy >> y_shift,
                                 .cost = at->label >> GW_LABEL_SHIFT};
            workspace->labels[(uint32_t)at->place] &= ~(uint64_t)GW_LABEL_CLOSED;
            gw_queue_push(&workspace->queue, packed_xy, gw_frontier_key(workspace, heuristic, &to));
        }
        if (GW_UNLIKELY(gw_workspace_has(workspace, workspace->goal_node)))
            gw_frontier_reach(workspace, gw_workspace_cost(workspace, workspace->goal_node));
    }
}

bool gw_waves_suit(const gw_move_profile *profile, uint64_t distance)
{
    return profile->grid->pinches > profile->grid->open_cells / CELLS_PER_PINCH(profile->moves) &&
           distance >= NEAREST_GOAL && gw_profile_is_plain(profile);
}
