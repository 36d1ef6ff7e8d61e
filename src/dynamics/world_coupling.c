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

static void add_link_fields(World *world)
{
    const Interactions *interactions = world->scene->interactions;
    Arena *arena = world->scene->graph->arena;
    LIST_PUSH(arena, world->identity_fields, FIELD_ISLAND);
    LIST_PUSH(arena, world->identity_fields, FIELD_GROUP);
    LIST_PUSH(arena, world->identity_fields, FIELD_INDEX);
    FOR_EACH (link, interactions->links) {
        if (link->cut_field)
            LIST_PUSH(arena, world->identity_fields, link->cut_field);
        if (link->tension_field)
            LIST_PUSH(arena, world->coupled_fields, link->tension_field);
        world->reads_tensions |= link->tension_field != 0;
    }
    for (int axis = 0; world->kind.has_heaps && axis < 3; axis++)
        LIST_PUSH(arena, world->coupled_fields, interactions->contact_field + CONTACT_PUSH + axis);
}

void world_add_coupling(World *world)
{
    Arena *arena = world->scene->graph->arena;
    if (world->kind.is_coupled)
        add_link_fields(world);
    FOR_EACH (outcome, world->scene->outcomes)
        for (int part = 0; part < outcome_size(outcome->input); part++)
            LIST_PUSH(arena, world->coupled_fields, outcome->field + part);
    world->reads_outcomes = world->reads_tensions || world->scene->outcomes.count;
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
