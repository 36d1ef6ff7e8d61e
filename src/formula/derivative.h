/* Exact time derivatives of formulas. A switch counts as constant. */
#pragma once

#include "formula/graph.h"

/* Sets `derivatives[k]` to the rate of change of `roots[k]`. The first `rate_count` inputs change
 * at `rates`, and the others do not change. */
void derivative_take(Graph *graph, const Node *roots, int count, const Node *rates, int rate_count,
                     Node *derivatives);
