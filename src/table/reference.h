/* Someone's CSV seen in our terms: its own columns, and those that formulas make from them. */
#pragma once

#include "base/arena.h"
#include "formula/program.h"
#include "table/reader.h"

typedef struct Reference Reference;

/* Each map is "NAME=FORMULA", whose names are the reader's columns. A mapped column hides one of
 * the same name. The reader stays the caller's, who moves it from row to row. NULL on failure. */
Reference *reference_create(Arena *arena, Reader *reader, const char *const *maps, int map_count,
                            Error *error);

/* Numbers that the maps may read by name. A column of the file hides one of the same name. */
typedef struct {
    const char *const *names;
    const double *values;
    int count;
} MapParameters;

Reference *reference_create_with(Arena *arena, Reader *reader, const char *const *maps,
                                 int map_count, MapParameters parameters, Error *error);

/* How a column that reads parameters can be worked out again for other values of them. */
typedef struct {
    const Program *program; /* Of all the parameters, and then the cells. NULL if it reads none. */
    const double *cells;    /* Those of the row whose value was last asked for. */
    int cell_count;
} MapFormula;

MapFormula reference_formula(const Reference *reference, int column);

/* Finds the column that `text` names, or else adds one with `text` as its formula. */
bool reference_choose(Reference *reference, const char *text, int *column, Error *error);

/* Whether the current row has a gap in the column, or in one that its formula reads. */
bool reference_is_gap(const Reference *reference, int column);

Reader *reference_reader(const Reference *reference);

typedef enum {
    REFERENCE_OWN,    /* A column of the file. */
    REFERENCE_SOURCE, /* A column of the file that a map reads. */
    REFERENCE_HIDDEN, /* Any other that has no name, or whose name a map took. */
    REFERENCE_MAPPED,
} ReferenceKind;

int reference_column_count(const Reference *reference);
const char *reference_column_name(const Reference *reference, int column);
ReferenceKind reference_column_kind(const Reference *reference, int column);

/* For a list of columns: its name, or its number if it has none. */
const char *reference_column_label(const Reference *reference, int column);

/* Says that the "speed" on this line is below zero, which trajsim's never is. Returns false. */
bool reference_refuse_signed_speed(const Reference *reference, int64_t line, Error *error);

/* These are as in reader.h. A mapped cell is empty when a field that its formula reads is. */
bool reference_find(const Reference *reference, const char *name, int *column, Error *error);
bool reference_require(const Reference *reference, const char *name, int *column, Error *error);
bool reference_cell(const Reference *reference, int column, Cell *cell, Error *error);
bool reference_number(const Reference *reference, int column, double *value, Error *error);
const char *reference_text(const Reference *reference, int column); /* "" for a mapped column. */
