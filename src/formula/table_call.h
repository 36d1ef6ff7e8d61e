/* A call of a table, with its rules for angles and for what lies beyond its ends. */
#pragma once

#include "formula/scope.h"

/* That one argument is within the ends of a table whose `outside` is an error. */
typedef struct {
    Node holds, argument;
    const char *demand; /* the argument of the table "wind" must be from 0 to 250 */
} Fence;

typedef LIST(Fence) Fences;

int table_argument_count(const Name *table);

/* Beyond its ends, a table whose `outside` is an error is level. Its caller checks the fences. */
Node table_call(Graph *graph, const Name *table, const Node *arguments);

Fence table_fence(Graph *graph, const Name *table, int axis, Node argument);
