/* Which bodies are spheres: to the surfaces, and under `collisions` to one another. */
#include "laws/interaction.h"
#include "scenario/sections.h"
#include "scenario/selection.h"

/* A contact takes no account of a surface that moves as the sphere swells. */
static void refuse_swelling(Reader *reader, const Group *group, const char *role)
{
    if (group->laws.of[MEASURE_RADIUS])
        value_fail(&reader->top,
                   "the body \"%s\" %s, so its radius cannot vary or follow a varying volume; give "
                   "it a constant \"radius\", which an event may set",
                   group->name, role);
}

static void read_collisions(Reader *reader, Value *collisions)
{
    Interactions *interactions = reader->scene->interactions;
    Setting setting = setting_of(reader, &reader->constants);
    value_open(collisions);
    Value bodies = value_key(collisions, "bodies");
    Audience audience = reader->colliders = selection_read(reader, &bodies).audience;
    int count = audience.groups ? audience.group_count : reader->model->groups.count;
    for (int index = 0; index < count; index++)
        refuse_swelling(
            reader, &reader->model->groups.items[audience.groups ? audience.groups[index] : index],
            "takes part in \"collisions\"");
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
    FOR_EACH (group, reader->model->groups) {
        has_solid |= group->is_solid;
        if (group->is_solid)
            refuse_swelling(reader, group, "is \"solid\"");
    }
    if (!has_solid)
        return;
    scene->solidity_field = scene_add_fields(scene, 1);
    Node solidity = graph_input(reader->graph, scene->solidity_field, TRAIT_BODY);
    scene->solid_radius =
        node_when(reader->graph, solidity, body_stored(reader->graph, MEASURE_RADIUS));
}
