/* Obstacles, case by case. */
#include "ground.h"

#include <math.h>
#include <stdlib.h>

static gw_mesh_obstacle box_at(double x, double z, double width, double depth)
{
    return (gw_mesh_obstacle){
        .size = sizeof(gw_mesh_obstacle), .base = {x, 0, z}, .width = width, .depth = depth};
}

static uint32_t add(gw_context *context, gw_map *map, gw_mesh_obstacle obstacle)
{
    uint32_t id;
    assert_ok(gw_mesh_add_obstacle(context, map, &obstacle, &id));
    assert_ok(gw_map_commit(context, map));
    return id;
}

static void take(gw_context *context, gw_map *map, uint32_t id)
{
    assert_ok(gw_mesh_remove_obstacle(context, map, id));
    assert_ok(gw_map_commit(context, map));
}

static gw_map *room(gw_context *context, double radius)
{
    sketch s = {0};
    sketch_box(&s, 0, 0, 10, 10, 0, 1);
    return mesh_of_polygons(context, &s, radius);
}

/* N8. */
MESH_TEST(a_gap_between_obstacles_lets_through_only_agents_that_fit)
{
    for (int wide = 0; wide < 2; wide++) {
        gw_map *map = room(*state, wide ? 0.6 : 0.4);
        add(*state, map, box_at(2.25, 5, 4.5, 0.2));
        add(*state, map, box_at(7.75, 5, 4.5, 0.2));
        assert_near(length_between(*state, map, (gw_vec3){5, 0, 1}, (gw_vec3){5, 0, 9}),
                    wide ? -1 : 8, 1e-9);
        assert_int_equal(mesh_info(map).obstacle_count, 2);
        gw_map_destroy(map);
    }
}

MESH_TEST(a_box_of_round_numbers_is_exact_and_turned_boxes_that_touch_leave_no_seam)
{
    gw_map *map = room(*state, 0);
    const uint32_t id = add(*state, map, box_at(5, 5, 2, 8));
    assert_true(mesh_area(*state, map) == 84);
    assert_near(length_between(*state, map, (gw_vec3){1, 0, 5}, (gw_vec3){9, 0, 5}), 12, 1e-12);
    take(*state, map, id);
    for (int i = -10; i <= 10; i++) {
        gw_mesh_obstacle brick = box_at(5 + i * cos(0.3), 5 - i * sin(0.3), 1, 0.3);
        brick.yaw = 0.3;
        add(*state, map, brick);
    }
    assert_true(length_between(*state, map, (gw_vec3){5, 0, 1}, (gw_vec3){5, 0, 9}) == -1);
    gw_map_destroy(map);
}

MESH_TEST(an_obstacle_carves_the_floors_where_the_agent_would_touch_it)
{
    static const struct {
        double base, height, lower, upper;
    } cases[] = {{0, 1, 96, 100},    {0, 3, 96, 100}, {0, 3.1, 96, 96},  {1.9, 0.5, 96, 100},
                 {2, 0.5, 100, 100}, {3, 1, 100, 96}, {-2, 2, 100, 100}, {50, 0, 96, 96}};
    gw_map *map = mesh_of_plates(
        *state, (const floor_plate[]){{0, 0, 10, 10, 0, 1}, {0, 0, 10, 10, 3, 2}}, 2);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gw_mesh_obstacle box = box_at(5, 5, 2, 2);
        box.base.y = cases[i].base;
        box.height = cases[i].height;
        const uint32_t id = add(*state, map, box);
        const ground g = ground_of(*state, map);
        require(g.areas[1] == cases[i].lower && g.areas[2] == cases[i].upper, "case %d", (int)i);
        free(g.edges);
        take(*state, map, id);
    }
    gw_map_destroy(map);
}

MESH_TEST(on_a_ramp_only_the_heights_under_an_obstacle_count)
{
    sketch s = {0};
    for (int i = 0; i < 4; i++)
        sketch_point(&s, i % 3 ? 40 : 0, i % 3 ? 20 : 0, i / 2 ? 10 : 0);
    sketch_close(&s, 1);
    gw_map *map = mesh_of_polygons(*state, &s, 0);
    for (int i = 0; i < 3; i++) {
        gw_mesh_obstacle box = box_at(10 + 10 * i, 5, 2, 2);
        box.base.y = 10;
        box.height = 1;
        add(*state, map, box);
        assert_true(mesh_area(*state, map) == (i ? 396 : 400));
    }
    const ground g = ground_of(*state, map);
    for (size_t i = 0; i < g.count; i++)
        assert_near(g.edges[i].from.y, g.edges[i].from.x / 2, 1e-5);
    free(g.edges);
    gw_map_destroy(map);
}

MESH_TEST(obstacles_keep_their_numbers_and_shapes_through_a_save)
{
    gw_map *map = room(*state, 0.3);
    double points[] = {0, 0, 2, 0, 0.5, 0.5, 0, 1};
    gw_mesh_obstacle obstacle = {.size = sizeof obstacle,
                                 .shape = GW_SHAPE_OUTLINE,
                                 .area = 9,
                                 .base = {3, -1, 3},
                                 .height = 2,
                                 .yaw = 1,
                                 .points = points,
                                 .point_count = 4};
    assert_int_equal(add(*state, map, obstacle), 0);
    points[2] = 99; /* they were copied */
    assert_int_equal(add(*state, map, box_at(1, 1, 1, 2)), 1);
    assert_int_equal(add(*state, map, box_at(7, 7, 1, 2)), 2);
    take(*state, map, 1);
    uint8_t bytes[4096];
    size_t size;
    gw_map *loaded;
    assert_ok(gw_map_save(*state, map, bytes, sizeof bytes, &size));
    assert_ok(gw_map_load(*state, bytes, size, &loaded));
    assert_same_polygons(*state, map, loaded);
    assert_true(map_info(map).fingerprint == map_info(loaded).fingerprint);
    assert_fails(*state, gw_mesh_remove_obstacle(*state, loaded, 1), GW_OUT_OF_RANGE,
                 "no obstacle 1");
    take(*state, loaded, 2);
    const ground g = ground_of(*state, loaded);
    assert_near(g.areas[9], 1, 1e-6);
    assert_near(g.areas[1], 99, 1e-6);
    assert_int_equal(add(*state, loaded, box_at(1, 1, 1, 2)), 1);
    free(g.edges);
    gw_map_destroy(loaded);
    gw_map_destroy(map);
}

