#include "base/memory.h"
#include "cli/examination.h"
#include "cli/folder.h"
#include "cli/loading.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/tolerances.h"
#include "verify/junit.h"

#include <stdio.h>
#include <string.h>

static const Option options[] = {
    {.name = "golden",
     .value = "DIR",
     .help = "Also compare each scenario with the .csv at its relative path under this folder."},
    {.name = "update", .help = "Rewrite the golden files of the scenarios that otherwise pass."},
    {.name = "analytic", .help = "Also compare each scenario with `predict`, where that knows it."},
    {.name = "junit",
     .value = "FILE",
     .help = "Write a JUnit XML report here. It replaces only another."},
    {0},
};

typedef struct {
    Arena *arena;
    Examiner examiner;
    Suite suite;
    Output *report; /* NULL without --junit. */
    LIST(JunitCase) cases;
    Status status;
} Checker;

static void print_result(const char *name, bool has_passed, const Findings *findings)
{
    const Verdict *verdict = &findings->verdict;
    Error line; /* For its way with control characters. */
    if (has_passed)
        error_set(&line, ERROR_NONE, "ok   %s (%s)", name, findings->made + strlen(", "));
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

/* Frees the findings' faults. */
static void add_case(Checker *checker, const char *name, Findings *findings, double seconds)
{
    Arena *arena = checker->arena;
    const char *faults = findings->verdict.faults.size ? findings->verdict.faults.bytes : "";
    JunitCase test = {.name = name,
                      .result = *faults ? CASE_FAILED : CASE_PASSED,
                      .text = arena_text(arena, faults),
                      .seconds = seconds};
    if (!findings->is_complete) {
        test.result = CASE_IN_ERROR;
        test.text = arena_format(arena, "%s\n%s", findings->error.message, faults);
    }
    print_result(name, test.result == CASE_PASSED, findings);
    if (test.result != CASE_PASSED)
        note_status(checker,
                    findings->is_complete ? STATUS_CHECK_FAILED : message_error(&findings->error));
    LIST_PUSH(arena, checker->cases, test);
    buffer_free(&findings->verdict.faults);
}

static void check_suite(Checker *checker)
{
    FOR_EACH (entry, checker->suite.entries) {
        double start = progress_clock();
        Findings findings = examination_make(&checker->examiner, entry);
        add_case(checker, source_name(&(Source){.path = entry->path}), &findings,
                 progress_clock() - start);
    }
    FOR_EACH (orphan, checker->suite.orphans) {
        Findings findings = {.is_complete = true};
        verdict_add(&findings.verdict, "golden: no scenario owns or reads this file; restore its "
                                       "scenario, or move or delete the file");
        add_case(checker, *orphan, &findings, 0);
    }
}

static bool refuse_unused_tolerances(const GoldenTolerances *tolerances, Error *error)
{
    for (int index = 0; index < tolerances->options.column_tolerance_count; index++)
        if (tolerances->uses[index] == TOLERANCE_UNUSED)
            return FAIL_INPUT(error, "--tolerance: no scenario that was compared writes \"%s\"",
                              tolerances->options.column_tolerances[index].column);
    return true;
}

static bool open_report(Checker *checker, const char *path, Error *error)
{
    TextList inputs = {0};
    FOR_EACH (entry, checker->suite.entries) {
        LIST_PUSH(checker->arena, inputs, entry->path);
        if (entry->golden)
            LIST_PUSH(checker->arena, inputs, entry->golden);
    }
    FOR_EACH (table, checker->suite.tables.texts)
        LIST_PUSH(checker->arena, inputs, *table);
    if (!folder_create_for(checker->arena, path, error))
        return false;
    checker->report = output_open(path, inputs.items, inputs.count, error);
    if (!checker->report)
        return false;
    const char *old = output_old_file(checker->report);
    return !old || junit_may_replace(old) ||
           FAIL_INPUT(error, "%s is not a JUnit report; give --junit another file", path);
}

static bool write_report(const Checker *checker, Error *error)
{
    Buffer xml = {0};
    junit_write(checker->cases.items, checker->cases.count, &xml);
    bool succeeded = output_write(checker->report, xml.bytes, xml.size, error) &&
                     output_commit(checker->report, error);
    buffer_free(&xml);
    return succeeded;
}

static bool read_options(const Arguments *arguments, Examiner *examiner, Error *error)
{
    static const char *const for_golden_files[] = {"update", "abs", "rel", "tolerance"};
    for (int index = 0; index < COUNT_OF(for_golden_files); index++)
        if (arguments_has(arguments, for_golden_files[index]) &&
            !arguments_has(arguments, "golden"))
            return FAIL_INPUT(error, "--%s needs --golden DIR, as it is about golden files",
                              for_golden_files[index]);
    *examiner = (Examiner){.load = loading_options(arguments),
                           .updates = arguments_has(arguments, "update"),
                           .is_analytic = arguments_has(arguments, "analytic")};
    GoldenTolerances *tolerances = &examiner->tolerances;
    if (!tolerances_read(arguments, &tolerances->options, error))
        return false;
    tolerances->uses =
        ARENA_NEW(arguments->arena, ToleranceUse, tolerances->options.column_tolerance_count);
    return loading_thread_count(arguments, &examiner->thread_count, error);
}

static bool prepare(const Arguments *arguments, Checker *checker, Error *error)
{
    Examiner *examiner = &checker->examiner;
    Suite *suite = &checker->suite;
    if (!read_options(arguments, examiner, error) ||
        !suite_gather(arguments, arguments_text(arguments, "golden"), examiner->updates, suite,
                      error))
        return false;
    examiner->tables = (Texts){suite->tables.texts.items, suite->tables.texts.count};
    const char *report = arguments_text(arguments, "junit");
    return !report || open_report(checker, report, error);
}

static Status check_and_report(Checker *checker)
{
    Error error;
    check_suite(checker);
    if (!refuse_unused_tolerances(&checker->examiner.tolerances, &error))
        note_status(checker, message_error(&error));
    if (checker->report && !write_report(checker, &error))
        note_status(checker, message_error(&error));
    int passed = 0;
    FOR_EACH (test, checker->cases)
        passed += test->result == CASE_PASSED;
    printf("%d passed, %d failed\n", passed, checker->cases.count - passed);
    return checker->status;
}

static Status run(const Arguments *arguments)
{
    Checker checker = {.arena = arguments->arena};
    Error error;
    Status status =
        prepare(arguments, &checker, &error) ? check_and_report(&checker) : message_error(&error);
    output_close(checker.report);
    return status;
}

const Command check_command = {
    .name = "check",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Test scenarios, or folders of them, against their `expect` and golden files.",
    .details =
        "A folder stands for every .json file in it, at any depth. A golden file is what `run` "
        "writes, and --abs, --rel and --tolerance apply to it as in `diff`. A missing golden file "
        "fails. So does a scenario with nothing to check, and in a folder's check, a golden file "
        "with no scenario.\n\n"
        "Every scenario is checked, whatever becomes of the others. The exit status is 2 if one "
        "could not be read, or else 3 if a simulation failed, or else 1 if a check failed.",
    .example = "trajsim check scenarios --golden golden --junit report.xml",
    .options = {options, tolerance_options, scenario_options},
    .run = run,
};
