/* Shows each group of boids the others. The loops are compiled for 2-D and 3-D, filtered and not,
 * and a flock with nothing else switched on moves without leaving them. */
#include "core/flock/boids_group.h"
#include "core/spatial/spatial_sieve.h"

/* So many groups look round before any of them moves. A move is a long chain of roots and
 * divisions, and the processor can overlap those of several groups. */
#define BATCH (LANES > 1 ? 8 : 1)

/* A larger flock leaves the cache, so the places that its groups will be stored in are fetched. */
#define MOST_CACHED 250000

/* The bins of a group nearly always hold no more boids than this, unless the flock is dense. */
#define WINDOW (LANES + 8)

GW_INLINE boid shown_boid(const gw_bins *bins, int axes, size_t i)
{
    const float *state = &bins->shown[2 * (size_t)axes * i];
    boid other;
    EACH_AXIS (axis, axes) {
        other.position[axis] = lane_of(state[axis]);
        other.velocity[axis] = lane_of(state[axes + axis]);
    }
    return other;
}

GW_INLINE void store_boids(const gw_bins *bins, int axes, const group *ours, const boid *boids)
{
    float *states[LANES];
    float spare[6];
    point_at_states(bins, axes, ours, spare, states);
    lane words[6];
    EACH_AXIS (axis, axes) {
        words[axis] = boids->position[axis];
        words[axes + axis] = boids->velocity[axis];
    }
    lane_store_rows(states, 0, 4, words);
    if (axes == 3)
        lane_store_rows(states, 2, 4, words + 2);
}

GW_INLINE boid_perception perception_of(const gw_flock_job *job, int axes, bool filtered,
                                        const group *ours)
{
    boid_perception perception = ALL_ZEROS;
    perception.visual_squared = lane_of(job->rules[0].visual_squared);
    perception.protected_squared = lane_of(job->rules[0].protected_squared);
    EACH_AXIS (axis, axes)
        perception.position[axis] = ours->boids.position[axis];
    if (!filtered)
        return perception;
    for (size_t i = 0; i < LANES; i++) {
        const boid_rules *rules =
            &job->rules[tag_in(&job->bins, ours, i).index >> GW_TAG_GROUP_SHIFT];
        LANE_SET(perception.visual_squared, i, rules->visual_squared);
        LANE_SET(perception.protected_squared, i, rules->protected_squared);
        LANE_SET(perception.view, i, rules->view);
        LANE_SET(perception.mates, i, rules->mates);
        LANE_SET(perception.avoided, i, rules->avoided);
        LANE_SET(perception.feared, i, rules->feared);
    }
    boid_face(axes, &ours->boids, &perception);
    return perception;
}

GW_INLINE void see(const gw_bins *bins, int axes, bool filtered, const boid_perception *perception,
                   size_t place, boid_sums *sums)
{
    const boid other = shown_boid(bins, axes, place);
    boid_see(axes, filtered, perception, &other,
             filtered && bins->groups.data ? bins->group_bits[place] : 1, sums);
}

/* Few are close, so those have a list of their own. Each loop keeps only its own sums, and the
 * compiler drops the work of the rest. */
GW_INLINE void see_sifted(const gw_bins *bins, bool filtered, const boid_perception *perception,
                          gw_cell_range *range, const gw_cell_range *end, boid_sums *sums)
{
    const int axes = 3;
    const lane inner = lane_extreme(perception->protected_squared, true);
    const lane outer = lane_extreme(perception->visual_squared, true);
    const sieve box = sieve_round(perception->position, inner, lane_max(inner, outer));
    while (range < end) {
        shortlist lists[2];
        range = sift(bins, &box, range, end, lists);
        boid_sums close = *sums;
        for (const uint32_t *place = lists[1].places; place < lists[1].end; place++)
            see(bins, axes, filtered, perception, *place, sums);
        for (const uint32_t *place = lists[0].places; place < lists[0].end; place++)
            see(bins, axes, filtered, perception, *place, &close);
        EACH_AXIS (axis, axes)
            sums->close[axis] = close.close[axis];
    }
}

