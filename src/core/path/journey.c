#include "core/path/journey.h"

#include "core/path/methods.h"
#include "core/path/precheck.h"
#include "core/path/route.h"

/* Legs keep the preparation and the full estimates, but their number grows faster than the links.
 */
#define MOST_LINKS_FOR_LEGS 8

#define MOST_SEAMS_PERCENT 20

gw_path_options gw_journey_options(const gw_path_workspace *workspace)
{
    const gw_journey *journey = &workspace->journey;
    gw_path_options options = journey->options;
    options.costs = journey->own_costs ? journey->costs : NULL;
    options.forbidden_count = 0;
    if (journey->stage < GW_STAGE_FINE) {
        options.layer = NULL;
        options.turn_cost = options.fewest_turns = 0;
    }
    return options;
}

GW_NOINLINE uint64_t gw_journey_distance(const gw_path_workspace *workspace, uint32_t node)
{
    gw_path_query query = workspace->journey.query;
    gw_precheck_list_goals(&query);
    const gw_point at = gw_point_of(workspace->map, node);
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < query.goal_count; i++) {
        const gw_point goal = gw_point_of(workspace->map, query.goals[i]);
        const uint64_t distance =
            gw_profile_distance(&workspace->profile, at.x, at.y, goal.x, goal.y);
        least = GW_MIN(least, distance);
    }
    return least;
}

static gw_crow crow_for(const gw_path_workspace *workspace, const gw_path_query *query)
{
    gw_crow crow = {.low = {UINT32_MAX, UINT32_MAX},
                    .rate = workspace->profile.least_cost,
                    .moves = workspace->profile.moves,
                    .hex = workspace->grid->hex};
    for (size_t i = 0; i < query->goal_count; i++) {
        const gw_point goal = gw_point_of(workspace->map, query->goals[i]);
        crow.low = (gw_point){GW_MIN(crow.low.x, goal.x), GW_MIN(crow.low.y, goal.y)};
        crow.high = (gw_point){GW_MAX(crow.high.x, goal.x), GW_MAX(crow.high.y, goal.y)};
        if (query->goal_count <= GW_MAX_TARGETS)
            crow.goals[crow.count++] = goal;
    }
    return crow;
}

gw_status gw_journey_build_net(gw_path_workspace *workspace)
{
    gw_journey *journey = &workspace->journey;
    if (journey->has_net)
        return GW_OK;
    journey->has_net = true;
    gw_path_query query = journey->query;
    gw_precheck_list_goals(&query);
    gw_link_net_build(&workspace->net, workspace->map, workspace->unit_map, query.start);
    gw_status status = GW_GOAL_BLOCKED;
    for (size_t i = 0; i < query.goal_count; i++) {
        if (!gw_unit_fits(workspace->map, &workspace->profile, query.goals[i]))
            continue;
        gw_net_region *region =
            gw_link_net_reached(&workspace->net, workspace->unit_map, query.goals[i]);
        if (region)
            region->has_goal = true;
        status = region || status == GW_OK ? GW_OK : GW_NO_PATH;
    }
    return status;
}

/* Marks the regions of the nearest nodes, in place of the goals'. */
static void mark_nearest(gw_path_workspace *workspace, const gw_path_query *query)
{
    const gw_link_net *net = &workspace->net;
    gw_nearest nearest;
    gw_nearest_clear(&nearest);
    for (size_t i = 0; i < query->goal_count; i++)
        gw_link_net_add_nearest(&nearest, net, workspace->unit_map, workspace->profile.moves,
                                query->goals[i]);
    for (gw_net_region *region = net->regions; region <= net->regions + net->mask; region++)
        region->has_goal = region->reached && region->distance == nearest.distance;
    workspace->journey.crow.slack = nearest.distance;
}

