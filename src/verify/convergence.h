/* A scenario's error, estimated by running it again with finer steps, and by a reference run:
 * `accurate` at the finest step, with a tighter tolerance. */
#pragma once

#include "scenario/scenario.h"
#include "verify/recording.h"

enum { LEAST_LEVELS = 3, DEFAULT_LEVELS = 4, MOST_LEVELS = 12 };

typedef struct {
    double dt;
    double errors[QUANTITIES]; /* The largest, over the rows of the scenario's own grid. */
    bool ends_apart; /* A body ends more than a row away from where the reference run ends it. */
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
    int64_t unpaired;     /* As in Separation, between the first run and the reference. */
    int outlier;          /* A level that is far worse than every coarser one, or 0. */
    bool is_unsettled;    /* The finest level finds something of which the others show no sign. */
    bool is_contradicted; /* `accurate` differs by far more than a plain integrator's runs do. */
    Error no_reference;   /* Why `accurate` could not check them, if its message is not empty. */
    Error warning;        /* From the scenario's own dt, if its message is not empty. */
} Convergence;

/* The error in position that `accurate` may make. Its tolerance is for one step of many. */
static inline double convergence_tolerated(double tolerance, double extent)
{
    return 100 * (1e-12 + tolerance * extent);
}

/* Free `worst_body` whether or not this succeeds. */
bool convergence_measure(Convergence *convergence, const Source *source, LoadOptions options,
                         int level_count, int thread_count, Error *error);

/* Appends the study in words, as whole lines. `goal` is the error in position for which a dt is
 * sought. */
void convergence_report_write(const Convergence *convergence, double goal, Buffer *report);
