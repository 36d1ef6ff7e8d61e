/* What a comparison has found so far. Its size does not depend on the number of rows. */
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
