/* A crowd's insides. A step plans (crowd_plan.c), steers (crowd_steer.c), avoids, and then reacts
 * (crowd_react.c) to the contacts that avoidance found (crowd_contacts.c). */
#ifndef GW_CORE_CROWD_CROWD_STATE_H
#define GW_CORE_CROWD_CROWD_STATE_H

#include "core/crowd/avoid_job.h"
#include "core/crowd/ground_grid.h"
#include "core/crowd/ground_mesh.h"
#include "core/runtime/context.h"

enum {
    GW_WALKING = 1 << 0,
    GW_RETURNING = 1 << 1, /* it has stopped once, and is going back */
    GW_OWN_PLACE = 1 << 2, /* in a formation */
    GW_NEAR = 1 << 3,      /* to that formation, so it has left the group's field */
    GW_REPLAN = 1 << 4,
    GW_FAR = 1 << 5,      /* a search for it does not fit a step's budget */
    GW_QUEUED = 1 << 6,   /* so it waits for a field of its own */
    GW_LOOK = 1 << 7,     /* its aim is out of date */
    GW_REBASE = 1 << 8,   /* its distance left is by a new plan, and so is no measure of progress */
    GW_PARTING = 1 << 9,  /* it overlaps another */
    GW_URGED = 1 << 10,   /* its pusher is jammed, so it stops pressing on altogether */
    GW_YIELDED = 1 << 11, /* another has gone before it since it last gained */
    GW_JOSTLED = 1 << 12, /* since it stopped, it has touched one that was going back */
    GW_CLOSE = 1 << 13,   /* it is in contact with another */
    GW_IN_THE_WAY = 1 << 14, /* of the one that it serves, so it needs a refuge */
    GW_ASIDE = 1 << 15,      /* its `place` is that refuge */
    GW_RESUMES = 1 << 16,    /* it was walking when it stepped aside */
    GW_EASING = 1 << 17,     /* at rest, it edges back to its place, and pushes nobody */
    GW_TO_LINK = 1 << 18,    /* its aim is where its route's `leap` begins */
    GW_DROPPED = 1 << 19,    /* the game has put it somewhere, and it has yet to find its floor */
    GW_PATIENT = 1 << 20,    /* it waits for the one that it serves to pass, not just to retire */
    GW_BLOCKED = 1 << 21,    /* by its `pusher`, so its plans go round that */
    GW_SHORT = 1 << 22,      /* it has stopped short, and acts as if arrived without saying so */
    GW_CLASHED = 1 << 23,    /* it has met one whose place clashes with its own, so near will do */
    GW_WALKER_FLAGS = (1 << 24) - 1
};

/* What a unit follows. */
enum {
    GW_BY_GUESS = 0, /* a straight line, until it has a plan */
    GW_BY_SIGHT = 1,
    GW_BY_ROUTE = 2,
    GW_BY_FIELD = 3,
    GW_BY_ESCAPE = 4, /* a straight line out of a wall */
    GW_BY_SPOT = 5,   /* a straight line to its own spot in its group's room */
    GW_BY_LEAP = 6    /* its route's `leap` */
};

/* Who gives way to whom: the lower rank goes first. From the top, its bits are a class, the
 * priority, the distance left, the index, and how many units the push has passed through. So the
 * first of all can clear its way, and each arrival makes another the first. */
enum {
    GW_CLASS_PARTING = 0,
    GW_CLASS_WALKING = 1,
    GW_CLASS_MEEK = 2,
    GW_CLASS_RESTING = 3
};
#define GW_RANK_CLASS_SHIFT 62
#define GW_RANK_DEPTH 0xFFU
#define GW_NO_RANK UINT64_MAX
/* One on its way to a refuge goes before all other walkers. Its level stands for the distance. */
#define GW_RANK_ASIDE ((uint64_t)GW_CLASS_WALKING << GW_RANK_CLASS_SHIFT)
#define GW_RANK_ASIDE_SHIFT 40

/* The saved state holds this and the next two word for word: reals, and then integers. Changing
 * them, or gw_route, needs a new version in crowd_store.c. */
