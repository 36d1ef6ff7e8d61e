/* Eddies frozen into a wind: a = amplitude * swirl((position - wind * t) / scale). */
#include "formula/noise.h"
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

static bool prepare(Scene *scene, Force *force, Error *error)
{
    Graph *graph = scene->graph;
    Turbulence given = *FORCE_KEYS(force, Turbulence);
    /* Were either to change, eddies far from the origin, or late in the run, would race past. */
    if (graph_reads(graph, given.scale, TRAITS_OF_MOTION))
        return FAIL_INPUT(error,
                          "%s: \"scale\" cannot change with time or motion; add one turbulence for "
                          "each size of eddy, and vary their amplitudes",
                          force->place);
    if (nodes_read(graph, given.wind, TRAITS_OF_MOTION))
        return FAIL_INPUT(error,
                          "%s: \"wind\" carries all the eddies as one, so it cannot change with "
                          "time or motion; give the mean wind",
                          force->place);
    NodeVector position = scene->body.position;
    NodeVector carried =
        nodes_add_scaled(graph, position, given.wind, node_negate(graph, scene->body.t));
    NodeVector place = nodes_scale(graph, carried, node_divide(graph, NODE_ONE, given.scale));
    force_set_vector(graph, force,
                     nodes_scale(graph, noise_swirl(graph, place, position), given.amplitude));
    return true;
}

const ForceLaw law_of_turbulence = {
    {"turbulence", "A random, swirling acceleration without divergence.", .keys = keys},
    .kernel = force_add_acceleration,
    .prepare = prepare,
};
