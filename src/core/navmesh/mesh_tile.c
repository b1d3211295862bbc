#include "core/navmesh/mesh_tile.h"

#include "core/base/bits.h"
#include "core/base/message.h"
#include "godwit/mesh.h"

#include <math.h>

/* Bins are as small as these allow, so long thin faces cost no more memory than others. */
#define BINS_PER_FACE 2
#define ENTRIES_PER_FACE 16

bool gw_face_is_convex(const gw_face_vertex *vertices, const gw_face *face)
{
    uint32_t laps = 0;
    for (uint32_t i = face->first; i < face->first + face->count; i++) {
        const uint32_t j = gw_face_next(face, i);
        const gw_xz a = vertices[i].at;
        const gw_xz b = vertices[j].at;
        const gw_xz c = vertices[gw_face_next(face, j)].at;
        const int64_t turn = gw_xz_cross(a, b, c);
        if (turn < 0 || (turn == 0 && gw_xz_dot(b, a, c) >= 0))
            return false;
        laps += gw_xz_key(b) < gw_xz_key(a) && gw_xz_key(b) < gw_xz_key(c);
    }
    return laps == 1;
}

static gw_status check_faces(const gw_faces *faces, gw_xz_box bounds, gw_message *why)
{
    if (faces->count > GW_MESH_MAX_POLYGONS)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED, "there are %u polygons; the limit is %u",
                       faces->count, GW_MESH_MAX_POLYGONS);
    for (uint32_t i = 0; i < faces->vertex_count; i++) {
        const gw_face_vertex *vertex = &faces->vertices[i];
        if (!gw_box_holds(bounds, vertex->at) ||
            !(fabs((double)vertex->height) <= 4 * GW_MESH_MAX_COORDINATE) || vertex->sealed > 1)
            return GW_FAIL(why, GW_BAD_FORMAT, "vertex %u lies outside its tile, or is damaged", i);
    }
    uint64_t vertices = 0;
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < faces->count; i++) {
        const gw_face *face = &faces->faces[i];
        const bool in_order = face->first >= vertices && face->first_triangle == triangles;
        vertices = (uint64_t)face->first + face->count;
        triangles += face->triangle_count;
        if (!in_order || vertices > faces->vertex_count || triangles > faces->triangle_count ||
            !face->area || face->area >= GW_TERRAINS)
            return GW_FAIL(why, GW_BAD_FORMAT, "polygon %u is damaged", i);
        if (!gw_face_is_convex(faces->vertices, face))
            return GW_FAIL(why, GW_BAD_FORMAT, "polygon %u is not convex", i);
    }
    for (size_t i = 0; i < (size_t)faces->triangle_count * 3; i++)
        if (faces->triangles[i] >= faces->vertex_count)
            return GW_FAIL(why, GW_BAD_FORMAT, "a triangle of heights is damaged");
    return GW_OK;
}

static gw_xz_box box_of(const gw_faces *faces, uint32_t face)
{
    const gw_face_vertex *vertices = faces->vertices + faces->faces[face].first;
    gw_xz_box box = {vertices->at, vertices->at};
    for (uint32_t i = 1; i < faces->faces[face].count; i++)
        box = gw_xz_box_with(box, vertices[i].at);
    return box;
}

static gw_xz bin_at(const gw_tile *tile, gw_xz at)
{
    const gw_xz_box all = tile->box;
    return (gw_xz){(GW_MIN(GW_MAX(at.x, all.low.x), all.high.x) - all.low.x) >> tile->shift,
                   (GW_MIN(GW_MAX(at.z, all.low.z), all.high.z) - all.low.z) >> tile->shift};
}

static gw_xz_box bins_of(const gw_tile *tile, gw_xz_box box)
{
    return (gw_xz_box){bin_at(tile, box.low), bin_at(tile, box.high)};
}

static uint64_t count_bins(gw_xz_box bins)
{
    return (uint64_t)(bins.high.x - bins.low.x + 1) * (uint64_t)(bins.high.z - bins.low.z + 1);
}

