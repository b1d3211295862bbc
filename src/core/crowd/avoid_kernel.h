/* A step of avoidance, an agent to a lane. For each that is not deep in a pile
 * (avoid_pile_kernel.h), a loop calls, in this order:
 *
 *   avoid_begin
 *   avoid_clear_nearest
 *   avoid_consider   for each agent in the bins around, by row, column and index
 *   avoid_add_wall   for each wall, and avoid_leave_wall
 *   avoid_want
 *   avoid_touch      for each of the nearest that is close
 *   avoid_make_room
 *   avoid_meet       for each of the nearest, with its avoid_edge_of
 *   avoid_choose
 *   avoid_find_cut   for each agent around, and then avoid_cut: while any lane is crushed
 *   avoid_guard      for each that is close or, if any lane is crushed, for each agent around
 *   avoid_finish
 *
 * A lane that has no use for a half-plane holds one that allows everything, and so changes no bit.
 */
#ifndef GW_CORE_CROWD_AVOID_KERNEL_H
#define GW_CORE_CROWD_AVOID_KERNEL_H

#include "core/crowd/avoid_cone_kernel.h"

#define AVOID_FAR 0x1p100F
#define AVOID_PRESSED 0.03125F /* of two radii: a gap to which only one that is parting closes */
#define AVOID_ROOM 0.25F       /* likewise: that which is then made for it */
/* Of its way out: the velocity that such a one shows even if it cannot move. */
#define AVOID_LEAN 0x1p-40F
/* Ranks keep their first 20 bits, which leaves a loop room to pack a number beside them. */
#define AVOID_RANK_BITS 0xFFFFF000U

typedef struct avoid_agent {
    /* The loop sets these. */
    avoid_body body;
    lane preferred[2], speed, acceleration;

    lane sight, rounding, slack;
    lane seen, close; /* ranks. Below the second, the guard or a contact may need a neighbour */
    lane ranks[AVOID_NEIGHBOURS];      /* of the nearest, in order; `seen` or more past the last */
    lane_int places[AVOID_NEIGHBOURS]; /* the loop's numbers for them */
    lane apart[2], depth;              /* the way out of what it overlaps, and how far */
    lane_mask hindered;                /* ORCA does not allow what it wants */
    lane_mask crushed;                 /* the guard may need more than the nearest */
    avoid_plane planes[AVOID_WALLS + 2 * AVOID_NEIGHBOURS + AVOID_CUTS];
    uint32_t count, hard; /* the first `hard` planes are the guard's, and are never relaxed */
    lane wanted[2], veered[2], velocity[2];
    avoid_plane cut;
    lane excess; /* by which the velocity breaks `cut` */
    lane share;
} avoid_agent;

/* Another agent, as this one finds it. */
typedef struct avoid_pair {
    lane x, y; /* the direction to it; 0 if they are at one point */
    lane gap;
} avoid_pair;

/* What a loop knows of all agents. It saves time, and changes no bit. */
enum {
    AVOID_ANY,
    AVOID_ONE_SIZE,
    AVOID_ONE_KIND /* and on one layer */
};

GW_INLINE lane_mask avoid_ignores(const avoid_body *self, const avoid_body *other)
{
    return mask_or(avoid_same(self->layers & other->layers, lane_bits(lane_of(0))),
                   avoid_same(self->index, other->index));
}

GW_INLINE avoid_pair avoid_pair_with(const avoid_agent *agent, const avoid_body *other)
{
    const avoid_body *self = &agent->body;
    const lane x = other->x - self->x;
    const lane y = other->y - self->y;
    const lane distance = avoid_length(x, y);
    avoid_pair pair;
    pair.gap = distance - (self->radius + other->radius);
    /* Any nearer, and the squares above have lost their precision. */
    const lane_mask distinct = lane_less(lane_of((real)1e-15), distance);
    const lane inverse = lane_select(distinct, lane_of(1) / distance, lane_of(0));
    pair.x = x * inverse;
    pair.y = y * inverse;
    return pair;
}

/* Ranks rise with the gap. They are the squared distance, less that at which they touch, of two
 * agents of this size with this gap; so those that are of one size need no root. */
GW_INLINE lane avoid_rank_of(const avoid_body *self, lane gap)
{
    return gap * (lane_abs(gap) + self->radius * (real)4);
}

GW_INLINE lane_mask avoid_is_idle(const avoid_agent *agent)
{
    return lane_equal(lane_abs(agent->preferred[0]) + lane_abs(agent->preferred[1]), lane_of(0));
}

