/* What a diff compares: the two files, and their columns paired by name. */
#pragma once

#include "table/reference.h"
#include "verify/diff.h"

typedef enum { EXPECTED, ACTUAL, SIDES } Side;

/* Where each file has a column, or NO_COLUMN. */
typedef struct {
    int in[SIDES];
} ColumnPair;

typedef struct {
    const char *name;
    ColumnPair columns;
    Tolerance tolerance;
    bool has_own_tolerance;
    bool is_text; /* Its fields are names, even where they look like numbers. */
} Compared;

typedef LIST(const char *) ColumnNames;

typedef struct {
    Arena *arena;
    Reference *files[SIDES];
    Tolerance tolerance;
    LIST(Compared) compared;
    int *compared_at; /* For each of ACTUAL's columns, 1 + its index in `compared`, or 0. */
    ColumnNames missing[SIDES];  /* By the file that lacks them. Each is a difference. */
    ColumnNames left_out[SIDES]; /* By the file that has them. They are only reported. */
    ColumnPair step, body, time, by;
    const char *by_name; /* NULL when rows are paired, and not interpolated. */
} Comparison;

bool comparison_plan(Comparison *comparison, Arena *arena, Reader *expected, Reader *actual,
                     const DiffOptions *options, Error *error);

static inline bool comparison_shares(ColumnPair pair)
{
    return pair.in[EXPECTED] != NO_COLUMN && pair.in[ACTUAL] != NO_COLUMN;
}

static inline bool comparison_lacks_columns(const Comparison *comparison)
{
    return comparison->missing[EXPECTED].count || comparison->missing[ACTUAL].count;
}

static inline Reader *comparison_reader(const Comparison *comparison, Side side)
{
    return reference_reader(comparison->files[side]);
}
