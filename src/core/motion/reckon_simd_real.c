/* Dead reckoning. Most batches move in straight lines and parabolas, with so little arithmetic that
 * the loop itself counts, so their common layouts have loops here. The rest go to gw_reckon_any, as
 * does any vector in which an entity might fail. */
#include "core/motion/reckon_loop.h"

#ifdef GW_VECTOR_BYTES
#include "core/motion/reckon_rows.h"
#endif

/* Poses of more bytes than this would not stay in the cache anyway, so they are written past it.
 * That saves reading each line before it is overwritten. */
#define STREAMING_BYTES (8 << 20)

#define SMALLEST_PAGE 4096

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
