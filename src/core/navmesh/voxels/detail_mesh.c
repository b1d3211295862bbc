/* Gives a face triangles that follow the ground: its detail mesh. Its edges are split where they
 * stray, alike from both sides. Then each triangle that strays takes its worst cell as a vertex,
 * and they are kept Delaunay (Garland and Heckbert 1995). */
#include "core/navmesh/voxels/voxels.h"

#include <math.h>

#define ONE (1 << GW_CELL_BITS)

/* Half-edge 3 t + k runs from triangle t's vertex k to its next. Vertices count from the face's. */
typedef struct gw_detail_triangle {
    uint32_t vertices[3], twins[3];
    bool checked;
} triangle;

typedef struct gw_detail_edge {
    uint32_t from, to, twin;
} edge;

typedef struct gw_detail_sample {
    gw_face_vertex vertex;
    bool kept;
} sample;

static gw_patch patch_of(const gw_layer *layer, uint32_t floor)
{
    const gw_voxel_span *span = &layer->voxels->spans.items[layer->voxels->floors[floor].span];
    const bool raised = span->top - span->ground > layer->voxels->soup->rules->cell_height;
    return raised ? (gw_patch){span->top, 0, 0} : span->patch;
}

gw_status gw_detail_begin(gw_detail *detail, const gw_layer *layer)
{
    if (!detail->heights) {
        const size_t size = (size_t)layer->pitch * (size_t)layer->pitch;
        GW_TAKE(detail->heights, size, layer->voxels->arena);
        memset(detail->heights, 0, size * sizeof *detail->heights);
    }
    detail->layer = layer;
    const float first = patch_of(layer, layer->floors[0]).height;
    bool level = true;
    for (uint32_t i = 0; i < layer->count; i++) {
        const gw_patch patch = patch_of(layer, layer->floors[i]);
        const gw_xz cell = gw_layer_cell(layer, &layer->voxels->floors[layer->floors[i]]);
        detail->heights[gw_layer_index(layer, cell)] = patch.height;
        level &= (patch.height == first) & (patch.rise_x == 0) & (patch.rise_z == 0);
    }
    detail->level = level;
    return GW_OK;
}

/* The height that a cell's ground has, or would have, at a place. False if it has none. */
static bool ground_from(const gw_layer *layer, gw_xz cell, gw_xz at, double *height)
{
    const uint32_t floor = layer->picture[gw_layer_index(layer, cell)];
    if (!floor)
        return false;
    const gw_patch patch = patch_of(layer, floor);
    *height = (double)patch.height + (double)patch.rise_x * ((double)at.x / ONE - cell.x - 0.5) +
              (double)patch.rise_z * ((double)at.z / ONE - cell.z - 0.5);
    return true;
}

/* The cells that come within `reach` of a place, or touch it, as far as the picture's border. */
static gw_xz_box cells_about(const gw_layer *layer, gw_xz at, int32_t reach)
{
    const int32_t most = layer->pitch - 2;
    return (gw_xz_box){{GW_MAX((at.x + ONE - 1) / ONE - 1 - reach, 0),
                        GW_MAX((at.z + ONE - 1) / ONE - 1 - reach, 0)},
                       {GW_MIN(at.x / ONE + reach, most), GW_MIN(at.z / ONE + reach, most)}};
}

/* For a place in the layer, or within half a cell of it. */
static float height_at(const gw_layer *layer, gw_xz at)
{
    double sum = 0;
    int count = 0;
    for (int32_t reach = 0; reach < 2 && !count; reach++) {
        const gw_xz_box cells = cells_about(layer, at, reach);
        for (int32_t z = cells.low.z; z <= cells.high.z; z++)
            for (int32_t x = cells.low.x; x <= cells.high.x; x++) {
                double height = 0;
                count += ground_from(layer, (gw_xz){x, z}, at, &height);
                sum += height;
            }
    }
    return (float)(sum / count);
}

/* How far a height is from the ground's. Within a cell of a step, any on the step is right. */
static double stray(const gw_layer *layer, const gw_face_vertex *ground, double height)
{
    const double error = (double)layer->voxels->soup->rules->height_error;
    const gw_xz_box cells = cells_about(layer, ground->at, 1);
    double low = (double)ground->height;
    double high = low;
    for (int32_t z = cells.low.z; z <= cells.high.z; z++)
        for (int32_t x = cells.low.x; x <= cells.high.x; x++) {
            double other;
            if (ground_from(layer, (gw_xz){x, z}, ground->at, &other) &&
                fabs(other - (double)ground->height) > error) {
                low = GW_MIN(low, other);
                high = GW_MAX(high, other);
            }
        }
    return GW_MAX(low - height, height - high);
}

