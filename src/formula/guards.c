#include "formula/guards.h"

#include "base/memory.h"
#include "formula/algebra.h"

#include <stdlib.h>

static Node margin_of(Graph *graph, GraphNode source, Node piece)
{
    Node a = source.operands[0];
    if (source.operation == OP_SIGN)
        return graph_apply(graph, OP_SIGN_MARGIN, a, source.operands[1], piece);
    if (source.operation == OP_FLOOR)
        return graph_apply(graph, OP_INTERVAL_MARGIN, a, piece, node_add(graph, piece, NODE_ONE));
    OperationArray ends = {source.array.items + 1, source.array.length - 1};
    Node start = graph_apply_array(graph, OP_LOOKUP, piece, source.array);
    Node end = graph_apply_array(graph, OP_LOOKUP, piece, ends);
    return graph_apply(graph, OP_INTERVAL_MARGIN, a, start, end);
}

static Guard guard_switch(Graph *graph, Node live, int input)
{
    GraphNode source = graph->nodes[live];
    Guard guard = {.input = input, .is_sign = source.operation == OP_SIGN};
    guard.piece = graph_apply(graph, OP_HOLD, graph_input(graph, input, 0), live, 0);
    guard.margin = margin_of(graph, source, guard.piece);
    Node boundary = guard.is_sign ? source.operands[1] : guard.piece;
    if (source.operation == OP_SEGMENT)
        boundary = graph_apply_array(graph, OP_LOOKUP, guard.piece, source.array);
    guard.argument = node_subtract(graph, source.operands[0], boundary);
    return guard;
}

/* Fills `held` for the nodes that the roots read, other than those done before. */
static void hold_switches(Graph *graph, NodeList roots, Traits varying, int first_input,
                          NodeList held, Guards *guards)
{
    bool *needed = graph_needed(graph, roots.items, roots.count);
    for (Node node = NODE_ONE; node < held.count; node++) {
        if (!needed[node] || held.items[node])
            continue;
        Operation operation = graph->nodes[node].operation;
        held.items[node] = graph_rebuild(graph, node, held.items);
        if ((operation == OP_SIGN || operation == OP_FLOOR || operation == OP_SEGMENT) &&
            graph_reads(graph, node, varying)) {
            Guard guard = guard_switch(graph, held.items[node], first_input + guards->all.count);
            LIST_PUSH(graph->arena, guards->all, guard);
            held.items[node] = guard.piece;
        }
    }
    free(needed);
}

Guards guards_hold(Graph *graph, NodeList roots, int leading_root_count, Traits varying,
                   int first_input)
{
    Guards guards = {0};
    NodeList held = {memory_allocate(graph->count, sizeof(Node)), graph->count};
    NodeList leading = {roots.items, leading_root_count};
    hold_switches(graph, leading, varying, first_input, held, &guards);
    guards.leading_count = guards.all.count;
    hold_switches(graph, roots, varying, first_input, held, &guards);
    FOR_EACH (root, roots)
        *root = held.items[*root];
    free(held.items);
    return guards;
}
