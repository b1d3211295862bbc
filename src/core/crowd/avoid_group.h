/* A group of agents, one to a lane, and the search for the nearest of each. Those that are next to
 * each other in the sorted order share nearly all their candidates, so they make a group. */
#ifndef GW_CORE_CROWD_AVOID_GROUP_H
#define GW_CORE_CROWD_AVOID_GROUP_H

#include "core/crowd/avoid_job.h"
#include "core/crowd/avoid_lanes.h"
#include "core/simd/rows.h"

#include "core/crowd/avoid_kernel.h"

#define MOST_NUMBERED 1024 /* candidates; a number fits below AVOID_RANK_BITS */
#define RUN 32 /* places that are listed at once, as a loop to the last would be mispredicted */

typedef struct group {
    size_t count;
    uint32_t places[LANES]; /* the lanes past `count` repeat the first, and are not written */
    gw_cell_range ranges[GW_MOST_RANGES];
    const gw_cell_range *ranges_end;
    uint32_t wall_count, more_walls; /* the most in a lane, and a bit for each with too many */
    real walls[AVOID_WALLS][3][LANES];
    avoid_body others[AVOID_NEIGHBOURS];
    avoid_pair pairs[AVOID_NEIGHBOURS]; /* with those that are close */
    avoid_edge edges[AVOID_NEIGHBOURS];
    uint32_t other_count, close_count;
    uint32_t numbered[MOST_NUMBERED + RUN]; /* the candidates' places */
    lane height;
    avoid_agent agent;
    lane keys[MOST_NUMBERED];
} group;

GW_INLINE lane_int word_in_all(uint32_t value)
{
    return lane_bits(lane_of(0)) + value;
}

GW_INLINE avoid_body body_in_all(const gw_avoid_body *one)
{
    const avoid_body body = {lane_of(one->x),          lane_of(one->y),
                             lane_of(one->vx),         lane_of(one->vy),
                             lane_of(one->radius),     lane_of(one->priority),
                             word_in_all(one->layers), word_in_all(one->index)};
    return body;
}

GW_INLINE avoid_body candidate_at(const gw_avoid_job *job, const group *ours, uint32_t place)
{
    avoid_body other = body_in_all(&job->bodies[place]);
    if (GW_UNLIKELY(job->heights != NULL))
        other.layers = avoid_select_bits(
            lane_less(lane_abs(ours->height - job->heights[place]), lane_of(job->headroom)),
            other.layers, word_in_all(0));
    return other;
}

GW_INLINE void gather_bodies(float *const *rows, avoid_body *body)
{
    lane words[8];
    lane_load_rows(rows, 0, words);
    lane_load_rows(rows, 4, words + 4);
    const avoid_body gathered = {
        words[0],           words[1], words[2], words[3], words[4], words[5], lane_bits(words[6]),
        lane_bits(words[7])};
    *body = gathered;
}

/* Lists `count` places from `first`, and up to RUN more. */
GW_INLINE void list_places(uint32_t *to, uint32_t first, uint32_t count)
{
    static const uint32_t counting[GW_MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                    8, 9, 10, 11, 12, 13, 14, 15};
    const uint32_t run = LANES > 1 ? RUN : 1;
    lane_int places;
    memcpy(&places, counting, sizeof places);
    places += first;
    for (uint32_t done = 0; done < count; done += run) {
        GW_UNROLL
        for (uint32_t k = 0; k < run; k += (uint32_t)LANES, places += (uint32_t)LANES)
            memcpy(&to[done + k], &places, sizeof places);
    }
}

#define KEY_BIAS (1U << REAL_FRACTION_BITS) /* added, so that no key is subnormal */

/* A key is a candidate's rank, with its number packed below. */
GW_INLINE void find_keys(const gw_avoid_job *job, group *ours, size_t count, int known)
{
    const avoid_body self = ours->agent.body;
    gw_avoid_body *bodies = job->bodies;
    lane_int number = word_in_all(KEY_BIAS);
    for (size_t first = 0; first < count; first += NEAREST_BATCH) {
        GW_UNROLL
        for (size_t k = 0; k < NEAREST_BATCH; k++, number += 1U) {
            const uint32_t place = ours->numbered[first + k];
            const avoid_body other =
                known == AVOID_ANY ? candidate_at(job, ours, place) : body_in_all(&bodies[place]);
            ours->keys[first + k] =
                lane_from_bits(lane_bits(avoid_rank(&self, &other, known)) + number);
        }
    }
}

