/* Nonlinear least squares in the unit box, by MINPACK's Levenberg-Marquardt method (Moré, 1978).
 * Many descents go down side by side, so that their trials share vector lanes and threads. */
#pragma once

#include "base/arena.h"

#include <math.h>
#include <stdbool.h>

enum { MOST_UNKNOWNS = 10 };

/* Each unknown runs from 0 to 1. */
typedef struct {
    double u[MOST_UNKNOWNS];
} Place;

typedef struct {
    void *context;
    /* Writes `residual_count` residuals for each place. The first is NaN where there are none. */
    void (*evaluate)(void *context, const Place *places, int count, double *residuals);
    int unknown_count, residual_count;
    int freedom;  /* The degrees of freedom: the measured values, less the unknowns. */
    double scale; /* The norm of residuals as large as the data's own changes. */
    double noise; /* The share of that which may be the simulation's error. */
} LeastSquares;

/* The residuals near a place, r(u + d) = r + J d. Only norms of these are ever needed, and
 * |r + J d| = |T (d, 1)|, where the small triangle T comes from the QR factorisation of [J r]. */
typedef struct {
    Place place;
    double norm; /* Of r, or NaN where there are no residuals. */
    double triangle[MOST_UNKNOWNS + 1][MOST_UNKNOWNS + 1]; /* By column, then by row. */
    /* How far each unknown must go to move r by the problem's scale, here or nearby; 0 if that is
     * not known. It sets the steps of the differences. */
    double reaches[MOST_UNKNOWNS];
    bool is_at_edge; /* There are no residuals at `beyond`, which is close by. */
    Place beyond;
} Tangent;

typedef struct {
    int most_tangents; /* For each descent. */
    /* It ends when the next step would gain less than this many standard errors, or `floor`. */
    double precision, floor;
    bool is_sharp; /* Differences through three points, in place of two. */
} Effort;

/* tangent.c */

/* Fills in tangents that have their `place` and `reaches`. */
void tangents_take(const LeastSquares *problem, Tangent *const *tangents, int count, bool is_sharp);

/* The deviation of one value, as the residuals suggest it. */
double tangent_deviation(const LeastSquares *problem, const Tangent *tangent);

/* The norm of one column of J. */
double tangent_slope(const Tangent *tangent, int unknown);

/* |J d|, for the step d to `place`. */
double tangent_distance(const LeastSquares *problem, const Tangent *tangent, const Place *place);

/* |J d|, for the Gauss-Newton step d. It is an overestimate where J is singular. */
double tangent_gain(const LeastSquares *problem, const Tangent *tangent);

/* Whether the unknown is at a bound, and the residuals would fall beyond it. */
bool tangent_presses_bound(const LeastSquares *problem, const Tangent *tangent, int unknown);

/* For each unknown, the share of its column of J that no blend of the other columns can imitate. */
void tangent_distinctness(const LeastSquares *problem, const Tangent *tangent, double *shares);

/* Each unknown's standard error, for values whose deviation is 1: the root of the diagonal of
 * (J'J)^-1. */
void tangent_variations(const LeastSquares *problem, const Tangent *tangent, double *variations);

/* The least distinctness that sharp differences can tell from 0. */
double tangent_least_distinctness(const LeastSquares *problem);

/* descent.c */

/* Takes each tangent from its `place` down to the bottom of its valley. */
void descend(const LeastSquares *problem, Tangent *tangents, int count, Effort effort);
