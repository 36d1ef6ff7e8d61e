/* A scenario, validated and compiled. Nothing changes it after loading, so threads share it.
 *
 * A parameter that a study varies is an input of the formulas, like a body's mass. Binding the
 * model to one Run therefore compiles nothing. */
#pragma once

#include "integrate/integrator.h"
#include "model/group.h"
#include "model/history.h"
#include "model/trigger.h"

/* One binding of the varied parameters, and one set of random draws. */
typedef struct {
    const double *values; /* In the order in which the parameters were named for varying. */
    int64_t draw;
    Marks marks;
} Run;

typedef struct {
    const char *name;
    Node node;
    double guess; /* Of a varied one: the number that the scenario gives it, or NaN. */
} Parameter;

/* A parameter that each run of a study draws anew. It is drawn once, into a field. */
typedef struct {
    const Program *program;
    int field;
} DrawnParameter;

typedef enum { COLUMN_NUMBER, COLUMN_STEP, COLUMN_TIME, COLUMN_BODY } ColumnKind;

typedef struct {
    const char *label;
    ColumnKind kind;
    Node node; /* 0 for COLUMN_BODY. */
} Column;

typedef LIST(Column) Columns;

typedef struct {
    const char *column;
    Node actual, expected;
} ExpectedValue;

enum { ANY_BODY = -1 };

/* A group, and one of its bodies. Either may be ANY_BODY. */
typedef struct {
    int group;
    double index;
} BodyChoice;

typedef struct {
    const char *place; /* expect[2] */
    BodyChoice bodies;
    enum { AT_EVERY_ROW, AT_TIME, AT_END, AT_EVENT } at;
    Node time;
    const char *event, *detail; /* As the event log spells them. `detail` may be NULL. */
    Node nth, count;            /* `count` may be NODE_ABSENT. */
    LIST(ExpectedValue) values;
    Node holds; /* Or NODE_ABSENT. */
    const char *holds_text;
    Node absolute, relative;
} Expectation;

typedef struct {
    Arena arena;
    const char *name;         /* Of its file, for messages. */
    LIST(const char *) files; /* All that it was read from. */
    Scene scene;
    LIST(World) worlds; /* By kind. */
    int field_count;    /* The most that a world has. */
    const Integrator *integrator;

    /* These read nothing but the run. One of `duration` and `steps` is NODE_ABSENT. */
    Node dt, duration, steps, tolerance, every;
    int64_t subdivision; /* `dt` is already divided by this. The steps are yet to be multiplied. */
    bool plan_varies;    /* Runs differ in their plan.h, so they cannot share a simulation. */

    LIST(Parameter) parameters;
    const Program *parameter_values;
    int first_varied_field, varied_count;
    LIST(DrawnParameter) drawn; /* Each may read those before it. */
    int first_property_field;
    LIST(const char *) properties;

    LIST(Group) groups;      /* The listed bodies, then the emitters. */
    const Program *collides; /* Whether a body does; or NULL. */
    LIST(Trigger) triggers;
    LIST(Requirement) birth_checks; /* What must hold at birth, and after an event's `set`. */

    Columns columns;
    Columns known_columns; /* All that could be written. */
    Node selects;          /* 1 for the bodies to write. */
    LIST(Expectation) expectations;
    Histories histories;
} Model;

/* Sorts the groups into kinds, and compiles the world of each. */
void model_compile_worlds(Model *model);

/* A zeroed record with the run's own fields filled in. `record` has `field_count` fields. */
void model_bind(const Model *model, Run run, double *record);

/* Writes each parameter's value in this run. */
void model_parameter_values(const Model *model, Run run, double *values);

/* Fills in a bound record that has its group, index and birth time. */
bool model_start_body(const Model *model, double *record, Error *error);

bool model_check_body(const Model *model, const double *record, Error *error);

/* Takes NULL too. */
void model_free(Model *model);
