/* Random obstacles, against distances to their true shapes. */
#include "common/random.h"
#include "ground.h"

#include <math.h>
#include <stdlib.h>

#define SIDE 8
#define MOST 8

typedef struct thing {
    gw_mesh_obstacle obstacle;
    double points[6];
    uint32_t id;
} thing;

/* With `whole`, it lies along and through the vertices and edges of other things. */
static void invent(thing *t, rng *random, bool whole)
{
    double n[11];
    for (size_t i = 0; i < COUNT_OF(n); i++)
        n[i] = whole ? rng_below(random, SIDE + 1) : rng_between(random, 0, SIDE);
    for (int i = 0; i < 6; i++)
        t->points[i] = n[i] / 2 - 2;
    t->obstacle = (gw_mesh_obstacle){.size = sizeof t->obstacle,
                                     .shape = rng_below(random, 3),
                                     .area = rng_below(random, 2) * (2 + rng_below(random, 2)),
                                     .base = {n[6], 0, n[7]},
                                     .width = n[8] / 2,
                                     .depth = n[9] / 2,
                                     .radius = n[8] / 4,
                                     .yaw = rng_below(random, 2) * n[10] * atan(1),
                                     .points = t->points};
    t->obstacle.point_count = t->obstacle.shape == GW_SHAPE_BOX ? 0 : 3;
}

/* Below 0 inside. A cylinder's is from its axis. */
static double distance_to(const gw_mesh_obstacle *o, double world_x, double world_z)
{
    const double dx = world_x - o->base.x;
    const double dz = world_z - o->base.z;
    if (o->shape == GW_SHAPE_CYLINDER)
        return hypot(dx, dz);
    const double x = dx * cos(o->yaw) - dz * sin(o->yaw);
    const double z = dx * sin(o->yaw) + dz * cos(o->yaw);
    if (o->shape == GW_SHAPE_BOX) {
        const double out[2] = {fabs(x) - o->width / 2, fabs(z) - o->depth / 2};
        return hypot(fmax(out[0], 0), fmax(out[1], 0)) + fmin(fmax(out[0], out[1]), 0);
    }
    double nearest = INFINITY;
    int sides = 0;
    for (int i = 0; i < 6; i += 2) {
        const gw_vec3 a = {o->points[i], 0, o->points[i + 1]};
        const gw_vec3 b = {o->points[(i + 2) % 6], 0, o->points[(i + 3) % 6]};
        const double cross = (b.x - a.x) * (z - a.z) - (b.z - a.z) * (x - a.x);
        sides += (cross > 1e-12) - (cross < -1e-12);
        nearest = fmin(nearest, distance_to_segment(x, z, a, b));
    }
    return abs(sides) == 3 ? -nearest : nearest;
}

/* 1 if the place must be under it, -1 if it must not be, and 0 if either will do. */
static int covers(const gw_mesh_obstacle *o, double radius, double x, double z)
{
    const double reach = (o->area ? 0 : radius) + (o->shape == GW_SHAPE_CYLINDER ? o->radius : 0);
    const double distance = distance_to(o, x, z);
    return (distance < reach - (reach > 0 && !o->area ? 0 : 1e-7)) -
           (distance > 1.02 * reach + 1e-6);
}

