#include "base/memory.h"
#include "base/text.h"
#include "cli/loading.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/trajectory.h"
#include "sim/csv.h"
#include "study/solve.h"

#include <string.h>

static const Option options[] = {
    {.name = "for",
     .value = "NAME=LO:HI",
     .repeats = true,
     .help = "Search for this parameter in this interval."},
    {.name = "target",
     .value = "COLUMN=VALUE",
     .repeats = true,
     .help = "Make the last row have this value. Give one for each --for."},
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
    {.name = "digits", .value = "N", .help = "Round to this many significant digits."},
    {0},
};

static const char *const goals[] = {[GOAL_TARGET] = "target",
                                    [GOAL_MAXIMUM] = "maximize",
                                    [GOAL_MINIMUM] = "minimize",
                                    [GOAL_FIT] = "fit"};

typedef struct {
    Problem problem;
    Model *model;
    Measurements points;
    int digits;
} Job;

static bool check_usage(const Arguments *arguments, Error *error)
{
    static const char *const of_fit[] = {"by", "map", "columns"};
    const char *fit = arguments_text(arguments, "fit");
    int goal_count = 0;
    for (int index = 0; index < COUNT_OF(goals); index++)
        goal_count += arguments_has(arguments, goals[index]);
    if (!arguments_has(arguments, "for"))
        return FAIL_INPUT(error, "name the parameter to find, with --for NAME=LO:HI");
    if (goal_count != 1)
        return FAIL_INPUT(error, "give just one of --target, --maximize, --minimize and --fit");
    for (int index = 0; index < COUNT_OF(of_fit); index++)
        if (!fit && arguments_has(arguments, of_fit[index]))
            return FAIL_INPUT(error, "--%s goes only with --fit", of_fit[index]);
    if (fit && text_is_dash(fit) && text_is_dash(arguments->operands[0]))
        return FAIL_INPUT(error, "the scenario and --fit cannot both be standard input");
    return true;
}

static bool read_intervals(const Arguments *arguments, Problem *problem, Texts *names, Error *error)
{
    TextList texts = arguments_all(arguments, "for");
    if (texts.count > MOST_UNKNOWNS)
        return FAIL_INPUT(error, "--for can be given at most %d times", MOST_UNKNOWNS);
    const char **list = ARENA_NEW(arguments->arena, const char *, texts.count);
    for (int index = 0; index < texts.count; index++) {
        GridInterval *interval = &problem->intervals[index];
        if (!grid_read_interval(arguments->arena, texts.items[index], interval, error))
            return FAIL_AT(error, "--for %.80s", texts.items[index]);
        list[index] = interval->name;
    }
    problem->count = texts.count;
    *names = (Texts){list, texts.count};
    return true;
}

/* The last "=" that is no part of a comparison, as the column may be LABEL=FORMULA. Or NULL. */
static const char *find_equals(const char *target)
{
    const char *found = NULL;
    for (const char *sign = target; (sign = strchr(sign, '=')); sign++)
        if (sign > target && !strchr("<>!=", sign[-1]) && sign[1] != '=')
            found = sign;
    return found;
}

/* A target's value may read parameters, so it is a column too. */
static bool read_targets(const Arguments *arguments, const Problem *problem, Texts *columns,
                         Error *error)
{
    Arena *arena = arguments->arena;
    TextList targets = arguments_all(arguments, "target");
    if (targets.count != problem->count)
        return FAIL_INPUT(error, "give one --target for each --for, not %d for %d", targets.count,
                          problem->count);
    const char **list = ARENA_NEW(arena, const char *, (size_t)2 * targets.count);
    for (int index = 0; index < targets.count; index++) {
        const char *target = targets.items[index], *equals = find_equals(target);
        if (!equals)
            return FAIL_INPUT(error, "--target %.80s: write it as COLUMN=VALUE", target);
        list[index] = text_between(arena, target, equals);
        list[targets.count + index] =
            arena_format(arena, "value_of_target_%d%s", index + 1, equals);
    }
    *columns = (Texts){list, 2 * targets.count};
    return true;
}

/* Messages are to call each value what the user did. */
static bool label_values(const Arguments *arguments, Model *model, Error *error)
{
    const Graph *graph = model->scene.graph;
    TextList targets = arguments_all(arguments, "target");
    for (int index = 0; index < targets.count; index++) {
        Column *value = &model->columns.items[targets.count + index];
        value->label = find_equals(targets.items[index]) + 1;
        if (graph_is_constant(graph, value->node) && !isfinite(graph_value(graph, value->node)))
            return FAIL_INPUT(error, "--target %.80s: the value is not a finite number",
                              targets.items[index]);
    }
    return true;
}

/* A first model says which columns to read, and so which of them the second must mark. */
static bool load_for_fit(const Arguments *arguments, const Source *source, LoadOptions load,
                         Job *job, Error *error)
{
    const char *by = arguments_text(arguments, "by");
    double middles[MOST_UNKNOWNS];
    /* Not quite the middle, which is often 0. */
    for (int index = 0; index < job->problem.count; index++)
        middles[index] =
            0.4 * job->problem.intervals[index].low + 0.6 * job->problem.intervals[index].high;
    MeasurementOptions reading = {.path = arguments_text(arguments, "fit"),
                                  .by = by ? by : "t",
                                  .maps = texts_of(arguments_all(arguments, "map")),
                                  .uses_chosen_columns = load.columns.count > 0,
                                  .body = arguments_text(arguments, "body"),
                                  .varied = middles};
    Model *first = scenario_load(source, &load, error);
    if (first && measurements_read(arguments->arena, first, &reading, &job->points, error)) {
        load.marked = first->integrator->is_continuous ? job->points.columns.items[0].label : NULL;
        job->model = scenario_load(source, &load, error);
    }
    if (job->model)
        measurements_rebind(&job->points, job->model);
    model_free(first);
    job->problem.trials.measurements = &job->points;
    return job->model != NULL;
}

