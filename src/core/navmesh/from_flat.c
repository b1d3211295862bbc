/* Flat meshes, of outlines and of grids. */
#include "core/navmesh/mesh_links.h"
#include "core/navmesh/overlay.h"
#include "core/navmesh/shapes.h"
#include "core/navmesh/weld.h"

#include "core/base/float_mode.h"
#include "core/runtime/context.h"

/* The squares that open ground is divided into are no smaller than any of these make them. */
#define MOST_SQUARES 16 /* along the mesh */
#define LEAST_SQUARE 32 /* in the world's units */
#define RADII_A_SQUARE 64

typedef struct maker {
    gw_memory memory;
    gw_mesh_desc desc;
    gw_mesh_frame frame;
    gw_overlay overlay;
    gw_face_list faces;
    GW_LIST(gw_xz) loop;
    uint8_t areas[GW_TERRAINS]; /* of a grid's terrains; 0 for those that are blocked */
    uint32_t costs[GW_TERRAINS];
} maker;

/* The lattice must also hold what lies a radius outside the box. */
static void set_frame(maker *m, gw_vec3 low, gw_vec3 high)
{
    const double least = m->desc.radius * 1.25 * GW_LATTICE / GW_LATTICE_MARGIN;
    m->frame = gw_mesh_ready_frame(&m->desc, low,
                                   (gw_vec3){GW_MAX(high.x, low.x + least), high.y, high.z});
    m->frame.high = high;
}

/* Starts the overlay again, with a layer for each area. */
static gw_status begin_borders(maker *m)
{
    gw_overlay_begin(&m->overlay, m->memory.allocator, m->memory.why);
    for (uint32_t area = 0; area < GW_TERRAINS; area++)
        GW_TRY(gw_overlay_add_layer(&m->overlay, area, GW_FILL_NONZERO));
    return GW_OK;
}

/* Part of the border of the area on its left. Borders never cross. */
static gw_status add_border(maker *m, gw_xz from, gw_xz to, uint32_t area)
{
    if (!area || gw_xz_equal(from, to))
        return GW_OK;
    return GW_APPEND(m->memory, m->overlay.segments,
                     (gw_overlay_segment){from, to, area, GW_NONE, true});
}

/* The wall that follows this one round the floor. */
static uint32_t next_wall(const gw_delaunay *cdt, uint32_t half)
{
    const gw_half_edge *halves = cdt->halves.items;
    uint32_t next = halves[half].next;
    while (halves[next ^ 1].area)
        next = halves[next ^ 1].next;
    return next;
}

/* The half that carries a border straight on with the same areas on both sides, or GW_NONE. */
static uint32_t straight_on(const gw_delaunay *cdt, uint32_t half)
{
    uint32_t next = cdt->halves.items[half].next;
    const gw_xz from = gw_half_start(cdt, half);
    const gw_xz at = gw_half_start(cdt, half ^ 1);
    uint32_t found = GW_NONE;
    for (; next != (half ^ 1); next = cdt->halves.items[next ^ 1].next) {
        if (cdt->halves.items[next].area == cdt->halves.items[next ^ 1].area)
            continue;
        if (gw_xz_cross(from, at, gw_half_start(cdt, next ^ 1)))
            return GW_NONE;
        found = next;
    }
    return found;
}

/* Replaces the overlay's segments by the borders that show, so that hidden ones leave no vertex. */
static gw_status keep_borders(maker *m)
{
    const gw_delaunay *cdt = &m->overlay.cdt;
    const gw_half_edge *halves = cdt->halves.items;
    GW_TRY(begin_borders(m));
    for (uint32_t half = GW_BOX_HALVES; half < cdt->halves.count; half++) {
        if (!halves[half].area || halves[half].area == halves[half ^ 1].area ||
            straight_on(cdt, half ^ 1) != GW_NONE)
            continue;
        uint32_t last = half;
        for (uint32_t next; (next = straight_on(cdt, last)) != GW_NONE;)
            last = next;
        GW_TRY(add_border(m, gw_half_start(cdt, half), gw_half_start(cdt, last ^ 1),
                          halves[half].area));
    }
    return GW_OK;
}

static gw_vec2 place_of(gw_xz at)
{
    return (gw_vec2){at.x, at.z};
}

