#include "sim/worker.h"

#include "base/memory.h"
#include "laws/path.h"

#include <stdlib.h>

Worker *worker_create(Course *course)
{
    const Model *model = course->model;
    Worker *worker = memory_allocate(1, sizeof *worker);
    Arena *arena = &worker->arena;
    worker->course = course;
    worker->crews = ARENA_NEW(arena, Crew *, model->worlds.count);
    int most_values = 0;
    FOR_EACH (trigger, model->triggers)
        most_values = (int)greater_whole(most_values, trigger->program->output_count);
    worker->new_values = ARENA_NEW(arena, double, most_values);
    worker->row_values = ARENA_NEW(arena, double *, course->options->columns.count);
    for (int column = 0; model->worlds.count > 1 && column < course->options->columns.count;
         column++)
        worker->row_values[column] = ARENA_NEW(arena, double, TILE_LANES);
    return worker;
}

static void disband_crews(Worker *worker)
{
    FOR_EACH (kind, worker->kept_kinds) {
        const Loop *loop = worker->crews[*kind]->loop;
        worker->evaluations += loop->stepper->tile->evaluations +
                               loop->instant->probe->tile->evaluations +
                               (loop->search ? loop->search->tile->evaluations : 0);
        worker->crews[*kind] = NULL;
    }
    worker->kept_kinds.items = NULL;
    worker->kept_kinds.count = 0;
    arena_free(&worker->crew_arena);
}

int64_t worker_free(Worker *worker)
{
    if (!worker)
        return 0;
    disband_crews(worker);
    int64_t evaluations = worker->evaluations;
    arena_free(&worker->arena);
    free(worker);
    return evaluations;
}

static Crew *crew_of(Worker *worker, int kind)
{
    const Course *course = worker->course;
    const World *world = &course->model->worlds.items[kind];
    Arena *arena = &worker->crew_arena;
    Crew *crew = worker->crews[kind];
    if (!crew) {
        int capacity = course->lanes_of_kind[kind];
        crew = worker->crews[kind] = ARENA_NEW(arena, Crew, 1);
        crew->loop = loop_create(arena, course, world, capacity, happenings_witness(worker));
        crew->row_observer = observer_create(arena, course, world, capacity);
        if (course->sink->event)
            crew->event_observer = observer_create(arena, course, world, 1);
        LIST_PUSH(arena, worker->kept_kinds, kind);
    }
    if (!crew->is_in_batch) {
        crew->is_in_batch = true;
        crew->loop->lane_count = 0;
        crew->loop->has_warned = false;
        worker->batch_crews[worker->crew_count++] = crew;
    }
    return crew;
}

static double *record_of(const Worker *worker, int member)
{
    return worker->batch->records + member * worker->course->model->field_count;
}

static void load_batch(Worker *worker, Batch *batch, int64_t first_step)
{
    if (worker->kept_kinds.count > TILE_LANES)
        disband_crews(worker);
    worker->batch = batch;
    worker->born_count = worker->crew_count = 0;
    for (int member = 0; member < batch->count; member++) {
        const double *record = record_of(worker, member);
        double is_written;
        program_evaluate(worker->course->selects, record, &is_written);
        BodyId id = {(int)record[FIELD_RUN], (int)record[FIELD_GROUP],
                     (int64_t)record[FIELD_INDEX]};
        Crew *crew = crew_of(worker, worker->course->model->groups.items[id.group].kind);
        worker->members[member] = (Member){id, crew, .lane = -1, .is_written = is_written != 0};
        if (record[FIELD_MODE] != RECORD_UNBORN)
            loop_add(crew->loop, record, worker->born_count++, first_step);
    }
}

static void store_batch(Worker *worker)
{
    for (int index = 0; index < worker->crew_count; index++) {
        const Loop *loop = worker->batch_crews[index]->loop;
        worker->batch_crews[index]->is_in_batch = false;
        for (int lane = 0; lane < loop->lane_count; lane++)
            tile_read(loop->stepper->tile, lane, record_of(worker, (int)loop->clock.member[lane]));
    }
}

