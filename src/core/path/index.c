#include "core/path/guided.h"

#define ARC_WORDS (sizeof(gw_arc) / sizeof(uint32_t))

/* A landmark's queue holds the front of a wave, which is a small share of the map. */
#define NODES_PER_QUEUE_ENTRY 32
#define LEAST_QUEUE 64

/* A grid with a hierarchy needs landmarks only once it is edited. It has fewer, which leaves memory
 * for the hierarchy, and fewer still if it is vast. They come in pairs. */
#define PAIRS_WITH_SUBGOALS 4
#define MOST_NODE_PAIRS (UINT32_C(1) << 26)

#define MOST_BYTES_PER_CELL 64

static bool is_of_subgoals(const gw_index_shape *shape, const gw_map *map)
{
    return shape->ranks && gw_map_has_cells(map);
}

static uint32_t count_landmarks(const gw_index_shape *shape, const gw_map *map)
{
    const uint32_t pairs = GW_MIN(GW_MAX(MOST_NODE_PAIRS / map->nodes, 1), PAIRS_WITH_SUBGOALS);
    return is_of_subgoals(shape, map) ? 2 * pairs : GW_LANDMARKS;
}

void gw_index_list_arrays(const gw_index *index, const gw_map *map, gw_index_array *arrays)
{
    const gw_index_shape *shape = &index->shape;
    const uint64_t starts = shape->ranks ? (uint64_t)shape->ranks - shape->core + 1 : 0;
    const gw_index_array listed[GW_INDEX_ARRAYS] = {
        {index->up.first, starts, 4},
        {index->up.arcs, (uint64_t)shape->up_count * ARC_WORDS, 4},
        {index->down.first, gw_map_has_cells(map) ? 0 : starts, 4},
        {index->down.arcs, (uint64_t)shape->down_count * ARC_WORDS, 4},
        {index->node_of_rank, shape->ranks, 4},
        {index->core_costs, (uint64_t)shape->core * shape->core, 4},
        {index->potentials, (uint64_t)map->nodes * count_landmarks(shape, map), 4},
    };
    memcpy(arrays, listed, sizeof listed);
}

static bool remembers_map(const gw_index *index)
{
    return index->shape.ranks || index->jump_graph.corner_count;
}

static void lay_out(gw_index *index, const gw_map *map, gw_bump *bump)
{
    gw_bump_alloc(bump, 1, sizeof *index);
    gw_index_array arrays[GW_INDEX_ARRAYS];
    gw_index_list_arrays(index, map, arrays);
    for (size_t i = 0; i < GW_INDEX_ARRAYS; i++)
        arrays[i].data = gw_bump_alloc(bump, arrays[i].count, arrays[i].width);
    index->up = (gw_arcs){arrays[0].data, arrays[1].data};
    index->down = (gw_arcs){arrays[2].data, arrays[3].data};
    index->node_of_rank = arrays[4].data;
    index->core_costs = arrays[5].data;
    index->potentials = arrays[6].data;

    index->landmark_count = count_landmarks(&index->shape, map);
    index->queue_room = map->nodes / NODES_PER_QUEUE_ENTRY + LEAST_QUEUE;
    for (uint32_t i = 0; i < index->landmark_count; i++)
        index->landmarks[i].queue = gw_bump_alloc(bump, index->queue_room, sizeof(uint64_t));
    if (index->jump_graph.corner_count)
        gw_jump_graph_lay_out(&index->jump_graph, bump);
    if (remembers_map(index)) {
        index->rank_of_node = gw_bump_alloc(bump, map->nodes, sizeof *index->rank_of_node);
        index->changes = gw_bump_alloc(bump, gw_map_items(map), 1);
    }
    if (remembers_map(index) && gw_map_has_cells(map)) {
        index->down = index->up;
        index->then.width = map->grid.width;
        index->then.around = gw_bump_alloc(bump, map->nodes, 1);
        gw_bit_rows_lay_out(index->then.rows, map->grid.width, map->grid.height, bump);
        index->was_open = gw_bump_alloc(bump, map->nodes / 64 + 1, sizeof *index->was_open);
    } else if (remembers_map(index)) {
        index->edge_costs = gw_bump_alloc(bump, map->graph.edge_count, sizeof *index->edge_costs);
        index->leaving.first = gw_bump_alloc(bump, map->nodes + 1, sizeof *index->leaving.first);
        index->leaving.arcs = gw_bump_alloc(bump, map->graph.edge_count, sizeof(gw_arc));
    }
    index->bytes = bump->bytes;
}

uint64_t gw_index_room(const gw_map *map, const gw_index_shape *shape)
{
    const uint64_t allowed = (uint64_t)MOST_BYTES_PER_CELL * GW_MAX(map->nodes, 1024);
    gw_index blank = {.shape = *shape, .jump_graph.corner_count = 1};
    lay_out(&blank, map, &(gw_bump){0});
    return allowed - GW_MIN(blank.bytes, allowed);
}

gw_status gw_index_start(const gw_map *map, const gw_index_shape *shape, gw_index **made,
                         gw_message *why)
{
    gw_index blank = {.shape = *shape, .run_guided = gw_run_guided, .trace_trunk = gw_trunk_trace};
    if (gw_map_has_subgoals(map, shape->moves))
        blank.jump_graph = gw_jump_graph_measure(
            &map->grid, shape->moves, shape->ranks ? 0 : GW_LANDMARKS, gw_index_room(map, shape));
    lay_out(&blank, map, &(gw_bump){0});
    const uint64_t bytes = blank.bytes;
    gw_index *index = gw_allocate(&map->allocator, bytes);
    if (!index)
        return gw_out_of_memory(why, bytes, "a prepared map");
    *index = blank;
    lay_out(index, map, &(gw_bump){.base = (unsigned char *)index});
    *made = index;
    return GW_OK;
}

