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

static uint32_t next_of(const gw_delaunay *cdt, uint32_t half)
{
    return cdt->halves.items[half].next;
}

/* The corner of a half's triangle that is not on it. */
static gw_xz apex_of(const gw_delaunay *cdt, uint32_t half)
{
    return gw_half_start(cdt, next_of(cdt, half) ^ 1);
}

static bool should_flip(const gw_delaunay *cdt, uint32_t half)
{
    return half >= GW_BOX_HALVES &&
           is_in_circle(gw_half_start(cdt, half ^ 1), gw_half_start(cdt, half),
                        apex_of(cdt, half ^ 1), apex_of(cdt, half));
}

static void close_triangle(gw_half_edge *halves, uint32_t a, uint32_t b, uint32_t c)
{
    halves[a].next = b;
    halves[b].next = c;
    halves[c].next = a;
}

/* Turns an edge into the other diagonal of its two triangles. */
static void flip(gw_delaunay *cdt, uint32_t half)
{
    gw_half_edge *halves = cdt->halves.items;
    const uint32_t left = halves[half].next;
    const uint32_t left_back = halves[left].next;
    const uint32_t right = halves[half ^ 1].next;
    const uint32_t right_back = halves[right].next;
    cdt->spokes.items[halves[left].vertex] = left;
    cdt->spokes.items[halves[right].vertex] = right;
    halves[half].vertex = halves[right_back].vertex;
    halves[half ^ 1].vertex = halves[left_back].vertex;
    close_triangle(halves, half, left_back, right);
    close_triangle(halves, half ^ 1, right_back, left);
}

/* There is room. Returns the half that starts at `from`. */
static uint32_t add_edge(gw_delaunay *cdt, uint32_t from, uint32_t to)
{
    const uint32_t half = cdt->halves.count;
    cdt->halves.items[half] = (gw_half_edge){.vertex = from, .marks = GW_NONE};
    cdt->halves.items[half + 1] = (gw_half_edge){.vertex = to, .marks = GW_NONE};
    cdt->halves.count += 2;
    cdt->spokes.items[from] = half;
    return half;
}

/* Walks from one half's triangle to that which holds the point. Such a walk ends in any Delaunay
 * triangulation. */
static uint32_t locate(const gw_delaunay *cdt, uint32_t half, gw_xz at)
{
    for (int passed = 0; passed < 3; passed++) {
        if (gw_xz_cross(gw_half_start(cdt, half), gw_half_start(cdt, half ^ 1), at) < 0) {
            half ^= 1;
            passed = 0;
        }
        half = next_of(cdt, half);
    }
    return half;
}

/* Splits the triangle that holds a vertex, and flips the edges about it (Guibas and Stolfi 1985).
 * If it is on an edge, one new triangle has no area, and the flips take that away. */
static void insert(gw_delaunay *cdt, uint32_t vertex, uint32_t near)
{
    gw_half_edge *halves = cdt->halves.items;
    uint32_t sides[3] = {locate(cdt, near, cdt->points.at.items[vertex])};
    sides[1] = halves[sides[0]].next;
    sides[2] = halves[sides[1]].next;
    uint32_t spokes[3];
    for (int i = 0; i < 3; i++)
        spokes[i] = add_edge(cdt, vertex, halves[sides[i]].vertex);
    for (int i = 0; i < 3; i++)
        close_triangle(halves, spokes[i], sides[i], spokes[(i + 1) % 3] ^ 1);
    for (uint32_t opposite = sides[0];;) {
        if (should_flip(cdt, opposite)) {
            const uint32_t beyond = halves[opposite ^ 1].next;
            flip(cdt, opposite);
            opposite = beyond;
        } else if ((halves[opposite].next ^ 1) == spokes[0]) {
            return;
        } else {
            opposite = halves[halves[opposite].next ^ 1].next;
        }
    }
}

static void start_box(gw_delaunay *cdt)
{
    const uint32_t count = cdt->points.at.count;
    const gw_xz_box box = count ? cdt->points.boxes.items[1] : (gw_xz_box){{0, 0}, {0, 0}};
    cdt->halves.count = 0;
    for (uint32_t i = 0; i < 4; i++) {
        cdt->points.at.items[count + i] =
            (gw_xz){i % 3 ? box.high.x + 1 : box.low.x - 1, i / 2 ? box.high.z + 1 : box.low.z - 1};
        const uint32_t side = add_edge(cdt, count + i, count + (i + 1) % 4);
        cdt->halves.items[side ^ 1].next = (side + GW_BOX_HALVES - 1) % GW_BOX_HALVES;
    }
    const uint32_t diagonal = add_edge(cdt, count, count + 2);
    close_triangle(cdt->halves.items, 0, 2, diagonal ^ 1);
    close_triangle(cdt->halves.items, 4, 6, diagonal);
}

