/* Closes in on a root or a minimum of a function of one variable, from points on both sides of it.
 * The function may have kinks and jumps, and gaps in which it has no value. */
#pragma once

#include <stdbool.h>

typedef struct {
    double x;
    double y; /* NaN where the function has no value. */
} SearchPoint;

typedef struct {
    double (*function)(const void *context, double x);
    const void *context;
    /* The search ends once the bracket is no wider than `absolute`, or than `relative` times the
     * size of its ends, or has no room for another point. */
    double absolute, relative;
    SearchPoint left, right;
} Bracket;

/* Narrows the bracket to where y passes `target`, which lies between the values at its ends. It
 * stops early if an end meets the target, or if a gap hides the crossing. A function that gives
 * only a sign, 1 or -1, is bisected. */
void bracket_root(Bracket *bracket, double target);

/* Narrows the bracket around `best`, which is no higher than its ends, and returns the lowest point
 * found. */
SearchPoint bracket_minimum(Bracket *bracket, SearchPoint best);
