/* Derives a face's polygons, and joins them to their neighbours. */
#include "core/navmesh/obstacles.h"

#include "core/base/bits.h"
#include "core/base/message.h"

#include <math.h>

#define UNKNOWN_CORNER (GW_NONE - 1)
#define EXACT_RUNS 16

/* A stretch of a face's edge that another face shares. */
typedef struct gw_contact {
    gw_xz from, to;
    gw_face_ref face;
    double step; /* in height */
} gw_contact;

static const gw_face_ref no_face = {GW_NONE, GW_NONE};

/* Short runs of sides are kept by their length, and longer ones by a power of two. */
static uint32_t run_class(uint32_t count, uint32_t *length)
{
    const uint32_t bits = gw_bit_length(count - 1);
    *length = count <= EXACT_RUNS ? count : UINT32_C(1) << bits;
    return count <= EXACT_RUNS ? count - 1 : EXACT_RUNS + bits;
}

void gw_mesh_free_face(gw_mesh *mesh, gw_face_ref face)
{
    gw_face_state *state = gw_mesh_face_state(mesh, face);
    gw_side *sides = mesh->sides.items;
    while (state->polygons != GW_NONE) {
        const uint32_t index = state->polygons;
        gw_polygon *polygon = &mesh->polygons.items[index];
        for (uint32_t side = polygon->first; side < polygon->first + polygon->count; side++) {
            if (sides[side].twin != GW_NONE)
                sides[sides[side].twin].twin = GW_NONE;
            sides[side].polygon = GW_NONE;
        }
        uint32_t length;
        uint32_t *runs = &mesh->free_sides[run_class(polygon->count, &length)];
        sides[polygon->first].twin = *runs;
        *runs = polygon->first;

        gw_mesh_leave_region(mesh, polygon->region);
        mesh->polygon_count--;
        mesh->area_counts[polygon->area]--;
        polygon->count = 0;
        state->polygons = polygon->next;
        polygon->next = mesh->free_polygons;
        mesh->free_polygons = index;
    }
}

/* Frees a face's polygons, and leaves their neighbours' sides to be joined again. */
static gw_status clear_face(gw_mesh *mesh, gw_face_ref face, gw_message *why)
{
    for (uint32_t index = gw_mesh_face_state(mesh, face)->polygons; index != GW_NONE;) {
        const gw_polygon *polygon = &mesh->polygons.items[index];
        GW_TRY(GW_LIST_ROOM(mesh->open_sides, polygon->count, &mesh->map.allocator, why));
        for (uint32_t side = polygon->first; side < polygon->first + polygon->count; side++)
            if (mesh->sides.items[side].twin != GW_NONE)
                mesh->open_sides.items[mesh->open_sides.count++] = mesh->sides.items[side].twin;
        index = polygon->next;
    }
    gw_mesh_free_face(mesh, face);
    return GW_OK;
}

/* Takes each side's vertex, height and face across. A side between two of a face's polygons has
 * that face across. */
