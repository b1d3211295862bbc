/* Traces a layer's borders, which are its contours, and straightens them. A wall moves into the
 * floor, but for a little that takes the tips off a slanted one's steps. A border between areas
 * moves into the lower-numbered one. One with another layer or tile does not move, so both sides
 * have the same.
 *
 * Of the ways to do that within the error, it takes the cheapest in vertices and lost floor, as a
 * shortest path over the shortcuts (Imai and Iri 1988). Those are found by narrowing a cone of
 * directions (Chan and Chin 1996). */
#include "core/navmesh/voxels/voxels.h"

#include <math.h>
#include <stdlib.h>

#define VERTEX_COST 32 /* in halves of a cell of floor */

/* In cells. With less than half, walls on two sides of a cell cannot meet, and no face takes in the
 * middle of a cell that is not its layer's. */
#define MOST_OUTWARDS 0.49

/* A cell's side, with the cell on its left. Edge 0 stands for none. */
typedef struct edge {
    gw_contour_edge border;
    uint32_t next; /* of its chain */
    uint8_t way;
    bool follows, traced;
} edge;

typedef struct point {
    gw_xz at;
    uint32_t from; /* where the cheapest way to it last stops */
    bool fixed;
    int64_t cost;
} point;

/* The turning points of like edges, between places where others meet them. */
typedef struct chain {
    uint32_t edge, first, last;
    uint32_t sibling; /* one more than the next chain with the same lesser end */
} chain;

typedef struct tracer {
    const gw_layer *layer;
    gw_cell_corner *corners;
    GW_LIST(edge) edges;
    point *points; /* from 1 */
    chain *chains;
    uint32_t point_count, chain_count;
} tracer;

static gw_cell_corner *corner_at(const tracer *t, gw_xz at)
{
    return &t->corners[gw_layer_index(t->layer, at)];
}

static gw_status list_edges(tracer *t)
{
    static const gw_xz ends[5] = {{1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}};
    const gw_layer *layer = t->layer;
    const gw_floor *floors = layer->voxels->floors;
    gw_arena *arena = layer->voxels->arena;
    GW_ARENA_ROOM(t->edges, layer->count / 4 + 1, arena);
    t->edges.count = 1;
    for (uint32_t i = 0; i < layer->count; i++) {
        const gw_floor *floor = &floors[layer->floors[i]];
        const gw_xz at = gw_layer_cell(layer, floor);
        const uint32_t *cell = layer->picture + gw_layer_index(layer, at);
        GW_UNROLL
        for (uint8_t way = 0; way < 4; way++) {
            const uint8_t beyond = floors[cell[gw_layer_index(layer, gw_ways[way])]].area;
            if (beyond && beyond <= floor->area)
                continue;
            GW_ARENA_ROOM(t->edges, 1, arena);
            t->edges.items[t->edges.count++] =
                (edge){.border = {{at.x + ends[way].x, at.z + ends[way].z},
                                  {at.x + ends[way + 1].x, at.z + ends[way + 1].z},
                                  floor->area,
                                  beyond,
                                  !floor->next[way]},
                       .way = way};
        }
    }
    return GW_OK;
}

static void link_edges(tracer *t)
{
    edge *edges = t->edges.items;
    for (uint32_t i = 1; i < t->edges.count; i++) {
        corner_at(t, edges[i].border.from)->leaving = i;
        corner_at(t, edges[i].border.from)->degree++;
        corner_at(t, edges[i].border.to)->degree++;
    }
    for (edge *a = edges + 1; a < edges + t->edges.count; a++) {
        const gw_cell_corner *corner = corner_at(t, a->border.to);
        edge *b = &edges[corner->leaving];
        if (corner->degree == 2 && a->border.wall == b->border.wall &&
            (a->border.wall || a->border.right || a->way == b->way)) {
            a->next = corner->leaving;
            b->follows = true;
        }
    }
    for (uint32_t i = 1; i < t->edges.count; i++)
        corner_at(t, edges[i].border.from)->leaving = 0;
}

static void add_point(tracer *t, gw_xz at)
{
    corner_at(t, at)->point = ++t->point_count;
    t->points[t->point_count] = (point){.at = at};
}

static gw_cell_corner *lesser_end(const tracer *t, const chain *c)
{
    const gw_xz a = t->points[c->first].at;
    const gw_xz b = t->points[c->last].at;
    return corner_at(t, gw_xz_key(a) < gw_xz_key(b) ? a : b);
}

