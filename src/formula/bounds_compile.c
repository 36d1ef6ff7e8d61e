/* Which formulas need bounds, and their rewriting in the few operations that bounds.c knows. */
#include "base/memory.h"
#include "formula/algebra.h"
#include "formula/bounds.h"
#include "formula/parser.h"

#include <stdlib.h>

static bool is_wild(const Graph *graph, Node node, Traits varying)
{
    const GraphNode *source = &graph->nodes[node];
    bool is_curved = (int)source->operation < ELEMENTARY_COUNT || source->operation == OP_PACED ||
                     (source->operation == OP_SQRT && !graph_is_size(graph, node));
    return source->is_wild &&
           (source->operation == OP_DIVIDE ? graph_reads(graph, source->operands[1], varying)
                                           : is_curved && graph_reads(graph, node, varying));
}

void bounds_find_wild(const Graph *graph, NodeList roots, Traits varying, bool *can_hide)
{
    NodeList reach = graph_reach(graph, roots.items, roots.count);
    bool *found = memory_allocate(reach.count, sizeof *found);
    for (int place = 0; place < reach.count; place++) {
        found[place] = is_wild(graph, reach.items[place], varying);
        for (int index = 0; index < 3; index++)
            found[place] |=
                found[graph_place_in(reach, graph->nodes[reach.items[place]].operands[index])];
    }
    for (int root = 0; root < roots.count; root++)
        can_hide[root] = found[graph_place_in(reach, roots.items[root])];
    free(found);
    free(reach.items);
}

/* These operations are first rewritten in terms of fewer. `size` is |a|, and `other` is what the
 * function below supplies. */
static const char *const rewritten[OP_INPUT + 1] = {
    [OP_COS] = "sin(a + pi / 2)",
    [OP_TAN] = "sin(a) * (1 / sin(a + pi / 2))",
    [OP_ACOS] = "pi / 2 - asin(a)",
    [OP_SINH] = "0.5 * (exp(a) - exp(-a))",
    [OP_COSH] = "0.5 * (exp(a) + exp(-a))",
    [OP_LOG10] = "log(a) * (1 / log(10))",
    [OP_HYPOT] = "sqrt(a * a + b * b)",
    [OP_DIVIDE] = "a * (1 / b)",
    [OP_POW] = "other ? a * exp((b - 1) * log(size)) : exp(b * log(size))",
    [OP_SIGN_MARGIN] = "c ? (a - b) * c : -other",
    [OP_INTERVAL_MARGIN] = "-other",
};

/* Marks as wild all that `node` does to `a` and `b`. */
static void mark_above(Graph *graph, Node node, Node a, Node b)
{
    GraphNode source = graph->nodes[node];
    if (node == a || node == b)
        return;
    graph_mark_wild(graph, node);
    for (int index = 0; index < operation_operand_count(source.operation); index++)
        mark_above(graph, source.operands[index], a, b);
}

static Node rewrite(Graph *graph, Node node, const Node *operands, Traits varying)
{
    GraphNode source = graph->nodes[node];
    Node a = operands[0], b = operands[1], c = operands[2], other = NODE_ZERO;
    if (!rewritten[source.operation] || !graph_reads(graph, node, varying))
        return graph_rebuild(graph, node, operands);
    double power = graph_value(graph, b);
    bool is_nested = false; /* Powers of powers soon make a pulse. */
    if (source.operation == OP_POW)
        bounds_find_wild(graph, (NodeList){source.operands, 1}, varying, &is_nested);
    if (source.operation == OP_POW && !is_nested && power >= 1 && power <= 8 &&
        power == floor(power))
        return node_power(graph, a, (int)power); /* That keeps the line. */
    if (source.operation == OP_POW && !graph_reads(graph, b, varying))
        other = FORMULA(graph, "b % 2 == 1", b);
    if (source.operation == OP_SIGN_MARGIN)
        other = graph_apply(graph, OP_MAGNITUDE, node_subtract(graph, a, b), 0, 0);
    if (source.operation == OP_INTERVAL_MARGIN)
        other = graph_apply(graph, OP_LARGER, node_subtract(graph, b, a),
                            node_subtract(graph, a, c), 0);
    Node size = graph_apply(graph, OP_MAGNITUDE, a, 0, 0);
    Node result = FORMULA(graph, rewritten[source.operation], a, b, c, size, other);
    if (source.is_wild)
        mark_above(graph, result, a, b);
    return result;
}

const Program *bounds_compile(Graph *graph, NodeList roots, Traits varying)
{
    NodeList reach = graph_reach(graph, roots.items, roots.count);
    Node *forms = memory_allocate(reach.count + roots.count, sizeof *forms);
    for (int place = 0; place < reach.count; place++) {
        Node operands[3];
        graph_map_operands(graph, reach, forms, reach.items[place], operands);
        Node form = forms[place] = rewrite(graph, reach.items[place], operands, varying);
        /* The root of a sum of squares has only a kink, which samples do see. */
        graph->nodes[form].is_wild &= !graph_is_size(graph, form);
    }
    for (int root = 0; root < roots.count; root++)
        forms[reach.count + root] = forms[graph_place_in(reach, roots.items[root])];
    const Program *program =
        program_compile_unfused(graph->arena, graph, forms + reach.count, roots.count, varying);
    free(forms);
    free(reach.items);
    return program;
}
