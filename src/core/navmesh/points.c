#include "core/navmesh/points.h"

#include "core/base/message.h"

#include <math.h>

#define RUN 8 /* points under a leaf of the boxes */

static uint64_t spread_bits(int32_t coordinate)
{
    uint64_t bits = (uint32_t)(coordinate + GW_LATTICE_MARGIN);
    bits = (bits | bits << 16) & UINT64_C(0x0000FFFF0000FFFF);
    bits = (bits | bits << 8) & UINT64_C(0x00FF00FF00FF00FF);
    bits = (bits | bits << 4) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    bits = (bits | bits << 2) & UINT64_C(0x3333333333333333);
    return (bits | bits << 1) & UINT64_C(0x5555555555555555);
}

uint64_t gw_xz_morton(gw_xz at)
{
    return spread_bits(at.x) | spread_bits(at.z) << 1;
}

static gw_status sort_points(gw_points *points, gw_memory memory)
{
    const uint32_t count = points->at.count;
    GW_TRY(GW_RESERVE(memory, points->near, 2 * (uint64_t)count));
    gw_keyed *order = points->near.items;
    gw_xz *at = points->at.items;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (gw_keyed){gw_xz_morton(at[i]), i};
    gw_sort_keyed(order, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!i || order[i].key != order[i - 1].key)
            order[count + kept++].key = gw_xz_key(at[order[i].item]);
    for (uint32_t i = 0; i < kept; i++)
        at[i] = (gw_xz){(int32_t)(order[count + i].key >> 32), (int32_t)order[count + i].key};
    points->at.count = kept;
    return GW_OK;
}

gw_status gw_points_index(gw_points *points, gw_memory memory)
{
    GW_TRY(sort_points(points, memory));
    uint32_t leaves = 1;
    while (leaves * RUN < points->at.count)
        leaves *= 2;
    GW_TRY(GW_RESERVE(memory, points->boxes, 2 * leaves));
    points->boxes.count = 2 * leaves;
    gw_xz_box *boxes = points->boxes.items;
    for (uint32_t i = leaves; i < 2 * leaves; i++)
        boxes[i] = (gw_xz_box){{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (uint32_t i = 0; i < points->at.count; i++)
        boxes[leaves + i / RUN] = gw_xz_box_with(boxes[leaves + i / RUN], points->at.items[i]);
    for (uint32_t i = leaves; --i;) {
        const gw_xz_box second = boxes[2 * i + 1];
        boxes[i] = second.low.x > second.high.x ? boxes[2 * i] : gw_box_union(boxes[2 * i], second);
    }
    return GW_OK;
}

/* As their Morton codes compare, without making them (Chan 2002). */
static bool comes_before(gw_xz a, gw_xz b)
{
    const uint32_t x = (uint32_t)(a.x + GW_LATTICE_MARGIN) ^ (uint32_t)(b.x + GW_LATTICE_MARGIN);
    const uint32_t z = (uint32_t)(a.z + GW_LATTICE_MARGIN) ^ (uint32_t)(b.z + GW_LATTICE_MARGIN);
    return z < x && z < (x ^ z) ? a.x < b.x : a.z < b.z;
}

uint32_t gw_points_find(const gw_points *points, gw_xz at)
{
    uint32_t first = 0;
    for (uint32_t left = points->at.count; left > 1; left -= left / 2)
        first += comes_before(at, points->at.items[first + left / 2]) ? 0 : left / 2;
    return first;
}

static bool is_near(gw_xz a, gw_xz b, gw_xz_box around, int64_t slack, gw_xz_box box)
{
    if (!gw_xz_boxes_meet(around, box))
        return false;
    const gw_xz left = {b.z > a.z ? box.low.x : box.high.x, b.x > a.x ? box.high.z : box.low.z};
    const gw_xz right = {b.z > a.z ? box.high.x : box.low.x, b.x > a.x ? box.low.z : box.high.z};
    return gw_xz_cross(a, b, left) >= -slack && gw_xz_cross(a, b, right) <= slack;
}

gw_status gw_points_near(gw_points *points, gw_xz a, gw_xz b, int32_t reach, gw_memory memory)
{
    const gw_xz_box around = gw_box_grown(gw_segment_box(a, b), reach);
    const int64_t slack = gw_segment_span(a, b) * reach;
    const uint32_t leaves = points->boxes.count / 2;
    points->near.count = 0;
    uint32_t node = 1;
    do {
        if (is_near(a, b, around, slack, points->boxes.items[node])) {
            if (node < leaves) {
                node *= 2;
                continue;
            }
            const uint32_t first = (node - leaves) * RUN;
            for (uint32_t i = first; i < GW_MIN(first + RUN, points->at.count); i++) {
                const gw_xz at = points->at.items[i];
                if (is_near(a, b, around, slack, (gw_xz_box){at, at}))
                    GW_TRY(GW_APPEND(memory, points->near, (gw_keyed){0, i}));
            }
        }
        /* On to the next node that is not under this one. */
        for (node++; node % 2 == 0;)
            node /= 2;
    } while (node > 1);
    return GW_OK;
}

void gw_points_release(gw_points *points, const gw_allocator *allocator)
{
    GW_RELEASE_ALL(allocator, points->at.items, points->boxes.items, points->near.items);
    *points = (gw_points){0};
}

/* length * part / whole, where 0 < part < whole. Doubles give it to within 1. The remainder is then
 * small, so it is exact although its terms wrap. */
static int32_t rounded_share(int32_t length, int64_t part, int64_t whole)
{
    const int64_t guess = (int64_t)floor(length * ((double)part / (double)whole) + 0.5);
    const int64_t twice_rest =
        (int64_t)(2 * ((uint64_t)length * (uint64_t)part - (uint64_t)guess * (uint64_t)whole));
    return (int32_t)(guess + (twice_rest >= whole) - (twice_rest < -whole));
}

static bool are_opposite(int64_t a, int64_t b)
{
    return (a < 0 && b > 0) || (a > 0 && b < 0);
}

bool gw_segments_cross(gw_xz a, gw_xz b, gw_xz c, gw_xz d, gw_xz *at)
{
    const int64_t from = gw_xz_cross(c, d, a);
    const int64_t to = gw_xz_cross(c, d, b);
    if (!are_opposite(from, to) || !are_opposite(gw_xz_cross(a, b, c), gw_xz_cross(a, b, d)))
        return false;
    const int64_t part = GW_MAX(from, -from);
    const int64_t whole = part + GW_MAX(to, -to);
    *at = (gw_xz){a.x + rounded_share(b.x - a.x, part, whole),
                  a.z + rounded_share(b.z - a.z, part, whole)};
    return true;
}
