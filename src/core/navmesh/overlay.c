#include "core/navmesh/overlay.h"

#include "core/base/invariant.h"
#include "core/base/message.h"
#include "godwit/mesh.h"

#define UNPAINTED UINT16_MAX

/* A half's flags. */
enum {
    ON_TOUR = 1,
    GONE = 2
};

void gw_overlay_begin(gw_overlay *overlay, const gw_allocator *allocator, gw_message *why)
{
    overlay->memory = (gw_memory){allocator, why};
    overlay->layers.count = overlay->segments.count = 0;
}

void gw_overlay_release(gw_overlay *overlay, const gw_allocator *allocator)
{
    gw_delaunay_release(&overlay->cdt, allocator);
    GW_RELEASE_ALL(allocator, overlay->layers.items, overlay->segments.items, overlay->pieces.items,
                   overlay->corners.items, overlay->crossings.items, overlay->words.items);
    *overlay = (gw_overlay){0};
}

gw_status gw_overlay_add_layer(gw_overlay *overlay, uint32_t area, gw_fill fill)
{
    return GW_APPEND(overlay->memory, overlay->layers, (gw_overlay_layer){area, fill, 0});
}

gw_status gw_overlay_add(gw_overlay *overlay, gw_xz from, gw_xz to, uint32_t tag, bool fixed)
{
    if (gw_xz_equal(from, to))
        return GW_OK;
    return GW_APPEND(overlay->memory, overlay->segments,
                     (gw_overlay_segment){from, to, overlay->layers.count - 1, tag, fixed});
}

gw_status gw_overlay_add_loop(gw_overlay *overlay, const gw_xz *points, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        GW_TRY(
            gw_overlay_add(overlay, points[i], points[i + 1 < count ? i + 1 : 0], GW_NONE, false));
    return GW_OK;
}

/* Triangulates the ends of the segments in `words`, and of no others. */
static gw_status start_with_listed(gw_overlay *overlay)
{
    gw_points *points = &overlay->cdt.points;
    points->at.count = 0;
    for (uint32_t i = 0; i < overlay->words.count; i++) {
        const gw_overlay_segment *segment = &overlay->segments.items[overlay->words.items[i]];
        GW_TRY(GW_APPEND(overlay->memory, points->at, segment->from));
        GW_TRY(GW_APPEND(overlay->memory, points->at, segment->to));
    }
    return gw_delaunay_start(&overlay->cdt, overlay->memory);
}

static gw_status note_crossings(gw_overlay *overlay, const gw_overlay_segment *segment)
{
    gw_delaunay *cdt = &overlay->cdt;
    const uint32_t to = gw_points_find(&cdt->points, segment->to);
    for (uint32_t from = gw_points_find(&cdt->points, segment->from); from != to;) {
        GW_TRY(gw_delaunay_walk(cdt, &from, to));
        for (const uint32_t *half = cdt->cut.items; half < cdt->cut.items + cdt->cut.count;
             half++) {
            gw_xz at;
            if (gw_edge_is_marked(cdt, *half) &&
                gw_segments_cross(segment->from, segment->to, gw_half_start(cdt, *half),
                                  gw_half_start(cdt, *half ^ 1), &at))
                GW_TRY(GW_APPEND(overlay->memory, overlay->crossings, at));
        }
    }
    if (overlay->crossings.count > GW_MESH_MAX_POLYGONS)
        return GW_FAIL(overlay->memory.why, GW_LIMIT_EXCEEDED,
                       "the outlines cross more than %u times", GW_MESH_MAX_POLYGONS);
    return GW_OK;
}

/* Finds where segments that are not fixed cross. Each round makes edges of as many as it can, and
 * walks the others across those. A segment stays for another round only if it has met a crossing,
 * so the work follows the number of segments and crossings. */
static gw_status find_crossings(gw_overlay *overlay)
{
    gw_delaunay *cdt = &overlay->cdt;
    const gw_overlay_segment *segments = overlay->segments.items;
    overlay->crossings.count = overlay->words.count = 0;
    for (uint32_t i = 0; i < overlay->segments.count; i++)
        if (!segments[i].fixed)
            GW_TRY(GW_APPEND(overlay->memory, overlay->words, i));
    uint32_t *listed = overlay->words.items;
    while (overlay->words.count > 1) {
        GW_TRY(start_with_listed(overlay));
        uint32_t left = 0;
        for (uint32_t i = 0; i < overlay->words.count; i++) {
            const gw_overlay_segment *segment = &segments[listed[i]];
            bool blocked = false;
            GW_TRY(gw_delaunay_constrain(cdt, gw_points_find(&cdt->points, segment->from),
                                         gw_points_find(&cdt->points, segment->to), 0, &blocked));
            if (blocked)
                listed[left++] = listed[i];
        }
        overlay->words.count = left;
        for (uint32_t i = 0; i < left; i++)
            GW_TRY(note_crossings(overlay, &segments[listed[i]]));
    }
    return GW_OK;
}

