/* The ends of a substep alone would miss a graze, or a region passed right through. So each lane
 * first scans its substep from the start, more finely wherever a margin could hide a dip. That
 * gives a bracket, which Muller's method then closes. */
#include "events/crossing.h"

#include "base/memory.h"
#include "dynamics/dynamics.h"
#include "events/closing.h"

enum { PARTS = SCAN_SAMPLES - 1 };

/* Unevenly spaced, so that no periodic margin can look the same at all of them. */
static const double SAMPLES[SCAN_SAMPLES] = {0, 0.1273, 0.2781, 0.4142, 0.5772, 0.7071, 0.8660, 1};

/* Why a scan stops in a part. A stop is numbered STOP_COUNT * part + reason, so the least is the
 * first. */
enum { STOP_TO_DIVIDE, STOP_AT_CROSSING, STOP_AT_TOUCH, STOP_COUNT, NO_STOP = STOP_COUNT * PARTS };

Search *search_create(Trial *trial)
{
    const Tile *source = trial->stepper->tile;
    const World *world = source->world;
    Arena *arena = source->arena;
    Search *search = ARENA_NEW(arena, Search, 1);
    Tile *tile = tile_create(arena, world, world->held, source->resolution, source->capacity);
    *search =
        (Search){trial, tile, ARENA_NEW(arena, int, tile->capacity), .dense = dense_create(tile)};
    double **columns[] = {&search->from,    &search->until, &search->found, &search->shares,
                          &search->low,     &search->high,  &search->stops, &search->can_divide,
                          &search->can_dip, &search->work,  &search->peaks};
    for (int index = 0; index < COUNT_OF(columns); index++)
        *columns[index] = tile_new_column(tile);
    search->levels = tile_new_margins(tile);
    search->bands = tile_new_margins(tile);
    search->start_values = tile_new_margins(tile);
    for (int sample = 0; sample < SCAN_SAMPLES; sample++)
        search->samples[sample] = tile_new_margins(tile);
    search->brackets = ARENA_NEW(arena, Bracket, tile->capacity);
    for (int lane = 0; lane < tile->capacity; lane++)
        search->brackets[lane].low_values = ARENA_NEW(arena, double, world->passive.end);
    if (world->margin_bounds)
        search->bounds = bounds_create(arena, world->margin_bounds, FIELD_MASS, tile->capacity);
    for (int index = 0; world->margin_bounds && index < COUNT_OF(search->scratch); index++)
        search->scratch[index] = tile_new_column(tile);
    return search;
}

static void evaluate(Search *search, const double *shares)
{
    dense_place(&search->dense, shares, search->tile);
    dynamics_project(search->tile);
    dynamics_evaluate(search->tile);
    search->holds_start = false;
}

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

/* A velocity that settles on a value, as on a wind's, overshoots it on the dense output by as much
 * as its error. So where both ends are on one side, only a deeper dip counts. Returns the factor
 * that this puts on the margin's band. */
static double allow_for_error(const Search *search, int lane, int margin)
{
    const Trial *trial = search->trial;
    const Tile *source = trial->stepper->tile;
    int own = search->sources[lane];
    if (margin < source->world->first_guard_margin ||
        !world_guard(source->world, margin)->reads_velocity || source->world->kind.path ||
        (trial->kind[own] == TRIAL_EXPLICIT &&
         !(source->margins[margin][own] > -search->tile->bands[margin][lane])))
        return 1;
    double speed = vec3_largest(vec3_load(tile_vectors(source, FIELD_VELOCITY), own));
    double allowed =
        trial_allowed_speed(source->resolution.tolerance, speed, trial->peak_speed[own], 0);
    return greater(4 * lesser(trial->error[own] + (trial->kind[own] == TRIAL_STIFF), 1) * allowed /
                       (BAND * (trial->peak_speed[own] + LEAST_SPEED / BAND)),
                   1);
}

static void set_levels(Search *search)
{
    Tile *tile = search->tile;
    tile_fill(tile, search->shares, 0);
    evaluate(search, search->shares);
    dynamics_measure_bands(tile);
    for (int margin = tile->world->active.first; margin < tile->world->passive.end; margin++) {
        for (int lane = 0; lane < tile->count; lane++) {
            /* A coast is for the last bit of the way to a boundary, and must not go beyond it. */
            bool is_coast = search->trial->kind[search->sources[lane]] == TRIAL_COAST;
            double band = search->bands[margin][lane] =
                tile->bands[margin][lane] * allow_for_error(search, lane, margin);
            double value = search->start_values[margin][lane] = tile->margins[margin][lane];
            search->levels[margin][lane] = margin_level(value, is_coast ? 0 : band);
        }
    }
    search->holds_start = true;
}

