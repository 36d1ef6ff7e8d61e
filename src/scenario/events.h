/* `events`, and the option that stops at one. */
#pragma once

#include "scenario/reader.h"

void read_events(Reader *reader);

/* The name as the event log spells it. `kind` is EVENT_OWN for one of the scenario's. */
const char *find_event(Reader *reader, const Value *name, EventKind *kind);

/* The number of a surface or a region, or ANY_DETAIL if it was left out. */
int find_event_detail(Reader *reader, const Value *detail, EventKind kind);
