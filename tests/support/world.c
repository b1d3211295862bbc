#include "support/world.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

graph graph_empty(uint32_t nodes, uint32_t axes)
{
    return (graph){.nodes = nodes, .axes = axes, .positions = zeroed(nodes, 3 * sizeof(float))};
}

static graph graph_of_map(const gw_map *map)
{
    gw_map_info info = map_info(map);
    graph g = graph_empty(info.nodes, info.positions ? 3 : 0);
    if (info.positions)
        memcpy(g.positions, info.positions, g.nodes * sizeof *g.positions);
    for (size_t i = 0; i < info.edge_count; i++) {
        graph_add(&g, info.edges[i].from, info.edges[i].to, info.edges[i].cost);
        g.edges[i].off = info.edges[i].off;
    }
    return g;
}

void graph_free(graph *g)
{
    free(g->edges);
    free(g->positions);
    *g = (graph){0};
}

void graph_add(graph *g, uint32_t from, uint32_t to, uint32_t cost)
{
    if (g->edge_count == g->edge_capacity) {
        g->edge_capacity = 2 * g->edge_capacity + 16;
        g->edges = regrown(g->edges, g->edge_capacity, sizeof *g->edges);
    }
    g->edges[g->edge_count++] = (gw_edge){from, to, cost, 0};
}

double graph_distance_squared(const graph *g, uint32_t a, uint32_t b)
{
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double along = (double)g->positions[a][axis] - g->positions[b][axis];
        sum += along * along;
    }
    return sum;
}

uint32_t graph_odd_cost(rng *random)
{
    switch (rng_below(random, 4)) {
    case 0:
        return 0;
    case 1:
        return UINT32_MAX - rng_below(random, 3);
    default: {
        uint32_t bits = (uint32_t)rng_next(random);
        return bits >> rng_below(random, 32);
    }
    }
}

/* How one graph's edges are made. */
typedef struct builder {
    graph *g;
    rng *random;
    uint32_t per_length; /* cost per unit of distance; with 0, only the noise counts */
    uint32_t noise;
    uint32_t one_way_percent;
} builder;

static void join(const builder *b, uint32_t from, uint32_t to)
{
    uint32_t length = (uint32_t)ceil(sqrt(graph_distance_squared(b->g, from, to)));
    uint32_t cost = b->per_length * length + 1 + rng_below(b->random, b->noise);
    bool one_way = rng_below(b->random, 100) < b->one_way_percent;
    bool forward = rng_below(b->random, 2);
    if (!one_way || forward)
        graph_add(b->g, from, to, cost);
    if (!one_way || !forward)
        graph_add(b->g, to, from, cost);
}

static void join_at_random(const builder *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = rng_below(b->random, b->g->nodes);
        join(b, from, rng_below(b->random, b->g->nodes));
    }
}

/* The nodes lie in rows of `width`. */
static void build_shape(const builder *b, uint32_t width)
{
    uint32_t nodes = b->g->nodes;
    switch (rng_below(b->random, 8)) {
    case 0: /* sparse, and in pieces */
        join_at_random(b, nodes / 2 + rng_below(b->random, nodes));
        break;
    case 1: /* dense */
        join_at_random(b, nodes * (nodes < 60 ? nodes / 2 : 1 + 1800 / nodes));
        break;
    case 2: /* a star, with two hubs */
        for (uint32_t node = 1; node < nodes; node++)
            join(b, rng_below(b->random, 8) ? 0 : nodes / 2, node);
        join_at_random(b, nodes / 8);
        break;
    case 3: /* a ring */
        for (uint32_t node = 0; node < nodes; node++)
            join(b, node, (node + 1) % nodes);
        break;
    default: /* streets */
        for (uint32_t node = 0; node < nodes; node++) {
            if (node % width != 0 && rng_below(b->random, 6))
                join(b, node - 1, node);
            if (node >= width && rng_below(b->random, 6))
                join(b, node - width, node);
        }
    }
}

/* Each oddity is in about one graph in three, on a few edges or on a great many. */
static uint32_t oddities(const graph *g, rng *random)
{
    if (g->edge_count == 0 || rng_below(random, 3))
        return 0;
    return 1 + rng_below(random, rng_below(random, 3) ? 4 : g->edge_count);
}

