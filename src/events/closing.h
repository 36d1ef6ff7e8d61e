/* One lane's part in a search. Its ends are the search's columns `low` and `high`. */
#pragma once

#include "events/crossing.h"

typedef struct {
    double share, value;
} Sample;

struct Bracket {
    enum { DONE, SCANNING, CLOSING } state;
    bool is_in_doubt; /* The bounds have refused the part that is being scanned. */
    int leader;       /* The margin that seems to cross first. */
    int rounds;
    Sample latest[3];   /* Of the leader, the newest last. */
    double *low_values; /* By margin. */
};

/* Moves the lane's low end up to a point at which nothing has crossed. A margin that is clear of
 * zero by then crosses as it comes back to zero. */
void bracket_raise(Search *search, int lane, Margins margins, double *const *values, double share);

/* Starts on a part of the scan at whose end a margin has crossed. `shares` are the samples'. */
void bracket_open(Search *search, int lane, Margins margins, int part, const double *shares);

/* Sets the lane's next share to try. Returns false when its bracket is closed. */
bool bracket_guess(Search *search, int lane);

/* Moves one end to the guess, once the search's tile is evaluated there. */
void bracket_narrow(Search *search, int lane, Margins margins);
