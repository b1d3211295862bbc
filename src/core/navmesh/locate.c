/* Puts points on a mesh. */
#include "core/navmesh/surface.h"

#include "core/base/arguments.h"
#include "core/map/grid.h"

#include <math.h>

/* The first look for a wall reaches this share of a tile, and each later one twice as far. */
#define FIRST_LOOK (1.0 / 256)

/* A point of the mesh must still be on it after a game has kept it in floats or text. */
static double rounding_of(const gw_mesh_frame *frame)
{
    return 4 * frame->unit + GW_TEXT_ROUNDING +
           0x1p-22 * (fabs(frame->low.x) + fabs(frame->high.x) + fabs(frame->low.z) +
                      fabs(frame->high.z));
}

gw_status gw_mesh_check_options(gw_mesh_options *options, const gw_mesh_options *given,
                                gw_message *why)
{
    *options = (gw_mesh_options){0};
    if (given)
        GW_TRY(gw_import(options, sizeof *options, GW_SIZE_THROUGH(gw_mesh_options, budget), given,
                         "options", why));
    GW_TRY(gw_check_costs(options->costs, "options.costs", why));
    GW_TRY(gw_check_range(options->reach, 0, INFINITY, "options.reach", why));
    GW_TRY(gw_check_range(options->reach_y, 0, INFINITY, "options.reach_y", why));
    if (options->forbidden_count > (options->forbidden ? GW_TERRAINS : 0))
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "options.forbidden is NULL, or has more than %d areas", GW_TERRAINS);
    return GW_OK;
}

void gw_mesh_make_rules(const gw_mesh *mesh, const gw_mesh_options *options, bool unlimited,
                        gw_mesh_rules *rules)
{
    memcpy(rules->costs, options->costs ? options->costs : mesh->costs, sizeof rules->costs);
    for (size_t i = 0; i < options->forbidden_count; i++)
        rules->costs[options->forbidden[i]] = 0;

    const gw_mesh_frame *frame = &mesh->frame;
    const bool flat = frame->cell == 0 && frame->low.y == frame->high.y;
    rules->reach = options->reach > 0 ? options->reach + 4 * frame->unit
                   : unlimited        ? (double)INFINITY
                                      : 2 * (frame->radius + frame->cell) + rounding_of(frame);
    rules->reach_y = options->reach_y > 0 ? options->reach_y
                     : unlimited || flat  ? (double)INFINITY
                                          : 2 * frame->height;
    rules->partial = options->partial;
    rules->live = options->live;
    rules->budget = options->budget;
}

gw_status gw_mesh_import_options(const gw_mesh *mesh, const gw_mesh_options *given, bool unlimited,
                                 gw_mesh_rules *rules, gw_message *why)
{
    gw_mesh_options options;
    GW_TRY(gw_mesh_check_options(&options, given, why));
    gw_mesh_make_rules(mesh, &options, unlimited, rules);
    return GW_OK;
}

static int32_t held_in_margin(double value)
{
    return (int32_t)floor(
        GW_MIN(GW_MAX(value, -GW_LATTICE_MARGIN), GW_LATTICE + GW_LATTICE_MARGIN) + 0.5);
}

gw_xz gw_mesh_to_lattice(const gw_mesh_frame *frame, double x, double z)
{
    return (gw_xz){held_in_margin((x - frame->low.x) / frame->unit),
                   held_in_margin((z - frame->low.z) / frame->unit)};
}

gw_vec3 gw_mesh_to_world(const gw_mesh_frame *frame, gw_xz at, double height)
{
    return (gw_vec3){frame->low.x + at.x * frame->unit, frame->low.y + height,
                     frame->low.z + at.z * frame->unit};
}

bool gw_polygon_holds(const gw_mesh *mesh, uint32_t polygon, gw_xz at)
{
    const gw_side *sides = mesh->sides.items + mesh->polygons.items[polygon].first;
    const uint32_t count = mesh->polygons.items[polygon].count;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++)
        if (gw_xz_cross(sides[before].at, sides[i].at, at) < 0)
            return false;
    return true;
}

