/* Paths, and the files under a folder. */
#pragma once

#include "cli/arguments.h"

/* Either may be "". */
const char *folder_join(Arena *arena, const char *folder, const char *name);

bool folder_exists(const char *path);

/* One spelling for each file that exists: absolute, and free of links. Others stay as they are. */
const char *folder_resolve(Arena *arena, const char *path);

/* Adds the files that have this ending, in either case, at any depth and sorted by name. Their
 * paths start from `folder`. Hidden files and folders are left out. Fails if any folder cannot be
 * listed, after adding all that the others hold. */
bool folder_list(Arena *arena, const char *folder, const char *ending, TextList *files,
                 Error *error);

/* Creates the folders that lead to the file at `path`. */
bool folder_create_for(Arena *arena, const char *path, Error *error);
