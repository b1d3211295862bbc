/* Flocks of many shapes, against the all-pairs oracle and against scalar's bits. */
#include "flock.h"

#include <math.h>

static void check_step(const gw_boids_params *params, flock *f, double dt)
{
    assert_int_equal(flock_check_step(params, f, dt).failed, 0);
}

/* Checks a few frames under the default rules, and frees the flock. */
static void check_flight(flock *f, int frames)
{
    gw_boids_params params = default_boids_params();
    for (int frame = 0; frame < frames; frame++)
        check_step(&params, f, FRAME);
    flock_free(f);
}

TEST(every_count_up_to_40)
{
    rng random = {1};
    for (size_t count = 1; count <= 40; count++) {
        flock crowded = flock_scatter(count, &random, 30, 30);
        check_flight(&crowded, 2);
        flock loose = flock_scatter(count, &random, 200, 150);
        check_flight(&loose, 2);
    }
}

TEST(large_flocks)
{
    static const size_t counts[] = {255, 256, 257, 1000, 4097, 100000};
    rng random = {2};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        double side = 16 * sqrt((double)counts[i]); /* about 20 neighbours each */
        flock f = flock_scatter(counts[i], &random, side, side);
        check_flight(&f, 1);
    }
}

TEST(a_long_flight_between_walls)
{
    gw_boids_params params = default_boids_params();
    params.edges = GW_EDGES_TURN;
    rng random = {3};
    flock f = flock_scatter(120, &random, 900, 700);
    for (size_t i = 0; i < f.motion.rows; i++)
        flock_shift(&f, i, 320, 240);
    for (int frame = 0; frame < 200; frame++)
        check_step(&params, &f, FRAME);
    flock_free(&f);
}

/* One time in four it is 0, to switch a rule off. */
static float random_rate(rng *random, double most)
{
    return rng_below(random, 4) == 0 ? 0 : (float)rng_between(random, 0, most);
}

TEST(random_rules)
{
    rng random = {4};
    for (int round = 0; round < 60; round++) {
        gw_boids_params params = default_boids_params();
        params.visual_range = (float)rng_between(&random, 1, 120);
        params.protected_range = params.visual_range * (round % 7 ? random_rate(&random, 1) : 1);
        params.centering = random_rate(&random, 20);
        params.matching = random_rate(&random, 20);
        params.avoidance = random_rate(&random, 300);
        params.min_speed = random_rate(&random, 300);
        params.max_speed = params.min_speed + random_rate(&random, 300);
        params.edges = round % 2 ? GW_EDGES_TURN : GW_EDGES_OPEN;
        params.margin = random_rate(&random, 200); /* at times the margins overlap */
        params.turn = random_rate(&random, 1000);
        params.world_min[0] = -120;
        params.world_min[1] = -90;
        params.world_max[0] = 150;
        params.world_max[1] = 60;
        flock f = flock_scatter(100, &random, 400, 300);
        check_step(&params, &f, random_rate(&random, 0.1));
        flock_free(&f);
    }
}

TEST(clusters_far_apart)
{
    rng random = {5};
    for (size_t clusters = 2; clusters <= 50; clusters *= 5) {
        flock f = flock_scatter(1000, &random, 200, 200);
        for (size_t i = 0; i < f.motion.rows; i++) {
            double along = (double)(i % clusters) / (double)clusters - 0.3;
            flock_shift(&f, i, 1e5 * along, -2e5 * along * along);
        }
        check_flight(&f, 2);
    }
}

/* Bins that stretched to reach a stray would lose the precision to place the rest. */
TEST(a_flock_with_strays)
{
    static const double distances[] = {1e3, 1e5, 1e7, 1e9, 1e12, 9e14};
    rng random = {6};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        flock f = flock_scatter(500, &random, 400, 400);
        flock_shift(&f, 0, -distances[i], 0);
        flock_shift(&f, 250, distances[i], -distances[i]);
        flock_shift(&f, 499, 0, i % 2 ? distances[i] : 0);
        check_flight(&f, 2);
    }
}

