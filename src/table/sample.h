/* The shapes of a file's first rows, as one delimiter splits them. */
#pragma once

#include "base/arena.h"
#include "table/rows.h"

typedef struct {
    RowStart start;
    int width;  /* All its fields. */
    int extent; /* Those up to the last that is not empty. */
    int filled, numbers, units, width_of_numbers;
    uint64_t number_bits, word_bits; /* Which of the first 64 fields are numbers, and words. */
    bool starts_with_number, starts_empty;
    bool is_marked;       /* It may be a comment. */
    bool has_bare_marker; /* Its first field is only the "#" or ";". */
    char decimal_mark;
} Shape;

typedef struct {
    Shape *rows; /* Without the comments. An empty shape follows the last. */
    LIST(Shape) comments;
    int count;
    char delimiter;
    int table_rows, numbers,
        words; /* The rows of several fields with a number, and those fields. */
} Sample;

Shape shape_of(const TextRows *rows);

Sample sample_split(Arena *arena, const char *text, size_t size, char delimiter);
