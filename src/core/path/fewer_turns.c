/* A jump is a slant and then a straight run, so a path by jumps turns twice at each seam, and
 * climbs stairs along the edge of dear ground. Its runs can often be put in another order at the
 * same cost. The result depends on the route and the cells alone. */
#include "core/path/route.h"

/* Dearer than any path, and two still add up. */
#define NO_WAY (UINT64_C(1) << 62)

static uint64_t length_between(const gw_path_workspace *workspace, gw_point a, gw_point b)
{
    return gw_square_distance(gw_distance(a.x, b.x), gw_distance(a.y, b.y),
                              workspace->profile.moves);
}

/* NO_WAY where one of the run's steps is not legal. */
static uint64_t run_cost(const gw_grid *grid, gw_point from, gw_point to)
{
    const bool diagonal = from.x != to.x && from.y != to.y;
    const uint32_t direction = diagonal         ? gw_diagonal_towards(to.x < from.x, to.y < from.y)
                               : from.x != to.x ? (to.x < from.x ? GW_WEST : GW_EAST)
                                                : (to.y < from.y ? GW_NORTH : GW_SOUTH);
    const uint32_t needed = diagonal ? gw_slant_of(direction).needed : 1U << direction;
    const uint32_t stride = gw_step_y(direction) * grid->width + gw_step_x(direction);
    uint64_t sum = 0;
    for (uint32_t node = from.y * grid->width + from.x; node != to.y * grid->width + to.x;) {
        if ((grid->around[node] & needed) != needed)
            return NO_WAY;
        node += stride;
        sum += grid->costs[grid->terrain[node]];
    }
    return sum * gw_step_length(false, direction);
}

/* Whether two runs can take the place of the `runs` that lead up to a point of the route. */
static bool find_bend(const gw_path_workspace *workspace, const gw_point *to, uint32_t runs,
                      gw_point *bend)
{
    const gw_grid *grid = workspace->grid;
    const gw_point from = to[runs];
    uint64_t length = 0;
    for (uint32_t i = 0; i < runs; i++)
        length += length_between(workspace, to[i + 1], to[i]);
    if (length != length_between(workspace, from, *to))
        return false;
    uint64_t cost = 0;
    for (uint32_t i = 0; i < runs; i++)
        cost += run_cost(grid, to[i + 1], to[i]);
    const gw_point bends[] = {gw_route_bend(workspace, *to, from),
                              gw_route_bend(workspace, from, *to)};
    for (int i = 0; i < 2; i++) {
        if (run_cost(grid, from, bends[i]) + run_cost(grid, bends[i], *to) == cost) {
            *bend = bends[i];
            return true;
        }
    }
    return false;
}

/* The stretches that are tried double, so that long stairs are not walked once for each stair. */
void gw_route_straighten(gw_path_workspace *workspace)
{
    gw_point *route = workspace->route;
    const uint32_t last = workspace->route_count - 1;
    gw_route_start(workspace, route[0]);
    for (uint32_t at = 0; at < last;) {
        gw_point bend = {0};
        uint32_t runs = 0;
        for (uint32_t more = 3; more <= last - at && find_bend(workspace, route + at, more, &bend);
             more *= 2)
            runs = more;
        if (!runs) {
            gw_route_add(workspace, route[++at]);
            continue;
        }
        const gw_point to = route[at];
        at += runs - 2;
        route[at] = to;
        route[at + 1] = bend;
    }
}
