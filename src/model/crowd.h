/* The limit on bodies alive at once, as far as it can be seen before a run. */
#pragma once

#include "model/plan.h"

/* Fails when the plan is sure to pass the limit. A run checks the rest as it goes. */
bool crowd_check(Arena *arena, const Model *model, const Plan *plan, Error *error);
