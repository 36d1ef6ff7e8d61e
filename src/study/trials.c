#include "study/trials.h"

#include "base/pool.h"
#include "study/fit.h"
#include "study/parcel.h"

#include <float.h>
#include <string.h>

/* Further apart than any two rows, which leaves the first and the last. */
static const int64_t ONLY_THE_ENDS = INT64_C(1) << 50;

/* A parcel keeps a few numbers for each measured point of each run. */
enum { PARCEL_POINTS = 1 << 17 };

typedef struct {
    const Trials *trials;
    Trial *list;
    int count, parcel_size, parcel_count;
    Points *points;      /* By trial. */
    double needed_until; /* It is the same for all, so that no result depends on its parcel. */
    ParcelProgress progress;
} Round;

int trials_value_count(const Trials *trials)
{
    return trials->measurements ? trials->point_count * (trials->measurements->columns.count - 1)
                                : trials->model->columns.count;
}

static void observe(void *context, const Row *row)
{
    fit_observe((Fit *)context + row->body.run, row);
}

static void meet(void *context, const Row *row, int number)
{
    fit_meet((Fit *)context + row->body.run, row, number);
}

static void prepare_fits(Parcel *parcel, const Round *round, const Points *points, Run *runs)
{
    const Measurements *measurements = round->trials->measurements;
    bool interpolates = !parcel->model->integrator->is_continuous;
    Fit *fits = ARENA_NEW(&parcel->arena, Fit, parcel->options.run_count);
    for (int run = 0; run < parcel->options.run_count; run++) {
        fits[run] = fit_start(&parcel->arena, &points[run], interpolates);
        runs[run].marks = points[run].marks;
    }
    parcel->context = fits;
    parcel->observe = observe;
    parcel->meet = meet;
    parcel->options.columns = measurements->columns;
    parcel->options.only_last_rows = false;
    parcel->options.every = interpolates ? 1 : ONLY_THE_ENDS;
    parcel->options.needed_until = round->needed_until;
    parcel->options.least_tolerance = round->trials->least_tolerance;
    parcel->options.is_expendable = round->trials->is_expendable;
    /* Only one thread may tell a fit of meetings. Bodies that interact keep to one batch. */
    if (!parcel->model->scene.interactions->bonds.count)
        parcel->options.thread_count = 1;
}

static void go_without(Trial *trial, const char *reason)
{
    trial->values[0] = NAN;
    error_set(&trial->cause, ERROR_NONE, "%s", reason);
}

static void measure(const Parcel *parcel, const Row *row, Trial *trial)
{
    const char *sought = parcel_sought_event(parcel->model);
    trial->end_time = row->time;
    trial->ran_out_of_time = strcmp(row->ended_by, "duration") == 0;
    if (parcel->observe) {
        Fit *fit = (Fit *)parcel->context + row->body.run;
        if (!fit_finish(fit, row, trial->values, &trial->unreached_count))
            go_without(trial, "the residual is not a finite number");
        trial->is_ambiguous = fit_is_ambiguous(fit);
    } else if (sought && strcmp(row->ended_by, sought) != 0) {
        error_set(&trial->cause, ERROR_NONE, "the body does not reach \"%s\"%s", sought,
                  trial->ran_out_of_time ? " within the duration" : "");
    } else {
        memcpy(trial->values, row->values, parcel->model->columns.count * sizeof(double));
    }
}

static void do_parcel(void *context, int index, int worker)
{
    Round *round = context;
    const Trials *trials = round->trials;
    int first = index * round->parcel_size;
    int count = lesser_whole(round->parcel_size, round->count - first);
    Trial *list = round->list + first;
    Parcel parcel = {.model = trials->model,
                     .progress = &round->progress,
                     .reports_progress = worker == 0,
                     .options = {.run_count = count,
                                 .columns = trials->model->columns,
                                 .only_last_rows = true,
                                 .thread_count = parcel_thread_count(trials->thread_count,
                                                                     round->parcel_count)}};
    Run *runs = ARENA_NEW(&parcel.arena, Run, count);
    for (int run = 0; run < count; run++)
        runs[run].values = list[run].parameters;
    parcel.options.runs = runs;
    if (trials->measurements)
        prepare_fits(&parcel, round, round->points + first, runs);
    parcel_simulate(&parcel);
    for (int run = 0; run < count; run++) {
        go_without(&list[run], "the body is never born");
        if (parcel.failures[run])
            list[run].cause = *parcel.failures[run];
        if (parcel.warning)
            error_set(&list[run].warning, ERROR_NONE, "%s", parcel.warning);
    }
    FOR_EACH (row, parcel.endings) {
        if (row > parcel.endings.items && row[-1].body.run == row->body.run)
            list[row->body.run].has_many_bodies = true;
        else
            measure(&parcel, row, &list[row->body.run]);
    }
    arena_free(&parcel.arena);
}

static void place_points(Arena *arena, Round *round)
{
    const Trials *trials = round->trials;
    const Measurements *measurements = trials->measurements;
    round->points = ARENA_NEW(arena, Points, round->count);
    for (int index = 0; index < round->count; index++) {
        Points *points = &round->points[index];
        *points = index && !measurements->formulas
                      ? points[-1]
                      : measurements_points(arena, measurements, trials->model,
                                            round->list[index].parameters, trials->point_count);
        if (measurements->columns.items[0].kind == COLUMN_TIME && !trials->runs_to_end &&
            points->marks.count)
            round->needed_until = greater(greater(round->needed_until, DBL_MIN),
                                          points->marks.values[points->count - 1]);
    }
}

void trials_run(const Trials *trials, Trial *list, int count, TrialProgress progress)
{
    Arena arena = {0};
    /* A thread is worth starting for a few vectors of trials, or for one trial of many bodies. */
    int share = (int)greater_whole((count + trials->thread_count - 1) / trials->thread_count, 8);
    if (trials->measurements)
        share = (int)lesser(share, ceil((double)PARCEL_POINTS / trials->point_count));
    Round round = {.trials = trials,
                   .list = list,
                   .count = count,
                   .progress = {progress.context, progress.report, .run_count = count},
                   .parcel_size = lesser_whole(trials->parcel_capacity, share)};
    round.parcel_count = (count + round.parcel_size - 1) / round.parcel_size;
    if (trials->measurements)
        place_points(&arena, &round);
    Pool *pool = pool_create(trials->thread_count);
    pool_run(pool, do_parcel, &round, round.parcel_count);
    pool_free(pool);
    arena_free(&arena);
}
