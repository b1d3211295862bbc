/* A mesh's preparation: hub labels (Abraham, Delling, Goldberg and Werneck 2011) over its major
 * sites. Each lane has a label, which lists some sites, its hubs, with the cost of getting to each.
 * If a shortest path runs from one site to another, their labels share a hub that lies on one. */
#ifndef GW_CORE_NAVMESH_PREPARE_HUBS_H
#define GW_CORE_NAVMESH_PREPARE_HUBS_H

#include "core/map/progress.h"
#include "core/navmesh/cones.h"
#include "core/navmesh/prepare/sites.h"

#define GW_HUB_BITS 20
#define GW_MAX_SITES (UINT32_C(1) << GW_HUB_BITS)
#define GW_MAX_LABEL (UINT32_C(1) << (32 - GW_HUB_BITS)) /* entries */

/* The next site on the way to the hub has an entry for it too, so entries chain into paths. */
typedef struct gw_hub_entry {
    double cost;   /* in the lattice's units */
    uint32_t hub;  /* its rank; and above GW_HUB_BITS, the place of that entry in its label */
    uint32_t next; /* twice that entry's lane, and 1 if a link leads there; GW_NONE at the hub */
} gw_hub_entry;

GW_INLINE uint32_t gw_hub_of(const gw_hub_entry *entry)
{
    return entry->hub & (GW_MAX_SITES - 1);
}

/* The labels of the way to hubs come first. Those of the way from them begin at `inward`, which is
 * 0 unless some link is one way. All but the sites' arrays lie in the same allocation as this. */
typedef struct gw_hubs {
    gw_sites sites;
    gw_mesh_rules rules; /* the mesh's own */
    uint32_t least_cost; /* of the open areas, which links' costs are divided by */
    bool shortcuts;      /* a link is cheaper than walking straight */
    uint32_t inward, label_count;
    uint32_t *starts; /* of each label's entries, and the end of the last */
    gw_hub_entry *entries;
    gw_hub_entry *minors; /* each minor site is a hub of its own, with its number as its rank */
    uint64_t bytes;

    /* The live search is quicker for easy queries. It gets those whose ends are within this range,
     * for this many nodes. */
    double short_range;
    uint64_t live_budget;
} gw_hubs;

/* A straight walk from a site, along a line that is tangent at both ends. */
typedef struct gw_tangent {
    double length;
    gw_xz way;
    uint32_t onward; /* the lane by which a path goes on from its end */
} gw_tangent;

/* The graph of those (Lozano-Pérez and Wesley 1979), in one allocation. */
typedef struct gw_tangents {
    uint32_t *starts; /* of each lane's, and the end of the last */
    gw_tangent *items;
} gw_tangents;

/* What a preparation holds until the mesh takes it. Start from zeros. */
typedef struct gw_hubs_parts {
    gw_hubs survey;
    gw_tangents graph;
    gw_mesh_finder *finder;
    gw_hubs *hubs;
} gw_hubs_parts;

/* prepare_mesh.c. */

/* Fills in all but the arrays of labels. */
gw_status gw_hubs_survey(gw_hubs *hubs, const gw_mesh *mesh, gw_message *why);

/* Makes a copy of a survey with room for labels. */
gw_status gw_hubs_start(const gw_hubs *survey, const gw_mesh *mesh, uint64_t entry_count,
                        gw_hubs **made, gw_message *why);

/* Makes `parts->hubs` the mesh's preparation. */
gw_status gw_hubs_adopt(gw_mesh *mesh, gw_hubs_parts *parts, gw_message *why);

/* Releases what the mesh has not taken. */
void gw_hubs_release_parts(const gw_mesh *mesh, const gw_hubs_parts *parts);

/* The cost of the link that has a site as one of its ends. */
static inline double gw_hubs_link_cost(const gw_hubs *hubs, const gw_mesh *mesh, uint32_t site)
{
    return gw_link_cost(mesh, hubs->least_cost, hubs->sites.items[site].place);
}

/* The size of a mesh, by which a preparation's work and memory are limited. */
static inline uint64_t gw_hubs_items(const gw_hubs *hubs, const gw_mesh *mesh)
{
    return (uint64_t)mesh->polygon_count + hubs->sites.count + 256;
}

/* These two leave NULL, with GW_OK, where the mesh is not worth preparing. */

/* tangents.c */
gw_status gw_find_tangents(gw_preparation *work, const gw_hubs *survey, gw_tangents *graph);

/* hub_labels.c. `live_nodes` is from gw_sample_live_search. */
gw_status gw_label_sites(gw_preparation *work, const gw_hubs *survey, const gw_tangents *graph,
                         uint64_t live_nodes, gw_hubs **made);

/* sampling.c. These try queries on a finder. */

/* The live search's mean count of nodes between two sites; or 0 if it drew no two that are
 * connected. */
uint64_t gw_sample_live_search(gw_mesh_finder *finder, const gw_mesh *mesh, const gw_hubs *survey);

/* Sets the `short_range` and `live_budget` of the mesh's preparation. */
void gw_sample_short_queries(gw_mesh_finder *finder, gw_mesh *mesh);

/* hub_paths.c. These take a finder whose goal can be reached. */

/* Returns how many nodes the live search should try first; UINT64_MAX if the preparation does not
 * serve. */
uint64_t gw_hubs_begin(gw_mesh_finder *finder);

/* Lists the shortest path, and adds the work to `*expanded`. Returns false if it cannot. */
bool gw_hubs_find(gw_mesh_finder *finder, uint64_t *expanded);

#endif