GW_INLINE void look(const gw_bins *bins, int axes, bool filtered, const boid_perception *perception,
                    uint32_t first_key, uint32_t last_key, boid_sums *sums)
{
    gw_cell_range ranges[GW_MOST_RANGES];
    const gw_cell_range *end = gw_bins_around(bins, axes, first_key, last_key, ranges);
    if (axes == 3 && LANES > 1) { /* otherwise the sieve costs more than it saves */
        see_sifted(bins, filtered, perception, ranges, end, sums);
        return;
    }
    for (const gw_cell_range *range = ranges; range < end; range++)
        for (size_t place = range->first; place < range->end; place++)
            see(bins, axes, filtered, perception, place, sums);
}

/* An image's keys are not in order, so its lanes look in batches whose keys are close. The other
 * lanes shut their perception. */
GW_INLINE void look_from_image(const gw_bins *bins, int axes, bool filtered,
                               const boid_perception *perception, int image, uint32_t lanes,
                               boid_sums *sums)
{
    boid_perception moved = *perception;
    uint32_t waiting = lanes & mask_bits(space_image(&bins->world, axes, image,
                                                     perception->position, moved.position));
    if (!waiting)
        return;
    const lane_int keys = key_of(bins, axes, moved.position);
    while (waiting) {
        const uint32_t first_key = LANE(keys, gw_lowest_bit(waiting));
        uint32_t range = 0;
        real looking[LANES] = {0};
        for (size_t i = 0; i < LANES; i++) {
            const uint32_t beyond = LANE(keys, i) - first_key;
            if (waiting >> i & 1 && beyond <= GW_MIN(bins->widest, 4 * SPACE_COLUMN_REACH)) {
                waiting ^= 1U << i;
                looking[i] = 1;
                range = GW_MAX(range, beyond);
            }
        }
        moved.visual_squared = perception->visual_squared * lane_load(looking);
        moved.protected_squared = perception->protected_squared * lane_load(looking);
        look(bins, axes, filtered, &moved, first_key, first_key + range, sums);
    }
}

GW_INLINE void look_over_edges(const gw_bins *bins, int axes, bool filtered,
                               const boid_perception *perception, size_t count, boid_sums *sums)
{
    uint32_t near = 0;
    EACH_AXIS (axis, axes)
        near |=
            mask_bits(mask_or(space_near_edge(&bins->world, axis, 1, perception->position[axis]),
                              space_near_edge(&bins->world, axis, 2, perception->position[axis])));
    near &= first_lanes(count);
    for (int image = 1; near && image < space_images(axes); image++)
        look_from_image(bins, axes, filtered, perception, image, near, sums);
}

/* Boids at one point share a bin, so only the group's own bins need a look. This is a quick one, at
 * x alone, and always at as many boids: the end of a loop over just those bins is mispredicted. */
GW_INLINE bool may_coincide(const gw_bins *bins, int axes, const group *ours)
{
    const size_t first = *gw_bins_start_of(bins, ours->first_key);
    const size_t end = gw_bins_start_of(bins, ours->last_key)[1];
    if (bins->hid || end - first > WINDOW || first + WINDOW > gw_bins_sorted_count(bins))
        return true;
    lane_int same = ALL_ZEROS; /* counts the boid itself */
    GW_UNROLL
    for (size_t k = 0; k < WINDOW; k++) {
        const boid other = shown_boid(bins, axes, first + k);
        same = lane_count_if(lane_equal(ours->boids.position[0], other.position[0]), same);
    }
    return mask_bits(lane_less(lane_of(1), lane_from_int(same)));
}

GW_INLINE lane_mask find_coincident(const gw_bins *bins, int axes, const group *ours)
{
    if (LANES > 1 && !GW_UNLIKELY(may_coincide(bins, axes, ours)))
        return lane_less(lane_of(0), lane_of(0));
    lane_int here = ALL_ZEROS;                      /* counts the boid itself */
    for (size_t i = 0; bins->hid && i < LANES; i++) /* gcc 12 gets `!= 0` wrong here */
        LANE_SET(here, i, tag_in(bins, ours, i).key / GW_TAG_HIDDEN);
    gw_cell_range ranges[2];
    const gw_cell_range *end =
        gw_bins_add_ranges(bins, ours->first_key, ours->last_key + 1, ranges);
    for (const gw_cell_range *range = ranges; range < end; range++) {
        for (size_t i = range->first; i < range->end; i++) {
            const boid other = shown_boid(bins, axes, i);
            here = lane_count_if(boid_coincides(axes, &ours->boids, &other), here);
        }
    }
    return lane_less(lane_of(1), lane_from_int(here));
}

