/* A grid as rows of bits, in which a straight run to the next wall or marked cell is found 64 cells
 * at a time. Jump point search marks jump points, and a prepared grid its subgoals. */
#ifndef GW_CORE_MAP_BIT_ROWS_H
#define GW_CORE_MAP_BIT_ROWS_H

#include "core/base/bits.h"
#include "core/base/invariant.h"
#include "core/base/memory.h"
#include "core/map/direction.h"

#include <stdbool.h>

/* 64 steps along a line of cells. Bit i is about the step from offset i to offset i + 1. */
typedef struct gw_bit_run {
    uint64_t stops; /* the step meets a wall or the edge, or lands on a marked cell */
    uint64_t marks; /* the first stop from here on is a marked cell */
} gw_bit_run;

/* The rows for one straight direction. Offsets count the way that it goes, so every scan looks for
 * a lowest bit. Run r of a line is at `r * pitch + line`: a diagonal scans one line after another,
 * and finds them side by side in the cache. */
typedef struct gw_bit_rows {
    gw_bit_run *runs;
    size_t pitch;
    uint32_t last; /* the last offset of a line */
} gw_bit_rows;

/* These take the rows of all four directions. Cleared rows are all walls. */
void gw_bit_rows_lay_out(gw_bit_rows *rows, uint32_t width, uint32_t height, gw_bump *bump);
void gw_bit_rows_clear(const gw_bit_rows *rows);
void gw_bit_rows_copy(const gw_bit_rows *to, const gw_bit_rows *from);

/* Where cell (x, y) is in the rows of a direction. */
GW_INLINE uint32_t gw_bit_line(uint32_t direction, uint32_t x, uint32_t y)
{
    return direction & 1 ? x : y;
}

GW_INLINE uint32_t gw_bit_offset(const gw_bit_rows *rows, uint32_t direction, uint32_t x,
                                 uint32_t y)
{
    const uint32_t along = direction & 1 ? y : x;
    return direction & 2 ? rows[direction].last - along : along;
}

/* Says what cell (x, y) is to a run in the direction. The steps
 * that lead up to it learn where they now end, 64 at a time. */
GW_INLINE void gw_bit_rows_set(const gw_bit_rows *rows, uint32_t direction, uint32_t x, uint32_t y,
                               bool open, bool marked)
{
    const uint32_t offset = gw_bit_offset(rows, direction, x, y);
    GW_ASSERT(offset <= rows[direction].last);
    if (offset == 0)
        return;
    const size_t pitch = rows[direction].pitch;
    uint32_t before = (offset - 1) / 64;
    gw_bit_run *run = &rows[direction].runs[before * pitch + gw_bit_line(direction, x, y)];
    const uint64_t bit = UINT64_C(1) << (offset - 1) % 64;
    const bool stops = marked || !open;
    const bool ends_marked =
        stops ? marked : (offset % 64 ? run->marks & bit << 1 : run[pitch].marks & 1) != 0;
    run->stops = stops ? run->stops | bit : run->stops & ~bit;
    if (((run->marks & bit) != 0) == ends_marked)
        return;
    uint64_t span = bit | (bit - 1);
    for (uint64_t earlier = run->stops & (bit - 1);; earlier = run->stops, span = UINT64_MAX) {
        run->marks ^= earlier ? span & ~(UINT64_MAX >> (64 - gw_bit_length(earlier))) : span;
        if (earlier || !before--)
            return;
        run -= pitch;
    }
}

/* The step that leaves a cell. Adding 1 to `run` moves it to the next line. */
typedef struct gw_bit_cursor {
    const gw_bit_run *run;
    uint64_t bit;
    size_t pitch;
} gw_bit_cursor;

GW_INLINE gw_bit_cursor gw_bit_rows_at(const gw_bit_rows *rows, uint32_t direction, uint32_t x,
                                       uint32_t y)
{
    const size_t pitch = rows[direction].pitch;
    const uint32_t offset = gw_bit_offset(rows, direction, x, y);
    const gw_bit_cursor cursor = {
        &rows[direction].runs[offset / 64 * pitch + gw_bit_line(direction, x, y)],
        UINT64_C(1) << offset % 64, pitch};
    return cursor;
}

/* Moves one cell along the line. */
GW_INLINE void gw_bit_advance(gw_bit_cursor *cursor)
{
    cursor->bit <<= 1;
    if (GW_UNLIKELY(!cursor->bit)) {
        cursor->bit = 1;
        cursor->run += cursor->pitch;
    }
}

/* Whether a run from there ends on a marked cell, and not at a wall. */
GW_INLINE bool gw_bit_sees_mark(gw_bit_cursor cursor)
{
    return (cursor.run->marks & cursor.bit) != 0;
}

/* The steps onto that cell or wall. */
GW_INLINE uint32_t gw_bit_steps_to_stop(gw_bit_cursor cursor)
{
    uint32_t steps = 1 - gw_lowest_bit(cursor.bit);
    uint64_t stops = cursor.run->stops & (0 - cursor.bit);
    for (; !stops; stops = cursor.run->stops, steps += 64)
        cursor.run += cursor.pitch;
    return steps + gw_lowest_bit(stops);
}

typedef struct gw_scan {
    uint32_t clear; /* steps over open, unmarked cells */
    bool marked;    /* the step after those lands on a marked cell, not a wall */
} gw_scan;

GW_INLINE gw_scan gw_bit_rows_scan(const gw_bit_rows *rows, uint32_t direction, uint32_t x,
                                   uint32_t y)
{
    const gw_bit_cursor cursor = gw_bit_rows_at(rows, direction, x, y);
    const gw_scan scan = {gw_bit_steps_to_stop(cursor) - 1, gw_bit_sees_mark(cursor)};
    return scan;
}

#endif
