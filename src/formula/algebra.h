/* Building nodes in C: scalars, conditions and vectors. */
#pragma once

#include "formula/graph.h"

Node node_add(Graph *graph, Node a, Node b);
Node node_subtract(Graph *graph, Node a, Node b);
Node node_negate(Graph *graph, Node a);

/* Zero when either factor is the constant zero, whatever the other. */
Node node_multiply(Graph *graph, Node a, Node b);
Node node_divide(Graph *graph, Node a, Node b);

/* A whole power, 1 or more, by repeated squaring. */
Node node_power(Graph *graph, Node base, int power);

/* A condition is 1 or 0. The branch that is not chosen may be anything, even NaN. */
Node node_select(Graph *graph, Node condition, Node chosen, Node otherwise);
Node node_less(Graph *graph, Node a, Node b);
Node node_equal(Graph *graph, Node a, Node b);
Node node_not(Graph *graph, Node a);

/* `value` where the condition holds, and otherwise 0. */
Node node_when(Graph *graph, Node condition, Node value);
Node node_or(Graph *graph, Node a, Node b);

Node node_min(Graph *graph, Node a, Node b);

typedef struct {
    Node axes[3];
} NodeVector;

NodeVector nodes_add_scaled(Graph *graph, NodeVector a, NodeVector b, Node factor);
NodeVector nodes_subtract(Graph *graph, NodeVector a, NodeVector b);
NodeVector nodes_scale(Graph *graph, NodeVector a, Node factor);
NodeVector nodes_cross(Graph *graph, NodeVector a, NodeVector b);
NodeVector nodes_select(Graph *graph, Node condition, NodeVector chosen, NodeVector otherwise);
NodeVector nodes_unit(Graph *graph, NodeVector a);
Node nodes_dot(Graph *graph, NodeVector a, NodeVector b);
Node nodes_length(Graph *graph, NodeVector a);
bool nodes_read(const Graph *graph, NodeVector a, Traits traits);
