/* Eddies frozen into a wind: a = amplitude * curl(noise), at (position - wind * t) / scale. */
#include "formula/derivative.h"
#include "formula/noise.h"
#include "formula/parser.h"
#include "laws/force.h"

typedef struct {
    Node amplitude, scale;
    NodeVector wind;
} Turbulence;

static const Key keys[] = {
    {KEY_OF(Turbulence, amplitude), .required = true, .range = RANGE_NOT_NEGATIVE, .unit = "m/s^2",
     .help = "The root mean square of the acceleration."},
    {KEY_OF(Turbulence, scale), .required = true, .range = RANGE_POSITIVE, .unit = "m",
     .help = "The size of the eddies. It is constant during a run."},
    {KEY_OF(Turbulence, wind), .unit = "m/s",
     .help = "The velocity that carries the eddies. It is constant during a run."},
    {0},
};

/* Rodrigues' rotation, by a turn that leaves no axis near a plane of the lattice. A wind along an
 * axis then carries every part of a cell past a body alike. `sense` -1 turns back. */
static NodeVector turn(Graph *graph, NodeVector v, double sense)
{
    const double parts[] = {0.31, 0.23, 0.43};
    NodeVector r;
    for (int axis = 0; axis < 3; axis++)
        r.axes[axis] = graph_constant(graph, sense * parts[axis]);
    Node square = nodes_dot(graph, r, r);
    NodeVector inner = nodes_add_scaled(graph, v, nodes_cross(graph, r, v), NODE_ONE);
    return nodes_add_scaled(graph, v, nodes_cross(graph, r, inner),
                            FORMULA(graph, "2 / (1 + square)", square));
}

static NodeVector curl_of(Graph *graph, NodeVector field, NodeVector inputs)
{
    NodeVector curl;
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        Node gain = derivative_by(graph, field.axes[last], inputs.axes[next]);
        Node loss = derivative_by(graph, field.axes[next], inputs.axes[last]);
        curl.axes[axis] = node_subtract(graph, gain, loss);
    }
    return curl;
}

/* Were the scale or the wind to change, eddies far from the origin, or late in the run, would race
 * past. */
static bool check(const Graph *graph, const Force *force, Turbulence given, Error *error)
{
    if (graph_reads(graph, given.scale, TRAITS_OF_MOTION))
        return FAIL_INPUT(error,
                          "%s: \"scale\" cannot change with time or motion; add one turbulence for "
                          "each size of eddy, and vary their amplitudes",
                          force->place);
    if (force->wind_varies)
        return FAIL_INPUT(error,
                          "%s: \"wind\" carries all the eddies as one, so it cannot change with "
                          "time or motion; give the mean wind",
                          force->place);
    return true;
}

static bool prepare(Scene *scene, Force *force, Error *error)
{
    Graph *graph = scene->graph;
    Turbulence given = *FORCE_KEYS(force, Turbulence);
    if (!check(graph, force, given, error))
        return false;
    NodeVector position = scene->body.position;
    NodeVector carried =
        nodes_add_scaled(graph, position, given.wind, node_negate(graph, scene->body.t));
    NodeVector place =
        turn(graph, nodes_scale(graph, carried, node_divide(graph, NODE_ONE, given.scale)), 1);

    /* Only an input can be differentiated by, so the position stands in for the place at first. */
    NoisePotential potential = noise_potential(graph, position, scene->draw);
    NodeVector curl = curl_of(graph, potential.field, position);
    NodeList stand_ins = {position.axes, 3};
    graph_substitute(graph, (NodeList){curl.axes, 3}, stand_ins, place.axes);
    graph_substitute(graph, (NodeList){&potential.pace, 1}, stand_ins, place.axes);

    Node size = node_divide(graph, given.amplitude, graph_constant(graph, potential.typical_curl));
    force_set_vector(graph, force, nodes_scale(graph, turn(graph, curl, -1), size));
    /* A quarter of a cell puts four amplitudes in doubt, which covers the strongest gusts. */
    force->hazard =
        node_when(graph, force->weight,
                  FORMULA(graph, "16 * amplitude * pace", given.amplitude, potential.pace));
    return true;
}

const ForceLaw law_of_turbulence = {
    {"turbulence", "A random, swirling acceleration without divergence.", .keys = keys},
    .kernel = force_add_acceleration,
    .prepare = prepare,
};
