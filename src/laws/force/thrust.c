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

static bool prepare(Scene *scene, Force *force, Error *error)
{
    (void)error;
    Graph *graph = scene->graph;
    Thrust thrust = *FORCE_KEYS(force, Thrust);
    NodeVector airflow = nodes_subtract(graph, scene->body.velocity, thrust.wind);
    NodeVector heading = nodes_select(graph, nodes_length(graph, airflow),
                                      nodes_unit(graph, airflow), scene->local_up);
    if (scene->rail_field)
        heading = nodes_select(graph, rail_state(scene),
                               body_vector(graph, scene->rail_field + RAIL_DIRECTION, TRAIT_BODY),
                               heading);
    force_set_vector(graph, force, nodes_scale(graph, heading, thrust.value));
    return true;
}

const ForceLaw law_of_thrust = {
    {"thrust", "A push along v - wind. On a rail it is along the rail, and at no airspeed, up.",
     .keys = keys},
    .kernel = force_add_force,
    .prepare = prepare,
};
