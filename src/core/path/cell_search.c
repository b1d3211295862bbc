/* A journey's search cell by cell.
 *
 * Every turn costs the same, so a node needs no label for each heading. A move is instead a whole
 * straight run, or a link, and costs one turn more than its steps. A run goes on past a node that
 * has a cheaper label for as long as turning there would be dearer. */
#include "core/path/general.h"
#include "core/path/journey.h"
#include "core/path/methods.h"
#include "core/path/outlook.h"
#include "core/path/precheck.h"
#include "core/path/route.h"

/* In steps: the first pass's margin, and how many times wider each next one's is. */
#define FIRST_MARGIN 8
#define MARGIN_GROWTH 2

/* It never overrates, but a link may make it inconsistent; nodes are then opened again. */
static GW_NOINLINE uint64_t estimate_at(const gw_path_workspace *workspace, gw_point at)
{
    const gw_journey *journey = &workspace->journey;
    const gw_cell_search *search = &journey->cells;
    const uint64_t direct = gw_crow_to_goal(&journey->crow, at);
    uint64_t least = direct - GW_MIN(direct, search->saving);
    for (uint32_t i = 0; i < search->shortcut_count; i++) {
        const gw_net_link *link = &workspace->net.links[search->shortcuts[i]];
        const uint64_t by_link = gw_crow_between(&journey->crow, at, link->from) + link->onward;
        least = GW_MIN(least, by_link);
    }
    return least;
}

/* A bound on the cost from a node, less turns, given its label's cost. */
GW_INLINE uint64_t rest_from(const gw_path_workspace *workspace, gw_point at, uint32_t node,
                             uint64_t old)
{
    const gw_cell_search *search = &workspace->journey.cells;
    if (old < search->flood_base)
        return workspace->list[node];
    if (!search->flood_base)
        return estimate_at(workspace, at);
    /* The flood has labelled exactly each cell whose cost is below this. */
    const uint64_t beyond =
        search->flood_limit + 1 -
        GW_MIN(search->flood_limit + 1, gw_flood_way_to_aim(workspace, &search->aim, at));
    uint64_t rest = old - search->flood_base;
    if (rest >= beyond) {
        rest = estimate_at(workspace, at);
        rest = GW_MAX(rest, beyond);
    }
    return GW_MIN(rest, UINT32_MAX);
}

static GW_NOINLINE void label(gw_path_workspace *workspace, uint32_t node, uint64_t cost,
                              uint32_t direction, uint64_t key)
{
    const gw_cell_search *search = &workspace->journey.cells;
    const bool queued = gw_workspace_has(workspace, node) &&
                        gw_workspace_cost(workspace, node) <= search->pass_limit &&
                        !(gw_workspace_label(workspace, node) & GW_LABEL_CLOSED);
    gw_workspace_improve(workspace, node, cost, direction);
    if (queued)
        gw_heap_lower(&workspace->heap, node, key);
    else
        gw_heap_push(&workspace->heap, node, key);
}

/* Offers a way to a node. Returns whether going straight on from there might gain. */
GW_INLINE bool offer(gw_path_workspace *workspace, uint32_t from, gw_point at, uint32_t node,
                     uint64_t cost, uint32_t direction)
{
    const gw_cell_search *search = &workspace->journey.cells;
    const uint64_t old = gw_workspace_cost(workspace, node);
    if (cost >= old && (cost - old >= search->turn ||
                        (gw_workspace_label(workspace, node) & GW_LABEL_DIRECTION) == direction))
        return false;
    const uint64_t rest = rest_from(workspace, at, node, old);
    uint64_t key = cost + rest * search->scale;
    if (rest > search->unscaled_limit || key > search->pass_limit)
        return false;
    bool goes_on = search->turn != 0;
    if (!search->runs.bits) {
        key += rest ? search->turn : 0;
    } else if (gw_run_counts_hold(&search->runs, at)) {
        key += gw_runs_from(&search->runs, at) * search->turn;
        goes_on = key <= search->pass_limit || (key - search->turn <= search->pass_limit &&
                                                gw_runs_may_begin(&search->runs, at, direction));
    } else {
        return false;
    }
    if (cost < old && key <= search->pass_limit) {
        label(workspace, node, cost, direction, key);
        workspace->parents[node] = from;
        workspace->list[node] = (uint32_t)rest;
    }
    return goes_on;
}

