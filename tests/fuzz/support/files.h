/* The only files that a fuzz target reads: its input's own bytes, in a folder of its own. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Writes the file, in place of the last, and gives its path. A motor's ends in ".eng". */
const char *files_write(const char *bytes, size_t size, bool is_motor);

/* A path in the folder at which there is no file. */
const char *files_missing(void);
