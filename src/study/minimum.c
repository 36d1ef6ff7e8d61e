/* search_minimum() follows the lowest valleys of the scan down. */
#include "study/scan.h"

#include <float.h>
#include <math.h>

/* A pole is told from a sharp bottom by probes, each this much further from it than the last. */
enum { PROBES = 4, PROBE_RATIO = 8 };

/* Towards a finite bottom, even a cusp, each step inwards gains less than the one before. Towards a
 * pole it gains as much (a logarithm) or more. `depth` is the valley's, and rules out noise. */
static bool keeps_falling(const SearchPoint *probes, double depth)
{
    double earlier_gain = 0;
    for (int probe = PROBES - 1; probe > 0; probe--) {
        double gain = probes[probe].y - probes[probe - 1].y;
        if (!(gain > 0.9 * earlier_gain))
            return false;
        earlier_gain = gain;
    }
    return earlier_gain > 1e-3 * depth;
}

/* Whether the valley at a point of the scan, which was followed down to `bottom`, has no floor. */
static bool is_pole(const Scan *scan, int index, SearchPoint bottom)
{
    const Search *search = scan->search;
    double width = scan_neighbour(scan, index, 1).x - scan_neighbour(scan, index, -1).x;
    /* Ten times as far as the bottom's place is in doubt. */
    double nearest = fmax(1e-7 * width, 40 * DBL_EPSILON * fabs(bottom.x));
    for (int side = -1; side <= 1; side += 2) {
        SearchPoint probes[PROBES];
        double step = side * nearest;
        for (int probe = 0; probe < PROBES; probe++, step *= PROBE_RATIO)
            probes[probe].x = bottom.x + step;
        if (probes[PROBES - 1].x < search->low || probes[PROBES - 1].x > search->high)
            continue;
        search->evaluate(search->context, probes, PROBES);
        if (keeps_falling(probes, scan_neighbour(scan, index, side).y - probes[0].y))
            return true;
    }
    return false;
}

static SearchResult judge_minimum(const Scan *scan, SearchPoint best)
{
    for (int index = 0; index < scan->count; index++) {
        SearchPoint point = scan->points[index];
        if (!(point.y <= best.y + 1e-3 * SCAN_NOISE * fabs(best.y)))
            continue;
        if (index == 0 || index == scan->count - 1)
            return (SearchResult){.outcome = SEARCH_AT_BOUND, .best = point};
        for (int side = -1; side <= 1; side += 2)
            if (isnan(scan->points[index + side].y))
                return (SearchResult){
                    .outcome = SEARCH_AT_EDGE, .best = point, .other = scan->points[index + side]};
    }
    return (SearchResult){.outcome = SEARCH_FOUND, .best = best};
}

SearchResult search_minimum(const Search *search)
{
    Scan scan;
    scan_interval(&scan, search);
    SearchPoint best = {.y = INFINITY};
    double most = -INFINITY;
    bool valleys[SCAN_MOST_POINTS];
    for (int index = 0; index < scan.count; index++) {
        best = scan.points[index].y < best.y ? scan.points[index] : best;
        most = fmax(most, scan.points[index].y);
        valleys[index] = scan_is_valley(&scan, index, 1);
    }
    if (best.y == INFINITY)
        return (SearchResult){.outcome = SEARCH_NO_VALUES};
    if (most - best.y <= SCAN_NOISE * fabs(most))
        return (SearchResult){.outcome = SEARCH_FLAT, .best = best};
    double least = best.y;
    for (int round = 0, index;
         round < SCAN_MOST_VALLEYS && (index = scan_take_nearest(&scan, valleys, least)) >= 0;
         round++) {
        SearchPoint bottom = scan_descend(&scan, index, 1);
        if (is_pole(&scan, index, bottom))
            return (SearchResult){.outcome = SEARCH_POLE, .best = bottom};
        best = bottom.y < best.y ? bottom : best;
    }
    return judge_minimum(&scan, best);
}
