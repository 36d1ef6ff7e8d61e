/* The runs go in rounds. In a round the threads simulate parcels and format their lines, and then
 * the caller's thread delivers them in order. Memory is that of one round. */
#include "study/sweep.h"

#include "base/number.h"
#include "base/pool.h"
#include "study/parcel.h"
#include "study/sensitivity.h"

#include <inttypes.h>

/* Parcels for each thread in a round: enough that few threads wait at its end. */
enum { ROUND_LENGTH = 16 };

typedef struct {
    Parcel parcel;
    int64_t first_run;
    Buffer text;
} Job;

typedef struct {
    const SweepOptions *options;
    const SweepSink *sink;
    SweepTable table;
    Sensitivity sensitivity;
    int64_t first_run, end_run;
    int parcel_capacity;
    Job *jobs;
    int job_count;
    ParcelProgress progress;
    int64_t body_count, missed_count; /* Those delivered, and those not ended by --at. */
    bool has_warned;
} Sweep;

Run sweep_run_at(Arena *arena, const Grid *grid, int64_t number)
{
    double *values = ARENA_NEW(arena, double, grid->axes.count);
    grid_point(grid, number / grid->draw_count, values);
    return (Run){.values = values, .draw = number % grid->draw_count};
}

/* How many of the parcel's endings, from `first` on, belong to the run. */
static int count_endings(const Parcel *parcel, int first, int run)
{
    int end = first;
    while (end < parcel->endings.count && parcel->endings.items[end].body.run == run)
        end++;
    return end - first;
}

static void do_job(void *context, int index, int worker)
{
    Sweep *sweep = context;
    Job *job = &sweep->jobs[index];
    Parcel *parcel = &job->parcel;
    int run_count = lesser_whole(sweep->parcel_capacity, sweep->end_run - job->first_run);
    *parcel = (Parcel){.model = sweep->table.model,
                       .options = {.run_count = run_count,
                                   .columns = sweep->table.columns,
                                   .only_last_rows = true,
                                   .thread_count = parcel_thread_count(sweep->options->thread_count,
                                                                       sweep->job_count)},
                       .progress = &sweep->progress,
                       .reports_progress = worker == 0};
    Run *runs = ARENA_NEW(&parcel->arena, Run, run_count);
    for (int run = 0; run < run_count; run++)
        runs[run] = sweep_run_at(&parcel->arena, &sweep->options->grid, job->first_run + run);
    parcel->options.runs = runs;
    parcel_simulate(parcel);
    for (int row = 0, count; sweep->table.layout.kind == SWEEP_ROWS && row < parcel->endings.count;
         row += count) {
        int run = parcel->endings.items[row].body.run;
        count = count_endings(parcel, row, run);
        sweep_table_write_run(&sweep->table, job->first_run + run, runs[run],
                              parcel->endings.items + row, count, &job->text);
    }
}

static void report_failure(const Sweep *sweep, int64_t number, Run run, Error error)
{
    Buffer name = {0};
    const Grid *grid = &sweep->options->grid;
    buffer_format(&name, "run %" PRId64, number);
    for (int axis = 0; axis < grid->axes.count; axis++)
        buffer_format(&name, "%s%s=%s%s", axis ? ", " : " (", grid->axes.items[axis].name,
                      number_text(run.values[axis]).text, axis == grid->axes.count - 1 ? ")" : "");
    error_prefix(&error, "%s: %s", sweep->table.model->name, name.bytes);
    buffer_free(&name);
    sweep->sink->failure(sweep->sink->context, &error);
}

static void summarise(Sweep *sweep, Job *job)
{
    const Parcel *parcel = &job->parcel;
    for (int run = 0, row = 0; run < parcel->options.run_count; run++) {
        for (int end = row + count_endings(parcel, row, run); row < end; row++)
            sweep_table_gather(&sweep->table, &parcel->endings.items[row]);
        sweep->table.failed_count += parcel->failures[run] != NULL;
        if (parcel->options.runs[run].draw == sweep->options->grid.draw_count - 1)
            sweep_table_write_summary(&sweep->table, parcel->options.runs[run], &job->text);
    }
}

static void regress(Sweep *sweep, const Parcel *parcel)
{
    int last_run = -1;
    FOR_EACH (row, parcel->endings) {
        if (sweep_table_is_miss(&sweep->table, row))
            continue;
        int run = row->body.run;
        sensitivity_gather(&sweep->sensitivity, parcel->options.runs[run], row, run != last_run);
        last_run = run;
    }
}

static bool send(const Sweep *sweep, Buffer *text, Error *error)
{
    size_t size = text->size;
    text->size = 0;
    return !size || sweep->sink->write(sweep->sink->context, text->bytes, size, error);
}

