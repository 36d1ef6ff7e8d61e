#include "study/solver.h"

#include "base/memory.h"

#include <stdlib.h>

/* Nobody knows how many trials a search will take. The progress is half way after this many. */
enum { USUAL_TRIALS = 100 };

static void note_progress(void *context, double share_done)
{
    const Solver *solver = context;
    double done = solver->trial_count + share_done * solver->batch_size;
    TrialProgress progress = solver->problem.progress;
    progress.report(progress.context, done / (done + USUAL_TRIALS));
}

static void run_trials(Solver *solver, const Trials *trials, Trial *list, int count)
{
    solver->batch_size = count;
    if (!solver->has_many_bodies)
        trials_run(trials, list, count, (TrialProgress){solver, note_progress});
    solver->trial_count += count;
    for (int index = 0; index < count; index++)
        solver->has_many_bodies |= list[index].has_many_bodies;
    for (int index = 0; solver->has_many_bodies && index < count; index++)
        list[index].values[0] = NAN;
}

/* Counts a batch's trials that have no values, and keeps one to show. */
static void note_gaps(Solver *solver, const Trial *list, int count)
{
    solver->scanned_count = count;
    for (const Trial *trial = list; trial < list + count; trial++)
        if (isnan(trial->values[0]) &&
            (!solver->gap_count++ || (solver->gap.cause.kind && !trial->cause.kind)))
            solver->gap = *trial;
}

void solver_evaluate(Solver *solver, const double *parameters, int count, double *values)
{
    const Trials *trials = &solver->problem.trials;
    Trial *list = memory_allocate(count, sizeof *list);
    for (size_t index = 0; index < (size_t)count; index++) {
        memcpy(list[index].parameters, parameters + index * MOST_UNKNOWNS, sizeof list->parameters);
        list[index].values = values + index * trials_value_count(trials);
    }
    run_trials(solver, trials, list, count);
    if (!solver->gap_count)
        note_gaps(solver, list, count);
    free(list);
}

Trial solver_try(Solver *solver, const double *parameters)
{
    Trials trials = solver->problem.trials;
    trials.runs_to_end = true;
    Trial trial = {.values = ARENA_NEW(solver->arena, double, trials_value_count(&trials))};
    memcpy(trial.parameters, parameters, solver->problem.count * sizeof *parameters);
    run_trials(solver, &trials, &trial, 1);
    return trial;
}

bool solver_accept(Solver *solver, const Trial *trial, Error *error)
{
    if (trial->cause.kind != ERROR_NONE) {
        *error = trial->cause;
        return FAIL_AT(error, "at %s", solver_setting(solver, trial->parameters));
    }
    memcpy(solver->solution->parameters, trial->parameters, sizeof trial->parameters);
    if (*trial->warning.message)
        solver_warn(solver, arena_text(solver->arena, trial->warning.message));
    return true;
}

bool solver_give_up(Solver *solver, Error *error)
{
    solver->solution->refusal = solver_describe_gaps(solver);
    if (solver->gap.cause.kind == ERROR_NONE)
        return true;
    *error = solver->gap.cause;
    return FAIL_AT(error, "every trial failed; at %s",
                   solver_setting(solver, solver->gap.parameters));
}

void solver_warn(const Solver *solver, const char *text)
{
    LIST_PUSH(solver->arena, solver->solution->warnings, text);
}

const char *solver_setting(const Solver *solver, const double *parameters)
{
    const char *text = "";
    for (int index = 0; index < solver->problem.count; index++)
        text = arena_format(solver->arena, "%s%s%s=%.9g", text, index ? ", " : "",
                            solver->problem.intervals[index].name, parameters[index]);
    return text;
}

const char *solver_describe_gaps(const Solver *solver)
{
    return arena_format(solver->arena, "%d of %d trial values give no result; at %s, %s",
                        solver->gap_count, solver->scanned_count,
                        solver_setting(solver, solver->gap.parameters), solver->gap.cause.message);
}
