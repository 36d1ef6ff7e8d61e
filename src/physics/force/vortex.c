/* A swirl about a line: a = strength / d, along axis x r. */
#include "physics/force.h"

static const Key keys[] = {
    {"center", KEY_VECTOR, .unit = "m", .help = "A point on the axis."},
    {"axis", KEY_VECTOR, .range = RANGE_NOT_ZERO, .fallback = "up",
     .help = "The swirl is anticlockwise about this direction."},
    {"strength", KEY_SCALAR, .required = true, .unit = "m^2/s^2",
     .help = "The acceleration at unit distance from the axis."},
    {"min_distance", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "m", .fallback = "0.01",
     .help = "Nearer than this, the swirl grows no stronger."},
    {0},
};

typedef struct {
    Vec3 center, axis;
    double strength, min_distance;
} Vortex;

LANE_INLINE Effect effect(Vortex vortex, Body body)
{
    Vec3 around = vec3_cross(vec3_unit(vortex.axis), vec3_sub(body.position, vortex.center));
    double distance = vec3_length(around);
    double scale = vortex.strength / (greater(vortex.min_distance, distance) * distance);
    return (Effect){.acceleration = vec3_scale(around, distance == 0 ? 0 : scale)};
}

FORCE_KERNEL(vortex_kernel, Vortex, effect)

const ForceLaw law_of_vortex = {
    {"vortex", "An acceleration of strength / distance around an axis.", .keys = keys},
    .kernel = vortex_kernel,
    .reads_position = true,
};
