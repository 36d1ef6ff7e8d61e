#include "laws/region.h"

#include "base/vec3.h"
#include "formula/parser.h"

void region_set_box(Graph *graph, Region *region, NodeVector low, NodeVector high)
{
    FOR_AXES (axis) {
        Plane *below = &region->faces[region->face_count++].plane;
        Plane *above = &region->faces[region->face_count++].plane;
        below->normal.axes[axis] = graph_constant(graph, -1);
        below->offset = node_negate(graph, low.axes[axis]);
        above->normal.axes[axis] = NODE_ONE;
        above->offset = high.axes[axis];
    }
}

void region_meet_surface(Graph *graph, Region *region, Plane surface)
{
    for (Face *face = region->faces; face < region->faces + region->face_count; face++) {
        NodeVector sum = nodes_add_scaled(graph, face->plane.normal, surface.normal, NODE_ONE);
        Node tilt = nodes_length(graph, sum), level = surface.offset;
        Node size = node_add(graph, surface.size, face->plane.size);
        face->is_open =
            FORMULA(graph, "is_open || tilt < 1e-12 && abs(offset + level) <= 1e-12 * size",
                    face->is_open, tilt, face->plane.offset, level, size);
    }
}

static Node distance_from_center(Graph *graph, const Region *region, NodeVector point)
{
    return nodes_length(graph, nodes_subtract(graph, point, region->center));
}

Node region_contains(Graph *graph, const Region *region, NodeVector point)
{
    if (region->shape == SHAPE_SPHERE)
        return node_less(graph, distance_from_center(graph, region, point), region->radius);
    Node inside = NODE_ONE;
    for (const Face *face = region->faces; face < region->faces + region->face_count; face++) {
        Node behind = node_less(graph, plane_gap(graph, face->plane, point), NODE_ZERO);
        inside = node_when(graph, inside, node_or(graph, face->is_open, behind));
    }
    return inside;
}

/* The distance to the nearest face, but no more than the falloff. */
static Node fading_depth(Graph *graph, const Region *region, NodeVector point)
{
    Node depth = region->falloff;
    if (region->shape == SHAPE_SPHERE) {
        Node distance = distance_from_center(graph, region, point);
        return node_min(graph, depth, node_subtract(graph, region->radius, distance));
    }
    for (const Face *face = region->faces; face < region->faces + region->face_count; face++) {
        Node gap = plane_gap(graph, face->plane, point);
        depth = FORMULA(graph, "is_open ? depth : min(depth, -gap)", face->is_open, depth, gap);
    }
    return depth;
}

Node region_weight(Graph *graph, const Region *region, NodeVector point)
{
    Node inside = region_contains(graph, region, point);
    if (region->falloff == NODE_ZERO)
        return inside;
    Node s = node_divide(graph, fading_depth(graph, region, point), region->falloff);
    return FORMULA(graph, "inside && falloff ? s * s * (3 - 2 * s) : inside", inside,
                   region->falloff, s);
}
