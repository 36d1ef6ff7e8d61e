/* An event's `when`. */
#pragma once

#include "scenario/reader.h"

/* Adds the watches that fire the trigger, and returns the condition. `has_action` says whether
 * the scenario gives the event a `set` or a `stop`. */
Node read_condition(Reader *reader, const Value *event, Trigger *trigger, Node selects,
                    bool has_action);
