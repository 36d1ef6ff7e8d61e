/* What several frictionless planes do together. They can push, but not pull. The same algebra
 * serves for positions (gaps), velocities (speeds of approach) and accelerations.
 *
 * It is a linear complementarity problem. For each plane k, with the value b_k before any push:
 *
 *     N_k >= 0,   w_k = b_k + n_k . sum(N_j n_j) >= 0,   N_k w_k = 0 */
#pragma once

#include "dynamics/corner.h"

typedef struct {
    Corner corner; /* The planes that push. */
    Vec3 push;
} Reaction;

/* The least push that leaves no plane's value below -slack. Planes that play no part have an
 * infinite value. */
Reaction reaction_find(const Vec3 *normals, const double *values, int count, double slack);
