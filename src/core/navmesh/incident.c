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
static uint32_t turned(const gw_incident *incident, uint32_t side)
{
    const uint32_t spoke = incident->left ? gw_side_before(incident->mesh, side) : side;
    if (!gw_mesh_is_open(incident->mesh, incident->rules, gw_side_beyond(incident->mesh, spoke)))
        return GW_NONE;
    const uint32_t twin = incident->mesh->sides.items[spoke].twin;
    return incident->left ? twin : gw_side_next(incident->mesh, twin);
}

void gw_incident_next(gw_incident *incident)
{
    if (incident->side == GW_NONE) {
        incident->polygon = incident->next;
        incident->next = GW_NONE;
        return;
    }
    incident->side = turned(incident, incident->side);
    if (incident->side == GW_NONE && incident->left) {
        incident->left = false;
        incident->side = turned(incident, incident->first);
    }
    incident->polygon = incident->side == GW_NONE || incident->side == incident->first
                            ? GW_NONE
                            : incident->mesh->sides.items[incident->side].polygon;
}
