/* A batch goes through a window in spans. Each ends on a row that is written, or sooner. */
#include "base/memory.h"
#include "sim/worker.h"

#include <stdlib.h>

/* A replay starts from the start of the span. */
enum { MOST_REPLAYED_STEPS = 4 };

static Worker *create_one(Course *course)
{
    const Model *model = course->model;
    Worker *worker = memory_allocate(1, sizeof *worker);
    Arena *arena = &worker->arena;
    worker->course = course;
    worker->roster = course->roster;
    worker->witness = happenings_witness(worker);
    worker->crews = ARENA_NEW(arena, Crew *, model->worlds.count);
    worker->kind_counts = ARENA_NEW(arena, int, model->worlds.count);
    int most_values = 0;
    FOR_EACH (trigger, model->triggers)
        most_values = (int)greater_whole(most_values, trigger->program->output_count);
    worker->new_values = ARENA_NEW(arena, double, most_values);
    return worker;
}

static void ignore_failure(void *context, BodyId body, const Error *error)
{
    (void)context;
    (void)body;
    (void)error;
}

Worker *worker_create(Course *course)
{
    static const Sink deaf = {.failure = ignore_failure};
    Worker *worker = create_one(course);
    if (course->roster.thread_count > 1)
        worker->roster.pool = pool_create(course->roster.thread_count);
    if (!course->may_replay)
        return worker;
    Replay *replay = worker->replay = ARENA_NEW(&worker->arena, Replay, 1);
    replay->course = (Course){course->model,
                              course->options,
                              &deaf,
                              course->plan,
                              .columns = course->columns,
                              .selects = course->selects,
                              .roster = worker->roster,
                              .islands = course->islands,
                              .ghosts = {course->ghosts.items, course->ghosts.count},
                              .has_census = true,
                              .tallies = course->tallies,
                              .earliest_failure = INT64_MAX};
    replay->worker = create_one(&replay->course);
    return worker;
}

static int64_t free_one(Worker *worker)
{
    worker_disband(worker);
    int64_t evaluations = worker->evaluations;
    buffer_free(&worker->snapshot);
    arena_free(&worker->arena);
    free(worker);
    return evaluations;
}

int64_t worker_free(Worker *worker)
{
    if (!worker)
        return 0;
    if (worker->replay) {
        free_one(worker->replay->worker);
        buffer_free(&worker->replay->records);
        buffer_free(&worker->replay->remains);
        buffer_free(&worker->replay->batch.failures);
    }
    if (worker->roster.pool)
        pool_free(worker->roster.pool);
    return free_one(worker);
}

static void store_batch(Worker *worker)
{
    for (int index = 0; index < worker->crew_count; index++) {
        const Loop *loop = worker->batch_crews[index]->loop;
        for (int lane = 0; lane < loop->lane_count; lane++)
            tile_read(loop->stepper->tile, lane,
                      worker_record(worker, (int)loop->clock.member[lane]));
    }
}

static void take_snapshot(Worker *worker, int64_t step)
{
    store_batch(worker);
    worker->snapshot.size = 0;
    buffer_append(&worker->snapshot, worker->batch->records,
                  worker->batch->count * sizeof(double) * worker->course->model->field_count);
    worker->snapshot_step = step;
}

static void drop_ended(Worker *worker)
{
    for (int index = 0; index < worker->ended_count; index++) {
        Member *member = &worker->members[worker->ended[index].member];
        Loop *loop = member->crew->loop;
        loop->clock.step[member->lane] = INFINITY;
        loop->stepper->is_stale |= loop->world->kind.is_coupled;
        member->lane = -1;
        worker_record(worker, worker->ended[index].member)[FIELD_MODE] = RECORD_GONE;
        worker->batch->has_gaps = true;
    }
    for (int index = 0; worker->ended_count && index < worker->crew_count; index++)
        loop_drop_gone(worker->batch_crews[index]->loop);
    worker->ended_count = 0;
}

static bool has_bodies(const Worker *worker)
{
    for (int index = 0; index < worker->crew_count; index++)
        if (worker->batch_crews[index]->loop->lane_count)
            return true;
    return worker->born_count < worker->birth_count;
}

void worker_run(Worker *worker, Batch *batch, const Window *window)
{
    const Course *course = worker->course;
    worker_load(worker, batch, window->first_step);
    for (int64_t first = window->first_step, last;
         first <= window->last_step && first <= course->earliest_failure && has_bodies(worker);
         first = last + 1) {
        int64_t next_row = lesser_whole(course_next_row(course, first), course->plan.steps);
        last = lesser_whole(next_row, window->last_step);
        if (!course->model->scene.is_continuous)
            last = lesser_whole(last, plan_step_holding(&course->plan, worker_next_birth(worker)));
        if (worker->replay) {
            last = lesser_whole(last, first + MOST_REPLAYED_STEPS - 1);
            take_snapshot(worker, first);
        }
        worker_advance(worker, first, last);
        if (last == next_row || worker->ended_count)
            worker_find_lanes(worker);
        rows_write(worker, last, last == next_row);
        drop_ended(worker);
    }
    store_batch(worker);
}
