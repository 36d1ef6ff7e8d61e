/* Time advances in windows of steps. In a window, each batch of bodies takes all its steps while
 * it is in the cache, and leaves what it produced in buffers. Those are then merged in order. */
#pragma once

#include "dynamics/coupling.h"
#include "sim/simulation.h"

#include <stdatomic.h>

/* A tally that the columns read. */
typedef struct {
    int number;
    const Program *summand; /* Of a total. */
} NeededTally;

typedef LIST(NeededTally) NeededTallies;

/* A copy of a fixed or scripted body, for an island that feels it or names it. It lets that island
 * keep its own clock, and shows in no output. */
typedef struct {
    int group, index, island;
} Ghost;

/* What the threads share. Only `earliest_failure` changes while they work. */
typedef struct {
    const Model *model;
    const SimulationOptions *options;
    const Sink *sink;
    Plan plan;
    int64_t every; /* Rows are written at multiples of this; 0 for none. */
    const Program *columns, *selects;
    Roster roster;
    const int *islands; /* See roster.c. */
    LIST(Ghost) ghosts;
    bool has_census;                  /* The columns need all the bodies of a run at once. */
    bool may_replay;                  /* They may need them between rows. */
    bool ends_before_blows;           /* In a replay: a plain last step is to have no collisions. */
    bool holds_switches;              /* The columns are measured within a substep. */
    bool is_by_runs;                  /* A batch holds whole runs. */
    NeededTallies tallies;            /* In their order. */
    _Atomic int64_t earliest_failure; /* The step. No batch need go past it. */
} Course;

/* A batch's rows for one step. They start where the previous segment's end. */
typedef struct {
    int64_t step;
    size_t end;
} Segment;

/* A failure, or the warning. */
typedef struct {
    int64_t step;
    int member; /* The body's place in its batch. */
    BodyId body;
    Error error;
} Notice;

/* An event, with its column values after it. */
typedef struct {
    Event event;
    int64_t order; /* The body's place among those alive. */
    BodyId other;  /* In a collision, whose `detail` is NULL until it is handed on. */
} EventRecord;

typedef struct {
    double *records;
    int count;
    int64_t first; /* The place of its first body among those alive. */
    bool has_gaps; /* Some of its bodies have ended. */
    Buffer rows, segments, events, failures, warning;
} Batch;

typedef struct {
    int64_t first_step, last_step;
    bool is_complete; /* No more batches follow for these steps. */
    Batch *batches;
    int batch_count, batch_capacity;
} Window;

/* In FIELD_MODE, for a record that is not yet, or no longer, a body. */
enum { RECORD_UNBORN = -1, RECORD_GONE = -2 };

/* The first multiple of `every` from `step` on, or INT64_MAX without one. */
static inline int64_t course_next_row(const Course *course, int64_t step)
{
    return course->every ? (step + course->every - 1) / course->every * course->every : INT64_MAX;
}

static inline size_t course_values_size(const Course *course)
{
    return course->options->columns.count * sizeof(double);
}
