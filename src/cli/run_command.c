#include "cli/loading.h"
#include "cli/marked_rows.h"
#include "cli/message.h"
#include "cli/trajectory.h"

static const Option options[] = {
    {.name = "events",
     .value = "FILE",
     .help = "Write impacts, stops, crossings and the like here."},
    {.name = "at", .value = "EVENT", .help = "End each body at its first such event."},
    {.name = "by",
     .value = "COLUMN=FROM:TO:STEP",
     .help = "Write a row where each body first has each value."},
    {0},
};

static bool run_scenario(const Arguments *arguments, Error *error)
{
    SimulationOptions simulation;
    TrajectoryFiles files;
    if (!trajectory_read_options(arguments, &simulation, &files, error))
        return false;
    LoadOptions load = loading_options(arguments);
    load.logs_events = files.events_path != NULL;
    const char *by = arguments_text(arguments, "by");
    if (by && (simulation.every || simulation.only_last_rows))
        return FAIL_INPUT(error, "--by chooses the rows; leave out --every and --final");
    Run only_run = {0};
    simulation.runs = &only_run;
    simulation.run_count = 1;
    if (by && !marked_rows_read_option(arguments->arena, by, &load.marked, &only_run.marks, error))
        return FAIL_AT(error, "--by %.80s", by);
    Model *model = loading_model(arguments->operands[0], &load, error);
    if (!model)
        return false;
    simulation.columns = model->columns;
    bool succeeded = trajectory_write(model, &simulation, files, error);
    model_free(model);
    return succeeded;
}

static Status run(const Arguments *arguments)
{
    Error error;
    return run_scenario(arguments, &error) ? STATUS_SUCCESS : message_error(&error);
}

const Command run_command = {
    .name = "run",
    .operands = "SCENARIO",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Simulate a scenario, and write its trajectory as CSV.",
    .details =
        "There is one row for each step and body, starting from step 0. A file named by -o or "
        "--events is replaced only by a finished run. No choice of output and no thread "
        "count changes a computed value.",
    .example = "trajsim run ball.json --every 10 --events events.csv -o ball.csv",
    .options = {trajectory_options, options, scenario_options},
    .run = run,
};
