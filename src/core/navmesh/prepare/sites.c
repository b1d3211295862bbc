/* Lists a mesh's sites. */
#include "core/navmesh/prepare/sites.h"

#include "core/navmesh/cones.h"

/* Until the sites have arrays, it only counts. */
typedef struct survey {
    gw_sites *sites;
    const gw_mesh *mesh;
    const gw_mesh_rules *rules;
    uint32_t link_end_count, minor_count;
} survey;

uint32_t gw_site_polygon(const gw_sites *sites, const gw_mesh *mesh, uint32_t site)
{
    const uint32_t place = sites->items[site].place;
    return site < sites->end_count ? gw_link_end_of(mesh, place)->spot.polygon
                                   : mesh->sides.items[place].polygon;
}

static bool is_wall(const survey *s, uint32_t side)
{
    return !gw_mesh_is_open(s->mesh, s->rules, gw_side_beyond(s->mesh, side));
}

/* Floor about a vertex, anticlockwise. Start from zeros. */
typedef struct fan {
    gw_xz first, last;
    uint32_t half_turns; /* whole ones */
} fan;

/* Adds the next polygon, which spans no more than a half turn. */
static void widen(fan *f, gw_xz from, gw_xz to)
{
    f->first = f->first.x || f->first.z ? f->first : from;
    f->last = to;
    const int64_t turn = gw_xz_turn(f->first, to);
    const bool behind = turn ? turn < 0 : gw_xz_along(f->first, to) < 0;
    f->half_turns += behind != f->half_turns % 2;
}

static bool is_corner(const fan *f)
{
    return f->half_turns > 1 || (f->half_turns && gw_xz_turn(f->first, f->last));
}

/* Lists the vertex at the start of a wall, if it is a corner. */
static void list_corner(survey *s, uint32_t wall)
{
    gw_sites *sites = s->sites;
    const gw_side *sides = s->mesh->sides.items;
    const gw_incident about = gw_incident_about(s->mesh, s->rules, wall);
    gw_site site = {.at = sides[wall].at, .place = wall};
    fan whole = {0};
    fan core = {0};
    for (gw_incident h = about; h.polygon != GW_NONE; gw_incident_next(&h)) {
        const gw_xz from = gw_xz_from(site.at, gw_side_end(s->mesh, h.side));
        const gw_xz to = gw_xz_from(site.at, sides[gw_side_before(s->mesh, h.side)].at);
        widen(&whole, from, to);
        if (sites->items && !(site.nooks[1] = sites->nooks[h.polygon]))
            widen(&core, from, to);
    }
    if (!is_corner(&whole))
        return;
    if (!sites->items) {
        sites->count++;
        return;
    }
    site.nooks[0] = sites->nooks[about.polygon];
    if (whole.half_turns == 1) {
        site.walls[0] = whole.first;
        site.walls[1] = whole.last;
    }
    const uint32_t number =
        is_corner(&core) ? sites->major_count++ : sites->count - ++s->minor_count;
    sites->items[number] = site;
    for (gw_incident h = about; h.polygon != GW_NONE; gw_incident_next(&h))
        sites->portals[h.side].site = number;
}

static void list_corners(survey *s)
{
    const gw_mesh *mesh = s->mesh;
    for (gw_face_walk walk = gw_face_walk_begin(mesh, GW_WHOLE_LATTICE); gw_face_walk_next(&walk);)
        for (uint32_t index = gw_mesh_face_state(mesh, walk.face)->polygons; index != GW_NONE;
             index = mesh->polygons.items[index].next) {
            const gw_polygon *polygon = &mesh->polygons.items[index];
            for (uint32_t side = polygon->first; side < polygon->first + polygon->count; side++)
                if (gw_mesh_is_open(mesh, s->rules, index) && is_wall(s, side))
                    list_corner(s, side);
        }
}