/* Adds to the loop its way past the corner b of a wall, which has the floor on its left. */
static gw_status pass_corner(maker *m, gw_xz a, gw_xz b, gw_xz c, double distance)
{
    const int64_t turn = gw_xz_cross(a, b, c);
    if (!turn)
        return GW_OK;
    const gw_vec2 at = place_of(b);
    const gw_vec2 in = gw_right_of(at, place_of(a));
    const gw_vec2 out = gw_right_of(place_of(c), at);
    gw_vec2 points[GW_ARC_POINTS] = {{at.x + out.x * distance, at.z + out.z * distance},
                                     at,
                                     {at.x + in.x * distance, at.z + in.z * distance}};
    for (uint32_t left = turn > 0 ? 3 : gw_round_corner(at, out, in, distance, points); left--;)
        GW_TRY(GW_APPEND(m->memory, m->loop, gw_vec2_rounded(points[left])));
    return GW_OK;
}

/* Moves each loop of walls inwards by the radius. Such loops wind about just those places that
 * are further from every wall (Chen and McMains 2005). */
static gw_status shrink(maker *m)
{
    gw_overlay *overlay = &m->overlay;
    const gw_delaunay *cdt = &overlay->cdt;
    gw_half_edge *halves = cdt->halves.items;
    const double distance = m->frame.radius / m->frame.unit + GW_ROUNDING_MARGIN;
    GW_TRY(keep_borders(m));
    for (uint32_t i = 0; i < overlay->segments.count; i++)
        overlay->segments.items[i].fixed = false;
    GW_TRY(gw_overlay_add_layer(overlay, 0, GW_FILL_OUTSIDE));
    for (uint32_t half = 0; half < cdt->halves.count; half++)
        halves[half].flags = halves[half].area && !halves[half ^ 1].area; /* a wall to follow */
    for (uint32_t start = 0; start < cdt->halves.count; start++) {
        m->loop.count = 0;
        for (uint32_t half = start, next; halves[half].flags; half = next) {
            halves[half].flags = 0;
            next = next_wall(cdt, half);
            GW_TRY(pass_corner(m, gw_half_start(cdt, half), gw_half_start(cdt, next),
                               gw_half_start(cdt, next ^ 1), distance));
        }
        GW_TRY(gw_overlay_add_loop(overlay, m->loop.items, m->loop.count));
    }
    return gw_overlay_triangulate(overlay);
}

static gw_xz square_corner(int32_t x, int32_t z, int corner, int32_t side)
{
    return (gw_xz){(x + (corner % 3 != 0)) * side, (z + corner / 2) * side};
}

/* Marks the squares that a border passes through, and not merely along. */
static void mark_squares(const gw_overlay_segment *border, int32_t side,
                         bool crossed[MOST_SQUARES][MOST_SQUARES])
{
    const gw_xz_box box = gw_segment_box(border->from, border->to);
    for (int32_t z = box.low.z / side; z * side < box.high.z; z++)
        for (int32_t x = box.low.x / side; x * side < box.high.x; x++) {
            bool left = false;
            bool right = false;
            for (int i = 0; i < 4; i++) {
                const int64_t turn =
                    gw_xz_cross(border->from, border->to, square_corner(x, z, i, side));
                left |= turn > 0;
                right |= turn < 0;
            }
            crossed[z][x] |= left && right;
        }
}

/* An edit carves whole faces, with all the obstacles on them, so wide open ground must not be one
 * face. Each square that no border enters is kept apart, which moves no wall. */
static gw_status divide_open_ground(maker *m)
{
    gw_overlay *overlay = &m->overlay;
    const gw_xz extent = gw_mesh_to_lattice(&m->frame, m->frame.high.x, m->frame.high.z);
    const double least = GW_MAX(LEAST_SQUARE, RADII_A_SQUARE * m->frame.radius) / m->frame.unit;
    int32_t side = 1;
    while (side < GW_LATTICE &&
           (side < least || GW_MAX(extent.x, extent.z) > (int64_t)side * MOST_SQUARES))
        side *= 2;
    bool crossed[MOST_SQUARES][MOST_SQUARES] = {{false}};
    for (uint32_t i = 0; i < overlay->segments.count; i++)
        mark_squares(&overlay->segments.items[i], side, crossed);
    for (int32_t z = 0; z < extent.z / side; z++)
        for (int32_t x = 0; x < extent.x / side; x++)
            for (int i = 0; i < 4 && !crossed[z][x]; i++)
                GW_TRY(GW_APPEND(m->memory, overlay->segments,
                                 (gw_overlay_segment){.from = square_corner(x, z, i, side),
                                                      .to = square_corner(x, z, (i + 1) % 4, side),
                                                      .layer = 0, /* which every area hides */
                                                      .tag = 0,
                                                      .fixed = true}));
    return GW_OK;
}

