/* Smooth random fields, which depend only on their arguments and on the graph's seed.
 * docs/theory.md has the equations. */
#pragma once

#include "formula/algebra.h"

enum { NOISE_MOST_ARGUMENTS = 4 };

/* Between -1 and 1, with two continuous derivatives, and features about 1 apart. */
Node noise_node(Graph *graph, const Node *arguments, int count);

/* A field without divergence, whose length has a root mean square of 1. `inputs` are any three
 * different inputs of the graph, which it borrows to differentiate by. */
NodeVector noise_swirl(Graph *graph, NodeVector place, NodeVector inputs);
