/* Small dense linear systems, by LU decomposition with partial pivoting. */
#pragma once

#include <stdbool.h>

enum { LINEAR_LARGEST = 9 };

typedef struct {
    int size;
    double entries[LINEAR_LARGEST][LINEAR_LARGEST];
    int pivots[LINEAR_LARGEST];
} LinearSystem;

/* Replaces the entries by their factors. False when the matrix is singular. */
bool linear_factor(LinearSystem *system);

/* Replaces the right-hand side by the solution. The system must be factored. */
void linear_solve(const LinearSystem *system, double *values);
