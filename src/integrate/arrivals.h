/* How often a - b arrives at zero during one plain step, for an event's `a == b`. */
#pragma once

#include "integrate/solo.h"

/* Follows the straight line from `solo->step_start` to the state in the record. The body fails if
 * there are too many arrivals to count. */
int arrivals_count(Solo *solo, const Equality *equality);
