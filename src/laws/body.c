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
    return FORMULA(graph, "volume < 0 ? 4 / 3 * pi * radius^2 * radius : volume", volume, radius);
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
    body.mass = graph_input(graph, FIELD_MASS, TRAIT_BODY);
    body.radius = graph_input(graph, FIELD_RADIUS, TRAIT_BODY);
    Node area = graph_input(graph, FIELD_AREA, TRAIT_BODY);
    body.area = FORMULA(graph, "area < 0 ? pi * radius^2 : area", area, body.radius);
    body.volume = body_volume(graph, graph_input(graph, FIELD_VOLUME, TRAIT_BODY), body.radius);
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
