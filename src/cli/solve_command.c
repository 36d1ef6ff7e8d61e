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
    {.name = "digits", .value = "N", .help = "Round to this many significant digits."},
    {0},
};

/* How many points of a long file the search for a fit starts with. */
enum { SAMPLE_SIZE = 250 };

typedef struct {
    Problem problem;
    Model *model, *sample_model;
    Measurements points, sample;
    int digits;
} Job;

static bool check_usage(const Arguments *arguments, Error *error)
{
    static const char *const goals[] = {"target", "maximize", "minimize", "fit"};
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
    *column = text_between(arguments->arena, target, equals);
    return grid_read_number(arguments->arena, equals + 1, &problem->target, error) ||
           FAIL_AT(error, "--target %.80s", target);
}

static Model *load_with_points(const Source *source, LoadOptions load, bool locates_points,
                               Measurements *measurements, Error *error)
{
    if (locates_points)
        load.marks = (Marks){.variable = measurements->columns.items[0].label,
                             .values = measurements->places,
                             .count = measurements->count};
    Model *model = scenario_load(source, &load, error);
    if (model)
        measurements_rebind(measurements, model);
    return model;
}

/* A first model says which columns to read, and the points then go into the models to be run. */
static bool load_for_fit(const Arguments *arguments, const Source *source, LoadOptions load,
                         Job *job, Error *error)
{
    const char *by = arguments_text(arguments, "by");
    MeasurementOptions reading = {.path = arguments_text(arguments, "fit"),
                                  .by = by ? by : "t",
                                  .maps = texts_of(arguments_all(arguments, "map")),
                                  .uses_chosen_columns = load.columns.count > 0,
                                  .body = arguments_text(arguments, "body")};
    Model *first = scenario_load(source, &load, error);
    bool locates_points = first && first->integrator->is_continuous;
    if (first && measurements_read(arguments->arena, first, &reading, &job->points, error))
        job->model = load_with_points(source, load, locates_points, &job->points, error);
    model_free(first);
    job->problem.trials.measurements = &job->points;
    if (!job->model || !locates_points || job->points.count <= 2 * SAMPLE_SIZE)
        return job->model != NULL;
    job->sample = measurements_sample(arguments->arena, &job->points, SAMPLE_SIZE);
    job->sample_model = load_with_points(source, load, true, &job->sample, error);
    job->problem.sample = &job->sample;
    return job->sample_model != NULL;
}

static bool load(const Arguments *arguments, Job *job, Error *error)
{
    Problem *problem = &job->problem;
    const char *interval = arguments_text(arguments, "for"), *column;
    if (!grid_read_interval(arguments->arena, interval, &problem->interval, error))
        return FAIL_AT(error, "--for %.80s", interval);
    if (!read_goal(arguments, problem, &column, error))
        return false;
    LoadOptions load = loading_options(arguments);
    load.varied = (Texts){&problem->interval.name, 1};
    if (column) {
        static const char *const names[] = {[GOAL_TARGET] = "--target",
                                            [GOAL_MAXIMUM] = "--maximize",
                                            [GOAL_MINIMUM] = "--minimize"};
        load.columns = (Texts){&column, 1};
        load.columns_option = names[problem->goal];
        job->model = loading_model(arguments->operands[0], &load, error);
        return job->model != NULL;
    }
    Source source;
    bool is_loaded = source_read(&source, arguments->operands[0], error) &&
                     load_for_fit(arguments, &source, load, job, error);
    source_free(&source);
    return is_loaded;
}

static bool write_solution(Arena *arena, const Job *job, const Solution *solution, Error *error)
{
    const CsvFormat *format = csv_format_create(arena, job->model, (Columns){0}, job->digits);
    Buffer text = {0};
    csv_put_text(job->problem.interval.name, &text);
    csv_put_text(solution->measure_name, &text);
    csv_end_line(&text);
    csv_put_number(format, solution->parameter, &text);
    csv_put_number(format, solution->measure, &text);
    csv_end_line(&text);
    bool succeeded = output_save(NULL, NULL, 0, &text, error);
    buffer_free(&text);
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
    problem.sample_model = job->sample_model;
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
    model_free(job.sample_model);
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
               "the lowest. COLUMN may be LABEL=FORMULA. A fit names each column's residual on "
               "standard error. No solution, an optimum at a bound, a pole, or a fit no better "
               "than the data's mean is status 1.",
    .example = "trajsim solve shot.json --for angle=10:80 --maximize x --at impact",
    .options = {options, scenario_options},
    .run = run,
};
