/* The bodies alive, in the order of the output, and the births to come. */
#pragma once

#include "sim/window.h"

typedef struct {
    int64_t born_count;
    int64_t rate_count; /* Of those, the ones that came from the rate. */
    int burst;          /* The next, and how many of it are born. */
    int64_t burst_count;
    double next_time; /* Infinity when it has finished. */
    bool next_is_burst;
} EmitterState;

typedef struct {
    const Course *course;
    double *records;
    int64_t count, capacity;
    EmitterState *emitters;
    /* A tournament of the emitters. Place p holds whichever of those at 2p and 2p + 1 gives birth
     * first, so place 1 holds the first of all. They start from place `bracket_width` on. */
    EmitterState **bracket;
    int bracket_width;
} Population;

/* Starts with the listed bodies, unborn. */
void population_start(Population *population, Arena *arena, const Course *course);

/* The step that holds the next birth; past the last step when there is none. */
int64_t population_next_birth(const Population *population);

/* Adds that body to each run, unborn. Fails at the limit of bodies alive. */
bool population_add_birth(Population *population, Error *error);

static inline int population_run(const Population *population, int64_t index)
{
    return (int)population->records[index * population->course->model->field_count + FIELD_RUN];
}

/* Puts the bodies of each run together. */
void population_sort_by_run(Population *population);

/* Closes the gaps that ended bodies have left. */
void population_compact(Population *population);

void population_free(Population *population);
