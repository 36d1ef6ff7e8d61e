/* One lane's part in a search. Its ends are the search's columns `low` and `high`. */
#pragma once

#include "events/crossing.h"

typedef struct {
    double share, value;
} Sample;

struct Bracket {
    enum { DONE, SCANNING, CLOSING } state;
    int leader; /* The margin that seems to cross first. */
    int rounds;
    Sample latest[3];   /* Of the leader, the newest last. */
    double *low_values; /* By margin. */
};

/* Moves the lane's low end up to a point at which nothing has crossed. A margin that is clear of
 * zero by then crosses as it comes back to zero. */
void bracket_raise(Search *search, int lane, Margins margins, double *const *values, double share);

/* Starts on a part of the scan at whose end a margin has crossed. `shares` are the samples'. */
void bracket_open(Search *search, int lane, Margins margins, int part, const double *shares);

/* Sets the next share to try in each bracket that is closing. Returns false when all are closed. */
bool brackets_guess(Search *search);

/* Moves one end of each to its guess, once the search's tile is evaluated there. */
void brackets_narrow(Search *search, Margins margins);
