/* search_minimum(): follows the lowest valleys of the scan down. */
#include "study/scan.h"

#include <math.h>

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
        best = bottom.y < best.y ? bottom : best;
    }
    return judge_minimum(&scan, best);
}
