#include "study/goodness.h"

#include "study/scan.h"

#include <math.h>

/* A level fit varies by less than this share of its size, as near a terminal velocity. */
static const double LEVEL = 1e-2;

/* Welford's running sums, under which equal values have no spread at all. */
typedef struct {
    double count, mean, squares;
} Spread;

static void spread_add(Spread *spread, double value)
{
    double step = value - spread->mean;
    spread->mean += step / ++spread->count;
    spread->squares += step * (value - spread->mean);
}

Goodness goodness_of(const Measurements *measurements, const double *fitted, int first, int end)
{
    size_t width = measurements->columns.count, size = measurements->count * width;
    Goodness sums = {0};
    double count = 0;
    for (int column = first; column < end; column++) {
        Spread of_measured = {0}, of_fitted = {0};
        for (size_t index = column; index < size; index += width) {
            double measured = measurements->values[index];
            if (isnan(measured))
                continue;
            spread_add(&of_measured, measured);
            spread_add(&of_fitted, fitted[index]);
            sums.residual += (fitted[index] - measured) * (fitted[index] - measured);
            sums.fitted_size += fitted[index] * fitted[index];
        }
        sums.measured_spread += of_measured.squares;
        sums.fitted_spread += of_fitted.squares;
        count += of_measured.count;
    }
    return (Goodness){.residual = sqrt(sums.residual / count),
                      .measured_spread = sqrt(sums.measured_spread / count),
                      .fitted_spread = sqrt(sums.fitted_spread / count),
                      .fitted_size = sqrt(sums.fitted_size / count)};
}

static bool is_level(Goodness goodness)
{
    if (goodness.fitted_spread <= SCAN_NOISE * goodness.fitted_size)
        return true;
    /* Far from the origin every motion is small beside its size, so the data give a scale too. */
    return goodness.fitted_spread <= LEVEL * goodness.fitted_size &&
           (goodness.measured_spread == 0 || goodness.fitted_spread < goodness.measured_spread / 2);
}

bool goodness_is_adequate(Goodness goodness)
{
    return goodness.residual < goodness.measured_spread || is_level(goodness);
}
