/* The scenarios that `check` was given, and where their golden files belong. */
#pragma once

#include "base/names.h"
#include "cli/arguments.h"

typedef struct {
    const char *path;
    const char *golden; /* NULL without a golden folder. */
} SuiteEntry;

typedef struct {
    LIST(SuiteEntry) entries;
    Names tables;     /* All that they read, even those that cannot be loaded. */
    TextList orphans; /* Among the folders' golden files, those that no scenario owns or reads. */
} Suite;

/* Takes the operands in order, and for a folder, the .json files that folder_list() finds, apart
 * from schemas. `golden_folder` may be NULL. `updates` says that its files will be replaced. */
bool suite_gather(const Arguments *arguments, const char *golden_folder, bool updates, Suite *suite,
                  Error *error);
