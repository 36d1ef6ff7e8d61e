#include "laws/relief.h"

#include "base/memory.h"
#include "base/vec3.h"
#include "formula/derivative.h"
#include "formula/parser.h"
#include "laws/earth.h"
#include "laws/easing.h"

#include <stdlib.h>

enum { USUAL_SLOTS = 8, MOST_SLOTS = 32 };

typedef struct {
    Node piece, true_piece, argument, inside[EDGE_COUNT];
} Switch;

typedef LIST(Switch) Switches;

static Node field(const Scene *scene, int number)
{
    return graph_input(scene->graph, number, TRAIT_BODY);
}

static NodeVector partials_of(const Scene *scene, Node node)
{
    NodeVector partials;
    FOR_AXES (axis)
        partials.axes[axis] = derivative_by(scene->graph, node, scene->body.position.axes[axis]);
    return partials;
}

/* On an Earth, a clearance or an F is the altitude plus what this returns. The altitude is long to
 * differentiate, so its own derivatives are taken from their closed forms. */
static Node without_altitude(const Scene *scene, Node room)
{
    if (scene->earth)
        graph_substitute(scene->graph, (NodeList){&room, 1},
                         (NodeList){&(Node){scene->earth->rise}, 1}, &(Node){NODE_ZERO});
    return room;
}

/* Of a clearance or an F. */
static NodeVector gradient_of(const Scene *scene, Node room)
{
    NodeVector rest = partials_of(scene, without_altitude(scene, room));
    return scene->earth ? nodes_add_scaled(scene->graph, rest, scene->local_up, NODE_ONE) : rest;
}

static Node steepness_of(const Scene *scene, Node room)
{
    bool is_level =
        scene->earth && !graph_reads(scene->graph, without_altitude(scene, room), TRAIT_POSITION);
    return is_level ? NODE_ONE : nodes_length(scene->graph, gradient_of(scene, room));
}

/* v . (Hessian F) v */
static Node curve_of(const Scene *scene, Node room)
{
    Graph *graph = scene->graph;
    NodeVector rest = partials_of(scene, without_altitude(scene, room)), still = {0};
    Node curve =
        body_rate_of(graph, &scene->body, nodes_dot(graph, rest, scene->body.velocity), still);
    return scene->earth ? node_add(graph, curve, scene->earth->curve) : curve;
}

static Node room_of(const Scene *scene, Node clearance, Node sunk)
{
    if (scene->solid_radius == NODE_ZERO)
        return clearance;
    Node steepness = steepness_of(scene, clearance);
    return FORMULA(scene->graph,
                   "solid_radius ? clearance - (solid_radius - sunk) * steepness : clearance", sunk,
                   scene->solid_radius, clearance, steepness);
}

static Switch hold_switch(Graph *graph, Node true_piece, Node piece)
{
    GraphNode source = graph->nodes[true_piece];
    Node a = source.operands[0], endless = graph_constant(graph, INFINITY);
    Switch held = {piece, true_piece, .argument = node_subtract(graph, a, source.operands[1])};
    if (source.operation == OP_SIGN) {
        held.inside[EDGE_BELOW] =
            FORMULA(graph, "piece < 0 ? endless : argument", piece, endless, held.argument);
        held.inside[EDGE_ABOVE] =
            FORMULA(graph, "piece > 0 ? endless : -argument", piece, endless, held.argument);
        return held;
    }
    Node start = piece, end = node_add(graph, piece, NODE_ONE);
    if (source.operation == OP_SEGMENT) {
        start = graph_apply_array(graph, OP_LOOKUP, start, source.array);
        end = graph_apply_array(graph, OP_LOOKUP, end, source.array);
    }
    held.inside[EDGE_BELOW] = node_subtract(graph, a, start);
    held.inside[EDGE_ABOVE] = node_subtract(graph, end, a);
    return held;
}

/* The clearance on the first slot's facet. A switch that follows from other pieces needs none of
 * its own. Each switch comes after those that it reads. */
