/* Prices a path over ground of unlike costs, and slides its corners along the borders until it
 * bends as light would (Snell's law). A move is kept only if walking it costs less. */
#include "core/navmesh/cones.h"

#include <math.h>

#define MOST_ROUNDS 12
#define ENOUGH_GAIN 1e-5 /* a round that saves less than this share is the last */
#define NEWTON_STEPS 12
#define HALVINGS 3     /* of a move that does not pay */
#define NO_DEARER 1e-9 /* a corner is dropped if it saves less than this share of its legs */

#define BLOCKED ((double)INFINITY)

/* A straight line. Where it meets a vertex, it passes just to one side. */
typedef struct leg {
    const gw_mesh_finder *finder;
    gw_waypoint from, to;
    bool left;
    bool by_wall;       /* it has run along a wall, on dear ground */
    gw_bend *crossings; /* receives the points at which it crosses borders; or NULL */
    uint32_t count, room;
} leg;

static int64_t aside(const leg *l, uint32_t side)
{
    return gw_xz_cross(l->from.at, l->to.at, l->finder->mesh->sides.items[side].at);
}

/* The side by which the line leaves a polygon, or GW_NONE if it misses it. */
static uint32_t way_out(const leg *l, uint32_t index)
{
    const gw_polygon *polygon = &l->finder->mesh->polygons.items[index];
    const uint32_t end = polygon->first + polygon->count;
    const int64_t least_left = l->left ? 1 : 0;
    for (uint32_t side = end - 1, next = polygon->first; next < end; side = next++)
        if (aside(l, side) < least_left && aside(l, next) >= least_left)
            return side;
    return GW_NONE;
}

static uint32_t first_polygon(const leg *l)
{
    const gw_mesh *mesh = l->finder->mesh;
    gw_incident h =
        gw_incident_begin(l->finder->mesh, l->finder->rules, l->from.polygon, l->from.at);
    for (; h.polygon != GW_NONE; gw_incident_next(&h)) {
        const uint32_t side = way_out(l, h.polygon);
        if (side != GW_NONE &&
            gw_xz_cross(l->from.at, mesh->sides.items[side].at, gw_side_end(mesh, side)) > 0)
            break;
    }
    return h.polygon;
}

/* The excess of the part of a leg that is in a polygon, as a share of the leg's length. Along a
 * border, the cheaper side counts. */
static double excess_within(leg *l, uint32_t index, double low, double high)
{
    const gw_mesh_finder *f = l->finder;
    const uint32_t cost = gw_cost_of(f, index);
    if (cost == f->least_cost)
        return 0;
    const gw_side *sides = f->mesh->sides.items;
    const gw_polygon *polygon = &f->mesh->polygons.items[index];
    const uint32_t end = polygon->first + polygon->count;
    double rest = high - low;
    double excess = 0;
    for (uint32_t side = end - 1, next = polygon->first; next < end; side = next++) {
        if (aside(l, side) || aside(l, next))
            continue;
        const uint32_t beyond = gw_cost_beyond(f, side);
        l->by_wall |= !beyond;
        if (!beyond || beyond >= cost)
            continue;
        const double whole = (double)gw_xz_squared_distance(l->from.at, l->to.at);
        const double a = (double)gw_xz_dot(l->from.at, l->to.at, sides[side].at) / whole;
        const double b = (double)gw_xz_dot(l->from.at, l->to.at, sides[next].at) / whole;
        const double shared = fmin(fmax(a, b), high) - fmax(fmin(a, b), low);
        rest -= fmax(shared, 0);
        excess += fmax(shared, 0) * (beyond - f->least_cost);
    }
    return (excess + fmax(rest, 0) * (cost - f->least_cost)) / f->least_cost;
}

static uint32_t cheaper_side(const gw_mesh_finder *f, uint32_t border)
{
    const gw_side *own = &f->mesh->sides.items[border];
    return gw_cost_beyond(f, border) < gw_cost_of(f, own->polygon) ? own->twin : border;
}

static void note_crossing(leg *l, uint32_t side)
{
    const gw_mesh *mesh = l->finder->mesh;
    if (!l->crossings || l->count == l->room || !gw_is_border(l->finder, side))
        return;
    side = cheaper_side(l->finder, side);
    /* A corner that was rounded off its border is not a second crossing. */
    if (side == l->from.side || side == l->to.side)
        return;
    const double a = (double)aside(l, side);
    const double b = (double)aside(l, gw_side_next(mesh, side));
    const gw_waypoint point = gw_border_point(mesh, side, a / (a - b));
    if (!l->count || !gw_xz_equal(point.at, l->crossings[l->count - 1].point.at))
        l->crossings[l->count++].point = point;
}

