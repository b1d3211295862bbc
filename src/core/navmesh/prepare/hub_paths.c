/* A path on a prepared mesh: a straight line, or else the best hub of the sites that its ends see.
 */
#include "core/navmesh/prepare/hubs.h"

#include "core/navmesh/surface.h"

/* Work is counted in what takes about as long as a node of the live search. */
#define STEPS_A_NODE 4
#define ENTRIES_A_NODE 48

/* One end of a query. */
typedef struct view {
    const uint32_t *starts; /* of the labels that it uses */
    gw_visible_sites *seen;
    uint32_t count;

    /* Where the best path leaves it. */
    uint32_t best;
    const gw_hub_entry *entry;
} view;

/* Whether a query has the same walls and links as the mesh's own costs give. */
static bool serves(const gw_hubs *hubs, const gw_mesh_finder *f)
{
    const uint32_t *ours = hubs->rules.costs;
    const uint32_t *theirs = f->rules->costs;
    for (uint32_t i = 0; i < f->mesh->area_kinds; i++)
        if (!ours[f->mesh->areas[i]] != !theirs[f->mesh->areas[i]])
            return false;
    if (!f->mesh->arcs.count || memcmp(ours, theirs, sizeof hubs->rules.costs) == 0)
        return true;
    for (uint32_t i = 0; i < f->mesh->arcs.count; i++) {
        const uint32_t area = f->mesh->arcs.items[i].area;
        if (gw_link_area_is_open(&hubs->rules, area) != gw_link_area_is_open(f->rules, area))
            return false;
    }
    return f->least_cost == hubs->least_cost;
}

static bool goal_is_in_sight(const gw_mesh_finder *f)
{
    const gw_stop stop = gw_mesh_cast(f->mesh, f->rules, f->start.polygon, f->start.at, f->goal.at);
    if (stop.wall != GW_NONE)
        return false;
    if (stop.polygon == f->goal.polygon)
        return true;
    /* The goal is on an edge, or on another floor. */
    return gw_incident_include(gw_incident_begin(f->mesh, f->rules, f->goal.polygon, f->goal.at),
                               stop.polygon);
}

/* A label, and the cost of getting to its site. */
typedef struct run {
    const gw_hub_entry *entry, *end;
    double cost;
} run;

GW_INLINE run run_of(const gw_hubs *hubs, const view *end, uint32_t index)
{
    const uint32_t lane = end->seen->lanes[index];
    const double cost = end->seen->costs[index];
    if (lane / 2 >= hubs->sites.major_count) {
        const gw_hub_entry *own = &hubs->minors[lane / 2 - hubs->sites.major_count];
        return (run){own, own + 1, cost};
    }
    return (run){hubs->entries + end->starts[lane], hubs->entries + end->starts[lane + 1], cost};
}

/* Takes in what the last look added, as far as that is left of `bound`. */
static void take_look(gw_look *look, view *end, uint32_t parent, gw_xz bound)
{
    gw_visible_sites *seen = end->seen;
    const double cost = parent == GW_NONE ? 0 : seen->costs[parent];
    for (uint32_t i = end->count; i < look->count; i++) {
        const gw_xz at = look->sites->items[seen->lanes[i] / 2].at;
        seen->lanes[end->count] = seen->lanes[i];
        seen->parents[end->count] = parent;
        seen->costs[end->count] = cost + gw_xz_distance(look->origin, at);
        end->count += gw_xz_turn(bound, gw_xz_from(look->origin, at)) >= 0;
    }
    look->count = end->count;
}

static bool is_best_so_far(const gw_visible_sites *seen, uint32_t index)
{
    for (uint32_t i = 0; i < index; i++)
        if (seen->lanes[i] / 2 == seen->lanes[index] / 2 &&
            seen->costs[i] * GW_CHEAPER <= seen->costs[index])
            return false;
    return true;
}

/* Looks round an end, and on round the minor sites of its nook. `which` is 0 for the start, and 1
 * for the goal. Returns false if it sees too much. */
static bool look_round(gw_mesh_finder *f, uint32_t which, view *end, uint64_t *expanded)
{
    const gw_hubs *hubs = f->mesh->hubs;
    const gw_sites *sites = &hubs->sites;
    const gw_polygon *polygons = f->mesh->polygons.items;
    const gw_spot *own = which ? &f->goal : &f->start;
    const gw_spot *other = which ? &f->start : &f->goal;
    const uint32_t nooks[] = {sites->nooks[own->polygon], sites->nooks[other->polygon]};
    /* Where the other end is in another region, no pocket is of use; nor is any to the end itself.
     */
    const bool apart = polygons[own->polygon].region != polygons[other->polygon].region;
    gw_visible_sites *seen = &f->visibility->ends[which];
    gw_look look = {.mesh = f->mesh,
                    .rules = f->rules,
                    .sites = sites,
                    .target = sites->orders[(apart ? own : other)->polygon],
                    .nooks = {nooks[0] ? nooks[0] : GW_NONE, nooks[1] ? nooks[1] : GW_NONE},
                    .beams = f->visibility->beams,
                    .lanes = seen->lanes};
    *end = (view){.starts = hubs->starts + which * hubs->inward, .seen = seen};
    gw_look_round(&look, own->polygon, own->at);
    take_look(&look, end, GW_NONE, (gw_xz){0, 0});
    uint64_t entries = 0;
    for (uint32_t i = 0; i < end->count && !look.overflowed; i++) {
        const run label = run_of(hubs, end, i);
        GW_PREFETCH(label.entry);
        entries += (uint64_t)(label.end - label.entry);
        const uint32_t lane = seen->lanes[i];
        const gw_site *site = &sites->items[lane / 2];
        if (lane / 2 < sites->major_count || !gw_site_is_by(site, look.nooks[0]) ||
            !is_best_so_far(seen, i))
            continue;
        const uint32_t parent = seen->parents[i];
        const gw_xz from = parent == GW_NONE ? own->at : sites->items[seen->lanes[parent] / 2].at;
        const gw_xz bound = gw_taut_bound(sites, lane, gw_xz_from(from, site->at));
        gw_look_along(&look, lane, bound);
        take_look(&look, end, i, bound);
        *expanded += 1;
    }
    *expanded += 1 + (look.steps + look.count) / STEPS_A_NODE + entries / ENTRIES_A_NODE;
    return !look.overflowed;
}

