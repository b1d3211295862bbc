#include "core/path/route.h"

#include "core/path/line.h"
#include "core/path/methods.h"

/* So many waypoints before a route's end look for it. If all did, smoothing a long route over rough
 * open ground would take the square of its length. */
#define MOST_LOOKS_FOR_THE_END 64

/* A straight run: its steps, and their change in y and in x or the axial column, modulo 2^32. */
typedef struct leg {
    uint32_t steps, dx, dy;
} leg;

GW_INLINE leg leg_between(bool hex, gw_point from, gw_point to)
{
    const uint32_t dx = hex ? gw_axial(to.x, to.y) - gw_axial(from.x, from.y) : to.x - from.x;
    const uint32_t dy = to.y - from.y;
    return (leg){GW_MAX(gw_distance(dx, 0), gw_distance(dy, 0)), gw_sign(dx), gw_sign(dy)};
}

gw_point gw_route_step(bool hex, gw_point from, gw_point to)
{
    const leg run = leg_between(hex, from, to);
    const uint32_t y = from.y + run.dy;
    return (gw_point){(hex ? gw_axial(from.x, from.y) + y / 2 : from.x) + run.dx, y};
}

void gw_route_start(gw_path_workspace *workspace, gw_point end)
{
    workspace->route[0] = end;
    workspace->route_count = 1;
    workspace->route_heading = 0;
}

/* On a grid, a point that goes straight on replaces the last. */
GW_INLINE bool add(gw_path_workspace *workspace, gw_point point)
{
    const uint32_t count = workspace->route_count;
    gw_point *last = &workspace->route[count - 1];
    if (GW_UNLIKELY(count == workspace->route_capacity))
        return false;
    if (point.x == last->x && point.y == last->y)
        return true;
    bool straight_on = false;
    if (count > 1 && gw_map_has_cells(workspace->map)) {
        const leg before = leg_between(workspace->grid->hex, last[-1], *last);
        const leg after = leg_between(workspace->grid->hex, *last, point);
        straight_on = (before.dx == after.dx) & (before.dy == after.dy);
    }
    last[!straight_on] = point;
    workspace->route_count += !straight_on;
    return true;
}

bool gw_route_add(gw_path_workspace *workspace, gw_point point)
{
    return add(workspace, point);
}

/* Either of a jump's two runs may have no steps, or go straight on. That cannot be predicted, so it
 * takes no branch. */
GW_INLINE void add_run(gw_point **last, uint32_t *heading, gw_point point)
{
    const uint32_t own = 4 * gw_sign(point.y - (*last)->y) + gw_sign(point.x - (*last)->x);
    *last += (own != 0) & (own != *heading);
    **last = point;
    *heading = own ? own : *heading;
}

bool gw_route_add_jump(gw_path_workspace *workspace, gw_point from)
{
    if (GW_UNLIKELY(workspace->route_count + 2 > workspace->route_capacity))
        return false;
    gw_point *last = &workspace->route[workspace->route_count - 1];
    const gw_point bend = gw_route_bend(workspace, from, *last);
    uint32_t heading = workspace->route_heading;
    add_run(&last, &heading, bend);
    add_run(&last, &heading, from);
    workspace->route_heading = heading;
    workspace->route_count = (uint32_t)(last - workspace->route) + 1;
    return true;
}

void gw_route_trace_jumps(gw_path_workspace *workspace, uint32_t end)
{
    gw_route_start(workspace, gw_point_of(workspace->map, end));
    while ((workspace->labels[end] & GW_LABEL_DIRECTION) != GW_NO_DIRECTION) {
        const gw_visit from =
            gw_frontier_look_up(workspace, workspace->parents[end] & GW_JUMP_PARENT);
        gw_route_add_jump(workspace, (gw_point){from.x, from.y});
        end = from.node;
    }
}

void gw_route_trace_steps(gw_path_workspace *workspace, uint32_t end)
{
    gw_route_start(workspace, gw_point_of(workspace->map, end));
    while ((end = gw_workspace_previous(workspace, end)) != GW_NO_NODE)
        add(workspace, gw_point_of(workspace->map, end));
}

/* Returns whether the cell has now been marked, and not unmarked. */
static bool toggle_mark(gw_path_workspace *workspace, gw_point cell)
{
    const uint32_t node = cell.y * workspace->grid->width + cell.x;
    const uint64_t bit = UINT64_C(1) << node % 64;
    return (workspace->is_goal[node / 64] ^= bit) & bit;
}

/* Takes cells off the route, and unmarks them, until this one is its last. */
static void go_back_to(gw_path_workspace *workspace, gw_point cell)
{
    gw_point *last = &workspace->route[workspace->route_count - 1];
    while (!gw_same_point(*last, cell)) {
        toggle_mark(workspace, *last);
        *last = gw_route_step(workspace->grid->hex, *last, last[-1]);
        last -= gw_same_point(*last, last[-1]);
    }
    workspace->route_count = (uint32_t)(last - workspace->route) + 1;
}

