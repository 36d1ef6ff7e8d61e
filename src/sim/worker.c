#include "sim/worker.h"

#include "base/memory.h"
#include "base/number.h"
#include "dynamics/path.h"
#include "integrate/accurate.h"
#include "integrate/settle.h"
#include "sim/happenings.h"
#include "sim/overshoot.h"
#include "sim/rows.h"

#include <stdlib.h>
#include <string.h>

Worker *worker_create(Course *course, int capacity)
{
    const Model *model = course->model;
    const World *world = &model->world;
    Worker *worker = memory_allocate(1, sizeof *worker);
    Arena *arena = &worker->arena;
    worker->course = course;
    worker->stepper = stepper_create(arena, world, capacity, course->plan.tolerance);
    if (!model->integrator->is_continuous && (course->sink->warning || course->sink->kept_warning))
        worker->stepper->tile->damping_limit = (1 - 1e-15) / course->plan.dt;
    worker->solo =
        solo_create(arena, world, course->plan.tolerance, (Listener){happenings_hear, worker});
    worker->row_observer = observer_create(arena, world, course->columns, capacity);
    if (course->sink->event)
        worker->event_observer = observer_create(arena, world, course->columns, 1);
    int most_values = 0;
    FOR_EACH (trigger, model->triggers)
        if (trigger->program->output_count > most_values)
            most_values = trigger->program->output_count;
    worker->new_values = ARENA_NEW(arena, double, most_values);
    return worker;
}

void worker_free(Worker *worker)
{
    if (worker)
        arena_free(&worker->arena);
    free(worker);
}

void worker_fail(Worker *worker, int member, double time, Error error)
{
    Course *course = worker->course;
    BodyId id = worker->members[member].id;
    Buffer name = {0};
    error_prefix(&error, "body \"%.200s\" at t=%s",
                 group_body_name(&course->model->groups.items[id.group], id.index, &name),
                 number_text(time).text);
    buffer_free(&name);
    buffer_append(&worker->batch->failures, &(Notice){worker->step, member, id, error},
                  sizeof(Notice));
    worker->members[member].has_failed = worker->has_endings = true;
    int64_t earliest = course->earliest_failure;
    while (!course->sink->failure && worker->step < earliest &&
           !atomic_compare_exchange_weak(&course->earliest_failure, &earliest, worker->step))
        ;
}

static double *record_of(const Worker *worker, int member)
{
    return worker->batch->records + member * worker->solo->world->field_count;
}

static void take_lane(Worker *worker, int member, const double *record)
{
    Tile *tile = worker->stepper->tile;
    int lane = worker->members[member].lane = tile->count++;
    worker->member_of_lane[lane] = member;
    tile_write(tile, lane, record);
    worker->earliest_end = lesser(worker->earliest_end, record[FIELD_END]);
    worker->stepper->is_stale = true;
}

/* The rest of this step that the body lives through, from `start`. */
static Interval interval_lived(const Worker *worker, Interval step, double start,
                               double lifetime_end)
{
    if (!worker->course->model->integrator->is_continuous ||
        (start == step.start && lifetime_end >= step.end))
        return step;
    double end = lesser(step.end, lifetime_end);
    return (Interval){start, end, end - start};
}

/* An event that never fired because its condition was never false has two readings. */
static void check_histories(Solo *solo, const Model *model)
{
    const double *record = solo->record;
    FOR_EACH (trigger, model->triggers)
        if (trigger->history_field && record[trigger->history_field] == HISTORY_ALWAYS_TRUE &&
            record[FIELD_TIME] > record[FIELD_BIRTH] && solo->error.kind == ERROR_NONE)
            SOLO_FAIL(
                solo,
                "the event \"%s\" never fired, as its condition was true from the start; add "
                "\"at_start\": true to fire it there, or \"at_start\": false if it should not",
                trigger->name);
}

/* Notes how the solo's body has fared in this step. */
static void conclude(Worker *worker, Interval step)
{
    Solo *solo = worker->solo;
    Member *member = &worker->members[worker->in_hand];
    bool expires = solo->record[FIELD_END] <= step.end;
    bool is_last = expires || worker->step == worker->course->plan.steps;
    if (!solo->has_ended && is_last && solo->world->scene->watches.count)
        settle(solo, SETTLE_LAST);
    if (!solo->has_ended && expires) {
        solo_raise(solo, EVENT_EXPIRE, 0, NULL);
        if (!solo->has_ended)
            member->ended_by = "lifetime";
    }
    if (is_last || solo->has_ended)
        check_histories(solo, worker->course->model);
    member->end_time = solo->record[FIELD_TIME];
    worker->has_endings |= member->ended_by != NULL;
    if (solo->error.kind != ERROR_NONE)
        worker_fail(worker, worker->in_hand, member->end_time, solo->error);
}

static void give_birth(Worker *worker, int member, Interval step)
{
    const Model *model = worker->course->model;
    Solo *solo = worker->solo;
    double *record = solo->record, birth = record_of(worker, member)[FIELD_BIRTH];
    worker->in_hand = member;
    solo_reset(solo, step);
    memcpy(record, record_of(worker, member), solo->world->field_count * sizeof *record);
    record[FIELD_MODE] = MODE_FREE;
    solo->has_ended = !model_start_body(model, record, &solo->error);
    record[FIELD_END] = plan_snap(&worker->course->plan, record[FIELD_END]);
    if (model->groups.items[worker->members[member].id.group].emitter)
        solo_raise(solo, EVENT_BIRTH, 0, NULL);
    if (!solo->has_ended)
        settle(solo, SETTLE_BIRTH);
    if (!solo->has_ended && birth < step.end) {
        solo->interval = interval_lived(worker, step, birth, record[FIELD_END]);
        accurate_follow(solo);
    }
    conclude(worker, step);
    take_lane(worker, member, record);
}

