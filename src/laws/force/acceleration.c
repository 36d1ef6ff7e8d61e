/* A field that moves all masses alike, as gravity does. */
#include "laws/force.h"

typedef struct {
    Vec3 value;
} GivenAcceleration;

static const Key keys[] = {
    {KEY_OF(GivenAcceleration, value), .required = true, .unit = "m/s^2",
     .help = "The acceleration."},
    {0},
};

LANE_INLINE Effect effect(GivenAcceleration acceleration, Body body)
{
    (void)body;
    return (Effect){.acceleration = acceleration.value};
}

FORCE_KERNEL(given_acceleration_kernel, GivenAcceleration, effect)

bool force_add_acceleration(const ForcePass *pass)
{
    return given_acceleration_kernel(pass);
}

const ForceLaw law_of_acceleration = {
    {"acceleration", "An acceleration given as three numbers or formulas, whatever the mass.",
     .keys = keys},
    .kernel = force_add_acceleration,
};
