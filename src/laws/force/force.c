/* Any force that formulas can state: a = F / m. */
#include "laws/force.h"

typedef struct {
    Vec3 value;
} GivenForce;

static const Key keys[] = {
    {KEY_OF(GivenForce, value), .required = true, .unit = "N", .help = "The force."},
    {0},
};

LANE_INLINE Effect effect(GivenForce force, Body body)
{
    return (Effect){.acceleration = vec3_scale(force.value, body.inverse_mass)};
}

FORCE_KERNEL(given_force_kernel, GivenForce, effect)

bool force_add_force(const ForcePass *pass)
{
    return given_force_kernel(pass);
}

const ForceLaw law_of_force = {
    {"force", "A force given as three numbers or formulas.", .keys = keys},
    .kernel = force_add_force,
};
