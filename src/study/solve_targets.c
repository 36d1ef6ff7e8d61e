/* Several parameters for as many targets: the least squares of the misses, which must come to 0. */
#include "study/solver.h"

#include "base/memory.h"
#include "base/order.h"

#include <stdlib.h>

enum { SURVEY_TRIALS = 32 };

typedef struct {
    Solver *solver;
    /* How much each miss changes over the box. The targets may be in any units, so each miss is
     * taken as a share of this. */
    double scales[MOST_UNKNOWNS];
} Aim;

static void evaluate(void *context, const Place *places, int count, double *misses)
{
    const Aim *aim = context;
    size_t width = aim->solver->problem.count;
    double *values = memory_allocate(2 * width * count, sizeof *values);
    box_evaluate(aim->solver, places, count, values);
    for (size_t index = 0; index < (size_t)count; index++) {
        const double *own = values + 2 * width * index;
        for (size_t target = 0; target < width; target++)
            misses[width * index + target] =
                (own[target] - own[width + target]) / aim->scales[target];
    }
    free(values);
}

/* The range between the quartiles, which a pole does not sway. Failing that, the whole range. */
static double scale_of(double *misses, int count)
{
    if (!count)
        return 1;
    qsort(misses, count, sizeof *misses, order_of_doubles);
    double middle = misses[count - 1 - count / 4] - misses[count / 4];
    double whole = misses[count - 1] - misses[0];
    return middle > 1e-6 * whole ? middle : whole > 0 ? whole : 1;
}

static void survey(Aim *aim)
{
    int width = aim->solver->problem.count;
    Place places[SURVEY_TRIALS];
    double misses[SURVEY_TRIALS * MOST_UNKNOWNS];
    for (int index = 0; index < SURVEY_TRIALS; index++)
        places[index] = valleys_spread_point(width, index);
    for (int target = 0; target < width; target++)
        aim->scales[target] = 1;
    evaluate(aim, places, SURVEY_TRIALS, misses);
    for (int target = 0; target < width; target++) {
        double own[SURVEY_TRIALS];
        int count = 0;
        for (size_t index = 0; index < SURVEY_TRIALS; index++)
            if (!isnan(misses[index * width]))
                own[count++] = misses[index * width + target];
        aim->scales[target] = scale_of(own, count);
    }
}

static LeastSquares enter(void *context, int stage, bool is_rough)
{
    (void)stage, (void)is_rough;
    const Solver *solver = ((Aim *)context)->solver;
    int count = solver->problem.count;
    return (LeastSquares){context, evaluate, count, count, .scale = 1, .noise = solver->noise};
}

static bool meets_all(void *context, const Place *place)
{
    const Solver *solver = ((Aim *)context)->solver;
    double misses[MOST_UNKNOWNS];
    evaluate(context, place, 1, misses);
    for (int target = 0; target < solver->problem.count; target++)
        if (!(fabs(misses[target]) <= 10 * solver->noise))
            return false;
    return true;
}

static const char *describe_miss(Solver *solver, const Valleys *valleys, const Trial *trial)
{
    const Problem *problem = &solver->problem;
    const char *text = "", *advice = "";
    for (int index = 0; index < problem->count; index++) {
        text =
            arena_format(solver->arena, "%s%s%s=%.9g", text, index ? ", " : "",
                         problem->trials.model->columns.items[index].label, trial->values[index]);
        if (tangent_presses_bound(&valleys->whole, &valleys->best, index))
            advice =
                arena_format(solver->arena, "; %s is at its bound", problem->intervals[index].name);
    }
    if (valleys->best.is_at_edge)
        advice = arena_format(solver->arena, "; beyond it, %s",
                              box_try(solver, &valleys->best.beyond).cause.message);
    else if (!*advice && !problem->trials.model->integrator->is_continuous)
        advice = "; --integrator accurate locates events within a step";
    return arena_format(solver->arena,
                        "the targets are not met together; the nearest is %s, at %s%s", text,
                        solver_setting(solver, trial->parameters), advice);
}

bool solve_targets(Solver *solver, Error *error)
{
    Aim aim = {.solver = solver};
    survey(&aim);
    Landscape landscape = box_landscape(&solver->problem);
    landscape.context = &aim;
    landscape.enter = enter;
    landscape.stage_count = 1;
    landscape.is_convincing = meets_all;
    Valleys valleys = valleys_search(&landscape);
    if (isnan(valleys.best.norm))
        return solver_give_up(solver, error);
    Trial trial = box_try(solver, &valleys.best.place);
    Solution *solution = solver->solution;
    memcpy(solution->measures, trial.values, solver->problem.count * sizeof(double));
    solution->refusal = meets_all(&aim, &valleys.best.place)
                            ? box_find_undetermined(solver, &valleys, "the targets")
                            : describe_miss(solver, &valleys, &trial);
    if (valleys.has_second && meets_all(&aim, &valleys.second))
        solver_warn(solver, arena_format(solver->arena,
                                         "%s is a solution too; narrow an interval to choose it",
                                         box_setting(solver, &valleys.second)));
    return solver_accept(solver, &trial, error);
}
