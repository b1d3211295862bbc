/* Cuts obstacles out of one face.
 *
 * Where an obstacle crosses a side, the place is rounded to the lattice, so the side bends. Faces
 * are carved one by one, yet both at a side must bend it alike. So each works out its own part of
 * one snap rounding of all the faces and obstacles about it: a side's bends follow from that side
 * and its surroundings, and never from which face asks. */
#include "core/navmesh/obstacles.h"

#include "core/base/message.h"

#include <float.h>
#include <math.h>

typedef struct carving {
    gw_mesh *mesh;
    gw_carver *carver;
    gw_memory memory;
    gw_face_ref face;
} carving;

/* A face, at hand. */
typedef struct ground {
    const gw_tile *tile;
    uint32_t index;
    const gw_face *face;
    const gw_face_vertex *ring;
} ground;

static ground ground_of(const gw_mesh *mesh, gw_face_ref ref)
{
    const gw_tile *tile = mesh->tiles[ref.tile].tile;
    const gw_face *face = &tile->made.faces[ref.face];
    return (ground){tile, ref.face, face, tile->made.vertices + face->first};
}

static uint32_t after(uint32_t i, uint32_t count)
{
    return i + 1 < count ? i + 1 : 0;
}

typedef struct heights {
    double low, high;
} heights;

static const heights no_heights = {DBL_MAX, -DBL_MAX};

static bool ranges_meet(heights a, heights b)
{
    return a.high > b.low && a.low < b.high;
}

static void widen(heights *range, double height)
{
    *range = (heights){GW_MIN(range->low, height), GW_MAX(range->high, height)};
}

static bool outline_holds(const gw_kept_obstacle *kept, gw_xz at)
{
    for (uint32_t i = 0; i < kept->count; i++)
        if (gw_xz_cross(kept->outline[i], kept->outline[after(i, kept->count)], at) < 0)
            return false;
    return true;
}

/* Takes in a face's vertices and its triangles': all of them, or those under an obstacle. */
static heights with_vertices(heights range, ground g, const gw_kept_obstacle *under)
{
    const gw_faces *made = &g.tile->made;
    const uint32_t count = g.face->count;
    for (size_t i = 0; i < count + (size_t)3 * g.face->triangle_count; i++) {
        const gw_face_vertex *vertex =
            i < count
                ? &g.ring[i]
                : &made->vertices[made->triangles[(size_t)3 * g.face->first_triangle + i - count]];
        if (!under || outline_holds(under, vertex->at))
            widen(&range, (double)vertex->height);
    }
    return range;
}

/* Takes in the heights at the ends of the part of a segment that is over a face. */
static void widen_along(heights *range, ground g, gw_xz a, gw_xz b)
{
    double ends[2] = {0, 1};
    for (uint32_t i = 0; i < g.face->count; i++) {
        const gw_xz c = g.ring[i].at;
        const gw_xz d = g.ring[after(i, g.face->count)].at;
        const double from = (double)gw_xz_cross(c, d, a);
        const double to = (double)gw_xz_cross(c, d, b);
        if (from < 0 && to < 0)
            return;
        if (from < 0)
            ends[0] = GW_MAX(ends[0], from / (from - to));
        if (to < 0)
            ends[1] = GW_MIN(ends[1], from / (from - to));
    }
    for (int i = 0; i < 2 && ends[0] <= ends[1]; i++) {
        const gw_xz at = {a.x + (int32_t)(ends[i] * (b.x - a.x)),
                          a.z + (int32_t)(ends[i] * (b.z - a.z))};
        widen(range, gw_face_height(g.tile, g.index, at));
    }
}

