/* The columns that a plot may need, in memory. They come from a CSV file, or from a run. */
#pragma once

#include "base/names.h"
#include "plot/options.h"

#include <math.h>

typedef enum { SHEET_TRAJECTORY, SHEET_EVENTS, SHEET_SWEEP, SHEET_STATISTICS } SheetKind;

typedef struct {
    const char *name, *unit; /* The unit is "" if it is not known. */
    int source;              /* In the file. */
    bool is_parameter;
    const char *fault; /* What is wrong with its first text, for when it is drawn; or NULL. */
    bool is_place;     /* It is a coordinate of position. */
    double *values;    /* NaN for a gap. */
} SheetColumn;

typedef struct {
    Arena *arena;
    const char *name;      /* For messages. */
    const Reference *file; /* NULL for a run. */
    SheetKind kind;
    LIST(SheetColumn *) columns;
    const SheetColumn *time; /* Or NULL. */
    Names bodies;
    int *body_of_row;
    int row_count, capacity;

    bool keeps_all;          /* It is never thinned. */
    LIST(int64_t) rows_seen; /* By body. */
    int64_t *ordinals;       /* Each row's number among all that its body has had. */
    int64_t stride;          /* Of each so many rows of a body, only the extremes were kept. */
    int thinned_count;       /* The rows that the last thinning left. */
} Sheet;

/* Whether `sweep` wrote it. */
static inline bool sheet_is_study(const Sheet *sheet)
{
    return sheet->kind == SHEET_SWEEP || sheet->kind == SHEET_STATISTICS;
}

/* With no rows and no columns. */
Sheet sheet_create(Arena *arena, const char *name);

/* A column that is added after the rows holds zeros. */
SheetColumn *sheet_add_column(Sheet *sheet, const char *name, const char *unit);

/* Returns the row, whose values are the caller's to set. A few million rows are thinned. */
int sheet_add_row(Sheet *sheet, const char *body);

/* A number so large that differences could overflow is a gap, as infinity is. */
static inline double sheet_value(double number)
{
    return number >= -1e300 && number <= 1e300 ? number : NAN;
}

static inline bool sheet_check(const SheetColumn *column, Error *error)
{
    return !column->fault || FAIL_INPUT(error, "%s", column->fault);
}

/* NULL when no such column was added. */
const SheetColumn *sheet_column(const Sheet *sheet, const char *name);

/* The greatest value less the least. A spread that is only rounding, like that of the height at
 * impact, counts as none, and so does that of NULL. */
double sheet_spread(const Sheet *sheet, const SheetColumn *column);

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

typedef LIST(int) RowList;

/* The rows of each group, in the order of `key`, or with NULL in their own. */
RowList *sheet_gather(Arena *arena, const Sheet *sheet, Groups groups, const SheetColumn *key);

/* The SI unit of a column that trajsim writes, and "" for any other. */
const char *units_of(const char *column);
