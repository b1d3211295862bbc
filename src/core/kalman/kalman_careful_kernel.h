/* The whole step of a filter that the quick one has given up on, where a lane is one number. It
 * starts tracks, leaves out missing numbers, recovers from outliers, and says why a filter fails.
 * From before the prediction until after the update, the covariance stays in its factors. */
#ifndef GW_CORE_KALMAN_KALMAN_CAREFUL_KERNEL_H
#define GW_CORE_KALMAN_KALMAN_CAREFUL_KERNEL_H

#include "core/kalman/kalman_status_kernel.h"

/* A new track's variances are this many times its sensor's, or times 1 if that is more. */
#define KALMAN_VAGUE REAL_CONSTANT(1e6)

/* What the first fix lacks is vaguer by this again, so that its first value implies no speed. */
#define KALMAN_UNSEEN REAL_CONSTANT(1e8)

/* Where misses are not counted, an outlier undoes about this many measurements. */
#define KALMAN_DOUBT 3

/* What one filter is given. A pointer is 0 where there is no such thing. */
typedef struct kalman_inputs {
    int predicts, present;
    int own_Q; /* so it has not been checked */
    real gate;
    const lane *control, *next, *expected;
    const lane *R; /* its own, as a triangle. It replaces the system's L and variance */
    unsigned *misses;
} kalman_inputs;

/* A system cut down to the numbers that were measured. `shape.order` tells which those are. */
typedef struct kalman_sensor {
    kalman_shape shape;
    lane L[KALMAN_ROOM * KALMAN_ROOM], rows[KALMAN_ROOM * KALMAN_MAX_STATES];
    lane variance[KALMAN_ROOM];
    unsigned seen, unseen; /* the states that they read, and those that only missing ones do */
} kalman_sensor;

GW_INLINE int kalman_is_fresh(int n, const lane *x, const lane *P)
{
    int fresh = 1;
    for (int k = 0; k < upper(n, n - 1, n) && fresh; k++)
        fresh = P[k] == 0 && (k >= n || x[k] == 0);
    return fresh;
}

/* Entry (i, j) of R, for i <= j, both in the system's order. */
GW_INLINE lane kalman_noise_at(kalman_system system, const lane *own, int i, int j)
{
    const int m = kalman_measurements(system);
    if (own)
        return own[upper(m, i, j)];
    lane sum = 0;
    for (int k = 0; k <= i; k++)
        sum += system.L[i * m + k] * system.variance[k] * system.L[j * m + k];
    return sum;
}

/* Returns the system without the measurements that are NaN. It points into `sensor`. */
GW_INLINE kalman_system kalman_keep_measured(int n, kalman_system system, kalman_inputs in,
                                             const lane *values, kalman_sensor *sensor,
                                             kalman_faults *faults)
{
    const int m = kalman_measurements(system);
    int kept[KALMAN_ROOM];
    int count = 0;
    sensor->shape = *system.shape;
    sensor->seen = sensor->unseen = 0;
    for (int r = 0; r < m && in.present; r++) {
        const int k = (int)system.shape->order[r];
        unsigned reads = 0;
        for (int j = 0; j < n; j++)
            reads |= (unsigned)(system.H[k * n + j] != 0) << j;
        if (!lane_equal(values[k], values[k])) {
            sensor->unseen |= reads;
            continue;
        }
        sensor->seen |= reads;
        sensor->shape.order[count] = (unsigned)k;
        sensor->shape.L_used[count] = sensor->shape.rows_used[count] = ~0U;
        kept[count++] = r;
    }
    sensor->unseen &= ~sensor->seen;
    sensor->shape.measurements = (unsigned)count;

    lane R[KALMAN_ROOM * (KALMAN_ROOM + 1) / 2];
    for (int i = 0; i < count; i++)
        for (int j = i; j < count; j++)
            R[upper(count, i, j)] = kalman_noise_at(system, in.R, kept[i], kept[j]);
    if (in.R && count)
        faults->not_positive |= kalman_is_no_covariance(count, R);
    kalman_factor_noise(count, R, sensor->L, sensor->variance);
    system.shape = &sensor->shape;
    system.L = sensor->L;
    system.variance = sensor->variance;
    kalman_separate(n, system, sensor->rows);
    system.rows = sensor->rows;
    return system;
}

/* Adds `weight` a a' to the factors, as a Givens rotation would (Gentleman 1973). It uses `a` up.
 */
