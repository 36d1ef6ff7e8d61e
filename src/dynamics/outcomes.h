/* What the forces come to, in newtons, for columns and for events. Both need an evaluated tile. */
#pragma once

#include "dynamics/tile.h"

void outcomes_of_contact(const Tile *tile, double *normal_forces, double *friction_forces);

/* Turns one force's own acceleration into the force. */
void outcomes_weigh(const Tile *tile, Vec3s acceleration);

/* Comes before the fields are filled, and saves the margins that outcomes_feed_back() restores. */
void outcomes_keep_margins(Tile *tile);

/* Works out again the values of the program that read an outcome, once their fields are filled. */
void outcomes_feed_back(Tile *tile);
