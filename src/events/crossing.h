/* Finding where a margin first reaches its level within a substep, for many lanes at once. The
 * search runs on the dense output, in a tile of its own that gathers the lanes concerned. */
#pragma once

#include "events/instant.h"
#include "integrate/dense.h"

enum { SCAN_SAMPLES = 8 };

typedef struct Bracket Bracket;

typedef struct {
    Trial *trial;
    Tile *tile;
    int *sources; /* The trial's lane for each of the tile's. */

    /* For each lane, in shares of its substep. The search looks between the first two, and passes
     * over a lane for which they leave no room. */
    double *from, *until;
    double *found; /* The first crossing, or INFINITY. NAN if the search was too much work. */

    /* The rest is the search's own. */
    Dense dense;
    Bounds *bounds;
    double **levels, **bands, **start_values; /* By margin. */
    double **samples[SCAN_SAMPLES];           /* By margin. */
    double *shares, *low, *high, *stops, *can_divide, *can_dip, *work, *peaks;
    double *scratch[FIELD_MASS + 1];
    Bracket *brackets;
    bool holds_start; /* The tile is evaluated at the start of the substeps. */
} Search;

Search *search_create(Trial *trial);

/* Gathers the trial's lanes for which `is_wanted` is not 0. */
void search_gather(Search *search, const double *is_wanted);

/* Measures each lane's margins at its share. */
void search_evaluate(Search *search, const double *shares);

/* Sets `found`, to a share just past the crossing: by no more than rounding. */
void search_run(Search *search, Margins margins);

/* Evaluates all of each lane at its share. */
void search_visit(Search *search, const double *shares);

/* Gives an instant the visited lane, with its levels and bands. */
void search_hand_over(Search *search, int lane, Instant *instant);

/* Takes the lane back after a passive instant, so that the search can go on from there. Call
 * search_resume() when all are back. */
void search_take_back(Search *search, int lane, const Instant *instant);
void search_resume(Search *search);

/* If all that the visited lane has met is a knot of a continuous table, writes to `record` what an
 * instant would make of it, and returns true. */
bool search_pass_knot(const Search *search, int lane, double *record);
