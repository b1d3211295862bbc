/* Where units are, besides walking: on which of a mesh's polygons, or on a link.
 *
 * A unit on a link is seen by no other. Near the end, its body is put down at the landing, where it
 * parts from any that are there as a new unit does. The unit hangs back until that is clear. If
 * that takes long, no more enter the link, and the body drifts through the crowd until it finds
 * room. */
#include "core/base/bits.h"
#include "core/crowd/crowd_state.h"

#define PATIENCE 1.0F      /* seconds, at a landing or on the way out of a wall */
#define DRIFT_SECONDS 2.0F /* in one direction */
#define MOST_ASTRAY 8      /* widths from itself, at which one that is held up seeks a way out */
#define FLOOR_SAMPLES 16

static void put_at(gw_crowd_unit *unit, gw_flat at)
{
    unit->position[0] = at.x;
    unit->position[1] = at.y;
}

static void set_foot(const gw_crowd *crowd, uint32_t i, gw_stand stand)
{
    if (stand.node != crowd->footings[i].polygon || stand.node == GW_NONE)
        crowd->footings[i] = gw_mesh_ground_footing(&crowd->ground, stand.node);
    if (stand.node != GW_NONE)
        crowd->units[i].height = stand.height;
}

void gw_crowd_find_foot(const gw_crowd *crowd, uint32_t i)
{
    const gw_ground *ground = &crowd->ground;
    gw_walker *walker = &crowd->walkers[i];
    gw_stand stand = gw_stand_of(crowd, i);
    stand.node = GW_NO_NODE;
    gw_stand found = ground->does->locate(ground, stand);
    /* The game's height may be rough, so it takes the nearest floor if that is above or below. */
    if (found.node == GW_NO_NODE && walker->flags & GW_DROPPED) {
        found = gw_mesh_ground_find(ground, stand, INFINITY, INFINITY);
        found.node = flat_distance(found.at, stand.at) == 0 ? found.node : GW_NO_NODE;
    }
    walker->flags &= ~(uint32_t)GW_DROPPED;
    set_foot(crowd, i, found);
}

void gw_crowd_recall_feet(gw_crowd *crowd)
{
    for (uint32_t i = 0; i < crowd->end; i++) {
        const gw_site site = crowd->walkers[i].guide == GW_BY_LEAP
                                 ? crowd->routes[i].leap.to
                                 : gw_site_of(gw_stand_of(crowd, i));
        gw_footing *footing = &crowd->footings[i];
        footing->polygon = gw_mesh_ground_recall(&crowd->ground, footing, site);
    }
}

void gw_crowd_look_at_walls(const void *data, const gw_avoid_body *body, float look,
                            avoid_walls *walls)
{
    const gw_crowd *crowd = data;
    const gw_stand stand = {{body->x, body->y}, .node = crowd->footings[body->index].polygon};
    if (stand.node != GW_NONE)
        gw_mesh_ground_walls(&crowd->ground, stand, look, walls);
    else
        gw_mesh_ground_floor_edges(&crowd->ground,
                                   (gw_site){stand.at, crowd->units[body->index].height},
                                   crowd->walkers[body->index].aim, look, walls);
}

void gw_crowd_tread(const void *data, size_t first, size_t end, gw_worker *worker)
{
    (void)worker;
    const gw_crowd *crowd = *(gw_crowd *const *)data;
    for (uint32_t i = (uint32_t)first; i < end; i++) {
        gw_stand stand = gw_stand_of(crowd, i);
        const gw_flat to = stand.at;
        stand.at = crowd->passages[i].from;
        if (stand.node == GW_NONE || (to.x == stand.at.x && to.y == stand.at.y))
            continue;
        stand = gw_mesh_ground_tread(&crowd->ground, stand, to);
        put_at(&crowd->units[i], stand.at);
        set_foot(crowd, i, stand);
    }
}

void gw_crowd_mind_escape(const gw_crowd *crowd, uint32_t i)
{
    const gw_ground *ground = &crowd->ground;
    gw_walker *walker = &crowd->walkers[i];
    gw_stand stand = gw_stand_of(crowd, i);
    const gw_flat at = stand.at;
    const float left = flat_distance(at, walker->aim);
    walker->stalled += crowd->dt;
    if (walker->flags & GW_REBASE || left < walker->best - stand.radius / 2) {
        walker->flags &= ~(uint32_t)GW_REBASE;
        walker->best = left;
        walker->stalled = 0;
    }
    if (walker->stalled < PATIENCE)
        return;
    const uint64_t chance = gw_mix((uint64_t)crowd->planner.steps << 32 | i);
    const float widths = (float)(1 + (chance >> 32) % MOST_ASTRAY);
    stand.at = flat_along(at, flat_at_random(chance), widths * 2 * stand.radius);
    stand = gw_mesh_ground_find(ground, stand, INFINITY, ground->headroom / 2);
    for (int k = 1; k <= FLOOR_SAMPLES; k++) {
        const gw_flat between = flat_along(at, flat_minus(stand.at, at), (float)k / FLOOR_SAMPLES);
        if (stand.node == GW_NO_NODE ||
            !gw_mesh_ground_is_over_floor(ground, (gw_site){between, stand.height}))
            return;
    }
    walker->aim = stand.at;
    walker->flags |= GW_REBASE;
}

