/* An event is logged, and sets off the scenario's own events. */
#include "base/number.h"
#include "dynamics/dynamics.h"
#include "sim/actions.h"
#include "sim/worker.h"

#include <string.h>

static void measure(void *context, const Instant *instant, const double *before, double *values)
{
    Worker *worker = context;
    int count = worker->course->options->columns.count;
    if (worker->course->has_census) {
        worker->replay->course.ends_before_blows = before != instant->before;
        const Member *copy = census_replay(worker, instant->member, instant->step, before);
        for (int column = 0; column < count; column++)
            values[column] = census_value(copy, column);
        worker->replay->course.ends_before_blows = false;
        return;
    }
    Observer *observer = worker->members[instant->member].crew->event_observer;
    observer_take_record(observer, before);
    observer_evaluate(observer, instant->step);
    observer_conclude(observer);
    for (int column = 0; column < count; column++)
        values[column] = observer->values[column][0];
}

/* Returns the zeroed room for its values. */
static double *log_record(Worker *worker, int member, EventRecord record)
{
    Buffer *events = &worker->batch->events;
    size_t size = course_values_size(worker->course);
    record.order = worker->batch->first + member;
    buffer_append(events, &record, sizeof record);
    double *values = memset(buffer_reserve(events, size), 0, size);
    events->size += size;
    return values;
}

static void meet(void *context, int member, Row row, int number)
{
    Worker *worker = context;
    const Sink *sink = worker->course->sink;
    row.body = worker->members[member].id;
    if (!worker->members[member].is_written)
        return;
    if (sink->meeting)
        sink->meeting(sink->context, &row, number);
    else
        memcpy(log_record(worker, member, (EventRecord){.event = {row, .name = "", .detail = ""}}),
               row.values, course_values_size(worker->course));
}

static void log_event(Worker *worker, const Instant *instant, const char *name, EventKind kind,
                      int detail, const double *before)
{
    const Member *member = &worker->members[instant->member];
    const Course *course = worker->course;
    if (!course->sink->event || !member->is_written)
        return;
    Event event = {
        .row = {.step = instant->step, .time = before[FIELD_TIME], .body = member->id},
        .name = name,
        .detail = kind == EVENT_COLLIDE ? NULL : event_detail(&course->model->scene, kind, detail),
        .position = vec3_read(before + FIELD_POSITION),
        .velocity = vec3_read(before + FIELD_VELOCITY),
    };
    EventRecord record = {.event = event};
    if (kind == EVENT_COLLIDE)
        record.other = worker->members[detail].id;
    double *values = log_record(worker, instant->member, record);
    if (!course->sink->events_omit_columns)
        measure(worker, instant, before, values);
}

/* A body that stops ends as it was before the event. What it has cut stays cut. */
static void take_back(Instant *instant, const double *before)
{
    double *record = instant->probe->record;
    const World *world = instant->world;
    for (int field = 0; field < world->field_count; field++) {
        bool is_kept = false;
        FOR_EACH (identity, world->identity_fields)
            is_kept |= *identity == field;
        record[field] = is_kept ? record[field] : before[field];
    }
}

/* One event, on its way through the triggers that it sets off. */
typedef struct {
    Worker *worker;
    Instant *instant;
    EventKind kind;
    int detail;
    const double *before;
    Reply reply;
} Hearing;

static bool set_off(Hearing *hearing, const Trigger *trigger, int depth);

/* Logs the trigger's event, acts, and sets off its followers. Returns false on failure. */
static bool fire(Hearing *hearing, const Trigger *trigger, int depth)
{
    Worker *worker = hearing->worker;
    Instant *instant = hearing->instant;
    const Model *model = worker->course->model;
    Member *member = &worker->members[instant->member];
    if (!trigger->is_silent)
        log_event(worker, instant, trigger->name, hearing->kind, hearing->detail, hearing->before);
    if (trigger->stops && (!member->ended_by || trigger->is_sought))
        member->ended_by = trigger->name;
    if (trigger->cut_field)
        instant->probe->record[trigger->cut_field] = 1;
    if (trigger->cut_field || trigger->changes.count)
        hearing->reply = REPLY_CHANGED;
    if (trigger->changes.count && !actions_set(model, trigger, worker->new_values + 1, instant)) {
        FOR_EACH (change, trigger->changes)
            scene_explain_fences(&model->scene, change->value, hearing->before, &instant->error);
        return false;
    }
    if (!trigger->is_leader)
        return true;
    if (depth > model->triggers.count)
        return FAIL_SIMULATION(&instant->error,
                               "the event \"%s\" sets itself off without end; give it a \"delay\"",
                               trigger->name);
    FOR_EACH (follower, model->triggers)
        if (follower->leader && strcmp(follower->leader, trigger->name) == 0 &&
            !set_off(hearing, follower, depth + 1))
            return false;
    return true;
}

