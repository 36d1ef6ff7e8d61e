/* Finds the values of a model's varied parameters that meet a goal. */
#pragma once

#include "study/grid.h"
#include "study/trials.h"

typedef enum { GOAL_TARGET, GOAL_MAXIMUM, GOAL_MINIMUM, GOAL_FIT } Goal;

/* For targets, the model's columns are the ones to set, and then the value that each should have.
 * There are as many targets as parameters. An optimum has one column and one parameter. */
typedef struct {
    Trials trials; /* Its point count and parcel capacity are filled in here. */
    TrialProgress progress;
    GridInterval intervals[MOST_UNKNOWNS];
    int count; /* Of parameters. */
    Goal goal;
} Problem;

typedef struct {
    const char *refusal; /* Why there is no solution, or NULL. */
    double parameters[MOST_UNKNOWNS];
    double measures[MOST_UNKNOWNS]; /* The goal's columns, or a fit's residual. */
    double errors[MOST_UNKNOWNS];   /* A fit's standard errors, or NaN. */
    const char *column_residuals;   /* Of a fit, as "x 0.036, z 0.005"; otherwise NULL. */
    LIST(const char *) warnings;
} Solution;

/* Having no solution is not a failure. It fails on bad input, or when every trial's run does. */
bool solve_problem(Arena *arena, Problem problem, Solution *solution, Error *error);
