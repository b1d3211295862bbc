/* Builds a contraction hierarchy (Geisberger, Sanders, Schultes and Delling 2008). Nodes are taken
 * out one by one, least important first, and a shortcut replaces each path through one for which a
 * short search finds no other that is as cheap: no witness. The last nodes are the core, which gets
 * a table of all pairs as in transit node routing (Bast and others 2007). */
#include "core/base/heap.h"
#include "core/path/prepare/contraction_graph.h"

/* Nodes that a witness search settles. Missing a witness only costs a needless shortcut. */
#define WITNESS_NODES 24

/* A node's priority: see weigh. It keeps its turn if that has grown by less than 1 part in SLACK.
 */
#define SAMPLED_ARCS 4
#define LEVEL_WEIGHT 400
#define DEGREE_WEIGHT 60
#define SLACK 16

/* A node with more pairs of neighbours stays in the core. */
#define MOST_PAIRS 250000
#define NEVER UINT64_MAX

#define WORK_PER_REPORT 1000000

typedef struct shortcut {
    uint32_t from, to, cost;
} shortcut;

typedef struct contractor {
    gw_contraction_graph graph;
    gw_heap order;    /* the nodes that are left, by what their priority last was */
    uint32_t *ranks;  /* by node; GW_NO_NODE while it is left */
    uint32_t *levels; /* by node: the longest chain of contracted nodes below it */
    uint32_t contracted;
    uint64_t kept_arcs; /* of those nodes */

    gw_heap frontier; /* these four are the witness search's */
    uint64_t *costs;  /* by node; GW_UNREACHABLE between searches */
    uint32_t *touched;
    uint32_t touched_count;

    shortcut *shortcuts; /* those that the node last weighed needs */
    uint32_t shortcut_count;
    uint64_t next_report;
} contractor;

static void lay_out(contractor *job, uint32_t nodes, gw_bump *bump)
{
    job->order = gw_heap_lay_out(bump, nodes);
    job->ranks = gw_bump_alloc(bump, nodes, sizeof *job->ranks);
    job->levels = gw_bump_alloc(bump, nodes, sizeof *job->levels);
    job->frontier = gw_heap_lay_out(bump, nodes);
    job->costs = gw_bump_alloc(bump, nodes, sizeof *job->costs);
    job->touched = gw_bump_alloc(bump, nodes, sizeof *job->touched);
    job->shortcuts =
        gw_bump_alloc(bump, GW_MIN((uint64_t)nodes * nodes, MOST_PAIRS), sizeof *job->shortcuts);
}

/* The dearest path through the node that still lacks a witness, or 0. */
static uint64_t dearest_unwitnessed(const contractor *job, uint64_t entry, const gw_arc *targets,
                                    uint32_t count)
{
    uint64_t dearest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t through = entry + targets[i].cost;
        if (job->costs[targets[i].to] > through)
            dearest = GW_MAX(dearest, through + 1);
    }
    return dearest;
}

/* Looks for paths from the node at the other end of `entry` to the targets, which avoid `node`. */
static void seek_witnesses(contractor *job, uint32_t node, gw_arc entry, const gw_arc *targets,
                           uint32_t count, uint32_t most_nodes)
{
    gw_heap *heap = &job->frontier;
    uint64_t *costs = job->costs;
    heap->count = 0;
    costs[node] = costs[entry.to] = 0; /* so neither is ever improved on, and entered */
    job->touched[0] = entry.to;
    job->touched[1] = node;
    job->touched_count = 2;
    uint32_t at = entry.to;
    uint64_t bound = dearest_unwitnessed(job, entry.cost, targets, count);
    while (costs[at] < bound) {
        const gw_arc *arc = gw_contraction_arcs(&job->graph, GW_OUT, at);
        const uint32_t degree = job->graph.lists[GW_OUT][at].count;
        const uint64_t here = costs[at];
        job->graph.work += degree + count;
        most_nodes--;
        for (const gw_arc *end = arc + degree; arc < end; arc++) {
            const uint64_t cost = here + arc->cost;
            const uint64_t old = costs[arc->to];
            if (cost >= GW_MIN(old, bound))
                continue;
            costs[arc->to] = cost;
            if (old == GW_UNREACHABLE)
                job->touched[job->touched_count++] = arc->to;
            if (most_nodes && old == GW_UNREACHABLE)
                gw_heap_push(heap, arc->to, cost);
            else if (most_nodes)
                gw_heap_lower(heap, arc->to, cost);
        }
        if (!most_nodes || !heap->count)
            return;
        bound = dearest_unwitnessed(job, entry.cost, targets, count);
        at = gw_heap_pop(heap);
    }
}

