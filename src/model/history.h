/* What is kept of a body's past, for the output alone. It lives in fields after all those that the
 * physics reads. */
#pragma once

#include "formula/program.h"

typedef enum { RECORD_HIGHEST, RECORD_LOWEST, RECORD_INTEGRAL, RECORD_MARKS } RecordKind;

/* A record's fields, counted from its first. */
enum {
    RECORD_VALUE,               /* For marks: the number of the one that the body is at, from 1. */
    RECORD_SCALE,               /* Under `accurate`: the greatest size that the formula has had. */
    RECORD_LAST = RECORD_SCALE, /* Under a plain integrator: its value on the last row, */
    RECORD_TIME,                /* and that row's time. */
    RECORD_FIELD_COUNT,
};

/* One formula that is followed through a body's life. It may read the records before it. */
typedef struct {
    RecordKind kind;
    int field;
    Node formula;
    Node value; /* What a column reads. */

    const Program *update; /* The formula, and then `value`. */
    /* The rest are for `accurate`. Their switches are inputs, from the model's `field_count` on. */
    const Program *live;           /* The formula, then each switch's piece and margin. */
    const Program *sizes, *bounds; /* Of the formula and the margins. `bounds` may be NULL. */
    int switch_count;
} Record;

typedef struct {
    LIST(Record) records;
    int first_field, end_field;

    Node marked, mark_number; /* See LoadOptions.marked. */
} Histories;

/* Values of the marked column, finite and in rising order. */
typedef struct {
    const double *values;
    int count;
} Marks;

/* How many of the marks are less than `value`. */
static inline int marks_below(Marks marks, double value)
{
    int low = 0, end = marks.count;
    while (low < end) {
        int middle = low + (end - low) / 2;
        if (marks.values[middle] < value)
            low = middle + 1;
        else
            end = middle;
    }
    return low;
}
