/* The ends of a substep alone would miss a graze, or a region passed right through. So the path
 * is sampled, more finely wherever a margin bends enough to hide a dip. Sampling only finds a
 * bracket: the crossing itself is located by retaking the real step. */
#include "integrate/crossing.h"

#include <float.h>

enum { DEEPEST_SCAN = 12, PART_COUNT = SOLO_LANES - 1, MOST_ITERATIONS = 200 };

/* Unevenly spaced, so that no periodic margin can look the same at all of them. */
static const double SAMPLES[SOLO_LANES] = {0, 0.1273, 0.2781, 0.4142, 0.5772, 0.7071, 0.8660, 1};

typedef struct {
    Solo *solo;
    Margins margins;
    const Substep *whole;
    Substep found;
    int scans_left;
} Search;

/* The first margin that has crossed in the lane, or -1. */
static int first_crossed(const Search *search, int lane)
{
    for (int margin = search->margins.first; margin < search->margins.end; margin++)
        if (solo_has_crossed(search->solo, margin, lane))
            return margin;
    return -1;
}

static double height(const Search *search, int margin, double value)
{
    /* Aiming a shade past the level lands on the far side sooner. */
    return value - search->solo->levels[margin] + search->solo->bands[margin] / 64;
}

/* Takes lane 0 as the bracket's low end. A margin that has got clear of zero by then crosses as it
 * comes back to zero: going past would add to each bounce what the body gains over the band. */
static void keep_margins(const Search *search)
{
    Solo *solo = search->solo;
    for (int margin = search->margins.first; margin < search->margins.end; margin++) {
        solo->margins[margin] = solo->tile->margins[margin][0];
        if (solo->margins[margin] > solo->bands[margin])
            solo_level(solo, margin);
    }
}

typedef struct {
    double h, height;
} Trial;

/* The secant through the last two trials if it is inside the bracket, or else the middle. */
static double next_guess(Trial older, Trial newer, double low, double high, int iteration)
{
    double guess = newer.h - newer.height * (newer.h - older.h) / (newer.height - older.height);
    double least = DBL_EPSILON * high;
    if (!(guess >= low - least && guess <= high + least) || (iteration > 8 && iteration % 2))
        return low + (high - low) / 2;
    return greater(low + least, lesser(high - least, guess));
}

/* Of the margins that lane 0 has crossed by more than rounding, the one that seems to cross first,
 * or -1. The solo keeps the margins at the bracket's low end. */
static int choose_leader(const Search *search)
{
    const Solo *solo = search->solo;
    int leader = -1;
    double earliest = INFINITY;
    for (int margin = search->margins.first; margin < search->margins.end; margin++) {
        double low = height(search, margin, solo->margins[margin]);
        double high = height(search, margin, solo->tile->margins[margin][0]);
        if (!solo_has_crossed(solo, margin, 0) || high >= -solo->bands[margin] / 64 - DBL_MIN)
            continue;
        double share = lesser(low / (low - high), 1);
        if (share < earliest) {
            earliest = share;
            leader = margin;
        }
    }
    return leader;
}

/* `search->found` has crossed, and lane 0 holds its end. Nothing has crossed at `low`. */
static void narrow(Search *search, double low)
{
    Solo *solo = search->solo;
    Substep trial = search->found;
    Trial older, newer = {0};
    for (int iteration = 0, leader = -1; iteration < MOST_ITERATIONS; iteration++) {
        older = newer;
        if (first_crossed(search, 0) >= 0) {
            search->found = trial;
            int previous = leader;
            leader = choose_leader(search);
            if (leader >= 0 && leader != previous)
                older = (Trial){low, height(search, leader, solo->margins[leader])};
        } else {
            low = trial.h;
            keep_margins(search);
        }
        double high = search->found.h;
        if (leader < 0 || high - low <= 2 * DBL_EPSILON * high || high < 1e-18 * search->whole->h)
            return;
        newer = (Trial){trial.h, height(search, leader, solo->tile->margins[leader][0])};
        substep_take(solo, &trial, next_guess(older, newer, low, high, iteration));
    }
}

