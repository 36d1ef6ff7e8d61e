/* Any force along the line between two bodies, given as it is or by its potential. */
#include "formula/derivative.h"
#include "formula/parser.h"
#include "laws/force.h"

typedef struct {
    Node value, potential, cutoff;
} Pair;

static const Key keys[] = {
    {KEY_OF(Pair, value), .unit = "N",
     .help = "The force; positive pushes apart. It sees distance, distance_rate and other.NAME."},
    {KEY_OF(Pair, potential), .unit = "J",
     .help = "In place of value: the pair's energy. The force is -d(potential)/d(distance)."},
    {KEY_OF(Pair, cutoff), .range = RANGE_POSITIVE, .unit = "m",
     .help = "From here outwards there is no force. The potential is shifted to be 0 here."},
    {KEY_OF_SOURCES},
    {0},
};

static bool check(Scene *scene, Force *force, Error *error)
{
    (void)scene;
    Pair given = *FORCE_KEYS(force, Pair);
    return (given.value == NODE_ABSENT) != (given.potential == NODE_ABSENT) ||
           FAIL_INPUT(error, "%s: give either \"value\" or \"potential\"", force->place);
}

static Pairing pairing(Scene *scene, const Force *force)
{
    Graph *graph = scene->graph;
    Pair given = *FORCE_KEYS(force, Pair);
    if (given.potential == NODE_ABSENT)
        return (Pairing){node_negate(graph, given.value), NODE_ABSENT, given.cutoff,
                         .is_force = true};
    Node d = pair_input(graph, PAIR_DISTANCE), at_cutoff = NODE_ZERO;
    if (given.cutoff != NODE_ABSENT) {
        at_cutoff = given.potential;
        graph_substitute(graph, (NodeList){&at_cutoff, 1}, (NodeList){&d, 1}, &given.cutoff);
    }
    return (Pairing){derivative_by(graph, given.potential, d),
                     node_subtract(graph, given.potential, at_cutoff), given.cutoff,
                     .is_force = true};
}

const ForceLaw law_of_pair = {
    {"pair", "A force along the line from each source, given by a formula or by its potential.",
     .keys = keys},
    .prepare = check,
    .pairing = pairing,
};
