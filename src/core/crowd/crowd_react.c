/* What each unit makes of its company and its progress: stalling, stopping and going back. */
#include "core/base/bits.h"
#include "core/crowd/crowd_state.h"

#define STALL_SECONDS 2.0F
#define PATIENCE 5.0F     /* seconds in which it must gain, or its group's room begins to grow */
#define GROWTH 0.05F      /* of that room, a second */
#define MEEK_SECONDS 2.0F /* and up to as long again, by chance */
#define CALM_SECONDS 1.0F /* before it goes back */
#define FORGET_SECONDS 10.0F
#define HINDERED_SECONDS 0.4F
#define LONGEST_TICK 0.1F /* seconds of being held up, for one step: a queue moves by steps */
#define EASING_REACH 6    /* radii */
#define LEAST_SHARE 0.3F
#define DETOUR_STALLS 6 /* by when stepping aside has had its chance */
#define BLOCK 32        /* units */
#define FETCHED 2       /* contacts of each: a loop to the last would be mispredicted */
#define MOST_RETURNS 18 /* one after a jostle counts three */

static void stop(gw_crowd *crowd, uint32_t i, uint32_t state)
{
    gw_walker *walker = &crowd->walkers[i];
    if (!(walker->flags & GW_ASIDE)) {
        if (crowd->units[i].state == GW_UNIT_MOVING)
            gw_announce(crowd, i, state);
        walker->flags &= ~(uint32_t)GW_RETURNING;
    }
    walker->flags &= ~(uint32_t)(GW_WALKING | GW_QUEUED | GW_BLOCKED);
    walker->guide = GW_BY_GUESS;
    walker->best = flat_distance(flat_of(crowd->units[i].position), walker->place.at);
    walker->stuck = walker->stalled = walker->meek = walker->waited = 0;
}

static void fall_short(gw_crowd *crowd, uint32_t i, uint32_t state)
{
    gw_announce(crowd, i, state);
    crowd->walkers[i].flags |= GW_SHORT;
}

/* Whether it is on its way to a place of its own, and no other will do. */
static bool needs_its_place(const gw_crowd *crowd, uint32_t i)
{
    return !gw_gathers(crowd, i) && !(crowd->walkers[i].flags & (GW_ASIDE | GW_CLASHED)) &&
           crowd->units[i].state != GW_UNIT_CANNOT_REACH;
}

static bool is_walled_off(const gw_crowd *crowd, uint32_t i, gw_site from)
{
    const gw_ground *ground = &crowd->ground;
    return ground->live && ground->does->is_walled_off(ground, gw_stand_of(crowd, i), from);
}

/* From where the step has put it, which may be far from where it was steered. */
static float left_now(const gw_crowd *crowd, uint32_t i)
{
    const gw_walker *walker = &crowd->walkers[i];
    return flat_distance(flat_of(crowd->units[i].position), walker->aim) + walker->beyond;
}

/* A distance counts towards arriving only if no wall is in it. A unit that finds one has been
 * carried off its way since it last looked, and looks again. */
static bool confirm_way(const gw_crowd *crowd, uint32_t i, gw_site to)
{
    if (!is_walled_off(crowd, i, to))
        return true;
    crowd->walkers[i].flags |= GW_LOOK;
    gw_lose_way(&crowd->walkers[i]);
    return false;
}

static bool confirm_aim(const gw_crowd *crowd, uint32_t i)
{
    return confirm_way(crowd, i, (gw_site){crowd->walkers[i].aim, NAN});
}

static bool touches_settled(const gw_crowd *crowd, uint32_t i, const gw_company *near)
{
    for (uint32_t k = 0; near->settled >> k; k++) {
        if (!(near->settled >> k & 1))
            continue;
        const gw_crowd_unit *other = &crowd->units[crowd->passages[i].contacts[k]];
        if (!is_walled_off(crowd, i, (gw_site){flat_of(other->position), NAN}))
            return true;
    }
    return false;
}