GW_INLINE void kalman_add_direction(int n, lane weight, lane *a, lane *UD)
{
    for (int k = n - 1; k >= 0; k--) {
        const lane before = UD[upper(n, k, k)];
        const lane after = before + weight * a[k] * a[k];
        if (after < REAL_MIN)
            continue;
        const lane kept = before / after;
        const lane taken = weight * a[k] / after;
        for (int i = 0; i < k; i++) {
            const lane u = UD[upper(n, i, k)];
            UD[upper(n, i, k)] = kept * u + taken * a[i];
            a[i] -= a[k] * u;
        }
        UD[upper(n, k, k)] = after;
        weight *= kept;
    }
}

/* The factors of F P F' + Q. Multiplied out, a vague speed would drown a well known position. */
GW_INLINE void kalman_predict_factors(int n, kalman_system system, const lane *P, lane *predicted)
{
    lane UD[KALMAN_MAX_TRIANGLE];
    kalman_factor(n, P, UD);
    kalman_factor(n, system.Q, predicted);
    for (int j = 0; j < n; j++) {
        lane column[KALMAN_MAX_STATES];
        for (int i = 0; i < n; i++) {
            column[i] = system.F[i * n + j];
            for (int k = 0; k < j; k++)
                column[i] += system.F[i * n + k] * UD[upper(n, k, j)];
        }
        kalman_add_direction(n, UD[upper(n, j, j)], column, predicted);
    }
}

/* Updates x, and the factors of `prior` in UD, which it then multiplies out. */
GW_INLINE void kalman_update_factors(int n, kalman_system system, const lane *expected,
                                     const lane *values, const lane *prior, kalman_measurement *z,
                                     lane *x, lane *UD, kalman_faults *faults)
{
    const int m = kalman_measurements(system);
    for (int r = 0; r < m; r++) {
        const int k = (int)system.shape->order[r];
        z->values[k] = kalman_innovation(n, system, k, 1, values[k], expected, x, faults);
    }
    lane innovations[KALMAN_ROOM];
    lane change[KALMAN_MAX_STATES];
    kalman_decorrelate(system, z->values, innovations);
    const kalman_result result =
        kalman_apply(n, system, 1, prior, innovations, UD, z->totals, change);
    kalman_unfactor(n, UD);
    for (int r = 0; r < m; r++)
        faults->poison *= z->totals[r];
    faults->not_positive |= result.doubtful;
    z->distance = result.distance;
    for (int i = 0; i < n; i++)
        x[i] += change[i];
}

/* Starts from this measurement and a vague prior, whose variances are at least `vague`. Further
 * passes take out the pull of the prior's mean, which an extended filter's `expected` ties down. */
GW_INLINE void kalman_start(int n, kalman_system system, unsigned unseen, lane vague,
                            const lane *expected, const lane *values, lane *x, lane *P,
                            kalman_faults *faults)
{
    for (int r = 0; r < kalman_measurements(system); r++)
        vague = lane_max(vague, system.variance[r] * KALMAN_VAGUE);
    lane prior[KALMAN_MAX_TRIANGLE];
    for (int i = 0; i < n; i++) {
        x[i] = expected ? x[i] : 0;
        prior[upper(n, i, i)] = unseen >> i & 1 ? vague * KALMAN_UNSEEN : vague;
        for (int j = i + 1; j < n; j++)
            prior[upper(n, i, j)] = 0;
    }
    kalman_measurement unused;
    for (int pass = expected ? 2 : 0; pass < 3; pass++) {
        kalman_copy(upper(n, n - 1, n), prior, P);
        kalman_update_factors(n, system, expected, values, prior, &unused, x, P, faults);
    }
}

/* What an outlier multiplies the covariance by, where misses are not counted. The filter's share in
 * the innovation's variance is about what one measurement tells it, so a lone outlier costs little.
 * That share grows towards 1 in a run of them, and then each doubles the width of the gate. */
GW_INLINE lane kalman_doubt(kalman_system system, const kalman_measurement *z)
{
    lane share = 0;
    for (int r = 0; r < kalman_measurements(system); r++)
        if (z->totals[r] < REAL_CONSTANT(1e30)) /* or a stuck sensor would overflow it */
            share = lane_max(1 - system.variance[r] / z->totals[r], share);
    return 1 + KALMAN_DOUBT * share;
}

