/* Whether one place leads to another. Regions say so at once, unless there are links or closed
 * areas. Then it spreads from both ends in step, over regions and, if areas are closed, over
 * polygons. So a goal that is cut off costs twice the smaller part, and that part is remembered. */
#include "core/navmesh/cones.h"

#include "core/base/bits.h"

/* The marks of the two sides while they spread; the other bits are the closures'. */
#define FORWARD (UINT32_C(1) << GW_CLOSURES)
#define BACKWARD (FORWARD << 1)

/* Its nodes are regions or polygons. */
typedef struct spread {
    gw_mesh_finder *finder;
    bool by_region, backward;
    uint32_t *queue;
    uint32_t taken, count;
    bool met; /* the other side */
} spread;

static uint32_t node_of(const gw_mesh *mesh, bool by_region, uint32_t polygon)
{
    return by_region ? mesh->polygons.items[polygon].region : polygon;
}

static uint32_t mark_of(const spread *s)
{
    return s->backward ? BACKWARD : FORWARD;
}

static void visit(spread *s, uint32_t polygon)
{
    const uint32_t node = node_of(s->finder->mesh, s->by_region, polygon);
    uint32_t *mark = &s->finder->marks[node];
    if (*mark & mark_of(s))
        return;
    s->met |= *mark >= FORWARD;
    *mark |= mark_of(s);
    s->queue[s->count++] = node;
}

static spread spread_from(gw_mesh_finder *f, bool by_region, bool backward)
{
    spread s = {f, by_region, backward, f->queues[backward], 0, 0, false};
    visit(&s, backward ? f->goal.polygon : f->start.polygon);
    return s;
}

static void step(spread *s)
{
    const gw_mesh *mesh = s->finder->mesh;
    const uint32_t node = s->queue[s->taken++];
    uint32_t listed;
    if (s->by_region) {
        listed = mesh->regions.items[node].ends;
    } else {
        const gw_polygon *polygon = &mesh->polygons.items[node];
        for (uint32_t side = polygon->first; side < polygon->first + polygon->count; side++)
            if (gw_cost_beyond(s->finder, side))
                visit(s, gw_side_beyond(mesh, side));
        listed = polygon->ends;
    }
    while (listed && !s->met) {
        const uint32_t own = listed - 1;
        if (gw_link_leaves(mesh, s->finder->rules, s->backward ? own ^ 1 : own))
            visit(s, gw_link_end_of(mesh, own ^ 1)->spot.polygon);
        const gw_link_end *end = gw_link_end_of(mesh, own);
        listed = s->by_region ? end->next_of_region : end->next_of_polygon;
    }
}

static uint64_t key_of(const gw_mesh_finder *f, bool by_region)
{
    uint64_t key = f->mesh->history + by_region;
    for (uint32_t first = 0; first < GW_TERRAINS; first += 64) {
        uint64_t closed = 0;
        for (uint32_t i = 0; i < 64; i++)
            closed |= (uint64_t)!f->rules->costs[first + i] << i;
        key = gw_mix(key) + closed;
    }
    return key;
}

/* Takes a side's marks away. If it ran out, they become a closure's, whose bit is returned. */
static uint32_t finish(const spread *s, bool ran_out, uint64_t key)
{
    gw_mesh_finder *f = s->finder;
    uint32_t bit = 0;
    if (ran_out) {
        if (f->closure_count == GW_CLOSURES) {
            memset(f->marks, 0, gw_mark_count(f->room) * sizeof *f->marks);
            f->closure_count = 0;
        }
        bit = UINT32_C(1) << f->closure_count;
        f->closures[f->closure_count++] = (gw_closure){key, s->queue[0], s->backward};
    }
    for (uint32_t i = 0; i < s->count; i++)
        f->marks[s->queue[i]] = (f->marks[s->queue[i]] & ~mark_of(s)) | bit;
    return bit;
}

static bool leads(gw_mesh_finder *f, bool by_region)
{
    const uint32_t start = node_of(f->mesh, by_region, f->start.polygon);
    const uint32_t goal = node_of(f->mesh, by_region, f->goal.polygon);
    if (start == goal || (by_region && !f->mesh->arcs.count))
        return start == goal;
    const uint64_t key = key_of(f, by_region);
    for (uint32_t bits = f->marks[start] | f->marks[goal]; bits; bits &= bits - 1) {
        const uint32_t i = gw_lowest_bit(bits);
        const bool has_start = f->marks[start] >> i & 1;
        const bool has_goal = f->marks[goal] >> i & 1;
        if (f->closures[i].key != key)
            continue;
        if (!f->mesh->one_way)
            return has_start == has_goal;
        if (has_start != has_goal && has_goal == f->closures[i].backward)
            return false;
    }
    spread sides[2];
    sides[0] = spread_from(f, by_region, false);
    sides[1] = spread_from(f, by_region, true);
    spread *last = &sides[1];
    do {
        last = &sides[last == sides];
        step(last);
    } while (!last->met && last->taken < last->count);
    finish(&sides[last == sides], false, key);
    finish(last, !last->met, key);
    return last->met;
}

bool gw_goal_is_connected(gw_mesh_finder *f)
{
    return leads(f, true) && (!f->filtered || leads(f, false));
}

gw_mesh_subset gw_reachable_subset(gw_mesh_finder *f)
{
    gw_mesh_subset subset = {.marks = f->marks, .by_region = !f->filtered};
    const uint32_t start = node_of(f->mesh, subset.by_region, f->start.polygon);
    const uint64_t key = key_of(f, subset.by_region);
    for (uint32_t bits = f->marks[start]; bits; bits &= bits - 1) {
        const gw_closure *known = &f->closures[gw_lowest_bit(bits)];
        subset.bit = UINT32_C(1) << gw_lowest_bit(bits);
        if (known->key == key &&
            (!f->mesh->one_way || (known->origin == start && !known->backward)))
            return subset;
    }
    spread s = spread_from(f, subset.by_region, false);
    while (s.taken < s.count)
        step(&s);
    subset.bit = finish(&s, true, key);
    return subset;
}