GW_INLINE void avoid_begin(const avoid_rules *rules, avoid_agent *agent)
{
    const avoid_body *self = &agent->body;
    agent->sight = avoid_sight(rules, self->radius, agent->speed);
    agent->slack = agent->speed * AVOID_SLACK;
    agent->rounding = (lane_abs(self->x) + lane_abs(self->y) + self->radius) * AVOID_ROUNDING +
                      agent->slack * (2 * rules->dt);
    const lane close =
        avoid_contact_gap(rules, self->radius, agent->speed) + agent->rounding * (real)2;
    agent->seen = avoid_rank_of(self, agent->sight);
    agent->close = avoid_rank_of(self, lane_min(agent->sight, close));
    if (!rules->stand_firm) /* the room that it makes grows with the other's radius */
        agent->close = lane_select(avoid_is_idle(agent), agent->seen, agent->close);
    agent->apart[0] = agent->apart[1] = agent->depth = agent->excess = lane_of(0);
    agent->cut.x = agent->cut.y = agent->cut.limit = lane_of(0);
    agent->hindered = agent->crushed = lane_less(lane_of(0), lane_of(0));
    agent->count = agent->hard = 0;
    agent->share = lane_of(1);
}

GW_INLINE lane_int avoid_select_bits(lane_mask which, lane_int yes, lane_int no)
{
    return lane_bits(lane_select(which, lane_from_bits(yes), lane_from_bits(no)));
}

/* All that overlap are equal. */
GW_INLINE lane avoid_rank(const avoid_body *self, const avoid_body *other, int known)
{
    const lane x = other->x - self->x;
    const lane y = other->y - self->y;
    lane rank = avoid_dot(x, y, x, y) - self->radius * self->radius * (real)4;
    if (known == AVOID_ANY)
        rank =
            lane_select(lane_equal(self->radius, other->radius), rank,
                        avoid_rank_of(self, avoid_length(x, y) - (self->radius + other->radius)));
    const lane_mask ignored = known == AVOID_ONE_KIND ? avoid_same(self->index, other->index)
                                                      : avoid_ignores(self, other);
    const lane least = avoid_only_if(ignored, lane_of(AVOID_FAR));
    return lane_from_bits(lane_bits(avoid_raise(least, rank)) & AVOID_RANK_BITS);
}

/* Comes before the first avoid_consider. */
GW_INLINE void avoid_clear_nearest(const avoid_rules *rules, avoid_agent *agent)
{
    for (uint32_t k = 0; k < rules->neighbours; k++) {
        agent->ranks[k] = agent->seen;
        agent->places[k] = lane_bits(lane_of(0));
    }
}

/* Keeps the nearest by rank. Of equals, the first stays ahead. */
GW_INLINE void avoid_consider(const avoid_rules *rules, avoid_agent *agent, const avoid_body *other,
                              lane_int place)
{
    const lane rank = avoid_rank(&agent->body, other, AVOID_ANY);
    uint32_t k = rules->neighbours - 1;
    lane_mask ahead = lane_less(rank, agent->ranks[k]);
    if (!mask_bits(ahead))
        return;
    for (; k > 0; k--) {
        const lane_mask further = lane_less(rank, agent->ranks[k - 1]);
        agent->ranks[k] = lane_min(agent->ranks[k], lane_max(agent->ranks[k - 1], rank));
        agent->places[k] = avoid_select_bits(further, agent->places[k - 1],
                                             avoid_select_bits(ahead, place, agent->places[k]));
        ahead = further;
    }
    agent->ranks[0] = lane_min(agent->ranks[0], rank);
    agent->places[0] = avoid_select_bits(ahead, place, agent->places[0]);
}

GW_INLINE lane_mask avoid_has_neighbour(const avoid_agent *agent, uint32_t k)
{
    return lane_less(agent->ranks[k], agent->seen);
}

GW_INLINE lane_mask avoid_is_close(const avoid_agent *agent, uint32_t k)
{
    return lane_less(agent->ranks[k], agent->close);
}

/* The direction must be finite in every lane. */
GW_INLINE void avoid_add_plane(avoid_agent *agent, lane_mask which, lane x, lane y, lane limit)
{
    which = mask_and(which, lane_less(limit, agent->speed));
#ifndef GW_VECTOR_BYTES /* nearly always some lane wants it, and the test is slow to come */
    if (!mask_bits(which))
        return;
#endif
    avoid_plane *plane = &agent->planes[agent->count++];
    plane->x = x;
    plane->y = y;
    plane->limit = lane_select(which, limit, lane_of(AVOID_FAR));
}

