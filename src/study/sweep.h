/* Runs a grid, or a part of one, and streams its CSV. The bytes of a run's lines depend on neither
 * the threads nor the part. */
#pragma once

#include "study/sweep_table.h"

typedef struct {
    Grid grid; /* Its axes are the model's varied parameters. */
    /* Parts are consecutive runs or, for summaries, consecutive grid points. The first is 0. */
    int64_t part, part_count;
    SweepLayout layout;
    int thread_count;
} SweepOptions;

/* No two of these are called at once. */
typedef struct {
    void *context;
    bool (*write)(void *context, const char *bytes, size_t size, Error *error);
    void (*failure)(void *context, const Error *error); /* For each run that fails, in order. */
    void (*warning)(void *context, const char *text);
    void (*progress)(void *context, double share_done);
} SweepSink;

/* A run that fails has no lines, and does not make this fail. */
bool sweep_run(const Model *model, const SweepOptions *options, const SweepSink *sink,
               Error *error);

Run sweep_run_at(Arena *arena, const Grid *grid, int64_t number);