/* Whether the search has reached the target at no more than `through`, or one arc short of it. */
static bool has_witness(contractor *job, uint32_t node, uint32_t target, uint64_t through)
{
    if (job->costs[target] <= through)
        return true;
    const gw_arc *arcs = gw_contraction_arcs(&job->graph, GW_IN, target);
    const uint32_t count = job->graph.lists[GW_IN][target].count;
    uint32_t i = 0;
    while (i < count && (arcs[i].cost > through ||
                         job->costs[arcs[i].to] > through - arcs[i].cost || arcs[i].to == node))
        i++;
    job->graph.work += i;
    return i < count;
}

/* Lists the shortcuts that the paths in by one arc need. False where one would cost too much. */
static bool list_shortcuts_from(contractor *job, uint32_t node, uint32_t in, uint32_t count,
                                uint32_t witness_nodes)
{
    const gw_arc entry = gw_contraction_arcs(&job->graph, GW_IN, node)[in];
    const gw_arc *targets = gw_contraction_arcs(&job->graph, GW_OUT, node);
    seek_witnesses(job, node, entry, targets, count, witness_nodes);
    bool fit = true;
    for (uint32_t k = 0; k < count; k++) {
        const uint64_t through = (uint64_t)entry.cost + targets[k].cost;
        if (!has_witness(job, node, targets[k].to, through)) {
            GW_ASSERT(job->shortcut_count < MOST_PAIRS);
            job->shortcuts[job->shortcut_count++] =
                (shortcut){entry.to, targets[k].to, (uint32_t)through};
            fit &= through <= UINT32_MAX;
        }
    }
    for (uint32_t k = 0; k < job->touched_count; k++)
        job->costs[job->touched[k]] = GW_UNREACHABLE;
    return fit;
}

/* Lists all the shortcuts that taking a node out needs. */
static bool list_shortcuts(contractor *job, uint32_t node)
{
    const gw_contraction_graph *graph = &job->graph;
    const uint32_t outs = graph->lists[GW_OUT][node].count;
    bool fit = true;
    job->shortcut_count = 0;
    /* Where arcs go both ways, each pair is tried from one end. */
    for (uint32_t in = 0; in < graph->lists[GW_IN][node].count; in++)
        fit &= list_shortcuts_from(job, node, in, graph->symmetric ? in : outs, WITNESS_NODES);
    return fit;
}

/* A node's priority, from a sample of its arcs: the lowest goes first. Few arcs added for those
 * removed keeps the graph sparse, and a low level keeps upward searches short. */
static uint64_t weigh(contractor *job, uint32_t node)
{
    const uint64_t ins = job->graph.lists[GW_IN][node].count;
    const uint32_t outs = job->graph.lists[GW_OUT][node].count;
    if (ins * outs > MOST_PAIRS)
        return NEVER;
    const uint64_t samples = GW_MIN(ins, SAMPLED_ARCS);
    job->shortcut_count = 0;
    for (uint64_t i = 0; i < samples; i++)
        list_shortcuts_from(job, node, (uint32_t)((2 * i + 1) * ins / (2 * samples)), outs, 1);
    const uint64_t added = UINT64_C(2048) * job->shortcut_count * ins / GW_MAX(samples, 1);
    return added / GW_MAX(ins + outs, 1) + (uint64_t)job->levels[node] * LEVEL_WEIGHT +
           (ins + outs) * DEGREE_WEIGHT;
}

