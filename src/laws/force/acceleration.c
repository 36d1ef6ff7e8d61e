/* A field that moves all masses alike, as gravity does. */
#include "laws/force.h"

static const Key keys[] = {
    {"value", KEY_VECTOR, .required = true, .unit = "m/s^2", .help = "The acceleration."},
    {0},
};

LANE_INLINE Effect effect(Vec3 acceleration, Body body)
{
    (void)body;
    return (Effect){.acceleration = acceleration};
}

FORCE_KERNEL(given_acceleration_kernel, Vec3, effect)

bool force_add_acceleration(const ForcePass *pass)
{
    return given_acceleration_kernel(pass);
}

const ForceLaw law_of_acceleration = {
    {"acceleration", "An acceleration given as three numbers or formulas, whatever the mass.",
     .keys = keys},
    .kernel = force_add_acceleration,
};
