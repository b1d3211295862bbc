/* gw_avoid_step: against a plain ORCA, against a checker of overlap, and against scalar's bits. */
#include "common/crowd_check.h"
#include "runner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DT 0.05

typedef struct agent {
    float x, y, vx, vy, wish_x, wish_y, radius, speed, acceleration, priority;
    uint32_t layers, contacts[GW_AVOID_CONTACTS];
    gw_status status;
} agent;

static agent agent_at(double x, double y)
{
    return (agent){(float)x, (float)y, .radius = 0.25F, .speed = 1.5F, .priority = 1, .layers = 1};
}

static gw_avoid_params defaults(void)
{
    gw_avoid_params params;
    gw_avoid_params_init(&params, sizeof params);
    return params;
}

static size_t step_on(runner *r, const gw_avoid_params *params, agent *a, size_t count, double dt)
{
    const gw_agents agents = {.size = sizeof agents,
                              .count = count,
                              .position = {GW_FIELD(a, x), GW_FIELD(a, y)},
                              .velocity = {GW_FIELD(a, vx), GW_FIELD(a, vy)},
                              .preferred = {GW_FIELD(a, wish_x), GW_FIELD(a, wish_y)},
                              .radius = GW_FIELD(a, radius),
                              .max_speed = GW_FIELD(a, speed),
                              .acceleration = GW_FIELD(a, acceleration),
                              .priority = GW_FIELD(a, priority),
                              .layers = GW_FIELD(a, layers),
                              .status = GW_FIELD(a, status),
                              .contacts = GW_VECTOR_FIELD(a, contacts)};
    return run_request(r,
                       &(gw_request){.kind = GW_REQUEST_AVOID, .as.avoid = {params, &agents, dt}});
}

/* A step that must have scalar's bits, and in which none passes its top speed. */
static void step(const gw_avoid_params *params, agent *a, size_t count)
{
    agent *before = copy_of(a, count * sizeof *a), *expected = copy_of(a, count * sizeof *a);
    assert_int_equal(step_on(&subject, params, a, count, DT), 0);
    step_on(&scalar, params, expected, count, DT);
    assert_memory_equal(a, expected, count * sizeof *a);
    for (size_t i = 0; i < count; i++) {
        assert_true(hypotf(a[i].vx, a[i].vy) <= a[i].speed * 1.00001);
        assert_near(a[i].x, before[i].x + a[i].vx * DT, 2e-7 * (1 + fabsf(a[i].x)));
    }
    free(before);
    free(expected);
}

static void head_for(agent *a, double x, double y)
{
    const double scale = fmin(a->speed / (hypot(x - a->x, y - a->y) + 1e-9), 1 / DT);
    a->wish_x = (float)((x - a->x) * scale);
    a->wish_y = (float)((y - a->y) * scale);
}

static disc disc_of(const agent *a)
{
    return (disc){a->x, a->y, a->radius};
}

static double overlap_of(const agent *a, size_t count)
{
    disc *discs = zeroed(count, sizeof *discs);
    for (size_t i = 0; i < count; i++)
        discs[i] = disc_of(&a[i]);
    const double depth = deepest_overlap(discs, count);
    free(discs);
    return depth;
}

static double gap_between(const agent *a, const agent *b)
{
    return hypot((double)a->x - b->x, (double)a->y - b->y) - a->radius - b->radius;
}

/* The oracle: the velocities v with n . v <= limit, found by angles, and solved by trying all. */
typedef struct half_plane {
    double x, y, limit;
} half_plane;

