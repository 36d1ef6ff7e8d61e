#include "study/scan.h"

#include "base/elementary.h"
#include "base/order.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { EDGE_HALVINGS = 36 };

SearchPoint search_point_at(const Search *search, double x)
{
    SearchPoint point = {.x = x};
    search->evaluate(search->context, &point, 1);
    return point;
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

/* Adds the points on either side of where the values end, since the answer may lie just inside. */
static void add_edge(Scan *scan, SearchPoint inside, SearchPoint outside)
{
    for (int halving = 0; halving < EDGE_HALVINGS; halving++) {
        SearchPoint middle = search_point_at(scan->search, inside.x + (outside.x - inside.x) / 2);
        if (isnan(middle.y))
            outside = middle;
        else
            inside = middle;
    }
    scan->points[scan->count++] = inside;
    scan->points[scan->count++] = outside;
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
            add_edge(scan, isnan(left.y) ? right : left, isnan(left.y) ? left : right);
    }
    sort_scan(scan);
}

SearchPoint scan_neighbour(const Scan *scan, int index, int side)
{
    bool exists =
        index + side >= 0 && index + side < scan->count && !isnan(scan->points[index + side].y);
    return scan->points[exists ? index + side : index];
}

bool search_is_narrow(const Search *search, double left, double right, double share)
{
    return right - left <= share * fmax(fabs(left), fabs(right)) ||
           right - left <= 1e-24 * (search->high - search->low) + DBL_MIN;
}

SearchPoint scan_descend(const Scan *scan, int index, double sign)
{
    const double golden = 0.3819660112501051;
    SearchPoint best = scan->points[index];
    double left = scan_neighbour(scan, index, -1).x, right = scan_neighbour(scan, index, 1).x;
    /* An interval that is narrow for its distance from 0 needs more digits. */
    double share = 1e-8 * (right - left) / fmax(fabs(left), fabs(right));
    share = fmax(4 * DBL_EPSILON, fmin(1e-10, share));
    while (!search_is_narrow(scan->search, left, right, share)) {
        bool goes_left = best.x - left > right - best.x;
        double *ahead = goes_left ? &left : &right, *behind = goes_left ? &right : &left;
        SearchPoint next = search_point_at(scan->search, best.x + golden * (*ahead - best.x));
        if (sign * next.y < sign * best.y) {
            *behind = best.x;
            best = next;
        } else {
            *ahead = next.x;
        }
    }
    return best;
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
