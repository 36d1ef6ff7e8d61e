/* The state of a load, which its parts share. */
#pragma once

#include "formula/parser.h"
#include "scenario/scenario.h"
#include "scenario/value.h"

typedef struct {
    const char *name;
    int group;
} GroupName;

typedef struct {
    int group, index;
} FileRow;

typedef struct {
    LIST(int) groups;
    int first, end; /* Its requirements, such as that the measure stays in its range. */
} LawUsers;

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
    Scope readings;  /* What named forces tell of, such as air_mach. */
    Scope of_events; /* Those, and the columns that events read. */
    Scope outcomes;  /* What only columns and expectations see. */

    uint64_t seed;
    Names properties, regions; /* Numbered as in the model. */
    Names surfaces;            /* Likewise. */
    Names events;              /* The scenario's own. */
    Names labels;              /* Of the known columns. */
    LIST(Column) labelled;     /* For each label, the latest column to take it. */
    Names links;               /* Their labels, likewise numbered. */
    Names forces;              /* Those that have a name. */
    GroupName *group_names;    /* Sorted. */
    Names row_names;           /* Of the bodies that files name. */
    LIST(FileRow) rows;        /* For each of those. */
    Names laws;                /* Each is a measure, and a formula by which it varies. */
    LIST(LawUsers) law_users;  /* Of each. */
    Scope property_names;      /* The properties alone. */
    Names sighted;             /* Numbered as the sightings. */
    Audience readers;          /* Of the force or the event that is being read. */
    Audience colliders;
    bool has_partner;        /* The event that is being read is a collision. */
    const Audience *sources; /* Of that force, while the keys of a law between bodies are read. */
} Reader;
