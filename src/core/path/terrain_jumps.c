/* Jump point search where costs differ. Within an area of one cost it is jumps.c's search. Scans
 * and slants stop at the seams between areas, whose cells are expanded by comparing the ways round
 * them. As in weighted JPS (Carlson, Moghadam, Harabor, Stuckey and Ebrahimi 2023), of equal paths
 * the one that ends with a straight step is kept: a straight step is dropped only for a cheaper
 * way, and a slant also for an equal one that ends straight. */
#include "core/path/jumps.h"

/* A wave that crosses a seam sends a slant from each of its cells, and each would scan what its
 * neighbours reach more cheaply. A side of a slant is "beaten" while the cell there is known to
 * have a cheaper way. That way can follow alongside until a wall breaks it, so the side is not
 * scanned. A slant that goes back in the queue keeps a bit for each side in its parent. */
#define BEATEN(side) ((GW_JUMP_PARENT + 1) << (side))

/* Landmarks soon show that a slant leads astray, so with them it is put back this often. */
#define LONGEST_WITH_LANDMARKS 24

GW_INLINE uint32_t cost_at(const gw_grid *grid, uint32_t node)
{
    return grid->costs[grid->terrain[node]];
}

/* A way from the last cell to a neighbour of this one, which passes this one by. The first three
 * are directions from here. */
typedef struct bypass {
    uint8_t to, through;
    uint8_t needs;       /* it exists if this step is legal */
    int16_t per_through; /* its length in that cell */
    int16_t per_to;      /* and in that one, less the length of the step from here */
} bypass;

/* Each gives the bypass of a straight step, and then that of a diagonal one. */
#define EXCESS (GW_COST_DIAGONAL - GW_COST_STRAIGHT)
#define AFTER_STRAIGHT(side, ahead, behind)                                                        \
    {side, side, behind, 0, EXCESS},                                                               \
    {                                                                                              \
        ahead, side, behind, GW_COST_DIAGONAL, -EXCESS                                             \
    }
#define AFTER_DIAGONAL(side, turn, corner)                                                         \
    {side, corner, turn, GW_COST_STRAIGHT, EXCESS},                                                \
    {                                                                                              \
        turn, corner, turn, GW_COST_STRAIGHT, -EXCESS                                              \
    }

/* By the direction of arrival, on its two sides. */
static const bypass bypasses[GW_DIRECTIONS][4] = {
    {AFTER_STRAIGHT(GW_SOUTH, GW_SOUTH_EAST, GW_SOUTH_WEST),
     AFTER_STRAIGHT(GW_NORTH, GW_NORTH_EAST, GW_NORTH_WEST)},
    {AFTER_STRAIGHT(GW_WEST, GW_SOUTH_WEST, GW_NORTH_WEST),
     AFTER_STRAIGHT(GW_EAST, GW_SOUTH_EAST, GW_NORTH_EAST)},
    {AFTER_STRAIGHT(GW_NORTH, GW_NORTH_WEST, GW_NORTH_EAST),
     AFTER_STRAIGHT(GW_SOUTH, GW_SOUTH_WEST, GW_SOUTH_EAST)},
    {AFTER_STRAIGHT(GW_EAST, GW_NORTH_EAST, GW_SOUTH_EAST),
     AFTER_STRAIGHT(GW_WEST, GW_NORTH_WEST, GW_SOUTH_WEST)},
    {AFTER_DIAGONAL(GW_EAST, GW_NORTH_EAST, GW_NORTH),
     AFTER_DIAGONAL(GW_SOUTH, GW_SOUTH_WEST, GW_WEST)},
    {AFTER_DIAGONAL(GW_SOUTH, GW_SOUTH_EAST, GW_EAST),
     AFTER_DIAGONAL(GW_WEST, GW_NORTH_WEST, GW_NORTH)},
    {AFTER_DIAGONAL(GW_WEST, GW_SOUTH_WEST, GW_SOUTH),
     AFTER_DIAGONAL(GW_NORTH, GW_NORTH_EAST, GW_EAST)},
    {AFTER_DIAGONAL(GW_NORTH, GW_NORTH_WEST, GW_WEST),
     AFTER_DIAGONAL(GW_EAST, GW_SOUTH_EAST, GW_SOUTH)}};

/* The steps that turn back, or have a better bypass. Which they are cannot be predicted, so it
 * takes no branch. */
