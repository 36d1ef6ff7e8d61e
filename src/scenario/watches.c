#include "base/tolerances.h"
#include "scenario/sections.h"

/* Whether anything needs the watch's events. If so, says whether it is passive. */
static bool is_wanted(const Reader *reader, Watch *watch)
{
    bool is_heard = reader->options->logs_events;
    watch->is_passive = true;
    FOR_EACH (trigger, reader->model->triggers) {
        if ((trigger->on == watch->rise || trigger->on == watch->fall) &&
            (trigger->detail == ANY_DETAIL || trigger->detail == watch->detail)) {
            is_heard = true;
            watch->is_passive &= !trigger_alters_motion(trigger);
        }
    }
    return is_heard;
}

/* A rise or a fall that is slower than this may be the integrator's error, or too slow to show in
 * the height within a step. */
static Node slowest_climb(const Scene *scene, Node pull)
{
    Graph *graph = scene->graph;
    Node share = graph_constant(graph, SUBSTEP_SHARE), rounding = graph_constant(graph, ROUNDING);
    if (scene->earth) /* The errors of a whole orbit tilt the vertical, and make it eccentric. */
        share = graph_constant(graph, ORBIT_ERRORS);
    Node height = scene->earth ? nodes_length(graph, scene->body.position)
                               : nodes_dot(graph, scene->body.position, scene->up);
    height = graph_apply(graph, OP_MAGNITUDE, height, 0, 0);
    return FORMULA(graph, "share * tolerance * (peak_speed + pull * dt) + rounding * height / dt",
                   share, scene->tolerance, scene->body.peak_speed, pull, scene->dt, rounding,
                   height);
}

void watches_add(Reader *reader)
{
    Scene *scene = reader->scene;
    Graph *graph = reader->graph;
    /* The nodes are made even if they go unused, so that logging renumbers none of the others. */
    for (int index = 0; index < scene->regions.count; index++) {
        Node inside = region_contains(graph, &scene->regions.items[index], scene->body.position);
        Watch watch = {inside, .rise = EVENT_ENTER, .fall = EVENT_EXIT, .detail = index};
        if (is_wanted(reader, &watch))
            scene_watch(scene, watch);
    }
    Node fall = nodes_dot(graph, scene->body.velocity, scene->gravity);
    Node pull = nodes_length(graph, scene->gravity);
    if (scene->earth) /* Gravity is not quite along the normal, by which the altitude goes. */
        fall = node_multiply(graph, node_negate(graph, pull),
                             nodes_dot(graph, scene->body.velocity, scene->local_up));
    Watch apex = {.fall = EVENT_APEX};
    if (pull == NODE_ZERO || !is_wanted(reader, &apex))
        return;
    /* Level motion on a slope rises and falls by rounding, and a body that has settled in the air
     * by the integrator's error. Neither is an apex, so a rise starts only above both, and a
     * stall ends only below both. */
    Node phase = graph_input(graph, scene->field_count, TRAIT_BODY);
    Node stalled = graph_constant(graph, APEX_STALLED);
    Node noise = slowest_climb(scene, pull);
    apex.value =
        FORMULA(graph,
                "(fall < pull * (phase == stalled ? 2e-15 * speed + noise"
                "                                 : -(2e-15 * speed + (phase ? 0 : noise))))"
                "* max(phase, 1)",
                fall, pull, scene->body.speed, phase, stalled, noise);
    scene_watch(scene, apex);
}
