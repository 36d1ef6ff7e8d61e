/* Formulas as one graph of operations. Equal subexpressions are one node, and operations on
 * constants are folded with the arithmetic that a run would use, so folding changes no bit. */
#pragma once

#include "base/arena.h"
#include "formula/operation.h"

#include <stdbool.h>
#include <stdint.h>

/* A node's index. Operands always precede their users, and a zeroed Node is the constant 0. */
typedef int Node;

enum { NODE_ZERO, NODE_ONE };

typedef LIST(Node) NodeList;

/* Bits that the owner of a graph gives to its inputs. A node has those of all that it reads. */
typedef unsigned Traits;

typedef struct {
    Operation operation;
    Traits traits;
    Node operands[3];
    int input;
    double constant;
    OperationArray array;
} GraphNode;

typedef struct {
    Arena *arena;
    GraphNode *nodes;
    int count;
    Node *buckets; /* A hash table of node + 1, at most half full. */
    int bucket_count;
} Graph;

Graph *graph_create(Arena *arena);

Node graph_constant(Graph *graph, double value);
Node graph_input(Graph *graph, int input, Traits traits);

/* Operands that the operation does not take are NODE_ZERO. */
Node graph_apply(Graph *graph, Operation operation, Node a, Node b, Node c);

/* For OP_SEGMENT and OP_LOOKUP. The array must outlive the graph. */
Node graph_apply_array(Graph *graph, Operation operation, Node a, OperationArray array);

/* The same operation as `node`, on `replacements[operand]` for each of its operands. */
Node graph_rebuild(Graph *graph, Node node, const Node *replacements);

/* Rewrites the roots so that they read `replacements[k]` wherever they read `originals[k]`. */
void graph_substitute(Graph *graph, NodeList roots, NodeList originals, const Node *replacements);

/* Forgets every node made since the graph had `count`. */
void graph_rewind(Graph *graph, int count);

/* For each node of the graph, whether it is a root or a root reads it. Release with free(). */
bool *graph_needed(const Graph *graph, const Node *roots, int count);

static inline bool graph_is_constant(const Graph *graph, Node node)
{
    return graph->nodes[node].operation == OP_CONSTANT;
}

/* The value of a constant node. */
static inline double graph_value(const Graph *graph, Node node)
{
    return graph->nodes[node].constant;
}

static inline bool graph_reads(const Graph *graph, Node node, Traits traits)
{
    return (graph->nodes[node].traits & traits) != 0;
}
