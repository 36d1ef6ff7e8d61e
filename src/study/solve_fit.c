/* The parameters that match measurements best, and their standard errors.
 *
 * A record of N oscillations has valleys that are 1/N of the frequency wide. So the search fits the
 * start of the record first, and then ever more of it. */
#include "study/solver.h"

#include "base/number.h"
#include "base/order.h"
#include "study/fit.h"

/* Each stage covers this many times as much of the record as the one before. */
enum { GROWTH = 3, MOST_STAGES = 24 };

/* For runs that need only find a valley. */
static const double ROUGH_TOLERANCE = 1e-6;

typedef struct {
    Solver *solver;
    Points guessed;          /* All the points, as the maps gave them when they were read. */
    int counts[MOST_STAGES]; /* Of points, by stage. */
    int stage_count;
    bool is_patient; /* A pass has ended, and has left more than noise. */

    /* The last trial of the whole run. */
    Place place;
    Trial trial;
    Points points;
} Fitter;

static int count_values(const Points *points, int point)
{
    int count = 0;
    for (int column = 1; column < points->measurements->columns.count; column++)
        count += !isnan(points_row(points, point)[column]);
    return count;
}

/* The fewest points that say something of the noise as well as of the parameters. Columns may move
 * as one, or not at all, so they are not counted; nor are points that repeat a place. */
static int least_points(const Fitter *fitter)
{
    const Points *points = &fitter->guessed;
    int count = 0;
    for (int left = 2 * fitter->solver->problem.count + 5; left > 0 && count < points->count;
         count++)
        left -= count_values(points, count) &&
                (!count || points_row(points, count)[0] != points_row(points, count - 1)[0]);
    return count;
}

static void choose_stages(Fitter *fitter)
{
    const Points *points = &fitter->guessed;
    int counts[MOST_STAGES], stage_count = 0, least = least_points(fitter);
    double start = points_row(points, 0)[0];
    counts[stage_count++] = points->count;
    for (int count = points->count; 2 * count > 3 * least && stage_count < MOST_STAGES;) {
        double span = fabs(points_row(points, count - 1)[0] - start) / GROWTH;
        while (count > least && fabs(points_row(points, count - 1)[0] - start) >= span)
            count--;
        counts[stage_count++] = count;
    }
    while (stage_count)
        fitter->counts[fitter->stage_count++] = counts[--stage_count];
}

static void evaluate(void *context, const Place *places, int count, double *residuals)
{
    box_evaluate(((Fitter *)context)->solver, places, count, residuals);
}

static LeastSquares enter(void *context, int stage, bool is_rough)
{
    Fitter *fitter = context;
    Solver *solver = fitter->solver;
    Points points = fitter->guessed;
    points.count = solver->problem.trials.point_count = fitter->counts[stage];
    double tolerance = is_rough ? ROUGH_TOLERANCE : 0;
    solver->problem.trials.least_tolerance = tolerance;
    /* A start that falls into an attractor would take minutes. It is worth them only when the
     * quick ones have not explained the data. */
    solver->problem.trials.is_expendable = is_rough && !fitter->is_patient;
    fitter->is_patient |= !is_rough;
    int value_count = 0;
    for (int point = 0; point < points.count; point++)
        value_count += count_values(&points, point);
    /* Data may be level, or even 0, at least for a while. */
    Goodness data = goodness_of(&points, NULL, 1, points.measurements->columns.count);
    double size = greater(data.measured_spread, 1e-4 * data.fitted_size);
    if (size == 0)
        size =
            goodness_of(&fitter->guessed, NULL, 1, points.measurements->columns.count).fitted_size;
    return (LeastSquares){fitter,
                          evaluate,
                          solver->problem.count,
                          trials_value_count(&solver->problem.trials),
                          .freedom = value_count - solver->problem.count,
                          .scale = (size > 0 ? size : 1) * sqrt(value_count),
                          .noise = greater(solver->noise, tolerance)};
}

static Points points_at(const Solver *solver, const Place *place)
{
    const Trials *trials = &solver->problem.trials;
    double parameters[MOST_UNKNOWNS];
    box_parameters(&solver->problem, place, parameters);
    return measurements_points(solver->arena, trials->measurements, trials->model, parameters,
                               trials->measurements->count);
}

static void try_whole(Fitter *fitter, const Place *place)
{
    bool is_known = fitter->trial.values != NULL;
    for (int index = 0; index < MOST_UNKNOWNS; index++)
        is_known &= place->u[index] == fitter->place.u[index];
    if (is_known)
        return;
    fitter->place = *place;
    fitter->trial = box_try(fitter->solver, place);
    fitter->points = points_at(fitter->solver, place);
}

static Goodness goodness_of_column(const Fitter *fitter, int column)
{
    return goodness_of(&fitter->points, fitter->trial.values, column, column + 1);
}

static bool is_convincing(void *context, const Place *place)
{
    Fitter *fitter = context;
    const Measurements *measurements = fitter->guessed.measurements;
    try_whole(fitter, place);
    for (int column = 1; column < measurements->columns.count; column++)
        if (measurements_has_values(measurements, column) &&
            !goodness_is_convincing(goodness_of_column(fitter, column)))
            return false;
    fitter->is_patient = false;
    return true;
}

static bool check_duration(const Fitter *fitter, Error *error)
{
    const Measurements *measurements = fitter->points.measurements;
    const Trial *trial = &fitter->trial;
    if (!trial->unreached_count || !trial->ran_out_of_time ||
        measurements->columns.items[0].kind != COLUMN_TIME)
        return true;
    double last = fitter->points.marks.values[measurements->count - 1];
    return last <= trial->end_time ||
           FAIL_INPUT(error, "%s goes on to t=%s, but the run ends at t=%s; raise --duration",
                      measurements->name, number_text(last).text,
                      number_text(trial->end_time).text);
}

