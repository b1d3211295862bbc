/* What a link's two ends work out: which updates are due, and how ghosts follow them. */
#include "common/random.h"
#include "replicate_peer.h"
#include "support/reckon_oracle.h"

#include <math.h>
#include <string.h>

/* Asks about one entity among others at rest, which must be due for nothing but a heartbeat. */
static unsigned due_of(peer *p, gw_motion sent, double now, double x, double y, double yaw)
{
    const size_t i = PEER_COUNT - 2;
    p->motions[i] = sent;
    shown *truth = &p->data.poses[i];
    *truth = (shown){.position = {x, y}, .euler = {(float)yaw}, .status = -1};
    memcpy(truth->quaternion, motion_along_x(0, 0, 0, yaw).quaternion, sizeof truth->quaternion);
    memset(p->data.due, 0xff, PEER_COUNT);
    assert_ok(
        gw_updates_due(p->context, &p->params, &p->sent, now, &p->poses, GW_ARRAY(p->data.due)));
    for (size_t k = 0; k < PEER_COUNT; k++)
        assert_true(k == i || (p->data.due[k] & ~GW_DUE_HEARTBEAT) == 0);
    assert_status(truth->status, isfinite(x + y + yaw) ? GW_OK : GW_NOT_FINITE);
    assert_int_equal(gw_context_failed_items(p->context), truth->status != GW_OK);
    return p->data.due[i];
}

PEER_TEST(thresholds_at_their_edges)
{
    peer *p = *state;
    gw_motion m = motion_along_x(0, 6378137, 2, 0);
    const double limit = 3 * HALF_TURN / 180;
    assert_int_equal(due_of(p, m, 1, 6378139.6, 0.799, 0.999 * limit), 0);
    assert_int_equal(due_of(p, m, 1, 6378139.6, 0.801, 0), GW_DUE_POSITION);
    assert_int_equal(due_of(p, m, 1, 6378139, 0, -1.001 * limit), GW_DUE_ANGLE);
    assert_int_equal(due_of(p, m, 1, 6378139, 0, 2 * HALF_TURN), 0); /* -q is q */
    assert_int_equal(due_of(p, m, 4.999, 6378147, 0, 0), 0);
    assert_int_equal(due_of(p, m, 5.001, 6378147, 0, 0), GW_DUE_HEARTBEAT);
    assert_int_equal(due_of(p, m, 6, 0, 0, 1), GW_DUE_POSITION | GW_DUE_ANGLE | GW_DUE_HEARTBEAT);
    p->params.position_threshold = p->params.angle_threshold = p->params.heartbeat = 0;
    assert_int_equal(due_of(p, m, 6, 0, 0, 1), 0);
}

PEER_TEST(small_and_large_angles_from_either_kind_of_truth)
{
    peer *p = *state;
    static const double limits[] = {1e-4, 0.01, 1, 3.1};
    gw_motion m = motion_along_x(0, 0, 0, 0);
    m.angular_velocity[2] = 0.25F;
    for (size_t i = 0; i < 2 * COUNT_OF(limits); i++) {
        if (i == COUNT_OF(limits))
            memset(p->poses.quaternion, 0, sizeof p->poses.quaternion);
        double limit = p->params.angle_threshold = limits[i % COUNT_OF(limits)];
        assert_int_equal(due_of(p, m, 1, 0, 0, 0.25 + 0.99 * limit), 0);
        assert_int_equal(due_of(p, m, 1, 0, 0, 0.25 + 1.01 * limit), GW_DUE_ANGLE);
    }
    memset(p->poses.euler, 0, sizeof p->poses.euler);
    p->params.angle_threshold = 0.01;
    assert_int_equal(due_of(p, m, 1, 0, 0, 2), 0);
}

PEER_TEST(the_links_horizon_and_period_apply)
{
    peer *p = *state;
    gw_motion m = motion_along_x(0, 0, 10, 0);
    p->sent.horizon = 1;
    assert_int_equal(due_of(p, m, 3, 30, 0, 0), 0);
    p->params.horizon = 2;
    assert_int_equal(due_of(p, m, 3, 30, 0, 0), GW_DUE_POSITION);
    assert_int_equal(due_of(p, m, 3, 20, 0, 0), 0);
    p->params.period[0] = 7;
    assert_int_equal(due_of(p, m, 3, -0.5, 0, 0), 0);
    assert_int_equal(due_of(p, m, 3, 0.5, 0, 0), GW_DUE_POSITION);
    assert_int_equal(due_of(p, m, 3, 6, 7, 0), GW_DUE_POSITION);
}

