/* Interpolates in a stream of rows, by the cubic through the latest four. It is at its best between
 * the middle two. */
#pragma once

#include "base/arena.h"

enum { CUBIC_ROWS = 4 };

typedef struct {
    int width, count;
    double places[CUBIC_ROWS]; /* Oldest first. */
    double *rows[CUBIC_ROWS];  /* The `width` values at each place. */
} SlidingCubic;

SlidingCubic cubic_create(Arena *arena, int width);

/* Adds a row, at another place than the last, and returns its values for the caller to fill. A full
 * window drops its oldest. */
double *cubic_add(SlidingCubic *cubic, double place);

/* The values at `place`. Where the places turn back, only the rows that go the same way as `row`
 * and the next are used. Fewer than four give a polynomial of lower degree. */
void cubic_evaluate(const SlidingCubic *cubic, int row, double place, double *values);
