/* What the checks of one scenario have found. */
#pragma once

#include "sim/simulation.h"
#include "verify/tolerance.h"

/* A zeroed Verdict has found nothing wrong. */
typedef struct {
    Buffer faults; /* Whole lines. The scenario passes while there are none. */
    Error warning; /* The simulation's, if its message is not empty. */
} Verdict;

/* One of a check's failures, by where it happened. Only the first is put into words. */
typedef struct {
    int64_t count;
    Error first;
} Faults;

/* Adds a line, cleared of control characters. */
void verdict_add(Verdict *verdict, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds the first of the faults under `label`, if there are any. */
void verdict_add_faults(Verdict *verdict, const char *label, const Faults *faults);

/* Counts a fault on `row`. Returns whether it is the first: then `first` holds the place, and the
 * caller describes it with faults_describe(). */
bool faults_count(Faults *faults, const Model *model, const Row *row);
void faults_describe(Faults *faults, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Counts a fault unless the value passes. */
void faults_compare(Faults *faults, const Model *model, const Row *row, const char *column,
                    Tolerance tolerance, double expected, double actual);
