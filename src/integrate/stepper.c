#include "integrate/stepper.h"

#include "dynamics/coupling.h"
#include "dynamics/dynamics.h"

Stepper *stepper_create(Arena *arena, const World *world, Resolution resolution, int capacity)
{
    Stepper *stepper = ARENA_NEW(arena, Stepper, 1);
    Tile *tile = stepper->tile = tile_create(arena, world, world->held, resolution, capacity);
    stepper->position = tile_new_vectors(tile);
    stepper->velocity = tile_new_vectors(tile);
    stepper->acceleration = tile_new_vectors(tile);
    for (int stage = 0; stage < SPARE_STAGES; stage++)
        stepper->stages[stage] = tile_new_vectors(tile);
    return stepper;
}

void stepper_refresh(Stepper *stepper)
{
    Tile *tile = stepper->tile;
    if (!stepper->is_stale)
        return;
    stepper->is_stale = false;
    dynamics_prepare(tile);
    if (tile->has_grounded)
        tile_clear_vectors(tile, tile->direction);
    coupling_hold(tile);
    dynamics_evaluate(tile);
}

static void swap_columns(Vec3s *kept, double **columns)
{
    Vec3s spare = *kept;
    *kept = (Vec3s){columns[0], columns[1], columns[2]};
    columns[0] = spare.x;
    columns[1] = spare.y;
    columns[2] = spare.z;
}

void stepper_swap(Stepper *stepper)
{
    Tile *tile = stepper->tile;
    swap_columns(&stepper->position, tile->columns + FIELD_POSITION);
    swap_columns(&stepper->velocity, tile->columns + FIELD_VELOCITY);
    Vec3s spare = stepper->acceleration;
    stepper->acceleration = tile->acceleration;
    tile->acceleration = spare;
}

void stepper_evaluate(Stepper *stepper, Vec3s stage)
{
    Tile *tile = stepper->tile;
    Vec3s own = tile->acceleration;
    tile->acceleration = stage;
    dynamics_evaluate(tile);
    tile->acceleration = own;
}

void stepper_finish(Stepper *stepper)
{
    dynamics_project(stepper->tile);
    dynamics_project_heaps(stepper->tile);
    dynamics_evaluate(stepper->tile);
}

VECTORISED static bool stepper_find_failure(const Stepper *stepper)
{
    const StepColumns columns = stepper_columns(stepper);
    LaneFlag has_failure = 0;
    FOR_LANES (lane, columns.count)
        has_failure |= !vec3_is_finite(
            vec3_add(vec3_load(columns.new_position, lane), vec3_load(columns.new_velocity, lane)));
    return has_failure;
}

bool stepper_is_finite(const Stepper *stepper)
{
    return !stepper_find_failure(stepper);
}
