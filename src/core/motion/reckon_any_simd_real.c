/* Dead reckoning with every algorithm, precision and layout. */
#define VECTORS_INLINE
#include "core/simd/vectors.h"

#include "core/motion/reckon_form.h"
#include "core/motion/reckon_kernel.h"

/* Vectors that go through each stage together. One stage of one vector is a long chain of results
 * that wait for each other; the processor fills the waits from the next vectors. */
#define TILE 6

typedef struct batch {
    const gw_entities *in;
    const gw_poses *out;
    double now;
    real horizon;
    unsigned form;
    int axes;
    bool planes; /* every view is packed, and no vector of three lacks an axis */
} batch;

/* `count` is WHOLE, as a constant, for a full vector in planes. Nothing need be asked of its views.
 */
#define WHOLE (LANES + 1)

GW_INLINE lane read_real(gw_view view, size_t first, size_t count)
{
    return count == WHOLE ? lane_load((char *)view.data + first * sizeof(real))
                          : read_view(view, first, count);
}

GW_INLINE void write_real(gw_view view, size_t first, size_t count, uint32_t which, lane value)
{
    if (count == WHOLE)
        lane_store((char *)view.data + first * sizeof(real), value);
    else if (view.data)
        lane_scatter(view_at(view, first), view.stride, which, value);
}

/* A view of a double for every lane from `first`. The last few items are padded with 0 in `room`.
 */
GW_INLINE gw_view whole_vector(gw_view view, size_t first, size_t count, double *room)
{
    if (count == WHOLE)
        return gw_view_of((char *)view.data + first * sizeof *room, sizeof *room);
    if (count == LANES)
        return gw_view_of(view_at(view, first), view.stride);
    memset(room, 0, LANES * sizeof *room);
    for (size_t i = 0; i < count; i++)
        memcpy(&room[i], view_at(view, first + i), sizeof *room);
    return gw_view_of(room, sizeof *room);
}

GW_INLINE void write_doubles(gw_view view, size_t first, size_t count, uint32_t which,
                             const wide_part *parts)
{
    if (count == WHOLE || (which == ALL_LANES && view.stride == sizeof(double))) {
        GW_UNROLL
        for (size_t k = 0; k < WIDE_PARTS; k++)
            VECTOR_STORE((char *)view.data + first * sizeof(double) + k * sizeof *parts, parts[k]);
        return;
    }
    double values[LANES];
    GW_UNROLL
    for (size_t k = 0; k < WIDE_PARTS; k++)
        VECTOR_STORE(values + k * PART_LANES, parts[k]);
    if (which == ALL_LANES) {
        GW_UNROLL
        for (size_t i = 0; i < LANES; i++)
            memcpy(view_at(view, first + i), &values[i], sizeof *values);
        return;
    }
    for (; which; which &= which - 1) {
        const size_t i = gw_lowest_bit(which);
        memcpy(view_at(view, first + i), &values[i], sizeof *values);
    }
}

/* Three views as one, if they are adjacent numbers, which can be transposed. */
GW_INLINE bool join(const gw_view *views, gw_vector_view *joined)
{
    *joined = gw_vector_view_of(views->data, views->stride, sizeof(real));
    return LANES > 1 && are_adjacent(views, 3, sizeof(real));
}

GW_INLINE vec3 read_vec(const gw_view *views, size_t first, size_t count)
{
    gw_vector_view joined;
    if (count == LANES && join(views, &joined)) {
        lane axes[3];
        read_vectors(joined, first, LANES, 3, axes);
        return vec_of(axes[0], axes[1], axes[2]);
    }
    return vec_of(read_real(views[0], first, count), read_real(views[1], first, count),
                  read_real(views[2], first, count));
}

GW_INLINE void write_vec(const gw_view *views, size_t first, size_t count, uint32_t which,
                         vec3 value)
{
#ifdef GW_VECTOR_BYTES
    gw_vector_view joined;
    char *items[LANES];
    if (count != WHOLE && which == ALL_LANES && join(views, &joined) &&
        find_rows(joined, first, LANES, 3, items)) {
        const lane axes[3] = {value.x, value.y, value.z};
        GW_UNROLL
        for (size_t k = 0; k < 3; k += BLOCK_LANES)
            scatter_row(items, ALL_LANES, k, 3, axes);
        return;
    }
#endif
    write_real(views[0], first, count, which, value.x);
    write_real(views[1], first, count, which, value.y);
    write_real(views[2], first, count, which, value.z);
}

