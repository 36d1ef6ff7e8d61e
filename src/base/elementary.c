/* SLEEF's "cinz" functions are consistent across instruction sets: they never fuse a multiply
 * and an add. sleef.h declares the wide ones only when a whole file is built for them, so they
 * are declared here. */
#include "base/elementary.h"

#include <sleef.h>
#include <string.h>

#define OPERANDS_1(a, b) a
#define OPERANDS_2(a, b) a, b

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

#ifdef __x86_64__

typedef double Four __attribute__((vector_size(32)));
typedef double Eight __attribute__((vector_size(64)));

#define DECLARE_WIDE(Vector, instructions, name, symbol, operands)                                 \
    __attribute__((target(instructions)))                                                          \
    Vector name(OPERANDS_##operands(Vector, Vector)) __asm__(symbol);
#define DECLARE(constant, name, operands)                                                          \
    DECLARE_WIDE(Four, "avx", four_##name, "Sleef_cinz_" #name "d4_u10avx", operands)              \
    DECLARE_WIDE(Eight, "avx512f", eight_##name, "Sleef_cinz_" #name "d8_u10avx512fnofma", operands)
ELEMENTARY_FUNCTIONS(DECLARE)

#define WIDE_CASE(prefix, constant, name, operands)                                                \
    case ELEMENTARY_##constant:                                                                    \
        first = prefix##name(OPERANDS_##operands(first, second));                                  \
        break;
#define FOUR_CASE(...) WIDE_CASE(four_, __VA_ARGS__)
#define EIGHT_CASE(...) WIDE_CASE(eight_, __VA_ARGS__)

/* Defines a function that does as many whole vectors as fit, and returns the lanes done. */
#define WIDE_FUNCTION(name, instructions, Vector, CASE)                                            \
    __attribute__((target(instructions))) static int name(                                         \
        Elementary function, const double *a, const double *b, double *results, int count)         \
    {                                                                                              \
        int done = 0, width = sizeof(Vector) / sizeof(double);                                     \
        for (Vector first, second; done + width <= count; done += width) {                         \
            memcpy(&first, a + done, sizeof first);                                                \
            memcpy(&second, b + done, sizeof second);                                              \
            switch (function) {                                                                    \
                ELEMENTARY_FUNCTIONS(CASE)                                                         \
            default:                                                                               \
                __builtin_unreachable();                                                           \
            }                                                                                      \
            memcpy(results + done, &first, sizeof first);                                          \
        }                                                                                          \
        return done;                                                                               \
    }

WIDE_FUNCTION(by_fours, "avx", Four, FOUR_CASE)
WIDE_FUNCTION(by_eights, "avx512f", Eight, EIGHT_CASE)

#endif

void elementary_lanes(Elementary function, const double *a, const double *b, double *results,
                      int count)
{
    int done = 0;
#ifdef __x86_64__
    if (count >= 8 && __builtin_cpu_supports("avx512f"))
        done = by_eights(function, a, b, results, count);
    if (count - done >= 4 && __builtin_cpu_supports("avx"))
        done += by_fours(function, a + done, b + done, results + done, count - done);
#endif
    for (; done < count; done++)
        results[done] = elementary(function, a[done], b[done]);
}