/* Notes the nearest unit that stands still ahead of it, other than one of its own group. */
static void note_blocker(gw_crowd *crowd, uint32_t i)
{
    gw_walker *walker = &crowd->walkers[i];
    const gw_intent *own = &crowd->intents[i];
    const uint32_t *contacts = crowd->passages[i].contacts;
    const gw_flat at = flat_of(crowd->units[i].position);
    float least = crowd->units[i].radius;
    for (size_t k = 0; k < GW_AVOID_CONTACTS && contacts[k] != GW_NO_AGENT; k++) {
        const gw_crowd_unit *other = &crowd->units[contacts[k]];
        const gw_intent *theirs = &crowd->intents[contacts[k]];
        const gw_flat offset = flat_minus(flat_of(other->position), at);
        const float gap = flat_length(offset) - crowd->units[i].radius - other->radius;
        if (gap < least && flat_dot(offset, own->way) > 0 && theirs->group != own->group &&
            flat_dot(theirs->way, theirs->way) == 0) {
            least = gap;
            walker->pusher = contacts[k];
            walker->flags |= GW_BLOCKED;
        }
    }
}

static void stall(gw_crowd *crowd, uint32_t i, const gw_company *near)
{
    gw_walker *walker = &crowd->walkers[i];
    const float left = left_now(crowd, i);
    const float radius = crowd->units[i].radius;
    walker->stalled = 0;
    const bool yielded = walker->flags & GW_YIELDED;
    walker->flags &= ~(uint32_t)GW_YIELDED;
    if (yielded)
        return; /* it is only queueing */
    walker->stalls++;
    if (walker->guide == GW_BY_SPOT) { /* it makes for the goal itself instead */
        walker->guide = crowd->desc.map ? GW_BY_GUESS : GW_BY_SIGHT;
        walker->aim = walker->place.at;
    }
    if (walker->stalls > 2 && near->any &&
        (walker->flags & GW_RETURNING ||
         (left < walker->within + 4 * radius && confirm_aim(crowd, i)))) {
        /* Its place is taken, or the way to it: perhaps not for long, so it will try again. */
        const bool is_short = needs_its_place(crowd, i);
        stop(crowd, i, is_short ? GW_UNIT_MOVING : GW_UNIT_ARRIVED);
        if (is_short)
            fall_short(crowd, i, GW_UNIT_MOVING);
        if (!gw_gathers(crowd, i)) {
            walker->best = 0;
            walker->returns += 3;
        }
    } else if (walker->stalls > GW_MOST_STALLS) {
        stop(crowd, i, GW_UNIT_CANNOT_REACH);
    } else {
        /* Whoever it is pushing may have nowhere to go, so it lets them push back. */
        const uint64_t chance = gw_mix((uint64_t)crowd->planner.steps << 32 | i) >> 56;
        walker->meek = walker->meek > 0 ? 0 : MEEK_SECONDS * (1 + (float)chance / 256);
        if (!crowd->desc.map)
            return;
        gw_lose_way(walker);
        /* Stepping aside begins the count of stalls anew. */
        if (walker->stalls + 3 * walker->asides >= DETOUR_STALLS &&
            !(walker->flags & (GW_ASIDE | GW_IN_THE_WAY)))
            note_blocker(crowd, i);
    }
}

/* Whether a member of a group that gathers has got as near as it need. */
static bool has_gathered(const gw_crowd *crowd, uint32_t i, const gw_company *near)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    const gw_walker *walker = &crowd->walkers[i];
    const gw_intent *own = &crowd->intents[i];
    const bool has_spot = walker->guide == GW_BY_SPOT;
    if (crowd->groups[own->group].members < 2 && !has_spot)
        return false;
    if (left_now(crowd, i) <= 2 * unit->radius && (has_spot || near->touches_member))
        return true;
    if ((has_spot && walker->stalled < HINDERED_SECONDS) || !touches_settled(crowd, i, near))
        return false;
    const float left =
        has_spot ? flat_distance(flat_of(unit->position), walker->place.at) : left_now(crowd, i);
    const float room = gw_room_of(&crowd->groups[own->group]) * 1.1F + 2 * unit->radius;
    /* One that comes back does not fight its way in again. */
    if (left <= room || (walker->flags & GW_RETURNING && left <= 2 * room))
        return true;
    if (walker->stalled < HINDERED_SECONDS)
        return false;
    /* Walls leave less ground near the goal, and make the ways over it longer. Whatever that
     * estimate misses, waiting makes up. */
    const float share =
        crowd->desc.map
            ? crowd->ground.does->floor_share(&crowd->ground, walker->place, room * 1.25F)
            : 1;
    const float waited = walker->sidle == 0 ? GW_MAX(walker->stuck - PATIENCE, 0) : 0;
    return left * GW_MAX(share, LEAST_SHARE) <= room * (1 + waited * GROWTH);
}