/* Notes something that it is `depth` into, in the direction (x, y). */
GW_INLINE void avoid_note_overlap(avoid_agent *agent, lane_mask which, lane x, lane y, lane depth)
{
    agent->apart[0] = lane_select(which, agent->apart[0] - x * depth, agent->apart[0]);
    agent->apart[1] = lane_select(which, agent->apart[1] - y * depth, agent->apart[1]);
    agent->depth = lane_select(which, lane_max(agent->depth, depth), agent->depth);
}

/* A lane with no wall has a gap of AVOID_FAR. */
GW_INLINE void avoid_add_wall(const avoid_rules *rules, avoid_agent *agent, lane x, lane y,
                              lane gap)
{
    avoid_add_plane(agent, lane_less(gap, lane_of(AVOID_FAR)), x, y,
                    lane_max(gap, lane_of(0)) * rules->per_wall_horizon);
    avoid_note_overlap(agent, lane_less(gap, agent->rounding * (real)-2), x, y, lane_of(0) - gap);
    agent->hard = agent->count;
}

GW_INLINE void avoid_leave_wall(avoid_agent *agent, lane_mask buried, lane x, lane y)
{
    agent->preferred[0] = lane_select(buried, x * agent->speed, agent->preferred[0]);
    agent->preferred[1] = lane_select(buried, y * agent->speed, agent->preferred[1]);
}

/* The speed at which the guard lets it approach, with `roundings` kept in hand. */
GW_INLINE lane avoid_room(const avoid_rules *rules, const avoid_agent *agent, lane gap,
                          real roundings)
{
    return lane_max(gap - agent->rounding * roundings, lane_of(0)) * (rules->per_dt * (real)0.5);
}

/* Adds the guard's half-plane for neighbour k, a little inside the guard's own, so that the agent
 * slides where the guard would stop it. */
GW_INLINE void avoid_touch(const avoid_rules *rules, avoid_agent *agent, uint32_t k,
                           const avoid_pair *pair)
{
    const lane_mask there = avoid_is_close(agent, k);
    const lane room = avoid_room(rules, agent, pair->gap, 2);
    avoid_add_plane(agent, there, pair->x, pair->y, room);
    agent->hard = agent->count;
    if (k == rules->neighbours - 1) /* with a margin for the ranks' lost bits */
        agent->crushed = mask_and(there, lane_less(room, agent->speed * (real)1.01));

    const lane_mask inside = mask_and(there, lane_less(pair->gap, lane_of(0)));
    if (!GW_UNLIKELY(mask_bits(inside)))
        return;
    /* Agents at one point leave it in directions that Roberts's R2 sequence spreads by index.
     * The point's bits shift the sequence, so two that draw one direction do not draw it again. */
    const lane_int draw =
        agent->body.index + lane_bits(agent->body.x) + lane_bits(agent->body.y) + 1U;
    const lane_mask same = lane_equal(lane_abs(pair->x) + lane_abs(pair->y), lane_of(0));
    const lane x = lane_from_int(draw * 0xC13FA9A9U) * (real)0x1p-31;
    const lane y = lane_from_int(draw * 0x91E10DA5U) * (real)0x1p-31;
    avoid_note_overlap(agent, inside, lane_select(same, x, pair->x), lane_select(same, y, pair->y),
                       agent->rounding * (real)2 - pair->gap);
}

/* One that prefers to stand parts from a neighbour that presses on it, and so presses on the next.
 * Otherwise the first to leave a pile would wall the rest in. */
GW_INLINE void avoid_make_room(const avoid_rules *rules, avoid_agent *agent, uint32_t count,
                               const avoid_body *others, const avoid_pair *pairs)
{
    const avoid_body *self = &agent->body;
    const lane_mask idle = avoid_is_idle(agent);
    for (uint32_t k = 0; k < count && !rules->stand_firm && mask_bits(idle); k++) {
        const avoid_pair *pair = &pairs[k];
        const lane width = self->radius + others[k].radius;
        const lane_mask yields =
            lane_less(avoid_dot(pair->x, pair->y, self->vx, self->vy), lane_of(0));
        const lane room = width * lane_select(yields, lane_of(AVOID_ROOM), lane_of(AVOID_PRESSED));
        const lane_mask pressed = mask_and(
            mask_and(avoid_is_close(agent, k),
                     lane_less(pair->gap, room + agent->rounding * (real)2)),
            lane_less(avoid_dot(pair->x, pair->y, others[k].vx, others[k].vy), lane_of(0)));
        avoid_note_overlap(agent, mask_and(idle, pressed), pair->x, pair->y, width * AVOID_ROOM);
    }
}