typedef struct gw_walker {
    gw_site goal;  /* the order's. Equal ones make a group */
    gw_flat asked; /* that, or its place in the formation */
    gw_site place; /* the nearest to that where it can stand */
    gw_site home;  /* its place, while it is aside */
    gw_flat aim;
    gw_flat push; /* the least velocity that makes way */
    float sidle;  /* seconds for which it keeps to its right, having met traffic */
    float within;
    float beyond;   /* the distance left past the aim */
    float best;     /* walking: the distance left when it last gained. At rest: where it stopped */
    float record;   /* the least that it has had left */
    float stuck;    /* seconds since then */
    float stalled;  /* seconds since it last gained or, at rest, was pushed */
    float meek;     /* seconds for which it will give way to all walkers */
    float furthest; /* like `record`, but for the whole order */
    float waited;   /* seconds since it last looked for a refuge */

    uint32_t flags, guide;
    uint32_t step; /* the route's next corner, or the field */
    uint32_t stalls, returns;
    uint32_t served;    /* the unit that it steps aside for */
    uint32_t pusher;    /* and the one that it will, while GW_IN_THE_WAY; see GW_BLOCKED */
    uint32_t level;     /* 1, or one more than that unit's if it is aside itself */
    uint32_t asides;    /* how often it has stepped aside */
    uint32_t pushed[2]; /* the rank that it has from its pusher, low half first */
    uint32_t heard[2], heard_for; /* the best recent `pushed`, aged; and for how many more steps */
} gw_walker;
#define GW_WALKER_REALS 25

typedef struct gw_shared_field {
    gw_site end;
    uint32_t size; /* 0 if it is free */
    uint32_t ready, stale;
} gw_shared_field;

#define GW_CROWD_HORIZON 0.5F /* seconds: with a longer one, units hang back in queues */
#define GW_MOST_STALLS 60     /* with no gain between, after which a unit gives up */

#define GW_LONGEST_WAIT 40.0F

#define GW_NO_JOB UINT32_MAX

typedef struct gw_planner {
    uint32_t steps;     /* of the crowd, wrapping round */
    uint32_t restamp;   /* immovable units have changed */
    uint32_t next_unit; /* each of these goes round, so that none waits for ever */
    uint32_t next_queued;
    uint32_t next_field;
    /* The field being made: a shared one's index, GW_CROWD_MAX_FIELDS + a unit's, or GW_NO_JOB. */
    uint32_t job;
    uint32_t job_size, job_slices;
    gw_site job_end;
} gw_planner;

/* What lasts only for a step. Other units read it, so only steering writes it. It fills one line
 * of the cache. */
typedef struct gw_intent {
    uint64_t own_rank, rank;
    gw_flat velocity;
    gw_flat way; /* that it would walk */
    float speed, sidle;
    float reach;    /* how far it means to go on */
    uint32_t group; /* kept between steps, while the crowd is `grouped` */
    bool settled;   /* it has stopped for its order */
    bool returning;
    bool insists;   /* pushing has not got it past */
    bool busy;      /* it is walking, or waits at a refuge */
    bool astray;    /* it has been pushed off its place */
    bool retiring;  /* it is on its way to a refuge */
    bool all_round; /* it pushes in every direction */
    float priority; /* for avoidance */
    float left;
} gw_intent;

/* What avoidance does with a unit. */
typedef struct gw_passage {
    gw_flat from; /* where it was before */
    uint32_t contacts[GW_AVOID_CONTACTS];
} gw_passage;

/* What few units have in any step. It is apart, so that looking for those reads little memory. */
typedef struct gw_news {
    bool asks;     /* it may need a plan or a refuge */
    bool crosses;  /* it is on a link */
    uint8_t event; /* a state, or 0 */
} gw_news;

/* The units with one goal. It is kept at the index of the first. */
typedef struct gw_group {
    uint32_t members;
    float squares; /* the sum of their radii squared */
} gw_group;

/* What a unit makes of its contacts. */
typedef struct gw_company {
    uint64_t pusher; /* the rank that it passes on */
    gw_flat push;
    uint32_t served; /* that pusher, if the rank is its own */
    float sidle;
    uint32_t settled; /* a bit for each contact that it touches, of any group, that has stopped */
    bool any, any_ahead; /* in contact; and going before it */
    bool stirred;        /* by one that is busy */
    bool urged, overlaps, jostled;
    bool clashes;        /* its place, with that of one in contact */
    bool outdone;        /* by such a one, which is nearer to its own */
    bool touches_member; /* of its own group */
} gw_company;
#define GW_NO_COMPANY ((gw_company){.pusher = GW_NO_RANK, .served = GW_NO_AGENT})

