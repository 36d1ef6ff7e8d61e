/* A scenario's error, estimated by running it again with finer steps. */
#pragma once

#include "scenario/scenario.h"
#include "verify/recording.h"

enum { LEAST_LEVELS = 3, DEFAULT_LEVELS = 4, MOST_LEVELS = 12 };

typedef struct {
    double dt;
    double errors[QUANTITIES]; /* The largest, over the rows of the scenario's own grid. */
} Level;

typedef struct {
    const Integrator *integrator;
    Level levels[MOST_LEVELS]; /* The scenario's own dt is first. */
    int level_count;
    double order; /* In position. NaN if the runs agree too well to show one, or for `accurate`. */
    double duration, extent; /* The extent is the largest coordinate. */
    double rounding;         /* The error in position that rounding alone could explain. */
    double tolerance;        /* The scenario's. */
    double worst_time;       /* Of the first level's largest error in position. */
    Buffer worst_body;
    int64_t unpaired; /* As in Separation, between the first run and the last. */
    Error warning;    /* From the scenario's own dt, if its message is not empty. */
} Convergence;

/* Free `worst_body` whether or not this succeeds. */
bool convergence_measure(Convergence *convergence, const Source *source, LoadOptions options,
                         int level_count, int thread_count, Error *error);
