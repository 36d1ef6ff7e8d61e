/* The help topics that are neither a command nor a key. */
#pragma once

#include "cli/page.h"

typedef struct {
    const char *name, *summary;
    void (*write)(Page *page);
    bool is_in_manual; /* The others repeat a part of `keys`. */
} Guide;

/* Ends with a zeroed row. */
extern const Guide guides[];
