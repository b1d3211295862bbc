/* The same bits on every platform, whatever floating-point mode the host has set. */
#include "bank.h"
#include "fleet.h"
#include "flock.h"
#include "path_batch.h"
#include "suites.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

/*
 * What scenario_hash() gives at this results version. A change that alters it alters games'
 * replays: once released, raise GW_RESULTS_VERSION with it.
 */
static const uint32_t golden_version = 2;
static const uint64_t golden_hash = UINT64_C(0xa91e3e27ee65e7e3);

static void mix(uint64_t *hash, uint64_t value)
{
    rng mixer = {*hash ^ value};
    *hash = rng_next(&mixer);
}

static void mix_real(uint64_t *hash, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    mix(hash, bits);
}

static void mix_numbers(uint64_t *hash, const table *t)
{
    for (size_t row = 0; row < t->rows; row++)
        for (size_t column = 0; column < t->columns; column++)
            mix_real(hash, table_get(t, row, column));
}

static void mix_table(uint64_t *hash, const table *t)
{
    assert_all_normal(t);
    mix_numbers(hash, t);
}

static void mix_paths(uint64_t *hash, runner *r, rng *random)
{
    for (uint32_t round = 0; round < 4; round++) {
        grid g = grid_open(70, 45);
        grid_paint_patches(&g, random, 60, 6, WALL, round < 2 ? WALL : 6);
        gw_map *map = grid_to_map(r->context, &g);
        path_batch ends = batch_random(&g, random, 12, 1);
        path_batch found = batch_solve(r, map, round % 2, GW_OUTPUT_CELLS, &ends);
        for (size_t i = 0; i < found.count; i++) {
            mix(hash, found.results[i].cost);
            mix_real(hash, found.results[i].length);
            for (uint32_t k = 0; k < found.results[i].count; k++)
                mix(hash, found.queries[i].nodes[k]);
        }
        batch_free(&found);
        batch_free(&ends);
        gw_map_destroy(map);
        grid_free(&g);
    }
}

/* A flock that is partly outside its walls, with a pile of five in it. */
static void mix_flock(uint64_t *hash, runner *r, rng *random)
{
    gw_boids_params params = default_boids_params();
    params.edges = GW_EDGES_TURN;
    flock f = flock_scatter(4500, random, 1700, 1300);
    for (size_t i = 100; i <= 500; i += 100) {
        table_set(&f.motion, i, BOID_X, 200);
        table_set(&f.motion, i, BOID_Y, 300);
    }
    for (int frame = 0; frame < 3; frame++)
        assert_int_equal(flock_step(r, &params, &f, FRAME), 0);
    mix_table(hash, &f.motion);
    flock_free(&f);
}

/* Every rule at once, in 2-D and 3-D, with each kind of edge. */
static void mix_scenes(uint64_t *hash, runner *r, rng *random)
{
    for (size_t round = 0; round < 4; round++) {
        const size_t axes = 2 + round % 2;
        const size_t count = 500;
        const uint64_t seed = rng_next(random);
        uint32_t features = round < 2 ? WITH_EVERYTHING : WITH_EVERYTHING - WITH_WRAPPING;
        scene *s = scene_make(r->context, seed, features, axes, flock_side(count, axes));
        flock f = flock_for(s, count, seed);
        for (int frame = 0; frame < 2; frame++)
            assert_int_equal(flock_step(r, &s->params, &f, FRAME), 0);
        mix_table(hash, &f.motion);
        flock_free(&f);
        scene_free(s);
    }
}

/* Dense enough for the cap and the limit of 31 flockmates to matter. */
static void mix_fixed_flock(uint64_t *hash, runner *r, rng *random)
{
    gw_boids_params params = default_boids_params();
    params.edges = GW_EDGES_TURN;
    params.neighbour_cap = 4;
    flock f = flock_scatter(600, random, 250, 250);
    flock_to_fixed(&f);
    for (int frame = 0; frame < 2; frame++)
        assert_int_equal(flock_step(r, &params, &f, FRAME), 0);
    for (size_t i = 0; i < f.motion.rows; i++) {
        boid b = flock_boid(&f, i);
        for (size_t axis = 0; axis < f.axes; axis++) {
            mix_real(hash, b.position[axis]);
            mix_real(hash, b.velocity[axis]);
        }
    }
    flock_free(&f);
}

