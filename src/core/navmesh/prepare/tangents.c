/* Finds the straight walks between major sites that a shortest path can take. */
#include "core/navmesh/prepare/hubs.h"

/* The most polygons that the looks may cross, and tangents that they may find, for each of
 * gw_hubs_items. */
#define MAX_STEPS_AN_ITEM 200
#define MAX_TANGENTS_AN_ITEM 40

#define SHARE 0.25 /* of the progress */

/* A tangent is found only from the end where it points left of this, which is parallel to none. */
static const gw_xz half_plane = {1, GW_LATTICE + 1};

typedef struct lane_pair {
    uint32_t lane, onward;
} lane_pair;

typedef struct tangent_search {
    gw_preparation *work;
    const gw_hubs *hubs;
    gw_look look;
    uint32_t *seen_from; /* for each site, the last that saw it, plus 1 */
    GW_LIST(lane_pair) found;
} tangent_search;

static gw_status note_tangents(tangent_search *w, uint32_t site)
{
    const gw_sites *sites = &w->hubs->sites;
    GW_TRY(GW_LIST_ROOM(w->found, w->look.count, &w->work->map->allocator, w->work->why));
    for (uint32_t i = 0; i < w->look.count; i++) {
        const uint32_t other = w->look.lanes[i] / 2;
        const gw_xz way = gw_xz_from(sites->items[site].at, sites->items[other].at);
        const uint32_t lane = gw_lane_towards(sites, site, way);
        const int64_t turn = gw_xz_turn(half_plane, way);
        /* Two links may end in one place. */
        const bool ours = turn ? turn > 0 : site < sites->end_count && other > site;
        if (ours && lane != GW_NONE && w->seen_from[other] != site + 1) {
            w->seen_from[other] = site + 1;
            w->found.items[w->found.count++] = (lane_pair){lane, w->look.lanes[i]};
        }
    }
    return GW_OK;
}

static void file_tangent(const gw_sites *sites, gw_tangents *graph, uint32_t lane, uint32_t onward)
{
    const gw_xz from = sites->items[lane / 2].at;
    const gw_xz to = sites->items[onward / 2].at;
    graph->items[--graph->starts[lane]] =
        (gw_tangent){gw_xz_distance(from, to), gw_xz_from(from, to), onward};
}

static void lay_out(const tangent_search *w, gw_tangents *graph, gw_bump *bump)
{
    graph->starts = gw_bump_alloc(bump, 2 * w->hubs->sites.major_count + 1, sizeof *graph->starts);
    graph->items = gw_bump_alloc(bump, 2 * (uint64_t)w->found.count, sizeof *graph->items);
}

static gw_status make_graph(const tangent_search *w, gw_tangents *graph)
{
    const gw_sites *sites = &w->hubs->sites;
    gw_bump sizing = {0};
    void *memory;
    lay_out(w, graph, &sizing);
    GW_TRY(gw_prepare_allocate(w->work, sizing.bytes, &memory));
    lay_out(w, graph, &(gw_bump){.base = memory});
    memset(graph->starts, 0, (2 * (size_t)sites->major_count + 1) * sizeof *graph->starts);
    for (uint32_t i = 0; i < w->found.count; i++) {
        graph->starts[w->found.items[i].lane]++;
        graph->starts[gw_lane_back(sites, w->found.items[i].onward)]++;
    }
    for (uint32_t lane = 0; lane < 2 * sites->major_count; lane++)
        graph->starts[lane + 1] += graph->starts[lane];
    for (uint32_t i = 0; i < w->found.count; i++) {
        const lane_pair one = w->found.items[i];
        file_tangent(sites, graph, one.lane, one.onward);
        file_tangent(sites, graph, gw_lane_back(sites, one.onward), gw_lane_back(sites, one.lane));
    }
    return GW_OK;
}

static gw_status find(tangent_search *w, gw_tangents *graph)
{
    const uint32_t count = w->hubs->sites.major_count;
    const uint64_t items = gw_hubs_items(w->hubs, w->look.mesh);
    for (uint32_t site = 0; site < count; site++) {
        if (site % 256 == 0)
            GW_TRY(gw_report_progress(w->work, SHARE * site / count));
        w->look.count = 0;
        gw_look_along(&w->look, 2 * site, half_plane);
        if (!gw_site_is_free(&w->hubs->sites.items[site]))
            gw_look_along(&w->look, 2 * site + 1, half_plane);
        GW_TRY(note_tangents(w, site));
        if (w->look.overflowed || w->look.steps > MAX_STEPS_AN_ITEM * items ||
            w->found.count > MAX_TANGENTS_AN_ITEM * items)
            return GW_OK;
    }
    return make_graph(w, graph);
}

static void lay_out_search(tangent_search *w, gw_bump *bump)
{
    w->look.lanes = gw_bump_alloc(bump, GW_MAX_IN_SIGHT, sizeof *w->look.lanes);
    w->look.beams = gw_bump_alloc(bump, GW_MAX_IN_SIGHT, sizeof *w->look.beams);
    w->seen_from = gw_bump_alloc(bump, w->hubs->sites.major_count, sizeof *w->seen_from);
}

gw_status gw_find_tangents(gw_preparation *work, const gw_hubs *survey, gw_tangents *graph)
{
    tangent_search w = {.work = work,
                        .hubs = survey,
                        .look = {.mesh = (const gw_mesh *)work->map,
                                 .rules = &survey->rules,
                                 .sites = &survey->sites,
                                 .core_only = true,
                                 .nooks = {GW_NONE, GW_NONE}}};
    gw_bump sizing = {0};
    void *memory;
    lay_out_search(&w, &sizing);
    GW_TRY(gw_prepare_allocate(work, sizing.bytes, &memory));
    lay_out_search(&w, &(gw_bump){.base = memory});
    memset(w.seen_from, 0, survey->sites.major_count * sizeof *w.seen_from);
    const gw_status status = find(&w, graph);
    GW_RELEASE_ALL(&work->map->allocator, w.found.items, memory);
    return status;
}
