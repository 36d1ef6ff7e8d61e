/* The binary operators of formulas, and how tightly each binds. */
#pragma once

#include "formula/graph.h"
#include "formula/token.h"

typedef enum { LEVEL_OR = 1, LEVEL_AND, LEVEL_EQUAL, LEVEL_ORDER, LEVEL_SUM, LEVEL_PRODUCT } Level;

typedef struct {
    const char *symbol;
    Level level;
    Operation operation; /* Of the two sides, or for a comparison, of their sign. */
    bool is_negated;
} Operator;

/* NULL if the token is none. */
const Operator *operator_find(Token token);

/* a % b, which is a - b * floor(a / b). */
Node operator_remainder(Graph *graph, Node a, Node b);
