/* The rules of an instant, file by file. Only this folder includes it. Unless it says otherwise,
 * a function returns whether it changed anything. */
#pragma once

#include "base/buffer.h"
#include "events/instant.h"

/* listener.c */

/* Copies the record ahead of an event that changes it. Returns the copy. */
const double *instant_keep_before(Instant *instant);

/* switches.c: keeping the guards on the right pieces. */

/* Measures the bands at the record's state, and sets the levels from them. */
void switches_survey(Instant *instant);

/* At the start of an instant: puts each comparison of a condition that has come to its boundary on
 * the piece 0, and flips the switches that only rounding keeps from it. */
bool switches_arrive(Instant *instant);

/* Gives each guard that has crossed its level, or has no piece yet, the piece that is true now. */
bool switches_follow(Instant *instant);

/* As switches_arrive(), for comparisons that a jump has put on their boundary. */
bool switches_land(Instant *instant);

/* Lets those that have arrived go on, once the watches have seen them. */
bool switches_depart(Instant *instant);

/* Gives each guard that is on its boundary the side that the body is heading for. */
bool switches_anticipate(Instant *instant);

/* After a jump in velocity: a guard that has crossed by no more than rounding, and now heads back,
 * is put on its boundary. Leaving that is no second crossing. */
bool switches_turn_back(Instant *instant);

/* Gives every guard the piece of the state itself, if a formula has no value on the pieces held. */
bool switches_restore_values(Instant *instant);

bool switches_is_pinned(const Instant *instant, int guard);

/* Sets a guard's level from its margin as it is now. */
void switches_level(Instant *instant, int guard);

/* sliding.c: sliding modes, in which a body stays on a boundary that it would chatter across. */

/* Lets go of pins and limits that no longer hold, and pins a guard that would only chatter. */
bool sliding_update(Instant *instant);

/* After a jump in velocity: lets go of everything. What still holds is taken up again. */
void sliding_release_all(Instant *instant);

/* The same, and notes that the body has jumped. Always true. */
static inline bool sliding_note_jump(Instant *instant)
{
    sliding_release_all(instant);
    return instant->has_jumped = true;
}

/* After a repeating event has set the velocity: holds the body if that has reached a limit. */
bool sliding_try_limits(Instant *instant, const Watch *watch);

/* Whether a limit has taken over from the watch's event. */
bool sliding_replaces(const Instant *instant, const Watch *watch);

/* ratchet.c: a body on a rail. */

/* Keeps the velocity forwards along the rail, and decides whether the ratchet holds the body. */
bool ratchet_update(Instant *instant);

/* At the end of the rail: frees the body, and raises `rail_exit`. */
bool ratchet_lets_go(Instant *instant);

/* watching.c: the watches, and the events that they raise. */

/* Updates the `late` watches, which read an outcome of the forces, or else the others. */
bool watching_update(Instant *instant, bool late);

/* Raises the earliest of the events whose delay is over. */
bool watching_raise_due(Instant *instant);

/* For the equalities of a plain step, and for those of a plain body's last instant. */
void watching_replay(Instant *instant, size_t next);
void watching_reach_last_age(Instant *instant);

/* footing.c */

/* The surface that the record's mode is about, or -1. */
int footing_of(const Scene *scene, const double *record);

/* Raises the events for a change of mode or footing. Returns whether they changed the body. */
bool footing_announce(Instant *instant);

/* Moves a path onto the ground as it goes behind it, and off again. */
bool footing_clamp_path(Instant *instant);

/* kinks.c: the facets of a curved ground. */

/* NULL if the ground is not curved. */
struct Kinks *kinks_create(Arena *arena, const World *world);

/* Gives the body the facets that it can meet from where it is. It may then be a rounding behind
 * one. Ends it where the height jumps, or has no value. */
bool kinks_update(Instant *instant);

/* creases.c */

/* After impacts on a curved ground: the speed of leaving a surface below which the body has settled
 * against it. `across` is the like for a speed across a crease. Reads the surfaces' values, which
 * are finite for those touched, and may add to those. */
double creases_settling_speed(Instant *instant, double across);

/* impact.c: a body meeting the ground and the walls. */

/* Puts a body that is behind any surface back on it. */
bool impact_place(Instant *instant);

/* Applies the impact rule for each surface that the body touches and is moving into. */
bool impact_rebound(Instant *instant);

/* Decides which surfaces the body rests on, and whether friction holds it still. */
bool impact_choose_supports(Instant *instant);

/* Whether a rebound at `speed`, against the acceleration `pressing`, is too small to follow.
 * Without `is_hop` it only leaves an edge in velocity. */
bool impact_is_last_bounce(const Instant *instant, Vec3 normal, double speed, double pressing,
                           bool is_hop);

/* Notes the speed of one crossing in a chatter, and returns whether that has died down. */
bool impact_is_worn_down(Instant *instant, double speed);

/* arrivals.c: where a - b arrives at zero during one plain step, for an event's `a == b`. */

typedef struct {
    double share; /* Of the step. */
    int field;    /* That of the Equality. */
} Arrival;

/* Arrivals that are no further apart than this share of a step are at the same moment. */
#define ARRIVAL_PROBE 0x1p-20

/* The arrivals on the straight line from the step's start to the record's state, in order. Release
 * them with buffer_free(). */
Buffer arrivals_find(Instant *instant);
