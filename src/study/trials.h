/* Tries values of a model's varied parameters, and measures one body in each run. */
#pragma once

#include "study/least_squares.h"
#include "study/measurements.h"

typedef struct {
    const Model *model;
    /* With these, a trial's values are the residuals of the first `point_count` points, laid out
     * as by fit_finish(). Without, they are the model's columns on the body's last row. */
    const Measurements *measurements;
    int point_count;
    bool runs_to_end;       /* Also when the last of those points has been passed. */
    double least_tolerance; /* See SimulationOptions. */
    bool is_expendable;     /* Likewise. */
    int thread_count;
    int parcel_capacity; /* See parcel.h. */
} Trials;

typedef struct {
    double parameters[MOST_UNKNOWNS];
    double *values; /* The caller's room. The first is NaN when there are none. */
    Error cause;    /* Why there are none. Its kind is ERROR_NONE if the run itself was sound. */
    bool has_many_bodies;
    int unreached_count; /* Measured points that the body never passed. */
    bool is_ambiguous;   /* See fit_is_ambiguous(). */
    bool ran_out_of_time;
    double end_time;
    Error warning; /* Or an empty message. */
} Trial;

typedef struct {
    void *context;
    void (*report)(void *context, double share_done); /* Only on the caller's thread. */
} TrialProgress;

int trials_value_count(const Trials *trials);

/* Takes zeroed trials that have their parameters and their room, and fills in the rest. */
void trials_run(const Trials *trials, Trial *list, int count, TrialProgress progress);