GW_NOINLINE void gw_cell_search_offer(gw_path_workspace *workspace, uint32_t from, uint32_t node,
                                      uint64_t cost, uint32_t direction)
{
    offer(workspace, from, gw_point_of(workspace->map, node), node, cost, direction);
}

/* The direction that goes straight on, from a cell of row y that was reached in this one. */
static uint32_t straight_on(const gw_grid *grid, uint32_t direction, uint32_t y)
{
    const uint32_t dy = gw_step_y(direction);
    if (!grid->hex || !dy)
        return direction;
    if (direction >= 4)
        return dy == 1 ? GW_SOUTH : GW_NORTH;
    return dy == 1 ? (y & 1 ? GW_SOUTH_EAST : GW_SOUTH_WEST)
                   : (y & 1 ? GW_NORTH_EAST : GW_NORTH_WEST);
}

static void run(gw_path_workspace *workspace, uint32_t from, gw_point at, uint64_t cost,
                uint32_t direction)
{
    const gw_move_profile *profile = &workspace->profile;
    for (;;) {
        at = (gw_point){at.x + gw_step_x(direction), at.y + gw_step_y(direction)};
        const uint32_t node = gw_node_of(workspace->map, at);
        cost += gw_profile_length(profile, direction) * gw_layered_cost(workspace, node) *
                workspace->journey.cells.scale;
        if (!offer(workspace, from, at, node, cost, direction))
            return;
        direction = straight_on(profile->grid, direction, at.y);
        if (!(gw_profile_steps_at(profile, at, node) >> direction & 1))
            return;
    }
}

static void expand(gw_path_workspace *workspace, uint32_t node, uint64_t cost)
{
    const gw_map *map = workspace->map;
    const gw_cell_search *search = &workspace->journey.cells;
    const gw_point at = gw_point_of(map, node);
    const uint32_t arrival = gw_workspace_label(workspace, node) & GW_LABEL_DIRECTION;
    if (search->jumping)
        gw_expand_linked_jumps(
            workspace,
            &(gw_visit){.x = at.x, .y = at.y, .node = node, .direction = arrival, .cost = cost});
    uint32_t steps = search->jumping ? 0 : gw_profile_steps_at(&workspace->profile, at, node);
    if (search->turn && arrival != GW_NO_DIRECTION) /* the run that came here has gone on */
        steps &= ~(1U << straight_on(&map->grid, arrival, at.y));
    for (cost += search->turn; steps; steps &= steps - 1)
        run(workspace, node, at, cost, gw_lowest_bit(steps));
    const gw_link_run links = gw_links_at(&map->links, node, false);
    for (const gw_edge *link = links.first; link != links.end; link++)
        if (!link->off && gw_unit_fits(map, &workspace->profile, link->to))
            gw_cell_search_offer(workspace, node, link->to, cost + link->cost * search->scale,
                                 GW_NO_DIRECTION);
}

static GW_NOINLINE uint64_t saving_of(const gw_path_workspace *workspace, uint32_t index)
{
    const gw_net_link *link = &workspace->net.links[index];
    const uint64_t direct = gw_crow_to_goal(&workspace->journey.crow, link->from);
    return direct - GW_MIN(direct, link->onward);
}

static void list_shortcuts(gw_path_workspace *workspace, uint64_t limit)
{
    gw_journey *journey = &workspace->journey;
    gw_cell_search *search = &journey->cells;
    gw_link_net *net = &workspace->net;
    gw_journey_build_net(workspace);
    gw_link_net_bound(net, &journey->crow, limit);
    for (uint32_t i = 0; i < net->count; i++) {
        uint32_t spare = i;
        if (saving_of(workspace, spare) <= search->saving)
            continue;
        for (uint32_t *kept = search->shortcuts; kept < search->shortcuts + search->shortcut_count;
             kept++) {
            if (saving_of(workspace, *kept) < saving_of(workspace, spare)) {
                const uint32_t lesser = *kept;
                *kept = spare;
                spare = lesser;
            }
        }
        if (search->shortcut_count < GW_MOST_SHORTCUTS)
            search->shortcuts[search->shortcut_count++] = spare;
        else
            search->saving = GW_MAX(search->saving, saving_of(workspace, spare));
    }
}

