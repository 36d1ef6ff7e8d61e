/* The ends of a substep alone would miss a graze, or a region passed right through. So each lane
 * first scans its substep from the start, more finely wherever a margin could hide a dip. That
 * gives a bracket, which Muller's method then closes. */
#include "events/crossing.h"

#include "dynamics/dynamics.h"
#include "events/closing.h"

enum { PARTS = SCAN_SAMPLES - 1 };

/* Unevenly spaced, so that no periodic margin can look the same at all of them. */
static const double SAMPLES[SCAN_SAMPLES] = {0, 0.1273, 0.2781, 0.4142, 0.5772, 0.7071, 0.8660, 1};

/* Why a scan stops in a part. A stop is numbered STOP_COUNT * part + reason, so the least is the
 * first. Before them all comes the doubt of the bounds, which refuses the whole scan. */
enum {
    STOP_IN_DOUBT = -1,
    STOP_TO_DIVIDE,
    STOP_AT_CROSSING,
    STOP_AT_TOUCH,
    STOP_COUNT,
    NO_STOP = STOP_COUNT * PARTS
};

/* A power or an exponential can fall by many orders within a substep, and its rounding falls with
 * it. The band of the start would then hide the crossing. */
static void narrow_bands(Search *search, Margins margins)
{
    Tile *tile = search->tile;
    if (tile->world->wild_margins.count)
        dynamics_measure_bands(tile);
    FOR_EACH (margin, tile->world->wild_margins) {
        double *bands = search->bands[*margin];
        for (int lane = 0; lane < tile->count; lane++)
            if (*margin >= margins.first && *margin < margins.end &&
                search->brackets[lane].state != DONE &&
                tile->bands[*margin][lane] < STEEP_FALL * bands[lane])
                bands[lane] = tile->bands[*margin][lane];
    }
}

/* How far a sample lies below the chord of its neighbours. */
LANE_INLINE double sag_at(const double *values, int sample)
{
    if (sample == 0 || sample == PARTS)
        return 0;
    double share =
        (SAMPLES[sample] - SAMPLES[sample - 1]) / (SAMPLES[sample + 1] - SAMPLES[sample - 1]);
    return values[sample - 1] + share * (values[sample + 1] - values[sample - 1]) - values[sample];
}

/* The margin g may dip below its level between two samples. Model it as the chord less a sag,
 *
 *     g(s) = g0 + (g1 - g0) s - 4 sag s (1 - s),   0 <= s <= 1,
 *
 * whose least value is (g0 + g1) / 2 - sag - (g1 - g0)^2 / (16 sag), if |g1 - g0| < 4 sag. The sag
 * is taken as twice that of the samples nearby, which is enough for a V as well. In the first and
 * the last part, a V's tip can be too near the end for that. Its far arm then points below the
 * level. */
LANE_INLINE bool may_dip(const double *values, int part, double level, double band)
{
    double sag = 2 * greater(sag_at(values, part), sag_at(values, part + 1));
    double rise = values[part + 1] - values[part], middle = values[part] + rise / 2;
    bool dips = (fabs(rise) < 4 * sag) & ((middle - sag - level) * 16 * sag < rise * rise);
    if (part == 0 || part == PARTS - 1) {
        int end = part ? PARTS : 0, next = part ? PARTS - 1 : 1, far = part ? PARTS - 2 : 2;
        double reach = (SAMPLES[end] - SAMPLES[next]) / (SAMPLES[next] - SAMPLES[far]);
        dips |= (values[end] > band) & (values[next] > band) &
                (values[next] + reach * (values[next] - values[far]) < level);
    }
    return dips & (sag > band / 2);
}

/* No sag is more than twice the range of the samples, and a dip goes less than two sags below the
 * least of them. So most margins can be passed over at once. */