PEER_TEST(unsent_entities_are_due_and_broken_ones_are_not)
{
    peer *p = *state;
    assert_true(due_of(p, (gw_motion){0}, 1, 0, 0, 0) & GW_DUE_UNKNOWN);
    assert_true(due_of(p, motion_along_x(0, NAN, 0, 0), 1, 0, 0, 0) & GW_DUE_UNKNOWN);
    assert_int_equal(due_of(p, (gw_motion){0}, 9, NAN, 0, 0), 0);
    assert_int_equal(due_of(p, motion_along_x(0, 0, 0, 0), 9, 5, INFINITY, 0), 0);
    assert_int_equal(due_of(p, motion_along_x(0, 0, 0, 0), 9, 5, 0, NAN), 0);
}

PEER_TEST(plain_arrays_in_two_dimensions_with_the_defaults)
{
    peer *p = *state;
    const double stamps[] = {0, 0, -9}, wide[2][3] = {{0, 0, 0}, {1, 3, 0}};
    const float narrow[2][3] = {{0, 0, 0}, {1, 3, 0}};
    for (uint32_t precision = GW_FLOAT; precision <= GW_DOUBLE; precision++) {
        gw_view zero = precision == GW_FLOAT ? GW_ARRAY(narrow[0]) : GW_ARRAY(wide[0]);
        gw_view some = precision == GW_FLOAT ? GW_ARRAY(narrow[1]) : GW_ARRAY(wide[1]);
        gw_entities sent = {sizeof sent,           3, GW_ARRAY(stamps), {zero, zero}, {zero, some},
                            .precision = precision};
        gw_poses truth = {.size = sizeof truth, .position = {zero, some}};
        assert_ok(gw_updates_due(p->context, NULL, &sent, 1.5, &truth, GW_ARRAY(p->data.due)));
        assert_memory_equal(p->data.due,
                            ((uint8_t[]){GW_DUE_RESEND, GW_DUE_POSITION, GW_DUE_HEARTBEAT}), 3);
    }
}

/* Gives ghost 0 an update. One that is refused must leave it alone. */
static gw_status receive(peer *p, gw_motion motion, double now)
{
    gw_ghost before = p->data.ghosts[0];
    p->motions[0] = motion;
    p->updates.count = 1;
    assert_ok(gw_ghosts_receive(p->context, &p->params, &p->ghosts, &p->updates, now));
    assert_int_equal(gw_context_failed_items(p->context), p->data.received[0] != GW_OK);
    if (p->data.received[0] != GW_OK)
        assert_memory_equal(&before, p->data.ghosts, sizeof before);
    return p->data.received[0];
}

/* Ghost 0's pose. Any that fails must be unwritten. */
static shown show(peer *p, double now)
{
    memset(p->data.poses, 0xff, sizeof p->data.poses);
    assert_ok(gw_ghosts_show(p->context, &p->params, &p->ghosts, now, &p->poses));
    size_t failed = 0;
    for (const shown *s = p->data.poses; s < p->data.poses + PEER_COUNT; s++) {
        failed += s->status != GW_OK;
        assert_int_equal(bytes_are(s, offsetof(shown, status), 0xff), s->status != GW_OK);
    }
    assert_int_equal(gw_context_failed_items(p->context), failed);
    return p->data.poses[0];
}

PEER_TEST(time_runs_from_the_stamp_and_silence_from_the_arrival)
{
    peer *p = *state;
    assert_status(show(p, 0).status, GW_TIMED_OUT);
    assert_ok(receive(p, motion_along_x(0, 0, 1, 0), 2));
    assert_near(show(p, 2).position[0], 2, 0);
    assert_near(show(p, 5).position[0], 5, 0);
    assert_ok(show(p, 13.999).status);
    assert_status(show(p, 14.001).status, GW_TIMED_OUT);
    assert_ok(receive(p, motion_along_x(15, 100, 1, 0), 15.25));
    assert_near(show(p, 15.25).position[0], 100.25, 0);
    p->params.timeout = 0;
    assert_ok(show(p, 1e4).status);
    p->params.horizon = 2;
    assert_near(show(p, 30).position[0], 102, 0);
    assert_near(show(p, 30).velocity[0], 0, 0);
    assert_ok(receive(p, motion_along_x(1e5, 0, 0, 0), 31));
    memset(p->data.ghosts, 0, sizeof(gw_ghost));
    assert_ok(receive(p, motion_along_x(-3, 7, 0, 0), 32));
    assert_near(show(p, 32).position[0], 7, 0);
}

