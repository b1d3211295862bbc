/* A map of any kind, as the test's own record of what the library's should hold. */
#ifndef GODWIT_TESTS_WORLD_H
#define GODWIT_TESTS_WORLD_H

#include "common/random.h"
#include "support/grid.h"
#include "support/testing.h"

/* Graphs that a test owns, and seeded ways to fill them. */

typedef struct graph {
    uint32_t nodes;
    uint32_t edge_count, edge_capacity;
    gw_edge *edges;
    uint32_t axes;         /* of the positions that the library is given: 0, 2 or 3 */
    float (*positions)[3]; /* never NULL */
} graph;

/* Nodes at the origin, and no edges. */
graph graph_empty(uint32_t nodes, uint32_t axes);

void graph_free(graph *g);

void graph_add(graph *g, uint32_t from, uint32_t to, uint32_t cost);

/* Exact for the positions of a random graph. */
double graph_distance_squared(const graph *g, uint32_t a, uint32_t b);

/* A cost from anywhere in the range, its two ends included. */
uint32_t graph_odd_cost(rng *random);

/* It points into `g`. */
gw_graph_desc graph_desc(const graph *g);

#define MOST_LINKS 48

/* One of the first two is all zeros. */
typedef struct world {
    grid grid;
    graph graph;
    bool linked; /* a grid whose random edits include those of links */
    uint32_t link_count;
    gw_edge links[MOST_LINKS]; /* in no order */
} world;

typedef enum world_kind {
    UNIFORM_SQUARES,
    WEIGHTED_SQUARES,
    UNIFORM_HEXAGONS,
    WEIGHTED_HEXAGONS,
    PLACED_GRAPH,
    BARE_GRAPH,
    WORLD_KINDS
} world_kind;

/* Random grids hold the terrains from WALL to this one. */
#define LAST_TERRAIN 4

static inline bool world_is_graph(const world *w)
{
    return w->graph.nodes != 0;
}

static inline bool world_is_squares(const world *w)
{
    return !world_is_graph(w) && w->grid.kind == GW_MAP_GRID;
}

static inline uint32_t world_nodes(const world *w)
{
    return world_is_graph(w) ? w->graph.nodes : grid_nodes(&w->grid);
}

/* A graph gets `width` times `height` nodes. */
world world_random(world_kind kind, rng *random, uint32_t width, uint32_t height);

/* Gives a grid some doors, ladders and teleporters, and makes it `linked`. */
void world_add_links(world *w, rng *random);

/* The link, on or off, or NULL. */
const gw_edge *world_link(const world *w, uint32_t from, uint32_t to);

/* A copy of a map's contents. */
world world_of_map(const gw_map *map);

void world_free(world *w);

/* The library's copy, which the caller destroys. */
gw_map *world_to_map(gw_context *context, const world *w);

/* Fails unless the map holds what the world does. */
void assert_map_holds(const gw_map *map, const world *w);

/* Makes the same random edit to both, and does not commit it. Uniform grids stay so. */
void world_edit(world *w, gw_context *context, gw_map *map, rng *random);

/* Sets a cell in both, likewise. */
void world_set_cell(world *w, gw_context *context, gw_map *map, uint32_t node, uint8_t terrain);

/* Prints its size and, if it is small, its contents. */
void world_print(const world *w);

#endif
