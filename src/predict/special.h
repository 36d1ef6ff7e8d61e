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

/* (exp(x) - 1) / x and log(1 + x) / x, to full precision near 0, where both are 1. */
double special_exp_ratio(double x);
double special_log_ratio(double x);

/* Whether the two lie along one line, up to rounding. The zero vector lies along any. */
bool special_are_parallel(Vec3 a, Vec3 b);
