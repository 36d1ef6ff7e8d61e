/* What the three ways of solving share. */
#pragma once

#include "study/solve.h"
#include "study/valleys.h"

typedef struct {
    Arena *arena;
    Problem problem;
    Solution *solution;
    double noise; /* The share of a result that may be the simulation's error. */
    bool has_many_bodies;
    int trial_count, batch_size;
    int scanned_count, gap_count; /* In the first batch with gaps: all trials, and those. */
    Trial gap;                    /* One of them, if possible one whose run was sound. */
} Solver;

/* solver.c */

/* `parameters` has a row of MOST_UNKNOWNS for each trial, and `values` gets one of
 * trials_value_count(). */
void solver_evaluate(Solver *solver, const double *parameters, int count, double *values);

/* One trial to the end of its run, with its values in the arena. */
Trial solver_try(Solver *solver, const double *parameters);

/* Takes a trial as the solution, if its run is sound. Otherwise it fails with the run's error. */
bool solver_accept(Solver *solver, const Trial *trial, Error *error);

/* For a search in which no trial had values. It fails, if all their runs did. */
bool solver_give_up(Solver *solver, Error *error);

void solver_warn(const Solver *solver, const char *text);

/* "speed=20, angle=45" */
const char *solver_setting(const Solver *solver, const double *parameters);

const char *solver_describe_gaps(const Solver *solver);

/* box.c: the intervals as the unit box of least_squares.h. */

void box_parameters(const Problem *problem, const Place *place, double *parameters);

/* The change in a parameter for a change in its unknown. */
double box_stretch(const Problem *problem, const Place *place, int unknown);

/* One with its `guess` and its `zero`. */
Landscape box_landscape(const Problem *problem);

void box_evaluate(Solver *solver, const Place *places, int count, double *values);
Trial box_try(Solver *solver, const Place *place);
const char *box_setting(const Solver *solver, const Place *place);

/* Names the parameters that the best valley leaves open, or is NULL. `what` is, say, "the data". */
const char *box_find_undetermined(const Solver *solver, const Valleys *valleys, const char *what);

/* Each of these is solve_problem() for some goals. */
bool solve_by_scan(Solver *solver, Error *error);
bool solve_targets(Solver *solver, Error *error);
bool solve_fit(Solver *solver, Error *error);
