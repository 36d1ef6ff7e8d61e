/* A table as a function: straight between its points, and level beyond its ends. */
#pragma once

#include "formula/graph.h"

/* Segment k starts at knots[k]. On it the curve is y[k] + slope[k] * (argument - x[k]). */
typedef struct {
    OperationArray knots, x, y, slope;
} Curve;

/* `x` must not decrease. Two points with the same x make a step. */
const Curve *curve_create(Arena *arena, const double *x, const double *y, int count);

Node curve_node(Graph *graph, const Curve *curve, Node argument);

/* Whether a knot is repeated. */
bool curve_has_steps(OperationArray knots);
