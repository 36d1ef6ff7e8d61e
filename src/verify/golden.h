/* A golden file is what `run` writes for a scenario. */
#pragma once

#include "verify/diff.h"
#include "verify/verdict.h"

typedef enum { TOLERANCE_UNTRIED, TOLERANCE_UNUSED, TOLERANCE_USED } ToleranceUse;

typedef struct {
    DiffOptions options; /* Only its tolerances count. */
    ToleranceUse *uses;  /* For each column's own: whether any run so far has had that column. */
} GoldenTolerances;

/* Adds `diff`'s report if the trajectory differs from the file at `path`, and a line if there is
 * no such file. Returns false if the file cannot be read, or the simulation fails. */
bool golden_check(const Model *model, const char *path, const GoldenTolerances *tolerances,
                  int thread_count, Verdict *verdict, Error *error);