static bool deliver(Sweep *sweep, Job *job, Error *error)
{
    const Parcel *parcel = &job->parcel;
    if (parcel->warning && !sweep->has_warned) {
        sweep->has_warned = true;
        sweep->sink->warning(sweep->sink->context, parcel->warning);
    }
    for (int run = 0; run < parcel->options.run_count; run++)
        if (parcel->failures[run])
            report_failure(sweep, job->first_run + run, parcel->options.runs[run],
                           *parcel->failures[run]);
    sweep->body_count += parcel->endings.count;
    FOR_EACH (row, parcel->endings)
        sweep->missed_count += sweep_table_is_miss(&sweep->table, row);
    if (sweep->table.layout.kind == SWEEP_SUMMARIES)
        summarise(sweep, job);
    if (sweep->table.layout.kind == SWEEP_SENSITIVITY)
        regress(sweep, parcel);
    return send(sweep, &job->text, error);
}

static bool run_rounds(Sweep *sweep, Arena *arena, Error *error)
{
    int most_jobs = ROUND_LENGTH * sweep->options->thread_count;
    sweep->jobs = ARENA_NEW(arena, Job, most_jobs);
    Pool *pool = pool_create(sweep->options->thread_count);
    bool is_delivered = true;
    for (int64_t next = sweep->first_run; is_delivered && next < sweep->end_run;) {
        for (sweep->job_count = 0; sweep->job_count < most_jobs && next < sweep->end_run;
             next += sweep->parcel_capacity)
            sweep->jobs[sweep->job_count++].first_run = next;
        pool_run(pool, do_job, sweep, sweep->job_count);
        for (Job *job = sweep->jobs; job < sweep->jobs + sweep->job_count; job++) {
            is_delivered = is_delivered && deliver(sweep, job, error);
            arena_free(&job->parcel.arena);
        }
    }
    pool_free(pool);
    for (int index = 0; index < most_jobs; index++)
        buffer_free(&sweep->jobs[index].text);
    return is_delivered;
}

static int64_t first_run_of_part(const SweepOptions *options, int64_t part)
{
    const Grid *grid = &options->grid;
    int64_t unit = options->layout.kind == SWEEP_SUMMARIES ? grid->draw_count : 1;
    return unit *
           grid_part_start(grid->point_count * grid->draw_count / unit, part, options->part_count);
}

/* A plot would pass off where these bodies ended as where they landed. */
static void warn_of_misses(const Sweep *sweep, Arena *arena)
{
    const Scene *scene = &sweep->table.model->scene;
    const char *sought = sweep->table.sought_event;
    bool lacks_surface = event_find(sought) == EVENT_IMPACT && !scene->has_ground &&
                         scene->surfaces.count == FIRST_WALL;
    sweep->sink->warning(
        sweep->sink->context,
        arena_format(arena, "%" PRId64 " of %" PRId64 " bodies ended without reaching \"%s\"%s",
                     sweep->missed_count, sweep->body_count, sought,
                     lacks_surface ? "; there is no floor until you add \"ground\": {}" : ""));
}

static bool send_sensitivity(Sweep *sweep, Buffer *text, Error *error)
{
    if (!sensitivity_write(&sweep->sensitivity, &sweep->table, text, error))
        return false;
    FOR_EACH (warning, sweep->sensitivity.warnings)
        sweep->sink->warning(sweep->sink->context, *warning);
    return send(sweep, text, error);
}

bool sweep_run(const Model *model, const SweepOptions *options, const SweepSink *sink, Error *error)
{
    Sweep sweep = {.options = options,
                   .sink = sink,
                   .table = {.model = model, .grid = &options->grid, .layout = options->layout},
                   .first_run = first_run_of_part(options, options->part),
                   .end_run = first_run_of_part(options, options->part + 1)};
    sweep.progress = (ParcelProgress){sink->context, sink->progress,
                                      .run_count = sweep.end_run - sweep.first_run};
    Arena arena = {0};
    Buffer text = {0};
    bool regresses = options->layout.kind == SWEEP_SENSITIVITY;
    bool succeeded = sweep_table_start(&sweep.table, &arena, &text, error) &&
                     (!regresses || sensitivity_start(&sweep.sensitivity, &arena, model,
                                                      sweep.table.columns, error)) &&
                     parcel_capacity(model, &sweep.parcel_capacity, error) &&
                     send(&sweep, &text, error) && run_rounds(&sweep, &arena, error);
    if (succeeded && sweep.missed_count)
        warn_of_misses(&sweep, &arena);
    succeeded = succeeded && (!regresses || send_sensitivity(&sweep, &text, error));
    buffer_free(&text);
    sweep_table_free(&sweep.table);
    arena_free(&arena);
    return succeeded;
}
