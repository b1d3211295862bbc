/* Dead reckoning. Most batches move in straight lines and parabolas, with so little arithmetic that
 * the loop itself counts, so their common layouts have loops here. The rest go to gw_reckon_any, as
 * does any vector in which an entity might fail. */
#include "core/simd/rows.h"

#include "core/motion/reckon_form.h"
#include "core/motion/reckon_kernel.h"

/* Poses of more bytes than this would not stay in the cache anyway, so they are written past it.
 * That saves reading each line before it is overwritten. */
#define STREAMING_BYTES (8 << 20)

#define SMALLEST_PAGE 4096

/* Each loop is compiled with these as constants. */
typedef struct shape {
    int axes;
    bool accelerations, velocities, streamed, strided;
    bool adjacent; /* each vector's axes lie side by side */
    bool plain;    /* and the inputs share a stride, never stop, and give packed positions in 3-D */
} shape;

/* The first item of each view, copied so that no store can seem to change it. */
typedef struct batch {
    gw_view stamp, position[3], velocity[3], acceleration[3];
    gw_view new_position[3], new_velocity[3];
    double now;
    real horizon;
} batch;

GW_INLINE batch batch_of(const gw_request *request)
{
    const gw_entities *in = request->as.reckon.entities;
    const gw_poses *out = request->as.reckon.poses;
    batch work;
    work.stamp = in->stamp;
    GW_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        work.position[axis] = in->position[axis];
        work.velocity[axis] = in->velocity[axis];
        work.acceleration[axis] = in->acceleration[axis];
        work.new_position[axis] = out->position[axis];
        work.new_velocity[axis] = out->velocity[axis];
    }
    work.now = request->as.reckon.now;
    work.horizon = (real)gw_reckon_horizon(in);
    return work;
}

GW_INLINE gw_view axis_of(shape form, const gw_view *views, int axis)
{
    return form.adjacent
               ? gw_view_of((char *)views->data + (size_t)axis * sizeof(real), views->stride)
               : views[axis];
}

GW_INLINE lane read_axis(shape form, gw_view view, size_t i)
{
#if defined(GW_LANE_DOUBLE)
    if (form.strided)
        return wide_gather(view_at(view, i), view.stride);
#else
    if (form.strided)
        return lane_gather_apart(view_at(view, i), view.stride, LANES);
#endif

    return lane_load((const char *)view.data + i * sizeof(real));
}

GW_INLINE void write_axis(shape form, gw_view view, size_t i, lane value)
{
    if (form.strided) {
        GW_UNROLL
        for (size_t k = 0; k < LANES; k++) {
            const real number = LANE(value, k);
            memcpy(view_at(view, i + k), &number, sizeof number);
        }
        return;
    }
    char *to = (char *)view.data + i * sizeof(real);
#ifdef LANE_STREAM_ALIGNMENT
    if (form.streamed) {
        lane_stream(to, value);
        return;
    }
#endif

    lane_store(to, value);
}

/* Moves one axis on. `ones` is 1, or NaN in a lane that holds no axis: whatever that lane has read
 * then meets only NaN, and is never slow as a subnormal can be. */
GW_INLINE void advance(shape form, lane ones, lane age, lane t, real horizon, lane acceleration,
                       lane *position, lane *velocity)
{
    *position += reckon_offset(*velocity, acceleration, t, t * (ones * REAL_CONSTANT(0.5)));
    if (form.velocities)
        *velocity =
            reckon_unless_stopped(reckon_velocity(*velocity, acceleration, t * ones), age, horizon);
}

/* The answers for LANES entities: a vector for each axis, or for each of their rows. */
typedef struct answers {
    lane position[4], velocity[4];
} answers;

/* A number that is finite only if the answers are. */
GW_INLINE lane sum_of(shape form, const answers *found, size_t vectors)
{
    lane parts[4];
    GW_UNROLL
    for (size_t k = 0; k < vectors; k++)
        parts[k] = form.velocities ? found->position[k] + found->velocity[k] : found->position[k];
    const lane sum = parts[0] + parts[1];
    return vectors == 2 ? sum : sum + (vectors == 3 ? parts[2] : parts[2] + parts[3]);
}

