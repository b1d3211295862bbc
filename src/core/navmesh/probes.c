/* The small questions of mesh_queries.h. */
#include "core/navmesh/surface.h"

#include "core/base/arguments.h"
#include "core/base/bits.h"
#include "core/base/float_mode.h"
#include "core/runtime/context.h"

#include <math.h>

#define GRAIN 32

/* A random point is drawn from the boxes round the polygons until it falls on one. */
#define MOST_DRAWS (1 << 20)

typedef struct probe probe;
typedef gw_status probe_fn(const probe *p, size_t item, gw_mesh_hit *hit);

struct probe {
    probe_fn *answer;
    const gw_vec3 *points, *targets;
    gw_mesh_hit *hits;
    double limit; /* or radius */
    uint64_t seed;
    bool unlimited, has_targets;

    const gw_mesh *mesh;
    gw_mesh_rules rules;
    struct flood *flood; /* for random points, which take one thread */
};

static gw_mesh_hit hit_at(const probe *p, size_t item, gw_spot spot, uint32_t wall)
{
    const gw_mesh *mesh = p->mesh;
    const double dx = spot.position.x - p->points[item].x;
    const double dz = spot.position.z - p->points[item].z;
    gw_mesh_hit hit = {.area = (uint16_t)mesh->polygons.items[spot.polygon].area,
                       .wall = wall != GW_NONE,
                       .position = spot.position,
                       .distance = sqrt(dx * dx + dz * dz)};
    if (wall != GW_NONE) {
        const gw_xz a = mesh->sides.items[wall].at;
        const gw_xz b = gw_side_end(mesh, wall);
        const double length = gw_xz_distance(a, b);
        hit.normal = (gw_vec3){(a.z - b.z) / length, 0, (b.x - a.x) / length};
    }
    return hit;
}

static gw_status nearest(const probe *p, size_t item, gw_mesh_hit *hit)
{
    gw_spot spot;
    GW_TRY(gw_mesh_locate(p->mesh, &p->rules, p->points[item], &spot));
    *hit = hit_at(p, item, spot, GW_NONE);
    return GW_OK;
}

static gw_status floor_below(const probe *p, size_t item, gw_mesh_hit *hit)
{
    gw_spot spot;
    GW_TRY(gw_mesh_locate_below(p->mesh, &p->rules, p->points[item], &spot));
    *hit = hit_at(p, item, spot, GW_NONE);
    return GW_OK;
}

/* The target on the lattice. One beyond the margin is drawn in along its line. */
static gw_xz aim(const gw_mesh_frame *frame, gw_vec3 from, gw_vec3 to)
{
    const double low[2] = {frame->low.x, frame->low.z};
    const double start[2] = {from.x, from.z};
    const double way[2] = {to.x - from.x, to.z - from.z};
    double share = 1;
    for (int axis = 0; axis < 2; axis++) {
        const double edge = way[axis] < 0 ? -GW_LATTICE_MARGIN : GW_LATTICE + GW_LATTICE_MARGIN;
        const double room = low[axis] + edge * frame->unit - start[axis];
        if (fabs(way[axis]) * share > fabs(room))
            share = room / way[axis];
    }
    return share < 1 ? gw_mesh_to_lattice(frame, from.x + share * way[0], from.z + share * way[1])
                     : gw_mesh_to_lattice(frame, to.x, to.z);
}

static gw_status walk(const probe *p, size_t item, bool slides, gw_mesh_hit *hit)
{
    const gw_vec3 target = p->targets[item];
    gw_spot spot;
    if (!isfinite(target.x) || !isfinite(target.z))
        return GW_NOT_FINITE;
    GW_TRY(gw_mesh_locate(p->mesh, &p->rules, p->points[item], &spot));
    const gw_xz to = aim(&p->mesh->frame, spot.position, target);
    const gw_stop stop =
        (slides ? gw_mesh_slide : gw_mesh_cast)(p->mesh, &p->rules, spot.polygon, spot.at, to);
    spot = gw_polygon_spot(p->mesh, stop.polygon, stop.x, stop.z);
    if (gw_xz_equal(spot.at, to))
        spot.position = (gw_vec3){target.x, spot.position.y, target.z};
    *hit = hit_at(p, item, spot, stop.wall);
    return GW_OK;
}

static gw_status raycast(const probe *p, size_t item, gw_mesh_hit *hit)
{
    return walk(p, item, false, hit);
}

static gw_status move(const probe *p, size_t item, gw_mesh_hit *hit)
{
    return walk(p, item, true, hit);
}

