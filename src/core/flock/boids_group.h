/* Boids that are next to each other in the sorted order are steered together, one to a lane. */
#ifndef GW_CORE_FLOCK_BOIDS_GROUP_H
#define GW_CORE_FLOCK_BOIDS_GROUP_H

#include "core/flock/boids_job.h"
#include "core/simd/rows.h"
#include "core/spatial/spatial_keys.h"

#include "core/flock/boids_goals_kernel.h"

typedef struct group {
    size_t first, count;
    uint32_t first_key, last_key;
    boid boids;
    lane_mask coincident;
    boid_sums sums;
} group;

/* A state of six floats is two rows of four that overlap. */
GW_INLINE void load_boids(int axes, float *const *states, boid *boids)
{
    lane words[6];
    lane_load_rows(states, 0, words);
    if (axes == 3)
        lane_load_rows(states, 2, words + 2);
    EACH_AXIS (axis, axes) {
        boids->position[axis] = words[axis];
        boids->velocity[axis] = words[axes + axis];
    }
}

/* The group's states among the staged, and `spare` for idle lanes. */
GW_INLINE void point_at_states(const gw_bins *bins, int axes, const group *ours, float *spare,
                               float **states)
{
    const uint32_t *sources = &bins->sources[ours->first];
    const size_t words = 2 * (size_t)axes;
    if (GW_UNLIKELY(ours->count < LANES)) {
        for (size_t i = 0; i < LANES; i++)
            states[i] = i < ours->count ? &bins->staged[sources[i] * words] : spare;
        return;
    }
    GW_UNROLL
    for (size_t i = 0; i < LANES; i++)
        states[i] = &bins->staged[sources[i] * words];
}

/* Takes as many boids from `first` as can share one look. Idle lanes repeat the first. */
GW_INLINE void take_group(const gw_bins *bins, int axes, size_t first, size_t end, group *ours)
{
    size_t count = GW_MIN(end - first, LANES);
    const uint32_t first_key = gw_bins_key_at(bins, first);
    while (GW_UNLIKELY(gw_bins_key_at(bins, first + count - 1) - first_key > bins->widest))
        count--;
    ours->first = first;
    ours->count = count;
    ours->first_key = first_key;
    ours->last_key = gw_bins_key_at(bins, first + count - 1);
    if (first + 3 * LANES <= end) { /* the keys of the group after next */
        GW_PREFETCH(&bins->tags[bins->sources[first + 2 * LANES]]);
        GW_PREFETCH(&bins->tags[bins->sources[first + 3 * LANES - 1]]);
    }
    const size_t words = 2 * (size_t)axes;
    float *states[LANES];
    if (count < LANES || bins->hid) {
        point_at_states(bins, axes, ours, &bins->staged[bins->sources[first] * words], states);
        load_boids(axes, states, &ours->boids);
        return;
    }
    GW_UNROLL
    for (size_t i = 0; i < LANES; i++) /* the same states, but together and in the cache */
        states[i] = &bins->shown[(first + i) * words];
    load_boids(axes, states, &ours->boids);
}

/* A lane's tag. Idle lanes repeat the last boid's. */
GW_INLINE gw_staged_tag tag_in(const gw_bins *bins, const group *ours, size_t i)
{
    return bins->tags[bins->sources[ours->first + GW_MIN(i, ours->count - 1)]];
}

GW_INLINE lane_int indices_in(const gw_bins *bins, const group *ours)
{
    lane_int indices = ALL_ZEROS;
    for (size_t i = 0; i < LANES; i++)
        LANE_SET(indices, i, tag_in(bins, ours, i).index & GW_TAG_INDEX);
    return indices;
}

/* Moves a group that has looked around, by every rule and for any mix of species. */
void GW_IN_SET(gw_boids_move)(const gw_flock_job *job, group *ours);

#endif
