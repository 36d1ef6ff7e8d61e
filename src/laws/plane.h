/* Planes, as formulas. */
#pragma once

#include "formula/algebra.h"

/* The points p with p . normal = offset. The normal is a unit vector. */
typedef struct {
    NodeVector normal;
    Node offset;
    Node size; /* How far from the origin it was given, which sets the offset's rounding. */
} Plane;

/* `direction` is the normal, at any length. */
Plane plane_through(Graph *graph, NodeVector point, NodeVector direction);

/* How far `point` is in front of the plane. */
Node plane_gap(Graph *graph, Plane plane, NodeVector point);
