/* elementary_lanes() for one instruction set. Each has a file that the Makefile builds for that
 * set: with only a `target` attribute, clang passes wide vectors to SLEEF in the wrong place. */
#pragma once

#include "base/elementary.h"

#include <string.h>

/* Each does as many whole vectors as fit, and returns the lanes done. Call one only on a processor
 * that has its instructions. */
int elementary_by_fours(Elementary function, const double *a, const double *b, double *results,
                        int count);
int elementary_by_eights(Elementary function, const double *a, const double *b, double *results,
                         int count);

#define OPERANDS_1(a, b) a
#define OPERANDS_2(a, b) a, b

#define WIDE_CASE(constant, name, operands)                                                        \
    case ELEMENTARY_##constant:                                                                    \
        first = WIDE_NAME(name)(OPERANDS_##operands(first, second));                               \
        break;

/* Defines one of those. WIDE_NAME(name) gives SLEEF's name for a function of `Vector`s. */
#define WIDE_FUNCTION(name, Vector)                                                                \
    int name(Elementary function, const double *a, const double *b, double *results, int count)    \
    {                                                                                              \
        int done = 0, width = sizeof(Vector) / sizeof(double);                                     \
        for (Vector first, second; done + width <= count; done += width) {                         \
            memcpy(&first, a + done, sizeof first);                                                \
            memcpy(&second, b + done, sizeof second);                                              \
            switch (function) {                                                                    \
                ELEMENTARY_FUNCTIONS(WIDE_CASE)                                                    \
            default:                                                                               \
                __builtin_unreachable();                                                           \
            }                                                                                      \
            memcpy(results + done, &first, sizeof first);                                          \
        }                                                                                          \
        return done;                                                                               \
    }
