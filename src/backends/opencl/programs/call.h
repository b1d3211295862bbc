/* What the host tells a kernel. Both sides compile this, so each struct lists its 64-bit members
 * first, and none needs padding. Nothing here is a double: not every device has them. */
#ifndef GW_BACKENDS_OPENCL_PROGRAMS_CALL_H
#define GW_BACKENDS_OPENCL_PROGRAMS_CALL_H

#include "core/crowd/avoid_shared.h"
#include "core/flock/boids_shared.h"
#include "core/imu/attitude_shared.h"
#include "core/imu/tilt_shared.h"
#include "core/kalman/kalman_shared.h"
#include "core/kernels/slots.h"
#include "core/motion/reckon_shared.h"
#include "core/path/field_shared.h"

/* The most work-items in a group. */
#define MOST_IN_GROUP 128

/* Which buffer an array is in. */
#define PLACE_NONE 0
#define PLACE_STAGED 1 /* copied in or out for this launch */
#define PLACE_ARENA 2  /* resident */

typedef struct device_view {
    uint64_t at, stride, element_stride, place;
} device_view;

/* Failures: their number, and the least of item << 4 | status - FIRST_ITEM_STATUS. */
#define FIRST_ITEM_STATUS 9
typedef struct device_failures {
    uint32_t count, first;
} device_failures;

typedef struct device_call {
    device_view views[SLOTS];
    device_view kept; /* a byte for each item: whether its results were written */
    uint64_t failures_at;
    uint32_t count, unused;
} device_call;

typedef struct reckon_call {
    device_call call;
    uint64_t now, horizon; /* the bits of a double, and of a real */
    uint32_t form, algorithm, mixed, unused;
} reckon_call;

/* The gate follows it, and then the shared F, Q, B, H, L, rows and variance, end to end. */
typedef struct kalman_call {
    device_call call;
    uint32_t states, predicts;
    uint32_t usual;     /* the kernel for usual filters has been run first */
    kalman_shape shape; /* whose arrays are as long as the program's KALMAN_LIMIT */
} kalman_call;

typedef struct tilt_call {
    device_call call;
    tilt_rules rules;
} tilt_call;

typedef struct attitude_call {
    device_call call;
    gw_attitude_plan plan;
} attitude_call;

typedef struct device_point {
    float position[3];
    boid_target target;
} device_point;

typedef struct device_species {
    uint64_t terrain_at;    /* in the arena */
    uint32_t width, height; /* 0 with no map */
    uint32_t open[8];       /* a bit for each terrain */
    uint32_t first_point, end_point;
    float origin[2], cell_size;
    uint32_t unused;
} device_species;

#define MOST_SPECIES 16
#define SLOT_BOID_POINTS (SLOT_BOID_FLOW + MOST_SPECIES)

/* A sort takes this many bits at a time. */
#define SORT_BITS 4
#define SORT_DIGITS (1 << SORT_BITS)

#define KEYS_IN_TILE 1024

typedef struct flock_call {
    device_call call;
    device_species species[MOST_SPECIES];
    fixed_rules fixed;
    space_world world;
    boid_rules rules[MOST_SPECIES];
    uint32_t axes, filtered, species_count, cap;
    uint32_t keys;       /* a power of two, and also the key of a boid that has failed */
    uint32_t pitches[3]; /* keys from a bin to the next along each axis */
} flock_call;

/* Arrays of words, which follow the agents' own. The extents are sent as zeros. */
enum {
    SLOT_EXTENTS = SLOT_AGENT_CONTACTS + 1,
    SLOT_SEGMENTS,
    SLOT_FILE_STARTS,
    SLOT_FILE_ENTRIES
};
#define SEGMENT_WORDS 5

typedef struct avoid_call {
    flock_call flock; /* for the sort. Its first species has the map */
    avoid_rules rules;
    avoid_lattice grid, files;
    float radius, max_speed;
    uint32_t velocities_only;
} avoid_call;

typedef struct edit_call {
    uint64_t terrain_at, count;
} edit_call;

typedef struct device_query {
    uint32_t start, first_goal, end_goal, wants_route;
} device_query;

#define NO_COST 0xFFFFFFFFFFFFFFFFU
#define NO_NODE 0xFFFFFFFFU

typedef struct device_answer {
    uint64_t cost, expanded;
    uint32_t end, steps, points;
    uint32_t route_at; /* among the piece's points; NO_NODE where they had no room for it */
} device_answer;

/* A label has a number above so many bits of flags. */
#define LABEL_SHIFT 3

/* A field is worked out in square tiles. Each shows its neighbours the labels round its border. */
#define TILE_SIDE 32
#define TILES_ALONG(cells) (((cells) + TILE_SIDE - 1) / TILE_SIDE)
#define BORDER_WORDS (4 * TILE_SIDE)

typedef struct search_call {
    device_call call;
    uint64_t terrain_at;
    uint64_t window; /* nodes whose estimates are this close are expanded together */
    uint64_t limit;  /* the most that a node may cost */
    uint64_t base;   /* of the first search's labels. Each later one's is limit + 1 higher */
    uint64_t queries_at, goals_at, counters_at, answers_at, points_at; /* among the staged */
    uint32_t width, height, hex, moves, size, least_cost, point_capacity, list_room;
    uint32_t costs[256];
} search_call;

#endif
