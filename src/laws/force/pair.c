/* Any force along the line between two bodies, given as it is or by its potential. */
#include "formula/derivative.h"
#include "formula/parser.h"
#include "laws/force.h"

#include <stdlib.h>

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

/* A step in a potential is a wall, which no force along the way can stand for. */
static bool require_no_step(Scene *scene, const Force *force, Node potential, Node found,
                            Error *error)
{
    Graph *graph = scene->graph;
    GraphNode source = graph->nodes[found];
    Node d = pair_input(graph, PAIR_DISTANCE), sides[] = {potential, potential};
    Node boundary = source.operands[source.operands[0] == d];
    const char *demand = arena_format(
        graph->arena, "%s: the potential must not jump; smooth its step, as with tanh()",
        force->place);
    if (source.operation == OP_FLOOR ||
        (source.operation == OP_SEGMENT && curve_has_steps(source.array)))
        return FAIL_INPUT(error, "%s", demand);
    if (source.operation != OP_SIGN || (source.operands[0] != d && source.operands[1] != d))
        return true;
    for (int side = 0; side < 2; side++) {
        graph_substitute(graph, (NodeList){&sides[side], 1}, (NodeList){&found, 1},
                         &(Node){graph_constant(graph, 2 * side - 1)});
        graph_substitute(graph, (NodeList){&sides[side], 1}, (NodeList){&d, 1}, &boundary);
    }
    Node a = sides[0], b = sides[1], slope = derivative_by(graph, potential, d),
         near = FORMULA(graph, "0.99 * boundary", boundary);
    graph_substitute(graph, (NodeList){&slope, 1}, (NodeList){&d, 1}, &near);
    Node holds = FORMULA(graph, "abs(a - b) <= 1e-6 * (abs(a) + abs(slope * boundary))", a, b,
                         slope, boundary);
    if (graph_reads(graph, holds, ~(Traits)TRAIT_RUN)) {
        /* Where the boundary or the heights differ between pairs, only a fixed step shows. */
        Node step = node_subtract(graph, a, b);
        holds = graph_is_constant(graph, step) ? node_not(graph, step) : NODE_ONE;
    }
    return scene_require(scene, (Requirement){holds, NODE_ABSENT, .demand = demand}, error);
}

static bool check(Scene *scene, Force *force, Error *error)
{
    Pair given = *FORCE_KEYS(force, Pair);
    if ((given.value == NODE_ABSENT) == (given.potential == NODE_ABSENT))
        return FAIL_INPUT(error, "%s: give either \"value\" or \"potential\"", force->place);
    if (given.potential == NODE_ABSENT)
        return true;
    if (interaction_reads(scene, given.potential, READS_STATE) ||
        interaction_reads(scene, given.potential, READS_RATE))
        return FAIL_INPUT(error,
                          "%s: a potential may depend on the bodies' motion only through "
                          "\"distance\"; for another force, give its \"value\"",
                          force->place);
    NodeList reach = graph_reach(scene->graph, &given.potential, 1);
    bool is_smooth = true;
    FOR_EACH (node, reach)
        if (is_smooth && operation_is_switch(scene->graph->nodes[*node].operation) &&
            interaction_reads(scene, *node, READS_DISTANCE))
            is_smooth = require_no_step(scene, force, given.potential, *node, error);
    free(reach.items);
    return is_smooth;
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
