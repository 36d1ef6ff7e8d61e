/* A run's states on the scenario's own time grid, however finely it was stepped. They are kept in
 * a nameless file, so that memory follows the bodies alive. */
#pragma once

#include "sim/simulation.h"

#include <stdio.h>

typedef enum { OF_POSITION, OF_VELOCITY, QUANTITIES } Quantity;

typedef struct {
    FILE *file;
    double dt, tolerance;
    int64_t steps;
    double peaks[QUANTITIES]; /* The largest component of each. */
    Error warning;            /* The simulation's, if its message is not empty. */
} Recording;

typedef struct {
    double largest[QUANTITIES]; /* Distances between the two runs' vectors. */
    BodyId body;                /* Where the positions differ most, and when. */
    double time;
    int64_t unpaired; /* Rows of bodies that had ended in the other run. */
    int64_t strays;   /* Those of them that are more than one row past that end. */
} Separation;

/* Runs the model, with the subdivision that it was loaded with. Free the recording whether or not
 * this succeeds. */
bool recording_make(Recording *recording, const Model *model, int thread_count, Error *error);

Separation recording_compare(const Recording *first, const Recording *second);

void recording_free(Recording *recording);
