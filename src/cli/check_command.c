#include "base/text.h"
#include "cli/loading.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/suite.h"
#include "cli/trajectory.h"
#include "verify/analytic.h"
#include "verify/expectations.h"
#include "verify/golden.h"
#include "verify/junit.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const Option options[] = {
    {.name = "golden",
     .value = "DIR",
     .help = "Also compare each scenario with the .csv at its relative path under this folder."},
    {.name = "update", .help = "Rewrite the golden files of the scenarios that otherwise pass."},
    {.name = "analytic", .help = "Also compare each scenario with `predict`, where that knows it."},
    {.name = "junit", .value = "FILE", .help = "Write a JUnit XML report here."},
    {0},
};

typedef struct {
    Arena *arena;
    LoadOptions load;
    int thread_count;
    bool updates, is_analytic;
    TextList inputs; /* Every file read so far, which the report must not replace. */
    LIST(JunitCase) cases;
    Status status;
} Checker;

static Model *load(const Checker *checker, const char *path, Error *error)
{
    Source source;
    LoadOptions chosen = checker->load;
    Model *model =
        source_read(&source, path, error) ? scenario_load(&source, &chosen, error) : NULL;
    /* Looking for events takes time, and only the scenario can say whether they are needed. */
    if (model && expectations_need_events(model)) {
        model_free(model);
        chosen.logs_events = true;
        model = scenario_load(&source, &chosen, error);
    }
    source_free(&source);
    return model;
}

static bool create_folders_for(const Checker *checker, const char *path, Error *error)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = text_between(checker->arena, path, slash);
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return FAIL_INPUT(error, "cannot create the folder %s: %s", folder, strerror(errno));
    }
    return true;
}

static bool update_golden(const Checker *checker, const Model *model, const char *path,
                          Error *error)
{
    SimulationOptions simulation = {.columns = model->columns,
                                    .thread_count = checker->thread_count};
    return create_folders_for(checker, path, error) &&
           trajectory_write(model, &simulation, (TrajectoryFiles){.rows_path = path}, error);
}

/* A scenario with no closed form is passed over, and `reason` says why. */
static bool compare_with_prediction(const Checker *checker, const Model *model, Verdict *verdict,
                                    Buffer *made, Error *reason, Error *error)
{
    Arena arena = {0};
    Prediction *prediction = analytic_prepare(&arena, model, reason);
    if (prediction)
        buffer_format(made, ", analytic");
    bool succeeded =
        !prediction || analytic_check(prediction, checker->thread_count, verdict, error);
    arena_free(&arena);
    return succeeded;
}

/* Lists the checks that were made in `made`. */
static bool examine(const Checker *checker, const Model *model, const char *golden,
                    Verdict *verdict, Buffer *made, Error *error)
{
    if (model->expectations.count) {
        buffer_format(made, ", expect");
        if (!expectations_check(model, checker->thread_count, verdict, error))
            return false;
    }
    Error reason = {.message = "give it an \"expect\", or use --golden or --analytic"};
    if (checker->is_analytic &&
        !compare_with_prediction(checker, model, verdict, made, &reason, error))
        return false;
    if (!golden) {
        if (!made->size)
            verdict_add(verdict, "nothing to check: %s", reason.message);
        return true;
    }
    if (!checker->updates) {
        buffer_format(made, ", golden");
        return golden_check(model, golden, checker->thread_count, verdict, error);
    }
    if (verdict->faults.size) {
        verdict_add(verdict, "golden: %s was not updated", golden);
        return true;
    }
    buffer_format(made, ", golden updated");
    verdict->warning = (Error){0}; /* Writing the file gives it again. */
    return update_golden(checker, model, golden, error);
}

static void print_result(const char *name, bool has_passed, const Verdict *verdict,
                         const Buffer *made)
{
    Error line; /* For its way with control characters. */
    if (has_passed)
        error_set(&line, ERROR_NONE, "ok   %s (%s)", name, made->bytes + strlen(", "));
    else
        error_set(&line, ERROR_NONE, "FAIL %s", name);
    puts(line.message);
    for (const char *fault = verdict->faults.bytes; fault && *fault;
         fault += strcspn(fault, "\n") + 1)
        printf("  %.*s\n", (int)strcspn(fault, "\n"), fault);
    fflush(stdout);
    if (*verdict->warning.message)
        message_warning(name, verdict->warning.message);
}

