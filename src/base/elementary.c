/* SLEEF's "cinz" functions are consistent across instruction sets: they never fuse a multiply
 * and an add. */
#include "base/elementary.h"

#include "base/elementary_wide.h"

#include <sleef.h>

#define SCALAR_CASE(constant, name, operands)                                                      \
    case ELEMENTARY_##constant:                                                                    \
        return Sleef_cinz_##name##d1_u10purec(OPERANDS_##operands(a, b));

double elementary(Elementary function, double a, double b)
{
    switch (function) {
        ELEMENTARY_FUNCTIONS(SCALAR_CASE)
    default:
        __builtin_unreachable();
    }
}

void elementary_lanes(Elementary function, const double *a, const double *b, double *results,
                      int count)
{
    int done = 0;
#ifdef __x86_64__
#ifndef WITHOUT_AVX512
    if (count >= 8 && __builtin_cpu_supports("avx512f"))
        done = elementary_by_eights(function, a, b, results, count);
#endif
    if (count - done >= 2 && __builtin_cpu_supports("avx")) {
        done += elementary_by_fours(function, a + done, b + done, results + done, count - done);
        /* A padded vector costs less than two of the scalar calls. */
        if (count - done >= 2) {
            double first[4] = {1, 1, 1, 1}, second[4] = {1, 1, 1, 1};
            size_t size = (count - done) * sizeof(double);
            elementary_by_fours(function, memcpy(first, a + done, size),
                                memcpy(second, b + done, size), first, 4);
            memcpy(results + done, first, size);
            return;
        }
    }
#endif
    for (; done < count; done++)
        results[done] = elementary(function, a[done], b[done]);
}
