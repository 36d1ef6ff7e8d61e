/* A motor on a body that points into the airflow: F = value * u / |u|, with u = v - wind. */
#include "laws/force.h"
#include "laws/rail.h"

typedef struct {
    Node value;
    NodeVector wind;
} Thrust;

static const Key keys[] = {
    {KEY_OF(Thrust, value), .required = true, .unit = "N", .help = "The size of the push."},
    {KEY_OF(Thrust, wind), .unit = "m/s",
     .help = "Velocity of the air. Left out, it is that of the fluid which acts on the body."},
    {0},
};

/* Up is against the weight. A climb from rest magnifies any lean without bound, and on an Earth the
 * ellipsoid's normal leans from the weight by some millionths. */
static NodeVector plumb_up(const Scene *scene)
{
    Graph *graph = scene->graph;
    if (!scene->earth)
        return scene->local_up;
    return nodes_scale(graph, nodes_unit(graph, scene->gravity), graph_constant(graph, -1));
}

/* A negative value brakes, and flips at once at no airspeed. The creep holds the body there, as it
 * does under friction. That is a step and no pulse, so it needs no pacing. */
static NodeVector push_along(const Scene *scene, NodeVector airflow, Node value)
{
    Graph *graph = scene->graph;
    Node drive = graph_apply(graph, OP_LARGER, value, NODE_ZERO, 0);
    Node brake = node_subtract(graph, value, drive), airspeed = nodes_length(graph, airflow);
    NodeVector push = nodes_scale(graph, nodes_unit(graph, airflow), drive);
    Node creep = graph_input(graph, FIELD_CREEP, TRAIT_BODY);
    Node divisor =
        scene->is_continuous ? graph_apply(graph, OP_HYPOT, airspeed, creep, 0) : airspeed;
    if (brake != NODE_ZERO)
        push = nodes_add_scaled(graph, push, airflow, node_divide(graph, brake, divisor));
    return nodes_select(graph, airspeed, push, nodes_scale(graph, plumb_up(scene), drive));
}

static bool prepare(Scene *scene, Force *force, Error *error)
{
    (void)error;
    Graph *graph = scene->graph;
    Thrust thrust = *FORCE_KEYS(force, Thrust);
    NodeVector airflow = nodes_subtract(graph, scene->body.velocity, thrust.wind);
    NodeVector push = push_along(scene, airflow, thrust.value);
    if (scene->rail_field) {
        NodeVector rail = body_vector(graph, scene->rail_field + RAIL_DIRECTION, TRAIT_BODY);
        push = nodes_select(graph, rail_state(scene), nodes_scale(graph, rail, thrust.value), push);
    }
    force_set_vector(graph, force, push);
    return true;
}

const ForceLaw law_of_thrust = {
    {"thrust", "A push along v - wind. On a rail it is along the rail, and at no airspeed, up.",
     .keys = keys},
    .kernel = force_add_force,
    .prepare = prepare,
};
