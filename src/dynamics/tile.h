/* Bodies side by side, one column a field, with room for all that the physics works out. */
#pragma once

#include "base/tolerances.h"
#include "base/vec3.h"
#include "dynamics/world.h"
#include "formula/machine.h"

/* A tile of this many stays in the first-level cache while it takes its steps. */
enum { TILE_LANES = 160 };

/* The run's own `dt` and `tolerance`. */
typedef struct {
    double dt, tolerance;
} Resolution;

/* Some neighbouring lanes, or items. */
typedef struct {
    int first, end;
} Span;

typedef struct {
    const World *world;
    Arena *arena;
    Resolution resolution;
    int count, capacity;
    double **columns;        /* By field. Integrators swap the position and velocity columns. */
    const double *is_joined; /* That field, or else zeros. */
    Machine machine;
    Machine margin_machine;    /* Optional. */
    struct Coupling *coupling; /* Without one, the coupled fields stay as they are. */
    struct Facets *facets;     /* For a curved ground. */
    double *record; /* Scratch for one lane. It has room below for OUTCOME_ACCELERATION. */

    /* What dynamics_prepare() finds in the lanes. */
    bool has_grounded, has_walled, has_limits, has_railed, has_stiff, is_at_rest;
    int most_pins;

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
    double *normal_force, *grip, *hold; /* Of the surfaces with friction, and its limits. */
    double *support;                    /* With walls: the size of all surfaces' summed push. */

    /* These are made when they are first needed. */
    double **bands; /* By margin. */
    Machine guard_sizes;
    double *pin_results;
    double **kept_margins;
    Vec3s pin_sides[2]; /* Scratch, made when a pinned body's force is first measured. */

    int64_t evaluations; /* Counts lanes. */
} Tile;

/* `program` is the world's, in either form. */
Tile *tile_create(Arena *arena, const World *world, const Program *program, Resolution resolution,
                  int capacity);

double *tile_new_column(const Tile *tile);
Vec3s tile_new_vectors(const Tile *tile);

/* A column for each margin. */
double **tile_new_margins(const Tile *tile);

void tile_read(const Tile *tile, int lane, double *record);
void tile_write(Tile *tile, int lane, const double *record);
void tile_copy(const Tile *tile, double *target, const double *source);
void tile_fill(const Tile *tile, double *target, double value);
void tile_copy_vectors(const Tile *tile, Vec3s target, Vec3s source);
void tile_clear_vectors(const Tile *tile, Vec3s target);

/* The island that starts at this lane. A lone body is an island of one. */
static inline Span tile_island(const Tile *tile, int first)
{
    const double *islands = tile->columns[FIELD_ISLAND];
    int end = first + 1;
    while (tile->world->kind.is_coupled && end < tile->count && islands[end] == islands[first])
        end++;
    return (Span){first, end};
}

#define FOR_ISLANDS(island, tile)                                                                  \
    for (Span island = tile_island(tile, 0); (island).first < (tile)->count;                       \
         (island) = tile_island(tile, (island).end))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `lane`. */
#define FOR_SPAN(lane, span) for (int lane = (span).first; (lane) < (span).end; (lane)++)

/* Gives all lanes of an island the least of their values, or the greatest. */
void tile_share_least(const Tile *tile, double *values);
void tile_share_greatest(const Tile *tile, double *values);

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

static inline double *tile_surface_root(const Tile *tile, int surface, int part)
{
    return tile_root(tile, world_surface_root(surface, part));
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

/* The rounding in a sum of vectors of this size. It is never zero, so that a body with nothing
 * acting on it has positive margins. */
LANE_INLINE double tile_slack(Vec3 vector)
{
    return ROUNDING * vec3_largest(vector) + LEAST_BAND;
}

/* The active margins, less friction's while no lane is on the ground. */
static inline Margins tile_active_margins(const Tile *tile)
{
    Margins margins = tile->world->active;
    margins.first += margins.first == MARGIN_FRICTION && !tile->has_grounded;
    return margins;
}

static inline bool tile_is_scripted(const Tile *tile, int lane)
{
    return tile->world->kind.path &&
           tile->columns[tile->world->scene->path_field + PATH_IS_SCRIPTED][lane] != 0;
}

/* Whether the body is in a heap. See heaps.h. */
static inline bool tile_is_joined(const Tile *tile, int lane)
{
    return tile->is_joined[lane] != 0;
}

static inline bool tile_is_constrained(const Tile *tile)
{
    return tile->has_grounded || tile->has_walled || tile->most_pins;
}
