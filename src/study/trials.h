/* Tries values of a model's one varied parameter, and measures one body in each run. */
#pragma once

#include "study/measurements.h"

typedef struct {
    const Model *model;
    /* With these, the measure is the residual. Without, it is the model's first column, on the
     * body's last row. */
    const Measurements *measurements;
    int thread_count;
    int parcel_capacity; /* See parcel.h. */
} Trials;

typedef struct {
    double parameter;
    double *fitted; /* Optional: room for a fit's values, laid out as the measured ones. */
    double measure; /* NaN when there is none. */
    Error cause;    /* Why there is none. Its kind is ERROR_NONE if the run itself was sound. */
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

/* Takes zeroed trials that have their parameter, and fills in the rest. */
void trials_run(const Trials *trials, Trial *list, int count, TrialProgress progress);
