/* Compares two CSV files within a tolerance, as docs/diff.md describes. */
#pragma once

#include "base/buffer.h"
#include "table/reader.h"
#include "verify/tolerance.h"

typedef struct {
    const char *column;
    Tolerance tolerance;
} ColumnTolerance;

/* `(DiffOptions){.tolerance = TOLERANCE_DEFAULT}` compares everything. */
typedef struct {
    Tolerance tolerance;
    const ColumnTolerance *column_tolerances;
    int column_tolerance_count;
    const char *const *columns; /* Only these are compared, if there are any. */
    int column_count;
    const char *by;          /* The column along which ACTUAL is interpolated, or NULL. */
    const char *const *maps; /* As in table/reference.h. */
    int map_count;
} DiffOptions;

typedef enum {
    DIFF_SAME,
    DIFF_DIFFERENT,
    DIFF_EMPTY, /* Nothing differs, but no value was compared. The error says so. */
    DIFF_FAILED,
} DiffResult;

/* Reads both files to their ends. If they are the same or different, appends a report of whole
 * lines. */
DiffResult diff_compare(Reader *expected, Reader *actual, const DiffOptions *options,
                        Buffer *report, Error *error);