static gw_incident incident_to_end(const survey *s, uint32_t end)
{
    const gw_spot *spot = &gw_link_end_of(s->mesh, end)->spot;
    return gw_incident_begin(s->mesh, s->rules, spot->polygon, spot->at);
}

/* It leaves each polygon's count in `first_link_end`. */
static void list_ends(survey *s)
{
    gw_sites *sites = s->sites;
    sites->end_count = s->link_end_count = 0;
    for (uint32_t end = 0; end < 2 * s->mesh->links.count; end++) {
        if (!gw_link_leaves(s->mesh, s->rules, end & ~1U))
            continue;
        if (sites->items)
            sites->items[sites->end_count] =
                (gw_site){.at = gw_link_end_of(s->mesh, end)->spot.at, .place = end};
        sites->end_count++;
        for (gw_incident h = incident_to_end(s, end); h.polygon != GW_NONE; gw_incident_next(&h)) {
            s->link_end_count++;
            if (sites->items)
                sites->first_link_end[h.polygon]++;
        }
    }
}

static void list_link_ends(const survey *s)
{
    gw_sites *sites = s->sites;
    for (uint32_t i = 0; i < s->mesh->polygons.count; i++)
        sites->first_link_end[i + 1] += sites->first_link_end[i];
    for (uint32_t site = sites->end_count; site--;)
        for (gw_incident h = incident_to_end(s, sites->items[site].place); h.polygon != GW_NONE;
             gw_incident_next(&h))
            sites->link_ends[--sites->first_link_end[h.polygon]] = site;
}

static void lay_out(const survey *s, gw_bump *bump)
{
    gw_sites *sites = s->sites;
    const uint32_t polygons = s->mesh->polygons.count;
    sites->items = gw_bump_alloc(bump, sites->count, sizeof *sites->items);
    sites->portals = gw_bump_alloc(bump, s->mesh->sides.count, sizeof *sites->portals);
    sites->orders = gw_bump_alloc(bump, polygons, sizeof(uint32_t));
    sites->nooks = gw_bump_alloc(bump, polygons, sizeof(uint32_t));
    sites->first_link_end = gw_bump_alloc(bump, polygons + 1, sizeof(uint32_t));
    sites->link_ends = gw_bump_alloc(bump, s->link_end_count, sizeof(uint32_t));
    sites->bytes = bump->bytes;
}

gw_status gw_sites_make(gw_sites *sites, const gw_mesh *mesh, const gw_mesh_rules *rules,
                        gw_message *why)
{
    survey s = {.sites = sites, .mesh = mesh, .rules = rules};
    *sites = (gw_sites){0};
    list_ends(&s);
    sites->count = sites->major_count = sites->end_count;
    list_corners(&s);
    lay_out(&s, &(gw_bump){0});
    void *memory = gw_allocate(&mesh->map.allocator, sites->bytes);
    if (!memory)
        return gw_out_of_memory(why, sites->bytes, "preparing a mesh");
    memset(memory, 0, (size_t)sites->bytes);
    lay_out(&s, &(gw_bump){.base = memory});

    for (uint32_t side = 0; side < mesh->sides.count; side++)
        if (mesh->sides.items[side].polygon != GW_NONE)
            sites->portals[side] = (gw_portal){
                .at = mesh->sides.items[side].at,
                .site = GW_NONE,
                .next = gw_side_next(mesh, side),
                .beyond =
                    is_wall(&s, side) ? GW_NONE : gw_side_next(mesh, mesh->sides.items[side].twin),
                .span = is_wall(&s, side) ? 0 : UINT32_MAX};
    list_ends(&s);
    list_link_ends(&s);
    GW_TRY(gw_find_bridges(sites, mesh, rules, why));
    for (uint32_t side = 0; side < mesh->sides.count; side++)
        sites->portals[side].to_core =
            sites->portals[side].span && !sites->nooks[gw_side_beyond(mesh, side)];
    list_corners(&s);
    return GW_OK;
}
