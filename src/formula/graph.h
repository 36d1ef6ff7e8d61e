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
    bool is_wild; /* It may hide a pulse, a wave or a pole between samples. See bounds.h. */
} GraphNode;

typedef struct Curve Curve;
typedef struct Layers Layers;

typedef struct {
    Arena *arena;
    GraphNode *nodes;
    int count;
    Node *buckets; /* A hash table of node + 1, at most half full. */
    int bucket_count;
    uint64_t seed; /* Of noise. */
    /* The built-in tables, made when first used. All uses share them, and so share their nodes. */
    const Layers *layers;
    const Curve *g1, *g7;
} Graph;

Graph *graph_create(Arena *arena);

Node graph_constant(Graph *graph, double value);
Node graph_input(Graph *graph, int input, Traits traits);

/* Operands that the operation does not take are NODE_ZERO. */
Node graph_apply(Graph *graph, Operation operation, Node a, Node b, Node c);

/* For OP_SEGMENT and OP_LOOKUP. The array must outlive the graph. */
Node graph_apply_array(Graph *graph, Operation operation, Node a, OperationArray array);

/* The same operation as `node`, on three other operands. */
Node graph_rebuild(Graph *graph, Node node, const Node *operands);

/* Returns the node. */
Node graph_mark_wild(Graph *graph, Node node);

/* Rewrites the roots so that they read `replacements[k]` wherever they read `originals[k]`. */
void graph_substitute(Graph *graph, NodeList roots, NodeList originals, const Node *replacements);

/* Forgets every node made since the graph had `count`. */
void graph_rewind(Graph *graph, int count);

/* The roots and all that they read, in rising order, starting with NODE_ZERO. Its cost follows
 * their number, not the graph's size. Release the items with free(). */
NodeList graph_reach(const Graph *graph, const Node *roots, int count);

/* The place of a node in such a list, or -1. */
int graph_place_in(NodeList reach, Node node);

/* Looks up the node's three operands in `values`, which has an item for each node of `reach`. */
void graph_map_operands(const Graph *graph, NodeList reach, const Node *values, Node node,
                        Node *operands);

/* Whether the node is a constant, a test, or a choice between such. */
bool graph_is_truth(const Graph *graph, Node node);

bool graph_is_sum_of_squares(const Graph *graph, Node node);

/* Whether the node is an abs(), a hypot() or the root of a sum of squares. */
bool graph_is_size(const Graph *graph, Node node);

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