static double next_birth(const Worker *worker)
{
    return worker->born_count < worker->batch->count
               ? record_of(worker, worker->born_count)[FIELD_BIRTH]
               : INFINITY;
}

static void give_births(Worker *worker, double time)
{
    for (; next_birth(worker) <= time; worker->born_count++)
        loop_give_birth(worker->members[worker->born_count].crew->loop,
                        record_of(worker, worker->born_count), worker->born_count);
}

static void advance(Loop *loop, int64_t horizon)
{
    loop->horizon = horizon;
    if (loop->trial)
        loop_advance_continuously(loop);
    else
        loop_advance_plainly(loop);
}

/* A path may read the previous row's position, so it goes one step at a time. */
static void advance_paths(Loop *loop, int64_t first, int64_t last)
{
    Tile *tile = loop->stepper->tile;
    double **fields = tile->columns + loop->world->scene->path_field;
    for (int64_t step = first; step <= last; step++) {
        loop->horizon = step;
        if (!loop_gather(loop, false))
            continue;
        tile_fill(tile, fields[PATH_ROW_TIME], plan_time(&loop->course->plan, step));
        FOR_AXES (axis)
            tile_copy(tile, fields[PATH_PREVIOUS + axis], tile->columns[FIELD_POSITION + axis]);
        loop->stepper->is_stale = true;
        advance(loop, step);
    }
}

static void drop_ended(Worker *worker)
{
    for (int index = 0; index < worker->ended_count; index++) {
        Member *member = &worker->members[worker->ended[index]];
        member->crew->loop->clock.step[member->lane] = INFINITY;
        member->lane = -1;
        record_of(worker, worker->ended[index])[FIELD_MODE] = RECORD_GONE;
        worker->batch->has_gaps = true;
    }
    for (int index = 0; worker->ended_count && index < worker->crew_count; index++)
        loop_drop_gone(worker->batch_crews[index]->loop);
    worker->ended_count = 0;
}

/* Takes the batch from the step `first` through `last`. Under `accurate` a body has its own clock,
 * so it can be born ahead of the others. A plain one joins them on the row of its birth. */
static void run_span(Worker *worker, int64_t first, int64_t last, bool is_due)
{
    double end = plan_time(&worker->course->plan, last);
    bool is_continuous = worker->course->model->scene.is_continuous;
    give_births(worker, is_continuous ? end : -1);
    for (int index = 0; index < worker->crew_count; index++) {
        Loop *loop = worker->batch_crews[index]->loop;
        if (loop->world->kind.path)
            advance_paths(loop, first, last);
        else
            advance(loop, last);
    }
    give_births(worker, end);
    for (int index = 0; (is_due || worker->ended_count) && index < worker->crew_count; index++) {
        const Loop *loop = worker->batch_crews[index]->loop;
        for (int lane = 0; lane < loop->lane_count; lane++)
            worker->members[(int)loop->clock.member[lane]].lane = lane;
    }
    rows_write(worker, last, is_due);
    drop_ended(worker);
}

static bool has_bodies(const Worker *worker)
{
    for (int index = 0; index < worker->crew_count; index++)
        if (worker->batch_crews[index]->loop->lane_count)
            return true;
    return worker->born_count < worker->batch->count;
}

void worker_run(Worker *worker, Batch *batch, const Window *window)
{
    const Course *course = worker->course;
    load_batch(worker, batch, window->first_step);
    for (int64_t first = window->first_step, last;
         first <= window->last_step && first <= course->earliest_failure && has_bodies(worker);
         first = last + 1) {
        int64_t next_row = lesser_whole(course_next_row(course, first), course->plan.steps);
        last = lesser_whole(next_row, window->last_step);
        if (!course->model->scene.is_continuous)
            last = lesser_whole(last, plan_step_holding(&course->plan, next_birth(worker)));
        run_span(worker, first, last, last == next_row);
    }
    store_batch(worker);
}
