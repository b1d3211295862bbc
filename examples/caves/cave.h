/* A level and its waypoint graph: a waypoint on each tile that can be reached from the entrance. */
#ifndef CAVES_CAVE_H
#define CAVES_CAVE_H

#include "common/random.h"

#include <godwit/godwit.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    ROOM_WIDTH = 10, /* tiles */
    ROOM_HEIGHT = 8,
    FEWEST_ROOMS = 4, /* along either side */
    MOST_ROOMS = 10,
    MOST_WIDTH = MOST_ROOMS * ROOM_WIDTH,
    MOST_HEIGHT = MOST_ROOMS * ROOM_HEIGHT,
    MOST_TILES = MOST_WIDTH * MOST_HEIGHT
};

/* A seeded grid of rooms, each made from a template. */
typedef struct level {
    int columns, rows;      /* rooms */
    int width, height;      /* tiles */
    int entrance_x, exit_x; /* open tiles in the top and bottom rows, with a way between them */
    bool open[MOST_HEIGHT][MOST_WIDTH];
} level;

void level_generate(level *self, uint64_t seed);

enum {
    AGENTS = 5,
    ENTRANCE = 0 /* a waypoint */
};

typedef struct point {
    float x, y; /* tiles; whole numbers are the middles of tiles */
} point;

/* Large, so keep it off the stack. Start from zeros. */
typedef struct cave {
    level tiles;
    gw_map *map;
    uint32_t count, exit;
    point waypoints[MOST_TILES];
    uint32_t waypoint_at[MOST_HEIGHT][MOST_WIDTH]; /* or GW_NO_NODE */
    gw_edge edges[8 * MOST_TILES];
    size_t edge_count;
} cave;

/* Replaces the level and its map. On failure, the context's message says why. */
bool cave_build(cave *self, gw_context *context, uint64_t seed);
void cave_free(cave *self);

/* Where an agent begins: the entrance for the first, and elsewhere for the rest. */
uint32_t cave_pick_start(const cave *self, bool first, rng *random);

/* Where an agent heads from `start`: any other waypoint. */
uint32_t cave_pick_goal(const cave *self, uint32_t start, rng *random);

#endif
