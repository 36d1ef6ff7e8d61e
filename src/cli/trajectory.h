/* Simulating a model into CSV files. */
#pragma once

#include "sim/simulation.h"

typedef struct {
    const char *rows_path;   /* NULL for standard output. */
    const char *events_path; /* NULL for none. */
    int digits;              /* 0 for all. */
} TrajectoryFiles;

/* Shows warnings and progress. The files are replaced only if it succeeds. */
bool trajectory_write(const Model *model, const SimulationOptions *options, TrajectoryFiles files,
                      Error *error);
