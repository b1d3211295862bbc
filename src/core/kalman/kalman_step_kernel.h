/* The steps of one filter, as godwit/kalman.h describes them. An update is tried in the cheap
 * textbook form, and kept only if it lost few bits and its covariance is seen to be positive
 * definite. Any other is done again on the covariance's factors. Each filter decides for itself.
 * One that has any fault here is given to core/kalman/kalman_careful_kernel.h. */
#ifndef GW_CORE_KALMAN_KALMAN_STEP_KERNEL_H
#define GW_CORE_KALMAN_KALMAN_STEP_KERNEL_H

#include "core/kalman/kalman_kernel.h"
#include "core/kalman/kalman_shared.h"

/* A measurement that may shrink a variance by this factor or more needs the factored update. */
#ifdef GW_LANE_DOUBLE
#define KALMAN_SHORT_LIMIT 1048576
#else
#define KALMAN_SHORT_LIMIT 256
#endif

/* The includer may unroll the loops over measurements too, where their number is a constant. */
#ifndef KALMAN_UNROLL_MEASUREMENTS
#define KALMAN_UNROLL_MEASUREMENTS
#endif
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is being declared */
#define KALMAN_EACH_MEASUREMENT(i, m) KALMAN_UNROLL_MEASUREMENTS for (int i = 0; i < (m); i++)

/* With R, reordered, as L D L', the measurements L^-1 z are independent, so they can be applied one
 * at a time. `rows` is L^-1 H and `variance` is D. Q is a triangle. */
typedef struct kalman_system {
    const kalman_shape *shape;
    int axes;  /* the shape's, as a constant that saves testing for zeros; 0 gives the same bits */
    int plain; /* a constant: a chain with no controls or angles, whose `order` is the caller's */
    const lane *F, *Q, *B, *H, *L, *rows, *variance;
} kalman_system;

GW_INLINE int kalman_measurements(kalman_system system)
{
    return system.axes ? system.axes : (int)system.shape->measurements;
}

/* Why filters fail, in order of precedence. */
typedef struct kalman_faults {
    lane poison; /* 0, or NaN where an input that was not used up is not finite */
    lane_mask out_of_range, not_positive, outlier;
} kalman_faults;

GW_INLINE kalman_faults kalman_begin(int n, const lane *P)
{
    const lane_mask none = lane_less(lane_of(0), lane_of(0));
    const kalman_faults faults = {lane_of(0), none, kalman_has_negative_variance(n, P), none};
    return faults;
}

/* Where rounding a state is as large as what the filter must resolve in it. For one that others
 * drive, that is the doubt in a step: a steady step is always rounded the same way, which looks
 * like a speed. `variances` is P's diagonal, and F and Q are 0 where the call does not predict. */
GW_INLINE lane_mask kalman_is_coarse(int n, const lane *F, const lane *Q, real epsilon,
                                     const lane *x, const lane *variances)
{
    lane_mask coarse = lane_less(lane_of(0), lane_of(0));
    for (int i = 0; i < n; i++) {
        lane driven = lane_of(0);
        for (int k = 0; F && k < n; k++)
            if (k != i)
                driven += F[i * n + k] * F[i * n + k] * variances[k];
        lane spread = variances[i];
        if (F) /* a step too brief to add up to anything, as between two sensors, does not count */
            spread =
                lane_select(lane_less(lane_of(REAL_MIN), driven),
                            driven + Q[upper(n, i, i)] + spread * REAL_CONSTANT(1e-10), spread);
        const lane rounding = x[i] * epsilon;
        coarse = mask_or(coarse, mask_and(lane_less(lane_of(REAL_MIN), spread),
                                          lane_less(spread + spread, rounding * rounding)));
    }
    return coarse;
}

/* Wraps one angle. One that is too large becomes 0, so that it fails for that reason alone. */
GW_INLINE lane kalman_wrap(lane angle, kalman_faults *faults)
{
    const lane_mask vast = mask_and_not(lane_is_finite(angle), lane_within(angle, REAL_MAX_ANGLE));
    faults->out_of_range = mask_or(faults->out_of_range, vast);
    return lane_select(vast, lane_of(0), lane_wrap(angle));
}

GW_INLINE void kalman_wrap_states(int n, unsigned angles, lane *x, kalman_faults *faults)
{
    if (GW_UNLIKELY(angles))
        KALMAN_FOR (i, 0, n)
            if (angles >> i & 1)
                x[i] = kalman_wrap(x[i], faults);
}

