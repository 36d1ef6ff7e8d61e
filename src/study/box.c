/* An interval of positive values that spans a large factor is searched by its logarithm, and any
 * other evenly. */
#include "study/solver.h"

#include "base/elementary.h"
#include "base/memory.h"
#include "base/order.h"

#include <stdlib.h>

static const double LARGE_FACTOR = 16;

/* log(high / low), or 0 for an even scale. */
static double logarithmic_span(const GridInterval *interval)
{
    return interval->low > 0 && interval->high >= LARGE_FACTOR * interval->low
               ? elementary(ELEMENTARY_LOG, interval->high, 0) -
                     elementary(ELEMENTARY_LOG, interval->low, 0)
               : 0;
}

static double value_at(const GridInterval *interval, double u)
{
    double span = logarithmic_span(interval), low = interval->low, high = interval->high;
    if (u == 0 || u == 1)
        return u == 0 ? low : high;
    return lesser(high,
                  span ? low * elementary(ELEMENTARY_EXP, span * u, 0) : low + u * (high - low));
}

static double unknown_at(const GridInterval *interval, double value)
{
    double span = logarithmic_span(interval), low = interval->low;
    return span ? elementary(ELEMENTARY_LOG, value / low, 0) / span
                : (value - low) / (interval->high - low);
}

void box_parameters(const Problem *problem, const Place *place, double *parameters)
{
    for (int index = 0; index < problem->count; index++)
        parameters[index] = value_at(&problem->intervals[index], place->u[index]);
}

double box_stretch(const Problem *problem, const Place *place, int unknown)
{
    const GridInterval *interval = &problem->intervals[unknown];
    double span = logarithmic_span(interval);
    return span ? span * value_at(interval, place->u[unknown]) : interval->high - interval->low;
}

Landscape box_landscape(const Problem *problem)
{
    Landscape landscape = {0};
    for (int index = 0; index < problem->count; index++) {
        const GridInterval *interval = &problem->intervals[index];
        double guess = NAN;
        FOR_EACH (parameter, problem->trials.model->parameters)
            if (strcmp(parameter->name, interval->name) == 0)
                guess = unknown_at(interval, parameter->guess);
        landscape.guess.u[index] = guess > 0 && guess < 1 ? guess : 0.5;
        landscape.zero.u[index] =
            logarithmic_span(interval) ? NAN : greater(0, lesser(unknown_at(interval, 0), 1));
    }
    return landscape;
}

void box_evaluate(Solver *solver, const Place *places, int count, double *values)
{
    double *parameters = memory_allocate((size_t)count * MOST_UNKNOWNS, sizeof *parameters);
    for (size_t index = 0; index < (size_t)count; index++)
        box_parameters(&solver->problem, &places[index], parameters + index * MOST_UNKNOWNS);
    solver_evaluate(solver, parameters, count, values);
    free(parameters);
}

Trial box_try(Solver *solver, const Place *place)
{
    double parameters[MOST_UNKNOWNS];
    box_parameters(&solver->problem, place, parameters);
    return solver_try(solver, parameters);
}

const char *box_setting(const Solver *solver, const Place *place)
{
    double parameters[MOST_UNKNOWNS];
    box_parameters(&solver->problem, place, parameters);
    return solver_setting(solver, parameters);
}

/* "a, b and c", or NULL. */
static const char *list_names(const Solver *solver, const bool *is_listed)
{
    const char *text = NULL, *last = NULL;
    for (int index = 0; index < solver->problem.count; index++) {
        if (!is_listed[index])
            continue;
        text = text ? arena_format(solver->arena, "%s, %s", text, last) : last;
        last = solver->problem.intervals[index].name;
    }
    return text ? arena_format(solver->arena, "%s and %s", text, last) : last;
}

/* An interval may be far narrower than its values are large. Its whole effect is then slight, and
 * need only exceed the simulation's error. */
static bool changes_nothing(const Problem *problem, const Valleys *valleys, int unknown)
{
    const Place *place = &valleys->best.place;
    double size = fabs(value_at(&problem->intervals[unknown], place->u[unknown]));
    double margin = greater(1, 100 * lesser(1, box_stretch(problem, place, unknown) / size));
    return tangent_slope(&valleys->best, unknown) <=
           margin * valleys->whole.noise * valleys->whole.scale;
}

const char *box_find_undetermined(const Solver *solver, const Valleys *valleys, const char *what)
{
    const LeastSquares *whole = &valleys->whole;
    const char *setting = box_setting(solver, &valleys->best.place);
    bool is_idle[MOST_UNKNOWNS] = {false}, is_blended[MOST_UNKNOWNS] = {false};
    double shares[MOST_UNKNOWNS], least = 1;
    tangent_distinctness(whole, &valleys->best, shares);
    for (int index = 0; index < whole->unknown_count; index++) {
        is_idle[index] = changes_nothing(&solver->problem, valleys, index);
        least = lesser(least, shares[index]);
    }
    const char *names = list_names(solver, is_idle);
    if (names)
        return arena_format(solver->arena, "%s do not depend on %s, near %s", what, names, setting);
    if (least >= tangent_least_distinctness(whole))
        return NULL;
    /* An unknown has a part of least / share in the blend that changes nothing. */
    for (int index = 0; index < whole->unknown_count; index++)
        is_blended[index] = shares[index] < 300 * least;
    return arena_format(solver->arena,
                        "%s cannot tell %s apart: near %s, a change in one makes up for a change "
                        "in another; leave one out of --for",
                        what, list_names(solver, is_blended), setting);
}
