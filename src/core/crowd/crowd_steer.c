/* The velocity that each unit would like: towards its aim, within its limits, and out of the way of
 * whoever pushed it. */
#include "core/base/bits.h"
#include "core/crowd/crowd_aim.h"

#define SHUFFLE_EVERY 10.0F  /* seconds */
#define FETCH_AHEAD 8        /* units */
#define FETCH_FROM (1 << 18) /* cells: fewer stay in the cache */
#define SIDLE_SLOPE 0.8F
#define JAM_SECONDS 0.5F
#define EASING_SECONDS 0.25F
#define WEDGED_SECONDS 1.2F
#define RESTING_PRIORITY 2.0F

/* Turns the heading towards `way`, and returns how fast the unit may then walk. */
GW_INLINE float turn_towards(gw_crowd_unit *unit, gw_flat way, float distance, float speed,
                             float dt)
{
    gw_flat heading = flat_of(unit->heading);
    /* The tangent of half the angle gives its cosine and sine, and errs towards less. */
    const float half = unit->turn_rate * dt / 2;
    const float cosine = half > 0 ? (1 - half * half) / (1 + half * half) : 1;
    if (half > 0 && flat_dot(heading, heading) > 0 && flat_dot(heading, way) < cosine) {
        const float sine = 2 * half / (1 + half * half);
        const gw_flat left = flat_left(heading);
        heading = flat_unit(
            flat_along(flat_times(heading, cosine), left, flat_dot(left, way) < 0 ? -sine : sine));
        const float ahead = GW_MAX(flat_dot(heading, way), 0);
        /* Any faster, and it could circle its aim. */
        speed = GW_MIN(speed * ahead, unit->turn_rate * distance / 2);
        way = heading;
    }
    unit->heading[0] = way.x;
    unit->heading[1] = way.y;
    return speed;
}

GW_INLINE gw_flat walk(const gw_crowd *crowd, uint32_t i, gw_intent *intent)
{
    gw_crowd_unit *unit = &crowd->units[i];
    const gw_walker *walker = &crowd->walkers[i];
    const float dt = crowd->dt;
    const gw_flat way = flat_minus(walker->aim, flat_of(unit->position));
    const float distance = flat_length(way);
    intent->left = GW_MAX(distance + walker->beyond, 0);
    if (distance < 1e-15F)
        return (gw_flat){0, 0};
    float speed = GW_MIN(intent->speed, distance / dt);
    /* Among others it slows in good time, or they would flee from where it is never going. */
    if (walker->guide == GW_BY_SIGHT) {
        const float slowed = GW_MIN(speed, distance / GW_CROWD_HORIZON + intent->speed / 16);
        speed = gw_pick(walker->flags & GW_CLOSE, slowed, speed);
    }
    if (unit->acceleration > 0) { /* the speed from which whole steps of braking stop it in time */
        const bool final =
            walker->aim.x == walker->place.at.x && walker->aim.y == walker->place.at.y;
        const float room =
            final ? GW_MAX(distance - walker->within / 2, 0) : distance + unit->radius;
        const float half = unit->acceleration * dt / 2;
        speed = GW_MIN(speed, sqrtf(half * half + 2 * unit->acceleration * room) - half);
    }
    speed = turn_towards(unit, flat_times(way, 1 / distance), distance, speed, dt);
    if (speed > 0)
        intent->way = flat_of(unit->heading);
    return flat_times(intent->way, speed);
}

/* Whether the unit could stand a radius away, in the direction `way`. */
GW_INLINE bool has_room(const gw_crowd *crowd, uint32_t i, gw_flat way)
{
    const gw_ground *ground = &crowd->ground;
    const gw_crowd_unit *unit = &crowd->units[i];
    const gw_flat at = flat_of(unit->position);
    const gw_flat next = flat_along(at, way, unit->radius);
    return !ground->live ||
           (ground->map && gw_grid_ground_is_roomy(ground, at, next, unit->radius)) ||
           ground->does->has_room(ground, gw_stand_of(crowd, i), next);
}

/* One that has met oncoming traffic keeps to its right where there is room, so that lanes form. */
GW_INLINE gw_flat sidle(const gw_crowd *crowd, uint32_t i, const gw_intent *intent)
{
    if (intent->sidle == 0 || intent->left < 8 * crowd->units[i].radius)
        return intent->velocity;
    const float slope = SIDLE_SLOPE * GW_MIN(intent->sidle, 1);
    const float cosine = 1 / sqrtf(1 + slope * slope);
    const gw_flat turn = {cosine, -slope * cosine};
    return has_room(crowd, i, flat_turn(intent->way, turn)) ? flat_turn(intent->velocity, turn)
                                                            : intent->velocity;
}