/* A square of rough triangles, of fans of slivers, or of bricks with T-junctions. */
static void lay_floor(sketch *s, rng *random, int kind)
{
    double jitter[5][5][2];
    for (int i = 0; i < 50; i++)
        jitter[i / 10][i / 2 % 5][i % 2] =
            kind == 1 && i / 10 % 4 && i / 2 % 5 % 4 ? rng_between(random, -0.4, 0.4) : 0;
    for (int i = 0; kind < 2 && i < 32; i++) {
        for (int k = 0; k < 3; k++) {
            const int x = i / 8 + (k == 1 ? i % 2 : k / 2);
            const int z = i / 2 % 4 + (k == 1 ? 1 - i % 2 : k / 2);
            sketch_point(s, 2 * x + jitter[x][z][0], 0, 2 * z + jitter[x][z][1]);
        }
        sketch_close(s, 1);
    }
    if (kind == 2) {
        sketch_box(s, 0, 0, 4, SIDE, 0, 1);
        gw_vec3 last = {4, 0, 0};
        for (int i = 0; i <= 25; i++) {
            /* The tip is (4, 4), and half of the slivers are a thousandth of a unit wide. */
            const double z = i < 24 ? (i - i % 2) * 0.35 + i % 2 * 1e-3 : SIDE;
            const gw_vec3 next = {i < 25 ? SIDE : 4, 0, z};
            sketch_point(s, 4, 0, 4);
            sketch_point(s, last.x, 0, last.z);
            sketch_point(s, next.x, 0, next.z);
            sketch_close(s, 1);
            last = next;
        }
    }
    for (int z = 0; kind == 3 && z < SIDE; z++)
        for (int x = 0, end; x < SIDE; x = end) {
            end = x + 1 + (int)rng_below(random, 4);
            sketch_box(s, x, z, end < SIDE ? end : SIDE, z + 1, 0, 1);
        }
}

static void check_ground(gw_context *context, const gw_map *map, const thing *things, int count,
                         rng *random)
{
    const double radius = mesh_info(map).radius;
    const ground g = ground_of(context, map);
    for (int i = 0; i < 40; i++) {
        const double x = rng_between(random, 0, SIDE);
        const double z = rng_between(random, 0, SIDE);
        uint32_t top = 1;
        bool sure = true;
        for (int k = 0; k < count; k++) {
            const int how = covers(&things[k].obstacle, radius, x, z);
            const uint32_t rank = things[k].obstacle.area ? things[k].obstacle.area : GW_TERRAINS;
            sure &= how != 0;
            top = how > 0 && rank > top ? rank : top;
        }
        assert_true(!sure || ground_at(&g, x, z) == (int)top % GW_TERRAINS);
    }
    /* No edge is under an obstacle, and each wall has a reason. */
    for (const ground_edge *e = g.edges; e < g.edges + g.count; e++) {
        const double x = (e->from.x + e->to.x) / 2;
        const double z = (e->from.z + e->to.z) / 2;
        int most = fmin(x, z) < 1e-7 || fmax(x, z) > SIDE - 1e-7 ? 0 : -1;
        for (int k = 0; k < count; k++) {
            const int how =
                things[k].obstacle.area ? -1 : covers(&things[k].obstacle, radius, x, z);
            most = how > most ? how : most;
        }
        require(most == 0 || (most < 0 && !e->wall), "%s from (%.10f, %.10f) to (%.10f, %.10f)",
                most < 0 ? "a crack" : "floor", e->from.x, e->from.z, e->to.x, e->to.z);
    }
    free(g.edges);
}

MESH_TEST(obstacles_cover_their_shapes_leave_no_crack_and_forget_their_history)
{
    rng random = {6};
    for (int trial = 0; trial < ROUNDS(48); trial++) {
        sketch s = {0};
        lay_floor(&s, &random, trial % 4);
        const double radius = rng_below(&random, 3) * 0.25;
        gw_map *map = mesh_of_polygons(*state, &s, radius);
        gw_map *fresh = mesh_of_polygons(*state, &s, radius);
        thing things[MOST];
        for (int step = 0; step < 2 * MOST; step++) {
            thing *t = &things[step < MOST ? (uint32_t)step : rng_below(&random, MOST)];
            if (step >= MOST)
                assert_ok(gw_mesh_remove_obstacle(*state, map, t->id));
            invent(t, &random, trial / 4 % 3);
            assert_ok(gw_mesh_add_obstacle(*state, map, &t->obstacle, &t->id));
            if (rng_below(&random, 2) || step == 2 * MOST - 1)
                assert_ok(gw_map_commit(*state, map));
        }
        check_ground(*state, map, things, MOST, &random);

        for (int i = MOST; i--;)
            assert_ok(gw_mesh_add_obstacle(*state, fresh, &things[i].obstacle, NULL));
        assert_ok(gw_map_commit(*state, fresh));
        assert_same_polygons(*state, map, fresh);
        assert_true(map_info(map).fingerprint == map_info(fresh).fingerprint);
        gw_map_destroy(fresh);

        fresh = mesh_of_polygons(*state, &s, radius);
        for (int i = 0; i < MOST; i++)
            assert_ok(gw_mesh_remove_obstacle(*state, map, things[i].id));
        assert_ok(gw_map_commit(*state, map));
        assert_same_polygons(*state, map, fresh);
        assert_true(map_info(map).fingerprint == map_info(fresh).fingerprint);
        gw_map_destroy(fresh);
        gw_map_destroy(map);
    }
}

