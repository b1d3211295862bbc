/* The device's doubles without doubles, against the processor's own. */
#include "common/random.h"
#include "support/testing.h"

#include <math.h>
#include <string.h>

#define GW_INLINE static inline
#define wide_leading_zeros __builtin_clzll
#include "../../src/backends/opencl/programs/wide.h"

static double double_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool same(double a, double b)
{
    return (isnan(a) && isnan(b)) || (a == b && !signbit(a) == !signbit(b));
}

/* Exponents gather at the ends of both formats. Long runs of zeros or ones make ties and carries.
 */
static uint64_t awkward(rng *random, uint64_t near)
{
    const uint64_t centres[] = {0, 897, 1023, 1150, 2047, near >> 52 & 2047, near >> 52 & 2047};
    const uint64_t reach = rng_below(random, 2) ? 2 : 64;
    const uint64_t exponent = centres[rng_below(random, COUNT_OF(centres))] +
                              rng_below(random, (uint32_t)(2 * reach + 1)) - reach;
    const uint64_t low = ((uint64_t)1 << rng_below(random, 53)) - 1;
    const uint64_t fraction = rng_below(random, 4) ? rng_next(random) : near;
    const uint64_t shaped[] = {fraction, fraction & ~low, fraction | low, fraction ^ (low + 1)};
    return (rng_next(random) & WIDE_SIGN) | (exponent & 2047) << 52 |
           (shaped[rng_below(random, COUNT_OF(shaped))] & (WIDE_ONE - 1));
}

TEST(sums_and_conversions_have_the_processor_s_bits)
{
    rng random = {1};
    for (int i = 0; i < 1000000; i++) {
        const uint64_t a = awkward(&random, 0);
        const uint64_t b = awkward(&random, a);
        const double x = double_of(a);
        const double y = double_of(b);
        require(same(double_of(wide_add(a, b)), x + y), "%a + %a", x, y);
        const uint32_t narrow = wide_to_float(a);
        require(same(float_of(narrow), (float)x), "%a as a float", x);
        require(same(double_of(wide_from_float(narrow)), float_of(narrow)), "%a widened", x);
    }
}
