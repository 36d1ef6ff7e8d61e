/* The checks that can be made of one scenario, and what they have found. */
#pragma once

#include "model/model.h"
#include "predict/prediction.h"
#include "sim/sink.h"
#include "verify/diff.h"
#include "verify/tolerance.h"

/* The rows on which one check has failed. Only the first is put into words. Zeroed, it has none. */
typedef struct {
    int64_t count;
    Error first;
} Faults;

/* Counts a fault on `row`. Returns whether it is the first: then `first` holds the place, and the
 * caller describes it with faults_describe(). */
bool faults_count(Faults *faults, const Model *model, const Row *row);
void faults_describe(Faults *faults, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Counts a fault unless the value passes. */
void faults_compare(Faults *faults, const Model *model, const Row *row, const char *column,
                    Tolerance tolerance, double expected, double actual);

/* A zeroed Verdict has found nothing wrong. */
typedef struct {
    Buffer faults; /* Whole lines. The scenario passes while there are none. */
    Error warning; /* The simulation's, if its message is not empty. */
} Verdict;

/* Adds a line, cleared of control characters. */
void verdict_add(Verdict *verdict, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds the first of the faults under `label`, if there are any. */
void verdict_add_faults(Verdict *verdict, const char *label, const Faults *faults);

/* A scenario's `expect`, judged as the rows and events stream past. */

/* If so, load the model with LoadOptions.logs_events. */
bool expectations_need_events(const Model *model);

/* Adds a line for each expectation that fails. Returns false if the simulation does. */
bool expectations_check(const Model *model, int thread_count, Verdict *verdict, Error *error);

/* A golden file is what `run` writes for a scenario. */

typedef enum { TOLERANCE_UNTRIED, TOLERANCE_UNUSED, TOLERANCE_USED } ToleranceUse;

typedef struct {
    DiffOptions options; /* Only its tolerances count. */
    ToleranceUse *uses;  /* For each column's own: whether any run so far has had that column. */
} GoldenTolerances;

/* Adds `diff`'s report if the trajectory differs from the file at `path`, and a line if there is
 * no such file. Returns false if the file cannot be read, or the simulation fails. */
bool golden_check(const Model *model, const char *path, const GoldenTolerances *tolerances,
                  int thread_count, Verdict *verdict, Error *error);

/* A simulation against its closed form, on every row. */

/* The prediction that the model's integrator should reproduce. Returns NULL, and gives the
 * reason, if there is none. */
Prediction *analytic_prepare(Arena *arena, const Model *model, Error *reason);

/* Adds a line if they disagree. Returns false if the simulation fails. */
bool analytic_check(Prediction *prediction, int thread_count, Verdict *verdict, Error *error);
