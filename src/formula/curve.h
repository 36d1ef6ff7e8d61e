/* A table as a function: straight between its points, and level beyond its ends. */
#pragma once

#include "formula/graph.h"

/* Segment k starts at knots[k]. On it the curve is y[k] + slope[k] * u + higher[0][k] * u^2 + ...,
 * where u = argument - x[k]. Only an integral has the higher terms. */
struct Curve {
    OperationArray knots, x, y, slope;
    LIST(OperationArray) higher;
};

/* `x` must not decrease. Two points with the same x make a step. */
const Curve *curve_create(Arena *arena, const double *x, const double *y, int count);

/* Its running integral from its first point. Beyond its ends the curve counts as level, or as 0. */
const Curve *curve_integrate(Arena *arena, const Curve *curve, bool is_zero_outside);

Node curve_node(Graph *graph, const Curve *curve, Node argument);

/* The angle that equals `angle`, and is at most half a period from `from`. */
static inline double angle_nearest(double angle, double from, double period)
{
    double turns = (angle - from) / period;
    return fabs(turns) <= 0.5 ? angle : angle - period * floor(turns + 0.5);
}

/* Whether a knot is repeated. */
bool curve_has_steps(OperationArray knots);
