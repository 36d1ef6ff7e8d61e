#include "study/scan.h"

#include "base/elementary.h"
#include "base/order.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

/* An edge is located to this share of its cell. */
static const double EDGE_SHARE = 0x1p-36;

static double value_at(const void *context, double x)
{
    const Search *search = context;
    SearchPoint point = {.x = x};
    search->evaluate(search->context, &point, 1);
    return point.y;
}

Bracket search_bracket(const Search *search, SearchPoint left, SearchPoint right, double share)
{
    /* Around 0, no share of the ends' size is ever reached. */
    double least_width = 1e-24 * (search->high - search->low) + DBL_MIN;
    return (Bracket){value_at, search, least_width, share, left, right};
}

static int compare_places(const void *a, const void *b)
{
    return ORDER_OF(((const SearchPoint *)a)->x, ((const SearchPoint *)b)->x);
}

static void sort_scan(Scan *scan)
{
    qsort(scan->points, scan->count, sizeof *scan->points, compare_places);
    int kept = 1;
    for (int index = 1; index < scan->count; index++)
        if (scan->points[index].x != scan->points[kept - 1].x)
            scan->points[kept++] = scan->points[index];
    scan->count = kept;
}

static double sign_of_presence(double y)
{
    return isnan(y) ? -1 : 1;
}

static double presence_at(const void *search, double x)
{
    return sign_of_presence(value_at(search, x));
}

/* Adds the points on either side of where the values end, since the answer may lie just inside. */
static void add_edge(Scan *scan, SearchPoint left, SearchPoint right)
{
    Bracket edge = {presence_at, scan->search, .absolute = EDGE_SHARE * (right.x - left.x),
                    .left = {left.x, sign_of_presence(left.y)},
                    .right = {right.x, sign_of_presence(right.y)}};
    bracket_root(&edge, 0);
    assert(scan->count + 2 <= SCAN_MOST_POINTS);
    SearchPoint *sides = &scan->points[scan->count];
    sides[0].x = edge.left.x;
    sides[1].x = edge.right.x;
    scan->search->evaluate(scan->search->context, sides, 2);
    scan->count += 2;
}

void scan_interval(Scan *scan, const Search *search)
{
    double low = search->low, high = search->high;
    *scan = (Scan){.search = search, .points = {{.x = high}}, .count = 1};
    for (int cell = 0; cell < SCAN_CELLS; cell++) {
        double share = (double)cell / SCAN_CELLS;
        scan->points[scan->count++].x = low + (high - low) * share;
        /* An interval of several decades has most of them in its first cell. */
        if (low > 0 && high > SCAN_CELLS * low)
            scan->points[scan->count++].x = elementary(ELEMENTARY_POW, low, 1 - share) *
                                            elementary(ELEMENTARY_POW, high, share);
    }
    sort_scan(scan);
    search->evaluate(search->context, scan->points, scan->count);
    for (int index = 1, count = scan->count; index < count; index++) {
        SearchPoint left = scan->points[index - 1], right = scan->points[index];
        if (isnan(left.y) != isnan(right.y))
            add_edge(scan, left, right);
    }
    sort_scan(scan);
}

SearchPoint scan_neighbour(const Scan *scan, int index, int side)
{
    bool exists =
        index + side >= 0 && index + side < scan->count && !isnan(scan->points[index + side].y);
    return scan->points[exists ? index + side : index];
}

static double negated_value_at(const void *search, double x)
{
    return -value_at(search, x);
}

static SearchPoint scaled(SearchPoint point, double sign)
{
    return (SearchPoint){point.x, sign * point.y};
}

SearchPoint scan_descend(const Scan *scan, int index, double sign)
{
    assert(fabs(sign) == 1);
    SearchPoint left = scan_neighbour(scan, index, -1), right = scan_neighbour(scan, index, 1);
    /* An interval that is narrow for its distance from 0 needs more digits. */
    double share = 1e-8 * (right.x - left.x) / fmax(fabs(left.x), fabs(right.x));
    share = fmax(4 * DBL_EPSILON, fmin(1e-10, share));
    Bracket valley = search_bracket(scan->search, scaled(left, sign), scaled(right, sign), share);
    if (sign < 0)
        valley.function = negated_value_at;
    return scaled(bracket_minimum(&valley, scaled(scan->points[index], sign)), sign);
}

bool scan_is_valley(const Scan *scan, int index, double sign)
{
    double here = sign * scan->points[index].y;
    double left = sign * scan_neighbour(scan, index, -1).y,
           right = sign * scan_neighbour(scan, index, 1).y;
    return here <= left && here <= right && (here < left || here < right);
}

int scan_take_nearest(const Scan *scan, bool *marks, double level)
{
    int nearest = -1;
    for (int index = 0; index < scan->count; index++)
        if (marks[index] && (nearest < 0 || fabs(scan->points[index].y - level) <
                                                fabs(scan->points[nearest].y - level)))
            nearest = index;
    if (nearest >= 0)
        marks[nearest] = false;
    return nearest;
}
