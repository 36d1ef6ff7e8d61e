#include "study/solve.h"

#include "base/memory.h"
#include "base/number.h"
#include "study/fit.h"
#include "study/parcel.h"
#include "study/search.h"

#include <stdlib.h>

/* About how many trials a search and a polish take. Only the progress depends on these. */
enum { SEARCH_TRIALS = 110, POLISH_TRIALS = 9 };

typedef struct {
    Arena *arena;
    Problem problem;
    Trials trials; /* The problem's, or those on its sample. */
    double work_done, work_in_hand, work_expected;
    double sign; /* The search minimises sign * measure. */
    bool has_many_bodies;
    int scanned_count, gap_count; /* Of the scan's trials: all, and those without a measure. */
    Trial gap;                    /* One of those; for choice, one whose run was sound. */
    Solution *solution;
} Solver;

static void note_gaps(Solver *solver, const Trial *list, int count)
{
    solver->scanned_count = count;
    for (const Trial *trial = list; trial < list + count; trial++)
        if (isnan(trial->measure) &&
            (!solver->gap_count++ || (solver->gap.cause.kind && !trial->cause.kind)))
            solver->gap = *trial;
}

static double work_of(const Trials *trials, int count)
{
    return (double)count * (trials->measurements ? trials->measurements->count : 1);
}

static void note_progress(void *context, double share_done)
{
    const Solver *solver = context;
    double least = solver->work_done + solver->work_in_hand + work_of(&solver->trials, 1);
    double done = solver->work_done + share_done * solver->work_in_hand;
    TrialProgress progress = solver->problem.progress;
    progress.report(progress.context, done / fmax(solver->work_expected, least));
}

static void run_trials(Solver *solver, Trial *list, int count)
{
    solver->work_in_hand = work_of(&solver->trials, count);
    trials_run(&solver->trials, list, count, (TrialProgress){solver, note_progress});
    solver->work_done += solver->work_in_hand;
}

static void evaluate(void *context, SearchPoint *points, int count)
{
    Solver *solver = context;
    Trial *list = memory_allocate(count, sizeof *list);
    for (int index = 0; index < count; index++)
        list[index].parameter = points[index].x;
    run_trials(solver, list, count);
    for (int index = 0; index < count; index++)
        solver->has_many_bodies |= list[index].has_many_bodies;
    for (int index = 0; index < count; index++)
        points[index].y = solver->has_many_bodies ? NAN : solver->sign * list[index].measure;
    if (!solver->scanned_count)
        note_gaps(solver, list, count);
    free(list);
}

static Trial try_one(Solver *solver, double parameter)
{
    const Measurements *points = solver->trials.measurements;
    Trial trial = {.parameter = parameter};
    if (points)
        trial.fitted =
            ARENA_NEW(solver->arena, double, (size_t)points->count * points->columns.count);
    run_trials(solver, &trial, 1);
    return trial;
}

/* "angle=45" */
static const char *setting(const Solver *solver, double parameter)
{
    return arena_format(solver->arena, "%s=%.9g", solver->problem.interval.name, parameter);
}

static const char *describe_gaps(const Solver *solver)
{
    return arena_format(solver->arena, "%d of %d trial values give no result; at %s, %s",
                        solver->gap_count, solver->scanned_count,
                        setting(solver, solver->gap.parameter), solver->gap.cause.message);
}

/* Enough significant digits to tell a value from the target. */
static int digits_apart(double value, double target)
{
    int digits = 9;
    for (double shown = 1e-8 * fabs(value); digits < 17 && fabs(value - target) < shown; digits++)
        shown /= 10;
    return digits;
}