static void add_oddities(graph *g, rng *random)
{
    for (uint32_t i = oddities(g, random); i > 0; i--)
        g->edges[rng_below(random, g->edge_count)].cost = 0;
    for (uint32_t i = oddities(g, random); i > 0; i--) {
        gw_edge *edge = &g->edges[rng_below(random, g->edge_count)];
        edge->cost = graph_odd_cost(random);
    }
    for (uint32_t i = oddities(g, random) / 2; i > 0; i--) { /* teleports */
        uint32_t from = rng_below(random, g->nodes);
        graph_add(g, from, rng_below(random, g->nodes), i % 3);
    }
    for (uint32_t i = oddities(g, random); i > 0; i--) { /* parallel edges and loops */
        gw_edge twin = g->edges[rng_below(random, g->edge_count)];
        graph_add(g, twin.from, i % 3 ? twin.to : twin.from, i % 2 ? twin.cost / 2 : twin.cost | 7);
    }
    for (uint32_t i = oddities(g, random) / 2; i > 0; i--)
        g->edges[rng_below(random, g->edge_count)].off = i;
}

/* Roads, a sparse or a dense tangle, a star or a chain; often with teleports and odd edges. */
static graph graph_random(rng *random, uint32_t nodes, uint32_t axes)
{
    graph g = graph_empty(nodes, axes);
    uint32_t width = (uint32_t)ceil(sqrt(nodes));
    uint32_t jitter = 1 + 8 * rng_below(random, 3); /* 1 gives many ties; 17, shared places */
    for (uint32_t node = 0; node < nodes; node++) {
        uint32_t row = node / width;
        g.positions[node][0] = (float)(node % width * 8 + rng_below(random, jitter)) - 40;
        g.positions[node][1] = (float)(row * 8 + rng_below(random, jitter));
        g.positions[node][2] = axes == 3 ? (float)rng_below(random, 2 * jitter) : 0;
    }

    static const uint32_t per_length[] = {0, 1, 1, 10, 1000, 3000000};
    builder b = {&g, random, per_length[rng_below(random, COUNT_OF(per_length))], 0, 0};
    b.noise = 1U << 2 * rng_below(random, 4);
    b.one_way_percent = 20 * rng_below(random, 3);
    build_shape(&b, width);
    add_oddities(&g, random);

    /* Powers of two keep distances exact. The extremes overflow or vanish if squared as floats. */
    static const float scales[] = {1, 1, 1, 0x1p-7F, 0x1p-90F, 0x1p90F};
    float scale = scales[rng_below(random, COUNT_OF(scales))];
    for (uint32_t i = 0; i < 3 * nodes; i++)
        g.positions[i / 3][i % 3] *= scale;
    return g;
}

gw_graph_desc graph_desc(const graph *g)
{
    gw_graph_desc desc = {.size = sizeof desc,
                          .node_count = g->nodes,
                          .edge_count = g->edge_count,
                          .edges = g->edges};
    for (uint32_t axis = 0; axis < g->axes; axis++)
        desc.position[axis] = gw_view_of(&g->positions[0][axis], sizeof *g->positions);
    return desc;
}

static void build_walls(grid *g, rng *random)
{
    uint32_t nodes = grid_nodes(g);
    switch (rng_below(random, 8)) {
    case 0:
        grid_build_maze(g, random);
        break;
    case 1:
        grid_build_rooms(g, random, 3 + rng_below(random, 8));
        break;
    case 2:
        grid_paint_patches(g, random, 1 + nodes / 50, 7, WALL, WALL);
        break;
    case 3: /* room for large units */
        grid_scatter_walls(g, random, rng_below(random, 40));
        break;
    case 4: /* falling into pieces */
        grid_scatter_walls(g, random, 350 + rng_below(random, 250));
        break;
    default:
        grid_scatter_walls(g, random, 50 + rng_below(random, 250));
    }
}

/* Even a uniform grid has several terrains, for a query's own costs to tell apart. */
static grid random_grid(rng *random, uint32_t width, uint32_t height, bool weighted)
{
    grid g = grid_open(width, height);
    build_walls(&g, random);
    grid land = grid_open(width, height);
    uint32_t side = 1 + 3 * rng_below(random, 3);
    grid_paint_patches(&land, random, 1 + grid_nodes(&g) / (side * side), side, 1, LAST_TERRAIN);
    for (uint32_t node = 0; node < grid_nodes(&g); node++)
        if (g.cells[node] != WALL)
            g.cells[node] = land.cells[node];
    grid_free(&land);

    static const uint32_t dearest[] = {1, 1, 3, 9, 300, GW_MAX_TERRAIN_COST};
    uint32_t most = dearest[rng_below(random, COUNT_OF(dearest))];
    for (uint32_t terrain = 1; terrain <= LAST_TERRAIN; terrain++)
        g.costs[terrain] = !weighted ? most : most == 1 ? terrain : 1 + rng_below(random, most);
    return g;
}

