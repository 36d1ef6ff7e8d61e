/* CSV text split into rows of fields by libcsv, one row a call. It knows nothing of headers. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <csv.h>
#include <stdint.h>
#include <stdio.h>

typedef enum { READ_ROW, READ_END, READ_FAILED } ReadResult;

/* Where a row starts. */
typedef struct {
    size_t offset; /* In the text that the TextRows started from. */
    int64_t line;
} RowStart;

typedef struct {
    const char *text; /* NUL-terminated. */
    size_t size;
    FILE *rest; /* What follows the text, or NULL. */
    RowStart start;
    char delimiter;  /* A space stands for any run of spaces and tabs. */
    bool is_lenient; /* Stray quotes are text, as they may be in a title. */
} RowSource;

/* The characters of a line from `first` to before `end`. */
typedef struct {
    int first, end;
} Stretch;

typedef struct {
    RowStart start; /* Of the current row. */
    int count;      /* Its fields, up to the last that is not empty. */
    bool is_marked; /* It starts with "#" or ";", so it may be a comment. */

    struct csv_parser parser;
    RowSource source;
    RowStart next;
    Buffer chunk, line, fields, offsets, stretches;
    int position; /* In a line that spaces separate. */
    bool is_complete, follows_return, has_ended, has_long_field;
} TextRows;

void rows_start(TextRows *rows, RowSource source);

/* Skips blank rows, and rules of dashes. An error names the line; the caller adds the file. */
ReadResult rows_next(TextRows *rows, Error *error);

/* A field of the current row, without the spaces around it. Past the last it is "". */
static inline const char *rows_field(const TextRows *rows, int index)
{
    const size_t *offsets = (const size_t *)rows->offsets.bytes;
    return index < rows->count ? rows->fields.bytes + offsets[index] : "";
}

/* The fields of the current row, empty ones at its end included. */
static inline int rows_width(const TextRows *rows)
{
    return (int)(rows->offsets.size / sizeof(size_t));
}

/* Where a field lies, when spaces separate them. */
static inline Stretch rows_stretch(const TextRows *rows, int index)
{
    return ((const Stretch *)rows->stretches.bytes)[index];
}

/* Moves each field to its column, which must rise, in a row of `width` that is otherwise empty. */
void rows_spread(TextRows *rows, const int *columns, int width);

void rows_free(TextRows *rows);
