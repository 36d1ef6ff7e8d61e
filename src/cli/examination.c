#include "cli/examination.h"

#include "cli/folder.h"
#include "cli/isolation.h"
#include "cli/trajectory.h"
#include "verify/analytic.h"
#include "verify/expectations.h"

#include <string.h>

typedef struct {
    const Examiner *examiner;
    const SuiteEntry *entry;
} Task;

static Model *load(const Examiner *examiner, const char *path, Error *error)
{
    Source source;
    LoadOptions chosen = examiner->load;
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

static void note_check(Findings *findings, const char *name)
{
    size_t length = strlen(findings->made);
    snprintf(findings->made + length, sizeof findings->made - length, ", %s", name);
}

static bool update_golden(const Examiner *examiner, Model *model, const char *path, Error *error)
{
    SimulationOptions simulation = {.columns = model->columns,
                                    .thread_count = examiner->thread_count};
    /* The whole suite's tables are inputs, and so are refused as its own would be. */
    FOR_EACH (table, examiner->tables)
        LIST_PUSH(&model->arena, model->files, *table);
    return folder_create_for(&model->arena, path, error) &&
           trajectory_write(model, &simulation, (TrajectoryFiles){.rows_path = path}, error);
}

/* A scenario with no closed form is passed over, and `reason` says why. */
static bool compare_with_prediction(const Examiner *examiner, const Model *model,
                                    Findings *findings, Error *reason)
{
    Arena arena = {0};
    Prediction *prediction = analytic_prepare(&arena, model, reason);
    if (prediction)
        note_check(findings, "analytic");
    bool succeeded = !prediction || analytic_check(prediction, examiner->thread_count,
                                                   &findings->verdict, &findings->error);
    arena_free(&arena);
    return succeeded;
}

static bool examine(const Examiner *examiner, Model *model, const char *golden, Findings *findings)
{
    Verdict *verdict = &findings->verdict;
    Error *error = &findings->error;
    if (model->expectations.count) {
        note_check(findings, "expect");
        if (!expectations_check(model, examiner->thread_count, verdict, error))
            return false;
    }
    Error reason = {.message = "give it an \"expect\", or use --golden or --analytic"};
    if (examiner->is_analytic && !compare_with_prediction(examiner, model, findings, &reason))
        return false;
    if (!golden) {
        if (!*findings->made)
            verdict_add(verdict, "nothing to check: %s", reason.message);
        return true;
    }
    if (!examiner->updates) {
        note_check(findings, "golden");
        return golden_check(model, golden, &examiner->tolerances, examiner->thread_count, verdict,
                            error);
    }
    if (verdict->faults.size) {
        verdict_add(verdict, "golden: %s was not updated", golden);
        return true;
    }
    note_check(findings, "golden updated");
    verdict->warning = (Error){0}; /* Writing the file gives it again. */
    return update_golden(examiner, model, golden, error);
}

static size_t size_of_uses(const Examiner *examiner)
{
    return examiner->tolerances.options.column_tolerance_count * sizeof(ToleranceUse);
}

/* The answer is the findings, the uses of the tolerances, and the text of the faults. */
static void answer_task(const void *context, Buffer *answer)
{
    const Task *task = context;
    Findings findings = {0};
    Model *model = load(task->examiner, task->entry->path, &findings.error);
    findings.is_complete = model && examine(task->examiner, model, task->entry->golden, &findings);
    model_free(model);
    Buffer faults = findings.verdict.faults;
    findings.verdict.faults = (Buffer){0};
    buffer_append(answer, &findings, sizeof findings);
    buffer_append(answer, task->examiner->tolerances.uses, size_of_uses(task->examiner));
    buffer_format(answer, "%s", faults.size ? faults.bytes : "");
    buffer_free(&faults);
}

Findings examination_make(const Examiner *examiner, const SuiteEntry *entry)
{
    Findings findings = {0};
    Buffer answer = {0};
    if (isolation_run(answer_task, &(Task){examiner, entry}, &answer, &findings.error)) {
        memcpy(&findings, answer.bytes, sizeof findings);
        memcpy(examiner->tolerances.uses, answer.bytes + sizeof findings, size_of_uses(examiner));
        size_t start = sizeof findings + size_of_uses(examiner);
        buffer_format(&findings.verdict.faults, "%.*s", (int)(answer.size - start),
                      answer.bytes + start);
    } else {
        error_prefix(&findings.error, "%s", source_name(&(Source){.path = entry->path}));
    }
    buffer_free(&answer);
    return findings;
}
