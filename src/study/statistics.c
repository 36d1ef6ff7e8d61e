#include "study/statistics.h"

#include "base/order.h"

#include <math.h>
#include <stdlib.h>

enum { MEAN, DEVIATION, FIRST_PERCENTILE };

static const struct {
    const char *name;
    int percent;
} statistics[STATISTIC_COUNT] = {
    {"mean", 0}, {"sd", 0},   {"min", 0},  {"p5", 5},    {"p25", 25},
    {"p50", 50}, {"p75", 75}, {"p95", 95}, {"max", 100},
};

const char *statistics_name(int statistic)
{
    return statistics[statistic].name;
}

static double percentile(const double *sorted, size_t count, int percent)
{
    size_t below = (count - 1) * percent / 100, hundredths = (count - 1) * percent % 100;
    if (!hundredths)
        return sorted[below];
    return sorted[below] + (sorted[below + 1] - sorted[below]) * ((double)hundredths / 100);
}

void statistics_compute(double *values, size_t count, double results[STATISTIC_COUNT])
{
    for (int statistic = 0; statistic < STATISTIC_COUNT; statistic++)
        results[statistic] = NAN;
    if (!count)
        return;
    qsort(values, count, sizeof *values, order_of_doubles);
    for (int statistic = FIRST_PERCENTILE; statistic < STATISTIC_COUNT; statistic++)
        results[statistic] = percentile(values, count, statistics[statistic].percent);

    /* Summing offsets from the middle keeps a small spread around a large value, and gives equal
     * values their own mean exactly. */
    double middle = values[count / 2], sum = 0, squares = 0;
    for (size_t index = 0; index < count; index++)
        sum += values[index] - middle;
    double offset = sum / (double)count;
    for (size_t index = 0; index < count; index++)
        squares += (values[index] - middle - offset) * (values[index] - middle - offset);
    results[MEAN] = middle + offset;
    if (count > 1)
        results[DEVIATION] = sqrt(squares / (double)(count - 1));
}