static gw_status nearest_wall(const probe *p, size_t item, gw_mesh_hit *hit)
{
    gw_spot spot;
    GW_TRY(gw_mesh_locate(p->mesh, &p->rules, p->points[item], &spot));
    const gw_stop stop = gw_mesh_find_wall(p->mesh, &p->rules, spot.polygon, spot.at,
                                           p->limit / p->mesh->frame.unit);
    if (stop.wall != GW_NONE)
        spot = gw_polygon_spot(p->mesh, stop.polygon, stop.x, stop.z);
    *hit = hit_at(p, item, spot, stop.wall);
    if (stop.wall == GW_NONE)
        hit->distance = p->limit;
    return GW_OK;
}

/* The polygons that can be walked to within a disc. */
typedef struct flood {
    uint32_t *polygons;
    double *areas; /* of their boxes within the disc's, summed up to each */
    uint8_t *seen; /* a bit for each of the mesh's */
    uint32_t count;
    gw_spot middle;
} flood;

static flood lay_out_flood(uint32_t polygons, gw_bump *bump)
{
    flood f = {.polygons = gw_bump_alloc(bump, polygons, sizeof *f.polygons)};
    f.areas = gw_bump_alloc(bump, polygons, sizeof *f.areas);
    f.seen = gw_bump_alloc(bump, polygons / 8 + 1, 1);
    return f;
}

gw_status gw_mesh_reserve_random(gw_engine *engine, uint32_t polygons, gw_message *why)
{
    gw_bump bump = {0};
    lay_out_flood(polygons, &bump);
    return gw_buffer_reserve(&engine->scratch, &engine->allocator, bump.bytes, "random points",
                             why);
}

static gw_xz_box box_within(const gw_mesh *mesh, uint32_t index, gw_xz middle, double radius)
{
    const gw_polygon *polygon = &mesh->polygons.items[index];
    const gw_side *sides = mesh->sides.items + polygon->first;
    gw_xz_box box = {sides->at, sides->at};
    for (uint32_t i = 1; i < polygon->count; i++)
        box = gw_xz_box_with(box, sides[i].at);
    return (gw_xz_box){{(int32_t)GW_MAX(box.low.x, middle.x - radius),
                        (int32_t)GW_MAX(box.low.z, middle.z - radius)},
                       {(int32_t)GW_MIN(box.high.x, middle.x + radius),
                        (int32_t)GW_MIN(box.high.z, middle.z + radius)}};
}

static void reach(flood *f, uint32_t polygon)
{
    if (!(f->seen[polygon / 8] >> polygon % 8 & 1))
        f->polygons[f->count++] = polygon;
    f->seen[polygon / 8] |= (uint8_t)(1U << polygon % 8);
}

static void fill(const probe *p, gw_spot middle, double radius)
{
    const gw_mesh *mesh = p->mesh;
    flood *f = p->flood;
    if (f->count && f->middle.polygon == middle.polygon && gw_xz_equal(f->middle.at, middle.at))
        return;
    for (; f->count; f->count--)
        f->seen[f->polygons[f->count - 1] / 8] = 0;
    f->middle = middle;
    reach(f, middle.polygon);
    for (uint32_t i = 0; i < f->count; i++) {
        const gw_xz_box box = box_within(mesh, f->polygons[i], middle.at, radius);
        f->areas[i] = (i ? f->areas[i - 1] : 0) +
                      (box.high.x - box.low.x + 1.0) * (box.high.z - box.low.z + 1.0);
        const gw_polygon *polygon = &mesh->polygons.items[f->polygons[i]];
        for (uint32_t side = polygon->first; side < polygon->first + polygon->count; side++) {
            const uint32_t beyond = gw_side_beyond(mesh, side);
            if (gw_mesh_is_open(mesh, &p->rules, beyond) &&
                gw_stop_squared(gw_side_nearest(mesh, side, middle.at.x, middle.at.z), middle.at) <=
                    radius * radius)
                reach(f, beyond);
        }
    }
}

/* From 0 to below 1. */
static double draw(uint64_t *state)
{
    *state += UINT64_C(0x9E3779B97F4A7C15);
    return (double)(gw_mix(*state) >> 11) * 0x1p-53;
}

static gw_status random_point(const probe *p, size_t item, gw_mesh_hit *hit)
{
    const gw_mesh *mesh = p->mesh;
    const flood *f = p->flood;
    const double radius = p->limit / mesh->frame.unit;
    gw_spot spot;
    GW_TRY(gw_mesh_locate(mesh, &p->rules, p->points[item], &spot));
    fill(p, spot, radius);
    uint64_t state = gw_mix(p->seed + item);
    for (int i = 0; i < MOST_DRAWS; i++) {
        const double area = draw(&state) * f->areas[f->count - 1];
        uint32_t low = 0;
        for (uint32_t high = f->count - 1; low < high;) {
            const uint32_t middle = low + (high - low) / 2;
            if (f->areas[middle] <= area)
                low = middle + 1;
            else
                high = middle;
        }
        const gw_xz_box box = box_within(mesh, f->polygons[low], spot.at, radius);
        gw_xz at = box.low;
        at.x += (int32_t)(draw(&state) * (box.high.x - box.low.x + 1));
        at.z += (int32_t)(draw(&state) * (box.high.z - box.low.z + 1));
        if ((double)gw_xz_squared_distance(spot.at, at) <= radius * radius &&
            gw_polygon_holds(mesh, f->polygons[low], at)) {
            spot = gw_polygon_spot(mesh, f->polygons[low], at.x, at.z);
            break;
        }
    }
    *hit = hit_at(p, item, spot, GW_NONE);
    return GW_OK;
}