/* Whether an agent would touch the obstacle while it stands somewhere under its outline. */
static bool is_on_face(const gw_mesh *mesh, const gw_kept_obstacle *kept, gw_face_ref face)
{
    if (kept->given.height == 0)
        return true;
    /* The floors that count lie between these. Voxels lift a floor, so one that the obstacle stands
     * on may seem to be above its top. */
    const gw_mesh_frame *frame = &mesh->frame;
    const double rounding = (frame->high.y - frame->low.y) * 0x1p-20;
    const double lift = frame->cell_height * (1 + frame->height_error);
    const double base = kept->given.base.y - frame->low.y;
    const heights reach = {base - frame->height + rounding,
                           base + GW_MAX(kept->given.height - rounding, lift + 2 * rounding)};

    const ground g = ground_of(mesh, face);
    const heights whole = with_vertices(no_heights, g, NULL);
    if (!ranges_meet(whole, reach) || (whole.low > reach.low && whole.high < reach.high))
        return ranges_meet(whole, reach);
    heights under = no_heights;
    for (uint32_t i = 0; i < kept->count && !ranges_meet(under, reach); i++)
        widen_along(&under, g, kept->outline[i], kept->outline[after(i, kept->count)]);
    return ranges_meet(under, reach) || ranges_meet(with_vertices(under, g, kept), reach);
}

/* Which side of the line through a and b a place is on, or 0 if rounding could bring them together.
 */
static int clear_side(gw_xz a, gw_xz b, gw_xz at)
{
    const int64_t cross = gw_xz_cross(a, b, at);
    const int64_t slack = gw_segment_span(a, b);
    return (cross > slack) - (cross < -slack);
}

typedef enum overlap {
    APART,
    PARTLY,
    COVERED
} overlap;

/* It says PARTLY if in doubt. */
static overlap overlap_of(ground g, const gw_kept_obstacle *kept)
{
    const uint32_t count = g.face->count;
    bool covered = true;
    for (uint32_t i = 0; i < kept->count; i++) {
        const gw_xz next = kept->outline[after(i, kept->count)];
        int64_t sides = 0;
        for (uint32_t k = 0; k < count; k++)
            sides += clear_side(kept->outline[i], next, g.ring[k].at);
        if (sides == -(int64_t)count)
            return APART;
        covered &= sides == count;
    }
    for (uint32_t k = 0; k < count && !covered; k++) {
        uint32_t i = 0;
        while (i < kept->count &&
               clear_side(g.ring[k].at, g.ring[after(k, count)].at, kept->outline[i]) < 0)
            i++;
        if (i == kept->count)
            return APART;
    }
    return covered ? COVERED : PARTLY;
}

/* Lists the edges that may share a rounded place with a side, of the obstacles on either of its
 * faces. */
static gw_status find_edges(const carving *c, gw_xz a, gw_xz b, gw_face_ref across)
{
    gw_carver *carver = c->carver;
    const gw_xz_box box = gw_segment_box(a, b);
    carver->edges.count = 0;
    for (uint32_t k = 0; k < carver->near.count; k++) {
        const gw_kept_obstacle *kept = carver->near.items[k].kept;
        if (!gw_xz_boxes_meet(kept->box, box))
            continue;
        const uint32_t before = carver->edges.count;
        for (uint32_t i = 0; i < kept->count; i++) {
            const gw_xz from = kept->outline[i];
            const gw_xz to = kept->outline[after(i, kept->count)];
            if (gw_xz_boxes_meet(gw_segment_box(from, to), box) &&
                clear_side(a, b, from) * clear_side(a, b, to) <= 0 &&
                clear_side(from, to, a) * clear_side(from, to, b) <= 0)
                GW_TRY(GW_APPEND(c->memory, carver->edges,
                                 (gw_overlay_segment){.from = from, .to = to}));
        }
        if (carver->edges.count > before && !carver->near.items[k].on_face &&
            (across.tile == GW_NONE || !is_on_face(c->mesh, kept, across)))
            carver->edges.count = before;
    }
    return GW_OK;
}

static gw_status offer_stop(const carving *c, gw_xz a, gw_xz b, gw_xz at)
{
    if (!gw_segment_passes(a, b, at) || gw_xz_equal(at, a) || gw_xz_equal(at, b))
        return GW_OK;
    return GW_APPEND(c->memory, c->carver->stops, at);
}

/* Offers the places where an obstacle's edge meets any face's edge or vertex. Near a thin tip,
 * those of other edges lie on this side too. */