/* To count turns as well, a unit of cost is split into more parts than a path within the limit can
 * have runs. A step's or a link's cost times that many must fit too. */
static void choose_scale(gw_path_workspace *workspace, const gw_path_options *options,
                         uint64_t limit)
{
    gw_cell_search *search = &workspace->journey.cells;
    if (options->fewest_turns) {
        const uint64_t runs = limit / GW_COST_STRAIGHT + workspace->map->links.on + 1;
        search->scale = GW_MIN(GW_MIN(runs, workspace->map->nodes) + 1,
                               GW_MOST_SCALED / GW_MAX(limit + 1, UINT64_C(1) << 28));
        search->scale = GW_MAX(search->scale, 1);
    }
    search->turn = options->turn_cost * search->scale + (search->scale > 1);
    search->unscaled_limit = limit;
    search->limit = limit == GW_UNREACHABLE ? limit : (limit + 1) * search->scale - 1;
}

/* Without counts of runs, one pass is quicker than several. */
static void begin_pass(gw_path_workspace *workspace)
{
    gw_cell_search *search = &workspace->journey.cells;
    gw_query_state *state = &workspace->state;
    const uint32_t start = state->query.start;
    search->base -= search->flood_base / GW_MOST_LIMITS;
    search->pass_limit = search->base + search->limit;
    state->end = GW_NO_NODE;
    state->end_cost = GW_UNREACHABLE;
    state->end_distance = UINT64_MAX;
    workspace->heap.count = 0;
    gw_cell_search_offer(workspace, GW_NO_NODE, start, search->base, GW_NO_DIRECTION);
    if (!search->runs.bits || !search->base || !workspace->heap.count ||
        gw_run_counts_bit(&search->runs, GW_PLANE_LEFT, search->start))
        return;
    search->margin = search->margin ? search->margin * MARGIN_GROWTH
                                    : search->scale * FIRST_MARGIN * GW_COST_STRAIGHT *
                                          workspace->profile.least_cost;
    search->pass_limit = GW_MIN(search->pass_limit, workspace->heap.keys[0] + search->margin);
}

void gw_cell_search_begin(gw_path_workspace *workspace)
{
    gw_journey *journey = &workspace->journey;
    gw_cell_search *search = &journey->cells;
    const gw_path_options options = gw_journey_options(workspace);
    gw_workspace_use(workspace, workspace->map, workspace->unit_map, &options);
    /* The first run is charged for a turn like the others. */
    const uint64_t limit = journey->path.count ? journey->cost + options.turn_cost : GW_UNREACHABLE;
    *search = (gw_cell_search){.scale = 1};
    choose_scale(workspace, &options, limit);
    const bool linked = workspace->map->links.on != 0;
    const uint64_t by_shortcut = linked ? gw_least_by_shortcut(workspace, false) : GW_UNREACHABLE;
    const bool consistent = by_shortcut == GW_UNREACHABLE;

    gw_query_state *state = &workspace->state;
    state->options = options;
    state->query = journey->query;
    gw_precheck_list_goals(&state->query);
    search->stepping = !search->turn && state->query.goal_count == 1 && journey->status == GW_OK &&
                       (journey->path.count || !options.partial || !options.budget);
    search->jumping = journey->stage == GW_STAGE_CELLS && linked &&
                      gw_journey_may_jump(workspace) && gw_journey_list_ends(workspace);
    /* Amid many shortcuts their estimate says little, and the bucket queue is quicker. */
    if (!consistent && !(search->jumping && search->stepping)) {
        list_shortcuts(workspace, limit);
        search->stepping &= search->saving != 0;
    }
    if (search->stepping) {
        /* Landmarks would let the map's history break ties. */
        journey->method = search->jumping ? GW_METHOD_JUMPS : GW_METHOD_STEPS;
        gw_frontier_begin(workspace, state->query.start, state->query.goals[0],
                          workspace->grid->hex ? GW_HEURISTIC_HEX : GW_HEURISTIC_RINGS);
        if (linked)
            gw_frontier_flatten(workspace, state->query.start, by_shortcut);
        return;
    }
    journey->method = search->jumping ? GW_METHOD_JUMPS : GW_METHOD_GENERAL;
    state->options.partial =
        journey->status == GW_PARTIAL || (options.partial && !journey->path.count);
    state->least_distance = journey->crow.slack;
    search->start = gw_point_of(workspace->map, state->query.start);
    gw_frontier_stop_in(workspace, search->start, search->start); /* any cell will do */
    search->looking = search->turn && gw_outlook_begin(workspace);
    search->base = search->flood_base;
    if (!search->looking) {
        gw_workspace_forget(workspace);
        begin_pass(workspace);
    }
}