world world_random(world_kind kind, rng *random, uint32_t width, uint32_t height)
{
    world w = {0};
    if (kind == PLACED_GRAPH || kind == BARE_GRAPH) {
        uint32_t axes = kind == BARE_GRAPH ? 0 : 2 + rng_below(random, 2);
        w.graph = graph_random(random, width * height, axes);
        return w;
    }
    w.grid =
        random_grid(random, width, height, kind == WEIGHTED_SQUARES || kind == WEIGHTED_HEXAGONS);
    w.grid.kind = kind == UNIFORM_HEXAGONS || kind == WEIGHTED_HEXAGONS ? GW_MAP_HEX : GW_MAP_GRID;
    return w;
}

const gw_edge *world_link(const world *w, uint32_t from, uint32_t to)
{
    for (uint32_t i = 0; i < w->link_count; i++)
        if (w->links[i].from == from && w->links[i].to == to)
            return &w->links[i];
    return NULL;
}

/* Costs that tie with a walk are as likely as wild ones. */
static uint32_t link_cost(const world *w, rng *random)
{
    const uint32_t terrain = w->grid.costs[1 + rng_below(random, LAST_TERRAIN)];
    const uint32_t steps = 1 + rng_below(random, 4);
    const uint32_t costs[] = {1, terrain * steps * GW_COST_STRAIGHT, terrain * GW_COST_DIAGONAL,
                              1 + rng_below(random, 20 * GW_COST_STRAIGHT)};
    const uint32_t cost =
        rng_below(random, 8) ? costs[rng_below(random, COUNT_OF(costs))] : graph_odd_cost(random);
    return cost ? cost : 1;
}

/* Near or far, and often on from the last link, or back. Returns whether it has added one. */
static bool add_link(world *w, rng *random)
{
    const grid *g = &w->grid;
    gw_edge link = {.from = grid_pick_open(g, random)};
    link.to = grid_pick_open(g, random);
    const uint32_t style = rng_below(random, 6);
    if (style < 2 && w->link_count) {
        link.from = w->links[w->link_count - 1].to;
        link.to = style ? link.to : w->links[w->link_count - 1].from;
    } else if (style < 4) {
        const uint32_t down = rng_below(random, 3) * g->width;
        link.to = (link.from + down + rng_below(random, 3)) % grid_nodes(g);
    }
    link.cost = link_cost(w, random);
    if (link.from == link.to || w->link_count == MOST_LINKS || world_link(w, link.from, link.to))
        return false;
    w->links[w->link_count++] = link;
    return true;
}

void world_add_links(world *w, rng *random)
{
    w->linked = true;
    for (uint32_t i = 1 + rng_below(random, rng_below(random, 2) ? 8 : MOST_LINKS); i > 0; i--)
        if (add_link(w, random))
            w->links[w->link_count - 1].off = rng_below(random, 8) == 0;
}

static void put_link(gw_context *context, gw_map *map, gw_edge link)
{
    assert_ok(gw_map_set_link(context, map, link.from, link.to, link.cost));
    if (link.cost)
        assert_ok(gw_map_switch_link(context, map, link.from, link.to, link.off ? 0 : 3));
}

static void edit_link(world *w, gw_context *context, gw_map *map, rng *random)
{
    const uint32_t how = rng_below(random, 4);
    if (how == 0 || !w->link_count) {
        if (add_link(w, random))
            put_link(context, map, w->links[w->link_count - 1]);
        return;
    }
    gw_edge *link = &w->links[rng_below(random, w->link_count)];
    if (how == 1)
        link->off = !link->off;
    else
        link->cost = how == 2 ? link_cost(w, random) : 0;
    put_link(context, map, *link);
    if (!link->cost)
        *link = w->links[--w->link_count];
}

world world_of_map(const gw_map *map)
{
    if (map_info(map).kind == GW_MAP_GRAPH)
        return (world){.graph = graph_of_map(map)};
    world w = {.grid = grid_of_map(map)};
    assert_in_range(map_info(map).link_count, 0, MOST_LINKS);
    for (; w.link_count < map_info(map).link_count; w.link_count++)
        w.links[w.link_count] = map_info(map).links[w.link_count];
    return w;
}

void world_free(world *w)
{
    grid_free(&w->grid);
    graph_free(&w->graph);
}

gw_map *world_to_map(gw_context *context, const world *w)
{
    if (!world_is_graph(w)) {
        gw_map *map = grid_to_map(context, &w->grid);
        for (uint32_t i = 0; i < w->link_count; i++)
            put_link(context, map, w->links[i]);
        assert_ok(gw_map_commit(context, map));
        return map;
    }
    gw_graph_desc desc = graph_desc(&w->graph);
    gw_map *map = NULL;
    gw_status status = gw_map_create_graph(context, &desc, &map);
    require(status == GW_OK, "no map: %s", gw_context_message(context));
    return map;
}

