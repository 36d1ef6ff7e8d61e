/* Files without a name. They vanish when they are closed, however the program ends. */
#pragma once

#include "base/error.h"

#include <stdio.h>
#include <sys/types.h>

/* An empty file in $TMPDIR, or else in /tmp, to write and read back. Returns NULL on failure. */
FILE *scratch_open(Error *error);

/* A descriptor of a new file in `folder` that has never had a name. Returns -1 on failure, and
 * wherever the system or the file system has no such files. */
int scratch_create_nameless(const char *folder, mode_t mode);
