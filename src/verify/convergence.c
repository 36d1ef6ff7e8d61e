#include "verify/convergence.h"

#include "base/elementary.h"
#include "base/number.h"

#include <float.h>

typedef struct {
    const Source *source;
    LoadOptions options;
    int thread_count;
    Recording runs[MOST_LEVELS], reference;
    int run_count;
    Separation changes[MOST_LEVELS]; /* From each run to the next. */
} Series;

/* Takes the model, which may be NULL. */
static bool record(const Series *series, Model *model, Recording *recording, Error *error)
{
    if (!model)
        return false;
    bool succeeded = recording_make(recording, model, series->thread_count, error);
    if (!succeeded && model->subdivision > 1)
        error_prefix(error, "with dt divided by %s", number_text((double)model->subdivision).text);
    if (!succeeded)
        error_prefix(error, "%s", model->name);
    model_free(model);
    return succeeded;
}

/* `accurate` has no order to show, so it goes down faster, to steps shorter than its own. */
static bool add_runs(Series *series, const Convergence *convergence, Error *error)
{
    bool is_adaptive = convergence->integrator->is_continuous;
    for (int level = 0; level < convergence->level_count; level++) {
        series->options.subdivision = (int64_t)1 << (is_adaptive ? 2 * level : level);
        Model *model = scenario_load(series->source, &series->options, error);
        if (!record(series, model, &series->runs[series->run_count++], error))
            return false;
        if (level > 0)
            series->changes[level - 1] =
                recording_compare(&series->runs[level - 1], &series->runs[level]);
    }
    return true;
}

/* The steps of `accurate` may not depend on dt at all, so this run tightens the tolerance too. */
static bool add_reference(Series *series, const Convergence *convergence, Error *error)
{
    const Recording *first = series->runs;
    LoadOptions options = series->options;
    options.integrator = integrator_at(0)->about.name;
    Model *model = scenario_load(series->source, &options, error);
    if (!model)
        return false;
    Graph *graph = model->scene.graph;
    /* A plain integrator has no use for the scenario's tolerance, so that may be anything. */
    double own = convergence->integrator->is_continuous ? first->tolerance : 1e-9;
    model->tolerance = graph_constant(graph, lesser(own, greater(own / 1000, 1e-13)));
    if (!convergence->integrator->is_continuous) { /* It ends on a whole step. */
        model->duration = NODE_ABSENT;
        model->steps = graph_constant(graph, (double)first->steps);
    }
    return record(series, model, &series->reference, error);
}

static double rounding_in(const Recording *run, Quantity quantity)
{
    return DBL_EPSILON * run->peaks[quantity] * (8 + (double)run->steps / 2);
}

/* By how much the finest halving that rounding does not hide shrank the change between runs. */
static double observe_ratio(const Series *series, Quantity quantity)
{
    const Separation *changes = series->changes;
    for (int run = series->run_count - 2; run > 0; run--)
        if (changes[run].largest[quantity] > rounding_in(&series->runs[run + 1], quantity))
            return changes[run - 1].largest[quantity] / changes[run].largest[quantity];
    return NAN;
}

/* Each level's distance from the finest, and what Richardson's extrapolation says is left there. */
static void extrapolate(Convergence *convergence, const Series *series)
{
    int last = series->run_count - 1;
    for (int level = 0; level < last; level++) {
        Separation found = recording_compare(&series->runs[level], &series->runs[last]);
        for (Quantity quantity = 0; quantity < QUANTITIES; quantity++)
            convergence->levels[level].errors[quantity] = found.largest[quantity];
    }
    for (Quantity quantity = 0; quantity < QUANTITIES; quantity++) {
        double ratio = observe_ratio(series, quantity);
        if (quantity == OF_POSITION)
            convergence->order = elementary(ELEMENTARY_LOG, greater(0.5, ratio), 0) / M_LN2;
        /* Neither a lucky halving nor an unlucky one is taken at its word. */
        ratio = lesser(greater(2, ratio), 1 << convergence->integrator->order);
        for (int level = 0; level <= last; level++)
            convergence->levels[level].errors[quantity] +=
                series->changes[last - 1].largest[quantity] / (ratio - 1);
    }
}

/* No level's error is less than its distance from the reference. */
static void measure_against(Convergence *convergence, const Series *series,
                            const Recording *reference, const Model *model)
{
    double estimate = convergence->levels[series->run_count - 1].errors[OF_POSITION];
    for (int index = 0; index < series->run_count; index++) {
        const Recording *run = &series->runs[index];
        Separation found = run == reference ? (Separation){0} : recording_compare(run, reference);
        Level *level = &convergence->levels[index];
        level->dt = run->dt;
        level->ends_apart = found.strays > 0;
        for (Quantity quantity = 0; quantity < QUANTITIES; quantity++)
            level->errors[quantity] = greater(level->errors[quantity], found.largest[quantity]);
        if (index > 0)
            continue;
        convergence->worst_time = found.time;
        convergence->unpaired = found.unpaired;
        group_body_name(&model->groups.items[found.body.group], found.body.index,
                        &convergence->worst_body);
    }
    convergence->extent = reference->peaks[OF_POSITION];
    convergence->rounding = rounding_in(reference, OF_POSITION);
    convergence->is_contradicted =
        !convergence->integrator->is_continuous &&
        convergence->levels[series->run_count - 1].errors[OF_POSITION] >
            4 * estimate + convergence->rounding +
                convergence_tolerated(reference->tolerance, convergence->extent);
}

/* Differences should shrink with dt. One that leaps up instead, however small it is, may be the
 * fringe of something large that every run has stepped over. */
static bool leaps(const Convergence *convergence, double difference, double largest_before)
{
    double noise = 0;
    /* The error control allows any error up to its tolerance, and over many steps, more. */
    if (convergence->integrator->is_continuous)
        noise = largest_before > convergence->rounding
                    ? convergence_tolerated(convergence->tolerance, convergence->extent)
                    : convergence->tolerance * convergence->extent;
    return difference > 10 * largest_before + convergence->rounding + noise;
}

static void find_leaps(Convergence *convergence, const Series *series)
{
    double largest_error = 0, largest_change = 0;
    for (int level = 1; level < series->run_count; level++) {
        largest_error = greater(largest_error, convergence->levels[level - 1].errors[OF_POSITION]);
        if (leaps(convergence, convergence->levels[level].errors[OF_POSITION], largest_error))
            convergence->outlier = level;
        double change = series->changes[level - 1].largest[OF_POSITION];
        if (level == series->run_count - 1)
            convergence->is_unsettled = leaps(convergence, change, largest_change);
        largest_change = greater(largest_change, change);
    }
}

static bool estimate(Convergence *convergence, Series *series, const Model *model, Error *error)
{
    const Recording *reference = &series->reference;
    bool is_adaptive = convergence->integrator->is_continuous;
    if (!add_reference(series, convergence, error)) {
        if (is_adaptive)
            return false;
        convergence->no_reference = *error;
        reference = &series->runs[series->run_count - 1];
    }
    convergence->duration = series->runs->dt * (double)series->runs->steps;
    convergence->tolerance = series->runs->tolerance;
    if (!is_adaptive)
        extrapolate(convergence, series);
    measure_against(convergence, series, reference, model);
    find_leaps(convergence, series);
    return true;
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
    bool succeeded =
        add_runs(&series, convergence, error) && estimate(convergence, &series, model, error);
    convergence->warning = series.runs[0].warning;
    for (int run = 0; run < series.run_count; run++)
        recording_free(&series.runs[run]);
    recording_free(&series.reference);
    model_free(model);
    return succeeded;
}