static bool set_off(Hearing *hearing, const Trigger *trigger, int depth)
{
    Worker *worker = hearing->worker;
    Instant *instant = hearing->instant;
    double *record = instant->probe->record, now = record[FIELD_TIME], delay = 0;
    if (trigger->fired_field >= 0 && record[trigger->fired_field] != 0)
        return true;
    program_evaluate(trigger->program, hearing->before, worker->new_values);
    if (worker->new_values[0] == 0)
        return true;
    if (trigger->fired_field >= 0)
        record[trigger->fired_field] = 1;
    if (trigger->delay)
        program_evaluate(trigger->delay, hearing->before, &delay);
    if (!(delay >= 0 && isfinite(delay)))
        return FAIL_SIMULATION(&instant->error,
                               "the delay of the event \"%s\" must be a finite number, 0 or more, "
                               "but it is %s",
                               trigger->name, number_text(delay).text);
    double due = delay > 0 ? plan_snap(&worker->course->plan, now + delay) : now;
    if (due <= now)
        return fire(hearing, trigger, depth);
    if (hearing->reply == REPLY_NONE)
        hearing->reply = REPLY_NOTED;
    return actions_put_off(trigger, due, hearing->detail, instant);
}

/* The log names the surface, region or link of the first cause. Another body may be gone by now. */
static bool fire_late(Hearing *hearing, const Trigger *trigger)
{
    hearing->detail = actions_take_due(trigger, hearing->instant->probe->record);
    hearing->kind = trigger->on == EVENT_COLLIDE ? EVENT_OWN : trigger->on;
    hearing->reply = REPLY_NOTED;
    program_evaluate(trigger->program, hearing->before, hearing->worker->new_values);
    return fire(hearing, trigger, 0);
}

static bool pass_on(Hearing *hearing)
{
    const Model *model = hearing->worker->course->model;
    EventKind kind = hearing->kind;
    int detail = hearing->detail;
    if (kind == EVENT_DUE)
        return fire_late(hearing, &model->triggers.items[detail]);
    if (kind == EVENT_OWN)
        return set_off(hearing, &model->triggers.items[detail], 0);
    log_event(hearing->worker, hearing->instant, event_name(kind), kind, detail, hearing->before);
    FOR_EACH (trigger, model->triggers)
        if (trigger->on == kind && (trigger->detail == ANY_DETAIL || trigger->detail == detail) &&
            !set_off(hearing, trigger, 0))
            return false;
    return kind != EVENT_RAIL_EXIT || hearing->worker->members[hearing->instant->member].ended_by ||
           actions_leave_rail(model, hearing->instant);
}

static Reply hear(void *context, Instant *instant, EventKind kind, int detail, const double *before)
{
    Hearing hearing = {context, instant, kind, detail, before, REPLY_NONE};
    if (!pass_on(&hearing))
        return REPLY_ENDED;
    if (!hearing.worker->members[instant->member].ended_by)
        return hearing.reply;
    take_back(instant, before);
    return REPLY_ENDED;
}

static void note_ending(Worker *worker, int member, int64_t step, double time)
{
    Member *own = &worker->members[member];
    if (!own->has_ended)
        worker->ended[worker->ended_count++] = (Ending){step, member};
    own->has_ended = true;
    own->end_step = step;
    own->end_time = time;
}

void happenings_fail(Worker *worker, int member, int64_t step, double time, Error error)
{
    Course *course = worker->course;
    BodyId id = worker->members[member].id;
    Buffer name = {0};
    error_prefix(&error, "body \"%.200s\" at t=%s",
                 group_body_name(&course->model->groups.items[id.group], id.index, &name),
                 number_text(time).text);
    buffer_free(&name);
    buffer_append(&worker->batch->failures, &(Notice){step, member, id, error}, sizeof(Notice));
    worker->members[member].has_failed = true;
    note_ending(worker, member, step, time);
    int64_t earliest = course->earliest_failure;
    while (!course->sink->failure && step < earliest &&
           !atomic_compare_exchange_weak(&course->earliest_failure, &earliest, step))
        ;
}

