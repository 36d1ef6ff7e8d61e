/* How much of a body is in a fluid's region. The body counts as a sphere of its volume. */
#pragma once

#include "physics/region.h"

/* From 0 to 1. A body with no volume is either in or out. */
Node immersion_share(Graph *graph, const Region *region, NodeVector position, Node volume);

/* 1 when the regions are known to have no point in common. They may touch. */
Node immersion_are_apart(Graph *graph, const Region *a, const Region *b);
