/* Which bodies are spheres: to the surfaces, and under `collisions` to one another. */
#include "laws/interaction.h"
#include "scenario/sections.h"
#include "scenario/selection.h"

static void read_collisions(Reader *reader, Value *collisions)
{
    Interactions *interactions = reader->scene->interactions;
    Setting setting = setting_of(reader, &reader->constants);
    value_open(collisions);
    Value bodies = value_key(collisions, "bodies");
    Audience audience = reader->colliders = selection_read(reader, &bodies).audience;
    interactions->has_collisions = true;
    interactions->restitution = read_scalar_key(&setting, collisions, "restitution");
    reader->model->collides =
        program_compile(reader->arena, reader->graph, &audience.selects, 1, 0);
    LIST_PUSH(reader->arena, interactions->bonds,
              (Bond){audience, audience, BOND_OF_LINK, .is_rigid = true});
}

void read_solids(Reader *reader)
{
    Scene *scene = reader->scene;
    Value collisions = value_key(&reader->top, "collisions");
    bool has_solid = collisions.json != NULL;
    if (collisions.json)
        read_collisions(reader, &collisions);
    FOR_EACH (group, reader->model->groups)
        has_solid |= group->is_solid;
    if (!has_solid)
        return;
    scene->solidity_field = scene_add_fields(scene, 1);
    Node solidity = graph_input(reader->graph, scene->solidity_field, TRAIT_BODY);
    scene->solid_radius = node_when(reader->graph, solidity, scene->body.radius);
}
