/* Newton drag: F = -c |u| u, with u = v - wind. It needs no smoothing at rest. */
#include "laws/force.h"

typedef struct {
    double coefficient;
    Vec3 wind;
} QuadraticDrag;

static const Key keys[] = {
    {KEY_OF(QuadraticDrag, coefficient), .required = true, .unit = "kg/m",
     .help = "Half of density * drag coefficient * area."},
    {KEY_OF(QuadraticDrag, wind), .unit = "m/s", .help = "Velocity of the medium."},
    {0},
};

LANE_INLINE Effect effect(QuadraticDrag drag, Body body)
{
    Vec3 relative = vec3_sub(body.velocity, drag.wind);
    double rate = drag.coefficient * body.inverse_mass * vec3_length(relative);
    return (Effect){vec3_scale(relative, -rate), .damping = rate};
}

FORCE_KERNEL(quadratic_drag_kernel, QuadraticDrag, effect)

const ForceLaw law_of_quadratic_drag = {
    {"quadratic_drag",
     "A force of -coefficient * |u| * u, with u = v - wind. Light bodies slow sooner.",
     .keys = keys},
    .kernel = quadratic_drag_kernel,
};