/* Snap rounding (Hobby 1999): a segment is bent to each vertex that a place on it rounds to. Once
 * every crossing is a vertex, no two bent segments cross. */
static gw_status snap(gw_overlay *overlay, uint32_t index, bool *blocked)
{
    gw_delaunay *cdt = &overlay->cdt;
    gw_points *points = &cdt->points;
    const gw_overlay_segment *segment = &overlay->segments.items[index];
    if (segment->fixed)
        return gw_delaunay_constrain(cdt, gw_points_find(points, segment->from),
                                     gw_points_find(points, segment->to), index, blocked);
    GW_TRY(gw_points_near(points, segment->from, segment->to, 1, overlay->memory));
    GW_TRY(GW_RESERVE(overlay->memory, points->near, 2 * (uint64_t)points->near.count));
    gw_keyed *stops = points->near.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < points->near.count; i++) {
        const gw_xz at = points->at.items[stops[i].item];
        if (gw_segment_passes(segment->from, segment->to, at))
            stops[count++] =
                (gw_keyed){(uint64_t)gw_xz_dot(segment->from, segment->to, at), stops[i].item};
    }
    gw_sort_keyed(stops, count);
    for (uint32_t i = 1; i < count; i++)
        GW_TRY(gw_delaunay_constrain(cdt, stops[i - 1].item, stops[i].item, index, blocked));
    return GW_OK;
}

static gw_status try_triangulating(gw_overlay *overlay, bool *blocked)
{
    gw_points *points = &overlay->cdt.points;
    const uint32_t count = overlay->segments.count;
    GW_TRY(GW_RESERVE(overlay->memory, points->at, (uint64_t)count + overlay->crossings.count + 4));
    /* In closed loops, every end is also a start. */
    for (uint32_t i = 0; i < count; i++)
        points->at.items[i] = overlay->segments.items[i].from;
    for (uint32_t i = 0; i < overlay->crossings.count; i++)
        points->at.items[count + i] = overlay->crossings.items[i];
    points->at.count = count + overlay->crossings.count;
    GW_TRY(gw_delaunay_start(&overlay->cdt, overlay->memory));
    *blocked = false;
    for (uint32_t i = 0; i < count && !*blocked; i++)
        GW_TRY(snap(overlay, i, blocked));
    return GW_OK;
}

/* `words` is a heap of maxima, whose leaves hold 1 more than the number of a layer that shows. */
static void wind(gw_overlay *overlay, uint32_t index, int32_t change)
{
    gw_overlay_layer *layer = &overlay->layers.items[index];
    layer->winding += change;
    const bool shows = layer->fill == GW_FILL_NONZERO ? layer->winding != 0
                       : layer->fill == GW_FILL_ODD   ? layer->winding % 2 != 0
                                                      : layer->winding <= 0;
    uint32_t *top = overlay->words.items;
    uint32_t node = overlay->layers.count + index;
    top[node] = shows ? index + 1 : 0;
    for (; node > 1; node /= 2)
        top[node / 2] = GW_MAX(top[node], top[node ^ 1]);
}

/* Goes over an edge, into a half's triangle. */
static void enter(gw_overlay *overlay, uint32_t half)
{
    gw_half_edge *halves = overlay->cdt.halves.items;
    const gw_mark *marks = overlay->cdt.marks.items;
    for (uint32_t back = 0; back < 2; back++)
        for (uint32_t mark = halves[half ^ back].marks; mark != GW_NONE; mark = marks[mark].next)
            wind(overlay, overlay->segments.items[marks[mark].segment].layer, back ? -1 : 1);
    const uint32_t top = overlay->words.items[1];
    for (int i = 0; i < 3; i++, half = halves[half].next)
        halves[half].area = (uint16_t)(top ? overlay->layers.items[top - 1].area : 0);
}

/* Tours a spanning tree of the triangles, from one that is outside every loop. */
static gw_status paint(gw_overlay *overlay)
{
    const uint32_t nodes = 2 * overlay->layers.count + 2;
    GW_TRY(GW_RESERVE(overlay->memory, overlay->words, nodes));
    memset(overlay->words.items, 0, nodes * sizeof *overlay->words.items);
    for (uint32_t i = 0; i < overlay->layers.count; i++)
        wind(overlay, i, 0);
    gw_half_edge *halves = overlay->cdt.halves.items;
    for (uint32_t i = 0; i < overlay->cdt.halves.count; i++)
        halves[i].area = i < GW_BOX_HALVES && i % 2 ? 0 : UNPAINTED;
    uint32_t half = 0;
    enter(overlay, half);
    do {
        if (halves[half ^ 1].area == UNPAINTED)
            halves[half].flags = halves[half ^ 1].flags = ON_TOUR;
        if (halves[half].flags == ON_TOUR)
            enter(overlay, half ^= 1);
        half = halves[half].next;
    } while (half);
    return GW_OK;
}

