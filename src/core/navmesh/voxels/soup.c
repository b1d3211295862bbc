/* Cuts a level's faces into triangles, and lists those by tile. */
#include "core/navmesh/voxels/soup.h"

#include <math.h>

typedef struct corner {
    gw_vec3 at;
    uint32_t before, next;
} corner;

typedef struct reader {
    gw_soup *soup;
    const gw_mesh_frame *frame;
    const gw_allocator *allocator;
    gw_message *why;
    gw_xz_box cells; /* that matter */
    double covered;  /* columns, about */
    double highest;  /* above or below the world's low corner */
    GW_LIST(corner) ring;
} reader;

gw_status gw_level_too_large(const gw_checked_geometry *level, gw_message *why)
{
    const size_t count = level->given.index_count;
    gw_vec3 mean = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        const gw_vec3 p = gw_geometry_vertex(level, i);
        mean = (gw_vec3){mean.x + p.x / (double)count, mean.y + p.y / (double)count,
                         mean.z + p.z / (double)count};
    }
    gw_vec3 furthest = mean;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const gw_vec3 p = gw_geometry_vertex(level, i);
        const double off = fabs(p.x - mean.x) + fabs(p.y - mean.y) + fabs(p.z - mean.z);
        furthest = off > most ? p : furthest;
        most = GW_MAX(most, off);
    }
    const gw_message limit = *why;
    return GW_FAIL(why, GW_LIMIT_EXCEEDED,
                   "%.110s. Is the level in centimetres and the settings in metres, or has its "
                   "vertex at (%g, %g, %g) strayed?",
                   limit.text, furthest.x, furthest.y, furthest.z);
}

