#include "core/base/float_mode.h"
#include "core/base/invariant.h"
#include "core/spatial/spatial_keys.h"

#define SAMPLES 32

GW_LOOPS(gw_points_deal);

/* In a point: its position, and any payload. */
static size_t words_of(const gw_bins *bins)
{
    return (bins->payload ? 2 : 1) * (size_t)bins->axes;
}

/* About how many bins the points spread over along an axis. It is judged from the middle of a
 * sample, so that strays do not count. */
static double spread(const gw_bins *bins, int axis)
{
    const size_t count = bins->count;
    const gw_view view = bins->position[axis];
    float sorted[SAMPLES];
    size_t taken = 0;
    for (size_t i = 0; i < GW_MIN(count, SAMPLES); i++) {
        const size_t index = count <= SAMPLES ? i : (size_t)(gw_mix(i) % count);
        int32_t fixed;
        gw_copy_word(&fixed, view_at(view, index));
        const float value = bins->fixed ? (float)fixed / 65536 : gw_view_float(view, index);
        if (!isfinite(value))
            continue;
        size_t at = taken++;
        for (; at > 0 && sorted[at - 1] > value; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = value;
    }
    const size_t trimmed = taken / 16;
    const double units = taken ? 1.4 * ((double)sorted[taken - 1 - trimmed] - sorted[trimmed]) : 0;
    const double rows = units * bins->world.rows_per_unit + 1;
    return GW_MIN(rows * (axis == 0 ? SPACE_COLUMN_REACH : 1), bins->size);
}

/* Wide enough that rows and layers do not wrap onto each other. Where the points need more bins
 * than there are, every axis wraps alike. They are odd, so that a line along any axis visits every
 * key. */
static GW_NOINLINE void choose_pitches(gw_bins *bins)
{
    const bool deep = bins->axes == 3;
    double extents[3] = {spread(bins, 0), spread(bins, 1), deep ? spread(bins, 2) : 1};
    while (extents[0] * extents[1] * extents[2] > bins->size)
        for (int axis = 0; axis < 3; axis++)
            extents[axis] = GW_MAX(extents[axis] * 0.9, 1);

    const double row = GW_MIN(extents[0], bins->size / (deep ? 16.0 : 4.0));
    bins->pitches[1] = (uint32_t)GW_MAX(row, 2 * SPACE_COLUMN_REACH) | 1;
    /* Half a row over, so that rows which wrap fall between those of the next layer. */
    const double layer = GW_MIN(bins->pitches[1] * (floor(extents[1]) + 0.5), bins->size / 4.0);
    bins->pitches[2] = deep ? (uint32_t)GW_MAX(layer, 3.0 * bins->pitches[1]) | 1 : 0;

    /* A look must not wrap right round the table, or it would meet a point twice. */
    const uint32_t reach = bins->pitches[2] + bins->pitches[1] + SPACE_COLUMN_REACH;
    const uint32_t strip = 1U << bins->strip_shift;
    bins->widest = GW_MIN(bins->size - 2 * reach, strip - 2 * SPACE_COLUMN_REACH) - 1;
}

void gw_bins_count_chunk(const gw_bins *bins, size_t first, size_t end)
{
    const uint32_t *keys = bins->slots;
    const uint32_t shift = bins->strip_shift;
    uint32_t *counts = &bins->cursors[first / bins->chunk * (bins->strips + 1)];
    memset(counts, 0, (bins->strips + 1) * sizeof *counts);
    for (size_t i = first; i < end; i++)
        counts[keys[i] >> shift]++;
}

/* Turns each chunk's counts into the places where it starts to fill each strip. */
static void place_strips(const gw_bins *bins)
{
    const size_t chunks = (bins->count + bins->chunk - 1) / bins->chunk;
    uint32_t place = 0;
    for (uint32_t strip = 0; strip <= bins->strips; strip++) {
        bins->strip_starts[strip] = place;
        for (size_t chunk = 0; chunk < chunks; chunk++) {
            uint32_t *cursor = &bins->cursors[chunk * (bins->strips + 1) + strip];
            const uint32_t count = *cursor;
            *cursor = place;
            place += count;
        }
    }
    GW_ASSERT(place == bins->count);
}

GW_INLINE void show(const gw_bins *bins, size_t words, uint32_t source, uint32_t at)
{
    memcpy(&bins->shown[at * words], &bins->staged[source * words], words * sizeof(float));
    if (bins->groups.data)
        bins->group_bits[at] = 1U << (bins->tags[source].index >> GW_TAG_GROUP_SHIFT);
}

/* Closes up the gaps that hidden points leave, and moves the bins' starts to match. */
GW_INLINE void show_capped(const gw_bins *bins, size_t words, uint32_t *starts)
{
    uint32_t at = starts[0];
    for (uint32_t bin = 0, first = at; bin < 1U << bins->strip_shift; bin++) {
        const uint32_t end = starts[bin + 1];
        if (end - first > bins->cap)
            bins->hide(bins, first, end);
        for (; first < end; first++)
            if (!(bins->tags[bins->sources[first]].key & GW_TAG_HIDDEN))
                show(bins, words, bins->sources[first], at++);
        starts[bin + 1] = at;
    }
}

GW_INLINE void sort_strip(const gw_bins *shared, size_t words, uint32_t strip)
{
    const gw_bins bins = *shared;
    const uint32_t first = bins.strip_starts[strip];
    const uint32_t end = bins.strip_starts[strip + 1];
    const uint32_t bin_count = 1U << bins.strip_shift;
    uint32_t *starts = &bins.starts[strip * (bin_count + 1)];
    if (first == end) {
        memset(starts, 0, (bin_count + 1) * sizeof *starts);
        return;
    }

    /* A bin's entry here counts it, then is its cursor, and so ends as the next bin's start. */
    uint32_t *cursors = starts + 1;
    starts[0] = first;
    memset(cursors, 0, bin_count * sizeof *cursors);
    for (uint32_t i = first; i < end; i++) {
        cursors[bins.tags[i].key & (bin_count - 1)]++;
        GW_PREFETCH(&bins.shown[i * words]); /* the last loop writes them out of order */
        GW_PREFETCH(&bins.sources[i]);
    }
    uint32_t any_count = 0; /* at least the fullest bin's, and quicker to find */
    for (uint32_t bin = 0, place = first; bin < bin_count; bin++) {
        const uint32_t count = cursors[bin];
        any_count |= count;
        cursors[bin] = place;
        place += count;
    }
    for (uint32_t i = first; i < end; i++) {
        const uint32_t at = cursors[bins.tags[i].key & (bin_count - 1)]++;
        GW_ASSERT(at >= first && at < end);
        bins.sources[at] = i;
        show(&bins, words, i, at);
    }
    if (bins.cap && any_count > bins.cap)
        show_capped(shared, words, starts);
}

static void sort_strips(const void *data, size_t first, size_t end, gw_worker *worker)
{
    (void)worker;
    const gw_bins *bins = data;
    const size_t words = words_of(bins);
    for (size_t strip = first; strip < end; strip++) {
        if (words == 2)
            sort_strip(bins, 2, (uint32_t)strip);
        else if (words == 3)
            sort_strip(bins, 3, (uint32_t)strip);
        else if (words == 4)
            sort_strip(bins, 4, (uint32_t)strip);
        else
            sort_strip(bins, GW_MOST_POINT_WORDS, (uint32_t)strip);
    }
}

/* A strip's shown points then end before its places do. */
static bool any_is_hidden(const gw_bins *bins)
{
    const uint32_t entries = (1U << bins->strip_shift) + 1;
    for (uint32_t next = 1; next <= bins->strips; next++)
        if (bins->strip_starts[next] != bins->strip_starts[next - 1] &&
            bins->strip_starts[next] != bins->starts[next * entries - 1])
            return true;
    return false;
}

gw_status gw_bins_sort(gw_bins *bins, gw_engine *engine, gw_message *why)
{
    const size_t count = bins->count;
    GW_TRY(gw_bins_lay_out(bins, words_of(bins), engine, why));
    const gw_float_mode host = gw_float_mode_enter();
    choose_pitches(bins);
    gw_float_mode_leave(host);

    const gw_workers *workers = &engine->workers;
    gw_workers_run(workers, count, bins->chunk, bins->find_keys, bins);
    place_strips(bins);
    gw_workers_run(workers, count, bins->chunk, gw_points_deal_loops[engine->set], bins);
    gw_workers_run(workers, bins->strips, count <= GW_LEAST_CHUNK ? bins->strips : 1, sort_strips,
                   bins);
    bins->hid = any_is_hidden(bins);
    return GW_OK;
}
