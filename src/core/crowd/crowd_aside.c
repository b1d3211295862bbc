/* Pushing gets nobody past in a passage, and drives a unit ever deeper into a dead end. So one that
 * has held up a walker goes to a refuge off that walker's way, with the right of way, and waits
 * there. If the walker is pushed along ahead of it, the next refuge is further out, until the two
 * come to where they can pass. That is the swap of Luna and Bekris (2011), for discs. */
#include "core/base/bits.h"
#include "core/crowd/crowd_state.h"

#define SPOTS 96
#define MARGIN 1.1F        /* of the two radii */
#define THROUGH 0.75F      /* likewise: one that passes so near must push */
#define NEAR_HOME 6        /* likewise */
#define GONE_BY 8          /* likewise */
#define BACKING 2          /* likewise: how far the walker is expected to be pushed back */
#define MOST_ASIDES 16     /* until it has had some peace, or got further */
#define MOST_SKIPPED 8     /* refuges */
#define SHORTEST_WAIT 0.4F /* seconds, at a refuge */
#define STUCK_SECONDS 3    /* after which one that is itself walking steps aside too */

/* The way of the walker: from behind it, through its corners. */
typedef struct track {
    gw_flat points[GW_CORNERS + 3];
    uint32_t count;
} track;

static track track_of(const gw_crowd *crowd, uint32_t i, float width)
{
    const gw_walker *walker = &crowd->walkers[i];
    const gw_stand stand = gw_stand_of(crowd, i);
    const gw_flat aim = walker->flags & GW_WALKING ? walker->aim : walker->place.at;
    const gw_flat back = flat_unit(flat_minus(stand.at, aim));
    track way = {{flat_along(stand.at, back, BACKING * width), aim}, 2};
    if (walker->guide != GW_BY_ROUTE)
        return way;
    const gw_route *route = &crowd->routes[i];
    for (uint32_t k = walker->step + 1; k < route->count; k++)
        way.points[way.count++] = route->corners[k].at;
    if (route->tail == 0)
        way.points[way.count++] = walker->place.at;
    return way;
}

static float distance_from(const track *way, gw_flat at)
{
    float least = FLT_MAX;
    for (uint32_t k = 1; k < way->count; k++)
        least = fminf(least, flat_to_segment(at, way->points[k - 1], way->points[k]));
    return least;
}

static bool is_new(const gw_stand *spots, uint32_t count, gw_flat at, float apart)
{
    while (count && flat_distance(spots[count - 1].at, at) >= apart)
        count--;
    return !count;
}

/* Whether the unit must be able to get back to its place once the other has taken its own. */
static bool comes_back(const gw_crowd *crowd, uint32_t i, uint32_t served)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    const float width = unit->radius + crowd->units[served].radius;
    return (unit->state == GW_UNIT_MOVING || gw_has_stopped(crowd, i)) && !gw_gathers(crowd, i) &&
           !(crowd->walkers[served].flags & GW_ASIDE) &&
           flat_distance(gw_home_of(&crowd->walkers[i]).at, flat_of(unit->position)) <
               NEAR_HOME * width;
}

/* Takes a stride each way. Returns whether there is room to pass there: more than two ways on. */
static bool stride_out(const gw_ground *ground, gw_stand stand, gw_stand *to, float *strides)
{
    uint32_t ways = 0;
    for (uint32_t k = 0; k < GW_STRIDES; k++) {
        strides[k] = ground->does->stride(ground, stand, k, &to[k]);
        ways += strides[k] > 0 && flat_distance(stand.at, to[k].at) > strides[k] * 0.99F;
    }
    return ways > 2;
}

/* How a spot was come to. */
enum {
    FREELY = SPOTS,
    IN_FILE /* pushing the other ahead. Any lower number is the spot where that ended */
};

/* Spreads out by strides from the unit or, if it comes back, from its place but not through the
 * other's. A spot beyond the other will do only past room to pass. Failing a true refuge, it takes
 * the spot furthest from the other's way. */
