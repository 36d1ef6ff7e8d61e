#include "study/search.h"

#include <math.h>

/* The first step is this share of the guess, and the last this share of the first. */
static const double FIRST_STEP = 1e-3, LAST_STEP = 1e-4;

/* A gain of less than this share of y is no reason to leave a bound. */
static const double ROUNDING = 1e-12;

/* Parabolas close in slowly on a kink. From this round on, every other round halves instead. */
enum { FIRST_HALVING = 6 };

enum { LEFT, BEST, RIGHT, BRACKET_SIZE };

static double within_bounds(const Search *search, double x)
{
    return fmax(search->low, fmin(x, search->high));
}

static bool has_values(const SearchPoint *bracket)
{
    return !isnan(bracket[LEFT].y + bracket[BEST].y + bracket[RIGHT].y);
}

/* Moves the bracket in growing strides, until neither end is lower than its middle. */
static void walk_downhill(const Search *search, SearchPoint *bracket)
{
    int ahead = bracket[LEFT].y < bracket[RIGHT].y ? LEFT : RIGHT, behind = RIGHT - ahead;
    while (has_values(bracket) && bracket[ahead].y < bracket[BEST].y) {
        double stride = 4 * (bracket[ahead].x - bracket[BEST].x);
        bracket[behind] = bracket[BEST];
        bracket[BEST] = bracket[ahead];
        bracket[ahead].x = within_bounds(search, bracket[BEST].x + stride);
        search->evaluate(search->context, &bracket[ahead], 1);
    }
}

/* From the best point to the bottom of the parabola through the squares; 0 if there is none. */
static double step_to_vertex(const SearchPoint *bracket)
{
    double least = bracket[BEST].y * bracket[BEST].y;
    double left = bracket[LEFT].x - bracket[BEST].x, right = bracket[RIGHT].x - bracket[BEST].x;
    double left_weight = right * (bracket[LEFT].y * bracket[LEFT].y - least);
    double right_weight = -left * (bracket[RIGHT].y * bracket[RIGHT].y - least);
    double step = (left_weight * right + right_weight * left) / (2 * (left_weight + right_weight));
    return isfinite(step) ? step : 0;
}

static void close_in(const Search *search, SearchPoint *bracket, double least_step)
{
    for (int round = 0; has_values(bracket); round++) {
        double left = bracket[LEFT].x - bracket[BEST].x, right = bracket[RIGHT].x - bracket[BEST].x;
        double longer = right > -left ? right : left, step = step_to_vertex(bracket);
        if (fabs(longer) <= 2 * least_step)
            return;
        if (round >= FIRST_HALVING && round % 2 == 0)
            step = longer / 2;
        else if (fabs(step) < least_step)
            step = copysign(least_step, longer);
        SearchPoint next = {.x = bracket[BEST].x + step};
        if (next.x == bracket[BEST].x)
            return;
        search->evaluate(search->context, &next, 1);
        if (next.y < bracket[BEST].y) {
            bracket[step > 0 ? LEFT : RIGHT] = bracket[BEST];
            bracket[BEST] = next;
        } else {
            bracket[step > 0 ? RIGHT : LEFT] = next;
        }
    }
}

SearchResult polish_minimum(const Search *search, double guess)
{
    double step = FIRST_STEP * fmax(fabs(guess), FIRST_STEP * (search->high - search->low));
    SearchPoint bracket[BRACKET_SIZE] = {{.x = within_bounds(search, guess - step)},
                                         {.x = guess},
                                         {.x = within_bounds(search, guess + step)}};
    search->evaluate(search->context, bracket, BRACKET_SIZE);
    walk_downhill(search, bracket);
    SearchPoint start = bracket[BEST];
    /* An interval of several decades is far wider than a guess near its low end. */
    close_in(search, bracket, LAST_STEP * (search->low > 0 ? FIRST_STEP * bracket[BEST].x : step));
    if (!has_values(bracket))
        return (SearchResult){.outcome = SEARCH_NO_VALUES};
    if ((start.x == search->low || start.x == search->high) &&
        start.y <= bracket[BEST].y * (1 + ROUNDING))
        return (SearchResult){.outcome = SEARCH_AT_BOUND, .best = start};
    return (SearchResult){.outcome = SEARCH_FOUND, .best = bracket[BEST]};
}