/* The order of each list counts too. */
static void mix_neighbours(uint64_t *hash, runner *r, rng *random, size_t axes)
{
    enum {
        POINTS = 300,
        ROOM = 40 * POINTS
    };
    flock f = flock_fill(POINTS, random, axes, 200);
    gw_neighbour_query query = {.size = sizeof query,
                                .count = POINTS,
                                .radius = 30,
                                .wrap = 1,
                                .world_min = {-90, -100, -110},
                                .world_max = {100, 110, 90}};
    for (size_t axis = 0; axis < axes; axis++)
        query.position[axis] = table_column(&f.motion, position_column(axis));
    uint64_t starts[POINTS + 1];
    uint32_t *indices = zeroed(ROOM, sizeof *indices);
    assert_int_equal(run_neighbours(r, &query, starts, indices, ROOM), 0);
    for (size_t i = 0; i <= POINTS; i++)
        mix(hash, starts[i]);
    for (size_t i = 0; i < starts[POINTS]; i++)
        mix(hash, indices[i]);
    free(indices);
    flock_free(&f);
}

static void mix_fleet(uint64_t *hash, runner *r, rng *random, uint32_t precision)
{
    fleet f = fleet_random(full_shape(precision), 1000, random);
    assert_int_equal(fleet_reckon(r, &f, FLEET_NOW), 0);
    mix_table(hash, &f.poses);
    fleet_free(&f);
}

static void mix_banks(uint64_t *hash, runner *r, rng *random, uint32_t precision)
{
    static const uint32_t sizes[][3] = {{1, 1, 50}, {4, 2, 2000}, {9, 3, 50}, {5, 7, 50}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        bank_model model = model_random(sizes[i][0], sizes[i][1], random);
        bank b = bank_random(&model, sizes[i][2], precision, random);
        for (model.steps = 0; model.steps <= GW_KALMAN_UPDATE; model.steps++) {
            bank_measure(&b, random, 20);
            assert_int_equal(bank_update(r, &model, &b), 0);
        }
        mix_table(hash, &b.state);
        mix_table(hash, &b.covariance);
        bank_free(&b);
    }
}

/* Its inputs come from integers and the four exact operations, never from libm. */
static uint64_t scenario_hash(runner *r)
{
    uint64_t hash = 0;
    rng random = {2024};
    /* A device may choose other nodes, and never lists neighbours. */
    runner *cpu = r->service->device ? &scalar : r;
    mix_paths(&hash, cpu, &random);
    mix_flock(&hash, r, &random);
    for (uint32_t precision = GW_FLOAT; precision <= GW_DOUBLE; precision++) {
        mix_fleet(&hash, r, &random, precision);
        mix_banks(&hash, r, &random, precision);
    }
    mix_scenes(&hash, r, &random);
    mix_fixed_flock(&hash, r, &random);
    for (size_t axes = 2; axes <= 3; axes++)
        mix_neighbours(&hash, cpu, &random, axes);
    return hash;
}

/* Scales each row down, to anywhere from well above the least normal number to far below it. */
static void shrink(table *t, rng *random)
{
    for (size_t row = 0; row < t->rows; row++) {
        double scale = table_least(t) * (double)(1U << rng_below(random, 24)) / 65536;
        for (size_t column = 0; column < t->columns; column++)
            table_set(t, row, column, table_get(t, row, column) * scale);
    }
}

static void mix_tiny_flock(uint64_t *hash, runner *r, rng *random)
{
    gw_boids_params params = default_boids_params();
    for (int round = 0; round < 2; round++) {
        params.min_speed = round ? 0 : params.min_speed;
        flock f = flock_scatter(round ? 40 : 3, random, 100, 100);
        shrink(&f.motion, random);
        for (size_t i = 0; i < f.motion.rows; i++)
            flock_shift(&f, i, (double)(i % 20) * 15, 0);
        assert_int_equal(flock_step(r, &params, &f, FRAME), 0);
        mix_table(hash, &f.motion);
        flock_free(&f);
    }
}

static void mix_tiny_scene(uint64_t *hash, runner *r, rng *random, size_t axes)
{
    const uint64_t seed = rng_next(random);
    scene *s = scene_make(r->context, seed, WITH_EVERYTHING, axes, 120);
    flock f = flock_for(s, 100, seed);
    shrink(&f.motion, random);
    shrink(&f.force, random);
    for (size_t i = 0; i < f.motion.rows; i++)
        flock_shift(&f, i, (double)(i % 10) * 5, 0);
    assert_int_equal(flock_step(r, &s->params, &f, FRAME), 0);
    mix_table(hash, &f.motion);
    flock_free(&f);
    scene_free(s);
}