PEER_TEST(refused_updates_leave_the_ghost_alone)
{
    peer *p = *state;
    assert_ok(receive(p, motion_along_x(2, 0, 1, 0), 2));
    assert_status(receive(p, motion_along_x(2, 5, 1, 0), 3), GW_STALE);
    assert_status(receive(p, motion_along_x(1, 5, 1, 0), 3), GW_STALE);
    assert_status(receive(p, motion_along_x(15.001, 5, 1, 0), 3), GW_OUT_OF_RANGE);
    assert_status(receive(p, motion_along_x(NAN, 5, 1, 0), 3), GW_NOT_FINITE);
    assert_status(receive(p, motion_along_x(3, 5, INFINITY, 0), 3), GW_NOT_FINITE);
    assert_null(strstr(gw_context_message(p->context), "look for"));
    assert_status(receive(p, (gw_motion){.stamp = 3}, 3), GW_OUT_OF_RANGE);
    assert_contains(gw_context_message(p->context), "quaternion");
    assert_status(receive(p, (gw_motion){3, .quaternion = {1}, .algorithm = 10}, 3),
                  GW_OUT_OF_RANGE);
    p->indices[0] = PEER_COUNT;
    assert_status(receive(p, motion_along_x(3, 5, 1, 0), 3), GW_OUT_OF_RANGE);
    p->indices[0] = 0;
    assert_ok(receive(p, motion_along_x(14.999, 5, 1, 0), 3));
}

static gw_motion random_motion(rng *random, double now)
{
    gw_motion m = {.stamp = now - rng_between(random, 0, 0.03), .quaternion = {0.1F}};
    m.algorithm = (uint8_t)rng_below(random, GW_DR_FVB + 1);
    for (size_t k = 0; k < 3; k++) {
        m.position[k] = 4e6 + rng_between(random, -10, 10);
        m.velocity[k] = (float)rng_between(random, -20, 20);
        m.acceleration[k] = (float)rng_between(random, -5, 5);
        m.angular_velocity[k] = (float)rng_between(random, -1, 1);
        m.quaternion[k + 1] = (float)rng_between(random, -1, 1);
    }
    return m;
}

static matrix rotation_of(const float q[4])
{
    return rotation_of_quaternion((double[]){q[0], q[1], q[2], q[3]});
}

/* Checks that `b` is where `a` leads after a short `dt`, or none. */
static void check_follows(shown a, shown b, double dt)
{
    for (size_t k = 0; k < 3; k++) {
        assert_near(b.position[k], a.position[k] + dt / 2 * (a.velocity[k] + b.velocity[k]), 5e-5);
        assert_near(b.velocity[k], a.velocity[k], 1e-4 + 3000 * dt);
    }
    assert_near(rotation_gap(rotation_of(a.quaternion), rotation_of(b.quaternion)), 0,
                4e-6 + 20 * dt);
    matrix euler = rotation_of_euler((double[]){b.euler[0], b.euler[1], b.euler[2]});
    assert_near(rotation_gap(euler, rotation_of(b.quaternion)), 0, 4e-6);
}

/* So fast that no change is a sharp one, which a ghost would take at once. */
static gw_motion cruising_motion(rng *random, double now)
{
    gw_motion m = random_motion(random, now);
    m.algorithm = GW_DR_FPW + m.algorithm % 4;
    m.position[0] += 300 * (m.stamp - 1000);
    m.velocity[0] += 300;
    return m;
}

PEER_TEST(nothing_jumps_even_in_the_middle_of_a_blend)
{
    peer *p = *state;
    rng random = {1};
    p->params.snap_distance = 1000;
    double now = 1000;
    assert_ok(receive(p, cruising_motion(&random, now), now));
    now += 0.1;
    for (int round = 0; round < 60; round++) {
        shown before = show(p, now);
        gw_motion m = cruising_motion(&random, now);
        assert_ok(receive(p, m, now));
        check_follows(before, show(p, now), 0);
        const double dt = 1.0 / 1024;
        for (uint32_t steps = 40 + rng_below(&random, 800); steps > 0; steps--) {
            shown after = show(p, now += dt);
            check_follows(before, after, dt);
            before = after;
        }

        double end = p->data.ghosts[0].heard + p->params.smoothing;
        shown blended = show(p, end);
        p->motions[0] = m;
        assert_ok(gw_dead_reckon_batch(p->context, &p->sent, end, &p->poses));
        check_follows(p->data.poses[0], blended, 0);
    }
}