static gw_status take_out(contractor *job, uint32_t node)
{
    gw_contraction_graph *graph = &job->graph;
    GW_ASSERT(job->ranks[node] == GW_NO_NODE);
    job->ranks[node] = job->contracted++;
    gw_contraction_detach(graph, node);
    for (int side = 0; side < gw_contraction_sides(graph); side++) {
        job->kept_arcs += graph->lists[side][node].count;
        for (uint32_t i = 0; i < graph->lists[side][node].count; i++) {
            uint32_t *level = &job->levels[gw_contraction_arcs(graph, side, node)[i].to];
            *level = GW_MAX(*level, job->levels[node] + 1);
        }
    }
    for (uint32_t i = 0; i < job->shortcut_count; i++) {
        const shortcut added = job->shortcuts[i];
        GW_TRY(gw_contraction_join(graph, added.from, (gw_arc){added.to, added.cost}));
    }
    return GW_OK;
}

/* The last nodes are the slowest, so the share of nodes is cubed. */
static gw_status report(contractor *job, const gw_contraction *input)
{
    job->graph.work += 100; /* what a node costs apart from its arcs */
    if (job->graph.work < job->next_report)
        return GW_OK;
    job->next_report = job->graph.work + WORK_PER_REPORT;
    const double nodes = (double)job->contracted / input->node_count;
    const double work = (double)job->graph.work / (double)(input->most_work + 1);
    const double share = GW_MAX(nodes * nodes * nodes, work);
    return gw_report_progress(job->graph.preparation, 0.1 + 0.5 * GW_MIN(share, 1));
}

static bool may_stop(const contractor *job, const gw_contraction *input)
{
    const uint64_t left = input->node_count - job->contracted;
    return left <= input->core &&
           job->kept_arcs * sizeof(gw_arc) + left * left * sizeof(uint32_t) <= input->most_bytes;
}

/* Priorities are brought up to date only when a node comes to the front. */
static gw_status contract_all(contractor *job, const gw_contraction *input)
{
    const gw_contraction_graph *graph = &job->graph;
    gw_heap *order = &job->order;
    for (uint32_t node = 0; node < input->node_count && !may_stop(job, input); node++) {
        GW_TRY(report(job, input));
        gw_heap_push(order, node, graph->work < input->most_work ? weigh(job, node) : NEVER);
    }
    while (!may_stop(job, input) && order->count && order->keys[0] != NEVER &&
           graph->work < input->most_work) {
        GW_TRY(report(job, input));
        const uint32_t node = gw_heap_pop(order);
        const uint64_t priority = weigh(job, node);
        if (priority == NEVER || (order->count && priority - priority / SLACK > order->keys[0])) {
            gw_heap_push(order, node, priority);
            continue;
        }
        if (!list_shortcuts(job, node)) {
            gw_heap_push(order, node, NEVER);
            continue;
        }
        if (graph->arc_count + 2 * (uint64_t)job->shortcut_count > input->most_arcs)
            break;
        GW_TRY(take_out(job, node));
    }
    return GW_OK;
}

static void copy_side(const contractor *job, int side, const gw_index *index, gw_arcs to)
{
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < job->contracted; rank++) {
        const uint32_t node = index->node_of_rank[rank];
        to.first[rank] = count;
        for (uint32_t i = 0; i < job->graph.lists[side][node].count; i++) {
            const gw_arc arc = gw_contraction_arcs(&job->graph, side, node)[i];
            to.arcs[count++] = (gw_arc){job->ranks[arc.to], arc.cost};
        }
    }
    to.first[job->contracted] = count;
}

/* Dijkstra's algorithm, backwards from a rank of the core. False where a cost does not fit. */
static bool fill_row(contractor *job, const gw_index *index, uint32_t row)
{
    const uint32_t *nodes = index->node_of_rank + job->contracted;
    uint32_t *costs = index->core_costs + (size_t)row * index->shape.core;
    gw_heap *heap = &job->frontier;
    memset(costs, 0xFF, index->shape.core * sizeof *costs);
    costs[row] = heap->count = 0;
    gw_heap_push(heap, row, 0);
    while (heap->count) {
        const uint32_t at = gw_heap_pop(heap);
        const gw_arc *arc = gw_contraction_arcs(&job->graph, GW_IN, nodes[at]);
        for (const gw_arc *end = arc + job->graph.lists[GW_IN][nodes[at]].count; arc < end; arc++) {
            const uint32_t to = job->ranks[arc->to] - job->contracted;
            const uint64_t cost = (uint64_t)costs[at] + arc->cost;
            if (costs[to] == UINT32_MAX) {
                if (cost >= UINT32_MAX)
                    return false;
                gw_heap_push(heap, to, cost);
            } else if (cost < costs[to]) {
                gw_heap_lower(heap, to, cost);
            } else {
                continue;
            }
            costs[to] = (uint32_t)cost;
        }
    }
    return true;
}

