/* What several frictionless planes do together to a lone body: the problem of solver.h, for a heap
 * of one. The same algebra serves for positions (gaps), velocities (speeds of approach) and
 * accelerations. */
#pragma once

#include "dynamics/corner.h"
#include "dynamics/solver.h"

typedef struct {
    Corner corner; /* The planes that push. */
    Vec3 push;
} Reaction;

/* The least push that leaves no plane's value below -slack. Planes that play no part have an
 * infinite value. */
Reaction reaction_find(Solver *solver, const Vec3 *normals, const double *values, int count,
                       double slack);

/* The pull that brings the values of the planes that have `pushed` back to zero. There is none
 * unless one of them is above `slack`. */
Reaction reaction_take_back(Trio pushed, const Vec3 *normals, const double *values, double slack);
