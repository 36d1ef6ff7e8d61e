/* One parameter, for one target or for an optimum. The searches of search.h need no slopes, so they
 * also serve a column that jumps. */
#include "study/solver.h"

#include "base/memory.h"
#include "base/number.h"
#include "study/search.h"

#include <stdlib.h>

typedef struct {
    Solver *solver;
    const char *name; /* Of what is searched. */
    double sign;      /* The search minimises that, times this. */
    double target;
    bool has_moving_target; /* So the column's excess over it is searched, for a target of 0. */
} Scanner;

static void evaluate(void *context, SearchPoint *points, int count)
{
    const Scanner *scanner = context;
    size_t width = trials_value_count(&scanner->solver->problem.trials);
    double *parameters = memory_allocate((size_t)count * MOST_UNKNOWNS, sizeof *parameters);
    double *values = memory_allocate(count * width, sizeof *values);
    for (size_t index = 0; index < (size_t)count; index++)
        parameters[index * MOST_UNKNOWNS] = points[index].x;
    solver_evaluate(scanner->solver, parameters, count, values);
    for (int index = 0; index < count; index++) {
        const double *own = values + index * width;
        points[index].y = scanner->has_moving_target ? own[0] - own[1] : scanner->sign * own[0];
    }
    free(values);
    free(parameters);
}

/* Enough significant digits to tell a value from the target. */
static int digits_apart(double value, double target)
{
    int digits = 9;
    for (double shown = 1e-8 * fabs(value); digits < 17 && fabs(value - target) < shown; digits++)
        shown /= 10;
    return digits;
}

static const char *explain(const Scanner *scanner, SearchResult result)
{
    Solver *solver = scanner->solver;
    Arena *arena = solver->arena;
    const Problem *problem = &solver->problem;
    const char *name = scanner->name, *place = solver_setting(solver, &result.best.x);
    const char *extreme = problem->goal == GOAL_MAXIMUM ? "greatest" : "least";
    double best = scanner->sign * result.best.y;
    int digits = digits_apart(best, scanner->target);
    switch (result.outcome) {
    case SEARCH_NOT_REACHED:
        return arena_format(arena, "%s does not reach %s; the nearest is %.*g, at %s%s%s", name,
                            number_text(scanner->target).text, digits, best, place,
                            solver->gap_count ? "; " : "",
                            solver->gap_count ? solver_describe_gaps(solver) : "");
    case SEARCH_JUMPS:
        return arena_format(arena, "%s jumps over %s, from %.*g to %.*g, at %s%s", name,
                            number_text(scanner->target).text, digits, best,
                            digits_apart(result.other.y, scanner->target), result.other.y, place,
                            problem->trials.model->integrator->is_continuous
                                ? ""
                                : "; --integrator accurate locates events within a step");
    case SEARCH_FLAT:
        return arena_format(arena, "%s is %.9g whatever %s is", name, best,
                            problem->intervals->name);
    case SEARCH_POLE:
        return arena_format(arena, "%s has no %s value: it %s without bound at %s (a pole)", name,
                            extreme, problem->goal == GOAL_MAXIMUM ? "rises" : "falls", place);
    case SEARCH_AT_BOUND:
        return arena_format(arena, "%s is %s (%.9g) at the bound %s; widen the interval", name,
                            extreme, best, place);
    default:
        return arena_format(arena, "%s is %s (%.9g) at %s, where the results end: beyond it, %s",
                            name, extreme, best, place,
                            solver_try(solver, &result.other.x).cause.message);
    }
}

static Scanner start_scanner(Solver *solver)
{
    const Problem *problem = &solver->problem;
    const Model *model = problem->trials.model;
    Scanner scanner = {solver, model->columns.items[0].label,
                       .sign = problem->goal == GOAL_MAXIMUM ? -1 : 1};
    if (problem->goal != GOAL_TARGET)
        return scanner;
    Column wanted = model->columns.items[1];
    scanner.has_moving_target = !graph_is_constant(model->scene.graph, wanted.node);
    if (scanner.has_moving_target)
        scanner.name = arena_format(solver->arena, "%s - (%s)", scanner.name, wanted.label);
    else
        scanner.target = graph_value(model->scene.graph, wanted.node);
    return scanner;
}

bool solve_by_scan(Solver *solver, Error *error)
{
    const Problem *problem = &solver->problem;
    Scanner scanner = start_scanner(solver);
    Search search = {&scanner, evaluate, problem->intervals->low, problem->intervals->high};
    SearchResult result = problem->goal == GOAL_TARGET ? search_root(&search, scanner.target)
                                                       : search_minimum(&search);
    if (result.outcome == SEARCH_NO_VALUES)
        return solver_give_up(solver, error);
    if (result.outcome != SEARCH_FOUND) {
        solver->solution->refusal = explain(&scanner, result);
        return true;
    }
    Trial trial = solver_try(solver, &result.best.x);
    solver->solution->measures[0] = trial.values[0];
    if (!solver_accept(solver, &trial, error))
        return false;
    if (solver->gap_count)
        solver_warn(solver, solver_describe_gaps(solver));
    if (result.has_second_root)
        solver_warn(solver, arena_format(solver->arena,
                                         "%s is a solution too; narrow the interval to choose it",
                                         solver_setting(solver, &result.other.x)));
    return true;
}
