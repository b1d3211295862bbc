/* Kalman filters, one to a work-item. A program has room for KALMAN_MAX_STATES states, and
 * KALMAN_ROOM measurements and controls. With UNROLLED it is for just that many states. */
#define KALMAN_LIMIT (KALMAN_MAX_STATES > KALMAN_ROOM ? KALMAN_MAX_STATES : KALMAN_ROOM)
#include "backends/opencl/programs/lanes.cl"

#ifdef UNROLLED
#define STATES KALMAN_MAX_STATES
/* A plain "unroll" would partly unroll an inner loop whose bounds are not yet known, and for good.
 */
#define KALMAN_UNROLL _Pragma("clang loop unroll(full)")
#define KALMAN_UNROLL_MEASUREMENTS KALMAN_UNROLL
#define USUAL_AXES (STATES / 2)
#else
#define STATES ((int)given->states)
#define KALMAN_UNROLL
#define USUAL_AXES 0
#endif
#include "core/kalman/kalman_careful_kernel.h"

#define TRIANGLE(n) ((n) * ((n) + 1) / 2)

/* The next of the shared matrices, if it is there. */
GW_INLINE void take(__constant real **shared, int there, int count, lane *to)
{
    if (there)
        KALMAN_FOR (k, 0, count)
            to[k] = *(*shared)++;
}

/* The same, or the filter's own. */
GW_INLINE void take_either(__constant real **shared, arrays in, int slot, uint i, int count,
                           lane *to)
{
    if (has(in, slot))
        KALMAN_FOR (k, 0, count)
            to[k] = *(__global real *)address_of(in, slot, i, k);
    take(shared, !has(in, slot), count, to);
}

/* Steps one filter. `usual`, a constant, is for models of constant velocity, whose sizes and zeros
 * are then known, so that the filter can stay in registers. It then returns 0, with nothing
 * written, for one that needs the careful step. */