/* Like scenario_hash(), with inputs and intermediate values that are subnormal. */
static uint64_t tiny_scenario_hash(runner *r)
{
    uint64_t hash = 0;
    rng random = {1};
    mix_tiny_flock(&hash, r, &random);
    for (size_t axes = 2; axes <= 3; axes++)
        mix_tiny_scene(&hash, r, &random, axes);
    for (uint32_t precision = GW_FLOAT; precision <= GW_DOUBLE; precision++) {
        fleet f = fleet_random(full_shape(precision), 200, &random);
        shrink(&f.motion, &random);
        assert_int_equal(fleet_reckon(r, &f, FLEET_NOW), 0);
        mix_numbers(&hash, &f.poses); /* these keep their subnormals */
        fleet_free(&f);

        bank_model model = model_random(3, 2, &random);
        memset(model.Q, 0, sizeof model.Q);
        for (model.steps = 0; model.steps <= GW_KALMAN_UPDATE; model.steps++) {
            bank b = bank_random(&model, 100, precision, &random);
            shrink(&b.state, &random);
            shrink(&b.covariance, &random);
            shrink(&b.values, &random);
            assert_int_equal(bank_update(r, &model, &b), 0);
            mix_table(&hash, &b.state);
            mix_table(&hash, &b.covariance);
            bank_free(&b);
        }
    }
    return hash;
}

static void a_mixed_scenario_has_the_golden_hash(void **state)
{
    (void)state;
    assert_int_equal(gw_results_version(), golden_version);
    assert_int_equal(scenario_hash(&subject), golden_hash);
}

static void subnormals_change_no_bit_between_backends(void **state)
{
    (void)state;
    assert_int_equal(tiny_scenario_hash(&subject), tiny_scenario_hash(&scalar));
}

static void the_hosts_mode_changes_no_bit_and_is_restored(void **state)
{
    (void)state;
    static const float_mode modes[] = {
        {FE_TONEAREST, true},
#if defined(FE_UPWARD) && defined(FE_TOWARDZERO) && defined(FE_DOWNWARD)
        {FE_UPWARD, false},
        {FE_TOWARDZERO, true},
        {FE_DOWNWARD, false},
#endif
    };
    uint64_t usual = scenario_hash(&scalar);
    uint64_t tiny = tiny_scenario_hash(&scalar);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        runner_set_mode(&subject, modes[i]);
        assert_int_equal(scenario_hash(&subject), usual);
        assert_int_equal(tiny_scenario_hash(&subject), tiny);
    }
}

/* Otherwise a run with a job system would prove nothing about it. */
static void assert_every_job_ran(void)
{
    assert_int_equal(subject.jobs.most_jobs, subject.threads);
    subject.jobs.most_jobs = 0;
}

static void large_batches_of_each_kind_use_the_job_system(void **state)
{
    (void)state;
    uint64_t hash = 0;
    rng random = {2};
    subject.jobs.most_jobs = 0;
    mix_paths(&hash, &subject, &random);
    assert_every_job_ran();

    flock boids = flock_scatter(30000, &random, 6000, 6000);
    flock_step(&subject, NULL, &boids, FRAME);
    assert_every_job_ran();
    flock_free(&boids);

    fleet entities = fleet_random(full_shape(GW_FLOAT), 300000, &random);
    fleet_reckon(&subject, &entities, FLEET_NOW);
    assert_every_job_ran();
    fleet_free(&entities);

    bank_model model = model_random(4, 2, &random);
    bank filters = bank_random(&model, 50000, GW_FLOAT, &random);
    bank_update(&subject, &model, &filters);
    assert_every_job_ran();
    bank_free(&filters);
}

int test_determinism(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mixed_scenario_has_the_golden_hash),
        cmocka_unit_test(subnormals_change_no_bit_between_backends),
        cmocka_unit_test_teardown(the_hosts_mode_changes_no_bit_and_is_restored, runner_leave_mode),
    };
    const struct CMUnitTest job_tests[] = {
        cmocka_unit_test(large_batches_of_each_kind_use_the_job_system),
    };
    int failed = cmocka_run_group_tests_name("determinism", tests, NULL, NULL);
    if (subject.run_jobs)
        failed += cmocka_run_group_tests_name("job system", job_tests, NULL, NULL);
    return failed;
}
