/* Samples one simulated body at the measured points, where it first passes each.
 *
 * Under `accurate`, every point is an event (see Marks in scenario.h), so nothing is interpolated.
 * The other integrators define the motion only at their rows. There the cubic through the nearest
 * four serves, as in `diff --by`. */
#pragma once

#include "base/cubic.h"
#include "sim/simulation.h"
#include "study/measurements.h"

typedef struct {
    const Measurements *measurements;
    bool interpolates;
    double *times;      /* For each point, when it was first passed; infinite until then. */
    double *last_times; /* For each point, when it was last passed. */
    double *fitted;     /* The body's values at the points, laid out as the measured ones. */
    double first_time, *first_row, *scratch;
    SlidingCubic window; /* Each row holds the measurements' columns, and then its time. */
} Fit;

Fit fit_start(Arena *arena, const Measurements *measurements, bool interpolates);

/* The rows have the measurements' columns. Rows and events may be mixed, unless it interpolates. */
void fit_observe(Fit *fit, const Row *row);

/* The root mean square of the differences. A point that the body never passed is compared with
 * the nearer end of its flight, so that the result does not jump as an impact moves past one. */
double fit_finish(Fit *fit, const Row *last_row, int *unreached_count);

/* Whether the body first passes some points against the file's order, and later in that order. The
 * measurements may then be of either passage. */
bool fit_is_ambiguous(const Fit *fit);

/* How well a fit's values agree with the measured ones. */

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