void gw_mark_subgoals(const gw_grid *grid, const gw_bit_rows *rows)
{
    gw_bit_rows_clear(rows);
    for (uint32_t y = 0, node = 0; y < grid->height; y++) {
        for (uint32_t x = 0; x < grid->width; x++, node++) {
            if (!gw_grid_is_open(grid, node))
                continue;
            GW_UNROLL
            for (uint32_t direction = 0; direction < 4; direction++)
                gw_bit_rows_set(rows, direction, x, y, true, gw_is_corner(grid->around[node]));
        }
    }
}

static void copy_edges(gw_index *index, const gw_graph *graph)
{
    for (uint32_t edge = 0; edge < graph->edge_count; edge++)
        index->edge_costs[edge] = gw_edge_cost(graph->edges[edge]);
    index->leaving.first[0] = 0;
    for (uint32_t rank = 0, count = 0; rank < index->shape.ranks; rank++) {
        const uint32_t *first = graph->leaving.first + index->node_of_rank[rank];
        for (uint32_t i = first[0]; i < first[1]; i++) {
            const gw_edge edge = graph->edges[graph->leaving.edges[i]];
            if (edge.off || edge.from == edge.to)
                continue;
            index->leaving.arcs[count++] = (gw_arc){index->rank_of_node[edge.to], edge.cost};
            index->has_free_edges |= !edge.cost;
        }
        index->leaving.first[rank + 1] = count;
    }
}

static void copy_cells(gw_index *index, const gw_map *map)
{
    memcpy(index->then.around, map->grid.around, map->nodes);
    if (index->shape.ranks)
        gw_mark_subgoals(&map->grid, index->then.rows);
    else
        gw_bit_rows_copy(index->then.rows, map->grid.rows);
    memset(index->was_open, 0, (map->nodes / 64 + 1) * sizeof *index->was_open);
    for (uint32_t node = 0; node < map->nodes; node++)
        index->was_open[node / 64] |= (uint64_t)gw_grid_is_open(&map->grid, node) << node % 64;
}

bool gw_index_finish(gw_index *index, const gw_map *map)
{
    if (!remembers_map(index))
        return true;
    if (index->shape.ranks)
        memset(index->rank_of_node, 0xFF, map->nodes * sizeof *index->rank_of_node);
    else
        gw_number_corners(&map->grid, index->rank_of_node);
    for (uint32_t rank = 0; rank < index->shape.ranks; rank++) {
        if (index->rank_of_node[index->node_of_rank[rank]] != GW_NO_NODE)
            return false;
        index->rank_of_node[index->node_of_rank[rank]] = rank;
    }
    memset(index->changes, GW_AS_IT_WAS, gw_map_items(map));
    index->change_counts[GW_AS_IT_WAS] = gw_map_items(map);
    if (gw_map_has_cells(map))
        copy_cells(index, map);
    else
        copy_edges(index, &map->graph);
    if (index->jump_graph.corner_count)
        gw_jump_graph_fill(&index->jump_graph, &map->grid, index->shape.moves, index->rank_of_node,
                           index->potentials);
    return true;
}

bool gw_map_has_subgoals(const gw_map *map, uint32_t moves)
{
    return map->kind == GW_MAP_GRID && map->grid.least_cost == map->grid.most_cost &&
           moves <= GW_MOVES_4;
}

static bool is_ranked(const gw_map *map, uint32_t node)
{
    return !gw_map_has_cells(map) ||
           (gw_grid_is_open(&map->grid, node) && gw_is_corner(map->grid.around[node]));
}

bool gw_index_shape_is_sound(const gw_index_shape *shape, const gw_map *map)
{
    if (!shape->ranks)
        return !(shape->core | shape->up_count | shape->down_count);
    uint32_t ranked = 0;
    for (uint32_t node = 0; node < map->nodes; node++)
        ranked += is_ranked(map, node);
    return shape->ranks == ranked && shape->core <= GW_MIN(shape->ranks, GW_MAX_CORE) &&
           (!gw_map_has_cells(map) ||
            (gw_map_has_subgoals(map, shape->moves) && !shape->down_count));
}

/* Arcs lead up, so no search can go round in a circle. */
static bool arcs_are_sound(const gw_index_shape *shape, gw_arcs side, uint32_t count)
{
    for (uint32_t rank = 0; rank < shape->ranks - shape->core; rank++) {
        if (side.first[rank] > side.first[rank + 1] || side.first[rank + 1] > count)
            return false;
        for (uint32_t i = side.first[rank]; i < side.first[rank + 1]; i++)
            if (side.arcs[i].to >= shape->ranks || side.arcs[i].to <= rank)
                return false;
    }
    return true;
}

bool gw_index_is_sound(const gw_index *index, const gw_map *map)
{
    const gw_index_shape *shape = &index->shape;
    for (size_t i = 0; i < (size_t)map->nodes * index->landmark_count; i += 2)
        if (index->potentials[i] < 0 || index->potentials[i + 1] > 0 ||
            index->potentials[i + 1] == INT32_MIN)
            return false;
    for (uint32_t rank = 0; rank < shape->ranks; rank++)
        if (index->node_of_rank[rank] >= map->nodes || !is_ranked(map, index->node_of_rank[rank]))
            return false;
    return arcs_are_sound(shape, index->up, shape->up_count) &&
           (gw_map_has_cells(map) || arcs_are_sound(shape, index->down, shape->down_count));
}
