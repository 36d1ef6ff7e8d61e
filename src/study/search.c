#include "study/search.h"

#include "base/elementary.h"
#include "base/order.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    SCAN_CELLS = 64,
    /* An even scan and a geometric one, and then two points for each cell that holds an edge. */
    MOST_POINTS = 3 * 2 * (SCAN_CELLS + 1),
    EDGE_HALVINGS = 36,
    MOST_VALLEYS = 4, /* How many of the scan's local minima are followed down. */
};

/* The values come from a simulation. Differences below this share of them are its error. */
static const double NOISE = 1e-9;

typedef struct {
    const Search *search;
    SearchPoint points[MOST_POINTS]; /* In order of x. */
    int count;
} Scan;

static SearchPoint point_at(const Search *search, double x)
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
        SearchPoint middle = point_at(scan->search, inside.x + (outside.x - inside.x) / 2);
        *(isnan(middle.y) ? &outside : &inside) = middle;
    }
    scan->points[scan->count++] = inside;
    scan->points[scan->count++] = outside;
}

static void scan_interval(Scan *scan, const Search *search)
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

/* A point's neighbour, or the point itself at a bound or an edge. */
static SearchPoint neighbour(const Scan *scan, int index, int side)
{
    bool exists =
        index + side >= 0 && index + side < scan->count && !isnan(scan->points[index + side].y);
    return scan->points[exists ? index + side : index];
}

static bool is_narrow(const Search *search, double left, double right, double share)
{
    return right - left <= share * fmax(fabs(left), fabs(right)) ||
           right - left <= 1e-24 * (search->high - search->low) + DBL_MIN;
}

/* Golden section, for the least of sign * y. It keeps the best point inside its bracket, so it
 * copes with kinks, jumps and gaps. */
static SearchPoint descend(const Scan *scan, int index, double sign)
{
    const double golden = 0.3819660112501051;
    SearchPoint best = scan->points[index];
    double left = neighbour(scan, index, -1).x, right = neighbour(scan, index, 1).x;
    while (!is_narrow(scan->search, left, right, 1e-10)) {
        bool goes_left = best.x - left > right - best.x;
        SearchPoint next =
            point_at(scan->search, best.x + golden * ((goes_left ? left : right) - best.x));
        if (sign * next.y < sign * best.y) {
            *(goes_left ? &right : &left) = best.x;
            best = next;
        } else {
            *(goes_left ? &left : &right) = next.x;
        }
    }
    return best;
}

static bool is_valley(const Scan *scan, int index, double sign)
{
    double here = sign * scan->points[index].y;
    double left = sign * neighbour(scan, index, -1).y, right = sign * neighbour(scan, index, 1).y;
    return here <= left && here <= right && (here < left || here < right);
}

/* The point nearest to `level` of those that are marked, which it then unmarks. Or -1. */
static int take_nearest(const Scan *scan, bool *marks, double level)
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

