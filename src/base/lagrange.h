/* The polynomial through a few points, as a weighted sum of their values. */
#pragma once

/* The weight at `at` of point `own`: 1 at its own place and 0 at the others, which all differ. */
static inline double lagrange_weight(const double *places, int count, int own, double at)
{
    double weight = 1;
    for (int other = 0; other < count; other++)
        if (other != own)
            weight *= (at - places[other]) / (places[own] - places[other]);
    return weight;
}
