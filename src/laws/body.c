#include "laws/body.h"

#include "base/vec3.h"
#include "formula/derivative.h"
#include "formula/parser.h"

NodeVector body_vector(Graph *graph, int first_input, Traits traits)
{
    NodeVector vector;
    FOR_AXES (axis)
        vector.axes[axis] = graph_input(graph, first_input + axis, traits);
    return vector;
}

Node body_volume(Graph *graph, Node volume, Node radius)
{
    Node follows = graph_constant(graph, FOLLOWS_RADIUS);
    return FORMULA(graph, "volume == follows ? 4 / 3 * pi * radius^2 * radius : volume", volume,
                   follows, radius);
}

Node body_stored(Graph *graph, Measure measure)
{
    return graph_input(graph, FIELD_MASS + (int)measure, TRAIT_BODY);
}

void body_measure(Graph *graph, BodyNodes *body, Laws added)
{
    body->mass = node_add(graph, body_stored(graph, MEASURE_MASS), added.of[MEASURE_MASS]);
    body->radius = node_add(graph, body_stored(graph, MEASURE_RADIUS), added.of[MEASURE_RADIUS]);
    Node area = body_stored(graph, MEASURE_AREA), follows = graph_constant(graph, FOLLOWS_RADIUS);
    area = FORMULA(graph, "area == follows ? pi * radius^2 : area", area, follows, body->radius);
    body->area = node_add(graph, area, added.of[MEASURE_AREA]);
    Node volume = body_volume(graph, body_stored(graph, MEASURE_VOLUME), body->radius);
    body->volume = node_add(graph, volume, added.of[MEASURE_VOLUME]);
}

BodyNodes body_nodes(Graph *graph)
{
    BodyNodes body;
    body.t = graph_input(graph, FIELD_TIME, TRAIT_TIME);
    body.position = body_vector(graph, FIELD_POSITION, TRAIT_POSITION);
    body.velocity = body_vector(graph, FIELD_VELOCITY, TRAIT_VELOCITY);
    body.speed = nodes_length(graph, body.velocity);
    /* It changes between substeps, so to a program it is part of the motion. */
    body.peak_speed = graph_input(graph, FIELD_PEAK_SPEED, TRAIT_VELOCITY);
    body.age = node_subtract(graph, body.t, graph_input(graph, FIELD_BIRTH, TRAIT_BODY));
    body.index = graph_input(graph, FIELD_INDEX, TRAIT_BODY);
    body.group = graph_input(graph, FIELD_GROUP, TRAIT_BODY);
    body.mode = graph_input(graph, FIELD_MODE, TRAIT_BODY | TRAIT_MODE);
    body_measure(graph, &body, (Laws){0});
    return body;
}

Node body_rate_of(Graph *graph, const BodyNodes *body, Node node, NodeVector acceleration)
{
    Node rates[FIELD_MASS] = {[FIELD_TIME] = NODE_ONE};
    FOR_AXES (axis) {
        rates[FIELD_POSITION + axis] = body->velocity.axes[axis];
        rates[FIELD_VELOCITY + axis] = acceleration.axes[axis];
    }
    derivative_take(graph, &node, 1, rates, FIELD_MASS, &node);
    return node;
}
