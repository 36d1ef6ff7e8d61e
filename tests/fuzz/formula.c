/* Compiles a formula of x and y. Folding constants, evaluating for one set of inputs and running
 * over lanes must all give the same value. */
#include "base/memory.h"
#include "formula/machine.h"
#include "formula/parser.h"
#include "fuzz/fuzz.h"

#include <math.h>
#include <stdio.h>

enum { LANES = 8 };

static bool parse(Graph *graph, const char *text, Node x, Node y, Node *root)
{
    static const double knots[] = {-1, 0, 0, 2}, heights[] = {3, 1, -4, 0.5};
    static const double sides[] = {-1, 2};
    OperationArray axes[] = {{sides, 2}, {sides, 2}};
    Name names[] = {{"x", .node = x},
                    {"y", .node = y},
                    {"grid", .lattice = lattice_create(graph->arena, axes, 2, heights, 0)},
                    {"table", .curve = curve_create(graph->arena, knots, heights, 4)}};
    Scope scope = {.names = {names, COUNT_OF(names)}};
    FormulaContext context = {.graph = graph, .scope = &scope, .draws = &(Draws){0}};
    Error error = {0};
    if (formula_parse(&context, text, root, &error))
        return true;
    fuzz_require_message(&error);
    return false;
}

/* A constant zero has no sign, so folding may differ where the sign of one shows, as in atan2(). */
static bool meets_negative_zero(Graph *graph, const double *inputs)
{
    int node_count = graph->count;
    Node *nodes = ARENA_NEW(graph->arena, Node, node_count);
    double *values = ARENA_NEW(graph->arena, double, node_count);
    for (Node node = 0; node < node_count; node++)
        nodes[node] = node;
    program_evaluate(program_compile(graph->arena, graph, nodes, node_count, 0), inputs, values);
    for (Node node = 0; node < node_count; node++)
        if (values[node] == 0 && signbit(values[node]))
            return true;
    return false;
}

static void compare_evaluations(Graph *graph, const char *text, Node root)
{
    double xs[LANES] = {0, 1, -1, 0.3, 1e300, -2.5, 1e-310, 7};
    double ys[LANES] = {0, 2, 0.5, -0.3, 1e300, 0, 3, 7};
    const Program *program = program_compile(graph->arena, graph, &root, 1, 1);
    Machine machine = machine_create(graph->arena, program, LANES);
    machine_prepare(&machine, (double *[]){xs, ys}, LANES);
    machine_run(&machine, (double *[]){xs, ys}, LANES);
    for (int lane = 0; lane < LANES; lane++) {
        double alone, together = machine.outputs[0][lane];
        program_evaluate(program, (double[]){xs[lane], ys[lane]}, &alone);
        Node folded = NODE_ZERO;
        parse(graph, text, graph_constant(graph, xs[lane]), graph_constant(graph, ys[lane]),
              &folded);
        double constant = graph_value(graph, folded);
        if ((alone != together && !(isnan(alone) && isnan(together))) ||
            (isfinite(alone) && isfinite(constant) && alone != constant &&
             !meets_negative_zero(graph, (double[]){xs[lane], ys[lane]}))) {
            fprintf(stderr, "at x = %g, y = %g: %.17g alone, %.17g in a lane, %.17g folded\n",
                    xs[lane], ys[lane], alone, together, constant);
            abort();
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = {0};
    Graph *graph = graph_create(&arena);
    const char *text = arena_format(&arena, "%.*s", (int)size, size ? (const char *)bytes : "");
    Node root;
    if (parse(graph, text, graph_input(graph, 0, 1), graph_input(graph, 1, 2), &root))
        compare_evaluations(graph, text, root);
    arena_free(&arena);
    return 0;
}
