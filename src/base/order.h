/* Which of two numbers is the greater. */
#pragma once

#include "base/lanes.h"

/* Unlike fmax() and fmin(), these are one instruction. They give `b` when either is NaN. */
LANE_INLINE double greater(double a, double b)
{
    return a > b ? a : b;
}

LANE_INLINE double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline int64_t greater_whole(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t lesser_whole(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* -1, 0 or 1, as qsort() wants. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

/* For qsort(): doubles, or records that start with one. */
static inline int order_of_doubles(const void *a, const void *b)
{
    return ORDER_OF(*(const double *)a, *(const double *)b);
}
