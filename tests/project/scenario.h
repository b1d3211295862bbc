/* One long game, in which each kernel's results are the next one's inputs, and its hash.
 *
 * It compiles as C and as C++, and does no floating-point arithmetic that rounds, so the caller's
 * flags and mode cannot be what changes the hash. Of paths it takes only the costs, since a device
 * may choose other nodes. */
#ifndef GODWIT_TESTS_SCENARIO_H
#define GODWIT_TESTS_SCENARIO_H

#include <godwit/godwit.h>

#include <stdlib.h>
#include <string.h>

/* For GW_RESULTS_VERSION 2. It may change only when that does. */
#define SCENARIO_HASH UINT64_C(0x3ccfd2206f7372b5)

enum {
    SCENARIO_FRAMES = 240,
    SCENARIO_SIDE = 48,
    SCENARIO_CELLS = SCENARIO_SIDE * SCENARIO_SIDE,
    SCENARIO_CELL = 16,   /* units */
    SCENARIO_UNITS = 301, /* so that every lane width leaves a remainder */
    SCENARIO_QUERIES = 3
};

/* The doubles come first, so that no platform pads between members. */
typedef struct scenario_unit {
    double stamp;
    gw_motion sent;
    gw_ghost ghost;
    double shown[3];
    float position[2], velocity[2], euler[3], turning[3];
    float seen[2]; /* by dead reckoning */
    float track[4], covariance[10];
    float tilt[GW_TILT_STATE_SIZE], attitude[GW_ATTITUDE_STATE_SIZE], quaternion[4];
    float tiny[2], drift[2]; /* a position and a velocity round the least normal number */
    int32_t fixed[4];
    uint8_t algorithm, due;
} scenario_unit;

typedef struct scenario {
    gw_context *context;
    gw_map *map;
    const char *backend; /* the one that was opened */
    uint32_t calls_served, failures, random;
    uint64_t hash;
    double now;
    uint8_t flow[SCENARIO_CELLS];
    scenario_unit units[SCENARIO_UNITS];
} scenario;

#define SCENARIO_NEW(type, name)                                                                   \
    type name;                                                                                     \
    memset(&(name), 0, sizeof(name));                                                              \
    (name).size = sizeof(name)

static void scenario_check(scenario *s, gw_status status)
{
    SCENARIO_NEW(gw_backend_info, served);
    s->failures += status != GW_OK || gw_context_failed_items(s->context) > 0;
    gw_context_served_by(s->context, &served);
    s->calls_served += strcmp(served.name, s->backend) == 0;
}

static uint32_t scenario_draw(scenario *s, uint32_t limit)
{
    s->random = s->random * 1664525U + 1013904223U;
    return (s->random >> 8) % limit;
}

/* FNV-1a, on words. */
static void scenario_absorb(scenario *s, const void *data, size_t size)
{
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word;
        memcpy(&word, (const char *)data + at, 4);
        s->hash = (s->hash ^ word) * UINT64_C(0x100000001b3);
        s->hash ^= s->hash >> 32;
    }
}

static uint32_t scenario_node(const scenario *s, const float *at)
{
    return gw_map_node(s->map, (uint32_t)(int32_t)at[0] / SCENARIO_CELL % SCENARIO_SIDE,
                       (uint32_t)(int32_t)at[1] / SCENARIO_CELL % SCENARIO_SIDE);
}

static void scenario_begin(scenario *s)
{
    for (size_t i = 0; i < SCENARIO_CELLS; i++)
        s->flow[i] = (uint8_t)(scenario_draw(s, 7) != 0);
    SCENARIO_NEW(gw_grid_desc, grid);
    grid.width = grid.height = SCENARIO_SIDE;
    grid.cells = s->flow;
    s->failures += gw_map_create_grid(s->context, &grid, &s->map) != GW_OK;
    for (scenario_unit *unit = s->units; unit < s->units + SCENARIO_UNITS; unit++) {
        for (size_t k = 0; k < 2; k++) {
            unit->position[k] = (float)scenario_draw(s, SCENARIO_SIDE * SCENARIO_CELL);
            unit->fixed[k] = (int32_t)scenario_draw(s, 480) << 16;
            const uint32_t bits[2] = {0x00800000U + scenario_draw(s, 1 << 23),
                                      scenario_draw(s, 1 << 23)};
            memcpy(&unit->tiny[k], &bits[0], 4);
            memcpy(&unit->drift[k], &bits[1], 4);
        }
        for (size_t k = 0; k < 3; k++)
            unit->turning[k] = (float)scenario_draw(s, 256) * (1.0F / 64) - 2;
        for (size_t k = 0; k < 4; k++)
            unit->covariance[GW_TRIANGLE_AT(4, k, k)] = 1e6F;
        unit->algorithm = (uint8_t)(GW_DR_STATIC + scenario_draw(s, 9));
    }
}