/* Arcs lead to higher levels, so ranks may go by level and then by node. Nodes that are near each
 * other then mostly are in memory too. */
static void rank_by_level(contractor *job, uint32_t nodes)
{
    uint32_t *starts = job->touched;
    memset(starts, 0, nodes * sizeof *starts);
    for (uint32_t node = 0; node < nodes; node++)
        starts[job->levels[node]] += job->ranks[node] != GW_NO_NODE;
    for (uint32_t level = 0, sum = 0; level < nodes; level++) {
        sum += starts[level];
        starts[level] = sum - starts[level];
    }
    for (uint32_t node = 0; node < nodes; node++)
        if (job->ranks[node] != GW_NO_NODE)
            job->ranks[node] = starts[job->levels[node]]++;
}

static gw_status make_index(contractor *job, const gw_contraction *input, gw_index **made)
{
    const gw_contraction_graph *graph = &job->graph;
    gw_preparation *work = graph->preparation;
    gw_index_shape shape = {
        .kind = GW_INDEX_KIND, .moves = work->desc->moves, .ranks = input->node_count};
    rank_by_level(job, input->node_count);
    for (uint32_t node = 0; node < input->node_count; node++) {
        if (job->ranks[node] == GW_NO_NODE) {
            job->ranks[node] = job->contracted + shape.core++;
            continue;
        }
        shape.up_count += graph->lists[GW_OUT][node].count;
        shape.down_count += graph->symmetric ? 0 : graph->lists[GW_IN][node].count;
    }
    if (!may_stop(job, input))
        return GW_OK;
    GW_TRY(gw_index_start(work->map, &shape, made, work->why));
    const gw_index *index = *made;
    for (uint32_t node = 0; node < input->node_count; node++)
        index->node_of_rank[job->ranks[node]] = node;
    copy_side(job, GW_OUT, index, index->up);
    if (!graph->symmetric)
        copy_side(job, GW_IN, index, index->down);
    for (uint32_t row = 0; row < shape.core; row++) {
        if (row % 16 == 0)
            GW_TRY(gw_report_progress(work, 0.6 + 0.1 * row / shape.core));
        if (!fill_row(job, index, row)) {
            gw_release(&work->map->allocator, *made);
            *made = NULL;
            return GW_OK;
        }
    }
    for (uint32_t rank = 0; rank < shape.ranks && input->map_nodes; rank++)
        index->node_of_rank[rank] = input->map_nodes[index->node_of_rank[rank]];
    return GW_OK;
}

gw_status gw_contract(gw_preparation *work, const gw_contraction *input, gw_index **made)
{
    const uint32_t nodes = input->node_count;
    contractor job = {0};
    gw_bump sizing = {0};
    lay_out(&job, nodes, &sizing);
    void *memory;
    GW_TRY(gw_prepare_allocate(work, sizing.bytes, &memory));
    lay_out(&job, nodes, &(gw_bump){.base = memory});
    memset(job.ranks, 0xFF, nodes * sizeof *job.ranks);
    memset(job.levels, 0, nodes * sizeof *job.levels);
    memset(job.costs, 0xFF, nodes * sizeof *job.costs);

    gw_status status = gw_contraction_open(&job.graph, work, input);
    if (status == GW_OK)
        status = contract_all(&job, input);
    if (status == GW_OK)
        status = make_index(&job, input, made);
    gw_contraction_close(&job.graph);
    gw_release(&work->map->allocator, memory);
    return status;
}
