/* A golden folder mirrors a folder of scenarios, its root: ROOT/a/b.json has GOLDEN/a/b.csv.
 * Nothing records which folder that is, so it is told from the golden files that are there. */
#pragma once

#include "base/names.h"
#include "cli/arguments.h"

typedef struct {
    Arena *arena;
    const char *folder;
    TextList files;   /* The .csv files in it, by their paths from there. */
    Error unlisted;   /* Why some may be missing from that list, if its message is not empty. */
    Names root_paths; /* The folders that have been tried as its root. */
    LIST(struct Root *) roots;
} Mirror;

/* The folder need not exist yet. */
Mirror mirror_open(Arena *arena, const char *folder);

/* The path from the root to a scenario, or to a folder of them. Returns NULL if `updates`, and the
 * golden file that this would replace is just as likely to be another scenario's. */
const char *mirror_place(Mirror *mirror, const char *path, bool updates, Error *error);

/* The golden file of the scenario at that place, by its path from the golden folder. */
const char *mirror_golden_name(const Mirror *mirror, const char *place);

/* Whether the path `file` leads through the folder `place`, as all do through "". */
bool mirror_is_under(const char *file, const char *place);
