/* The functions and constants that every formula knows. */
#pragma once

#include "formula/graph.h"

enum { FUNCTION_MOST_OPERANDS = 4 };

typedef struct {
    const char *name;
    int operand_count;      /* 0 for a constant. */
    bool takes_more;        /* More operands are folded in from the left. */
    int draw_count;         /* The uniform draws that it needs, as `u` and `v`. */
    Operation operation;    /* What it is, unless it has a definition. */
    const char *definition; /* A formula of the operands `a`, `b` and `c`. */
    Node (*table)(Graph *graph, Node argument); /* Or a built-in table, which is never wild. */
    /* In place of these, for a function that takes from 1 to `operand_count` operands. */
    Node (*build)(Graph *graph, const Node *operands, int count);
} Function;

/* Ends with a zeroed row. */
extern const Function functions[];

/* NULL when there is no such function or constant. */
const Function *function_find(const char *name);

/* `operands` holds three nodes, and `draws` two. */
Node function_apply(Graph *graph, const Function *function, const Node *operands,
                    const Node *draws);