GW_INLINE void read_entities(const batch *work, size_t first, size_t count, reckoning *e)
{
    const gw_entities *in = work->in;
    double room[LANES];
    const gw_view stamps = whole_vector(in->stamp, first, count, room);
    e->age = lane_elapsed(work->now, view_at(stamps, 0), stamps.stride);
    e->velocity = read_vec(in->velocity, first, count);
    e->acceleration = read_vec(in->acceleration, first, count);
    if (!(work->form & RECKON_ORIENTED))
        return;
    e->spin = read_vec(in->angular_velocity, first, count);
    if (work->form & RECKON_HAS_EULER)
        e->euler = read_vec(in->euler, first, count);
    if (work->form & RECKON_HAS_QUATERNION)
        e->q = quat_of(read_real(in->quaternion[0], first, count),
                       read_vec(in->quaternion + 1, first, count));
}

GW_INLINE uint32_t sound_lanes(const reckoning *e, lane poison, size_t count)
{
    return mask_bits(mask_and_not(lane_equal(poison, lane_of(0)), e->out_of_range)) &
           first_lanes(GW_MIN(count, LANES));
}

/* Adds the offsets, and writes the positions of the entities that it returns: those that are well.
 * A WHOLE vector is written only if all are.
 */
GW_INLINE uint32_t move_positions(const batch *work, size_t first, size_t count, const reckoning *e)
{
    const lane offsets[3] = {e->offset.x, e->offset.y, e->offset.z};
    lane poison = e->poison;
    lane position[3];
    GW_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = read_real(work->in->position[axis], first, count) + offsets[axis];
        poison *= position[axis];
    }
    const uint32_t sound = sound_lanes(e, poison, count);
    if (count == WHOLE && GW_UNLIKELY(sound != ALL_LANES))
        return 0;
    write_vec(work->out->position, first, count, sound,
              vec_of(position[0], position[1], position[2]));
    return sound;
}

/* The same for GW_MIXED. No float can carry a finite double to infinity, so the test need not wait
 * for the sums. */
GW_INLINE uint32_t move_doubles(const batch *work, size_t first, size_t count, const reckoning *e)
{
    wide_part start[3][WIDE_PARTS] = ALL_ZEROS;
    GW_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (count == WHOLE || axis < work->axes) {
            double room[LANES];
            const gw_view from = whole_vector(work->in->position[axis], first, count, room);
            wide_load(view_at(from, 0), from.stride, start[axis]);
        }
    }
    wide_part poison[WIDE_PARTS];
    GW_UNROLL
    for (size_t k = 0; k < WIDE_PARTS; k++)
        poison[k] = 0 * start[0][k] * start[1][k] * start[2][k];
    const uint32_t sound = sound_lanes(
        e, lane_narrow(poison) + e->poison * e->offset.x * e->offset.y * e->offset.z, count);
    if (count == WHOLE && GW_UNLIKELY(sound != ALL_LANES))
        return 0;
    const lane offsets[3] = {e->offset.x, e->offset.y, e->offset.z};
    GW_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        wide_part position[WIDE_PARTS];
        lane_widen(offsets[axis], position);
        GW_UNROLL
        for (size_t k = 0; k < WIDE_PARTS; k++)
            position[k] += start[axis][k];
        if (count == WHOLE || axis < work->axes)
            write_doubles(work->out->position[axis], first, count, sound, position);
    }
    return sound;
}

/* Returns false, having written nothing, for a WHOLE vector with a failure in it. */
GW_INLINE bool write_poses(const batch *work, size_t first, size_t count, const reckoning *e,
                           gw_worker *worker)
{
    const gw_poses *out = work->out;
    const uint32_t sound = sizeof(real) == sizeof(float) && work->in->precision == GW_MIXED
                               ? move_doubles(work, first, count, e)
                               : move_positions(work, first, count, e);
    if (count == WHOLE && GW_UNLIKELY(!sound))
        return false;
    if (work->form & RECKON_WANTS_VELOCITY)
        write_vec(out->velocity, first, count, sound, e->velocity);
    if (work->form & RECKON_WANTS_EULER)
        write_vec(out->euler, first, count, sound, e->euler);
    if (work->form & RECKON_WANTS_QUATERNION) {
        write_real(out->quaternion[0], first, count, sound, e->q.w);
        write_vec(out->quaternion + 1, first, count, sound, e->q.v);
    }
    const uint32_t failed = count == WHOLE ? 0 : first_lanes(count) & ~sound;
    if (GW_UNLIKELY(failed)) {
        const uint32_t refused = mask_bits(e->out_of_range);
        report_failed(out->status, worker, first, failed & refused, GW_OUT_OF_RANGE);
        report_failed(out->status, worker, first, failed & ~refused, GW_NOT_FINITE);
    }
    return true;
}

