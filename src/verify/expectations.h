/* A scenario's `expect`, judged as the rows and events stream past. */
#pragma once

#include "verify/verdict.h"

/* If so, load the model with LoadOptions.logs_events. */
bool expectations_need_events(const Model *model);

/* Adds a line for each expectation that fails. Returns false if the simulation does. */
bool expectations_check(const Model *model, int thread_count, Verdict *verdict, Error *error);
