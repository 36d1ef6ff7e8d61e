/* A stretch of motion that one formula describes. It solves either
 *
 *     a = push - damping * v - stiffness * (p - start.position), or
 *     a = push - quadratic * |u| * u, with u = v - wind along the line of the push.
 *
 * Times are counted from its start. */
#pragma once

#include "base/vec3.h"

#include <stdint.h>

typedef struct {
    Vec3 position, velocity;
} Kinematics;

typedef struct {
    Kinematics start;
    Vec3 push, wind;
    double damping, stiffness, quadratic;
} Leg;

Kinematics leg_state(const Leg *leg, double time);
Vec3 leg_acceleration(const Leg *leg, Kinematics state);

/* The least of position . direction, up to `duration`. */
double leg_lowest(const Leg *leg, Vec3 direction, double duration);

/* When a motion that sets out along `direction` stops going that way; infinite if that is not
 * within `duration`. */
double leg_turning_time(const Leg *leg, Vec3 direction, double duration);

/* The exact solution of v += (push - damping * v) * dt, p += v * dt. The leg has neither stiffness
 * nor quadratic drag. */
Kinematics recurrence_state(const Leg *leg, double dt, int64_t step);
