/* The usual call predicts and updates filters of constant velocity or acceleration, which share
 * their model and have no controls or angles. It has loops of its own, which ask nothing else. */
#ifndef GW_CORE_KALMAN_KALMAN_USUAL_H
#define GW_CORE_KALMAN_KALMAN_USUAL_H

#include "core/kalman/model_cache.h"

/* Such a call's checked views. */
typedef struct gw_usual_bank {
    gw_vector_view state, covariance, values;
    gw_view present, misses;
} gw_usual_bank;

/* Whether a call with a `usual` plan is so too. */
static inline bool gw_has_usual_views(const gw_kalman_filters *filters,
                                      const gw_kalman_measurements *measured)
{
    return !((uintptr_t)filters->F.data | (uintptr_t)filters->Q.data |
             (uintptr_t)filters->next_state.data | (uintptr_t)measured->H.data |
             (uintptr_t)measured->R.data | (uintptr_t)measured->expected.data |
             (uintptr_t)measured->innovation.data | (uintptr_t)measured->distance.data |
             (uintptr_t)measured->log_likelihood.data);
}

/* Advances filters from `first`, a vector at a time, while each has a measurement, takes the
 * textbook update and earns GW_OK. Returns where it stopped. It writes no status. */
typedef size_t gw_usual_fn(const gw_plan *plan, const gw_usual_bank *bank, size_t first,
                           size_t end);

/* The same for one filter, whose views are unchecked, if `model` is what the cache holds and `plan`
 * was made from. Returns whether it did, and then writes the status too. */
typedef bool gw_single_fn(const gw_model_cache *cache, const gw_plan *plan,
                          const gw_kalman_model *model, const gw_kalman_filters *filters,
                          const gw_kalman_measurements *measured);

/* These give the one for a plan. */
gw_single_fn *gw_kalman_single_f32_scalar(const gw_plan *plan);
gw_single_fn *gw_kalman_single_f64_scalar(const gw_plan *plan);

#endif