/* Samples an edge at least once a cell, from its lesser end, and marks the samples to keep. */
static gw_status sample_edge(gw_detail *detail, gw_xz a, gw_xz b)
{
    const gw_layer *layer = detail->layer;
    int32_t steps = 1;
    while (steps < ONE && (int64_t)steps * steps * ONE * ONE < gw_xz_squared_distance(a, b))
        steps *= 2;
    detail->samples.count = 0;
    GW_ARENA_ROOM(detail->samples, (uint32_t)steps + 1, layer->voxels->arena);
    sample *samples = detail->samples.items;
    for (int32_t i = 0; i <= steps; i++) {
        const gw_xz at = {a.x + (b.x - a.x) / steps * i, a.z + (b.z - a.z) / steps * i};
        samples[detail->samples.count++] = (sample){{at, height_at(layer, at), 0}, i == steps};
    }
    for (int32_t from = 0, to = steps; from < steps;) {
        const double start = (double)samples[from].vertex.height;
        const double rise = ((double)samples[to].vertex.height - start) / (to - from);
        double most = (double)layer->voxels->soup->rules->height_error;
        int32_t worst = to;
        for (int32_t i = from + 1; i < to; i++) {
            const double height = start + rise * (i - from);
            const double off = fabs(height - (double)samples[i].vertex.height);
            if (off > most && stray(layer, &samples[i].vertex, height) >
                                  (double)layer->voxels->soup->rules->height_error) {
                most = off;
                worst = i;
            }
        }
        samples[worst].kept = true;
        from = worst == to ? to : from;
        for (to = from + 1; to < steps && !samples[to].kept;)
            to++;
    }
    return GW_OK;
}

/* Rounding can make this wrong only where it hardly matters. */
static bool in_circle(gw_xz a, gw_xz b, gw_xz c, gw_xz p)
{
    return (double)gw_xz_squared_distance(p, a) * (double)gw_xz_cross(p, b, c) +
               (double)gw_xz_squared_distance(p, b) * (double)gw_xz_cross(p, c, a) +
               (double)gw_xz_squared_distance(p, c) * (double)gw_xz_cross(p, a, b) >
           0;
}

static edge edge_of(const gw_detail *detail, uint32_t half, uint32_t turns)
{
    const triangle *t = &detail->triangles.items[half / 3];
    const uint32_t k = (half + turns) % 3;
    return (edge){t->vertices[k], t->vertices[(k + 1) % 3], t->twins[k]};
}

static void pair(gw_detail *detail, uint32_t half, uint32_t twin)
{
    triangle *triangles = detail->triangles.items;
    triangles[half / 3].twins[half % 3] = twin;
    if (twin == GW_NONE)
        detail->border.items[triangles[half / 3].vertices[half % 3]] = half;
    else
        triangles[twin / 3].twins[twin % 3] = half;
}

/* Joins a new vertex to edges that face it, given in clockwise order, and first takes away each
 * triangle behind them whose circle holds it (Bowyer 1981; Watson 1981). `spare` is a triangle
 * that they were sides of, or GW_NONE. */
