/* A rigid constraint on the lanes of a tile, and how a body's record remembers one.
 *
 * All but a rod are contacts. A contact that rests is held: it acts as a rod does, until its force
 * would change sign. A body's supports are the surfaces that it holds. Each other held contact has
 * a slot in the record of one of its bodies. */
#pragma once

#include "dynamics/coupling.h"
#include "dynamics/solver.h"

typedef enum {
    CONSTRAINT_SURFACE,
    CONSTRAINT_SPHERES,
    CONSTRAINT_ROPE,
    CONSTRAINT_ROD
} ConstraintKind;

typedef struct {
    ConstraintKind kind;
    int a, b; /* Lanes. `a` is ROW_WORLD for a surface or an anchor. `b` is a piece's later body. */
    int number; /* Of the surface, or of the piece. */
    int link, heap;
    bool is_held;
    bool is_struck, is_told; /* In the instant at hand: at all, and hard enough to log. */
    double length;           /* Between the centres, where the gap is 0. */
    Vec3 anchor;

    /* Measured. The gap is positive where there is room: gap'' = normal . (a_b - a_a) + bend. */
    Vec3 normal;
    double gap, rate, bend;
    double force; /* As of the last evaluation: a push, or a link's pull. */
} Constraint;

static inline bool constraint_is_link(const Constraint *constraint)
{
    return constraint->kind >= CONSTRAINT_ROPE;
}

static inline double constraint_tension(const Constraint *link)
{
    return link->kind == CONSTRAINT_ROPE ? greater(link->force, 0) : link->force;
}

/* One of a lane's fields of contact: see interaction.h. */
static inline double *constraint_field(const Tile *tile, int part)
{
    return tile->columns[tile->world->scene->interactions->contact_field + part];
}

static inline bool constraint_collides(const Tile *tile, int lane)
{
    int field = tile->world->scene->solidity_field;
    return field && tile->columns[field][lane] == SOLID_TO_ALL;
}

/* Two points never meet, and neither do two bodies that give no way. */
static inline bool constraint_can_meet(const Tile *tile, int a, int b)
{
    return tile->columns[FIELD_RADIUS][a] + tile->columns[FIELD_RADIUS][b] > 0 &&
           !(tile_is_scripted(tile, a) && tile_is_scripted(tile, b));
}

/* A body that gives no way has none. */
static inline double constraint_inverse_mass(const Tile *tile, int lane)
{
    return tile_is_scripted(tile, lane) ? 0 : 1 / tile_root(tile, ROOT_INERTIA)[lane];
}

/* Names a body within its run. */
static inline double constraint_identity(const Tile *tile, int lane)
{
    return 1 + tile->columns[FIELD_GROUP][lane] +
           tile->columns[FIELD_INDEX][lane] * tile->coupling->roster->group_count;
}

/* Each of these finds out whether it is held. */
Constraint constraint_of_surface(const Tile *tile, int lane, int surface);
Constraint constraint_of_spheres(const Tile *tile, int a, int b);

/* False unless the end is the later one of a rigid piece that is whole. */
bool constraint_of_piece(const Tile *tile, Span island, int lane, const LinkEnd *end,
                         Constraint *constraint);

/* From `a`, or the anchor, to `b`. */
static inline Vec3 constraint_offset(const Constraint *constraint, Vec3s positions)
{
    return vec3_sub(vec3_load(positions, constraint->b), constraint->a == ROW_WORLD
                                                             ? constraint->anchor
                                                             : vec3_load(positions, constraint->a));
}

void constraint_measure(const Tile *tile, Constraint *constraint);

/* How far rounding can move its gap. */
double constraint_rounding(const Tile *tile, const Constraint *constraint);

/* It touches within its reach, and never overlaps by more. */
double constraint_reach(const Tile *tile, const Constraint *constraint);

/* False for a surface whose restitution or friction is negative, or not finite. */
bool constraint_is_sound(const Tile *tile, const Constraint *constraint);

/* Whether two spheres with this gap pass through each other, since one was put into the other. */
bool constraint_is_ignored(const Tile *tile, const Constraint *constraint, double gap);

/* Frees a lane's slots. */
void constraint_forget(Tile *tile, int lane);

/* Gives a rope or two spheres a slot. False if none is free. */
bool constraint_remember(Tile *tile, const Constraint *constraint);

/* Orders them by heap, and then by body. A body's surfaces come together. */
void constraints_sort(Constraint *constraints, int count);
