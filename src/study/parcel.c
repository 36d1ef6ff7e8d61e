#include "study/parcel.h"

#include "base/order.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Enough to repay setting up a simulation. */
enum { PARCEL_BODIES = 512 };

static double count_births(const Plan *plan)
{
    double count = (double)plan->listed_count, end = plan_time(plan, plan->steps);
    FOR_EACH (emitter, plan->emitters) {
        count += emitter->rate * greater(0, lesser(emitter->until, end) - emitter->from);
        FOR_EACH (burst, emitter->bursts)
            count += (double)burst->count;
    }
    return count;
}

bool parcel_capacity(const Model *model, int *capacity, Error *error)
{
    *capacity = 1;
    if (model->plan_varies)
        return true;
    Arena arena = {0};
    Plan plan;
    Run any_run = {.values = ARENA_NEW(&arena, double, model->varied_count)};
    bool is_planned = plan_make(&arena, model, any_run, &plan, error);
    if (is_planned)
        *capacity = (int)greater(1, PARCEL_BODIES / greater(1, count_births(&plan)));
    arena_free(&arena);
    return is_planned || FAIL_AT(error, "%s", model->name);
}

static int compare_rows(const void *a, const void *b)
{
    return body_id_order(((const Row *)a)->body, ((const Row *)b)->body);
}

static bool take_row(void *context, const Row *row, Error *error)
{
    (void)error;
    Parcel *parcel = context;
    if (parcel->observe)
        parcel->observe(parcel->context, row);
    if (row->ended_by) {
        Row copy = *row;
        copy.values =
            arena_copy(&parcel->arena, row->values, parcel->options.columns.count, sizeof(double));
        LIST_PUSH(&parcel->arena, parcel->endings, copy);
    }
    return true;
}

static void take_meeting(void *context, const Row *row, int number)
{
    const Parcel *parcel = context;
    parcel->meet(parcel->context, row, number);
}

typedef struct {
    Error error; /* First, so that Parcel.failures can point at the whole. */
    BodyId body;
} Failure;

/* Failures arrive in an order that depends on the other runs, so the body's place decides. */
static void take_failure(void *context, BodyId body, const Error *error)
{
    Parcel *parcel = context;
    Failure *failure = (Failure *)parcel->failures[body.run];
    if (!failure)
        failure = ARENA_NEW(&parcel->arena, Failure, 1);
    else if (body_id_order(failure->body, body) <= 0)
        return;
    *failure = (Failure){*error, body};
    parcel->failures[body.run] = &failure->error;
}

static void take_warning(void *context, const char *text)
{
    Parcel *parcel = context;
    parcel->warning = arena_text(&parcel->arena, text);
}

static void take_progress(void *context, double share_done)
{
    Parcel *parcel = context;
    ParcelProgress *progress = parcel->progress;
    int64_t gain = (int64_t)(1000 * share_done * parcel->options.run_count) - parcel->progress_made;
    int64_t total = atomic_fetch_add(&progress->made, gain) + gain;
    parcel->progress_made += gain;
    if (parcel->reports_progress)
        progress->report(progress->context, (double)total / 1000 / (double)progress->run_count);
}

void parcel_simulate(Parcel *parcel)
{
    Sink sink = {.context = parcel,
                 .row = take_row,
                 .meeting = parcel->meet ? take_meeting : NULL,
                 .failure = take_failure,
                 .warning = take_warning,
                 .progress = take_progress};
    parcel->failures = ARENA_NEW(&parcel->arena, Error *, parcel->options.run_count);
    Error error;
    if (!simulation_run(parcel->model, &parcel->options, &sink, &error))
        for (int run = 0; run < parcel->options.run_count; run++)
            take_failure(parcel, (BodyId){.run = run, .group = -1}, &error);
    take_progress(parcel, 1);

    int kept = 0;
    FOR_EACH (row, parcel->endings)
        if (!parcel->failures[row->body.run])
            parcel->endings.items[kept++] = *row;
    parcel->endings.count = kept;
    if (kept)
        qsort(parcel->endings.items, kept, sizeof(Row), compare_rows);
}

const char *parcel_sought_event(const Model *model)
{
    FOR_EACH (trigger, model->triggers)
        if (trigger->is_sought)
            return trigger->name;
    return NULL;
}
