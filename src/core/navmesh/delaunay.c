#include "core/navmesh/delaunay.h"

#include "core/base/bits.h"
#include "core/base/message.h"

#include <math.h>

/* More points than this are dealt to their rounds by lot. Even steps are quicker, but along a fence
 * they take one side of every post first, and the flips then grow as the square of its length. */
#define FEW_POINTS 1024

/* Adds a product to a 128-bit number in two's complement, low word first. */
static void add_product(uint64_t sum[2], int64_t a, int64_t b)
{
    const uint64_t x = (uint64_t)a;
    const uint64_t y = (uint64_t)b;
    const uint64_t first =
        (x >> 32) * (y & UINT32_MAX) + ((x & UINT32_MAX) * (y & UINT32_MAX) >> 32);
    const uint64_t second = (x & UINT32_MAX) * (y >> 32) + (first & UINT32_MAX);
    sum[0] += x * y;
    sum[1] += (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32) + (sum[0] < x * y) -
              (a < 0 ? y : 0) - (b < 0 ? x : 0);
}

/* Whether d is inside the circle through an anticlockwise triangle, and not on it. */
static bool is_in_circle(gw_xz a, gw_xz b, gw_xz c, gw_xz d)
{
    const int64_t lifts[3] = {gw_xz_squared_distance(d, a), gw_xz_squared_distance(d, b),
                              gw_xz_squared_distance(d, c)};
    const int64_t areas[3] = {gw_xz_cross(d, b, c), gw_xz_cross(d, c, a), gw_xz_cross(d, a, b)};
    double rough = 0;
    double scale = 0;
    for (int i = 0; i < 3; i++) {
        const double term = (double)lifts[i] * (double)areas[i];
        rough += term;
        scale += fabs(term);
    }
    if (fabs(rough) > scale * 0x1p-48)
        return rough > 0;
    uint64_t sum[2] = {0, 0};
    for (int i = 0; i < 3; i++)
        add_product(sum, lifts[i], areas[i]);
    return !(sum[1] >> 63) && (sum[0] | sum[1]);
}

static uint32_t next_of(const gw_delaunay *net, uint32_t half)
{
    return net->halves.items[half].next;
}

/* The corner of a half's triangle that is not on it. */
static gw_xz apex_of(const gw_delaunay *net, uint32_t half)
{
    return gw_half_start(net, next_of(net, half) ^ 1);
}

static bool should_flip(const gw_delaunay *net, uint32_t half)
{
    return half >= GW_BOX_HALVES &&
           is_in_circle(gw_half_start(net, half ^ 1), gw_half_start(net, half),
                        apex_of(net, half ^ 1), apex_of(net, half));
}

static void close_triangle(gw_half *halves, uint32_t a, uint32_t b, uint32_t c)
{
    halves[a].next = b;
    halves[b].next = c;
    halves[c].next = a;
}

/* Turns an edge into the other diagonal of its two triangles. */
static void flip(gw_delaunay *net, uint32_t half)
{
    gw_half *halves = net->halves.items;
    const uint32_t left = halves[half].next;
    const uint32_t left_back = halves[left].next;
    const uint32_t right = halves[half ^ 1].next;
    const uint32_t right_back = halves[right].next;
    net->spokes.items[halves[left].vertex] = left;
    net->spokes.items[halves[right].vertex] = right;
    halves[half].vertex = halves[right_back].vertex;
    halves[half ^ 1].vertex = halves[left_back].vertex;
    close_triangle(halves, half, left_back, right);
    close_triangle(halves, half ^ 1, right_back, left);
}

/* There is room. Returns the half that starts at `from`. */
static uint32_t add_edge(gw_delaunay *net, uint32_t from, uint32_t to)
{
    const uint32_t half = net->halves.count;
    net->halves.items[half] = (gw_half){.vertex = from, .marks = GW_NONE};
    net->halves.items[half + 1] = (gw_half){.vertex = to, .marks = GW_NONE};
    net->halves.count += 2;
    net->spokes.items[from] = half;
    return half;
}

/* Walks from one half's triangle to that which holds the point. Such a walk ends in any Delaunay
 * triangulation. */
