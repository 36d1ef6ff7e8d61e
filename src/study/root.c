/* search_root(): closes in wherever the scan crosses the target, or turns back just short of it. */
#include "study/scan.h"

#include <float.h>
#include <math.h>

/* Where the function crosses the target, only rounding keeps it off: this share of its size. */
static const double ROUNDING = 1e-12;

/* How far from the target a root may be, given two values from the scan around it. `error` is a
 * share of the target's size. It excuses no miss that is large beside the function's own changes,
 * which a constant added to the function would otherwise hide. */
static double allowance(SearchPoint a, SearchPoint b, double target, double error)
{
    double change = fabs(a.y - target) + fabs(b.y - target);
    return 1e3 * SCAN_NOISE * change + fmin(error * fabs(target), 1e-2 * change);
}

/* A root and a jump both end as a bracket of no width: what is left between the values tells them
 * apart. */
static SearchResult close_in(const Search *search, SearchPoint left, SearchPoint right,
                             double target, double allowed)
{
    Bracket bracket = search_bracket(search, left, right, 4 * DBL_EPSILON);
    bracket_root(&bracket, target);
    left = bracket.left;
    right = bracket.right;
    SearchPoint best = fabs(left.y - target) <= fabs(right.y - target) ? left : right;
    if (fabs(best.y - target) <= allowed)
        return (SearchResult){.outcome = SEARCH_FOUND, .best = best};
    return (SearchResult){.outcome = SEARCH_JUMPS, .best = left, .other = right};
}

/* Where the scan turns back before the target, the function may touch it, or cross it twice. */
static SearchResult explore_turn(const Scan *scan, int index, double target)
{
    double sign = scan->points[index].y > target ? 1 : -1;
    SearchPoint left = scan_neighbour(scan, index, -1), right = scan_neighbour(scan, index, 1);
    SearchPoint turn = scan_descend(scan, index, sign);
    if (sign * turn.y < sign * target) {
        double allowed = allowance(left, right, target, ROUNDING);
        SearchResult first = close_in(scan->search, left, turn, target, allowed);
        SearchResult second = close_in(scan->search, turn, right, target, allowed);
        if (first.outcome != SEARCH_FOUND)
            return second;
        first.has_second_root = second.outcome == SEARCH_FOUND;
        first.other = second.best;
        return first;
    }
    bool touches = fabs(turn.y - target) <= allowance(left, right, target, SCAN_NOISE);
    return (SearchResult){.outcome = touches ? SEARCH_FOUND : SEARCH_NOT_REACHED, .best = turn};
}

/* Marks the turns that come nearest to the target. Returns the scan's nearest point. */
static SearchResult choose_turns(const Scan *scan, double target, bool *chosen)
{
    bool marks[SCAN_MOST_POINTS];
    for (int index = 0; index < scan->count; index++)
        marks[index] = !isnan(scan->points[index].y);
    int nearest = scan_take_nearest(scan, marks, target);
    if (nearest < 0)
        return (SearchResult){.outcome = SEARCH_NO_VALUES};
    for (int index = 0; index < scan->count; index++)
        marks[index] = scan_is_valley(scan, index, scan->points[index].y > target ? 1 : -1);
    for (int round = 0, index;
         round < SCAN_MOST_VALLEYS && (index = scan_take_nearest(scan, marks, target)) >= 0;
         round++)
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
    bool turns[SCAN_MOST_POINTS] = {false};
    SearchResult result = choose_turns(&scan, target, turns);
    for (int index = 0; index < scan.count && !result.has_second_root; index++) {
        SearchPoint here = scan.points[index], next = scan_neighbour(&scan, index, 1);
        if (here.y == target)
            merge(&result, (SearchResult){.outcome = SEARCH_FOUND, .best = here}, target);
        else if ((here.y < target && next.y > target) || (here.y > target && next.y < target))
            merge(&result,
                  close_in(search, here, next, target, allowance(here, next, target, ROUNDING)),
                  target);
        else if (turns[index])
            merge(&result, explore_turn(&scan, index, target), target);
    }
    return result;
}
