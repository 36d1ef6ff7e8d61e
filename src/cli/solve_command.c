#include "base/memory.h"
#include "cli/loading.h"
#include "cli/message.h"
#include "cli/output.h"
#include "sim/csv.h"
#include "study/solve.h"

#include <string.h>

static const Option options[] = {
    {.name = "for", .value = "NAME=LO:HI", .help = "Search for this parameter in this interval."},
    {.name = "target", .value = "COLUMN=VALUE", .help = "Make the last row have this value."},
    {.name = "maximize", .value = "COLUMN", .help = "Make this greatest on the last row."},
    {.name = "minimize", .value = "COLUMN", .help = "Make this least on the last row."},
    {.name = "fit", .value = "CSV", .help = "Match these measurements, by least squares."},
    {.name = "by", .value = "COLUMN", .help = "With --fit, sample by this column, not by t."},
    {.name = "map",
     .value = "NAME=FORMULA",
     .repeats = true,
     .help = "With --fit, make one of our columns from the file's."},
    {.name = "columns", .value = "LIST", .help = "With --fit, compare only these columns."},
    {.name = "at", .value = "EVENT", .help = "End the body at its first such event."},
    {.name = "body", .value = "NAME", .help = "Judge by this body, if there are several."},
    {0},
};

static bool check_usage(const Arguments *arguments, Error *error)
{
    static const char *const goals[] = {"target", "maximize", "minimize", "fit"};
    static const char *const of_fit[] = {"by", "map", "columns"};
    const char *fit = arguments_text(arguments, "fit");
    int goal_count = 0;
    for (int index = 0; index < COUNT_OF(goals); index++)
        goal_count += arguments_text(arguments, goals[index]) != NULL;
    if (!arguments_text(arguments, "for"))
        return FAIL_INPUT(error, "name the parameter to find, with --for NAME=LO:HI");
    if (goal_count != 1)
        return FAIL_INPUT(error, "give just one of --target, --maximize, --minimize and --fit");
    for (int index = 0; index < COUNT_OF(of_fit); index++)
        if (!fit && arguments_text(arguments, of_fit[index]))
            return FAIL_INPUT(error, "--%s goes only with --fit", of_fit[index]);
    if (fit && strcmp(fit, "-") == 0 && strcmp(arguments->operands[0], "-") == 0)
        return FAIL_INPUT(error, "the scenario and --fit cannot both be standard input");
    return true;
}

/* Sets `column` to the goal's, or to NULL for a fit. */
static bool read_goal(const Arguments *arguments, Problem *problem, const char **column,
                      Error *error)
{
    const char *target = arguments_text(arguments, "target");
    const char *maximized = arguments_text(arguments, "maximize");
    problem->goal = target ? GOAL_TARGET : maximized ? GOAL_MAXIMUM : GOAL_MINIMUM;
    *column = maximized ? maximized : arguments_text(arguments, "minimize");
    if (!target)
        return true;
    /* The last one, because the column may be LABEL=FORMULA. */
    const char *equals = strrchr(target, '=');
    if (!equals)
        return FAIL_INPUT(error, "--target %.80s: write it as COLUMN=VALUE", target);
    *column = arena_format(arguments->arena, "%.*s", (int)(equals - target), target);
    return grid_read_number(arguments->arena, equals + 1, &problem->target, error) ||
           FAIL_AT(error, "--target %.80s", target);
}

/* The model says which columns to read, and the points then go into a second model. */
static Model *load_for_fit(const Arguments *arguments, const Source *source, LoadOptions load,
                           Measurements *measurements, Error *error)
{
    const char *by = arguments_text(arguments, "by");
    MeasurementOptions reading = {.path = arguments_text(arguments, "fit"),
                                  .by = by ? by : "t",
                                  .maps = texts_of(arguments_all(arguments, "map")),
                                  .uses_chosen_columns = load.columns.count > 0,
                                  .body = arguments_text(arguments, "body")};
    Model *first = scenario_load(source, &load, error), *model = NULL;
    if (first && measurements_read(arguments->arena, first, &reading, measurements, error)) {
        if (first->integrator->is_continuous)
            load.marks = (Marks){.variable = measurements->columns.items[0].label,
                                 .values = measurements->places,
                                 .count = measurements->count};
        model = scenario_load(source, &load, error);
    }
    if (model)
        measurements_rebind(measurements, model);
    model_free(first);
    return model;
}

