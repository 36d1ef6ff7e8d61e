/* Motion along a boundary that pushes back from both sides, such as the top of an updraft.
 *
 * A body there would cross ever faster. In the limit (Filippov's) it stays on the boundary, under
 * the blend of both sides' forces that keeps it there. The margin of a pinned guard is how far
 * that blend is from being all one side. */
#pragma once

#include "dynamics/tile.h"

/* The pieces on either side of a boundary. A pinned guard's field holds the boundary's own. */
static inline double pin_side(const Guard *guard, double boundary, bool is_above)
{
    return is_above ? boundary + guard->is_sign : boundary - 1;
}

/* In place of dynamics_apply_loads(), for a tile with pinned lanes. */
void pin_blend_loads(Tile *tile);

/* An evaluated lane's acceleration, as a blend would count it. */
Vec3 pin_acceleration(const Tile *tile, int lane);

/* DRIFT_COUNT values for each active guard, were the lane to have this acceleration. They last
 * until the next call. */
const double *pin_drifts(Tile *tile, int lane, Vec3 acceleration);
