#include "laws/interaction.h"

#include "formula/parser.h"
#include "laws/earth.h"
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

static bool sighting_reads_others(const Scene *scene, const Sighting *sighting)
{
    FOR_EACH (bond, scene->interactions->bonds) {
        bool is_reader = !bond->some.groups;
        for (int item = 0; !is_reader && item < bond->some.group_count; item++)
            is_reader |= bond->some.groups[item] == sighting->group;
        if (is_reader && bond->kind == BOND_OF_NAME &&
            (bond->others.groups[0] != sighting->group ||
             greater(0, bond->others.indices[0]) != sighting->index))
            return true;
    }
    return false;
}

Node pair_other(const Scene *scene, Node node)
{
    return of_another_body(&(Scene){.graph = scene->graph}, 0, node, input_of_other);
}

static Node input_of_partner(Scene *scene, int sighting, GraphNode own)
{
    (void)sighting;
    FOR_EACH (copy, scene->interactions->partner_copies)
        if (copy->field == own.input)
            return graph_input(scene->graph, copy->input, TRAIT_OTHERS);
    LIST_PUSH(scene->graph->arena, scene->interactions->partner_copies,
              (Copy){own.input, scene_add_fields(scene, 1)});
    return graph_input(scene->graph, scene->field_count - 1, TRAIT_OTHERS);
}

Node collision_other(Scene *scene, Node node)
{
    return of_another_body(scene, 0, node, input_of_partner);
}

static bool is_sighted_state(const Scene *scene, int input, bool only_of_readers)
{
    FOR_EACH (sighting, scene->interactions->sightings)
        if (sighting->first_field && input >= sighting->first_field + SIGHTED_POSITION &&
            input < sighting->first_field + SIGHTED_FIELD_COUNT)
            return !only_of_readers || sighting_reads_others(scene, sighting);
    return false;
}

bool interaction_reads(const Scene *scene, Node node, InteractionInput reading)
{
    NodeList reach = graph_reach(scene->graph, &node, 1);
    bool found = false;
    FOR_EACH (item, reach) {
        int input = scene->graph->nodes[*item].operation == OP_INPUT
                        ? scene->graph->nodes[*item].input
                        : -1;
        int field = input & ~INPUT_OF_OTHER;
        if (reading == READS_A_READER)
            found |= is_sighted_state(scene, input, true);
        else if (reading == READS_STATE)
            found |= (field >= FIELD_POSITION && field < FIELD_MASS) ||
                     is_sighted_state(scene, input, false);
        else
            found |= input ==
                     (INPUT_OF_PAIR | (reading == READS_RATE ? PAIR_DISTANCE_RATE : PAIR_DISTANCE));
    }
    free(reach.items);
    return found;
}

/* Whether a node reads the relative velocity of two bodies that each feel the other, or a velocity
 * that a rigid link may tie to another. */
static bool is_mutual_slip(const Scene *scene, Node node)
{
    const Graph *graph = scene->graph;
    return interaction_reads(scene, node, READS_RATE) ||
           (scene->interactions->has_rigid_links && graph_reads(graph, node, TRAIT_VELOCITY)) ||
           (graph_reads(graph, node, TRAIT_VELOCITY) && graph_reads(graph, node, TRAIT_OTHERS) &&
            (graph_reads(graph, node, TRAIT_PAIR) ||
             interaction_reads(scene, node, READS_A_READER)));
}

/* u / hypot(u, creep), in place of sign(u). A comparison still takes the sign itself. */
Node interaction_soften_friction(const Scene *scene, Node root)
{
    Graph *graph = scene->graph;
    if (!scene->is_continuous ||
        !graph_reads(graph, root,
                     scene->interactions->has_rigid_links ? TRAIT_OTHERS | TRAIT_VELOCITY
                                                          : TRAIT_OTHERS))
        return root;
    NodeList reach = graph_reach(graph, &root, 1);
    Node *soft = ARENA_NEW(graph->arena, Node, 2 * reach.count), *hard = soft + reach.count;
    Node creep = graph_input(graph, FIELD_CREEP, TRAIT_BODY);
    for (int place = 0; place < reach.count; place++) {
        Node node = reach.items[place], operands[3],
             first = hard[graph_place_in(reach, graph->nodes[node].operands[0])];
        Operation operation = graph->nodes[node].operation;
        graph_map_operands(graph, reach, soft, node, operands);
        if (operation == OP_SELECT || operation == OP_IS_ZERO || operation == OP_IS_NEGATIVE ||
            operation == OP_IS_POSITIVE)
            operands[0] = first;
        soft[place] = hard[place] = graph_rebuild(graph, node, operands);
        if (operation == OP_NEGATE)
            hard[place] = node_negate(graph, first);
        if (operation == OP_SIGN && is_mutual_slip(scene, node)) {
            Node u = node_subtract(graph, operands[0], operands[1]);
            soft[place] = FORMULA(graph, "u / hypot(u, creep)", u, creep);
        }
    }
    root = soft[graph_place_in(reach, root)];
    free(reach.items);
    return root;
}

void pairing_install(Scene *scene, Force *force, Pairing pairing)
{
    Graph *graph = scene->graph;
    pairing.sum_field = scene_add_fields(scene, 3);
    pairing.tension = interaction_soften_friction(scene, pairing.tension);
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
    if (scene->earth)
        fall = node_negate(graph, scene->earth->potential);
    else if (!nodes_read(graph, scene->gravity, TRAITS_OF_MOTION))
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
