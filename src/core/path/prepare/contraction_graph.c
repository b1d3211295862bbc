#include "core/path/prepare/contraction_graph.h"

#define SPARE_ARCS 2

static gw_status reserve_pool(gw_contraction_graph *graph, uint64_t more)
{
    const uint64_t needed = graph->pool_used + more;
    if (graph->pool && needed <= graph->pool_room)
        return GW_OK;
    if (needed > UINT32_MAX)
        return GW_FAIL(graph->preparation->why, GW_LIMIT_EXCEEDED,
                       "the map is too large to prepare: it needs over 2^32 arcs");
    const uint64_t room = GW_MIN(needed + needed / 2, UINT32_MAX);
    void *pool;
    GW_TRY(gw_prepare_allocate(graph->preparation, room * sizeof(gw_arc), &pool));
    if (graph->pool)
        memcpy(pool, graph->pool, (size_t)graph->pool_used * sizeof(gw_arc));
    gw_release(&graph->preparation->map->allocator, graph->pool);
    graph->pool = pool;
    graph->pool_room = room;
    return GW_OK;
}

/* `seen` has an entry per node, with any contents. */
static void merge_parallel(gw_contraction_graph *graph, gw_arc_list *list, uint32_t *seen)
{
    gw_arc *arcs = graph->pool + list->at;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const uint32_t earlier = seen[arcs[i].to];
        if (earlier < kept && arcs[earlier].to == arcs[i].to) {
            arcs[earlier].cost = GW_MIN(arcs[earlier].cost, arcs[i].cost);
        } else {
            seen[arcs[i].to] = kept;
            arcs[kept++] = arcs[i];
        }
    }
    list->count = kept;
    graph->arc_count += kept;
}

static void append(gw_contraction_graph *graph, gw_arc_list *list, gw_arc arc)
{
    GW_ASSERT(list->count < list->room);
    graph->pool[list->at + list->count++] = arc;
}

gw_status gw_contraction_open(gw_contraction_graph *graph, gw_preparation *preparation,
                              const gw_contraction *input)
{
    *graph = (gw_contraction_graph){.preparation = preparation, .symmetric = input->symmetric};
    const uint64_t list_count = (uint64_t)input->node_count * (uint64_t)gw_contraction_sides(graph);
    const uint64_t bytes = list_count * sizeof(gw_arc_list) + input->node_count * sizeof(uint32_t);
    void *memory;
    GW_TRY(gw_prepare_allocate(preparation, bytes, &memory));
    memset(memory, 0, (size_t)bytes);
    gw_arc_list *lists = graph->lists[GW_OUT] = memory;
    graph->lists[GW_IN] = graph->symmetric ? lists : lists + input->node_count;

    for (uint32_t i = 0; i < input->edge_count; i++) {
        graph->lists[GW_OUT][input->edges[i].from].room++;
        graph->lists[GW_IN][input->edges[i].to].room++;
    }
    GW_TRY(reserve_pool(graph, 2 * (uint64_t)input->edge_count + SPARE_ARCS * list_count));
    for (uint64_t i = 0; i < list_count; i++) {
        lists[i].at = (uint32_t)graph->pool_used;
        lists[i].room += SPARE_ARCS;
        graph->pool_used += lists[i].room;
    }
    for (uint32_t i = 0; i < input->edge_count; i++) {
        const gw_edge edge = input->edges[i];
        if (edge.off || edge.from == edge.to)
            continue;
        append(graph, &graph->lists[GW_OUT][edge.from], (gw_arc){edge.to, edge.cost});
        append(graph, &graph->lists[GW_IN][edge.to], (gw_arc){edge.from, edge.cost});
    }
    for (uint64_t i = 0; i < list_count; i++)
        merge_parallel(graph, &lists[i], (uint32_t *)(lists + list_count));
    return GW_OK;
}

void gw_contraction_close(gw_contraction_graph *graph)
{
    gw_release(&graph->preparation->map->allocator, graph->lists[GW_OUT]);
    gw_release(&graph->preparation->map->allocator, graph->pool);
}

static gw_arc *find(gw_contraction_graph *graph, const gw_arc_list *list, uint32_t to)
{
    graph->work += list->count;
    for (gw_arc *arc = graph->pool + list->at; arc < graph->pool + list->at + list->count; arc++)
        if (arc->to == to)
            return arc;
    return NULL;
}

static gw_status join_side(gw_contraction_graph *graph, gw_arc_list *list, gw_arc arc)
{
    gw_arc *old = find(graph, list, arc.to);
    if (old) {
        if (arc.cost < old->cost)
            *old = arc;
        return GW_OK;
    }
    if (list->count == list->room) { /* it moves to the end of the pool, and leaves a hole */
        GW_TRY(reserve_pool(graph, 2 * (uint64_t)list->room));
        memcpy(graph->pool + graph->pool_used, graph->pool + list->at, list->count * sizeof arc);
        list->at = (uint32_t)graph->pool_used;
        list->room *= 2;
        graph->pool_used += list->room;
    }
    append(graph, list, arc);
    graph->arc_count++;
    return GW_OK;
}

gw_status gw_contraction_join(gw_contraction_graph *graph, uint32_t from, gw_arc arc)
{
    GW_TRY(join_side(graph, &graph->lists[GW_OUT][from], arc));
    return join_side(graph, &graph->lists[GW_IN][arc.to], (gw_arc){from, arc.cost});
}

void gw_contraction_detach(gw_contraction_graph *graph, uint32_t node)
{
    for (int side = 0; side < gw_contraction_sides(graph); side++) {
        for (uint32_t i = 0; i < graph->lists[side][node].count; i++) {
            gw_arc_list *theirs =
                &graph->lists[!side][gw_contraction_arcs(graph, side, node)[i].to];
            gw_arc *back = find(graph, theirs, node);
            if (back) {
                *back = graph->pool[theirs->at + --theirs->count];
                graph->arc_count--;
            }
        }
    }
}