GW_INLINE __attribute__((always_inline)) int step_filter(__constant kalman_call *given, arrays in,
                                                         uint i, int usual)
{
    const int n = STATES;
    kalman_shape shape = given->shape;
    const int updates = shape.measurements != 0;
    if (usual)
        shape.controls = 0;
    const int axes = usual ? USUAL_AXES : 0;
    const int m = usual ? axes : (int)shape.measurements;
    __constant real *shared = (__constant real *)(given + 1);
    const real gate = *shared++;
    lane F[KALMAN_MAX_STATES * KALMAN_MAX_STATES], Q[KALMAN_MAX_TRIANGLE];
    lane B[KALMAN_MAX_STATES * KALMAN_ROOM], H[KALMAN_ROOM * KALMAN_MAX_STATES];
    lane L[KALMAN_ROOM * KALMAN_ROOM], rows[KALMAN_ROOM * KALMAN_MAX_STATES], variance[KALMAN_ROOM];
    const kalman_system system = {&shape, axes, 0, F, Q, B, H, L, rows, variance};

    lane x[KALMAN_MAX_STATES], P[KALMAN_MAX_TRIANGLE];
    get_all(in, SLOT_STATE, i, n, x);
    get_all(in, SLOT_COVARIANCE, i, TRIANGLE(n), P);
    kalman_faults faults = kalman_begin(n, P);
    faults.not_positive |= !(kalman_least_variance(n, P) > 0);
    lane control[KALMAN_ROOM], next[KALMAN_MAX_STATES], expected[KALMAN_ROOM];
    lane R[TRIANGLE(KALMAN_ROOM)];
    unsigned misses = has(in, SLOT_MISSES) ? AT(uchar, in, SLOT_MISSES, i) : 0;
    const kalman_inputs inputs = {given->predicts,
                                  updates &&
                                      (!has(in, SLOT_PRESENT) || AT(uchar, in, SLOT_PRESENT, i)),
                                  has(in, SLOT_Q),
                                  gate,
                                  control,
                                  !usual && has(in, SLOT_NEXT_STATE) ? next : 0,
                                  !usual && has(in, SLOT_EXPECTED) ? expected : 0,
                                  !usual && has(in, SLOT_R) ? R : 0,
                                  has(in, SLOT_MISSES) ? &misses : 0};
    if (inputs.predicts) {
        take_either(&shared, in, SLOT_F, i, n * n, F);
        take_either(&shared, in, SLOT_Q, i, TRIANGLE(n), Q);
        take(&shared, 1, n * (int)shape.controls, B);
        get_all(in, SLOT_CONTROL, i, (int)shape.controls, control);
        if (inputs.next)
            get_all(in, SLOT_NEXT_STATE, i, n, next);
        if (inputs.own_Q)
            faults.not_positive |= kalman_is_no_covariance(n, Q);
    }
    lane variances[KALMAN_MAX_STATES];
    KALMAN_FOR (k, 0, n)
        variances[k] = P[upper(n, k, k)];
    const int coarse = inputs.predicts ? kalman_is_coarse(n, F, Q, REAL_EPSILON, x, variances)
                                       : kalman_is_coarse(n, 0, 0, REAL_EPSILON, x, variances);
    if (inputs.predicts)
        kalman_predict(n, system, control, inputs.next, x, P, &faults);

    kalman_measurement z;
    if (updates) {
        const int own_rows = inputs.R || (!usual && has(in, SLOT_H));
        take_either(&shared, in, SLOT_H, i, m * n, H);
        take(&shared, !inputs.R, m * m, L);
        take(&shared, !own_rows, m * n, rows);
        take(&shared, !inputs.R, m, variance);
        if (inputs.R) {
            get_all(in, SLOT_R, i, TRIANGLE(m), R);
            kalman_factor_noise(m, R, L, variance);
            faults.not_positive |= inputs.present & kalman_is_no_covariance(m, R);
        }
        if (own_rows)
            kalman_separate(n, system, rows);
        if (inputs.expected)
            get_all(in, SLOT_EXPECTED, i, m, expected);
        get_all(in, SLOT_VALUES, i, m, z.values);
        kalman_correct(n, system, gate, inputs.present, inputs.expected, &z, x, P, &faults);
    }

    int status = GW_OK;
    int measured = inputs.present;
    if (kalman_went_well(kalman_is_finite(n, x, P, faults), faults)) {
        misses = measured ? 0 : misses;
    } else if (usual) {
        return 0;
    } else { /* on copies, which may leave the registers */
        lane own_x[KALMAN_MAX_STATES], own_P[KALMAN_MAX_TRIANGLE], values[KALMAN_ROOM];
        get_all(in, SLOT_STATE, i, n, own_x);
        get_all(in, SLOT_COVARIANCE, i, TRIANGLE(n), own_P);
        get_all(in, SLOT_VALUES, i, m, values);
        status = kalman_step_carefully(n, system, inputs, values, &z, own_x, own_P);
        kalman_copy(n, own_x, x);
        kalman_copy(TRIANGLE(n), own_P, P);
        measured = z.count > 0;
    }
    if (!report(in, i, status == GW_OK && coarse ? GW_IMPRECISE : status))
        return 1;
    put_all(in, SLOT_STATE, i, n, x);
    put_all(in, SLOT_COVARIANCE, i, TRIANGLE(n), P);
    put_all(in, SLOT_INNOVATION, i, m, z.values);
    put(in, SLOT_DISTANCE, i, measured ? z.distance : 0);
    if (has(in, SLOT_LOG_LIKELIHOOD))
        put(in, SLOT_LOG_LIKELIHOOD, i, measured ? kalman_log_likelihood(&z) : 0);
    if (has(in, SLOT_MISSES))
        AT(uchar, in, SLOT_MISSES, i) = (uchar)misses;
    return 1;
}

/* After kalman_usual, it takes only the filters that are not `done`. */
__kernel void kalman(ARGUMENTS(kalman_call), __global const uchar *done)
{
    const uint i = (uint)get_global_id(0);
    const arrays in = ARRAYS;
    if (i < given->call.count && !(given->usual && done[i]))
        step_filter(given, in, i, 0);
}

#if USUAL_AXES
__kernel void kalman_usual(ARGUMENTS(kalman_call), __global uchar *done)
{
    const uint i = (uint)get_global_id(0);
    const arrays in = ARRAYS;
    if (i < given->call.count)
        done[i] = (uchar)step_filter(given, in, i, 1);
}
#endif
