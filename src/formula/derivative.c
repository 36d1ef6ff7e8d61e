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

static Node differentiate(Graph *graph, Node f, const Node *known)
{
    GraphNode node = graph->nodes[f];
    Node a = node.operands[0], b = node.operands[1], sum = NODE_ZERO;
    if (node.operation == OP_SELECT)
        return node_select(graph, a, known[b], known[node.operands[2]]);
    for (int index = 0; index < 2; index++) {
        const char *partial = partials[node.operation][index];
        Node rate = known[node.operands[index]];
        if (!partial || rate == NODE_ZERO)
            continue;
        Node term = node_multiply(graph, FORMULA(graph, partial, a, b, f), rate);
        /* A root is infinitely steep at 0, but it stays put while its operand does. */
        if (node.operation == OP_SQRT || node.operation == OP_POW)
            term = node_select(graph, a, term, node_select(graph, rate, term, NODE_ZERO));
        sum = node_add(graph, sum, term);
    }
    return sum;
}

void derivative_take(Graph *graph, const Node *roots, int count, const Node *rates, int rate_count,
                     Node *derivatives)
{
    int size = graph->count;
    bool *needed = graph_needed(graph, roots, count);
    Node *known = memory_allocate(size, sizeof *known);
    for (Node node = 0; node < size; node++) {
        int input = graph->nodes[node].input;
        if (graph->nodes[node].operation == OP_INPUT)
            known[node] = input >= 0 && input < rate_count ? rates[input] : NODE_ZERO;
        else if (needed[node])
            known[node] = differentiate(graph, node, known);
    }
    for (int index = 0; index < count; index++)
        derivatives[index] = known[roots[index]];
    free(known);
    free(needed);
}