static gw_status join(gw_detail *detail, const gw_face_vertex *vertices, uint32_t vertex,
                      const edge *edges, uint32_t count, uint32_t spare)
{
    gw_arena *arena = detail->layer->voxels->arena;
    GW_ARENA_ROOM(detail->pending, detail->triangles.count + 3, arena);
    GW_ARENA_ROOM(detail->triangles, 2, arena);
    GW_TRY(GW_LIST_RESERVE(detail->border, vertex + 1, &arena->allocator, &arena->why));
    triangle *triangles = detail->triangles.items;
    edge *pending = memcpy(detail->pending.items, edges, count * sizeof *edges);
    if (spare != GW_NONE)
        triangles[spare].twins[0] = GW_NONE; /* spare triangles are a list */
    const gw_xz p = vertices[vertex].at;
    uint32_t first = GW_NONE;
    uint32_t last = GW_NONE;
    while (count) {
        const edge e = pending[--count];
        const gw_xz a = vertices[e.from].at;
        const gw_xz b = vertices[e.to].at;
        const bool through = gw_xz_cross(p, a, b) == 0;
        if (e.twin != GW_NONE) {
            const edge one = edge_of(detail, e.twin, 1);
            const gw_xz c = vertices[one.to].at;
            if (through ||
                (in_circle(b, a, c, p) && gw_xz_cross(p, a, c) > 0 && gw_xz_cross(p, c, b) > 0)) {
                pending[count++] = edge_of(detail, e.twin, 2);
                pending[count++] = one;
                triangles[e.twin / 3].twins[0] = spare;
                spare = e.twin / 3;
                continue;
            }
        } else if (through) {
            continue;
        }
        const uint32_t made = spare == GW_NONE ? detail->triangles.count++ : spare;
        spare = spare == GW_NONE ? GW_NONE : triangles[spare].twins[0];
        triangles[made] = (triangle){.vertices = {vertex, e.from, e.to}};
        pair(detail, 3 * made + 1, e.twin);
        if (last != GW_NONE)
            pair(detail, 3 * made, 3 * last + 2);
        first = first == GW_NONE ? made : first;
        last = made;
    }
    const bool closed = triangles[first].vertices[1] == triangles[last].vertices[2];
    pair(detail, 3 * first, closed ? 3 * last + 2 : GW_NONE);
    if (!closed)
        pair(detail, 3 * last + 2, GW_NONE);
    return GW_OK;
}

/* Adds a vertex that lies in a half-edge's triangle, and on none of its other edges. */
static gw_status split(gw_detail *detail, const gw_face_vertex *vertices, uint32_t vertex,
                       uint32_t half)
{
    const edge edges[3] = {edge_of(detail, half, 0), edge_of(detail, half, 2),
                           edge_of(detail, half, 1)};
    return join(detail, vertices, vertex, edges, 3, half / 3);
}

static bool is_corner(const gw_face_vertex *ring, uint32_t count, uint32_t i)
{
    return gw_xz_cross(ring[(i + count - 1) % count].at, ring[i].at, ring[(i + 1) % count].at) != 0;
}

/* Triangulates the face's corners, and then adds what lies along its edges. */
static gw_status cover_ring(gw_detail *detail, gw_face_list *made, const gw_face *face)
{
    const gw_face_vertex *ring = made->vertices.items + face->first;
    uint32_t first = GW_NONE;
    uint32_t last = GW_NONE;
    detail->triangles.count = 0;
    for (uint32_t i = 0; i < face->count; i++) {
        if (!is_corner(ring, face->count, i))
            continue;
        if (last != first) {
            const edge open = {first, last,
                               detail->triangles.count ? detail->border.items[last] : GW_NONE};
            GW_TRY(join(detail, ring, i, &open, 1, GW_NONE));
        }
        first = GW_MIN(first, i);
        last = i;
    }
    for (uint32_t k = 0; k < face->count; k++) {
        last = (first + k) % face->count;
        const uint32_t next = (last + 1) % face->count;
        const gw_xz a = ring[last].at;
        const gw_xz b = ring[next].at;
        const bool forwards = gw_xz_key(a) < gw_xz_key(b);
        GW_TRY(sample_edge(detail, forwards ? a : b, forwards ? b : a));
        const uint32_t steps = detail->samples.count - 1;
        GW_ARENA_ROOM(made->vertices, steps, detail->layer->voxels->arena);
        ring = made->vertices.items + face->first;
        for (uint32_t i = 1; i < steps; i++) {
            const sample *s = &detail->samples.items[forwards ? i : steps - i];
            if (!s->kept)
                continue;
            const uint32_t vertex = made->vertices.count - face->first;
            made->vertices.items[made->vertices.count++] = s->vertex;
            GW_TRY(split(detail, ring, vertex, detail->border.items[last]));
            last = vertex;
        }
        if (!is_corner(ring, face->count, next))
            GW_TRY(split(detail, ring, next, detail->border.items[last]));
    }
    return GW_OK;
}

/* Which of a triangle's edges a place lies on, or any if it is within. GW_NONE if it is outside, or
 * at a vertex. */
static uint32_t edge_at(const gw_xz *corners, gw_xz at)
{
    uint32_t on = 0;
    uint32_t edges = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const int64_t side = gw_xz_cross(corners[k], corners[(k + 1) % 3], at);
        on = side ? on : k;
        edges += side < 0 ? 2U : side == 0;
    }
    return edges < 2 ? on : GW_NONE;
}

