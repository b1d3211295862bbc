/* Steers a group of agents at a time. */
#include "core/crowd/avoid_group.h"
#include "core/map/map.h"

#include <math.h>

/* The bodies, as one of them finds them: those on other floors are on no layer. */
typedef struct avoid_sorted {
    const gw_avoid_job *job;
    uint32_t own;
} avoid_sorted;

GW_INLINE gw_avoid_body avoid_body_at(avoid_sorted sorted, uint32_t place)
{
    const gw_avoid_job *job = sorted.job;
    gw_avoid_body body = job->bodies[place];
    if (job->heights && !(fabsf(job->heights[place] - job->heights[sorted.own]) < job->headroom))
        body.layers = 0;
    return body;
}

#include "core/crowd/avoid_pile_kernel.h"

/* Where an agent's new position and velocity wait for gw_points_return. */
GW_INLINE float *staged_at(const gw_avoid_job *job, size_t place)
{
    return &job->bins.staged[4 * (size_t)job->bins.sources[place]];
}

/* For the next group. The caller's order is not the sorted one, so in a large crowd each of these
 * misses the cache. */
GW_INLINE void fetch_ahead(const gw_avoid_job *job, size_t first)
{
    const gw_vector_view view = job->agents->contacts;
    GW_PREFETCH(&job->bins.tags[job->bins.sources[first]]);
    GW_PREFETCH(&job->bins.tags[job->bins.sources[first + LANES - 1]]);
    for (size_t place = first; place < first + LANES; place++) {
        GW_PREFETCH(staged_at(job, place));
        if (view.data) {
            const char *contacts = (char *)view.data + job->bodies[place].index * view.stride;
            GW_PREFETCH(contacts);
            GW_PREFETCH(contacts + (GW_AVOID_CONTACTS - 1) * view.element_stride);
        }
    }
}

GW_INLINE void load(const gw_avoid_job *job, group *ours)
{
    avoid_agent *agent = &ours->agent;
    float *rows[LANES];
    GW_UNROLL
    for (size_t k = 0; k < LANES; k++)
        rows[k] = gw_avoid_wish_at(job, ours->places[k]);
    lane wish[4];
    lane_load_rows(rows, 0, wish);
    agent->preferred[0] = wish[0];
    agent->preferred[1] = wish[1];
    agent->speed = wish[2];
    agent->acceleration = wish[3];
    GW_UNROLL
    for (size_t k = 0; k < LANES; k++)
        rows[k] = &job->bodies[ours->places[k]].x;
    gather_bodies(rows, &agent->body);
    if (mask_bits(avoid_same(agent->body.layers, word_in_all(0))) ==
        ALL_LANES) /* they meet nobody */
        ours->ranges_end = ours->ranges;
    for (size_t k = 0; job->heights && k < LANES; k++)
        LANE_SET(ours->height, k, job->heights[ours->places[k]]);
    avoid_begin(&job->rules, agent);
}

/* Adds the half-planes of the nearest: the guard's, and then ORCA's. */
GW_INLINE void meet_nearest(const avoid_rules *rules, group *ours)
{
    avoid_agent *agent = &ours->agent;
    uint32_t k = 0;
    for (; k < ours->other_count && mask_bits(avoid_is_close(agent, k)); k++) {
        ours->pairs[k] = avoid_pair_with(agent, &ours->others[k]);
        avoid_touch(rules, agent, k, &ours->pairs[k]);
    }
    ours->close_count = k;
    avoid_make_room(rules, agent, ours->close_count, ours->others, ours->pairs);
    for (k = 0; k < ours->other_count; k++)
        avoid_meet(rules, agent, k, &ours->others[k], &ours->edges[k]);
}

GW_INLINE void look_at_walls(const gw_avoid_job *job, const group *ours, size_t k,
                             avoid_walls *walls)
{
    gw_avoid_look_at_walls(&job->ground, &job->bodies[ours->places[k]],
                           LANE(ours->agent.speed, k) * job->rules.wall_horizon, walls);
}

/* The lanes that surely have no wall in reach, as avoid_is_in_the_open would find with less margin.
 */
