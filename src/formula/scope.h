/* The names that a formula may use. They hide the built-in functions and constants. */
#pragma once

#include "base/error.h"
#include "base/names.h"
#include "base/suggestion.h"
#include "formula/curve.h"
#include "formula/lattice.h"

typedef enum { OUTSIDE_LEVEL, OUTSIDE_ZERO, OUTSIDE_ERROR } Outside;

/* What a table does besides going straight between its points. */
typedef struct {
    Outside outside;
    double period, least_angle; /* Unless the period is 0, values wrap into one that starts here. */
    bool is_angle;              /* It was given a period, even if no value needs it. */
    const char *arguments[LATTICE_MOST_AXES]; /* Those of a grid, for messages. */
} TableRules;

typedef struct {
    const char *text;
    Node node;
    const Curve *curve;      /* Set when the name is a table of one argument. */
    const Lattice *lattice;  /* Set when it is a table of more. */
    const char *refusal;     /* Set when the name exists but cannot be used here: why not. */
    const TableRules *rules; /* Optional, for a table. */
} Name;

static inline bool name_is_table(const Name *name)
{
    return name->curve || name->lattice;
}

/* What stands for other bodies. Any function may be NULL, and the first two may fail with a
 * message. */
typedef struct {
    void *context;
    bool (*read)(void *context, const char *dotted_name, Node *node, Error *error);
    bool (*total)(void *context, Node summand, Node *node, Error *error);
    /* Stands for its past. `kind` is a place in history_functions. */
    Node (*history)(void *context, int kind, Node formula);
} Others;

extern const char *const history_functions[3];

/* Lookup goes from a scope to its `outer` one. */
typedef struct Scope {
    const struct Scope *outer;
    LIST(Name) names;
    Names index; /* Of `names`, unless they were given in an initialiser. */
    Others others;
} Scope;

/* A name that the scope has already keeps its meaning. */
void scope_define(Arena *arena, Scope *scope, Name name);
void scope_add(Arena *arena, Scope *scope, const char *text, Node node);

/* NULL when no scope has the name. */
const Name *scope_find(const Scope *scope, const char *text);

/* Those of the innermost scope that has any. */
Others scope_others(const Scope *scope);

/* Offers every name that can be used. */
void scope_suggest(const Scope *scope, Suggestion *suggestion);