/* One that has gained nothing for long steps back now and then, which undoes a knot by chance. So
 * does a step in any direction, for one that is wedged on its way to a refuge. */
static gw_flat vary(const gw_crowd *crowd, uint32_t i, const gw_intent *intent)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    const gw_walker *walker = &crowd->walkers[i];
    const gw_flat right = flat_times(flat_left(intent->way), -1);
    if (walker->stuck > SHUFFLE_EVERY && intent->left > 2 * unit->radius) {
        const uint32_t round = (uint32_t)(walker->stuck / SHUFFLE_EVERY);
        const uint64_t chance = gw_mix((uint64_t)round << 32 | i);
        const float longest = GW_MIN((float)round, SHUFFLE_EVERY / 2);
        const float aside = (float)(chance >> 8 & 0xFF) / 64 - 2;
        if (walker->stuck - (float)round * SHUFFLE_EVERY < longest * (float)(chance & 0xFF) / 256)
            return flat_times(flat_unit(flat_along(flat_times(right, aside), intent->way, -1)),
                              intent->speed / 2);
    }
    if (walker->flags & GW_ASIDE && walker->stalls && walker->stalled > WEDGED_SECONDS) {
        const uint64_t chance = gw_mix((uint64_t)walker->asides << 32 | i);
        return flat_times(flat_at_random(chance), intent->speed / 2);
    }
    return sidle(crowd, i, intent);
}

GW_INLINE uint64_t rank_in(uint64_t kind, const gw_crowd_unit *unit, uint32_t i, uint32_t left_bits)
{
    return kind << GW_RANK_CLASS_SHIFT | (uint64_t)(GW_CROWD_MAX_PRIORITY - unit->priority) << 54 |
           (uint64_t)((left_bits & INT32_MAX) >> 9) << 32 | (uint64_t)i << 8;
}

static uint64_t rank_of(const gw_crowd_unit *unit, const gw_walker *walker, uint32_t i, float left)
{
    uint64_t kind = GW_CLASS_RESTING;
    if (gw_is_committed(walker) || walker->flags & GW_PARTING)
        kind = GW_CLASS_PARTING;
    else if (walker->flags & GW_WALKING)
        kind = walker->meek > 0 || walker->flags & GW_RETURNING ? GW_CLASS_MEEK : GW_CLASS_WALKING;
    if (kind != GW_CLASS_PARTING && walker->flags & GW_WALKING && walker->flags & GW_ASIDE)
        return GW_RANK_ASIDE | (uint64_t)(UINT8_MAX - GW_MIN(walker->level, UINT8_MAX)) << 32 |
               (uint64_t)i << 8;
    uint32_t bits;
    memcpy(&bits, &left, sizeof bits);
    /* Those in a knot take turns to lead, as the nearest to its goal may be the one to retreat. */
    if (walker->flags & GW_WALKING && walker->stuck > 3 * SHUFFLE_EVERY && walker->stalls)
        bits = (uint32_t)gw_mix((uint64_t)(uint32_t)(walker->stuck / SHUFFLE_EVERY) << 32 | i);
    return rank_in(kind, unit, i, bits);
}

GW_INLINE void give_way(const gw_crowd_unit *unit, const gw_walker *walker, gw_intent *intent)
{
    const bool pushed = gw_join(walker->pushed) != GW_NO_RANK;
    const bool escapes = walker->guide == GW_BY_ESCAPE;
    intent->rank = GW_MIN(intent->own_rank, gw_join(walker->pushed));
    intent->reach = pushed || escapes ? FLT_MAX : intent->left;
    if (pushed) {
        const gw_flat away = flat_unit(walker->push);
        const bool yields = walker->flags & GW_URGED && flat_dot(intent->way, away) < 0;
        const gw_flat own = yields ? (gw_flat){0, 0} : intent->velocity;
        const float lacking = flat_length(walker->push) - flat_dot(away, own);
        intent->velocity = flat_along(own, away, GW_MAX(lacking, 0));
    }
    const float squared = flat_dot(intent->velocity, intent->velocity);
    if (squared > intent->speed * intent->speed * 1.001F) /* avoidance takes off any less */
        intent->velocity = flat_times(intent->velocity, intent->speed / sqrtf(squared));
    /* Discs wedge each other from all sides, so one that is jammed needs room all round. */
    const bool urgent = pushed ? (walker->flags & GW_URGED) != 0 : walker->stalled > JAM_SECONDS;
    intent->all_round =
        walker->flags & GW_PARTING ||
        ((urgent || escapes) && flat_dot(flat_of(unit->velocity), intent->velocity) <
                                    flat_dot(intent->velocity, intent->velocity) / 2);
}