static uint32_t locate(const gw_delaunay *net, uint32_t half, gw_xz at)
{
    for (int passed = 0; passed < 3; passed++) {
        if (gw_xz_cross(gw_half_start(net, half), gw_half_start(net, half ^ 1), at) < 0) {
            half ^= 1;
            passed = 0;
        }
        half = next_of(net, half);
    }
    return half;
}

/* Splits the triangle that holds a vertex, and flips the edges about it (Guibas and Stolfi 1985).
 * If it is on an edge, one new triangle has no area, and the flips take that away. */
static void insert(gw_delaunay *net, uint32_t vertex, uint32_t near)
{
    gw_half *halves = net->halves.items;
    uint32_t sides[3] = {locate(net, near, net->points.at.items[vertex])};
    sides[1] = halves[sides[0]].next;
    sides[2] = halves[sides[1]].next;
    uint32_t spokes[3];
    for (int i = 0; i < 3; i++)
        spokes[i] = add_edge(net, vertex, halves[sides[i]].vertex);
    for (int i = 0; i < 3; i++)
        close_triangle(halves, spokes[i], sides[i], spokes[(i + 1) % 3] ^ 1);
    for (uint32_t rim = sides[0];;) {
        if (should_flip(net, rim)) {
            const uint32_t beyond = halves[rim ^ 1].next;
            flip(net, rim);
            rim = beyond;
        } else if ((halves[rim].next ^ 1) == spokes[0]) {
            return;
        } else {
            rim = halves[halves[rim].next ^ 1].next;
        }
    }
}

static void start_box(gw_delaunay *net)
{
    const uint32_t count = net->points.at.count;
    const gw_xz_box box = count ? net->points.boxes.items[1] : (gw_xz_box){{0, 0}, {0, 0}};
    net->halves.count = 0;
    for (uint32_t i = 0; i < 4; i++) {
        net->points.at.items[count + i] =
            (gw_xz){i % 3 ? box.high.x + 1 : box.low.x - 1, i / 2 ? box.high.z + 1 : box.low.z - 1};
        const uint32_t side = add_edge(net, count + i, count + (i + 1) % 4);
        net->halves.items[side ^ 1].next = (side + GW_BOX_HALVES - 1) % GW_BOX_HALVES;
    }
    const uint32_t diagonal = add_edge(net, count, count + 2);
    close_triangle(net->halves.items, 0, 2, diagonal ^ 1);
    close_triangle(net->halves.items, 4, 6, diagonal);
}

gw_status gw_delaunay_start(gw_delaunay *net, gw_supply supply)
{
    net->supply = supply;
    net->marks.count = 0;
    GW_TRY(gw_points_index(&net->points, supply));
    const uint32_t count = net->points.at.count;
    GW_TRY(GW_SUPPLY(supply, net->points.at, (uint64_t)count + 4));
    GW_TRY(GW_SUPPLY(supply, net->spokes, (uint64_t)count + 4));
    GW_TRY(GW_SUPPLY(supply, net->halves, 6 * (uint64_t)count + 10));
    start_box(net);
    /* In rounds, each twice as dense as the last, so that walks are short and flips are few
     * (Amenta, Choi and Rote 2003). */
    uint32_t near = 0;
    const uint32_t rounds = gw_bit_length(count);
    for (uint32_t round = rounds; round-- > 0;)
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            const uint64_t lot = count > FEW_POINTS ? gw_mix(vertex) : vertex + 1;
            if (gw_lowest_bit(lot | UINT64_C(1) << (rounds - 1)) != round)
                continue;
            insert(net, vertex, near);
            near = net->spokes.items[vertex];
        }
    return GW_OK;
}

/* The spoke that leads straight towards a place, or else that of the triangle which does. */
static uint32_t spoke_towards(const gw_delaunay *net, uint32_t vertex, gw_xz to)
{
    const gw_xz from = net->points.at.items[vertex];
    uint32_t spoke = net->spokes.items[vertex];
    while (gw_xz_cross(from, to, gw_half_start(net, spoke ^ 1)) > 0 ||
           gw_xz_cross(from, to, apex_of(net, spoke)) <= 0)
        spoke = next_of(net, spoke ^ 1);
    return spoke;
}

