/* The names that a formula may use. They hide the built-in functions and constants. */
#pragma once

#include "base/names.h"
#include "base/suggestion.h"
#include "formula/curve.h"

typedef struct {
    const char *text;
    Node node;
    const Curve *curve;  /* Set when the name is a function. */
    const char *refusal; /* Set when the name exists but cannot be used here: why not. */
} Name;

/* Lookup goes from a scope to its `outer` one. */
typedef struct Scope {
    const struct Scope *outer;
    LIST(Name) names;
    Names index; /* Of `names`, unless they were given in an initialiser. */
} Scope;

/* A name that the scope has already keeps its meaning. */
void scope_define(Arena *arena, Scope *scope, Name name);
void scope_add(Arena *arena, Scope *scope, const char *text, Node node);

/* NULL when no scope has the name. */
const Name *scope_find(const Scope *scope, const char *text);

/* Offers every name that can be used. */
void scope_suggest(const Scope *scope, Suggestion *suggestion);