/* Gives both ends the entries of the best path that is cheaper than `best`, if there is one.
 * `costs` is by hub, and is all infinite before and after. */
static void join(const gw_hubs *hubs, double *costs, view *a, view *b, double best)
{
    for (uint32_t i = 0; i < a->count; i++)
        for (run r = run_of(hubs, a, i); r.entry < r.end; r.entry++) {
            const double cost = r.cost + r.entry->cost;
            double *least = &costs[gw_hub_of(r.entry)];
            *least = GW_MIN(cost, *least);
        }
    for (uint32_t i = 0; i < b->count; i++)
        for (run r = run_of(hubs, b, i); r.entry < r.end; r.entry++) {
            const double cost = r.cost + r.entry->cost + costs[gw_hub_of(r.entry)];
            if (GW_UNLIKELY(cost < best)) {
                best = cost;
                b->best = i;
                b->entry = r.entry;
            }
        }
    const uint32_t hub = b->entry ? gw_hub_of(b->entry) : GW_NONE;
    const double to_hub = b->entry ? costs[hub] : 0;
    for (uint32_t i = 0; i < a->count; i++)
        for (run r = run_of(hubs, a, i); r.entry < r.end; r.entry++) {
            costs[gw_hub_of(r.entry)] = INFINITY;
            if (GW_UNLIKELY(gw_hub_of(r.entry) == hub) && r.cost + r.entry->cost == to_hub) {
                a->best = i;
                a->entry = r.entry;
            }
        }
}

/* Returns false if there are more than a shortest path can have, with its hub twice. */
static bool add_site(gw_mesh_finder *f, uint32_t number)
{
    const gw_sites *sites = &f->mesh->hubs->sites;
    const gw_site *site = &sites->items[number];
    const uint32_t polygon = gw_site_polygon(sites, f->mesh, number);
    f->path[f->path_count++] = (gw_waypoint){
        site->at, polygon, number < sites->end_count ? GW_NONE : site->place, GW_NONE};
    return f->path_count <= sites->count + 2;
}

static void reverse_from(gw_mesh_finder *f, uint32_t first)
{
    for (uint32_t i = first, k = f->path_count; i + 1 < k; i++) {
        const gw_waypoint point = f->path[i];
        f->path[i] = f->path[--k];
        f->path[k] = point;
    }
}

/* Adds the sites from an end as far as the hub. With `backward`, the path runs the other way. */
static bool add_half(gw_mesh_finder *f, const view *end, bool backward)
{
    const gw_hubs *hubs = f->mesh->hubs;
    const uint32_t first = f->path_count;
    for (uint32_t i = end->best; i != GW_NONE; i = end->seen->parents[i])
        if (!add_site(f, end->seen->lanes[i] / 2))
            return false;
    reverse_from(f, first);
    for (const gw_hub_entry *entry = end->entry; entry->next != GW_NONE;) {
        const uint32_t site = entry->next / 4;
        if (!add_site(f, site))
            return false;
        if (entry->next % 2)
            f->path[f->path_count - 1 - backward].landing =
                hubs->sites.items[site ^ backward].place;
        entry = &hubs->entries[end->starts[entry->next / 2] + (entry->hub >> GW_HUB_BITS)];
    }
    return true;
}

static bool add_halves(gw_mesh_finder *f, const view *start, const view *goal)
{
    if (!add_half(f, start, false))
        return false;
    const uint32_t first = f->path_count;
    if (!add_half(f, goal, true))
        return false;
    /* Both end at the hub, unless the labels were forged. */
    const gw_waypoint hub = f->path[--f->path_count];
    reverse_from(f, first);
    return hub.polygon == f->path[first - 1].polygon && gw_xz_equal(hub.at, f->path[first - 1].at);
}

uint64_t gw_hubs_begin(gw_mesh_finder *f)
{
    const gw_hubs *hubs = f->mesh->hubs;
    if (!serves(hubs, f))
        return UINT64_MAX;
    f->straight = !hubs->shortcuts && goal_is_in_sight(f);
    if (f->straight)
        return 0;
    return gw_xz_distance(f->start.at, f->goal.at) < hubs->short_range ? hubs->live_budget : 0;
}

bool gw_hubs_find(gw_mesh_finder *f, uint64_t *expanded)
{
    const gw_hubs *hubs = f->mesh->hubs;
    f->path[0] = gw_waypoint_at(f->start);
    f->path_count = 1;
    if (!f->straight) {
        const bool in_sight = hubs->shortcuts && goal_is_in_sight(f);
        view start;
        view goal;
        if (!look_round(f, 0, &start, expanded) || !look_round(f, 1, &goal, expanded))
            return false;
        const bool fewer = start.count < goal.count;
        join(hubs, f->hub_costs, fewer ? &start : &goal, fewer ? &goal : &start,
             in_sight ? gw_xz_distance(f->start.at, f->goal.at) : (double)INFINITY);
        if (start.entry ? !add_halves(f, &start, &goal) : !in_sight)
            return false;
    }
    f->path[f->path_count++] = gw_waypoint_at(f->goal);
    return true;
}
