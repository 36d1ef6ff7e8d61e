/* What the parts of the loader share. Each part reads one key of the scenario into the model. */
#pragma once

#include "formula/parser.h"
#include "scenario/scenario.h"
#include "scenario/value.h"

typedef struct {
    const char *name;
    int group;
} GroupName;

typedef struct {
    Document document;
    Value top;
    const Source *source;
    const LoadOptions *options;
    Model *model;
    Scene *scene;
    Graph *graph;
    Arena *arena;
    Arena scratch; /* For what the model does not keep. */

    /* Each scope lies inside one above it. */
    Scope refusals;  /* Why a body's variables cannot be used where there is no body. */
    Scope constants; /* Parameters, tables and dt. */
    Scope motion;    /* The body's variables and properties. */
    Scope outcomes;  /* What only columns and expectations see. */

    uint64_t seed;
    Node draw;
    Names properties, regions; /* Numbered as in the model. */
    Names forces;              /* Those that have a name. */
    GroupName *group_names;    /* Sorted. */
    NodeList mass_laws;        /* The masses that vary with time. */
} Reader;

/* How to read formulas in one place. */
typedef struct {
    Reader *reader;
    const Scope *scope;
    Node applies; /* A value's range matters only where this is 1. */
    /* Where random draws are allowed: whose they are, and the value that their keys are within. */
    const Draws *draws;
    const Value *owner;
    Node (*equality)(void *reader, Node sign);
    const char *advice; /* Ends the message about an unknown name that is like no other. */
} Setting;

static inline Setting setting_of(Reader *reader, const Scope *scope)
{
    return (Setting){.reader = reader,
                     .scope = scope,
                     .applies = NODE_ONE,
                     .advice = "; define it in \"parameters\", or see `trajsim help formulas`"};
}

/* formulas.c. A value that was left out gives its key's default, or NODE_ABSENT. */
Node read_scalar(const Setting *setting, const Value *value);
NodeVector read_vector(const Setting *setting, const Value *value);
Node read_scalar_key(const Setting *setting, const Value *object, const char *name);
NodeVector read_vector_key(const Setting *setting, const Value *object, const char *name);
Node read_formula(const Setting *setting, const Value *place, const char *text);
/* A value that goes into the plan: one for all the bodies of a run. */
Node read_plan_value(Reader *reader, const Value *value);
Node read_plan_key(Reader *reader, const Value *object, const char *name);
void require(Reader *reader, const Value *place, Node holds, Node quoted, const char *demand);

/* A stand-in for a text that came from the command line. `json` is room for it. */
Value value_of_option(Reader *reader, const char *option, const char *text, const Key *key,
                      cJSON *json);

/* names.c */
void names_start(Reader *reader);
void names_add_body(Reader *reader);
const char *names_check_new(Reader *reader, const Value *entry);

/* selection.c. A selection is 1 for the bodies named; with no names, for all. */
typedef struct {
    Node selects;
    const int *groups; /* Those with a body in it; NULL for all. */
    int group_count;
    bool skips_paths;
} Selection;

#define SELECTION_OF_ALL ((Selection){.selects = NODE_ONE})

void selection_index_names(Reader *reader);
Selection selection_of_texts(Reader *reader, const Value *place, Texts names);
Selection selection_read(Reader *reader, const Value *names);
/* Fails unless every selected body has each property that the nodes read. */
void selection_check_properties(Reader *reader, const Value *place, Selection selection,
                                NodeList nodes);

/* The parts, in the order in which they run. */
void read_parameters_and_tables(Reader *reader);
void read_body_outlines(Reader *reader);
void read_gravity(Reader *reader);
void read_surfaces(Reader *reader);
void read_regions(Reader *reader);
void read_body_starts(Reader *reader);
void read_forces(Reader *reader);
void read_events(Reader *reader);
void read_output(Reader *reader);
void read_expectations(Reader *reader);

/* Shared between those. */
const Curve *read_table(Reader *reader, Value *table);
const Emitter *read_emitter(Reader *reader, const Value *entry);
NodeVector read_velocity(const Setting *setting, const Value *body);
int find_region(Reader *reader, const Value *name);
int find_event_detail(Reader *reader, const Value *detail, EventKind kind);
/* The name as the event log spells it. `kind` is EVENT_OWN for one of the scenario's. */
const char *find_event(Reader *reader, const Value *name, EventKind *kind);
Column find_column(Reader *reader, const Value *place, const char *name);
