/* Stokes drag: a = -c (v - wind). The coefficient is an inverse time, so mass plays no part. */
#include "laws/force.h"

typedef struct {
    double coefficient;
    Vec3 wind;
} LinearDrag;

static const Key keys[] = {
    {KEY_OF(LinearDrag, coefficient), .required = true, .unit = "1/s",
     .help = "Rate at which the velocity decays towards the wind's. A negative one adds energy."},
    {KEY_OF(LinearDrag, wind), .unit = "m/s", .help = "Velocity of the medium."},
    {0},
};

LANE_INLINE Effect effect(LinearDrag drag, Body body)
{
    Vec3 relative = vec3_sub(body.velocity, drag.wind);
    return (Effect){vec3_scale(relative, -drag.coefficient), .damping = drag.coefficient};
}

FORCE_KERNEL(linear_drag_kernel, LinearDrag, effect)

const ForceLaw law_of_linear_drag = {
    {"linear_drag", "An acceleration of -coefficient * (v - wind), whatever the mass.",
     .keys = keys},
    .kernel = linear_drag_kernel,
};