struct gw_crowd {
    gw_allocator allocator;
    gw_crowd_desc desc; /* with the defaults filled in */
    gw_ground ground;
    uint32_t count, end, lowest_free;
    /* By index. An absent unit's position is NaN, so that avoidance passes over it. */
    gw_crowd_unit *units;
    gw_walker *walkers;
    gw_route *routes;     /* only on a map */
    gw_footing *footings; /* only on a mesh */
    gw_shared_field fields[GW_CROWD_MAX_FIELDS];
    gw_planner planner;

    /* None of the rest is saved. */
    float dt;
    gw_intent *intents;
    gw_passage *passages;
    gw_news *news;
    gw_group *groups;
    bool grouped;
    float *placed;   /* beside the groups: the part of `squares` that has a spot */
    uint32_t *table; /* twice the capacity: to hash goals, and to match units with places */
    gw_flat *places;
    gw_heap heap;
    gw_crowd_event *events;
    gw_crowd_crossing *crossings;
    float *heights; /* for avoidance, on a mesh */
    uint32_t event_count, crossing_count, searched;
};

/* The radius that a group needs, where it covers half of the ground. */
static inline float gw_room_of(const gw_group *group)
{
    return sqrtf(2 * group->squares);
}

static inline uint64_t gw_join(const uint32_t *halves)
{
    return (uint64_t)halves[1] << 32 | halves[0];
}

static inline void gw_split(uint32_t *halves, uint64_t whole)
{
    halves[0] = (uint32_t)whole;
    halves[1] = (uint32_t)(whole >> 32);
}

static inline uint64_t gw_rank_class(uint64_t rank)
{
    return rank >> GW_RANK_CLASS_SHIFT;
}

/* A rank as it passes to the next unit. It dies out, so that none can go round for ever. */
static inline uint64_t gw_passed_on(uint64_t rank)
{
    return (rank + 1) | (0 - (uint64_t)((rank & GW_RANK_DEPTH) == GW_RANK_DEPTH));
}

/* Ages the best push that it has had lately, if any. */
static inline void gw_hear_nothing(gw_walker *walker)
{
    const uint64_t heard[2] = {gw_join(walker->heard), gw_passed_on(gw_join(walker->heard))};
    gw_split(walker->heard, heard[walker->heard_for != 0]);
    walker->heard_for -= walker->heard_for != 0;
}

static inline bool gw_has_order(const gw_crowd_unit *unit)
{
    return unit->state >= GW_UNIT_MOVING;
}

static inline gw_stand gw_stand_of(const gw_crowd *crowd, uint32_t i)
{
    const gw_crowd_unit *unit = &crowd->units[i];
    const gw_flat at = flat_of(unit->position);
    if (crowd->ground.mesh)
        return (gw_stand){at, unit->height, unit->radius, 1, crowd->footings[i].polygon};
    return (gw_stand){at, 0, unit->radius, gw_grid_ground_size(&crowd->ground, unit->radius),
                      GW_NO_NODE};
}

static inline gw_site gw_asked_of(const gw_walker *walker)
{
    return (gw_site){walker->asked, walker->goal.height};
}

/* Whether it must finish what it is doing, whatever its order. */
static inline bool gw_is_committed(const gw_walker *walker)
{
    return walker->guide == GW_BY_ESCAPE || walker->guide == GW_BY_LEAP;
}

static inline gw_site gw_home_of(const gw_walker *walker)
{
    return walker->flags & GW_ASIDE ? walker->home : walker->place;
}

/* Whether it shares a room with its group, and so has no place of its own. */
static inline bool gw_gathers(const gw_crowd *crowd, uint32_t i)
{
    return crowd->groups[crowd->intents[i].group].members > 1 &&
           !(crowd->walkers[i].flags & GW_OWN_PLACE);
}

/* Whether it has stopped for its order, and goes back to its place when it can. */
static inline bool gw_has_stopped(const gw_crowd *crowd, uint32_t i)
{
    return crowd->units[i].state == GW_UNIT_ARRIVED || crowd->walkers[i].flags & GW_SHORT;
}

