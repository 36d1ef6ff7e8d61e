/* Plans the windows, and shares out their batches. While the threads compute one window, one of
 * them delivers the one before. */
#include "sim/simulation.h"

#include "base/memory.h"
#include "base/order.h"
#include "base/pool.h"
#include "sim/delivery.h"
#include "sim/population.h"
#include "sim/roster.h"
#include "sim/worker.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROW_BUDGET = 1 << 14,   /* Rows, or births, that a window may hold. */
    WORK_BUDGET = 1 << 22,  /* Body-steps in a window, unless it would have too few steps. */
    LEAST_STEPS = 1 << 11,  /* Enough to repay moving a batch into a tile and back. */
    EVENT_BUDGET = 1 << 19, /* Body-steps in a window whose events are kept. */
};

typedef struct {
    Course course;
    Population population;
    Pool *pool;
    Worker **workers;
    Window windows[2], *computing, *finished;
    Delivery delivery;
    bool is_delivered;
    Error *error;
} Simulation;

/* The last step that a window from `first` can have, with the bodies there are now. */
static int64_t last_affordable_step(const Simulation *simulation, int64_t first)
{
    const Course *course = &simulation->course;
    int64_t count = greater_whole(1, simulation->population.count), end = course->plan.steps;
    int64_t length = course->sink->event ? greater_whole(1, EVENT_BUDGET / count)
                                         : greater_whole(LEAST_STEPS, WORK_BUDGET / count);
    int64_t every = course->every ? course->every : end + 1;
    int64_t next_row = lesser_whole(end, course_next_row(course, first));
    /* A step with more rows than the budget gets a window to itself, which can go in slices. */
    if (count > ROW_BUDGET) {
        end = greater_whole(first, next_row - 1);
    } else {
        int64_t further_steps = (ROW_BUDGET / count - 1) * lesser_whole(every, length);
        length = lesser_whole(length, next_row - first + 1 + further_steps);
    }
    return lesser_whole(end, first + length - 1);
}

/* Adds the window's births to the population. */
static bool plan_window(Simulation *simulation, int64_t first, int64_t *last)
{
    Population *population = &simulation->population;
    int64_t old_count = population->count, room = old_count + ROW_BUDGET;
    *last = last_affordable_step(simulation, first);
    for (int64_t step; (step = population_next_birth(population)) <= *last;) {
        if (!population_add_birth(population, simulation->error))
            return false;
        int64_t affordable =
            population->count < room ? last_affordable_step(simulation, first) : step;
        *last = greater_whole(step, lesser_whole(*last, affordable));
    }
    if (simulation->course.is_by_runs && simulation->course.options->run_count > 1 &&
        population->count > old_count)
        population_sort_by_run(population);
    return true;
}

/* Where a part of the population ends, if it should have about `size` bodies. */
static int64_t end_of_part(const Simulation *simulation, int64_t first, int64_t size,
                           int64_t last_end)
{
    const Population *population = &simulation->population;
    int64_t end = lesser_whole(first + size, last_end);
    while (simulation->course.is_by_runs && end < last_end &&
           population_run(population, end) == population_run(population, end - 1))
        end++;
    return end;
}

static void share_out(Simulation *simulation, Window *window, int64_t first, int64_t end)
{
    int64_t count = end - first;
    /* A few bodies are still shared between the threads, in whole vectors. */
    int thread_count = simulation->course.options->thread_count;
    int64_t size = lesser_whole(TILE_LANES, greater_whole(32, (count / thread_count + 8) / 8 * 8));
    window->batch_count = (int)((count + size - 1) / size);
    if (window->batch_count > window->batch_capacity) {
        window->batches = memory_resize(window->batches, window->batch_count, sizeof(Batch));
        memset(window->batches + window->batch_capacity, 0,
               (window->batch_count - window->batch_capacity) * sizeof(Batch));
        window->batch_capacity = window->batch_count;
    }
    for (window->batch_count = 0; first < end;) {
        Batch *batch = &window->batches[window->batch_count++];
        batch->first = first;
        first = end_of_part(simulation, first, size, end);
        batch->count = (int)(first - batch->first);
        batch->records =
            simulation->population.records + batch->first * simulation->course.model->field_count;
        batch->has_gaps = false;
        batch->rows.size = batch->segments.size = batch->events.size = 0;
        batch->failures.size = batch->warning.size = 0;
    }
}

static void deliver(Simulation *simulation)
{
    const Course *course = &simulation->course;
    const Window *window = simulation->finished;
    if (!window || !simulation->is_delivered)
        return;
    simulation->is_delivered =
        delivery_send(&simulation->delivery, course, window, simulation->error);
    if (course->sink->progress && window->is_complete)
        course->sink->progress(course->sink->context,
                               (double)(window->last_step + 1) / (double)(course->plan.steps + 1));
}

