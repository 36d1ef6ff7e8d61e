/* An integrator is one file that exports one descriptor. */
#pragma once

#include "base/keys.h"
#include "integrate/solo.h"

typedef struct Integrator {
    KeyTable about;
    int order;
    /* It solves the continuous motion: events, births and endings fall inside a step. */
    bool is_continuous;

    /* Steps a whole tile. Returns whether it has set `deferred` for some lane; only then are the
     * flags meaningful. */
    bool (*advance)(const struct Integrator *self, Stepper *stepper, Interval step);
    /* Takes a deferred lane, or with a continuous integrator any lane, to the end of
     * `solo->interval`. The result is in `solo->record`. */
    void (*complete)(const struct Integrator *self, Solo *solo, const Stepper *stepper, int lane);

    /* For plain.h. `step` returns whether a lane's new state is not finite. */
    bool (*step)(Stepper *stepper, Interval step);
    bool has_stages; /* It takes friction as a force, unless the slide stops. */
    /* Otherwise a slide moves by this blend of its old and new velocity. */
    double new_velocity_share;
} Integrator;

extern const Integrator integrator_accurate, integrator_semi_implicit_euler, integrator_euler,
    integrator_verlet, integrator_rk4;

/* The default is first. NULL past the last. */
const Integrator *integrator_at(int index);

/* For KEY_CHOICE. */
const KeyTable *integrator_choice(int index);
