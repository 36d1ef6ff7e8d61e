/* The Coriolis acceleration of a frame fixed to a turning planet: a = -2 omega x v. */
#include "formula/parser.h"
#include "laws/force.h"

static const Key keys[] = {
    {"latitude", KEY_SCALAR, .required = true, .range = RANGE_LATITUDE, .unit = "degrees",
     .help = "Negative south of the equator."},
    {"rotation", KEY_SCALAR, .unit = "rad/s", .fallback = "7.292115e-5",
     .help = "The planet's rate of turning."},
    {0},
};

static bool prepare(Scene *scene, Force *force, Error *error)
{
    (void)error;
    Graph *graph = scene->graph;
    Node latitude = force->values.items[0], rotation = force->values.items[1];
    Node northward = FORMULA(graph, "rotation * cos(latitude * deg)", rotation, latitude);
    Node upward = FORMULA(graph, "rotation * sin(latitude * deg)", rotation, latitude);
    NodeVector spin =
        nodes_add_scaled(graph, nodes_scale(graph, scene->north, northward), scene->up, upward);
    force_set_vector(graph, force, spin);
    return true;
}

LANE_INLINE Effect effect(Vec3 spin, Body body)
{
    return (Effect){.acceleration = vec3_scale(vec3_cross(spin, body.velocity), -2)};
}

FORCE_KERNEL(coriolis_kernel, Vec3, effect)

const ForceLaw law_of_coriolis = {
    {"coriolis", "The Coriolis acceleration, with x east and y north.", .keys = keys},
    .kernel = coriolis_kernel,
    .prepare = prepare,
};
