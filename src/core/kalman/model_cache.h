/* The last model that passed its checks. Games pass the same one again and again, and comparing it
 * costs far less than checking or planning it. */
#ifndef GW_CORE_KALMAN_MODEL_CACHE_H
#define GW_CORE_KALMAN_MODEL_CACHE_H

#include "core/base/memory.h"
#include "core/kalman/model.h"

/* All zeros holds none. */
typedef struct gw_model_cache {
    uint64_t revision;     /* grows with each new model */
    gw_kalman_model model; /* as given, but its matrices are the copies below */
    uint32_t precision;
    uint32_t angle_measurements; /* with those that H implies */
    _Alignas(GW_ALIGNMENT) double F[GW_MODEL_MAX_ENTRIES];
    double Q[GW_MODEL_MAX_ENTRIES], B[GW_MODEL_MAX_ENTRIES];
    double H[GW_MODEL_MAX_ENTRIES], R[GW_MODEL_MAX_ENTRIES];
} gw_model_cache;

/* gw_model_check, unless the cache holds this model already. If it passes, the cache then does. */
gw_status gw_model_cache_check(gw_model_cache *cache, const gw_kalman_model *model,
                               uint32_t precision, gw_message *why);

#endif
