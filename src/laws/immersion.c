#include "laws/immersion.h"

#include "base/vec3.h"
#include "formula/parser.h"

/* The share of a sphere of radius r that is behind a face, when its centre is at depth d. A cap
 * of height h = r + d has volume pi h^2 (3r - h) / 3. */
static Node share_behind(Graph *graph, const Face *face, NodeVector position, Node r)
{
    Node d = node_negate(graph, plane_gap(graph, face->plane, position));
    return FORMULA(graph, "is_open ? 1 : d <= -r ? 0 : d >= r ? 1 : (1 + d/r)^2 * (2 - d/r) / 4",
                   face->is_open, d, r);
}

/* Two spheres, d apart, have a lens in common. */
static Node share_in_sphere(Graph *graph, const Region *region, NodeVector position, Node r)
{
    Node d = nodes_length(graph, nodes_subtract(graph, position, region->center));
    Node R = region->radius;
    return FORMULA(graph,
                   "d >= R + r ? 0 : d <= abs(R - r) ? min(1, R / r)^3 :"
                   "(R + r - d)^2 * (d^2 + 2 * d * (R + r) - 3 * (R - r)^2) / (16 * d * r^2 * r)",
                   d, R, r);
}

/* Exact at a face and in a slab. At an edge of a box, the shares of the axes are multiplied. */
static Node share_of_sphere(Graph *graph, const Region *region, NodeVector position, Node radius)
{
    if (region->shape == SHAPE_SPHERE)
        return share_in_sphere(graph, region, position, radius);
    if (region->face_count == 1)
        return share_behind(graph, region->faces, position, radius);
    Node share = NODE_ONE;
    for (int index = 0; index < region->face_count; index += 2) {
        Node low = share_behind(graph, &region->faces[index], position, radius);
        Node high = share_behind(graph, &region->faces[index + 1], position, radius);
        share = FORMULA(graph, "share * (low - (1 - high))", share, low, high);
    }
    return share;
}

/* With no volume the radius is NaN, which keeps the guards above from ever flipping. */
static Node radius_of(Graph *graph, Node volume)
{
    return FORMULA(graph, "volume > 0 ? (0.75 / pi * volume)^(1/3) : 0/0", volume);
}

Node immersion_share(Graph *graph, const Region *region, NodeVector position, Node volume)
{
    Node share = share_of_sphere(graph, region, position, radius_of(graph, volume));
    Node weight = region_weight(graph, region, position);
    return FORMULA(graph, "volume > 0 ? (falloff ? weight * share : share) : weight", volume,
                   region->falloff, weight, share);
}

/* The least p . direction of any point p of the region. */
static Node least_reach(Graph *graph, const Region *region, NodeVector direction)
{
    if (region->shape == SHAPE_SPHERE)
        return node_subtract(graph, nodes_dot(graph, region->center, direction), region->radius);
    if (region->shape == SHAPE_HALF_SPACE) {
        const Plane *plane = &region->faces[0].plane;
        Node cosine = nodes_dot(graph, plane->normal, direction);
        return FORMULA(graph, "cosine < 1e-14 - 1 ? -offset : -1/0", cosine, plane->offset);
    }
    Node reach = NODE_ZERO;
    FOR_AXES (axis) {
        Node low = node_negate(graph, region->faces[2 * axis].plane.offset);
        Node high = region->faces[2 * axis + 1].plane.offset, part = direction.axes[axis];
        reach = FORMULA(graph, "reach + min(low * part, high * part)", reach, low, high, part);
    }
    return reach;
}

static Node has_face_that_parts(Graph *graph, const Region *region, const Region *other)
{
    Node parts = NODE_ZERO;
    for (const Face *face = region->faces; face < region->faces + region->face_count; face++) {
        Node reach = least_reach(graph, other, face->plane.normal);
        parts = FORMULA(graph, "parts || reach >= offset", parts, reach, face->plane.offset);
    }
    return parts;
}