GW_INLINE uint32_t in_the_open(const gw_avoid_job *job, const avoid_agent *agent)
{
    const avoid_lattice *grid = &job->ground.grid;
    if (!grid->sides[0] || job->params->segment_count)
        return 0;
    const lane at[2] = {agent->body.x - grid->origin[0], agent->body.y - grid->origin[1]};
    lane reach = agent->body.radius + agent->speed * job->rules.wall_horizon;
    reach += (lane_abs(agent->body.x) + lane_abs(agent->body.y) + lane_abs(at[0]) +
              lane_abs(at[1]) + reach) *
             (8 * AVOID_ROUNDING);
    uint32_t open = ALL_LANES;
    uint32_t cells[2][2][LANES];
    for (int axis = 0; axis < 2; axis++) {
        const lane low = (at[axis] - reach) * grid->per_cell;
        const lane high = (at[axis] + reach) * grid->per_cell;
        const real last = (real)(grid->sides[axis] - 1);
        const lane_int ends[2] = {lane_to_int(lane_clamp(low, 0, last)),
                                  lane_to_int(lane_clamp(high, 0, last))};
        open &= mask_bits(lane_at_most(lane_of(0), low)) &
                mask_bits(lane_less(high, lane_of(last))) &
                mask_bits(lane_less(lane_from_int(ends[1] - ends[0]), lane_of(2)));
        const uint32_t pitch = axis ? (uint32_t)grid->sides[0] : 1;
        const lane_int offsets[2] = {ends[0] * pitch, ends[1] * pitch};
        memcpy(cells[axis], offsets, sizeof offsets);
    }
    for (size_t k = 0; k < LANES; k++) {
        uint32_t all = 1;
        GW_UNROLL
        for (int corner = 0; corner < 4; corner++)
            all &= gw_grid_is_open(job->ground.cells,
                                   cells[0][corner & 1][k] + cells[1][corner >> 1][k]);
        open &= ~((all ^ 1) << k);
    }
    return open;
}

GW_INLINE void find_walls(const gw_avoid_job *job, group *ours)
{
    real exits[3][LANES] = {{0}};
    for (uint32_t left = first_lanes(ours->count) & ~in_the_open(job, &ours->agent); left;
         left &= left - 1) {
        const uint32_t k = gw_lowest_bit(left);
        avoid_walls walls;
        walls.count = walls.more = walls.buried = walls.guarding = 0;
        if (LANE(ours->agent.speed, k) > 0)
            look_at_walls(job, ours, k, &walls);
        for (; ours->wall_count < walls.count; ours->wall_count++)
            for (size_t part = 0; part < 3; part++)
                lane_store(ours->walls[ours->wall_count][part], lane_of(part < 2 ? 0 : AVOID_FAR));
        for (uint32_t w = 0; w < walls.count; w++) {
            ours->walls[w][0][k] = walls.x[w];
            ours->walls[w][1][k] = walls.y[w];
            ours->walls[w][2][k] = walls.gap[w];
        }
        ours->more_walls |= walls.more << k;
        if (walls.buried) {
            exits[0][k] = walls.exit[0];
            exits[1][k] = walls.exit[1];
            exits[2][k] = 1;
        }
    }
    for (uint32_t w = 0; w < ours->wall_count; w++)
        avoid_add_wall(&job->rules, &ours->agent, lane_load(ours->walls[w][0]),
                       lane_load(ours->walls[w][1]), lane_load(ours->walls[w][2]));
    avoid_leave_wall(&ours->agent, lane_less(lane_of(0), lane_load(exits[2])), lane_load(exits[0]),
                     lane_load(exits[1]));
}

/* Goes through every candidate again: to slide along the worst, or at last to guard. */
static GW_NOINLINE void look_again(const gw_avoid_job *job, group *ours, bool guarding)
{
    avoid_agent *agent = &ours->agent;
    for (const gw_cell_range *range = ours->ranges; range < ours->ranges_end; range++) {
        for (uint32_t place = range->first; place < range->end; place++) {
            const avoid_body other = candidate_at(job, ours, place);
            const avoid_pair pair = avoid_pair_with(agent, &other);
            const lane_mask which = avoid_is_crushed_by(agent, &other, &pair);
            if (guarding)
                avoid_guard(&job->rules, agent, which, &pair);
            else
                avoid_find_cut(&job->rules, agent, which, &pair);
        }
    }
}

GW_INLINE void guard(const gw_avoid_job *job, group *ours)
{
    const avoid_rules *rules = &job->rules;
    avoid_agent *agent = &ours->agent;
    if (GW_UNLIKELY(mask_bits(agent->crushed))) {
        for (int cuts = 0; cuts < AVOID_CUTS; cuts++) {
            look_again(job, ours, false);
            if (!avoid_cut(agent))
                break;
        }
        look_again(job, ours, true);
    }
    for (uint32_t k = 0; k < ours->close_count; k++)
        avoid_guard(rules, agent, avoid_is_close(agent, k), &ours->pairs[k]);
    for (uint32_t w = 0; w < ours->wall_count; w++)
        avoid_guard_wall(rules, agent, lane_load(ours->walls[w][0]), lane_load(ours->walls[w][1]),
                         lane_load(ours->walls[w][2]));
    for (uint32_t left = ours->more_walls; left; left &= left - 1) {
        const size_t k = gw_lowest_bit(left);
        avoid_walls walls = ALL_ZEROS;
        walls.guarding = 1;
        walls.step[0] = LANE(agent->velocity[0], k) * rules->dt;
        walls.step[1] = LANE(agent->velocity[1], k) * rules->dt;
        walls.slack = LANE(agent->slack, k) * rules->dt;
        walls.share = LANE(agent->share, k);
        look_at_walls(job, ours, k, &walls);
        LANE_SET(agent->share, k, walls.share);
    }
}