/* From here on, a corner's `leaving` lists the chains whose lesser end it is. */
static void trace(tracer *t, uint32_t start)
{
    edge *edges = t->edges.items;
    chain *c = &t->chains[t->chain_count++];
    *c = (chain){.edge = start, .first = t->point_count + 1};
    add_point(t, edges[start].border.from);
    for (uint32_t i = start; i && !edges[i].traced; i = edges[i].next) {
        edges[i].traced = true;
        if (!edges[i].next || edges[edges[i].next].way != edges[i].way)
            add_point(t, edges[i].border.to);
    }
    c->last = t->point_count;
    c->sibling = lesser_end(t, c)->leaving;
    lesser_end(t, c)->leaving = t->chain_count;
}

/* A loop begins at its least corner, which a shortcut round a hole is unlikely to pass. */
static void trace_all(tracer *t)
{
    const edge *edges = t->edges.items;
    for (uint32_t i = 1; i < t->edges.count; i++)
        if (!edges[i].follows)
            trace(t, i);
    for (uint32_t i = 1; i < t->edges.count; i++) {
        if (edges[i].traced)
            continue;
        uint32_t least = i;
        for (uint32_t k = edges[i].next; k != i; k = edges[k].next)
            if (gw_xz_key(edges[k].border.from) < gw_xz_key(edges[least].border.from))
                least = k;
        trace(t, least);
    }
}

/* No wider than a half turn. */
typedef struct cone {
    gw_vec2 right, left;
} cone;

static bool holds(cone c, gw_vec2 d)
{
    return c.right.x * d.z >= c.right.z * d.x && d.x * c.left.z >= d.z * c.left.x;
}

/* Leaves in a cone what another holds too. False if that is nothing. */
static bool narrow(cone *c, cone other)
{
    const bool right = holds(*c, other.right);
    if (!right && !holds(other, c->right))
        return false;
    *c = (cone){right ? other.right : c->right, holds(*c, other.left) ? other.left : c->left};
    return true;
}

/* The direction that passes `by` to the left of a place, or is square to one that is nearer. */
static gw_vec2 passing(gw_vec2 place, double by)
{
    const double along = sqrt(GW_MAX(place.x * place.x + place.z * place.z - by * by, 0));
    return (gw_vec2){place.x * along - place.z * by, place.z * along + place.x * by};
}

/* Offers each shortcut from a point that keeps those that it passes beside it, and no further than
 * `inwards` to its right or `outwards` to its left. */
static void offer_shortcuts(point *points, uint32_t from, uint32_t last, double inwards,
                            double outwards)
{
    const gw_xz a = points[from].at;
    const gw_vec2 first = {points[from + 1].at.x - a.x, points[from + 1].at.z - a.z};
    cone open = {{first.z, -first.x}, {-first.z, first.x}};
    int64_t furthest = 0;
    int64_t lost = 0;
    for (uint32_t to = from + 1; to <= last; to++) {
        const gw_xz b = points[to].at;
        const gw_vec2 way = {b.x - a.x, b.z - a.z};
        const int64_t squared = gw_xz_squared_distance(a, b);
        if (!squared)
            return;
        lost += gw_xz_cross(a, points[to - 1].at, b);
        const int64_t cost = points[from].cost + VERTEX_COST + llabs(lost);
        if (squared > furthest && cost < points[to].cost && holds(open, way)) {
            points[to].cost = cost;
            points[to].from = from;
        }
        furthest = GW_MAX(furthest, squared);
        const cone allowed = {outwards > 0 ? passing(way, -outwards) : way, passing(way, inwards)};
        if (points[to].fixed || !narrow(&open, allowed))
            return;
    }
}

/* How far the points between two lie to each side of their line, by gw_xz_cross. */
typedef struct strip {
    int64_t right, left;
    uint32_t deepest;
} strip;

static strip strip_of(const point *points, uint32_t from, uint32_t to)
{
    strip s = {0, 0, from + 1};
    for (uint32_t i = from + 1; i < to; i++) {
        const int64_t aside = gw_xz_cross(points[from].at, points[to].at, points[i].at);
        s.deepest = llabs(aside) > GW_MAX(-s.right, s.left) ? i : s.deepest;
        s.right = GW_MIN(s.right, aside);
        s.left = GW_MAX(s.left, aside);
    }
    return s;
}

/* Whether a shortcut would run into another border. If none has a point in the strip that it cuts
 * off, then none crosses it, however they are straightened. */