/* Where a triangle is not positive semidefinite, even with its variances a little larger. */
GW_INLINE lane_mask kalman_is_no_covariance(int n, const lane *C)
{
    lane UD[KALMAN_LIMIT * (KALMAN_LIMIT + 1) / 2];
    for (int i = 0; i < n; i++) {
        UD[upper(n, i, i)] = C[upper(n, i, i)] * REAL_CONSTANT(1.0001);
        for (int j = i + 1; j < n; j++)
            UD[upper(n, i, j)] = C[upper(n, i, j)];
    }
    lane_mask bad = lane_less(lane_of(0), lane_of(0));
    for (int j = n - 1; j >= 0; j--) {
        const lane pivot = UD[upper(n, j, j)];
        bad = mask_or(bad, lane_less(pivot, lane_of(-REAL_MIN)));
        for (int i = 0; i < j; i++) /* this catches what a pivot of 0 would hide */
            bad = mask_or(bad, lane_less(pivot * UD[upper(n, i, i)] + REAL_MIN,
                                         UD[upper(n, i, j)] * UD[upper(n, i, j)]));
        kalman_eliminate(n, j, lane_inverse_or_zero(pivot), UD);
    }
    return bad;
}

/* L and D of a filter's own R, a triangle, in the caller's order. */
GW_INLINE void kalman_factor_noise(int m, const lane *R, lane *L, lane *variance)
{
    for (int i = 0; i < m; i++) {
        lane pivot = R[upper(m, i, i)];
        for (int j = 0; j < i; j++) {
            lane entry = R[upper(m, j, i)];
            for (int k = 0; k < j; k++)
                entry -= L[i * m + k] * L[j * m + k] * variance[k];
            L[i * m + j] = entry * lane_inverse_or_zero(variance[j]);
            pivot -= L[i * m + j] * entry;
        }
        const lane_mask vanished = lane_less(pivot, R[upper(m, i, i)] * (4 * REAL_EPSILON));
        variance[i] = lane_select(vanished, lane_of(0), pivot) + 0 * pivot;
    }
}

/* `rows`, where H or R is each filter's own. */
GW_INLINE void kalman_separate(int n, kalman_system system, lane *rows)
{
    const int m = kalman_measurements(system);
    for (int r = 0; r < m; r++) {
        for (int j = 0; j < n; j++) {
            lane entry = system.H[(int)system.shape->order[r] * n + j];
            for (int k = 0; k < r; k++)
                if (system.shape->L_used[r] >> k & 1)
                    entry -= system.L[r * m + k] * rows[k * n + j];
            rows[r * n + j] = entry;
        }
    }
}

/* `next` is the caller's predicted state, or 0. */
GW_INLINE void kalman_predict(int n, kalman_system system, const lane *control, const lane *next,
                              lane *x, lane *P, kalman_faults *faults)
{
    const kalman_shape *shape = system.shape;
    unsigned used[KALMAN_MAX_STATES];
    KALMAN_FOR (i, 0, n)
        used[i] = system.axes ? KALMAN_CHAIN(i, system.axes) : shape->F_used[i];
    if (system.axes || shape->shears)
        kalman_shear(n, system.F, used, x, P);
    else
        kalman_transform(n, system.F, used, x, P);
    kalman_add_noise(n, system.Q, P);
    if (system.plain)
        return;
    const int controls = (int)shape->controls;
    for (int k = 0; k < controls; k++)
        KALMAN_FOR (i, 0, n)
            if (shape->B_used[i] >> k & 1)
                x[i] += system.B[i * controls + k] * control[k];
    if (next)
        kalman_copy(n, next, x);
    kalman_wrap_states(n, shape->angle_states, x, faults);
}

/* What an update finds. */
typedef struct kalman_result {
    lane distance;
    lane_mask doubtful; /* from the short update: too inexact; from the factored one: singular */
} kalman_result;

/* The innovation variance below which a measurement is singular. Only one without noise can be, and
 * then rounding leaves a trace of the variances that it mixes. */
GW_INLINE lane kalman_singular_below(int n, kalman_row row, const lane *P)
{
    lane trace = lane_of(REAL_MIN);
    const lane_mask exact = lane_equal(row.variance, lane_of(0));
    if (mask_bits(exact))
        KALMAN_FOR (j, 0, n)
            trace = lane_add_if(exact, trace,
                                P[upper(n, j, j)] * (row.h[j] * row.h[j] * (4 * REAL_EPSILON)));
    return trace;
}