static bool find_refuge(const gw_crowd *crowd, uint32_t i, uint32_t served, gw_site *refuge)
{
    const gw_walker *walker = &crowd->walkers[i];
    const gw_flat other = flat_of(crowd->units[served].position);
    const gw_flat taken = crowd->walkers[served].place.at;
    const float width = crowd->units[i].radius + crowd->units[served].radius;
    const track way = track_of(crowd, served, width);
    const bool returns = comes_back(crowd, i, served);
    gw_stand stand = gw_stand_of(crowd, i);
    gw_stand spots[SPOTS] = {returns ? gw_stand_at(stand, gw_home_of(walker)) : stand};
    spots[0].node = crowd->ground.does->locate(&crowd->ground, spots[0]).node;
    uint8_t come[SPOTS] = {
        flat_to_segment(other, stand.at, spots[0].at) < THROUGH * width ? IN_FILE : FREELY};
    const float kept = returns ? GW_MIN(width, flat_distance(spots[0].at, taken)) * 0.95F : 0;
    /* Another unit may be in the nearest refuge, so later tries pass over some by chance. */
    uint32_t skipped = (uint32_t)(gw_mix((uint64_t)crowd->planner.steps << 32 | i) >> 32) %
                       (GW_MIN(walker->asides, MOST_SKIPPED) + 1);
    float best = GW_MIN(distance_from(&way, stand.at), width);
    bool found = false;
    for (uint32_t next = 0, count = 1; next < count; next++) {
        stand = spots[next];
        gw_stand to[GW_STRIDES];
        float strides[GW_STRIDES];
        if (stride_out(&crowd->ground, stand, to, strides) && come[next] == IN_FILE)
            come[next] = (uint8_t)next;
        float off = GW_MIN(distance_from(&way, stand.at), width * MARGIN);
        if (come[next] < SPOTS)
            off = GW_MIN(off, flat_distance(spots[come[next]].at, stand.at));
        if (come[next] != IN_FILE && off >= best) {
            *refuge = gw_site_of(stand);
            best = off;
            found = true;
            if (off == width * MARGIN && !skipped--)
                break;
        }
        for (uint32_t k = 0; k < GW_STRIDES && count < SPOTS; k++) {
            if (strides[k] == 0 || flat_to_segment(taken, stand.at, to[k].at) < kept ||
                !is_new(spots, count, to[k].at, strides[k] / 2))
                continue;
            const bool pushes = flat_to_segment(other, stand.at, to[k].at) < THROUGH * width;
            come[count] = pushes ? IN_FILE : come[next];
            spots[count++] = to[k];
        }
    }
    return found;
}

static bool retire(gw_crowd *crowd, uint32_t i, uint32_t served)
{
    gw_walker *walker = &crowd->walkers[i];
    const gw_walker *other = &crowd->walkers[served];
    gw_site refuge;
    if (walker->asides >= MOST_ASIDES || !find_refuge(crowd, i, served, &refuge))
        return false;
    if (!(walker->flags & GW_ASIDE) && walker->flags & GW_WALKING)
        walker->flags |= GW_RESUMES;
    walker->home = gw_home_of(walker);
    walker->place = refuge;
    /* One that only moves over for another's retreat goes on waiting for whom it was. */
    if (!(other->flags & GW_ASIDE)) {
        walker->flags |= GW_PATIENT;
        walker->served = served;
    } else if (!(walker->flags & GW_PATIENT)) {
        walker->served = served;
    }
    walker->flags |= GW_ASIDE;
    walker->level = other->flags & GW_ASIDE ? other->level + 1 : 1;
    walker->asides++;
    crowd->news[i].asks = true;
    gw_set_out(crowd, walker);
    return true;
}

void gw_crowd_step_aside(gw_crowd *crowd, uint32_t i)
{
    gw_walker *walker = &crowd->walkers[i];
    const uint32_t pusher = walker->pusher;
    walker->flags &= ~(uint32_t)GW_IN_THE_WAY;
    walker->waited = 0;
    if (pusher >= crowd->end || !(crowd->walkers[pusher].flags & GW_WALKING) ||
        gw_is_committed(walker) || gw_is_committed(&crowd->walkers[pusher]))
        return;
    /* One with no refuge short of the other's place belongs deeper, and must go in first. */
    if (!retire(crowd, i, pusher) && comes_back(crowd, i, pusher) && !(walker->flags & GW_ASIDE))
        retire(crowd, pusher, i);
}

