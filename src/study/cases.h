/* A CSV file in which each row is a grid point, and each column a parameter. */
#pragma once

#include "scenario/scenario.h"
#include "study/grid.h"

/* Adds an axis for each column to a grid that has none. `parameters` are the scenario's. Sets
 * `note` to a remark on rows that were skipped, or to NULL. */
bool cases_read(Arena *arena, const char *path, Texts parameters, Grid *grid, const char **note,
                Error *error);
