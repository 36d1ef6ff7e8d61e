/* Closes in on a least-squares minimum from a good guess, in about eight evaluations. */
#pragma once

#include "study/search.h"

/* Each y is a root mean square. The outcome is SEARCH_FOUND or SEARCH_AT_BOUND, or else
 * SEARCH_NO_VALUES as soon as it meets a point without a value. */
SearchResult polish_minimum(const Search *search, double guess);