GW_INLINE void avoid_bound(lane *vector, lane most)
{
    const lane length = avoid_length(vector[0], vector[1]);
    const lane_mask over = lane_less(most, length);
    const lane scale = lane_select(over, most / lane_select(over, length, lane_of(1)), lane_of(1));
    vector[0] *= scale;
    vector[1] *= scale;
}

/* One that another hinders will bear to its right, and more as it makes less way. */
GW_INLINE void avoid_want(const avoid_rules *rules, avoid_agent *agent)
{
    lane *wanted = agent->wanted;
    wanted[0] = agent->preferred[0];
    wanted[1] = agent->preferred[1];
    avoid_bound(wanted, agent->speed);
    const lane squared = avoid_dot(wanted[0], wanted[1], wanted[0], wanted[1]);
    const lane made = avoid_dot(wanted[0], wanted[1], agent->body.vx, agent->body.vy) /
                      lane_max(squared, lane_of((real)1e-20));
    const lane turn =
        (lane_of((real)0.5) - lane_clamp(made, 0, 1) * (real)0.45) * rules->keep_right;
    const lane cosine = lane_of(1) / lane_sqrt(lane_of(1) + turn * turn);
    agent->veered[0] = (wanted[0] + wanted[1] * turn) * cosine;
    agent->veered[1] = (wanted[1] - wanted[0] * turn) * cosine;
}

/* Adds ORCA's half-plane for neighbour k. */
GW_INLINE void avoid_meet(const avoid_rules *rules, avoid_agent *agent, uint32_t k,
                          const avoid_body *other, const avoid_edge *edge)
{
    const avoid_body *self = &agent->body;
    /* One that is parting heeds only the guard. */
    const lane_mask there =
        mask_and(avoid_has_neighbour(agent, k), lane_equal(agent->depth, lane_of(0)));
    const avoid_plane plane = avoid_plane_on(rules, self, other, edge);
    const lane approach = avoid_dot(plane.x, plane.y, agent->wanted[0], agent->wanted[1]);
    const lane_mask broken = lane_less(plane.limit, approach - agent->slack * (real)0.25);
    agent->hindered = mask_or(agent->hindered, mask_and(there, broken));
    avoid_add_plane(agent, there, plane.x, plane.y, plane.limit);
}

GW_INLINE lane_mask avoid_solve(avoid_agent *agent, lane_mask which)
{
    return avoid_nearest_allowed(agent->planes, agent->count, agent->speed, agent->wanted, which,
                                 agent->velocity);
}

/* One that overlaps anything wants, before all else, to be out within the step. */
GW_INLINE void avoid_part(const avoid_rules *rules, avoid_agent *agent)
{
    if (!GW_UNLIKELY(mask_bits(lane_less(lane_of(0), agent->depth))))
        return;
    const lane length = avoid_length(agent->apart[0], agent->apart[1]);
    const lane_mask inside = lane_less(lane_of((real)1e-15), length);
    const lane x = agent->apart[0] / lane_select(inside, length, lane_of(1));
    const lane y = agent->apart[1] / lane_select(inside, length, lane_of(1));
    const lane needed = lane_min(lane_min(agent->depth, length) * rules->per_dt, agent->speed);
    const lane more =
        lane_max(needed - avoid_dot(x, y, agent->wanted[0], agent->wanted[1]), lane_of(0));
    lane parting[2] = {agent->wanted[0] + x * more, agent->wanted[1] + y * more};
    avoid_bound(parting, agent->speed);
    agent->wanted[0] = lane_select(inside, parting[0], agent->wanted[0]);
    agent->wanted[1] = lane_select(inside, parting[1], agent->wanted[1]);
}

