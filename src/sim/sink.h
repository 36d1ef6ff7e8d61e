/* The rows and events of a simulation, and what receives them. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/order.h"
#include "base/vec3.h"

typedef struct {
    int run; /* An index into the options' runs. */
    int group;
    int64_t index;
} BodyId;

/* By run, then group, then index: -1, 0 or 1. */
static inline int body_id_order(BodyId a, BodyId b)
{
    if (a.run != b.run)
        return ORDER_OF(a.run, b.run);
    return a.group != b.group ? ORDER_OF(a.group, b.group) : ORDER_OF(a.index, b.index);
}

typedef struct {
    int64_t step;
    double time;
    BodyId body;
    /* NULL unless it is the body's last row: then an event's name, "lifetime" or "duration". */
    const char *ended_by;
    const double *values; /* One for each column. */
} Row;

typedef struct {
    Row row; /* The body just before the event, under the step that holds it. */
    const char *name, *detail;
    Vec3 position, velocity;
} Event;

/* The rows of one step, from one tile. */
typedef struct {
    int64_t step;
    int count;
    const double *times;
    const BodyId *bodies;
    const char *const *ended_by;
    const double *const *values; /* By column, then by row. */
} Rows;

/* Every member is optional. Only `encode` and `meeting` are ever called on two threads at once. One
 * that returns false, with its error set, ends the simulation. */
typedef struct {
    void *context;
    /* Rows come in order of step, then body. Runs that share a simulation are interleaved. */
    bool (*row)(void *context, const Row *row, Error *error);
    /* In place of `row`: turns rows into bytes in parallel, which `write` then gets in order. */
    void (*encode)(void *context, const Rows *rows, Buffer *bytes);
    bool (*write)(void *context, const char *bytes, size_t size, Error *error);
    /* Events come in order of time, then body. See LoadOptions.logs_events. */
    bool (*event)(void *context, const Event *event, Error *error);
    bool events_omit_columns; /* `event` reads none of its row's values. */
    /* A body meets the mark `number` of its run. This comes at once, from the thread that steps the
     * body. Without it, each meeting is an event with no name. */
    void (*meeting)(void *context, const Row *row, int number);
    /* With this, a body that fails is reported and dropped, and the others go on. */
    void (*failure)(void *context, BodyId body, const Error *error);
    /* There is at most one warning. It is told as it arises, or kept for later, or both. */
    void (*warning)(void *context, const char *text);
    Error *kept_warning;
    /* Comes when the rows and the events so far are complete up to the same step. */
    void (*progress)(void *context, double share_done);
} Sink;
