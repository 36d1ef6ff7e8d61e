/* The values that a study gives its parameters, read from the command line's text. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>

/* One parameter's values: a list, or (start + index * step) / divisor. */
typedef struct {
    const char *name;
    int64_t count;
    const double *list;
    double start, step, divisor, last;
    bool follows; /* It moves in step with the axis before it, as the columns of cases do. */
} GridAxis;

/* Every combination of the axes' values, each with the same random draws. Run K is draw
 * K % draw_count at point K / draw_count.
 *
 * Start from `(Grid){.point_count = 1, .draw_count = N}`. */
typedef struct {
    LIST(GridAxis) axes;
    int64_t point_count, draw_count;
} Grid;

/* The last axis added changes fastest. */
bool grid_push_axis(Arena *arena, Grid *grid, GridAxis axis, Error *error);

/* The same, from NAME=FROM:TO:STEP or NAME=A,B,C. */
bool grid_add_axis(Arena *arena, Grid *grid, const char *text, Error *error);

/* Writes one value for each axis. */
void grid_point(const Grid *grid, int64_t point, double *values);

typedef struct {
    const char *name;
    double low, high;
} GridInterval;

/* Takes NAME=LO:HI. */
bool grid_read_interval(Arena *arena, const char *text, GridInterval *interval, Error *error);

/* Takes a number, or a formula of numbers such as 35*deg. */
bool grid_read_number(Arena *arena, const char *text, double *value, Error *error);

/* Where part `index` (from 0) starts, when `total` things go into `count` even parts. */
int64_t grid_part_start(int64_t total, int64_t index, int64_t count);
