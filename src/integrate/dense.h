/* Dense output: the state anywhere within a substep, as polynomials in the share s of the way. */
#pragma once

#include "integrate/trial.h"

enum { DENSE_POSITION_TERMS = 6, DENSE_VELOCITY_TERMS = 5 };

typedef struct {
    double *start_time, *end_time, *h;
    /* By power of s, and then by axis. */
    double *position[DENSE_POSITION_TERMS][3], *velocity[DENSE_VELOCITY_TERMS][3];
    double *end_position[3], *end_velocity[3]; /* Exact, for s = 1. */
} Dense;

Dense dense_create(const Tile *tile);

/* Fits one lane of the dense output to the trial's lane `source`. */
void dense_fit(Dense *dense, int lane, const Trial *trial, int source);

/* Puts the time, position and velocity at `shares` in the tile. */
void dense_place(const Dense *dense, const double *shares, Tile *tile);

/* The same for one lane and one share, into the tile's lane `seat`. */
void dense_place_one(const Dense *dense, int lane, double share, Tile *tile, int seat);

/* Gives the bounds their inputs for the part of each substep from `from` to `to`. The tile is
 * scratch. */
void dense_bound(const Dense *dense, const double *from, const double *to, Tile *tile,
                 double *const *scratch, Bounds *bounds);
