/* The exact solution of v += (push - damping * v) * dt, p += v * dt. */
#pragma once

#include "predict/leg.h"

#include <stdint.h>

/* The leg has neither stiffness nor quadratic drag. */
Kinematics recurrence_state(const Leg *leg, double dt, int64_t step);