/* Whether it is on its place's floor, as one that is near it from above may not be. */
static bool is_level(const gw_crowd *crowd, uint32_t i)
{
    const gw_walker *walker = &crowd->walkers[i];
    return fabsf(crowd->units[i].height - walker->place.height) <
           GW_MAX(crowd->ground.headroom, walker->within);
}

/* Whether a walker that has a plan has got to where it was going. */
static bool has_arrived(const gw_crowd *crowd, uint32_t i, const gw_company *near)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    const gw_walker *walker = &crowd->walkers[i];
    const gw_flat at = flat_of(unit->position);
    const float off = flat_distance(at, walker->place.at);
    const float rounding = (fabsf(at.x) + fabsf(at.y)) * 0x1p-21F;
    const float within = GW_MAX(walker->within - flat_distance(walker->place.at, walker->asked),
                                GW_MIN(walker->within, unit->radius / 8));
    /* A range of its radius or more is as the crow flies. */
    const bool is_there = walker->guide != GW_BY_SPOT && off <= within + rounding &&
                          is_level(crowd, i) &&
                          (walker->within >= unit->radius || confirm_way(crowd, i, walker->place));
    if (walker->flags & GW_ASIDE)
        return off <= unit->radius / 4 + rounding || walker->stalls > 1;
    return is_there || (!(walker->flags & GW_OWN_PLACE) && has_gathered(crowd, i, near) &&
                        confirm_aim(crowd, i));
}

/* The usual case, in which has_arrived would surely find nothing. */
GW_INLINE bool is_far_off(const gw_crowd_unit *unit, const gw_walker *walker,
                          const gw_company *near)
{
    const gw_flat at = flat_of(unit->position);
    const gw_flat off = flat_minus(at, walker->place.at);
    const gw_flat way = flat_minus(at, walker->aim);
    const float reach = walker->within + 3 * unit->radius + (fabsf(at.x) + fabsf(at.y)) * 0x1p-20F;
    return GW_MIN(flat_dot(off, off), flat_dot(way, way)) > reach * reach * 1.001F &&
           walker->beyond > -unit->radius / 2 && !near->settled && !(walker->flags & GW_ASIDE);
}

/* Times how long it has gone without gaining. */
GW_INLINE void note_progress(const gw_crowd_unit *unit, gw_walker *walker, float left, float tick,
                             bool queues)
{
    const bool breaks_record = left < walker->record - unit->radius;
    walker->record = gw_pick(breaks_record, left, walker->record);
    walker->stuck = gw_pick(breaks_record, 0, GW_MIN(walker->stuck + tick, 1e5F));
    walker->stalls *= !breaks_record;
    if (left < walker->furthest - 4 * unit->radius && !(walker->flags & GW_ASIDE)) {
        walker->furthest = left;
        walker->asides = 0;
    }
    if (walker->flags & GW_REBASE || left > walker->best + 2 * unit->radius)
        walker->best = left;
    const bool gains = left < walker->best - GW_MIN(unit->radius / 2, unit->speed / 4);
    walker->best = gw_pick(gains, left, walker->best);
    walker->stalled = gw_pick(gains, 0, walker->stalled + tick);
    walker->flags =
        (walker->flags | (uint32_t)queues * GW_YIELDED) &
        ~(GW_REBASE | (uint32_t)breaks_record * GW_BLOCKED | (uint32_t)gains * GW_YIELDED);
}

GW_INLINE void react_walking(gw_crowd *crowd, uint32_t i, const gw_company *near)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    gw_walker *walker = &crowd->walkers[i];
    const float left = crowd->intents[i].left;
    const float tick = GW_MIN(crowd->dt, LONGEST_TICK);
    const bool waits_for_field =
        (walker->guide == GW_BY_FIELD) & !crowd->fields[walker->step % GW_CROWD_MAX_FIELDS].ready;
    if (walker->guide == GW_BY_GUESS || walker->flags & GW_QUEUED || waits_for_field) {
        walker->record = FLT_MAX;
        walker->best = left;
        walker->stuck = walker->stalled = 0;
        walker->stalls = 0;
        walker->flags &= ~(uint32_t)(GW_REBASE | GW_YIELDED);
    } else if (!is_far_off(unit, walker, near) && has_arrived(crowd, i, near)) {
        stop(crowd, i, GW_UNIT_ARRIVED);
        return;
    } else {
        note_progress(unit, walker, left, tick, near->any_ahead);
    }
    if (unit->state == GW_UNIT_ARRIVED && walker->stuck > PATIENCE && needs_its_place(crowd, i))
        fall_short(crowd, i, GW_UNIT_MOVING); /* it cannot get back */
    if (walker->meek > 0 && near->pusher == GW_NO_RANK)
        walker->meek = GW_MAX(walker->meek - tick, 0);
    if (near->outdone && !(walker->flags & GW_ASIDE) && walker->stalled > HINDERED_SECONDS &&
        !gw_gathers(crowd, i)) {
        stop(crowd, i, GW_UNIT_ARRIVED);
        walker->returns = MOST_RETURNS;
    } else if (walker->stalled > STALL_SECONDS) {
        stall(crowd, i, near);
    }
}