/* If the other is aside itself, it waits in turn, so it is only let get to its refuge. */
static bool must_wait(const gw_crowd *crowd, uint32_t i)
{
    const gw_walker *walker = &crowd->walkers[i];
    if (walker->served >= crowd->end || walker->waited >= GW_LONGEST_WAIT)
        return false;
    const gw_intent *theirs = &crowd->intents[walker->served];
    const gw_crowd_unit *unit = &crowd->units[i];
    const gw_crowd_unit *other = &crowd->units[walker->served];
    const gw_flat at = flat_of(unit->position);
    return (walker->flags & GW_PATIENT ? theirs->busy || theirs->astray : theirs->retiring) &&
           flat_distance(flat_of(other->position), at) <
               flat_distance(walker->home.at, at) + GONE_BY * (unit->radius + other->radius);
}

/* Whether another walker than unit `i` is in contact with the pusher. */
static bool is_in_traffic(const gw_crowd *crowd, uint32_t pusher, uint32_t i)
{
    const uint32_t *contacts = crowd->passages[pusher].contacts;
    for (size_t k = 0; k < GW_AVOID_CONTACTS && contacts[k] != GW_NO_AGENT; k++)
        if (contacts[k] != i && crowd->intents[contacts[k]].busy)
            return true;
    return false;
}

static bool holds_up(const gw_crowd *crowd, uint32_t i, uint32_t pusher)
{
    const gw_walker *walker = &crowd->walkers[i];
    const gw_intent *own = &crowd->intents[i];
    const gw_intent *theirs = &crowd->intents[pusher];
    if (own->group == theirs->group && gw_gathers(crowd, i))
        return false; /* either may have the other's spot */
    /* Those that queue to go the same way need only be pushed. */
    const bool opposed =
        theirs->retiring || (own->group != theirs->group && flat_dot(own->way, theirs->way) < 0);
    const bool walks = walker->flags & GW_WALKING;
    const bool pressed = walks ? walker->stuck > STUCK_SECONDS && theirs->insists && opposed
                               : theirs->insists || walker->flags & GW_ASIDE;
    /* Where there is room to pass, ranks clear a jam of many sooner. */
    if (pressed && (theirs->retiring || !is_in_traffic(crowd, pusher, i)))
        return true;
    gw_stand to[GW_STRIDES];
    float strides[GW_STRIDES];
    return (pressed || (!walks && own->astray)) &&
           !stride_out(&crowd->ground, gw_stand_of(crowd, i), to, strides);
}

void gw_crowd_mind_the_way(gw_crowd *crowd, uint32_t i, uint32_t pusher)
{
    gw_walker *walker = &crowd->walkers[i];
    const bool walks = walker->flags & GW_WALKING;
    if (pusher != GW_NO_AGENT && crowd->desc.map && walker->waited > SHORTEST_WAIT &&
        walker->asides < MOST_ASIDES && holds_up(crowd, i, pusher)) {
        walker->pusher = pusher;
        walker->flags = (walker->flags & ~(uint32_t)GW_BLOCKED) | GW_IN_THE_WAY;
        return;
    }
    if (!(walker->flags & GW_ASIDE) || walks || must_wait(crowd, i))
        return;
    const bool resumes = walker->flags & GW_RESUMES;
    walker->flags &= ~(uint32_t)(GW_ASIDE | GW_RESUMES | GW_PATIENT);
    walker->place = walker->home;
    if (resumes) {
        gw_set_out(crowd, walker);
    } else if (crowd->units[i].state == GW_UNIT_CANNOT_REACH) {
        /* The map, or the others, may have changed meanwhile. */
        walker->flags = (walker->flags & ~(uint32_t)GW_SHORT) | GW_REPLAN;
    } else if (gw_has_stopped(crowd, i) && !gw_gathers(crowd, i)) {
        walker->flags |= GW_RETURNING;
        gw_set_out(crowd, walker);
    }
}