static Model *load(const Arguments *arguments, Problem *problem, Error *error)
{
    const char *interval = arguments_text(arguments, "for"), *column;
    if (!grid_read_interval(arguments->arena, interval, &problem->interval, error)) {
        error_prefix(error, "--for %.80s", interval);
        return NULL;
    }
    if (!read_goal(arguments, problem, &column, error))
        return NULL;
    LoadOptions load = loading_options(arguments);
    load.varied = (Texts){&problem->interval.name, 1};
    if (column) {
        static const char *const names[] = {[GOAL_TARGET] = "--target",
                                            [GOAL_MAXIMUM] = "--maximize",
                                            [GOAL_MINIMUM] = "--minimize"};
        load.columns = (Texts){&column, 1};
        load.columns_option = names[problem->goal];
        return loading_model(arguments->operands[0], &load, error);
    }
    Measurements *measurements = ARENA_NEW(arguments->arena, Measurements, 1);
    problem->trials.measurements = measurements;
    Source source;
    Model *model = source_read(&source, arguments->operands[0], error)
                       ? load_for_fit(arguments, &source, load, measurements, error)
                       : NULL;
    source_free(&source);
    return model;
}

static bool write_solution(Arena *arena, const Problem *problem, const Solution *solution,
                           Error *error)
{
    const CsvFormat *format = csv_format_create(arena, problem->trials.model, (Columns){0}, 0);
    Buffer text = {0};
    csv_put_text(problem->interval.name, &text);
    csv_put_text(solution->measure_name, &text);
    csv_end_line(&text);
    csv_put_number(format, solution->parameter, &text);
    csv_put_number(format, solution->measure, &text);
    csv_end_line(&text);
    Output *output = output_open(NULL, NULL, 0, error);
    bool succeeded = output && output_write(output, text.bytes, text.size, error) &&
                     output_commit(output, error);
    output_close(output);
    buffer_free(&text);
    return succeeded;
}

static Status solve_and_report(Arena *arena, const Problem *problem)
{
    const char *name = problem->trials.model->name;
    Error error;
    Solution solution;
    if (!solve_problem(arena, *problem, &solution, &error))
        return message_error(&error);
    if (solution.refusal) {
        error_set(&error, ERROR_NONE, "%s: no solution: %s", name, solution.refusal);
        message_error(&error);
        return STATUS_CHECK_FAILED;
    }
    FOR_EACH (warning, solution.warnings) {
        error_set(&error, ERROR_NONE, "%s: %s", name, *warning);
        message_warning(error.message);
    }
    return write_solution(arena, problem, &solution, &error) ? STATUS_SUCCESS
                                                             : message_error(&error);
}

static Status run(const Arguments *arguments)
{
    Error error;
    Problem problem = {0};
    if (!check_usage(arguments, &error) ||
        !loading_thread_count(arguments, &problem.trials.thread_count, &error))
        return message_error(&error);
    Model *model = load(arguments, &problem, &error);
    if (!model)
        return message_error(&error);
    problem.trials.model = model;
    Status status = solve_and_report(arguments->arena, &problem);
    model_free(model);
    return status;
}

const Command solve_command = {
    .name = "solve",
    .operands = "SCENARIO",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Find the parameter value that meets a goal.",
    .details = "It scans the interval, closes in, and writes a two-line CSV: the parameter, then "
               "the value reached or the root mean square residual. Of several solutions it gives "
               "the lowest. COLUMN may be LABEL=FORMULA. No solution, or an optimum at a bound, is "
               "status 1.",
    .example = "trajsim solve shot.json --for angle=10:80 --maximize x --at impact",
    .options = {options, scenario_options},
    .run = run,
};
