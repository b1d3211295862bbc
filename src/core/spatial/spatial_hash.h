/* A spatial hash: points sorted by bin, so that the neighbours of each are in a few runs.
 *
 * The bin at (layer, row, column) has the key (layer * layer pitch + row * row pitch + column) mod
 * the table's size. So the table wraps endless space round like a thread on a screw, and its size
 * follows the points and not the world. Strangers that share a key are out of range, and change no
 * bit; so the pitches and the size are free to be whatever is fastest.
 *
 * The sort has two passes, to stay in the cache and to split among threads: chunks of the caller's
 * arrays are dealt into strips of keys, and then each strip is sorted by itself. Both are stable.
 */
#ifndef GW_CORE_SPATIAL_SPATIAL_HASH_H
#define GW_CORE_SPATIAL_SPATIAL_HASH_H

#include "core/base/bits.h"
#include "core/runtime/engine.h"
#include "core/spatial/space.h"

#define GW_TAG_HIDDEN 0x80000000U /* in a key: `hide` keeps this point from being found */
#define GW_TAG_GROUP_SHIFT 28     /* in an index */
#define GW_TAG_INDEX ((1U << GW_TAG_GROUP_SHIFT) - 1)

#define GW_MOST_STRIPS_LOG2 8U

/* Of the points that one task counts and deals. */
#define GW_LEAST_CHUNK 4096U

/* A position and a payload, in 3-D. */
#define GW_MOST_POINT_WORDS 6

typedef struct gw_staged_tag {
    uint32_t key, index;
} gw_staged_tag;

typedef struct gw_bins {
    /* Set before sorting. */
    size_t count;
    int axes;
    const gw_view *position; /* by axis */
    const gw_view *payload;  /* NULL, or by axis: 4 bytes that travel with the point */
    gw_view groups;          /* left out, or a byte below 16 for each point */
    bool fixed;              /* positions are Q16.16, carried here as floats' bits */
    bool stays;              /* gw_points_return puts back only the payload */
    space_world world;
    /* The task that fills a chunk's `slots`, as spatial_keys.h helps to, and calls
     * gw_bins_count_chunk. */
    gw_task_fn *find_keys;
    /* If `cap` is not 0, this may tag some of the sorted points of a fuller bin as hidden. */
    void (*hide)(const struct gw_bins *bins, uint32_t first, uint32_t end);
    uint32_t cap;

    uint32_t size;        /* a power of two, and also the key of a point that has failed */
    uint32_t pitches[3];  /* by axis; each is over twice the reach along the ones before it */
    uint32_t widest;      /* the most that the keys of one look may differ by */
    uint32_t strip_shift; /* a key's strip is key >> strip_shift */
    uint32_t strips;      /* not counting the last, which holds the points that failed */
    size_t chunk;         /* points in a chunk */

    uint32_t *slots;        /* by index: the point's key, and then its place among the staged */
    uint32_t *cursors;      /* by chunk and strip: a count, and then the next place to fill */
    uint32_t *strip_starts; /* by strip: its first place */

    float *staged;       /* by strip, then index: position and payload, which the user may change */
    gw_staged_tag *tags; /* beside the staged */
    uint32_t *sources;   /* sorted by key, then index: the point's place among the staged */

    /* The same for the points that are shown, in that order. Each strip's start where its places
     * do, so unless any is hidden they line up with `sources`. A vector of points may be
     * read from any of them. */
    float *shown;
    uint32_t *group_bits;
    uint32_t *starts; /* by key + strip: the bin's first shown point; each strip has one more */
    bool hid;         /* whether any point is hidden */
} gw_bins;

/* The most of the engine's scratch memory that so many points take, from its start. */
uint64_t gw_bins_bytes(size_t count);

/* Reserves the engine's scratch memory for so many points, of any kind. */
gw_status gw_bins_reserve(gw_engine *engine, size_t count, gw_message *why);

/* Sizes the table, and puts the arrays in that memory, for points of so many words. */
gw_status gw_bins_lay_out(gw_bins *bins, size_t words, gw_engine *engine, gw_message *why);

/* Sorts into that memory, reserving what it needs. */
gw_status gw_bins_sort(gw_bins *bins, gw_engine *engine, gw_message *why);

/* The last part of finding a chunk's keys. */
void gw_bins_count_chunk(const gw_bins *bins, size_t first, size_t end);

GW_INLINE uint32_t gw_bins_sorted_count(const gw_bins *bins)
{
    return bins->strip_starts[bins->strips];
}

GW_INLINE uint32_t gw_bins_key_at(const gw_bins *bins, size_t sorted)
{
    return bins->tags[bins->sources[sorted]].key & ~GW_TAG_HIDDEN;
}

/* Where a bin's shown points start. The entry after it is where they end. */
GW_INLINE const uint32_t *gw_bins_start_of(const gw_bins *bins, uint32_t key)
{
    return &bins->starts[key + (key >> bins->strip_shift)];
}

/* A run of the shown points. */
typedef struct gw_cell_range {
    uint32_t first, end;
} gw_cell_range;

/* Nine rows, each of which may run over the end of one strip. */
#define GW_MOST_RANGES 18

/* Adds the keys from `key` up to `end_key`, which may be past the table's size. */
GW_INLINE gw_cell_range *gw_bins_add_ranges(const gw_bins *bins, uint32_t key, uint32_t end_key,
                                            gw_cell_range *ranges)
{
    for (;;) {
        const uint32_t *start = gw_bins_start_of(bins, key & (bins->size - 1));
        const uint32_t room = (~key & ((1U << bins->strip_shift) - 1)) + 1;
        if (!GW_UNLIKELY(end_key - key > room)) {
            const gw_cell_range last = {start[0], start[end_key - key]};
            *ranges = last;
            return ranges + 1;
        }
        const gw_cell_range part = {start[0], start[room]};
        *ranges++ = part;
        key += room;
    }
}

/* Lists the shown points in the bins round some keys, in order and each only once. Returns the end.
 */
GW_INLINE gw_cell_range *gw_bins_around(const gw_bins *bins, int axes, uint32_t first_key,
                                        uint32_t last_key, gw_cell_range *ranges)
{
    /* Keys here are raised by one turn of the table, so that they never go below 0. */
    uint32_t done = 0;
    for (uint32_t layer = 0; layer < (axes == 3 ? 3U : 1U); layer++) {
        GW_UNROLL
        for (uint32_t row = 0; row < 3; row++) {
            const uint32_t shift = bins->size + (row - 1) * bins->pitches[1] +
                                   (axes == 3 ? (layer - 1) * bins->pitches[2] : 0);
            const uint32_t key = GW_MAX(done, first_key + shift - SPACE_COLUMN_REACH);
            done = last_key + shift + SPACE_COLUMN_REACH + 1;
            ranges = gw_bins_add_ranges(bins, key, done, ranges);
        }
    }
    return ranges;
}

GW_INLINE float gw_view_float(gw_view view, size_t i)
{
    float value;
    memcpy(&value, (const char *)view.data + i * view.stride, sizeof value);
    return value;
}

/* Copies a number's bits, which in the fixed-point mode need not be a float's. */
GW_INLINE void gw_copy_word(void *to, const void *from)
{
    memcpy(to, from, sizeof(float));
}

/* The processor cannot follow as many streams as there are strips, so each is fetched this many
 * places ahead. */
#define GW_BINS_AHEAD 16

#endif
