/* Runs each kernel, and then the long scenario, on the backends named or else on every CPU backend
 * present. Fails if a hash is not the known one, or if a named backend is absent.
 *
 * This needs only the library, so it is the first thing to run on a new platform. Its inputs are
 * small integers over powers of two, which no float flags can change.
 */
#include "scenario.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* COUNT is prime, so that every lane width leaves a remainder. */
enum {
    COUNT = 2003,
    SIDE = 96,
    QUERIES = 50,
    STEPS = 10
};

typedef struct trial {
    gw_context *context;
    uint32_t random;
    uint64_t hash;
} trial;

static void require(const trial *t, gw_status status)
{
    if (status != GW_OK) {
        fprintf(stderr, "hashes: %s\n", gw_context_message(t->context));
        exit(EXIT_FAILURE);
    }
}

/* A batch whose items failed would hash the same everywhere, and prove nothing. */
static void require_every_item(const trial *t, gw_status status)
{
    require(t, gw_context_failed_items(t->context) == 0 ? status : GW_INVALID_ARGUMENT);
}

static uint32_t draw(trial *t, uint32_t limit)
{
    t->random = t->random * 1664525u + 1013904223u;
    return (t->random >> 8) % limit;
}

/* From -256 up to 256, with 20 significant bits. */
static float draw_real(trial *t)
{
    return (float)((int32_t)draw(t, 1u << 20) - (1 << 19)) * (1.0f / 2048);
}

