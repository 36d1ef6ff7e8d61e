/* Works out, from the start of a user's CSV, how it is laid out. */
#pragma once

#include "table/rows.h"

typedef struct {
    char delimiter;
    char decimal_mark;    /* 0 when no number shows it beyond doubt. */
    RowStart header;      /* Its line is 0 when there is none. */
    int width_of_numbers; /* The fields up to the last that is a number in some row. */
} Layout;

/* `sample` is NUL-terminated, and has no byte-order mark. */
Layout layout_detect(const char *sample, size_t size);
