#include "formula/algebra.h"

#include "base/vec3.h"

Node node_add(Graph *graph, Node a, Node b)
{
    return graph_apply(graph, OP_ADD, a, b, 0);
}

Node node_subtract(Graph *graph, Node a, Node b)
{
    return graph_apply(graph, OP_SUBTRACT, a, b, 0);
}

Node node_negate(Graph *graph, Node a)
{
    return graph_apply(graph, OP_NEGATE, a, 0, 0);
}

Node node_multiply(Graph *graph, Node a, Node b)
{
    return a == NODE_ZERO || b == NODE_ZERO ? NODE_ZERO : graph_apply(graph, OP_MULTIPLY, a, b, 0);
}

Node node_divide(Graph *graph, Node a, Node b)
{
    return a == NODE_ZERO ? NODE_ZERO : graph_apply(graph, OP_DIVIDE, a, b, 0);
}

Node node_power(Graph *graph, Node base, int power)
{
    if (power == 1)
        return base;
    Node half = node_power(graph, base, power / 2), square = node_multiply(graph, half, half);
    return power % 2 ? node_multiply(graph, square, base) : square;
}

Node node_select(Graph *graph, Node condition, Node chosen, Node otherwise)
{
    return graph_apply(graph, OP_SELECT, condition, chosen, otherwise);
}

Node node_less(Graph *graph, Node a, Node b)
{
    return graph_apply(graph, OP_IS_NEGATIVE, graph_apply(graph, OP_SIGN, a, b, 0), 0, 0);
}

Node node_equal(Graph *graph, Node a, Node b)
{
    return node_not(graph, graph_apply(graph, OP_SIGN, a, b, 0));
}

Node node_not(Graph *graph, Node a)
{
    return graph_apply(graph, OP_IS_ZERO, a, 0, 0);
}

Node node_when(Graph *graph, Node condition, Node value)
{
    return value == NODE_ONE ? condition : node_select(graph, condition, value, NODE_ZERO);
}

Node node_or(Graph *graph, Node a, Node b)
{
    return node_select(graph, a, NODE_ONE, b);
}

Node node_min(Graph *graph, Node a, Node b)
{
    return node_select(graph, node_less(graph, a, b), a, b);
}

NodeVector nodes_add_scaled(Graph *graph, NodeVector a, NodeVector b, Node factor)
{
    FOR_AXES (axis)
        a.axes[axis] = node_add(graph, a.axes[axis], node_multiply(graph, b.axes[axis], factor));
    return a;
}

NodeVector nodes_subtract(Graph *graph, NodeVector a, NodeVector b)
{
    FOR_AXES (axis)
        a.axes[axis] = node_subtract(graph, a.axes[axis], b.axes[axis]);
    return a;
}

NodeVector nodes_scale(Graph *graph, NodeVector a, Node factor)
{
    return nodes_add_scaled(graph, (NodeVector){0}, a, factor);
}

NodeVector nodes_cross(Graph *graph, NodeVector a, NodeVector b)
{
    NodeVector product;
    FOR_AXES (axis) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        Node forward = node_multiply(graph, a.axes[next], b.axes[last]);
        Node backward = node_multiply(graph, a.axes[last], b.axes[next]);
        product.axes[axis] = node_subtract(graph, forward, backward);
    }
    return product;
}

NodeVector nodes_select(Graph *graph, Node condition, NodeVector chosen, NodeVector otherwise)
{
    FOR_AXES (axis)
        chosen.axes[axis] = node_select(graph, condition, chosen.axes[axis], otherwise.axes[axis]);
    return chosen;
}

NodeVector nodes_unit(Graph *graph, NodeVector a)
{
    Node length = nodes_length(graph, a);
    FOR_AXES (axis)
        a.axes[axis] = node_divide(graph, a.axes[axis], length);
    return a;
}

Node nodes_dot(Graph *graph, NodeVector a, NodeVector b)
{
    Node sum = NODE_ZERO;
    FOR_AXES (axis)
        sum = node_add(graph, sum, node_multiply(graph, a.axes[axis], b.axes[axis]));
    return sum;
}

Node nodes_length(Graph *graph, NodeVector a)
{
    return graph_apply(graph, OP_SQRT, nodes_dot(graph, a, a), 0, 0);
}

bool nodes_read(const Graph *graph, NodeVector a, Traits traits)
{
    return graph_reads(graph, a.axes[0], traits) || graph_reads(graph, a.axes[1], traits) ||
           graph_reads(graph, a.axes[2], traits);
}