static Node are_apart(Graph *graph, const Region *a, const Region *b)
{
    if (a->shape == SHAPE_SPHERE && b->shape == SHAPE_SPHERE) {
        Node distance = nodes_length(graph, nodes_subtract(graph, a->center, b->center));
        return node_not(graph, node_less(graph, distance, node_add(graph, a->radius, b->radius)));
    }
    Node parted_by_a = has_face_that_parts(graph, a, b);
    return node_or(graph, parted_by_a, has_face_that_parts(graph, b, a));
}

/* `region`, with each face moved in to any face of `other` that looks the same way and is nearer.
 * A half-space is first made a slab, open at the back. */
static Region clip(Graph *graph, Region region, const Region *other)
{
    if (region.face_count == 1) {
        NodeVector back = nodes_scale(graph, region.faces->plane.normal, graph_constant(graph, -1));
        region.faces[region.face_count++] = (Face){{.normal = back}, .is_open = NODE_ONE};
    }
    for (Face *face = region.faces; face < region.faces + region.face_count; face++) {
        for (const Face *cut = other->faces; cut < other->faces + other->face_count; cut++) {
            Node cosine = nodes_dot(graph, face->plane.normal, cut->plane.normal);
            Node level = cut->plane.offset, cuts = node_not(graph, cut->is_open);
            Node moves = FORMULA(graph, "cuts && cosine > 1 - 1e-14 && (is_open || level < offset)",
                                 cuts, cosine, face->is_open, level, face->plane.offset);
            face->plane.offset = node_select(graph, moves, level, face->plane.offset);
            face->is_open = node_select(graph, moves, NODE_ZERO, face->is_open);
        }
    }
    return region;
}

typedef struct {
    double low, high;
} Extent;

static double constant_or(const Graph *graph, Node node, double otherwise)
{
    return graph_is_constant(graph, node) ? graph_value(graph, node) : otherwise;
}

/* Bounds on a region along an axis. They are infinite where a study varies them. */
static Extent extent_of(const Graph *graph, const Region *region, int axis)
{
    if (region->shape == SHAPE_HALF_SPACE)
        return (Extent){-INFINITY, INFINITY};
    if (region->shape == SHAPE_BOX)
        return (Extent){-constant_or(graph, region->faces[2 * axis].plane.offset, INFINITY),
                        constant_or(graph, region->faces[2 * axis + 1].plane.offset, INFINITY)};
    if (!graph_is_constant(graph, region->center.axes[axis]))
        return (Extent){-INFINITY, INFINITY};
    double center = graph_value(graph, region->center.axes[axis]);
    double reach = constant_or(graph, region->radius, INFINITY);
    reach += 1e-12 * (fabs(center) + reach); /* Far more than are_apart() can round by. */
    return (Extent){center - reach, center + reach};
}

/* It implies are_apart(), but makes no nodes, which for every pair of many regions would be most of
 * the graph. */
static bool are_plainly_apart(const Graph *graph, const Region *a, const Region *b)
{
    FOR_AXES (axis) {
        Extent first = extent_of(graph, a, axis), second = extent_of(graph, b, axis);
        if (first.high <= second.low || second.high <= first.low)
            return true;
    }
    return false;
}

Node immersion_overlap(Graph *graph, const Region *a, const Region *b, Node share_of_b,
                       NodeVector position, Node volume)
{
    if (are_plainly_apart(graph, a, b))
        return NODE_ZERO;
    Node overlap = share_of_b;
    if (a->shape != SHAPE_SPHERE && b->shape != SHAPE_SPHERE) {
        Region both = b->shape == SHAPE_BOX ? clip(graph, *b, a) : clip(graph, *a, b);
        Node common = share_of_sphere(graph, &both, position, radius_of(graph, volume));
        /* The two are often equal but for rounding, so the switch is set a little off that. */
        overlap = FORMULA(graph, "volume > 0 && common < overlap - 1e-13 ? common : overlap",
                          volume, common, overlap);
    }
    return node_select(graph, are_apart(graph, a, b), NODE_ZERO, overlap);
}
