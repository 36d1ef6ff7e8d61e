#include "laws/interaction.h"

#include "formula/parser.h"
#include "laws/force.h"

#include <stdlib.h>

Node pair_input(Graph *graph, int input)
{
    return graph_input(graph, INPUT_OF_PAIR | input,
                       input >= PAIR_DISTANCE ? TRAIT_PAIR | TRAIT_OTHERS : TRAIT_PAIR);
}

typedef Node StandIn(Scene *scene, int sighting, GraphNode input);

/* Replaces each input that differs between the bodies of a run. */
static Node of_another_body(Scene *scene, int sighting, Node node, StandIn *stand_in)
{
    Graph *graph = scene->graph;
    NodeList inputs = graph_reach(graph, &node, 1);
    int count = 0;
    FOR_EACH (found, inputs)
        if (graph->nodes[*found].operation == OP_INPUT &&
            graph_reads(graph, *found, TRAIT_POSITION | TRAIT_VELOCITY | TRAIT_BODY))
            inputs.items[count++] = *found;
    inputs.count = count;
    Node *replacements = ARENA_NEW(graph->arena, Node, count);
    for (int index = 0; index < count; index++)
        replacements[index] = stand_in(scene, sighting, graph->nodes[inputs.items[index]]);
    graph_substitute(graph, (NodeList){&node, 1}, inputs, replacements);
    free(inputs.items);
    return node;
}

static Node input_of_other(Scene *scene, int sighting, GraphNode own)
{
    (void)sighting;
    return graph_input(scene->graph, INPUT_OF_OTHER | own.input,
                       own.traits & TRAITS_OF_MOTION ? TRAIT_PAIR | TRAIT_OTHERS : TRAIT_PAIR);
}

Node pair_other(const Scene *scene, Node node)
{
    Scene unchanged = *scene;
    return of_another_body(&unchanged, 0, node, input_of_other);
}

void pairing_install(Scene *scene, Force *force, Pairing pairing)
{
    Graph *graph = scene->graph;
    pairing.sum_field = scene_add_fields(scene, 3);
    force->pairing = arena_copy(graph->arena, &pairing, 1, sizeof pairing);
    force->kernel = pairing.is_force ? force_add_force : force_add_acceleration;
    force->values = force_blank_values(graph, PAIRING_VALUE_COUNT);
    Node *values = force->values.items;
    FOR_AXES (axis)
        values[PAIRING_SUM + axis] = graph_input(graph, pairing.sum_field + axis, TRAIT_OTHERS);
    values[PAIRING_SELECTS] = force->selects;
    values[PAIRING_IS_SOURCE] = pairing.is_source;
    bool is_common =
        pairing.cutoff != NODE_ABSENT && !graph_reads(graph, pairing.cutoff, ~(Traits)TRAIT_RUN);
    values[PAIRING_CUTOFF] = is_common ? pairing.cutoff : graph_constant(graph, INFINITY);
}

/* Hooke's law with a dashpot. A rope has it only beyond its length, and never pushes. */
Pairing pairing_of_links(Graph *graph, bool are_ropes)
{
    Node k = pair_input(graph, PAIR_STIFFNESS), c = pair_input(graph, PAIR_DAMPING);
    Node d = pair_input(graph, PAIR_DISTANCE), length = pair_input(graph, PAIR_LENGTH);
    Node rate = pair_input(graph, PAIR_DISTANCE_RATE);
    Node tension = FORMULA(graph, "k * (d - length) + c * rate", k, d, length, c, rate);
    Node potential = FORMULA(graph, "0.5 * k * (d - length)^2", k, d, length);
    if (!are_ropes)
        return (Pairing){tension, potential, NODE_ABSENT, true, .pairs = PAIRS_OF_SPRINGS};
    return (Pairing){
        FORMULA(graph, "d > length && !(c && tension < 0) ? tension : 0", d, length, c, tension),
        FORMULA(graph, "d > length ? potential : 0", d, length, potential), NODE_ABSENT, true,
        .pairs = PAIRS_OF_ROPES};
}