/* Returns how many entries the bins will hold. */
static uint64_t choose_bins(gw_tile *tile, const gw_faces *faces)
{
    tile->box = box_of(faces, 0);
    for (uint32_t face = 1; face < faces->count; face++)
        tile->box = gw_box_union(tile->box, box_of(faces, face));
    for (tile->shift = 0;; tile->shift++) {
        const gw_xz_box all = bins_of(tile, tile->box);
        if (count_bins(all) > (uint64_t)faces->count * BINS_PER_FACE + 2)
            continue;
        uint64_t entries = 0;
        for (uint32_t face = 0; face < faces->count; face++)
            entries += count_bins(bins_of(tile, box_of(faces, face)));
        tile->bins_x = (uint32_t)all.high.x + 1;
        tile->bins_z = (uint32_t)all.high.z + 1;
        if (entries <= (uint64_t)faces->count * ENTRIES_PER_FACE)
            return entries;
    }
}

/* A counting sort. The second pass fills each bin from its end. */
static void fill_bins(gw_tile *tile)
{
    const uint32_t count = tile->bins_x * tile->bins_z;
    memset(tile->bin_starts, 0, (count + 1) * sizeof *tile->bin_starts);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t face = tile->made.count; face-- > 0;) {
            const gw_xz_box bins = bins_of(tile, tile->state[face].box);
            for (int32_t z = bins.low.z; z <= bins.high.z; z++)
                for (int32_t x = bins.low.x; x <= bins.high.x; x++) {
                    uint32_t *start = &tile->bin_starts[(uint32_t)z * tile->bins_x + (uint32_t)x];
                    if (pass)
                        tile->binned[--*start] = face;
                    else
                        ++*start;
                }
        }
        for (uint32_t bin = 0; !pass && bin < count; bin++)
            tile->bin_starts[bin + 1] += tile->bin_starts[bin];
    }
}

/* A hash of the directed line, in the high half. Equal fractions round to equal doubles, so the
 * slope is the same from any two of its points; the offset is exact by way of a remainder. */
static uint64_t line_key(gw_xz a, gw_xz b)
{
    const int64_t dx = b.x - a.x;
    const int64_t dz = b.z - a.z;
    if (!dx)
        return gw_mix((uint64_t)a.x * 2 + (dz > 0)) << 32;
    const int64_t numerator = a.z * dx - a.x * dz; /* the line meets x = 0 at this over dx */
    const int64_t whole = numerator / dx;
    const double parts[2] = {(double)dz / (double)dx + 2,
                             (double)(numerator % dx) / (double)dx + 2};
    uint64_t bits[2];
    memcpy(bits, parts, sizeof bits);
    return gw_mix(gw_mix(gw_mix(bits[0] + (dx > 0)) + bits[1]) + (uint64_t)whole) << 32;
}

/* Where an edge begins and ends along its line. */
static void extent(gw_xz a, gw_xz b, int32_t *low, int32_t *high)
{
    *low = a.x != b.x ? GW_MIN(a.x, b.x) : GW_MIN(a.z, b.z);
    *high = a.x != b.x ? GW_MAX(a.x, b.x) : GW_MAX(a.z, b.z);
}

const gw_filed_edge *gw_edge_walk_next(gw_edge_walk *walk)
{
    while (walk->next != GW_NONE && walk->edges[walk->next].key >= walk->line) {
        const gw_filed_edge *edge = &walk->edges[walk->next];
        if (edge->end > walk->low) {
            walk->next--;
            return edge;
        }
        walk->next = edge->longer;
    }
    return NULL;
}

/* The edges before one that reach past a place on its line. */
static gw_edge_walk walk_before(const gw_tile *tile, uint32_t edge, int32_t place)
{
    return (gw_edge_walk){tile->edges, tile->edges[edge].key >> 32 << 32, place, edge - 1};
}

