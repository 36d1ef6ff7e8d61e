/* Formula text to graph nodes. */
#pragma once

#include "base/error.h"
#include "formula/table_call.h"

/* Where uniform() and normal() get their numbers: see base/random.h. */
typedef struct {
    uint64_t stream; /* Names the seed, the owner and the key. */
    Node draw, index;
} Draws;

typedef struct {
    Graph *graph;
    const Scope *scope;
    const Draws *draws; /* NULL where random draws are not allowed. */
    /* For an event's condition: builds `a == b` from the sign of a - b. Otherwise NULL. */
    Node (*equality)(void *context, Node sign);
    void *equality_context;
    const char *advice; /* May end the message about an unknown name that is like no other. */
    bool is_wild;       /* It is a user's, so nothing is known of how smooth it is. */
    /* Hears of each fence, which holds in a branch not taken. It gives the table's value to use. */
    Node (*fence)(void *context, Fence fence, Node value);
    void *fence_context;
} FormulaContext;

/* An error's message gives the cause and its position; the caller adds whose formula it is. */
bool formula_parse(const FormulaContext *context, const char *text, Node *node, Error *error);

/* Whether `text` is spelled so that a formula could refer to it. */
bool formula_is_name(const char *text);

/* A formula of the program's own. Its names are the last words of the C expressions that follow
 * it: FORMULA(graph, "density * volume", fluid.density, body->volume). */
#define FORMULA(graph, text, ...) formula_build(graph, text, #__VA_ARGS__, (Node[]){__VA_ARGS__})

Node formula_build(Graph *graph, const char *text, const char *names, const Node *nodes);
