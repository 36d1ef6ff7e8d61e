/* Files that are written beside their target, and vanish unless they take its place. Where the
 * system allows, they have no name until then, so that not even SIGKILL leaves one behind. */
#pragma once

#include <stdbool.h>

typedef struct Temporary Temporary;

/* Creates a file in the folder of `target`, an absolute path, and opens it for writing.
 * Returns NULL and sets errno on failure. */
Temporary *temporary_create(const char *target, int *descriptor);

/* Renames the file to `target` and releases it. On failure, sets errno and does neither. */
bool temporary_keep(Temporary *temporary, const char *target);

/* Removes the file and releases it. */
void temporary_remove(Temporary *temporary);

/* For a process that is about to end: removes its own files. Safe in a signal handler. */
void temporary_remove_all(void);

/* From now on, a signal that ends the program removes the files first. An interruption says so,
 * and a closed pipe is silent. A limit on file size becomes an ordinary write error. */
void temporary_handle_signals(void);
