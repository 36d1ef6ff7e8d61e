#include "laws/path.h"

#include "base/vec3.h"
#include "formula/derivative.h"
#include "formula/parser.h"
#include "laws/relief.h"

#include <stdlib.h>

static Node path_input(const Scene *scene, int part)
{
    return graph_input(scene->graph, scene->path_field + part, TRAIT_BODY);
}

void path_add_fields(Scene *scene)
{
    scene->path_field = scene_add_fields(scene, PATH_FIELD_COUNT);
    scene->is_scripted = path_input(scene, PATH_IS_SCRIPTED);
}

/* The same formulas, with `time` for t, the previous row's position for the body's, and its
 * starting velocity for its present one. */
static NodeVector at_time(const Scene *scene, NodeVector vector, Node time)
{
    Node originals[7] = {scene->body.t}, replacements[7] = {time};
    FOR_AXES (axis) {
        originals[1 + axis] = scene->body.position.axes[axis];
        replacements[1 + axis] = path_input(scene, PATH_PREVIOUS + axis);
        originals[4 + axis] = scene->body.velocity.axes[axis];
        replacements[4 + axis] = path_input(scene, PATH_LAUNCH + axis);
    }
    graph_substitute(scene->graph, (NodeList){vector.axes, 3}, (NodeList){originals, 7},
                     replacements);
    return vector;
}

/* A path that reads its own position is defined only on rows. It goes straight between them. */
static void join_rows(const Scene *scene, NodeVector row, Path *path)
{
    Graph *graph = scene->graph;
    Node row_time = path_input(scene, PATH_ROW_TIME);
    FOR_AXES (axis) {
        Node target = row.axes[axis], previous = path_input(scene, PATH_PREVIOUS + axis);
        Node launch = path_input(scene, PATH_LAUNCH + axis);
        Node velocity = FORMULA(graph, "row_time ? (target - previous) / dt : launch", row_time,
                                target, previous, scene->dt, launch);
        path->velocity.axes[axis] = velocity;
        path->position.axes[axis] = FORMULA(graph, "target - velocity * (row_time - t)", target,
                                            velocity, row_time, scene->body.t);
    }
}

static NodeVector at_point(const Scene *scene, NodeVector vector, NodeVector point)
{
    NodeVector position = scene->body.position;
    graph_substitute(scene->graph, (NodeList){vector.axes, 3}, (NodeList){position.axes, 3},
                     point.axes);
    return vector;
}

/* The point of the ground above or below one that has this gap. */
static NodeVector put_on_ground(const Scene *scene, NodeVector point, Node gap)
{
    Graph *graph = scene->graph;
    if (!scene->earth)
        return nodes_add_scaled(graph, point, scene->surfaces.items[GROUND].normal,
                                node_negate(graph, gap));
    /* The vertical leans away from z, so a height that reads x or y takes a second move. */
    NodeVector up = at_point(scene, scene->local_up, point);
    point = nodes_add_scaled(graph, point, up, node_negate(graph, gap));
    return nodes_add_scaled(graph, point, up, node_negate(graph, relief_room_at(scene, point)));
}

const Path *path_create(const Scene *scene, NodeVector offset)
{
    Graph *graph = scene->graph;
    Path *path = ARENA_NEW(graph->arena, Path, 1);
    Node t = scene->body.t;
    NodeVector origin = body_vector(graph, scene->path_field + PATH_ORIGIN, TRAIT_BODY);
    NodeVector launch = body_vector(graph, scene->path_field + PATH_LAUNCH, TRAIT_BODY);
    NodeVector point = nodes_add_scaled(graph, origin, offset, NODE_ONE);
    point = nodes_add_scaled(graph, point, launch, t);
    NodeVector gravity = scene->earth ? at_point(scene, scene->gravity, origin) : scene->gravity;
    point = nodes_add_scaled(graph, point, gravity, FORMULA(graph, "t^2 / 2", t));
    bool feeds_back = nodes_read(graph, point, TRAIT_POSITION | TRAIT_VELOCITY);
    if (feeds_back)
        point = at_time(scene, point, path_input(scene, PATH_ROW_TIME));

    path->margin = NODE_ONE;
    NodeVector placed = point;
    if (scene->has_ground) {
        const Surface *ground = &scene->surfaces.items[GROUND];
        Node gap = scene->relief ? relief_room_at(scene, point) : surface_gap(graph, ground, point);
        Node clamped = path_input(scene, PATH_CLAMPED);
        NodeVector lowered = put_on_ground(scene, point, gap);
        /* The velocity changes only once the landing is told, but the body is never behind. */
        placed = nodes_select(graph, node_less(graph, gap, NODE_ZERO), lowered, point);
        point = nodes_select(graph, clamped, lowered, point);
        if (!feeds_back)
            path->margin = FORMULA(graph, "clamped ? -gap : gap", clamped, gap);
    }
    if (feeds_back) {
        path->goes_by_rows = true;
        join_rows(scene, placed, path);
        return path;
    }
    const Node rates[] = {[FIELD_TIME] = NODE_ONE};
    path->position = placed;
    derivative_take(graph, point.axes, 3, rates, 1, path->velocity.axes);
    derivative_take(graph, path->velocity.axes, 3, rates, 1, path->acceleration.axes);
    /* A condition may read the velocity, which can do all that the user's formula can. */
    NodeList reach = graph_reach(graph, path->velocity.axes, 3);
    FOR_EACH (node, reach)
        graph_mark_wild(graph, *node);
    free(reach.items);
    return path;
}

const Path *path_of_fixed_body(const Scene *scene)
{
    Path path = {body_vector(scene->graph, scene->path_field + PATH_ORIGIN, TRAIT_BODY),
                 .margin = NODE_ONE};
    return arena_copy(scene->graph->arena, &path, 1, sizeof path);
}

void path_start(const Scene *scene, double *record)
{
    double *fields = record + scene->path_field;
    fields[PATH_IS_SCRIPTED] = 1;
    FOR_AXES (axis) {
        fields[PATH_ORIGIN + axis] = fields[PATH_PREVIOUS + axis] = record[FIELD_POSITION + axis];
        fields[PATH_LAUNCH + axis] = record[FIELD_VELOCITY + axis];
    }
}