static gw_status add_polygon(gw_mesh *mesh, gw_face_ref face, uint32_t area, const gw_side *ring,
                             uint32_t count, gw_message *why)
{
    const gw_allocator *allocator = &mesh->map.allocator;
    if (mesh->polygon_count == GW_MESH_MAX_POLYGONS)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED, "the mesh would have more than %u polygons",
                       GW_MESH_MAX_POLYGONS);
    uint32_t length;
    uint32_t *runs = &mesh->free_sides[run_class(count, &length)];
    GW_TRY(GW_LIST_ROOM(mesh->sides, *runs == GW_NONE ? length : 0, allocator, why));
    GW_TRY(GW_LIST_RESERVE(mesh->polygons, mesh->polygon_count + 1, allocator, why));
    GW_TRY(GW_LIST_ROOM(mesh->new_polygons, 1, allocator, why));
    GW_TRY(GW_LIST_ROOM(mesh->open_sides, count, allocator, why));

    gw_side *sides = mesh->sides.items;
    uint32_t first = *runs;
    if (first == GW_NONE) {
        first = mesh->sides.count;
        mesh->sides.count += length;
        memset(sides + first, 0xFF, length * sizeof *sides);
    } else {
        *runs = sides[first].twin;
    }
    uint32_t index = mesh->free_polygons;
    if (index == GW_NONE)
        index = mesh->polygons.count++;
    else
        mesh->free_polygons = mesh->polygons.items[index].next;

    gw_face_state *state = gw_mesh_face_state(mesh, face);
    mesh->polygons.items[index] =
        (gw_polygon){first, count, area, GW_NONE, face, state->polygons, GW_NONE, 0, GW_NONE};
    state->polygons = index;
    mesh->polygon_count++;
    mesh->area_counts[area]++;
    mesh->new_polygons.items[mesh->new_polygons.count++] = index;
    for (uint32_t i = 0; i < count; i++) {
        sides[first + i] =
            (gw_side){ring[i].at, GW_NONE, index, UNKNOWN_CORNER, ring[i].height, ring[i].across};
        if (ring[i].across.tile != GW_NONE)
            mesh->open_sides.items[mesh->open_sides.count++] = first + i;
    }
    return GW_OK;
}

/* The tile whose faces may lie right of an edge: its own, unless it runs along the border. */
static uint32_t tile_across(const gw_mesh_frame *frame, uint32_t tile, gw_xz a, gw_xz b)
{
    const gw_xz_box box = gw_mesh_tile_box(frame, tile);
    const uint32_t x = tile % frame->tiles_x + (a.x == box.high.x && b.x == a.x) -
                       (a.x == box.low.x && b.x == a.x);
    const uint32_t z = tile / frame->tiles_x + (a.z == box.high.z && b.z == a.z) -
                       (a.z == box.low.z && b.z == a.z);
    return x < frame->tiles_x && z < frame->tiles_z ? z * frame->tiles_x + x : GW_NONE;
}

static double height_on_edge(const gw_tile *tile, uint32_t face, const gw_face_vertex *a,
                             const gw_face_vertex *b, gw_xz at)
{
    return gw_xz_equal(at, a->at)   ? (double)a->height
           : gw_xz_equal(at, b->at) ? (double)b->height
                                    : gw_face_height(tile, face, at);
}

/* Lists the contacts of the edge from a to b, from the last filed to the first. */
static gw_status find_contacts(gw_mesh *mesh, gw_face_ref face, const gw_face_vertex *a,
                               const gw_face_vertex *b, gw_message *why)
{
    mesh->contacts.count = 0;
    const uint32_t index = a->sealed ? GW_NONE : tile_across(&mesh->frame, face.tile, a->at, b->at);
    const gw_tile *other = index == GW_NONE ? NULL : mesh->tiles[index].tile;
    if (!other)
        return GW_OK;
    const gw_tile *own = mesh->tiles[face.tile].tile;
    gw_edge_walk walk = gw_edge_walk_against(other, a->at, b->at);
    for (const gw_filed_edge *edge; (edge = gw_edge_walk_next(&walk)) != NULL;) {
        /* It runs the other way, from d to c. */
        const gw_face_vertex *d = &other->made.vertices[edge->vertex];
        const gw_face_vertex *c =
            &other->made.vertices[gw_face_next(&other->made.faces[edge->face], edge->vertex)];
        if (gw_xz_cross(a->at, b->at, c->at) || gw_xz_cross(a->at, b->at, d->at))
            continue;
        gw_contact contact = {.from = gw_xz_dot(a->at, b->at, c->at) > 0 ? c->at : a->at,
                              .to = gw_xz_dot(b->at, a->at, d->at) > 0 ? d->at : b->at,
                              .face = {index, edge->face}};
        if (gw_xz_dot(a->at, b->at, contact.from) >= gw_xz_dot(a->at, b->at, contact.to))
            continue;
        for (int i = 0; i < 2; i++) {
            const gw_xz at = i ? contact.to : contact.from;
            const double step = fabs(height_on_edge(own, face.face, a, b, at) -
                                     height_on_edge(other, edge->face, c, d, at));
            contact.step = GW_MAX(contact.step, step);
        }
        if (contact.step > mesh->frame.join)
            continue;
        GW_TRY(GW_LIST_ROOM(mesh->contacts, 1, &mesh->map.allocator, why));
        mesh->contacts.items[mesh->contacts.count++] = contact;
    }
    return GW_OK;
}

