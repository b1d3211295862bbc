/* One usual filter of constant velocity in a plane, in floats: the commonest that gets a call of
 * its own. It is usual_step with the filter's numbers across four lanes, in every instruction set.
 * Each result comes from the same operations in the same order, so has the same bits, and it gives
 * up wherever that would. */
#ifdef GW_VECTOR_BYTES
#undef GW_VECTOR_BYTES
#define GW_VECTOR_BYTES 16
#endif
#include "core/kalman/kalman_usual_step.h"

#include "core/kalman/kalman_single.h"

#ifdef GW_VECTOR_BYTES

/* Lanes i and j of `a`, then k and l of `b`. */
#ifdef X86
#define MIX(a, i, j, b, k, l)                                                                      \
    FROM_RAW(lane, _mm_shuffle_ps(RAW(a), RAW(b), (i) | (j) << 2 | (k) << 4 | (l) << 6))
#else
GW_INLINE lane MIX(lane a, int i, int j, lane b, int k, int l)
{
    const real items[] = {LANE(a, i), LANE(a, j), LANE(b, k), LANE(b, l)};
#define ITEM(at) items[at]
    return LANE_OF_EACH(ITEM);
#undef ITEM
}
#endif
#define PICK(a, i, j, k, l) MIX(a, i, j, a, k, l)
#define EVERY(a, i) PICK(a, i, i, i, i)

GW_INLINE bool everywhere(lane_mask which)
{
    return mask_bits(which) == ALL_LANES;
}

/* A covariance, by the row and column of each lane. */
typedef struct blocks {
    lane positions;  /* 00 01 11 11 */
    lane mixed;      /* 02 03 12 13 */
    lane velocities; /* 22 23 23 33 */
} blocks;

typedef struct rows {
    lane first;      /* 00 01 02 03 */
    lane second;     /* 01 11 12 13 */
    lane velocities; /* 22 23 23 33 */
} rows;

GW_INLINE blocks read_blocks(const char *triangle)
{
    const lane from_00 = lane_load(triangle);
    const lane from_03 = lane_load(triangle + 3 * sizeof(real));
    const lane from_13 = lane_load(triangle + 6 * sizeof(real));
    const blocks P = {MIX(from_00, 0, 1, from_03, 1, 1), MIX(from_00, 2, 3, from_03, 2, 3),
                      PICK(from_13, 1, 2, 2, 3)};
    return P;
}

/* The first lane of each store is put right by the next. */
GW_INLINE void write_rows(char *triangle, rows P)
{
    lane_store(triangle + 6 * sizeof(real), lane_flush(PICK(P.velocities, 0, 0, 1, 3)));
    lane_store(triangle + 3 * sizeof(real), lane_flush(P.second));
    lane_store(triangle, lane_flush(P.first));
}

/* kalman_predict. A variance that it would raise to 0 fails is_firmly_positive. */
GW_INLINE rows predict(const gw_plan_f32 *plan, blocks P, lane *x)
{
    const lane zero = lane_of(0);
    const lane steps = MIX(lane_load(plan->F), 2, 2, lane_load(plan->F + 4), 3, 3); /* f f g g */
    const lane moves = MIX(steps, 0, 2, zero, 0, 0);                                /* f g 0 0 */
    *x += moves * PICK(*x, 2, 3, 2, 3);

    const lane mixed = P.mixed + steps * P.velocities;
    const lane before = MIX(P.mixed, 0, 3, zero, 0, 0);
    lane positions = P.positions + PICK(moves, 2, 0, 2, 2) * EVERY(P.mixed, 2);
    positions += PICK(steps, 0, 2, 2, 2) * (PICK(before, 0, 2, 1, 1) + PICK(mixed, 0, 1, 3, 3));

    const blocks Q = read_blocks((const char *)plan->Q);
    const blocks sum = {positions + Q.positions, mixed + Q.mixed, P.velocities + Q.velocities};
    const rows predicted = {MIX(sum.positions, 0, 1, sum.mixed, 0, 1),
                            MIX(sum.positions, 1, 2, sum.mixed, 2, 3), sum.velocities};
    return predicted;
}

/* The end of kalman_measure_short. Returns the gain. */
GW_INLINE lane narrow(lane Ph, lane inverse, rows *P)
{
    P->first -= EVERY(Ph, 0) * inverse * Ph;
    P->second -= PICK(Ph, 0, 1, 1, 1) * inverse * PICK(Ph, 1, 1, 2, 3);
    P->velocities -= PICK(Ph, 2, 2, 2, 3) * inverse * PICK(Ph, 2, 3, 3, 3);
    return Ph * inverse;
}