bool gw_journey_list_ends(gw_path_workspace *workspace)
{
    gw_query_state *state = &workspace->state;
    const gw_map *map = workspace->unit_map;
    state->target_count = 0;
    if (workspace->journey.status != GW_PARTIAL)
        return true;
    const gw_net_region home = {.region = gw_region_at(map, gw_point_of(map, state->query.start)),
                                .has_goal = true};
    const bool linked = workspace->map->links.on != 0;
    const gw_net_region *regions = linked ? workspace->net.regions : &home;
    gw_nearest nearest;
    gw_nearest_clear(&nearest);
    for (uint32_t r = 0; r <= (linked ? workspace->net.mask : 0); r++)
        for (size_t i = 0; regions[r].has_goal && i < state->query.goal_count; i++)
            gw_nearest_add(&nearest, map, state->options.moves, regions[r].region,
                           state->query.goals[i]);
    if (nearest.count > GW_MOST_NEAREST)
        return false;
    state->target_count = nearest.count;
    memcpy(state->targets, nearest.nodes, nearest.count * sizeof *nearest.nodes);
    return true;
}

/* With `partial`, a spent budget calls for the nearest node so far, which jumps may pass by. */
bool gw_journey_may_jump(const gw_path_workspace *workspace)
{
    const gw_path_options *options = &workspace->journey.options;
    return !(options->partial && options->budget) &&
           gw_jumps_suit(&workspace->profile, MOST_SEAMS_PERCENT);
}

static void enter(gw_path_workspace *workspace, gw_stage stage)
{
    workspace->journey.stage = stage;
    if (stage == GW_STAGE_LEGS)
        gw_legs_begin(workspace);
    else if (stage != GW_STAGE_OVER)
        gw_cell_search_begin(workspace);
}

static gw_stage first_stage(gw_path_workspace *workspace)
{
    gw_journey *journey = &workspace->journey;
    gw_path_query query = journey->query;
    gw_precheck_list_goals(&query);
    journey->status = gw_precheck_query(workspace->map, &workspace->profile, &query);
    if (journey->status != GW_PENDING)
        return GW_STAGE_OVER;
    journey->crow = crow_for(workspace, &query);
    journey->status = GW_OK;
    if (!workspace->map->links.on)
        return GW_STAGE_LEGS;

    const bool jumps =
        workspace->map->links.on > MOST_LINKS_FOR_LEGS && gw_journey_may_jump(workspace);
    if (!jumps || gw_precheck(workspace->unit_map, &workspace->profile, &query) != GW_PENDING)
        journey->status = gw_journey_build_net(workspace);
    if (journey->status != GW_OK) {
        if (!journey->options.partial)
            return GW_STAGE_OVER;
        journey->status = GW_PARTIAL;
        mark_nearest(workspace, &query);
    }
    return jumps ? GW_STAGE_CELLS : GW_STAGE_LEGS;
}

static void take_question(gw_path_workspace *workspace, const gw_map *map, const gw_map *unit_map,
                          const gw_path_options *options, const gw_path_query *query)
{
    gw_journey *journey = &workspace->journey;
    gw_workspace_use(workspace, map, unit_map, options);
    journey->options = *options;
    journey->options.live |= options->budget != 0; /* prepared work differs from peer to peer */
    journey->query = *query;
    journey->own_costs = options->costs || options->forbidden_count;
    if (journey->own_costs)
        memcpy(journey->costs, workspace->body->costs, sizeof journey->costs);
}

void gw_journey_begin(gw_path_workspace *workspace, const gw_map *map, const gw_map *unit_map,
                      const gw_path_options *options, const gw_path_query *query)
{
    gw_journey *journey = &workspace->journey;
    if (!map->links.on && !gw_options_add_costs(options)) {
        journey->stage = GW_STAGE_PLAIN;
        gw_query_begin(workspace, map, unit_map, options, query);
        return;
    }
    take_question(workspace, map, unit_map, options, query);
    journey->method = GW_METHOD_NONE;
    journey->expanded = 0;
    journey->has_net = false;
    journey->path = (gw_stretch){0, 0};
    enter(workspace, first_stage(workspace));
}

static gw_point point_in(const gw_path_workspace *workspace, uint32_t entry)
{
    return gw_point_of(workspace->map, entry & ~GW_TRAIL_LINK);
}

static uint64_t link_cost(const gw_path_workspace *workspace, const uint32_t *arrival)
{
    return gw_links_find(&workspace->map->links, arrival[-1] & ~GW_TRAIL_LINK,
                         *arrival & ~GW_TRAIL_LINK)
        ->cost;
}

