/* The warning for a plain step that is too long for its drag. */
#pragma once

#include "sim/worker.h"

/* Call it before a step. It leaves any warning in the batch. */
void overshoot_check(Worker *worker, double time);
