/* An entity's pose depends on that entity alone: not on its batch, its layout or the backend. */
#define _DEFAULT_SOURCE
#include "reckon_convoy.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#if defined(__unix__) && !defined(__EMSCRIPTEN__)
#include <sys/mman.h>
#include <unistd.h>
#define HAS_GUARD_PAGES
#endif

enum {
    COUNT = 131
};

static void expect(convoy c, const entity *entities, size_t count, const pose *expected)
{
    pose *poses = convoy_run(&subject, c, entities, count);
    check_same_poses(poses, expected, count, c.wanted);
    free(poses);
}

/* Positions, with velocities and without. */
static void expect_in_every_layout(convoy c, const entity *entities, size_t count,
                                   const pose *expected)
{
    for (size_t i = 0; i < 2 * (size_t)LAYOUT_COUNT; i++) {
        c.layout = (layout)(i / 2);
        c.wanted = XYZ(P) | (i % 2 ? XYZ(V) : 0);
        expect(c, entities, count, expected);
    }
}

/* Fails the entity in one of many ways, and returns its status. */
static gw_status spoil(convoy c, entity *e, size_t way)
{
    static const double values[] = {NAN, INFINITY, -INFINITY};
    size_t k = way % (ENTITY_NUMBERS + 5);
    e->algorithm = way % 5 < 2 ? GW_DR_RVB : GW_DR_RVW;
    e->age = 2;
    if (k < ENTITY_NUMBERS && c.given >> k & 1) {
        e->x[k] = values[way / 7 % 3];
        return GW_NOT_FINITE;
    }
    if (k <= ENTITY_NUMBERS) {
        e->age = values[way % 3];
        return GW_NOT_FINITE;
    }
    if (k == ENTITY_NUMBERS + 1 || k == ENTITY_NUMBERS + 2)
        e->algorithm = k == ENTITY_NUMBERS + 1 ? GW_DR_FVB + 1 : UINT8_MAX;
    else if (k == ENTITY_NUMBERS + 3)
        e->x[OMEGA + 1] = 0.51 * GW_MAX_ANGLE;
    else if (c.given & WXYZ)
        memset(e->x + QUAT, 0, 4 * sizeof(double));
    else
        e->x[EULER + way % 3] = -1.01 * GW_MAX_ANGLE;
    return GW_OUT_OF_RANGE;
}

TEST(each_failure_is_that_entitys_alone_in_every_layout)
{
    for (size_t kind = 0; kind < CONVOY_KINDS; kind++) {
        convoy c = convoy_kind(kind);
        entity *entities = entities_random(500, kind);
        pose *expected = convoy_run(&scalar, c, entities, 500);
        for (size_t i = 3; i < 500; i += i < 40 ? 1 : 7) {
            expected[i].status = spoil(c, &entities[i], i);
            for (size_t k = 0; k < POSE_NUMBERS; k++)
                expected[i].x[k] = NAN;
        }
        for (size_t i = 0; i < 2 * (size_t)LAYOUT_COUNT; i++) {
            c.layout = (layout)(i / 2);
            c.in_place = i % 2;
            expect(c, entities, 500, expected);
        }
        free(expected);
        free(entities);
    }
}

TEST(a_batch_of_one_and_any_choice_of_outputs)
{
    entity *entities = entities_random(COUNT, 7);
    for (size_t kind = 0; kind < CONVOY_KINDS; kind++) {
        convoy c = convoy_kind(kind);
        pose *expected = convoy_run(&scalar, c, entities, COUNT);
        for (uint32_t i = 0; i < 32; i++) {
            c.wanted = XYZ(P) | (i & 7) << EULER | (i & 8 ? XYZ(V) : 0) | (i & 16 ? WXYZ : 0);
            expect(c, entities, COUNT, expected);
        }
        for (size_t i = 0; i < COUNT; i++) {
            c.one_algorithm = i % 2;
            expect(c, &entities[i], 1, &expected[i]);
        }
        free(expected);
    }
    free(entities);
}

/* The views that an algorithm does not use. */
static uint32_t unused_by(unsigned n)
{
    bool rotates = n == 0 || n == 3 || n == 4 || n == 7 || n == 8;
    bool accelerates = n == 0 || n == 4 || n == 5 || n == 8 || n == 9;
    return (n == 1 ? XYZ(V) : 0) | (accelerates ? 0 : XYZ(A)) | (rotates ? 0 : XYZ(OMEGA));
}

