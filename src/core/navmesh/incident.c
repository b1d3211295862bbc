/* The polygons that share a point. */
#include "core/navmesh/cones.h"

gw_incident gw_incident_about(const gw_mesh *mesh, const gw_mesh_rules *rules, uint32_t side)
{
    return (gw_incident){mesh, rules, mesh->sides.items[side].polygon, side, side, GW_NONE, true};
}

gw_incident gw_incident_begin(const gw_mesh *mesh, const gw_mesh_rules *rules, uint32_t polygon,
                              gw_xz at)
{
    const gw_side *sides = mesh->sides.items;
    const uint32_t first = mesh->polygons.items[polygon].first;
    const uint32_t end = first + mesh->polygons.items[polygon].count;
    gw_incident incident = {mesh, rules, polygon, GW_NONE, GW_NONE, GW_NONE, true};
    for (uint32_t side = end - 1, next = first; next < end; side = next++) {
        if (gw_xz_cross(at, sides[side].at, sides[next].at) != 0)
            continue;
        if (gw_xz_equal(at, sides[side].at))
            return gw_incident_about(mesh, rules, side);
        if (gw_xz_dot(at, sides[side].at, sides[next].at) < 0 &&
            gw_mesh_is_open(mesh, rules, gw_side_beyond(mesh, side)))
            incident.next = gw_side_beyond(mesh, side);
    }
    return incident;
}

/* GW_NONE at a wall. */
static uint32_t turned(const gw_incident *h, uint32_t side)
{
    const uint32_t spoke = h->left ? gw_side_before(h->mesh, side) : side;
    if (!gw_mesh_is_open(h->mesh, h->rules, gw_side_beyond(h->mesh, spoke)))
        return GW_NONE;
    const uint32_t twin = h->mesh->sides.items[spoke].twin;
    return h->left ? twin : gw_side_next(h->mesh, twin);
}

void gw_incident_next(gw_incident *h)
{
    if (h->side == GW_NONE) {
        h->polygon = h->next;
        h->next = GW_NONE;
        return;
    }
    h->side = turned(h, h->side);
    if (h->side == GW_NONE && h->left) {
        h->left = false;
        h->side = turned(h, h->first);
    }
    h->polygon =
        h->side == GW_NONE || h->side == h->first ? GW_NONE : h->mesh->sides.items[h->side].polygon;
}
