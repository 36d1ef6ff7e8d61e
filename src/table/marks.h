/* The decimal mark of a file. "1,250" and "1.250" each have two readings, so they must follow the
 * rest of it. */
#pragma once

#include "table/rows.h"

typedef struct {
    char delimiter;
    char mark;             /* 0 until a number shows it. */
    int64_t doubtful_line; /* Of the first number such as "1.250" between semicolons, or 0. */
    char doubtful[16];
} Marks;

/* For a number that is being read, which has `mark`. */
bool marks_check(Marks *marks, const char *text, char mark, int64_t line, Error *error);

/* Learns from each row, and fails once a number that was taken on trust cannot be. */
bool marks_follow(Marks *marks, const TextRows *rows, bool has_ended, Error *error);
