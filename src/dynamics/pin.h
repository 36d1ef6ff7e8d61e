/* Motion along a boundary that pushes back from both sides, such as the top of an updraft.
 *
 * A body there would cross ever faster. In the limit (Filippov's) it slides along the boundary g =
 * 0, under the blend a = (1 - s) a_below + s a_above. Let D(a) be the lowest time derivative of g
 * that a drives. It is linear in a, so D = 0 gives
 *
 *     s = D(a_below) / (D(a_below) - D(a_above)),
 *
 * and several pins give a linear system for their shares. A pinned guard's margin is min(s, 1 - s):
 * the pin lets go when one side no longer pushes back. */
#pragma once

#include "dynamics/tile.h"

/* The pieces on either side of a boundary. A pinned guard's field holds the boundary's own. */
static inline double pin_side(const Guard *guard, double boundary, bool is_above)
{
    return is_above ? boundary + guard->is_sign : boundary - 1;
}

/* Moves the pinned pieces from their boundaries to the sides of a pass, or with `sign` -1, back.
 * Pass 0 has every pin on its lower side, and pass k has pin k - 1 on its upper side. */
void pin_shift(Tile *tile, int pass, double sign);

/* Finds the loads of each pass with `apply_loads`, and blends them. */
void pin_blend_loads(Tile *tile, void (*apply_loads)(Tile *));

/* One force in an evaluated tile is the same blend of its sides as their sum is. `isolate` finds
 * each side. This overwrites the pinned guards' margins. */
void pin_blend_force(Tile *tile, const WorldForce *own, Vec3s force,
                     void (*isolate)(Tile *, const WorldForce *, Vec3s));

/* An evaluated lane's acceleration, as a blend would count it. */
Vec3 pin_acceleration(const Tile *tile, int lane);

/* DRIFT_COUNT values for each active guard, were the lane to have this acceleration. They last
 * until the next call. */
const double *pin_drifts(Tile *tile, int lane, Vec3 acceleration);