/* Finds the middle of a cell at which a triangle strays most. Returns edge_at for that, or GW_NONE
 * if it is within the error everywhere. */
static uint32_t find_worst(const gw_detail *detail, const gw_face_vertex *vertices,
                           const triangle *t, gw_face_vertex *worst)
{
    gw_xz corners[3];
    gw_vec3 p[3]; /* in order of z, with the cells' middles at whole numbers */
    for (int i = 0; i < 3; i++) {
        const gw_face_vertex *v = &vertices[t->vertices[i]];
        corners[i] = v->at;
        gw_insert_by_z(
            p, i,
            (gw_vec3){(double)v->at.x / ONE - 0.5, (double)v->height, (double)v->at.z / ONE - 0.5});
    }
    const gw_vec3 u = {p[1].x - p->x, p[1].y - p->y, p[1].z - p->z};
    const gw_vec3 v = {p[2].x - p->x, p[2].y - p->y, p[2].z - p->z};
    const double rise_x = (u.y * v.z - v.y * u.z) / (u.x * v.z - v.x * u.z);
    const double rise_z = (v.y * u.x - u.y * v.x) / (u.x * v.z - v.x * u.z);
    const double drift = v.x / v.z;
    const double drifts[2] = {u.z > 0 ? u.x / u.z : 0, v.z > u.z ? (v.x - u.x) / (v.z - u.z) : 0};

    const double error = (double)detail->layer->voxels->soup->rules->height_error;
    const double just = 1 - 0x1p-20; /* rounds up, and takes in what rounding would leave out */
    double most = error;
    uint32_t found = GW_NONE;
    for (int32_t z = (int32_t)(p->z + just); z <= p[2].z; z++) {
        const double one = p->x + (z - p->z) * drift;
        const double other = p[1].x + (z - p[1].z) * drifts[z > p[1].z];
        const float *heights = detail->heights + z * detail->layer->pitch;
        const double row = p->y + (z - p->z) * rise_z - p->x * rise_x;
        const int32_t end = (int32_t)(GW_MAX(one, other) + (2 - just));
        for (int32_t x = (int32_t)(GW_MIN(one, other) + just); x < end; x++) {
            const double height = row + x * rise_x;
            const double off = fabs(height - (double)heights[x]);
            if (off <= most)
                continue;
            const gw_face_vertex ground = {{x * ONE + ONE / 2, z * ONE + ONE / 2}, heights[x], 0};
            const uint32_t on = edge_at(corners, ground.at);
            if (on != GW_NONE && stray(detail->layer, &ground, height) > error) {
                most = off;
                found = on;
                *worst = ground;
            }
        }
    }
    return found;
}

gw_status gw_add_detail(gw_detail *detail, gw_face_list *made)
{
    gw_arena *arena = detail->layer->voxels->arena;
    gw_face *face = &made->faces.items[made->faces.count - 1];
    for (uint32_t i = face->first; i < face->first + face->count; i++)
        made->vertices.items[i].height = height_at(detail->layer, made->vertices.items[i].at);
    if (detail->level)
        return GW_OK;
    GW_TRY(cover_ring(detail, made, face));
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = 0; i < detail->triangles.count; i++) {
            triangle *t = &detail->triangles.items[i];
            if (t->checked)
                continue;
            t->checked = true;
            GW_ARENA_ROOM(made->vertices, 1, arena);
            const gw_face_vertex *vertices = made->vertices.items + face->first;
            const uint32_t on =
                find_worst(detail, vertices, t, &made->vertices.items[made->vertices.count]);
            if (on == GW_NONE)
                continue;
            GW_TRY(split(detail, vertices, made->vertices.count++ - face->first, 3 * i + on));
            again = true;
        }
    }

    bool level = true;
    for (uint32_t i = face->first; i < made->vertices.count; i++)
        level &= made->vertices.items[i].height == made->vertices.items[face->first].height;
    face->triangle_count = level || detail->triangles.count == 1 ? 0 : detail->triangles.count;
    GW_ARENA_ROOM(made->triangles, 3 * face->triangle_count, arena);
    for (uint32_t i = 0; i < 3 * face->triangle_count; i++)
        made->triangles.items[made->triangles.count++] =
            face->first + detail->triangles.items[i / 3].vertices[i % 3];
    return GW_OK;
}
