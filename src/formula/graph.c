#include "formula/graph.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BUCKET_COUNT = 256 };

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static bool are_equal(const GraphNode *a, const GraphNode *b)
{
    return a->operation == b->operation && a->input == b->input &&
           bits_of(a->constant) == bits_of(b->constant) && a->array.items == b->array.items &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

/* The bucket that holds the node, or the empty one where it belongs. */
static Node *find_bucket(const Graph *graph, const GraphNode *node)
{
    uint64_t hash = bits_of(node->constant) + (uintptr_t)node->array.items + node->input;
    for (int index = 0; index < 3; index++)
        hash = hash * 1000003 + node->operands[index];
    for (hash = random_mix(hash, node->operation);; hash++) {
        Node *bucket = &graph->buckets[hash & (graph->bucket_count - 1)];
        if (!*bucket || are_equal(&graph->nodes[*bucket - 1], node))
            return bucket;
    }
}

static void grow(Graph *graph)
{
    graph->bucket_count = graph->count ? 2 * graph->bucket_count : FIRST_BUCKET_COUNT;
    graph->buckets = ARENA_NEW(graph->arena, Node, graph->bucket_count);
    const GraphNode *old = graph->nodes;
    graph->nodes = ARENA_NEW(graph->arena, GraphNode, graph->bucket_count / 2);
    for (Node node = 0; node < graph->count; node++) {
        graph->nodes[node] = old[node];
        *find_bucket(graph, &old[node]) = node + 1;
    }
}

static Node intern(Graph *graph, GraphNode node)
{
    if (2 * graph->count == graph->bucket_count)
        grow(graph);
    Node *bucket = find_bucket(graph, &node);
    if (!*bucket) {
        graph->nodes[graph->count] = node;
        *bucket = ++graph->count;
    }
    return *bucket - 1;
}

Graph *graph_create(Arena *arena)
{
    Graph *graph = ARENA_NEW(arena, Graph, 1);
    graph->arena = arena;
    graph_constant(graph, 0);
    graph_constant(graph, 1);
    return graph;
}

Node graph_constant(Graph *graph, double value)
{
    return intern(graph, (GraphNode){.operation = OP_CONSTANT, .constant = value == 0 ? 0 : value});
}

Node graph_input(Graph *graph, int input, Traits traits)
{
    return intern(graph, (GraphNode){.operation = OP_INPUT, .input = input, .traits = traits});
}

static Node fold_or_intern(Graph *graph, GraphNode node)
{
    bool constant = true;
    double values[3];
    for (int index = 0; index < 3; index++) {
        constant = constant && graph_is_constant(graph, node.operands[index]);
        values[index] = graph_value(graph, node.operands[index]);
        node.traits |= graph->nodes[node.operands[index]].traits;
    }
    if (!constant)
        return intern(graph, node);
    return graph_constant(
        graph, operation_apply(node.operation, values[0], values[1], values[2], node.array));
}

static Node negate(Graph *graph, Node a)
{
    return graph_apply(graph, OP_NEGATE, a, 0, 0);
}

enum { NO_SHORTCUT = -1 };

/* `z < 5`, `5 > z`, `-z > -5` and `z - 5 < 0` become one switch, so that they flip as one. */
static Node shortcut_sign(Graph *graph, Node a, Node b)
{
    GraphNode left = graph->nodes[a];
    bool is_against_constant = graph_is_constant(graph, b);
    if (!is_against_constant && (left.operation == OP_CONSTANT || a > b))
        return negate(graph, graph_apply(graph, OP_SIGN, b, a, 0));
    if (left.operation == OP_NEGATE && is_against_constant)
        return negate(graph, graph_apply(graph, OP_SIGN, left.operands[0], negate(graph, b), 0));
    if (left.operation == OP_SUBTRACT && b == NODE_ZERO)
        return graph_apply(graph, OP_SIGN, left.operands[0], left.operands[1], 0);
    return NO_SHORTCUT;
}

static bool has_value(const Graph *graph, Node node, double value)
{
    return graph_is_constant(graph, node) && graph_value(graph, node) == value;
}

static Node shortcut_product(Graph *graph, Node a, Node b)
{
    if (a == NODE_ONE || b == NODE_ONE)
        return a == NODE_ONE ? b : a;
    if (has_value(graph, a, -1) || has_value(graph, b, -1))
        return negate(graph, has_value(graph, a, -1) ? b : a);
    return NO_SHORTCUT;
}

/* A cheaper node with the same value. */
static Node shortcut(Graph *graph, Operation operation, Node a, Node b, Node c)
{
    switch (operation) {
    case OP_ADD:
        if (a == NODE_ZERO)
            return b;
        return b == NODE_ZERO ? a : NO_SHORTCUT;
    case OP_SUBTRACT:
        if (b == NODE_ZERO)
            return a;
        return a == NODE_ZERO ? negate(graph, b) : NO_SHORTCUT;
    case OP_MULTIPLY:
        return shortcut_product(graph, a, b);
    case OP_DIVIDE:
        return b == NODE_ONE ? a : NO_SHORTCUT;
    case OP_NEGATE:
        return graph->nodes[a].operation == OP_NEGATE ? graph->nodes[a].operands[0] : NO_SHORTCUT;
    case OP_POW:
        return has_value(graph, b, 2) ? graph_apply(graph, OP_MULTIPLY, a, a, 0) : NO_SHORTCUT;
    case OP_SELECT:
        if (!graph_is_constant(graph, a) || isnan(graph_value(graph, a)))
            return b == c && b <= NODE_ONE ? b : NO_SHORTCUT;
        return a == NODE_ZERO ? c : b;
    case OP_SIGN:
        return shortcut_sign(graph, a, b);
    default:
        return NO_SHORTCUT;
    }
}

Node graph_apply(Graph *graph, Operation operation, Node a, Node b, Node c)
{
    Node node = shortcut(graph, operation, a, b, c);
    if (node != NO_SHORTCUT)
        return node;
    return fold_or_intern(graph, (GraphNode){.operation = operation, .operands = {a, b, c}});
}

Node graph_apply_array(Graph *graph, Operation operation, Node a, OperationArray array)
{
    return fold_or_intern(graph,
                          (GraphNode){.operation = operation, .operands = {a}, .array = array});
}

Node graph_rebuild(Graph *graph, Node node, const Node *replacements)
{
    GraphNode copy = graph->nodes[node];
    int count = operation_operand_count(copy.operation);
    for (int index = 0; index < count; index++)
        copy.operands[index] = replacements[copy.operands[index]];
    return count ? fold_or_intern(graph, copy) : node;
}

void graph_substitute(Graph *graph, NodeList roots, NodeList originals, const Node *replacements)
{
    int size = graph->count;
    bool *needed = graph_needed(graph, roots.items, roots.count);
    Node *rebuilt = memory_allocate(size, sizeof *rebuilt);
    for (Node node = 0; node < size; node++) {
        rebuilt[node] = needed[node] ? graph_rebuild(graph, node, rebuilt) : node;
        for (int index = 0; index < originals.count; index++)
            if (node == originals.items[index])
                rebuilt[node] = replacements[index];
    }
    FOR_EACH (root, roots)
        *root = rebuilt[*root];
    free(rebuilt);
    free(needed);
}

void graph_rewind(Graph *graph, int count)
{
    /* Newest first, so that no remaining node's search passes over an emptied bucket. */
    while (graph->count > count)
        *find_bucket(graph, &graph->nodes[--graph->count]) = 0;
}

bool *graph_needed(const Graph *graph, const Node *roots, int count)
{
    bool *needed = memory_allocate(graph->count, sizeof *needed);
    for (int index = 0; index < count; index++)
        needed[roots[index]] = true;
    for (Node node = graph->count - 1; node >= 0; node--)
        for (int index = 0; needed[node] && index < 3; index++)
            needed[graph->nodes[node].operands[index]] = true;
    return needed;
}