/* On a map: ends an escape, looks ahead, and takes a link that it has come to. */
static void find_way(const gw_crowd *crowd, uint32_t i, float stride)
{
    const gw_ground *ground = &crowd->ground;
    const gw_crowd_unit *unit = &crowd->units[i];
    gw_walker *walker = &crowd->walkers[i];
    if (walker->guide == GW_BY_ESCAPE) {
        if (ground->mesh)
            gw_crowd_find_foot(crowd, i);
        if (ground->does->is_in_wall(ground, gw_stand_of(crowd, i)))
            return;
        walker->guide = GW_BY_GUESS;
        walker->flags |= GW_REPLAN | GW_LOOK;
    }
    if (!(walker->flags & GW_WALKING) || walker->guide == GW_BY_LEAP)
        return;
    if (gw_must_look(crowd, i, stride))
        gw_crowd_look_ahead(crowd, i);
    if (!(walker->flags & GW_TO_LINK) ||
        (walker->guide != GW_BY_ROUTE && walker->guide != GW_BY_FIELD) ||
        flat_distance(flat_of(unit->position), walker->aim) > unit->radius)
        return;
    if (!ground->does->has_link(ground, &crowd->routes[i].leap))
        gw_lose_way(walker);
    else if (gw_crowd_link_is_full(crowd, &crowd->routes[i].leap))
        walker->flags |= GW_YIELDED; /* it is only queueing */
    else
        gw_crowd_take_link(crowd, i);
}

/* Pushing has failed if the unit stalls, or has had to go back to its place again and again. */
static bool insists(const gw_crowd *crowd, uint32_t i)
{
    const gw_walker *walker = &crowd->walkers[i];
    return walker->stalls > 1 ||
           (walker->flags & GW_ASIDE ? walker->stalled > 2 * JAM_SECONDS
                                     : walker->returns > 3 && !gw_gathers(crowd, i));
}

static GW_NOINLINE void steer(const gw_crowd *crowd, uint32_t i)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    gw_walker *walker = &crowd->walkers[i];
    gw_intent *intent = &crowd->intents[i];
    const gw_ground *ground = &crowd->ground;
    intent->settled =
        gw_has_order(unit) && !(walker->flags & GW_WALKING) && walker->stalls <= GW_MOST_STALLS;
    intent->busy = (walker->flags & (GW_WALKING | GW_ASIDE)) != 0;
    intent->astray =
        gw_has_stopped(crowd, i) && !gw_gathers(crowd, i) &&
        flat_distance(flat_of(unit->position), walker->place.at) > walker->within + unit->radius;
    intent->retiring = walker->flags & GW_ASIDE && walker->flags & GW_WALKING;
    intent->insists = walker->flags & GW_WALKING && insists(crowd, i);
    intent->returning = (walker->flags & GW_RETURNING) != 0;
    intent->own_rank = intent->rank = GW_NO_RANK;
    intent->priority = RESTING_PRIORITY;
    intent->all_round = false;
    intent->reach = 0;
    if (unit->speed > 0 && ground->live)
        find_way(crowd, i, intent->speed * crowd->dt);
    crowd->news[i].crosses = walker->guide == GW_BY_LEAP;
    const bool may_move = !crowd->news[i].crosses || gw_crowd_show_body(crowd, i);
    crowd->passages[i].from = flat_of(unit->position);
    /* Off a mesh there are no walls to stop it, so it moves only to get back on. */
    if (!may_move ||
        (ground->mesh && crowd->footings[i].polygon == GW_NONE && !gw_is_committed(walker)))
        intent->speed = 0;
    if (intent->speed == 0)
        return;

    const bool escapes = walker->guide == GW_BY_ESCAPE;
    const bool walks = walker->flags & GW_WALKING && !gw_is_committed(walker);
    if (walks)
        gw_crowd_take_spot(crowd, i);
    if (walks || escapes) {
        intent->velocity = walk(crowd, i, intent);
        if (!escapes)
            intent->velocity = vary(crowd, i, intent);
        intent->priority = 1 + (float)unit->priority;
    }
    if (walker->flags & GW_EASING && !gw_is_committed(walker))
        intent->velocity = flat_times(flat_minus(walker->place.at, flat_of(unit->position)),
                                      1 / GW_MAX(EASING_SECONDS, crowd->dt));
    intent->own_rank = rank_of(unit, walker, i, intent->left);
    give_way(unit, walker, intent);
}

