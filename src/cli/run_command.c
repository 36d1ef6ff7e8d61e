#include "cli/loading.h"
#include "cli/message.h"
#include "cli/trajectory.h"

static const Option options[] = {
    {"output", .letter = 'o', .value = "FILE",
     .help = "Write the rows here, not to standard output."},
    {"events", .value = "FILE", .help = "Write impacts, stops, crossings and the like here."},
    {"columns", .value = "LIST", .help = "Write these columns; see `trajsim help columns`."},
    {"body", .value = "NAME", .repeats = true, .help = "Write only this body."},
    {"every", .value = "N", .help = "Write step 0, each Nth step, and each body's last row."},
    {"final", .help = "Write only each body's last row."},
    {"digits", .value = "N", .help = "Round to this many significant digits."},
    {0},
};

static bool run_scenario(const Arguments *arguments, Error *error)
{
    SimulationOptions simulation = {.only_last_rows = arguments_text(arguments, "final") != NULL};
    int64_t digits = 0;
    if (!loading_thread_count(arguments, &simulation.thread_count, error) ||
        !arguments_whole(arguments, "every", 1, 1000000000000, &simulation.every, error) ||
        !arguments_whole(arguments, "digits", 1, 17, &digits, error))
        return false;
    if (simulation.every && simulation.only_last_rows)
        return FAIL_INPUT(error, "give --every or --final, not both");
    TrajectoryFiles files = {arguments_text(arguments, "output"),
                             arguments_text(arguments, "events"), (int)digits};
    LoadOptions load = loading_options(arguments);
    load.logs_events = files.events_path != NULL;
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
    .options = {options, scenario_options},
    .run = run,
};
