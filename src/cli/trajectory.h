/* Simulating a model into CSV files. */
#pragma once

#include "cli/command.h"
#include "sim/simulation.h"

typedef struct {
    const char *rows_path;   /* NULL for standard output. */
    const char *events_path; /* NULL for none. */
    int digits;              /* 0 for all. */
} TrajectoryFiles;

/* -o, --columns, --body, --every, --final and --digits. */
extern const Option trajectory_options[];

/* Reads --digits, which is 0 when it was not given. */
bool trajectory_read_digits(const Arguments *arguments, int *digits, Error *error);

/* Reads the options that do not affect loading, and --threads and --events. */
bool trajectory_read_options(const Arguments *arguments, SimulationOptions *options,
                             TrajectoryFiles *files, Error *error);

/* Shows warnings and progress. The files are replaced only if it succeeds. */
bool trajectory_write(const Model *model, const SimulationOptions *options, TrajectoryFiles files,
                      Error *error);
