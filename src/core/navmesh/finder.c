/* A query from its two points to its result: what is searched, and what is made of that.
 *
 * The shortest path is always found first. Only if it crosses ground that is dearer than the
 * cheapest does a weighted search follow, which that path's cost bounds. */
#include "core/navmesh/prepare/hubs.h"

#include <math.h>

/* The points on borders are this share of the shortest path's length apart. */
#define SPACING (1.0 / 32)

/* A weighted search's path may be this much dearer than the best so far, and yet be bent cheaper.
 */
#define LEEWAY 1.03

/* Takes the question, and says whether a path leads to the goal. */
static gw_status set_query(gw_mesh_finder *f, const gw_mesh *mesh, const gw_mesh_rules *rules,
                           gw_spot start, gw_vec3 goal)
{
    f->mesh = mesh;
    f->rules = rules;
    f->start = start;
    f->filtered = false;
    f->least_cost = GW_MAX_TERRAIN_COST;
    uint32_t most_cost = 0;
    for (uint32_t i = 0; i < mesh->area_kinds; i++) {
        const uint32_t cost = rules->costs[mesh->areas[i]];
        f->filtered |= !cost;
        f->least_cost = cost ? GW_MIN(f->least_cost, cost) : f->least_cost;
        most_cost = GW_MAX(most_cost, cost);
    }
    f->mixed = most_cost > f->least_cost;
    const gw_status status = gw_mesh_locate(mesh, rules, goal, &f->goal);
    if (status != GW_OK)
        return status == GW_START_BLOCKED ? GW_GOAL_BLOCKED : status;
    return gw_goal_is_connected(f) ? GW_OK : GW_NO_PATH;
}

gw_status gw_finder_connects(gw_mesh_finder *f, const gw_mesh *mesh, const gw_mesh_rules *rules,
                             gw_vec3 start, gw_vec3 goal)
{
    gw_spot spot;
    GW_TRY(gw_mesh_locate(mesh, rules, start, &spot));
    return set_query(f, mesh, rules, spot, goal);
}

static void price_path(gw_mesh_finder *f)
{
    f->path_excess = f->mixed ? gw_path_excess(f, f->path, f->path_count) : 0;
}

void gw_finder_begin_at(gw_mesh_finder *f, const gw_mesh *mesh, const gw_mesh_rules *rules,
                        gw_spot start, gw_vec3 goal)
{
    gw_status status = set_query(f, mesh, rules, start, goal);
    if (rules->partial && (status == GW_NO_PATH || status == GW_GOAL_BLOCKED) &&
        gw_mesh_locate_among(mesh, rules, gw_reachable_subset(f), start.at, goal, &f->goal) ==
            GW_OK)
        status = GW_PARTIAL;
    f->result = (gw_mesh_result){.status = status};
    if (status != GW_OK && status != GW_PARTIAL)
        return;
    f->on_arrival = status;
    f->live_budget = mesh->hubs && !rules->live ? gw_hubs_begin(f) : UINT64_MAX;
    f->result = (gw_mesh_result){.status = GW_PENDING, .method = GW_MESH_METHOD_EXACT};
    f->weighted = false;
    gw_shortcuts_begin(f);
    if (f->live_budget)
        gw_cones_begin(f, false, INFINITY);
}

void gw_finder_begin(gw_mesh_finder *f, const gw_mesh *mesh, const gw_mesh_rules *rules,
                     gw_vec3 start, gw_vec3 goal)
{
    gw_spot spot;
    f->result = (gw_mesh_result){.status = gw_mesh_locate(mesh, rules, start, &spot)};
    if (f->result.status == GW_OK)
        gw_finder_begin_at(f, mesh, rules, spot, goal);
}

/* Returns whether the search has ended. */
static bool search(gw_mesh_finder *f, uint64_t limit)
{
    for (;;) {
        while (f->shortcuts.due <= f->result.expanded)
            gw_shortcuts_extend(f);
        if (gw_cones_run(f, GW_MIN(limit, f->shortcuts.due)))
            return true;
        if (f->result.expanded >= limit)
            return false;
    }
}

/* Counts the corners of the search's best path. */
static uint32_t count_corners(const gw_mesh_finder *f)
{
    uint32_t count = 1;
    for (uint32_t root = f->best_root; root != GW_NONE; root = f->roots[root].parent)
        count += 1U + (f->roots[root].kind == GW_ROOT_LANDING);
    return count;
}

