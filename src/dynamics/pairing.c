#include "dynamics/pairing.h"

#include "base/memory.h"
#include "base/vec3.h"
#include "formula/bounds.h"
#include "formula/derivative.h"
#include "formula/guards.h"
#include "formula/parser.h"

#include <stdlib.h>

enum { MOST_MULTIPLIED_POWER = 32 };

typedef struct {
    const Scene *scene;
    Graph *graph;
    Node distance, rate;
    NodeList margins, arguments; /* An argument is what its margin measures, less the boundary. */
} Compiler;

static NodeVector to_other(const Scene *scene, NodeVector own)
{
    NodeVector other;
    FOR_AXES (axis)
        other.axes[axis] = pair_other(scene, own.axes[axis]);
    return nodes_subtract(scene->graph, other, own);
}

/* The distance's rate is a formula of the two states. The distance itself is given. */
static void spell_out_rate(const Compiler *compiler, NodeList roots)
{
    const Scene *scene = compiler->scene;
    Node along = nodes_dot(compiler->graph, to_other(scene, scene->body.position),
                           to_other(scene, scene->body.velocity));
    Node rate =
        FORMULA(compiler->graph, "distance ? along / distance : 0", compiler->distance, along);
    graph_substitute(compiler->graph, roots, (NodeList){&(Node){compiler->rate}, 1}, &rate);
}

/* The node's value at the start of the substep. */
static Node at_start(const Compiler *compiler, Node node)
{
    Graph *graph = compiler->graph;
    Node length = nodes_length(graph, to_other(compiler->scene, compiler->scene->body.position));
    spell_out_rate(compiler, (NodeList){&node, 1});
    graph_substitute(graph, (NodeList){&node, 1}, (NodeList){&(Node){compiler->distance}, 1},
                     &length);
    NodeList reach = graph_reach(graph, &node, 1);
    FOR_EACH (input, reach) {
        if (graph->nodes[*input].operation != OP_INPUT ||
            !graph_reads(graph, *input, TRAITS_OF_MOTION))
            continue;
        Node held = graph_input(graph, INPUT_HELD | graph->nodes[*input].input, TRAIT_PAIR);
        graph_substitute(graph, (NodeList){&node, 1}, (NodeList){input, 1}, &held);
    }
    free(reach.items);
    return node;
}

/* Holds the node's switches, and adds their margins, which count only where `matters`. */
static Node hold(Compiler *compiler, Node root, Node matters)
{
    Graph *graph = compiler->graph;
    NodeList reach = graph_reach(graph, &root, 1);
    Node *held = memory_allocate(reach.count, sizeof *held);
    for (int place = 0; place < reach.count; place++) {
        Node node = reach.items[place], operands[3];
        GraphNode source = graph->nodes[node];
        graph_map_operands(graph, reach, held, node, operands);
        if (!operation_is_switch(source.operation) || !graph_reads(graph, node, TRAITS_OF_MOTION)) {
            held[place] = graph_rebuild(graph, node, operands);
            continue;
        }
        held[place] = at_start(compiler, node);
        Node margin = guards_margin(graph, source, operands, held[place]);
        LIST_PUSH(graph->arena, compiler->margins,
                  node_select(graph, matters, margin, graph_constant(graph, PAIR_FAR_MARGIN)));
        LIST_PUSH(graph->arena, compiler->arguments,
                  node_when(graph, matters, node_subtract(graph, operands[0], operands[1])));
    }
    root = held[graph_place_in(reach, root)];
    free(held);
    free(reach.items);
    return root;
}

/* pow() would be most of the cost of a law such as Lennard-Jones's. */
static void multiply_out_powers(Graph *graph, NodeList roots)
{
    NodeList reach = graph_reach(graph, roots.items, roots.count);
    for (int place = reach.count - 1; place >= 0; place--) {
        GraphNode source = graph->nodes[reach.items[place]];
        double power = graph_value(graph, source.operands[1]);
        if (source.operation != OP_POW || power == 0 || power != floor(power) ||
            fabs(power) > MOST_MULTIPLIED_POWER)
            continue;
        Node base =
            power > 0 ? source.operands[0] : node_divide(graph, NODE_ONE, source.operands[0]);
        Node product = node_power(graph, base, (int)fabs(power));
        graph_substitute(graph, roots, (NodeList){&reach.items[place], 1}, &product);
    }
    free(reach.items);
}

static PairProgram renumber(Arena *arena, const Program *program)
{
    Program *copy = arena_copy(arena, program, 1, sizeof *program);
    copy->inputs = ARENA_NEW(arena, int, program->input_count);
    for (int input = 0; input < program->input_count; input++)
        copy->inputs[input] = input;
    return (PairProgram){copy, program->inputs};
}

/* The roots are `first`, and then `others`. */
static NodeList list_roots(const Compiler *compiler, Node first, NodeList others)
{
    NodeList roots = {0};
    LIST_PUSH(compiler->graph->arena, roots, first);
    FOR_EACH (root, others)
        LIST_PUSH(compiler->graph->arena, roots, *root);
    spell_out_rate(compiler, roots);
    return roots;
}

static PairProgram compile(const Compiler *compiler, Node first, NodeList others)
{
    Graph *graph = compiler->graph;
    NodeList roots = list_roots(compiler, first, others);
    multiply_out_powers(graph, roots);
    return renumber(graph->arena,
                    program_compile(graph->arena, graph, roots.items, roots.count, 0));
}

static Node size_of(Graph *graph, Node node)
{
    return graph_apply(graph, OP_MAGNITUDE, node, 0, 0);
}

