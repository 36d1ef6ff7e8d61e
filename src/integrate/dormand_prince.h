/* The Dormand-Prince 5(4) pair, for a whole tile or for one lane alike. */
#pragma once

#include "integrate/stepper.h"

/* Takes one step from the tile's evaluated state, and evaluates the new one. Sets each lane's
 * `error`, and `near_active` and `near_passive` if a margin may have reached zero on the way. */
void dormand_prince_step(Stepper *stepper, Interval step);

/* An error as a share of what is allowed in a vector of this size. The errors of many substeps
 * add up, so each is allowed a tenth of the tolerance. */
LANE_INLINE double error_share(Vec3 error, double size, double tolerance)
{
    return vec3_largest(error) / (1e-12 + 0.1 * tolerance * size);
}