static const char *explain(Solver *solver, SearchResult result)
{
    Arena *arena = solver->arena;
    const Problem *problem = &solver->problem;
    const char *name = solver->solution->measure_name, *place = setting(solver, result.best.x);
    const char *extreme = problem->goal == GOAL_MAXIMUM ? "greatest" : "least";
    double best = solver->sign * result.best.y;
    int digits = digits_apart(best, problem->target);
    switch (result.outcome) {
    case SEARCH_NOT_REACHED:
        return arena_format(arena, "%s does not reach %s; the nearest is %.*g, at %s%s%s", name,
                            number_text(problem->target).text, digits, best, place,
                            solver->gap_count ? "; " : "",
                            solver->gap_count ? describe_gaps(solver) : "");
    case SEARCH_JUMPS:
        return arena_format(arena, "%s jumps over %s, from %.*g to %.*g, at %s%s", name,
                            number_text(problem->target).text, digits, best,
                            digits_apart(result.other.y, problem->target), result.other.y, place,
                            problem->trials.model->integrator->is_continuous
                                ? ""
                                : "; --integrator accurate locates events within a step");
    case SEARCH_FLAT:
        return arena_format(arena, "%s is %.9g whatever %s is", name, best, problem->interval.name);
    case SEARCH_POLE:
        return arena_format(arena, "%s has no %s value: it %s without bound at %s (a pole)", name,
                            extreme, problem->goal == GOAL_MAXIMUM ? "rises" : "falls", place);
    case SEARCH_AT_BOUND:
        return arena_format(arena, "%s is %s (%.9g) at the bound %s; widen the interval", name,
                            extreme, best, place);
    case SEARCH_AT_EDGE:
        return arena_format(arena, "%s is %s (%.9g) at %s, where the results end: beyond it, %s",
                            name, extreme, best, place,
                            try_one(solver, result.other.x).cause.message);
    default:
        return describe_gaps(solver);
    }
}

static void warn(const Solver *solver, const char *text)
{
    LIST_PUSH(solver->arena, solver->solution->warnings, text);
}

static bool check_duration(const Solver *solver, const Trial *trial, Error *error)
{
    const Measurements *measurements = solver->problem.trials.measurements;
    if (!trial->unreached_count || !trial->ran_out_of_time ||
        measurements->columns.items[0].kind != COLUMN_TIME)
        return true;
    double last = measurements->places[measurements->count - 1];
    return last <= trial->end_time ||
           FAIL_INPUT(error, "%s goes on to t=%s, but the run ends at t=%s; raise --duration",
                      measurements->name, number_text(last).text,
                      number_text(trial->end_time).text);
}

static bool check_passages(const Solver *solver, const Trial *trial, Error *error)
{
    if (!trial->is_ambiguous)
        return true;
    const Measurements *measurements = solver->problem.trials.measurements;
    const char *by = measurements->columns.items[0].label;
    bool rises = measurements->direction > 0;
    return FAIL_INPUT(error,
                      "%s %s in %s, but the body passes those values twice, first as %s %s; fit "
                      "by t, or put the rows in order of time",
                      by, rises ? "rises" : "falls", measurements->name, by,
                      rises ? "falls" : "rises");
}

static const char *describe_residuals(const Solver *solver, const Trial *trial)
{
    const Measurements *measurements = solver->problem.trials.measurements;
    const char *text = "";
    /* The columns were taken last first. */
    for (int column = measurements->columns.count - 1; column > 0; column--)
        if (measurements_has_values(measurements, column))
            text =
                arena_format(solver->arena, "%s%s%s %.4g", text, *text ? ", " : "",
                             measurements->columns.items[column].label,
                             goodness_of(measurements, trial->fitted, column, column + 1).residual);
    return text;
}

static void judge_fit(const Solver *solver, const Trial *trial)
{
    const Measurements *measurements = solver->problem.trials.measurements;
    Solution *solution = solver->solution;
    Goodness goodness = goodness_of(measurements, trial->fitted, 1, measurements->columns.count);
    solution->column_residuals = describe_residuals(solver, trial);
    if (trial->unreached_count)
        warn(solver, arena_format(solver->arena,
                                  "the body does not pass %d of the %d points of %s; they are "
                                  "compared with its first or last row",
                                  trial->unreached_count, measurements->count, measurements->name));
    if (!goodness_is_adequate(goodness))
        solution->refusal = arena_format(
            solver->arena,
            "the best fit, at %s, is no better than the mean of %s: its residual is %.4g (%s), and "
            "the mean's is %.4g; check the columns, their units and the scenario",
            setting(solver, trial->parameter), measurements->name, trial->measure,
            solution->column_residuals, goodness.measured_spread);
}

