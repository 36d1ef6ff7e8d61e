/* The rows of a diff, the two ways of matching them, and what their comparison has found. */
#pragma once

#include "verify/comparison.h"

/* Which row is meant. */
typedef struct {
    int64_t line;
    double step, time, by; /* NaN where the file has none. */
    const char *body;      /* NULL where it has none. */
} Place;

/* A copy of some text, cut to the length that a report shows. */
typedef struct {
    char text[80];
} Excerpt;

typedef struct {
    Place place; /* Its body is in the excerpt. */
    Excerpt body;
} KeptPlace;

typedef struct {
    KeptPlace where;
    const Compared *column;
    double numbers[SIDES];
    Excerpt texts[SIDES];
    bool is_text[SIDES];
    double difference; /* Infinite where no tolerance would help. */
    double excess;     /* The difference over the allowance. */
} Finding;

typedef struct {
    int64_t failures;
    double largest;   /* Of the finite differences, failed or not. */
    Tolerance needed; /* Each would pass the column, if the other stayed as it is. */
} ColumnTally;

typedef struct {
    int64_t count;
    KeptPlace first;
} UnpairedRows;

/* Its size does not depend on the number of rows. */
typedef struct {
    const Comparison *comparison;
    int64_t rows, values, failures;
    int64_t blanks; /* Those of the values that are empty fields of EXPECTED. */
    int64_t gaps;   /* Empty fields of EXPECTED that were passed over. */
    Finding first, worst;
    ColumnTally *columns;         /* As `comparison->compared`. */
    UnpairedRows unpaired[SIDES]; /* By the file that has them. */
} Tally;

Tally tally_create(const Comparison *comparison);

/* Compares one cell of each file for each compared column. `place` is EXPECTED's. */
void tally_row(Tally *tally, const Place *place, const Cell *expected, const Cell *actual);

/* Counts a row of `side` that has no partner. */
void tally_unpaired(Tally *tally, Side side, const Place *place);

bool tally_passed(const Tally *tally);

/* A row as a comparison sees it. */
typedef struct Record {
    struct Record *next;
    Place place;
    Cell cells[]; /* One for each compared column. */
} Record;

/* Room for record_read(). */
Record *record_create(const Comparison *comparison);

/* Reads the next row of one file. The record's texts last until that file's next row. */
ReadResult record_read(const Comparison *comparison, Side side, Record *record, Error *error);

/* Rows that wait for their partners. A zeroed queue is empty. */
typedef struct {
    Record *first, *last;
} RecordQueue;

/* Appends a copy that has its own texts. */
void record_push(RecordQueue *queue, const Comparison *comparison, const Record *record);

/* Frees the first record. */
void record_pop(RecordQueue *queue);

/* Pairs the rows of two files by step and body, where both have them, and otherwise in order. */
bool pairing_compare(Tally *tally, Error *error);

/* Compares EXPECTED's rows with ACTUAL interpolated at their values of one column, body by body. */
bool resampling_compare(Tally *tally, Error *error);