/* Lists them in an array whose items begin with a gw_waypoint. */
static void list_corners(const gw_mesh_finder *f, void *array, size_t stride, uint32_t count)
{
    char *item = (char *)array + (count - 1) * stride;
    *(gw_waypoint *)(void *)item = gw_waypoint_at(f->goal);
    for (uint32_t index = f->best_root; index != GW_NONE; index = f->roots[index].parent) {
        const gw_root *root = &f->roots[index];
        *(gw_waypoint *)(void *)(item -= stride) = gw_root_point(f, root);
        if (root->kind == GW_ROOT_LANDING)
            *(gw_waypoint *)(void *)(item -= stride) =
                gw_waypoint_at(gw_link_end_of(f->mesh, root->place ^ 1)->spot);
    }
}

/* Without its excess. */
static double leg_cost(const gw_mesh_finder *f, const gw_waypoint *from, const gw_waypoint *to)
{
    return to->landing == GW_NONE ? gw_xz_distance(from->at, to->at)
                                  : gw_link_cost(f->mesh, f->least_cost, to->landing);
}

/* Bends a path, and takes it if it is then the cheapest so far. */
static void offer_bends(gw_mesh_finder *f, uint32_t count)
{
    count = gw_bend_path(f, count);
    double cost = 0;
    double excess = 0;
    for (uint32_t i = 1; i < count; i++) {
        cost += leg_cost(f, &f->bends[i - 1].point, &f->bends[i].point);
        excess += f->bends[i].excess;
    }
    if (!(cost + excess < f->path_cost))
        return;
    f->path_cost = cost + excess;
    f->path_excess = excess;
    f->path_count = count;
    for (uint32_t i = 0; i < count; i++)
        f->path[i] = f->bends[i].point;
}

static void take_search_path(gw_mesh_finder *f)
{
    f->path_count = count_corners(f);
    list_corners(f, f->path, sizeof *f->path, f->path_count);
}

static void begin_weighted(gw_mesh_finder *f)
{
    double shortest = 0;
    for (uint32_t i = 1; i < f->path_count; i++)
        shortest += leg_cost(f, &f->path[i - 1], &f->path[i]);
    f->path_cost = shortest + f->path_excess;
    if (f->path_count <= gw_point_limit(f->mesh->polygon_count)) {
        for (uint32_t i = 0; i < f->path_count; i++)
            f->bends[i].point = f->path[i];
        offer_bends(f, f->path_count);
    }
    f->spacing = shortest * SPACING;
    /* No cheaper path strays further, unless by a link. */
    f->range = f->shortcuts.arc_count ? (double)INFINITY : f->path_cost * LEEWAY / 2;
    f->result.method = GW_MESH_METHOD_WEIGHTED;
    gw_cones_begin(f, true, f->path_cost * LEEWAY);
}

static void end_weighted(gw_mesh_finder *f)
{
    const uint32_t count = count_corners(f);
    if (f->best_root == GW_NONE || count > gw_point_limit(f->mesh->polygon_count))
        return;
    list_corners(f, f->bends, sizeof *f->bends, count);
    offer_bends(f, count);
}

/* Drops the corners at which the path does not turn, and those that repeat a link's end. */
static void drop_straights(gw_mesh_finder *f)
{
    gw_waypoint *path = f->path;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < f->path_count; i++) {
        const gw_waypoint *last = &path[kept - 1];
        const bool goal = i + 1 == f->path_count;
        const bool repeats = gw_xz_equal(path[i].at, last->at) && (!goal || kept > 1);
        const bool straight = !goal && path[i + 1].landing == GW_NONE &&
                              gw_xz_cross(path[i].at, last->at, path[i + 1].at) == 0 &&
                              gw_xz_dot(path[i].at, last->at, path[i + 1].at) <= 0;
        if (path[i].landing != GW_NONE || !(repeats || straight))
            path[kept++] = path[i];
    }
    f->path_count = kept;
}

