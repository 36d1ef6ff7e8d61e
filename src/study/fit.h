/* Samples one simulated body at the measured points, where it first passes each.
 *
 * Under `accurate`, every point is a mark (see LoadOptions.marked), so nothing is interpolated.
 * The other integrators define the motion only at their rows. There the cubic through the nearest
 * four serves, as in `diff --by`. */
#pragma once

#include "base/cubic.h"
#include "sim/simulation.h"
#include "study/measurements.h"

typedef struct {
    const Points *points;
    int width; /* The number of columns. */
    bool interpolates;
    double *times;      /* For each mark, when it was first passed; infinite until then. */
    double *last_times; /* For each mark, when it was last passed. */
    double *fitted;     /* For each mark, the body's columns there. */
    double first_time, *first_row, *scratch;
    SlidingCubic window; /* Each row holds the measurements' columns, and then its time. */
} Fit;

Fit fit_start(Arena *arena, const Points *points, bool interpolates);

/* The rows have the measurements' columns. Another thread may be telling of meetings. */
void fit_observe(Fit *fit, const Row *row);

void fit_meet(Fit *fit, const Row *row, int mark);

/* Writes the simulated values less the measured ones: for each point, each column but the first,
 * with 0 for a gap. Returns whether all are finite. A point that the body never passed is compared
 * with the nearer end of its flight, so that nothing jumps as an impact moves past one. */
bool fit_finish(Fit *fit, const Row *last_row, double *residuals, int *unreached_count);

/* Whether the body first passes some points against the file's order, and later in that order. The
 * measurements may then be of either passage. */
bool fit_is_ambiguous(const Fit *fit);

/* How well a fit's values agree with the measured ones. */

/* Each is a root mean square, over the values that were measured. */
typedef struct {
    double residual;
    double roughness;                      /* Of the change in the residual from point to point. */
    double measured_spread, fitted_spread; /* About each column's own mean. */
    double fitted_size;
} Goodness;

/* Of the columns from `first` to before `end`, of which one must have a measured value. Without
 * `residuals`, the fit is taken to be exact. */
Goodness goodness_of(const Points *points, const double *residuals, int first, int end);

/* Whether the fit follows the data any better than their mean does. A level fit is excused, as
 * the mean is the best that it can do. */
bool goodness_is_adequate(Goodness goodness);

/* Whether the residuals are slight, or look like noise. */
bool goodness_is_convincing(Goodness goodness);