static Node hold_switches(const Scene *scene, Node clearance, Switches *switches)
{
    Graph *graph = scene->graph;
    NodeList reach = graph_reach(graph, &clearance, 1);
    Node *held = memory_allocate(reach.count, sizeof *held);
    for (int place = 0; place < reach.count; place++) {
        Node operands[3];
        graph_map_operands(graph, reach, held, reach.items[place], operands);
        Node node = graph_rebuild(graph, reach.items[place], operands);
        bool is_negated = graph->nodes[node].operation == OP_NEGATE;
        Node source = is_negated ? graph->nodes[node].operands[0] : node;
        if (operation_is_switch(graph->nodes[source].operation) &&
            graph_reads(graph, source, TRAIT_POSITION)) {
            Node piece = field(scene, scene->field_count + SLOT_PIECES + switches->count);
            LIST_PUSH(graph->arena, *switches, hold_switch(graph, source, piece));
            node = is_negated ? node_negate(graph, piece) : piece;
        }
        held[place] = node;
    }
    clearance = held[reach.count - 1];
    free(held);
    free(reach.items);
    return clearance;
}

/* Like min(), but with no switch to locate. */
static Node least_of(Graph *graph, Node a, Node b)
{
    return node_negate(
        graph, graph_apply(graph, OP_LARGER, node_negate(graph, a), node_negate(graph, b), 0));
}

static Node margin_of(const Scene *scene, const Switch *held, int number)
{
    Graph *graph = scene->graph;
    Node margins[EDGE_COUNT];
    for (int edge = 0; edge < EDGE_COUNT; edge++) {
        int window = relief_window_field(scene->relief, number, edge);
        Node inside = held->inside[edge], low = field(scene, window + WINDOW_LOW);
        Node high = field(scene, window + WINDOW_HIGH), above = node_subtract(graph, inside, low);
        margins[edge] = node_select(
            graph, high, least_of(graph, above, node_subtract(graph, high, inside)), above);
    }
    return node_select(graph, field(scene, scene->relief->first_field + SLOT_IS_USED),
                       least_of(graph, margins[EDGE_BELOW], margins[EDGE_ABOVE]), NODE_ONE);
}

static void push_vector(Arena *arena, NodeList *roots, NodeVector vector)
{
    FOR_AXES (axis)
        LIST_PUSH(arena, *roots, vector.axes[axis]);
}

/* On the surface F = 0, so 0 = F'' = grad F . a + v . (Hessian F) v. The last term, over |grad F|,
 * is the bend. */
static const Program *compile_facet(const Scene *scene, int slot)
{
    Graph *graph = scene->graph;
    const Relief *relief = scene->relief;
    const BodyNodes *body = &scene->body;
    Node room = relief->held_room, used = field(scene, relief->first_field + SLOT_IS_USED);
    NodeVector rise = gradient_of(scene, room);
    Node steepness = steepness_of(scene, room);
    NodeVector normal = steepness == NODE_ONE ? rise : nodes_unit(graph, rise);
    Node along = nodes_dot(graph, normal, body->position);
    Node curve = curve_of(scene, room);
    Node far = graph_constant(graph, SLOT_UNUSED_OFFSET);
    NodeList roots = {0}, first = {0}, own = {0};
    push_vector(graph->arena, &roots, nodes_select(graph, used, normal, scene->up));
    LIST_PUSH(
        graph->arena, roots,
        FORMULA(graph, "used ? along - room / steepness : far", used, along, room, steepness, far));
    LIST_PUSH(graph->arena, roots, node_when(graph, used, node_divide(graph, curve, steepness)));
    for (int part = 0; part < SLOT_PIECES + relief->switch_count; part++) {
        LIST_PUSH(graph->arena, first, field(scene, relief->first_field + part));
        LIST_PUSH(graph->arena, own, field(scene, relief_slot_field(relief, slot) + part));
    }
    graph_substitute(graph, roots, first, own.items);
    for (int number = 0; slot == 0 && number < relief->switch_count; number++)
        LIST_PUSH(graph->arena, roots, relief->margins.items[number]);
    return program_compile(graph->arena, graph, roots.items, roots.count, TRAITS_OF_MOTION);
}

