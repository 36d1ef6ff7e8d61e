/* Finds a root or a minimum of a function of one variable, which may jump and may have no value in
 * places. Both start from a scan of the whole interval, so they need no bracket and no guess. */
#pragma once

#include "base/bracket.h"

typedef struct {
    void *context;
    /* Fills in each y. Several points at once may be cheaper than one at a time. */
    void (*evaluate)(void *context, SearchPoint *points, int count);
    double low, high;
} Search;

typedef enum {
    SEARCH_FOUND,
    SEARCH_NO_VALUES,
    SEARCH_NOT_REACHED, /* `best` is the nearest miss. */
    SEARCH_JUMPS,       /* Across the target, from `best` to `other`. */
    SEARCH_FLAT,
    SEARCH_POLE, /* The function falls without bound next to `best`. */
    SEARCH_AT_BOUND,
    SEARCH_AT_EDGE, /* The function has no value at `other`, just beyond `best`. */
} SearchOutcome;

typedef struct {
    SearchOutcome outcome;
    SearchPoint best, other;
    bool has_second_root; /* It is `other`. */
} SearchResult;

/* The lowest x at which y is the target. */
SearchResult search_root(const Search *search, double target);

SearchResult search_minimum(const Search *search);