static gw_vec3 position_of(const gw_mesh_finder *f, uint32_t index)
{
    const gw_mesh *mesh = f->mesh;
    const gw_waypoint *point = &f->path[index];
    if (index == 0 || index == f->path_count - 1)
        return index ? f->goal.position : f->start.position;
    if (point->landing != GW_NONE)
        return gw_link_end_of(mesh, point->landing)->spot.position;
    if (point[1].landing != GW_NONE)
        return gw_link_end_of(mesh, point[1].landing ^ 1)->spot.position;
    if (point->side != GW_NONE && gw_xz_equal(point->at, mesh->sides.items[point->side].at))
        return gw_mesh_to_world(&mesh->frame, point->at,
                                (double)mesh->sides.items[point->side].height);
    return gw_polygon_spot(mesh, point->polygon, point->at.x, point->at.z).position;
}

/* Makes the result of the path. */
static void deliver(gw_mesh_finder *f, gw_status status, gw_mesh_corner *corners, size_t capacity)
{
    gw_mesh_result *result = &f->result;
    drop_straights(f);
    result->count = f->path_count;
    result->end = f->start.position;
    for (uint32_t i = 0; i < result->count; i++) {
        const gw_vec3 at = position_of(f, i);
        const uint32_t link = f->path[i].landing == GW_NONE ? GW_NO_LINK : f->path[i].landing / 2;
        const double x = at.x - result->end.x;
        const double z = at.z - result->end.z;
        if (link == GW_NO_LINK)
            result->length += sqrt(x * x + z * z);
        else
            result->cost += f->mesh->links.items[link].cost;
        result->end = at;
        if (i < capacity)
            corners[i] = (gw_mesh_corner){.position = at, .link = link};
    }
    result->cost += (result->length + f->path_excess * f->mesh->frame.unit) * f->least_cost;
    result->status = corners && result->count > capacity ? GW_BUFFER_TOO_SMALL : status;
}

static uint64_t budget_of(const gw_mesh_finder *f)
{
    return f->rules->budget ? f->rules->budget : UINT64_MAX;
}

/* Returns whether the preparation served. If not, the search can go on as it was. */
static bool take_prepared_path(gw_mesh_finder *f)
{
    uint64_t expanded = f->result.expanded;
    f->live_budget = UINT64_MAX;
    if (!gw_hubs_find(f, &expanded) || expanded > budget_of(f))
        return false;
    price_path(f);
    if (!(f->path_excess < (double)INFINITY))
        return false; /* it was forged, and leads through a wall */
    f->result.expanded = expanded;
    f->result.method = GW_MESH_METHOD_PREPARED;
    return true;
}

/* Goes on until `limit`. With GW_OK, the shortest path has been listed and priced. */
static gw_status find_shortest(gw_mesh_finder *f, uint64_t limit)
{
    const uint64_t live_budget = f->live_budget;
    if (live_budget < UINT64_MAX && live_budget <= limit &&
        !(live_budget && search(f, live_budget))) {
        if (take_prepared_path(f))
            return GW_OK;
        if (!live_budget)
            gw_cones_begin(f, false, INFINITY);
    }
    if (!search(f, limit))
        return GW_PENDING;
    GW_ASSERT(f->best_root != GW_NONE);
    if (f->best_root == GW_NONE)
        return GW_NO_PATH;
    take_search_path(f);
    price_path(f);
    return GW_OK;
}

/* Goes on until `limit`. Returns GW_PENDING, or the status of the path. */
static gw_status advance(gw_mesh_finder *f, uint64_t limit)
{
    if (!f->weighted) {
        GW_TRY(find_shortest(f, limit));
        if (!(f->path_excess > 0))
            return f->on_arrival;
        begin_weighted(f);
    }
    if (!search(f, limit))
        return GW_PENDING;
    end_weighted(f);
    return f->on_arrival;
}

gw_mesh_result gw_finder_resume(gw_mesh_finder *f, uint64_t slice, gw_mesh_corner *corners,
                                size_t capacity)
{
    if (f->result.status != GW_PENDING)
        return f->result;
    const uint64_t budget = budget_of(f);
    gw_status status = advance(f, f->result.expanded + GW_MIN(slice, budget - f->result.expanded));
    if (status == GW_PENDING && f->result.expanded == budget)
        status = GW_BUDGET_SPENT;
    f->result.status = status;
    if (status == GW_PENDING || status == GW_NO_PATH ||
        (status == GW_BUDGET_SPENT && !f->rules->partial))
        return f->result;
    if (status == GW_BUDGET_SPENT && !f->weighted) {
        gw_cones_settle(f);
        take_search_path(f);
        price_path(f);
    }
    deliver(f, status, corners, capacity);
    return f->result;
}
