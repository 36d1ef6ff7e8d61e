/* Finds the value of a model's one varied parameter that meets a goal. */
#pragma once

#include "study/grid.h"
#include "study/trials.h"

typedef enum { GOAL_TARGET, GOAL_MAXIMUM, GOAL_MINIMUM } Goal;

typedef struct {
    Trials trials; /* Its parcel capacity is filled in here. */
    /* Optional: a sample of a fit's points, and its model. The search runs on these, and only the
     * last few trials on all the points. */
    const Measurements *sample;
    const Model *sample_model;
    TrialProgress progress;
    GridInterval interval;
    Goal goal;
    double target;
} Problem;

typedef struct {
    const char *refusal; /* Why there is no solution, or NULL. */
    double parameter, measure;
    const char *measure_name;
    const char *column_residuals; /* Of a fit, as "x 0.036, z 0.005"; otherwise NULL. */
    LIST(const char *) warnings;
} Solution;

/* Having no solution is not a failure. It fails on bad input, or when every trial's run does. */
bool solve_problem(Arena *arena, Problem problem, Solution *solution, Error *error);