static half_plane orca_plane(const agent *a, const agent *b)
{
    const double px = b->x - a->x, py = b->y - a->y, vx = a->vx - b->vx, vy = a->vy - b->vy;
    const double radius = fmin((a->radius + b->radius) * 1.0625, hypot(px, py));
    /* The obstacle is convex, so its nearest tangent is the one that the velocity is most beyond.
     * Outward normals lie within `arc` of straight back. The horizon is 1. */
    const double arc = acos(radius / hypot(px, py)), back = atan2(-py, -px);
    const double off = remainder(atan2(vy - py, vx - px) - back, 2 * acos(-1));
    const double angle = back + fmax(-arc, fmin(arc, off)), mx = cos(angle), my = sin(angle);
    const double beyond = mx * (vx - px) + my * (vy - py) - radius;
    const double share = (beyond < 0 ? b->priority : a->priority) / (a->priority + b->priority);
    return (half_plane){-mx, -my, share * beyond - mx * a->vx - my * a->vy};
}

typedef struct program {
    half_plane planes[64];
    size_t count;
    const agent *self;
    double best[2], error;
} program;

static void try_velocity(program *p, double x, double y)
{
    bool allowed = hypot(x, y) <= p->self->speed + 1e-9;
    for (size_t i = 0; i < p->count; i++)
        allowed = allowed && p->planes[i].x * x + p->planes[i].y * y <= p->planes[i].limit + 1e-9;
    const double error = hypot(x - p->self->wish_x, y - p->self->wish_y);
    if (allowed && error < p->error)
        p->error = error, p->best[0] = x, p->best[1] = y;
}

static bool solve(program *p)
{
    const double wx = p->self->wish_x, wy = p->self->wish_y, speed = p->self->speed;
    p->error = INFINITY;
    try_velocity(p, wx, wy);
    for (const half_plane *a = p->planes; a < p->planes + p->count; a++) {
        const double over = a->x * wx + a->y * wy - a->limit;
        try_velocity(p, wx - over * a->x, wy - over * a->y);
        const double t = sqrt(fmax(speed * speed - a->limit * a->limit, 0));
        try_velocity(p, a->limit * a->x - t * a->y, a->limit * a->y + t * a->x);
        try_velocity(p, a->limit * a->x + t * a->y, a->limit * a->y - t * a->x);
        for (const half_plane *b = p->planes; b < a; b++) {
            const double cross = a->x * b->y - a->y * b->x;
            if (fabs(cross) > 1e-12)
                try_velocity(p, (a->limit * b->y - b->limit * a->y) / cross,
                             (a->x * b->limit - b->x * a->limit) / cross);
        }
    }
    return isfinite(p->error);
}

static agent *scattered(rng *random, size_t count, double side, double least, double most,
                        const floor_plan *plan)
{
    agent *a = zeroed(count, sizeof *a);
    for (size_t i = 0; i < count;) {
        a[i] = agent_at(rng_between(random, 0, side), rng_between(random, 0, side));
        a[i].radius = (float)rng_between(random, least, i % 8 ? 2 * least : most);
        bool clear = !plan || depth_in_walls(plan, disc_of(&a[i])) == 0;
        for (size_t j = 0; j < i; j++)
            clear = clear && gap_between(&a[i], &a[j]) > 0.001;
        i += clear;
    }
    return a;
}