static Node sighted_input(Scene *scene, const Sighting *sighting, int part)
{
    return graph_input(scene->graph, sighting->first_field + part, TRAIT_OTHERS);
}

static Node input_in_motion(Scene *scene, int number, GraphNode own)
{
    Graph *graph = scene->graph;
    Sighting *sighting = &scene->interactions->sightings.items[number];
    if (own.input >= FIELD_MASS) {
        FOR_EACH (copy, sighting->copies)
            if (copy->field == own.input)
                return graph_input(graph, copy->input, TRAIT_OTHERS);
        LIST_PUSH(graph->arena, sighting->copies, (Copy){own.input, scene_add_fields(scene, 1)});
        return graph_input(graph, scene->field_count - 1, TRAIT_OTHERS);
    }
    int axis = (own.input - FIELD_POSITION) % 3;
    Node then = sighted_input(scene, sighting, SIGHTED_TIME);
    Node lives = sighted_input(scene, sighting, SIGHTED_IS_ALIVE);
    Node lag = FORMULA(graph, "(t - then) * lives", scene->body.t, then, lives);
    Node p = sighted_input(scene, sighting, SIGHTED_POSITION + axis);
    Node v = sighted_input(scene, sighting, SIGHTED_VELOCITY + axis);
    Node a = sighted_input(scene, sighting, SIGHTED_ACCELERATION + axis);
    return FORMULA(graph,
                   own.input < FIELD_VELOCITY ? "p + lag * (v + 0.5 * lag * a)" : "v + lag * a", p,
                   v, a, lag);
}

Node sighting_in_motion(Scene *scene, int number, Node node)
{
    Sighting *sighting = &scene->interactions->sightings.items[number];
    if (!sighting->first_field) {
        sighting->first_field = scene_add_fields(scene, SIGHTED_FIELD_COUNT);
        for (int part = 0; part < 6; part++)
            LIST_PUSH(
                scene->graph->arena, sighting->copies,
                (Copy){FIELD_POSITION + part, sighting->first_field + SIGHTED_POSITION + part});
    }
    return of_another_body(scene, number, node, input_in_motion);
}

Node tally_add(Scene *scene, Tally tally)
{
    Interactions *interactions = scene->interactions;
    LIST_PUSH(scene->graph->arena, interactions->tallies, tally);
    return graph_input(scene->graph, tally_input(scene, interactions->tallies.count - 1),
                       TRAIT_OTHERS);
}

static Node input_in_columns(Scene *scene, int number, GraphNode own)
{
    const Interactions *interactions = scene->interactions;
    for (int index = 0; index < interactions->tallies.count; index++) {
        Tally tally = interactions->tallies.items[index];
        if (tally.kind == TALLY_SIGHTING && tally.number == number && tally.field == own.input)
            return graph_input(scene->graph, tally_input(scene, index), TRAIT_OTHERS);
    }
    return tally_add(scene, (Tally){TALLY_SIGHTING, .number = number, .field = own.input});
}

Node sighting_in_columns(Scene *scene, int number, Node node)
{
    return of_another_body(scene, number, node, input_in_columns);
}

Node interaction_total_energy(Scene *scene)
{
    Graph *graph = scene->graph;
    const BodyNodes *body = &scene->body;
    Node squared = nodes_dot(graph, body->velocity, body->velocity), fall = NODE_ZERO;
    if (!nodes_read(graph, scene->gravity, TRAITS_OF_MOTION))
        fall = nodes_dot(graph, scene->gravity, body->position);
    Node energy = FORMULA(graph, "mass * (0.5 * squared - fall)", body->mass, squared, fall);
    bool has_pairs = false;
    FOR_EACH (force, scene->forces) {
        has_pairs |= force->pairing != NULL;
        if (force_is_unconditional(force))
            energy = node_add(graph, energy, node_when(graph, force->selects, force->potential));
    }
    if (has_pairs)
        energy = node_add(graph, energy, tally_add(scene, (Tally){.kind = TALLY_PAIR_ENERGY}));
    return tally_add(scene, (Tally){TALLY_TOTAL, .summand = energy});
}
