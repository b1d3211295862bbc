/* A mesh of ready polygons. */
#include "core/navmesh/overlay.h"
#include "core/navmesh/weld.h"

#include "core/base/float_mode.h"
#include "core/runtime/context.h"

#include <math.h>

typedef struct maker {
    gw_memory memory;
    int32_t tolerance;
    gw_face_list welded, made;
    gw_overlay overlay;
    GW_LIST(float) heights;
    GW_LIST(gw_keyed) order;
} maker;

static void reverse(gw_face_vertex *ring, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        const gw_face_vertex other = ring[count - 1 - i];
        ring[count - 1 - i] = ring[i];
        ring[i] = other;
    }
    const uint32_t sealed = ring->sealed;
    for (uint32_t i = 0; i < count; i++)
        ring[i].sealed = i + 1 < count ? ring[i + 1].sealed : sealed;
}

/* Whether the overlay's pieces are no wider than welding can make a face that is upright. */
static bool is_upright(const maker *m)
{
    const gw_overlay *overlay = &m->overlay;
    double twice_area = 0;
    double length = 0;
    for (uint32_t i = 0; i < overlay->pieces.count; i++) {
        const gw_corner *corners = overlay->corners.items + overlay->pieces.items[i].first;
        for (uint32_t k = 2; k < overlay->pieces.items[i].count; k++)
            twice_area += (double)gw_xz_cross(corners->at, corners[k - 1].at, corners[k].at);
    }
    for (uint32_t i = 0; i < overlay->segments.count; i++)
        length +=
            (double)gw_segment_span(overlay->segments.items[i].from, overlay->segments.items[i].to);
    return twice_area <= 4 * length * m->tolerance;
}

/* Cuts a face into convex ones, if it has any area. Its walls are the overlay's tags. */
static gw_status add_concave(maker *m, uint32_t index)
{
    const gw_face *face = &m->welded.faces.items[index];
    const gw_face_vertex *vertices = m->welded.vertices.items;
    gw_overlay *overlay = &m->overlay;
    gw_overlay_begin(overlay, m->memory.allocator, m->memory.why);
    GW_TRY(gw_overlay_add_layer(overlay, face->area, GW_FILL_NONZERO));
    for (uint32_t i = face->first; i < face->first + face->count; i++)
        GW_TRY(gw_overlay_add(overlay, vertices[i].at, vertices[gw_face_next(face, i)].at,
                              vertices[i].sealed ? 0 : GW_NONE, true));
    GW_TRY(gw_overlay_triangulate(overlay));
    GW_TRY(gw_overlay_merge(overlay));
    if (overlay->crossed)
        return is_upright(m)
                   ? GW_OK
                   : GW_FAIL(m->memory.why, GW_INVALID_ARGUMENT,
                             "face %u of polygons crosses itself, as seen from above", index);

    GW_TRY(GW_RESERVE(m->memory, m->heights, face->count));
    for (uint32_t i = face->first; i < face->first + face->count; i++)
        m->heights.items[gw_points_find(&overlay->cdt.points, vertices[i].at)] = vertices[i].height;
    for (uint32_t i = 0; i < overlay->pieces.count; i++) {
        const gw_corner *corner = overlay->corners.items + overlay->pieces.items[i].first;
        for (uint32_t k = 0; k < overlay->pieces.items[i].count; k++, corner++)
            GW_TRY(GW_APPEND(m->memory, m->made.vertices,
                             (gw_face_vertex){corner->at, m->heights.items[corner->vertex],
                                              corner->tag != GW_NONE}));
        GW_TRY(gw_face_list_close(&m->made, face->area, m->memory));
    }
    return GW_OK;
}

static gw_status add_face(maker *m, uint32_t index)
{
    const gw_face *face = &m->welded.faces.items[index];
    if (face->count < 3)
        return GW_OK;
    gw_face_vertex *ring = m->welded.vertices.items + face->first;
    uint64_t twice_area = 0; /* the sum fits, though its steps may wrap */
    for (uint32_t i = 2; i < face->count; i++)
        twice_area += (uint64_t)gw_xz_cross(ring->at, ring[i - 1].at, ring[i].at);
    if (twice_area >> 63)
        reverse(ring, face->count);
    if (!gw_face_is_convex(m->welded.vertices.items, face))
        return add_concave(m, index);
    for (uint32_t i = 0; i < face->count; i++)
        GW_TRY(GW_APPEND(m->memory, m->made.vertices, ring[i]));
    return gw_face_list_close(&m->made, face->area, m->memory);
}