GW_INLINE uint32_t bypassed(uint32_t arrival, bool diagonals, uint32_t around, uint32_t legal,
                            int32_t here, const int32_t *costs)
{
    const int32_t via_here = here * (int32_t)gw_step_length(false, arrival);
    uint32_t dropped = ~gw_steps_onward(arrival);
    GW_UNROLL
    for (int i = 0; i < 4; i += diagonals ? 1 : 2) {
        const bypass *by = &bypasses[arrival][i];
        const int32_t other = by->per_through * costs[by->through] + by->per_to * costs[by->to];
        /* With four directions, a turn off a row may be made one cell earlier. */
        const uint32_t better = diagonals
                                    ? (other < via_here + i % 2) & legal >> by->needs
                                    : (costs[by->needs] <= here) & around >> by->needs & ~arrival;
        dropped |= better << by->to;
    }
    return dropped;
}

/* The steps from a seam that have none. `costs` gets those of the cells that they enter. If
 * `unrolled`, each direction's bypasses are constants, which is a little faster and much larger. */
GW_INLINE uint32_t steps_from_seam(const gw_path_workspace *workspace, const gw_visit *from,
                                   bool diagonals, bool unrolled, int32_t *costs)
{
    const gw_grid *grid = workspace->grid;
    const uint32_t around = grid->around[from->node];
    const uint32_t legal = diagonals ? gw_legal_steps(around) : around & GW_STRAIGHT_SET;
    if (from->x && from->y && gw_grid_contains(grid, from->x + 1, from->y + 1)) {
        const uint8_t *terrain = grid->terrain + from->node;
        GW_UNROLL
        for (uint32_t direction = 0; direction < GW_DIRECTIONS; direction++) {
            const ptrdiff_t row = (int32_t)gw_step_y(direction) * (ptrdiff_t)grid->width;
            costs[direction] = (int32_t)grid->costs[terrain[row + (int32_t)gw_step_x(direction)]];
        }
    } else {
        for (uint32_t direction = 0; direction < GW_DIRECTIONS; direction++)
            costs[direction] =
                around >> direction & 1
                    ? (int32_t)cost_at(grid, gw_grid_beside(grid, from->node, direction))
                    : 0;
    }
    const int32_t here = (int32_t)cost_at(grid, from->node);
    if (!unrolled && from->direction < GW_DIRECTIONS)
        return legal & ~bypassed(from->direction, diagonals, around, legal, here, costs);
    GW_UNROLL
    for (uint32_t arrival = 0; arrival < GW_DIRECTIONS; arrival++)
        if (arrival == from->direction && (diagonals || arrival < 4))
            return legal & ~bypassed(arrival, diagonals, around, legal, here, costs);
    return legal;
}

GW_INLINE bool follows_ties(const gw_path_workspace *workspace)
{
    return workspace->heuristic == GW_HEURISTIC_ALL_TIES;
}

/* With landmarks, the path must not depend on the order in which nodes are expanded. So every tie
 * is followed up: a node takes the steps that any of its cheapest arrivals calls for, and the
 * lowest of their parents. Where one arrival does not call for all those steps, the direction is
 * GW_SEVERAL, and `list` has the steps, with those that have been taken 8 bits higher. */
static GW_NOINLINE void follow_tie(gw_path_workspace *workspace, uint32_t from, gw_find find)
{
    gw_visit to = gw_frontier_look_up(workspace, find.y << workspace->y_shift | find.x);
    uint32_t *parent = &workspace->parents[to.node];
    *parent = (*parent & ~GW_JUMP_PARENT) | GW_MIN(*parent & GW_JUMP_PARENT, from);
    if (to.direction == find.direction)
        return;
    const uint32_t steps =
        to.direction == GW_SEVERAL ? workspace->list[to.node] : gw_jump_directions(workspace, &to);
    to.direction = find.direction;
    const uint32_t more = gw_jump_directions(workspace, &to) & ~steps;
    if (!more)
        return;
    const bool closed = workspace->labels[to.node] & GW_LABEL_CLOSED;
    workspace->list[to.node] = steps | more | (closed ? steps << 8 : 0);
    workspace->labels[to.node] = workspace->base + (to.cost << GW_LABEL_SHIFT | GW_SEVERAL);
    if (closed)
        gw_frontier_requeue(workspace, &to);
}

