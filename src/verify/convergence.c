#include "verify/convergence.h"

#include "base/elementary.h"
#include "base/number.h"

#include <float.h>

typedef struct {
    const Source *source;
    LoadOptions options;
    int thread_count;
    Recording runs[MOST_LEVELS + 1];
    int run_count;
} Series;

/* `tolerance` is 0 for the scenario's own. */
static bool add_run(Series *series, int64_t subdivision, double tolerance, Error *error)
{
    series->options.subdivision = subdivision;
    Model *model = scenario_load(series->source, &series->options, error);
    if (!model)
        return false;
    if (tolerance > 0)
        model->tolerance = graph_constant(model->scene.graph, tolerance);
    bool succeeded =
        recording_make(&series->runs[series->run_count++], model, series->thread_count, error);
    if (!succeeded && subdivision > 1)
        error_prefix(error, "with dt divided by %s", number_text((double)subdivision).text);
    if (!succeeded)
        error_prefix(error, "%s", model->name);
    model_free(model);
    return succeeded;
}

/* `accurate` has no order to show, so it goes down faster, in search of what it stepped over.
 * Its steps may not depend on dt at all, so a last run tightens the tolerance too. */
static bool add_runs(Series *series, const Convergence *convergence, Error *error)
{
    bool is_adaptive = convergence->integrator->is_continuous;
    int64_t subdivision = 1;
    for (int level = 0; level < convergence->level_count; level++) {
        subdivision = (int64_t)1 << (is_adaptive ? 2 * level : level);
        if (!add_run(series, subdivision, 0, error))
            return false;
    }
    double own = series->runs[0].tolerance;
    return !is_adaptive ||
           add_run(series, subdivision, lesser(own, greater(own / 1000, 1e-13)), error);
}

static double rounding_in(const Recording *run, Quantity quantity)
{
    return DBL_EPSILON * run->peaks[quantity] * (8 + (double)run->steps / 2);
}

/* By how much the finest halving that rounding does not hide shrank the change between runs. */
static double observe_ratio(const Series *series, const Separation *changes, Quantity quantity)
{
    for (int run = series->run_count - 2; run > 0; run--)
        if (changes[run].largest[quantity] > rounding_in(&series->runs[run + 1], quantity))
            return changes[run - 1].largest[quantity] / changes[run].largest[quantity];
    return NAN;
}

/* Adds what Richardson's extrapolation says is left in the finest run to every level's error. */
static void extrapolate(Convergence *convergence, const Series *series)
{
    Separation changes[MOST_LEVELS] = {0};
    int last = series->run_count - 1;
    for (int run = 0; run < last; run++)
        changes[run] = recording_compare(&series->runs[run], &series->runs[run + 1]);
    for (Quantity quantity = 0; quantity < QUANTITIES; quantity++) {
        double ratio = observe_ratio(series, changes, quantity);
        if (quantity == OF_POSITION)
            convergence->order = elementary(ELEMENTARY_LOG, greater(0.5, ratio), 0) / M_LN2;
        /* Neither a lucky halving nor an unlucky one is taken at its word. */
        ratio = lesser(greater(2, ratio), 1 << convergence->integrator->order);
        for (int level = 0; level <= last; level++)
            convergence->levels[level].errors[quantity] +=
                changes[last - 1].largest[quantity] / (ratio - 1);
    }
}

static void estimate(Convergence *convergence, const Series *series, const Model *model)
{
    const Recording *runs = series->runs, *finest = &runs[series->run_count - 1];
    for (int level = 0; level < convergence->level_count; level++) {
        Separation found =
            &runs[level] == finest ? (Separation){0} : recording_compare(&runs[level], finest);
        convergence->levels[level] =
            (Level){runs[level].dt, {found.largest[OF_POSITION], found.largest[OF_VELOCITY]}};
        if (level > 0)
            continue;
        convergence->worst_time = found.time;
        convergence->unpaired = found.unpaired;
        group_body_name(&model->groups.items[found.body.group], found.body.index,
                        &convergence->worst_body);
    }
    if (!convergence->integrator->is_continuous)
        extrapolate(convergence, series);
    convergence->duration = runs->dt * (double)runs->steps;
    convergence->extent = finest->peaks[OF_POSITION];
    convergence->rounding = rounding_in(finest, OF_POSITION);
    convergence->tolerance = runs->tolerance;
}

bool convergence_measure(Convergence *convergence, const Source *source, LoadOptions options,
                         int level_count, int thread_count, Error *error)
{
    *convergence = (Convergence){.level_count = level_count, .order = NAN};
    Model *model = scenario_load(source, &options, error);
    if (!model)
        return false;
    convergence->integrator = model->integrator;
    Series series = {.source = source, .options = options, .thread_count = thread_count};
    bool succeeded = add_runs(&series, convergence, error);
    if (succeeded)
        estimate(convergence, &series, model);
    convergence->warning = series.runs[0].warning;
    for (int run = 0; run < series.run_count; run++)
        recording_free(&series.runs[run]);
    model_free(model);
    return succeeded;
}
