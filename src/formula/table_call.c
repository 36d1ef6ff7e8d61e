#include "formula/table_call.h"

#include "base/number.h"
#include "base/tolerances.h"
#include "formula/algebra.h"

int table_argument_count(const Name *table)
{
    return table->lattice ? lattice_axis_count(table->lattice) : 1;
}

typedef struct {
    double first, last;
} Ends;

static Ends ends_of(const Name *table, int axis)
{
    OperationArray knots =
        table->lattice ? lattice_knots(table->lattice, axis) : table->curve->knots;
    return (Ends){knots.items[1], knots.items[knots.length - 2]};
}

/* An end at which a curve is 0 already needs no switch, so a motor's knots stay known beforehand.
 */
static Node zero_outside(Graph *graph, const Name *table, int axis, Node argument, Node value)
{
    Ends ends = ends_of(table, axis);
    const Curve *curve = table->rules->period ? NULL : table->curve;
    if (!curve || curve->y.items[0] != 0)
        value = node_select(graph, node_less(graph, argument, graph_constant(graph, ends.first)),
                            NODE_ZERO, value);
    if (!curve || curve->y.items[curve->y.length - 1] != 0)
        value = node_select(graph, node_less(graph, graph_constant(graph, ends.last), argument),
                            NODE_ZERO, value);
    return value;
}

static Node wrap(Graph *graph, const TableRules *rules, Node angle)
{
    Node period = graph_constant(graph, rules->period);
    Node past = node_subtract(graph, angle, graph_constant(graph, rules->least_angle));
    Node turns = graph_apply(graph, OP_FLOOR, node_divide(graph, past, period), 0, 0);
    return node_subtract(graph, angle, node_multiply(graph, period, turns));
}

Node table_call(Graph *graph, const Name *table, const Node *arguments)
{
    Node value = table->lattice ? lattice_node(graph, table->lattice, arguments)
                                : curve_node(graph, table->curve, arguments[0]);
    if (table->rules && table->rules->period)
        value = wrap(graph, table->rules, value);
    if (table->rules && table->rules->outside == OUTSIDE_ZERO)
        for (int axis = 0; axis < table_argument_count(table); axis++)
            value = zero_outside(graph, table, axis, arguments[axis], value);
    return value;
}

/* A body that lands at a table's end is there only to within rounding, and is not outside. */
Fence table_fence(Graph *graph, const Name *table, int axis, Node argument)
{
    Ends ends = ends_of(table, axis);
    double slack = NEAR_BANDS * BAND * greater(fabs(ends.first), fabs(ends.last));
    Node is_outside =
        node_or(graph, node_less(graph, argument, graph_constant(graph, ends.first - slack)),
                node_less(graph, graph_constant(graph, ends.last + slack), argument));
    const char *name =
        table->lattice ? arena_format(graph->arena, " \"%s\"", table->rules->arguments[axis]) : "";
    return (Fence){
        node_not(graph, is_outside), argument,
        arena_format(graph->arena, "the argument%s of the table \"%s\" must be from %s to %s", name,
                     table->text, number_text(ends.first).text, number_text(ends.last).text)};
}
