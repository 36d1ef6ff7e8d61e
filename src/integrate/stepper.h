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
    double tolerance;
    bool is_stale; /* The lanes have changed since the tile was last prepared and evaluated. */
    Vec3s position, velocity, acceleration; /* At the start of the step. */
    Vec3s stages[SPARE_STAGES];

    /* The verdict on each lane's step. */
    double *error; /* As a share of the error allowed. */
    LaneFlag *near_active, *near_passive;
    LaneFlag *deferred; /* The lane must finish the step alone. */
    double **margin_samples[3];
} Stepper;

Stepper *stepper_create(Arena *arena, const World *world, int capacity, double tolerance);

/* Brings a stale tile's evaluation up to date. */
void stepper_refresh(Stepper *stepper, double time);

/* Makes the tile's state the start of a step. Its columns are then free to take the stages. */
void stepper_begin(Stepper *stepper);

/* Evaluates the tile's state, and puts the acceleration in `stage`. */
void stepper_evaluate(Stepper *stepper, double time, Vec3s stage);

/* Evaluates the state at the end of a step. It serves as the start of the next, too. */
void stepper_finish(Stepper *stepper, double time);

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

/* Arithmetic on subnormal numbers can be a hundred times slower, and drag leads straight to them.
 * Stopping well short keeps squares and products normal too. */
LANE_INLINE double stepper_flush(double speed)
{
    return fabs(speed) < 1e-100 ? 0 : speed;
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