static SearchResult judge_minimum(const Scan *scan, SearchPoint best)
{
    for (int index = 0; index < scan->count; index++) {
        SearchPoint point = scan->points[index];
        if (!(point.y <= best.y + 1e-3 * NOISE * fabs(best.y)))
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
    bool valleys[MOST_POINTS];
    for (int index = 0; index < scan.count; index++) {
        best = scan.points[index].y < best.y ? scan.points[index] : best;
        most = fmax(most, scan.points[index].y);
        valleys[index] = is_valley(&scan, index, 1);
    }
    if (best.y == INFINITY)
        return (SearchResult){.outcome = SEARCH_NO_VALUES};
    if (most - best.y <= NOISE * fabs(most))
        return (SearchResult){.outcome = SEARCH_FLAT, .best = best};
    double least = best.y;
    for (int round = 0, index;
         round < MOST_VALLEYS && (index = take_nearest(&scan, valleys, least)) >= 0; round++) {
        SearchPoint bottom = descend(&scan, index, 1);
        best = bottom.y < best.y ? bottom : best;
    }
    return judge_minimum(&scan, best);
}

/* How far from the target a root may be, given two values from the scan around it. */
static double allowance(SearchPoint a, SearchPoint b, double target)
{
    return 1e3 * NOISE * fabs(a.y - b.y) + 10 * NOISE * fabs(target);
}

/* False position, with a halving whenever it has not done as well as one. A root and a jump both
 * end as a bracket of no width: what is left between the values tells them apart. */
static SearchResult close_in(const Search *search, SearchPoint left, SearchPoint right,
                             double target)
{
    double allowed = allowance(left, right, target), earlier_width = INFINITY;
    while (!is_narrow(search, left.x, right.x, 4 * DBL_EPSILON) && left.y != target &&
           right.y != target) {
        double width = right.x - left.x, middle = left.x + width / 2;
        double x = left.x + width * ((target - left.y) / (right.y - left.y));
        bool halves = width > earlier_width / 2 || !(x > left.x && x < right.x);
        earlier_width = halves ? INFINITY : width;
        SearchPoint next = point_at(search, halves ? middle : x);
        /* A gap in the bracket: the root may still be on either side of it. */
        for (int sixteenth = 1; isnan(next.y) && sixteenth < 16; sixteenth += 2)
            next = point_at(search, left.x + width * sixteenth / 16);
        if (isnan(next.y) || next.x <= left.x || next.x >= right.x)
            break;
        *((next.y < target) == (left.y < target) ? &left : &right) = next;
    }
    SearchPoint best = fabs(left.y - target) <= fabs(right.y - target) ? left : right;
    if (fabs(best.y - target) <= allowed)
        return (SearchResult){.outcome = SEARCH_FOUND, .best = best};
    return (SearchResult){.outcome = SEARCH_JUMPS, .best = left, .other = right};
}

/* Where the scan turns back before the target, the function may touch it, or cross it twice. */
static SearchResult explore_turn(const Scan *scan, int index, double target)
{
    double sign = scan->points[index].y > target ? 1 : -1;
    SearchPoint left = neighbour(scan, index, -1), right = neighbour(scan, index, 1);
    SearchPoint turn = descend(scan, index, sign);
    if (sign * turn.y < sign * target) {
        SearchResult first = close_in(scan->search, left, turn, target);
        SearchResult second = close_in(scan->search, turn, right, target);
        if (first.outcome != SEARCH_FOUND)
            return second;
        first.has_second_root = second.outcome == SEARCH_FOUND;
        first.other = second.best;
        return first;
    }
    bool touches = fabs(turn.y - target) <= allowance(left, right, target);
    return (SearchResult){.outcome = touches ? SEARCH_FOUND : SEARCH_NOT_REACHED, .best = turn};
}

/* Marks the turns that come nearest to the target. Returns the scan's nearest point. */
static SearchResult choose_turns(const Scan *scan, double target, bool *chosen)
{
    bool marks[MOST_POINTS];
    for (int index = 0; index < scan->count; index++)
        marks[index] = !isnan(scan->points[index].y);
    int nearest = take_nearest(scan, marks, target);
    if (nearest < 0)
        return (SearchResult){.outcome = SEARCH_NO_VALUES};
    for (int index = 0; index < scan->count; index++)
        marks[index] = is_valley(scan, index, scan->points[index].y > target ? 1 : -1);
    for (int round = 0, index;
         round < MOST_VALLEYS && (index = take_nearest(scan, marks, target)) >= 0; round++)
        chosen[index] = true;
    return (SearchResult){.outcome = SEARCH_NOT_REACHED, .best = scan->points[nearest]};
}

/* A root is better news than a jump, and a jump than a miss. */
static void merge(SearchResult *result, SearchResult news, double target)
{
    if (result->outcome == SEARCH_FOUND) {
        result->has_second_root = news.outcome == SEARCH_FOUND && news.best.x != result->best.x;
        result->other = news.best;
    } else if (news.outcome == SEARCH_FOUND ||
               (result->outcome == SEARCH_NOT_REACHED &&
                (news.outcome == SEARCH_JUMPS ||
                 fabs(news.best.y - target) < fabs(result->best.y - target)))) {
        *result = news;
    }
}

SearchResult search_root(const Search *search, double target)
{
    Scan scan;
    scan_interval(&scan, search);
    bool turns[MOST_POINTS] = {false};
    SearchResult result = choose_turns(&scan, target, turns);
    for (int index = 0; index < scan.count && !result.has_second_root; index++) {
        SearchPoint here = scan.points[index], next = neighbour(&scan, index, 1);
        if (here.y == target)
            merge(&result, (SearchResult){.outcome = SEARCH_FOUND, .best = here}, target);
        else if ((here.y < target && next.y > target) || (here.y > target && next.y < target))
            merge(&result, close_in(search, here, next, target), target);
        else if (turns[index])
            merge(&result, explore_turn(&scan, index, target), target);
    }
    return result;
}