static gw_status offer_meetings(const carving *c, gw_xz a, gw_xz b, const gw_overlay_segment *edge)
{
    const gw_xz_box both =
        gw_box_within(gw_segment_box(a, b), gw_segment_box(edge->from, edge->to));
    for (gw_face_walk walk = gw_face_walk_begin(c->mesh, both); gw_face_walk_next(&walk);) {
        const ground g = ground_of(c->mesh, walk.face);
        for (uint32_t i = 0; i < g.face->count; i++) {
            const gw_xz from = g.ring[i].at;
            const gw_xz to = g.ring[after(i, g.face->count)].at;
            if (!gw_xz_boxes_meet(gw_segment_box(from, to), both))
                continue;
            if (gw_segment_passes(edge->from, edge->to, from))
                GW_TRY(offer_stop(c, a, b, from));
            gw_xz at;
            if (gw_segments_cross(edge->from, edge->to, from, to, &at))
                GW_TRY(offer_stop(c, a, b, at));
        }
    }
    return GW_OK;
}

/* It rises from a towards b, also behind a. */
static uint64_t key_along(gw_xz a, gw_xz b, gw_xz at)
{
    return (uint64_t)gw_xz_dot(a, b, at) + (UINT64_C(1) << 63);
}

/* Offers the places where the listed edges cross each other. They are swept along the side, so that
 * a row of obstacles is not compared pair by pair. */
static gw_status offer_crossings(const carving *c, gw_xz a, gw_xz b)
{
    gw_carver *carver = c->carver;
    const gw_overlay_segment *edges = carver->edges.items;
    const uint32_t count = carver->edges.count;
    GW_TRY(GW_RESERVE(c->memory, carver->order, 2 * (uint64_t)count));
    gw_keyed *order = carver->order.items;
    for (uint32_t i = 0; i < count; i++)
        order[i] =
            (gw_keyed){GW_MIN(key_along(a, b, edges[i].from), key_along(a, b, edges[i].to)), i};
    gw_sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++) {
        const gw_overlay_segment *edge = &edges[order[i].item];
        const uint64_t end = GW_MAX(key_along(a, b, edge->from), key_along(a, b, edge->to));
        for (uint32_t k = i + 1; k < count && order[k].key <= end; k++) {
            const gw_overlay_segment *other = &edges[order[k].item];
            gw_xz at;
            if (gw_segments_cross(edge->from, edge->to, other->from, other->to, &at))
                GW_TRY(offer_stop(c, a, b, at));
        }
    }
    return GW_OK;
}

/* Lists where a side bends, in no order, and some places twice. */
static gw_status find_stops(const carving *c, gw_xz a, gw_xz b, gw_face_ref across)
{
    GW_TRY(find_edges(c, a, b, across));
    const gw_overlay_segment *edges = c->carver->edges.items;
    c->carver->stops.count = 0;
    for (uint32_t i = 0; i < c->carver->edges.count; i++) {
        GW_TRY(offer_stop(c, a, b, edges[i].from));
        GW_TRY(offer_meetings(c, a, b, &edges[i]));
    }
    GW_TRY(offer_crossings(c, a, b));
    /* Once it bends, it could pass on the wrong side of a vertex that is as close as that. */
    for (int i = 0; c->carver->stops.count && i < 1 + (across.tile != GW_NONE); i++) {
        const ground g = ground_of(c->mesh, i ? across : c->face);
        for (uint32_t k = 0; k < g.face->count; k++)
            GW_TRY(offer_stop(c, a, b, g.ring[k].at));
    }
    return GW_OK;
}

/* Adds one of the ring's sides to the border, with its number as the tag. */
static gw_status bend_side(const carving *c, uint32_t side)
{
    gw_carver *carver = c->carver;
    const gw_side *ring = c->mesh->ring.items;
    const gw_xz a = ring[side].at;
    const gw_xz b = ring[after(side, c->mesh->ring.count)].at;
    GW_TRY(find_stops(c, a, b, ring[side].across));
    const uint32_t count = carver->stops.count;
    GW_TRY(GW_RESERVE(c->memory, carver->order, 2 * (uint64_t)count));
    for (uint32_t i = 0; i < count; i++)
        carver->order.items[i] = (gw_keyed){(uint64_t)gw_xz_dot(a, b, carver->stops.items[i]), i};
    gw_sort_keyed(carver->order.items, count);
    gw_xz from = a;
    for (uint32_t i = 0; i <= count; i++) {
        const gw_xz to = i < count ? carver->stops.items[carver->order.items[i].item] : b;
        if (!gw_xz_equal(from, to))
            GW_TRY(GW_APPEND(c->memory, carver->border,
                             (gw_overlay_segment){.from = from, .to = to, .tag = side}));
        from = to;
    }
    return GW_OK;
}

