/* The scenarios that `check` was given, and where their golden files belong. */
#pragma once

#include "cli/command.h"

typedef struct {
    const char *path;
    const char *golden; /* NULL without a golden folder. */
} SuiteEntry;

typedef LIST(SuiteEntry) Suite;

/* Takes the operands in order, and each folder's .json files at any depth, sorted by name. Hidden
 * files and folders inside it are left out. `golden_folder` may be NULL. */
bool suite_gather(const Arguments *arguments, const char *golden_folder, Suite *suite,
                  Error *error);