/* What avoid_consider does, but with keys. These move by a minimum and a maximum, with no branch.
 */
GW_INLINE void rank_numbered(const gw_avoid_job *job, group *ours)
{
    size_t count = 0;
    for (const gw_cell_range *range = ours->ranges; range < ours->ranges_end; range++) {
        list_places(&ours->numbered[count], range->first, range->end - range->first);
        count += range->end - range->first;
    }
    const uint32_t nobody = gw_bins_sorted_count(&job->bins);
    GW_UNROLL
    for (size_t k = 0; k < NEAREST_BATCH; k++)
        ours->numbered[count + k] = nobody;
    if (!job->one_size || job->heights)
        find_keys(job, ours, count, AVOID_ANY);
    else if (job->agents->layers.data)
        find_keys(job, ours, count, AVOID_ONE_SIZE);
    else
        find_keys(job, ours, count, AVOID_ONE_KIND);
    lane kept[NEAREST_KEPT];
    GW_UNROLL
    for (size_t k = 0; k < NEAREST_KEPT; k++)
        kept[k] = lane_of(AVOID_FAR);
    for (size_t first = 0; first < count; first += NEAREST_BATCH)
        nearest_take(kept, &ours->keys[first]);
    GW_UNROLL
    for (size_t k = 0; k < NEAREST_KEPT; k++) {
        ours->agent.ranks[k] = lane_from_bits((lane_bits(kept[k]) - KEY_BIAS) & AVOID_RANK_BITS);
        ours->agent.places[k] = lane_bits(kept[k]) & ~AVOID_RANK_BITS;
    }
}

/* `numbered` says that the agent's places are numbers in that list. */
GW_INLINE void gather_neighbour(const gw_avoid_job *job, group *ours, size_t k, bool numbered)
{
    float *rows[LANES];
    GW_UNROLL
    for (size_t i = 0; i < LANES; i++) {
        uint32_t place;
        gw_copy_word(&place, (const char *)&ours->agent.places[k] + i * sizeof place);
        rows[i] = &job->bodies[numbered ? ours->numbered[place] : place].x;
    }
    gather_bodies(rows, &ours->others[k]);
}

/* Gathering is bound by loads and an edge by arithmetic, so each overlaps the last one's edge. */
GW_INLINE void gather_nearest(const gw_avoid_job *job, group *ours, bool numbered)
{
    const avoid_agent *agent = &ours->agent;
    uint32_t count = 0;
    while (count < job->rules.neighbours && mask_bits(avoid_has_neighbour(agent, count)))
        count++;
    ours->other_count = count;
    if (!count)
        return;
    gather_neighbour(job, ours, 0, numbered);
    for (size_t k = 0; k < count; k++) {
        if (k + 1 < count)
            gather_neighbour(job, ours, k + 1, numbered);
        avoid_edge_of(&job->rules, &agent->body, &ours->others[k], &ours->edges[k]);
    }
}

static GW_NOINLINE void find_nearest(const gw_avoid_job *job, group *ours)
{
    size_t candidates = 0;
    for (const gw_cell_range *range = ours->ranges; range < ours->ranges_end; range++)
        candidates += range->end - range->first;
    if (candidates <= MOST_NUMBERED && job->rules.neighbours <= NEAREST_KEPT) {
        rank_numbered(job, ours);
        gather_nearest(job, ours, true);
        return;
    }
    avoid_clear_nearest(&job->rules, &ours->agent);
    for (const gw_cell_range *range = ours->ranges; range < ours->ranges_end; range++) {
        for (uint32_t place = range->first; place < range->end; place++) {
            const avoid_body other = candidate_at(job, ours, place);
            avoid_consider(&job->rules, &ours->agent, &other, word_in_all(place));
        }
    }
    gather_nearest(job, ours, false);
}

#endif
