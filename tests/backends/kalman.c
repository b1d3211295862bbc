/* Seeded random banks of filters, against the textbook filter and against scalar's bits. */
#include "bank.h"

#include <math.h>
#include <string.h>

/* A few steps in each precision, first with every measurement and then with some missing. */
static void check_model(const bank_model *model, size_t count, uint32_t steps, rng *random)
{
    for (uint32_t precision = GW_FLOAT; precision <= GW_DOUBLE; precision++) {
        bank b = bank_random(model, count, precision, random);
        for (uint32_t step = 0; step < steps; step++) {
            bank_measure(&b, random, step == 0 ? 0 : 30);
            bank_check_step(model, &b, 40);
        }
        bank_free(&b);
    }
}

TEST(every_size_of_model)
{
    rng random = {1};
    for (uint32_t n = 1; n <= GW_KALMAN_MAX_STATES; n++) {
        for (uint32_t m = 1; m <= GW_KALMAN_MAX_MEASUREMENTS; m++) {
            bank_model model = model_random(n, m, &random);
            /* More than fill the widest vector, where the model is small enough to be quick. */
            check_model(&model, m <= 4 || m == n ? 17 : 3, n <= 9 ? 2 : 1, &random);
        }
    }
}

TEST(predicting_or_updating_alone)
{
    rng random = {2};
    for (uint32_t n = 1; n <= GW_KALMAN_MAX_STATES; n++) {
        bank_model model = model_random(n, (n + 1) / 2, &random);
        for (model.steps = GW_KALMAN_PREDICT; model.steps <= GW_KALMAN_UPDATE; model.steps++)
            check_model(&model, 19, 2, &random);
    }
}

/* Some combination of the measurements is exact. */
TEST(semidefinite_noise)
{
    rng random = {3};
    for (uint32_t n = 1; n <= 8; n++) {
        for (uint32_t m = 1; m <= n; m++) {
            bank_model model = model_random(n, m, &random);
            random_covariance(model.R, m, m - 1, 0, &random);
            check_model(&model, 9, 3, &random);
            random_covariance(model.R, m, m / 2, 0, &random);
            random_covariance(model.Q, n, n / 2, 0, &random);
            check_model(&model, 9, 1, &random);
        }
    }
}

/* Zeros and ones in a model invite short cuts. */
TEST(sparse_models)
{
    rng random = {4};
    for (int round = 0; round < 60; round++) {
        uint32_t n = 1 + rng_below(&random, 9);
        uint32_t m = 1 + rng_below(&random, 4);
        bank_model model = model_random(n, m, &random);
        double *matrices[] = {model.F, model.H};
        for (size_t i = 0; i < 2 * (size_t)MATRIX_ROOM; i++) {
            uint32_t kind = rng_below(&random, 6);
            if (kind > 0)
                matrices[i % 2][i / 2] = kind == 1;
        }
        if (round % 2)
            random_covariance(model.R, m, 0, 2, &random);
        if (round % 3 == 0)
            random_covariance(model.Q, n, 0, round % 4 ? 1 : 0.25, &random);
        check_model(&model, 18, 2, &random);
    }
}

TEST(tracking_at_constant_velocity)
{
    rng random = {5};
    for (uint32_t axes = 1; axes <= 3; axes++) {
        for (uint32_t n = 2 * axes; n <= 3 * axes; n += axes) {
            bank_model model = model_random(n, axes, &random);
            for (uint32_t i = 0; i < n * n; i++) {
                model.F[i] = i % n == i / n ? 1 : 0.5 * (i % n == i / n + axes);
                model.H[i] = i % n == i / n;
            }
            check_model(&model, 20, 12, &random);
        }
    }
}

/* Chain 0 to 5 has 1 to 3 axes, of constant velocity or acceleration. Its sensor is best on its
 * later axes, and is gated. */
static bank_model model_of_chain(uint32_t chain, rng *random)
{
    const uint32_t axes = 1 + chain / 2, n = axes * (2 + chain % 2);
    bank_model model = model_random(n, axes, random);
    for (uint32_t i = 0; i < n * n; i++) {
        const uint32_t row = i / n, column = i % n;
        model.F[i] =
            column < row || (column - row) % axes ? 0 : pow(0.3, (double)(column - row) / axes);
        model.H[i] = column == row;
        model.R[i] = i % (axes + 1) ? 0.125 : 4 - (double)i / (axes + 1);
    }
    model.gate = 1e6;
    return model;
}

