/* The half-plane that one agent leaves another in optimal reciprocal collision avoidance (van den
 * Berg, Guy, Lin and Manocha 2011). */
#ifndef GW_CORE_CROWD_AVOID_CONE_KERNEL_H
#define GW_CORE_CROWD_AVOID_CONE_KERNEL_H

#include "core/crowd/avoid_solve_kernel.h"

#define AVOID_MARGIN 1.0625F /* agents steer as if so much wider, to pass without the guard */

/* What agents see of each other. */
typedef struct avoid_body {
    lane x, y, vx, vy, radius;
    lane priority; /* below 0 if it is immovable */
    lane_int layers, index;
} avoid_body;

/* The relative velocities that collide within the horizon are a cone with a round tip. This is its
 * edge that is nearest to the present one: the tip, or a leg. Within the margin the cone is a
 * half-plane, so the margin never pushes, and a crowd at rest stays so. */
typedef struct avoid_edge {
    lane_mask round, leg;
    lane x, y;           /* to the tip's middle if it is round, and otherwise to the other agent */
    lane inverse;        /* of that length squared */
    lane root;           /* that length, or the leg's */
    lane side;           /* 1 for the left leg, -1 for the right, and otherwise 0 */
    lane radius, vx, vy; /* of both with the margin; and the relative velocity */
} avoid_edge;

/* The case is chosen from squares, and then takes one root. All is finite, even in a lane that has
 * no use for it. */
GW_INLINE void avoid_edge_of(const avoid_rules *rules, const avoid_body *self,
                             const avoid_body *other, avoid_edge *edge)
{
    const lane px = other->x - self->x;
    const lane py = other->y - self->y;
    const lane vx = self->vx - other->vx;
    const lane vy = self->vy - other->vy;
    const lane tx = px * rules->per_horizon - vx;
    const lane ty = py * rules->per_horizon - vy;
    const lane radius = (self->radius + other->radius) * AVOID_MARGIN;
    const lane rr = radius * radius;
    const lane pp = avoid_dot(px, py, px, py) + (real)1e-30;
    const lane tt = avoid_dot(tx, ty, tx, ty) + (real)1e-30;
    const lane tp = avoid_dot(tx, ty, px, py);
    const lane_mask round = lane_less(rr * tt, tp * lane_abs(tp));
    const lane_mask leg = mask_and_not(lane_less(rr, pp), round);
    const lane squared = lane_select(round, tt, pp);
    edge->round = round;
    edge->leg = leg;
    edge->x = lane_select(round, tx, px);
    edge->y = lane_select(round, ty, py);
    edge->side =
        avoid_only_if(leg, lane_select(lane_less(py * vx, px * vy), lane_of(1), lane_of(-1)));
    edge->radius = radius;
    edge->vx = vx;
    edge->vy = vy;
    edge->root = lane_sqrt(squared - avoid_only_if(leg, rr));
    edge->inverse = lane_of(1) / squared;
}

/* The part of a swerve that is the agent's, or of any room to spare. The higher priority swerves
 * less, and has more of the room. */
GW_INLINE lane avoid_share(const avoid_body *self, const avoid_body *other, lane spare)
{
    if (!mask_bits(lane_less(lane_of(0), lane_abs(self->priority - other->priority))))
        return lane_of((real)0.5);
    const lane both = self->priority + other->priority;
    const lane part = lane_select(lane_less(spare, lane_of(0)), other->priority, self->priority) /
                      lane_max(both, lane_of((real)1e-15));
    const lane shared =
        lane_select(lane_less(both, lane_of((real)1e-15)), lane_of((real)0.5), part);
    return lane_select(lane_less(other->priority, lane_min(self->priority, lane_of(0))), lane_of(1),
                       shared);
}

/* `spare` is how far outside the cone they are. */
GW_INLINE avoid_plane avoid_plane_on(const avoid_rules *rules, const avoid_body *self,
                                     const avoid_body *other, const avoid_edge *edge)
{
    const lane along = lane_select(edge->leg, edge->radius, edge->root) * edge->inverse;
    const lane across = edge->root * edge->inverse * edge->side;
    const lane x = edge->x * along + edge->y * across;
    const lane y = edge->y * along - edge->x * across;
    const lane spare = lane_select(edge->round, edge->root - edge->radius * rules->per_horizon,
                                   lane_of(0) - avoid_dot(x, y, edge->vx, edge->vy));
    const lane limit =
        avoid_dot(x, y, self->vx, self->vy) + avoid_share(self, other, spare) * spare;
    const avoid_plane plane = {x, y, limit};
    return plane;
}

#endif