TEST(each_algorithm_alone_and_with_nan_in_what_it_does_not_use)
{
    for (size_t kind = 0; kind < CONVOY_KINDS; kind++) {
        entity *entities = entities_random(400, kind);
        pose *mixed = convoy_run(&scalar, convoy_kind(kind), entities, 400);
        for (size_t i = 0; i < 400; i++)
            for (size_t k = 0; k < ENTITY_NUMBERS; k++)
                if (unused_by(entities[i].algorithm) >> k & 1)
                    entities[i].x[k] = i % 3 ? NAN : INFINITY;
        expect(convoy_kind(kind), entities, 400, mixed);

        for (unsigned algorithm = 0; algorithm <= GW_DR_FVB; algorithm++) {
            static entity alike[400];
            static pose expected[400];
            size_t count = 0;
            for (size_t i = 0; i < 400; i++) {
                alike[count] = entities[i];
                expected[count] = mixed[i];
                count += entities[i].algorithm == algorithm;
            }
            convoy c = convoy_kind(kind);
            expect(c, alike, count, expected);
            c.one_algorithm = true;
            expect(c, alike, count, expected);
            if (algorithm >= GW_DR_FPB)
                continue;
            /* With no orientation, the world algorithms take the plain loops. */
            c.given = (XYZ(P) | XYZ(V) | XYZ(A)) & ~(kind % 2 ? unused_by(algorithm) & XYZ(A) : 0);
            expect_in_every_layout(c, alike, count, expected);
        }
        free(mixed);
        free(entities);
    }
}

/* Nothing flushes these, so every loop must take the same steps to them. */
TEST(signed_zeros_and_subnormals_are_alike_in_every_loop)
{
    rng random = {6};
    for (size_t kind = 0; kind < CONVOY_KINDS; kind++) {
        convoy c = convoy_kind(kind);
        const double least = c.precision == GW_DOUBLE ? DBL_MIN : FLT_MIN;
        const double values[] = {0, -0.0, -0.0, least / 4, -least / 8, least};
        entity *entities = entities_random(COUNT, kind);
        for (entity *e = entities; e < entities + COUNT; e++) {
            e->algorithm = GW_DR_FVW;
            for (size_t k = 0; k < 9; k++)
                e->x[k < 6 ? k : A + k - 6] = values[rng_below(&random, COUNT_OF(values))];
        }
        entities[0] = (entity){2, {[V] = least / 4, [QUAT] = 1}, GW_DR_FVW};
        pose *expected = convoy_run(&scalar, c, entities, COUNT);
        assert_true(expected[0].x[P] == least / 2);
        expect(c, entities, COUNT, expected);
        c.one_algorithm = true;
        c.given = XYZ(P) | XYZ(V) | XYZ(A);
        expect_in_every_layout(c, entities, COUNT, expected);
        free(expected);
        free(entities);
    }
}

/* Poses too large for the caches may be written with streaming stores, which need alignment. */
TEST(over_8_megabytes_of_poses)
{
    const size_t piece = 4099, count = 33 * piece; /* a pose in GW_MIXED has 64 bytes */
    entity *entities = regrown(entities_random(piece, 8), count, sizeof *entities);
    for (size_t round = 0; round < 3; round++) {
        convoy c = convoy_kind(4);
        if (round == 1)
            spoil(c, &entities[1234], 0);
        for (size_t i = piece; i < count; i++)
            entities[i] = entities[i - piece];
        pose *expected = convoy_run(&scalar, c, entities, piece);
        c.indent = 3 + round;
        c.layout = round == 2 ? LAYOUT_UNALIGNED_PLANES : LAYOUT_BARE_PLANES;
        pose *poses = convoy_run(&subject, c, entities, count);
        for (size_t i = 0; i < count; i += piece)
            check_same_poses(poses + i, expected, piece, c.wanted);
        free(poses);
        free(expected);
    }
    free(entities);
}

#ifdef HAS_GUARD_PAGES
static bool fence_in_front;

