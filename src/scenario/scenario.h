/* JSON to a model. */
#pragma once

#include "model/model.h"
#include "scenario/source.h"

typedef struct {
    const char *const *items;
    int count;
} Texts;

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
    /* A column, such as t or x. `accurate` finds where it meets each of a Run's marks, and so gives
     * the state there, whatever dt is. */
    const char *marked;
} LoadOptions;

/* Returns NULL on failure. Release the model with model_free(). */
Model *scenario_load(const Source *source, const LoadOptions *options, Error *error);

/* The names under "parameters", for a caller that needs them to choose its LoadOptions. */
bool scenario_parameter_names(Arena *arena, const Source *source, Texts *names, Error *error);

/* The keys at the top of a scenario. Every other table can be reached from it. */
extern const KeyTable earth_keys, scenario_keys;

/* The key tables as a JSON Schema, in draft 7, which most editors read. Release it with free(). */
char *schema_text(void);