TEST(velocities_are_those_of_a_plain_orca)
{
    enum {
        COUNT = 400
    };
    rng random = {1};
    agent *a = scattered(&random, COUNT, 26, 0.15, 0.3, NULL);
    for (agent *one = a; one < a + COUNT; one++) {
        one->vx = (float)rng_between(&random, -1, 1), one->vy = (float)rng_between(&random, -1, 1);
        one->wish_x = (float)rng_between(&random, -1, 1);
        one->wish_y = (float)rng_between(&random, -1, 1);
        one->priority = (float)rng_between(&random, 0.5, 2);
    }
    gw_avoid_params params = defaults();
    params.keep_right = 0;
    params.neighbours = GW_AVOID_MAX_NEIGHBOURS;
    agent *before = copy_of(a, COUNT * sizeof *a);
    step(&params, a, COUNT);
    size_t swerved = 0, relaxed = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const agent *self = &before[i];
        program p = {.self = self};
        size_t contacts = 0;
        for (const agent *other = before; other < before + COUNT; other++) {
            const double gap = gap_between(self, other), apart = gap + self->radius + other->radius;
            if (other == self || gap >= 6 * self->radius)
                continue;
            p.planes[p.count++] = orca_plane(self, other);
            p.planes[p.count++] = (half_plane){(other->x - self->x) / apart,
                                               (other->y - self->y) / apart, gap / 2 / DT};
            for (size_t k = 0; gap < self->radius / 2 + 3 * DT && k < GW_AVOID_CONTACTS; k++)
                contacts += a[i].contacts[k] == (uint32_t)(other - before);
        }
        assert_in_range(p.count, 0, 2 * GW_AVOID_MAX_NEIGHBOURS);
        assert_int_equal(a[i].contacts[contacts], GW_NO_AGENT);
        if (!solve(&p)) {
            relaxed++;
            for (size_t k = 0; k < p.count; k++)
                p.planes[k].limit = fmax(p.planes[k].limit, 0);
            assert_true(solve(&p));
        }
        swerved += p.error > 0.01;
        assert_near(a[i].vx, p.best[0], 0.005);
        assert_near(a[i].vy, p.best[1], 0.005);
    }
    assert_true(swerved > COUNT / 4 && relaxed > 0);
    free(before);
    free(a);
}

/* Agents of one size, and those that have no layers as well, are ranked by shorter ways. */
TEST(agents_move_alike_whatever_the_sizes_and_layers_of_those_far_off)
{
    enum {
        COUNT = 150
    };
    rng random = {11};
    agent *same = zeroed(COUNT + 1, sizeof *same);
    for (size_t i = 0; i < COUNT; i++) {
        const size_t row = i / 12;
        same[i] = agent_at((double)(i % 12) * 0.7 + rng_between(&random, 0, 0.3),
                           (double)row * 0.7 + rng_between(&random, 0, 0.3));
        same[i].vx = same[i].wish_x = (float)rng_between(&random, -1, 1);
        same[i].vy = same[i].wish_y = (float)rng_between(&random, -1, 1);
    }
    same[COUNT] = agent_at(100, 100);
    same[COUNT].radius = 0.125F;
    agent *mixed = copy_of(same, (COUNT + 1) * sizeof *same),
          *bare = copy_of(same, COUNT * sizeof *same);
    gw_avoid_params params = defaults();
    params.radius = same->radius;
    const gw_agents agents = {.size = sizeof agents,
                              .count = COUNT,
                              .position = {GW_FIELD(bare, x), GW_FIELD(bare, y)},
                              .velocity = {GW_FIELD(bare, vx), GW_FIELD(bare, vy)},
                              .preferred = {GW_FIELD(bare, wish_x), GW_FIELD(bare, wish_y)},
                              .contacts = GW_VECTOR_FIELD(bare, contacts)};
    for (int k = 0; k < 3; k++) {
        step(&params, same, COUNT);
        step(&params, mixed, COUNT + 1);
        run_request(&subject,
                    &(gw_request){.kind = GW_REQUEST_AVOID, .as.avoid = {&params, &agents, DT}});
        assert_memory_equal(same, mixed, COUNT * sizeof *same);
        assert_memory_equal(same, bare, COUNT * sizeof *same);
    }
    free(same);
    free(mixed);
    free(bare);
}

