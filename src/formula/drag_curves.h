/* The drag coefficients of the standard projectiles G1 and G7, against the Mach number. */
#pragma once

#include "formula/graph.h"

Node drag_curve_g1(Graph *graph, Node mach);
Node drag_curve_g7(Graph *graph, Node mach);
