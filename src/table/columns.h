/* A few numeric columns of a user's CSV, read whole. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdio.h>

/* Sets `columns[k]` to the `row_count` finite numbers of `names[k]`, in the file's order. That is a
 * column, a formula of columns, or NULL for column k. A row with a gap in any of them is skipped.
 * A file without other rows is an error. */
bool columns_read(Arena *arena, const char *path, const char *const *names, int name_count,
                  double **columns, int *row_count, Error *error);

/* The same for a stream, which stays the caller's. `path` is what the file is called. */
bool columns_read_stream(Arena *arena, FILE *stream, const char *path, const char *const *names,
                         int name_count, double **columns, int *row_count, Error *error);
