#include "core/crowd/crowd_aim.h"

#define GAZE_EVERY 64  /* steps between looks right to the end of a field */
#define CORNER_NEAR 16 /* grains, within which it tries to cut a corner */
#define AIM_KEPT 4     /* grains */

static void head_for_link(gw_walker *walker, bool does)
{
    walker->flags = (walker->flags & ~(uint32_t)GW_TO_LINK) | (does ? GW_TO_LINK : 0);
}

static void follow_field(const gw_crowd *crowd, uint32_t i, gw_stand stand, bool gazes)
{
    const gw_ground *ground = &crowd->ground;
    gw_walker *walker = &crowd->walkers[i];
    const float grain = gw_ground_grain(ground, stand.radius);
    float left = 0;
    gw_flat aim = walker->place.at;
    gw_leap leap = {0};
    if ((gazes || flat_distance(stand.at, aim) < 2 * CORNER_NEAR * grain) &&
        ground->does->sees(ground, stand, walker->place, ground->least_cost)) {
        walker->guide = GW_BY_SIGHT;
        walker->flags |= GW_REBASE;
    } else if (!crowd->fields[walker->step].ready) {
        walker->flags |= GW_REBASE;
        return;
    } else if (!ground->does->follow(ground, ground->fields[walker->step], stand, &aim, &leap,
                                     &left)) {
        return; /* it keeps its aim, and plans again if it stalls */
    } else if (walker->flags & GW_OWN_PLACE &&
               left < 2 * flat_distance(walker->place.at, walker->goal.at) + 4 * grain) {
        walker->flags |= GW_NEAR;
        gw_lose_way(walker);
    }
    walker->aim = aim;
    walker->beyond = left > 0 ? left - flat_distance(stand.at, aim) : 0;
    head_for_link(walker, leap.span > 0);
    if (leap.span > 0)
        crowd->routes[i].leap = leap;
}

static gw_site corner_of(const gw_walker *walker, const gw_route *route, uint32_t k)
{
    return k < route->count ? route->corners[k] : walker->place;
}

static void follow_route(const gw_ground *ground, gw_walker *walker, const gw_route *route,
                         gw_stand stand)
{
    const float grain = gw_ground_grain(ground, stand.radius);
    const uint32_t last = route->count - (route->tail > 0);
    for (; walker->step < last; walker->step++) {
        const gw_site corner = corner_of(walker, route, walker->step);
        const gw_site next = corner_of(walker, route, walker->step + 1);
        const float distance = flat_distance(stand.at, corner.at);
        if (distance > (float)(CORNER_NEAR + stand.size) * grain)
            break;
        const bool there =
            distance < grain / 8 || (distance < stand.radius + grain / 4 &&
                                     ground->does->can_head_for(ground, stand, next));
        if (!there && !ground->does->cuts(ground, stand, corner, next))
            break;
    }
    const gw_site aim = corner_of(walker, route, walker->step);
    walker->aim = aim.at;
    walker->beyond = route->tail;
    for (uint32_t k = walker->step; k < last; k++)
        walker->beyond +=
            flat_distance(corner_of(walker, route, k).at, corner_of(walker, route, k + 1).at);
    const bool leaps = route->leap.span > 0;
    head_for_link(walker, leaps && walker->step == last);
    if ((route->tail > 0 && !leaps && walker->step + 2 > last) ||
        !ground->does->can_head_for(ground, stand, aim))
        gw_lose_way(walker);
}

/* An aim that is still far off is kept while the next stretch of the way to it is clear, as that
 * takes one short look and not several long ones. */
static bool aim_will_do(const gw_crowd *crowd, uint32_t i, gw_stand stand)
{
    const gw_ground *ground = &crowd->ground;
    const gw_walker *walker = &crowd->walkers[i];
    const float distance = flat_distance(stand.at, walker->aim);
    const float grain = gw_ground_grain(ground, stand.radius);
    if (distance < AIM_KEPT * grain || walker->beyond < 2 * CORNER_NEAR * grain ||
        walker->flags & (GW_OWN_PLACE | GW_REBASE))
        return false;
    const gw_flat way = flat_minus(walker->aim, stand.at);
    const gw_site ahead = {flat_along(stand.at, way, AIM_KEPT * grain / distance), NAN};
    return ground->does->sees(ground, stand, ahead, ground->least_cost);
}

