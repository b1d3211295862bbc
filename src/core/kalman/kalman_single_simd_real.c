/* One usual filter, in a call of its own. Every instruction set calls the scalar one, but for
 * the model that kalman_planar_simd.c takes. */
#include "core/kalman/kalman_usual_step.h"

#ifndef GW_VECTOR_BYTES
#include "core/kalman/kalman_single.h"

GW_INLINE gw_vector_view packed(const gw_vector_view *view)
{
    return gw_vector_view_of(view->data, 0, sizeof(real));
}

GW_INLINE bool update_chain(int n, int axes, const gw_model_cache *cache, const gw_plan *plan,
                            const gw_kalman_model *model, const gw_kalman_filters *filters,
                            const gw_kalman_measurements *measured)
{
    if (GW_UNLIKELY(!has_kept_shape((size_t)n, (size_t)axes, cache, model) ||
                    !has_plain_views((size_t)n, (size_t)axes, filters, measured)))
        return false;

    const GW_PASTE(gw_plan, GW_REAL_NAME) *numbers = &plan->GW_REAL_NAME;
    const kalman_system system = {&plan->shape, axes, true,       numbers->F,    numbers->Q,
                                  NULL,         NULL, numbers->L, numbers->rows, numbers->variance};
    lane z[MAX_AXES];
    lane x[KALMAN_MAX_STATES];
    lane P[KALMAN_MAX_TRIANGLE];
    read_vectors(packed(&measured->values), 0, 1, axes, z);
    read_vectors(packed(&filters->state), 0, 1, n, x);
    read_vectors(packed(&filters->covariance), 0, 1, GW_TRIANGLE(n), P);
    /* The matrices are compared while the processor waits for the divisions. */
    if (GW_UNLIKELY(!usual_step(n, system, numbers->gate, numbers->reach, z, x, P) ||
                    !has_kept_matrices((size_t)n, (size_t)axes, cache, model)))
        return false;
    write_vectors(packed(&filters->state), 0, 1, n, x);
    write_vectors(packed(&filters->covariance), 0, 1, GW_TRIANGLE(n), P);
    report_single(filters, measured);
    return true;
}

#define CHAIN(n, axes)                                                                             \
    static bool update_##n##_##axes(                                                               \
        const gw_model_cache *cache, const gw_plan *plan, const gw_kalman_model *model,            \
        const gw_kalman_filters *filters, const gw_kalman_measurements *measured)                  \
    {                                                                                              \
        return update_chain(n, axes, cache, plan, model, filters, measured);                       \
    }
CHAIN(2, 1)
CHAIN(3, 1)
CHAIN(4, 2)
CHAIN(6, 2)
CHAIN(6, 3)

gw_single_fn *GW_IN_PRECISION(gw_kalman_single)(const gw_plan *plan)
{
    static gw_single_fn *const chains[MAX_AXES][2] = {
        {update_2_1, update_3_1}, {update_4_2, update_6_2}, {update_6_3, NULL}};
    return chains[plan->shape.axes - 1][plan->accelerates];
}
#endif
