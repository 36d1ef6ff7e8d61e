/* A sweep's results as CSV: a line for each body's last row, or a summary of each grid point. */
#pragma once

#include "sim/csv.h"
#include "study/grid.h"

typedef enum { SWEEP_ROWS, SWEEP_SUMMARIES, SWEEP_SENSITIVITY } SweepKind;

/* What the user asked to see. */
typedef struct {
    SweepKind kind;
    int digits;
    bool has_chosen_columns; /* They were chosen for this sweep, and so are written as they are. */
    const char *ellipse[2];  /* The labels of two columns, or NULL. */
} SweepLayout;

typedef struct {
    const Model *model;
    const Grid *grid;
    Columns columns; /* Those of the model's that the table has a use for. */
    const CsvFormat *format;
    SweepLayout layout;
    int ellipse_columns[2];
    bool adds_body; /* Before the columns, which lack it. */
    const char *sought_event;

    /* The grid point that is being summarised. */
    Buffer *samples; /* For each column, its doubles. */
    int64_t count, missed_count, failed_count;
} SweepTable;

/* Appends the header of rows or summaries. Fails when two of its columns would have one name. */
bool sweep_table_start(SweepTable *table, Arena *arena, Buffer *text, Error *error);

/* Appends a line for each row. They are all of the run `number`. Any thread may call it. */
void sweep_table_write_run(const SweepTable *table, int64_t number, Run run, const Row *rows,
                           int row_count, Buffer *text);

/* A number that does not exist is an empty field. */
void sweep_table_put_numbers(const SweepTable *table, const double *values, int count,
                             Buffer *text);

/* Whether a body ended without reaching the event that the sweep seeks. */
bool sweep_table_is_miss(const SweepTable *table, const Row *row);

void sweep_table_gather(SweepTable *table, const Row *row);

/* Appends the line for what was gathered, and starts afresh. */
void sweep_table_write_summary(SweepTable *table, Run run, Buffer *text);

void sweep_table_free(SweepTable *table);
