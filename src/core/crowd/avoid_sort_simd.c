/* What comes before steering: checking the agents, finding their keys, and copying them in order.
 */
#include "core/crowd/avoid_job.h"
#include "core/simd/across.h"
#include "core/simd/rows.h"
#include "core/spatial/spatial_keys.h"

#include "core/crowd/avoid_guard_kernel.h"

#include <math.h>

#define FETCH_AHEAD 32 /* places */

GW_INLINE lane read_size(gw_view view, size_t first, size_t count, real least, real usual,
                         checked_lanes *found)
{
    if (!view.data)
        return lane_of(usual);
    const lane value = read_checked(view, first, count, (real)GW_AVOID_MAX_VALUE, found);
    found->sound &= mask_bits(lane_at_most(lane_of(least), value));
    return value;
}

/* `words` are those of avoid_traits. */
GW_INLINE void write_traits(avoid_traits *traits, const lane *words)
{
    float *rows[LANES];
    GW_UNROLL
    for (size_t k = 0; k < LANES; k++)
        rows[k] = (float *)(void *)&traits[k];
    lane_store_rows(rows, 0, 4, words);
    lane_store_rows(rows, 4, 4, words + 4);
}

void GW_IN_SET(gw_avoid_check)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const gw_avoid_job *job = (const gw_avoid_job *)data;
    const gw_agents *agents = job->agents;
    const gw_avoid_params *params = job->params;
    lane narrowest = lane_of(REAL_MAX);
    lane widest = lane_of(0);
    lane furthest = lane_of(0);
    report_ok(agents->status, first, end);
    for (size_t i = first; i < end; i += LANES) {
        const size_t count = GW_MIN(end - i, LANES);
        checked_lanes found = {ALL_LANES, ALL_LANES};
        lane preferred[2];
        GW_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            read_checked(agents->position[axis], i, count, (real)GW_AVOID_MAX_POSITION, &found);
            read_checked(agents->velocity[axis], i, count, (real)GW_AVOID_MAX_VALUE, &found);
            preferred[axis] =
                read_checked(agents->preferred[axis], i, count, (real)GW_AVOID_MAX_VALUE, &found);
        }
        lane radius =
            read_size(agents->radius, i, count, (real)GW_AVOID_MIN_RADIUS, params->radius, &found);
        const lane speed = read_size(agents->max_speed, i, count, 0, params->max_speed, &found);
        const lane acceleration = read_size(agents->acceleration, i, count, 0, 0, &found);
        const lane priority = lane_select(lane_equal(speed, lane_of(0)), lane_of(-1),
                                          read_size(agents->priority, i, count, 0, 1, &found));
        const lane layers = agents->layers.data ? read_view(agents->layers, i, count)
                                                : lane_from_bits(lane_bits(lane_of(0)) + 1U);
        const lane words[8] = {radius,       priority,     layers, lane_of(0),
                               preferred[0], preferred[1], speed,  acceleration};
        write_traits(&job->traits[i], words);
        if (params->map)
            found.sound &= mask_bits(lane_at_most(radius + speed * job->rules.wall_horizon,
                                                  lane_of(params->cell_size * AVOID_CELLS)));
        lane look = radius + avoid_sight(&job->rules, radius, speed);
        const uint32_t failed = first_lanes(count) & ~found.sound;
        job->failed[i / LANES] = (uint16_t)failed;
        for (uint32_t left = ALL_LANES & ~(found.sound & first_lanes(count)); left;
             left &= left - 1) {
            LANE_SET(radius, gw_lowest_bit(left), NAN); /* which these pass over */
            LANE_SET(look, gw_lowest_bit(left), NAN);
        }
        narrowest = lane_min(radius, narrowest);
        widest = lane_max(radius, widest);
        furthest = lane_max(look, furthest);
        report_failed(agents->status, worker, i, failed & ~found.finite, GW_NOT_FINITE);
        report_failed(agents->status, worker, i, failed & found.finite, GW_OUT_OF_RANGE);
    }
    narrowest = lane_extreme(narrowest, false);
    widest = lane_extreme(widest, true);
    furthest = lane_extreme(furthest, true);
    avoid_extents *extents = &job->extents[first / GW_AVOID_CHECK_GRAIN];
    extents->narrowest = LANE(narrowest, 0);
    extents->widest = LANE(widest, 0);
    extents->furthest = LANE(furthest, 0);
}

void GW_IN_SET(gw_avoid_bin)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    (void)worker;
    const gw_avoid_job *job = (const gw_avoid_job *)data;
    const gw_bins *bins = &job->bins;
    for (size_t i = first; i < end; i += LANES) {
        checked_lanes found = {ALL_LANES, ALL_LANES};
        const lane_int keys = read_keys(bins, 2, bins->position, i, GW_MIN(end - i, LANES), &found);
        memcpy(&bins->slots[i], &keys, sizeof keys);
        for (uint32_t left = job->failed[i / LANES]; left; left &= left - 1)
            bins->slots[i + gw_lowest_bit(left)] = bins->size;
    }
    gw_bins_count_chunk(bins, first, end);
}

void GW_IN_SET(gw_avoid_copy)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    (void)worker;
    const gw_avoid_job *job = (const gw_avoid_job *)data;
    const avoid_traits *traits = job->traits;
    gw_avoid_body *bodies = job->bodies;
    const gw_staged_tag *tags = job->bins.tags;
    const uint32_t *sources = job->bins.sources;
    const size_t fetched = job->bins.count > GW_CACHED_AGENTS ? end : 0;
    float *wish = gw_avoid_wish_at(job, first);
    for (size_t place = first; place < end; place++, wish += 4) {
        if (place + FETCH_AHEAD < fetched)
            GW_PREFETCH(&traits[tags[sources[place + FETCH_AHEAD]].index]);
        gw_avoid_body *body = &bodies[place];
        const uint32_t i = tags[sources[place]].index;
        memcpy(body, wish, sizeof traits->wish);
        memcpy((char *)body + sizeof traits->wish, &traits[i], sizeof *body - sizeof traits->wish);
        memcpy(wish, traits[i].wish, sizeof traits->wish);
        body->index = i;
        if (GW_UNLIKELY(traits[i].priority < 0))
            body->vx = body->vy = 0;
    }
    for (size_t place = first; job->heights && place < end; place++)
        job->heights[place] = gw_view_float(job->ground.surface->height, bodies[place].index);
}
