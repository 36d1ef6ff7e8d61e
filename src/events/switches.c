#include "base/memory.h"
#include "dynamics/dynamics.h"
#include "dynamics/limit.h"
#include "dynamics/trio.h"
#include "events/rules.h"

/* Declares `guard`, the number of each that may change on this occasion. */
#define FOR_GUARDS(instant)                                                                        \
    for (int guard = (instant)->guards.first - (instant)->world->first_guard_margin;               \
         guard < (instant)->world->guards.count; guard++)

static int margin_of(const Instant *instant, int guard)
{
    return instant->world->first_guard_margin + guard;
}

static const Guard *guard_of(const Instant *instant, int guard)
{
    return &instant->world->guards.items[guard];
}

static double piece_of(const Instant *instant, int guard)
{
    return instant->probe->record[guard_of(instant, guard)->input];
}

static void set_piece(Instant *instant, int guard, double piece)
{
    probe_set(instant->probe, guard_of(instant, guard)->input, piece);
}

static int piece_root(const Instant *instant, int guard)
{
    return instant->world->guard_roots + 2 * guard;
}

bool switches_is_pinned(const Instant *instant, int guard)
{
    const double *record = instant->probe->record;
    FOR_EACH (limit, instant->world->limits)
        if (limit->guard == guard && limit_state(limit, record) == LIMIT_HELD)
            return true;
    return record[FIELD_PINS] != 0 && trio_has(trio_unpack(record[FIELD_PINS]), guard);
}

void switches_level(Instant *instant, int guard)
{
    int margin = margin_of(instant, guard);
    double value = probe_margin(instant->probe, margin);
    instant->levels[margin] =
        isnan(piece_of(instant, guard)) ? NAN : margin_level(value, instant->bands[margin]);
}

void switches_survey(Instant *instant)
{
    if (!instant->world->guards.count)
        return;
    /* The bands are those of the pieces held, and a new body holds none yet. */
    FOR_GUARDS (instant)
        instant->levels[margin_of(instant, guard)] = NAN;
    switches_follow(instant);
    probe_forget(instant->probe);
    View view = probe_look(instant->probe);
    dynamics_measure_bands(view.tile);
    FOR_GUARDS (instant) {
        instant->bands[margin_of(instant, guard)] = view.tile->bands[margin_of(instant, guard)][0];
        switches_level(instant, guard);
    }
}

/* Lets the guards that are due follow their operands. Returns whether there are any. */
static bool thaw_due(Instant *instant)
{
    bool any = false;
    FOR_GUARDS (instant) {
        if (instant->notes[guard].due)
            set_piece(instant, guard, NAN);
        any |= instant->notes[guard].due != 0;
    }
    return any;
}

static void level_due(Instant *instant)
{
    FOR_GUARDS (instant)
        if (instant->notes[guard].due)
            switches_level(instant, guard);
}

static bool refresh_due(Instant *instant)
{
    if (!thaw_due(instant))
        return false;
    FOR_GUARDS (instant)
        if (instant->notes[guard].due)
            probe_hold(instant->probe, guard_of(instant, guard)->input,
                       probe_root(instant->probe, piece_root(instant, guard)));
    level_due(instant);
    return true;
}

bool switches_follow(Instant *instant)
{
    FOR_GUARDS (instant) {
        int margin = margin_of(instant, guard);
        double value = probe_margin(instant->probe, margin);
        instant->notes[guard].due =
            isnan(piece_of(instant, guard))
                ? !isnan(probe_root(instant->probe, piece_root(instant, guard)))
                : margin_has_crossed(value, instant->levels[margin]) &&
                      !switches_is_pinned(instant, guard);
    }
    return refresh_due(instant);
}

/* The first of these delays that takes a guard clear of rounding says where it is heading. They
 * are shares of dt. */
static const double delays[] = {1e-12, 1e-9, GLANCE, 1e-4};

/* Evaluates the body after each delay, one to a lane. */
static const Tile *look_ahead(Instant *instant, const Point *here)
{
    Point ahead[COUNT_OF(delays)];
    for (int lane = 0; lane < COUNT_OF(delays); lane++)
        ahead[lane] = point_ahead(here, delays[lane] * instant->resolution.dt);
    return probe_evaluate(instant->probe, ahead, COUNT_OF(delays));
}

/* The lane that shows the guard leaving its piece, or -1 if it stays, or does not move. */
static int lane_of_leaving(const Instant *instant, const Tile *ahead, int guard)
{
    int margin = margin_of(instant, guard);
    for (int lane = 0; lane < COUNT_OF(delays); lane++)
        if (fabs(ahead->margins[margin][lane]) > instant->bands[margin])
            return ahead->margins[margin][lane] < 0 ? lane : -1;
    return -1;
}

static bool is_off_zero(const Instant *instant, int guard)
{
    return guard_of(instant, guard)->is_sign && fabs(piece_of(instant, guard)) == 1;
}

static void hold_at_zero(Instant *instant, int guard)
{
    set_piece(instant, guard, 0);
    instant->levels[margin_of(instant, guard)] = NAN;
    instant->notes[guard].is_arriving = true;
}

/* Marks the guards that are within their bands. Returns whether there are any. */
static bool find_those_on_boundaries(Instant *instant)
{
    bool any = false;
    FOR_GUARDS (instant) {
        GuardNotes *notes = &instant->notes[guard];
        notes->due = false;
        if (!guard_of(instant, guard)->is_watched && instant->occasion != OCCASION_LAST)
            continue;
        int margin = margin_of(instant, guard);
        double value = probe_margin(instant->probe, margin), band = instant->bands[margin];
        notes->distance = fabs(value);
        /* One that began its substep within its band has crossed only a band or two later. */
        any |= notes->due =
            value <= band && value >= -3 * band && !switches_is_pinned(instant, guard);
    }
    return any;
}