/* Applies the independent innovations to P, or with `factored` to the factors of `prior` in P.
 * Writes the variance of each innovation in `totals`, and what the state gains in `change`. */
GW_INLINE kalman_result kalman_apply(int n, kalman_system system, int factored, const lane *prior,
                                     const lane *innovations, lane *P, lane *totals, lane *change)
{
    kalman_result result;
    result.distance = lane_of(0);
    KALMAN_FOR (i, 0, n)
        change[i] = lane_of(0);
    const lane_mask all = lane_equal(lane_of(0), lane_of(0));
    lane_mask trusted = all;
    const int m = kalman_measurements(system);
    KALMAN_EACH_MEASUREMENT (r, m) {
        unsigned used = system.shape->rows_used[r];
        if (system.axes)
            used = (system.axes < 3 ? ~0U : used) & ((1U << system.axes) - 1);
        kalman_row row = {system.rows + r * n, used, system.variance[r]};
        lane triangular[KALMAN_MAX_STATES];
        if (system.plain && !factored) { /* the rows are those of L^-1, with 1 on the diagonal */
            KALMAN_FOR (k, 0, n)
                triangular[k] = k == r ? lane_of(1) : row.h[k];
            row.h = triangular;
            row.used &= (2U << r) - 1;
        }
        const lane residual =
            r ? kalman_less_product(n, innovations[r], row.h, row.used, change) : innovations[r];
        lane gain[KALMAN_MAX_STATES];
        lane inverse;
        if (factored) {
            totals[r] = kalman_measure_factored(n, row, P, gain, &inverse);
            trusted =
                mask_and_not(trusted, lane_less(totals[r], kalman_singular_below(n, row, prior)));
        } else {
            totals[r] = kalman_measure_short(n, row, P, gain, &inverse);
            trusted = mask_and(trusted, lane_at_most(row.variance + REAL_MIN, totals[r]));
            trusted = mask_and(trusted, lane_less(totals[r], row.variance * KALMAN_SHORT_LIMIT));
        }
        result.distance += residual * residual * inverse;
        KALMAN_FOR (i, 0, n)
            change[i] = r ? change[i] + gain[i] * residual : gain[i] * residual;
    }
    result.doubtful = mask_and_not(all, trusted);
    return result;
}

/* The factored update, from `prior` into P. It is doubtful too where the prior has a thin pivot,
 * since the prediction may have rounded most of that away. */
GW_INLINE kalman_result kalman_apply_factored(int n, kalman_system system, const lane *prior,
                                              const lane *innovations, lane *P, lane *totals,
                                              lane *change)
{
    lane UD[KALMAN_MAX_TRIANGLE];
    kalman_factor(n, prior, UD);
    lane_mask thin = lane_less(lane_of(0), lane_of(0));
    KALMAN_FOR (j, 0, n - 1)
        thin =
            mask_or(thin, lane_less(UD[upper(n, j, j)], prior[upper(n, j, j)] * KALMAN_THIN_PIVOT));
    kalman_result result = kalman_apply(n, system, 1, prior, innovations, UD, totals, change);
    result.doubtful = mask_or(result.doubtful, thin);
    kalman_unfactor(n, UD);
    kalman_copy(upper(n, n - 1, n), UD, P);
    return result;
}

/* The includer may send that rare call out of line. */
#ifdef KALMAN_APPLY_FACTORED
static inline kalman_result KALMAN_APPLY_FACTORED(int n, kalman_system system, const lane *prior,
                                                  const lane *innovations, lane *P, lane *totals,
                                                  lane *change);
#else
#define KALMAN_APPLY_FACTORED kalman_apply_factored
#endif

typedef struct kalman_measurement {
    lane values[KALMAN_ROOM]; /* they become the innovation */
    lane totals[KALMAN_ROOM];
    lane distance;
    int count; /* of `totals` */
} kalman_measurement;

/* Measurement k less what was expected. `expected` is the caller's predicted measurement, or 0. */
GW_INLINE lane kalman_innovation(int n, kalman_system system, int k, lane_mask present, lane y,
                                 const lane *expected, const lane *x, kalman_faults *faults)
{
    if (expected)
        y -= expected[k];
    else if (system.axes)
        y -= x[k];
    else
        y = kalman_less_product(n, y, system.H + k * n, system.shape->H_used[k], x);
    y = lane_select(present, y, lane_of(0));
    if (!system.plain && GW_UNLIKELY(system.shape->angle_measurements >> k & 1))
        y = kalman_wrap(y, faults);
    faults->poison *= y;
    return y;
}