gw_status gw_delaunay_start(gw_delaunay *cdt, gw_memory memory)
{
    cdt->memory = memory;
    cdt->marks.count = 0;
    GW_TRY(gw_points_index(&cdt->points, memory));
    const uint32_t count = cdt->points.at.count;
    GW_TRY(GW_RESERVE(memory, cdt->points.at, (uint64_t)count + 4));
    GW_TRY(GW_RESERVE(memory, cdt->spokes, (uint64_t)count + 4));
    GW_TRY(GW_RESERVE(memory, cdt->halves, 6 * (uint64_t)count + 10));
    start_box(cdt);
    /* In rounds, each twice as dense as the last, so that walks are short and flips are few
     * (Amenta, Choi and Rote 2003). */
    uint32_t near = 0;
    const uint32_t rounds = gw_bit_length(count);
    for (uint32_t round = rounds; round-- > 0;)
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            const uint64_t lot = count > FEW_POINTS ? gw_mix(vertex) : vertex + 1;
            if (gw_lowest_bit(lot | UINT64_C(1) << (rounds - 1)) != round)
                continue;
            insert(cdt, vertex, near);
            near = cdt->spokes.items[vertex];
        }
    return GW_OK;
}

/* The spoke that leads straight towards a place, or else that of the triangle which does. */
static uint32_t spoke_towards(const gw_delaunay *cdt, uint32_t vertex, gw_xz to)
{
    const gw_xz from = cdt->points.at.items[vertex];
    uint32_t spoke = cdt->spokes.items[vertex];
    while (gw_xz_cross(from, to, gw_half_start(cdt, spoke ^ 1)) > 0 ||
           gw_xz_cross(from, to, apex_of(cdt, spoke)) <= 0)
        spoke = next_of(cdt, spoke ^ 1);
    return spoke;
}

static gw_status walk(gw_delaunay *cdt, uint32_t spoke, gw_xz to, uint32_t *reached)
{
    const gw_xz from = gw_half_start(cdt, spoke);
    cdt->cut.count = 0;
    /* It starts at the latest vertex, and its triangle's next half is the next to be crossed if
     * that vertex is on the left. */
    uint32_t half = next_of(cdt, spoke);
    for (int64_t side; (side = gw_xz_cross(from, to, gw_half_start(cdt, half))) != 0;) {
        if (side > 0)
            half = next_of(cdt, next_of(cdt, half));
        GW_TRY(GW_APPEND(cdt->memory, cdt->cut, half));
        half = next_of(cdt, next_of(cdt, half ^ 1));
    }
    *reached = cdt->halves.items[half].vertex;
    return GW_OK;
}

gw_status gw_delaunay_walk(gw_delaunay *cdt, uint32_t *from, uint32_t to)
{
    const gw_xz end = cdt->points.at.items[to];
    return walk(cdt, spoke_towards(cdt, *from, end), end, from);
}

/* Flips the edges in `cut` until none crosses the segment (Sloan 1993). */
static void clear_way(gw_delaunay *cdt, gw_xz from, gw_xz to)
{
    uint32_t *cut = cdt->cut.items;
    for (uint32_t left = cdt->cut.count; left;) {
        const uint32_t count = left;
        left = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t half = cut[i];
            const gw_xz c = apex_of(cdt, half);
            const gw_xz d = apex_of(cdt, half ^ 1);
            if (gw_xz_cross(d, c, gw_half_start(cdt, half)) > 0 &&
                gw_xz_cross(c, d, gw_half_start(cdt, half ^ 1)) > 0) {
                flip(cdt, half);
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
static gw_status relax(gw_delaunay *cdt)
{
    while (cdt->cut.count) {
        const uint32_t half = cdt->cut.items[--cdt->cut.count];
        if (gw_edge_is_marked(cdt, half) || !should_flip(cdt, half))
            continue;
        flip(cdt, half);
        for (uint32_t i = 0; i < 2; i++) {
            const uint32_t next = next_of(cdt, half ^ i);
            GW_TRY(GW_APPEND(cdt->memory, cdt->cut, next));
            GW_TRY(GW_APPEND(cdt->memory, cdt->cut, next_of(cdt, next)));
        }
    }
    return GW_OK;
}

gw_status gw_delaunay_constrain(gw_delaunay *cdt, uint32_t from, uint32_t to, uint32_t segment,
                                bool *blocked)
{
    const gw_xz end = cdt->points.at.items[to];
    for (uint32_t reached; from != to; from = reached) {
        uint32_t spoke = spoke_towards(cdt, from, end);
        GW_TRY(walk(cdt, spoke, end, &reached));
        for (uint32_t i = 0; i < cdt->cut.count; i++)
            if (gw_edge_is_marked(cdt, cdt->cut.items[i])) {
                *blocked = true;
                return GW_OK;
            }
        if (cdt->cut.count) {
            clear_way(cdt, cdt->points.at.items[from], end);
            spoke = spoke_towards(cdt, from, end);
        }
        GW_TRY(
            GW_APPEND(cdt->memory, cdt->marks, (gw_mark){segment, cdt->halves.items[spoke].marks}));
        cdt->halves.items[spoke].marks = cdt->marks.count - 1;
        cdt->spokes.items[from] = spoke;
        GW_TRY(relax(cdt));
    }
    return GW_OK;
}

void gw_delaunay_release(gw_delaunay *cdt, const gw_allocator *allocator)
{
    gw_points_release(&cdt->points, allocator);
    GW_RELEASE_ALL(allocator, cdt->halves.items, cdt->marks.items, cdt->spokes.items,
                   cdt->cut.items);
    *cdt = (gw_delaunay){0};
}
