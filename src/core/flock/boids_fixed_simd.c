/* The sums of the fixed-point mode, for a group of boids at once. It takes ranges in floats and
 * sums in 32 bits, which nearly always gives what fixed_see and fixed_pick would. It knows where it
 * might not, and leaves those boids to them. */
#include "core/flock/boids_group.h"

#if defined(GW_VECTOR_BYTES)

/* 31 numbers below this have a sum that fits. It is 1,024 units. */
#define SMALL (1U << 26)

/* A square in floats is within 2^-22 of the true one. */
#define DOUBT ((real)0x1p-21)

/* Another boid that is a flockmate of some of the group. */
typedef struct sighting {
    lane_int mate; /* all ones or 0 */
    uint32_t state[4];
} sighting;

typedef struct fixed_group {
    lane_int position[2];
    lane_int close[2], mate_offsets[2], mate_velocities[2], mates, coincident;
    uint32_t exact; /* the lanes whose sums hold */
} fixed_group;

GW_INLINE lane_int only(lane_mask which, lane_int value)
{
    return lane_bits(lane_select(which, lane_from_bits(value), lane_of(0)));
}

GW_INLINE lane squared_distance(const fixed_group *ours, const uint32_t *state, lane_int *offset)
{
    lane parts[2];
    EACH_AXIS (axis, 2) {
        offset[axis] = state[axis] - ours->position[axis];
        parts[axis] = lane_from_int(offset[axis]);
    }
    return space_dot(2, parts, parts);
}

/* Counts flockmates twice: those that surely are, and those that may be. Returns the list's end. */
GW_INLINE sighting *see(const gw_flock_job *job, const gw_cell_range *range,
                        const gw_cell_range *end, fixed_group *ours, sighting *seen)
{
    const real visual = (real)job->fixed.visual_squared;
    const real inner = (real)job->fixed.protected_squared;
    const lane_int none = ALL_ZEROS;
    const float *shown = job->bins.shown;
    lane_int mates = none, perhaps = none;
    lane_int close[2] = {none, none};
    for (; range < end; range++) {
        const float *last = shown + 4 * (size_t)range->end;
        for (const float *other = shown + 4 * (size_t)range->first; other < last; other += 4) {
            uint32_t at[2];
            lane_int offset[2];
            EACH_AXIS (axis, 2)
                gw_copy_word(&at[axis], &other[axis]);
            const lane squared = squared_distance(ours, at, offset);
            const lane_mask within = lane_less(squared, lane_of(inner * (1 + DOUBT)));
            const lane_mask mate =
                mask_and_not(lane_less(squared, lane_of(visual * (1 - DOUBT))), within);
            mates = lane_count_if(mate, mates);
            perhaps = lane_count_if(mask_and_not(lane_less(squared, lane_of(visual * (1 + DOUBT))),
                                                 lane_less(squared, lane_of(inner * (1 - DOUBT)))),
                                    perhaps);
            EACH_AXIS (axis, 2)
                close[axis] += only(within, offset[axis]);
            seen->mate = only(mate, none - 1);
            memcpy(seen->state, other, sizeof seen->state);
            seen += mask_bits(mate) != 0;
        }
    }
    ours->mates = mates;
    EACH_AXIS (axis, 2)
        ours->close[axis] = close[axis];
    ours->exact &= mask_bits(lane_equal(lane_from_int(mates), lane_from_int(perhaps)));
    return seen;
}

/* As thin_keeps, with the credit less the count, so that its sign decides. */
GW_INLINE void pick(const sighting *seen, const sighting *end, fixed_group *ours)
{
    const lane mates = lane_from_int(ours->mates);
    const lane_int most = lane_to_int(lane_min(mates, lane_of(FIXED_MOST_MATES)));
    const lane_int count = lane_to_int(lane_max(mates, lane_of(1)));
    lane_int credit = (count >> 1) - count;
    lane_int sums[4] = ALL_ZEROS;
    uint32_t speeds = 0;
    for (; seen < end; seen++) {
        credit += most & seen->mate;
        const lane_int kept = (credit >> 31) - 1;
        credit -= count & kept;
        GW_UNROLL
        for (int k = 0; k < 4; k++)
            sums[k] += kept & seen->state[k];
        speeds |= (seen->state[2] + SMALL) | (seen->state[3] + SMALL);
    }
    EACH_AXIS (axis, 2) {
        ours->mate_offsets[axis] = sums[axis] - most * ours->position[axis];
        ours->mate_velocities[axis] = sums[2 + axis];
    }
    ours->exact = speeds < 2 * SMALL ? ours->exact : 0;
}

