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

Node graph_rebuild(Graph *graph, Node node, const Node *operands)
{
    GraphNode source = graph->nodes[node];
    if (!operation_operand_count(source.operation))
        return node;
    Node rebuilt =
        source.array.items
            ? graph_apply_array(graph, source.operation, operands[0], source.array)
            : graph_apply(graph, source.operation, operands[0], operands[1], operands[2]);
    return source.is_wild ? graph_mark_wild(graph, rebuilt) : rebuilt;
}

Node graph_mark_wild(Graph *graph, Node node)
{
    graph->nodes[node].is_wild = true;
    return node;
}

void graph_substitute(Graph *graph, NodeList roots, NodeList originals, const Node *replacements)
{
    NodeList reach = graph_reach(graph, roots.items, roots.count);
    Node *rebuilt = memory_allocate(reach.count, sizeof *rebuilt);
    bool *is_replaced = memory_allocate(reach.count, sizeof *is_replaced);
    for (int index = 0; index < originals.count; index++) {
        int place = graph_place_in(reach, originals.items[index]);
        if (place >= 0) {
            rebuilt[place] = replacements[index];
            is_replaced[place] = true;
        }
    }
    for (int place = 0; place < reach.count; place++) {
        Node operands[3];
        graph_map_operands(graph, reach, rebuilt, reach.items[place], operands);
        if (!is_replaced[place])
            rebuilt[place] = graph_rebuild(graph, reach.items[place], operands);
    }
    FOR_EACH (root, roots)
        *root = rebuilt[graph_place_in(reach, *root)];
    free(is_replaced);
    free(rebuilt);
    free(reach.items);
}

void graph_rewind(Graph *graph, int count)
{
    /* Newest first, so that no remaining node's search passes over an emptied bucket. */
    while (graph->count > count)
        *find_bucket(graph, &graph->nodes[--graph->count]) = 0;
}

/* A binary heap of nodes, with the latest on top. */
typedef struct {
    Node *items;
    int count, capacity;
} Heap;

static void heap_push(Heap *heap, Node node)
{
    if (heap->count == heap->capacity) {
        heap->capacity = 2 * heap->capacity + 64;
        heap->items = memory_resize(heap->items, heap->capacity, sizeof *heap->items);
    }
    int place = heap->count++;
    for (; place && heap->items[(place - 1) / 2] < node; place = (place - 1) / 2)
        heap->items[place] = heap->items[(place - 1) / 2];
    heap->items[place] = node;
}

static Node heap_pop(Heap *heap)
{
    Node top = heap->items[0], last = heap->items[--heap->count];
    int place = 0;
    for (int child = 1; child < heap->count; place = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && heap->items[child + 1] > heap->items[child];
        if (heap->items[child] <= last)
            break;
        heap->items[place] = heap->items[child];
    }
    heap->items[place] = last;
    return top;
}

/* Operands precede their users. So if the latest node is always taken first, all that lead to one
 * node are taken before it, and its repeats come together. */
NodeList graph_reach(const Graph *graph, const Node *roots, int count)
{
    Heap waiting = {0}, found = {0};
    heap_push(&waiting, NODE_ZERO);
    for (int index = 0; index < count; index++)
        heap_push(&waiting, roots[index]);
    for (Node previous = -1; waiting.count;) {
        Node node = heap_pop(&waiting);
        if (node == previous)
            continue;
        heap_push(&found, previous = node); /* In falling order, so it only appends. */
        for (int index = 0; index < 3; index++)
            if (graph->nodes[node].operands[index] != NODE_ZERO)
                heap_push(&waiting, graph->nodes[node].operands[index]);
    }
    for (int low = 0, high = found.count - 1; low < high; low++, high--) {
        Node kept = found.items[low];
        found.items[low] = found.items[high];
        found.items[high] = kept;
    }
    free(waiting.items);
    return (NodeList){found.items, found.count};
}

int graph_place_in(NodeList reach, Node node)
{
    int low = 0;
    for (int high = node == NODE_ZERO ? 1 : reach.count; high - low > 1;) {
        int middle = low + (high - low) / 2;
        bool is_later = reach.items[middle] <= node;
        low = is_later ? middle : low;
        high = is_later ? high : middle;
    }
    return reach.items[low] == node ? low : -1;
}

void graph_map_operands(const Graph *graph, NodeList reach, const Node *values, Node node,
                        Node *operands)
{
    for (int index = 0; index < 3; index++)
        operands[index] = values[graph_place_in(reach, graph->nodes[node].operands[index])];
}

bool graph_is_truth(const Graph *graph, Node node)
{
    const GraphNode *source = &graph->nodes[node];
    if (source->operation == OP_SELECT)
        return graph_is_truth(graph, source->operands[2]) &&
               graph_is_truth(graph, source->operands[1]);
    return source->operation == OP_IS_ZERO || source->operation == OP_IS_POSITIVE ||
           source->operation == OP_IS_NEGATIVE || source->operation == OP_CONSTANT;
}

bool graph_is_sum_of_squares(const Graph *graph, Node node)
{
    const GraphNode *source = &graph->nodes[node];
    if (source->operation == OP_ADD)
        return graph_is_sum_of_squares(graph, source->operands[1]) &&
               graph_is_sum_of_squares(graph, source->operands[0]);
    return source->operation == OP_MULTIPLY && source->operands[0] == source->operands[1];
}

bool graph_is_size(const Graph *graph, Node node)
{
    const GraphNode *source = &graph->nodes[node], *second = &graph->nodes[source->operands[1]];
    if (source->operation == OP_SELECT) /* abs(a) is a < 0 ? -a : a. */
        return graph->nodes[source->operands[0]].operation == OP_IS_NEGATIVE &&
               second->operation == OP_NEGATE && second->operands[0] == source->operands[2];
    bool is_root = source->operation == OP_SQRT ||
                   (source->operation == OP_POW && second->operation == OP_CONSTANT &&
                    second->constant == 0.5);
    return source->operation == OP_HYPOT ||
           (is_root && graph_is_sum_of_squares(graph, source->operands[0]));
}
