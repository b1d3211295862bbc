/* The parts of a sort that touch the caller's arrays: finding the keys of plain points, dealing
 * points into strips, and putting staged states back. */
#include "core/simd/rows.h"
#include "core/spatial/spatial_keys.h"

GW_INLINE void bin_points(const gw_bins *shared, int axes, size_t first, size_t end,
                          gw_worker *worker)
{
    const gw_bins bins = *shared;
    const gw_view no_statuses = {NULL, 0};
    for (size_t i = first; i < end; i += LANES) {
        checked_lanes found = {ALL_LANES, ALL_LANES};
        const lane_int keys =
            read_keys(&bins, axes, bins.position, i, GW_MIN(end - i, LANES), &found);
        write_keys(&bins, i, keys, found, no_statuses, worker);
    }
}

void GW_IN_SET(gw_points_bin)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const gw_bins *bins = (const gw_bins *)data;
    if (bins->axes == 3)
        bin_points(bins, 3, first, end, worker);
    else
        bin_points(bins, 2, first, end, worker);
    gw_bins_count_chunk(bins, first, end);
}

/* Positions, and then any payload. Points that have failed keep their bits. */
GW_INLINE void read_states(const gw_bins *bins, int axes, bool carries, const gw_view *views,
                           size_t first, size_t count, lane *columns)
{
    lane_int keys;
    memcpy(&keys, &bins->slots[first], sizeof keys);
    EACH_AXIS (axis, axes) {
        const lane at = lane_gather(view_at(views[axis], first), views[axis].stride, count);
        columns[axis] = at;
        if (bins->world.wraps)
            columns[axis] = lane_select(lane_equal(lane_from_int(keys & bins->size), lane_of(0)),
                                        space_wrap(&bins->world, axis, at), at);
        const gw_view payload = views[axes + axis];
        columns[axes + axis] =
            carries ? lane_gather(view_at(payload, first), payload.stride, count) : lane_of(0);
    }
}

GW_INLINE void deal(const gw_bins *shared, int axes, bool carries, size_t first, size_t end)
{
    const gw_bins bins = *shared; /* copies, so that no store can seem to change them */
    const size_t words = (carries ? 2 : 1) * (size_t)axes;
    gw_view views[6];
    EACH_AXIS (axis, axes) {
        views[axis] = bins.position[axis];
        views[axes + axis] = (carries ? bins.payload : bins.position)[axis];
    }
    uint32_t cursors[(1U << GW_MOST_STRIPS_LOG2) + 1];
    memcpy(cursors, &bins.cursors[first / bins.chunk * (bins.strips + 1)],
           (bins.strips + 1) * sizeof *cursors);
    for (size_t i = end; i % LANES; i++) /* idle lanes follow the last failure, into the padding */
        bins.slots[i] = bins.size;

    for (size_t i = first; i < end; i += LANES) {
        const size_t count = GW_MIN(end - i, LANES);
        lane columns[6];
        read_states(&bins, axes, carries, views, i, count, columns);
        /* All the places come first. A cursor that is read after a store to a place waits to learn
         * that store's address. */
        uint32_t places[LANES];
        float *states[LANES];
        GW_UNROLL
        for (size_t k = 0; k < LANES; k++) {
            places[k] = cursors[bins.slots[i + k] >> bins.strip_shift]++;
            states[k] = &bins.staged[places[k] * words];
        }
        lane_store_rows(states, 0, GW_MIN(words, 4), columns);
        if (words == 6)
            lane_store_rows(states, 2, 4, columns + 2);
        GW_UNROLL
        for (size_t k = 0; k < LANES; k++) {
            const gw_staged_tag tag = {bins.slots[i + k], (uint32_t)(i + k)};
            bins.tags[places[k]] = tag;
            GW_PREFETCH(states[k] + GW_BINS_AHEAD / 2 * words);
            GW_PREFETCH(&bins.tags[places[k] + GW_BINS_AHEAD]);
        }
        GW_UNROLL
        for (size_t k = 0; k < LANES; k++)
            bins.slots[i + k] = places[k];
        for (size_t k = 0; bins.groups.data && k < count; k++)
            bins.tags[bins.slots[i + k]].index |=
                (uint32_t) * (const uint8_t *)view_at(bins.groups, i + k) << GW_TAG_GROUP_SHIFT;
    }
}

void GW_IN_SET(gw_points_deal)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    (void)worker;
    const gw_bins *bins = (const gw_bins *)data;
    if (bins->axes == 3 && bins->payload)
        deal(bins, 3, true, first, end);
    else if (bins->axes == 3)
        deal(bins, 3, false, first, end);
    else if (bins->payload)
        deal(bins, 2, true, first, end);
    else
        deal(bins, 2, false, first, end);
}

/* Points that failed were never changed, so they get back the bits that they had. Nothing here does
 * arithmetic, so fixed point passes too. A state of six floats is two rows of four that overlap. */
GW_INLINE void put_back(const gw_bins *bins, int axes, bool moves, size_t first, size_t end)
{
    float *staged = bins->staged;
    const uint32_t *slots = bins->slots;
    const size_t words = 2 * (size_t)axes;
    gw_view views[6];
    bool packed = true;
    EACH_AXIS (axis, axes) {
        views[axis] = bins->position[axis];
        views[axes + axis] = bins->payload[axis];
        packed &= views[axis].stride == sizeof(float) && views[axes + axis].stride == sizeof(float);
    }

    size_t i = first;
    for (; packed && i + LANES <= end; i += LANES) {
        float *states[LANES];
        GW_UNROLL
        for (size_t k = 0; k < LANES; k++) {
            states[k] = &staged[slots[i + k] * words];
            GW_PREFETCH(states[k] + GW_BINS_AHEAD / 2 * words);
        }
        lane columns[6];
        lane_load_rows(states, 0, columns);
        if (axes == 3)
            lane_load_rows(states, 2, columns + 2);
        EACH_AXIS (axis, axes) {
            if (moves)
                lane_store(view_at(views[axis], i), columns[axis]);
            lane_store(view_at(views[axes + axis], i), columns[axes + axis]);
        }
    }
    for (; i < end; i++) {
        const float *state = &staged[slots[i] * words];
        GW_PREFETCH(state + GW_BINS_AHEAD / 2 * words);
        EACH_AXIS (axis, axes) {
            if (moves)
                gw_copy_word(view_at(views[axis], i), &state[axis]);
            gw_copy_word(view_at(views[axes + axis], i), &state[axes + axis]);
        }
    }
}

void GW_IN_SET(gw_points_return)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    (void)worker;
    const gw_bins *bins = (const gw_bins *)data;
    if (bins->axes == 3)
        put_back(bins, 3, !bins->stays, first, end);
    else
        put_back(bins, 2, !bins->stays, first, end);
}
