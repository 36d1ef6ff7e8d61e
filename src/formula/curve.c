#include "formula/curve.h"

#include "formula/algebra.h"

const Curve *curve_create(Arena *arena, const double *x, const double *y, int count)
{
    double *knots = ARENA_NEW(arena, double, count + 2);
    double *start_x = ARENA_NEW(arena, double, count + 1);
    double *start_y = ARENA_NEW(arena, double, count + 1);
    double *slope = ARENA_NEW(arena, double, count + 1);
    knots[0] = -INFINITY;
    start_y[0] = y[0];
    for (int point = 0; point < count; point++) {
        knots[point + 1] = start_x[point + 1] = x[point];
        start_y[point + 1] = y[point];
        if (point + 1 < count && x[point + 1] > x[point])
            slope[point + 1] = (y[point + 1] - y[point]) / (x[point + 1] - x[point]);
    }
    knots[count + 1] = INFINITY;
    Curve curve = {
        {knots, count + 2}, {start_x, count + 1}, {start_y, count + 1}, {slope, count + 1}};
    return arena_copy(arena, &curve, 1, sizeof curve);
}

Node curve_node(Graph *graph, const Curve *curve, Node argument)
{
    Node segment = graph_apply_array(graph, OP_SEGMENT, argument, curve->knots);
    Node x = graph_apply_array(graph, OP_LOOKUP, segment, curve->x);
    Node y = graph_apply_array(graph, OP_LOOKUP, segment, curve->y);
    Node slope = graph_apply_array(graph, OP_LOOKUP, segment, curve->slope);
    return node_add(graph, y, node_multiply(graph, slope, node_subtract(graph, argument, x)));
}

bool curve_has_steps(OperationArray knots)
{
    for (int index = 1; index < knots.length; index++)
        if (knots.items[index] == knots.items[index - 1])
            return true;
    return false;
}