void assert_map_holds(const gw_map *map, const world *w)
{
    world held = world_of_map(map);
    assert_int_equal(held.graph.nodes, w->graph.nodes);
    assert_int_equal(held.graph.edge_count, w->graph.edge_count);
    assert_int_equal(held.graph.axes != 0, w->graph.axes != 0);
    for (uint32_t i = 0; i < w->graph.edge_count; i++) {
        gw_edge edge = w->graph.edges[i];
        edge.off = edge.off != 0;
        assert_memory_equal(&held.graph.edges[i], &edge, sizeof edge);
    }
    if (w->graph.axes)
        assert_memory_equal(held.graph.positions, w->graph.positions,
                            w->graph.nodes * sizeof *w->graph.positions);

    assert_int_equal(held.grid.kind, w->grid.kind);
    assert_int_equal(held.grid.width, w->grid.width);
    assert_int_equal(held.grid.height, w->grid.height);
    assert_memory_equal(held.grid.costs, w->grid.costs, sizeof w->grid.costs);
    if (!world_is_graph(w))
        assert_memory_equal(held.grid.cells, w->grid.cells, grid_nodes(&w->grid));
    assert_int_equal(held.link_count, w->link_count);
    for (const gw_edge *link = w->links; link < w->links + w->link_count; link++) {
        const gw_edge *same = world_link(&held, link->from, link->to);
        assert_true(same && same->cost == link->cost && same->off == link->off);
    }
    world_free(&held);
}

void world_set_cell(world *w, gw_context *context, gw_map *map, uint32_t node, uint8_t terrain)
{
    w->grid.cells[node] = terrain;
    assert_ok(gw_map_set_cell(context, map, node % w->grid.width, node / w->grid.width, terrain));
}

void world_edit(world *w, gw_context *context, gw_map *map, rng *random)
{
    if (w->linked && rng_below(random, 3) == 0) {
        edit_link(w, context, map, random);
        return;
    }
    if (!world_is_graph(w)) {
        uint32_t node = rng_below(random, world_nodes(w));
        uint32_t terrain = rng_below(random, 3) ? 1 + rng_below(random, LAST_TERRAIN) : WALL;
        world_set_cell(w, context, map, node, (uint8_t)terrain);
        return;
    }
    if (w->graph.edge_count == 0)
        return;
    uint32_t index = rng_below(random, w->graph.edge_count);
    gw_edge *edge = &w->graph.edges[index];
    if (rng_below(random, 2)) {
        edge->off = !edge->off;
        assert_ok(gw_map_switch_edge(context, map, index, edge->off ? 0 : 5));
    } else {
        edge->cost = rng_below(random, 2) ? edge->cost / 3 : graph_odd_cost(random);
        assert_ok(gw_map_set_edge_cost(context, map, index, edge->cost));
    }
}

static void print_graph(const graph *g)
{
    print_error("a graph of %u nodes, %u edges and %u axes\n", g->nodes, g->edge_count, g->axes);
    if (g->edge_count > 100)
        return;
    for (const gw_edge *edge = g->edges; edge != g->edges + g->edge_count; edge++)
        print_error("%u>%u:%u%s ", edge->from, edge->to, edge->cost, edge->off ? "(off)" : "");
    for (uint32_t node = 0; g->axes && node < g->nodes; node++)
        print_error("%u@(%g,%g,%g) ", node, g->positions[node][0], g->positions[node][1],
                    g->positions[node][2]);
    print_error("\n");
}

static void print_grid(const grid *g)
{
    print_error("%u by %u %s, whose terrains from 0 cost", g->width, g->height,
                g->kind == GW_MAP_HEX ? "hexagons" : "squares");
    for (uint32_t terrain = 0; terrain <= LAST_TERRAIN; terrain++)
        print_error(" %u", g->costs[terrain]);
    print_error("\n");
    for (uint32_t node = 0; grid_nodes(g) <= 1000 && node < grid_nodes(g); node++)
        print_error("%c%s", g->cells[node] == WALL ? '#' : '0' + g->cells[node],
                    (node + 1) % g->width ? "" : "\n");
}

void world_print(const world *w)
{
    if (world_is_graph(w))
        print_graph(&w->graph);
    else
        print_grid(&w->grid);
    for (const gw_edge *link = w->links; link < w->links + w->link_count; link++)
        print_error("%u>%u:%u%s ", link->from, link->to, link->cost, link->off ? "(off)" : "");
}
