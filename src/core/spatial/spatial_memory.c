/* The spatial hash's arrays. They are apart from the sort, so that reserving links no loop. */
#include "core/simd/sets.h"
#include "core/spatial/spatial_hash.h"

#define LEAST_SIZE 256U
#define LEAST_STRIP_SHIFT 10U
#define MOST_CHUNKS 64U

/* No array shrinks as the count grows, so memory reserved for some points holds any fewer. */
static void lay_out(gw_bins *bins, size_t words, bool grouped, gw_bump *bump)
{
    const size_t count = bins->count;
    const uint32_t size_log2 = gw_bit_length(GW_MAX(count, LEAST_SIZE) - 1);
    bins->size = 1U << size_log2;
    bins->strip_shift = size_log2 > LEAST_STRIP_SHIFT + GW_MOST_STRIPS_LOG2
                            ? size_log2 - GW_MOST_STRIPS_LOG2
                            : GW_MIN(size_log2, LEAST_STRIP_SHIFT);
    bins->strips = bins->size >> bins->strip_shift;
    bins->chunk = GW_MAX(bins->size / MOST_CHUNKS, GW_LEAST_CHUNK);

    const size_t padded = count + GW_MAX_LANES + GW_BINS_AHEAD;
    const uint64_t most_chunks = (bins->size + bins->chunk - 1) / bins->chunk;
    bins->slots = gw_bump_alloc(bump, padded, sizeof *bins->slots);
    bins->cursors = gw_bump_alloc(bump, most_chunks * (bins->strips + 1), sizeof *bins->cursors);
    bins->strip_starts = gw_bump_alloc(bump, bins->strips + 1, sizeof *bins->strip_starts);
    bins->staged = gw_bump_alloc(bump, padded, words * sizeof *bins->staged);
    bins->tags = gw_bump_alloc(bump, padded, sizeof *bins->tags);
    bins->sources = gw_bump_alloc(bump, count, sizeof *bins->sources);
    bins->starts = gw_bump_alloc(bump, bins->size + bins->strips, sizeof *bins->starts);
    bins->shown = gw_bump_alloc(bump, padded, words * sizeof *bins->shown);
    bins->group_bits = gw_bump_alloc(bump, grouped ? count : 0, sizeof *bins->group_bits);
}

static gw_status reserve(gw_bins *bins, size_t words, bool grouped, gw_engine *engine,
                         gw_message *why)
{
    gw_bump sizing = {0};
    lay_out(bins, words, grouped, &sizing);
    return gw_buffer_reserve(&engine->scratch, &engine->allocator, sizing.bytes, "a spatial hash",
                             why);
}

uint64_t gw_bins_bytes(size_t count)
{
    gw_bump sizing = {0};
    lay_out(&(gw_bins){.count = count}, GW_MOST_POINT_WORDS, true, &sizing);
    return sizing.bytes;
}

gw_status gw_bins_reserve(gw_engine *engine, size_t count, gw_message *why)
{
    return reserve(&(gw_bins){.count = count}, GW_MOST_POINT_WORDS, true, engine, why);
}

gw_status gw_bins_lay_out(gw_bins *bins, size_t words, gw_engine *engine, gw_message *why)
{
    const bool grouped = bins->groups.data != NULL;
    GW_TRY(reserve(bins, words, grouped, engine, why));
    lay_out(bins, words, grouped, &(gw_bump){.base = engine->scratch.data});
    return GW_OK;
}