/* The distance is only as exact as the two positions, and its rate as the velocities. */
static PairProgram compile_sizes(const Compiler *compiler)
{
    Graph *graph = compiler->graph;
    const BodyNodes *body = &compiler->scene->body;
    Node speed = node_add(graph, body->speed, body->peak_speed),
         far = nodes_length(graph, body->position);
    Node reach = FORMULA(graph, "far + distance + dt * speed", far, compiler->distance,
                         compiler->scene->dt, speed);
    NodeList sizes = {arena_copy(graph->arena, compiler->arguments.items, compiler->arguments.count,
                                 sizeof(Node)),
                      compiler->arguments.count};
    scene_sum_sizes(compiler->scene, sizes, compiler->scene->dt);
    for (int index = 0; index < sizes.count; index++) {
        Node argument = compiler->arguments.items[index], own = sizes.items[index],
             size = size_of(graph, argument);
        Node by_distance = size_of(graph, derivative_by(graph, argument, compiler->distance));
        Node by_rate = size_of(graph, derivative_by(graph, argument, compiler->rate));
        sizes.items[index] = FORMULA(graph, "own + size + by_distance * reach + by_rate * speed",
                                     own, size, by_distance, reach, by_rate, speed);
    }
    return compile(compiler, sizes.items[0], (NodeList){sizes.items + 1, sizes.count - 1});
}

static PairProgram compile_bounds(const Compiler *compiler, Node tension)
{
    Graph *graph = compiler->graph;
    NodeList roots = list_roots(compiler, tension, compiler->margins);
    bool *can_hide = ARENA_NEW(graph->arena, bool, roots.count), any = false;
    bounds_find_wild(graph, roots, TRAITS_OF_MOTION, can_hide);
    for (int root = 0; root < roots.count; root++)
        any |= can_hide[root];
    return any ? renumber(graph->arena, bounds_compile(graph, roots, TRAITS_OF_MOTION))
               : (PairProgram){0};
}

/* A law that is a quotient needs no second division. */
static Node over_distance(const Compiler *compiler, Node tension)
{
    Graph *graph = compiler->graph;
    GraphNode source = graph->nodes[tension];
    if (source.operation == OP_NEGATE && graph->nodes[source.operands[0]].operation == OP_DIVIDE) {
        source = graph->nodes[source.operands[0]];
        source.operands[0] = node_negate(graph, source.operands[0]);
    }
    if (source.operation != OP_DIVIDE)
        return node_divide(graph, tension, compiler->distance);
    return node_divide(graph, source.operands[0],
                       node_multiply(graph, source.operands[1], compiler->distance));
}

/* Gravitation and Coulomb's law are worth a loop of their own. */
static PairProgram compile_strength(const Compiler *compiler, Node pull)
{
    Graph *graph = compiler->graph;
    GraphNode source = graph->nodes[pull];
    Node cube = node_multiply(graph, node_power(graph, compiler->distance, 2), compiler->distance);
    if (source.operation != OP_DIVIDE || source.operands[1] != cube || compiler->margins.count)
        return (PairProgram){0};
    PairProgram strength = compile(compiler, source.operands[0], (NodeList){0});
    for (int index = 0; index < strength.program->input_count; index++)
        if (strength.inputs[index] & INPUT_OF_PAIR)
            return (PairProgram){0};
    return strength;
}

WorldPairing pairing_compile(const Scene *scene, const Force *force, int root)
{
    Graph *graph = scene->graph;
    const Pairing *law = force->pairing;
    Compiler compiler = {scene, graph, pair_input(graph, PAIR_DISTANCE),
                         .rate = pair_input(graph, PAIR_DISTANCE_RATE)};
    WorldPairing compiled = {force, .root = root};
    Node acts =
        law->cutoff == NODE_ABSENT ? NODE_ONE : node_less(graph, compiler.distance, law->cutoff);
    Node potential =
        law->potential == NODE_ABSENT ? NODE_ZERO : node_when(graph, acts, law->potential);
    Node tension = law->tension;
    compiled.programs[PAIR_ENERGY] =
        compile(&compiler, node_when(graph, acts, tension), (NodeList){&potential, 1});
    if (scene->is_continuous) {
        acts = hold(&compiler, acts, force->selects);
        tension = hold(&compiler, tension, node_when(graph, force->selects, acts));
    }
    compiled.margin_count = compiler.margins.count;
    Node total = node_when(graph, acts, over_distance(&compiler, tension));
    compiled.programs[PAIR_PULL] = compile(&compiler, total, compiler.margins);
    compiled.programs[PAIR_STRENGTH] = compile_strength(&compiler, total);
    tension = node_when(graph, acts, tension);
    compiled.reads_only_places = !scene->is_continuous;
    PairProgram pull = compiled.programs[PAIR_PULL];
    for (int index = 0; index < pull.program->input_count; index++) {
        int input = pull.inputs[index] & ~INPUT_OF_OTHER;
        compiled.reads_only_places &=
            input & INPUT_OF_PAIR || (input >= FIELD_MASS && input < FIXED_FIELD_COUNT);
    }
    if (!scene->is_continuous)
        return compiled;
    Node slopes[] = {derivative_by(graph, tension, compiler.distance),
                     derivative_by(graph, tension, compiler.rate)};
    compiled.programs[PAIR_SLOPES] = compile(&compiler, tension, (NodeList){slopes, 2});
    compiled.programs[PAIR_BOUNDS] = compile_bounds(&compiler, tension);
    if (compiled.margin_count)
        compiled.programs[PAIR_SIZES] = compile_sizes(&compiler);
    return compiled;
}