/* Among others, a unit that is a little off its place may keep a neighbour from its own. So it
 * edges back for as long as it gains, or the neighbours are astir. */
static bool keeps_easing(const gw_crowd *crowd, uint32_t i, const gw_company *near)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    gw_walker *walker = &crowd->walkers[i];
    const float off = flat_distance(flat_of(unit->position), walker->place.at);
    const bool begun = walker->flags & GW_EASING;
    walker->flags &= ~(uint32_t)GW_EASING;
    walker->stuck = GW_MIN(walker->stuck + crowd->dt, 1e3F);
    if (near->stirred || off < walker->record - unit->radius / 32) {
        walker->record = off;
        walker->stuck = 0;
    }
    return (near->any || begun) && !near->clashes && off > unit->radius / 64 &&
           off < EASING_REACH * unit->radius && walker->stuck < CALM_SECONDS;
}

/* Units whose places clash would push each other out for ever, so each goes back only so often. */
static void react_settled(gw_crowd *crowd, uint32_t i, const gw_company *near)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    gw_walker *walker = &crowd->walkers[i];
    const gw_group *group = &crowd->groups[crowd->intents[i].group];
    const bool gathered = gw_gathers(crowd, i);
    const float leash = gathered
                            ? GW_MAX(walker->best, gw_room_of(group)) * 1.15F + 3 * unit->radius
                            : GW_MAX(walker->best, walker->within) + unit->radius / 2;
    const bool strayed = flat_distance(flat_of(unit->position), walker->place.at) > leash;
    walker->stalled = near->pusher == GW_NO_RANK ? GW_MIN(walker->stalled + crowd->dt, 1e3F) : 0;
    walker->flags |= near->jostled ? GW_JOSTLED : 0;
    if (near->pusher >> GW_RANK_ASIDE_SHIFT == GW_RANK_ASIDE >> GW_RANK_ASIDE_SHIFT)
        walker->returns = gathered ? walker->returns : GW_MIN(walker->returns, MOST_RETURNS / 3);
    else if (gw_rank_class(near->pusher) == GW_CLASS_WALKING ||
             (!strayed && walker->stalled > FORGET_SECONDS))
        walker->returns = walker->asides = 0;
    const bool eases = keeps_easing(crowd, i, near) && !gathered;
    walker->flags |= eases ? GW_EASING : 0;
    const bool is_due = strayed && !eases && walker->stalled > CALM_SECONDS;
    const bool has_tries = walker->returns < MOST_RETURNS;
    if (!strayed || gathered || walker->flags & GW_CLASHED)
        gw_announce(crowd, i, GW_UNIT_ARRIVED);
    else if (is_due && !has_tries)
        fall_short(crowd, i, GW_UNIT_CANNOT_REACH);
    else if (is_due && unit->state == GW_UNIT_CANNOT_REACH)
        fall_short(crowd, i, GW_UNIT_MOVING);
    if (is_due && has_tries) {
        walker->returns += gathered ? MOST_RETURNS : walker->flags & GW_JOSTLED ? 3 : 1;
        walker->flags = (walker->flags & ~(uint32_t)GW_JOSTLED) | GW_RETURNING;
        gw_set_out(crowd, walker);
    }
}

