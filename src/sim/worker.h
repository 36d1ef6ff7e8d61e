/* One thread's share of a simulation: it takes batches through a window, one at a time. */
#pragma once

#include "sim/loop.h"
#include "sim/observer.h"

/* The bodies of one kind in the batch. */
typedef struct {
    Loop *loop;
    Observer *row_observer, *event_observer;
    bool is_in_batch, has_newborn;
} Crew;

/* A body of the batch in hand. */
typedef struct {
    BodyId id;
    Crew *crew;
    double island;
    int lane; /* -1 before its birth and after its last row. */
    int seat; /* Its lane in the crew's observer after a census, or -1. */
    bool is_written, is_ghost;
    bool has_ended, has_failed;
    const char *ended_by;
    int64_t end_step;
    double end_time;
} Member;

typedef struct {
    double time;
    int member;
} Birth;

typedef struct {
    int64_t step;
    int member;
} Ending;

typedef struct Worker Worker;

/* What simulates a run again, up to a time between rows. See census.c. */
typedef struct {
    Course course;
    Worker *worker;
    Batch batch;
    Buffer records, remains;
} Replay;

struct Worker {
    Course *course;
    Roster roster; /* The course's, with the worker's own threads. */
    Witness witness;
    Arena arena;
    double *new_values; /* Scratch for a trigger's program. */

    /* Crews are kept from batch to batch, until there are too many. */
    Arena crew_arena;
    Crew **crews;     /* By kind. */
    int *kind_counts; /* Scratch. */
    LIST(int) kept_kinds;
    int64_t evaluations; /* By crews that are no longer kept. */

    /* Each array has room for `capacity` members. */
    int capacity;
    Batch *batch;
    Member *members;
    Crew **batch_crews;
    int crew_count;
    Birth *births; /* In order. */
    int born_count, birth_count;
    Ending *ended; /* Those whose last rows are yet to be written. */
    int ended_count;

    /* Scratch for rows. */
    int *chosen, *rows, *lanes;
    double *times, *row_times, **row_values;
    BodyId *row_bodies;
    const char **row_endings;

    Replay *replay;  /* NULL unless the course may need one. */
    Buffer snapshot; /* For it: the batch's records at the start of `snapshot_step`. */
    int64_t snapshot_step;
};

/* batches.c */

Worker *worker_create(Course *course);

/* Returns how many times it has summed a body's forces. Takes NULL too. */
int64_t worker_free(Worker *worker);

void worker_run(Worker *worker, Batch *batch, const Window *window);

/* worker.c */

/* Puts the batch's bodies in their crews' loops, at the start of a step. */
void worker_load(Worker *worker, Batch *batch, int64_t first_step);

/* Takes them from the step `first` through `last`, with their births. */
void worker_advance(Worker *worker, int64_t first, int64_t last);

/* Brings each member's `lane` up to date. */
void worker_find_lanes(Worker *worker);

void worker_disband(Worker *worker);

static inline double *worker_record(const Worker *worker, int member)
{
    return worker->batch->records + (size_t)member * worker->course->model->field_count;
}

static inline double worker_next_birth(const Worker *worker)
{
    return worker->born_count < worker->birth_count ? worker->births[worker->born_count].time
                                                    : INFINITY;
}

/* happenings.c: what an event does, and how a body ends. The context is the Worker. */

Witness happenings_witness(Worker *worker);

/* Ends a member with an error, adding its name and the time. */
void happenings_fail(Worker *worker, int member, int64_t step, double time, Error error);

/* rows.c */

/* Writes the rows of the members that have ended, each under its own step, and with `is_due`, those
 * of the others under `step`. */
void rows_write(Worker *worker, int64_t step, bool is_due);

/* census.c */

/* Measures every body that is there on the row of `step`, which all have reached. */
void census_take(Worker *worker, int64_t step);

/* Measures a member that has this record, at the record's time. Returns its stand-in. */
const Member *census_replay(Worker *worker, int member, int64_t step, const double *record);

static inline double census_value(const Member *member, int column)
{
    return member->crew->row_observer->values[column][member->seat];
}