/* Whether a way to a node is worth offering. */
GW_INLINE bool may_win(const gw_path_workspace *workspace, uint32_t node, uint64_t cost)
{
    return (cost + !follows_ties(workspace)) << GW_LABEL_SHIFT <=
           gw_workspace_label(workspace, node);
}

/* Potentials are too large for the cache, so the node waits for its key while they are fetched. */
static GW_NOINLINE void offer_with_landmarks(gw_path_workspace *workspace, uint32_t parent,
                                             uint64_t cost, gw_find find)
{
    const uint32_t node = find.y * workspace->grid->width + find.x;
    GW_PREFETCH(gw_bounds_at(&workspace->bounds, node));
    GW_PREFETCH(gw_bounds_at(&workspace->bounds, node) + GW_LANDMARKS - 1);
    if (!gw_workspace_improve(workspace, node, cost, find.direction)) {
        follow_tie(workspace, parent & GW_JUMP_PARENT, find);
        return;
    }
    workspace->parents[node] = parent;
    if (GW_UNLIKELY(node == workspace->goal_node))
        gw_frontier_reach(workspace, cost);
    gw_frontier_queue_waiting(workspace, GW_WAITING - 1);
    workspace->waiting[workspace->waiting_end++ % GW_WAITING] =
        find.y << workspace->y_shift | find.x;
    workspace->waiting_count++;
}

/* The way may win. */
GW_INLINE void offer(gw_path_workspace *workspace, uint32_t parent, uint64_t cost, uint32_t node,
                     gw_find find)
{
    if (follows_ties(workspace))
        offer_with_landmarks(workspace, parent, cost, find);
    else if (gw_frontier_relax(workspace, GW_HEURISTIC_RINGS, find.x, find.y, node, cost,
                               find.direction))
        workspace->parents[node] = parent;
}

/* Its arguments all pass in registers. */
static GW_NOINLINE void offer_step(gw_path_workspace *workspace, uint32_t parent, uint64_t cost,
                                   uint32_t x, uint32_t y, uint32_t direction)
{
    offer(workspace, parent, cost, y * workspace->grid->width + x, (gw_find){x, y, 0, direction});
}

/* The sides that are `beaten` go with a find in that direction. */
static GW_NOINLINE void offer_all(gw_path_workspace *workspace, const gw_visit *from, uint64_t rate,
                                  const gw_find *find, const gw_find *end, uint32_t direction,
                                  uint32_t beaten)
{
    for (; find < end; find++) {
        const uint64_t cost = from->cost + rate * find->length;
        const uint32_t node = find->y * workspace->grid->width + find->x;
        if (may_win(workspace, node, cost))
            offer(workspace, from->packed_xy | (find->direction == direction ? beaten : 0), cost,
                  node, *find);
    }
}

/* What must be open round a cell of a slant, for a way alongside to come level with it: the cell to
 * that side, and the corners that its step there passes. */
GW_INLINE uint32_t alongside(const gw_slanting *way, int side)
{
    if (!way->diagonal)
        return 1U << (side ? way->along : way->across);
    return 1U << (side ? way->along : way->across) |
           1U << gw_diagonal_towards((way->across == GW_WEST) != side,
                                     (way->along == GW_NORTH) == side);
}

/* Whether a side is beaten from the start. The cheaper way is known from the label of the cell
 * there, or of the one that lies a step back along the slant from it. */
GW_INLINE bool is_beaten(const gw_path_workspace *workspace, const gw_visit *from,
                         const gw_slanting *way, int side, uint64_t rate)
{
    const gw_grid *grid = workspace->grid;
    const uint32_t around = grid->around[from->node];
    const uint32_t outward = side ? way->along : way->across;
    if (!(around >> outward & 1))
        return false;
    const uint32_t aside = gw_grid_beside(grid, from->node, outward);
    const uint64_t ours = from->cost + rate * GW_COST_STRAIGHT;
    if (gw_workspace_cost(workspace, aside) < ours)
        return true;
    const uint32_t needed =
        way->diagonal ? alongside(way, side) | 1U << gw_opposite(side ? way->across : way->along)
                      : 1U << gw_diagonal_towards(side, way->direction == GW_SOUTH);
    const uint64_t step = (uint64_t)gw_step_length(false, way->direction) * cost_at(grid, aside);
    return (around & needed) == needed && step < ours &&
           gw_workspace_cost(workspace, aside - way->dy * grid->width - way->dx) < ours - step;
}

