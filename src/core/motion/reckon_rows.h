/* Arrays of structs mostly keep a vector's axes side by side. Every axis has the same formula, so a
 * lane takes one axis of one entity and nothing is transposed. Three axes leave a spare lane. */
#ifndef GW_CORE_MOTION_RECKON_ROWS_H
#define GW_CORE_MOTION_RECKON_ROWS_H

#include "core/motion/reckon_loop.h"

#define WIDTH_OF(form) ((size_t)((form).axes == 2 ? 2 : 4))

/* Moves a view on by some items. */
GW_INLINE void skip(gw_view *view, size_t items)
{
    view->data = view_at(*view, items);
    GW_OPAQUE(view->data);
    GW_OPAQUE(view->stride);
}

/* The ages of a view's first LANES entities: in one lane if that can be spread within blocks, or
 * else spread already. */
GW_INLINE void read_ages(size_t width, double now, gw_view stamps, lane *ages)
{
    if (width <= BLOCK_LANES) {
        ages[0] = lane_elapsed(now, view_at(stamps, 0), stamps.stride);
        return;
    }
#define STAMP(i) real_load(view_at(stamps, row_item(4, k, (i) / 4)))
    GW_UNROLL
    for (size_t k = 0; k < width; k++)
        ages[k] = lane_of((real)now) - LANE_OF_EACH(STAMP);
#undef STAMP
}

GW_INLINE void spread(size_t width, const lane *ages, lane *rows)
{
#if defined(X86) && !defined(GW_LANE_DOUBLE) /* in four shuffles, where zips take seven */
    if (width == 4) {
        rows[0] = FROM_RAW(lane, X86(shuffle)(RAW(*ages), RAW(*ages), 0x00));
        rows[1] = FROM_RAW(lane, X86(shuffle)(RAW(*ages), RAW(*ages), 0x55));
        rows[2] = FROM_RAW(lane, X86(shuffle)(RAW(*ages), RAW(*ages), 0xAA));
        rows[3] = FROM_RAW(lane, X86(shuffle)(RAW(*ages), RAW(*ages), 0xFF));
        return;
    }
#endif
    if (width <= BLOCK_LANES) {
        const lane columns[4] = {ages[0], ages[0], ages[0], ages[0]};
        rows_of_columns(width, columns, rows);
        return;
    }
    GW_UNROLL
    for (size_t k = 0; k < width; k++)
        rows[k] = ages[k];
}

/* The first vector of a view's rows. Three axes are loaded as four numbers, of which the last is
 * never used, so no write to it can matter: see are_rows. A sanitizer cannot know that, so it is
 * given the three alone. */
GW_INLINE lane read_axes(shape form, gw_view view)
{
    const size_t width = WIDTH_OF(form);
    char *items[LANES];
    point_at_items(view_at(view, 0), view.stride, LANES, items);
#ifdef GW_SANITIZED
    real copies[LANES][4] = ALL_ZEROS;
    for (size_t slot = 0; slot < LANES / width; slot++) {
        const size_t i = row_item(width, 0, slot);
        items[i] = (char *)memcpy(copies[i], items[i], (size_t)form.axes * sizeof(real));
    }
#endif
    return read_rows(items, 0, width, 0);
}

/* Moves a view on to its next vector of rows, which after the last is of the next entities. */
GW_INLINE void skip_rows(size_t width, gw_view *view, size_t k)
{
    skip(view, k + 1 < width ? row_item(width, 1, 0) : LANES - row_item(width, k, 0));
}

GW_INLINE void write_axes(shape form, gw_view *view, const lane *rows)
{
    const size_t width = WIDTH_OF(form);
    const size_t stride = form.plain ? 3 * sizeof(real) : view->stride;
    /* In a packed array, a spare lane lands where the next row is about to. */
    GW_UNROLL
    for (size_t i = 0; i < LANES; i++)
        write_row((char *)view->data + row_item(width, i % width, i / width) * stride,
                  rows[i % width], width, i / width,
                  form.plain && i + 1 < LANES ? width : (size_t)form.axes);
    if (form.plain)
        view->data = (char *)view->data + LANES * stride;
    else
        skip(view, LANES);
}

/* The view that starts as far from `positions` as `view` did from `first`. */
GW_INLINE gw_view in_step(gw_view view, gw_view first, gw_view positions)
{
    const ptrdiff_t offset = (ptrdiff_t)((uintptr_t)view.data - (uintptr_t)first.data);
    return gw_view_of((char *)positions.data + offset, positions.stride);
}