static bool load(const Arguments *arguments, Job *job, Error *error)
{
    Problem *problem = &job->problem;
    LoadOptions load = loading_options(arguments);
    if (!read_intervals(arguments, problem, &load.varied, error))
        return false;
    while (!arguments_has(arguments, goals[problem->goal]))
        problem->goal++;
    if (problem->goal == GOAL_FIT) {
        Source source;
        bool is_loaded = source_read(&source, arguments->operands[0], error) &&
                         load_for_fit(arguments, &source, load, job, error);
        source_free(&source);
        return is_loaded;
    }
    const char *column = arguments_text(arguments, goals[problem->goal]);
    load.columns = (Texts){&column, 1};
    load.columns_option = arena_format(arguments->arena, "--%s", goals[problem->goal]);
    if (problem->goal != GOAL_TARGET && problem->count > 1)
        return FAIL_INPUT(error, "%s takes one --for; several go with --fit or --target",
                          load.columns_option);
    if (problem->goal == GOAL_TARGET && !read_targets(arguments, problem, &load.columns, error))
        return false;
    job->model = loading_model(arguments->operands[0], &load, error);
    return job->model && label_values(arguments, job->model, error);
}

static bool write_solution(Arena *arena, const Job *job, const Solution *solution, Error *error)
{
    const Problem *problem = &job->problem;
    const CsvFormat *format = csv_format_create(arena, job->model, (Columns){0}, job->digits);
    bool is_fit = problem->goal == GOAL_FIT;
    Buffer header = {0}, row = {0};
    for (int index = 0; index < problem->count; index++) {
        csv_put_text(problem->intervals[index].name, &header);
        csv_put_number(format, solution->parameters[index], &row);
    }
    for (int index = 0; index < (is_fit ? 1 : problem->count); index++) {
        csv_put_text(is_fit ? "residual" : job->model->columns.items[index].label, &header);
        csv_put_number(format, solution->measures[index], &row);
    }
    for (int index = 0; is_fit && index < problem->count; index++) {
        csv_put_text(arena_format(arena, "%s_se", problem->intervals[index].name), &header);
        if (isnan(solution->errors[index]))
            csv_put_text("", &row);
        else
            csv_put_number(format, solution->errors[index], &row);
    }
    csv_end_line(&header);
    csv_end_line(&row);
    buffer_append(&header, row.bytes, row.size);
    bool succeeded = output_save(NULL, NULL, 0, &header, error);
    buffer_free(&header);
    buffer_free(&row);
    return succeeded;
}

static void report_progress(void *context, double share_done)
{
    progress_update(context, share_done);
}

static Status solve_and_report(Arena *arena, const Job *job)
{
    const char *name = job->model->name;
    Progress progress = progress_start(false);
    Problem problem = job->problem;
    problem.trials.model = job->model;
    problem.progress = (TrialProgress){&progress, report_progress};
    Error error;
    Solution solution;
    bool is_sound = solve_problem(arena, problem, &solution, &error);
    progress_clear(&progress);
    if (!is_sound)
        return message_error(&error);
    if (solution.refusal) {
        error_set(&error, ERROR_NONE, "%s: no solution: %s", name, solution.refusal);
        message_error(&error);
        return STATUS_CHECK_FAILED;
    }
    FOR_EACH (note, job->points.notes)
        message_note(*note);
    if (solution.column_residuals)
        message_note(arena_format(arena, "residual of each column: %s", solution.column_residuals));
    FOR_EACH (warning, solution.warnings)
        message_warning(name, *warning);
    return write_solution(arena, job, &solution, &error) ? STATUS_SUCCESS : message_error(&error);
}

static Status run(const Arguments *arguments)
{
    Error error;
    Job job = {0};
    bool is_loaded = check_usage(arguments, &error) &&
                     trajectory_read_digits(arguments, &job.digits, &error) &&
                     loading_thread_count(arguments, &job.problem.trials.thread_count, &error) &&
                     load(arguments, &job, &error);
    Status status = is_loaded ? solve_and_report(arguments->arena, &job) : message_error(&error);
    model_free(job.model);
    return status;
}

const Command solve_command = {
    .name = "solve",
    .operands = "SCENARIO",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Find the parameter values that meet a goal.",
    .details = "It searches the whole of the intervals, and writes a two-line CSV: the parameters, "
               "then the values reached. For a fit, those are the root mean square residual and "
               "each parameter's standard error. "
               "Up to 10 --for go with --fit, or with as many --target. Of several solutions it "
               "gives the lowest. COLUMN may be LABEL=FORMULA. VALUE and a --map may read "
               "parameters. No solution, an optimum at a bound, a pole, parameters that cannot be "
               "told apart, or a fit no better than the data's mean is status 1.",
    .example = "trajsim solve shot.json --for angle=10:80 --maximize x --at impact",
    .options = {options, scenario_options},
    .run = run,
};
