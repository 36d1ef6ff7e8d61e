#include "cli/examination.h"

#include "base/memory.h"
#include "cli/folder.h"
#include "cli/temporary.h"
#include "cli/trajectory.h"
#include "verify/verdict.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

/* Work for a process of its own, so that running out of memory ends only that work. Whatever else
 * it changes in memory is lost. */
typedef void IsolatedWork(const void *context, Buffer *answer);

enum { EXIT_OUT_OF_MEMORY = 100, READ_SIZE = 4096 };

static void end_for_lack_of_memory(void)
{
    temporary_remove_all();
    _Exit(EXIT_OUT_OF_MEMORY);
}

/* Work that outlived a killed command could still replace a file. */
static void end_with(pid_t parent)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGPIPE); /* Its handler tidies up, and says nothing. */
#endif
    if (getppid() != parent)
        _Exit(EXIT_FAILURE);
}

static _Noreturn void serve(IsolatedWork *work, const void *context, int descriptor)
{
    memory_on_exhaustion(end_for_lack_of_memory);
    FILE *channel = fdopen(descriptor, "wb");
    if (!channel)
        memory_exhausted();
    Buffer answer = {0};
    work(context, &answer);
    bool is_sent = fwrite(answer.bytes, 1, answer.size, channel) == answer.size;
    buffer_free(&answer);
    exit(fclose(channel) == 0 && is_sent ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool await(pid_t child, int descriptor, Buffer *answer, Error *error)
{
    for (ssize_t size; (size = read(descriptor, buffer_reserve(answer, READ_SIZE), READ_SIZE)) > 0;)
        answer->size += size;
    int status;
    if (waitpid(child, &status, 0) != child)
        return FAIL_INPUT(error, "cannot wait for its process: %s", strerror(errno));
    if (WIFSIGNALED(status))
        return FAIL_INPUT(error, "its process was ended by a signal: %s%s",
                          strsignal(WTERMSIG(status)),
                          WTERMSIG(status) == SIGKILL ? ", as happens when memory runs out" : "");
    if (WEXITSTATUS(status) == EXIT_OUT_OF_MEMORY)
        return FAIL_INPUT(error, "out of memory");
    return WEXITSTATUS(status) == EXIT_SUCCESS ||
           FAIL_INPUT(error, "its process ended with status %d", WEXITSTATUS(status));
}

/* Appends what `work` appended to its answer, or fails and says how the process ended. No other
 * thread may be running. */
static bool isolation_run(IsolatedWork *work, const void *context, Buffer *answer, Error *error)
{
    int ends[2];
    if (pipe(ends) != 0)
        return FAIL_INPUT(error, "cannot start a process for it: %s", strerror(errno));
    signal(SIGCHLD, SIG_DFL); /* If it were ignored, the exit status would be thrown away. */
    fflush(stdout);           /* Or both processes would write what is waiting. */
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        end_with(parent);
        close(ends[0]);
        serve(work, context, ends[1]);
    }
    close(ends[1]);
    bool succeeded = child > 0
                         ? await(child, ends[0], answer, error)
                         : FAIL_INPUT(error, "cannot start a process for it: %s", strerror(errno));
    close(ends[0]);
    return succeeded;
}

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
