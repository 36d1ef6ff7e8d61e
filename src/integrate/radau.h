/* The three-stage Radau IIA method, for drag so strong that an explicit step would be unstable. */
#pragma once

#include "integrate/substep.h"

/* Differentiates the load at `start`, which must be evaluated. Returns whether the motion is
 * stiff there, on the scale of the solo's interval. */
bool radau_linearise(Solo *solo, const Point *start, Jacobian *jacobian);

/* Fills in the substep, other than `near_active` and `near_passive`. */
void radau_take(Solo *solo, Substep *substep);