MESH_TEST(a_bad_obstacle_gets_a_message_and_changes_nothing)
{
    gw_map *map = room(*state, 0);
    const double points[2 * GW_MESH_MAX_OBSTACLE_POINTS + 2] = {NAN};
    const struct {
        gw_mesh_obstacle obstacle;
        const char *cause;
    } cases[] = {
        {{.shape = 3}, "shape"},
        {{.radius = 4}, "box of no size, with a radius"},
        {{.points = points + 2, .point_count = 3}, "box of no size, with points"},
        {{.area = 256}, "area"},
        {{.base = {0, INFINITY, 0}}, "base.y"},
        {{.width = -1}, "width"},
        {{.yaw = NAN}, "yaw"},
        {{.shape = GW_SHAPE_CYLINDER, .radius = 2e9}, "radius"},
        {{.shape = GW_SHAPE_OUTLINE}, "no points"},
        {{.shape = GW_SHAPE_OUTLINE, .points = points, .point_count = 3}, "points"},
        {{.shape = GW_SHAPE_OUTLINE, .points = points, .point_count = COUNT_OF(points) / 2},
         "point_count"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gw_mesh_obstacle obstacle = cases[i].obstacle;
        obstacle.size = sizeof obstacle;
        assert_true(gw_mesh_add_obstacle(*state, map, &obstacle, NULL) != GW_OK);
        assert_contains(gw_context_message(*state), cases[i].cause);
    }
    assert_true(mesh_info(map).obstacle_count == 0 && mesh_area(*state, map) == 100);

    /* The largest and the smallest are good. */
    const uint32_t id = add(*state, map, box_at(0, 0, 1e9, 1e9));
    assert_int_equal(mesh_info(map).polygon_count, 0);
    take(*state, map, id);
    add(*state, map, box_at(5, 5, 1e9, 0));
    assert_true(length_between(*state, map, (gw_vec3){5, 0, 1}, (gw_vec3){5, 0, 9}) == -1);

    const gw_mesh_obstacle away = box_at(1e6, 0, 1, 1);
    while (mesh_info(map).obstacle_count < GW_MESH_MAX_OBSTACLES)
        assert_ok(gw_mesh_add_obstacle(*state, map, &away, NULL));
    assert_fails(*state, gw_mesh_add_obstacle(*state, map, &away, NULL), GW_LIMIT_EXCEEDED,
                 "65536");
    gw_map_destroy(map);
}

MESH_TEST(overlaps_are_limited_whatever_their_order)
{
    gw_map *map = mesh_of_plates(*state, &(floor_plate){0, 0, 1000, 1000, 0, 0}, 1);
    /* A lattice of strips. Each pair that meets counts 1, and crosses 4 times. */
    const uint32_t rows = 200, columns = GW_MESH_MAX_OVERLAPS / 5 / rows;
    gw_mesh_obstacle row = {.size = sizeof row, .width = 990, .depth = 1};
    gw_mesh_obstacle column = {.size = sizeof column, .width = 1, .depth = 990};
    for (uint32_t i = 0; i < rows + columns; i++) {
        row.base = (gw_vec3){500, 0, 10 + 2 * i};
        column.base = (gw_vec3){2 * i, 0, 500};
        assert_ok(gw_mesh_add_obstacle(*state, map, i < rows ? &row : &column, NULL));
    }
    column.base.x = 20;
    assert_fails(*state, gw_mesh_add_obstacle(*state, map, &column, NULL), GW_LIMIT_EXCEEDED,
                 "too many obstacles lie on each other");
    assert_int_equal(mesh_info(map).obstacle_count, rows + columns);
    assert_ok(gw_mesh_remove_obstacle(*state, map, 0));
    assert_ok(gw_mesh_add_obstacle(*state, map, &column, NULL));
    gw_map_destroy(map);
}

/* It has enough corners to be triangulated by lot. */
MESH_TEST(a_long_fence_on_an_edge_leaves_each_of_its_gaps)
{
    enum {
        POSTS = 300
    };
    const floor_plate halves[] = {{0, 0, POSTS, 50, 0, 0}, {0, 50, POSTS, 100, 0, 0}};
    gw_map *map = mesh_of_plates(*state, halves, 2);
    gw_mesh_obstacle post = {.size = sizeof post, .width = 0.5, .depth = 0.5};
    for (int i = 0; i < POSTS; i++) {
        post.base = (gw_vec3){i + 0.5, 0, 50};
        assert_ok(gw_mesh_add_obstacle(*state, map, &post, NULL));
    }
    assert_ok(gw_map_commit(*state, map));
    assert_near(mesh_area(*state, map), POSTS * 99.75, 1e-6);
    for (int i = 0; i < POSTS; i += 13)
        assert_near(
            length_between(*state, map, (gw_vec3){i + 0.5, 0, 49}, (gw_vec3){i + 0.5, 0, 51}),
            0.5 + 2 * hypot(0.25, 0.75), 1e-9);
    gw_map_destroy(map);
}