GW_INLINE void avoid_choose(const avoid_rules *rules, avoid_agent *agent)
{
    for (int axis = 0; axis < 2; axis++)
        agent->velocity[axis] = agent->wanted[axis] =
            lane_select(agent->hindered, agent->veered[axis], agent->wanted[axis]);
    avoid_part(rules, agent);
    const lane_mask failed = avoid_solve(agent, lane_equal(lane_of(0), lane_of(0)));
    /* Where ORCA leaves no velocity, its half-planes give way until each allows standing still. */
    if (mask_bits(failed)) {
        for (uint32_t i = agent->hard; i < agent->count; i++)
            agent->planes[i].limit = lane_max(agent->planes[i].limit, lane_of(0));
        avoid_solve(agent, failed);
    }
    agent->count = agent->hard;

    agent->wanted[0] = agent->velocity[0];
    agent->wanted[1] = agent->velocity[1];
    const lane most = agent->acceleration * rules->dt;
    lane_mask limited = lane_less(lane_of(0), most);
    if (!mask_bits(limited))
        return;
    lane change[2] = {agent->velocity[0] - agent->body.vx, agent->velocity[1] - agent->body.vy};
    limited = mask_and(limited, lane_less(most, avoid_length(change[0], change[1])));
    avoid_bound(change, most);
    lane gradual[2] = {agent->body.vx + change[0], agent->body.vy + change[1]};
    avoid_bound(gradual, agent->speed);
    agent->wanted[0] = lane_select(limited, gradual[0], agent->wanted[0]);
    agent->wanted[1] = lane_select(limited, gradual[1], agent->wanted[1]);
    avoid_solve(agent, limited);
}

/* The lanes whose guard must heed any candidate that they see, and do see this one. */
GW_INLINE lane_mask avoid_is_crushed_by(const avoid_agent *agent, const avoid_body *other,
                                        const avoid_pair *pair)
{
    return mask_and_not(mask_and(agent->crushed, lane_less(pair->gap, agent->sight)),
                        avoid_ignores(&agent->body, other));
}

/* Looks for the half-plane of the guard that the velocity breaks most. */
GW_INLINE void avoid_find_cut(const avoid_rules *rules, avoid_agent *agent, lane_mask which,
                              const avoid_pair *pair)
{
    const lane room = avoid_room(rules, agent, pair->gap, 2);
    const lane excess =
        avoid_dot(pair->x, pair->y, agent->velocity[0], agent->velocity[1]) - room - agent->slack;
    const lane_mask worse = mask_and(which, lane_less(agent->excess, excess));
    agent->excess = lane_select(worse, excess, agent->excess);
    agent->cut.x = lane_select(worse, pair->x, agent->cut.x);
    agent->cut.y = lane_select(worse, pair->y, agent->cut.y);
    agent->cut.limit = lane_select(worse, room, agent->cut.limit);
}

/* Slides along it, up to AVOID_CUTS times. Returns whether any lane had one. */
GW_INLINE uint32_t avoid_cut(avoid_agent *agent)
{
    const lane_mask found = lane_less(lane_of(0), agent->excess);
    avoid_add_plane(agent, found, agent->cut.x, agent->cut.y, agent->cut.limit);
    avoid_solve(agent, found);
    agent->excess = lane_of(0);
    return mask_bits(found);
}

GW_INLINE void avoid_guard(const avoid_rules *rules, avoid_agent *agent, lane_mask which,
                           const avoid_pair *pair)
{
    const lane approach = avoid_dot(pair->x, pair->y, agent->velocity[0], agent->velocity[1]);
    agent->share = avoid_shorten(agent->share, lane_select(which, approach, lane_of(0)),
                                 avoid_room(rules, agent, pair->gap, 1), agent->slack);
}

GW_INLINE void avoid_guard_wall(const avoid_rules *rules, avoid_agent *agent, lane x, lane y,
                                lane gap)
{
    agent->share =
        avoid_shorten(agent->share, avoid_dot(x, y, agent->velocity[0], agent->velocity[1]),
                      lane_max(gap, lane_of(0)) * rules->per_dt, agent->slack);
}

/* Leaves the results in the body. */
GW_INLINE void avoid_finish(const avoid_rules *rules, avoid_agent *agent)
{
    avoid_body *self = &agent->body;
    lane v[2] = {agent->velocity[0] * agent->share, agent->velocity[1] * agent->share};
    avoid_bound(v, agent->speed);
    const lane_mask leans = lane_less(lane_of(0), lane_min(agent->depth, agent->speed));
    if (GW_UNLIKELY(mask_bits(leans)) && !rules->stand_firm) {
        v[0] = lane_select(leans, v[0] + agent->apart[0] * AVOID_LEAN, v[0]);
        v[1] = lane_select(leans, v[1] + agent->apart[1] * AVOID_LEAN, v[1]);
    }
    self->vx = lane_flush(v[0]);
    self->vy = lane_flush(v[1]);
    self->x = lane_flush(self->x + self->vx * rules->moving);
    self->y = lane_flush(self->y + self->vy * rules->moving);
}

#endif