/* L^-1 times the innovation, reordered. */
GW_INLINE void kalman_decorrelate(kalman_system system, const lane *given, lane *innovations)
{
    const int m = kalman_measurements(system);
    KALMAN_EACH_MEASUREMENT (r, m) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): `order` permutes the first m */
        lane y = given[system.plain ? (unsigned)r : system.shape->order[r]];
        for (int j = 0; j < r; j++)
            if (system.shape->L_used[r] >> j & 1)
                y -= system.L[r * m + j] * innovations[j];
        innovations[r] = y;
    }
}

/* The quick update. `gate` is infinite for none. */
GW_INLINE void kalman_correct(int n, kalman_system system, real gate, lane_mask present,
                              const lane *expected, kalman_measurement *z, lane *x, lane *P,
                              kalman_faults *faults)
{
    const kalman_shape *shape = system.shape;
    const int m = kalman_measurements(system);
    lane innovations[KALMAN_ROOM];
    KALMAN_EACH_MEASUREMENT (k, m)
        z->values[k] = kalman_innovation(n, system, k, present, z->values[k], expected, x, faults);
    kalman_decorrelate(system, z->values, innovations);
    z->count = m;

    const int triangle = upper(n, n - 1, n);
    lane prior[KALMAN_MAX_TRIANGLE];
    kalman_copy(triangle, P, prior);
    lane change[KALMAN_MAX_STATES];
    kalman_result result = kalman_apply(n, system, 0, prior, innovations, P, z->totals, change);
    const lane_mask redo =
        mask_and_not(present, mask_and_not(kalman_is_firmly_positive(n, P), result.doubtful));
    if (GW_UNLIKELY(mask_bits(redo))) {
        lane factored_P[KALMAN_MAX_TRIANGLE];
        lane totals[KALMAN_ROOM];
        lane factored_change[KALMAN_MAX_STATES];
        const kalman_result again = KALMAN_APPLY_FACTORED(n, system, prior, innovations, factored_P,
                                                          totals, factored_change);
        kalman_replace(triangle, redo, factored_P, P);
        kalman_replace(n, redo, factored_change, change);
        for (int r = 0; r < m; r++) {
            z->totals[r] = lane_select(redo, totals[r], z->totals[r]);
            faults->poison *= lane_select(redo, totals[r], lane_of(0));
        }
        result.distance = lane_select(redo, again.distance, result.distance);
        faults->not_positive = mask_or(faults->not_positive, mask_and(redo, again.doubtful));
    }

    z->distance = result.distance;
    faults->outlier = mask_and(present, lane_less(lane_of(gate), result.distance));
    const lane_mask all = lane_equal(lane_of(0), lane_of(0));
    const lane_mask unmoved = mask_and_not(all, present);
    if (mask_bits(unmoved)) {
        kalman_replace(triangle, unmoved, prior, P);
        KALMAN_FOR (i, 0, n)
            change[i] = lane_select(unmoved, lane_of(0), change[i]);
    }
    KALMAN_FOR (i, 0, n)
        x[i] += change[i];
    if (!system.plain)
        kalman_wrap_states(n, shape->angle_states, x, faults);
}

GW_INLINE lane kalman_log_likelihood(const kalman_measurement *z)
{
    lane sum = z->distance;
    for (int r = 0; r < z->count; r++)
        sum += lane_log(z->totals[r]) + REAL_CONSTANT(1.8378770664093455); /* ln 2 pi */
    return sum * REAL_CONSTANT(-0.5);
}

/* Whether the quick step's results stand. They never do for a filter with a variance of 0 or less,
 * as one that has not started has; the caller sees to that. */
GW_INLINE lane_mask kalman_went_well(lane_mask finite, kalman_faults faults)
{
    return mask_and_not(finite,
                        mask_or(mask_or(faults.out_of_range, faults.not_positive), faults.outlier));
}

GW_INLINE lane_mask kalman_is_finite(int n, const lane *x, const lane *P, kalman_faults faults)
{
    return lane_equal(faults.poison * kalman_checksum(n, x, P), lane_of(0));
}

#endif
