/* All the columns of a user's CSV, read whole, where each row describes one thing. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>

typedef struct {
    const char *name;
    int role;        /* Its place among the names that were asked for, or -1. */
    double *numbers; /* NaN at a gap. */
    int number_count;
    const char *fault; /* What is wrong with the first cell that is no number or gap, or NULL. */
} RecordColumn;

typedef struct {
    LIST(RecordColumn) columns; /* That of the names has no numbers. */
    LIST(const char *) names;   /* From the column "name" or "body", if there is one. */
    LIST(int64_t) lines;
    bool lacks_header;
} Records;

/* `roles` names the columns that mean something, and ends with NULL. A file without rows is an
 * error. */
bool records_read(Arena *arena, const char *path, const char *const *roles, Records *records,
                  Error *error);