static gw_status walk(gw_delaunay *net, uint32_t spoke, gw_xz to, uint32_t *reached)
{
    const gw_xz from = gw_half_start(net, spoke);
    net->cut.count = 0;
    /* It starts at the latest vertex, and its triangle's next half is the next to be crossed if
     * that vertex is on the left. */
    uint32_t half = next_of(net, spoke);
    for (int64_t side; (side = gw_xz_cross(from, to, gw_half_start(net, half))) != 0;) {
        if (side > 0)
            half = next_of(net, next_of(net, half));
        GW_TRY(GW_APPEND(net->supply, net->cut, half));
        half = next_of(net, next_of(net, half ^ 1));
    }
    *reached = net->halves.items[half].vertex;
    return GW_OK;
}

gw_status gw_delaunay_walk(gw_delaunay *net, uint32_t *from, uint32_t to)
{
    const gw_xz end = net->points.at.items[to];
    return walk(net, spoke_towards(net, *from, end), end, from);
}

/* Flips the edges in `cut` until none crosses the segment (Sloan 1993). */
static void clear_way(gw_delaunay *net, gw_xz from, gw_xz to)
{
    uint32_t *cut = net->cut.items;
    for (uint32_t left = net->cut.count; left;) {
        const uint32_t count = left;
        left = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t half = cut[i];
            const gw_xz c = apex_of(net, half);
            const gw_xz d = apex_of(net, half ^ 1);
            if (gw_xz_cross(d, c, gw_half_start(net, half)) > 0 &&
                gw_xz_cross(c, d, gw_half_start(net, half ^ 1)) > 0) {
                flip(net, half);
                const int64_t first = gw_xz_cross(from, to, c);
                const int64_t second = gw_xz_cross(from, to, d);
                if (GW_MIN(first, second) >= 0 || GW_MAX(first, second) <= 0)
                    continue;
            }
            cut[i] = cut[left];
            cut[left++] = half;
        }
    }
}

/* Flips the edges in `cut`, and then those beside them, until all are Delaunay (Lawson 1977). */
static gw_status relax(gw_delaunay *net)
{
    while (net->cut.count) {
        const uint32_t half = net->cut.items[--net->cut.count];
        if (gw_edge_is_marked(net, half) || !should_flip(net, half))
            continue;
        flip(net, half);
        for (uint32_t i = 0; i < 2; i++) {
            const uint32_t next = next_of(net, half ^ i);
            GW_TRY(GW_APPEND(net->supply, net->cut, next));
            GW_TRY(GW_APPEND(net->supply, net->cut, next_of(net, next)));
        }
    }
    return GW_OK;
}

gw_status gw_delaunay_constrain(gw_delaunay *net, uint32_t from, uint32_t to, uint32_t segment,
                                bool *blocked)
{
    const gw_xz end = net->points.at.items[to];
    for (uint32_t reached; from != to; from = reached) {
        uint32_t spoke = spoke_towards(net, from, end);
        GW_TRY(walk(net, spoke, end, &reached));
        for (uint32_t i = 0; i < net->cut.count; i++)
            if (gw_edge_is_marked(net, net->cut.items[i])) {
                *blocked = true;
                return GW_OK;
            }
        if (net->cut.count) {
            clear_way(net, net->points.at.items[from], end);
            spoke = spoke_towards(net, from, end);
        }
        GW_TRY(
            GW_APPEND(net->supply, net->marks, (gw_mark){segment, net->halves.items[spoke].marks}));
        net->halves.items[spoke].marks = net->marks.count - 1;
        net->spokes.items[from] = spoke;
        GW_TRY(relax(net));
    }
    return GW_OK;
}

void gw_delaunay_release(gw_delaunay *net, const gw_allocator *allocator)
{
    gw_points_release(&net->points, allocator);
    GW_RELEASE_ALL(allocator, net->halves.items, net->marks.items, net->spokes.items,
                   net->cut.items);
    *net = (gw_delaunay){0};
}