PEER_TEST(teleports_and_no_smoothing_show_at_once)
{
    peer *p = *state;
    p->params.snap_distance = 10;
    assert_ok(receive(p, motion_along_x(0, 0, 0, 0), 0));
    assert_ok(receive(p, motion_along_x(1, 9.99, 0, 0), 1));
    assert_near(show(p, 1).position[0], 0, 1e-5);
    assert_near(show(p, 1.25).position[0], 5, 4);
    assert_ok(receive(p, motion_along_x(2, 20, 3, 1), 2));
    assert_near(show(p, 2).position[0], 20, 0);
    assert_near(show(p, 2).velocity[0], 3, 0);
    assert_near(show(p, 2).euler[0], 1, 1e-6);
    p->params.smoothing = 0;
    assert_ok(receive(p, motion_along_x(3, 24, 0, 0), 3));
    assert_near(show(p, 3).position[0], 24, 0);
}

PEER_TEST(corrections_go_the_short_way_round)
{
    peer *p = *state;
    p->params.period[0] = 100;
    p->params.snap_distance = 10;
    p->poses.position[2].data = p->poses.velocity[2].data = NULL;
    assert_ok(receive(p, motion_along_x(0, 98, 1, 3), 0));
    assert_near(show(p, 5).position[0], 103, 0);
    assert_ok(receive(p, motion_along_x(1, 1, 0, -3), 1));
    assert_near(remainder(show(p, 1).position[0], 100), -1, 1e-5);
    for (int i = 0; i <= 10; i++) {
        shown s = show(p, 1 + i * 0.05);
        assert_near(remainder(s.position[0], 100), 0, 1.001);
        assert_true(fabsf(s.euler[0]) > 2.999F);
        assert_true(isnan(s.position[2]));
    }
}

PEER_TEST(a_batch_is_its_updates_in_turn_and_a_copy_rolls_it_back)
{
    peer *p = *state;
    rng random = {2};
    size_t stale = 0;
    for (int round = 0; round < 50; round++) {
        double now = round / 8.0;
        for (size_t i = 0; i < PEER_COUNT; i++) {
            p->motions[i] = random_motion(&random, now);
            p->motions[i].velocity[0] *= rng_below(&random, 9) ? 1 : NAN;
            p->indices[i] = round % 2 ? rng_below(&random, 5) : (uint32_t)i;
        }
        gw_ghost saved[PEER_COUNT], batch[PEER_COUNT];
        memcpy(saved, p->data.ghosts, sizeof saved);
        p->updates.indices.data = round % 2 ? p->indices : NULL;
        assert_ok(gw_ghosts_receive(p->context, NULL, &p->ghosts, &p->updates, now));
        memcpy(batch, p->data.ghosts, sizeof batch);
        memcpy(p->data.ghosts, saved, sizeof saved);
        for (size_t i = 0; i < PEER_COUNT; i++) {
            gw_status status;
            gw_updates one = {sizeof one, 1, GW_ARRAY(p->motions + i), GW_ARRAY(p->indices + i),
                              GW_ARRAY(&status)};
            assert_ok(gw_ghosts_receive(p->context, &p->params, &p->ghosts, &one, now));
            assert_status(p->data.received[i], status);
            stale += status == GW_STALE;
        }
        show(p, now + 0.1); /* which must not change them */
        assert_memory_equal(batch, p->data.ghosts, sizeof batch);
    }
    assert_true(stale > 100);
}

TEST(one_orientation_converts_both_ways)
{
    float q[4], back[3];
    for (int i = 0; i < 729; i++) {
        const int steps[] = {i % 9 - 4, i / 9 % 9 - 4, i / 81 - 4}; /* eighths of a turn */
        float e[3];
        for (size_t k = 0; k < 3; k++)
            e[k] = (float)(steps[k] * HALF_TURN / 4);
        assert_ok(gw_quaternion_from_euler(e, q));
        assert_ok(gw_euler_from_quaternion(q, back));
        matrix r = rotation_of_euler((double[]){e[0], e[1], e[2]});
        assert_near(rotation_gap(r, rotation_of_quaternion((double[]){q[0], q[1], q[2], q[3]})), 0,
                    2e-6);
        assert_near(rotation_gap(r, rotation_of_euler((double[]){back[0], back[1], back[2]})), 0,
                    4e-6);
    }
    memset(q, 0x55, sizeof q);
    assert_status(gw_quaternion_from_euler((float[]){0, NAN, 0}, q), GW_NOT_FINITE);
    assert_status(gw_quaternion_from_euler((float[]){0, 0, 2e6F}, q), GW_OUT_OF_RANGE);
    assert_status(gw_euler_from_quaternion((float[]){1, 0, INFINITY, 0}, q), GW_NOT_FINITE);
    assert_status(gw_euler_from_quaternion((float[]){0, 0, 0, 0}, q), GW_OUT_OF_RANGE);
    assert_true(bytes_are(q, sizeof q, 0x55));
}