/* Member by member: gcc would clear the whole with a string instruction that is slow to start. */
GW_INLINE boid_sums no_sums(void)
{
    boid_sums sums;
    EACH_AXIS (axis, 3)
        sums.close[axis] = sums.feared[axis] = sums.mate_offsets[axis] =
            sums.mate_velocities[axis] = lane_of(0);
    sums.mates = lane_bits(lane_of(0));
    return sums;
}

/* As gw_boids_move, for one species that heeds only its flock and the edges. */
GW_INLINE void move_bare(const gw_flock_job *job, const gw_bins *bins, bool deep, group *batch,
                         size_t count)
{
    const int axes = deep ? 3 : 2;
    const boid_rules rules = job->rules[0];
    boid_steering steerings[BATCH];
    for (size_t k = 0; k < count; k++) {
        group *ours = &batch[k];
        if (GW_UNLIKELY(mask_bits(ours->coincident)))
            boid_part(axes, &rules, ours->coincident, indices_in(bins, ours), &ours->sums);
        boid_flock(axes, &rules, &ours->boids, &ours->sums, &steerings[k]);
    }
    for (size_t k = 0; k < count; k++) {
        boid moved = batch[k].boids;
        boid_move(axes, &rules, &steerings[k], false, steerings[k].change, &moved);
        store_boids(bins, axes, &batch[k], &moved);
    }
}

GW_INLINE void steer(const gw_flock_job *job, int axes, bool filtered, bool bare, size_t first,
                     size_t end)
{
    const gw_bins bins = job->bins; /* a copy, so that no store can seem to change it */
    while (first < end) {
        group batch[BATCH];
        size_t count = 0;
        do {
            group *ours = &batch[count++];
            take_group(&bins, axes, first, end, ours);
            for (size_t i = 0; bins.count > MOST_CACHED && i < ours->count; i++)
                GW_PREFETCH(&bins.staged[bins.sources[first + i] * 2 * (size_t)axes]);
            first += ours->count;
            ours->coincident = find_coincident(&bins, axes, ours);
            const boid_perception perception = perception_of(job, axes, filtered, ours);
            boid_sums sums = no_sums();
            look(&bins, axes, filtered, &perception, ours->first_key, ours->last_key, &sums);
            if (!bare && bins.world.wraps)
                look_over_edges(&job->bins, axes, filtered, &perception, ours->count, &sums);
            ours->sums = sums;
        } while (count < BATCH && first < end);
        if (bare)
            move_bare(job, &bins, axes == 3, batch, count);
        for (size_t k = 0; !bare && k < count; k++) {
            GW_IN_SET(gw_boids_move)(job, &batch[k]);
            store_boids(&bins, axes, &batch[k], &batch[k].boids);
        }
    }
}

static GW_NOINLINE void steer_bare(const gw_flock_job *job, size_t first, size_t end)
{
    steer(job, 2, false, true, first, end);
}

static GW_NOINLINE void steer_bare_in_3d(const gw_flock_job *job, size_t first, size_t end)
{
    steer(job, 3, false, true, first, end);
}

void GW_IN_SET(gw_boids_steer)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    (void)worker;
    const gw_flock_job *job = (const gw_flock_job *)data;
    const gw_bins *bins = &job->bins;
    const bool bare = !bins->world.wraps && !job->params->point_count && !job->params->map &&
                      !job->flock->force[0].data;
    if (job->filtered && bins->axes == 3)
        steer(job, 3, true, false, first, end);
    else if (job->filtered)
        steer(job, 2, true, false, first, end);
    else if (bare)
        (bins->axes == 3 ? steer_bare_in_3d : steer_bare)(job, first, end);
    else if (bins->axes == 3)
        steer(job, 3, false, false, first, end);
    else
        steer(job, 2, false, false, first, end);
}