/* `order` has room for two entries an edge, and `unsorted` for one. */
static gw_status file_edges(gw_tile *tile, gw_keyed *order, gw_filed_edge *unsorted,
                            gw_message *why)
{
    const gw_face_vertex *vertices = tile->made.vertices;
    uint32_t count = 0;
    for (uint32_t i = 0; i < tile->made.count; i++) {
        const gw_face *face = &tile->made.faces[i];
        for (uint32_t vertex = face->first; vertex < face->first + face->count; vertex++) {
            if (vertices[vertex].sealed)
                continue;
            const gw_xz a = vertices[vertex].at;
            const gw_xz b = vertices[gw_face_next(face, vertex)].at;
            int32_t low;
            int32_t high;
            extent(a, b, &low, &high);
            unsorted[count] =
                (gw_filed_edge){line_key(a, b) | (uint32_t)low, high, GW_NONE, i, vertex};
            order[count] = (gw_keyed){unsorted[count].key, count};
            count++;
        }
    }
    gw_sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++) {
        gw_filed_edge *edge = &tile->edges[i];
        *edge = unsorted[order[i].item];
        gw_edge_walk walk = walk_before(tile, i, edge->end);
        const gw_filed_edge *longer = gw_edge_walk_next(&walk);
        edge->longer = longer ? (uint32_t)(longer - tile->edges) : GW_NONE;

        /* Joining compares each with all those across from it. */
        walk = walk_before(tile, i, (int32_t)(edge->key & INT32_MAX));
        for (uint32_t floors = 1; gw_edge_walk_next(&walk);)
            if (++floors > GW_MESH_MAX_FLOORS)
                return GW_FAIL(why, GW_LIMIT_EXCEEDED,
                               "the edges of more than %d floors lie exactly over each other",
                               GW_MESH_MAX_FLOORS);
    }
    return GW_OK;
}

gw_edge_walk gw_edge_walk_against(const gw_tile *tile, gw_xz a, gw_xz b)
{
    int32_t low;
    int32_t high;
    extent(a, b, &low, &high);
    const uint64_t line = line_key(b, a);
    uint32_t at = 0;
    for (uint32_t left = tile->edge_count; left;) {
        const uint32_t half = left / 2;
        const bool before = tile->edges[at + half].key < (line | (uint32_t)high);
        at += before ? half + 1 : 0;
        left = before ? left - half - 1 : half;
    }
    return (gw_edge_walk){tile->edges, line, low, at - 1};
}

static uint64_t hash_words(uint64_t hash, const void *words, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = gw_mix(hash + word + 1);
    }
    return hash;
}

/* With no base, it only adds up the bytes. */
static const void *place_copy(gw_tile *tile, gw_bump *bump, const void *from, uint64_t count,
                              size_t size)
{
    void *copy = gw_bump_alloc(bump, count, size);
    if (copy && count) {
        memcpy(copy, from, (size_t)count * size);
        tile->fingerprint = hash_words(tile->fingerprint + count, copy, (size_t)count * size);
    }
    return copy;
}

static void lay_out(gw_tile *tile, const gw_faces *faces, uint64_t entries, gw_bump *bump)
{
    gw_bump_alloc(bump, 1, sizeof *tile);
    tile->made = *faces;
    tile->made.faces = place_copy(tile, bump, faces->faces, faces->count, sizeof(gw_face));
    tile->made.vertices =
        place_copy(tile, bump, faces->vertices, faces->vertex_count, sizeof(gw_face_vertex));
    tile->made.triangles =
        place_copy(tile, bump, faces->triangles, faces->triangle_count, 3 * sizeof(uint32_t));
    tile->state = gw_bump_alloc(bump, faces->count, sizeof *tile->state);
    tile->bin_starts = gw_bump_alloc(bump, tile->bins_x * tile->bins_z + 1, sizeof(uint32_t));
    tile->binned = gw_bump_alloc(bump, entries, sizeof *tile->binned);
    tile->edges = gw_bump_alloc(bump, tile->edge_count, sizeof *tile->edges);
    tile->bytes = bump->bytes;
}

gw_status gw_tile_make(const gw_allocator *allocator, const gw_faces *faces, gw_xz_box bounds,
                       gw_tile **tile, gw_message *why)
{
    *tile = NULL;
    GW_TRY(check_faces(faces, bounds, why));
    if (!faces->count)
        return GW_OK;
    gw_tile blank = {0};
    const uint64_t entries = choose_bins(&blank, faces);
    for (const gw_face *face = faces->faces; face < faces->faces + faces->count; face++)
        for (uint32_t i = 0; i < face->count; i++)
            blank.edge_count += !faces->vertices[face->first + i].sealed;
    lay_out(&blank, faces, entries, &(gw_bump){0});

    gw_tile *made = gw_allocate(allocator, blank.bytes);
    const uint64_t edges = blank.edge_count;
    gw_keyed *order = gw_allocate(allocator, edges * (2 * sizeof *order + sizeof(gw_filed_edge)));
    if (!made || !order) {
        gw_release(allocator, made);
        gw_release(allocator, order);
        return gw_out_of_memory(why, blank.bytes, "a tile");
    }
    *made = blank;
    lay_out(made, faces, entries, &(gw_bump){.base = (unsigned char *)made});
    for (uint32_t face = 0; face < faces->count; face++)
        made->state[face] = (gw_face_state){box_of(faces, face), GW_NONE, 1,
                                            face + 1 < faces->count ? face + 1 : GW_NONE};
    fill_bins(made);
    const gw_status status =
        file_edges(made, order, (gw_filed_edge *)(void *)(order + 2 * edges), why);
    gw_release(allocator, order);
    if (status == GW_OK)
        *tile = made;
    else
        gw_release(allocator, made);
    return status;
}

