#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "base/text.h"
#include "cli/loading.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/trajectory.h"
#include "study/cases.h"
#include "study/sweep.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const Option options[] = {
    {.name = "vary",
     .value = "NAME=VALUES",
     .repeats = true,
     .help = "Vary a parameter over FROM:TO:STEP, with TO included, or over A,B,C."},
    {.name = "cases",
     .value = "FILE",
     .help = "Make a grid point of each row of a CSV whose columns are parameters."},
    {.name = "runs", .value = "N", .help = "Make this many random draws at each grid point."},
    {.name = "at", .value = "EVENT", .help = "End each body at its first such event."},
    {.name = "stats", .help = "Write one line of statistics for each grid point."},
    {.name = "ellipse",
     .value = "A,B",
     .help = "With --stats, add the 95% ellipse of these two columns."},
    {.name = "sensitivity", .help = "Write how strongly each column follows each parameter."},
    {.name = "replay", .value = "K", .help = "Write the whole trajectory of run K."},
    {.name = "shard", .value = "I/N", .help = "Do only the Ith of N consecutive parts."},
    {.name = "fingerprint",
     .help = "Run nothing; write a hash that all of a sweep's shards share."},
    {.name = "columns",
     .value = "LIST",
     .help = "Write these, not the scenario's or body,t,x,y,z,vx,vy,vz."},
    {.name = "body", .value = "NAME", .repeats = true, .help = "Write only this body."},
    {.name = "digits", .value = "N", .help = "Round to this many significant digits."},
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .help = "Write here, not to standard output."},
    {0},
};

typedef struct {
    const Model *model;
    Output *output;
    Progress progress;
    bool has_failure;
} Reporter;

static bool write_text(void *context, const char *bytes, size_t size, Error *error)
{
    Reporter *reporter = context;
    return output_write(reporter->output, bytes, size, error);
}

static void report_failure(void *context, const Error *error)
{
    Reporter *reporter = context;
    reporter->has_failure = true;
    progress_clear(&reporter->progress);
    message_error(error);
}

static void report_warning(void *context, const char *text)
{
    Reporter *reporter = context;
    progress_clear(&reporter->progress);
    message_warning(reporter->model->name, text);
}

static void report_progress(void *context, double share_done)
{
    progress_update(&((Reporter *)context)->progress, share_done);
}

static bool read_shard(const char *text, SweepOptions *sweep, Error *error)
{
    char *slash, *end = NULL;
    sweep->part = strtoll(text, &slash, 10);
    if (*slash == '/')
        sweep->part_count = strtoll(slash + 1, &end, 10);
    if (!end || *end || sweep->part < 1 || sweep->part > sweep->part_count ||
        sweep->part_count == INT64_MAX)
        return FAIL_INPUT(error, "--shard needs I/N with I from 1 to N, such as 2/8, not \"%s\"",
                          text);
    sweep->part--;
    return true;
}

static bool check_combinations(const Arguments *arguments, Error *error)
{
    static const struct {
        const char *name, *reason, *others[6];
    } rules[] = {
        {"replay", "writes one run", {"shard", "stats", "ellipse", "sensitivity", "fingerprint"}},
        {"sensitivity", "is one regression on all the runs", {"shard", "stats", "ellipse"}},
    };
    for (int rule = 0; rule < COUNT_OF(rules); rule++)
        for (const char *const *other = rules[rule].others; *other; other++)
            if (arguments_has(arguments, rules[rule].name) && arguments_has(arguments, *other))
                return FAIL_INPUT(error, "--%s %s; leave out --%s", rules[rule].name,
                                  rules[rule].reason, *other);
    const char *cases = arguments_text(arguments, "cases");
    if (cases && text_is_dash(cases) && text_is_dash(arguments->operands[0]))
        return FAIL_INPUT(error, "the scenario and --cases cannot both be standard input");
    if (cases && text_is_dash(cases) && arguments_has(arguments, "fingerprint"))
        return FAIL_INPUT(error, "--fingerprint needs a file of cases, not standard input");
    return true;
}