/* Whether two faces have the same vertices, wherever their lists start. */
static bool are_alike(const gw_face_vertex *vertices, const gw_face *a, const gw_face *b)
{
    uint32_t k = b->first;
    while (k + 1 < b->first + b->count && !gw_xz_equal(vertices[k].at, vertices[a->first].at))
        k++;
    for (uint32_t i = a->first; i < a->first + a->count; i++, k = gw_face_next(b, k))
        if (!gw_xz_equal(vertices[i].at, vertices[k].at) ||
            vertices[i].height != vertices[k].height)
            return false;
    return a->count == b->count;
}

/* Of faces that repeat, as the two sides of a surface do, the last is kept. */
static gw_status drop_repeats(maker *m)
{
    const uint32_t count = m->made.faces.count;
    gw_face *faces = m->made.faces.items;
    gw_face_vertex *vertices = m->made.vertices.items;
    GW_TRY(GW_RESERVE(m->memory, m->order, 2 * (uint64_t)count));
    gw_keyed *order = m->order.items;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (gw_keyed){0, i};
        for (uint32_t k = faces[i].first; k < faces[i].first + faces[i].count; k++) {
            uint32_t bits;
            memcpy(&bits, &vertices[k].height, sizeof bits);
            order[i].key += gw_mix(gw_mix(gw_xz_key(vertices[k].at)) + (bits << 1));
        }
    }
    gw_sort_keyed(order, count);
    for (uint32_t i = 1; i < count; i++)
        if (order[i - 1].key == order[i].key &&
            are_alike(vertices, &faces[order[i - 1].item], &faces[order[i].item]))
            faces[order[i - 1].item].area = 0;
    m->made.faces.count = m->made.vertices.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const gw_face face = faces[i];
        if (!face.area)
            continue;
        memmove(vertices + m->made.vertices.count, vertices + face.first,
                face.count * sizeof *vertices);
        m->made.vertices.count += face.count;
        GW_TRY(gw_face_list_close(&m->made, face.area, m->memory));
    }
    return GW_OK;
}

static GW_NOINLINE gw_status make(maker *m, const gw_mesh_desc *given, const gw_geometry *polygons,
                                  gw_map **map)
{
    gw_mesh_desc desc;
    gw_checked_geometry geometry;
    GW_TRY(gw_mesh_import_desc(&desc, given, true, m->memory.why));
    GW_TRY(gw_geometry_import(&geometry, polygons, 3, "polygons", m->memory.why));
    const gw_mesh_frame frame = gw_mesh_ready_frame(&desc, geometry.low, geometry.high);
    m->tolerance = gw_weld_tolerance(&frame, &geometry);
    GW_TRY(gw_weld(&frame, &geometry, m->tolerance, m->memory, &m->welded));
    bool any_floor = false;
    for (uint32_t i = 0; i < m->welded.faces.count; i++) {
        any_floor |= m->welded.faces.items[i].area != 0;
        GW_TRY(add_face(m, i));
    }
    if (any_floor && !m->made.faces.count)
        return GW_FAIL(m->memory.why, GW_INVALID_ARGUMENT,
                       "none of the polygons has any area as seen from above, where y is up");
    gw_face_list_release(&m->welded, m->memory.allocator);
    GW_TRY(drop_repeats(m));
    return gw_face_list_to_mesh(&m->made, &frame, desc.costs, m->memory, map);
}

gw_status gw_mesh_from_polygons(gw_context *context, const gw_mesh_desc *desc,
                                const gw_geometry *polygons, gw_map **map)
{
    GW_TRY(gw_map_begin_making(context, map));
    const gw_allocator *allocator = &context->allocator;
    maker m = {.memory = {allocator, &context->message}};
    const gw_float_mode mode = gw_float_mode_enter();
    const gw_status status = make(&m, desc, polygons, map);
    gw_float_mode_leave(mode);
    gw_face_list_release(&m.welded, allocator);
    gw_face_list_release(&m.made, allocator);
    gw_overlay_release(&m.overlay, allocator);
    GW_RELEASE_ALL(allocator, m.heights.items, m.order.items);
    return gw_call_end(context, status);
}
