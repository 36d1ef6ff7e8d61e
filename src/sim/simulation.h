/* Runs a model, and hands its rows and events to a sink. Nothing that the sink receives depends
 * on the number of threads. */
#pragma once

#include "model/plan.h"
#include "sim/sink.h"

typedef struct {
    /* NULL for one run with nothing varied. Only one if the model's plan varies. */
    const Run *runs;
    int run_count;
    Columns columns;        /* Any nodes of the model's graph will do. */
    bool allows_non_finite; /* Otherwise such a value in a row is a failure. */
    int64_t every;          /* 0 for the scenario's own. Each body's last row comes regardless. */
    bool only_last_rows;
    double needed_until;    /* If positive, the run may end soon after this time. */
    double least_tolerance; /* Loosens a finer tolerance, for a quick, rough run. */
    bool is_expendable;     /* It fails soon if it is very slow. */
    int thread_count;
    int64_t *evaluations; /* Optional: counts the times that a body's forces are summed. */
} SimulationOptions;

/* The error does not name the model. A failure comes after the rows of all earlier steps. */
bool simulation_run(const Model *model, const SimulationOptions *options, const Sink *sink,
                    Error *error);