TEST(a_crush_of_any_sizes_and_speeds_enters_nothing)
{
    enum {
        SIDE = 16,
        COUNT = 150
    };
    for (uint64_t seed = 0; seed < 3; seed++) {
        rng random = {seed};
        uint8_t cells[SIDE * SIDE];
        for (size_t i = 0; i < sizeof cells; i++)
            cells[i] = rng_below(&random, 12) != 0;
        const floor_plan plan = {cells, SIDE, SIDE, {0, 0}, 1};
        gw_avoid_params params = defaults();
        gw_map *map;
        assert_ok(gw_map_create_grid(
            scalar.context, &(gw_grid_desc){sizeof(gw_grid_desc), SIDE, SIDE, .cells = cells},
            &map));
        params.map = map;
        params.neighbours = seed == 1 ? 2 : 10;
        params.wall_horizon = seed == 2 ? 0.1F : 0;
        agent *a = scattered(&random, COUNT, SIDE, 0.1, 0.9, &plan);
        for (size_t i = 0; i < COUNT; i++) {
            a[i].speed = i % 50 == 7 ? 0 : (float)rng_between(&random, 1, seed ? 60 : 4);
            a[i].acceleration = i % 3 ? 0 : 20;
            a[i].priority = (float)(i % 4);
        }
        double moved = 0;
        for (size_t steps = 0; steps < thinned(60); steps++) {
            for (size_t i = 0; i < COUNT; i++)
                head_for(&a[i], 8, steps < 40 ? 8 : -5);
            step(&params, a, COUNT);
            assert_near(overlap_of(a, COUNT), 0, 1e-5);
            for (size_t i = 0; i < COUNT; i++) {
                assert_near(depth_in_walls(&plan, disc_of(&a[i])), 0, 1e-5);
                moved += hypotf(a[i].vx, a[i].vy) / COUNT / (double)thinned(60);
            }
        }
        assert_true(moved > 0.2);
        free(a);
        gw_map_destroy(map);
    }
}

TEST(a_pen_of_many_segments_holds_fast_agents)
{
    enum {
        SIDES = 300,
        COUNT = 30
    };
    gw_segment pen[SIDES];
    for (size_t i = 0; i < SIDES; i++) {
        const double from = 2 * acos(-1) * (double)i / SIDES, to = from + 2 * acos(-1) / SIDES;
        pen[i * 7 % SIDES] = (gw_segment){{(float)(3 + 5 * cos(from)), (float)(3 + 5 * sin(from))},
                                          {(float)(3 + 5 * cos(to)), (float)(3 + 5 * sin(to))},
                                          1};
    }
    rng random = {2};
    agent *a = scattered(&random, COUNT, 6, 0.1, 0.4, NULL);
    a[0].layers = 2;
    gw_avoid_params params = defaults();
    params.segments = pen;
    params.segment_count = SIDES;
    for (size_t steps = 0; steps < 25; steps++) {
        for (size_t i = 0; i < COUNT; i++) {
            a[i].speed = 5 + 2 * (float)i;
            head_for(&a[i], 3 + 50 * cos((double)i), 3 + 50 * sin((double)i));
        }
        step(&params, a, COUNT);
        for (size_t i = 1; i < COUNT; i++) {
            assert_true(hypotf(a[i].x - 3, a[i].y - 3) < 5);
            for (size_t k = 0; k < SIDES; k++)
                assert_true(depth_in_segment(pen[k].from, pen[k].to, disc_of(&a[i])) < 1e-5);
        }
    }
    assert_true(hypotf(a[0].x - 3, a[0].y - 3) > 5);
    assert_true(hypotf(a[COUNT - 1].x - 3, a[COUNT - 1].y - 3) > 4.5);
    free(a);
}

TEST(an_agent_slides_over_the_joints_of_a_wall_and_through_a_gap_of_its_own_width)
{
    grid g = grid_parse("........../........../####.#####/........../..........");
    gw_segment wall[20];
    for (int i = 0; i < 20; i++)
        wall[i] = (gw_segment){{(float)i * 0.5F, 0}, {(float)i * 0.5F + 0.5F, 0}, 0};
    gw_map *map = grid_to_map(scalar.context, &g);
    for (int on_map = 0; on_map < 2; on_map++) {
        gw_avoid_params params = defaults();
        params.map = on_map ? map : NULL;
        params.segments = wall;
        params.segment_count = on_map ? 0 : COUNT_OF(wall);
        agent a = agent_at(1, 0.3);
        a.wish_x = 1, a.wish_y = -1;
        for (int steps = 0; steps < 40; steps++) {
            step(&params, &a, 1);
            assert_near(a.vx, 1, 1e-4);
        }
        assert_near(a.y, 0.25, 1e-4);
        a = agent_at(4.3, 1);
        a.radius = 0.5F, a.wish_y = 1.5F;
        for (int steps = 0; steps < 50; steps++)
            step(&params, &a, 1);
        assert_true(a.y > 3.5);
    }
    gw_map_destroy(map);
    grid_free(&g);
}