static bool check_passages(const Fitter *fitter, Error *error)
{
    if (!fitter->trial.is_ambiguous)
        return true;
    const Measurements *measurements = fitter->points.measurements;
    const char *by = measurements->columns.items[0].label;
    bool rises = measurements->direction > 0;
    return FAIL_INPUT(error,
                      "%s %s in %s, but the body passes those values twice, first as %s %s; fit "
                      "by t, or put the rows in order of time",
                      by, rises ? "rises" : "falls", measurements->name, by,
                      rises ? "falls" : "rises");
}

static const char *describe_residuals(const Fitter *fitter)
{
    const Measurements *measurements = fitter->points.measurements;
    const char *text = "";
    /* The columns were taken last first. */
    for (int column = measurements->columns.count - 1; column > 0; column--)
        if (measurements_has_values(measurements, column))
            text = arena_format(fitter->solver->arena, "%s%s%s %.4g", text, *text ? ", " : "",
                                measurements->columns.items[column].label,
                                goodness_of_column(fitter, column).residual);
    return text;
}

/* Why the best place is no bottom of a valley, or NULL. */
static const char *find_obstacle(Solver *solver, const Valleys *valleys, const char *best_fit)
{
    const LeastSquares *whole = &valleys->whole;
    const Tangent *best = &valleys->best;
    double doubt = 1e-2 * tangent_deviation(whole, best) + 100 * whole->noise * whole->scale;
    for (int index = 0; index < whole->unknown_count; index++) {
        Tangent freed = *best;
        freed.place.u[index] = 0.5;
        if (tangent_presses_bound(whole, best, index) && tangent_gain(whole, &freed) > doubt / 100)
            return arena_format(solver->arena, "%s is at the bound of %s; widen the interval",
                                best_fit, solver->problem.intervals[index].name);
    }
    if (best->is_at_edge && tangent_gain(whole, best) > doubt)
        return arena_format(solver->arena, "%s is where the results end: beyond it, %s", best_fit,
                            box_try(solver, &best->beyond).cause.message);
    return NULL;
}

static const char *find_refusal(const Fitter *fitter, const Valleys *valleys, Goodness goodness)
{
    Solver *solver = fitter->solver;
    const Measurements *measurements = fitter->points.measurements;
    const char *best_fit = arena_format(solver->arena, "the best fit, at %s,",
                                        solver_setting(solver, fitter->trial.parameters));
    if (fitter->trial.unreached_count == measurements->count)
        return "the body passes none of the measured points";
    const char *refusal = box_find_undetermined(solver, valleys, "the data");
    if (!refusal && !goodness_is_adequate(goodness))
        return arena_format(
            solver->arena,
            "%s is no better than the mean of %s: its residual is %.4g (%s), and the "
            "mean's is %.4g; check the columns, their units and the scenario",
            best_fit, measurements->name, goodness.residual, solver->solution->column_residuals,
            goodness.measured_spread);
    refusal = refusal ? refusal : find_obstacle(solver, valleys, best_fit);
    if (!refusal && valleys->is_unsettled)
        return arena_format(solver->arena,
                            "%s is one of too many valleys to be sure of, and its residual of %.4g "
                            "is more than noise; narrow the intervals",
                            best_fit, goodness.residual);
    return refusal;
}

static void find_errors(const Solver *solver, const Valleys *valleys)
{
    const Tangent *best = &valleys->best;
    double *errors = solver->solution->errors;
    double deviation = valleys->whole.freedom > 0 ? tangent_deviation(&valleys->whole, best) : NAN;
    tangent_variations(&valleys->whole, best, errors);
    for (int index = 0; index < solver->problem.count; index++)
        errors[index] *= deviation * box_stretch(&solver->problem, &best->place, index);
}

static void judge(const Fitter *fitter, const Valleys *valleys)
{
    Solver *solver = fitter->solver;
    Solution *solution = solver->solution;
    const Measurements *measurements = fitter->points.measurements;
    Goodness goodness =
        goodness_of(&fitter->points, fitter->trial.values, 1, measurements->columns.count);
    solution->measures[0] = goodness.residual;
    solution->column_residuals = describe_residuals(fitter);
    solution->refusal = find_refusal(fitter, valleys, goodness);
    find_errors(solver, valleys);
    if (fitter->trial.unreached_count)
        solver_warn(solver,
                    arena_format(solver->arena,
                                 "the body does not pass %d of the %d points of %s; they are "
                                 "compared with its first or last row",
                                 fitter->trial.unreached_count, measurements->count,
                                 measurements->name));
    if (valleys->has_second)
        solver_warn(solver, arena_format(solver->arena,
                                         "%s fits about as well; narrow an interval to choose it",
                                         box_setting(solver, &valleys->second)));
}

bool solve_fit(Solver *solver, Error *error)
{
    Landscape landscape = box_landscape(&solver->problem);
    const Measurements *measurements = solver->problem.trials.measurements;
    Fitter fitter = {
        solver, .guessed = {measurements, measurements->count, .values = measurements->values}};
    choose_stages(&fitter);
    landscape.context = &fitter;
    landscape.enter = enter;
    landscape.stage_count = fitter.stage_count;
    landscape.is_convincing = is_convincing;
    Valleys valleys = valleys_search(&landscape);
    if (isnan(valleys.best.norm))
        return solver_give_up(solver, error);
    try_whole(&fitter, &valleys.best.place);
    if (!solver_accept(solver, &fitter.trial, error) || !check_duration(&fitter, error) ||
        !check_passages(&fitter, error))
        return false;
    judge(&fitter, &valleys);
    return true;
}