static gw_status cut(const carving *c, uint32_t area)
{
    const gw_carver *carver = c->carver;
    gw_overlay *overlay = &c->carver->overlay;
    GW_TRY(gw_overlay_add_layer(overlay, area, GW_FILL_OUTSIDE));
    for (uint32_t i = 0; i < carver->near.count; i++) {
        const gw_kept_obstacle *kept = carver->near.items[i].kept;
        if (!carver->near.items[i].on_face)
            continue;
        GW_TRY(gw_overlay_add_layer(overlay, kept->given.area, GW_FILL_NONZERO));
        GW_TRY(gw_overlay_add_loop(overlay, kept->outline, kept->count));
    }
    GW_TRY(gw_overlay_add_layer(overlay, 0, GW_FILL_OUTSIDE));
    for (uint32_t i = 0; i < carver->border.count; i++) {
        const gw_overlay_segment *part = &carver->border.items[i];
        GW_TRY(gw_overlay_add(overlay, part->from, part->to, part->tag, true));
    }
    GW_TRY(gw_overlay_triangulate(overlay));
    return gw_overlay_merge(overlay);
}

static gw_status make_sides(const carving *c, ground g)
{
    gw_carver *carver = c->carver;
    const gw_overlay *overlay = &carver->overlay;
    GW_TRY(GW_RESERVE(c->memory, carver->heights, overlay->cdt.points.at.count));
    GW_TRY(GW_RESERVE(c->memory, carver->sides, overlay->corners.count));
    for (uint32_t i = 0; i < overlay->cdt.points.at.count; i++)
        carver->heights.items[i] = NAN;
    for (uint32_t i = 0; i < overlay->corners.count; i++) {
        const gw_corner *corner = &overlay->corners.items[i];
        float *height = &carver->heights.items[corner->vertex];
        if (isnan(*height))
            *height = (float)gw_face_height(g.tile, g.index, corner->at);
        const gw_face_ref across = corner->tag != GW_NONE ? c->mesh->ring.items[corner->tag].across
                                   : corner->open         ? c->face
                                                          : (gw_face_ref){GW_NONE, GW_NONE};
        carver->sides.items[i] = (gw_side){.at = corner->at, .height = *height, .across = across};
    }
    return GW_OK;
}

gw_status gw_mesh_carve(gw_mesh *mesh, gw_face_ref face, bool *changed, gw_message *why)
{
    gw_carver *carver = mesh->obstacles.carver;
    const carving c = {mesh, carver, {&mesh->map.allocator, why}, face};
    const ground g = ground_of(mesh, face);
    GW_TRY(gw_mesh_find_obstacles(mesh, gw_mesh_face_state(mesh, face)->box, why));
    gw_overlay_begin(&carver->overlay, c.memory.allocator, why);
    carver->near.count = carver->border.count = carver->overlay.pieces.count = 0;
    for (uint32_t i = 0; i < carver->found.count; i++) {
        const gw_kept_obstacle *kept = mesh->obstacles.slots.items[carver->found.items[i].item];
        const overlap how = overlap_of(g, kept);
        if (how == APART)
            continue;
        const bool on_face = is_on_face(mesh, kept, face);
        *changed |= on_face;
        if (on_face && how == COVERED && !kept->given.area)
            return GW_OK;
        GW_TRY(GW_APPEND(c.memory, carver->near, (gw_near_obstacle){kept, on_face}));
    }
    for (uint32_t side = 0; carver->near.count && side < mesh->ring.count; side++)
        GW_TRY(bend_side(&c, side));
    *changed |= carver->border.count > mesh->ring.count;
    if (!*changed)
        return GW_OK;
    GW_TRY(cut(&c, g.face->area));
    return make_sides(&c, g);
}
