/* Works out the columns of some bodies, on a copy of them. */
#pragma once

#include "dynamics/tile.h"
#include "sim/window.h"

typedef struct {
    const Course *course;
    Tile *tile;
    Machine machine, laws;
    Machine *summands; /* By the course's tally, for those that are totals. */
    double **inputs;   /* The tile's columns, with those of the outcomes below them. */
    int first_input;   /* Of all. */
    int lowest_input;  /* Of the forces' own vectors. */
    double *energies,
        **tensions; /* Where the pairs' tallies go; by link. NULL if none is needed. */
    bool needs_dynamics, needs_record;
    const double *const *values; /* By column, then by lane. */
} Observer;

/* Compiles the course's columns, and finds out whether they need a census. */
void observer_plan(Arena *arena, Course *course);

Observer *observer_create(Arena *arena, const Course *course, const World *world,
                          const Roster *roster, int capacity);

/* Takes these lanes of `source`, in this order. */
void observer_take_lanes(Observer *observer, const Tile *source, const int *lanes,
                         const double *times, int count);

/* Takes one body. */
void observer_take_record(Observer *observer, const double *record);

/* Works out all inputs of the columns but the totals and the sightings. */
void observer_evaluate(Observer *observer, int64_t step);

/* Then sets `values`. */
void observer_conclude(Observer *observer);

/* An observer of one program, for bodies within their substeps in `source`. */
Observer *observer_create_within(const Course *course, const Program *program, const Tile *source);

/* The part of observer_evaluate() that leaves the regimes as they are held. */
void observer_measure(Observer *observer);

/* within.c */

/* Call it after taking these lanes. */
void observer_prepare_within(Observer *observer, const Tile *source, const int *lanes);

/* Works out all inputs but the step, at the state that the tile now has. */
void observer_evaluate_within(Observer *observer);

/* Works out the totals and the sightings, from each body's own island. */
void observer_tally_within(Observer *observer);