/* An event that never fired because its condition was never false has two readings. */
static void check_histories(Instant *instant, const Model *model)
{
    const double *record = instant->probe->record;
    FOR_EACH (own, instant->world->watches) {
        const Trigger *trigger =
            own->watch->is_condition ? &model->triggers.items[own->watch->detail] : NULL;
        if (trigger && trigger->history_field &&
            record[trigger->history_field] == HISTORY_ALWAYS_TRUE &&
            record[FIELD_TIME] > record[FIELD_BIRTH] && instant->error.kind == ERROR_NONE)
            INSTANT_FAIL(
                instant,
                "the event \"%s\" never fired, as its condition was true from the start; add "
                "\"at_start\": true to fire it there, or \"at_start\": false if it should not",
                trigger->name);
    }
}

/* A body that formulas name keeps its last values. */
static void leave_remains(Worker *worker, const Instant *instant, BodyId id)
{
    const Scene *scene = &worker->course->model->scene;
    for (int number = 0; number < scene->interactions->sightings.count; number++) {
        const Sighting *sighting = &scene->interactions->sightings.items[number];
        if (sighting->group != id.group || sighting->index != id.index)
            continue;
        double *remains = roster_remains(&worker->roster, scene, id.run, number);
        memcpy(remains, instant->probe->record, instant->world->field_count * sizeof *remains);
        world_weigh(instant->world, remains);
    }
}

static const char *name_of(void *context, int member, Buffer *name)
{
    const Worker *worker = context;
    BodyId id = worker->members[member].id;
    return group_body_name(&worker->course->model->groups.items[id.group], id.index, name);
}

static bool conclude(void *context, Instant *instant, bool has_expired)
{
    Worker *worker = context;
    Member *member = &worker->members[instant->member];
    double time = instant->probe->record[FIELD_TIME];
    if (has_expired && !instant->has_ended)
        member->ended_by = "lifetime";
    if (!worker->course->plan.is_abridged)
        check_histories(instant, worker->course->model);
    if (instant->error.kind != ERROR_NONE)
        happenings_fail(worker, instant->member, instant->step, time, instant->error);
    else if (member->ended_by)
        note_ending(worker, instant->member, instant->step, time);
    if (member->has_ended)
        leave_remains(worker, instant, member->id);
    return member->has_ended;
}

/* Warns of the first body whose plain step is too long for a drag, unless added mass saves them
 * all. */
static bool warn(void *context, Stepper *stepper, const double *members, int64_t step, double time)
{
    Worker *worker = context;
    Tile *tile = stepper->tile;
    Notice notice = {step, .member = INT_MAX};
    const Force *force = NULL;
    double worst = 0;
    FOR_EACH (own, tile->world->forces) {
        dynamics_isolate_force(tile, own, stepper->stages[0]);
        for (int lane = 0; lane < tile->count; lane++) {
            double damping = tile->damping[lane] * tile_root(tile, ROOT_MASS_SHARE)[lane];
            if (damping >= tile->damping_limit && members[lane] < notice.member &&
                tile->columns[FIELD_MODE][lane] != MODE_STUCK) {
                notice.member = (int)members[lane];
                force = own->force;
                worst = damping;
            }
        }
    }
    if (!force)
        return false;
    notice.body = worker->members[notice.member].id;
    const Group *group = &worker->course->model->groups.items[notice.body.group];
    Buffer name = {0};
    error_set(
        &notice.error, ERROR_NONE,
        "%s overshoots for body \"%.200s\" at t=%s: one step takes away all its speed or more; "
        "use a dt of %.2g or less, or the integrator \"accurate\"",
        force->place, group_body_name(group, notice.body.index, &name), number_text(time).text,
        0.5 / worst);
    buffer_free(&name);
    buffer_append(&worker->batch->warning, &notice, sizeof notice);
    return true;
}

static void tell_overlap(void *context, int member, int other, int64_t step, double time)
{
    Worker *worker = context;
    Notice notice = {step, member, .body = worker->members[member].id};
    Buffer names[2] = {0};
    error_set(
        &notice.error, ERROR_NONE,
        "\"%.200s\" and \"%.200s\" overlap at t=%s, and pass through each other until they part",
        name_of(worker, member, &names[0]), name_of(worker, other, &names[1]),
        number_text(time).text);
    buffer_free(&names[0]);
    buffer_free(&names[1]);
    buffer_append(&worker->batch->warning, &notice, sizeof notice);
}

Witness happenings_witness(Worker *worker)
{
    const Sink *sink = worker->course->sink;
    return (Witness){{hear, worker},
                     conclude,
                     name_of,
                     measure,
                     meet,
                     tell_overlap,
                     sink->warning || sink->kept_warning ? warn : NULL};
}