TEST(a_symmetric_pair_passes_and_the_higher_priority_swerves_less)
{
    for (int priority = 1; priority <= 9; priority += 8) {
        agent a[2] = {agent_at(-5, 0), agent_at(5, 0)};
        a[0].priority = (float)priority;
        double swerves[2] = {0, 0};
        for (int steps = 0; steps < 160; steps++) {
            head_for(&a[0], 5, 0);
            head_for(&a[1], -5, 0);
            step(NULL, a, 2);
            assert_true(gap_between(&a[0], &a[1]) > 0);
            swerves[0] = fmax(swerves[0], -a[0].y), swerves[1] = fmax(swerves[1], a[1].y);
        }
        assert_near(hypotf(a[0].x - 5, a[0].y) + hypotf(a[1].x + 5, a[1].y), 0, 1e-4);
        assert_true(priority == 1 ? swerves[0] == swerves[1] : swerves[0] < swerves[1] * 0.6);
    }
}

TEST(agents_on_other_layers_and_immovable_ones_do_not_react)
{
    agent a[3] = {agent_at(-1, 0), agent_at(1, 0), agent_at(-3, 0)};
    a[1].layers = 1U << 31, a[1].wish_x = -1;
    a[2].speed = 0, a[2].layers = 3;
    a[0].wish_x = 1;
    for (int steps = 0; steps < 80; steps++) {
        step(NULL, a, 3);
        assert_true(a[0].vx == 1 && a[0].vy == 0 && a[1].vx == -1 && a[1].vy == 0);
    }
    for (int steps = 0; steps < 140; steps++) {
        head_for(&a[0], -5, 0);
        step(NULL, a, 3);
        assert_true(a[2].x == -3 && a[2].y == 0 && gap_between(&a[0], &a[2]) > 0);
    }
    assert_near(a[0].x, -5, 1e-4);
}

TEST(speed_changes_within_the_acceleration)
{
    agent a = agent_at(0, 0);
    a.acceleration = 2, a.wish_x = 9;
    for (int steps = 1; steps <= 20; steps++) {
        step(NULL, &a, 1);
        assert_near(a.vx, fmin(2 * DT * steps, 1.5), 1e-5);
    }
}

TEST(overlapping_agents_part_and_get_no_deeper)
{
    static const struct {
        size_t count;
        double spread, seconds;
    } piles[] = {{2, 0, 2}, {40, 0, 8}, {60, 1, 10}, {150, 0, 20}};
    for (size_t k = 0; k < (suite_small ? 1 : COUNT_OF(piles)); k++) {
        const size_t count = piles[k].count;
        rng random = {3};
        agent a[150], before[150];
        for (size_t i = 0; i < count; i++)
            a[i] = agent_at(7 + rng_between(&random, 0, piles[k].spread),
                            7 + rng_between(&random, 0, piles[k].spread));
        for (int steps = 0; overlap_of(a, count) > 1e-5; steps++) {
            require(steps * DT < piles[k].seconds, "pile %zu is still %g deep", k,
                    overlap_of(a, count));
            memcpy(before, a, count * sizeof *a);
            step(NULL, a, count);
            for (size_t i = 0; i < count; i++)
                for (size_t j = 0; j < i; j++)
                    assert_true(gap_between(&a[i], &a[j]) >
                                fmin(gap_between(&before[i], &before[j]), 0) - 1e-5);
        }
    }
}

