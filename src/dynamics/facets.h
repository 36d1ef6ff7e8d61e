/* The facets of a curved ground, in a tile. Each slot has a program of its own, which runs only
 * while some lane uses that slot. Its outputs then stand in for its surface's roots. */
#pragma once

#include "dynamics/tile.h"

/* These are parts of dynamics_prepare(), dynamics_evaluate() and dynamics_measure_bands(), for a
 * scene that has a relief. */
void facets_prepare(Tile *tile);
void facets_evaluate(Tile *tile);
void facets_measure_bands(Tile *tile);