GW_INLINE void react(gw_crowd *crowd, uint32_t i, const gw_company *near)
{
    gw_walker *walker = &crowd->walkers[i];
    gw_split(walker->pushed, near->pusher);
    walker->push = near->push;
    const float sidle = GW_MAX(walker->sidle, near->sidle) - crowd->dt;
    walker->sidle = gw_pick(sidle > 0, sidle, 0);
    walker->flags = (walker->flags & ~(uint32_t)(GW_PARTING | GW_URGED | GW_CLOSE)) |
                    (near->any ? GW_CLOSE : 0) | (near->overlaps ? GW_PARTING : 0) |
                    (near->urged ? GW_URGED : 0) | (near->clashes ? GW_CLASHED : 0);
    if (gw_is_committed(walker)) {
        if (walker->guide == GW_BY_ESCAPE && crowd->ground.mesh)
            gw_crowd_mind_escape(crowd, i);
        return;
    }
    walker->waited = GW_MIN(walker->waited + crowd->dt, GW_LONGEST_WAIT);
    if (near->served != GW_NO_AGENT || walker->flags & GW_ASIDE)
        gw_crowd_mind_the_way(crowd, i, near->served);
    /* One that cannot reach its goal has no claim to its place, which may be another's. */
    if (walker->flags & GW_WALKING)
        react_walking(crowd, i, near);
    else if (gw_has_stopped(crowd, i) && !(walker->flags & GW_ASIDE))
        react_settled(crowd, i, near);
}

/* An immovable unit keeps its order, in case it is set free. */
static void stand(gw_crowd *crowd, uint32_t i)
{
    const gw_walker *walker = &crowd->walkers[i];
    if (walker->flags & GW_WALKING && walker->guide != GW_BY_LEAP &&
        flat_distance(flat_of(crowd->units[i].position), walker->asked) <= walker->within)
        stop(crowd, i, GW_UNIT_ARRIVED);
}

/* Contacts are near on the ground, but anywhere in memory. Unless this is inlined, gcc finds that
 * it has no effect and drops it. */
GW_INLINE void fetch_ahead(const gw_crowd *crowd, uint32_t i)
{
    const uint32_t *contacts = crowd->passages[i].contacts;
    GW_UNROLL
    for (size_t k = 0; k < FETCHED; k++) {
        const uint32_t either[2] = {i, contacts[k]};
        const uint32_t other = either[contacts[k] < crowd->end];
        GW_PREFETCH(crowd->units[other].position);
        GW_PREFETCH(&crowd->units[other].radius);
        GW_PREFETCH(&crowd->intents[other]);
    }
    for (size_t byte = 0; byte < sizeof(gw_walker); byte += GW_ALIGNMENT)
        GW_PREFETCH((const char *)&crowd->walkers[i] + byte);
    GW_PREFETCH(&crowd->units[i]);
    GW_PREFETCH(&crowd->intents[i]);
}

/* Those that are alone and those that are not each have a loop, as a branch between them would
 * often be mispredicted. Each unit fetches for one of the next block, if that is before `fetched`.
 */
static void react_in_block(gw_crowd *crowd, uint32_t first, uint32_t end, size_t fetched)
{
    uint32_t alone[BLOCK];
    uint32_t touching[BLOCK];
    size_t alone_count = 0;
    size_t touching_count = 0;
    for (uint32_t i = first; i < end; i++) {
        if (crowd->units[i].speed == 0) {
            stand(crowd, i);
            continue;
        }
        const bool touches = crowd->passages[i].contacts[0] != GW_NO_AGENT;
        alone[alone_count] = touching[touching_count] = i;
        alone_count += !touches;
        touching_count += touches;
    }
    gw_company near[BLOCK];
    for (size_t k = 0; k < touching_count; k++) {
        if (end < fetched)
            fetch_ahead(crowd, end++);
        gw_crowd_look_round(crowd, touching[k], &near[k]);
    }
    for (size_t k = 0; k < touching_count; k++)
        react(crowd, touching[k], &near[k]);
    const gw_company none = GW_NO_COMPANY;
    for (size_t k = 0; k < alone_count; k++) {
        if (end < fetched)
            fetch_ahead(crowd, end++);
        gw_hear_nothing(&crowd->walkers[alone[k]]);
        react(crowd, alone[k], &none);
    }
}

void gw_crowd_react(const void *data, size_t first, size_t end, gw_worker *worker)
{
    (void)worker;
    gw_crowd *crowd = *(gw_crowd *const *)data;
    const size_t fetched = crowd->end > GW_CACHED_AGENTS ? crowd->end : 0;
    for (size_t i = first; i < end; i += BLOCK)
        react_in_block(crowd, (uint32_t)i, (uint32_t)GW_MIN(i + BLOCK, end), fetched);
}
