/* Any force that formulas can state: a = F / m. */
#include "laws/force.h"

static const Key keys[] = {
    {"value", KEY_VECTOR, .required = true, .unit = "N", .help = "The force."},
    {0},
};

LANE_INLINE Effect effect(Vec3 force, Body body)
{
    return (Effect){.acceleration = vec3_scale(force, body.inverse_mass)};
}

FORCE_KERNEL(given_force_kernel, Vec3, effect)

const ForceLaw law_of_force = {
    {"force", "A force given as three numbers or formulas.", .keys = keys},
    .kernel = given_force_kernel,
};