/* Comparisons that come to their boundaries together but for rounding, as t % 0.2 and t % 0.3 do
 * at 0.6, are seen there together. One that has only just left its boundary is not among them. */
bool switches_arrive(Instant *instant)
{
    if (!find_those_on_boundaries(instant))
        return false;
    Point here = probe_point(instant->probe);
    const Tile *ahead = look_ahead(instant, &here);
    bool changed = false;
    FOR_GUARDS (instant) {
        GuardNotes *notes = &instant->notes[guard];
        if (!notes->due)
            continue;
        int lane = lane_of_leaving(instant, ahead, guard);
        notes->due = guard_of(instant, guard)->is_sign ? 0 : lane + 1;
        if (is_off_zero(instant, guard) &&
            (lane >= 0 || instant->levels[margin_of(instant, guard)] > 0)) {
            hold_at_zero(instant, guard);
            changed = true;
        }
    }
    if (!thaw_due(instant))
        return changed;
    ahead = look_ahead(instant, &here);
    FOR_GUARDS (instant)
        if (instant->notes[guard].due)
            set_piece(instant, guard,
                      tile_root(ahead, piece_root(instant, guard))[instant->notes[guard].due - 1]);
    level_due(instant);
    return true;
}

/* The switch that made the jump may itself be a band late, and its band twice as wide. */
bool switches_land(Instant *instant)
{
    bool changed = false;
    FOR_GUARDS (instant) {
        if (!guard_of(instant, guard)->is_watched)
            continue;
        int margin = margin_of(instant, guard);
        double distance = fabs(probe_margin(instant->probe, margin)),
               near = 3 * instant->bands[margin];
        if (is_off_zero(instant, guard) && distance <= near &&
            !(instant->notes[guard].distance <= near)) {
            hold_at_zero(instant, guard);
            changed = true;
        }
        instant->notes[guard].distance = distance;
    }
    return changed;
}

bool switches_depart(Instant *instant)
{
    bool changed = false;
    FOR_GUARDS (instant) {
        int margin = margin_of(instant, guard);
        if (instant->notes[guard].is_arriving)
            instant->levels[margin] = -3 * instant->bands[margin];
        changed |= instant->notes[guard].is_arriving;
        instant->notes[guard].is_arriving = false;
    }
    return changed;
}

bool switches_turn_back(Instant *instant)
{
    bool any = false, changed = false;
    FOR_GUARDS (instant) {
        int margin = margin_of(instant, guard);
        any |= instant->notes[guard].due =
            is_off_zero(instant, guard) && !switches_is_pinned(instant, guard) &&
            probe_margin(instant->probe, margin) <= NEAR_BANDS * instant->bands[margin];
    }
    if (!any)
        return false;
    Point here = probe_point(instant->probe);
    const Tile *ahead = look_ahead(instant, &here);
    FOR_GUARDS (instant) {
        changed |= instant->notes[guard].due &= lane_of_leaving(instant, ahead, guard) >= 0;
        if (instant->notes[guard].due)
            set_piece(instant, guard, 0);
    }
    level_due(instant);
    return changed;
}

/* A guard must not leave zero on a guess that a jump then proves wrong, or its equality would be
 * met twice. An instant that only watches may be a rounding short of an impact, and where another
 * body is heading is known only once it has had its own instant. */
static bool had_better_wait(const Instant *instant, const Guard *guard)
{
    const Graph *graph = instant->world->scene->graph;
    if (instant->occasion == OCCASION_PASSIVE)
        return guard->is_equality && world_has_surfaces(instant->world) &&
               graph_reads(graph, guard->source, TRAIT_POSITION | TRAIT_OTHERS);
    return instant->occasion == OCCASION_ACTIVE && graph_reads(graph, guard->source, TRAIT_OTHERS);
}

/* Those that are at zero together leave it together. */
bool switches_anticipate(Instant *instant)
{
    bool any = false, changed = false;
    FOR_GUARDS (instant) {
        instant->notes[guard].due = guard_of(instant, guard)->is_sign &&
                                    piece_of(instant, guard) == 0 &&
                                    !switches_is_pinned(instant, guard);
        any |= instant->notes[guard].due && !had_better_wait(instant, guard_of(instant, guard));
    }
    if (!any || instant->follows_state)
        return false;
    Point here = probe_point(instant->probe);
    thaw_due(instant);
    const Tile *ahead = look_ahead(instant, &here);
    FOR_GUARDS (instant) {
        int margin = margin_of(instant, guard);
        double piece = 0;
        for (int lane = 0; instant->notes[guard].due && piece == 0 && lane < COUNT_OF(delays);
             lane++)
            if (ahead->margins[margin][lane] > instant->bands[margin])
                piece = tile_root(ahead, piece_root(instant, guard))[lane];
        if (instant->notes[guard].due)
            set_piece(instant, guard, piece);
        changed |= piece != 0;
    }
    level_due(instant);
    return changed;
}

/* `x > 0 ? sin(x) / x : 1` has no value on the piece that a body at x = 0 is heading for. Such a
 * guard flips a band later instead. */
bool switches_restore_values(Instant *instant)
{
    if (instant->guards.first == instant->guards.end || instant->follows_state)
        return false;
    bool has_values = vec3_is_finite(probe_point(instant->probe).acceleration);
    FOR_EACH (own, instant->world->watches)
        has_values &= !isnan(probe_root(instant->probe, own->root));
    if (has_values)
        return false;
    instant->follows_state = true;
    FOR_GUARDS (instant)
        instant->notes[guard].due =
            !switches_is_pinned(instant, guard) &&
            !(instant->notes[guard].is_arriving && guard_of(instant, guard)->is_equality);
    return refresh_due(instant);
}
