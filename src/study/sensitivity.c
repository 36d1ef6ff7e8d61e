#include "study/sensitivity.h"

#include "base/order.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Shares of a parameter's variance that the other parameters leave unexplained. Below the first,
 * what is left may be no more than the rounding of a file of cases. A derived parameter is left out
 * sooner, since its sources then show its effect, while a fit with both gives two large numbers
 * that cancel. Below the last, a coefficient is ten times as uncertain as it would be alone. */
static const double SAME = 1e-8, SAME_IF_DERIVED = 1e-3, ALIKE = 1e-2;

/* Marks the run's values and the draws that a node reads. Returns whether any was new. */
static bool mark_sources(const Graph *graph, Node node, bool *is_marked)
{
    bool has_new = false;
    NodeList reach = graph_reach(graph, &node, 1);
    FOR_EACH (part, reach) {
        Operation operation = graph->nodes[*part].operation;
        has_new |= !is_marked[*part] && (operation == OP_INPUT || operation == OP_HASH);
        is_marked[*part] = true;
    }
    free(reach.items);
    return has_new;
}

static bool refuse_constants(const Model *model, Error *error)
{
    return FAIL_INPUT(error,
                      "%s: --sensitivity needs a parameter that varies; use --vary or --cases, or "
                      "--runs with a random draw in \"parameters\"",
                      model->name);
}

bool sensitivity_start(Sensitivity *sensitivity, Arena *arena, const Model *model, Columns columns,
                       Error *error)
{
    *sensitivity = (Sensitivity){.arena = arena, .model = model, .columns = columns};
    const Graph *graph = model->scene.graph;
    bool *is_marked = ARENA_NEW(arena, bool, graph->count);
    for (int index = 0; index < model->parameters.count; index++) {
        Parameter parameter = model->parameters.items[index];
        if (graph_is_constant(graph, parameter.node))
            continue;
        bool is_derived = !mark_sources(graph, parameter.node, is_marked);
        LIST_PUSH(arena, sensitivity->inputs,
                  (SensitivityInput){parameter.name, index, .is_derived = is_derived});
    }
    sensitivity->regression = regression_start(arena, sensitivity->inputs.count, columns.count);
    sensitivity->parameters = ARENA_NEW(arena, double, model->parameters.count);
    sensitivity->values = ARENA_NEW(arena, double, sensitivity->regression.variable_count);
    return sensitivity->inputs.count || refuse_constants(model, error);
}

void sensitivity_gather(Sensitivity *sensitivity, Run run, const Row *row, bool is_new_run)
{
    int input_count = sensitivity->inputs.count;
    if (is_new_run) {
        sensitivity->run_count++;
        model_parameter_values(sensitivity->model, run, sensitivity->parameters);
        for (int input = 0; input < input_count; input++)
            sensitivity->values[input] =
                sensitivity->parameters[sensitivity->inputs.items[input].parameter];
    }
    for (int column = 0; column < sensitivity->columns.count; column++)
        sensitivity->values[input_count + column] = row->values[column];
    regression_add(&sensitivity->regression, sensitivity->values);
}

/* Admits an input to the regression, unless those before it explain it. */
static void consider(Sensitivity *sensitivity, int number)
{
    SensitivityInput *inputs = sensitivity->inputs.items, *input = &inputs[number];
    double *weights = sensitivity->values;
    double unexplained = 1 - regression_fit(&sensitivity->regression, number, weights);
    input->is_unknown = unexplained < (input->is_derived ? SAME_IF_DERIVED : SAME);
    if (!input->is_unknown)
        regression_admit(&sensitivity->regression, number);
    if (unexplained >= ALIKE)
        return;
    Buffer others = {0};
    for (int other = 0; other < sensitivity->inputs.count; other++) {
        if (weights[other] * weights[other] <= greater(unexplained, SAME))
            continue;
        buffer_format(&others, "%s\"%s\"", others.size ? ", " : "", inputs[other].name);
        inputs[other].is_unknown |= input->is_unknown && !input->is_derived;
    }
    const char *outcome = !input->is_unknown  ? "their coefficients are uncertain"
                          : input->is_derived ? "it has no coefficient, and its effect counts there"
                                              : "they have no coefficients; vary them separately";
    LIST_PUSH(sensitivity->arena, sensitivity->warnings,
              arena_format(sensitivity->arena, "\"%s\" %s be told apart from %s, so %s",
                           input->name, input->is_unknown ? "cannot" : "can hardly",
                           others.size ? others.bytes : "the other parameters", outcome));
    buffer_free(&others);
}

