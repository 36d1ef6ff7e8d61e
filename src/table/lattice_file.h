/* A table of several arguments, from a CSV file that has a row for each point, in any order. */
#pragma once

#include "base/error.h"
#include "formula/lattice.h"

/* `names` holds the columns of the `axis_count` arguments, and then that of the value. Returns
 * NULL on failure, as when a point is missing or repeated. */
const Lattice *lattice_file_read(Arena *arena, const char *path, const char *const *names,
                                 int axis_count, double period, Error *error);
