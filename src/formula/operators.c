#include "formula/operators.h"

#include "base/memory.h"

static const Operator operators[] = {
    {"+", LEVEL_SUM, OP_ADD, false},           {"-", LEVEL_SUM, OP_SUBTRACT, false},
    {"*", LEVEL_PRODUCT, OP_MULTIPLY, false},  {"/", LEVEL_PRODUCT, OP_DIVIDE, false},
    {"%", LEVEL_PRODUCT, OP_FLOOR, false},     {"<", LEVEL_ORDER, OP_IS_NEGATIVE, false},
    {">", LEVEL_ORDER, OP_IS_POSITIVE, false}, {"<=", LEVEL_ORDER, OP_IS_POSITIVE, true},
    {">=", LEVEL_ORDER, OP_IS_NEGATIVE, true}, {"==", LEVEL_EQUAL, OP_IS_ZERO, false},
    {"!=", LEVEL_EQUAL, OP_IS_ZERO, true},     {"&&", LEVEL_AND, OP_SELECT, false},
    {"||", LEVEL_OR, OP_SELECT, false},
};

const Operator *operator_find(Token token)
{
    for (int index = 0; index < COUNT_OF(operators); index++)
        if (token_is(token, operators[index].symbol))
            return &operators[index];
    return NULL;
}

Node operator_remainder(Graph *graph, Node a, Node b)
{
    Node whole = graph_apply(graph, OP_FLOOR, graph_apply(graph, OP_DIVIDE, a, b, 0), 0, 0);
    return graph_apply(graph, OP_SUBTRACT, a, graph_apply(graph, OP_MULTIPLY, b, whole, 0), 0);
}
