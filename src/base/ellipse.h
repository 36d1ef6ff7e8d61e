/* The ellipse that holds a given percentage of a normal distribution in a plane. */
#pragma once

#include <stddef.h>

typedef struct {
    double centre[2];
    double major, minor; /* The semi-axes. */
    double angle;        /* Of the major axis from +a towards +b, in degrees from 0 up to 180. */
} Ellipse;

/* For a normal with the mean and the sample covariance (n - 1) of the points (a[k], b[k]).
 * `percent` is from 0 up to 100. A circle has the angle 0. With under two points, all is NaN. */
Ellipse ellipse_of_points(const double *a, const double *b, size_t count, double percent);
