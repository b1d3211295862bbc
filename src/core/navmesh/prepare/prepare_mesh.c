/* Prepares a mesh: its sites, the tangents between them, and their labels. */
#include "core/navmesh/prepare/hubs.h"

gw_status gw_hubs_survey(gw_hubs *hubs, const gw_mesh *mesh, gw_message *why)
{
    *hubs = (gw_hubs){.least_cost = GW_MAX_TERRAIN_COST};
    gw_mesh_make_rules(mesh, &(gw_mesh_options){0}, false, &hubs->rules);
    for (uint32_t i = 0; i < mesh->area_kinds; i++)
        if (mesh->costs[mesh->areas[i]])
            hubs->least_cost = GW_MIN(hubs->least_cost, mesh->costs[mesh->areas[i]]);
    const gw_sites *sites = &hubs->sites;
    GW_TRY(gw_sites_make(&hubs->sites, mesh, &hubs->rules, why));
    for (uint32_t site = 0; site < sites->end_count; site++) {
        const gw_xz across = sites->items[site ^ 1].at;
        hubs->shortcuts |=
            gw_hubs_link_cost(hubs, mesh, site) < gw_xz_distance(sites->items[site].at, across);
        if (!gw_link_end_of(mesh, sites->items[site].place)->leaves)
            hubs->inward = 2 * sites->major_count;
    }
    hubs->label_count = hubs->inward + 2 * sites->major_count;
    return GW_OK;
}

static uint64_t lay_out(gw_hubs *hubs, uint64_t entry_count, void *memory)
{
    gw_bump bump = {.base = memory};
    gw_bump_alloc(&bump, 1, sizeof *hubs);
    hubs->starts = gw_bump_alloc(&bump, hubs->label_count + 1, sizeof *hubs->starts);
    hubs->entries = gw_bump_alloc(&bump, entry_count, sizeof *hubs->entries);
    hubs->minors =
        gw_bump_alloc(&bump, hubs->sites.count - hubs->sites.major_count, sizeof *hubs->minors);
    return bump.bytes;
}

gw_status gw_hubs_start(const gw_hubs *survey, const gw_mesh *mesh, uint64_t entry_count,
                        gw_hubs **made, gw_message *why)
{
    gw_hubs hubs = *survey;
    hubs.bytes = lay_out(&hubs, entry_count, NULL);
    *made = gw_allocate(&mesh->map.allocator, hubs.bytes);
    if (!*made)
        return gw_out_of_memory(why, hubs.bytes, "preparing a mesh");
    lay_out(&hubs, entry_count, *made);
    for (uint32_t site = hubs.sites.major_count; site < hubs.sites.count; site++)
        hubs.minors[site - hubs.sites.major_count] = (gw_hub_entry){0, site, GW_NONE};
    **made = hubs;
    return GW_OK;
}

void gw_mesh_unprepare(gw_mesh *mesh)
{
    if (mesh->hubs)
        gw_release(&mesh->map.allocator, mesh->hubs->sites.items);
    gw_release(&mesh->map.allocator, mesh->hubs);
    mesh->hubs = NULL;
    mesh->map.prepared.bytes = 0;
}

gw_status gw_hubs_adopt(gw_mesh *mesh, gw_hubs_parts *parts, gw_message *why)
{
    GW_TRY(gw_finder_reserve(&parts->finder, &mesh->map.allocator, mesh, why));
    gw_mesh_unprepare(mesh);
    mesh->hubs = parts->hubs;
    mesh->map.prepared.bytes = mesh->hubs->bytes + mesh->hubs->sites.bytes;
    mesh->map.preparations++;
    parts->hubs = NULL;
    parts->survey.sites.items = NULL;
    gw_sample_short_queries(parts->finder, mesh);
    return GW_OK;
}

void gw_hubs_release_parts(const gw_mesh *mesh, const gw_hubs_parts *parts)
{
    GW_RELEASE_ALL(&mesh->map.allocator, parts->survey.sites.items, parts->graph.starts,
                   parts->finder, parts->hubs);
}

static GW_NOINLINE gw_status build(gw_preparation *work, gw_mesh *mesh, gw_hubs_parts *p)
{
    GW_TRY(gw_report_progress(work, 0));
    GW_TRY(gw_hubs_survey(&p->survey, mesh, work->why));
    if (p->survey.sites.count <= GW_MAX_SITES)
        GW_TRY(gw_find_tangents(work, &p->survey, &p->graph));
    if (p->graph.starts) {
        GW_TRY(gw_finder_reserve(&p->finder, &mesh->map.allocator, mesh, work->why));
        const uint64_t live_nodes = gw_sample_live_search(p->finder, mesh, &p->survey);
        GW_TRY(gw_label_sites(work, &p->survey, &p->graph, live_nodes, &p->hubs));
    }
    GW_TRY(gw_report_progress(work, 1));
    return p->hubs ? gw_hubs_adopt(mesh, p, work->why) : GW_OK;
}

gw_status gw_mesh_prepare(gw_map *map, const gw_prepare_desc *desc, gw_message *why)
{
    gw_preparation work = {.map = map, .desc = desc, .why = why, .host = gw_float_mode_enter()};
    gw_hubs_parts parts = {0};
    const gw_status status = build(&work, (gw_mesh *)map, &parts);
    gw_float_mode_leave(work.host);
    gw_hubs_release_parts((gw_mesh *)map, &parts);
    return status;
}
