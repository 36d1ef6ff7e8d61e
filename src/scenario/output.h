/* `output`, and the options that choose columns and bodies. */
#pragma once

#include "scenario/reader.h"

void read_output(Reader *reader);

/* A known column, or a variable as one. Call it after read_output(). */
Column find_column(Reader *reader, const Value *place, const char *name);
