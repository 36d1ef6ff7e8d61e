/* A swirl about a line: a = strength / d, along axis x r. */
#include "formula/parser.h"
#include "laws/force.h"

typedef struct {
    NodeVector center, axis;
    Node strength, min_distance;
} Vortex;

static const Key keys[] = {
    {KEY_OF(Vortex, center), .unit = "m", .help = "A point on the axis."},
    {KEY_OF(Vortex, axis), .range = RANGE_NOT_ZERO, .fallback = "up",
     .help = "The swirl is anticlockwise about this direction."},
    {KEY_OF(Vortex, strength), .required = true, .unit = "m^2/s^2",
     .help = "The acceleration at unit distance from the axis."},
    {KEY_OF(Vortex, min_distance), .range = RANGE_NOT_NEGATIVE, .unit = "m", .fallback = "0.01",
     .help = "Nearer than this, the swirl grows no stronger."},
    {0},
};

/* The swirl is a formula, so that the kink at min_distance is located like any other. */
static bool prepare(Scene *scene, Force *force, Error *error)
{
    (void)error;
    Graph *graph = scene->graph;
    Vortex given = *FORCE_KEYS(force, Vortex);
    NodeVector offset = nodes_subtract(graph, scene->body.position, given.center);
    NodeVector around = nodes_cross(graph, nodes_unit(graph, given.axis), offset);
    Node d = nodes_length(graph, around);
    Node swirl = graph_mark_wild(graph, FORMULA(graph, "strength / (max(d, min_distance) * d)", d,
                                                given.strength, given.min_distance));
    force_set_vector(graph, force,
                     nodes_scale(graph, around, node_select(graph, d, swirl, NODE_ZERO)));
    return true;
}

const ForceLaw law_of_vortex = {
    {"vortex", "An acceleration of strength / distance around an axis.", .keys = keys},
    .kernel = force_add_acceleration,
    .prepare = prepare,
};
