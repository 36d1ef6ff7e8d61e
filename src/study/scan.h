/* What the searches of search.h share: a first look at the whole interval. */
#pragma once

#include "study/search.h"

enum {
    SCAN_CELLS = 64,
    /* An even scan and a geometric one, and then two points for each cell that holds an edge. */
    SCAN_MOST_POINTS = 3 * 2 * (SCAN_CELLS + 1),
    SCAN_MOST_VALLEYS = 4, /* How many of the scan's local minima are followed down. */
};

/* The values come from a simulation. Differences below this share of them are its error. */
#define SCAN_NOISE 1e-9

typedef struct {
    const Search *search;
    SearchPoint points[SCAN_MOST_POINTS]; /* In order of x. */
    int count;
} Scan;

/* A bracket on the search's function, to be narrowed to this share of its ends' size. */
Bracket search_bracket(const Search *search, SearchPoint left, SearchPoint right, double share);

/* Evaluates points across the whole interval, and on both sides of each place where values end. */
void scan_interval(Scan *scan, const Search *search);

/* A point's neighbour, or the point itself at a bound or an edge. */
SearchPoint scan_neighbour(const Scan *scan, int index, int side);

/* Whether sign * y has a local minimum at the point. */
bool scan_is_valley(const Scan *scan, int index, double sign);

/* Follows the valley at a point down to the least of sign * y. The bracket shrinks 1e8 times or
 * more, if the digits last. */
SearchPoint scan_descend(const Scan *scan, int index, double sign);

/* The point nearest to `level` of those that are marked, which it then unmarks. Or -1. */
int scan_take_nearest(const Scan *scan, bool *marks, double level);
