/* What the integrators that take one plain step of dt share: friction's stop, and looking for
 * impacts and events after the step. */
#pragma once

#include "integrate/integrator.h"

bool plain_advance(const Integrator *method, Stepper *stepper, Interval step);
void plain_complete(const Integrator *method, Solo *solo, const Stepper *stepper, int lane);
