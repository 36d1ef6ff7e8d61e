/* `parameters` and `tables`, and the options that set and vary parameters. */
#pragma once

#include "scenario/reader.h"

void read_parameters_and_tables(Reader *reader);

/* The parameters as the file gives them, before --set and --vary, in the first draw. */
Scope parameters_as_written(Reader *reader);
