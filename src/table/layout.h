/* Works out, from the start of a user's CSV, how it is laid out. */
#pragma once

#include "table/rows.h"

typedef struct {
    char delimiter;
    char decimal_mark;       /* 0 when no number shows it beyond doubt. */
    RowStart header;         /* Its line is 0 when there is none. */
    int width_of_numbers;    /* The fields up to the last that is a number in some row. */
    int title_count;         /* The rows above the header that are not blank. */
    int64_t words_line;      /* Of the words directly above the numbers: the header, or data. */
    int64_t stray_data_line; /* Of a row above the header that is shaped like the data, or 0. */
} Layout;

/* `text` is NUL-terminated, and has no byte-order mark. With `needs_numbers`, a row that has none
 * cannot be data. */
Layout layout_detect(const char *text, size_t size, bool needs_numbers);
