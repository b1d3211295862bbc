/* Keeps a search's estimate true where links cost less than their length. With walls ignored, the
 * cheapest way to the goal is straight, or straight to such a link. Those links' starts are found
 * by Dijkstra's method from the goal, and become beacons. Each takes a pass over the links, so they
 * come only as fast as the search itself works, and until then the others have a common bound. */
#include "core/navmesh/estimate.h"

#include <math.h>

/* Links are looked at so many times at once, and so many more for each node. */
#define FREE_LOOKS 1024
#define LOOKS_A_NODE 16

void gw_shortcuts_begin(gw_mesh_finder *f)
{
    const gw_mesh *mesh = f->mesh;
    gw_shortcuts *s = &f->shortcuts;
    s->arc_count = f->least_cost == 1                     ? mesh->cheap_arcs
                   : mesh->least_arc_rate < f->least_cost ? mesh->arcs.count
                                                          : 0;
    s->due = UINT64_MAX;
    if (!s->arc_count)
        return;
    s->rate = mesh->least_arc_rate / f->least_cost;
    s->beacon_count = 0;
    s->unfinished = true;
    s->others = (gw_beacon){f->goal.at, 0};
    s->radius = INFINITY;
    s->due = s->arc_count > FREE_LOOKS ? s->arc_count / LOOKS_A_NODE : 0;
    s->beacons[0] = s->others;
}

/* `beacons[beacon_count]` is known, and is now taken in. */
void gw_shortcuts_extend(gw_mesh_finder *f)
{
    gw_shortcuts *s = &f->shortcuts;
    const gw_beacon newest = s->beacons[s->beacon_count];
    const bool first = s->beacon_count++ == 0;
    gw_beacon next = {.rest = INFINITY};
    gw_xz_box box = {{GW_LATTICE, GW_LATTICE}, {0, 0}};
    for (uint32_t i = 0; i < s->arc_count; i++) {
        const gw_arc *arc = &f->mesh->arcs.items[i];
        if (!gw_link_area_is_open(f->rules, arc->area))
            continue;
        const double by_link =
            arc->cost / f->least_cost + gw_xz_distance(arc->to, newest.at) + newest.rest;
        const double on_foot = gw_xz_distance(arc->from, newest.at) + newest.rest;
        s->by_link[i] = first ? by_link : GW_MIN(s->by_link[i], by_link);
        s->on_foot[i] = first ? on_foot : GW_MIN(s->on_foot[i], on_foot);
        if (s->on_foot[i] > newest.rest)
            box = gw_xz_box_with(box, arc->from);
        if (s->by_link[i] < s->on_foot[i] && s->by_link[i] < next.rest)
            next = (gw_beacon){arc->from, s->by_link[i]};
    }
    s->due = UINT64_MAX;
    s->unfinished = next.rest < (double)INFINITY;
    if (!s->unfinished) {
        s->arc_count = first ? 0 : s->arc_count;
        return;
    }
    const gw_xz middle = {box.low.x + (box.high.x - box.low.x) / 2,
                          box.low.z + (box.high.z - box.low.z) / 2};
    s->others = (gw_beacon){middle, next.rest};
    s->radius = gw_xz_distance(middle, box.high);
    if (s->beacon_count < GW_BEACONS) {
        const uint64_t looks = (uint64_t)(s->beacon_count + 1) * s->arc_count;
        s->beacons[s->beacon_count] = next;
        s->due = looks > FREE_LOOKS ? (looks - FREE_LOOKS) / LOOKS_A_NODE : 0;
    }
}

static double way_to(gw_xz at, const gw_window *window, gw_xz target)
{
    return window ? gw_way_through(window, target) : gw_xz_distance(at, target);
}

double gw_estimate_with_shortcuts(const gw_mesh_finder *f, gw_xz at, const gw_window *window)
{
    const gw_shortcuts *s = &f->shortcuts;
    double least = way_to(at, window, f->goal.at);
    if (s->unfinished) {
        const double to_window = window ? gw_way_through(window, at) / 2 : 0;
        const double to_others = way_to(at, window, s->others.at) - s->radius;
        const double by_others = GW_MAX(to_window, to_others) + s->others.rest;
        const double bound = GW_MAX(by_others, s->rate * least);
        least = GW_MIN(least, bound);
    }
    for (uint32_t i = 1; i < s->beacon_count && s->beacons[i].rest < least; i++) {
        const gw_beacon *beacon = &s->beacons[i];
        const double spare = least - beacon->rest;
        if ((double)gw_xz_squared_distance(at, beacon->at) < spare * spare) {
            const double by_beacon = way_to(at, window, beacon->at) + beacon->rest;
            least = GW_MIN(least, by_beacon);
        }
    }
    return least;
}
