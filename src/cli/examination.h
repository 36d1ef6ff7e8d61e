/* The checks that `check` makes of one scenario. */
#pragma once

#include "cli/suite.h"
#include "scenario/scenario.h"
#include "verify/verdict.h"

typedef struct {
    LoadOptions load;
    int thread_count;
    bool updates, is_analytic;
    GoldenTolerances tolerances;
    Texts tables; /* No golden file may replace one of these. */
} Examiner;

typedef struct {
    Verdict verdict;
    char made[64]; /* The checks that were made, each after ", ". */
    bool is_complete;
    Error error; /* Why it is not. */
} Findings;

/* Returns even if the scenario takes all the memory that there is. Free the verdict's faults. */
Findings examination_make(const Examiner *examiner, const SuiteEntry *entry);