gw_status gw_overlay_triangulate(gw_overlay *overlay)
{
    /* Most segments cross none, so that is tried first. */
    overlay->crossings.count = 0;
    GW_TRY(try_triangulating(overlay, &overlay->crossed));
    bool blocked = overlay->crossed;
    for (int attempt = 0; blocked && attempt < 2; attempt++) {
        for (uint32_t i = 0; attempt && i < overlay->segments.count; i++)
            overlay->segments.items[i].fixed = false;
        GW_TRY(find_crossings(overlay));
        GW_TRY(try_triangulating(overlay, &blocked));
    }
    GW_ASSERT(!blocked);
    return paint(overlay);
}

static uint32_t tag_of(const gw_overlay *overlay, uint32_t half)
{
    const gw_mark *marks = overlay->cdt.marks.items;
    uint32_t tag = GW_NONE;
    for (uint32_t i = overlay->cdt.halves.items[half].marks; i != GW_NONE; i = marks[i].next)
        tag = GW_MIN(tag, overlay->segments.items[marks[i].segment].tag);
    return tag;
}

/* Whether the corner at a half's start would be convex without its edge. */
static bool can_spare(const gw_delaunay *cdt, const uint32_t *before, uint32_t half)
{
    const gw_xz from = gw_half_start(cdt, before[half]);
    const gw_xz at = gw_half_start(cdt, half);
    const gw_xz to = gw_half_start(cdt, cdt->halves.items[half ^ 1].next ^ 1);
    const int64_t turn = gw_xz_cross(from, at, to);
    return turn > 0 || (turn == 0 && gw_xz_dot(at, from, to) < 0);
}

/* Takes out each edge that convexity can spare (Hertel and Mehlhorn 1983). The longest go first,
 * which leaves fewer pieces, and rounder. */
static gw_status drop_edges(gw_overlay *overlay)
{
    gw_delaunay *cdt = &overlay->cdt;
    gw_half_edge *halves = cdt->halves.items;
    GW_TRY(GW_RESERVE(overlay->memory, overlay->words, cdt->halves.count));
    uint32_t *before = overlay->words.items;
    for (uint32_t half = 0; half < cdt->halves.count; half++)
        before[halves[half].next] = half;
    cdt->points.near.count = 0;
    for (uint32_t half = GW_BOX_HALVES; half < cdt->halves.count; half += 2) {
        if (!halves[half].area || halves[half].area != halves[half ^ 1].area ||
            (tag_of(overlay, half) & tag_of(overlay, half ^ 1)) != GW_NONE)
            continue;
        const gw_xz to = gw_half_start(cdt, half ^ 1);
        GW_TRY(GW_APPEND(
            overlay->memory, cdt->points.near,
            (gw_keyed){~(uint64_t)gw_xz_squared_distance(gw_half_start(cdt, half), to), half}));
    }
    const uint32_t count = cdt->points.near.count;
    GW_TRY(GW_RESERVE(overlay->memory, cdt->points.near, 2 * (uint64_t)count));
    gw_sort_keyed(cdt->points.near.items, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t edge = cdt->points.near.items[i].item;
        if (!can_spare(cdt, before, edge) || !can_spare(cdt, before, edge ^ 1))
            continue;
        for (uint32_t half = edge; half < edge + 2; half++) {
            halves[before[half]].next = halves[half ^ 1].next;
            before[halves[half ^ 1].next] = before[half];
            halves[half].flags = GONE;
        }
    }
    return GW_OK;
}

gw_status gw_overlay_merge(gw_overlay *overlay)
{
    GW_TRY(drop_edges(overlay));
    const gw_delaunay *cdt = &overlay->cdt;
    gw_half_edge *halves = cdt->halves.items;
    overlay->pieces.count = overlay->corners.count = 0;
    /* By vertex, so that pieces which are close in the plane are close in memory. */
    for (uint32_t vertex = 0; vertex < cdt->points.at.count; vertex++)
        cdt->spokes.items[vertex] = GW_NONE;
    for (uint32_t half = GW_BOX_HALVES; half < cdt->halves.count; half++)
        if (halves[half].area && halves[half].flags != GONE) {
            overlay->words.items[half] = cdt->spokes.items[halves[half].vertex];
            cdt->spokes.items[halves[half].vertex] = half;
        }
    for (uint32_t vertex = 0; vertex < cdt->points.at.count; vertex++)
        for (uint32_t start = cdt->spokes.items[vertex]; start != GW_NONE;
             start = overlay->words.items[start]) {
            gw_piece piece = {overlay->corners.count, 0, halves[start].area};
            for (uint32_t half = start; halves[half].flags != GONE; half = halves[half].next) {
                halves[half].flags = GONE;
                piece.count++;
                GW_TRY(GW_APPEND(overlay->memory, overlay->corners,
                                 (gw_corner){gw_half_start(cdt, half), halves[half].vertex,
                                             tag_of(overlay, half), halves[half ^ 1].area != 0}));
            }
            if (piece.count)
                GW_TRY(GW_APPEND(overlay->memory, overlay->pieces, piece));
        }
    return GW_OK;
}
