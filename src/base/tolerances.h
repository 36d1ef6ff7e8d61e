/* The thresholds that decide what a body does; those that only tune a method stand beside it. Each
 * is a pure number, to be multiplied by one of the body's own scales, so a scenario in other units
 * gives the same answer in those units. docs/theory.md gives the longer reasons. */
#pragma once

#include "base/order.h"

#include <float.h>
#include <math.h>

/* What rounding can do to a short sum, as a share of the sizes of its terms. */
#define ROUNDING (16 * DBL_EPSILON)

/* A margin's band is this share of the sizes that went into it. Within it, the sign means nothing.
 * A crossing is located to one rounding, which is a band over BAND_ROUNDINGS. */
enum { BAND_ROUNDINGS = 64 };
#define BAND (BAND_ROUNDINGS * DBL_EPSILON)

/* A body this many bands from a boundary may still be pinned to it, and a hop that is no higher
 * is lost in rounding. */
#define NEAR_BANDS 64

/* A body this many bands from a hollow kink in the ground may touch the facets on both sides. */
#define CREASE_BANDS 65536

/* The tip of a cone in the ground is rounded over this share of the sizes that go into it. A root
 * that would make the ground vertical is eased over a share of its own, and keeps a value for some
 * of those widths below zero. */
#define TIP_WIDTH 1e-9
#define LIP_WIDTH 1e-12
#define LIP_WIDTHS 1e3

/* A margin that ends a substep below this share of its start may be touching zero there. */
#define NEARLY_TOUCHING 1e-6

/* A band is replaced by one measured later in the substep if that is below this share of it. */
#define STEEP_FALL 1e-3

/* No band or slack is less than this, so that a margin which underflows is not taken to cross. */
#define LEAST_BAND 1e-300

/* A coefficient that only touches zero, as a table does at a knot, can round to this far below. */
#define COEFFICIENT_ROUNDING 1e-12

/* A slide that slows to a stop under a load this share beyond its friction has crept up to a
 * balance. */
#define CREEPING_LOAD 1e-6

/* Planes whose normals differ by less than this angle restrain nothing more than one of them. */
#define PARALLEL_ANGLE 1e-6

/* The errors of many substeps add up, so each gets this share of `tolerance`. */
#define SUBSTEP_SHARE 0.1

/* A circular orbit round an Earth climbs by error at up to so many times `tolerance` of its speed.
 */
#define ORBIT_ERRORS 100

/* An error is always allowed if it is below this share of the body's peak speed. Otherwise a decay
 * to rest would be followed for ever. */
static inline double tolerance_floor(double tolerance)
{
    return greater(1e-4 * tolerance, ROUNDING);
}

/* Arithmetic on subnormal numbers can be a hundred times slower, and drag leads straight to them.
 * A smaller speed becomes 0, which keeps squares and products normal too. */
#define LEAST_SPEED 1e-100

/* Bouncing ends when the rebound is slower than this share of the peak speed. The hop is then
 * tolerance / 1000 of the highest that such a speed could make. */
static inline double tolerance_last_bounce(double tolerance)
{
    return sqrt(1e-3 * tolerance);
}

/* Chatter that drag wears down takes 1 / share crossings to slow to a share of its first speed,
 * not log(1 / share). So it ends sooner: when it strays 1000 * tolerance as far as it first did. */
static inline double tolerance_chatter(double tolerance)
{
    return lesser(sqrt(1e3 * tolerance), 1e-2);
}

/* An impact slower than this share of the peak speed is a body easing onto a surface that it
 * already lay against, and is not logged. */
#define GENTLEST_IMPACT 1e-7

/* A body that stops rising starts a real fall if it accelerates at this share of gravity. */
#define GENTLEST_FALL 1e-7

/* A limit's `set` undoes the motion across its edge if it leaves less than this share of it. */
#define LIMIT_LEAK 1e-6

/* A limit's `set` is differentiated this share of the speed beyond its edge, so that a min() or a
 * clamp() in it takes the branch that acts. */
#define LIMIT_OVERSHOOT 1e-12

/* Friction written as -v / speed holds a body to this share of its peak speed. */
#define CREEP_SHARE 1e-10

/* An attractor's pull fades over this share of its `min_distance`, about the centre. */
#define ATTRACTOR_CORE 1e-6

/* A position typed on a slope may be this share of its size behind it. */
#define TYPED_POSITION 1e-9

/* Two bodies have fallen into each other when the error in the energy with which they would part
 * passes this share of it, in a fall that is deeper than DEEP_FALL. See encounters.c. */
static inline double tolerance_collapse(double tolerance)
{
    return sqrt(10 * tolerance);
}

#define DEEP_FALL 1e-3

/* What rounding can do to an acceleration in a heap, as a share of those that go into it.
 */
#define HEAP_ROUNDING 1e-12

/* A contact in a heap lets go, or a body in one slips, once its limit is passed by this share. That
 * is far enough above the rounding to show which way it goes. */
#define HEAP_SLACK 1e-9

/* An impact ends when nothing closes faster than this share of the speeds involved. */
#define IMPACT_SHARE 1e-9

/* To see where a body is heading, it is looked at this share of dt ahead. */
#define GLANCE 1e-6

/* The shortest span of time that the clock can tell from none, at the time t. */
static inline double tolerance_instant(double t, double dt)
{
    return ROUNDING * greater(t, dt);
}
