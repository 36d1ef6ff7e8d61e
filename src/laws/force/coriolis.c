/* The Coriolis acceleration of a frame fixed to a turning planet: a = -2 omega x v. */
#include "formula/parser.h"
#include "laws/force.h"

typedef struct {
    Node latitude, rotation;
} Planet;

static const Key keys[] = {
    {KEY_OF(Planet, latitude), .required = true, .range = RANGE_LATITUDE, .unit = "degrees",
     .help = "Negative south of the equator."},
    {KEY_OF(Planet, rotation), .unit = "rad/s", .fallback = "7.292115e-5",
     .help = "The planet's rate of turning."},
    {0},
};

static bool prepare(Scene *scene, Force *force, Error *error)
{
    (void)error;
    Graph *graph = scene->graph;
    Planet planet = *FORCE_KEYS(force, Planet);
    Node northward =
        FORMULA(graph, "rotation * cos(latitude * deg)", planet.rotation, planet.latitude);
    Node upward =
        FORMULA(graph, "rotation * sin(latitude * deg)", planet.rotation, planet.latitude);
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