static bool conclude(Solver *solver, SearchResult result, Error *error)
{
    Solution *solution = solver->solution;
    Trial trial = result.outcome == SEARCH_NO_VALUES ? solver->gap : try_one(solver, result.best.x);
    if (trial.cause.kind != ERROR_NONE) {
        *error = trial.cause;
        return FAIL_AT(error, "every trial failed; at %s", setting(solver, trial.parameter));
    }
    if (!check_duration(solver, &trial, error) || !check_passages(solver, &trial, error))
        return false;
    if (result.outcome != SEARCH_FOUND) {
        solution->refusal = explain(solver, result);
        return true;
    }
    if (solver->problem.trials.measurements)
        judge_fit(solver, &trial);
    solution->parameter = trial.parameter;
    solution->measure = trial.measure;
    if (*trial.warning.message)
        warn(solver, arena_text(solver->arena, trial.warning.message));
    if (solver->gap_count)
        warn(solver, describe_gaps(solver));
    if (result.has_second_root)
        warn(solver,
             arena_format(solver->arena, "%s is a solution too; narrow the interval to choose it",
                          setting(solver, result.other.x)));
    return true;
}

/* SEARCH_NO_VALUES when only a search on all the points can tell. */
static SearchResult search_by_sample(Solver *solver, const Search *search)
{
    const Problem *problem = &solver->problem;
    solver->trials.model = problem->sample_model;
    solver->trials.measurements = problem->sample;
    solver->work_expected =
        work_of(&solver->trials, SEARCH_TRIALS) + work_of(&problem->trials, POLISH_TRIALS);
    SearchResult rough = search_minimum(search);
    solver->trials = problem->trials;
    return rough.outcome == SEARCH_FOUND || rough.outcome == SEARCH_AT_BOUND
               ? polish_minimum(search, rough.best.x)
               : (SearchResult){.outcome = SEARCH_NO_VALUES};
}

static SearchResult search_for_goal(Solver *solver)
{
    const Problem *problem = &solver->problem;
    Search search = {.context = solver,
                     .evaluate = evaluate,
                     .low = problem->interval.low,
                     .high = problem->interval.high,
                     .is_bounded_below = problem->trials.measurements != NULL};
    if (problem->sample) {
        SearchResult result = search_by_sample(solver, &search);
        if (result.outcome != SEARCH_NO_VALUES || solver->has_many_bodies)
            return result;
        solver->scanned_count = solver->gap_count = 0;
    }
    solver->work_expected = solver->work_done + work_of(&solver->trials, SEARCH_TRIALS);
    return problem->goal == GOAL_TARGET ? search_root(&search, problem->target)
                                        : search_minimum(&search);
}

bool solve_problem(Arena *arena, Problem problem, Solution *solution, Error *error)
{
    const Model *model = problem.trials.model;
    const Column *column = &model->columns.items[0];
    *solution =
        (Solution){.measure_name = problem.trials.measurements ? "residual" : column->label};
    if (!problem.trials.measurements && column->kind == COLUMN_BODY)
        return FAIL_INPUT(error, "the column \"body\" is not a number; choose another");
    if (!parcel_capacity(model, &problem.trials.parcel_capacity, error))
        return false;
    Solver solver = {.arena = arena,
                     .problem = problem,
                     .trials = problem.trials,
                     .sign = problem.goal == GOAL_MAXIMUM ? -1 : 1,
                     .solution = solution};
    SearchResult result = search_for_goal(&solver);
    if (solver.has_many_bodies)
        return FAIL_INPUT(error, "%s: there are several bodies; choose one with --body",
                          model->name);
    return conclude(&solver, result, error) || FAIL_AT(error, "%s", model->name);
}
