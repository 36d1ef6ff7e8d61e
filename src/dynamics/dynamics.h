/* From the state in a tile to its accelerations. Every integrator and every output uses this. */
#pragma once

#include "dynamics/tile.h"

/* Call this after changing the lanes, other than their time, position and velocity. */
void dynamics_prepare(Tile *tile);

/* Sets the acceleration, the contact forces and the margins. */
void dynamics_evaluate(Tile *tile);

/* The part of that which comes before friction. */
void dynamics_apply_loads(Tile *tile);

/* One force's own acceleration, before added mass, and its damping. Needs an evaluated tile. */
void dynamics_isolate_force(Tile *tile, int force, Vec3s acceleration);
