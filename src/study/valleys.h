/* Finds the deepest valley of a least-squares problem, from many starts. */
#pragma once

#include "study/least_squares.h"

typedef struct {
    void *context;
    /* The problem grows in stages, of which the last is the whole. An earlier one has wider
     * valleys, as the start of an oscillating record does. This chooses the one to evaluate, and
     * whether quick, rough runs will do. */
    LeastSquares (*enter)(void *context, int stage, bool is_rough);
    int stage_count;
    /* Whether the whole problem's residuals there leave nothing to explain. */
    bool (*is_convincing)(void *context, const Place *place);
    Place guess;
    Place zero; /* Where each unknown is smallest, if its scale is even; otherwise NaN. */
} Landscape;

typedef struct {
    LeastSquares whole;
    Tangent best;    /* Its norm is NaN if no start had residuals. Of equals, it is the lowest. */
    bool has_second; /* Another valley is about as deep. */
    Place second;
    bool is_unsettled; /* The last and widest search still found a better valley. */
} Valleys;

Valleys valleys_search(const Landscape *landscape);

/* Point k of a sequence that fills the box of `count` unknowns evenly. */
Place valleys_spread_point(int count, int k);
