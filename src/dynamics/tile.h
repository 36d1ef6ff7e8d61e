/* Bodies side by side, one column a field, with room for all that the physics works out. */
#pragma once

#include "base/vec3.h"
#include "dynamics/world.h"
#include "formula/machine.h"

/* A tile of this many stays in the first-level cache while it takes its steps. */
enum { TILE_LANES = 160 };

/* The most lanes of a tile that `falls_back`. */
enum { FALLING_BACK_LANES = 8 };

typedef struct {
    const World *world;
    Arena *arena;
    int count, capacity;
    double **columns; /* By field. Integrators swap the position and velocity columns. */
    Machine machine;
    double *record; /* Scratch for one lane. It has room below for OUTCOME_ACCELERATION. */

    /* What dynamics_prepare() finds in the lanes. */
    bool has_grounded, has_walled, has_paths, is_at_rest;
    int most_pins;

    /* A held piece can have no value past its boundary, as in `z > 0 ? sqrt(z) : 0`. With this
     * set, such a lane is evaluated with its switches following the state instead. Forces
     * that have no value behind a surface are taken at that surface. */
    bool falls_back;

    /* Friction opposes the velocity as long as that points this way. See contact.h. */
    Vec3s direction;

    /* What dynamics_evaluate() gives. All forces are per unit of inertia. */
    Vec3s acceleration;
    double **margins;
    double *damping;      /* Of the last force applied. */
    double damping_limit; /* `overshoots` says whether some force has reached it. */
    bool overshoots;
    /* These are set only when tile_is_constrained(). */
    Vec3s load;                         /* The acceleration before friction. */
    Vec3s heading;                      /* The unit vector that friction opposes. */
    double *normal_force, *grip, *hold; /* The ground's, and its limits of friction. */
    double *support;                    /* With walls: the size of all surfaces' summed push. */

    double *path_results, *pin_results, *set_aside;
    int64_t evaluations; /* Counts lanes. */
} Tile;

Tile *tile_create(Arena *arena, const World *world, int capacity);

double *tile_new_column(const Tile *tile);
Vec3s tile_new_vectors(const Tile *tile);

void tile_read(const Tile *tile, int lane, double *record);
void tile_write(Tile *tile, int lane, const double *record);
void tile_copy(const Tile *tile, double *target, const double *source);
void tile_fill(const Tile *tile, double *target, double value);
void tile_clear_vectors(const Tile *tile, Vec3s target);

/* Fills the time column, if the world reads it. */
void tile_set_time(Tile *tile, double time);

static inline Vec3s tile_vectors(const Tile *tile, int field)
{
    return (Vec3s){tile->columns[field], tile->columns[field + 1], tile->columns[field + 2]};
}

static inline double *tile_root(const Tile *tile, int root)
{
    return tile->machine.outputs[root];
}

static inline Vec3s tile_root_vectors(const Tile *tile, int root)
{
    return (Vec3s){tile_root(tile, root), tile_root(tile, root + 1), tile_root(tile, root + 2)};
}

static inline Vec3s tile_normals(const Tile *tile, int surface)
{
    return tile_root_vectors(tile, world_surface_root(surface, SURFACE_NORMAL));
}

/* How far `position` is in front of a surface. */
static inline double tile_gap(const Tile *tile, int lane, int surface, Vec3 position)
{
    return vec3_dot(position, vec3_load(tile_normals(tile, surface), lane)) -
           tile_root(tile, world_surface_root(surface, SURFACE_OFFSET))[lane];
}

static inline bool tile_is_constrained(const Tile *tile)
{
    return tile->has_grounded || tile->has_walled || tile->most_pins;
}