/* Whether it simply walks on, with nothing to look at, so that `cruise` does all that `steer`
 * would. */
GW_INLINE bool is_cruising(const gw_crowd *crowd, uint32_t i, float speed)
{
    const gw_walker *walker = &crowd->walkers[i];
    const uint32_t others =
        GW_RETURNING | GW_PARTING | GW_ASIDE | GW_EASING | GW_TO_LINK | GW_SHORT;
    return (walker->flags & (GW_WALKING | others)) == GW_WALKING && walker->guide <= GW_BY_FIELD &&
           !(walker->stalls | walker->returns) && walker->stuck <= SHUFFLE_EVERY &&
           walker->meek == 0 && crowd->units[i].state == GW_UNIT_MOVING && speed > 0 &&
           !(crowd->ground.mesh && crowd->footings[i].polygon == GW_NONE) &&
           !gw_must_look(crowd, i, speed * crowd->dt);
}

GW_INLINE void cruise(const gw_crowd *crowd, uint32_t i)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    gw_intent *intent = &crowd->intents[i];
    intent->settled = intent->returning = intent->insists = false;
    intent->astray = intent->retiring = false;
    intent->busy = true;
    crowd->passages[i].from = flat_of(unit->position);
    intent->priority = 1 + (float)unit->priority;
    intent->velocity = walk(crowd, i, intent);
    intent->velocity = sidle(crowd, i, intent);
    uint32_t bits;
    memcpy(&bits, &intent->left, sizeof bits);
    intent->own_rank = rank_in(GW_CLASS_WALKING, unit, i, bits);
    give_way(unit, &crowd->walkers[i], intent);
}

/* Tries both, and leaves the unit as it was. */
static bool cruises_as_it_steers(const gw_crowd *crowd, uint32_t i)
{
    gw_intent *intent = &crowd->intents[i];
    float *heading = crowd->units[i].heading;
    const float old_heading[] = {heading[0], heading[1]};
    unsigned char before[sizeof *intent], after[2][sizeof *intent];
    memcpy(before, intent, sizeof before);
    for (int k = 0; k < 2; k++) {
        if (k)
            cruise(crowd, i);
        else
            steer(crowd, i);
        memcpy(after[k], intent, sizeof before);
        memcpy(intent, before, sizeof before);
        memcpy(heading, old_heading, sizeof old_heading);
    }
    return memcmp(after[0], after[1], sizeof before) == 0;
}

void gw_crowd_steer(const void *data, size_t first, size_t end, gw_worker *worker)
{
    (void)worker;
    const gw_crowd *crowd = *(gw_crowd *const *)data;
    const gw_ground *ground = &crowd->ground;
    /* Avoidance looks only so far for walls. */
    const float fastest =
        ground->map ? (GW_AVOID_MAX_CELLS - GW_MAX_AGENT_SIZE) * ground->cell / crowd->dt : FLT_MAX;
    const size_t fetched = ground->nodes > FETCH_FROM ? end : 0;
    for (uint32_t i = (uint32_t)first; i < end; i++) {
        if (i + FETCH_AHEAD < fetched)
            GW_PREFETCH(
                gw_grid_ground_around(ground, flat_of(crowd->units[i + FETCH_AHEAD].position)));
        gw_intent *intent = &crowd->intents[i];
        intent->speed = GW_MIN(crowd->units[i].speed, fastest);
        intent->velocity = intent->way = (gw_flat){0, 0};
        intent->left = 0;
        intent->sidle = crowd->walkers[i].sidle;
        crowd->passages[i].contacts[0] = GW_NO_AGENT;
        if (is_cruising(crowd, i, intent->speed)) {
            GW_ASSERT(cruises_as_it_steers(crowd, i));
            cruise(crowd, i);
        } else {
            steer(crowd, i);
        }
    }
}