/* Apart, so that the loop over planes keeps its registers. */
static GW_NOINLINE void write_any_poses(const batch *work, size_t first, size_t count,
                                        const reckoning *e, gw_worker *worker)
{
    write_poses(work, first, GW_MIN(count, LANES), e, worker);
}

#define EACH_VECTOR(stage)                                                                         \
    for (size_t k = 0; k < vectors; k++)                                                           \
    stage

/* `rules` are those of the batch's algorithm, and are replaced where each entity has its own. */
static void reckon_tile(const batch *work, reckon_rules *rules, size_t first, size_t end,
                        gw_worker *worker)
{
    const unsigned form = work->form;
    const size_t vectors = (end - first + LANES - 1) / LANES;
    reckoning tile[TILE];
    for (size_t k = 0, i = first; k < vectors; k++, i += LANES) {
        const size_t count = GW_MIN(end - i, LANES);
        if (work->in->algorithms.data)
            rules[k] = reckon_rules_of(form, read_bytes(work->in->algorithms, i, count));
        if (work->planes && count == LANES)
            read_entities(work, i, WHOLE, &tile[k]);
        else
            read_entities(work, i, count, &tile[k]);
        reckon_begin(form, work->horizon, &rules[k], &tile[k]);
        if (form & RECKON_ORIENTED)
            reckon_orient(form, &rules[k], &tile[k]);
    }
    if (form & RECKON_ORIENTED)
        EACH_VECTOR(reckon_turn(&rules[k], &tile[k]));
    EACH_VECTOR(reckon_move(form, &rules[k], &tile[k]));
    EACH_VECTOR(reckon_arrive(form, work->horizon, &rules[k], &tile[k]));
    if (form & RECKON_WANTS_EULER) {
        EACH_VECTOR(reckon_bearings(&tile[k]));
        /* The tangents keep only the divider busy, so they go beside the last vector's angles. */
        for (size_t k = 0; k <= vectors; k++) {
            if (k < vectors)
                reckon_tangents(&tile[k]);
            if (k)
                reckon_angles(form, &tile[k - 1]);
        }
    }
    if (form & RECKON_WANTS_QUATERNION)
        EACH_VECTOR(reckon_quaternion(&tile[k]));
    for (size_t k = 0, i = first; k < vectors; k++, i += LANES)
        if (!work->planes || end - i < LANES || !write_poses(work, i, WHOLE, &tile[k], worker))
            write_any_poses(work, i, end - i, &tile[k], worker);
}

static bool are_packed(const gw_view *views, size_t number, size_t bytes, bool used)
{
    for (size_t k = 0; k < number && used; k++)
        if (!views[k].data || views[k].stride != bytes)
            return false;
    return true;
}

static bool is_in_planes(const gw_entities *in, const gw_poses *out, unsigned form)
{
    const size_t position = gw_position_bytes(in->precision);
    return are_packed(&in->stamp, 1, sizeof(double), true) &&
           are_packed(in->position, 3, position, true) &&
           are_packed(out->position, 3, position, true) &&
           are_packed(in->velocity, 3, sizeof(real), true) &&
           are_packed(in->acceleration, 3, sizeof(real), true) &&
           are_packed(in->angular_velocity, 3, sizeof(real), form & RECKON_ORIENTED) &&
           are_packed(in->euler, 3, sizeof(real), form & RECKON_HAS_EULER) &&
           are_packed(in->quaternion, 4, sizeof(real), form & RECKON_HAS_QUATERNION) &&
           are_packed(out->velocity, 3, sizeof(real), form & RECKON_WANTS_VELOCITY) &&
           are_packed(out->euler, 3, sizeof(real), form & RECKON_WANTS_EULER) &&
           are_packed(out->quaternion, 4, sizeof(real), form & RECKON_WANTS_QUATERNION);
}

/* The statuses must say GW_OK already. */
void GW_IN_PRECISION(gw_reckon_any)(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const gw_request *request = (const gw_request *)data;
    const gw_entities *in = request->as.reckon.entities;
    const gw_poses *out = request->as.reckon.poses;
    const batch work = {in,
                        out,
                        request->as.reckon.now,
                        (real)gw_reckon_horizon(in),
                        gw_reckon_form(in, out),
                        in->position[2].data ? 3 : 2,
                        is_in_planes(in, out, gw_reckon_form(in, out))};
    reckon_rules rules[TILE];
    for (size_t k = 0; k < TILE && first + k * LANES < end; k++)
        rules[k] = reckon_rules_of(work.form, lane_of((real)in->algorithm));
    for (size_t i = first; i < end; i += TILE * LANES)
        reckon_tile(&work, rules, i, GW_MIN(i + TILE * LANES, end), worker);
}
