/* A table of several arguments: multilinear in each cell, and level beyond its edges. */
#pragma once

#include "formula/graph.h"

enum { LATTICE_MOST_AXES = 4 };

typedef struct Lattice Lattice;

/* Each axis must rise. `values` has one for each point, and the first axis changes fastest.
 * Unless `period` is 0 they are angles, and go the short way round. */
const Lattice *lattice_create(Arena *arena, const OperationArray *axes, int axis_count,
                              const double *values, double period);

/* The points of an axis, between minus and plus infinity. */
OperationArray lattice_knots(const Lattice *lattice, int axis);

int lattice_axis_count(const Lattice *lattice);

/* The least of its values, or 0 if that is less. */
double lattice_least(const Lattice *lattice);

Node lattice_node(Graph *graph, const Lattice *lattice, const Node *arguments);
