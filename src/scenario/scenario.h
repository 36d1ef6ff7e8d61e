/* JSON to a model. */
#pragma once

#include "model/model.h"
#include "scenario/source.h"

typedef struct {
    const char *const *items;
    int count;
} Texts;

/* Values of a column, such as t or x. Meeting each is an event without a name,
 * which alters nothing. So `accurate` gives the state there, whatever dt is. */
typedef struct {
    const char *variable;
    const double *values; /* Finite, and in rising order. */
    int count;
} Marks;

/* What a command line can change. A zeroed LoadOptions changes nothing. */
typedef struct {
    const char *dt, *duration, *integrator, *seed; /* As typed; numbers may be formulas. */
    Texts settings;                                /* NAME=VALUE, for parameters. */
    Texts columns;
    Texts usual_columns;        /* In place of `run`'s, when nothing else chooses any. */
    const char *columns_option; /* What messages call them; NULL for "--columns". */
    Texts bodies;               /* The ones to write. */
    Texts varied;               /* Parameters that each Run gives a value. */
    bool draws_vary;            /* Runs differ in their draw number. Otherwise it is 0. */
    const char *stop_at;        /* An event that ends each body. */
    bool logs_events;    /* Also look for the events that nothing in the scenario reacts to. */
    int64_t subdivision; /* Divides dt and multiplies the steps. */
    Marks marks;
} LoadOptions;

/* Returns NULL on failure. Release the model with model_free(). */
Model *scenario_load(const Source *source, const LoadOptions *options, Error *error);

/* The names under "parameters", for a caller that needs them to choose its LoadOptions. */
bool scenario_parameter_names(Arena *arena, const Source *source, Texts *names, Error *error);

/* The keys at the top of a scenario. Every other table can be reached from it. */
extern const KeyTable earth_keys, scenario_keys;

/* The key tables as a JSON Schema, in draft 7, which most editors read. Release it with free(). */
char *schema_text(void);
