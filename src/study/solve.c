#include "study/solve.h"

#include "base/order.h"
#include "study/parcel.h"
#include "study/solver.h"

/* The error of a result is taken to be the tolerance, within these limits. Over the many steps of a
 * run, a finer tolerance gains nothing. */
static const double LEAST_NOISE = 1e-9, MOST_NOISE = 1e-6;

static double noise_of(const Problem *problem)
{
    const Model *model = problem->trials.model;
    const Graph *graph = model->scene.graph;
    bool is_known = model->integrator->is_continuous && graph_is_constant(graph, model->tolerance);
    return greater(LEAST_NOISE,
                   is_known ? lesser(graph_value(graph, model->tolerance), MOST_NOISE) : 0);
}

bool solve_problem(Arena *arena, Problem problem, Solution *solution, Error *error)
{
    const Model *model = problem.trials.model;
    *solution = (Solution){0};
    FOR_EACH (column, model->columns)
        if (problem.goal != GOAL_FIT && column->kind == COLUMN_BODY)
            return FAIL_INPUT(error, "the column \"body\" is not a number; choose another");
    if (!parcel_capacity(model, &problem.trials.parcel_capacity, error))
        return false;
    Solver solver = {arena, problem, solution, .noise = noise_of(&problem)};
    bool succeeded = problem.goal == GOAL_FIT ? solve_fit(&solver, error)
                     : problem.count > 1      ? solve_targets(&solver, error)
                                              : solve_by_scan(&solver, error);
    if (solver.has_many_bodies)
        return FAIL_INPUT(error, "%s: there are several bodies; choose one with --body",
                          model->name);
    return succeeded || FAIL_AT(error, "%s", model->name);
}
