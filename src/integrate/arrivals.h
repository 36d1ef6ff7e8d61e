/* Where a - b arrives at zero during one plain step, for an event's `a == b`. */
#pragma once

#include "base/buffer.h"
#include "laws/scene.h"

typedef struct {
    double share; /* Of the step. */
    int field;    /* That of the Equality. */
} Arrival;

/* Arrivals that are no further apart than this share of a step are at the same moment. */
#define ARRIVAL_PROBE 0x1p-20

/* Appends an Arrival for each one on the straight line from `start` to `end`. Of the record
 * `start`, only the time, position and velocity are read. False if there are too many. */
bool arrivals_find(const Equality *equality, const double *start, const double *end,
                   int field_count, Buffer *arrivals);
