#include "core/navmesh/weld.h"

#include <math.h>

/* Two to four units in the last place of a float. */
#define FLOAT_ERROR 0x1p-22
/* Lattice rounding alone may part a vertex and an edge by 1.5. */
#define LEAST_TOLERANCE 2
/* Far from the origin, exact floats may be as close as their error, so the tolerance is no more
 * than this share of the mean edge. */
#define MOST_OF_AN_EDGE (1.0 / 64)

gw_status gw_face_list_close(gw_face_list *list, uint32_t area, gw_memory memory)
{
    const gw_face last =
        list->faces.count ? list->faces.items[list->faces.count - 1] : (gw_face){0};
    const uint32_t first = last.first + last.count;
    return GW_APPEND(
        memory, list->faces,
        (gw_face){.first = first, .count = list->vertices.count - first, .area = area});
}

void gw_face_list_release(gw_face_list *list, const gw_allocator *allocator)
{
    GW_RELEASE_ALL(allocator, list->faces.items, list->vertices.items, list->triangles.items);
    *list = (gw_face_list){0};
}

gw_status gw_face_list_to_mesh(const gw_face_list *list, const gw_mesh_frame *frame,
                               const uint32_t *costs, gw_memory memory, gw_map **map)
{
    const gw_faces faces = gw_faces_of(list);
    gw_mesh *mesh;
    GW_TRY(gw_mesh_start(memory.allocator, frame, costs, &mesh, memory.why));
    gw_tile *tile;
    const gw_status status =
        gw_tile_make(memory.allocator, &faces, gw_mesh_tile_box(frame, 0), &tile, memory.why);
    if (status == GW_OK)
        gw_mesh_put_tile(mesh, 0, tile);
    return gw_mesh_finish(mesh, status, map, memory.why);
}

static bool has_six_decimals(double number)
{
    return floor(number * 1e6 + 0.5) / 1e6 == number;
}

int32_t gw_weld_tolerance(const gw_mesh_frame *frame, const gw_checked_geometry *geometry)
{
    bool floats = true; /* even if they are given as doubles */
    bool text = true;
    double largest = 0;
    double length = 0;
    size_t index = 0;
    for (size_t face = 0; face < geometry->given.face_count; face++) {
        const uint32_t count = gw_geometry_face_size(geometry, face);
        for (uint32_t i = 0; i < count; i++) {
            const gw_vec3 a = gw_geometry_vertex(geometry, index + i);
            const gw_vec3 b = gw_geometry_vertex(geometry, index + (i + 1 < count ? i + 1 : 0));
            floats &= (double)(float)a.x == a.x && (double)(float)a.z == a.z;
            text &= has_six_decimals(a.x) && has_six_decimals(a.z);
            largest = GW_MAX(largest, GW_MAX(fabs(a.x), fabs(a.z)));
            length += GW_MAX(fabs(b.x - a.x), fabs(b.z - a.z));
        }
        index += count;
    }
    const double side =
        GW_MAX(geometry->high.x - geometry->low.x, geometry->high.z - geometry->low.z);
    const double binary = FLOAT_ERROR * GW_MAX(side, floats ? largest : largest * 0x1p-29);
    const double error = GW_MAX(binary, text ? GW_TEXT_ROUNDING : 0);
    const double most = MOST_OF_AN_EDGE * length / (double)GW_MAX(index, 1);
    return (int32_t)GW_MAX(GW_MIN(error, most) / frame->unit, LEAST_TOLERANCE);
}

typedef struct welder {
    gw_memory memory;
    int32_t tolerance;
    gw_face_list given;
    gw_points points;
    GW_LIST(uint32_t) leaders; /* for each point, the one that it becomes */
} welder;

static gw_status read_faces(welder *w, const gw_mesh_frame *frame,
                            const gw_checked_geometry *geometry)
{
    const uint8_t *walls = geometry->given.walls;
    GW_TRY(GW_RESERVE(w->memory, w->given.vertices, geometry->given.index_count));
    GW_TRY(GW_RESERVE(w->memory, w->points.at, geometry->given.index_count));
    size_t index = 0;
    for (size_t face = 0; face < geometry->given.face_count; face++) {
        const uint32_t area = gw_geometry_area(geometry, face);
        const size_t end = index + gw_geometry_face_size(geometry, face);
        /* Among outlines a face of area 0 is a hole, but among polygons it is nothing. */
        for (; index < end && (area || geometry->axes == 2); index++) {
            const gw_vec3 p = gw_geometry_vertex(geometry, index);
            const gw_xz at = gw_mesh_to_lattice(frame, p.x, p.z);
            GW_TRY(GW_APPEND(w->memory, w->points.at, at));
            GW_TRY(GW_APPEND(
                w->memory, w->given.vertices,
                (gw_face_vertex){at, (float)(p.y - frame->low.y), walls && walls[index]}));
        }
        index = end;
        GW_TRY(gw_face_list_close(&w->given, area, w->memory));
    }
    return gw_points_index(&w->points, w->memory);
}

