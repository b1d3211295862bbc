/* Cuts triangles into the columns of a box. */
#include "core/navmesh/voxels/voxels.h"

#include <math.h>

typedef struct extent {
    double low, high;
} extent;

/* An order in which no two patches tie, so that the triangles' own order does not matter. */
static bool lies_over(const gw_voxel_span *a, const gw_voxel_span *b)
{
    if (a->ground != b->ground)
        return a->ground > b->ground;
    if (a->patch.height != b->patch.height)
        return a->patch.height > b->patch.height;
    return a->patch.rise_x != b->patch.rise_x ? a->patch.rise_x > b->patch.rise_x
                                              : a->patch.rise_z > b->patch.rise_z;
}

GW_INLINE void merge(gw_voxel_span *span, const gw_voxel_span *other)
{
    span->bottom = GW_MIN(span->bottom, other->bottom);
    span->top = GW_MAX(span->top, other->top);
    span->rank = GW_MAX(span->rank, other->rank);
    if (lies_over(other, span)) {
        span->ground = other->ground;
        span->patch = other->patch;
    }
}

/* There is room for one more span. */
GW_INLINE void add_span(gw_voxels *voxels, uint32_t *link, const gw_voxel_span *added,
                        float headroom)
{
    gw_voxel_span *spans = voxels->spans.items;
    while (*link && added->bottom - spans[*link].top >= headroom)
        link = &spans[*link].above;
    if (!*link || spans[*link].bottom - added->top >= headroom) {
        const uint32_t index = voxels->free_span ? voxels->free_span : voxels->spans.count++;
        voxels->free_span = spans[voxels->free_span].above;
        spans[index] = *added;
        spans[index].above = *link;
        *link = index;
        return;
    }
    gw_voxel_span *span = &spans[*link];
    merge(span, added);
    while (span->above && spans[span->above].bottom - span->top < headroom) {
        const uint32_t index = span->above;
        merge(span, &spans[index]);
        span->above = spans[index].above;
        spans[index].above = voxels->free_span;
        voxels->free_span = index;
    }
}

GW_INLINE void widen(extent *heights, double y)
{
    heights->low = GW_MIN(heights->low, y);
    heights->high = GW_MAX(heights->high, y);
}

/* The heights of a flat ring over the cells from `first` to `last`. Their extremes are at its
 * points, or where its edges pass from cell to cell. It may write one cell beyond either end. */
static void measure(const gw_vec3 *ring, uint32_t count, int32_t first, int32_t last,
                    extent *heights)
{
    for (int32_t x = first - 1; x <= last + 1; x++)
        heights[x - first] = (extent){INFINITY, -INFINITY};
    int32_t cells[5];
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = GW_MIN(GW_MAX(gw_cell_at(ring[i].x), first - 1), last + 1);
        widen(&heights[cells[i] - first], ring[i].y);
        if (cells[i] == ring[i].x && cells[i] >= first)
            widen(&heights[cells[i] - first - 1], ring[i].y);
    }
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        if (cells[i] == cells[before])
            continue;
        const uint32_t a = cells[i] < cells[before] ? i : before;
        const uint32_t b = i + before - a;
        const double slope = (ring[b].y - ring[a].y) / (ring[b].x - ring[a].x);
        for (int32_t x = cells[a] + 1; x <= cells[b]; x++) {
            const double y = ring[a].y + (x - ring[a].x) * slope;
            widen(&heights[x - first - 1], y);
            widen(&heights[x - first], y);
        }
    }
}

static gw_status add_triangle(gw_voxels *voxels, const gw_soup_triangle *triangle, extent *heights)
{
    const gw_voxel_rules *rules = voxels->soup->rules;
    const gw_vec3 *p = triangle->points;
    const double lowest = GW_MIN(p[0].y, GW_MIN(p[1].y, p[2].y));
    const bool level = p[0].y == p[1].y && p[0].y == p[2].y;
    const float headroom = rules->height;
    const float per_cell = 1 / rules->cell_height;
    const gw_xz_box box = gw_box_within(triangle->cells, voxels->box);
    for (int32_t z = box.low.z; z <= box.high.z; z++) {
        gw_vec3 ring[5];
        const uint32_t count = gw_soup_slice(triangle, z, z + 1, ring);
        int32_t first;
        int32_t last;
        gw_ring_cells(ring, count, &first, &last);
        const bool in_one = first == last;
        first = GW_MAX(first, box.low.x);
        last = GW_MIN(last, box.high.x);
        if (first > last)
            continue;
        if (!level && in_one) {
            *heights = (extent){ring->y, ring->y};
            for (uint32_t i = 1; i < count; i++)
                widen(heights, ring[i].y);
        } else if (!level) {
            measure(ring, count, first, last, heights);
        }
        GW_ARENA_ROOM(voxels->spans, (uint32_t)(last - first + 1), voxels->arena);
        uint32_t *column = voxels->columns + (uint32_t)(z - voxels->box.low.z) * voxels->width +
                           (first - voxels->box.low.x);
        const double row = p->y + (z + 0.5 - p->z) * (double)triangle->rise_z;
        for (int32_t x = first; x <= last; x++) {
            const extent y = level ? (extent){lowest, lowest} : heights[x - first];
            gw_voxel_span span = {
                .bottom = (float)y.low, .top = (float)y.high, .ground = -INFINITY};
            if (triangle->area != GW_NO_GROUND) {
                const double middle = row + (x + 0.5 - p->x) * (double)triangle->rise_x;
                span.ground = span.top;
                span.patch = (gw_patch){(float)GW_MIN(GW_MAX(middle, lowest), y.high),
                                        triangle->rise_x, triangle->rise_z};
                const int32_t cells = (int32_t)(span.top * per_cell + 0.5F);
                span.rank = (uint32_t)(cells + 2 * GW_MESH_MAX_SIDE_CELLS) << 8 |
                            (uint8_t)(triangle->area - 1);
            }
            add_span(voxels, column++, &span, headroom);
        }
    }
    return GW_OK;
}

gw_status gw_find_spans(gw_voxels *voxels, gw_xz_box tiles)
{
    const gw_soup *soup = voxels->soup;
    const uint32_t columns = voxels->width * voxels->depth;
    extent *heights;
    GW_TAKE(heights, voxels->width + 2, voxels->arena);
    GW_TAKE(voxels->columns, columns, voxels->arena);
    memset(voxels->columns, 0, columns * sizeof *voxels->columns);
    GW_ARENA_ROOM(voxels->spans, columns + columns / 2, voxels->arena);
    voxels->spans.items[voxels->spans.count++] =
        (gw_voxel_span){.bottom = INFINITY, .top = -INFINITY};
    for (int32_t z = tiles.low.z; z <= tiles.high.z; z++)
        for (int32_t x = tiles.low.x; x <= tiles.high.x; x++) {
            const uint32_t *list = gw_soup_list(soup, (gw_xz){x, z});
            for (uint32_t i = list[0]; i < list[1]; i++) {
                const gw_soup_triangle *triangle = &soup->triangles.items[soup->listed[i]];
                if (gw_xz_boxes_meet(triangle->cells, voxels->box))
                    GW_TRY(add_triangle(voxels, triangle, heights + 1));
            }
        }
    return GW_OK;
}
