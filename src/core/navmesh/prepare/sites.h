/* The sites of a mesh, which are the places where a shortest path can turn, and finding those that
 * a point sees. Sites are numbered in an order that follows from the mesh's contents.
 *
 * A path turns left or right round a corner, and only along a line that is tangent to its walls. So
 * site n has two lanes: 2n + 1 for leaving with the walls on the left, and 2n for the right. A free
 * site, at which a path may turn any way, uses only the lane 2n. Links' ends are free, and so are
 * corners whose floor spans a whole turn or more, such as the tip of a fence.
 *
 * A nook is a few polygons with one way in and no link, and the rest is the core. Most corners of a
 * ragged wall would not be corners if the nooks were filled in. Those sites are minor: a path turns
 * there only if one of its ends is in that nook. */
#ifndef GW_CORE_NAVMESH_PREPARE_SITES_H
#define GW_CORE_NAVMESH_PREPARE_SITES_H

#include "core/navmesh/navmesh.h"

/* The most sites that one end of a path may see, and the most cones that may wait. */
#define GW_MAX_IN_SIGHT 2048

typedef struct gw_site {
    gw_xz at;
    gw_xz walls[2];    /* the floor runs anticlockwise from one to the other; zeros if it is free */
    uint32_t place;    /* a corner's first wall, or the link's end */
    uint32_t nooks[2]; /* of the polygons beside those walls */
} gw_site;

/* What a look needs of a side. It has the side's number. */
typedef struct gw_portal {
    gw_xz at;
    uint32_t site; /* at its vertex, or GW_NONE */
    uint32_t next;
    uint32_t beyond; /* the side after its twin */
    /* It is of use only to a path whose other end is in one of the `span` polygons whose order
     * counts from `first`, wrapping round. */
    uint32_t first, span;
    bool to_core;
} gw_portal;

/* They hold for the mesh's own costs. The arrays are one allocation, which begins with `items`. */
typedef struct gw_sites {
    gw_site *items; /* both ends of each link that works, then major corners, and then minor ones */
    uint32_t end_count, major_count, count; /* where each of those stops */
    uint64_t bytes;
    gw_portal *portals;

    /* By polygon. */
    uint32_t *orders;
    uint32_t *nooks;                      /* a number for its nook, or 0 in the core */
    uint32_t *first_link_end, *link_ends; /* the sites of the links' ends that it holds */
} gw_sites;

/* sites.c. The caller releases `sites->items`, even after a failure. */
gw_status gw_sites_make(gw_sites *sites, const gw_mesh *mesh, const gw_mesh_rules *rules,
                        gw_message *why);

/* bridges.c, a step of that. It narrows the portals' spans, and sets `orders` and `nooks`. */
gw_status gw_find_bridges(gw_sites *sites, const gw_mesh *mesh, const gw_mesh_rules *rules,
                          gw_message *why);

GW_INLINE bool gw_site_is_free(const gw_site *site)
{
    return !site->walls[0].x && !site->walls[0].z;
}

GW_INLINE bool gw_site_is_by(const gw_site *site, uint32_t nook)
{
    return (site->nooks[0] == nook) | (site->nooks[1] == nook);
}

/* The lane for leaving a site in a direction, or GW_NONE if that is not tangent. */
GW_INLINE uint32_t gw_lane_towards(const gw_sites *sites, uint32_t site, gw_xz way)
{
    const int64_t a = gw_xz_turn(way, sites->items[site].walls[0]);
    const int64_t b = gw_xz_turn(way, sites->items[site].walls[1]);
    const uint32_t left = (a > 0) | (b > 0);
    const uint32_t right = (a < 0) | (b < 0);
    return (2 * site + left) | (0 - (left & right));
}

/* The lane for going back the way that a path came, which goes on by `lane`. */
GW_INLINE uint32_t gw_lane_back(const gw_sites *sites, uint32_t lane)
{
    return lane ^ !gw_site_is_free(&sites->items[lane / 2]);
}

/* A path that came in that direction stays taut if it goes on left of this one, or along it. */
GW_INLINE gw_xz gw_taut_bound(const gw_sites *sites, uint32_t lane, gw_xz came)
{
    const int32_t sign = lane % 2 ? 1 : gw_site_is_free(&sites->items[lane / 2]) ? 0 : -1;
    return (gw_xz){sign * came.x, sign * came.z};
}

/* A cone, as in finder.h. A ray is spent once it has touched a major corner: a path along it is
 * then two paths, and what lies beyond is that corner's to see. */
typedef struct gw_beam {
    gw_xz right, left;
    uint32_t side; /* the one after that which it enters by */
    bool right_spent, left_spent;
} gw_beam;

/* Looking round: visibility.c. */
typedef struct gw_look {
    const gw_mesh *mesh;
    const gw_mesh_rules *rules;
    const gw_sites *sites;
    bool core_only;
    uint32_t target;   /* otherwise, the order of the polygon that holds the path's other end */
    uint32_t nooks[2]; /* whose minor sites are wanted; GW_NONE for none */
    gw_beam *beams;    /* with room for GW_MAX_IN_SIGHT */

    /* Each look adds the lanes by which a path can go on from what it sees. Some may repeat. */
    uint32_t *lanes; /* likewise */
    uint32_t count;
    uint64_t steps; /* polygons crossed */
    bool overflowed;

    gw_xz origin;
    uint32_t beam_count;
    uint32_t wanted_count; /* no later site is by those nooks */
} gw_look;

/* What an end of a path has seen, from itself or from a `parent` among these. */
typedef struct gw_visible_sites {
    double costs[GW_MAX_IN_SIGHT];
    uint32_t lanes[GW_MAX_IN_SIGHT], parents[GW_MAX_IN_SIGHT];
} gw_visible_sites;

/* A query's scratch. */
typedef struct gw_visibility_scratch {
    gw_visible_sites ends[2];
    gw_beam beams[GW_MAX_IN_SIGHT];
} gw_visibility_scratch;

/* Looks in every direction from a point of a polygon. */
void gw_look_round(gw_look *look, uint32_t polygon, gw_xz at);

/* Looks along a lane, left of `bound` unless that is zeros. It also adds what the polygons that
 * hold the site have in other directions. */
void gw_look_along(gw_look *look, uint32_t lane, gw_xz bound);

/* A polygon that holds a site. */
uint32_t gw_site_polygon(const gw_sites *sites, const gw_mesh *mesh, uint32_t site);

#endif
