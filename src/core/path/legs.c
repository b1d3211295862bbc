/* A journey's legs: plain queries from the start and from the far ends of links. */
#include "core/path/journey.h"

#define NOT_WALKING GW_MOST_STOPS

/* Work is counted in nodes of a search cell by cell. Legs may take a share of what a flood would.
 */
#define LEG_WORK 16
#define JUMP_WORK 4 /* of an expansion by jump points */
#define LINKS_A_NODE 16
#define NODES_A_WORK 4
#define LEAST_WORK 1024

static const gw_stop no_stop = {.cost = GW_UNREACHABLE};

static bool has_links(const gw_path_workspace *workspace)
{
    return workspace->map->links.on != 0;
}

static gw_point point_of(const gw_path_workspace *workspace, const gw_stop *stop)
{
    return stop->link == GW_NO_LINK ? gw_point_of(workspace->map, workspace->journey.query.start)
                                    : workspace->net.links[stop->link].to;
}

static void consider(gw_stop *stop, const gw_stop *tried, uint32_t next, uint64_t key)
{
    const bool untried =
        !tried || key > tried->next_key || (key == tried->next_key && next < tried->next);
    if (untried && (key < stop->next_key || (key == stop->next_key && next > stop->next))) {
        stop->next = next;
        stop->next_key = key;
    }
}

/* A stop tries its legs in order of their keys, so it need remember only the last. The start has
 * tried the goals before all else. */
static void choose_next(gw_path_workspace *workspace, gw_stop *stop, bool first)
{
    gw_journey *journey = &workspace->journey;
    const gw_link_net *net = &workspace->net;
    const bool start = stop->link == GW_NO_LINK;
    const gw_net_region *region = &net->regions[start ? net->home : net->links[stop->link].far];
    const gw_point at = point_of(workspace, stop);
    const gw_stop last = *stop;
    const gw_stop *tried = first ? NULL : &last;
    stop->next_key = GW_UNREACHABLE;
    if (region->has_goal && !start)
        consider(stop, tried, GW_NO_LINK, stop->cost + gw_crow_to_goal(&journey->crow, at));
    uint32_t count = 0;
    for (uint32_t i = region->leaving; i != GW_NO_LINK; i = net->links[i].next_leaving, count++)
        if (net->links[i].onward != GW_UNREACHABLE)
            consider(stop, tried, i,
                     stop->cost + gw_crow_between(&journey->crow, at, net->links[i].from) +
                         net->links[i].onward);
    journey->legs.work += 1 + (count + journey->legs.count) / LINKS_A_NODE;
}

/* Whether some way to a cell is known to cost no more: to a stop, or to the link before one. */
static bool is_beaten(const gw_path_workspace *workspace, gw_point at, uint64_t cost)
{
    const gw_legs *legs = &workspace->journey.legs;
    for (const gw_stop *stop = legs->stops + 1; stop < legs->stops + legs->count; stop++) {
        const gw_net_link *link = &workspace->net.links[stop->link];
        if ((gw_same_point(link->to, at) && stop->cost <= cost) ||
            (gw_same_point(link->from, at) && stop->cost - link->cost <= cost))
            return true;
    }
    return false;
}

/* Half of the trail is kept for joining the legs up. */
static void set_out(gw_path_workspace *workspace, uint32_t from)
{
    gw_journey *journey = &workspace->journey;
    gw_legs *legs = &journey->legs;
    const gw_map *map = workspace->map;
    const gw_stop *stop = &legs->stops[from];
    const bool direct = !from && stop->next == GW_NO_LINK;
    gw_path_query query = journey->query;
    query.start = gw_node_of(map, point_of(workspace, stop));
    query.nodes = workspace->trail + legs->used;
    query.capacity = gw_trail_capacity(map->nodes) / 2 - 1 - legs->used;
    query.by_link = NULL;
    if (stop->next != GW_NO_LINK) {
        query.goal = gw_node_of(map, workspace->net.links[stop->next].from);
        query.goals = NULL;
        query.goal_count = 0;
    }
    gw_path_options options = gw_journey_options(workspace);
    options.output = GW_OUTPUT_TURNS;
    if (!direct) {
        const bool may_stop_short = options.partial && options.budget;
        options.partial =
            may_stop_short || (stop->next == GW_NO_LINK && journey->status == GW_PARTIAL);
        options.budget = may_stop_short ? options.budget - journey->expanded : 0;
    }
    /* Legs that were not the cheapest might cross, and would be no bound for the fine stage. */
    if (!direct || journey->options.layer || journey->options.turn_cost)
        options.suboptimality = 0;
    gw_query_begin(workspace, map, workspace->unit_map, &options, &query);
    legs->walking = from;
}

