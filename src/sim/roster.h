/* The islands of a run's bodies, and the pieces of its links. */
#pragma once

#include "sim/window.h"

/* Fills in the course's roster and islands. Fails if a link, or a name in a formula, does not fit
 * the bodies that there are. */
bool roster_make(Arena *arena, Course *course, Error *error);

/* The number that a body shares with the rest of its island, and with no other body. */
double roster_island(const Course *course, BodyId body);

/* The number from which a run's islands count. */
double roster_first_island(const Course *course, int run);