/* `borders`: the overlay's segments are nothing but borders that show. */
static gw_status finish(maker *m, bool borders, gw_map **map)
{
    gw_overlay *overlay = &m->overlay;
    if (m->frame.radius > 0 || !borders) {
        GW_TRY(gw_overlay_triangulate(overlay));
        if (m->frame.radius > 0)
            GW_TRY(shrink(m));
        GW_TRY(keep_borders(m));
    }
    GW_TRY(divide_open_ground(m));
    GW_TRY(gw_overlay_triangulate(overlay));
    GW_TRY(gw_overlay_merge(overlay));
    gw_delaunay_release(&overlay->cdt, m->memory.allocator);
    GW_TRY(GW_RESERVE(m->memory, m->faces.vertices, overlay->corners.count));
    GW_TRY(GW_RESERVE(m->memory, m->faces.faces, overlay->pieces.count));
    for (uint32_t i = 0; i < overlay->pieces.count; i++) {
        const gw_piece *piece = &overlay->pieces.items[i];
        for (uint32_t k = piece->first; k < piece->first + piece->count; k++)
            m->faces.vertices.items[m->faces.vertices.count++] =
                (gw_face_vertex){overlay->corners.items[k].at, 0, !overlay->corners.items[k].open};
        GW_TRY(gw_face_list_close(&m->faces, piece->area, m->memory));
    }
    gw_overlay_release(overlay, m->memory.allocator);
    return gw_face_list_to_mesh(&m->faces, &m->frame, m->desc.costs, m->memory, map);
}

static gw_status from_outlines(maker *m, const gw_geometry *outlines, gw_map **map)
{
    gw_checked_geometry geometry;
    GW_TRY(gw_geometry_import(&geometry, outlines, 2, "outlines", m->memory.why));
    set_frame(m, geometry.low, geometry.high);
    GW_TRY(gw_weld(&m->frame, &geometry, gw_weld_tolerance(&m->frame, &geometry), m->memory,
                   &m->faces));
    gw_overlay *overlay = &m->overlay;
    gw_overlay_begin(overlay, m->memory.allocator, m->memory.why);
    if (!geometry.given.areas)
        GW_TRY(gw_overlay_add_layer(overlay, 1, GW_FILL_ODD));
    const gw_face_vertex *vertices = m->faces.vertices.items;
    for (uint32_t index = 0; index < m->faces.faces.count; index++) {
        const gw_face *face = &m->faces.faces.items[index];
        if (geometry.given.areas)
            GW_TRY(gw_overlay_add_layer(overlay, face->area, GW_FILL_NONZERO));
        for (uint32_t i = face->first; i < face->first + face->count; i++)
            GW_TRY(gw_overlay_add(overlay, vertices[i].at, vertices[gw_face_next(face, i)].at,
                                  GW_NONE, false));
    }
    gw_face_list_release(&m->faces, m->memory.allocator);
    return finish(m, false, map);
}

/* 0 for a cell that is blocked, or outside. */
static uint32_t area_at(const maker *m, const gw_grid *grid, uint32_t x, uint32_t y)
{
    return gw_grid_contains(grid, x, y) ? m->areas[grid->terrain[y * grid->width + x]] : 0;
}

/* A grid may have terrain 0 open, but no mesh has area 0, so those cells take a spare number. */
static gw_status choose_areas(maker *m, const gw_grid *grid)
{
    memcpy(m->costs, m->desc.costs ? m->desc.costs : grid->costs, sizeof m->costs);
    m->desc.costs = m->costs;
    uint32_t spare = 0;
    for (uint32_t terrain = 1; terrain < GW_TERRAINS; terrain++) {
        m->areas[terrain] = grid->costs[terrain] ? (uint8_t)terrain : 0;
        spare = grid->costs[terrain] && grid->terrain_counts[terrain] ? spare : terrain;
    }
    if (!grid->costs[0] || !grid->terrain_counts[0])
        return GW_OK;
    if (!spare)
        return GW_FAIL(m->memory.why, GW_LIMIT_EXCEEDED,
                       "the grid has %d open terrains, and a mesh can have one area fewer",
                       GW_TERRAINS);
    m->areas[0] = (uint8_t)spare;
    m->costs[spare] = m->costs[0];
    return GW_OK;
}

/* A stretch of a line between cells, with the same areas on its left and right all along. */
typedef struct run {
    gw_xz start;
    uint32_t left, right;
} run;