void search_gather(Search *search, const double *is_wanted)
{
    const Tile *source = search->trial->stepper->tile;
    Tile *tile = search->tile;
    int count = 0;
    for (int lane = 0; lane < source->count; lane++) {
        search->sources[count] = lane;
        count += is_wanted[lane] != 0;
    }
    tile->count = count;
    for (int field = FIELD_MASS; field < tile->world->field_count; field++)
        for (int lane = 0; lane < count; lane++)
            tile->columns[field][lane] = source->columns[field][search->sources[lane]];
    for (int lane = 0; lane < count; lane++) {
        dense_fit(&search->dense, lane, search->trial, search->sources[lane]);
        vec3_store(tile->direction, lane, vec3_load(source->direction, search->sources[lane]));
    }
    tile_fill(tile, search->work, 0);
    dynamics_prepare(tile);
    set_levels(search);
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
        search->brackets[lane].is_in_doubt |= has_doubt &&
                                              bound.low[lane] <= search->bands[margin][lane] &&
                                              search->can_divide[lane] != 0;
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
            evaluate(search, search->shares);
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
        search->brackets[lane].is_in_doubt = false;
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
        search_find_stops(search, margin,
                          margin >= world->first_guard_margin &&
                              world_guard(world, margin)->is_equality);
    }
}

/* Acts on a lane's stop. Returns whether it has more to scan. */
static bool move_scan(Search *search, int lane, Margins margins)
{
    Bracket *bracket = &search->brackets[lane];
    double width = search->high[lane] - search->low[lane], shares[SCAN_SAMPLES];
    if (bracket->is_in_doubt) {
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
    Tile *tile = search->tile;
    for (;;) {
        bool any = false;
        for (int lane = 0; lane < tile->count; lane++)
            any |= search->brackets[lane].state == CLOSING && bracket_guess(search, lane);
        if (!any)
            return;
        evaluate(search, search->shares);
        narrow_bands(search, margins);
        for (int lane = 0; lane < tile->count; lane++)
            if (search->brackets[lane].state == CLOSING)
                bracket_narrow(search, lane, margins);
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

/* A velocity that has passed through zero is only as exact as the speeds on either side. */
static void measure_bands_at_trial_speed(Search *search)
{
    Tile *tile = search->tile;
    double *own = tile->columns[FIELD_PEAK_SPEED];
    for (int lane = 0; lane < tile->count; lane++)
        search->peaks[lane] = search->trial->peak_speed[search->sources[lane]];
    tile->columns[FIELD_PEAK_SPEED] = search->peaks;
    dynamics_measure_bands(tile);
    tile->columns[FIELD_PEAK_SPEED] = own;
}

void search_visit(Search *search, const double *shares)
{
    evaluate(search, shares);
    if (search->tile->world->guards.count)
        measure_bands_at_trial_speed(search);
}

void search_hand_over(Search *search, int lane, Instant *instant)
{
    Tile *tile = search->tile;
    probe_take(instant->probe, tile, lane, true);
    for (int margin = tile->world->active.first; margin < tile->world->passive.end; margin++) {
        double size = fabs(tile->margins[margin][lane]), here = tile->bands[margin][lane];
        double first = search->bands[margin][lane];
        /* At a pole the margin is huge, and so is its band. That is no nearness to zero. */
        bool is_pole = size <= here && size > fabs(search->start_values[margin][lane]) + first;
        instant->bands[margin] = is_pole ? first : greater(first, here);
        instant->levels[margin] = search->levels[margin][lane];
    }
    instant->is_surveyed = true;
}

void search_take_back(Search *search, int lane, const Instant *instant)
{
    const World *world = search->tile->world;
    Tile *source = search->trial->stepper->tile;
    for (int field = FIXED_FIELD_COUNT; field < world->field_count; field++)
        search->tile->columns[field][lane] = source->columns[field][search->sources[lane]] =
            instant->probe->record[field];
    for (int margin = world->passive.first; margin < world->passive.end; margin++) {
        search->levels[margin][lane] = instant->levels[margin];
        search->bands[margin][lane] = instant->bands[margin];
    }
    search->trial->stepper->is_stale = true;
}

void search_resume(Search *search)
{
    dynamics_prepare(search->tile);
}
