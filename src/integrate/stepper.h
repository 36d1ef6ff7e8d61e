/* A tile in motion: the state at the start of a step, and room for a method's stages. */
#pragma once

#include "dynamics/tile.h"

/* `length` is exact; end - start would carry the rounding of both. */
typedef struct {
    double start, end, length;
} Interval;

enum { SPARE_STAGES = 5 };

typedef struct {
    Tile *tile;
    bool is_stale; /* The lanes have changed since the tile was last prepared and evaluated. */
    /* Steps overwrite their start where they can, and do not look whether the state is finite. See
     * Coast. */
    bool is_coasting;
    Vec3s position, velocity, acceleration; /* At the start of the step. */
    Vec3s stages[SPARE_STAGES];
} Stepper;

Stepper *stepper_create(Arena *arena, const World *world, Resolution resolution, int capacity);

/* The functions that evaluate take the time from the tile's column. */

/* Brings a stale tile's evaluation up to date. */
void stepper_refresh(Stepper *stepper);

/* Makes the tile's state the start of a step. Its columns are then free to take the stages. Called
 * again, it takes the step back. */
void stepper_swap(Stepper *stepper);

/* Evaluates the tile's state, and puts the acceleration in `stage`. */
void stepper_evaluate(Stepper *stepper, Vec3s stage);

/* Evaluates the state at the end of a step. It serves as the start of the next, too. */
void stepper_finish(Stepper *stepper);

/* Whether every lane has a finite position and velocity. */
bool stepper_is_finite(const Stepper *stepper);

/* What a method's kernel needs, copied so that the compiler knows that no store changes it. */
typedef struct {
    int count;
    Vec3s position, velocity, acceleration; /* At the start. */
    Vec3s new_position, new_velocity;
} StepColumns;

LANE_INLINE StepColumns stepper_columns(const Stepper *stepper)
{
    const Tile *tile = stepper->tile;
    return (StepColumns){tile->count,
                         stepper->position,
                         stepper->velocity,
                         stepper->acceleration,
                         tile_vectors(tile, FIELD_POSITION),
                         tile_vectors(tile, FIELD_VELOCITY)};
}

LANE_INLINE double stepper_flush(double speed)
{
    return fabs(speed) < LEAST_SPEED ? 0 : speed;
}

LANE_INLINE Vec3 stepper_flush_velocity(Vec3 velocity)
{
    return (Vec3){stepper_flush(velocity.x), stepper_flush(velocity.y), stepper_flush(velocity.z)};
}

/* Stores the state at the end of a step. Returns whether it is not finite. */
LANE_INLINE LaneFlag stepper_store(const StepColumns *columns, int64_t lane, Vec3 position,
                                   Vec3 velocity)
{
    vec3_store(columns->new_position, lane, position);
    vec3_store(columns->new_velocity, lane, stepper_flush_velocity(velocity));
    return !vec3_is_finite(vec3_add(position, velocity));
}
