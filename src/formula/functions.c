#include "formula/functions.h"

#include "formula/atmosphere.h"
#include "formula/drag_curves.h"
#include "formula/noise.h"
#include "formula/parser.h"

#include <string.h>

#define ELEMENTARY_ROW(constant, function, count)                                                  \
    {.name = #function, .operand_count = (count), .operation = OP_##constant},

static Node standard_density(Graph *graph, Node height)
{
    return atmosphere_at(graph, height).density;
}

static Node standard_pressure(Graph *graph, Node height)
{
    return atmosphere_at(graph, height).pressure;
}

static Node standard_temperature(Graph *graph, Node height)
{
    return atmosphere_at(graph, height).temperature;
}

const Function functions[] = {
    {"pi", .definition = "3.141592653589793"},
    {"e", .definition = "2.718281828459045"},
    {"deg", .definition = "pi / 180"},
    {"inch", .definition = "0.0254"},
    {"ft", .definition = "0.3048"},
    {"yd", .definition = "0.9144"},
    {"mile", .definition = "1609.344"},
    {"mph", .definition = "0.44704"},
    {"knot", .definition = "1852 / 3600"},
    {"kmh", .definition = "1000 / 3600"},
    {"lb", .definition = "0.45359237"},
    {"grain", .definition = "64.79891e-6"},
    {"sqrt", 1, .operation = OP_SQRT},
    {"sign", 1, .operation = OP_SIGN},
    {"floor", 1, .operation = OP_FLOOR},
    {"ceil", 1, .definition = "-floor(-a)"},
    /* Adding a whole half would round up the number just below a half, and odd ones past 2^52. */
    {"round", 1,
     .definition = "a < 0 ? -floor(0.49999999999999994 - a) : floor(a + 0.49999999999999994)"},
    {"abs", 1, .definition = "a < 0 ? -a : a"},
    {"min", 2, .takes_more = true, .definition = "a < b ? a : b"},
    {"max", 2, .takes_more = true, .definition = "a < b ? b : a"},
    {"hypot", 2, .takes_more = true, .operation = OP_HYPOT},
    {"clamp", 3, .definition = "a < b ? b : a > c ? c : a"},
    {"noise", NOISE_MOST_ARGUMENTS, .build = noise_node},
    {"uniform", 2, .draw_count = 1, .definition = "a + (b - a) * u"},
    /* The Box-Muller transform. */
    {"normal", 2, .draw_count = 2, .definition = "a + b * sqrt(-2 * log(u)) * cos(2 * pi * v)"},
    {"lognormal", 2, .draw_count = 2,
     .definition = "exp(a + b * sqrt(-2 * log(u)) * cos(2 * pi * v))"},
    {"g1", 1, .table = drag_curve_g1},
    {"g7", 1, .table = drag_curve_g7},
    {"us1976_density", 1, .table = standard_density},
    {"us1976_pressure", 1, .table = standard_pressure},
    {"us1976_temperature", 1, .table = standard_temperature},
    ELEMENTARY_FUNCTIONS(ELEMENTARY_ROW) /* sin(), exp() and the like. */
    {0},
};

const Function *function_find(const char *name)
{
    for (const Function *function = functions; function->name; function++)
        if (strcmp(function->name, name) == 0)
            return function;
    return NULL;
}

Node function_apply(Graph *graph, const Function *function, const Node *operands, const Node *draws)
{
    Node a = operands[0], b = operands[1], c = operands[2], u = draws[0], v = draws[1];
    if (function->table)
        return function->table(graph, a);
    if (function->definition)
        return FORMULA(graph, function->definition, a, b, c, u, v);
    return graph_apply(graph, function->operation, a, b, c);
}