static gw_spot spot_at(const gw_mesh *mesh, uint32_t polygon, gw_xz at)
{
    const gw_face_ref face = mesh->polygons.items[polygon].face;
    const double height = gw_face_height(mesh->tiles[face.tile].tile, face.face, at);
    return (gw_spot){polygon, at, gw_mesh_to_world(&mesh->frame, at, height)};
}

gw_spot gw_polygon_spot(const gw_mesh *mesh, uint32_t polygon, double x, double z)
{
    static const int8_t steps[][2] = {{0, 0}, {1, 0},  {0, 1},  {-1, 0}, {0, -1},
                                      {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    const gw_xz rounded = {held_in_margin(x), held_in_margin(z)};
    for (size_t i = 0; i < GW_COUNT_OF(steps); i++) {
        const gw_xz at = {rounded.x + steps[i][0], rounded.z + steps[i][1]};
        if (gw_polygon_holds(mesh, polygon, at))
            return spot_at(mesh, polygon, at);
    }
    /* It is in a tip that is thinner than the lattice. */
    const gw_side *sides = mesh->sides.items + mesh->polygons.items[polygon].first;
    gw_xz best = sides->at;
    for (uint32_t i = 1; i < mesh->polygons.items[polygon].count; i++)
        if (gw_xz_squared_distance(rounded, sides[i].at) < gw_xz_squared_distance(rounded, best))
            best = sides[i].at;
    return spot_at(mesh, polygon, best);
}

/* Lengths are in the lattice's units. Places whose distances differ by less than this are as near.
 */
#define TIE 8

typedef struct finder {
    const gw_mesh *mesh;
    const gw_mesh_rules *rules;
    double x, y, z; /* y is the world's */
    double reach;
    gw_mesh_subset subset;
    gw_xz asker;    /* with a subset */
    bool below;     /* only the highest floor under `y` is wanted */
    double nearest; /* squared; with a subset, it has TIE added */
    gw_spot spot;
} finder;

static void offer(finder *f, gw_spot spot, double aside_squared)
{
    const double drop = f->y - spot.position.y;
    const double up = drop / f->mesh->frame.unit;
    const double squared = aside_squared + up * up;
    if (!(f->below ? drop >= 0 : f->subset.marks || fabs(drop) <= f->rules->reach_y) ||
        !(squared < f->nearest))
        return;
    if (!f->subset.marks) {
        f->nearest = squared;
        f->spot = spot;
        return;
    }
    /* The middle of a building is as near to one wall as to another, but for rounding. */
    const gw_xz from = f->asker;
    const double distance = sqrt(squared);
    if (distance < sqrt(f->nearest) - 2 * TIE ||
        gw_xz_squared_distance(from, spot.at) < gw_xz_squared_distance(from, f->spot.at))
        f->spot = spot;
    f->nearest = GW_MIN(f->nearest, (distance + TIE) * (distance + TIE));
}

static void offer_walls(finder *f, uint32_t index)
{
    const gw_mesh *mesh = f->mesh;
    const gw_polygon *polygon = &mesh->polygons.items[index];
    for (uint32_t side = polygon->first; side < polygon->first + polygon->count; side++) {
        if (gw_mesh_is_open(mesh, f->rules, gw_side_beyond(mesh, side)))
            continue;
        const gw_xz a = mesh->sides.items[side].at;
        const gw_xz b = gw_side_end(mesh, side);
        const double dx = b.x - a.x;
        const double dz = b.z - a.z;
        /* From the floor's side of a wall, some other place is nearer as seen from above. */
        if (dx * (f->z - a.z) > dz * (f->x - a.x))
            continue;
        const gw_stop place = gw_side_nearest(mesh, side, f->x, f->z);
        const double aside =
            (place.x - f->x) * (place.x - f->x) + (place.z - f->z) * (place.z - f->z);
        if (aside <= f->reach * f->reach && aside < f->nearest)
            offer(f, gw_polygon_spot(mesh, index, place.x, place.z), aside);
    }
}

static bool is_among(const gw_mesh *mesh, gw_mesh_subset subset, uint32_t polygon)
{
    return !subset.marks ||
           subset.marks[subset.by_region ? mesh->polygons.items[polygon].region : polygon] &
               subset.bit;
}

/* Offers the floors that hold the point or, with a radius, the walls within it. Returns whether
 * that took in the whole mesh. */
static bool look(finder *f, double radius)
{
    const gw_mesh *mesh = f->mesh;
    const gw_xz_box box = {{held_in_margin(f->x - radius), held_in_margin(f->z - radius)},
                           {held_in_margin(f->x + radius), held_in_margin(f->z + radius)}};
    for (gw_face_walk walk = gw_face_walk_begin(mesh, box); gw_face_walk_next(&walk);)
        for (uint32_t polygon = gw_mesh_face_state(mesh, walk.face)->polygons; polygon != GW_NONE;
             polygon = mesh->polygons.items[polygon].next) {
            if (!gw_mesh_is_open(mesh, f->rules, polygon) || !is_among(mesh, f->subset, polygon))
                continue;
            if (radius > 0)
                offer_walls(f, polygon);
            else if (gw_polygon_holds(mesh, polygon, box.low))
                offer(f, spot_at(mesh, polygon, box.low), 0);
        }
    return box.low.x <= 0 && box.low.z <= 0 && box.high.x >= GW_LATTICE && box.high.z >= GW_LATTICE;
}

static gw_status locate(const gw_mesh *mesh, const gw_mesh_rules *rules, gw_vec3 point, bool below,
                        gw_mesh_subset subset, gw_xz asker, gw_spot *spot)
{
    if (!isfinite(point.x) || !isfinite(point.y) || !isfinite(point.z))
        return GW_NOT_FINITE;
    const gw_mesh_frame *frame = &mesh->frame;
    /* A point that stands on the ground may be a little under the mesh. */
    const double tolerance = (1 + frame->height_error) * frame->cell_height + frame->height / 20;
    finder f = {.mesh = mesh,
                .rules = rules,
                .x = floor((point.x - frame->low.x) / frame->unit + 0.5),
                .y = point.y + (below ? tolerance : 0),
                .z = floor((point.z - frame->low.z) / frame->unit + 0.5),
                .reach = subset.marks ? (double)INFINITY
                                      : (below ? rounding_of(frame) : rules->reach) / frame->unit,
                .subset = subset,
                .asker = asker,
                .below = below,
                .nearest = INFINITY,
                .spot = {.polygon = GW_NONE}};
    if (!(fabs(f.x) + fabs(f.z) < 1e100)) /* its square must be finite */
        return GW_START_BLOCKED;
    look(&f, 0);
    /* Over level ground, no wall is nearer than the floor. */
    bool done = f.spot.polygon != GW_NONE && frame->low.y == frame->high.y;
    double radius = frame->tile_side * FIRST_LOOK;
    while (!done && f.nearest > 0) {
        const double needed = GW_MIN(sqrt(f.nearest), f.reach);
        done = look(&f, GW_MIN(radius, needed) + 1) || radius >= GW_MIN(sqrt(f.nearest), f.reach);
        radius *= 2;
    }
    if (f.spot.polygon == GW_NONE)
        return GW_START_BLOCKED;
    *spot = f.spot;
    if (fabs(spot->at.x - f.x) <= 2 && fabs(spot->at.z - f.z) <= 2) {
        spot->position.x = point.x;
        spot->position.z = point.z;
    }
    return GW_OK;
}

gw_status gw_mesh_locate(const gw_mesh *mesh, const gw_mesh_rules *rules, gw_vec3 point,
                         gw_spot *spot)
{
    return locate(mesh, rules, point, false, (gw_mesh_subset){0}, (gw_xz){0}, spot);
}

gw_status gw_mesh_locate_among(const gw_mesh *mesh, const gw_mesh_rules *rules,
                               gw_mesh_subset subset, gw_xz asker, gw_vec3 point, gw_spot *spot)
{
    return locate(mesh, rules, point, false, subset, asker, spot);
}

gw_status gw_mesh_locate_below(const gw_mesh *mesh, const gw_mesh_rules *rules, gw_vec3 point,
                               gw_spot *spot)
{
    return locate(mesh, rules, point, true, (gw_mesh_subset){0}, (gw_xz){0}, spot);
}
