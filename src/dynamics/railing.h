/* What a rail does to the lanes that are on one. See laws/rail.h. */
#pragma once

#include "dynamics/tile.h"

/* Keeps only the acceleration along the rail, sets the rail's margins, and hides the surfaces'. */
void railing_guide(Tile *tile);

void railing_measure_bands(Tile *tile);
