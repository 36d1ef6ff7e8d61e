/* Reads a user's CSV row by row, in constant memory, however it was saved: docs/csv-input.md
 * lists the forms. Every error names the file and, where it has one, the line and column. */
#pragma once

#include "base/error.h"
#include "table/rows.h"

typedef struct Reader Reader;

enum { NO_COLUMN = -1 };

typedef enum {
    FOR_COMPARING, /* A row of units and NaN are taken as they stand. */
    FOR_DRAWING,   /* A row of units is skipped, and NaN is a gap. */
    /* That, where every row needs a number. No row of words can then be data, so a title may be as
     * wide as the header. */
    FOR_NUMBERS,
} ReaderPurpose;

/* Reads as far as the header. `path` "-" is standard input. Returns NULL on failure. */
Reader *reader_open(const char *path, ReaderPurpose purpose, Error *error);

/* The same for a stream, which stays the caller's. For text, use fmemopen(). */
Reader *reader_open_stream(FILE *stream, const char *name, ReaderPurpose purpose, Error *error);

/* Takes NULL too. */
void reader_close(Reader *reader);

const char *reader_name(const Reader *reader);
bool reader_has_header(const Reader *reader);
int64_t reader_header_line(const Reader *reader);
int reader_column_count(const Reader *reader);

/* Says which rows were skipped as titles, or is NULL. It lasts as long as the reader. */
const char *reader_titles_note(Reader *reader);

/* As the header spells it. A column may have no name. */
const char *reader_column_name(const Reader *reader, int column);

/* Sets `column` to the one spelled as `name`, or else to the one that differs only in letter
 * case, spaces and punctuation, or else to NO_COLUMN. Fails when two fit equally. */
bool reader_find(Reader *reader, const char *name, int *column, Error *error);

/* As reader_find(), but a missing column is an error. */
bool reader_require(Reader *reader, const char *name, int *column, Error *error);

/* Moves to the next row that is neither blank nor a comment. */
ReadResult reader_next(Reader *reader, Error *error);

/* The line on which the current row starts. */
int64_t reader_line(const Reader *reader);

/* A field of the current row, trimmed. It lasts until the next row. */
const char *reader_text(const Reader *reader, int column);

typedef struct {
    double number;    /* May be infinite or NaN. */
    const char *text; /* NULL for a number, and "" for a gap. */
} Cell;

/* Fails only on a number whose decimal mark is in doubt. */
bool reader_cell(Reader *reader, int column, Cell *cell, Error *error);

/* Fails on anything but a finite number. */
bool reader_number(Reader *reader, int column, double *value, Error *error);
