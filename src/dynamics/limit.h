/* Limits that events hold, such as "when": "vx > 5", "set": {"vx": 5}.
 *
 * The condition's edge is g = 0, and `set` maps the velocity v to S(v). A body that is pushed
 * against the edge would set the event off ever faster. In the limit the jumps act as a force along
 * d = (I - DS) n, where n is the edge's normal in velocity, and just large enough to keep g at 0:
 *
 *     a' = a - d (drift + n . a) / (n . d)
 *
 * `drift` is what g does with no acceleration: the first derivative of an edge in velocity, or the
 * second of one in position. The limit lets go when the forces no longer push outwards. */
#pragma once

#include "dynamics/tile.h"

typedef struct {
    double distance; /* g */
    double rate; /* What must be 0 to stay there: dg/dt in position, and g itself in velocity. */
    double drift;
    Vec3 normal;      /* The gradient of `rate` by the velocity. */
    Vec3 set;         /* S(v) */
    Vec3 response[3]; /* The columns of DS. */
    double applies;   /* 1 if the condition is true on the limit's side only. */
} Edge;

/* The nodes of an Edge, for WorldLimit.program. */
NodeList limit_roots(const Scene *scene, const Limit *limit, const Watch *watch, Guards guards);

/* The edge as seen from the side that the record gives the limit. */
Edge limit_measure(const WorldLimit *limit, const double *record);

/* The share of a small velocity along the normal that `set` leaves. */
double limit_leak(const Edge *edge);

/* Puts the record's state on the edge, and at rest across it. */
void limit_place(const WorldLimit *limit, double *record);

/* For the lanes that they hold, applies the limits in position, or those in velocity. */
void limit_push(Tile *tile, bool in_position, Vec3s accelerations);

/* Removes what error has added across the edges that hold. */
void limit_project(Tile *tile);

static inline LimitState limit_state(const WorldLimit *limit, const double *record)
{
    return (LimitState)record[limit->limit->state_field];
}
