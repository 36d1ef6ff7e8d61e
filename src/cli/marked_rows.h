/* The rows of `run --by`: one where each body first has each value of a column. */
#pragma once

#include "scenario/scenario.h"
#include "sim/csv.h"

/* What is known of one body. Each is NULL until it is needed. */
typedef struct {
    bool *has_had; /* By mark. */
    double *last;  /* Its last row: the values, and then the time. */
} Passage;

typedef LIST(Passage) Passages;

typedef struct {
    Arena *arena;
    const Model *model;
    const CsvFormat *format;
    Marks marks;
    Columns columns;  /* To simulate with: those that are written, and some that find the marks. */
    Passages *groups; /* By group, and then by index. */
    double *values;
    const double **pointers; /* To each of those. */
    Buffer text;             /* The rows that are yet to be written. */
} MarkedRows;

/* Takes COLUMN=FROM:TO:STEP or COLUMN=A,B,C. */
bool marked_rows_read_option(Arena *arena, const char *text, const char **marked, Marks *marks,
                             Error *error);

MarkedRows marked_rows_start(Arena *arena, const Model *model, const CsvFormat *format, Marks marks,
                             Columns written);

/* Under `accurate`: takes the row of an event without a name. */
bool marked_rows_take_meeting(MarkedRows *rows, const Row *row, Error *error);

/* Under a plain integrator it needs every row, and draws straight lines between them. Under
 * `accurate` it needs only those of bodies that end as they start. */
bool marked_rows_take_row(MarkedRows *rows, const Row *row, Error *error);