GW_INLINE void advance_lanes(shape form, const batch *work, size_t i, answers *found)
{
    const size_t stride = form.strided ? work->stamp.stride : sizeof(double);
    const lane age = lane_elapsed(work->now, (const char *)work->stamp.data + i * stride, stride);
    GW_UNROLL
    for (int axis = 0; axis < form.axes; axis++) {
        found->position[axis] = read_axis(form, axis_of(form, work->position, axis), i);
        found->velocity[axis] = read_axis(form, axis_of(form, work->velocity, axis), i);
        advance(form, lane_of(1), age, reckon_time(age, work->horizon), work->horizon,
                form.accelerations ? read_axis(form, axis_of(form, work->acceleration, axis), i)
                                   : lane_of(0),
                &found->position[axis], &found->velocity[axis]);
    }
}

/* An entity to a lane. Returns where it stopped: at the last whole vector, or at a doubtful one. */
GW_INLINE size_t reckon_lanes(shape form, const gw_request *request, size_t i, size_t end)
{
    const batch work = batch_of(request);
    for (; i + LANES <= end; i += LANES) {
        answers found;
        advance_lanes(form, &work, i, &found);
        if (GW_UNLIKELY(mask_bits(lane_is_finite(sum_of(form, &found, (size_t)form.axes))) !=
                        ALL_LANES))
            break;
        GW_UNROLL
        for (int axis = 0; axis < form.axes; axis++) {
            write_axis(form, axis_of(form, work.new_position, axis), i, found.position[axis]);
            if (form.velocities)
                write_axis(form, axis_of(form, work.new_velocity, axis), i, found.velocity[axis]);
        }
    }
    return i;
}

#ifndef GW_VECTOR_BYTES
#define BLOCK 32

/* The same for planes, a block at a time. The inner loop has a fixed count, no branch and no store
 * to the caller's memory, so a compiler can vectorise it for whatever processor this is. */
GW_INLINE size_t reckon_blocks(shape form, const gw_request *request, size_t i, size_t end)
{
    const batch work = batch_of(request);
    for (; i + BLOCK <= end; i += BLOCK) {
        real position[3][BLOCK];
        real velocity[3][BLOCK];
        lane_int doubts = 0;
        for (size_t k = 0; k < BLOCK; k++) {
            answers found;
            advance_lanes(form, &work, i + k, &found);
            doubts |= lane_bits(0 * sum_of(form, &found, (size_t)form.axes));
            GW_UNROLL
            for (int axis = 0; axis < form.axes; axis++) {
                position[axis][k] = found.position[axis];
                velocity[axis][k] = found.velocity[axis];
            }
        }
        if (GW_UNLIKELY(doubts & REAL_EXPONENT)) /* of a NaN among the zeros */
            break;
        GW_UNROLL
        for (int axis = 0; axis < form.axes; axis++) {
            memcpy(view_at(work.new_position[axis], i), position[axis], sizeof *position);
            if (form.velocities)
                memcpy(view_at(work.new_velocity[axis], i), velocity[axis], sizeof *velocity);
        }
    }
    return i;
}

#else
/* Arrays of structs mostly keep a vector's axes side by side. Every axis has the same formula, so a
 * lane takes one axis of one entity and nothing is transposed. Three axes leave a spare lane. */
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

enum layout {
    ANY,
    STRIDED,
    PLANES,
    STREAMED_PLANES,
    ROWS
};

GW_INLINE size_t reckon_layout(shape form, enum layout layout, const gw_request *request, size_t i,
                               size_t end)
{
#ifdef GW_VECTOR_BYTES
    if (layout == ROWS && WIDTH_OF(form) <= LANES) {
        shape plain = form;
        plain.plain = true;
        return is_plain(form, request->as.reckon.entities, request->as.reckon.poses)
                   ? reckon_rows(plain, request, i, end)
                   : reckon_rows(form, request, i, end);
    }
#else
    if (layout == PLANES && i + BLOCK <= end)
        i = reckon_blocks(form, request, i, end);
#endif
    if (layout == ROWS) {
        form.strided = form.adjacent = true;
        return reckon_lanes(form, request, i, end);
    }
#ifdef LANE_STREAM_ALIGNMENT
    if (layout == STREAMED_PLANES) {
        form.streamed = true;
        i = reckon_lanes(form, request, i, end);
        lane_stream_end();
        return i;
    }
#endif
    if (layout == STRIDED) {
        form.strided = true;
        return reckon_lanes(form, request, i, end);
    }
    return reckon_lanes(form, request, i, end);
}