/* Adds an edge to the ring, split at the ends of its contacts. Of contacts that overlap, as under a
 * low shelf, the one with the least step is kept. */
static gw_status add_edge(gw_mesh *mesh, gw_face_ref face, const gw_face_vertex *a,
                          const gw_face_vertex *b, gw_message *why)
{
    GW_TRY(find_contacts(mesh, face, a, b, why));
    const uint32_t count = mesh->contacts.count;
    const gw_contact *contacts = mesh->contacts.items;
    GW_TRY(GW_LIST_RESERVE(mesh->order, 2 * count, &mesh->map.allocator, why));
    GW_TRY(GW_LIST_ROOM(mesh->ring, 2 * count + 1, &mesh->map.allocator, why));
    gw_keyed *order = mesh->order.items;
    for (uint32_t i = 0; i < count; i++)
        order[count - 1 - i] = (gw_keyed){(uint64_t)gw_xz_dot(a->at, b->at, contacts[i].from), i};
    gw_sort_keyed(order, count);

    const gw_tile *tile = mesh->tiles[face.tile].tile;
    gw_side *last = &mesh->ring.items[mesh->ring.count];
    *last = (gw_side){.at = a->at, .height = a->height, .across = no_face};
    for (uint32_t i = 0; i < count;) {
        const gw_contact *best = &contacts[order[i++].item];
        for (; i < count && order[i].key < (uint64_t)gw_xz_dot(a->at, b->at, best->to); i++)
            if (contacts[order[i].item].step < best->step)
                best = &contacts[order[i].item];
        for (int end = 0; end < 2; end++) {
            const gw_xz at = end ? best->to : best->from;
            if (gw_xz_equal(at, b->at))
                break;
            if (!gw_xz_equal(at, last->at))
                *++last = (gw_side){.at = at, .height = (float)gw_face_height(tile, face.face, at)};
            last->across = end ? no_face : best->face;
        }
    }
    mesh->ring.count = (uint32_t)(last + 1 - mesh->ring.items);
    return GW_OK;
}

gw_status gw_mesh_derive_face(gw_mesh *mesh, gw_face_ref face, gw_message *why)
{
    GW_TRY(clear_face(mesh, face, why));
    const gw_faces *made = &mesh->tiles[face.tile].tile->made;
    const gw_face *f = &made->faces[face.face];
    mesh->ring.count = 0;
    for (uint32_t i = f->first; i < f->first + f->count; i++)
        GW_TRY(add_edge(mesh, face, &made->vertices[i], &made->vertices[gw_face_next(f, i)], why));
    bool carved = false;
    if (mesh->obstacles.root)
        GW_TRY(gw_mesh_carve(mesh, face, &carved, why));
    if (!carved)
        return add_polygon(mesh, face, f->area, mesh->ring.items, mesh->ring.count, why);
    const gw_carver *carver = mesh->obstacles.carver;
    for (uint32_t i = 0; i < carver->overlay.pieces.count; i++) {
        const gw_piece *piece = &carver->overlay.pieces.items[i];
        GW_TRY(add_polygon(mesh, face, piece->area, carver->sides.items + piece->first,
                           piece->count, why));
    }
    return GW_OK;
}

static uint64_t face_key(gw_face_ref face)
{
    return (uint64_t)face.tile << 32 | face.face;
}

