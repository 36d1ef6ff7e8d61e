/* The columns of a CSV that a plot may need, in memory. */
#pragma once

#include "base/names.h"
#include "table/reference.h"

typedef enum { SHEET_TRAJECTORY, SHEET_SWEEP, SHEET_STATISTICS } SheetKind;

typedef struct {
    const char *name;
    int source; /* In the file. */
    bool is_parameter;
    double *values; /* NaN for a gap. */
} SheetColumn;

typedef struct {
    Arena *arena;
    const Reference *file;
    SheetKind kind;
    LIST(SheetColumn *) columns;
    Names bodies;
    int *body_of_row;
    int row_count;
    int64_t stride; /* Only each stride-th row of a body was kept. */
} Sheet;

/* Starts with no rows, and with no columns but a sweep's parameters. */
bool sheet_open(Sheet *sheet, Arena *arena, const Reference *file, Error *error);

/* Adds a column, which the file itself must have. */
bool sheet_require(Sheet *sheet, const char *name, Error *error);

/* Adds a column, if the file has it. */
bool sheet_include(Sheet *sheet, const char *name, Error *error);

/* Reads all the rows, thinning them to a few million. */
bool sheet_read(Sheet *sheet, Error *error);

/* NULL when no such column was added. */
const SheetColumn *sheet_column(const Sheet *sheet, const char *name);

/* Rows sorted into groups, which are numbered in the order of their first rows. */
typedef struct {
    int *of_row;
    int count;
} Groups;

static inline Groups sheet_body_groups(const Sheet *sheet)
{
    return (Groups){sheet->body_of_row, sheet->bodies.texts.count};
}

/* Splits each group by the rows' values in a column. Zeroed Groups are all the rows in one. */
Groups sheet_split(const Sheet *sheet, Groups groups, const SheetColumn *column);

/* The SI unit of a column that trajsim writes, and "" for any other. A statistic such as `x_mean`
 * has the unit of its column. */
const char *units_of(const char *column);
