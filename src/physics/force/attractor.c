/* Inverse-square attraction to a fixed point: a = GM / d^2. */
#include "physics/force.h"

static const Key keys[] = {
    {"center", KEY_VECTOR, .unit = "m", .help = "The point that attracts."},
    {"strength", KEY_SCALAR, .required = true, .unit = "m^3/s^2",
     .help = "G times the attracting mass. A negative one repels."},
    {"min_distance", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "m", .fallback = "0",
     .help = "Nearer than this, the pull grows no stronger."},
    {"max_distance", KEY_SCALAR, .range = RANGE_POSITIVE, .unit = "m", .fallback = "unlimited",
     .help = "Farther than this, the pull grows no weaker."},
    {0},
};

typedef struct {
    Vec3 center;
    double strength, min_distance, max_distance;
} Attractor;

LANE_INLINE Effect effect(Attractor attractor, Body body)
{
    Vec3 inward = vec3_sub(attractor.center, body.position);
    double distance = vec3_length(inward);
    double clamped = greater(attractor.min_distance, lesser(attractor.max_distance, distance));
    /* A pull that kept its size to the very centre would shake a damped body ever faster as it
     * settled there. It fades over the last millionth of min_distance instead. */
    double reach = greater(1e-6 * attractor.min_distance, distance);
    double scale = attractor.strength / (clamped * clamped * reach);
    return (Effect){.acceleration = vec3_scale(inward, distance == 0 ? 0 : scale)};
}

FORCE_KERNEL(attractor_kernel, Attractor, effect)

const ForceLaw law_of_attractor = {
    {"attractor", "An acceleration of strength / distance^2 towards a centre; zero at the centre.",
     .keys = keys},
    .kernel = attractor_kernel,
    .reads_position = true,
};
