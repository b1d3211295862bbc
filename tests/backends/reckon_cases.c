/* The nine algorithms, against published vectors and the oracle. */
#include "reckon_convoy.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 400,
    MOST_FIELDS = 40
};

/* A file's rows after its header, with 0 for a word. Returns how many there are. */
static size_t read_rows(const char *name, double rows[][MOST_FIELDS])
{
    FILE *file = fopen(data_path(name), "r");
    assert_non_null(file);
    char line[2048];
    size_t count = 0;
    assert_non_null(fgets(line, sizeof line, file));
    for (; count < MOST_ROWS && fgets(line, sizeof line, file); count++) {
        size_t k = 0;
        for (char *at = strtok(line, ","); at && k < MOST_FIELDS; at = strtok(NULL, ","))
            rows[count][k++] = strtod(at, NULL);
    }
    (void)fclose(file);
    return count;
}

/* From the columns t, P, V, A, the Euler angles and omega. */
static entity entity_of(double algorithm, const double *columns)
{
    static const size_t order[] = {P, V, A, EULER, OMEGA};
    entity e = {.age = columns[0], .algorithm = (uint8_t)algorithm};
    for (size_t k = 0; k < 15; k++)
        e.x[order[k / 3] + k % 3] = columns[1 + k];
    return e;
}

static convoy from_euler(uint32_t precision)
{
    return (convoy){precision, WITH_EULER, WHOLE_POSE, .at_zero = true};
}

/* `out` has position, velocity, Euler angles, whether those are well defined, and the matrix. */
static void check_vector(convoy c, const entity *e, const pose *p, const double *out)
{
    matrix rotation;
    for (size_t k = 0; k < 9; k++)
        rotation.at[k / 3][k % 3] = out[10 + k];
    oracle_pose o = convoy_oracle(c, e);
    assert_near(rotation_gap(o.rotation, rotation), 0, 1e-12);

    bool mixed = c.precision == GW_MIXED;
    double angle = mixed ? 4e-6 + 2 * FLT_EPSILON * o.turn : 1e-12;
    assert_ok(p->status);
    for (size_t k = 0; k < 3; k++) {
        assert_near(o.position[k], out[k], 1e-7);
        assert_near(o.velocity[k], out[3 + k], 1e-9);
        assert_near(p->x[P + k], out[k], 1e-7 + (mixed ? 2e-6 * o.reach : 0));
        assert_near(p->x[V + k], out[3 + k], mixed ? angle * o.speed : 1e-9);
        if (out[9] != 0) /* yaw and roll are the less certain, the steeper the pitch */
            assert_near(remainder(p->x[EULER + k] - out[6 + k], 2 * HALF_TURN), 0,
                        angle / fabs(cos(out[7])));
    }
    assert_near(rotation_gap(rotation_of_quaternion(p->x + QUAT), rotation), 0, angle);
    assert_near(rotation_gap(rotation_of_euler(p->x + EULER), rotation), 0, angle);
}

TEST(the_vectors_match)
{
    static double rows[MOST_ROWS][MOST_FIELDS];
    static entity entities[MOST_ROWS];
    size_t count = read_rows("dis/vectors.csv", rows);
    assert_int_equal(count, 360);
    for (size_t i = 0; i < count; i++)
        entities[i] = entity_of(rows[i][1], rows[i] + 3);
    for (int mixed = 0; mixed < 2; mixed++) {
        convoy c = from_euler(mixed ? GW_MIXED : GW_DOUBLE);
        pose *poses = convoy_run(&subject, c, entities, count);
        for (size_t i = 0; i < count; i++)
            check_vector(c, &entities[i], &poses[i], rows[i] + 19);
        free(poses);
    }
}

TEST(the_examples_of_towers_and_hines_match)
{
    static double rows[MOST_ROWS][MOST_FIELDS];
    assert_int_equal(read_rows("dis/towers_hines.csv", rows), 2);
    for (size_t i = 0; i < 4; i++) {
        const double *row = rows[i / 2];
        entity e = entity_of(row[0], row + 1);
        pose *p = convoy_run(&subject, from_euler(i % 2 ? GW_MIXED : GW_DOUBLE), &e, 1);
        for (size_t k = 0; k < 3; k++) {
            assert_near(p->x[P + k], row[17 + k], 0.01);
            assert_near(p->x[EULER + k] * 180 / HALF_TURN, row[20 + k], 0.01);
        }
        free(p);
    }
}

TEST(a_body_that_barely_turns_goes_along_its_x_axis)
{
    for (size_t i = 0; i < 4 * (size_t)CONVOY_KINDS; i++) {
        /* Yawed a quarter turn, so that its x axis is the world's y. */
        entity e = {2,
                    {[V] = 1, [A] = 2, [EULER] = HALF_TURN / 2, [QUAT] = 1, [QUAT + 3] = 1},
                    i & 1 ? GW_DR_RVB : GW_DR_FVB};
        e.x[OMEGA + 2] = i & 2 ? 1e-8 : 0;
        pose *p = convoy_run(&subject, convoy_kind(i / 4), &e, 1);
        for (size_t k = 0; k < 3; k++)
            assert_near(p->x[P + k], k == 1 ? 6 : 0, 4e-6);
        free(p);
    }
}

