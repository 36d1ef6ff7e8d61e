/* How well a fit's values agree with the measured ones. */
#pragma once

#include "study/measurements.h"

/* Each is a root mean square, over the values that were measured. */
typedef struct {
    double residual;
    double measured_spread, fitted_spread; /* About each column's own mean. */
    double fitted_size;
} Goodness;

/* Of the columns from `first` to before `end`, of which one must have a measured value. `fitted`
 * is laid out as the measurements' `values`. */
Goodness goodness_of(const Measurements *measurements, const double *fitted, int first, int end);

/* Whether the fit follows the data any better than their mean does. A level fit is excused, as
 * the mean is the best that it can do. */
bool goodness_is_adequate(Goodness goodness);