VECTORISED static bool search_is_clear(const Search *shared, int margin)
{
    const Search search = *shared;
    const double *bands = search.bands[margin], *columns[SCAN_SAMPLES];
    for (int sample = 0; sample < SCAN_SAMPLES; sample++)
        columns[sample] = search.samples[sample][margin];
    LaneFlag any = 0;
    FOR_LANES (lane, search.tile->count) {
        double least = columns[0][lane], most = least, sum = least;
#pragma GCC unroll 8
        for (int sample = 1; sample < SCAN_SAMPLES; sample++) {
            least = lesser(columns[sample][lane], least);
            most = greater(columns[sample][lane], most);
            sum += columns[sample][lane];
        }
        any |= !(least - 4 * (most - least) + 0 * sum > 2 * bands[lane] + DBL_MIN);
    }
    return !any;
}

/* Lowers each lane's stop to the first that this margin calls for. An equality also holds where
 * its margin comes within its band and turns back. */
VECTORISED static void search_find_stops(const Search *shared, int margin, bool is_equality)
{
    const Search search = *shared;
    const double *levels = search.levels[margin], *bands = search.bands[margin],
                 *columns[SCAN_SAMPLES];
    for (int sample = 0; sample < SCAN_SAMPLES; sample++)
        columns[sample] = search.samples[sample][margin];
    const double touches = is_equality;
    FOR_LANES (lane, search.tile->count) {
        double values[SCAN_SAMPLES], stop = NO_STOP, band = bands[lane], first_level = levels[lane];
        bool can_dip = search.can_divide[lane] * search.can_dip[lane] != 0;
#pragma GCC unroll 8
        for (int sample = 0; sample < SCAN_SAMPLES; sample++)
            values[sample] = columns[sample][lane];
#pragma GCC unroll 8
        for (int part = PARTS - 1; part >= 0; part--) {
            double level = values[part] > band ? DBL_MIN : first_level, next = values[part + 1];
            double own = STOP_COUNT * part;
            bool is_touch = (touches != 0) & (values[part] > band) & (next <= band);
            bool hides_dip = can_dip & may_dip(values, part, level + touches * band, band);
            stop = is_touch ? own + STOP_AT_TOUCH : stop;
            stop = margin_has_crossed(next, level) ? own + STOP_AT_CROSSING : stop;
            stop = hides_dip ? own + STOP_TO_DIVIDE : stop;
        }
        search.stops[lane] = lesser(stop, search.stops[lane]);
    }
}

/* Where samples cannot follow a margin, its bound decides. If that reaches the level, the part is
 * too wide. If not, what the samples seem to show of a dip means nothing. */
static void apply_bound(Search *search, int margin, BoundColumns bound)
{
    for (int lane = 0; lane < search->tile->count; lane++) {
        bool has_doubt = bound.doubt[lane] > search->bands[margin][lane];
        search->can_dip[lane] = !has_doubt;
        if (has_doubt && bound.low[lane] <= search->bands[margin][lane] &&
            search->can_divide[lane] != 0)
            search->stops[lane] = STOP_IN_DOUBT;
    }
}

LANE_INLINE double share_of_sample(double low, double high, double share)
{
    return share == 1 ? high : low + share * (high - low);
}

VECTORISED static void search_place_sample(const Search *search, int sample)
{
    const double *lows = search->low, *highs = search->high, share = SAMPLES[sample];
    double *shares = search->shares;
    FOR_LANES (lane, search->tile->count)
        shares[lane] = share_of_sample(lows[lane], highs[lane], share);
}

static void take_samples(Search *search, Margins margins)
{
    Tile *tile = search->tile;
    for (int sample = 0; sample < SCAN_SAMPLES; sample++) {
        search_place_sample(search, sample);
        if (sample || !search->holds_start)
            search_evaluate(search, search->shares);
        narrow_bands(search, margins);
        for (int margin = margins.first; margin < margins.end; margin++)
            tile_copy(tile, search->samples[sample][margin], tile->margins[margin]);
    }
}

