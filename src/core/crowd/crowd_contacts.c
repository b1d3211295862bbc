/* What a unit makes of its contacts. One that gives way takes its pusher's rank, and so pushes
 * those behind it in turn, as in the priority inheritance of Okumura, Machida, Défago and Tamura
 * (2019). Tests that go either way at random are joined with & and |, so that they take no branch.
 */
#include "core/crowd/crowd_state.h"

#define SIDLE_SECONDS 3.0F
#define ECHO_STEPS 12

static bool have_one_source(uint64_t a, uint64_t b)
{
    return !((a ^ b) >> 8 & (GW_CROWD_MAX_UNITS - 1));
}

/* `towards` leads from the pusher to the unit. Gives the way to step, if it is in the way. */
static bool is_in_the_way(const gw_intent *pusher, gw_flat towards, float distance, float width,
                          gw_flat *way)
{
    const gw_flat heading = flat_unit(pusher->velocity);
    const float aside = flat_dot(flat_left(heading), towards);
    const float forward = flat_dot(heading, towards);
    const gw_flat nearest = flat_times(heading, GW_MIN(forward * distance, pusher->reach));
    /* It needs a margin to pass, but none to stop beside a neighbour. */
    const float needed = forward * distance < pusher->reach ? width * 1.07F : width * 0.99F;
    const bool ahead =
        forward > 0 && flat_distance(nearest, flat_times(towards, distance)) < needed;
    *way = ahead ? flat_unit(flat_along(towards, flat_left(heading), aside < 0 ? -0.7F : 0.7F))
                 : towards;
    return ahead || pusher->all_round;
}

/* A rank's depth is also its age in steps. One that is no newer than what the unit has already had
 * from that source is its own echo, and would keep a push alive after its cause has gone. */
static bool is_echo(const gw_walker *walker, uint64_t rank)
{
    const uint64_t heard = gw_join(walker->heard);
    const bool same = have_one_source(heard, rank);
    return (walker->heard_for != 0) & same & ((rank & GW_RANK_DEPTH) >= (heard & GW_RANK_DEPTH));
}

static void hear(gw_walker *walker, uint64_t pusher)
{
    const uint64_t heard = gw_join(walker->heard);
    if (pusher == GW_NO_RANK ||
        (walker->heard_for &&
         (have_one_source(heard, pusher) ? is_echo(walker, pusher - 1) : pusher >= heard))) {
        gw_hear_nothing(walker);
        return;
    }
    gw_split(walker->heard, pusher);
    walker->heard_for = ECHO_STEPS;
}

/* The rank with which the other goes before this unit, or GW_NO_RANK. */
static uint64_t precedence(const gw_walker *walker, const gw_intent *own, const gw_intent *theirs)
{
    const uint64_t ranks[2] = {theirs->rank, theirs->own_rank};
    const uint64_t rank = ranks[is_echo(walker, theirs->rank)];
    const bool rests = gw_rank_class(rank) == GW_CLASS_RESTING;
    const bool is_own = have_one_source(rank, own->own_rank);
    const bool behind = (rank >= own->own_rank) | rests | is_own;
    return rank | (0 - (uint64_t)behind);
}

/* How long to keep right. Word of oncoming traffic passes back along a stream, and fades. */
static float sidle_for(const gw_intent *own, const gw_intent *theirs, gw_flat towards)
{
    const float alike = flat_dot(own->way, theirs->way);
    const bool ahead = flat_dot(own->way, towards) < 0;
    const bool oncoming = (own->group != theirs->group) & (alike < -0.5F) & ahead;
    return gw_pick(oncoming, SIDLE_SECONDS,
                   gw_pick(alike > 0.5F, theirs->sidle - SIDLE_SECONDS / 30, 0));
}

/* Whether the two cannot both have their places. */
static bool clashes(const gw_crowd *crowd, uint32_t other, uint32_t i)
{
    const gw_walker *own = &crowd->walkers[i];
    const gw_walker *theirs = &crowd->walkers[other];
    return gw_has_order(&crowd->units[other]) &&
           fabsf(own->goal.height - theirs->goal.height) < crowd->ground.headroom &&
           flat_distance(own->asked, theirs->asked) + own->within + theirs->within <
               crowd->units[i].radius + crowd->units[other].radius;
}

static float off_asked(const gw_crowd *crowd, uint32_t i)
{
    return flat_distance(flat_of(crowd->units[i].position), crowd->walkers[i].asked);
}