static void answer_some(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const probe *p = data;
    for (size_t item = first; item < end; item++) {
        gw_mesh_hit hit = {0};
        const gw_status status = p->answer(p, item, &hit);
        hit.status = status;
        p->hits[item] = hit;
        if (status != GW_OK)
            gw_failures_add(&worker->failures, item, status);
    }
}

static GW_NOINLINE gw_status run(gw_context *context, const gw_map *map,
                                 const gw_mesh_options *options, probe *p, size_t count)
{
    gw_message *why = &context->message;
    GW_TRY(gw_mesh_to_read(map, &p->mesh, why));
    GW_TRY(gw_mesh_import_options(p->mesh, options, p->unlimited, &p->rules, why));
    GW_TRY(gw_check_range(p->limit, 0, INFINITY, p->flood ? "radius" : "limit", why));
    GW_TRY(gw_check_count(count, "count", why));
    if (count && (!p->points || !p->hits || (p->has_targets && !p->targets)))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "%s NULL", p->hits ? "the points are" : "hits is");
    if (p->flood && count) {
        GW_TRY(gw_mesh_reserve_random(context->cpu, p->mesh->polygons.count, why));
        *p->flood =
            lay_out_flood(p->mesh->polygons.count, &(gw_bump){.base = context->cpu->scratch.data});
        memset(p->flood->seen, 0, p->mesh->polygons.count / 8 + 1);
    }
    if (count)
        gw_workers_run(&context->cpu->workers, count, p->flood ? count : GRAIN, answer_some, p);
    gw_context_served_on_cpu(context, (gw_item_words){.name = "point"}, count);
    return GW_OK;
}

static gw_status ask(gw_context *context, const gw_map *map, const gw_mesh_options *options,
                     probe *p, size_t count)
{
    GW_TRY(gw_call_begin(context));
    const gw_float_mode mode = gw_float_mode_enter();
    const gw_status status = run(context, map, options, p, count);
    gw_float_mode_leave(mode);
    return gw_call_end(context, status);
}

gw_status gw_mesh_nearest(gw_context *context, const gw_map *map, const gw_mesh_options *options,
                          const gw_vec3 *points, gw_mesh_hit *hits, size_t count)
{
    probe p = {.answer = nearest, .points = points, .hits = hits, .unlimited = true};
    return ask(context, map, options, &p, count);
}

gw_status gw_mesh_floor(gw_context *context, const gw_map *map, const gw_mesh_options *options,
                        const gw_vec3 *points, gw_mesh_hit *hits, size_t count)
{
    probe p = {.answer = floor_below, .points = points, .hits = hits};
    return ask(context, map, options, &p, count);
}

gw_status gw_mesh_raycast(gw_context *context, const gw_map *map, const gw_mesh_options *options,
                          const gw_vec3 *from, const gw_vec3 *to, gw_mesh_hit *hits, size_t count)
{
    probe p = {.answer = raycast, .points = from, .targets = to, .hits = hits, .has_targets = true};
    return ask(context, map, options, &p, count);
}

gw_status gw_mesh_move(gw_context *context, const gw_map *map, const gw_mesh_options *options,
                       const gw_vec3 *from, const gw_vec3 *to, gw_mesh_hit *hits, size_t count)
{
    probe p = {.answer = move, .points = from, .targets = to, .hits = hits, .has_targets = true};
    return ask(context, map, options, &p, count);
}

gw_status gw_mesh_nearest_wall(gw_context *context, const gw_map *map,
                               const gw_mesh_options *options, const gw_vec3 *points, double limit,
                               gw_mesh_hit *hits, size_t count)
{
    probe p = {.answer = nearest_wall, .points = points, .hits = hits, .limit = limit};
    return ask(context, map, options, &p, count);
}

gw_status gw_mesh_random(gw_context *context, const gw_map *map, const gw_mesh_options *options,
                         const gw_vec3 *points, double radius, uint64_t seed, gw_mesh_hit *hits,
                         size_t count)
{
    flood f;
    probe p = {.answer = random_point,
               .points = points,
               .hits = hits,
               .limit = radius,
               .seed = seed,
               .flood = &f};
    return ask(context, map, options, &p, count);
}
