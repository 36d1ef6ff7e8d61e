#include "formula/derivative.h"

#include "base/memory.h"
#include "formula/algebra.h"
#include "formula/parser.h"

#include <stdlib.h>

/* The partial derivatives of f = operation(a, b), by a and by b. */
static const char *const partials[OP_INPUT + 1][2] = {
    [OP_ADD] = {"1", "1"},
    [OP_SUBTRACT] = {"1", "-1"},
    [OP_MULTIPLY] = {"b", "a"},
    [OP_DIVIDE] = {"1 / b", "-f / b"},
    [OP_NEGATE] = {"-1"},
    [OP_PACED] = {"1"},
    [OP_SQRT] = {"0.5 / f"},
    [OP_HYPOT] = {"f ? a / f : 0", "f ? b / f : 0"},
    [OP_SIN] = {"cos(a)"},
    [OP_COS] = {"-sin(a)"},
    [OP_TAN] = {"1 + f * f"},
    [OP_ASIN] = {"1 / sqrt(1 - a * a)"},
    [OP_ACOS] = {"-1 / sqrt(1 - a * a)"},
    [OP_ATAN] = {"1 / (1 + a * a)"},
    [OP_SINH] = {"cosh(a)"},
    [OP_COSH] = {"sinh(a)"},
    [OP_TANH] = {"1 - f * f"},
    [OP_EXP] = {"f"},
    [OP_LOG] = {"1 / a"},
    [OP_LOG10] = {"1 / (a * log(10))"},
    [OP_ATAN2] = {"b / (a * a + b * b)", "-a / (a * a + b * b)"},
    [OP_POW] = {"b ? b * a ^ (b - 1) : 0", "f ? f * log(a) : 0"},
};

static Node magnitude(Graph *graph, Node a)
{
    return graph_apply(graph, OP_MAGNITUDE, a, 0, 0);
}

/* The chain rule. With `adds_sizes` no term can cancel another, and f adds its own size. */
static Node chain(Graph *graph, Node f, const Node *changes, bool adds_sizes)
{
    GraphNode node = graph->nodes[f];
    Node a = node.operands[0], b = node.operands[1], sum = NODE_ZERO;
    if (node.operation == OP_SELECT)
        return node_select(graph, a, changes[1], changes[2]);
    if (node.operation == OP_LARGER)
        return node_select(graph, node_less(graph, a, b), changes[1], changes[0]);
    for (int index = 0; index < 2; index++) {
        const char *text = partials[node.operation][index];
        if (!text || changes[index] == NODE_ZERO)
            continue;
        Node partial = FORMULA(graph, text, a, b, f);
        Node term =
            node_multiply(graph, adds_sizes ? magnitude(graph, partial) : partial, changes[index]);
        /* A root is infinitely steep at 0, but it stays put while its operand does. */
        if (node.operation == OP_SQRT || node.operation == OP_POW)
            term = node_select(graph, a, term, node_select(graph, changes[index], term, NODE_ZERO));
        sum = node_add(graph, sum, term);
    }
    return adds_sizes && sum != NODE_ZERO ? node_add(graph, sum, magnitude(graph, f)) : sum;
}

static void propagate(Graph *graph, const Node *roots, int count, const Node *of_inputs,
                      int first_input, int input_count, bool adds_sizes, Node *results)
{
    NodeList reach = graph_reach(graph, roots, count);
    Node *known = memory_allocate(reach.count, sizeof *known);
    for (int place = 0; place < reach.count; place++) {
        Node node = reach.items[place], changes[3];
        int input = graph->nodes[node].input - first_input;
        graph_map_operands(graph, reach, known, node, changes);
        if (graph->nodes[node].operation == OP_INPUT)
            known[place] = input >= 0 && input < input_count ? of_inputs[input] : NODE_ZERO;
        else
            known[place] = chain(graph, node, changes, adds_sizes);
    }
    for (int index = 0; index < count; index++)
        results[index] = known[graph_place_in(reach, roots[index])];
    free(known);
    free(reach.items);
}

void derivative_take(Graph *graph, const Node *roots, int count, const Node *rates, int rate_count,
                     Node *derivatives)
{
    propagate(graph, roots, count, rates, 0, rate_count, false, derivatives);
}

Node derivative_by(Graph *graph, Node root, Node input)
{
    propagate(graph, &root, 1, &(Node){NODE_ONE}, graph->nodes[input].input, 1, false, &root);
    return root;
}

void derivative_sum_sizes(Graph *graph, const Node *roots, int count, const Node *sizes,
                          int size_count, Node *results)
{
    propagate(graph, roots, count, sizes, 0, size_count, true, results);
}