static bool read_layout(const Arguments *arguments, SweepLayout *layout, Error *error)
{
    layout->kind = arguments_has(arguments, "stats")         ? SWEEP_SUMMARIES
                   : arguments_has(arguments, "sensitivity") ? SWEEP_SENSITIVITY
                                                             : SWEEP_ROWS;
    layout->has_chosen_columns = arguments_has(arguments, "columns");
    if (arguments_has(arguments, "ellipse")) {
        TextList sides = arguments_list(arguments, "ellipse");
        if (sides.count != 2 || strcmp(sides.items[0], sides.items[1]) == 0)
            return FAIL_INPUT(error, "--ellipse needs two different columns, such as x,y");
        if (layout->kind != SWEEP_SUMMARIES)
            return FAIL_INPUT(error, "--ellipse adds to the statistics; add --stats");
        memcpy(layout->ellipse, sides.items, sizeof layout->ellipse);
    }
    return trajectory_read_digits(arguments, &layout->digits, error);
}

static bool read_options(const Arguments *arguments, SweepOptions *sweep, Error *error)
{
    *sweep = (SweepOptions){.grid = {.point_count = 1, .draw_count = 1}, .part_count = 1};
    const char *shard = arguments_text(arguments, "shard");
    return check_combinations(arguments, error) &&
           loading_thread_count(arguments, &sweep->thread_count, error) &&
           arguments_whole(arguments, "runs", 1, 1000000000000, &sweep->grid.draw_count, error) &&
           read_layout(arguments, &sweep->layout, error) &&
           (!shard || read_shard(shard, sweep, error));
}

/* The cases come first, and so change slowest. */
static bool read_grid(const Arguments *arguments, const Source *source, Grid *grid, Error *error)
{
    const char *cases = arguments_text(arguments, "cases"), *note = NULL;
    Texts parameters;
    if (cases && !(scenario_parameter_names(arguments->arena, source, &parameters, error) &&
                   cases_read(arguments->arena, cases, parameters, grid, &note, error)))
        return false;
    if (note)
        message_note(note);
    int column_count = grid->axes.count;
    TextList axes = arguments_all(arguments, "vary");
    FOR_EACH (axis, axes) {
        if (!grid_add_axis(arguments->arena, grid, *axis, error))
            return FAIL_AT(error, "--vary %.80s", *axis);
        const char *name = grid->axes.items[grid->axes.count - 1].name;
        for (int column = 0; column < column_count; column++)
            if (strcmp(grid->axes.items[column].name, name) == 0)
                return FAIL_INPUT(error, "--vary: \"%s\" is also a column of %s; leave out one",
                                  name, cases);
    }
    return true;
}

static LoadOptions load_options(const Arguments *arguments, const Grid *grid)
{
    static const char *const usual[] = {"body", "t", "x", "y", "z", "vx", "vy", "vz"};
    LoadOptions load = loading_options(arguments);
    TextList varied = {0}, columns = {0};
    FOR_EACH (axis, grid->axes)
        LIST_PUSH(arguments->arena, varied, axis->name);
    /* These two are always written, and the scenario does not know them. */
    FOR_EACH (column, load.columns)
        if (strcmp(*column, "run") != 0 && strcmp(*column, "ended_by") != 0)
            LIST_PUSH(arguments->arena, columns, *column);
    load.varied = texts_of(varied);
    load.draws_vary = grid->draw_count > 1;
    load.columns = texts_of(columns);
    if (!arguments_has(arguments, "replay"))
        load.usual_columns = (Texts){usual, COUNT_OF(usual)};
    return load;
}

/* Fills in the grid. The cases become the last of the model's files, which -o never replaces. */
static Model *load(const Arguments *arguments, Grid *grid, Error *error)
{
    Source source;
    Model *model = NULL;
    if (source_read(&source, arguments->operands[0], error) &&
        read_grid(arguments, &source, grid, error)) {
        LoadOptions load = load_options(arguments, grid);
        model = scenario_load(&source, &load, error);
    }
    source_free(&source);
    if (model && arguments_has(arguments, "cases"))
        LIST_PUSH(&model->arena, model->files, arguments_text(arguments, "cases"));
    return model;
}

static bool replay(const Arguments *arguments, const Model *model, const SweepOptions *sweep,
                   Error *error)
{
    const Grid *grid = &sweep->grid;
    int64_t number = 0;
    if (!arguments_whole(arguments, "replay", 0, grid->point_count * grid->draw_count - 1, &number,
                         error))
        return false;
    Run run = sweep_run_at(arguments->arena, grid, number);
    SimulationOptions simulation = {.runs = &run,
                                    .run_count = 1,
                                    .columns = model->columns,
                                    .thread_count = sweep->thread_count};
    TrajectoryFiles files = {.rows_path = arguments_text(arguments, "output"),
                             .digits = sweep->layout.digits};
    return trajectory_write(model, &simulation, files, error);
}

