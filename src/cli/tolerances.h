/* The options that say when two CSV files count as the same. */
#pragma once

#include "cli/command.h"
#include "verify/diff.h"

/* --abs, --rel and --tolerance. */
extern const Option tolerance_options[];

/* Sets the tolerances of `chosen`, and leaves the rest of it alone. */
bool tolerances_read(const Arguments *arguments, DiffOptions *chosen, Error *error);
