/* Hooke's law with a dashpot: F = -(k (d - rest) + c dd/dt) along the line from the anchor. */
#include "formula/parser.h"
#include "laws/force.h"

typedef struct {
    Vec3 anchor;
    double stiffness, rest_length, damping;
} Spring;

static const Key keys[] = {
    {KEY_OF(Spring, anchor), .unit = "m", .help = "The fixed end."},
    {KEY_OF(Spring, stiffness), .required = true, .unit = "N/m",
     .help = "Force for each unit of stretch."},
    {KEY_OF(Spring, rest_length), .range = RANGE_NOT_NEGATIVE, .unit = "m", .fallback = "0",
     .help = "The length at which it neither pulls nor pushes."},
    {KEY_OF(Spring, damping), .unit = "N s/m", .fallback = "0",
     .help = "Force for each unit of speed along the spring."},
    {0},
};

LANE_INLINE Effect effect(Spring spring, Body body)
{
    Vec3 offset = vec3_sub(body.position, spring.anchor);
    /* On the anchor itself, the spring lies along the way that the body is leaving. */
    Vec3 along = vec3_unit(vec3_select(vec3_dot(offset, offset) > 0, offset, body.velocity));
    double push =
        spring.stiffness * spring.rest_length - spring.damping * vec3_dot(body.velocity, along);
    Vec3 force = vec3_add_scaled(vec3_scale(offset, -spring.stiffness), along, push);
    return (Effect){vec3_scale(force, body.inverse_mass), spring.damping * body.inverse_mass};
}

FORCE_KERNEL(spring_kernel, Spring, effect)

/* In a close pass the spring swings round, and its damping drops out for a moment: by about
 * c |r x v| / |r|, where r is the offset from the anchor. */
static bool prepare(Scene *scene, Force *force, Error *error)
{
    (void)error;
    Graph *graph = scene->graph;
    NodeVector offset =
        nodes_subtract(graph, scene->body.position, FORCE_VALUE(force, Spring, anchor));
    Node moment = nodes_length(graph, nodes_cross(graph, offset, scene->body.velocity));
    Node swing = graph_mark_wild(graph, node_divide(graph, moment, nodes_length(graph, offset)));
    Node rate = node_divide(graph, FORCE_VALUE(force, Spring, damping), scene->body.mass);
    force->hazard = node_when(graph, force->weight, node_multiply(graph, rate, swing));
    Node k = FORCE_VALUE(force, Spring, stiffness), rest = FORCE_VALUE(force, Spring, rest_length);
    Node d = nodes_length(graph, offset);
    force->potential = FORMULA(graph, "0.5 * k * (d - rest)^2", k, d, rest);
    return true;
}

const ForceLaw law_of_spring = {
    {"spring", "A damped spring between the body and an anchor.", .keys = keys},
    .kernel = spring_kernel,
    .reads_position = true,
    .prepare = prepare,
};