GW_INLINE void store_contacts(const gw_avoid_job *job, const group *ours)
{
    const avoid_agent *agent = &ours->agent;
    const gw_vector_view view = job->agents->contacts;
    const lane near = avoid_contact_gap(&job->rules, agent->body.radius, agent->speed);
    uint32_t contacts[GW_AVOID_CONTACTS][LANES];
    lane_mask touches = lane_equal(near, near);
    for (uint32_t c = 0; c < GW_AVOID_CONTACTS; c++) {
        lane_int found = word_in_all(GW_NO_AGENT);
        if (c < ours->close_count) {
            touches = mask_and(mask_and(touches, avoid_is_close(agent, c)),
                               lane_less(ours->pairs[c].gap, near));
            found = avoid_select_bits(touches, ours->others[c].index, found);
        }
        memcpy(contacts[c], &found, sizeof found);
    }
    for (size_t k = 0; k < ours->count; k++) {
        char *to = (char *)view.data + job->bodies[ours->places[k]].index * view.stride;
        GW_UNROLL
        for (size_t c = 0; c < GW_AVOID_CONTACTS; c++)
            gw_copy_word(to + c * view.element_stride, &contacts[c][k]);
    }
}

GW_INLINE void store(const gw_avoid_job *job, const group *ours)
{
    const avoid_body *body = &ours->agent.body;
    const lane results[4] = {body->x, body->y, body->vx, body->vy};
    float spare[4];
    float *states[LANES];
    GW_UNROLL
    for (size_t k = 0; k < LANES; k++)
        states[k] = k < ours->count ? staged_at(job, ours->places[k]) : spare;
    lane_store_rows(states, 0, 4, results);
    if (job->agents->contacts.data)
        store_contacts(job, ours);
}

GW_INLINE gw_cell_range bin_of(const gw_bins *bins, uint32_t key)
{
    gw_cell_range ranges[2];
    gw_bins_add_ranges(bins, key, key + 1, ranges);
    return ranges[0];
}

/* Writes the results of an agent that is deep in a pile. Returns whether it is. */
static GW_NOINLINE bool hold(const gw_avoid_job *job, uint32_t place)
{
    const gw_cell_range bin = bin_of(&job->bins, gw_bins_key_at(&job->bins, place));
    const avoid_sorted sorted = {job, place};
    if (!avoid_may_be_pile(bin.first, bin.end) || !avoid_is_deep(sorted, bin.first, bin.end, place))
        return false;
    const gw_avoid_body *self = &job->bodies[place];
    const gw_vector_view view = job->agents->contacts;
    memset(staged_at(job, place) + 2, 0, 2 * sizeof(float));
    for (size_t c = 0; view.data && c < GW_AVOID_CONTACTS; c++) {
        const uint32_t other = avoid_next_in_pile(sorted, bin.first, bin.end, self, &place);
        gw_copy_word((char *)view.data + self->index * view.stride + c * view.element_stride,
                     &other);
    }
    return true;
}

/* Makes a group of the next agents that are not held, if any. Returns where it stopped. */
GW_INLINE size_t enlist(const gw_avoid_job *job, group *ours, size_t place, size_t end)
{
    const gw_bins *bins = &job->bins;
    const uint32_t first_key = gw_bins_key_at(bins, place);
    size_t last = GW_MIN(place + LANES, end) - 1;
    while (gw_bins_key_at(bins, last) - first_key > bins->widest)
        last--;
    const uint32_t last_key = gw_bins_key_at(bins, last);
    const gw_cell_range span = {bin_of(bins, first_key).first, bin_of(bins, last_key).end};
    const bool may_hold = avoid_may_be_pile(span.first, span.end);
    size_t count = 0;
    for (end = GW_MIN(end, span.end); place < end && count < LANES; place++)
        if (!GW_UNLIKELY(may_hold) || !hold(job, (uint32_t)place))
            ours->places[count++] = (uint32_t)place;
    for (size_t k = count; count && k < LANES; k++)
        ours->places[k] = ours->places[0];
    ours->count = count;
    ours->ranges_end = gw_bins_around(bins, 2, first_key, last_key, ours->ranges);
    return place;
}

void GW_IN_SET(gw_avoid_steer)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    _Static_assert(sizeof(group) <= GW_WORKER_SCRATCH, "a group fits a worker's scratch memory");
    const gw_avoid_job *job = (const gw_avoid_job *)data;
    const avoid_rules *rules = &job->rules;
    group *ours = (group *)worker->scratch;
    avoid_agent *agent = &ours->agent;
    while (first < end) {
        first = enlist(job, ours, first, end);
        if (!ours->count)
            continue;
        ours->wall_count = ours->more_walls = 0;

        load(job, ours);
        if (job->bins.count > GW_CACHED_AGENTS && first + LANES <= end)
            fetch_ahead(job, first);
        if (job->params->map || job->params->segment_count || job->ground.surface)
            find_walls(job, ours);
        avoid_want(rules, agent);
        find_nearest(job, ours);
        meet_nearest(rules, ours);
        avoid_choose(rules, agent);
        guard(job, ours);
        avoid_finish(rules, agent);
        store(job, ours);
    }
}