GW_INLINE void count_coincident(const gw_bins *bins, const group *members, fixed_group *ours)
{
    gw_cell_range ranges[2];
    const gw_cell_range *end =
        gw_bins_add_ranges(bins, members->first_key, members->last_key + 1, ranges);
    lane_int here = ALL_ZEROS;
    for (const gw_cell_range *range = ranges; range < end; range++) {
        for (size_t i = range->first; i < range->end; i++) {
            uint32_t at[2];
            lane_int offset[2];
            memcpy(at, &bins->shown[4 * i], sizeof at);
            here = lane_count_if(lane_equal(squared_distance(ours, at, offset), lane_of(0)), here);
        }
    }
    ours->coincident = here;
}

/* Returns whether any lane's sums hold. */
GW_INLINE bool look(const gw_flock_job *job, const group *members, sighting *room,
                    fixed_group *ours)
{
    gw_cell_range ranges[GW_MOST_RANGES];
    const gw_cell_range *end =
        gw_bins_around(&job->bins, 2, members->first_key, members->last_key, ranges);
    uint32_t others = 0;
    for (const gw_cell_range *range = ranges; range < end; range++)
        others += range->end - range->first;
    if (others >= GW_WORKER_SCRATCH / sizeof *room || (uint32_t)job->fixed.visual_range > SMALL ||
        (int64_t)others * job->fixed.parting > INT32_MAX)
        return false;
    ours->exact = ALL_LANES;
    EACH_AXIS (axis, 2) { /* near an end of the numbers, an offset could wrap into range */
        ours->position[axis] = lane_bits(members->boids.position[axis]);
        ours->exact &= mask_bits(
            lane_within(lane_from_int(ours->position[axis]), (real)(0x80000000U - 2 * SMALL)));
    }
    pick(room, see(job, ranges, end, ours, room), ours);
    count_coincident(&job->bins, members, ours);
    return ours->exact != 0;
}

void GW_IN_SET(gw_boids_steer_fixed)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const gw_flock_job *job = (const gw_flock_job *)data;
    while (first < end) {
        group members;
        take_group(&job->bins, 2, first, end, &members);
        for (size_t i = 0; i < members.count; i++) {
            GW_PREFETCH(&job->bins.tags[job->bins.sources[first + i]]);
            GW_PREFETCH(&job->bins.staged[4 * (size_t)job->bins.sources[first + i]]);
        }
        fixed_group ours;
        const uint32_t exact =
            look(job, &members, (sighting *)worker->scratch, &ours) ? ours.exact : 0;
        for (size_t i = 0; i < members.count; i++, first++) {
            if (!(exact >> i & 1)) {
                gw_steer_fixed_boid(job, first, NULL, worker);
                continue;
            }
            fixed_sums sums;
            EACH_AXIS (axis, 2) {
                sums.close[axis] = (int32_t)LANE(ours.close[axis], i);
                sums.mate_offsets[axis] = (int32_t)LANE(ours.mate_offsets[axis], i);
                sums.mate_velocities[axis] = (int32_t)LANE(ours.mate_velocities[axis], i);
            }
            sums.in_range = LANE(ours.mates, i);
            sums.coincident = LANE(ours.coincident, i);
            gw_steer_fixed_boid(job, first, &sums, worker);
        }
    }
}

#else

void GW_IN_SET(gw_boids_steer_fixed)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    for (; first < end; first++)
        gw_steer_fixed_boid((const gw_flock_job *)data, first, NULL, worker);
}

#endif