static uint32_t end_of(const gw_path_workspace *workspace, const gw_stop *stop)
{
    return workspace->trail[stop->leg.first + stop->leg.count - 1];
}

/* Returns whether the leg is worth keeping. */
static bool arrive_at_link(gw_path_workspace *workspace, gw_stop arrival)
{
    gw_legs *legs = &workspace->journey.legs;
    const gw_net_link *link = &workspace->net.links[arrival.link];
    if (arrival.cost + link->onward > legs->best.cost ||
        is_beaten(workspace, link->to, arrival.cost + link->cost))
        return false;
    for (gw_stop *stop = legs->stops + 1; stop < legs->stops + legs->count; stop++)
        if (gw_same_point(workspace->net.links[stop->link].to, link->to))
            stop->next_key = GW_UNREACHABLE;
    arrival.cost += link->cost;
    choose_next(workspace, &arrival, true);
    legs->stops[legs->count++] = arrival;
    return true;
}

/* Likewise. Of the nearest nodes, a partial path ends at the cheapest and then the lowest. */
static bool arrive_at_end(gw_path_workspace *workspace, gw_stop arrival)
{
    gw_legs *legs = &workspace->journey.legs;
    if (!arrival.previous)
        legs->direct = arrival;
    const bool better = arrival.cost != legs->best.cost
                            ? arrival.cost < legs->best.cost
                            : end_of(workspace, &arrival) < end_of(workspace, &legs->best);
    if (better)
        legs->best = arrival;
    return better;
}

/* A prepared search's work and method depend on the map's history, and where the legs give way must
 * not. So its leg's length stands in. */
static uint64_t work_of(const gw_path_workspace *workspace, gw_path_result result)
{
    const gw_journey *journey = &workspace->journey;
    if (workspace->indexed->prepared.index && !journey->options.live)
        return JUMP_WORK *
               (result.cost / GW_COST_STRAIGHT / workspace->profile.most_cost + result.count);
    return result.expanded * (result.method == GW_METHOD_JUMPS ? JUMP_WORK : 1);
}

static void take_leg(gw_path_workspace *workspace, gw_path_result result)
{
    gw_journey *journey = &workspace->journey;
    gw_legs *legs = &journey->legs;
    gw_stop *from = &legs->stops[legs->walking];
    const gw_stop arrival = {.cost = from->cost + result.cost,
                             .link = from->next,
                             .previous = legs->walking,
                             .leg = {legs->used, result.count}};
    if (legs->bounded && result.status == GW_BUDGET_SPENT) {
        legs->used += result.count;
        legs->cut_short = arrival;
        return;
    }
    if (legs->bounded) {
        legs->work += LEG_WORK + work_of(workspace, result);
        choose_next(workspace, from, false);
    } else {
        journey->status = result.status;
    }
    if (result.count && (arrival.link == GW_NO_LINK ? arrive_at_end(workspace, arrival)
                                                    : arrive_at_link(workspace, arrival)))
        legs->used += result.count;
    legs->walking = NOT_WALKING;
}

/* The stop whose next leg is the most promising, or NULL if none can gain. */
static gw_stop *next_stop(gw_path_workspace *workspace)
{
    gw_journey *journey = &workspace->journey;
    gw_legs *legs = &journey->legs;
    if (!has_links(workspace))
        return NULL;
    if (!legs->bounded) {
        gw_link_net_bound(&workspace->net, &journey->crow, legs->best.cost);
        choose_next(workspace, legs->stops, true);
        legs->bounded = true;
    }
    gw_stop *least = legs->stops;
    for (gw_stop *stop = legs->stops + 1; stop < legs->stops + legs->count; stop++)
        least = stop->next_key <= least->next_key ? stop : least;
    const bool ties_count = journey->status == GW_PARTIAL && legs->best.cost != GW_UNREACHABLE;
    return least->next_key < legs->best.cost + ties_count ? least : NULL;
}

static bool is_futile(const gw_path_workspace *workspace, const gw_stop *stop)
{
    if (stop->next == GW_NO_LINK)
        return false;
    const gw_net_link *link = &workspace->net.links[stop->next];
    return is_beaten(workspace, link->to, stop->next_key - link->onward + link->cost);
}