/* Turns to all of the options, and sets the path's cost by them. */
static void price(gw_path_workspace *workspace)
{
    gw_journey *journey = &workspace->journey;
    journey->stage = GW_STAGE_OVER;
    const gw_path_options options = gw_journey_options(workspace);
    gw_workspace_use(workspace, workspace->map, workspace->unit_map, &options);
    const bool hex = workspace->grid->hex;
    const uint32_t *trail = workspace->trail + journey->path.first;
    uint64_t moves = 0;
    uint32_t heading = 0; /* which no step has */
    journey->cost = 0;
    for (uint32_t i = 1; i < journey->path.count; i++) {
        if (trail[i] & GW_TRAIL_LINK) {
            journey->cost += link_cost(workspace, trail + i);
            heading = 0;
            moves++;
            continue;
        }
        const gw_point to = point_in(workspace, trail[i]);
        for (gw_point at = point_in(workspace, trail[i - 1]); !gw_same_point(at, to);) {
            const gw_point next = gw_route_step(hex, at, to);
            const uint32_t now = gw_heading(hex, at.x, at.y, next.x, next.y);
            moves += now != heading;
            heading = now;
            journey->cost += gw_profile_distance(&workspace->profile, at.x, at.y, next.x, next.y) *
                             gw_layered_cost(workspace, gw_node_of(workspace->map, next));
            at = next;
        }
    }
    journey->turns = moves - (moves != 0);
    journey->cost += journey->turns * options.turn_cost;
}

/* No path can have fewer. */
static uint64_t fewest_conceivable_turns(const gw_path_workspace *workspace)
{
    const gw_crow *crow = &workspace->journey.crow;
    if (workspace->map->links.on || crow->count != 1 || crow->slack || crow->hex)
        return 0;
    const gw_point start = gw_point_of(workspace->map, workspace->journey.query.start);
    const uint32_t dx = gw_distance(start.x, crow->goals[0].x);
    const uint32_t dy = gw_distance(start.y, crow->goals[0].y);
    return dx && dy && (dx != dy || crow->moves == GW_MOVES_4);
}

/* Whether the layer and turns leave the path that was found without them the best. */
static bool stays_best(gw_path_workspace *workspace)
{
    gw_journey *journey = &workspace->journey;
    const gw_path_options *options = &journey->options;
    const uint64_t fewest = fewest_conceivable_turns(workspace);
    const uint64_t least = journey->cost + fewest * options->turn_cost;
    price(workspace);
    if (options->suboptimality > 1)
        return (double)journey->cost <= options->suboptimality * (double)least;
    return journey->cost == least && (journey->turns == fewest || !options->fewest_turns);
}

static gw_stage stage_after(gw_path_workspace *workspace)
{
    gw_journey *journey = &workspace->journey;
    if (!journey->path.count) {
        journey->status = journey->status == GW_OK ? GW_NO_PATH : journey->status;
        return GW_STAGE_OVER;
    }
    if (journey->stage == GW_STAGE_FINE || journey->status == GW_BUDGET_SPENT) {
        price(workspace);
        return GW_STAGE_OVER;
    }
    const uint32_t end = workspace->trail[journey->path.first + journey->path.count - 1];
    journey->crow.slack =
        journey->options.partial ? gw_journey_distance(workspace, end & ~GW_TRAIL_LINK) : 0;
    journey->status = journey->crow.slack ? GW_PARTIAL : GW_OK;
    return !gw_options_add_costs(&journey->options) || stays_best(workspace) ? GW_STAGE_OVER
                                                                             : GW_STAGE_FINE;
}

static void give_up(gw_path_workspace *workspace)
{
    gw_journey *journey = &workspace->journey;
    if (!journey->options.partial)
        journey->path.count = 0;
    else if (journey->stage == GW_STAGE_LEGS)
        gw_legs_stop_short(workspace);
    else
        gw_cell_search_give_up(workspace);
    journey->status = GW_BUDGET_SPENT;
    journey->expanded = journey->options.budget;
    workspace->expanded = 0;
}

