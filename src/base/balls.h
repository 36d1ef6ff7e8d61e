/* Which of many balls overlap, in time linear in their number: the broad phase of collisions. */
#pragma once

#include "base/cells.h"

typedef struct {
    int a, b; /* a < b */
} BallPair;

/* Start from a zeroed one. */
typedef struct {
    ROOM(double) x;
    ROOM(double) y;
    ROOM(double) z;
    ROOM(double) radii;
    ROOM(int) names;
    ROOM(BallPair) pairs;
    Cells cells;
    ROOM(int) near;
} Balls;

void balls_clear(Balls *balls);

/* Names must rise from one ball to the next. */
void balls_add(Balls *balls, Arena *arena, int name, Vec3 centre, double radius);

/* Sets `pairs` to the names of those that overlap, ordered by `a` and then by `b`. */
void balls_find_pairs(Balls *balls, Arena *arena);