/* The leg's excess, or BLOCKED if it meets a wall or ends on another floor. */
static double follow(leg *l)
{
    const gw_mesh *mesh = l->finder->mesh;
    const gw_xz line = gw_xz_from(l->from.at, l->to.at);
    uint32_t polygon = gw_xz_equal(l->from.at, l->to.at) ? l->from.polygon : first_polygon(l);
    double excess = 0;
    double done = 0;
    l->count = 0;
    if (polygon == GW_NONE)
        return BLOCKED;
    for (uint32_t side; (side = way_out(l, polygon)) != GW_NONE;) {
        const gw_xz a = mesh->sides.items[side].at;
        const gw_xz edge = gw_xz_from(a, gw_side_end(mesh, side));
        const int64_t reached = gw_xz_turn(gw_xz_from(l->from.at, a), edge);
        const int64_t whole = gw_xz_turn(line, edge);
        const double share = reached < whole ? (double)reached / (double)whole : 1;
        excess += excess_within(l, polygon, done, share);
        done = share;
        if (reached >= whole)
            break;
        if (!gw_cost_beyond(l->finder, side))
            return BLOCKED;
        note_crossing(l, side);
        polygon = gw_side_beyond(mesh, side);
    }
    const gw_incident h = gw_incident_begin(mesh, l->finder->rules, polygon, l->to.at);
    return gw_incident_include(h, l->to.polygon) ? excess * gw_xz_distance(l->from.at, l->to.at)
                                                 : BLOCKED;
}

/* A wall with no thickness may have cheaper ground on its other side. */
static double follow_either_side(leg *l)
{
    const double right = follow(l);
    if (right < BLOCKED && !l->by_wall)
        return right;
    l->left = true;
    const double left = follow(l);
    l->left = left <= right;
    return l->left ? left : follow(l);
}

static double excess_of(const gw_mesh_finder *f, gw_waypoint from, gw_waypoint to)
{
    return to.landing != GW_NONE ? 0
                                 : follow_either_side(&(leg){.finder = f, .from = from, .to = to});
}

double gw_path_excess(const gw_mesh_finder *f, const gw_waypoint *path, uint32_t count)
{
    double excess = 0;
    for (uint32_t i = 1; i < count; i++)
        excess += excess_of(f, path[i - 1], path[i]);
    return excess;
}

static double cost_of(const gw_bend *from, const gw_bend *to)
{
    return gw_xz_distance(from->point.at, to->point.at) + to->excess;
}

/* Puts a corner wherever the path crosses a border, as far as there is room. */
static uint32_t split_legs(const gw_mesh_finder *f, uint32_t count)
{
    const uint32_t limit = gw_point_limit(f->mesh->polygon_count);
    gw_bend *bends = f->bends;
    memmove(bends + limit - count, bends, count * sizeof *bends);
    uint32_t kept = 1;
    for (uint32_t i = limit - count + 1; i < limit; i++) {
        const gw_bend end = bends[i];
        leg l = {f, bends[kept - 1].point, end.point, false, false, bends + kept, 0, i - kept};
        if (end.point.landing == GW_NONE)
            follow_either_side(&l);
        /* Rounding a crossing may move the line into a corner that it touched. */
        bool clear = true;
        bends[kept + l.count] = end;
        for (gw_bend *bend = bends + kept; l.count && bend <= bends + kept + l.count; bend++) {
            bend->excess = excess_of(f, bend[-1].point, bend->point);
            clear &= bend->excess < BLOCKED;
        }
        if (!clear)
            bends[kept] = end;
        kept += clear ? l.count + 1 : 1;
    }
    return kept;
}

/* How far along a side it is cheapest to pass between a bend's neighbours, if each leg keeps its
 * mean weight. The slope only rises, so Newton's steps are kept within a bracket. */
