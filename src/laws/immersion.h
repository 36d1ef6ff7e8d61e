/* How much of a body is in a fluid's region. The body counts as a sphere of its volume. */
#pragma once

#include "laws/region.h"

/* From 0 to 1. A body with no volume is either in or out. */
Node immersion_share(Graph *graph, const Region *region, NodeVector position, Node volume);

/* How much of `share_of_b`, a part of the body that lies in `b`, lies in `a` as well. It is exact
 * for regions that are apart, that nest or that have parallel faces, and otherwise too large. */
Node immersion_overlap(Graph *graph, const Region *a, const Region *b, Node share_of_b,
                       NodeVector position, Node volume);