/* Each point that is left leads those about it, so none moves further than the tolerance. */
static gw_status gather(welder *w)
{
    gw_points *points = &w->points;
    GW_TRY(GW_RESERVE(w->memory, w->leaders, points->at.count));
    uint32_t *leaders = w->leaders.items;
    for (uint32_t i = 0; i < points->at.count; i++)
        leaders[i] = GW_NONE;
    for (uint32_t i = 0; i < points->at.count; i++) {
        if (leaders[i] != GW_NONE)
            continue;
        const gw_xz at = points->at.items[i];
        GW_TRY(gw_points_near(points, at, at, w->tolerance, w->memory));
        for (uint32_t k = 0; k < points->near.count; k++)
            leaders[points->near.items[k].item] = GW_MIN(leaders[points->near.items[k].item], i);
    }
    for (uint32_t i = 0; i < w->given.vertices.count; i++) {
        gw_xz *at = &w->given.vertices.items[i].at;
        *at = points->at.items[leaders[gw_points_find(points, *at)]];
    }
    return GW_OK;
}

/* Adds an edge's start, and the vertices that it bends to. */
static gw_status add_edge(welder *w, gw_face_vertex a, gw_face_vertex b, gw_face_list *welded)
{
    gw_points *points = &w->points;
    GW_TRY(GW_APPEND(w->memory, welded->vertices, a));
    GW_TRY(gw_points_near(points, a.at, b.at, w->tolerance, w->memory));
    GW_TRY(GW_RESERVE(w->memory, points->near, 2 * (uint64_t)points->near.count));
    const int64_t squared = gw_xz_squared_distance(a.at, b.at);
    gw_keyed *stops = points->near.items;
    uint32_t count = 0;
    bool bends = false;
    for (uint32_t i = 0; i < points->near.count; i++) {
        const uint32_t point = stops[i].item;
        const int64_t along = gw_xz_dot(a.at, b.at, points->at.items[point]);
        if (w->leaders.items[point] != point || along <= 0 || along >= squared)
            continue;
        bends |= gw_xz_cross(a.at, b.at, points->at.items[point]) != 0;
        stops[count++] = (gw_keyed){(uint64_t)along, point};
    }
    gw_sort_keyed(stops, count);
    for (uint32_t i = 0; bends && i < count; i++) {
        const double rise =
            ((double)b.height - (double)a.height) * ((double)stops[i].key / (double)squared);
        GW_TRY(GW_APPEND(w->memory, welded->vertices,
                         (gw_face_vertex){points->at.items[stops[i].item],
                                          (float)((double)a.height + rise), a.sealed}));
    }
    return GW_OK;
}

static gw_status weld(welder *w, const gw_mesh_frame *frame, const gw_checked_geometry *geometry,
                      gw_face_list *welded)
{
    GW_TRY(read_faces(w, frame, geometry));
    GW_TRY(gather(w));
    const gw_face_vertex *vertices = w->given.vertices.items;
    for (uint32_t index = 0; index < w->given.faces.count; index++) {
        const gw_face *face = &w->given.faces.items[index];
        for (uint32_t i = face->first; i < face->first + face->count; i++)
            if (!gw_xz_equal(vertices[i].at, vertices[gw_face_next(face, i)].at))
                GW_TRY(add_edge(w, vertices[i], vertices[gw_face_next(face, i)], welded));
        GW_TRY(gw_face_list_close(welded, face->area, w->memory));
    }
    return GW_OK;
}

gw_status gw_weld(const gw_mesh_frame *frame, const gw_checked_geometry *geometry,
                  int32_t tolerance, gw_memory memory, gw_face_list *welded)
{
    welder w = {.memory = memory, .tolerance = tolerance};
    const gw_status status = weld(&w, frame, geometry, welded);
    gw_face_list_release(&w.given, memory.allocator);
    gw_points_release(&w.points, memory.allocator);
    gw_release(memory.allocator, w.leaders.items);
    return status;
}
