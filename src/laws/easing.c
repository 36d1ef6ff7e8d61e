#include "laws/easing.h"

#include "base/memory.h"
#include "base/tolerances.h"
#include "formula/derivative.h"
#include "formula/parser.h"
#include "laws/earth.h"

#include <stdlib.h>

Node easing_size(const Scene *scene, Node node)
{
    Graph *graph = scene->graph;
    Node distance = nodes_length(graph, scene->body.position);
    /* A plain body keeps no peak speed. It gains at least a step's worth of gravity. */
    Node usual = scene->is_continuous
                     ? scene->body.peak_speed
                     : node_multiply(graph, scene->dt, nodes_length(graph, scene->gravity));
    Node speed = graph_apply(graph, OP_LARGER, scene->body.speed, usual, 0);
    Node size = FORMULA(graph, "distance + dt * speed", distance, scene->dt, speed);
    Node sizes[] = {[FIELD_POSITION] = size, size, size};
    derivative_sum_sizes(graph, &node, 1, sizes, COUNT_OF(sizes), &size);
    return size;
}

static Node add_width(Scene *scene, Easings *easings, Node sized, double share)
{
    Graph *graph = scene->graph;
    LIST_PUSH(graph->arena, easings->widths,
              node_multiply(graph, graph_constant(graph, share), easing_size(scene, sized)));
    Node width = graph_input(graph, scene_add_fields(scene, 1), TRAIT_BODY);
    return node_add(graph, width, graph_constant(graph, LEAST_SPEED));
}

/* sqrt(u + w^2) rounds the tip. It is wild, so that no substep passes over it unseen. */
static Node round_tip(Scene *scene, Easings *easings, Node root, Node u)
{
    Graph *graph = scene->graph;
    Node w = add_width(scene, easings, root, TIP_WIDTH);
    Node square = graph_apply(graph, OP_MAGNITUDE, node_multiply(graph, w, w), 0, 0);
    return graph_mark_wild(graph, FORMULA(graph, "sqrt(u + square)", u, square));
}

/* u / sqrt(hypot(u, w)) is steep at 0, but not vertical. It keeps a value a little way below 0, so
 * that a body can turn back from the very lip. */
static Node lean_lip(Scene *scene, Easings *easings, Node u, bool is_wild)
{
    Graph *graph = scene->graph;
    Node w = add_width(scene, easings, u, LIP_WIDTH), widths = graph_constant(graph, LIP_WIDTHS);
    Node root = FORMULA(graph, "sqrt(hypot(u, w))", u, w);
    Node zero_or_nan = FORMULA(graph, "!(1 + sqrt(u + widths * w))", u, widths, w);
    if (is_wild)
        graph_mark_wild(graph, root);
    return FORMULA(graph, "u / root + zero_or_nan", u, root, zero_or_nan);
}

static Node ease(Scene *scene, Node node, Easings *easings)
{
    Graph *graph = scene->graph;
    GraphNode source = graph->nodes[node];
    Node a = source.operands[0], b = source.operands[1];
    if (!graph_reads(graph, node, TRAIT_POSITION) ||
        (scene->earth && node < scene->earth->node_count))
        return node;
    if (source.operation == OP_HYPOT)
        return round_tip(scene, easings, node, FORMULA(graph, "a * a + b * b", a, b));
    if (source.operation != OP_SQRT &&
        !(source.operation == OP_POW && graph_is_constant(graph, b) &&
          graph_value(graph, b) == 0.5))
        return node;
    return graph_is_sum_of_squares(graph, a) ? round_tip(scene, easings, node, a)
                                             : lean_lip(scene, easings, a, source.is_wild);
}

Node easing_apply(Scene *scene, Node node, Easings *easings)
{
    Graph *graph = scene->graph;
    NodeList reach = graph_reach(graph, &node, 1);
    *easings = (Easings){.first_field = scene->field_count};
    Node *eased = memory_allocate(reach.count, sizeof *eased);
    for (int place = 0; place < reach.count; place++) {
        Node operands[3];
        graph_map_operands(graph, reach, eased, reach.items[place], operands);
        node = eased[place] =
            ease(scene, graph_rebuild(graph, reach.items[place], operands), easings);
    }
    free(eased);
    free(reach.items);
    return node;
}
