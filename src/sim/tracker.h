/* Follows one record along the dense output of substeps, in panels. Over each, the formula's
 * switches are held, and it and their margins are polynomials. docs/theory.md has the rules. */
#pragma once

#include "base/polynomial.h"
#include "formula/bounds.h"
#include "integrate/dense.h"
#include "sim/observer.h"

/* The formula, or the margin of one of its switches, over each lane's panel. */
typedef struct {
    double *samples[POLYNOMIAL_TERMS], *terms[POLYNOMIAL_TERMS], *tails;
} Trace;

/* An input that the dense output lacks, such as an acceleration, over each lane's panel. */
typedef struct {
    int input;
    double *samples[POLYNOMIAL_TERMS];
} SampledInput;

/* How far a body has come. Lengths are shares of its substep. */
typedef struct {
    double done, until;
    double width; /* Of the next panel. */
    double least; /* A panel this narrow is taken as it is. */
    double value, scale;
} Way;

/* A lane of the loop has met a mark. */
typedef struct {
    int lane, number;
    double share;
} Meeting;

typedef struct Tracker {
    const Record *record;
    const Run *runs;
    Observer *observer;
    LIST(struct Tracker *) inner; /* Those whose records the formula reads. */

    /* The rest are for `accurate`. These are by lane of the loop. */
    const Trial *trial;
    const double *steps;
    double *first_values, *first_scales; /* At the start of the substep. */
    double *inner_shares;
    Way *ways;
    LIST(Meeting) meetings;
    int meeting_count; /* The list only grows; this many are in use. */

    /* These are by lane of the observer's tile, which has the bodies that are under way. */
    int *sources;
    Dense dense;
    double **inputs; /* The observer's, and then the pieces of the switches. */
    Machine machine, sizes;
    Bounds *bounds;
    LIST(SampledInput) sampled; /* Those that the bounds read. */
    Trace *traces;
    double *from, *to, *shares, *scratch[FIELD_MASS + 1];
    bool has_sizes;
} Tracker;

/* `trial` is NULL under a plain integrator. `steps` is the column of the loop's clock. */
Tracker *tracker_create(const Course *course, const Record *record, const Tile *source,
                        const Trial *trial, const double *steps);

/* Works out `ways[lane].value` at each lane's share of its substep, from `first_values`. Lanes
 * whose share is 0 are left as they start. An island's lanes must have the same share. */
void tracker_follow(Tracker *tracker, const double *shares);
