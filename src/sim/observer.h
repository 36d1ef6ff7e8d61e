/* Works out the columns of some bodies, on a copy of them. */
#pragma once

#include "dynamics/tile.h"
#include "sim/window.h"

typedef struct {
    Tile *tile;
    Machine machine, mass_law;
    double **inputs; /* The tile's columns, with those of the outcomes below them. */
    int lowest_input;
    bool needs_dynamics, needs_record;
    const double *const *values; /* By column, then by lane. */
} Observer;

Observer *observer_create(Arena *arena, const Course *course, const World *world, int capacity);

/* Takes these lanes of `source`, in this order. */
void observer_take_lanes(Observer *observer, const Tile *source, const int *lanes,
                         const double *times, int count);

/* Takes one body. */
void observer_take_record(Observer *observer, const double *record);

/* Sets `values`. Returns whether all are finite. */
bool observer_measure(Observer *observer, int64_t step);
