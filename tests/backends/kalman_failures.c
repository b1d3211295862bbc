/* A bad filter fails alone, with its status, and keeps its state. */
#include "bank.h"

#include <math.h>
#include <string.h>

/* Spoils a filter of 3 states, in a way chosen by `kind`, and returns the status that it earns. */
static gw_status spoil(bank *b, size_t index, size_t kind)
{
    static const double values[] = {NAN, INFINITY, -INFINITY};
    size_t which = kind / 5;
    switch (kind % 5) {
    case 0:
        table_set(&b->state, index, which % 3, values[which / 3 % 3]);
        return GW_NOT_FINITE;
    case 1:
        table_set(&b->covariance, index, which % 6, values[which / 6 % 2]);
        return GW_NOT_FINITE;
    case 2:
        table_set(&b->state, index, which % 3, values[which % 3]); /* with nothing to measure */
        table_set_row(&b->values, index, (double[]){NAN, NAN});
        return GW_NOT_FINITE;
    case 3: /* finite, until it is multiplied by H */
        table_set(&b->state, index, 0, table_greatest(&b->state));
        table_set(&b->values, index, 0, -table_greatest(&b->state));
        return GW_NOT_FINITE;
    default:
        table_set(&b->covariance, index, GW_TRIANGLE_AT(3, which % 3, which % 3), -50);
        return GW_NOT_POSITIVE;
    }
}

static void check_bad_filters(uint32_t precision, layout how, size_t every)
{
    enum {
        BAD = 60
    };
    rng random = {9};
    bank_model model = model_random(3, 2, &random);
    bank clean = bank_random(&model, BAD * every, precision, &random);
    bank before = bank_copy(&clean, LAYOUT_PLANES);
    gw_status expected[BAD];
    for (size_t k = 0; k < BAD; k++)
        expected[k] = spoil(&before, k * every, k);

    bank after = bank_copy(&before, how);
    assert_int_equal(bank_update_both(&model, &after), BAD);
    bank_update(&scalar, &model, &clean);
    for (size_t i = 0; i < BAD * every; i++) {
        bool bad = i % every == 0;
        const bank *same = bad ? &before : &clean;
        assert_status(table_status(&after.status, i), bad ? expected[i / every] : GW_OK);
        assert_true(table_rows_equal(&after.state, i, &same->state, i));
        assert_true(table_rows_equal(&after.covariance, i, &same->covariance, i));
    }
    bank_free(&after);
    bank_free(&before);
    bank_free(&clean);
}

TEST(bad_filters_are_kept_while_others_advance)
{
    for (uint32_t precision = GW_FLOAT; precision <= GW_DOUBLE; precision++) {
        for (layout how = 0; how < LAYOUT_COUNT; how++)
            check_bad_filters(precision, how, 1 + 3 * (size_t)how);
        check_bad_filters(precision, LAYOUT_PLANES, 211);
    }
}

/* Clamping a variance at 0, or skipping the zeros of a model, could swallow a NaN. */
TEST(no_kind_of_step_hides_a_number_that_is_not_finite)
{
    enum {
        STATES = 3,
        NUMBERS = STATES + GW_TRIANGLE(STATES),
        COUNT = 2 * NUMBERS
    };
    rng random = {10};
    bank_model model = {STATES, 1, .F = {1}, .H = {1}, .R = {1}};
    for (model.steps = 0; model.steps <= GW_KALMAN_UPDATE; model.steps++) {
        bank b = bank_random(&model, COUNT, GW_FLOAT, &random);
        for (size_t i = 0; i < COUNT; i++) {
            size_t k = i / 2;
            table_set(k < STATES ? &b.state : &b.covariance, i, k < STATES ? k : k - STATES,
                      i % 2 ? NAN : INFINITY);
        }
        bank_update_both(&model, &b);
        for (size_t i = 0; i < COUNT; i++)
            assert_status(table_status(&b.status, i), GW_NOT_FINITE);
        bank_free(&b);
    }
}

/* A filter that fails keeps everything of its own, and its neighbours never know. */

typedef struct fault {
    size_t table; /* its offset in a bank */
    size_t column;
    double value;
    gw_status status;
} fault;

/* For 3 states, of which the last is an angle, and 2 measurements, of which the last is one. */
static const fault faults[] = {
    {offsetof(bank, control), 0, NAN, GW_NOT_FINITE},
    {offsetof(bank, F), 3, NAN, GW_NOT_FINITE},
    {offsetof(bank, F), 8, INFINITY, GW_NOT_FINITE},
    {offsetof(bank, Q), 1, NAN, GW_NOT_FINITE},
    {offsetof(bank, Q), 5, INFINITY, GW_NOT_FINITE},
    {offsetof(bank, Q), 3, -1e-3, GW_NOT_POSITIVE},
    {offsetof(bank, Q), 2, 3, GW_NOT_POSITIVE},
    {offsetof(bank, H), 4, NAN, GW_NOT_FINITE},
    {offsetof(bank, R), 1, NAN, GW_NOT_FINITE},
    {offsetof(bank, R), 2, INFINITY, GW_NOT_FINITE},
    {offsetof(bank, R), 0, -1e-3, GW_NOT_POSITIVE},
    {offsetof(bank, R), 1, 3, GW_NOT_POSITIVE},
    {offsetof(bank, next_state), 1, NAN, GW_NOT_FINITE},
    {offsetof(bank, next_state), 2, 1e8, GW_OUT_OF_RANGE},
    {offsetof(bank, expected), 0, -INFINITY, GW_NOT_FINITE},
    {offsetof(bank, values), 1, -1e8, GW_OUT_OF_RANGE},
    {offsetof(bank, covariance), 5, -1e-3, GW_NOT_POSITIVE},
};