/* FNV-1a. */
static void absorb(trial *t, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        t->hash = (t->hash ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
}

/* Up to 16 planes of COUNT numbers, in either precision. */
typedef union planes {
    float floats[16][COUNT];
    double doubles[16][COUNT];
} planes;

static gw_view plane(planes *p, uint32_t precision, size_t index)
{
    return precision == GW_FLOAT ? GW_ARRAY(p->floats[index]) : GW_ARRAY(p->doubles[index]);
}

static gw_vector_view planes_from(planes *p, uint32_t precision, size_t first)
{
    const gw_view view = plane(p, precision, first);
    return gw_vector_view_of(view.data, view.stride, COUNT * view.stride);
}

static void put(planes *p, uint32_t precision, size_t index, size_t item, float value)
{
    if (precision == GW_FLOAT)
        p->floats[index][item] = value;
    else
        p->doubles[index][item] = value;
}

static void draw_planes(trial *t, planes *p, uint32_t precision, size_t first, size_t count)
{
    for (size_t i = 0; i < count * COUNT; i++)
        put(p, precision, first + i / COUNT, i % COUNT, draw_real(t));
}

/* Variant 0 is a uniform map, and variant 1 a weighted one. */
static void paths(trial *t, uint32_t variant)
{
    static uint8_t cells[SIDE * SIDE];
    static uint32_t nodes[QUERIES][SIDE * SIDE];
    for (size_t i = 0; i < sizeof cells; i++)
        cells[i] = (uint8_t)(draw(t, 5) == 0 ? 0 : 1 + draw(t, 1 + 4 * variant));
    const gw_grid_desc grid = {.size = sizeof grid, .width = SIDE, .height = SIDE, .cells = cells};
    gw_map *map;
    require(t, gw_map_create_grid(t->context, &grid, &map));

    gw_path_query queries[QUERIES] = {{0}};
    gw_path_result results[QUERIES];
    for (size_t i = 0; i < QUERIES; i++) {
        queries[i].start = draw(t, SIDE * SIDE);
        queries[i].goal = draw(t, SIDE * SIDE);
        queries[i].nodes = nodes[i];
        queries[i].capacity = sizeof cells;
    }
    /* Some ends are in walls, but most must not be. */
    require(t, astar_find(t->context, map, NULL, queries, results, QUERIES));
    require(t, gw_context_failed_items(t->context) < QUERIES * 2 / 3 ? GW_OK : GW_NO_PATH);
    for (size_t i = 0; i < QUERIES; i++) {
        absorb(t, &results[i].status, sizeof results[i].status);
        absorb(t, &results[i].cost, sizeof results[i].cost);
        absorb(t, &results[i].length, sizeof results[i].length);
        absorb(t, nodes[i], results[i].count * sizeof **nodes);
    }
    gw_map_destroy(map);
}

static void boids(trial *t, uint32_t edges)
{
    static planes p;
    draw_planes(t, &p, GW_FLOAT, 0, 4);
    gw_boids_params params;
    gw_boids_params_init(&params, sizeof params);
    params.edges = edges;
    const gw_flock flock = {.size = sizeof flock,
                            .count = COUNT,
                            .position = {plane(&p, GW_FLOAT, 0), plane(&p, GW_FLOAT, 1)},
                            .velocity = {plane(&p, GW_FLOAT, 2), plane(&p, GW_FLOAT, 3)}};
    for (int step = 0; step < STEPS; step++)
        require_every_item(t, boids_step(t->context, &params, &flock, 0.0167));
    absorb(t, p.floats, 4 * sizeof *p.floats);
}

/* A crush on a map with a fence, which starts with overlaps and with agents in walls. */
static void avoid(trial *t, uint32_t second)
{
    static float numbers[9][COUNT];
    static uint8_t cells[SIDE * SIDE];
    for (size_t i = 0; i < sizeof cells; i++)
        cells[i] = draw(t, 16) != 0;
    for (size_t i = 0; i < COUNT; i++)
        for (size_t k = 0; k < 9; k++)
            numbers[k][i] = k < 2   ? draw_real(t) / 8
                            : k < 6 ? draw_real(t) / 128
                                    : (float)(1 + draw(t, 8)) * (k == 6 ? 0.0625f : 1);
    const gw_grid_desc grid = {.size = sizeof grid, .width = SIDE, .height = SIDE, .cells = cells};
    const gw_segment fence[] = {{{-20, -9}, {3, 1}, 0}, {{3, 1}, {5, 30}, 0}};
    gw_map *map;
    require(t, gw_map_create_grid(t->context, &grid, &map));
    gw_avoid_params params;
    gw_avoid_params_init(&params, sizeof params);
    params.map = map;
    params.map_origin[0] = params.map_origin[1] = -40;
    params.segments = fence;
    params.segment_count = 2 * (size_t)second;
    gw_agents agents = {.size = sizeof agents,
                        .count = COUNT,
                        .position = {GW_ARRAY(numbers[0]), GW_ARRAY(numbers[1])},
                        .velocity = {GW_ARRAY(numbers[2]), GW_ARRAY(numbers[3])},
                        .preferred = {GW_ARRAY(numbers[4]), GW_ARRAY(numbers[5])}};
    if (second) {
        agents.radius = GW_ARRAY(numbers[6]);
        agents.max_speed = agents.priority = GW_ARRAY(numbers[7]);
        agents.acceleration = GW_ARRAY(numbers[8]);
    }
    for (int step = 0; step < STEPS; step++)
        require_every_item(t, gw_avoid_step(t->context, &params, &agents, 0.0625));
    absorb(t, numbers, sizeof numbers);
    gw_map_destroy(map);
}

/* A group, a formation and lone units among pillars. The saved state holds all that they did. */
static void crowd(trial *t, uint32_t limited)
{
    enum {
        UNITS = 90
    };
    static uint8_t cells[32 * 32], state[1 << 16];
    for (size_t i = 0; i < sizeof cells; i++)
        cells[i] = draw(t, 12) != 0;
    const gw_grid_desc grid = {.size = sizeof grid, .width = 32, .height = 32, .cells = cells};
    gw_crowd_desc desc = {.size = sizeof desc, .capacity = UNITS};
    gw_map *map;
    gw_crowd *made;
    require(t, gw_map_create_grid(t->context, &grid, &map));
    desc.map = map;
    require(t, gw_crowd_create(t->context, &desc, &made));
    uint32_t indices[UNITS];
    for (size_t i = 0; i < UNITS; i++) {
        gw_crowd_unit unit = {.radius = i % 9 ? 0.25f : 0.625f, .speed = 4};
        unit.position[0] = 16 + draw_real(t) / 32;
        unit.position[1] = 16 + draw_real(t) / 32;
        unit.acceleration = unit.turn_rate = 8 * (float)limited;
        require(t, gw_crowd_add(t->context, made, &unit, &indices[i]));
    }
    for (size_t i = 0; i < UNITS; i += i < 60 ? 30 : 1) {
        gw_order order = {.size = sizeof order, .formation = i == 30};
        order.goal[0] = 16 + draw_real(t) / 16;
        order.goal[1] = 16 + draw_real(t) / 16;
        require(t, gw_crowd_order(t->context, made, &indices[i], i < 60 ? 30 : 1, &order));
    }
    for (int step = 0; step < 8 * STEPS; step++)
        require(t, gw_crowd_step(t->context, made, 0.125));
    size_t size;
    require(t, gw_crowd_save(t->context, made, state, sizeof state, &size));
    absorb(t, state, size);
    gw_crowd_destroy(made);
    gw_map_destroy(map);
}

static void reckon(trial *t, uint32_t precision)
{
    static planes p;
    static double stamps[COUNT];
    memset(&p, 0, sizeof p);
    draw_planes(t, &p, precision, 0, 9);
    for (size_t i = 0; i < COUNT; i++)
        stamps[i] = draw_real(t);

    gw_entities entities = {
        .size = sizeof entities, .count = COUNT, .stamp = GW_ARRAY(stamps), .precision = precision};
    gw_poses poses = {.size = sizeof poses};
    for (size_t axis = 0; axis < 3; axis++) {
        entities.position[axis] = plane(&p, precision, axis);
        entities.velocity[axis] = plane(&p, precision, 3 + axis);
        entities.acceleration[axis] = plane(&p, precision, 6 + axis);
        poses.position[axis] = plane(&p, precision, 9 + axis);
        poses.velocity[axis] = plane(&p, precision, 12 + axis);
    }
    require_every_item(t, dead_reckon_batch(t->context, &entities, 3.7, &poses));
    absorb(t, &p, sizeof p);
}

/* An update by any algorithm, stamped within two seconds of `now`. */
static gw_motion draw_motion(trial *t, double now)
{
    gw_motion motion = {.stamp = now + draw_real(t) / 128};
    motion.algorithm = (uint8_t)draw(t, GW_DR_FVB + 1);
    for (size_t axis = 0; axis < 3; axis++) {
        motion.position[axis] = 4e6 + draw_real(t);
        motion.velocity[axis] = draw_real(t);
        motion.acceleration[axis] = draw_real(t) / 16;
        motion.angular_velocity[axis] = draw_real(t) / 256;
    }
    for (size_t k = 0; k < 4; k++)
        motion.quaternion[k] = draw_real(t) / 256;
    return motion;
}

/* Every view, in planes of the precisions of positions and of the rest. */
static gw_poses whole_poses(planes p[2], uint32_t precision)
{
    const uint32_t rest = precision == GW_DOUBLE ? GW_DOUBLE : GW_FLOAT;
    gw_poses poses = {.size = sizeof poses};
    memset(p, 0, 2 * sizeof *p);
    for (size_t axis = 0; axis < 3; axis++) {
        poses.position[axis] = plane(&p[0], precision, axis);
        poses.velocity[axis] = plane(&p[1], rest, axis);
        poses.euler[axis] = plane(&p[1], rest, 3 + axis);
    }
    for (size_t k = 0; k < 4; k++)
        poses.quaternion[k] = plane(&p[1], rest, 6 + k);
    return poses;
}

/* All algorithms in all precisions. Variant 0 starts from Euler angles, and 1 from quaternions. */
static void algorithms(trial *t, uint32_t variant)
{
    static const uint32_t precisions[] = {GW_FLOAT, GW_DOUBLE, GW_MIXED};
    static planes in[2], out[2];
    static gw_motion motions[COUNT];
    for (size_t n = 0; n < 3; n++) {
        const uint32_t precision = precisions[n], rest = n == 1 ? GW_DOUBLE : GW_FLOAT;
        for (size_t i = 0; i < COUNT; i++)
            motions[i] = draw_motion(t, 2);
        draw_planes(t, &in[0], precision, 0, 3);
        draw_planes(t, &in[1], rest, 0, 13);
        for (size_t i = 0; i < 3 * (size_t)COUNT; i++)
            put(&in[1], rest, 6 + i % 3, i / 3, motions[i / 3].angular_velocity[i % 3]);
        gw_entities entities = {.size = sizeof entities,
                                .count = COUNT,
                                .stamp = GW_FIELD(motions, stamp),
                                .algorithms = GW_FIELD(motions, algorithm),
                                .precision = precision,
                                .horizon = 3};
        for (size_t axis = 0; axis < 3; axis++) {
            entities.position[axis] = plane(&in[0], precision, axis);
            entities.velocity[axis] = plane(&in[1], rest, axis);
            entities.acceleration[axis] = plane(&in[1], rest, 3 + axis);
            entities.angular_velocity[axis] = plane(&in[1], rest, 6 + axis);
        }
        for (size_t k = 0; k < 3 + variant; k++)
            (variant ? entities.quaternion : entities.euler)[k] = plane(&in[1], rest, 9 + k);
        const gw_poses poses = whole_poses(out, precision);
        require_every_item(t, dead_reckon_batch(t->context, &entities, 3.7, &poses));
        absorb(t, out, sizeof out);
    }
}

/* A receiver, and a sender whose truth is what is on show. Variant 1 wraps and snaps. */
static void ghosts(trial *t, uint32_t variant)
{
    static gw_motion motions[COUNT];
    static gw_ghost state[COUNT];
    static planes out[2];
    static uint8_t due[COUNT];
    static gw_motion snapshots[COUNT][3];
    static uint8_t bytes[GW_PACKET_HEADER_BYTES + COUNT * GW_PACKET_UPDATE_BYTES];
    memset(state, 0, sizeof state);
    memset(snapshots, 0, sizeof snapshots);
    gw_link_params params;
    gw_link_params_init(&params, sizeof params);
    params.position_threshold = 100;
    params.period[0] = 300 * variant;
    params.snap_distance = 400 * variant;
    const gw_ghosts all = {sizeof all, COUNT, GW_ARRAY(state), GW_ARRAY(snapshots), 3};
    const gw_updates updates = {
        .size = sizeof updates, .count = COUNT, .motions = GW_ARRAY(motions)};
    const gw_poses poses = whole_poses(out, GW_MIXED);
    gw_entities sent = {.size = sizeof sent};
    require(t, gw_entities_from_motions(&sent, motions, 0, COUNT));
    for (int step = 0; step < 4; step++) {
        const double now = step / 4.0;
        for (size_t i = 0; i < COUNT; i++)
            motions[i] = draw_motion(t, now);
        require(t,
                gw_ghosts_receive(t->context, &params, &all, &updates, now)); /* some are stale */
        require_every_item(t, gw_ghosts_show(t->context, &params, &all, now + 0.125, &poses));
        require_every_item(t,
                           gw_updates_due(t->context, &params, &sent, now, &poses, GW_ARRAY(due)));
        absorb(t, state, sizeof state);
        absorb(t, out, sizeof out);
        absorb(t, due, sizeof due);
        require(t, gw_ghosts_interpolate(t->context, &params, &all, now, 0.125, &poses));
        absorb(t, out, sizeof out);
    }
    gw_packet packet = {.size = sizeof packet, .time = 1};
    size_t size = 0;
    require_every_item(t,
                       gw_packet_write(t->context, &packet, &updates, bytes, sizeof bytes, &size));
    require(t, gw_packet_read(t->context, bytes, size, &packet, &updates, &size));
    absorb(t, motions, sizeof motions);
    gw_clock clock = {0};
    for (size_t i = 0; i < COUNT; i++)
        require(t, gw_clock_observe(&clock, (double)i, (double)i + motions[i].stamp, 0.125));
    absorb(t, &clock, sizeof clock);
}

static void kalman(trial *t, uint32_t precision)
{
    static const double F[] = {1, 0, 0.1, 0, 0, 1, 0, 0.1, 0, 0, 1, 0, 0, 0, 0, 1};
    static const double Q[] = {0.3, 0, 0.1, 0, 0, 0.3, 0, 0.1, 0.1, 0, 0.7, 0, 0, 0.1, 0, 0.7};
    static const double H[] = {1, 0, 0, 0, 0, 1, 0, 0}, R[] = {4, 1.3, 1.3, 9};
    const gw_kalman_model model = {
        .size = sizeof model, .states = 4, .measurements = 2, .F = F, .Q = Q, .H = H, .R = R};

    enum {
        STATE = 0,
        COVARIANCE = 4,
        VALUES = 14
    };
    static planes p;
    static uint8_t present[COUNT];
    memset(&p, 0, sizeof p);
    draw_planes(t, &p, precision, STATE, 4);
    for (size_t k = 0; k < 4; k++) {
        for (size_t i = 0; i < COUNT; i++)
            put(&p, precision, COVARIANCE + GW_TRIANGLE_AT(4, k, k), i, (float)(1 + draw(t, 99)));
    }
    const gw_kalman_filters filters = {.size = sizeof filters,
                                       .count = COUNT,
                                       .state = planes_from(&p, precision, STATE),
                                       .covariance = planes_from(&p, precision, COVARIANCE),
                                       .precision = precision};
    const gw_kalman_measurements measurements = {.size = sizeof measurements,
                                                 .values = planes_from(&p, precision, VALUES),
                                                 .present = GW_ARRAY(present)};
    for (int step = 0; step < STEPS; step++) {
        draw_planes(t, &p, precision, VALUES, 2);
        for (size_t i = 0; i < COUNT; i++)
            present[i] = draw(t, 4) != 0;
        require_every_item(t, kalman_update(t->context, &model, &filters, &measurements));
    }
    absorb(t, &p, sizeof p);
}

/* A ready-made model of an angle, with control, each filter's own noise, a gate and smoothing. */
static void kalman_parts(trial *t, uint32_t precision)
{
    static const double B[] = {0.001, 0.01};
    const gw_kinematic_desc desc = {sizeof desc, GW_CONSTANT_VELOCITY, 1, 0.1, 0.3, 1, 0, 0};
    gw_kinematic_matrices matrices;
    gw_kalman_model model = {
        .size = sizeof model, .B = B, .controls = 1, .angle_states = 1, .gate = 2};
    require(t, gw_kalman_kinematic(t->context, &desc, &matrices, &model));

    enum {
        STATE = 0,
        COVARIANCE = 2,
        CONTROL = 5,
        VALUES = 6,
        NOISE = 7,
        REPORTS = 8
    };
    static planes p, earlier;
    memset(&p, 0, sizeof p);
    draw_planes(t, &p, precision, STATE, 2);
    for (size_t i = 0; i < COUNT; i++) {
        put(&p, precision, COVARIANCE, i, (float)(1u << draw(t, 24)));
        put(&p, precision, COVARIANCE + 2, i, (float)(1 + draw(t, 99)));
        put(&p, precision, NOISE, i, (float)(1 + draw(t, 32)) / 16);
    }
    const gw_kalman_filters filters = {.size = sizeof filters,
                                       .count = COUNT,
                                       .state = planes_from(&p, precision, STATE),
                                       .covariance = planes_from(&p, precision, COVARIANCE),
                                       .precision = precision,
                                       .control = planes_from(&p, precision, CONTROL)};
    gw_kalman_filters before = filters;
    before.state = planes_from(&earlier, precision, STATE);
    before.covariance = planes_from(&earlier, precision, COVARIANCE);
    const gw_kalman_measurements measurements = {.size = sizeof measurements,
                                                 .values = planes_from(&p, precision, VALUES),
                                                 .R = planes_from(&p, precision, NOISE),
                                                 .innovation = planes_from(&p, precision, REPORTS),
                                                 .distance = plane(&p, precision, REPORTS + 1),
                                                 .log_likelihood =
                                                     plane(&p, precision, REPORTS + 2)};
    for (int step = 0; step < STEPS; step++) {
        draw_planes(t, &p, precision, CONTROL, 2);
        earlier = p;
        /* Outliers count as failed items, and most measurements must not be among them. */
        require(t, kalman_update(t->context, &model, &filters, &measurements));
        require(t, gw_context_failed_items(t->context) < COUNT / 2 ? GW_OK : GW_OUTLIER);
    }
    require_every_item(t, gw_kalman_smooth(t->context, &model, &before, &filters));
    absorb(t, &p, sizeof p);
    absorb(t, &earlier, sizeof earlier);
}

/* Fixes in degrees, followed by several models and by one that turns. */
static void tracking(trial *t, uint32_t variant)
{
    gw_kinematic_desc desc = {sizeof desc, GW_CONSTANT_TURN, 2, 0.5, 0.3, 4, 0.3, 0.01};
    gw_kinematic_matrices matrices[2];
    gw_kalman_model models[2] = {{.size = sizeof *models}, {.size = sizeof *models}};
    gw_unscented_desc unscented = {.size = sizeof unscented};
    require(t, gw_kalman_kinematic(t->context, &desc, &matrices[0], &models[0]));
    desc.kind = variant ? GW_CONSTANT_TURN : GW_CONSTANT_ACCELERATION;
    require(t, variant ? gw_unscented_turn(t->context, &desc, &matrices[1], &models[1], &unscented)
                       : gw_kalman_kinematic(t->context, &desc, &matrices[1], &models[1]));
    double x[6] = {0}, P[GW_TRIANGLE(6)] = {0}, modes[GW_IMM_SIZE(2, 6)] = {0}, z[2];
    const gw_imm_desc imm = {
        .size = sizeof imm, .models = models, .count = 2, .modes = {.data = modes}};
    const gw_kalman_filters filters = {.size = sizeof filters,
                                       .count = 1,
                                       .state = {.data = x},
                                       .covariance = {.data = P},
                                       .precision = GW_DOUBLE};
    const gw_kalman_measurements measured = {.size = sizeof measured, .values = {.data = z}};
    const gw_geodetic_points points = {.size = sizeof points,
                                       .count = 1,
                                       .origin = {48, 11, 500},
                                       .latitude = {.data = z},
                                       .longitude = {.data = z + 1},
                                       .east = {.data = z},
                                       .north = {.data = z + 1}};
    for (uint32_t step = 0; step < STEPS; step++) {
        z[0] = 48 + (double)(8 * step + draw(t, 4)) / 131072;
        z[1] = 11 + (double)(step * step + draw(t, 4)) / 131072;
        require_every_item(t, gw_local_from_geodetic(t->context, &points));
        require_every_item(t, variant ? gw_unscented_update(t->context, &models[1], &unscented,
                                                            &filters, &measured)
                                      : gw_imm_update(t->context, &imm, &filters, &measured));
        require_every_item(t, gw_geodetic_from_local(t->context, &points));
        absorb(t, z, sizeof z);
    }
    absorb(t, x, sizeof x);
    absorb(t, P, sizeof P);
}

/* Variant 0 is the tilt filter, and variant 1 the quaternion filter. */
static void attitude(trial *t, uint32_t variant)
{
    static planes p;
    static float states[COUNT][GW_ATTITUDE_STATE_SIZE];
    memset(states, 0, sizeof states);
    const gw_vector_view state = gw_vector_view_of(states, sizeof *states, 0);
    const gw_tilt_bank tilts = {.size = sizeof tilts,
                                .count = COUNT,
                                .state = state,
                                .rate = plane(&p, GW_FLOAT, 0),
                                .across = plane(&p, GW_FLOAT, 1),
                                .up = plane(&p, GW_FLOAT, 2)};
    const gw_attitude_bank attitudes = {.size = sizeof attitudes,
                                        .count = COUNT,
                                        .state = state,
                                        .gyroscope = planes_from(&p, GW_FLOAT, 0),
                                        .accelerometer = planes_from(&p, GW_FLOAT, 3),
                                        .quaternion = planes_from(&p, GW_FLOAT, 6)};
    for (int step = 0; step < STEPS; step++) {
        draw_planes(t, &p, GW_FLOAT, 0, 6);
        require_every_item(t, variant ? gw_attitude_update(t->context, NULL, &attitudes, 0.004)
                                      : gw_tilt_update(t->context, NULL, &tilts, 0.004));
    }
    absorb(t, states, sizeof states);
}

static void whole_scenario(trial *t, uint32_t variant)
{
    if (variant == 0)
        t->hash = scenario_hash(t->context, NULL);
}

static const struct kernel {
    const char *name;
    void (*run)(trial *t, uint32_t variant); /* variants 0 and 1 */
    uint64_t hash;                           /* for GW_RESULTS_VERSION 2 */
} kernels[] = {{"paths", paths, 0xee38442875276529},
               {"boids", boids, 0x973b771207e862ab},
               {"avoid", avoid, 0xf2de7b14ef3edd58},
               {"crowd", crowd, 0x60a6f191a55b0e45},
               {"reckon", reckon, 0x3bd8cd0f591f2048},
               {"algorithms", algorithms, 0x628ae3917fff259a},
               {"ghosts", ghosts, 0x5a67d69b9734ce36},
               {"kalman", kalman, 0xe257285e37727d82},
               {"kalman_parts", kalman_parts, 0xe0803e5004a3d0df},
               {"tracking", tracking, 0xaf5addff8492ccfb},
               {"attitude", attitude, 0xe88a96d6063c58fc},
               {"scenario", whole_scenario, SCENARIO_HASH}};

/* NULL if the backend is absent. */
static gw_context *open_backend(const char *name)
{
    gw_context_desc desc;
    gw_context_desc_init(&desc, sizeof desc);
    desc.backend = name;
    desc.strict = 1;
    desc.threads = strncmp(name, "openmp", strlen("openmp")) == 0 ? 3 : 0;
    gw_context *context;
    return gw_context_create(&desc, &context) == GW_OK ? context : NULL;
}

/* Returns how many of its hashes differ. */
static int check(const char *backend, int required)
{
    int failures = 0;
    for (const struct kernel *k = kernels; k < kernels + sizeof kernels / sizeof *kernels; k++) {
        trial t = {open_backend(backend), 1, UINT64_C(0xcbf29ce484222325)};
        if (!t.context) {
            printf("%-12s absent\n", backend);
            return required;
        }
        k->run(&t, 0);
        k->run(&t, 1);
        gw_context_destroy(t.context);
        printf("%-12s %-12s %016" PRIx64 "%s\n", backend, k->name, t.hash,
               t.hash == k->hash ? "" : " DIFFERS");
        failures += t.hash != k->hash;
    }
    return failures;
}

/* A device may choose another path of equal cost, and does not take every kernel. Its results are
 * for the conformance suite to check. */
static int runs_on_cpu(const char *backend)
{
    return strcmp(backend, "opencl") != 0 && strcmp(backend, "fpga") != 0;
}

int main(int argc, char **argv)
{
    int failures = 0;
    for (int i = 1; i < argc; i++)
        failures += check(argv[i], 1);
    for (size_t b = 0; argc == 1 && gw_backend_name(b); b++)
        if (runs_on_cpu(gw_backend_name(b)))
            failures += check(gw_backend_name(b), b == 0);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