bool gw_crowd_link_is_full(const gw_crowd *crowd, const gw_leap *leap)
{
    for (uint32_t k = 0; k < crowd->crossing_count; k++) {
        const gw_crowd_crossing *other = &crowd->crossings[k];
        if (other->link == leap->link && other->end == leap->end &&
            crowd->routes[other->unit].leap.hung > PATIENCE)
            return true;
    }
    return false;
}

void gw_crowd_take_link(const gw_crowd *crowd, uint32_t i)
{
    gw_walker *walker = &crowd->walkers[i];
    gw_leap *leap = &crowd->routes[i].leap;
    gw_crowd_unit *unit = &crowd->units[i];
    const gw_site from = {flat_of(unit->position), unit->height};
    leap->span += flat_distance(from.at, leap->from.at);
    leap->from = from;
    leap->gone = leap->hung = 0;
    walker->guide = GW_BY_LEAP;
    walker->flags &= ~(uint32_t)(GW_TO_LINK | GW_IN_THE_WAY | GW_QUEUED | GW_PARTING);
    if (crowd->ground.mesh)
        crowd->footings[i] = GW_NO_FOOTING;
    else
        leap->to.height = from.height;
    const gw_flat way = flat_unit(flat_minus(leap->to.at, from.at));
    if (flat_dot(way, way) > 0) {
        unit->heading[0] = way.x;
        unit->heading[1] = way.y;
    }
}

/* Where it waits for the landing to be clear. */
static float brink_of(const gw_crowd_unit *unit, const gw_leap *leap)
{
    return GW_MAX(leap->span - 2 * unit->radius, 0);
}

bool gw_crowd_show_body(const gw_crowd *crowd, uint32_t i)
{
    gw_crowd_unit *unit = &crowd->units[i];
    const gw_leap *leap = &crowd->routes[i].leap;
    const bool is_down = leap->gone >= brink_of(unit, leap);
    put_at(unit, is_down ? leap->to.at : (gw_flat){NAN, NAN});
    unit->height = leap->to.height;
    unit->velocity[0] = unit->velocity[1] = 0;
    if (is_down && crowd->ground.mesh && crowd->footings[i].polygon == GW_NONE)
        gw_crowd_find_foot(crowd, i);
    return is_down && (leap->hung <= 2 * PATIENCE ||
                       (crowd->ground.mesh && crowd->footings[i].polygon == GW_NONE));
}

static gw_site site_on(const gw_leap *leap)
{
    const float share = leap->gone / leap->span;
    return (gw_site){flat_along(leap->from.at, flat_minus(leap->to.at, leap->from.at), share),
                     leap->from.height + (leap->to.height - leap->from.height) * share};
}

static void drift(const gw_crowd *crowd, uint32_t i, float stride)
{
    const gw_ground *ground = &crowd->ground;
    const uint32_t spell = (uint32_t)(crowd->routes[i].leap.hung / DRIFT_SECONDS);
    const gw_stand stand = gw_stand_of(crowd, i);
    const uint64_t chance = gw_mix((uint64_t)spell << 32 | i);
    gw_stand to = stand;
    if (ground->mesh && stand.node != GW_NONE) {
        to = gw_mesh_ground_slide(ground, stand,
                                  flat_along(stand.at, flat_at_random(chance), stride));
        set_foot(crowd, i, to);
    } else if (ground->does->stride(ground, stand, (uint32_t)(chance % GW_STRIDES), &to) > 0) {
        const gw_flat way = flat_minus(to.at, stand.at);
        to.at = flat_along(stand.at, flat_unit(way), fminf(flat_length(way), stride));
    } else {
        return;
    }
    put_at(&crowd->units[i], to.at);
}

void gw_crowd_cross(gw_crowd *crowd, uint32_t i, bool moves)
{
    gw_crowd_unit *unit = &crowd->units[i];
    gw_walker *walker = &crowd->walkers[i];
    gw_leap *leap = &crowd->routes[i].leap;
    const gw_flat before = site_on(leap).at;
    const float stride = moves ? unit->speed * crowd->dt : 0;
    if (isnan(unit->position[0])) {
        leap->gone = GW_MIN(leap->gone + stride, brink_of(unit, leap));
    } else {
        const bool hangs = walker->flags & GW_PARTING;
        leap->gone += hangs ? 0 : stride;
        leap->hung = GW_MIN(leap->hung + (hangs ? crowd->dt : 0), 1e6F);
        if (hangs && leap->hung > 2 * PATIENCE)
            drift(crowd, i, stride);
        leap->to = (gw_site){flat_of(unit->position), unit->height};
    }
    if (leap->gone >= leap->span) {
        walker->guide = GW_BY_GUESS;
        walker->aim = leap->to.at;
        walker->flags |= GW_REPLAN | GW_REBASE;
        *leap = (gw_leap){0};
        return;
    }
    const gw_site site = site_on(leap);
    const gw_flat way = flat_minus(site.at, before);
    const float speed = fminf(flat_length(way) / crowd->dt, (float)GW_AVOID_MAX_VALUE / 2);
    put_at(unit, site.at);
    unit->height = site.height;
    unit->velocity[0] = flat_unit(way).x * speed;
    unit->velocity[1] = flat_unit(way).y * speed;
    gw_crowd_list_crossing(crowd, i);
}

void gw_crowd_list_crossing(gw_crowd *crowd, uint32_t i)
{
    const gw_leap *leap = &crowd->routes[i].leap;
    crowd->crossings[crowd->crossing_count++] =
        (gw_crowd_crossing){i, leap->link, leap->end, leap->gone / leap->span};
}
