#include "cli/loading.h"
#include "cli/message.h"
#include "verify/convergence.h"

static const Option options[] = {
    {.name = "tolerance",
     .value = "DISTANCE",
     .help = "Find a dt that keeps the error in position within this (default 1e-6)."},
    {.name = "levels", .value = "N", .help = "Try this many values of dt (default 4)."},
    {0},
};

static bool report_convergence(const Arguments *arguments, Error *error)
{
    double goal = 1e-6;
    int64_t level_count = DEFAULT_LEVELS;
    int thread_count;
    if (!arguments_number(arguments, "tolerance", 0, &goal, error) ||
        !arguments_whole(arguments, "levels", LEAST_LEVELS, MOST_LEVELS, &level_count, error) ||
        !loading_thread_count(arguments, &thread_count, error))
        return false;
    if (goal == 0)
        return FAIL_INPUT(error, "--tolerance must be more than 0, such as 0.001");
    Source source;
    Convergence convergence = {0};
    bool succeeded = source_read(&source, arguments->operands[0], error) &&
                     convergence_measure(&convergence, &source, loading_options(arguments),
                                         (int)level_count, thread_count, error);
    if (*convergence.warning.message)
        message_warning(source_name(&source), convergence.warning.message);
    if (succeeded) {
        Buffer report = {0};
        convergence_report_write(&convergence, goal, &report);
        fputs(report.bytes, stdout);
        buffer_free(&report);
    }
    buffer_free(&convergence.worst_body);
    source_free(&source);
    return succeeded;
}

static Status run(const Arguments *arguments)
{
    Error error;
    return report_convergence(arguments, &error) ? STATUS_SUCCESS : message_error(&error);
}

const Command converge_command = {
    .name = "converge",
    .operands = "SCENARIO",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Rerun with finer steps, and report the error and the observed order.",
    .details =
        "Each level halves dt, or under `accurate` quarters it. The runs are measured against "
        "each other, and against `accurate` at the finest dt with a tighter tolerance; that "
        "reveals a pulse or a region which a plain integrator steps over. An error is the largest "
        "distance, "
        "over every body and every row of the scenario's own time grid.",
    .example = "trajsim converge ball.json --integrator verlet --tolerance 0.001",
    .options = {options, scenario_options},
    .run = run,
};