/* The first of a face's triangles that holds a place, or 0. A hill may have hundreds. */
static uint32_t first_holder(const gw_faces *made, const gw_face *face, gw_xz at)
{
    const uint32_t *three = made->triangles + (size_t)3 * face->first_triangle;
    for (uint32_t i = 0; i < face->triangle_count; i++, three += 3) {
        const gw_xz a = made->vertices[three[0]].at;
        const gw_xz b = made->vertices[three[1]].at;
        const gw_xz c = made->vertices[three[2]].at;
        if ((gw_xz_cross(a, b, at) | gw_xz_cross(b, c, at) | gw_xz_cross(c, a, at)) >= 0 &&
            gw_xz_cross(a, b, c) > 0)
            return i;
    }
    return 0;
}

double gw_face_height(const gw_tile *tile, uint32_t face, gw_xz at)
{
    const gw_faces *made = &tile->made;
    const gw_face *f = &made->faces[face];
    double height = (double)made->vertices[f->first].height;
    double least_outside = INFINITY;
    const uint32_t count = f->triangle_count ? f->triangle_count : f->count - 2;
    for (uint32_t i = f->triangle_count ? first_holder(made, f, at) : 0; i < count; i++) {
        const uint32_t fan[3] = {f->first, f->first + i + 1, f->first + i + 2};
        const uint32_t *three =
            f->triangle_count ? made->triangles + (size_t)3 * (f->first_triangle + i) : fan;
        const gw_face_vertex *v[3] = {&made->vertices[three[0]], &made->vertices[three[1]],
                                      &made->vertices[three[2]]};
        if (gw_xz_cross(v[0]->at, v[1]->at, v[2]->at) <= 0)
            continue;
        double outside = 0; /* squared */
        double total = 0;
        double rise = 0;
        for (int k = 0; k < 3; k++) {
            const gw_xz a = v[(k + 1) % 3]->at;
            const gw_xz b = v[(k + 2) % 3]->at;
            const double weight = (double)gw_xz_cross(a, b, at);
            if (weight < 0) {
                const double beyond = weight * weight / (double)gw_xz_squared_distance(a, b);
                outside = GW_MAX(outside, beyond);
            } else {
                total += weight;
                rise += weight * ((double)v[k]->height - (double)v[0]->height);
            }
        }
        if (outside < least_outside) {
            least_outside = outside;
            height = (double)v[0]->height + rise / total;
            if (outside == 0)
                break;
        }
    }
    return height;
}

gw_tile_walk gw_tile_walk_begin(const gw_tile *tile, gw_xz_box box)
{
    gw_tile_walk walk = {.tile = tile, .box = box};
    if (tile && gw_xz_boxes_meet(tile->box, box)) {
        walk.bins = bins_of(tile, box);
        walk.bin = (gw_xz){walk.bins.low.x - 1, walk.bins.low.z};
    }
    return walk;
}

uint32_t gw_tile_walk_next(gw_tile_walk *walk)
{
    const gw_tile *tile = walk->tile;
    for (;;) {
        while (walk->next < walk->end) {
            const uint32_t face = tile->binned[walk->next++];
            const gw_xz_box box = tile->state[face].box;
            if (!gw_xz_boxes_meet(box, walk->box))
                continue;
            /* It is given in the first of the bins that both boxes meet. */
            if (gw_xz_equal(bin_at(tile, gw_box_within(box, walk->box).low), walk->bin))
                return face;
        }
        if (gw_xz_equal(walk->bin, walk->bins.high))
            return GW_NONE;
        if (walk->bin.x++ == walk->bins.high.x)
            walk->bin = (gw_xz){walk->bins.low.x, walk->bin.z + 1};
        const uint32_t bin = (uint32_t)walk->bin.z * tile->bins_x + (uint32_t)walk->bin.x;
        walk->next = tile->bin_starts[bin];
        walk->end = tile->bin_starts[bin + 1];
    }
}
