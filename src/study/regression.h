/* Linear least squares of several outputs on the same inputs, with a constant term, fed a row at
 * a time. Memory does not grow with the rows. The variables are the inputs, then the outputs. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int input_count, variable_count;
    int64_t row_count;
    double *origins, *means; /* The first row, and each mean as an offset from that. */
    double *squares;         /* Each variable's sum of squared deviations. */
    double *factor;          /* R of the centred rows' QR: `input_count` numbers a variable. */
    double *row;
    int *admitted, admitted_count; /* The inputs that fits use, in order of admission. */
    double *shares; /* Like `factor`: each variable's part along each admitted input's own part. */
} Regression;

Regression regression_start(Arena *arena, int input_count, int output_count);

/* Takes a value for each variable. */
void regression_add(Regression *regression, const double *values);

/* Whether a variable has a spread beyond rounding. */
bool regression_varies(const Regression *regression, int variable);

/* Call it after the last row, for an input that varies and that the earlier ones do not explain. */
void regression_admit(Regression *regression, int input);

/* Fits a variable that varies to the admitted inputs. Writes each input's standardised coefficient,
 * which is 0 for the others, and returns R squared. */
double regression_fit(const Regression *regression, int variable, double *coefficients);
