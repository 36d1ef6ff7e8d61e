#include "sim/happenings.h"

#include "base/number.h"
#include "sim/worker.h"

#include <string.h>

static void log_event(Worker *worker, const char *name, const char *detail, const double *before)
{
    const Member *member = &worker->members[worker->in_hand];
    Observer *observer = worker->event_observer;
    if (!observer || !member->is_written)
        return;
    Event event = {
        .row = {.step = worker->step, .time = before[FIELD_TIME], .body = member->id},
        .name = name,
        .detail = detail,
        .position = vec3_read(before + FIELD_POSITION),
        .velocity = vec3_read(before + FIELD_VELOCITY),
    };
    EventRecord record = {event, .order = worker->batch->first + worker->in_hand};
    buffer_append(&worker->batch->events, &record, sizeof record);
    observer_take_record(observer, before);
    observer_measure(observer, worker->step);
    for (int column = 0; column < worker->course->options->columns.count; column++)
        buffer_append(&worker->batch->events, observer->values[column], sizeof(double));
}

static bool apply_changes(const Model *model, const Trigger *trigger, const double *values,
                          double *record, Error *error)
{
    bool sets_mass = false;
    FOR_EACH (change, trigger->changes) {
        double value = *values++;
        bool is_size = change->field >= FIELD_MASS && change->field <= FIELD_VOLUME;
        if (!isfinite(value) || (is_size && value < 0) ||
            (change->field == FIELD_MASS && value == 0))
            return FAIL_SIMULATION(error, "%s: it cannot be %s", change->place,
                                   number_text(value).text);
        record[change->field] = value;
        sets_mass |= change->field == FIELD_MASS;
    }
    /* A mass that varies goes on varying, shifted by the jump. */
    double varying = 0;
    if (sets_mass)
        program_evaluate(model->varying_mass, record, &varying);
    record[FIELD_MASS] -= varying;
    return model_check_body(model, record, error) ||
           FAIL_AT(error, "after the event \"%s\"", trigger->name);
}

static bool is_set_off(Worker *worker, const Trigger *trigger, EventKind kind, int detail,
                       const double *before)
{
    if (trigger->on != kind || (trigger->detail != ANY_DETAIL && trigger->detail != detail) ||
        (trigger->fired_field >= 0 && before[trigger->fired_field] != 0))
        return false;
    program_evaluate(trigger->program, before, worker->new_values);
    return worker->new_values[0] != 0;
}

Reply happenings_hear(void *context, EventKind kind, int detail, const double *before,
                      double *record, Error *error)
{
    Worker *worker = context;
    const Model *model = worker->course->model;
    Member *member = &worker->members[worker->in_hand];
    const char *detail_name = event_detail(&model->scene, kind, detail);
    if (kind != EVENT_OWN)
        log_event(worker, event_name(kind), detail_name, before);
    Reply reply = REPLY_NONE;
    FOR_EACH (trigger, model->triggers) {
        if (!is_set_off(worker, trigger, kind, detail, before))
            continue;
        if (!trigger->is_silent)
            log_event(worker, trigger->name, detail_name, before);
        if (trigger->fired_field >= 0)
            record[trigger->fired_field] = 1;
        if (trigger->stops && (!member->ended_by || trigger->is_sought))
            member->ended_by = trigger->name;
        if (trigger->changes.count) {
            if (!apply_changes(model, trigger, worker->new_values + 1, record, error))
                return REPLY_ENDED;
            reply = REPLY_CHANGED;
        }
    }
    if (!member->ended_by)
        return reply;
    memcpy(record, before, model->world.field_count * sizeof *record);
    return REPLY_ENDED;
}