/* Copies the legs that lead to an end, in order, to the end of the trail. */
static void join_up(gw_path_workspace *workspace, const gw_stop *end)
{
    gw_journey *journey = &workspace->journey;
    if (end->cost == GW_UNREACHABLE)
        return;
    const uint32_t capacity = gw_trail_capacity(workspace->map->nodes);
    uint32_t first = capacity;
    for (const gw_stop *stop = end; stop != journey->legs.stops;
         stop = &journey->legs.stops[stop->previous]) {
        first -= stop->leg.count;
        memcpy(workspace->trail + first, workspace->trail + stop->leg.first,
               stop->leg.count * sizeof *workspace->trail);
        workspace->trail[first] |= stop->previous ? GW_TRAIL_LINK : 0;
    }
    journey->path = (gw_stretch){first, capacity - first};
    journey->cost = end->cost;
}

void gw_legs_begin(gw_path_workspace *workspace)
{
    gw_legs *legs = &workspace->journey.legs;
    legs->stops[0] = (gw_stop){.next = GW_NO_LINK, .link = GW_NO_LINK};
    legs->count = 1;
    legs->walking = NOT_WALKING;
    legs->used = 0;
    legs->bounded = false;
    legs->work = 0;
    legs->direct = legs->best = legs->cut_short = no_stop;
    if (!has_links(workspace) || workspace->net.regions[workspace->net.home].has_goal)
        set_out(workspace, 0);
}

/* A leg that takes a search counts as at least one expansion, so that a slice holds only so many.
 */
gw_status gw_legs_run(gw_path_workspace *workspace, uint64_t until)
{
    gw_journey *journey = &workspace->journey;
    gw_legs *legs = &journey->legs;
    for (;;) {
        if (legs->walking != NOT_WALKING) {
            if (journey->expanded + workspace->expanded >= until)
                return GW_PENDING;
            const gw_path_result result =
                gw_query_resume(workspace, until - journey->expanded - workspace->expanded);
            if (result.status == GW_PENDING)
                return GW_PENDING;
            if (!legs->bounded || journey->method == GW_METHOD_NONE)
                journey->method = result.method;
            journey->expanded += GW_MAX(result.expanded, result.method != GW_METHOD_NONE);
            workspace->expanded = 0;
            if (result.status == GW_BUFFER_TOO_SMALL)
                return GW_LIMIT_EXCEEDED;
            take_leg(workspace, result);
            if (legs->walking != NOT_WALKING)
                return GW_PENDING;
        }
        gw_stop *stop = journey->status == GW_BUDGET_SPENT ? NULL : next_stop(workspace);
        if (!stop) {
            join_up(workspace, &legs->best);
            return GW_OK;
        }
        if (legs->count == GW_MOST_STOPS ||
            legs->work > LEAST_WORK + workspace->map->nodes / NODES_A_WORK)
            return GW_LIMIT_EXCEEDED;
        if (is_futile(workspace, stop))
            choose_next(workspace, stop, false);
        else
            set_out(workspace, (uint32_t)(stop - legs->stops));
    }
}

void gw_legs_give_up(gw_path_workspace *workspace)
{
    join_up(workspace, &workspace->journey.legs.direct);
}

static uint32_t region_after(const gw_path_workspace *workspace, uint32_t stop)
{
    const gw_link_net *net = &workspace->net;
    return stop ? net->links[workspace->journey.legs.stops[stop].link].far : net->home;
}

/* Until the cheapest way is known, two legs in one region may cross. */
static bool may_loop(const gw_path_workspace *workspace, uint32_t stop)
{
    const gw_stop *stops = workspace->journey.legs.stops;
    for (; stop; stop = stops[stop].previous) {
        for (uint32_t earlier = stop; earlier;) {
            earlier = stops[earlier].previous;
            if (region_after(workspace, earlier) == region_after(workspace, stop))
                return true;
        }
    }
    return false;
}

void gw_legs_stop_short(gw_path_workspace *workspace)
{
    gw_legs *legs = &workspace->journey.legs;
    const gw_stop *ends[] = {&legs->best, &legs->direct, &legs->cut_short};
    gw_stop nearest = no_stop;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < GW_COUNT_OF(ends); i++) {
        if (ends[i]->cost == GW_UNREACHABLE || may_loop(workspace, ends[i]->previous))
            continue;
        const uint64_t distance = gw_journey_distance(workspace, end_of(workspace, ends[i]));
        nearest = distance < least ? *ends[i] : nearest;
        least = GW_MIN(least, distance);
    }
    for (uint32_t i = 0; i < legs->count; i++) {
        const uint32_t node = gw_node_of(workspace->map, point_of(workspace, &legs->stops[i]));
        const uint64_t distance = gw_journey_distance(workspace, node);
        if (distance >= least || may_loop(workspace, i))
            continue;
        least = distance;
        workspace->trail[legs->used] = node;
        nearest = (gw_stop){.cost = legs->stops[i].cost, .previous = i, .leg = {legs->used, 1}};
    }
    join_up(workspace, &nearest);
}