static bool choose_inputs(Sensitivity *sensitivity, Error *error)
{
    const Regression *regression = &sensitivity->regression;
    const SensitivityInput *inputs = sensitivity->inputs.items;
    int64_t run_count = sensitivity->run_count;
    int source_count = 0;
    for (int input = 0; input < sensitivity->inputs.count; input++)
        source_count +=
            !inputs[input].is_derived && (run_count < 2 || regression_varies(regression, input));
    if (run_count <= source_count)
        return FAIL_INPUT(error,
                          "%s: --sensitivity needs results from at least %d runs for %d "
                          "parameter%s, and has %" PRId64 "; add runs or cases",
                          sensitivity->model->name, source_count + 1, source_count,
                          text_plural(source_count), run_count);
    /* The sources go first, so that it is a derived parameter that gives way. */
    for (int derived = 0; derived < 2; derived++)
        for (int input = 0; input < sensitivity->inputs.count; input++)
            if (inputs[input].is_derived == derived && regression_varies(regression, input))
                consider(sensitivity, input);
    return regression->admitted_count || refuse_constants(sensitivity->model, error);
}

typedef struct {
    int input;
    double coefficient; /* NaN when there is none. */
} Line;

static int compare_lines(const void *left, const void *right)
{
    const Line *a = left, *b = right;
    double a_size = fmax(fabs(a->coefficient), -1), b_size = fmax(fabs(b->coefficient), -1);
    return a_size != b_size ? ORDER_OF(b_size, a_size) : ORDER_OF(a->input, b->input);
}

static void write_column(const Sensitivity *sensitivity, int column, const SweepTable *table,
                         Line *lines, Buffer *text)
{
    const Regression *regression = &sensitivity->regression;
    const SensitivityInput *inputs = sensitivity->inputs.items;
    int variable = sensitivity->inputs.count + column, count = 0;
    bool varies = regression_varies(regression, variable);
    double *coefficients = sensitivity->values;
    double r_squared = varies ? regression_fit(regression, variable, coefficients) : NAN;
    for (int input = 0; input < sensitivity->inputs.count; input++)
        if (regression_varies(regression, input))
            lines[count++] =
                (Line){input, varies && !inputs[input].is_unknown ? coefficients[input] : NAN};
    qsort(lines, count, sizeof *lines, compare_lines);
    for (const Line *line = lines; line < lines + count; line++) {
        csv_put_text(sensitivity->columns.items[column].label, text);
        csv_put_text(inputs[line->input].name, text);
        sweep_table_put_numbers(table, (double[]){line->coefficient, r_squared}, 2, text);
        csv_end_line(text);
    }
}

bool sensitivity_write(Sensitivity *sensitivity, const SweepTable *table, Buffer *text,
                       Error *error)
{
    if (!choose_inputs(sensitivity, error))
        return false;
    if (sensitivity->regression.row_count > sensitivity->run_count)
        LIST_PUSH(sensitivity->arena, sensitivity->warnings,
                  "the bodies of a run are pooled, so their differences lower every coefficient; "
                  "--body chooses one");
    buffer_format(text, "column,parameter,coefficient,r2\n");
    Line *lines = ARENA_NEW(sensitivity->arena, Line, sensitivity->inputs.count);
    for (int column = 0; column < sensitivity->columns.count; column++)
        write_column(sensitivity, column, table, lines, text);
    return true;
}