/* Only those that move look at the whole pile, so their number is its cost. */
TEST(only_the_rim_of_a_large_pile_moves_and_it_enters_nothing)
{
    enum {
        RING = 6,
        COUNT = 300
    };
    /* Stacked as: a point, a blot, a line, and a point on turrets. */
    for (int kind = 0; kind < (suite_small ? 1 : 4); kind++) {
        rng random = {4};
        agent *a = zeroed(COUNT, sizeof *a);
        for (size_t i = 0; i < COUNT; i++) {
            const double x = kind == 1 || kind == 2 ? rng_between(&random, 0, 0.02) : 0;
            a[i] = agent_at(7.2 + x, 7.2 + (kind == 1 ? rng_between(&random, 0, 0.02) : x));
            if (i < RING)
                a[i] = agent_at(7.2 + 0.56 * cos((double)i), 7.2 + 0.56 * sin((double)i));
            else if (kind == 3 && i != COUNT / 2)
                a[i].speed = 0;
        }
        for (size_t steps = 0; steps < (suite_small ? 1U : 4U); steps++) {
            agent *before = copy_of(a, COUNT * sizeof *a);
            step(NULL, a, COUNT);
            size_t moved = 0;
            for (size_t i = RING; i < COUNT; i++) {
                moved += a[i].vx != 0 || a[i].vy != 0;
                for (size_t k = 0; k < GW_AVOID_CONTACTS; k++) {
                    assert_in_range(a[i].contacts[k], RING, COUNT - 1);
                    assert_int_not_equal(a[i].contacts[k], i);
                }
                for (size_t j = 0; j < i; j++)
                    assert_true(gap_between(&a[i], &a[j]) >
                                fmin(gap_between(&before[i], &before[j]), 0) - 1e-5);
            }
            assert_in_range(moved, steps == 0, 64);
            free(before);
        }
        free(a);
    }
}

TEST(an_agent_in_a_wall_leaves_it_on_its_own_side)
{
    const gw_segment wall = {{0, 0}, {4, 0}, 0};
    gw_avoid_params params = defaults();
    params.segments = &wall;
    params.segment_count = 1;
    agent a = agent_at(4, 0.125);
    for (int steps = 0; steps < 5; steps++)
        step(&params, &a, 1);
    assert_near(a.x, 4, 1e-4);
    assert_near(a.y, 0.25, 1e-4);

    grid g = grid_parse("......./.#####./.#####./.#####./.......");
    gw_map *map = grid_to_map(scalar.context, &g);
    params = defaults();
    params.map = map;
    agent buried[2] = {agent_at(3.5, 2.8), agent_at(-1, 2.5)};
    for (int steps = 0; steps < 25; steps++)
        step(&params, buried, 2);
    assert_near(buried[0].y, 4.25, 0.01);
    assert_near(buried[1].x, 0.25, 0.01);
    gw_map_destroy(map);
    grid_free(&g);
}

TEST(a_bad_agent_gets_its_status_and_is_not_seen)
{
    agent a[7];
    for (size_t i = 0; i < COUNT_OF(a); i++)
        a[i] = agent_at(0, 0), a[i].wish_x = 1;
    a[1].y = NAN, a[2].wish_y = INFINITY;
    a[3].radius = -1, a[4].speed = -1, a[5].priority = -1, a[6].x = 2e9F;
    agent before[COUNT_OF(a)];
    memcpy(before, a, sizeof a);
    assert_int_equal(step_on(&subject, NULL, a, COUNT_OF(a), DT), 6);
    assert_true(a[0].status == GW_OK && a[0].vx == 1 && a[0].contacts[0] == GW_NO_AGENT);
    for (size_t i = 1; i < COUNT_OF(a); i++) {
        before[i].status = i < 3 ? GW_NOT_FINITE : GW_OUT_OF_RANGE;
        assert_memory_equal(&a[i], &before[i], sizeof *a);
    }
}

TEST(positions_stay_when_only_velocities_are_wanted_or_no_time_passes)
{
    gw_avoid_params params = defaults();
    for (params.velocities_only = 0; params.velocities_only < 2; params.velocities_only++) {
        agent a = agent_at(1, 2);
        a.wish_x = 1;
        step_on(&subject, &params, &a, 1, params.velocities_only * DT);
        assert_true(a.x == 1 && a.y == 2 && a.vx == 1);
    }
}