/* Twice the triangle's area long. */
static gw_vec3 normal_of(gw_vec3 a, gw_vec3 b, gw_vec3 c)
{
    const gw_vec3 u = {b.x - a.x, b.y - a.y, b.z - a.z};
    const gw_vec3 v = {c.x - a.x, c.y - a.y, c.z - a.z};
    return (gw_vec3){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

/* Rounded, so that what is meant to lie on a cell's side does. */
static double in_cells(double length, double cell)
{
    const double rounder = 0x1.8p52 / (1 << GW_CELL_BITS);
    return (length / cell + rounder) - rounder;
}

static void add_half(gw_vec3 *sum, gw_vec3 v)
{
    *sum = (gw_vec3){sum->x + v.x / 2, sum->y + v.y / 2, sum->z + v.z / 2};
}

static gw_status add_triangle(reader *r, gw_vec3 a, gw_vec3 b, gw_vec3 c, uint32_t area)
{
    const gw_mesh_frame *frame = r->frame;
    gw_soup *soup = r->soup;
    const gw_vec3 n = normal_of(a, b, c);
    const double squared = n.x * n.x + n.y * n.y + n.z * n.z;
    if (squared == 0)
        return GW_OK;
    gw_soup_triangle t = {.area = GW_NO_GROUND};
    gw_vec3 *p = t.points;
    const gw_vec3 given[3] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        const gw_vec3 point = {in_cells(given[i].x - frame->low.x, frame->cell),
                               given[i].y - frame->low.y,
                               in_cells(given[i].z - frame->low.z, frame->cell)};
        gw_insert_by_z(p, i, point);
    }
    gw_ring_cells(p, 3, &t.cells.low.x, &t.cells.high.x);
    t.cells.low.z = gw_cell_at(p[0].z);
    t.cells.high.z = gw_last_cell(t.cells.low.z, p[2].z);
    if (!gw_xz_boxes_meet(t.cells, r->cells))
        return GW_OK;

    if (n.y > 0 && n.y * n.y >= soup->rules->least_upright * squared) {
        t.area = area;
        t.rise_x = (float)(-n.x / n.y * frame->cell);
        t.rise_z = (float)(-n.z / n.y * frame->cell);
    }
    add_half(&soup->facing, n);
    add_half(&soup->shadows, (gw_vec3){fabs(n.x), fabs(n.y), fabs(n.z)});
    soup->surface += sqrt(squared) / 2;
    soup->volume += n.y * (p[0].y + p[1].y + p[2].y) / 6;
    const gw_xz_box box = gw_box_within(t.cells, r->cells);
    const double width = box.high.x - box.low.x + 1;
    const double depth = box.high.z - box.low.z + 1;
    r->covered +=
        GW_MIN(width * depth, fabs(n.y) / (2 * frame->cell * frame->cell) + width + depth);
    for (int i = 0; i < 3; i++)
        r->highest = GW_MAX(r->highest, fabs(p[i].y));
    GW_TRY(GW_LIST_ROOM(soup->triangles, 1, r->allocator, r->why));
    soup->triangles.items[soup->triangles.count++] = t;
    return GW_OK;
}

/* Above 0 if the three run the way that the face does. */
static double turn(gw_vec3 normal, gw_vec3 a, gw_vec3 b, gw_vec3 c)
{
    const gw_vec3 n = normal_of(a, b, c);
    return n.x * normal.x + n.y * normal.y + n.z * normal.z;
}

static bool is_same(gw_vec3 a, gw_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_ear(const corner *ring, const corner *tip, gw_vec3 normal)
{
    const gw_vec3 a = ring[tip->before].at;
    const gw_vec3 b = tip->at;
    const gw_vec3 c = ring[tip->next].at;
    const double bend = turn(normal, a, b, c);
    for (uint32_t i = ring[tip->next].next; bend > 0 && i != tip->before; i = ring[i].next) {
        const gw_vec3 p = ring[i].at;
        if (!is_same(p, a) && !is_same(p, b) && !is_same(p, c) && turn(normal, a, b, p) >= 0 &&
            turn(normal, b, c, p) >= 0 && turn(normal, c, a, p) >= 0)
            return false;
    }
    return bend >= 0;
}

/* A concave face loses ears (Meisters 1975). What has none, and a convex face, is a fan. */
static gw_status add_face(reader *r, uint32_t count, uint32_t area)
{
    corner *ring = r->ring.items;
    gw_vec3 normal = {0, 0, 0};
    for (uint32_t i = 2; count > 3 && i < count; i++) {
        const gw_vec3 n = normal_of(ring->at, ring[i - 1].at, ring[i].at);
        normal = (gw_vec3){normal.x + n.x, normal.y + n.y, normal.z + n.z};
    }
    bool fans = true;
    for (uint32_t i = 2; count > 3 && i < count; i++)
        fans &= turn(normal, ring->at, ring[i - 1].at, ring[i].at) >= 0;
    if (!fans && count > GW_MESH_MAX_FACE_VERTICES)
        return GW_FAIL(r->why, GW_LIMIT_EXCEEDED, "a concave face has %u vertices; the limit is %u",
                       count, GW_MESH_MAX_FACE_VERTICES);
    const corner *tip = ring;
    for (uint32_t refused = 0; !fans && count > 3 && refused++ < count;) {
        if (!is_ear(ring, tip, normal)) {
            tip = &ring[tip->next];
            continue;
        }
        GW_TRY(add_triangle(r, ring[tip->before].at, tip->at, ring[tip->next].at, area));
        ring[tip->before].next = tip->next;
        ring[tip->next].before = tip->before;
        tip = &ring[tip->before];
        count--;
        refused = 0;
    }
    for (const corner *b = &ring[tip->next]; &ring[b->next] != tip; b = &ring[b->next])
        GW_TRY(add_triangle(r, tip->at, b->at, ring[b->next].at, area));
    return GW_OK;
}

static gw_status read_faces(reader *r, const gw_checked_geometry *level)
{
    /* Of a large level, little may bear on these tiles. */
    GW_TRY(GW_LIST_RESERVE(r->soup->triangles, GW_MIN(level->given.face_count, 16384), r->allocator,
                           r->why));
    size_t index = 0;
    for (size_t face = 0; face < level->given.face_count; face++) {
        const uint32_t count = gw_geometry_face_size(level, face);
        GW_TRY(GW_LIST_RESERVE(r->ring, count, r->allocator, r->why));
        for (uint32_t i = 0; i < count; i++)
            r->ring.items[i] = (corner){gw_geometry_vertex(level, index++), (i ? i : count) - 1,
                                        i + 1 < count ? i + 1 : 0};
        if (count >= 3)
            GW_TRY(add_face(r, count, gw_geometry_area(level, face)));
    }
    if (r->covered > GW_MESH_MAX_CELLS)
        gw_say(r->why, "the faces cover %.3g cells of %g; the limit for one call is %d", r->covered,
               r->frame->cell, GW_MESH_MAX_CELLS);
    else if (r->highest > GW_MESH_MAX_SIDE_CELLS * r->frame->cell_height)
        gw_say(r->why, "the level is %g high; the limit is %d times the cell's height of %g",
               r->highest, GW_MESH_MAX_SIDE_CELLS, r->frame->cell_height);
    else
        return GW_OK;
    return gw_level_too_large(level, r->why);
}

/* Counts a triangle in each of its tiles or, once there are lists, fills those from their ends. */
static void list_triangle(gw_soup *soup, uint32_t index)
{
    const gw_voxel_rules *rules = soup->rules;
    const gw_soup_triangle *triangle = &soup->triangles.items[index];
    const int32_t margin = rules->margin + 1;
    const gw_xz_box tiles =
        gw_box_within(gw_tiles_of_cells(rules, gw_box_grown(triangle->cells, margin)), soup->tiles);
    for (int32_t z = tiles.low.z; z <= tiles.high.z; z++) {
        gw_xz_box row = tiles;
        if (tiles.high.x - tiles.low.x > 1) {
            gw_vec3 ring[5];
            const uint32_t count = gw_soup_slice(triangle, z * rules->tile_cells - margin,
                                                 (z + 1) * rules->tile_cells + margin, ring);
            gw_ring_cells(ring, count, &row.low.x, &row.high.x);
            row = gw_box_within(gw_tiles_of_cells(rules, gw_box_grown(row, margin + 1)), tiles);
        }
        for (int32_t x = row.low.x; x <= row.high.x; x++) {
            uint32_t *start = soup->starts + (gw_soup_list(soup, (gw_xz){x, z}) - soup->starts);
            if (soup->listed)
                soup->listed[--*start] = index;
            else
                ++*start;
        }
    }
}

static gw_status list_triangles(gw_soup *soup, const gw_allocator *allocator, gw_message *why)
{
    const size_t tiles = (size_t)(soup->tiles.high.x - soup->tiles.low.x + 1) *
                         (size_t)(soup->tiles.high.z - soup->tiles.low.z + 1);
    const size_t bytes = (tiles + 1) * sizeof *soup->starts;
    soup->starts = gw_allocate(allocator, bytes);
    if (!soup->starts)
        return gw_out_of_memory(why, bytes, "the tiles' triangles");
    memset(soup->starts, 0, bytes);
    for (uint32_t i = 0; i < soup->triangles.count; i++)
        list_triangle(soup, i);
    uint64_t total = 0;
    for (size_t i = 0; i <= tiles; i++) {
        total += soup->starts[i];
        soup->starts[i] = (uint32_t)total;
    }
    soup->listed =
        total <= UINT32_MAX ? gw_allocate(allocator, total * sizeof *soup->listed) : NULL;
    if (!soup->listed)
        return gw_out_of_memory(why, total * sizeof *soup->listed, "the tiles' triangles");
    for (uint32_t i = soup->triangles.count; i-- > 0;)
        list_triangle(soup, i);
    return GW_OK;
}

gw_status gw_soup_make(gw_soup *soup, const gw_mesh_frame *frame, const gw_voxel_rules *rules,
                       const gw_checked_geometry *level, gw_xz_box tiles,
                       const gw_allocator *allocator, gw_message *why)
{
    const gw_xz_box own = gw_cells_of_tiles(rules, tiles);
    *soup = (gw_soup){.rules = rules,
                      .tiles = gw_tiles_of_cells(rules, gw_box_grown(own, rules->island_side))};
    reader r = {.soup = soup,
                .frame = frame,
                .allocator = allocator,
                .why = why,
                .cells = gw_box_within(gw_box_grown(own, gw_voxel_reach(rules)), rules->world)};
    const gw_status status = read_faces(&r, level);
    gw_release(allocator, r.ring.items);
    GW_TRY(status);
    return list_triangles(soup, allocator, why);
}

void gw_soup_release(gw_soup *soup, const gw_allocator *allocator)
{
    GW_RELEASE_ALL(allocator, soup->triangles.items, soup->starts, soup->listed);
}
