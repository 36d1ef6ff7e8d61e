/* Works out, from the start of a user's CSV, how it is laid out. */
#pragma once

#include "table/rows.h"

typedef enum {
    HEADER_UNCLEAR, /* No row is sure to be either the names or the first of the data. */
    HEADER_PLAIN,
    HEADER_COMMENTED,
    HEADER_NONE,
} HeaderKind;

typedef struct {
    char delimiter;
    char decimal_mark; /* 0 when no number shows it beyond doubt. */
    HeaderKind kind;
    RowStart header;         /* With none, where the data starts. */
    RowStart names_comment;  /* Of a comment as wide as a header of units. Else its line is 0. */
    int width;               /* Of the data. */
    int width_of_numbers;    /* The fields up to the last that is a number in some row. */
    bool starts_with_text;   /* The first column has words, so a row may start with "#". */
    int title_count;         /* The rows above the header that are not blank, or comments. */
    int64_t units_line;      /* Of a row of units under the header, or 0. */
    int64_t words_line;      /* Of the words directly above the numbers: the header, or data. */
    int64_t stray_data_line; /* Of a row above the header that is shaped like the data, or 0. */
} Layout;

/* `text` is NUL-terminated, and has no byte-order mark. With `needs_numbers`, a row that has none
 * cannot be data. */
Layout layout_detect(const char *text, size_t size, bool needs_numbers);

/* Of a RASP motor: a line that describes it, and then two columns. */
Layout layout_of_motor(const char *text, size_t size);

/* Whether the current row is a comment. One that fits as data is not. */
bool layout_is_comment(const Layout *layout, const TextRows *rows);
