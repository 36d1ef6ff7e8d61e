/* `parameters` and `tables`, and the options that set and vary parameters. */
#pragma once

#include "scenario/reader.h"

void read_parameters_and_tables(Reader *reader);