/* Edges pass a few units of the lattice from the tip of the fan, where its slivers are thinner than
 * one. */
MESH_TEST(paint_that_grazes_thin_tips_makes_no_wall)
{
    rng random = {7};
    sketch s = {0};
    lay_floor(&s, &random, 2);
    gw_map *map = mesh_of_polygons(*state, &s, 0);
    const double unit = mesh_info(map).resolution;
    for (int trial = 0; trial < ROUNDS(40); trial++) {
        const double spread = unit * (1 << rng_below(&random, 14));
        for (int i = 0; i < 3; i++) {
            thing t;
            invent(&t, &random, false);
            t.obstacle.shape = GW_SHAPE_OUTLINE;
            t.obstacle.point_count = 3;
            t.obstacle.area = 2 + (uint32_t)i;
            t.obstacle.base = (gw_vec3){4 + rng_between(&random, -spread, spread), 0,
                                        4 + rng_between(&random, -spread, spread)};
            const double back = rng_below(&random, 2);
            t.points[0] = -back * t.points[2];
            t.points[1] = -back * t.points[3];
            assert_ok(gw_mesh_add_obstacle(*state, map, &t.obstacle, NULL));
        }
        assert_ok(gw_map_commit(*state, map));
        const ground g = ground_of(*state, map);
        assert_near(g.wall_length, 4 * SIDE, unit / 2);
        assert_near(g.areas[1] + g.areas[2] + g.areas[3] + g.areas[4], SIDE * SIDE, 1e-11);
        free(g.edges);
        for (uint32_t id = 0; id < 3; id++)
            assert_ok(gw_mesh_remove_obstacle(*state, map, id));
    }
    gw_map_destroy(map);
}

TEST(obstacles_survive_the_failure_of_each_allocation)
{
    stingy memory = {0};
    gw_context *context = stingy_context(&memory);
    rng random = {8};
    sketch s = {0};
    lay_floor(&s, &random, 1);
    thing things[4];
    gw_map *expected = mesh_of_polygons(context, &s, 0.25);
    for (int i = 0; i < 4; i++) {
        invent(&things[i], &random, false);
        assert_ok(gw_mesh_add_obstacle(context, expected, &things[i].obstacle, NULL));
    }
    assert_ok(gw_map_commit(context, expected));
    long refusal = 0;
    for (bool refused = true; refused;) {
        gw_map *map = mesh_of_polygons(context, &s, 0.25);
        memory.countdown = ++refusal;
        refused = false;
        for (int i = 0; i <= 4;) {
            const gw_status status =
                i < 4 ? gw_mesh_add_obstacle(context, map, &things[i].obstacle, NULL)
                      : gw_map_commit(context, map);
            assert_true(status == GW_OK || (status == GW_OUT_OF_MEMORY && !refused));
            refused |= status != GW_OK;
            i += status == GW_OK;
        }
        memory.countdown = 0;
        assert_same_polygons(context, map, expected);
        gw_map_destroy(map);
    }
    assert_true(refusal > 20);
    gw_map_destroy(expected);
    gw_context_destroy(context);
    assert_int_equal(memory.blocks, 0);
}
