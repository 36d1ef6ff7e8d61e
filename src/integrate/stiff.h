/* One island on its own, for the stiff method and for a review. Its tile holds several copies of
 * the island, each at a different state. A lone body is an island of one. */
#pragma once

#include "base/skyline.h"
#include "integrate/trial.h"

enum { STIFF_STAGES = 3, STIFF_COPIES = 7 };

/* The derivatives of one body's load by each part of a velocity and of a position. */
typedef struct {
    Vec3 by_velocity[3], by_position[3];
} Derivatives;

typedef struct {
    Point start, end, stages[STIFF_STAGES];
    bool is_scripted;

    Derivatives own;
    double damping;   /* The fastest rate of decay (1/s). */
    double frequency; /* The fastest of oscillation (1/s). */
    double turning;   /* The rate at which friction turns a slow slide (1/s). */
    double noise;     /* The rounding in its acceleration. */
    Vec3 response[3]; /* Scratch: its load by each part of one pair force's sum. */

    Vec3 start_slope, end_slope; /* Of the velocity. */
    double error;
} StiffBody;

typedef struct Stiff {
    Tile *tile;
    double h;
    double peak_speed; /* Of the island. */
    ROOM(StiffBody) bodies;
    /* The Jacobian's blocks off the diagonal: the load of `a` by the state of `b`. */
    ROOM(SkylineEdge) edges;
    ROOM(Derivatives) crosses;
    Skyline newton, filter;
    ROOM(double) values;
} Stiff;

static inline double vec3_part(Vec3 vector, int axis)
{
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

static inline Vec3 vec3_along(int axis, double length)
{
    return (Vec3){axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

/* jacobian.c */

/* Takes the island at the start of its trial, evaluates it there, and differentiates its loads. */
void stiff_linearise(Stiff *stiff, Trial *trial, Span island);

/* Puts a state in one body's lane of one copy. */
void stiff_place(const Stiff *stiff, int copy, int body, const Point *point);

/* Reads that lane's state and acceleration. */
void stiff_read(const Stiff *stiff, int copy, int body, Point *point);

/* heap_jacobian.c */

/* Adds what rods, ropes and spheres pass on of each block to the other bodies of its heap. */
void stiff_constrain(Stiff *stiff);

/* radau.c */

/* Takes a substep of `h` from a linearised start, to the time that each body's `end` has. It leaves
 * the end evaluated in the first copy. */
void radau_take(Stiff *stiff);