TEST(thin_lines)
{
    static const double slopes[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -0.01}};
    rng random = {7};
    for (size_t k = 0; k < COUNT_OF(slopes); k++) {
        flock f = flock_scatter(1200, &random, 0, 0);
        for (size_t i = 0; i < f.motion.rows; i++) {
            double along = rng_between(&random, -5000, 5000);
            flock_shift(&f, i, along * slopes[k][0], along * slopes[k][1]);
        }
        check_flight(&f, 2);
    }
}

/* Each boid has one partner near enough to see, and nobody else. */
TEST(very_sparse_flocks)
{
    static const double sides[] = {5e3, 5e4, 1e6};
    rng random = {8};
    for (size_t k = 0; k < COUNT_OF(sides); k++) {
        flock f = flock_scatter(1000, &random, 50, 50);
        for (size_t i = 0; i < f.motion.rows; i += 2) {
            double x = rng_between(&random, -sides[k], sides[k]);
            double y = rng_between(&random, -sides[k], sides[k]);
            flock_shift(&f, i, x, y);
            flock_shift(&f, i + 1, x, y);
        }
        check_flight(&f, 1);
    }
}

TEST(negative_and_huge_coordinates)
{
    /* The range grows with the distance, so that floats can still tell neighbours apart. */
    static const struct {
        double centre;
        double range;
    } worlds[] = {{-300, 40}, {-1e6, 40}, {3e7, 5e3}, {-1e11, 1e7}, {1e13, 1e9}, {0, 1e-6}};
    rng random = {9};
    for (size_t k = 0; k < COUNT_OF(worlds); k++) {
        gw_boids_params params = default_boids_params();
        params.visual_range = (float)worlds[k].range;
        params.protected_range = params.visual_range / 5;
        flock f = flock_scatter(400, &random, 9 * worlds[k].range, 9 * worlds[k].range);
        for (size_t i = 0; i < f.motion.rows; i++)
            flock_shift(&f, i, worlds[k].centre, worlds[k].centre / 3);
        check_step(&params, &f, FRAME);
        flock_free(&f);
    }
}

TEST(the_largest_values_allowed_stay_finite)
{
    gw_boids_params params = default_boids_params();
    params.visual_range = params.centering = params.matching = params.avoidance = params.turn =
        params.max_speed = GW_BOIDS_MAX_VALUE;
    params.protected_range = GW_BOIDS_MAX_VALUE / 2;
    params.edges = GW_EDGES_TURN;
    rng random = {10};
    flock f = flock_scatter(300, &random, 2e9, 2e9);
    for (size_t i = 0; i < f.motion.rows; i++)
        table_set(&f.motion, i, BOID_VX + i % 2, i % 3 ? GW_BOIDS_MAX_VALUE : -GW_BOIDS_MAX_VALUE);
    table_set(&f.motion, 0, BOID_X, GW_BOIDS_MAX_POSITION);
    table_set(&f.motion, 1, BOID_Y, -GW_BOIDS_MAX_POSITION);
    check_step(&params, &f, GW_BOIDS_MAX_DT);
    flock_free(&f);
}

/* How fast a boid at rest comes to move towards another, at rest this far along x. */
static double pull_from(double distance)
{
    gw_boids_params params = default_boids_params();
    params.min_speed = 0;
    flock f = flock_at_rest(2, 2);
    flock_shift(&f, 1, distance, 0);
    flock_step_both(&params, &f, FRAME);
    double speed = table_get(&f.motion, 0, BOID_VX);
    flock_free(&f);
    return speed;
}

/* The oracle passes over these; here the distances are exact. */
TEST(a_range_excludes_its_edge)
{
    assert_near(pull_from(40), 0, 0);
    assert_near(pull_from(nextafterf(40, 0)), 1.8 * 40 * FRAME, 1e-5);
    assert_near(pull_from(8), 1.8 * 8 * FRAME, 1e-5);
    assert_near(pull_from(nextafterf(8, 0)), -180 * 8 * FRAME, 1e-4);
}

TEST(a_lone_boid_at_rest_stays_at_rest)
{
    flock f = flock_at_rest(1, 2);
    assert_int_equal(flock_step_both(NULL, &f, FRAME), 0);
    for (size_t column = 0; column < f.motion.columns; column++)
        assert_near(table_get(&f.motion, 0, column), 0, 0);
    flock_free(&f);
}