static bool is_blocked(const tracer *t, uint32_t from, uint32_t to)
{
    const gw_xz a = t->points[from].at;
    const gw_xz b = t->points[to].at;
    const strip s = strip_of(t->points, from, to);
    const int64_t squared = gw_xz_squared_distance(a, b);
    /* The strip is scanned across, at each step along its longer axis. */
    const bool steep = abs(b.z - a.z) > abs(b.x - a.x);
    const gw_xz p = steep ? (gw_xz){a.z, a.x} : a;
    const gw_xz q = steep ? (gw_xz){b.z, b.x} : b;
    const int32_t width = (int32_t)(GW_MAX(-s.right, s.left) / abs(q.x - p.x)) + 1;
    const int32_t side = t->layer->pitch - 2;
    for (int32_t u = GW_MAX(GW_MIN(p.x, q.x) - width, 0);
         u <= GW_MIN(GW_MAX(p.x, q.x) + width, side); u++) {
        const int32_t line = p.z + (u - p.x) * (q.z - p.z) / (q.x - p.x);
        for (int32_t v = GW_MAX(line - width, 0); v <= GW_MIN(line + width, side); v++) {
            const gw_xz at = steep ? (gw_xz){v, u} : (gw_xz){u, v};
            const uint32_t index = corner_at(t, at)->point;
            if (!index || (index > from && index < to) || gw_xz_equal(at, a) || gw_xz_equal(at, b))
                continue;
            const int64_t aside = gw_xz_cross(a, b, at);
            const int64_t along = gw_xz_dot(a, b, at);
            if (aside <= s.left && aside >= s.right && along >= 0 && along <= squared)
                return true;
        }
    }
    return false;
}

/* Whether another chain has the same two ends, so that both might become one line. */
static bool has_twin(const tracer *t, const chain *c)
{
    const uint64_t ends = gw_xz_key(t->points[c->first].at) ^ gw_xz_key(t->points[c->last].at);
    for (uint32_t i = lesser_end(t, c)->leaving; i; i = t->chains[i - 1].sibling) {
        const chain *other = &t->chains[i - 1];
        if (other != c &&
            ends == (gw_xz_key(t->points[other->first].at) ^ gw_xz_key(t->points[other->last].at)))
            return true;
    }
    return false;
}

static bool turns_right(const point *points, const chain *c, uint32_t i)
{
    return i != c->first && i != c->last &&
           gw_xz_cross(points[i - 1].at, points[i].at, points[i + 1].at) < 0;
}

static void straighten(const tracer *t, const chain *c)
{
    point *points = t->points;
    const bool loop = gw_xz_equal(points[c->first].at, points[c->last].at);
    const double error = t->layer->voxels->soup->rules->edge_error;
    const double outwards = t->edges.items[c->edge].border.wall ? GW_MIN(error, MOST_OUTWARDS) : 0;
    /* The steps of a slanted wall turn each way in turn. A room's corner is no step. */
    for (uint32_t i = c->first + 1; i < c->last; i++)
        points[i].fixed = !turns_right(points, c, i - 1) && !turns_right(points, c, i) &&
                          !turns_right(points, c, i + 1);
    for (bool again = true; again;) {
        for (uint32_t i = c->first + 1; i <= c->last; i++)
            points[i].cost = INT64_MAX;
        for (uint32_t i = c->first; i < c->last; i++)
            offer_shortcuts(points, i, c->last, error, outwards);
        again = false;
        for (uint32_t to = c->last; to != c->first; to = points[to].from) {
            const uint32_t from = points[to].from;
            const bool collapses =
                from == c->first &&
                (to == c->last ? has_twin(t, c) : loop && points[c->last].from == to);
            const bool closes = loop && to == c->last && points[from].from == c->first;
            if (to > from + 1 && (collapses || closes || is_blocked(t, from, to))) {
                points[strip_of(points, from, to).deepest].fixed = true;
                again = true;
            }
        }
    }
}

gw_status gw_find_contours(const gw_layer *layer, gw_cell_corner *corners, gw_contours *borders)
{
    gw_arena *arena = layer->voxels->arena;
    tracer t = {.layer = layer, .corners = corners};
    GW_TRY(list_edges(&t));
    GW_TAKE(t.points, 2 * (uint64_t)t.edges.count, arena);
    GW_TAKE(t.chains, t.edges.count, arena);
    link_edges(&t);
    trace_all(&t);
    GW_ARENA_ROOM(*borders, t.point_count, arena);
    for (const chain *c = t.chains; c < t.chains + t.chain_count; c++) {
        straighten(&t, c);
        gw_contour_edge border = t.edges.items[c->edge].border;
        for (uint32_t to = c->last; to != c->first; to = t.points[to].from) {
            border.from = t.points[t.points[to].from].at;
            border.to = t.points[to].at;
            borders->items[borders->count++] = border;
        }
    }
    for (uint32_t i = 1; i < t.edges.count; i++) {
        *corner_at(&t, t.edges.items[i].border.from) = (gw_cell_corner){0};
        *corner_at(&t, t.edges.items[i].border.to) = (gw_cell_corner){0};
    }
    return GW_OK;
}
