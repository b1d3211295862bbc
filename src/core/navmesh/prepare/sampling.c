/* Finds out how quick the live search is on a mesh, and where it beats the labels. It counts the
 * work of seeded queries, so the outcome follows from the contents. */
#include "core/navmesh/prepare/hubs.h"

#include "core/base/bits.h"
#include "core/navmesh/surface.h"

#define LONG_SAMPLES 12
#define SAMPLES 32 /* for each length */
#define TRIES (4 * SAMPLES)
#define GROWTH 1.5
#define BUDGETS 3 /* the labels' mean work, doubled each time */

/* The live search keeps a length unless it is this much slower there, as the samples are few. */
#define DOUBT 1.15

typedef struct sampler {
    gw_mesh_finder *finder;
    const gw_mesh *mesh;
    const gw_sites *sites;
    gw_mesh_rules rules; /* with every open area at one cost */
    uint64_t draws;
} sampler;

static sampler begin(gw_mesh_finder *finder, const gw_mesh *mesh, const gw_hubs *hubs)
{
    sampler s = {finder, mesh, &hubs->sites, hubs->rules, 0};
    for (uint32_t area = 0; area < GW_TERRAINS; area++)
        s.rules.costs[area] = s.rules.costs[area] ? hubs->least_cost : 0;
    return s;
}

static gw_spot draw_site(sampler *s)
{
    const uint32_t site = (uint32_t)(gw_mix(++s->draws) % s->sites->count);
    const gw_xz at = s->sites->items[site].at;
    return gw_polygon_spot(s->mesh, gw_site_polygon(s->sites, s->mesh, site), at.x, at.z);
}

uint64_t gw_sample_live_search(gw_mesh_finder *finder, const gw_mesh *mesh, const gw_hubs *survey)
{
    sampler s = begin(finder, mesh, survey);
    s.rules.live = 1;
    uint64_t nodes = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < survey->sites.count && count < LONG_SAMPLES; i++) {
        const gw_spot start = draw_site(&s);
        gw_finder_begin_at(finder, mesh, &s.rules, start, draw_site(&s).position);
        const gw_mesh_result result = gw_finder_resume(finder, UINT64_MAX, NULL, 0);
        nodes += result.expanded;
        count += result.status == GW_OK;
    }
    return count ? nodes / count : 0;
}

/* A place at that distance, in any direction. */
static gw_vec3 draw_place(sampler *s, gw_vec3 from, double distance)
{
    const uint64_t bits = gw_mix(++s->draws);
    const double x = (double)(bits & 0xFFFF) - 32767.5;
    const double z = (double)(bits >> 48) - 32767.5;
    const double scale = distance * s->mesh->frame.unit / sqrt(x * x + z * z);
    return (gw_vec3){from.x + scale * x, from.y, from.z + scale * z};
}

/* A place in a site's sight: half way to a wall, or to that distance. */
static gw_spot draw_start(sampler *s, double distance)
{
    const gw_spot site = draw_site(s);
    const gw_vec3 aim = draw_place(s, site.position, distance);
    gw_stop stop = gw_mesh_cast(s->mesh, &s->rules, site.polygon, site.at,
                                gw_mesh_to_lattice(&s->mesh->frame, aim.x, aim.z));
    const gw_xz half_way = {(int32_t)((site.at.x + stop.x) / 2),
                            (int32_t)((site.at.z + stop.z) / 2)};
    stop = gw_mesh_cast(s->mesh, &s->rules, site.polygon, site.at, half_way);
    return gw_polygon_spot(s->mesh, stop.polygon, stop.x, stop.z);
}

/* Returns whether trying the live search first would lose, for queries of that length. If not, it
 * gives the best count of nodes to try for. */
static bool live_search_loses(sampler *s, double distance, uint64_t *live_budget)
{
    gw_mesh_finder *f = s->finder;
    gw_spot starts[SAMPLES];
    gw_vec3 goals[SAMPLES];
    uint64_t works[SAMPLES];
    uint64_t by_labels = 0;
    uint32_t count = 0;
    s->rules.live = 0;
    s->rules.budget = 0;
    for (uint32_t i = 0; i < TRIES && count < SAMPLES; i++) {
        starts[count] = draw_start(s, distance);
        goals[count] = draw_place(s, starts[count].position, distance);
        works[count] = 0;
        gw_finder_begin_at(f, s->mesh, &s->rules, starts[count], goals[count]);
        if (f->result.status == GW_PENDING && !f->straight && gw_hubs_find(f, &works[count]))
            by_labels += works[count++];
    }
    if (count < SAMPLES / 4)
        return false;
    s->rules.live = 1;
    const uint64_t mean = by_labels / count;
    s->rules.budget = mean << (BUDGETS - 1);
    uint64_t live_first[BUDGETS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        gw_finder_begin_at(f, s->mesh, &s->rules, starts[i], goals[i]);
        const gw_mesh_result result = gw_finder_resume(f, UINT64_MAX, NULL, 0);
        for (uint32_t k = 0; k < BUDGETS; k++)
            live_first[k] += result.status == GW_OK && result.expanded <= mean << k
                                 ? result.expanded
                                 : (mean << k) + works[i];
    }
    uint32_t best = 0;
    for (uint32_t k = 1; k < BUDGETS; k++)
        best = live_first[k] <= live_first[best] ? k : best;
    if ((double)live_first[best] > DOUBT * (double)by_labels)
        return true;
    *live_budget = mean << best;
    return false;
}

void gw_sample_short_queries(gw_mesh_finder *finder, gw_mesh *mesh)
{
    gw_hubs *hubs = mesh->hubs;
    const gw_sites *sites = &hubs->sites;
    if (!sites->count)
        return;
    sampler s = begin(finder, mesh, hubs);
    gw_xz_box box = {sites->items->at, sites->items->at};
    for (uint32_t i = 1; i < sites->count; i++)
        box = gw_xz_box_with(box, sites->items[i].at);
    const double extent = gw_xz_distance(box.low, box.high);

    /* It starts well below the distance between sites. */
    for (double distance = extent / (4 * sqrt(sites->count)); distance < extent;) {
        if (live_search_loses(&s, distance, &hubs->live_budget))
            return;
        distance *= GROWTH;
        hubs->short_range = distance;
    }
    hubs->short_range = INFINITY;
}