static double distance_between(const flock *f, size_t i, size_t j)
{
    boid a = flock_boid(f, i);
    boid b = flock_boid(f, j);
    return hypot(a.position[0] - b.position[0], a.position[1] - b.position[1]);
}

TEST(two_boids_at_one_point_part)
{
    /* Their directions follow from their indices, so try them at many distances in the array. */
    for (size_t other = 1; other <= 70; other++) {
        flock f = flock_at_rest(other + 1, 2);
        for (size_t i = 1; i < other; i++)
            flock_shift(&f, i, 100 * (double)i, 0);
        for (int frame = 0; frame < 10; frame++)
            assert_int_equal(flock_step_both(NULL, &f, FRAME), 0);
        assert_all_normal(&f.motion);
        assert_true(distance_between(&f, 0, other) > 1);
        flock_free(&f);
    }
}

/* Twins fall in every lane, on both sides of a vector's end, and in bins both thin and crowded.
 * Other pairs share only x, and must not be parted. */
TEST(twins_within_a_flock_part)
{
    rng random = {13};
    const gw_boids_params params = default_boids_params();
    for (size_t round = 0; round < 6; round++) {
        const size_t count = 900, axes = 2 + round % 2;
        const size_t crowding = 1 + round / 2;
        flock f = flock_fill(count, &random, axes, flock_side(count / crowding, axes));
        for (size_t i = 0; i < 90; i++) {
            for (size_t axis = 0; axis < axes; axis++) {
                const size_t column = position_column(axis);
                const double apart = i % 3 == 0 && axis == axes - 1 ? 0.5 : 0;
                table_set(&f.motion, count - 1 - i, column,
                          table_get(&f.motion, i, column) + apart);
            }
        }
        assert_int_equal(flock_check_step(&params, &f, FRAME).failed, 0);
        flock_free(&f);
    }
}

/* Each sees more than the sieve's lists hold at once. */
TEST(a_dense_ball_with_no_cap)
{
    rng random = {3};
    gw_boids_params params = default_boids_params();
    params.neighbour_cap = 0;
    flock f = flock_fill(900, &random, 3, 30);
    assert_int_equal(flock_check_step(&params, &f, FRAME).hidden, 0);
    flock_free(&f);
}

TEST(piles_scatter)
{
    flock f = flock_at_rest(600, 2);
    for (size_t i = 0; i < f.motion.rows; i++)
        flock_shift(&f, i, i % 3 ? 5 : -20, 7);
    for (int frame = 0; frame < 4; frame++)
        assert_int_equal(flock_step_both(NULL, &f, FRAME), 0);
    assert_all_normal(&f.motion);
    for (size_t i = 0; i < f.motion.rows; i++)
        for (size_t j = 0; j < i; j++)
            require(distance_between(&f, i, j) > 0, "boids %zu and %zu are still together", j, i);
    flock_free(&f);
}

TEST(steering_is_the_same_far_from_the_origin)
{
    rng random = {11};
    flock home = flock_scatter(300, &random, 250, 250);
    /* Going there and back rounds the positions to ones that both places can hold exactly. */
    for (size_t i = 0; i < home.motion.rows; i++) {
        flock_shift(&home, i, 10000, -10000);
        flock_shift(&home, i, -10000, 10000);
    }
    flock away = flock_copy(&home, LAYOUT_PLANES);
    for (size_t i = 0; i < away.motion.rows; i++)
        flock_shift(&away, i, 10000, -10000);

    flock_step_both(NULL, &home, FRAME);
    flock_step_both(NULL, &away, FRAME);
    for (size_t i = 0; i < home.motion.rows; i++)
        for (size_t column = BOID_VX; column <= BOID_VY; column++)
            assert_near(table_get(&away.motion, i, column), table_get(&home.motion, i, column),
                        2e-4); /* a few roundings of a speed of 360 */
    flock_free(&away);
    flock_free(&home);
}

TEST(every_layout_gives_the_same_bits)
{
    static const size_t counts[] = {1, 15, 16, 17, 333, 5001};
    rng random = {12};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        double side = 25 * sqrt((double)counts[i]);
        flock start = flock_scatter(counts[i], &random, side, side);
        flock_check_layouts(NULL, &start, FRAME);
        flock_free(&start);
    }
}
