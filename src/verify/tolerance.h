/* When a computed value counts as equal to the expected one. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double absolute, relative;
} Tolerance;

#define TOLERANCE_DEFAULT ((Tolerance){.absolute = 1e-12, .relative = 1e-9})

static inline double tolerance_allowance(Tolerance tolerance, double expected)
{
    return tolerance.absolute + tolerance.relative * fabs(expected);
}

/* NaN and infinities never pass. */
static inline bool tolerance_passes(Tolerance tolerance, double expected, double actual)
{
    double difference = fabs(actual - expected);
    return isfinite(difference) && difference <= tolerance_allowance(tolerance, expected);
}
