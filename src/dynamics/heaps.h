/* Bodies that rods, taut ropes or touching spheres join. Each heap of them is one system of rows,
 * which takes in the surfaces that those bodies touch. A fixed body, or one with a path, joins
 * nothing: it may be in several heaps, and gives way in none.
 *
 * The heaps find what bodies pass to one another. That is added to each body's other forces, and
 * contact.h then gives its normal force and its friction, as it does for a lone one. */
#pragma once

#include "base/balls.h"
#include "dynamics/constraint.h"

/* A body of the heap in hand. */
typedef struct {
    int lane;
    double inverse_mass;
    Vec3 applied;         /* Its acceleration before any constraint acts. */
    bool is_still;        /* It may have static friction. */
    Vec3 friction, ahead; /* That friction, and the next guess at it. */
    double hold;          /* The most that it can be. */
    Vec3 heading;         /* Of its slide, if it is not still. */
} HeapBody;

typedef struct {
    double identity;
    int lane;
} NamedLane;

typedef struct Heaps {
    Tile *tile;
    bool applies; /* Their forces count in the acceleration. A plain step uses SHAKE instead. */
    ROOM(Constraint) constraints;
    ROOM(Span) spans; /* Of each heap's constraints. */
    bool are_held;    /* They are those that the records hold. */

    /* The heap in hand. Its rows are in the order of its constraints. */
    Constraint *first;
    Solver solver;
    ROOM(HeapBody) bodies;
    double scale; /* Of the accelerations that go into it. */

    /* By lane, from the last evaluation or projection. */
    double *scales;
    double *excess; /* The acceleration that static friction could not prevent. */
    bool *is_torn;  /* No move could put one of its constraints right. */

    Balls balls;
    ROOM(NamedLane) names; /* Each island's lanes, in order of identity; or none. */
    int *seats, *parents;
} Heaps;

/* heaps.c: finding them. */

Heaps *heaps_create(Tile *tile);

/* Adds every rigid piece to the constraints. */
void heaps_add_links(Heaps *heaps, Span island);

/* Sorts the constraints into heaps. */
void heaps_sort(Heaps *heaps);

static inline void heaps_clear(Heaps *heaps)
{
    heaps->constraints.count = heaps->spans.count = 0;
    heaps->are_held = false;
}

/* Makes the heaps those of the held constraints, in all islands. */
void heaps_find_held(Heaps *heaps);

/* Fills `balls.pairs` with the spheres that might touch, were each larger by this share. */
void heaps_find_near(Heaps *heaps, double swelling);

/* Takes a heap in hand, and measures it. Its rows are frictionless and have no bias. Those that are
 * held are marked active. */
void heap_load(Heaps *heaps, Span heap);

/* Gives the bodies their applied accelerations, and the rows their bends. Sets the scale. */
void heap_take_forces(Heaps *heaps, Vec3s applied);

/* The constraint of one of the rows in hand. */
static inline Constraint *heap_constraint(const Heaps *heaps, const ConstraintRow *row)
{
    return heaps->first + (row - heaps->solver.rows.items);
}

/* Gives each body's row its velocity as the free value, and the rows no bias. */
void heap_take_velocities(Heaps *heaps);

/* Stores each body's value as its velocity, or adds it to its position. */
void heap_store_velocities(Heaps *heaps);
void heap_move(Heaps *heaps);

/* heap_friction.c */

/* Tilts each surface's push against the heading of its body's slide. */
void heap_apply_sliding(Heaps *heaps);

/* Finds the active set and the static friction of the bodies that are still. Each body's value is
 * then its acceleration. Returns the worst value that could not be mended. */
double heap_balance(Heaps *heaps);

/* heap_motion.c: the held heaps, from one instant to the next. */

/* With the applied forces in the tile's acceleration, writes each body's push and its margin. */
void heaps_push(Heaps *heaps);

/* Once friction is applied, puts the heaps' own margins in place of those of a lone body. */
void heaps_replace_margins(Heaps *heaps);
void heaps_measure_bands(Heaps *heaps);

/* Removes the drift of the positions and the velocities across the held constraints. */
void heaps_project(Heaps *heaps);

static inline bool heaps_is_torn(const Tile *tile, int lane)
{
    return tile->coupling && tile->coupling->heaps && tile->coupling->heaps->is_torn[lane];
}

/* Takes a held heap in hand, factored as it acts in an evaluation. */
void heap_load_held(Heaps *heaps, Span heap);