/* Some filters get what the loops for usual calls must hand on. */
static void make_unusual(bank *b, size_t index, rng *random)
{
    switch (rng_below(random, 6)) {
    case 0:
        *table_cell(&b->present, index, 0) = 0;
        break;
    case 1:
        table_set(&b->values, index, 0, 1e5); /* an outlier */
        break;
    case 2:
        table_set(&b->values, index, b->values.columns - 1, rng_below(random, 2) ? NAN : INFINITY);
        break;
    case 3:
        table_set(&b->covariance, index, 0, rng_below(random, 2) ? -1 : 1e9);
        break;
    case 4:
        table_set(&b->state, index, b->state.columns - 1, NAN);
        break;
    default:
        table_set(&b->state, index, 0, 1e17);
        table_set(&b->values, index, 0, 1e17);
    }
}

static bool same_filter(const bank *a, size_t a_index, const bank *b, size_t b_index)
{
    return table_rows_equal(&a->state, a_index, &b->state, b_index) &&
           table_rows_equal(&a->covariance, a_index, &b->covariance, b_index) &&
           table_status(&a->status, a_index) == table_status(&b->status, b_index);
}

/* Asking for distances takes a bank through the general loop. */
TEST(usual_calls_of_any_size_give_the_general_bits)
{
    rng random = {15};
    for (uint32_t round = 0; round < thinned(6 * 2 * LAYOUT_COUNT); round++) {
        const size_t count = round % 5 ? 3 + rng_below(&random, 40) : 700;
        const layout how = (layout)(round / 12);
        bank_model model = model_of_chain(round % 6, &random);
        bank start = bank_random(&model, count, round / 6 % 2 ? GW_DOUBLE : GW_FLOAT, &random);
        for (uint32_t left = rng_below(&random, 3); left; left--)
            make_unusual(&start, rng_below(&random, (uint32_t)count), &random);
        bank general = bank_copy(&start, LAYOUT_PLANES);
        general.distance = table_make(count, 1, start.state.width, LAYOUT_PLANES);
        bank_update(&scalar, &model, &general);

        bank usual = bank_copy(&start, how);
        bank_update(&subject, &model, &usual);
        for (size_t i = 0; i < count; i++)
            require(same_filter(&usual, i, &general, i), "round %u, filter %zu", round, i);
        for (size_t i = 0; i < count && count < 700 && !subject.service->name; i++) {
            bank single = bank_pick(&start, &i, 1, how);
            bank_update(&subject, &model, &single);
            require(same_filter(&single, 0, &general, i), "round %u, alone %zu", round, i);
            bank_free(&single);
        }
        bank_free(&usual);
        bank_free(&general);
        bank_free(&start);
    }
}

/* A prior of four states at any scale, of which some may be all but decided by the others. */
static void draw_awkward_filter(bank *b, size_t index, double scale, rng *random)
{
    double P[MATRIX_ROOM];
    random_covariance(P, 4, 4, 0.1, random);
    const size_t tied = rng_below(random, 4), to = rng_below(random, 4);
    const double loose = pow(10, rng_between(random, -2.5, 0));
    double mix[4][4] = {{0}};
    for (size_t i = 0; i < 4; i++)
        mix[i][i] = i == tied ? loose : 1;
    mix[tied][to] = 1;
    scale *= pow(10, rng_between(random, -2, 3));
    const double far = sqrt(scale) * pow(10, rng_below(random, 8) ? 0 : rng_between(random, 5, 8));
    for (size_t i = 0; i < 4; i++) {
        table_set(&b->state, index, i, i < 2 ? far * rng_between(random, -1, 1) : 0);
        for (size_t j = i; j < 4; j++) {
            double entry = 0;
            for (size_t k = 0; k < 16; k++)
                entry += mix[i][k / 4] * P[k] * mix[j][k % 4];
            table_set(&b->covariance, index, GW_TRIANGLE_AT(4, i, j), scale * entry);
        }
    }
    for (size_t k = 0; k < 2; k++)
        table_set(&b->values, index, k,
                  table_get(&b->state, index, k) + sqrt(scale) * rng_between(random, -4, 4));
    switch (rng_below(random, 12)) {
    case 0:
        make_unusual(b, index, random);
        break;
    case 1: /* no covariance: it may predict a negative variance */
        for (size_t k = 1; k < GW_TRIANGLE(4); k++)
            table_set(&b->covariance, index, k, scale * (k == 4 || k == 7 || k == 9));
        table_set(&b->covariance, index, 2, scale * rng_between(random, -300, 300));
        break;
    case 2: /* a subnormal variance */
        for (size_t i = 0; i < 4; i++) {
            table_set(&b->state, index, i, 0);
            table_set(&b->covariance, index, GW_TRIANGLE_AT(4, i, 3), i == 3 ? 1e-38 : 0);
        }
        break;
    default:
        break;
    }
}

