/* A table of several arguments: multilinear in each cell, and level beyond its edges. */
#pragma once

#include "formula/graph.h"

enum { LATTICE_MOST_AXES = 4 };

typedef struct Lattice Lattice;

/* Each axis must rise. `values` has one for each point, and the first axis changes fastest. */
const Lattice *lattice_create(Arena *arena, const OperationArray *axes, int axis_count,
                              const double *values);

int lattice_axis_count(const Lattice *lattice);

Node lattice_node(Graph *graph, const Lattice *lattice, const Node *arguments);
