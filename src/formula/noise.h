/* Smooth random fields, which depend only on their arguments and on the graph's seed.
 * docs/theory.md has the equations. */
#pragma once

#include "formula/algebra.h"

enum { NOISE_MOST_ARGUMENTS = 4 };

/* Between -1 and 1, with two continuous derivatives, and features about 1 apart. */
Node noise_node(Graph *graph, const Node *arguments, int count);

/* Three unrelated fields of one place. They are not paced, as bounding them would cost more than
 * working them out. */
typedef struct {
    NodeVector field;
    double typical_curl; /* The root mean square of the curl's length. */
    Node pace; /* When samples cannot follow the field, its doubt is the cells passed: over 1/4. */
} NoisePotential;

/* Each `draw`, a whole number from 0, has a field of its own. */
NoisePotential noise_potential(Graph *graph, NodeVector place, Node draw);
