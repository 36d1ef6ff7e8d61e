/* One thread's share of a simulation: it takes batches through a window, one at a time. */
#pragma once

#include "sim/loop.h"
#include "sim/observer.h"

/* The bodies of one kind in the batch. */
typedef struct {
    Loop *loop;
    Observer *row_observer, *event_observer;
    bool is_in_batch;
} Crew;

/* A body of the batch in hand. */
typedef struct {
    BodyId id;
    Crew *crew;
    int lane; /* -1 before its birth and after its last row. */
    bool is_written;
    bool has_ended, has_failed;
    const char *ended_by;
    int64_t end_step;
    double end_time;
} Member;

typedef struct {
    Course *course;
    Arena arena;
    double *new_values; /* Scratch for a trigger's program. */
    double **row_values;

    /* Crews are kept from batch to batch, until there are too many. */
    Arena crew_arena;
    Crew **crews; /* By kind. */
    LIST(int) kept_kinds;
    int64_t evaluations; /* By crews that are no longer kept. */

    Batch *batch;
    Crew *batch_crews[TILE_LANES];
    int crew_count;
    Member members[TILE_LANES];
    int born_count;                     /* Members are born in order. */
    int ended[TILE_LANES], ended_count; /* Those whose last rows are yet to be written. */
} Worker;

/* worker.c */

Worker *worker_create(Course *course);
void worker_run(Worker *worker, Batch *batch, const Window *window);

/* Returns how many times it has summed a body's forces. Takes NULL too. */
int64_t worker_free(Worker *worker);

/* happenings.c: what an event does, and how a body ends. The context is the Worker. */

Witness happenings_witness(Worker *worker);

/* Ends a member with an error, adding its name and the time. */
void happenings_fail(Worker *worker, int member, int64_t step, double time, Error error);

/* rows.c */

/* Writes the rows of the members that have ended, each under its own step, and with `is_due`, those
 * of the others under `step`. */
void rows_write(Worker *worker, int64_t step, bool is_due);
