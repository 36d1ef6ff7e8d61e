/* What the checks of one scenario have found. */
#pragma once

#include "verify/faults.h"

/* A zeroed Verdict has found nothing wrong. */
typedef struct {
    Buffer faults; /* Whole lines. The scenario passes while there are none. */
    Error warning; /* The simulation's, if its message is not empty. */
} Verdict;

/* Adds a line, cleared of control characters. */
void verdict_add(Verdict *verdict, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds the first of the faults under `label`, if there are any. */
void verdict_add_faults(Verdict *verdict, const char *label, const Faults *faults);
