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
    Curve curve = {{knots, count + 2},
                   {start_x, count + 1},
                   {start_y, count + 1},
                   .slope = {slope, count + 1}};
    return arena_copy(arena, &curve, 1, sizeof curve);
}

static OperationArray coefficients_of(const Curve *curve, int power)
{
    return power == 0 ? curve->y : power == 1 ? curve->slope : curve->higher.items[power - 2];
}

/* The term c u^n becomes c u^(n+1) / (n+1), and each segment starts from the area before it. */
const Curve *curve_integrate(Arena *arena, const Curve *curve, bool is_zero_outside)
{
    int count = curve->x.length, degree = curve->higher.count + 2;
    double *x = arena_copy(arena, curve->x.items, count, sizeof *x);
    double *area = ARENA_NEW(arena, double, count);
    x[0] = x[1];
    Curve *integral = ARENA_NEW(arena, Curve, 1);
    *integral = (Curve){curve->knots, {x, count}, .y = {area, count}};
    for (int power = 1; power <= degree; power++) {
        double *terms = ARENA_NEW(arena, double, count);
        for (int segment = is_zero_outside; segment < count - is_zero_outside; segment++)
            terms[segment] = coefficients_of(curve, power - 1).items[segment] / power;
        if (power == 1)
            integral->slope = (OperationArray){terms, count};
        else
            LIST_PUSH(arena, integral->higher, (OperationArray){terms, count});
    }
    for (int segment = 1; segment + 1 < count; segment++) {
        double width = x[segment + 1] - x[segment], gain = 0;
        for (int power = degree; power; power--)
            gain = (coefficients_of(integral, power).items[segment] + gain) * width;
        area[segment + 1] = area[segment] + gain;
    }
    return integral;
}

Node curve_node(Graph *graph, const Curve *curve, Node argument)
{
    Node segment = graph_apply_array(graph, OP_SEGMENT, argument, curve->knots);
    Node x = graph_apply_array(graph, OP_LOOKUP, segment, curve->x);
    Node y = graph_apply_array(graph, OP_LOOKUP, segment, curve->y);
    Node slope = graph_apply_array(graph, OP_LOOKUP, segment, curve->slope);
    Node u = node_subtract(graph, argument, x), bend = NODE_ZERO;
    for (int term = curve->higher.count - 1; term >= 0; term--) {
        Node factor = graph_apply_array(graph, OP_LOOKUP, segment, curve->higher.items[term]);
        bend = node_multiply(graph, node_add(graph, factor, bend), u);
    }
    return node_add(graph, y, node_multiply(graph, node_add(graph, slope, bend), u));
}

bool curve_has_steps(OperationArray knots)
{
    for (int index = 1; index < knots.length; index++)
        if (knots.items[index] == knots.items[index - 1])
            return true;
    return false;
}