/* The route is laid again over itself, a cell at a time, and never overtakes what is still to be
 * read. */
void gw_route_erase_loops(gw_path_workspace *workspace)
{
    const uint32_t points = workspace->route_count;
    gw_point at = workspace->route[0];
    gw_route_start(workspace, at);
    toggle_mark(workspace, at);
    for (uint32_t i = 1; i < points; i++) {
        for (const gw_point to = workspace->route[i]; !gw_same_point(at, to);) {
            at = gw_route_step(workspace->grid->hex, at, to);
            if (toggle_mark(workspace, at)) {
                gw_route_add(workspace, at);
            } else {
                toggle_mark(workspace, at);
                go_back_to(workspace, at);
            }
        }
    }
    for (uint32_t i = 1; i < workspace->route_count; i++)
        for (at = workspace->route[i]; !gw_same_point(at, workspace->route[i - 1]);
             at = gw_route_step(workspace->grid->hex, at, workspace->route[i - 1]))
            toggle_mark(workspace, at);
    toggle_mark(workspace, workspace->route[0]);
}

/* But for rounding. */
static bool is_no_dearer(double cost, double other)
{
    return cost <= other * (1 + 1e-12);
}

/* The cost of the line between two points of the route, if it is clear and no dearer than the runs
 * between them. */
static double shortcut(const gw_path_workspace *workspace, uint32_t from, uint32_t to)
{
    const gw_point *route = workspace->route;
    const double direct = gw_line_cost(workspace->body, route[from], route[to]);
    double runs = 0;
    for (uint32_t i = from; i < to && !is_no_dearer(direct, runs); i++)
        runs += gw_line_cost(workspace->body, route[i], route[i + 1]);
    return is_no_dearer(direct, runs) ? direct : GW_LINE_BLOCKED;
}

/* Each point that is kept looks along the route in doubling strides, and then in halving ones, so a
 * long staircase costs a few lines and not one for each stair. A run of steps is always clear.
 * Strides stop at the first line that fails, though the end may come into sight again beyond it. So
 * the start and the waypoints look for the end too. */
double gw_route_smooth(gw_path_workspace *workspace)
{
    gw_point *route = workspace->route;
    const uint32_t last = workspace->route_count - 1;
    const double whole = last ? shortcut(workspace, 0, last) : GW_LINE_BLOCKED;
    if (whole != GW_LINE_BLOCKED) {
        route[1] = route[last];
        workspace->route_count = 2;
        return whole;
    }
    uint32_t kept = 0;
    double length = 0;
    for (uint32_t from = 0, to, waypoints = 0; from < last; from = to, waypoints++) {
        to = from + 1;
        double line = gw_line_cost(workspace->body, route[from], route[to]);
        for (uint32_t stride = 1, failed = last + 1; to + 1 < failed; stride *= 2) {
            const uint32_t tried = failed > last ? GW_MIN(to + stride, last) : (to + failed) / 2;
            const double cost = shortcut(workspace, from, tried);
            if (cost == GW_LINE_BLOCKED) {
                failed = tried;
            } else {
                to = tried;
                line = cost;
            }
        }
        length += line;
        route[kept++] = route[from];
        if (kept > 1 && to < last && waypoints < MOST_LOOKS_FOR_THE_END) {
            const double direct = gw_line_cost(workspace->body, route[0], route[to]);
            if (direct != GW_LINE_BLOCKED && is_no_dearer(direct, length)) {
                kept = 1;
                length = direct;
            }
        }
    }
    route[kept++] = route[last];
    workspace->route_count = kept;
    return length;
}

static uint32_t write_nodes(const gw_map *map, const gw_point *route, uint32_t points,
                            bool every_node, const gw_path_query *query)
{
    const uint32_t last = points - 1;
    if (!every_node || !gw_map_has_cells(map)) {
        for (uint32_t i = 0; i <= last && i < query->capacity; i++)
            query->nodes[i] = gw_node_of(map, route[last - i]);
        return last + 1;
    }

    const bool hex = map->grid.hex;
    if (query->capacity)
        query->nodes[0] = gw_node_of(map, route[last]);
    uint32_t count = 1;
    for (uint32_t i = last; i > 0; i--) {
        const leg run = leg_between(hex, route[i], route[i - 1]);
        uint32_t column = hex ? gw_axial(route[i].x, route[i].y) : route[i].x;
        uint32_t y = route[i].y;
        for (size_t at = count; at < (size_t)count + run.steps && at < query->capacity; at++) {
            column += run.dx;
            y += run.dy;
            query->nodes[at] = gw_node_of(map, (gw_point){hex ? column + y / 2 : column, y});
        }
        count += run.steps;
    }
    return count;
}

uint32_t gw_route_write(const gw_map *map, const gw_point *route, uint32_t points, bool every_node,
                        const gw_path_query *query)
{
    const uint32_t count = write_nodes(map, route, points, every_node, query);
    if (query->by_link)
        memset(query->by_link, 0, GW_MIN(count, query->capacity));
    return count;
}
