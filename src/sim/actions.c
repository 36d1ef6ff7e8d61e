#include "sim/actions.h"

#include "base/number.h"
#include "laws/interaction.h"
#include "laws/rail.h"

#include <string.h>

static bool check_body(const Model *model, Instant *instant, const char *event)
{
    if (model_check_body(model, instant->probe->record, &instant->error))
        return true;
    instant->error.kind = ERROR_SIMULATION;
    return FAIL_AT(&instant->error, "after the event \"%s\"", event);
}

static bool write_changes(const Trigger *trigger, const double *values, Instant *instant)
{
    FOR_EACH (change, trigger->changes) {
        double value = *values++;
        bool is_size = change->field >= FIELD_MASS && change->field <= FIELD_VOLUME;
        if (!isfinite(value) || (is_size && value < 0) ||
            (change->field == FIELD_MASS && value == 0))
            return FAIL_SIMULATION(&instant->error, "%s: it cannot be %s", change->place,
                                   number_text(value).text);
        instant->probe->record[change->field] = value;
    }
    return true;
}

bool actions_set(const Model *model, const Trigger *trigger, const double *values, Instant *instant)
{
    const World *world = instant->world;
    double *record = instant->probe->record;
    Vec3 position = probe_position(instant->probe);
    if (!write_changes(trigger, values, instant))
        return false;
    bool has_moved = vec3_largest(vec3_sub(probe_position(instant->probe), position)) > 0;
    bool is_resized = trigger_sets(trigger, FIELD_RADIUS, 1);
    if (has_moved && rail_holds(&model->scene, record))
        return FAIL_SIMULATION(&instant->error,
                               "the event \"%s\" sets its position while it is on its rail",
                               trigger->name);
    if ((has_moved || is_resized) && world->kind.has_heaps) {
        double *contact = record + model->scene.interactions->contact_field;
        contact[CONTACT_OVERLAP] = OVERLAP_UNKNOWN;
        contact[CONTACT_WAS_MOVED] = greater(contact[CONTACT_WAS_MOVED], has_moved);
    }
    bool is_set[MEASURE_COUNT];
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        is_set[measure] = trigger_sets(trigger, FIELD_MASS + measure, 1);
    world_shift_laws(world, is_set, record);
    /* A surface pushes a swelling body out. One that is put behind it is a mistake, unless by no
     * more than rounding. */
    if (has_moved && !check_body(model, instant, trigger->name))
        return false;
    if (has_moved || (is_resized && model->scene.solidity_field))
        instant_place(instant);
    return !instant->has_ended && check_body(model, instant, trigger->name);
}

bool actions_leave_rail(const Model *model, Instant *instant)
{
    world_weigh(instant->world, instant->probe->record);
    if (!check_body(model, instant, event_name(EVENT_RAIL_EXIT)))
        return false;
    instant_place(instant);
    return !instant->has_ended;
}

bool actions_put_off(const Trigger *trigger, double due, int detail, Instant *instant)
{
    double *queue = instant->probe->record + trigger->queue_field;
    double *place = queue + FIRING_SIZE * (trigger_queue_length(trigger) - 1);
    if (place[FIRING_DUE] != 0)
        return FAIL_SIMULATION(&instant->error,
                               "the event \"%s\" has been set off more than %d times within its "
                               "delay; shorten the delay, or let it fire less often",
                               trigger->name, MOST_WAITING);
    for (; place > queue; place -= FIRING_SIZE) {
        const double *earlier = place - FIRING_SIZE;
        if (earlier[FIRING_DUE] != 0 && earlier[FIRING_DUE] <= due)
            break;
        memcpy(place, earlier, FIRING_SIZE * sizeof *place);
    }
    place[FIRING_DUE] = due;
    place[FIRING_DETAIL] = detail;
    return true;
}

int actions_take_due(const Trigger *trigger, double *record)
{
    double *queue = record + trigger->queue_field;
    int detail = (int)queue[FIRING_DETAIL],
        rest = FIRING_SIZE * (trigger_queue_length(trigger) - 1);
    memmove(queue, queue + FIRING_SIZE, rest * sizeof *queue);
    queue[rest + FIRING_DUE] = 0;
    return detail;
}
