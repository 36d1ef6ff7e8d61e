/* The programs and the fields that a world needs for its bodies to act on one another. */
#include "base/vec3.h"
#include "dynamics/world.h"

static void hold_inputs(World *world, PairProgram given)
{
    Arena *arena = world->scene->graph->arena;
    for (int index = 0; index < given.program->input_count; index++) {
        int field = given.inputs[index] & INPUT_FIELD;
        world->has_creep |= given.inputs[index] == FIELD_CREEP;
        if (given.inputs[index] & INPUT_HELD && !world_held_field(world, field))
            LIST_PUSH(arena, world->held_copies, (Copy){field, world->field_count++});
    }
}

void world_add_coupling(World *world)
{
    Arena *arena = world->scene->graph->arena;
    FOR_EACH (own, world->forces) {
        if (!own->force->pairing)
            continue;
        WorldPairing pairing = pairing_compile(world->scene, own->force, own->root);
        hold_inputs(world, pairing.programs[PAIR_PULL]);
        LIST_PUSH(arena, world->pairings, pairing);
        FOR_AXES (axis)
            LIST_PUSH(arena, world->coupled_fields, own->force->pairing->sum_field + axis);
    }
    FOR_EACH (sighting, world->kind.sightings) {
        for (int part = 0; part < SIGHTED_POSITION; part++)
            LIST_PUSH(arena, world->coupled_fields, (*sighting)->first_field + part);
        FOR_EACH (copy, (*sighting)->copies)
            LIST_PUSH(arena, world->coupled_fields, copy->input);
    }
    world->is_mutual = ARENA_NEW(arena, bool, world->guards.count);
    for (int guard = 0; world->kind.sightings.count && guard < world->guards.count; guard++)
        world->is_mutual[guard] =
            interaction_reads(world->scene, world->guards.items[guard].source, READS_A_READER);
    world->encounter_field = world->field_count;
    world->field_count += world->pairings.count ? 2 : 0;
}