/* Sets a unit out for its place, with no plan yet. */
static inline void gw_set_out(const gw_crowd *crowd, gw_walker *walker)
{
    walker->flags =
        (walker->flags & ~(uint32_t)(GW_NEAR | GW_FAR | GW_QUEUED | GW_EASING | GW_BLOCKED)) |
        GW_WALKING | GW_REBASE | (crowd->desc.map ? GW_REPLAN : 0);
    if (!gw_is_committed(walker)) {
        walker->guide = crowd->desc.map ? GW_BY_GUESS : GW_BY_SIGHT;
        walker->aim = walker->place.at;
    }
    walker->beyond = walker->stuck = walker->stalled = walker->meek = 0;
    walker->record = FLT_MAX;
    walker->stalls = 0;
}

static inline void gw_lose_way(gw_walker *walker)
{
    if (!(walker->flags & GW_QUEUED))
        walker->flags |= GW_REPLAN;
}

static inline void gw_announce(gw_crowd *crowd, uint32_t i, uint32_t state)
{
    if (crowd->units[i].state != state)
        crowd->news[i].event = state == GW_UNIT_MOVING ? 0 : (uint8_t)state;
    crowd->units[i].state = state;
    crowd->walkers[i].flags &= ~(uint32_t)GW_SHORT;
}

/* crowd.c */
gw_status gw_crowd_reserve(gw_context *context, gw_crowd *crowd);
gw_status gw_crowd_check_unit(const gw_crowd *crowd, const gw_crowd_unit *unit, gw_message *why);
void gw_crowd_clear_unit(gw_crowd *crowd, uint32_t i);

/* These run in the standard float mode. */
void gw_crowd_plan(gw_context *context, gw_crowd *crowd);
/* Their data is a pointer to the crowd's pointer. */
gw_task_fn gw_crowd_steer, gw_crowd_tread, gw_crowd_react;

/* Does again the work on fields that a saved state leaves out, or a mesh's new numbers undo. */
void gw_crowd_redo_fields(gw_context *context, gw_crowd *crowd);

/* crowd_footing.c. On a mesh, these find the polygon of one unit afresh, and of all by name. */
void gw_crowd_find_foot(const gw_crowd *crowd, uint32_t i);
void gw_crowd_recall_feet(gw_crowd *crowd);
void gw_crowd_look_at_walls(const void *data, const gw_avoid_body *body, float look,
                            avoid_walls *walls);

/* One that is held up on its way back on to a mesh tries another way. */
void gw_crowd_mind_escape(const gw_crowd *crowd, uint32_t i);

/* Whether one that is on the link has long been unable to land. */
bool gw_crowd_link_is_full(const gw_crowd *crowd, const gw_leap *leap);

/* A unit takes its route's link. In each step it then shows its body to avoidance in place of
 * itself, if that is down, and after reacting it crosses, which puts it back. Showing tells whether
 * avoidance may move the body. */
void gw_crowd_take_link(const gw_crowd *crowd, uint32_t i);
bool gw_crowd_show_body(const gw_crowd *crowd, uint32_t i);
void gw_crowd_cross(gw_crowd *crowd, uint32_t i, bool moves);
void gw_crowd_list_crossing(gw_crowd *crowd, uint32_t i);

/* crowd_contacts.c. For a unit that has contacts. It also keeps the walker's `heard`. */
void gw_crowd_look_round(const gw_crowd *crowd, uint32_t i, gw_company *found);

/* crowd_aside.c. The first is part of reacting: `pusher` is a contact that pushes the unit on its
 * own account, or GW_NO_AGENT. The second is part of planning. */
void gw_crowd_mind_the_way(gw_crowd *crowd, uint32_t i, uint32_t pusher);
void gw_crowd_step_aside(gw_crowd *crowd, uint32_t i);

/* crowd_detour.c. Turns a new plan, by route or by sight, into a route round the unit that blocks
 * it. False if it has not: none does, or no way was found within `*budget`, which it lowers. */
bool gw_crowd_plan_detour(gw_crowd *crowd, uint32_t i, uint32_t *budget);

/* Leaves in `places` the place of each of the units, from the goal. */
void gw_crowd_form_up(gw_crowd *crowd, const uint32_t *indices, uint32_t count,
                      const gw_order *order);

#endif