static void do_job(void *context, int job, int thread)
{
    Simulation *simulation = context;
    if (simulation->finished && job-- == 0) {
        deliver(simulation);
        return;
    }
    if (!simulation->workers[thread])
        simulation->workers[thread] = worker_create(&simulation->course);
    /* Neighbouring batches share cache lines, and a batch's buffers change with every row. */
    Batch batch = simulation->computing->batches[job];
    worker_run(simulation->workers[thread], &batch, simulation->computing);
    simulation->computing->batches[job] = batch;
}

static bool can_go_on(const Simulation *simulation)
{
    return simulation->is_delivered && simulation->course.earliest_failure == INT64_MAX;
}

static void run_window(Simulation *simulation, int64_t first_step, int64_t last_step)
{
    int64_t count = simulation->population.count;
    int64_t slice = first_step == last_step ? ROW_BUDGET : count;
    bool has_gaps = false;
    for (int64_t first = 0, end; first < count && can_go_on(simulation); first = end) {
        end = end_of_part(simulation, first, slice, count);
        /* The two take turns. */
        Window *window = &simulation->windows[simulation->finished == &simulation->windows[0]];
        simulation->computing = window;
        window->first_step = first_step;
        window->last_step = last_step;
        window->is_complete = end == count;
        share_out(simulation, window, first, end);
        pool_run(simulation->pool, do_job, simulation,
                 window->batch_count + (simulation->finished != NULL));
        simulation->finished = window;
        for (int index = 0; index < window->batch_count; index++)
            has_gaps |= window->batches[index].has_gaps;
    }
    if (has_gaps)
        population_compact(&simulation->population);
}

static bool run_windows(Simulation *simulation)
{
    const Population *population = &simulation->population;
    for (int64_t first = 0, last; can_go_on(simulation); first = last + 1) {
        if (!population->count)
            first = population_next_birth(population);
        if (first > simulation->course.plan.steps)
            break;
        if (!plan_window(simulation, first, &last))
            return false;
        run_window(simulation, first, last);
    }
    deliver(simulation);
    return simulation->is_delivered;
}

static bool start(Simulation *simulation, Arena *arena)
{
    Course *course = &simulation->course;
    const SimulationOptions *options = course->options;
    const Model *model = course->model;
    if (!plan_make(arena, model, options->runs[0], &course->plan, simulation->error) ||
        !roster_make(arena, course, simulation->error))
        return false;
    if (options->needed_until > 0)
        plan_abridge(&course->plan, options->needed_until);
    course->plan.tolerance = greater(course->plan.tolerance, options->least_tolerance);
    observer_plan(arena, course);
    course->selects = program_compile(arena, model->scene.graph, &model->selects, 1, 0);
    if (!options->only_last_rows)
        course->every = options->every ? options->every : course->plan.every;
    course->is_by_runs = course->has_census || model->scene.interactions->bonds.count;
    /* The threads that the runs leave over share the pairs of each. */
    course->roster.thread_count =
        course->islands ? (int)greater_whole(1, options->thread_count / options->run_count) : 1;
    course->earliest_failure = INT64_MAX;
    population_start(&simulation->population, arena, course);
    simulation->workers = ARENA_NEW(arena, Worker *, options->thread_count);
    simulation->pool = pool_create(options->thread_count);
    return true;
}

static void finish(Simulation *simulation)
{
    const SimulationOptions *options = simulation->course.options;
    pool_free(simulation->pool);
    for (int thread = 0; thread < options->thread_count; thread++) {
        int64_t evaluations = worker_free(simulation->workers[thread]);
        if (options->evaluations)
            *options->evaluations += evaluations;
    }
    for (Window *window = simulation->windows; window < simulation->windows + 2; window++) {
        for (Batch *batch = window->batches;
             batch && batch < window->batches + window->batch_capacity; batch++) {
            Buffer *buffers[] = {&batch->rows, &batch->segments, &batch->events, &batch->failures,
                                 &batch->warning};
            for (int index = 0; index < COUNT_OF(buffers); index++)
                buffer_free(buffers[index]);
        }
        free(window->batches);
    }
    delivery_free(&simulation->delivery);
    population_free(&simulation->population);
}

bool simulation_run(const Model *model, const SimulationOptions *options, const Sink *sink,
                    Error *error)
{
    static const Run plain_run = {0};
    SimulationOptions complete = *options;
    if (!complete.runs) {
        complete.runs = &plain_run;
        complete.run_count = 1;
    }
    complete.thread_count = (int)greater_whole(1, complete.thread_count);
    Arena arena = {0};
    Simulation simulation = {
        {.model = model, .options = &complete, .sink = sink}, .is_delivered = true, .error = error};
    bool succeeded = start(&simulation, &arena);
    if (succeeded) {
        succeeded = run_windows(&simulation);
        finish(&simulation);
    }
    arena_free(&arena);
    return succeeded;
}