/* The first step is legal, and leads to a cell that costs `rate`. */
GW_INLINE void slant(gw_path_workspace *workspace, const gw_visit *from, uint32_t direction,
                     bool diagonals, uint64_t rate, bool at_seam, uint32_t beaten)
{
    const gw_grid *grid = workspace->grid;
    const uint32_t needed = gw_slant_of(direction).needed;
    gw_slanting way = gw_slant_begin(workspace, from, direction, diagonals);
    if (follows_ties(workspace))
        way.most = GW_MIN(way.most, LONGEST_WITH_LANDMARKS);
    if (at_seam)
        beaten = is_beaten(workspace, from, &way, 0, rate) * BEATEN(0) |
                 is_beaten(workspace, from, &way, 1, rate) * BEATEN(1);
    gw_find finds[2 * GW_SLANT_LONGEST];
    gw_find *end = finds;
    const uint8_t *around = grid->around;
    const uint32_t width = grid->width;
    do {
        gw_slant_step(&way, width);
        if (beaten && around[way.node] != 0xFF)
            beaten &= !(~(uint32_t)around[way.node] & alongside(&way, 0)) * BEATEN(0) |
                      !(~(uint32_t)around[way.node] & alongside(&way, 1)) * BEATEN(1);
        if (GW_UNLIKELY(way.taken == way.most || gw_is_seam(&grid->terrain_index, way.node))) {
            *end++ = gw_slant_here(&way);
            break;
        }
        if (!(beaten & BEATEN(0)))
            end = gw_slant_look(&way, 0, end);
        if (!(beaten & BEATEN(1)))
            end = gw_slant_look(&way, 1, end);
    } while ((around[way.node] & needed) == needed);
    if (end > finds)
        offer_all(workspace, from, rate, finds, end, direction, beaten);
}

/* The sides of a slant that has come back from the queue, if they are beaten. */
GW_INLINE uint32_t beaten_sides(uint32_t direction, uint32_t beaten)
{
    const gw_slant way = gw_slant_of(direction);
    const uint32_t first = direction < 4 ? 1U << GW_EAST : 1U << GW_EAST | 1U << GW_WEST;
    return (1U << way.side | 1U << way.other_side) &
           ((beaten & BEATEN(0) ? first : 0) | (beaten & BEATEN(1) ? ~first : 0));
}

/* Makes the steps and straight jumps from a seam, and returns the slants that are left to make. */
GW_INLINE uint32_t leave_seam(gw_path_workspace *workspace, const gw_visit *from, bool diagonals,
                              uint32_t wanted)
{
    const gw_grid *grid = workspace->grid;
    int32_t costs[GW_DIRECTIONS];
    uint32_t slants = 0;
    const uint32_t set = steps_from_seam(workspace, from, diagonals, true, costs) & wanted;
    GW_UNROLL
    for (uint32_t direction = 0; direction < GW_DIRECTIONS; direction++) {
        if (!(set >> direction & 1) || (!diagonals && direction >= 4))
            continue;
        const uint32_t next = gw_grid_beside(grid, from->node, direction);
        const uint64_t rate = (uint32_t)costs[direction];
        const uint64_t cost = from->cost + rate * gw_step_length(false, direction);
        if (!may_win(workspace, next, cost))
            continue;
        gw_find find;
        if (gw_is_seam(&grid->terrain_index, next))
            offer_step(workspace, from->packed_xy, cost, from->x + gw_step_x(direction),
                       from->y + gw_step_y(direction), direction);
        else if (gw_slant_set(diagonals) >> direction & 1)
            slants |= 1U << direction;
        else if (gw_jump_straight(workspace, &find, from, direction) != &find)
            offer_all(workspace, from, rate, &find, &find + 1, GW_NO_DIRECTION, 0);
    }
    return slants;
}