/* The map is uniform for the first half, and then gains swamps. Now and then it is prepared. The
 * paths lead from units to where their filters put them, and the costs steer the later edits. */
static void scenario_search(scenario *s, uint32_t frame)
{
    if (frame % 20 == 0) {
        for (int i = 0; i < 8; i++) {
            const uint32_t node = 1 + scenario_draw(s, SCENARIO_CELLS - 1);
            const uint32_t terrain = scenario_draw(s, frame < SCENARIO_FRAMES / 2 ? 2 : 6);
            gw_map_set_cell(s->context, s->map, node % SCENARIO_SIDE, node / SCENARIO_SIDE,
                            (uint8_t)terrain);
        }
        const uint32_t goal = scenario_node(s, s->units[frame].position);
        gw_map_set_cell(s->context, s->map, goal % SCENARIO_SIDE, goal / SCENARIO_SIDE, 1);
        s->failures += gw_map_commit(s->context, s->map) != GW_OK;
        SCENARIO_NEW(gw_field, field);
        field.goals = &goal;
        field.goal_count = 1;
        field.capacity = SCENARIO_CELLS;
        field.directions = s->flow;
        scenario_check(s, gw_field_find(s->context, s->map, NULL, &field));
    }
    if (frame % 60 == 10)
        s->failures += gw_map_prepare(s->context, s->map, NULL) != GW_OK;
    gw_path_query queries[SCENARIO_QUERIES];
    gw_path_result results[SCENARIO_QUERIES];
    memset(queries, 0, sizeof queries);
    memset(results, 0, sizeof results);
    for (size_t i = 0; i < SCENARIO_QUERIES; i++) {
        queries[i].start = scenario_node(s, s->units[scenario_draw(s, SCENARIO_UNITS)].position);
        queries[i].goal = scenario_node(s, s->units[scenario_draw(s, SCENARIO_UNITS)].track);
    }
    const gw_status status =
        astar_find(s->context, s->map, NULL, queries, results, SCENARIO_QUERIES);
    const uint32_t failures = s->failures;
    scenario_check(s, status);
    s->failures = failures + (status != GW_OK); /* some ends are in walls */
    for (size_t i = 0; i < SCENARIO_QUERIES; i++) {
        scenario_absorb(s, &results[i].status, 4);
        scenario_absorb(s, &results[i].length, 8);
        s->random += (uint32_t)results[i].cost;
    }
}

static void scenario_flock(scenario *s)
{
    gw_boids_params rules;
    gw_boids_params_init(&rules, sizeof rules);
    rules.edges = GW_EDGES_TURN;
    SCENARIO_NEW(gw_flock, flock);
    flock.count = SCENARIO_UNITS;
    flock.precision = GW_FIXED;
    for (size_t k = 0; k < 2; k++) {
        flock.position[k] = GW_FIELD(s->units, fixed[k]);
        flock.velocity[k] = GW_FIELD(s->units, fixed[2 + k]);
    }
    scenario_check(s, boids_step(s->context, &rules, &flock, 0.015625));

    rules.edges = GW_EDGES_OPEN;
    rules.map = s->map;
    rules.flow = s->flow;
    rules.cell_size = SCENARIO_CELL;
    rules.following = 2;
    rules.field_of_view = 270;
    flock.precision = GW_FLOAT;
    for (size_t k = 0; k < 2; k++) {
        flock.position[k] = GW_FIELD(s->units, position[k]);
        flock.velocity[k] = GW_FIELD(s->units, velocity[k]);
    }
    scenario_check(s, boids_step(s->context, &rules, &flock, 0.015625));
}

static void scenario_reckon(scenario *s)
{
    SCENARIO_NEW(gw_entities, entities);
    SCENARIO_NEW(gw_poses, poses);
    entities.count = SCENARIO_UNITS;
    entities.stamp = GW_FIELD(s->units, stamp);
    entities.algorithm = GW_DR_FPW;
    for (size_t k = 0; k < 2; k++) {
        poses.position[k] = entities.position[k] = GW_FIELD(s->units, tiny[k]);
        entities.velocity[k] = GW_FIELD(s->units, drift[k]);
    }
    scenario_check(s, dead_reckon_batch(s->context, &entities, s->now, &poses));

    entities.algorithms = GW_FIELD(s->units, algorithm);
    for (size_t k = 0; k < 2; k++) {
        entities.position[k] = GW_FIELD(s->units, position[k]);
        entities.velocity[k] = GW_FIELD(s->units, velocity[k]);
        poses.position[k] = GW_FIELD(s->units, seen[k]);
    }
    for (size_t k = 0; k < 3; k++) {
        poses.euler[k] = entities.euler[k] = GW_FIELD(s->units, euler[k]);
        entities.angular_velocity[k] = GW_FIELD(s->units, turning[k]);
    }
    scenario_check(s, dead_reckon_batch(s->context, &entities, s->now, &poses));
}

