/* A golden file is what `run` writes for a scenario. */
#pragma once

#include "verify/verdict.h"

/* Adds `diff`'s report if the trajectory differs from the file at `path`, and a line if there is
 * no such file. Returns false if the file cannot be read, or the simulation fails. */
bool golden_check(const Model *model, const char *path, int thread_count, Verdict *verdict,
                  Error *error);