/* The same amid one cost. */
GW_INLINE uint32_t leave_area(gw_path_workspace *workspace, const gw_visit *from, bool diagonals,
                              uint32_t wanted, uint32_t beaten)
{
    const gw_grid *grid = workspace->grid;
    uint32_t set = workspace->canonical_steps[diagonals ? GW_MOVES_8 : GW_MOVES_4][from->direction]
                                             [grid->around[from->node]] &
                   wanted;
    if (beaten)
        set &= ~beaten_sides(from->direction, beaten);
    gw_find finds[4 + 1];
    gw_find *end = finds;
    GW_UNROLL
    for (uint32_t direction = 0; direction < 4; direction += diagonals ? 1 : 2)
        if (set >> direction & 1)
            end = gw_jump_straight(workspace, end, from, direction);
    if (end > finds)
        offer_all(workspace, from, cost_at(grid, from->node), finds, end, GW_NO_DIRECTION, 0);
    return set & gw_slant_set(diagonals);
}

/* Apart from the rest of an expansion, whose registers it would take. */
static GW_NOINLINE void make_slants(gw_path_workspace *workspace, const gw_visit *from,
                                    uint32_t slants, bool at_seam, uint32_t beaten)
{
    const gw_grid *grid = workspace->grid;
    GW_UNROLL
    for (uint32_t direction = 0; direction < GW_DIRECTIONS; direction++) {
        if (!((slants & (gw_slant_set(false) | gw_slant_set(true))) >> direction & 1))
            continue;
        const uint32_t next = at_seam ? gw_grid_beside(grid, from->node, direction) : from->node;
        slant(workspace, from, direction, direction >= 4, cost_at(grid, next), at_seam, beaten);
    }
}

GW_INLINE void expand(gw_path_workspace *workspace, const gw_visit *from, bool diagonals,
                      uint32_t wanted)
{
    const gw_grid *grid = workspace->grid;
    const bool at_seam = gw_is_seam(&grid->terrain_index, from->node);
    const uint32_t beaten = !at_seam && gw_slant_set(diagonals) >> from->direction & 1
                                ? workspace->parents[from->node] & ~GW_JUMP_PARENT
                                : 0;
    const uint32_t slants = at_seam ? leave_seam(workspace, from, diagonals, wanted)
                                    : leave_area(workspace, from, diagonals, wanted, beaten);
    if (slants)
        make_slants(workspace, from, slants, at_seam, beaten);
}

/* Apart from the loop, which is then compiled for eight directions alone. */
static GW_NOINLINE void expand_four(gw_path_workspace *workspace, const gw_visit *from,
                                    uint32_t wanted)
{
    expand(workspace, from, false, wanted);
}

void gw_run_terrain_jumps(gw_path_workspace *workspace)
{
    gw_trunk *trunk = &workspace->trunk;
    const bool by_trunk = follows_ties(workspace) && trunk->potentials &&
                          trunk->upkeep == workspace->indexed->prepared.index->steps;
    for (gw_visit from;;) {
        if (!gw_frontier_next(workspace, workspace->heuristic, &from)) {
            if (workspace->paused || !workspace->waiting_count)
                return;
            gw_frontier_queue_waiting(workspace, 0);
            continue;
        }
        gw_frontier_fetch_next(workspace);
        if (by_trunk && gw_trunk_rules_out(trunk, workspace->grid, from.node, from.cost))
            continue;
        uint32_t wanted = UINT32_MAX;
        if (GW_UNLIKELY(from.direction == GW_SEVERAL)) {
            wanted = workspace->list[from.node] & ~(workspace->list[from.node] >> 8);
            from.direction = GW_NO_DIRECTION;
        }
        if (workspace->profile.moves != GW_MOVES_4)
            expand(workspace, &from, true, wanted);
        else
            expand_four(workspace, &from, wanted);
    }
}

uint32_t gw_jump_directions(const gw_path_workspace *workspace, const gw_visit *from)
{
    const gw_grid *grid = workspace->grid;
    const bool diagonals = workspace->profile.moves != GW_MOVES_4;
    int32_t costs[GW_DIRECTIONS];
    return gw_is_seam(&grid->terrain_index, from->node)
               ? steps_from_seam(workspace, from, diagonals, false, costs)
               : workspace->canonical_steps[diagonals ? GW_MOVES_8 : GW_MOVES_4][from->direction]
                                           [grid->around[from->node]];
}

bool gw_jumps_suit(const gw_move_profile *profile, uint32_t most_percent)
{
    const gw_grid *grid = profile->grid;
    return gw_profile_can_jump(profile) && (uint64_t)grid->terrain_index.seam_count * 100 <=
                                               (uint64_t)grid->open_cells * most_percent;
}
