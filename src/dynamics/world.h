/* The scene as one kind of body meets it, compiled. A body pays only for what is in its world. */
#pragma once

#include "dynamics/pairing.h"
#include "formula/guards.h"
#include "laws/path.h"

/* The program's outputs start with these. */
enum {
    ROOT_GRAVITY,
    ROOT_MASS = ROOT_GRAVITY + 3,
    ROOT_INVERSE_MASS,
    ROOT_INERTIA,    /* The mass, plus that added by fluids. */
    ROOT_MASS_SHARE, /* Mass over inertia. */
    ROOT_PATH_MARGIN,
    ROOT_SURFACES,
};

/* Then, for each surface: */
enum {
    SURFACE_NORMAL,
    SURFACE_OFFSET = 3,
    SURFACE_BEND,
    SURFACE_RESTITUTION,
    SURFACE_FRICTION,
    SURFACE_STATIC_FRICTION,
    SURFACE_ROOT_COUNT,
};

/* A margin is an event function: it is positive while the regime that a body is in still applies.
 * The first is friction's: the speed left in a slide, or the grip left at rest. One for each
 * surface follows: its reaction if the body rests on it, and otherwise the gap. Then come the
 * limits', those of a curved ground's edges, the pairs', the heaps', a rail's, and last the
 * guards'. */
enum { MARGIN_FRICTION, MARGIN_SURFACES };

/* Counted from the world's `rail_margin`. */
enum {
    RAIL_MARGIN_TRAVEL,  /* The distance left. */
    RAIL_MARGIN_RATCHET, /* The speed along the rail; or while it is held, the load backwards. */
    RAIL_MARGIN_COUNT,
};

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

/* The bodies that share a world. */
typedef struct {
    int group; /* Any one of theirs, unless they are coupled. */
    Laws laws;
    const Path *path; /* In a coupled kind, only some of the bodies may follow it. */
    bool is_coupled;  /* Its bodies can affect one another. */
    bool has_heaps;   /* They do so by rigid links or collisions. */
    LIST(const Sighting *) sightings;
    LIST(const Force *) forces;
    LIST(const Watch *) watches;
    LIST(const Requirement *) birth_checks;
} Kind;

typedef struct {
    const Force *force;
    int root; /* Its weight. Its values follow. */
    bool is_everywhere;
} WorldForce;

typedef struct {
    const Watch *watch;
    int root;
} WorldWatch;

/* An event's `a == b` under a plain integrator. */
typedef struct {
    const Equality *equality;
    const Watch *watch;
    const Program *program;
} WorldEquality;

typedef struct {
    const Limit *limit;
    const Watch *watch;
    const Program *program; /* See limit.h. */
    bool is_mutual;         /* As for a guard. */
    bool is_in_position;    /* Otherwise its edge is one in velocity. */
    int guard;              /* That of its edge, or -1. */
} WorldLimit;

/* A value of the forces that could do something between samples. */
typedef struct {
    enum { PACED_ROOT, PACED_FRICTION, PACED_ACCELERATION, PACED_SEEN, PACED_GROUND } role;
    int root;
} Paced;

typedef struct {
    const Scene *scene;
    Kind kind;
    int field_count;
    int first_rebound_field; /* Without guards: the speed of the last rebound from each surface. */
    bool reads_position;     /* Anything but the gaps to the surfaces does. */
    bool reads_time, has_added_mass, has_knots, has_creep;
    bool is_autonomous; /* Nothing that can alter the motion reads the time. */

    /* One program gives every value that the physics reads. It comes in the two forms of guards.h,
     * which are the same under a plain integrator. */
    const Program *held, *live;
    const Program *guard_margins; /* That part of `held` alone. */
    bool *is_steady;              /* By root: it changes only in an instant. */
    LIST(WorldForce) forces;
    LIST(WorldWatch) watches;
    int guard_roots;    /* Each guard's piece, then its margin. */
    int abscissa_roots; /* Each guard's. Only the held program has them. */
    int knot_root;      /* When the next known knot is due. */
    int path_roots;     /* A path's position, velocity and acceleration. */

    int law_roots;                     /* In a coupled world: what the laws give, by measure. */
    int restitution_root, heap_margin; /* With heaps. */
    int rail_margin;
    bool reads_outcomes;       /* An event reads an outcome of the forces, such as a tension. */
    bool reads_tensions;       /* An event does. */
    LIST(int) identity_fields; /* These say who is in a lane, and which of its links are whole. */

    LIST(WorldPairing) pairings;
    LIST(Copy) held_copies;   /* The fields that pairs' switches read, and where each is held. */
    LIST(int) coupled_fields; /* Those that an evaluation fills, mostly from others. */
    /* By guard: it follows a body that may follow this one. Neither can then be held on it. */
    bool *is_mutual;
    int encounter_field; /* See encounters.c. */

    Guards guards;
    LIST(WorldLimit) limits;
    LIST(WorldEquality) equalities;
    int first_limit_margin, first_edge_margin, first_guard_margin;
    Margins active, passive; /* Those that can alter the motion, and those that only watch. */

    LIST(Paced) paced;
    LIST(int) wild_margins;
    /* Each of these is NULL if it would have no outputs. */
    const Program *paced_bounds, *paced_sizes; /* By `paced`. */
    const Program *margin_bounds;              /* By `wild_margins`. */
    const Program *guard_sizes, *drift;        /* By guard. */
    const Program *turning;                    /* The sum of the forces'. */
    const Program *laws;                       /* By measure. */
    const Program *birth_check;                /* Whether all the kind's birth checks hold. */
} World;

World world_compile(const Scene *scene, Kind kind);

/* Two parts of that. `held` is the roots with their switches held, and the forces' hazards start at
 * `hazard_roots`. */
void world_add_coupling(World *world);
void world_find_what_can_hide(World *world, NodeList held, int hazard_roots);

/* Brings the record's share of what varies up to date, for formulas outside the world. */
void world_weigh(const World *world, double *record);

/* The same, after an event has put new values in the fields of the measures with `is_set`. One that
 * varies goes on varying, shifted by the jump. */
void world_shift_laws(const World *world, const bool *is_set, double *record);

static inline int world_surface_root(int surface, int part)
{
    return ROOT_SURFACES + SURFACE_ROOT_COUNT * surface + part;
}

static inline const Guard *world_guard(const World *world, int margin)
{
    return &world->guards.items[margin - world->first_guard_margin];
}

/* The field that keeps `field` as it was at the start of the substep, or 0. */
static inline int world_held_field(const World *world, int field)
{
    FOR_EACH (copy, world->held_copies)
        if (copy->field == field)
            return copy->input;
    return 0;
}

/* Whether the body is fixed, or follows a path. */
static inline bool world_is_scripted(const World *world, const double *record)
{
    return world->kind.path && record[world->scene->path_field + PATH_IS_SCRIPTED] != 0;
}

static inline bool world_is_joined(const World *world, const double *record)
{
    return world->kind.has_heaps &&
           record[world->scene->interactions->contact_field + CONTACT_IS_JOINED] != 0;
}

static inline bool world_is_all_scripted(const World *world)
{
    return world->kind.path && !world->kind.is_coupled;
}

static inline bool world_has_surfaces(const World *world)
{
    return world->active.first < world->first_limit_margin;
}
