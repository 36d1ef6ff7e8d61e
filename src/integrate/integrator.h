/* The integrators that a scenario can choose. A plain one is a file that exports one descriptor. */
#pragma once

#include "base/keys.h"
#include "integrate/stepper.h"

typedef struct Integrator {
    KeyTable about;
    int order;
    /* It solves the continuous motion, in the substeps of trial.h. The rest is then unused. */
    bool is_continuous;

    /* Returns whether a lane's new state is not finite. */
    bool (*step)(Stepper *stepper, Interval step);
    bool has_stages; /* It takes friction as a force, unless the slide stops. */
    /* Otherwise a slide moves by this blend of its old and new velocity. */
    double new_velocity_share;
} Integrator;

extern const Integrator integrator_semi_implicit_euler, integrator_euler, integrator_verlet,
    integrator_rk4;

/* The default is first. NULL past the last. */
const Integrator *integrator_at(int index);

/* For KEY_CHOICE. */
const KeyTable *integrator_choice(int index);

/* Takes a refreshed tile through one step of a plain integrator, with friction's stop, and
 * evaluates it. Returns whether a lane's new state is not finite. */
bool plain_step(const Integrator *method, Stepper *stepper, Interval step);

/* Bodies coast while nothing but a failure can happen to them. Their steps then need no copy of
 * their start, which keeps a tile within the first-level cache, and only the last is checked. */
typedef struct {
    Vec3s position, velocity, acceleration; /* The stepper's own columns. */
} Coast;

Coast plain_start_coasting(const Integrator *method, Stepper *stepper);

/* Returns false if a step may have failed. The state is then back where the coasting started. */
bool plain_stop_coasting(Stepper *stepper, Coast coast);

/* The restitution of an impact after a plain step, which has added `gain` to the speed of approach.
 * `previous` is the speed of the last rebound, if the step lags; otherwise 0. */
double plain_restitution(double restitution, double approach, double gain, double previous);