/* kalman_is_firmly_positive, with its conditions spread over the lanes. */
GW_INLINE lane_mask is_firmly_positive(rows P)
{
    const lane ends = MIX(P.first, 2, 3, P.second, 2, 3);
    const lane positions = MIX(P.first, 0, 1, P.second, 1, 1);
    const lane last = MIX(ends, 1, 3, P.velocities, 1, 3); /* column 3 */
    lane inverse = 1 / EVERY(P.velocities, 3);
    lane left = positions - PICK(last, 0, 0, 1, 1) * inverse * PICK(last, 0, 1, 1, 1);
    const lane third = MIX(ends, 0, 2, P.velocities, 0, 0) - last * inverse * EVERY(last, 2);
    inverse = 1 / EVERY(third, 2);
    left -= PICK(third, 0, 0, 1, 1) * inverse * PICK(third, 0, 1, 1, 1);

    const lane thin = MIX(positions, 0, 2, P.velocities, 0, 0) * KALMAN_THIN_PIVOT;
    const lane_mask pivots = lane_less(PICK(thin, 1, 1, 2, 2), MIX(left, 2, 2, third, 2, 2));
    const lane_mask corner = lane_less(EVERY(left, 1) * EVERY(left, 1) + REAL_MIN,
                                       EVERY(left - thin, 0) * EVERY(left, 2));
    return mask_and(mask_and(pivots, corner), lane_less(lane_of(REAL_MIN), EVERY(P.velocities, 3)));
}

/* kalman_is_ordinary, likewise. That leaves a factor of two in hand, so the sum's order is free. */
GW_INLINE lane_mask is_ordinary(real reach, lane x, blocks P)
{
    lane size = x * x;
    size += PICK(size, 2, 3, 0, 1);
    size += PICK(size, 1, 0, 3, 2);
    return lane_less(size, MIX(P.positions, 0, 2, P.velocities, 0, 3) * reach);
}

bool GW_IN_SET(gw_kalman_planar)(const gw_model_cache *cache, const gw_plan *plan,
                                 const gw_kalman_model *model, const gw_kalman_filters *filters,
                                 const gw_kalman_measurements *measured)
{
    if (GW_UNLIKELY(!has_kept_shape(4, 2, cache, model) ||
                    !has_plain_views(4, 2, filters, measured)))
        return false;
    const gw_plan_f32 *numbers = &plan->f32;
    const char *z = (const char *)measured->values.data;
    lane x = lane_load(filters->state.data);
    const blocks prior = read_blocks((const char *)filters->covariance.data);
    const lane_mask ordinary = is_ordinary(numbers->reach, x, prior);
    rows P = predict(numbers, prior, &x);

    /* A number that belongs to a measurement is in every lane. The rows are (1, 0) and (h, 1). */
    const lane variance_0 = lane_of(numbers->variance[0]);
    const lane total_0 = variance_0 + EVERY(P.first, 0);
    const lane inverse_0 = 1 / total_0;
    /* These checks run while the processor waits for that division. */
    if (GW_UNLIKELY(!everywhere(ordinary) || !has_kept_matrices(4, 2, cache, model)))
        return false;
    const lane residual_0 = real_load(z) - EVERY(x, 0);
    lane change = narrow(P.first, inverse_0, &P) * residual_0;

    const lane h = lane_of(numbers->rows[4]);
    const lane Ph = h * P.first + P.second;
    const lane variance_1 = lane_of(numbers->variance[1]);
    const lane total_1 = variance_1 + h * EVERY(Ph, 0) + EVERY(Ph, 1);
    const lane inverse_1 = 1 / total_1;
    const lane residual_1 = real_load(z + sizeof(real)) - EVERY(x, 1) - numbers->L[2] * residual_0 -
                            h * EVERY(change, 0) - EVERY(change, 1);
    x += change + narrow(Ph, inverse_1, &P) * residual_1;

    const lane variances = MIX(variance_0, 0, 0, variance_1, 0, 0);
    const lane totals = MIX(total_0, 0, 0, total_1, 0, 0);
    lane_mask well = lane_at_most(variances + REAL_MIN, totals);
    well = mask_and(well, lane_less(totals, variances * KALMAN_SHORT_LIMIT));
    const lane distance = residual_0 * residual_0 * inverse_0 + residual_1 * residual_1 * inverse_1;
    well = mask_and(well, lane_at_most(distance, lane_of(numbers->gate)));
    /* Then kalman_checksum is finite. */
    const lane size = lane_abs(x) + lane_abs(P.first) + lane_abs(P.second) + lane_abs(P.velocities);
    well = mask_and(well, lane_less(size, lane_of(REAL_MAX / 8)));
    if (GW_UNLIKELY(!everywhere(well) || !everywhere(is_firmly_positive(P))))
        return false;
    lane_store(filters->state.data, lane_flush(x));
    write_rows((char *)filters->covariance.data, P);
    report_single(filters, measured);
    return true;
}

#else
bool gw_kalman_planar_scalar(const gw_model_cache *cache, const gw_plan *plan,
                             const gw_kalman_model *model, const gw_kalman_filters *filters,
                             const gw_kalman_measurements *measured)
{
    return gw_kalman_single_f32_scalar(plan)(cache, plan, model, filters, measured);
}
#endif
