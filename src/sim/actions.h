/* What one of the scenario's events does to a body: now, or after its delay. Each function that
 * returns false has set the instant's error. */
#pragma once

#include "events/instant.h"
#include "model/model.h"
#include "model/plan.h"

/* Gives the fields of the trigger's `set` these values. */
bool actions_set(const Model *model, const Trigger *trigger, const double *values,
                 Instant *instant);

/* Hands a body that has just left its rail over to the surfaces. */
bool actions_leave_rail(const Model *model, Instant *instant);

/* Adds a firing to the trigger's queue in the record. */
bool actions_put_off(const Trigger *trigger, double due, int detail, Instant *instant);

/* Removes the earliest firing from that queue, and returns its detail. */
int actions_take_due(const Trigger *trigger, double *record);
