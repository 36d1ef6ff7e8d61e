/* Exact derivatives of formulas, and the rounding that they imply. A switch counts as constant. */
#pragma once

#include "formula/graph.h"

/* Sets `derivatives[k]` to the rate of change of `roots[k]`. The first `rate_count` inputs change
 * at `rates`, and the others do not change. */
void derivative_take(Graph *graph, const Node *roots, int count, const Node *rates, int rate_count,
                     Node *derivatives);

/* The partial derivative by one input. */
Node derivative_by(Graph *graph, Node root, Node input);

/* A running error bound (Higham, "Accuracy and Stability of Numerical Algorithms", section 3.3).
 * For f(a, b) it is M(f) = |df/da| M(a) + |df/db| M(b) + |f|, starting from the `sizes` of the
 * inputs. Rounding moves f by about the machine epsilon times M(f). */
void derivative_sum_sizes(Graph *graph, const Node *roots, int count, const Node *sizes,
                          int size_count, Node *results);
