/* A sweep's results as CSV: a line for each body's last row, or a summary of each grid point. */
#pragma once

#include "sim/csv.h"
#include "study/grid.h"

typedef struct {
    const Model *model;
    const Grid *grid;
    Columns columns; /* Those of the model's that the table has a use for. */
    const CsvFormat *format;
    bool is_summary;
    const char *sought_event;

    /* The grid point that is being summarised. */
    Buffer *samples; /* For each column, its doubles. */
    int64_t count, missed_count, failed_count;
} SweepTable;

/* Appends the header. Fails when two of its columns would have one name. */
bool sweep_table_start(SweepTable *table, Arena *arena, int digits, Buffer *text, Error *error);

/* Appends a line for each row. They are all of the run `number`. Any thread may call it. */
void sweep_table_write_run(const SweepTable *table, int64_t number, Run run, const Row *rows,
                           int row_count, Buffer *text);

void sweep_table_gather(SweepTable *table, const Row *row);

/* Appends the line for what was gathered, and starts afresh. */
void sweep_table_write_summary(SweepTable *table, Run run, Buffer *text);

void sweep_table_free(SweepTable *table);