/* False when the real step does not cross by `high` after all. */
static bool locate(Search *search, double low, double high)
{
    Solo *solo = search->solo;
    const Substep *whole = search->whole;
    Substep early = search->found = *whole;
    if (low > 0)
        substep_take(solo, &early, low * whole->h);
    if (low == 0 || first_crossed(search, 0) >= 0) {
        low = 0;
        solo_evaluate(solo, &early.start, 1);
    }
    keep_margins(search);
    if (high < 1)
        substep_take(solo, &search->found, high * whole->h);
    else
        solo_evaluate(solo, &search->found.end, 1);
    if (first_crossed(search, 0) < 0)
        return false;
    narrow(search, low * whole->h);
    return true;
}

/* How far a sample lies off the chord of its neighbours. */
static double bend_at(const double *values, int sample)
{
    if (sample == 0 || sample == PART_COUNT)
        return 0;
    double share =
        (SAMPLES[sample] - SAMPLES[sample - 1]) / (SAMPLES[sample + 1] - SAMPLES[sample - 1]);
    return fabs(values[sample] - values[sample - 1] -
                share * (values[sample + 1] - values[sample - 1]));
}

/* Whether a parabola that sags by twice the bend nearby has a minimum below the level in this
 * part. Twice is enough for a V as well. */
static bool may_dip(const Solo *solo, int margin, int part)
{
    const double *values = solo->tile->margins[margin];
    double sag = 2 * greater(bend_at(values, part), bend_at(values, part + 1));
    double rise = values[part + 1] - values[part];
    if (!(sag > 2 * solo->bands[margin] && fabs(rise) < 4 * sag))
        return false;
    return values[part] + rise / 2 - sag - rise * rise / (16 * sag) < solo->levels[margin];
}

/* Whether the part runs well into another piece of a floor. If that counts a wave's turns, the
 * samples are too far apart to show the wave. */
static bool overruns(const Solo *solo, int margin, int part)
{
    int guard = margin - solo->world->first_guard_margin;
    return guard >= 0 && solo->world->guards.all.items[guard].is_floor &&
           solo->tile->margins[margin][part + 1] < -0.25;
}

static bool scan(Search *search, double low, double high, int depth)
{
    Point points[SOLO_LANES];
    double shares[SOLO_LANES];
    for (int sample = 0; sample < SOLO_LANES; sample++)
        shares[sample] = sample == PART_COUNT ? high : low + SAMPLES[sample] * (high - low);
    substep_sample(search->solo, search->whole, shares, points);
    solo_evaluate(search->solo, points, SOLO_LANES);
    search->scans_left--;
    bool crosses[PART_COUNT], is_suspect[PART_COUNT] = {0};
    for (int part = 0; part < PART_COUNT; part++) {
        crosses[part] = first_crossed(search, part + 1) >= 0;
        for (int margin = search->margins.first; margin < search->margins.end; margin++)
            is_suspect[part] = is_suspect[part] || may_dip(search->solo, margin, part) ||
                               overruns(search->solo, margin, part);
    }
    for (int part = 0; part < PART_COUNT; part++) {
        bool goes_deeper = is_suspect[part] && depth < DEEPEST_SCAN && search->scans_left > 0;
        if (goes_deeper ? scan(search, shares[part], shares[part + 1], depth + 1)
                        : crosses[part] && locate(search, shares[part], shares[part + 1]))
            return true;
    }
    return false;
}

bool crossing_find(Solo *solo, Margins margins, Substep *substep)
{
    /* A margin that is all rounding noise looks suspect however closely it is scanned. */
    Search search = {solo, margins, substep, .scans_left = 100000};
    if (!scan(&search, 0, 1, 0))
        return false;
    *substep = search.found;
    return true;
}
