/* What every gw_single_fn does besides its arithmetic. Include it after core/simd/lanes.h. */
#ifndef GW_CORE_KALMAN_KALMAN_SINGLE_H
#define GW_CORE_KALMAN_KALMAN_SINGLE_H

#include "core/kalman/kalman_usual.h"

/* Matrices are compared in line, and with one branch for them all. */
#ifdef GW_MSVC
typedef uint64_t words;
#define any_bit(value) (value)
#elif defined(__AVX2__) && defined(GW_VECTOR_BYTES)
typedef __m256i words;
#define any_bit(value) !_mm256_testz_si256(value, value)
#else
typedef uint64_t words __attribute__((vector_size(16)));
#define any_bit(value) ((value)[0] | (value)[1])
#endif

GW_INLINE void add_differences(const void *kept, const void *given, size_t bytes, words *differ)
{
    const size_t piece = GW_MIN(bytes, sizeof(words));
    GW_UNROLL
    for (size_t done = 0; done < bytes; done += piece) {
        const size_t at = GW_MIN(done, bytes - piece);
        words a = ALL_ZEROS;
        words b = ALL_ZEROS;
        memcpy(&a, (const char *)kept + at, piece);
        memcpy(&b, (const char *)given + at, piece);
        *differ |= a ^ b;
    }
}

/* Nothing in a view may be read before this holds: another model may mean a shorter array, or none.
 */
GW_INLINE bool has_kept_shape(size_t n, size_t m, const gw_model_cache *cache,
                              const gw_kalman_model *model)
{
    const size_t options = offsetof(gw_kalman_model, controls);
    words differ = ALL_ZEROS;
    add_differences((const char *)&cache->model + options, (const char *)model + options,
                    sizeof *model - options, &differ);
    return model->states == n && model->measurements == m && model->F && model->Q && model->H &&
           model->R && !any_bit(differ);
}

GW_INLINE bool has_kept_matrices(size_t n, size_t m, const gw_model_cache *cache,
                                 const gw_kalman_model *model)
{
    words differ = ALL_ZEROS;
    add_differences(cache->F, model->F, n * n * sizeof(double), &differ);
    add_differences(cache->Q, model->Q, n * n * sizeof(double), &differ);
    add_differences(cache->H, model->H, m * n * sizeof(double), &differ);
    add_differences(cache->R, model->R, m * m * sizeof(double), &differ);
    return !any_bit(differ);
}

/* gw_check_view for one item. Less 1, a NULL pointer and a stride of 0 are the largest there is. */
GW_INLINE bool holds_one(const void *data, size_t stride, size_t bytes)
{
    return (uintptr_t)data - 1 < UINTPTR_MAX - bytes && stride - 1 >= bytes - 1;
}

GW_INLINE bool is_absent_or_holds_one(gw_view view, size_t bytes)
{
    return !view.data || holds_one(view.data, view.stride, bytes);
}

/* Whether the three arrays are sound with their numbers side by side, and a measurement is there.
 */
GW_INLINE bool has_plain_views(size_t n, size_t m, const gw_kalman_filters *filters,
                               const gw_kalman_measurements *measured)
{
    const gw_vector_view *x = &filters->state;
    const gw_vector_view *P = &filters->covariance;
    const gw_vector_view *z = &measured->values;
    return !((x->element_stride | P->element_stride | z->element_stride) & ~sizeof(real)) &&
           holds_one(x->data, x->stride, n * sizeof(real)) &&
           holds_one(P->data, P->stride, GW_TRIANGLE(n) * sizeof(real)) &&
           holds_one(z->data, z->stride, m * sizeof(real)) &&
           is_absent_or_holds_one(filters->status, sizeof(gw_status)) &&
           is_absent_or_holds_one(measured->misses, 1) &&
           is_absent_or_holds_one(measured->present, 1) &&
           (!measured->present.data || *view_at(measured->present, 0));
}

GW_INLINE void report_single(const gw_kalman_filters *filters,
                             const gw_kalman_measurements *measured)
{
    if (measured->misses.data)
        *view_at(measured->misses, 0) = 0;
    report_ok(filters->status, 0, 1);
}

#endif