/* Brings a run up to a corner of the cells. It ends there if other areas follow. */
static gw_status carry_on(maker *m, run *r, uint32_t x, uint32_t y, uint32_t left, uint32_t right)
{
    if (left == right)
        left = right = 0;
    if (left == r->left && right == r->right)
        return GW_OK;
    const run ended = *r;
    *r = (run){gw_mesh_to_lattice(&m->frame, x, y), left, right};
    GW_TRY(add_border(m, ended.start, r->start, ended.left));
    return add_border(m, r->start, ended.start, ended.right);
}

/* `columns` has a run for each line along y. */
static gw_status trace_cells(maker *m, const gw_grid *grid, run *columns)
{
    memset(columns, 0, (grid->width + (size_t)1) * sizeof *columns);
    for (uint32_t y = 0; y <= grid->height; y++) {
        run row = {{0, 0}, 0, 0};
        uint32_t before = 0;
        for (uint32_t x = 0; x <= grid->width; x++) {
            const uint32_t area = area_at(m, grid, x, y);
            GW_TRY(carry_on(m, &row, x, y, area, area_at(m, grid, x, y - 1)));
            GW_TRY(carry_on(m, &columns[x], x, y, before, area));
            before = area;
        }
    }
    return GW_OK;
}

static gw_vec3 middle_of(const gw_grid *grid, uint32_t node)
{
    const uint32_t y = node / grid->width;
    return (gw_vec3){node % grid->width + 0.5, 0, y + 0.5};
}

/* One with an end in a wall is switched off, lest that end be moved to the floor beside it. */
static gw_status copy_links(gw_mesh *mesh, const gw_map *source, gw_message *why)
{
    const gw_grid *grid = &source->grid;
    for (uint32_t i = 0; i < source->links.count; i++) {
        const gw_edge *edge = &source->links.forward[i];
        const gw_mesh_link link = {.size = sizeof link,
                                   .from = middle_of(grid, edge->from),
                                   .to = middle_of(grid, edge->to),
                                   .cost = (double)edge->cost / GW_COST_STRAIGHT};
        const bool on =
            !edge->off && gw_grid_is_open(grid, edge->from) && gw_grid_is_open(grid, edge->to);
        GW_TRY(gw_mesh_put_link(mesh, i, &link, on, NULL, why));
    }
    return GW_OK;
}

static gw_status from_grid(maker *m, const gw_map *source, gw_map **map)
{
    gw_message *why = m->memory.why;
    if (!source)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "grid is NULL");
    GW_TRY(gw_map_check_committed(source, why));
    const gw_grid *grid = &source->grid;
    if (!gw_map_has_cells(source) || grid->hex)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "the map is a %s, not a grid of squares",
                       grid->hex ? "grid of hexagons" : source->type->name);
    GW_TRY(choose_areas(m, grid));
    set_frame(m, (gw_vec3){0, 0, 0}, (gw_vec3){grid->width, 0, grid->height});
    GW_TRY(begin_borders(m));
    const uint64_t bytes = (grid->width + UINT64_C(1)) * sizeof(run);
    run *columns = gw_allocate(m->memory.allocator, bytes);
    if (!columns)
        return gw_out_of_memory(why, bytes, "a grid's borders");
    const gw_status status = trace_cells(m, grid, columns);
    gw_release(m->memory.allocator, columns);
    GW_TRY(status);
    GW_TRY(finish(m, true, map));
    gw_mesh *mesh = (gw_mesh *)*map;
    return gw_mesh_finish(mesh, copy_links(mesh, source, why), map, why);
}

/* From the grid, if `is_grid`. */
static gw_status make(gw_context *context, const gw_mesh_desc *desc, bool is_grid,
                      const void *source, gw_map **map)
{
    GW_TRY(gw_map_begin_making(context, map));
    const gw_allocator *allocator = &context->allocator;
    maker m = {.memory = {allocator, &context->message}};
    const gw_float_mode mode = gw_float_mode_enter();
    gw_status status = gw_mesh_import_desc(&m.desc, desc, true, m.memory.why);
    if (status == GW_OK)
        status = is_grid ? from_grid(&m, source, map) : from_outlines(&m, source, map);
    gw_float_mode_leave(mode);
    gw_overlay_release(&m.overlay, allocator);
    gw_face_list_release(&m.faces, allocator);
    gw_release(allocator, m.loop.items);
    return gw_call_end(context, status);
}

gw_status gw_mesh_from_outlines(gw_context *context, const gw_mesh_desc *desc,
                                const gw_geometry *outlines, gw_map **map)
{
    return make(context, desc, false, outlines, map);
}

gw_status gw_mesh_from_grid(gw_context *context, const gw_mesh_desc *desc, const gw_map *grid,
                            gw_map **map)
{
    return make(context, desc, true, grid, map);
}