static void run(gw_path_workspace *workspace, uint64_t slice)
{
    gw_journey *journey = &workspace->journey;
    const uint64_t budget = journey->options.budget ? journey->options.budget : UINT64_MAX;
    const uint64_t so_far = journey->expanded + workspace->expanded;
    const uint64_t until = slice < budget - so_far ? so_far + slice : budget;
    while (journey->stage != GW_STAGE_OVER) {
        const gw_status status =
            journey->stage == GW_STAGE_LEGS
                ? gw_legs_run(workspace, until)
                : gw_cell_search_run(workspace, GW_MAX(until, journey->expanded));
        if (status == GW_LIMIT_EXCEEDED) {
            gw_legs_give_up(workspace);
            enter(workspace, GW_STAGE_CELLS);
            continue;
        }
        if (status == GW_PENDING) {
            if (journey->expanded + workspace->expanded < budget)
                return;
            give_up(workspace);
        }
        enter(workspace, stage_after(workspace));
    }
}

/* Writes the walk between two links, or ends, after the result's nodes so far. */
static GW_NOINLINE void write_walk(gw_path_workspace *workspace, const uint32_t *first,
                                   const uint32_t *end, gw_path_result *result)
{
    const gw_journey *journey = &workspace->journey;
    gw_route_start(workspace, point_in(workspace, *--end));
    while (end != first)
        gw_route_add(workspace, point_in(workspace, *--end));
    if (journey->options.output == GW_OUTPUT_SMOOTH)
        result->length += workspace->methods->smooth(workspace);

    gw_path_query rest = {0};
    if (result->count < journey->query.capacity) {
        rest.nodes = journey->query.nodes + result->count;
        rest.capacity = journey->query.capacity - result->count;
        rest.by_link = journey->query.by_link ? journey->query.by_link + result->count : NULL;
    }
    result->count += gw_route_write(workspace->map, workspace->route, workspace->route_count,
                                    journey->options.output == GW_OUTPUT_CELLS, &rest);
    if (rest.by_link)
        rest.by_link[0] = (*first & GW_TRAIL_LINK) != 0;
}

static void write_path(gw_path_workspace *workspace, gw_path_result *result)
{
    const gw_journey *journey = &workspace->journey;
    const uint32_t *first = workspace->trail + journey->path.first;
    const uint32_t *last = first + journey->path.count - 1;
    for (const uint32_t *at = first + 1; at <= last; at++) {
        if (*at & GW_TRAIL_LINK) {
            write_walk(workspace, first, at, result);
            result->length += (double)link_cost(workspace, at) / GW_COST_STRAIGHT;
            first = at;
        }
    }
    write_walk(workspace, first, last + 1, result);
    result->end = *last & ~GW_TRAIL_LINK;
    result->cost = journey->cost;
    if (journey->options.output != GW_OUTPUT_SMOOTH)
        result->length = (double)result->cost / GW_COST_STRAIGHT;
    if (journey->query.nodes && result->count > journey->query.capacity)
        result->status = GW_BUFFER_TOO_SMALL;
}

gw_path_result gw_journey_resume(gw_path_workspace *workspace, uint64_t slice)
{
    const gw_journey *journey = &workspace->journey;
    if (journey->stage == GW_STAGE_PLAIN)
        return gw_query_resume(workspace, slice);
    run(workspace, slice);
    const bool over = journey->stage == GW_STAGE_OVER;
    gw_path_result result = {.status = over ? journey->status : GW_PENDING,
                             .expanded = journey->expanded + workspace->expanded,
                             .end = GW_NO_NODE,
                             .method = journey->method};
    if (over && journey->path.count)
        write_path(workspace, &result);
    return result;
}

gw_path_result gw_journey_answer(gw_path_workspace *workspace, const gw_map *map,
                                 const gw_map *unit_map, const gw_path_options *options,
                                 const gw_path_query *query, uint32_t count, gw_path_result found)
{
    take_question(workspace, map, unit_map, options, query);
    workspace->journey.path = (gw_stretch){0, count};
    price(workspace);
    gw_path_result result = {
        .status = found.status, .expanded = found.expanded, .method = found.method};
    write_path(workspace, &result);
    return result;
}