static bool is_waiting(const gw_side *side)
{
    return side->polygon != GW_NONE && side->twin == GW_NONE && side->across.tile != GW_NONE;
}

/* Whether side `a` looks for a side such as `b`: of the face across or, if `loosely`, of any at its
 * height. */
static bool seeks(const gw_mesh *mesh, uint32_t a, uint32_t b, bool loosely)
{
    const gw_side *sides = mesh->sides.items;
    const gw_side *end = &sides[gw_side_next(mesh, a)];
    if (!is_waiting(&sides[a]) || !gw_xz_equal(end->at, sides[b].at))
        return false;
    return loosely
               ? fabs((double)end->height - (double)sides[b].height) <= mesh->frame.join
               : face_key(sides[a].across) == face_key(mesh->polygons.items[sides[b].polygon].face);
}

static void pair_sides(gw_mesh *mesh, bool loosely)
{
    gw_side *sides = mesh->sides.items;
    gw_keyed *order = mesh->order.items;
    uint32_t count = 0;
    /* Twins get equal keys. */
    for (uint32_t i = 0; i < mesh->open_sides.count; i++) {
        const uint32_t side = mesh->open_sides.items[i];
        if (!is_waiting(&sides[side]))
            continue;
        uint64_t from = gw_mix(gw_xz_key(sides[side].at));
        uint64_t to = gw_mix(gw_xz_key(gw_side_end(mesh, side)));
        if (!loosely) {
            from += face_key(mesh->polygons.items[sides[side].polygon].face);
            to += face_key(sides[side].across);
        }
        order[count++] = (gw_keyed){gw_mix(from) + gw_mix(to), side};
    }
    gw_sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = i + 1; j < count && order[j].key == order[i].key; j++) {
            const uint32_t a = order[i].item;
            const uint32_t b = order[j].item;
            if (seeks(mesh, a, b, loosely) && seeks(mesh, b, a, loosely)) {
                sides[a].twin = b;
                sides[b].twin = a;
            }
        }
}

/* Sets `corner` all round a side's vertex. */
static void mark_corner(gw_mesh *mesh, uint32_t side)
{
    gw_side *sides = mesh->sides.items;
    uint32_t wall = side;
    while (sides[wall].twin != GW_NONE && (wall = gw_side_next(mesh, sides[wall].twin)) != side) {
    }
    const gw_xz at = sides[side].at;
    const gw_xz ahead = gw_side_end(mesh, wall);
    bool reflex = false;
    for (int pass = 0; pass < 2; pass++) {
        uint32_t spoke = wall;
        do {
            const gw_side *before = &sides[gw_side_before(mesh, spoke)];
            const int64_t turn = gw_xz_cross(at, ahead, before->at);
            reflex |= turn < 0 || (turn == 0 && gw_xz_dot(at, ahead, before->at) > 0);
            sides[spoke].corner = reflex && sides[wall].twin == GW_NONE ? wall : GW_NONE;
            spoke = before->twin;
        } while (spoke != GW_NONE && spoke != wall);
    }
}

gw_status gw_mesh_join_polygons(gw_mesh *mesh, gw_message *why)
{
    GW_TRY(GW_LIST_RESERVE(mesh->order, 2 * (uint64_t)mesh->open_sides.count, &mesh->map.allocator,
                           why));
    pair_sides(mesh, false);
    /* Where carving rounds a face's thin tip away, the faces on either side of it meet. */
    if (mesh->obstacles.root)
        pair_sides(mesh, true);

    const gw_side *sides = mesh->sides.items;
    for (uint32_t i = 0; i < mesh->new_polygons.count; i++) {
        const gw_polygon *polygon = &mesh->polygons.items[mesh->new_polygons.items[i]];
        for (uint32_t side = polygon->first; side < polygon->first + polygon->count; side++)
            if (sides[side].corner == UNKNOWN_CORNER)
                mark_corner(mesh, side);
    }
    return GW_OK;
}
