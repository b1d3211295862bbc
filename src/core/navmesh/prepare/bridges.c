/* Finds the sides that are the only way between two parts of a mesh (bridges: Tarjan 1974). A side
 * is straight, so no shortest path crosses it twice. The part beyond is thus a pocket, of no use
 * unless it holds a link or the path's other end. Polygons are ordered depth first, which makes
 * each pocket one run. The order follows the history of edits, but which runs hold a polygon does
 * not. */
#include "core/navmesh/prepare/sites.h"

/* The most polygons in a nook. Larger nooks leave fewer sites to label, but each query searches
 * those of its ends. */
#define NOOK_POLYGONS 8

/* A polygon, by its order. */
typedef struct visit {
    uint32_t polygon;
    uint32_t entry;  /* its side that it was entered by, or GW_NONE */
    uint32_t tried;  /* of its sides */
    uint32_t lowest; /* the least order that it or what lies beyond has a side to, but for that */
    uint32_t end;    /* the order after all that lies beyond */
    uint32_t link_ends; /* in the polygons before it */
    uint32_t nook_size;
} visit;

typedef struct walk {
    gw_sites *sites;
    const gw_mesh *mesh;
    visit *visits;
    uint32_t count;
} walk;

static uint32_t enter(walk *w, uint32_t polygon, uint32_t entry)
{
    const uint32_t *first_link_end = &w->sites->first_link_end[polygon];
    visit *here = &w->visits[w->count];
    *here = (visit){polygon, entry, 0, w->count, 0, here->link_ends, 0};
    here[1].link_ends = here->link_ends + first_link_end[1] - first_link_end[0];
    return w->sites->orders[polygon] = w->count++;
}

static void explore(walk *w, uint32_t polygon)
{
    const gw_portal *portals = w->sites->portals;
    for (uint32_t order = enter(w, polygon, GW_NONE);;) {
        visit *here = &w->visits[order];
        const gw_polygon *sides = &w->mesh->polygons.items[here->polygon];
        if (here->tried == sides->count) {
            here->end = w->count;
            if (here->entry == GW_NONE)
                return;
            order = w->sites->orders[gw_side_beyond(w->mesh, here->entry)];
            w->visits[order].lowest = GW_MIN(w->visits[order].lowest, here->lowest);
            continue;
        }
        const uint32_t side = sides->first + here->tried++;
        if (!portals[side].span || side == here->entry)
            continue;
        const uint32_t beyond = gw_side_beyond(w->mesh, side);
        if (w->sites->orders[beyond] == GW_NONE)
            order = enter(w, beyond, w->mesh->sides.items[side].twin);
        else
            here->lowest = GW_MIN(here->lowest, w->sites->orders[beyond]);
    }
}

/* Puts the polygons of a run in a nook, unless they are in a larger one. `side` leads into it. */
static void fill_nook(const walk *w, uint32_t from, uint32_t to, uint32_t size, uint32_t side)
{
    for (uint32_t order = from; order < to; order++) {
        visit *here = &w->visits[order];
        if (size > here->nook_size) {
            here->nook_size = size;
            w->sites->nooks[here->polygon] = side + 1;
        }
    }
}

/* Two parts that are each under half of a region are apart, or one holds the other. */
static bool is_nook(uint32_t size, uint32_t region_size)
{
    return size <= NOOK_POLYGONS && 2 * size < region_size;
}

/* For the polygons from `first` on, which are all that can be walked to from that one. */
static void narrow(const walk *w, uint32_t first)
{
    const uint32_t link_ends = w->visits[w->count].link_ends - w->visits[first].link_ends;
    const uint32_t size = w->count - first;
    for (uint32_t order = first + 1; order < w->count; order++) {
        const visit *here = &w->visits[order];
        if (here->lowest < order)
            continue;
        const uint32_t within = w->visits[here->end].link_ends - here->link_ends;
        gw_portal *out = &w->sites->portals[here->entry];
        const uint32_t way_in = w->mesh->sides.items[here->entry].twin;
        gw_portal *in = &w->sites->portals[way_in];
        if (within == 0) {
            in->first = order;
            in->span = here->end - order;
            if (is_nook(in->span, size))
                fill_nook(w, order, here->end, in->span, way_in);
        }
        if (within == link_ends) {
            out->first = here->end;
            out->span = order - here->end;
            const uint32_t rest = size - (here->end - order);
            if (is_nook(rest, size)) {
                fill_nook(w, first, order, rest, here->entry);
                fill_nook(w, here->end, w->count, rest, here->entry);
            }
        }
    }
}

gw_status gw_find_bridges(gw_sites *sites, const gw_mesh *mesh, const gw_mesh_rules *rules,
                          gw_message *why)
{
    const uint64_t bytes = ((uint64_t)mesh->polygon_count + 1) * sizeof(visit);
    walk w = {sites, mesh, gw_allocate(&mesh->map.allocator, bytes), 0};
    if (!w.visits)
        return gw_out_of_memory(why, bytes, "preparing a mesh");
    w.visits->link_ends = 0;
    memset(sites->orders, 0xFF, mesh->polygons.count * sizeof *sites->orders);
    for (uint32_t polygon = 0; polygon < mesh->polygons.count; polygon++)
        if (mesh->polygons.items[polygon].count && gw_mesh_is_open(mesh, rules, polygon) &&
            sites->orders[polygon] == GW_NONE) {
            const uint32_t first = w.count;
            explore(&w, polygon);
            narrow(&w, first);
        }
    gw_release(&mesh->map.allocator, w.visits);
    return GW_OK;
}
