/* A journey's search cell by cell: its limits, its passes and its path. */
#include "core/path/cell_moves.h"
#include "core/path/general.h"
#include "core/path/journey.h"
#include "core/path/methods.h"
#include "core/path/outlook.h"
#include "core/path/precheck.h"
#include "core/path/route.h"

/* The first pass's margin allows each run a share of a turn, up to so many steps. */
#define MARGIN_SHARE 2
#define MOST_MARGIN 2
#define MARGIN_GROWTH 2

/* A round takes the keys that are within so many turns of the least, and so many steps. */
#define ROUND_TURNS 2
#define ROUND_STEPS 12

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
    const gw_move_profile *profile = &workspace->profile;
    search->least_rate = profile->least_cost * search->scale;
    search->even = search->turn && gw_profile_is_plain(profile) && !workspace->body->layer.values;
    const uint64_t step = GW_COST_STRAIGHT * search->least_rate;
    /* Amid several costs, most cells are worth a cheap turn. */
    if (search->even || search->turn >= step / 2)
        search->round = GW_MIN(ROUND_TURNS * search->turn, ROUND_STEPS * step);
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
    search->round_limit = 0;
    gw_cell_search_offer(workspace, GW_NO_NODE, start, search->base, GW_NO_DIRECTION);
    if (!search->runs.bits || !search->base || !workspace->heap.count ||
        gw_run_counts_bit(&search->runs, GW_PLANE_LEFT, search->start))
        return;
    const uint64_t each =
        GW_MIN(search->turn / MARGIN_SHARE, MOST_MARGIN * GW_COST_STRAIGHT * search->least_rate);
    search->margin = search->margin ? search->margin * MARGIN_GROWTH : search->runs.settled * each;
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
        gw_general_run(workspace, (gw_general){gw_journey_distance, gw_cell_search_expand});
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