static void compile_surveys(const Scene *scene, Relief *relief, Node clearance, Switches switches)
{
    Graph *graph = scene->graph;
    Arena *arena = graph->arena;
    NodeVector rise = gradient_of(scene, relief->held_room);
    Node size = relief->held_room;
    scene_sum_sizes(scene, (NodeList){&size, 1}, NODE_ZERO);
    NodeList roots = {0}, sizes = {0};
    LIST_PUSH(arena, roots, clearance);
    push_vector(arena, &roots, gradient_of(scene, clearance));
    LIST_PUSH(arena, roots, relief->held_room);
    push_vector(arena, &roots, rise);
    LIST_PUSH(arena, roots, size);
    LIST_PUSH(arena, roots, scene->solid_radius);
    push_vector(arena, &roots, scene->local_up);
    LIST_PUSH(arena, sizes, node_divide(graph, size, nodes_length(graph, rise)));
    FOR_EACH (held, switches) {
        size = easing_size(scene, held->argument);
        LIST_PUSH(arena, roots, held->inside[EDGE_BELOW]);
        LIST_PUSH(arena, roots, held->inside[EDGE_ABOVE]);
        push_vector(arena, &roots, partials_of(scene, held->argument));
        LIST_PUSH(arena, roots, size);
        LIST_PUSH(arena, roots, held->true_piece);
        LIST_PUSH(arena, sizes, size);
    }
    relief->survey = program_compile(arena, graph, roots.items, roots.count, 0);
    relief->sizes = program_compile(arena, graph, sizes.items, sizes.count, 0);
}

/* A point meets two facets at an edge, and four where two edges cross. A sphere may reach over both
 * edges of a facet. The max() of many planes has one facet more than it has switches. */
static int count_slots(const Scene *scene, int switch_count)
{
    if (switch_count < 2)
        return 1 + 2 * switch_count;
    if (switch_count == 2 && scene->solid_radius == NODE_ZERO)
        return 4;
    return switch_count < USUAL_SLOTS ? USUAL_SLOTS
                                      : (int)lesser_whole(switch_count + 1, MOST_SLOTS);
}

void relief_create(Scene *scene, Node clearance)
{
    Arena *arena = scene->graph->arena;
    Relief *relief = ARENA_NEW(arena, Relief, 1);
    Switches switches = {0};
    int sunk_field = scene_add_fields(scene, 1);
    int size_field = scene_add_fields(scene, 1);
    Easings easings;
    Node held = hold_switches(scene, easing_apply(scene, clearance, &easings), &switches);
    *relief = (Relief){.switch_count = switches.count,
                       .slot_count = count_slots(scene, switches.count),
                       .first_field = scene->field_count,
                       .first_neighbour = scene->surfaces.count,
                       .is_sign = ARENA_NEW(arena, bool, switches.count),
                       .first_width_field = easings.first_field,
                       .size_field = size_field,
                       .sunk_field = sunk_field,
                       .room = room_of(scene, clearance, NODE_ZERO),
                       .held_room = room_of(scene, held, field(scene, sunk_field))};
    scene->relief = relief;
    scene_add_fields(scene, relief_window_field(relief, switches.count, 0) - relief->first_field);
    for (int number = 0; number < switches.count; number++) {
        const Switch *own = &switches.items[number];
        relief->is_sign[number] = scene->graph->nodes[own->true_piece].operation == OP_SIGN;
        LIST_PUSH(arena, relief->margins, margin_of(scene, own, number));
    }
    compile_surveys(scene, relief, held, switches);
    if (easings.widths.count)
        relief->widths =
            program_compile(arena, scene->graph, easings.widths.items, easings.widths.count, 0);

    Surface ground = scene->surfaces.items[GROUND];
    ground.is_curved = true;
    ground.plane = (Plane){0};
    ground.normal = scene->up;
    ground.offset = graph_constant(scene->graph, SLOT_UNUSED_OFFSET);
    scene->surfaces.items[GROUND] = ground;
    relief->facets = ARENA_NEW(arena, const Program *, relief->slot_count);
    for (int slot = 0; slot < relief->slot_count; slot++) {
        relief->facets[slot] = compile_facet(scene, slot);
        if (slot)
            LIST_PUSH(arena, scene->surfaces, ground);
    }
}

Node relief_room_at(const Scene *scene, NodeVector point)
{
    Node room = scene->relief->room;
    NodeVector position = scene->body.position;
    graph_substitute(scene->graph, (NodeList){&room, 1}, (NodeList){position.axes, 3}, point.axes);
    return room;
}
