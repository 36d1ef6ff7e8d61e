/* Pairs the rows of two files by step and body, where both have them, and otherwise in order. */
#pragma once

#include "verify/tally.h"

bool pairing_compare(Tally *tally, Error *error);
