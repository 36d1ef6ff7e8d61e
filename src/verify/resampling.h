/* Compares EXPECTED's rows with ACTUAL interpolated at their values of one column, body by body. */
#pragma once

#include "verify/tally.h"

bool resampling_compare(Tally *tally, Error *error);