static void scenario_filter(scenario *s)
{
    const gw_kinematic_desc kinematic = {
        sizeof kinematic, GW_CONSTANT_VELOCITY, 2, 0.015625, 900, 4, 0, 0};
    gw_kinematic_matrices matrices;
    SCENARIO_NEW(gw_kalman_model, model);
    s->failures += gw_kalman_kinematic(s->context, &kinematic, &matrices, &model) != GW_OK;
    SCENARIO_NEW(gw_kalman_filters, filters);
    SCENARIO_NEW(gw_kalman_measurements, measurements);
    filters.count = SCENARIO_UNITS;
    filters.state = GW_VECTOR_FIELD(s->units, track);
    filters.covariance = GW_VECTOR_FIELD(s->units, covariance);
    measurements.values = GW_VECTOR_FIELD(s->units, seen);
    scenario_check(s, kalman_update(s->context, &model, &filters, &measurements));

    SCENARIO_NEW(gw_tilt_bank, tilts);
    tilts.count = SCENARIO_UNITS;
    tilts.state = GW_VECTOR_FIELD(s->units, tilt);
    tilts.rate = GW_FIELD(s->units, turning[0]);
    tilts.across = GW_FIELD(s->units, track[2]);
    tilts.up = GW_FIELD(s->units, track[3]);
    scenario_check(s, gw_tilt_update(s->context, NULL, &tilts, 0.015625));

    SCENARIO_NEW(gw_attitude_bank, sensors);
    sensors.count = SCENARIO_UNITS;
    sensors.state = GW_VECTOR_FIELD(s->units, attitude);
    sensors.gyroscope = GW_VECTOR_FIELD(s->units, turning);
    sensors.accelerometer = GW_VECTOR_FIELD(s->units, euler);
    sensors.quaternion = GW_VECTOR_FIELD(s->units, quaternion);
    scenario_check(s, gw_attitude_update(s->context, NULL, &sensors, 0.015625));
}

/* A receiver is told of the units whose ghosts have strayed. */
static void scenario_replicate(scenario *s)
{
    SCENARIO_NEW(gw_ghosts, ghosts);
    SCENARIO_NEW(gw_updates, updates);
    SCENARIO_NEW(gw_entities, sent);
    SCENARIO_NEW(gw_poses, poses);
    ghosts.count = updates.count = SCENARIO_UNITS;
    ghosts.ghosts = GW_FIELD(s->units, ghost);
    updates.motions = GW_FIELD(s->units, sent);
    for (size_t k = 0; k < 3; k++)
        poses.position[k] = GW_FIELD(s->units, shown[k]);
    for (scenario_unit *unit = s->units; unit < s->units + SCENARIO_UNITS; unit++)
        for (size_t k = 0; k < 2; k++)
            unit->shown[k] = (int32_t)unit->track[k];
    gw_entities_from_motions(&sent, &s->units->sent, sizeof *s->units, SCENARIO_UNITS);
    s->failures +=
        gw_updates_due(s->context, NULL, &sent, s->now, &poses, GW_FIELD(s->units, due)) != GW_OK;
    for (scenario_unit *unit = s->units; unit < s->units + SCENARIO_UNITS; unit++) {
        if (!unit->due)
            continue;
        unit->stamp = unit->sent.stamp = s->now;
        memcpy(unit->sent.position, unit->shown, sizeof unit->shown);
        memcpy(unit->sent.velocity, unit->velocity, sizeof unit->velocity);
        memcpy(unit->sent.quaternion, unit->quaternion, sizeof unit->quaternion);
    }
    s->failures += gw_ghosts_receive(s->context, NULL, &ghosts, &updates, s->now) != GW_OK;
    s->failures += gw_ghosts_show(s->context, NULL, &ghosts, s->now, &poses) != GW_OK;
}

/* Returns 0 if a call failed, or if `backend`, which may be NULL, served under one call a frame. */
static uint64_t scenario_hash(gw_context *context, const char *backend)
{
    scenario *s = (scenario *)calloc(1, sizeof *s);
    if (!s)
        return 0;
    s->context = context;
    s->backend = backend ? backend : "";
    scenario_begin(s);
    for (uint32_t frame = 0; frame < SCENARIO_FRAMES && !s->failures; frame++) {
        s->now = (frame + 1) * 0.015625;
        scenario_search(s, frame);
        scenario_flock(s);
        scenario_reckon(s);
        scenario_filter(s);
        scenario_replicate(s);
        /* The padding at a unit's end differs between platforms. */
        for (const scenario_unit *unit = s->units; unit < s->units + SCENARIO_UNITS; unit++)
            scenario_absorb(s, unit, offsetof(scenario_unit, algorithm));
    }
    const uint64_t hash =
        s->failures || (backend && s->calls_served < SCENARIO_FRAMES) ? 0 : s->hash;
    gw_map_destroy(s->map);
    free(s);
    return hash;
}

#endif
