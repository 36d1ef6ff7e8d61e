/* One entry of a scenario's `bodies` or `emitters`. */
#pragma once

#include "base/buffer.h"
#include "laws/scene.h"

typedef struct {
    Node time, count;
} Burst;

/* These read nothing but the run. */
typedef struct {
    Node rate; /* Or NODE_ABSENT. */
    Node from, until;
    LIST(Burst) bursts;
} Emitter;

/* A group's starting values are the fields from FIELD_POSITION to FIELD_END, with the lifetime in
 * the last. Its properties follow, and then whether each demand holds and the value to quote. */
enum { START_FIELD_COUNT = FIELD_END + 1 - FIELD_POSITION };

typedef struct {
    const char *name;
    bool is_numbered;             /* Its bodies are NAME.0, NAME.1, ... */
    const char *const *row_names; /* Or they have these names, from a file. */
    const struct BodyFile *file;  /* For reading the scenario; NULL with no file. */
    Node count;
    int kind;
    bool is_fixed;
    bool is_solid;
    bool has_rail;    /* Its fields come between the properties and the demands. */
    bool is_scripted; /* It is fixed, or has a path. */
    const Path *path; /* For one that is. */
    Laws laws;
    double least_lifetime;   /* 0 when it is not a constant. */
    const Emitter *emitter;  /* NULL for listed bodies. */
    const double *constants; /* The starting values, or NULL when they need `program`. */
    const Program *program;
    LIST(int) property_fields;
    LIST(Requirement) demands; /* Their nodes are gone from the graph. */
} Group;

/* Appends the name of one of its bodies to `buffer`, and returns the buffer's text. */
const char *group_body_name(const Group *group, int64_t index, Buffer *buffer);
