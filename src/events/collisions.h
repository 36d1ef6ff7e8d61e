/* What rods, ropes and solid spheres do to an island in an instant, or after a plain step. */
#pragma once

#include "dynamics/heaps.h"
#include "events/instant.h"
#include "integrate/integrator.h"

typedef enum {
    JAM_NONE,
    JAM_NO_FORCE,
    JAM_NO_MOVE,
    JAM_TORN,
    JAM_TOO_LARGE,
    JAM_AT_LIMIT,
    JAM_COEFFICIENT,
    JAM_ENDLESS
} Jam;

/* The contacts in one heap, besides its rods. Its cost grows as the cube of that. */
enum { MOST_CONTACTS = 256 };

/* Start from a zeroed one. */
typedef struct {
    Heaps *heaps; /* Those of the tile in hand. After a jam, the heap in hand is to blame. */
    ROOM(Blow) blows;
    BallPair overlap; /* Two spheres that have just been put into each other, unless a == b. */
    Span busiest;     /* The largest heap. */

    /* Scratch. */
    ROOM(bool) marks;
    ROOM(int) groups;
    ROOM(double) restitutions;
    ROOM(Vec3) places;
    ROOM(Constraint) pushed;
} Collisions;

/* touching.c */

/* Resolves the instant of an island that fills a prepared tile. It leaves the tile to be prepared
 * and evaluated again. Where a body is being born, nothing strikes: that comes an instant later. */
Jam collisions_resolve(Collisions *own, Tile *tile, bool has_birth);

/* For an island that is busy with impacts: whether its spheres are settling into a heap
 * that is too large. If so, that is the heap in hand. */
bool collisions_are_crowded(Collisions *own);

/* rounds.c and resting.c work on the heap in hand. */

/* Adds a blow, which raises an event, for the later body; and in a collision, for both. */
void collisions_tell(Collisions *own, const Constraint *constraint, EventKind kind);

/* The speed below which a contact of the heap in hand might rest. */
double collisions_resting_speed(const Heaps *heaps, const Constraint *constraint);

/* Applies the impulses that stop it from closing any contact, or stretching any rod. */
Jam rounds_strike(Collisions *own, bool has_birth);

/* Chooses the contacts that it holds, and the bodies that friction holds still. */
Jam resting_choose(Collisions *own, bool has_birth);

/* shake.c and passes.c: after a plain step, for one island of the stepper's tile. */

Jam shake_links(Collisions *own, const Stepper *stepper, Span island);
Jam passes_collide(Collisions *own, const Stepper *stepper, const Integrator *method, Span island);