void gw_crowd_look_ahead(const gw_crowd *crowd, uint32_t i)
{
    const gw_ground *ground = &crowd->ground;
    gw_walker *walker = &crowd->walkers[i];
    const uint32_t turn = crowd->planner.steps + i;
    const bool told = walker->flags & GW_LOOK;
    walker->flags &= ~(uint32_t)GW_LOOK;
    const gw_stand stand = gw_stand_of(crowd, i);
    if (walker->guide == GW_BY_FIELD) {
        const bool gazes = turn % GAZE_EVERY == 0 || told;
        if (gazes || !aim_will_do(crowd, i, stand))
            follow_field(crowd, i, stand, gazes);
    } else if (walker->guide == GW_BY_ROUTE) {
        follow_route(ground, walker, &crowd->routes[i], stand);
    } else if (walker->guide == GW_BY_SPOT) {
        if (!ground->does->can_head_for(ground, stand,
                                        (gw_site){walker->aim, walker->place.height})) {
            walker->guide = GW_BY_GUESS;
            gw_lose_way(walker);
        }
    } else {
        walker->aim = walker->place.at;
        walker->beyond = 0;
        if (walker->guide == GW_BY_SIGHT &&
            !ground->does->can_head_for(ground, stand, walker->place))
            gw_lose_way(walker);
    }
}

/* Whether a spot is in sight of the unit, and of its group's goal. */
static bool is_good_spot(const gw_crowd *crowd, uint32_t i, gw_site spot)
{
    const gw_ground *ground = &crowd->ground;
    const gw_stand stand = gw_stand_of(crowd, i);
    if (!ground->does->sees(ground, stand, spot, GW_MAX_TERRAIN_COST))
        return false;
    gw_stand middle = gw_stand_at(stand, crowd->walkers[i].place);
    middle.node = ground->does->locate(ground, middle).node;
    return ground->does->can_head_for(ground, middle, spot);
}

/* A group fills the room round its goal from the far side, so that none stands in the way of those
 * that come later. A unit that is about to enter takes a spot as deep as there is still space. */
void gw_crowd_take_spot(const gw_crowd *crowd, uint32_t i)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    gw_walker *walker = &crowd->walkers[i];
    const gw_group *group = &crowd->groups[crowd->intents[i].group];
    if (group->members < 2 || (crowd->planner.steps + i) % GW_LOOK_EVERY || walker->stalls ||
        walker->guide == GW_BY_GUESS || walker->guide == GW_BY_SPOT ||
        walker->flags & (GW_OWN_PLACE | GW_RETURNING | GW_ASIDE | GW_REPLAN | GW_QUEUED))
        return;
    const gw_flat at = flat_of(unit->position);
    const float room = gw_room_of(group);
    if (flat_distance(at, walker->aim) + walker->beyond > room * 1.4F + 4 * unit->radius)
        return;
    const gw_flat way = flat_unit(flat_minus(walker->place.at, at));
    const float filled =
        (crowd->placed[crowd->intents[i].group] + unit->radius * unit->radius / 2) / group->squares;
    const float depth = 0.9F - 1.8F * GW_MIN(filled, 1);
    const float aside = (float)(int32_t)(i * 0x9E3779B9U) * 0x1p-31F * sqrtf(1 - depth * depth);
    const gw_flat offset = flat_along(flat_times(way, depth), flat_left(way), aside);
    for (int thirds = 3; thirds > 0; thirds--) {
        const gw_site spot = {
            flat_along(walker->place.at, offset, (room - unit->radius) * (float)thirds / 3),
            walker->place.height};
        if (crowd->ground.live && !is_good_spot(crowd, i, spot))
            continue;
        walker->guide = GW_BY_SPOT;
        walker->aim = spot.at;
        walker->beyond = 0;
        walker->record = FLT_MAX;
        walker->flags |= GW_REBASE;
        return;
    }
}