static size_t reckon_fast(shape form, enum layout layout, const gw_request *request, size_t i,
                          size_t end)
{
#define SHAPE(axes, accelerations, velocities)                                                     \
    case (axes)*4 + (accelerations)*2 + (velocities): {                                            \
        const shape constant = {axes, accelerations, velocities, false, false, false, false};      \
        return reckon_layout(constant, layout, request, i, end);                                   \
    }
    switch (form.axes * 4 + form.accelerations * 2 + form.velocities) {
        SHAPE(2, false, false)
        SHAPE(2, false, true)
        SHAPE(2, true, false)
        SHAPE(2, true, true)
        SHAPE(3, false, false)
        SHAPE(3, false, true)
        SHAPE(3, true, false)
        SHAPE(3, true, true)
    default:
        return i;
    }
#undef SHAPE
}

GW_INLINE bool are_planes(const gw_view *axes, int count)
{
    return axes[0].stride == sizeof(real) && axes[1].stride == sizeof(real) &&
           axes[count - 1].stride == sizeof(real);
}

/* The number after a row, but for the last, lies before the end of the next one. With no room for a
 * page between the two, loading it cannot fault. */
GW_INLINE bool are_rows(const gw_view *axes, int count)
{
    return are_adjacent(axes, 2, sizeof(real)) && axes[0].stride <= SMALLEST_PAGE &&
           (count == 2 || are_adjacent(axes + 1, 2, sizeof(real)));
}

/* A macro, so that `are` is inlined. */
#define ALL_ARE(are)                                                                               \
    (are(in->position, form.axes) && are(in->velocity, form.axes) &&                               \
     are(out->position, form.axes) && (!form.accelerations || are(in->acceleration, form.axes)) && \
     (!form.velocities || are(out->velocity, form.axes)))

static enum layout layout_of(shape form, const gw_entities *in, const gw_poses *out)
{
    const gw_view *a = in->acceleration; /* only it may lack an axis */
    if (gw_reckon_form(in, out) & RECKON_ORIENTED || in->algorithm == GW_DR_STATIC ||
        in->precision == GW_MIXED ||
        (form.accelerations && !(a[0].data && a[1].data && a[form.axes - 1].data)))
        return ANY;
    if (in->stamp.stride != sizeof(double) || !ALL_ARE(are_planes))
        return ALL_ARE(are_rows) ? ROWS : STRIDED;
#ifdef LANE_STREAM_ALIGNMENT
    if (in->count * sizeof(real) * (size_t)form.axes <= STREAMING_BYTES ||
        out->position[0].data == in->position[0].data)
        return PLANES;
    uintptr_t addresses = 0;
    for (int axis = 0; axis < form.axes; axis++)
        addresses |= (uintptr_t)out->position[axis].data | (uintptr_t)out->velocity[axis].data;
    if (addresses % LANE_STREAM_ALIGNMENT == 0)
        return STREAMED_PLANES;
#endif
    return PLANES;
}

#define ONE_BY_ONE GW_PASTE(GW_PASTE(gw_reckon, GW_REAL_NAME), scalar)
gw_task_fn ONE_BY_ONE, GW_IN_PRECISION(gw_reckon_any);

void GW_IN_PRECISION(gw_reckon)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const gw_request *request = (const gw_request *)data;
    const gw_entities *in = request->as.reckon.entities;
    const gw_poses *out = request->as.reckon.poses;
    report_ok(out->status, first, end);

    const shape form = {.axes = in->position[2].data ? 3 : 2,
                        .accelerations = gw_any_of_three(in->acceleration) &&
                                         in->algorithm != GW_DR_FPW && in->algorithm != GW_DR_RPW,
                        .velocities = out->velocity[0].data != NULL,
                        .streamed = false,
                        .strided = false,
                        .adjacent = false,
                        .plain = false};
    const enum layout layout = layout_of(form, in, out);
    if (layout == ANY) {
        GW_IN_PRECISION(gw_reckon_any)(request, first, end, worker);
        return;
    }
    for (size_t i = first; i < end; i += LANES) {
        i = reckon_fast(form, layout, request, i, end);
#ifdef GW_VECTOR_BYTES
        if (i < end && i + LANES >= end) {
            ONE_BY_ONE(request, i, end, worker);
            return;
        }
#endif
        if (i < end)
            GW_IN_PRECISION(gw_reckon_any)(request, i, i + LANES, worker);
    }
}
