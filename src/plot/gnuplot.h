/* Running the gnuplot program, with no shell in between. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdio.h>

/* Runs a script from the start of its file, and appends what gnuplot prints to `output`. */
bool gnuplot_run(FILE *script, Buffer *output, Error *error);