/* It has arithmetic of its own, so it is tried on both sides of each reason to give up. */
TEST(a_single_filter_in_a_plane_has_the_general_bits_at_every_limit)
{
    skip_on_devices();
    rng random = {17};
    static const double scales[] = {1, 1, 1e-6, 1e9, 1e-19, 1e-38, 1e35};
    for (size_t round = 0; round < 4 * COUNT_OF(scales); round++) {
        const double scale = scales[round % COUNT_OF(scales)];
        bank_model model = model_of_chain(2, &random);
        model.F[2] = rng_between(&random, -0.5, 0.5);
        model.F[7] = rng_between(&random, -0.5, 0.5);
        model.gate = round % 2 ? 14 : 0;
        model.R[1] = model.R[2] = (double)(round % 3);
        for (size_t k = 0; k < 16; k++) {
            model.Q[k] *= round % 4 ? scale * 1e-5 : 0;
            model.R[k] *= scale;
        }
        bank start = bank_random(&model, 150, GW_FLOAT, &random);
        for (size_t i = 0; i < start.state.rows; i++)
            draw_awkward_filter(&start, i, scale, &random);
        bank general = bank_copy(&start, LAYOUT_PLANES);
        general.distance = table_make(start.state.rows, 1, sizeof(float), LAYOUT_PLANES);
        bank_update(&scalar, &model, &general);
        for (size_t i = 0; i < start.state.rows; i++) {
            bank single = bank_pick(&start, &i, 1, LAYOUT_STRUCTS);
            bank_update(&subject, &model, &single);
            require(same_filter(&single, 0, &general, i), "round %zu, filter %zu", round, i);
            bank_free(&single);
        }
        bank_free(&general);
        bank_free(&start);
    }
}

TEST(a_single_filter_sees_any_change_to_its_model)
{
    skip_on_devices();
    rng random = {16};
    for (uint32_t round = 0; round < 12; round++) {
        const bank_model first = model_of_chain(round % 6, &random);
        const size_t n = first.states, m = first.measurements;
        const size_t sizes[] = {n * n, n * n, m * n, m * m};
        bank start = bank_random(&first, 1, round / 6 ? GW_DOUBLE : GW_FLOAT, &random);
        for (size_t k = 0; k < COUNT_OF(sizes); k++) {
            for (size_t entry = 0; entry < sizes[k]; entry++) {
                bank_model model = first;
                bank b = bank_copy(&start, LAYOUT_STRUCTS);
                const bank_call call = bank_call_of(&model, &b);
                run_kalman(&subject, &call.model, &call.filters, &call.measurements);
                double *matrices[] = {model.F, model.Q, model.H, model.R};
                matrices[k][entry] = NAN;
                assert_status(gw_kalman_update(subject.context, &call.model, &call.filters,
                                               &call.measurements),
                              GW_INVALID_ARGUMENT);
                bank_free(&b);
            }
        }
        bank_free(&start);
    }
}

TEST(every_count_up_to_40_in_every_layout)
{
    rng random = {6};
    for (uint32_t count = 1; count <= 40; count++) {
        bank_model model = model_random(2 + count % 3, 1 + count % 2, &random);
        for (uint32_t precision = GW_FLOAT; precision <= GW_DOUBLE; precision++) {
            bank start = bank_random(&model, count, precision, &random);
            bank_measure(&start, &random, count % 4 ? 20 : 0);
            for (layout how = 0; how < LAYOUT_COUNT; how++) {
                bank b = bank_copy(&start, how);
                bank_check_step(&model, &b, 4);
                bank_free(&b);
            }
            bank_free(&start);
        }
    }
}

TEST(large_banks)
{
    rng random = {7};
    bank_model small = model_random(2, 1, &random);
    check_model(&small, 50001, 1, &random);
    bank_model larger = model_random(6, 3, &random);
    check_model(&larger, 3001, 2, &random);
}

TEST(with_no_measurement_an_update_changes_nothing)
{
    rng random = {8};
    bank_model model = model_random(4, 2, &random);
    model.steps = GW_KALMAN_UPDATE;
    for (uint32_t precision = GW_FLOAT; precision <= GW_DOUBLE; precision++) {
        bank before = bank_random(&model, 50, precision, &random);
        bank_measure(&before, &random, 60);
        bank after = bank_copy(&before, LAYOUT_PLANES);
        assert_int_equal(bank_update_both(&model, &after), 0);
        for (size_t i = 0; i < 50; i++) {
            bool missing = !bank_has_measurement(&before, i);
            assert_int_equal(table_rows_equal(&after.state, i, &before.state, i), missing);
            assert_int_equal(table_rows_equal(&after.covariance, i, &before.covariance, i),
                             missing);
        }
        bank_free(&after);
        bank_free(&before);
    }
}