static double best_share(const gw_bend *bend, gw_xz a, gw_xz b, double share)
{
    double weight[2];
    double foot[2];
    double off[2];
    const double whole = (double)gw_xz_squared_distance(a, b);
    for (int i = 0; i < 2; i++) {
        const gw_xz other = bend[2 * i - 1].point.at;
        weight[i] = 1 + bend[i].excess / (gw_xz_distance(other, bend->point.at) + 1);
        foot[i] = (double)gw_xz_dot(a, b, other) / whole;
        off[i] = (fabs((double)gw_xz_cross(a, b, other)) + 1) / whole;
    }
    double low = fmin(foot[0], foot[1]);
    double high = fmax(foot[0], foot[1]);
    for (int step = 0; step < NEWTON_STEPS; step++) {
        share = share > low && share < high ? share : (low + high) / 2;
        double slope = 0;
        double curve = 0;
        for (int i = 0; i < 2; i++) {
            const double squared = (share - foot[i]) * (share - foot[i]) + off[i] * off[i];
            const double rate = weight[i] / sqrt(squared);
            slope += rate * (share - foot[i]);
            curve += rate * off[i] * off[i] / squared;
        }
        *(slope < 0 ? &low : &high) = share;
        share -= slope / curve;
        if (slope * slope < NO_DEARER * NO_DEARER)
            break;
    }
    return fmin(fmax(fmin(fmax(share, low), high), 0), 1);
}

/* Moves a bend along a border, if that pays. */
static bool slide(const gw_mesh_finder *f, gw_bend *bend, uint32_t side)
{
    if (!gw_is_border(f, side))
        return false;
    side = cheaper_side(f, side);
    const gw_xz a = f->mesh->sides.items[side].at;
    const gw_xz b = gw_side_end(f->mesh, side);
    const double now =
        (double)gw_xz_dot(a, b, bend->point.at) / (double)gw_xz_squared_distance(a, b);
    const double cost = cost_of(bend - 1, bend) + cost_of(bend, bend + 1);
    double move = best_share(bend, a, b, now) - now;
    for (int i = 0; i <= HALVINGS && fabs(move) > ENOUGH_GAIN * ENOUGH_GAIN; i++) {
        gw_bend moved[2] = {{gw_border_point(f->mesh, side, now + move), 0}, bend[1]};
        moved[0].excess = excess_of(f, bend[-1].point, moved[0].point);
        moved[1].excess = excess_of(f, moved[0].point, moved[1].point);
        if (cost_of(bend - 1, moved) + cost_of(moved, moved + 1) < cost) {
            memcpy(bend, moved, sizeof moved);
            return true;
        }
        move /= 4;
    }
    return false;
}

static void improve(const gw_mesh_finder *f, gw_bend *bend)
{
    if (!gw_xz_equal(bend->point.at, f->mesh->sides.items[bend->point.side].at)) {
        slide(f, bend, bend->point.side);
        return;
    }
    gw_incident h = gw_incident_about(f->mesh, f->rules, bend->point.side);
    while (h.polygon != GW_NONE && !slide(f, bend, h.side))
        gw_incident_next(&h);
}

/* Only corners with a side may move or go: the others are ends of the path, or of links. */
static uint32_t drop_idle(const gw_mesh_finder *f, uint32_t count)
{
    gw_bend *bends = f->bends;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        if (bends[i].point.side != GW_NONE) {
            const gw_bend *before = &bends[kept - 1];
            const gw_bend direct = {bends[i + 1].point,
                                    excess_of(f, before->point, bends[i + 1].point)};
            const double cost = cost_of(before, &bends[i]) + cost_of(&bends[i], &bends[i + 1]);
            if (cost_of(before, &direct) <= cost * (1 + NO_DEARER)) {
                bends[i + 1] = direct;
                continue;
            }
        }
        bends[kept++] = bends[i];
    }
    return kept;
}

static double total_of(const gw_bend *bends, uint32_t count)
{
    double total = 0;
    for (uint32_t i = 1; i < count; i++)
        total += bends[i].point.landing == GW_NONE ? cost_of(&bends[i - 1], &bends[i]) : 0;
    return total;
}

uint32_t gw_bend_path(gw_mesh_finder *f, uint32_t count)
{
    gw_bend *bends = f->bends;
    bends[0].excess = 0;
    for (uint32_t i = 1; i < count; i++)
        bends[i].excess = excess_of(f, bends[i - 1].point, bends[i].point);
    double total = total_of(bends, count);
    GW_ASSERT(total < BLOCKED);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        count = split_legs(f, count);
        for (uint32_t i = 1; i + 1 < count; i++)
            if (bends[i].point.side != GW_NONE)
                improve(f, &bends[i]);
        count = drop_idle(f, count);
        const double before = total;
        total = total_of(bends, count);
        if (total >= before * (1 - ENOUGH_GAIN))
            break;
    }
    return count;
}
