/* Finds the sites that a point sees, by following cones depth first (triangular expansion: Bungiu,
 * Hemmer, Hershberger, Huang and Kröller 2014).
 *
 * Between two corners that it touches, a path has floor on at least one side all the way. So cones
 * that include their rays and have some width find every site that a path can make for. */
#include "core/navmesh/prepare/sites.h"

#include "core/navmesh/cones.h"

/* Takes a lane or GW_NONE. */
GW_INLINE void add(gw_look *look, uint32_t lane)
{
    if (GW_UNLIKELY(look->count == GW_MAX_IN_SIGHT)) {
        look->overflowed = true;
        return;
    }
    look->lanes[look->count] = lane;
    look->count += lane != GW_NONE;
}

/* Takes a site or GW_NONE, and returns whether it spends the ray. */
GW_INLINE bool see(gw_look *look, uint32_t site, gw_xz way)
{
    const gw_sites *sites = look->sites;
    const bool major = site < sites->major_count;
    if (major ||
        (site < look->wanted_count && (gw_site_is_by(&sites->items[site], look->nooks[0]) ||
                                       gw_site_is_by(&sites->items[site], look->nooks[1]))))
        add(look, gw_lane_towards(sites, site, way));
    return major;
}

GW_INLINE void stack(gw_look *look, gw_beam beam)
{
    if (GW_UNLIKELY(look->beam_count == GW_MAX_IN_SIGHT))
        look->overflowed = true;
    else
        look->beams[look->beam_count++] = beam;
    GW_PREFETCH(&look->sites->portals[beam.side]);
    GW_PREFETCH(&look->sites->portals[beam.side] + 2);
}

/* The links' ends in a polygon: those in a cone or, with NULL, all. */
GW_INLINE void see_link_ends(gw_look *look, uint32_t polygon, const gw_beam *beam)
{
    const gw_sites *sites = look->sites;
    for (uint32_t i = sites->first_link_end[polygon]; i < sites->first_link_end[polygon + 1]; i++) {
        const gw_xz way = gw_xz_from(look->origin, sites->items[sites->link_ends[i]].at);
        if (!beam || (gw_xz_turn(beam->right, way) >= 0 && gw_xz_turn(beam->left, way) <= 0))
            add(look, 2 * sites->link_ends[i]);
    }
}

GW_INLINE bool leads_on(const gw_look *look, const gw_portal *portal)
{
    return look->core_only ? portal->to_core : look->target - portal->first < portal->span;
}

/* Takes a cone across a polygon, whose other sides run from its right to its left. It stacks all
 * but the leftmost part, and returns whether that goes on. */
GW_INLINE bool cross(gw_look *look, gw_beam *beam)
{
    const gw_portal *portals = look->sites->portals;
    if (GW_UNLIKELY(look->sites->end_count))
        see_link_ends(look, look->mesh->sides.items[beam->side].polygon, beam);

    const gw_portal *portal = &portals[beam->side];
    const gw_portal *end = &portals[portal->next];
    gw_xz way = gw_xz_from(look->origin, end->at);
    int64_t aside;
    while ((aside = gw_xz_turn(beam->right, way)) <= 0) {
        if (GW_UNLIKELY(aside == 0) && !beam->right_spent)
            beam->right_spent = see(look, end->site, way);
        portal = end;
        end = &portals[end->next];
        way = gw_xz_from(look->origin, end->at);
    }
    while ((aside = gw_xz_turn(beam->left, way)) < 0) {
        const bool spent = see(look, end->site, way);
        if (leads_on(look, portal))
            stack(look, (gw_beam){beam->right, way, portal->beyond, beam->right_spent, spent});
        beam->right = way;
        beam->right_spent = spent;
        portal = end;
        end = &portals[end->next];
        way = gw_xz_from(look->origin, end->at);
    }
    if (GW_UNLIKELY(aside == 0) && !beam->left_spent)
        for (; end->next != beam->side && gw_xz_turn(way, gw_xz_from(look->origin, end->at)) == 0;
             end = &portals[end->next])
            beam->left_spent |= see(look, end->site, way);
    beam->side = portal->beyond;
    look->steps++;
    return leads_on(look, portal);
}

/* Keeps what is left of a ray, and returns whether that has any width. */
GW_INLINE bool clip(gw_beam *beam, gw_xz ray)
{
    const int64_t right = gw_xz_turn(ray, beam->right);
    const int64_t left = gw_xz_turn(ray, beam->left);
    if (right < 0) {
        beam->right = ray;
        beam->right_spent = false;
    } else if (left < 0) {
        beam->left = (gw_xz){-ray.x, -ray.z};
        beam->left_spent = false;
    }
    return right > 0 || left > 0;
}

/* Starts cones across a polygon that holds the origin, left of all the `bounds`. */
GW_INLINE void start_cones(gw_look *look, uint32_t polygon, const gw_xz *bounds,
                           uint32_t bound_count)
{
    const gw_sites *sites = look->sites;
    const gw_polygon *sides = &look->mesh->polygons.items[polygon];
    if (sites->end_count)
        see_link_ends(look, polygon, NULL);
    for (uint32_t side = sides->first; side < sides->first + sides->count; side++) {
        const gw_portal *portal = &sites->portals[side];
        const gw_portal *end = &sites->portals[portal->next];
        gw_beam beam = {gw_xz_from(look->origin, portal->at), gw_xz_from(look->origin, end->at),
                        portal->beyond, false, end->site < sites->major_count};
        beam.right_spent =
            !gw_xz_equal(look->origin, portal->at) && see(look, portal->site, beam.right);
        bool wide = leads_on(look, portal) && gw_xz_turn(beam.right, beam.left) > 0;
        for (uint32_t i = 0; i < bound_count && wide; i++)
            wide = clip(&beam, bounds[i]);
        if (wide)
            stack(look, beam);
    }
}

static void look_from(gw_look *given, gw_incident h, gw_xz at, const gw_xz *bounds,
                      uint32_t bound_count)
{
    gw_look look = *given; /* so that its members stay in registers */
    look.origin = at;
    look.wanted_count = (look.nooks[0] & look.nooks[1]) == GW_NONE ? 0 : look.sites->count;
    for (; h.polygon != GW_NONE; gw_incident_next(&h))
        if (!look.core_only || !look.sites->nooks[h.polygon])
            start_cones(&look, h.polygon, bounds, bound_count);
    while (look.beam_count && !look.overflowed)
        for (gw_beam beam = look.beams[--look.beam_count]; cross(&look, &beam);)
            continue;
    *given = look;
}

void gw_look_round(gw_look *look, uint32_t polygon, gw_xz at)
{
    look_from(look, gw_incident_begin(look->mesh, look->rules, polygon, at), at, NULL, 0);
}

void gw_look_along(gw_look *look, uint32_t lane, gw_xz bound)
{
    const gw_site *site = &look->sites->items[lane / 2];
    const int32_t sign = lane % 2 ? -1 : 1;
    const gw_xz bounds[] = {bound,
                            {sign * site->walls[0].x, sign * site->walls[0].z},
                            {sign * site->walls[1].x, sign * site->walls[1].z}};
    const uint32_t first = !bound.x && !bound.z;
    const uint32_t polygon = gw_site_polygon(look->sites, look->mesh, lane / 2);
    look_from(look, gw_incident_begin(look->mesh, look->rules, polygon, site->at), site->at,
              bounds + first, (gw_site_is_free(site) ? 1 : 3) - first);
}
