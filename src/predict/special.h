/* The functions that closed forms are written in. Each gives the same bits on every processor. */
#pragma once

#include "base/elementary.h"
#include "base/vec3.h"

static inline double special_exp(double x)
{
    return elementary(ELEMENTARY_EXP, x, 0);
}

static inline double special_sin(double x)
{
    return elementary(ELEMENTARY_SIN, x, 0);
}

/* (exp(x) - 1) / x, to full precision near 0, where it is 1. */
static inline double special_exp_ratio(double x)
{
    if (fabs(x) > 0.5)
        return (special_exp(x) - 1) / x;
    double sum = 1;
    for (int term = 17; term > 1; term--)
        sum = 1 + sum * x / term;
    return sum;
}

/* log(1 + x) / x, likewise. */
static inline double special_log_ratio(double x)
{
    /* Dividing by the x that the rounded sum really holds cancels that rounding. */
    double sum = 1 + x;
    return sum == 1 ? 1 : elementary(ELEMENTARY_LOG, sum, 0) / (sum - 1);
}

/* Whether the two lie along one line, up to rounding. The zero vector lies along any. */
static inline bool special_are_parallel(Vec3 a, Vec3 b)
{
    return vec3_length(vec3_cross(vec3_unit(a), vec3_unit(b))) <= 1e-12;
}
