#include "integrate/stepper.h"

#include "base/memory.h"
#include "dynamics/contact.h"
#include "dynamics/dynamics.h"

Stepper *stepper_create(Arena *arena, const World *world, int capacity, double tolerance)
{
    Stepper *stepper = ARENA_NEW(arena, Stepper, 1);
    Tile *tile = stepper->tile = tile_create(arena, world, capacity);
    stepper->tolerance = tolerance;
    stepper->position = tile_new_vectors(tile);
    stepper->velocity = tile_new_vectors(tile);
    stepper->acceleration = tile_new_vectors(tile);
    for (int stage = 0; stage < SPARE_STAGES; stage++)
        stepper->stages[stage] = tile_new_vectors(tile);
    stepper->error = tile_new_column(tile);
    stepper->near_active = ARENA_NEW(arena, LaneFlag, capacity);
    stepper->near_passive = ARENA_NEW(arena, LaneFlag, capacity);
    stepper->deferred = ARENA_NEW(arena, LaneFlag, capacity);
    for (int sample = 0; sample < COUNT_OF(stepper->margin_samples); sample++) {
        stepper->margin_samples[sample] = ARENA_NEW(arena, double *, world->passive.end);
        for (int margin = world->active.first; margin < world->passive.end; margin++)
            stepper->margin_samples[sample][margin] = tile_new_column(tile);
    }
    return stepper;
}

void stepper_refresh(Stepper *stepper, double time)
{
    Tile *tile = stepper->tile;
    if (!stepper->is_stale)
        return;
    stepper->is_stale = false;
    dynamics_prepare(tile);
    if (tile->has_grounded)
        tile_clear_vectors(tile, tile->direction);
    stepper_evaluate(stepper, time, tile->acceleration);
}

static void swap_columns(Vec3s *kept, double **columns)
{
    Vec3s spare = *kept;
    *kept = (Vec3s){columns[0], columns[1], columns[2]};
    columns[0] = spare.x;
    columns[1] = spare.y;
    columns[2] = spare.z;
}

void stepper_begin(Stepper *stepper)
{
    Tile *tile = stepper->tile;
    swap_columns(&stepper->position, tile->columns + FIELD_POSITION);
    swap_columns(&stepper->velocity, tile->columns + FIELD_VELOCITY);
    Vec3s spare = stepper->acceleration;
    stepper->acceleration = tile->acceleration;
    tile->acceleration = spare;
}

void stepper_evaluate(Stepper *stepper, double time, Vec3s stage)
{
    Tile *tile = stepper->tile;
    Vec3s own = tile->acceleration;
    tile->acceleration = stage;
    tile_set_time(tile, time);
    dynamics_evaluate(tile);
    tile->acceleration = own;
}

void stepper_finish(Stepper *stepper, double time)
{
    if (tile_is_constrained(stepper->tile))
        contact_project(stepper->tile);
    stepper_evaluate(stepper, time, stepper->tile->acceleration);
}
