/* Which bodies are spheres to the surfaces. */
#include "scenario/sections.h"

void read_solids(Reader *reader)
{
    Scene *scene = reader->scene;
    bool has_solid = false;
    FOR_EACH (group, reader->model->groups)
        has_solid |= group->is_solid;
    if (!has_solid)
        return;
    scene->solidity_field = scene_add_fields(scene, 1);
    Node solidity = graph_input(reader->graph, scene->solidity_field, TRAIT_BODY);
    scene->solid_radius = node_when(reader->graph, solidity, scene->body.radius);
}