static void check_every_kind(entity *entities, size_t count, double horizon)
{
    for (size_t kind = 0; kind < CONVOY_KINDS; kind++) {
        convoy c = convoy_kind(kind);
        c.horizon = horizon;
        check_convoy(c, entities, count);
    }
    free(entities);
}

TEST(random_entities_agree_with_the_oracle)
{
    check_every_kind(entities_random(1000, 1), 1000, 0);
}

TEST(entities_stop_at_the_horizon)
{
    check_every_kind(entities_random(300, 2), 300, 1.5);
}

TEST(rates_of_turn_from_50_down_to_nothing)
{
    entity *entities = entities_random(600, 3);
    for (size_t i = 0; i < 600; i++) {
        entity *e = &entities[i];
        e->algorithm = i % 4 ? GW_DR_RVB : GW_DR_RPB;
        double rate = i < 400 ? 50 * pow(0.96, (double)i) : ldexp(1e-6, 400 - (int)i);
        for (size_t k = OMEGA; k < OMEGA + 3; k++)
            e->x[k] = (float)(e->x[k - OMEGA + V] / 300 * rate);
        /* Where a turn is too small to tell from none, both rules for Euler angles allow these. */
        for (size_t k = EULER; k < EULER + 3; k++)
            e->x[k] /= 4;
    }
    check_every_kind(entities, 600, 0);
}

/* Half a turn is where the series hand over to the reduction, and only some lanes pass it. */
TEST(angles_about_a_half_turn_and_far_beyond)
{
    entity *entities = entities_random(300, 11);
    for (size_t i = 0; i < 300; i += 3) {
        const double angle =
            i < 150 ? HALF_TURN + 4e-7 * ((double)i - 75) : 0.3 * ((double)i - 225);
        entity *e = &entities[i];
        e->algorithm = GW_DR_RVB;
        e->age = 1;
        e->x[EULER + i / 3 % 3] = (float)angle;
        for (size_t k = 0; k < 3; k++)
            e->x[OMEGA + k] = k == i / 9 % 3 ? (float)angle : 0;
    }
    check_every_kind(entities, 300, 0);
}

TEST(pitch_at_and_through_the_vertical)
{
    entity *entities = entities_random(400, 4);
    for (size_t i = 0; i < 400; i++) {
        entity *e = &entities[i];
        double up = i & 1 ? 1 : -1;
        double miss = ldexp(i & 2 ? 1 : -1, -(int)(i / 8));
        bool arrives = i & 4; /* there at the end, or else at the start */
        double pitch = up * HALF_TURN / 2 + miss - (arrives ? 0.5 : 0);
        e->algorithm = GW_DR_RVB;
        e->age = 1;
        e->x[EULER + 1] = (float)pitch;
        e->x[EULER + 2] = arrives ? 0 : e->x[EULER + 2];
        e->x[OMEGA] = e->x[OMEGA + 2] = 0;
        e->x[OMEGA + 1] = 0.5;
        double c = cos(pitch / 2), s = sin(pitch / 2);
        const double q[] = {(float)c, -(float)s, (float)s, (float)c}; /* yawed a quarter turn */
        memcpy(e->x + QUAT, q, sizeof q);
    }
    check_every_kind(entities, 400, 0);
}

TEST(straight_up_or_down_roll_is_zero)
{
    for (size_t kind = 1; kind < CONVOY_KINDS; kind += 2) {
        for (int up = -1; up <= 1; up += 2) {
            entity e = {1, {[QUAT] = 3, -2 * up, 3 * up, 2}, GW_DR_STATIC};
            pose *p = convoy_run(&subject, convoy_kind(kind), &e, 1);
            check_pose(convoy_kind(kind), &e, p);
            assert_near(p->x[EULER + 1], up * HALF_TURN / 2, 2e-7);
            assert_near(p->x[EULER + 2], 0, 0);
            free(p);
        }
    }
}

TEST(quaternions_of_any_usable_length)
{
    entity *entities = entities_random(100, 5);
    for (size_t i = 0; i < 100; i++)
        for (size_t k = QUAT; k < QUAT + 4; k++)
            entities[i].x[k] = (float)ldexp(entities[i].x[k], (int)i - 45);
    check_every_kind(entities, 100, 0);
}

TEST(what_is_left_out_counts_as_zero)
{
    entity *entities = entities_random(37, 6);
    rng random = {6};
    for (size_t round = 0; round < 240; round++) {
        convoy c = convoy_kind(round % CONVOY_KINDS);
        uint32_t dice = (uint32_t)rng_next(&random), more = (uint32_t)rng_next(&random);
        c.given &= ~(dice & (XYZ(A) | XYZ(EULER) | XYZ(OMEGA)));
        c.given &= ~((more & 3 ? 0 : XYZ(OMEGA)) | (more & 12 ? 0 : XYZ(EULER) | WXYZ));
        c.wanted &= ~((more & 16 ? XYZ(V) : 0) | (more & 32 ? WXYZ : 0));
        c.wanted &= ~(more & 64 ? XYZ(EULER) : 0);
        if (more & 128) { /* 2-D, with a heading */
            c.given &= XY(P) | XY(V) | XY(A) | 1U << EULER | 4U << OMEGA;
            c.wanted &= ~(4U << P | 4U << V);
        }
        c.layout = (layout)rng_below(&random, LAYOUT_COUNT);
        check_convoy(c, entities, 37);
    }
    free(entities);
}
