#include "study/trials.h"

#include "base/pool.h"
#include "study/fit.h"
#include "study/parcel.h"

#include <string.h>

/* Further apart than any two rows, which leaves the first and the last. */
static const int64_t ONLY_THE_ENDS = INT64_C(1) << 50;

/* A simulation holds the events of many steps at once, and each measured point is one. */
enum { PARCEL_POINTS = 1 << 15 };

typedef struct {
    const Trials *trials;
    Trial *list;
    int count, parcel_size, parcel_count;
    ParcelProgress progress;
} Round;

static void observe(void *context, const Row *row)
{
    Fit *fits = context;
    fit_observe(&fits[row->body.run], row);
}

static void prepare_fits(Parcel *parcel, const Measurements *measurements)
{
    bool interpolates = !parcel->model->integrator->is_continuous;
    Fit *fits = ARENA_NEW(&parcel->arena, Fit, parcel->options.run_count);
    for (int run = 0; run < parcel->options.run_count; run++)
        fits[run] = fit_start(&parcel->arena, measurements, interpolates);
    parcel->context = fits;
    parcel->observe = observe;
    parcel->options.columns = measurements->columns;
    parcel->options.only_last_rows = false;
    parcel->options.every = interpolates ? 1 : ONLY_THE_ENDS;
}

static void measure(const Parcel *parcel, const Row *row, Trial *trial)
{
    const char *sought = parcel_sought_event(parcel->model);
    trial->end_time = row->time;
    trial->ran_out_of_time = strcmp(row->ended_by, "duration") == 0;
    if (parcel->observe) {
        Fit *fit = (Fit *)parcel->context + row->body.run;
        double residual = fit_finish(fit, row, &trial->unreached_count);
        const Measurements *points = fit->measurements;
        trial->is_ambiguous = fit_is_ambiguous(fit);
        if (trial->fitted)
            memcpy(trial->fitted, fit->fitted,
                   sizeof(double) * points->count * points->columns.count);
        if (trial->unreached_count == points->count)
            error_set(&trial->cause, ERROR_NONE, "the body passes none of the measured points");
        else if (!isfinite(residual))
            error_set(&trial->cause, ERROR_NONE, "the residual is not a finite number");
        else
            trial->measure = residual;
    } else if (sought && strcmp(row->ended_by, sought) != 0) {
        error_set(&trial->cause, ERROR_NONE, "the body does not reach \"%s\"%s", sought,
                  trial->ran_out_of_time ? " within the duration" : "");
    } else {
        trial->measure = row->values[0];
    }
}

static void do_parcel(void *context, int index, int worker)
{
    Round *round = context;
    const Trials *trials = round->trials;
    Trial *list = round->list + index * round->parcel_size;
    int count = lesser_whole(round->parcel_size, round->count - index * round->parcel_size);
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
        runs[run].values = &list[run].parameter;
    parcel.options.runs = runs;
    if (trials->measurements)
        prepare_fits(&parcel, trials->measurements);
    parcel_simulate(&parcel);
    for (int run = 0; run < count; run++) {
        list[run].measure = NAN;
        if (parcel.failures[run])
            list[run].cause = *parcel.failures[run];
        else
            error_set(&list[run].cause, ERROR_NONE, "the body is never born");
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

void trials_run(const Trials *trials, Trial *list, int count, TrialProgress progress)
{
    int share = (count + trials->thread_count - 1) / trials->thread_count;
    if (trials->measurements)
        share = (int)lesser(share, ceil((double)PARCEL_POINTS / trials->measurements->count));
    Round round = {.trials = trials,
                   .list = list,
                   .count = count,
                   .progress = {progress.context, progress.report, .run_count = count},
                   .parcel_size = lesser_whole(trials->parcel_capacity, share)};
    round.parcel_count = (count + round.parcel_size - 1) / round.parcel_size;
    Pool *pool = pool_create(trials->thread_count);
    pool_run(pool, do_parcel, &round, round.parcel_count);
    pool_free(pool);
}