/* Moves on LANES entities, whose views `work` is at. */
GW_INLINE void advance_rows(shape form, const batch *start, batch *work, const lane *ages,
                            const lane *t, answers *found)
{
    const size_t width = WIDTH_OF(form);
#define ONE(i) (form.axes == 3 && (i) % 4 == 3 ? (real)NAN : 1)
    const lane ones = LANE_OF_EACH(ONE);
#undef ONE
    GW_UNROLL
    for (size_t k = 0; k < width; k++) {
        if (form.plain) {
            *work->velocity = in_step(*start->velocity, *start->position, *work->position);
            if (form.accelerations)
                *work->acceleration =
                    in_step(*start->acceleration, *start->position, *work->position);
        }
        found->position[k] = read_axes(form, *work->position);
        found->velocity[k] = read_axes(form, *work->velocity);
        const lane acceleration =
            form.accelerations ? read_axes(form, *work->acceleration) : lane_of(0);
        advance(form, ones, ages[k], t[k], work->horizon, acceleration, &found->position[k],
                &found->velocity[k]);
        skip_rows(width, work->position, k);
        if (!form.plain)
            skip_rows(width, work->velocity, k);
        if (!form.plain && form.accelerations)
            skip_rows(width, work->acceleration, k);
    }
}

/* Returns false, having written nothing, if one is doubtful. */
GW_INLINE bool write_answers(shape form, batch *work, const answers *found)
{
    const uint32_t spare = form.axes == 3 ? 0x8888 & ALL_LANES : 0;
    const lane sum = sum_of(form, found, WIDTH_OF(form));
    if (GW_UNLIKELY((mask_bits(lane_is_finite(sum)) | spare) != ALL_LANES))
        return false;
    write_axes(form, work->new_position, found->position);
    if (form.velocities)
        write_axes(form, work->new_velocity, found->velocity);
    return true;
}

/* The same as reckon_lanes. Three axes stop short of the last entity, as no row follows it.
 *
 * From stamp to store is a longer wait than a processor's registers can bridge. So each turn finds
 * the ages of the next entities, moves its own, and tests and writes those of the turn before. */
GW_INLINE size_t reckon_rows(shape form, const gw_request *request, size_t i, size_t end)
{
    const size_t width = WIDTH_OF(form);
    const size_t held = width <= BLOCK_LANES ? 1 : width; /* lanes from read_ages */
    end -= form.axes == 3;
    if (i + LANES > end)
        return i;
    const batch start = batch_of(request);
    const bool stops = !form.plain && start.horizon <= REAL_MAX;
    batch work = start;
    skip(&work.stamp, i);
    skip(work.position, i);
    skip(work.velocity, i);
    skip(work.new_position, i);
    if (form.accelerations)
        skip(work.acceleration, i);
    if (form.velocities)
        skip(work.new_velocity, i);

    lane next[4];
    read_ages(width, work.now, work.stamp, next);
    answers last = ALL_ZEROS;
    const size_t all = end - i;
    size_t left = all;
    for (; left >= LANES; left -= LANES) {
        lane ages[4];
        lane t[4];
        spread(width, next, ages);
        if (stops) {
            GW_UNROLL
            for (size_t k = 0; k < held; k++)
                next[k] = reckon_time(next[k], work.horizon);
        }
        spread(width, next, t);
        if (!GW_UNLIKELY(left < 2 * LANES))
            skip(&work.stamp, LANES);
        if (held == 1)
            read_ages(width, work.now, work.stamp, next);
        answers found;
        advance_rows(form, &start, &work, ages, t, &found);
        if (!GW_UNLIKELY(left == all) && !write_answers(form, &work, &last))
            return end - left - LANES;
        if (held > 1) /* once their registers are free */
            read_ages(width, work.now, work.stamp, next);
        GW_UNROLL
        for (size_t k = 0; k < width; k++) {
            last.position[k] = found.position[k];
            last.velocity[k] = found.velocity[k];
        }
    }
    return end - left - (write_answers(form, &work, &last) ? 0 : LANES);
}

GW_INLINE bool is_plain(shape form, const gw_entities *in, const gw_poses *out)
{
    const size_t stride = in->position->stride;
    return form.axes == 3 && !form.velocities && gw_reckon_horizon(in) > DBL_MAX &&
           in->velocity->stride == stride &&
           (!form.accelerations || in->acceleration->stride == stride) &&
           out->position->stride == 3 * sizeof(real);
}

#endif