/* After a failure that ends the simulation, only the bodies before it in this step still matter. */
static bool is_outranked(const Worker *worker, int member)
{
    const Buffer *failures = &worker->batch->failures;
    return failures->size && !worker->course->sink->failure &&
           ((const Notice *)(failures->bytes + failures->size))[-1].member < member;
}

static void complete_lane(Worker *worker, int lane, Interval step)
{
    const Integrator *integrator = worker->course->model->integrator;
    Tile *tile = worker->stepper->tile;
    worker->in_hand = worker->member_of_lane[lane];
    if (is_outranked(worker, worker->in_hand))
        return;
    solo_reset(worker->solo,
               interval_lived(worker, step, step.start, tile->columns[FIELD_END][lane]));
    integrator->complete(integrator, worker->solo, worker->stepper, lane);
    conclude(worker, step);
    tile_write(tile, lane, worker->solo->record);
    worker->stepper->is_stale = true;
}

static void advance(Worker *worker, Interval step)
{
    const Integrator *integrator = worker->course->model->integrator;
    Stepper *stepper = worker->stepper;
    Tile *tile = stepper->tile;
    bool all_end = worker->step == worker->course->plan.steps && tile->world->scene->watches.count;
    bool has_expiry = all_end || worker->earliest_end <= step.end;
    if (tile->world->scene->paths.count && (stepper->is_stale || tile->has_paths)) {
        path_begin_step(tile, step.end);
        stepper->is_stale = true;
    }
    if (!stepper->is_stale && tile->is_at_rest && !has_expiry)
        return;
    if (tile->damping_limit < INFINITY && !worker->batch->warning.size)
        overshoot_check(worker, step.start);
    bool has_deferred = integrator->advance(integrator, stepper, step);
    for (int lane = 0; (has_deferred || has_expiry) && lane < tile->count; lane++)
        if (all_end || (has_deferred && stepper->deferred[lane]) ||
            tile->columns[FIELD_END][lane] <= step.end)
            complete_lane(worker, lane, step);
}

/* The last lane moves into each gap. */
static void drop_ended(Worker *worker)
{
    Tile *tile = worker->stepper->tile;
    worker->earliest_end = INFINITY;
    for (int lane = tile->count - 1; lane >= 0; lane--) {
        int member = worker->member_of_lane[lane];
        if (!worker->members[member].ended_by && !worker->members[member].has_failed) {
            worker->earliest_end = lesser(worker->earliest_end, tile->columns[FIELD_END][lane]);
            continue;
        }
        int moved = worker->member_of_lane[lane] = worker->member_of_lane[--tile->count];
        tile_read(tile, tile->count, tile->record);
        tile_write(tile, lane, tile->record);
        worker->members[moved].lane = lane;
        worker->members[member].lane = -1;
        record_of(worker, member)[FIELD_MODE] = RECORD_GONE;
    }
    worker->batch->has_gaps = worker->stepper->is_stale = true;
    worker->has_endings = false;
}

static void load_batch(Worker *worker, Batch *batch)
{
    worker->batch = batch;
    worker->stepper->tile->count = worker->born_count = 0;
    worker->earliest_end = INFINITY;
    for (int member = 0; member < batch->count; member++) {
        const double *record = record_of(worker, member);
        double is_written;
        program_evaluate(worker->course->selects, record, &is_written);
        BodyId id = {(int)record[FIELD_RUN], (int)record[FIELD_GROUP],
                     (int64_t)record[FIELD_INDEX]};
        worker->members[member] = (Member){id, .lane = -1, .is_written = is_written != 0};
        if (record[FIELD_MODE] != RECORD_UNBORN)
            take_lane(worker, worker->born_count++, record);
    }
}

void worker_run(Worker *worker, Batch *batch, const Window *window)
{
    const Course *course = worker->course;
    const Tile *tile = worker->stepper->tile;
    load_batch(worker, batch);
    Interval step = {.end = plan_time(&course->plan, window->first_step - 1),
                     .length = course->plan.dt};
    int64_t next_row = course_next_row(course, window->first_step);
    for (worker->step = window->first_step;
         worker->step <= window->last_step && worker->step <= course->earliest_failure &&
         (tile->count || worker->born_count < batch->count);
         worker->step++) {
        step.start = step.end;
        step.end = plan_time(&course->plan, worker->step);
        if (worker->step == course->plan.steps && plan_is_cut_short(&course->plan))
            step.length = step.end - step.start;
        if (tile->count)
            advance(worker, step);
        while (worker->born_count < batch->count &&
               record_of(worker, worker->born_count)[FIELD_BIRTH] <= step.end &&
               !is_outranked(worker, worker->born_count))
            give_birth(worker, worker->born_count++, step);
        bool is_due = worker->step == next_row || worker->step == course->plan.steps;
        next_row += worker->step == next_row ? course->every : 0;
        if (is_due || worker->has_endings)
            rows_write(worker, step.end, is_due);
        if (worker->has_endings)
            drop_ended(worker);
    }
    for (int lane = 0; lane < tile->count; lane++)
        tile_read(tile, lane, record_of(worker, worker->member_of_lane[lane]));
}
