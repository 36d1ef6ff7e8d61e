#include "laws/plane.h"

Plane plane_through(Graph *graph, NodeVector point, NodeVector direction)
{
    NodeVector normal = nodes_unit(graph, direction);
    return (Plane){normal, nodes_dot(graph, point, normal), nodes_length(graph, point)};
}

Node plane_gap(Graph *graph, Plane plane, NodeVector point)
{
    return node_subtract(graph, nodes_dot(graph, point, plane.normal), plane.offset);
}
