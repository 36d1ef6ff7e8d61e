#include "laws/scene.h"

#include "base/number.h"
#include "base/vec3.h"
#include "formula/derivative.h"

#include <stdlib.h>

int scene_add_fields(Scene *scene, int count)
{
    scene->field_count += count;
    return scene->field_count - count;
}

void scene_watch(Scene *scene, Watch watch)
{
    if (watch.fall == EVENT_BREACH && !scene->breach_field)
        scene->breach_field = scene_add_fields(scene, 1);
    watch.field = watch.fall == EVENT_BREACH ? scene->breach_field : scene_add_fields(scene, 1);
    if (!watch.audience.groups)
        watch.audience = AUDIENCE_OF_ALL;
    LIST_PUSH(scene->graph->arena, scene->watches, watch);
}

bool scene_require(Scene *scene, Requirement requirement, Error *error)
{
    Graph *graph = scene->graph;
    if (requirement.holds == NODE_ONE)
        return true;
    if (graph_is_constant(graph, requirement.holds))
        return scene_describe_breach(scene, &requirement, NULL, error);
    LIST_PUSH(graph->arena, scene->requirements, requirement);
    return true;
}

bool requirement_refuse(const Requirement *requirement, double value, Error *error)
{
    ErrorKind kind = requirement->is_of_the_run ? ERROR_SIMULATION : ERROR_INPUT;
    if (requirement->value == NODE_ABSENT)
        error_set(error, kind, "%s", requirement->demand);
    else if (isnan(value))
        error_set(error, kind, "%s, but its formula has no value", requirement->demand);
    else
        error_set(error, kind, "%s, but it is %s", requirement->demand, number_text(value).text);
    return false;
}

bool scene_describe_breach(const Scene *scene, const Requirement *requirement, const double *record,
                           Error *error)
{
    Node node = requirement->value;
    bool is_known = node != NODE_ABSENT && (record || graph_is_constant(scene->graph, node));
    return requirement_refuse(requirement, is_known ? scene_evaluate(scene, node, record) : NAN,
                              error);
}

static bool reads_only_fields(const Scene *scene, Node node)
{
    const Graph *graph = scene->graph;
    NodeList reach = graph_reach(graph, &node, 1);
    bool is_known = !graph_reads(graph, node, TRAIT_PAIR);
    FOR_EACH (part, reach)
        is_known &=
            graph->nodes[*part].input >= 0 && graph->nodes[*part].input < scene->field_count;
    free(reach.items);
    return is_known;
}

void scene_explain_fences(const Scene *scene, Node node, const double *record, Error *error)
{
    NodeList reach = graph_reach(scene->graph, &node, 1);
    const Requirement *broken = NULL, *suspect = NULL;
    FOR_EACH (fence, scene->fences) {
        if (broken || graph_place_in(reach, fence->read) < 0)
            continue;
        if (!reads_only_fields(scene, fence->requirement.holds))
            suspect = &fence->requirement;
        else if (scene_evaluate(scene, fence->requirement.holds, record) == 0)
            broken = &fence->requirement;
    }
    free(reach.items);
    Error cause = *error;
    if (broken)
        scene_describe_breach(scene, broken, record, error);
    else if (suspect)
        error_set(error, cause.kind, "%s; %s", cause.message, suspect->demand);
}

double scene_evaluate(const Scene *scene, Node node, const double *record)
{
    if (graph_is_constant(scene->graph, node))
        return graph_value(scene->graph, node);
    Arena arena = {0};
    double value;
    program_evaluate(program_compile(&arena, scene->graph, &node, 1, 0), record, &value);
    arena_free(&arena);
    return value;
}

void scene_sum_sizes(const Scene *scene, NodeList nodes, Node span)
{
    Graph *graph = scene->graph;
    const BodyNodes *body = &scene->body;
    Node sizes[FIELD_MASS] = {node_add(graph, body->t, span)};
    FOR_AXES (axis) {
        Node size = graph_apply(graph, OP_MAGNITUDE, body->position.axes[axis], 0, 0);
        if (scene->relief && span) /* A move onto a slope mixes the coordinates. */
            size = nodes_length(graph, body->position);
        sizes[FIELD_POSITION + axis] =
            node_add(graph, size, node_multiply(graph, span, body->speed));
        sizes[FIELD_VELOCITY + axis] =
            span ? graph_apply(graph, OP_LARGER, body->speed, body->peak_speed, 0) : body->speed;
    }
    derivative_sum_sizes(graph, nodes.items, nodes.count, sizes, FIELD_MASS, nodes.items);
}