/* With no limit, a fast unit would touch, and push away, those that are nowhere near it. */
static float stride_of(const gw_crowd *crowd, uint32_t i)
{
    return GW_MIN(crowd->intents[i].speed * crowd->dt, crowd->units[i].radius);
}

static float rounding_at(const gw_crowd_unit *unit)
{
    return (fabsf(unit->position[0]) + fabsf(unit->position[1])) * 0x1p-22F;
}

/* For a unit that has stopped, or is going back: notes whether its place clashes with the other's,
 * and returns the gap that it leaves for that one. `berth` is what a walker would leave. */
static float mind_place(const gw_crowd *crowd, uint32_t i, uint32_t other, float berth,
                        gw_company *found)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    const gw_intent *own = &crowd->intents[i];
    const gw_intent *theirs = &crowd->intents[other];
    const float width = unit->radius + crowd->units[other].radius;
    const bool clash = clashes(crowd, other, i);
    found->clashes |= clash;
    found->outdone |= clash && own->returning && (theirs->returning || theirs->settled) &&
                      off_asked(crowd, other) < off_asked(crowd, i);
    /* Units pack more closely than they let others pass. */
    const bool packs = own->settled && (theirs->group == own->group || theirs->reach < 2 * width ||
                                        theirs->settled);
    /* Places may be closer still, and a wide berth would push a whole block off them. */
    if ((packs || theirs->returning) && !clash && !gw_gathers(crowd, i))
        return width / 10 + 4 * rounding_at(unit);
    return packs ? unit->radius / 2 + stride_of(crowd, i) / 2 : berth;
}

/* One that already walks away as fast is in nobody's way, so a block keeps its shape. */
static bool closes_in(const gw_intent *own, const gw_intent *theirs, gw_flat towards)
{
    const gw_flat relative = flat_along(theirs->velocity, own->way, -own->speed);
    const bool gains = flat_dot(relative, towards) > theirs->speed / 4;
    const bool crosses = flat_dot(own->way, theirs->velocity) <= 0;
    return theirs->all_round | gains | crosses;
}

void gw_crowd_look_round(const gw_crowd *crowd, uint32_t i, gw_company *found)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    const gw_intent *own = &crowd->intents[i];
    const uint32_t *contacts = crowd->passages[i].contacts;
    gw_walker *walker = &crowd->walkers[i];
    const float stride = stride_of(crowd, i);
    const float berth = unit->radius / 2 + 2 * stride;
    *found = GW_NO_COMPANY;
    found->any = true;
    for (size_t k = 0; k < GW_AVOID_CONTACTS && contacts[k] != GW_NO_AGENT; k++) {
        const gw_crowd_unit *other = &crowd->units[contacts[k]];
        const gw_intent *theirs = &crowd->intents[contacts[k]];
        const gw_flat offset = flat_minus(flat_of(unit->position), flat_of(other->position));
        const gw_flat towards = flat_unit(offset);
        const float distance = flat_length(offset);
        const float width = unit->radius + other->radius;
        const float gap = distance - width;
        const uint64_t rank = precedence(walker, own, theirs);
        const float sidle = sidle_for(own, theirs, towards);
        found->sidle = GW_MAX(found->sidle, sidle);
        found->stirred |= theirs->busy;
        found->any_ahead |= rank != GW_NO_RANK;
        found->jostled |= theirs->returning;
        if (gap < 0)
            found->overlaps |= gap < -(width * 0x1p-10F + rounding_at(unit));
        /* Groups whose goals are close share one room. */
        const bool touches = (crowd->groups[theirs->group].members > 1) & (gap < berth - stride);
        found->touches_member |= touches & (theirs->group == own->group);
        found->settled |= (uint32_t)(touches & theirs->settled) << k;
        const float wanted = own->settled || own->returning
                                 ? mind_place(crowd, i, contacts[k], berth, found)
                                 : berth;
        const uint64_t passed = gw_passed_on(rank);
        const bool closes = closes_in(own, theirs, towards);
        const bool presses = (passed < found->pusher) & (gap < wanted) & closes;
        gw_flat way;
        if (!presses || !is_in_the_way(theirs, towards, distance, width, &way))
            continue;
        found->pusher = passed;
        found->served = rank == theirs->own_rank ? contacts[k] : GW_NO_AGENT;
        found->urged = theirs->all_round;
        const float speed = own->speed * GW_MIN(1 - gap / wanted, 1);
        found->push = flat_times(way, GW_MIN(speed, (wanted - gap) / crowd->dt));
    }
    hear(walker, found->pusher);
}
