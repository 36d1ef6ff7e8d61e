/* From the state in a tile to its accelerations. Every integrator and every output uses this. */
#pragma once

#include "dynamics/tile.h"

/* Call this after changing the lanes, other than their time, position and velocity. */
void dynamics_prepare(Tile *tile);

/* Sets the acceleration, the contact forces and the margins. */
void dynamics_evaluate(Tile *tile);

/* Gives only the margins, which for a body in free flight need none of the forces. The tile must
 * have a `margin_machine`. */
void dynamics_measure_margins(Tile *tile);

/* Removes what rounding and truncation have added across the constraints that hold bodies. */
void dynamics_project(Tile *tile);

/* The same for the heaps. Dense output does without it. */
void dynamics_project_heaps(Tile *tile);

/* Evaluates a coupled tile only as far as the acceleration before any constraint acts. */
void dynamics_apply_forces(Tile *tile);

/* The rest need an evaluated tile. */

/* The acceleration before any constraint acts, from the values that the tile's roots now have. */
void dynamics_sum_forces(Tile *tile, Vec3s acceleration);

/* One force's own acceleration, before added mass, and its damping. */
void dynamics_isolate_force(Tile *tile, const WorldForce *force, Vec3s acceleration);

/* What one force comes to in an evaluated tile, blended where a boundary holds the body. */
void dynamics_measure_force(Tile *tile, const WorldForce *force, Vec3s newtons);

/* Sets `tile->bands`: how far rounding can move each margin. */
void dynamics_measure_bands(Tile *tile);
