/* What `sweep --stats` says of a column. */
#pragma once

#include <stddef.h>

enum { STATISTIC_COUNT = 9 };

/* "mean", "sd", "min", "p5" and so on. */
const char *statistics_name(int statistic);

/* Sorts the values. The deviation is the sample's, with n - 1, and a percentile is linear between
 * the two nearest ranks. A statistic that needs more values than there are is NaN. */
void statistics_compute(double *values, size_t count, double results[STATISTIC_COUNT]);