static void find_stops(Search *search, Margins margins)
{
    Tile *tile = search->tile;
    const World *world = tile->world;
    const Dense *dense = &search->dense;
    for (int lane = 0; lane < tile->count; lane++) {
        double width = (search->high[lane] - search->low[lane]) * dense->h[lane];
        search->can_divide[lane] = width > tolerance_instant(dense->end_time[lane], dense->h[lane]);
    }
    take_samples(search, margins);
    if (search->bounds) {
        dense_bound(dense, search->low, search->high, tile, search->scratch, search->bounds);
        bounds_run(search->bounds, tile->columns, tile->count);
    }
    tile_fill(tile, search->stops, NO_STOP);
    for (int margin = margins.first, wild = 0; margin < margins.end; margin++) {
        while (wild < world->wild_margins.count && world->wild_margins.items[wild] < margin)
            wild++;
        tile_fill(tile, search->can_dip, 1);
        if (wild < world->wild_margins.count && world->wild_margins.items[wild] == margin)
            apply_bound(search, margin, bounds_of_root(search->bounds, wild));
        if (!search_is_clear(search, margin))
            search_find_stops(search, margin,
                              margin >= world->first_guard_margin &&
                                  world_guard(world, margin)->is_equality);
    }
    tile_share_least(tile, search->stops);
}

/* Acts on a lane's stop. Returns whether it has more to scan. */
static bool move_scan(Search *search, int lane, Margins margins)
{
    Bracket *bracket = &search->brackets[lane];
    double width = search->high[lane] - search->low[lane], shares[SCAN_SAMPLES];
    if (search->stops[lane] == STOP_IN_DOUBT) {
        search->high[lane] = search->low[lane] + width / 4;
        return true;
    }
    for (int sample = 0; sample < SCAN_SAMPLES; sample++)
        shares[sample] = share_of_sample(search->low[lane], search->high[lane], SAMPLES[sample]);
    int part = (int)search->stops[lane] / STOP_COUNT,
        reason = (int)search->stops[lane] % STOP_COUNT;
    bracket_raise(search, lane, margins, search->samples[part], shares[part]);
    if (part == PARTS) {
        search->high[lane] = lesser(shares[PARTS] + 2 * width, search->until[lane]);
        bracket->state = search->high[lane] > shares[PARTS] ? SCANNING : DONE;
    } else if (reason == STOP_TO_DIVIDE) {
        search->high[lane] = shares[part + 1];
    } else if (reason == STOP_AT_TOUCH) {
        search->found[lane] = shares[part + 1];
        bracket->state = DONE;
    } else {
        bracket_open(search, lane, margins, part, shares);
    }
    return bracket->state == SCANNING;
}

static void close_brackets(Search *search, Margins margins)
{
    while (brackets_guess(search)) {
        search_evaluate(search, search->shares);
        narrow_bands(search, margins);
        brackets_narrow(search, margins);
    }
}

void search_run(Search *search, Margins margins)
{
    Tile *tile = search->tile;
    bool any = false;
    for (int lane = 0; lane < tile->count; lane++) {
        bool has_room = search->from[lane] < search->until[lane];
        search->low[lane] = has_room ? search->from[lane] : 0;
        search->high[lane] = has_room ? search->until[lane] : 0;
        search->found[lane] = INFINITY;
        search->brackets[lane].state = has_room ? SCANNING : DONE;
        any |= has_room;
    }
    while (any) {
        find_stops(search, margins);
        any = false;
        for (int lane = 0; lane < tile->count; lane++) {
            if (search->brackets[lane].state != SCANNING || !move_scan(search, lane, margins))
                continue;
            if (++search->work[lane] > ACCURATE_WORK_BUDGET) {
                search->found[lane] = NAN;
                search->brackets[lane].state = DONE;
            }
            any |= search->brackets[lane].state == SCANNING;
        }
    }
    close_brackets(search, margins);
}
