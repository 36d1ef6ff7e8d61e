/* What an event does: it is logged, and it sets off the scenario's own events. */
#pragma once

#include "integrate/solo.h"

/* A Listener's function. The context is the Worker whose solo holds the body. */
Reply happenings_hear(void *context, EventKind kind, int detail, const double *before,
                      double *record, Error *error);