/* Bad input outranks a failed simulation, which outranks a failed check. */
static void note_status(Checker *checker, Status status)
{
    if (checker->status != STATUS_BAD_INPUT &&
        (status == STATUS_BAD_INPUT || status > checker->status))
        checker->status = status;
}

static void check_scenario(Checker *checker, const SuiteEntry *entry)
{
    Arena *arena = checker->arena;
    double start = progress_clock();
    Verdict verdict = {0};
    Buffer made = {0};
    Error error;
    Model *model = load(checker, entry->path, &error);
    bool is_complete = model && examine(checker, model, entry->golden, &verdict, &made, &error);
    const char *faults = verdict.faults.size ? verdict.faults.bytes : "";
    JunitCase test = {.name = source_name(&(Source){.path = entry->path}),
                      .result = *faults ? CASE_FAILED : CASE_PASSED,
                      .text = arena_text(arena, faults),
                      .seconds = progress_clock() - start};
    if (!is_complete) {
        test.result = CASE_IN_ERROR;
        test.text = arena_format(arena, "%s\n%s", error.message, faults);
    }
    print_result(test.name, test.result == CASE_PASSED, &verdict, &made);
    if (test.result != CASE_PASSED)
        note_status(checker, is_complete ? STATUS_CHECK_FAILED : message_error(&error));
    LIST_PUSH(arena, checker->cases, test);
    LIST_PUSH(arena, checker->inputs, entry->path);
    if (entry->golden)
        LIST_PUSH(arena, checker->inputs, entry->golden);
    for (int index = 0; model && index < model->files.count; index++)
        LIST_PUSH(arena, checker->inputs, arena_text(arena, model->files.items[index]));
    model_free(model);
    buffer_free(&verdict.faults);
    buffer_free(&made);
}

static bool write_report(const Checker *checker, const char *path, Error *error)
{
    if (!create_folders_for(checker, path, error))
        return false;
    Buffer xml = {0};
    junit_write(checker->cases.items, checker->cases.count, &xml);
    bool succeeded = output_save(path, checker->inputs.items, checker->inputs.count, &xml, error);
    buffer_free(&xml);
    return succeeded;
}

static bool prepare(const Arguments *arguments, Checker *checker, Suite *suite, Error *error)
{
    const char *golden_folder = arguments_text(arguments, "golden");
    *checker = (Checker){.arena = arguments->arena,
                         .load = loading_options(arguments),
                         .updates = arguments_has(arguments, "update"),
                         .is_analytic = arguments_has(arguments, "analytic")};
    if (checker->updates && !golden_folder)
        return FAIL_INPUT(error, "--update needs --golden DIR, the folder to write to");
    return loading_thread_count(arguments, &checker->thread_count, error) &&
           suite_gather(arguments, golden_folder, suite, error);
}

static Status run(const Arguments *arguments)
{
    Checker checker;
    Suite suite;
    Error error;
    if (!prepare(arguments, &checker, &suite, &error))
        return message_error(&error);
    FOR_EACH (entry, suite)
        check_scenario(&checker, entry);
    const char *report = arguments_text(arguments, "junit");
    if (report && !write_report(&checker, report, &error))
        note_status(&checker, message_error(&error));
    int passed = 0;
    FOR_EACH (test, checker.cases)
        passed += test->result == CASE_PASSED;
    printf("%d passed, %d failed\n", passed, checker.cases.count - passed);
    return checker.status;
}

const Command check_command = {
    .name = "check",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Test scenarios, or folders of them, against their `expect` and golden files.",
    .details =
        "A folder stands for every .json file in it, at any depth. A golden file is what `run` "
        "writes. A missing golden file, or a scenario with nothing to check, fails.\n\n"
        "Every scenario is checked, whatever becomes of the others. The exit status is 2 if one "
        "could not be read, or else 3 if a simulation failed, or else 1 if a check failed.",
    .example = "trajsim check scenarios --golden golden --junit report.xml",
    .options = {options, scenario_options},
    .run = run,
};
