/* A body's continuous motion, as a chain of legs: flights, slides and rest. */
#pragma once

#include "predict/leg.h"
#include "predict/loads.h"

/* The points p with p . normal = offset. */
typedef struct {
    const char *name;
    Vec3 normal;
    double offset;
} Barrier;

typedef struct {
    const Barrier *ground;  /* Or NULL. */
    LIST(Barrier) barriers; /* The ground and the walls. */
} Terrain;

typedef struct {
    const Terrain *terrain;
    Loads loads;
    double horizon; /* Nothing later matters. */

    Leg leg;
    double start, duration; /* The duration is infinite for the last leg. */
    bool is_grounded;
    double normal_force, friction_force;
    double approach; /* The normal speed at the impact that ends the leg, if it is a flight. */
    double fastest_approach;
    Vec3 arrival; /* The velocity with which the previous leg ended. */
} Motion;

/* How far `position` is in front of the barrier, or 0 if that is only rounding. */
double barrier_gap(const Barrier *barrier, Vec3 position);

/* Fails, naming the cause, if any leg up to `end_time` has no closed form. */
bool motion_start(Motion *motion, const Terrain *terrain, const Loads *loads, Kinematics start,
                  double end_time, Error *error);

/* Moves on to the leg that holds `time`, which must never decrease. */
Kinematics motion_state(Motion *motion, double time);

/* Call after motion_state(). If a leg starts or ends too near `time` for an integrator to tell
 * which side it is on, this is the velocity on the other side; otherwise it is the same one. */
Vec3 motion_velocity_across(const Motion *motion, double time);