/* A state that is still as another sensor's first fix left it may lie anywhere, so the gate must
 * not keep its own first fix out. Makes those among `seen` vaguer, and returns whether there were
 * any. */
GW_INLINE int kalman_open_unseen(int n, unsigned seen, const lane *x, lane *P)
{
    int any = 0;
    for (int i = 0; i < n; i++) {
        const lane variance = P[upper(n, i, i)];
        if (seen >> i & 1 && x[i] == 0 && variance >= KALMAN_VAGUE &&
            variance < KALMAN_UNSEEN * KALMAN_UNSEEN) {
            P[upper(n, i, i)] = variance * KALMAN_UNSEEN;
            any = 1;
        }
    }
    return any;
}

/* Deals with a measurement outside the gate. Returns whether the track has started again. */
GW_INLINE int kalman_reject(int n, kalman_system system, unsigned unseen, kalman_inputs in,
                            const lane *values, const kalman_measurement *z, lane *x, lane *P,
                            kalman_faults *faults)
{
    if (!in.misses) {
        const lane doubt = kalman_doubt(system, z);
        for (int k = 0; k < upper(n, n - 1, n); k++)
            P[k] *= doubt;
        return 0;
    }
    if (++*in.misses <= system.shape->patience)
        return 0;
    /* So large a miss may be a speed that the first prior did not allow for. */
    lane vague = KALMAN_VAGUE;
    for (int r = 0; r < kalman_measurements(system); r++) {
        const lane miss = z->values[system.shape->order[r]];
        vague = lane_max(vague, lane_min(miss * miss * 100, REAL_CONSTANT(1e16)));
    }
    *in.misses = 0;
    kalman_start(n, system, unseen, vague, in.expected, values, x, P, faults);
    return 1;
}

/* `system.axes` is 0, and `values` is not `z`'s. Returns the filter's status; GW_IMPRECISE is left
 * to the caller. `z` is written, with 0 for what was not measured. */
GW_INLINE int kalman_step_carefully(int n, kalman_system whole, kalman_inputs in,
                                    const lane *values, kalman_measurement *z, lane *x, lane *P)
{
    const int triangle = upper(n, n - 1, n);
    kalman_faults faults = kalman_begin(n, P);
    faults.poison *= kalman_checksum(n, x, P);
    if (in.predicts && in.own_Q)
        faults.not_positive |= kalman_is_no_covariance(n, whole.Q);
    z->distance = 0;
    z->count = 0;
    for (int k = 0; k < kalman_measurements(whole); k++) {
        z->values[k] = 0;
        faults.outlier |= in.present && lane_abs(values[k]) > REAL_MAX;
    }
    in.present &= !faults.outlier;
    kalman_sensor sensor;
    const kalman_system system = kalman_keep_measured(n, whole, in, values, &sensor, &faults);
    const int m = kalman_measurements(system);

    int restarted = 0;
    lane UD[KALMAN_MAX_TRIANGLE];
    if (kalman_is_fresh(n, x, P)) {
        if (m)
            kalman_start(n, system, sensor.unseen, KALMAN_VAGUE, in.expected, values, x, P,
                         &faults);
    } else {
        if (m && in.predicts)
            kalman_predict_factors(n, system, P, UD);
        else if (m)
            kalman_factor(n, P, UD);
        if (in.predicts)
            kalman_predict(n, system, in.control, in.next, x, P, &faults);
        z->count = m;
    }
    if (z->count) {
        lane updated[KALMAN_MAX_STATES];
        for (int pass = 0; pass < 2; pass++) {
            kalman_copy(n, x, updated);
            kalman_update_factors(n, system, in.expected, values, P, z, updated, UD, &faults);
            faults.outlier = in.gate < z->distance;
            if (pass || !faults.outlier || !kalman_open_unseen(n, sensor.seen, x, P))
                break;
            kalman_factor(n, P, UD);
        }
        if (faults.outlier) {
            restarted = kalman_reject(n, system, sensor.unseen, in, values, z, x, P, &faults);
        } else {
            kalman_copy(n, updated, x);
            kalman_copy(triangle, UD, P);
        }
    }
    if (m && !faults.outlier && in.misses)
        *in.misses = 0;
    if (m)
        kalman_wrap_states(n, system.shape->angle_states, x, &faults);
    const int status = kalman_status(kalman_is_finite(n, x, P, faults), faults);
    return status == GW_OUTLIER && restarted ? GW_RESTARTED : status;
}

#endif