/* A table each of whose planes, or all of whose rows, touch a page that must not be read. */
static table fenced_table(size_t rows, size_t columns, size_t width, layout how)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    bool packed = how == LAYOUT_PACKED;
    table t = {rows, columns, width, how, .row_stride = packed ? columns * width : width};
    size_t runs = packed ? 1 : columns, used = rows * t.row_stride;
    size_t room = (used + page - 1) / page * page;
    t.column_stride = packed ? width : room + page;
    t.block_size = page + runs * (room + page);
    t.block = mmap(NULL, t.block_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(t.block != MAP_FAILED);
    for (size_t i = 0; i < runs; i++) {
        unsigned char *run = t.block + page + i * (room + page);
        assert_int_equal(mprotect(run, room, PROT_READ | PROT_WRITE), 0);
        memset(run, GUARD_BYTE, room);
    }
    t.first = t.block + page + (fence_in_front ? 0 : room - used);
    return t;
}

static void fenced_free(table *t)
{
    assert_int_equal(munmap(t->block, t->block_size), 0);
}
#endif

TEST(nothing_outside_the_views_is_touched)
{
#ifdef HAS_GUARD_PAGES
    static const size_t counts[] = {1, 3, 8, 15, 16, 17, 64, COUNT};
    entity *entities = entities_random(COUNT, 9);
    entities[0].algorithm = GW_DR_FVW;
    for (size_t i = 0; i < 8 * (size_t)CONVOY_KINDS; i++) {
        convoy c = convoy_kind(i / 8);
        c.one_algorithm = i & 4;
        c.given &= i & 4 ? XYZ(P) | XYZ(V) | XYZ(A) : ~0U;
        c.wanted &= i & 4 ? XYZ(P) | XYZ(V) : ~0U;
        pose *expected = convoy_run(&scalar, c, entities, COUNT);
        fence_in_front = i & 1;
        c.layout = i & 2 ? LAYOUT_PACKED : LAYOUT_PLANES;
        c.make = fenced_table;
        c.release = fenced_free;
        for (size_t n = 0; n < COUNT_OF(counts); n++)
            expect(c, entities, counts[n], expected);
        free(expected);
    }
    free(entities);
#else
    skip();
#endif
}

/* The loop over structs loads the number after each z, but must not after the last. */
TEST(structs_may_end_at_a_fence)
{
#ifdef HAS_GUARD_PAGES
    fence_in_front = false;
    for (size_t i = 0; i < 2 * 50; i++) {
        const size_t count = 1 + i / 2, width = i % 2 ? sizeof(double) : sizeof(float);
        const double stamps[50] = {0};
        gw_entities in = {.size = sizeof in,
                          .count = count,
                          .stamp = GW_ARRAY(stamps),
                          .precision = i % 2 ? GW_DOUBLE : GW_FLOAT};
        gw_poses out = {.size = sizeof out};
        gw_view *views[] = {in.position, in.velocity, in.acceleration, out.position};
        table members[4];
        for (size_t k = 0; k < 4; k++) {
            members[k] = fenced_table(count, 3, width, LAYOUT_PACKED);
            for (size_t axis = 0; axis < 3; axis++)
                views[k][axis] = table_column(&members[k], axis);
            for (size_t n = 0; n < 3 * count; n++)
                table_set(&members[k], n / 3, n % 3, (double)n);
        }
        assert_int_equal(run_reckon(&subject, &in, 2, &out), 0);
        for (size_t n = 0; n < 3 * count; n++)
            assert_near(table_get(&members[3], n / 3, n % 3), 5 * (double)n, 0);
        for (size_t k = 0; k < 4; k++)
            fenced_free(&members[k]);
    }
#else
    skip();
#endif
}

/* If this must change, so must GW_RESULTS_VERSION. */
TEST(the_golden_hash)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325); /* FNV-1a, a number at a time */
    entity *entities = entities_random(1000, 10);
    for (size_t kind = 0; kind < CONVOY_KINDS; kind++) {
        convoy c = convoy_kind(kind);
        c.horizon = 10;
        pose *poses = convoy_run(&subject, c, entities, 1000);
        for (size_t i = 0; i < 1000 * (size_t)POSE_NUMBERS; i++) {
            uint64_t bits;
            memcpy(&bits, &poses[i / POSE_NUMBERS].x[i % POSE_NUMBERS], sizeof bits);
            hash = (hash ^ bits ^ bits >> 32) * UINT64_C(0x100000001b3);
        }
        free(poses);
    }
    free(entities);
    require(hash == UINT64_C(0xf208c0aec413c202), "the hash is 0x%016llx",
            (unsigned long long)hash);
}
