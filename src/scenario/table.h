/* One entry of `tables`. */
#pragma once

#include "scenario/reader.h"

/* NULL on failure. */
const Curve *read_table(Reader *reader, Value *table);
