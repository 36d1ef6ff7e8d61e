/* Closing a bracket on the first crossing of any of several margins. At its low end none has
 * crossed, and at its high end some have. The guesses follow the one that seems to cross first. */
#include "events/closing.h"

void bracket_raise(Search *search, int lane, Margins margins, double *const *values, double share)
{
    search->low[lane] = share;
    for (int margin = margins.first; margin < margins.end; margin++) {
        double value = search->brackets[lane].low_values[margin] = values[margin][lane];
        if (value > search->bands[margin][lane])
            search->levels[margin][lane] = DBL_MIN;
    }
}

/* How far a margin is above the value that is aimed at: half a rounding past its level. A guard
 * first tries for the level itself, so that `t >= 1.5` fires at 1.5 exactly. */
static double height(const Search *search, int lane, int margin, double value)
{
    bool is_exact =
        margin >= search->tile->world->first_guard_margin && search->brackets[lane].rounds < 2;
    return value - search->levels[margin][lane] +
           (is_exact ? 0 : search->bands[margin][lane] / (2 * BAND_ROUNDINGS));
}

/* Moves the high end down to a point at which something has crossed, and picks the leader: of the
 * margins that have crossed by more than rounding, the one whose chord does so first. With none,
 * the crossing is found. */
static void lower_high_end(Search *search, int lane, Margins margins, double *const *values,
                           double share)
{
    Bracket *bracket = &search->brackets[lane];
    int leader = -1;
    double earliest = INFINITY;
    search->high[lane] = share;
    for (int margin = margins.first; margin < margins.end; margin++) {
        double value = values[margin][lane], level = search->levels[margin][lane];
        double low = height(search, lane, margin, bracket->low_values[margin]);
        double chord = lesser(low / (low - height(search, lane, margin, value)), 1);
        if (margin_has_crossed(value + search->bands[margin][lane] / BAND_ROUNDINGS + DBL_MIN,
                               level) &&
            chord < earliest) {
            earliest = chord;
            leader = margin;
        }
    }
    if (leader >= 0 && leader != bracket->leader) {
        bracket->latest[1].value = NAN;
        bracket->latest[2] = (Sample){search->low[lane], bracket->low_values[leader]};
    }
    bracket->leader = leader;
}

static void note_sample(Bracket *bracket, double share, double value)
{
    bracket->latest[0] = bracket->latest[1];
    bracket->latest[1] = bracket->latest[2];
    bracket->latest[2] = (Sample){share, value};
}

void bracket_open(Search *search, int lane, Margins margins, int part, const double *shares)
{
    Bracket *bracket = &search->brackets[lane];
    bracket->state = CLOSING;
    bracket->leader = -1;
    bracket->rounds = 0;
    lower_high_end(search, lane, margins, search->samples[part + 1], shares[part + 1]);
    if (bracket->leader < 0)
        return;
    int third = part + 2 < SCAN_SAMPLES ? part + 2 : part - 1;
    bracket->latest[0] = (Sample){shares[third], search->samples[third][bracket->leader][lane]};
    bracket->latest[1] =
        (Sample){shares[part + 1], search->samples[part + 1][bracket->leader][lane]};
}

/* Muller's method: the parabola through the three latest samples is f + b d + c d^2, at a distance
 * d from the newest. Its falling root is (-b - r) / (2 c), with r^2 = b^2 - 4 c f. Unlike a secant,
 * that finds the landing of a hop which starts at the low end. */
static double falling_root(const Search *search, int lane)
{
    const Bracket *bracket = &search->brackets[lane];
    Sample oldest = bracket->latest[0], older = bracket->latest[1], newest = bracket->latest[2];
    double slope = (newest.value - older.value) / (newest.share - older.share);
    double c = (slope - (older.value - oldest.value) / (older.share - oldest.share)) /
               (newest.share - oldest.share);
    c = isfinite(c) ? c : 0;
    double f = height(search, lane, bracket->leader, newest.value);
    double b = slope + c * (newest.share - older.share), r = sqrt(greater(b * b - 4 * c * f, 0));
    return newest.share + (b < 0 ? 2 * f / (r - b) : -(b + r) / (2 * c));
}

/* INFINITY if the lane asks for no more. */
static double guess_of(Search *search, int lane)
{
    Bracket *bracket = &search->brackets[lane];
    double low = search->low[lane], high = search->high[lane], least = DBL_EPSILON * high;
    bool is_closed =
        bracket->leader < 0 || high - low <= 2 * least || high < DBL_EPSILON * DBL_EPSILON;
    double guess = is_closed ? INFINITY : falling_root(search, lane);
    /* Bisection is for jumps and poles, which no parabola fits. */
    bool is_due = ++bracket->rounds > 6 && bracket->rounds % 2;
    if (is_due || !(guess >= low - least && guess <= high + least))
        guess = low + (high - low) / 2;
    return is_closed ? INFINITY : greater(low + least, lesser(high - least, guess));
}

/* The lanes of an island have one bracket, and try the earliest of their guesses. */
bool brackets_guess(Search *search)
{
    const Tile *tile = search->tile;
    double *guesses = search->stops;
    bool any = false;
    for (int lane = 0; lane < tile->count; lane++)
        guesses[lane] = search->brackets[lane].state == CLOSING ? guess_of(search, lane) : INFINITY;
    tile_share_least(tile, guesses);
    for (int lane = 0; lane < tile->count; lane++) {
        if (guesses[lane] < INFINITY) {
            search->shares[lane] = guesses[lane];
            any = true;
        } else if (search->brackets[lane].state == CLOSING) {
            search->found[lane] = search->high[lane];
            search->brackets[lane].state = DONE;
        }
    }
    return any;
}

void brackets_narrow(Search *search, Margins margins)
{
    const Tile *tile = search->tile;
    double *has_crossed = search->stops;
    tile_fill(tile, has_crossed, 0);
    for (int margin = margins.first; margin < margins.end; margin++)
        for (int lane = 0; lane < tile->count; lane++)
            has_crossed[lane] +=
                margin_has_crossed(tile->margins[margin][lane], search->levels[margin][lane]);
    tile_share_greatest(tile, has_crossed);
    for (int lane = 0; lane < tile->count; lane++) {
        Bracket *bracket = &search->brackets[lane];
        if (bracket->state != CLOSING)
            continue;
        (has_crossed[lane] > 0 ? lower_high_end : bracket_raise)(
            search, lane, margins, tile->margins, search->shares[lane]);
        if (bracket->leader >= 0)
            note_sample(bracket, search->shares[lane], tile->margins[bracket->leader][lane]);
    }
}