/* Where turns count, a node's parent is where its run began, and with jumps where its jump did. */
static uint32_t previous(const gw_path_workspace *workspace, uint32_t node)
{
    const gw_cell_search *search = &workspace->journey.cells;
    return node == workspace->state.query.start ? GW_NO_NODE
           : search->turn || search->jumping    ? workspace->parents[node]
                                                : gw_workspace_previous(workspace, node);
}

static void trace(gw_path_workspace *workspace, uint32_t end)
{
    const gw_map *map = workspace->map;
    const uint32_t capacity = gw_trail_capacity(map->nodes);
    uint32_t first = capacity;
    for (uint32_t node = end, before; node != GW_NO_NODE; node = before) {
        before = previous(workspace, node);
        const bool by_link = before != GW_NO_NODE && gw_workspace_came_by_link(workspace, node);
        workspace->trail[--first] = node | (by_link ? GW_TRAIL_LINK : 0);
        if (!workspace->journey.cells.jumping || by_link || before == GW_NO_NODE)
            continue;
        const uint32_t corner = gw_node_of(
            map, gw_route_bend(workspace, gw_point_of(map, before), gw_point_of(map, node)));
        if (corner != node && corner != before)
            workspace->trail[--first] = corner;
    }
    workspace->journey.path = (gw_stretch){first, capacity - first};
}

static void run_passes(gw_path_workspace *workspace)
{
    gw_cell_search *search = &workspace->journey.cells;
    if (search->looking) {
        gw_outlook_run(workspace);
        if (workspace->paused)
            return;
        search->looking = false;
        begin_pass(workspace);
    }
    for (;; begin_pass(workspace)) {
        if (search->jumping)
            gw_stop_jumps_at_ends(workspace, true);
        gw_general_run(workspace, (gw_general){gw_journey_distance, expand});
        if (search->jumping)
            gw_stop_jumps_at_ends(workspace, false);
        if (workspace->paused || search->pass_limit == search->base + search->limit ||
            workspace->state.end_distance == workspace->state.least_distance)
            return;
    }
}

gw_status gw_cell_search_run(gw_path_workspace *workspace, uint64_t until)
{
    gw_journey *journey = &workspace->journey;
    workspace->pause_at = until - journey->expanded;
    workspace->paused = false;
    if (journey->cells.jumping && journey->cells.stepping)
        gw_run_linked_jumps(workspace);
    else if (journey->cells.stepping)
        gw_run_layered_steps(workspace, &(gw_flood){.limit = GW_UNREACHABLE, .linked = true});
    else
        run_passes(workspace);
    if (workspace->paused)
        return GW_PENDING;
    journey->expanded += workspace->expanded;
    workspace->expanded = 0;
    const uint32_t end = !journey->cells.stepping            ? workspace->state.end
                         : workspace->best != GW_UNREACHABLE ? workspace->goal_node
                                                             : GW_NO_NODE;
    /* A layer that has risen between slices may have left nothing within the limit. */
    if (end != GW_NO_NODE &&
        (!journey->path.count || gw_journey_distance(workspace, end) == journey->crow.slack)) {
        trace(workspace, end);
        journey->cost = gw_workspace_cost(workspace, end); /* the fine stage's is worked out anew */
    }
    return GW_OK;
}

void gw_cell_search_give_up(gw_path_workspace *workspace)
{
    if (!workspace->journey.path.count)
        trace(workspace, workspace->state.end);
}
