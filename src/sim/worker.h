/* One thread's share of a simulation: it takes batches through a window, one at a time. */
#pragma once

#include "sim/observer.h"
#include "sim/window.h"

/* A body of the batch in hand. */
typedef struct {
    BodyId id;
    int lane; /* -1 before its birth and after its end. */
    bool is_written;
    bool has_failed;
    const char *ended_by; /* Set in the step in which it ends. */
    double end_time;
} Member;

typedef struct {
    Course *course;
    Arena arena;
    Stepper *stepper;
    Solo *solo;
    Observer *row_observer, *event_observer;
    double *new_values; /* Scratch for a trigger's program. */

    Batch *batch;
    int64_t step;
    Member members[TILE_LANES];
    int member_of_lane[TILE_LANES];
    int born_count;      /* Members are born in order. */
    int in_hand;         /* The member that the solo holds. */
    bool has_endings;    /* In this step. */
    double earliest_end; /* Of any lane's lifetime. */
} Worker;

Worker *worker_create(Course *course, int capacity);
void worker_run(Worker *worker, Batch *batch, const Window *window);
void worker_free(Worker *worker);

/* Ends a member with an error, adding its name and the time. */
void worker_fail(Worker *worker, int member, double time, Error error);