/* `before` is a fresh copy, so its reports are guard bytes. */
static void assert_only_one_failed(bank *before, const bank *after, const bank *clean, size_t bad,
                                   gw_status status)
{
    assert_status(table_status(&after->status, bad), status);
    memcpy(table_cell(&before->status, bad, 0), &status, sizeof status);
    for (size_t i = 0; i < after->state.rows; i++)
        require(bank_results_equal(after, i, i == bad ? before : clean, i),
                "filter %zu is wrong where filter %zu fails", i, bad);
}

static void check_faults(uint32_t precision, uint32_t parts, double gate)
{
    rng random = {8};
    bank_model model = model_random(3, 2, &random);
    model.angle_states = 4;
    model.angle_measurements = 2;
    model.gate = gate;
    bank start = bank_random(&model, 21, precision, &random);
    bank_add(&start, &model, parts, &random);
    bank clean = bank_copy(&start, LAYOUT_PLANES);
    bank_update(&scalar, &model, &clean);
    for (size_t k = 0; k < COUNT_OF(faults); k++) {
        bank before = bank_copy(&start, LAYOUT_PLANES);
        table *spoiled = (table *)((char *)&before + faults[k].table);
        if (spoiled->rows) {
            table_set(spoiled, k, faults[k].column, faults[k].value);
            bank after = bank_copy(&before, (layout)(k % LAYOUT_COUNT));
            bank_update_both(&model, &after);
            require(table_status(&after.status, k) == faults[k].status, "fault %zu, gate %g: %s", k,
                    gate, gw_status_text(table_status(&after.status, k)));
            assert_only_one_failed(&before, &after, &clean, k, faults[k].status);
            bank_free(&after);
        }
        bank_free(&before);
    }
    bank_free(&clean);
    bank_free(&start);
}

TEST(a_bad_input_fails_its_filter_alone)
{
    for (uint32_t round = 0; round < 4; round++) {
        check_faults(round % 2, EVERY_PART & ~CONTROL, round & 2 ? 30 : 0);
        check_faults(round % 2, CONTROL | OWN_R | REPORTS, round & 2 ? 30 : 0);
    }
}

TEST(a_singular_innovation_fails_its_filter_alone)
{
    rng random = {9};
    for (uint32_t round = 0; round < 40; round++) {
        bank_model model = model_random(2 + round % 5, 2, &random);
        model.gate = round % 3 ? 0 : 30;
        bank clean = bank_random(&model, 20, round % 2, &random);
        bank_add(&clean, &model, OWN_H | OWN_R | REPORTS, &random);
        bank before = bank_copy(&clean, LAYOUT_PLANES);
        size_t bad = round / 2;
        for (size_t k = 0; k < GW_TRIANGLE(2); k++)
            table_set(&before.R, bad, k, 0);
        for (size_t k = 0; k < model.states; k++)
            table_set(&before.H, bad, k, table_get(&before.H, bad, model.states + k));
        bank after = bank_copy(&before, LAYOUT_STRUCTS);
        bank_update_both(&model, &after);
        bank_update(&scalar, &model, &clean);
        assert_only_one_failed(&before, &after, &clean, bad, GW_NOT_POSITIVE);
        bank_free(&after);
        bank_free(&before);
        bank_free(&clean);
    }
}

TEST(a_bad_input_fails_its_smoothing_alone)
{
    rng random = {10};
    for (uint32_t round = 0; round < 16; round++) {
        bank_model model = model_random(3, 2, &random);
        bank clean = bank_random(&model, 20, round % 2, &random);
        bank later = bank_random(&model, 20, round % 2, &random);
        bank before = bank_copy(&clean, LAYOUT_PLANES);
        assert_int_equal(bank_smooth_both(&model, &clean, &later), 0);
        bank *spoiled = round & 2 ? &later : &before;
        bool negative = round >= 12;
        table_set(round & 4 ? &spoiled->covariance : &spoiled->state, round, negative ? 3 : 1,
                  negative ? -1 : NAN);
        bank after = bank_copy(&before, LAYOUT_STRUCTS);
        bank_smooth_both(&model, &after, &later);
        assert_only_one_failed(&before, &after, &clean, round,
                               negative ? GW_NOT_POSITIVE : GW_NOT_FINITE);
        bank_free(&after);
        bank_free(&before);
        bank_free(&later);
        bank_free(&clean);
    }
}