/* Cases count as they were read: their file may be a pipe, or far larger than any scenario. */
static uint64_t mix_lists(uint64_t hash, const Grid *grid)
{
    FOR_EACH (axis, grid->axes) {
        hash = random_mix_text(hash, axis->name);
        for (int64_t index = 0; axis->list && index < axis->count; index++)
            hash = random_mix_text(hash, number_text(axis->list[index]).text);
    }
    return hash;
}

/* A hash of all that decides the rows: the version, the options and the files' contents. */
static bool write_fingerprint(const Arguments *arguments, const Grid *grid, Reporter *reporter,
                              Error *error)
{
    uint64_t hash = random_mix_text(0, TRAJSIM_VERSION);
    FOR_EACH (given, arguments->options) {
        const char *name = given->option->name;
        if (strcmp(name, "shard") != 0 && strcmp(name, "threads") != 0 &&
            strcmp(name, "output") != 0 && strcmp(name, "fingerprint") != 0)
            hash = random_mix_text(random_mix_text(hash, name), given->value);
    }
    Texts files = {reporter->model->files.items, reporter->model->files.count};
    if (arguments_has(arguments, "cases")) {
        hash = mix_lists(hash, grid);
        files.count--;
    }
    FOR_EACH (path, files) {
        if (text_is_dash(*path))
            return FAIL_INPUT(error, "--fingerprint needs a scenario file, not standard input");
        Source source;
        bool is_read = source_read(&source, *path, error);
        for (size_t index = 0; is_read && index < source.text.size; index++)
            hash = random_mix(hash, (unsigned char)source.text.bytes[index]);
        source_free(&source);
        if (!is_read)
            return false;
    }
    const char *line = arena_format(arguments->arena, "%016" PRIx64 "\n", hash);
    return write_text(reporter, line, strlen(line), error);
}

static bool write_results(const Arguments *arguments, const SweepOptions *sweep, Reporter *reporter,
                          Error *error)
{
    const Model *model = reporter->model;
    const char *path = arguments_text(arguments, "output");
    SweepSink sink = {.context = reporter,
                      .write = write_text,
                      .failure = report_failure,
                      .warning = report_warning,
                      .progress = report_progress};
    reporter->progress = progress_start(output_is_standard(path));
    reporter->output = output_open(path, model->files.items, model->files.count, error);
    bool succeeded =
        reporter->output && (arguments_has(arguments, "fingerprint")
                                 ? write_fingerprint(arguments, &sweep->grid, reporter, error)
                                 : sweep_run(model, sweep, &sink, error));
    progress_clear(&reporter->progress);
    succeeded = succeeded && output_commit(reporter->output, error);
    output_close(reporter->output);
    return succeeded;
}

static Status run(const Arguments *arguments)
{
    Error error;
    SweepOptions sweep;
    Model *model =
        read_options(arguments, &sweep, &error) ? load(arguments, &sweep.grid, &error) : NULL;
    if (!model)
        return message_error(&error);
    Reporter reporter = {.model = model};
    bool succeeded = arguments_has(arguments, "replay")
                         ? replay(arguments, model, &sweep, &error)
                         : write_results(arguments, &sweep, &reporter, &error);
    model_free(model);
    if (!succeeded)
        return message_error(&error);
    return reporter.has_failure ? STATUS_SIMULATION_FAILED : STATUS_SUCCESS;
}

const Command sweep_command = {
    .name = "sweep",
    .operands = "SCENARIO",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Run a parameter grid or a Monte Carlo study.",
    .details = "Each line is a body's last row, after the run's number and every parameter, and "
               "before what ended the body. Runs count from 0, and every grid point sees the same "
               "random draws. A run that fails is named on standard error and has no lines; the "
               "others finish, and the status is 3. --sensitivity writes standardised regression "
               "coefficients in place of the runs, the largest first.",
    .example = "trajsim sweep shot.json --vary angle=20:70:5 --runs 1000 --at impact --stats",
    .options = {options, scenario_options},
    .run = run,
};
