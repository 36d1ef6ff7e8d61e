/* A scene, compiled: one program that gives every value which a tile's physics reads. */
#pragma once

#include "formula/guards.h"
#include "laws/scene.h"

/* The program's outputs start with these. */
enum {
    ROOT_GRAVITY,
    ROOT_MASS = ROOT_GRAVITY + 3,
    ROOT_INVERSE_MASS,
    ROOT_INERTIA,    /* The mass, plus that added by fluids. */
    ROOT_MASS_SHARE, /* Mass over inertia. */
    ROOT_FRICTION,
    ROOT_STATIC_FRICTION,
    ROOT_SURFACES,
};

/* Then, for each surface: */
enum { SURFACE_NORMAL, SURFACE_OFFSET = 3, SURFACE_RESTITUTION, SURFACE_ROOT_COUNT };

/* A margin is positive while the regime that a body is in still applies. The first is friction's:
 * the speed left in a slide, or the grip left at rest. One for each surface follows: its reaction
 * if the body rests on it, and otherwise the gap. The guards' come last. */
enum { MARGIN_FRICTION, MARGIN_SURFACES };

typedef struct {
    int first, end;
} Margins;

/* The outputs of the drift program, for each active guard. */
enum {
    DRIFT_DISTANCE, /* The guard's argument. */
    DRIFT_RATE,     /* Its first time derivative. */
    DRIFT_DRIVEN,   /* The lowest derivative that the acceleration drives. */
    DRIFT_COUNT,
};

typedef struct {
    const Scene *scene;
    int field_count;
    int first_rebound_field; /* Without guards: the speed of the last rebound from each surface. */
    const Program *program;
    int *force_roots; /* Each force's weight; its values follow. */
    int *watch_roots;
    Guards guards;
    int guard_roots; /* Each guard's piece, then its margin. */
    int first_guard_margin;
    Margins active, passive; /* Those that can alter the motion, and those that only watch. */
    const Program *drift;
    bool is_guarded, reads_time, reads_position, has_added_mass;
    double stop_speed; /* A slide that slows to this has stopped. */
} World;

/* With `is_guarded`, switches are held still between events; otherwise they follow the state. */
World world_compile(Scene *scene, Node dt, bool is_guarded);

static inline int world_surface_root(int surface, int part)
{
    return ROOT_SURFACES + SURFACE_ROOT_COUNT * surface + part;
}
