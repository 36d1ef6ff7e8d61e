#include "integrate/pieces.h"

#include "base/memory.h"
#include "dynamics/pin.h"
#include "dynamics/trio.h"

#include <float.h>

static int guard_number(const Solo *solo, int margin)
{
    return margin - solo->world->first_guard_margin;
}

static const Guard *guard_of(const Solo *solo, int margin)
{
    return &solo->world->guards.all.items[guard_number(solo, margin)];
}

static bool is_pinned(const Solo *solo, int margin)
{
    return trio_has(trio_unpack(solo->record[FIELD_PINS]), guard_number(solo, margin));
}

static double piece_in_force(const Solo *solo, int margin, int lane)
{
    return tile_root(solo->tile, solo->world->guard_roots + 2 * guard_number(solo, margin))[lane];
}

/* Lets the flagged guards follow their operands. Returns whether there are any. */
static bool thaw_flagged(Solo *solo, Margins margins)
{
    bool any = false;
    for (int margin = margins.first; margin < margins.end; margin++) {
        if (solo->flags[margin])
            solo_set(solo, guard_of(solo, margin)->input, NAN);
        any |= solo->flags[margin];
    }
    return any;
}

static void level_flagged(Solo *solo, Margins margins)
{
    solo_look(solo);
    for (int margin = margins.first; margin < margins.end; margin++)
        if (solo->flags[margin])
            solo_level(solo, margin);
}

bool pieces_follow(Solo *solo, Margins margins)
{
    solo_look(solo);
    for (int margin = margins.first; margin < margins.end; margin++) {
        bool is_new = isnan(solo->record[guard_of(solo, margin)->input]) &&
                      !isnan(piece_in_force(solo, margin, 0));
        solo->flags[margin] =
            is_new || (solo_has_crossed(solo, margin, 0) && !is_pinned(solo, margin));
    }
    if (!thaw_flagged(solo, margins))
        return false;
    solo_look(solo);
    for (int margin = margins.first; margin < margins.end; margin++)
        if (solo->flags[margin])
            solo_set(solo, guard_of(solo, margin)->input, piece_in_force(solo, margin, 0));
    level_flagged(solo, margins);
    return true;
}

/* The first delay that takes a guard clear of rounding decides where it is heading. */
static const double delays[] = {1e-12, 1e-9, 1e-6, 1e-4};

/* Evaluates the body after each delay, one to a lane. */
static void look_ahead(Solo *solo, const Point *here)
{
    Point ahead[COUNT_OF(delays)];
    for (int lane = 0; lane < COUNT_OF(delays); lane++)
        ahead[lane] = point_ahead(here, delays[lane]);
    solo_evaluate(solo, ahead, COUNT_OF(delays));
}

static bool heads_back(const Solo *solo, int margin)
{
    const double *ahead = solo->tile->margins[margin];
    for (int lane = 0; lane < COUNT_OF(delays); lane++)
        if (fabs(ahead[lane]) > solo->bands[margin])
            return ahead[lane] < 0;
    return false;
}

/* Whether a margin that is at zero or past it got there by moving. After a pole or the cut of
 * atan2() it is far from zero, and the next moment changes it little or brings it back. */
static bool moves_through_zero(Solo *solo, int margin, double value)
{
    Point here = solo_look(solo);
    look_ahead(solo, &here);
    const double *ahead = solo->tile->margins[margin];
    for (int lane = 0; lane < COUNT_OF(delays); lane++)
        if (fabs(ahead[lane] - value) > solo->bands[margin] + fabs(value))
            return ahead[lane] < value;
    return false;
}

static void hold_at_zero(Solo *solo, int margin)
{
    solo_set(solo, guard_of(solo, margin)->input, 0);
    solo->levels[margin] = NAN;
    solo->is_arriving[margin] = true;
}

static bool is_off_zero(const Solo *solo, int margin)
{
    return fabs(solo->record[guard_of(solo, margin)->input]) == 1;
}

/* How near to zero an equality counts as on it. A crossing is located to the rounding of the time,
 * and one that starts within its band is located a band late. */
static void widen_band(Solo *solo, int margin)
{
    double level = solo->levels[margin];
    solo_survey(solo, (Margins){margin, margin + 1});
    solo->levels[margin] = level;
    Point points[2] = {solo->here};
    points[1] = point_ahead(points, 16 * DBL_EPSILON * solo->interval.end);
    solo_evaluate(solo, points, 2);
    const double *values = solo->tile->margins[margin];
    solo->bands[margin] = 4 * (solo->bands[margin] + greater(fabs(values[1] - values[0]), 0));
}

bool pieces_arrive(Solo *solo, Margins margins)
{
    bool changed = false;
    for (int margin = margins.first; margin < margins.end; margin++) {
        solo->is_arriving[margin] = false;
        if (!guard_of(solo, margin)->is_equality)
            continue;
        widen_band(solo, margin);
        double value = solo->tile->margins[margin][0], level = solo->levels[margin];
        solo->distances[margin] = fabs(value);
        if (is_off_zero(solo, margin) && value <= solo->bands[margin] &&
            ((value == 0 && level > 0) || moves_through_zero(solo, margin, value))) {
            hold_at_zero(solo, margin);
            changed = true;
        }
    }
    return changed;
}

bool pieces_land(Solo *solo, Margins margins)
{
    bool changed = false;
    for (int margin = margins.first; margin < margins.end; margin++) {
        if (!guard_of(solo, margin)->is_equality)
            continue;
        solo_look(solo);
        double distance = fabs(solo->tile->margins[margin][0]), band = solo->bands[margin];
        if (is_off_zero(solo, margin) && distance <= band && solo->distances[margin] > band) {
            hold_at_zero(solo, margin);
            changed = true;
        }
        solo->distances[margin] = distance;
    }
    return changed;
}

bool pieces_depart(Solo *solo, Margins margins)
{
    bool changed = false;
    for (int margin = margins.first; margin < margins.end; margin++) {
        if (solo->is_arriving[margin])
            solo->levels[margin] = -solo->bands[margin];
        changed |= solo->is_arriving[margin];
        solo->is_arriving[margin] = false;
    }
    return changed;
}

bool pieces_reach(Solo *solo, Margins margins)
{
    Point here = solo_look(solo), ahead = point_ahead(&here, 16 * DBL_EPSILON * here.time);
    solo_evaluate(solo, &ahead, 1);
    for (int margin = margins.first; margin < margins.end; margin++) {
        const Guard *guard = guard_of(solo, margin);
        solo->flags[margin] = solo->tile->margins[margin][0] < 0 && !is_pinned(solo, margin) &&
                              (!guard->is_sign || is_off_zero(solo, margin));
    }
    if (!thaw_flagged(solo, margins))
        return false;
    solo_evaluate(solo, &ahead, 1);
    for (int margin = margins.first; margin < margins.end; margin++)
        if (solo->flags[margin])
            solo_set(solo, guard_of(solo, margin)->input, piece_in_force(solo, margin, 0));
    level_flagged(solo, margins);
    return true;
}

bool pieces_turn_back(Solo *solo, Margins margins)
{
    Point here = solo_look(solo);
    look_ahead(solo, &here);
    bool changed = false;
    for (int margin = margins.first; margin < margins.end; margin++) {
        const Guard *guard = guard_of(solo, margin);
        solo->flags[margin] = guard->is_sign && solo->record[guard->input] != 0 &&
                              !is_pinned(solo, margin) && heads_back(solo, margin);
        if (solo->flags[margin])
            solo_set(solo, guard->input, 0);
        changed |= solo->flags[margin];
    }
    level_flagged(solo, margins);
    return changed;
}

bool pieces_anticipate(Solo *solo, Margins margins)
{
    Point here = solo_look(solo);
    for (int margin = margins.first; margin < margins.end; margin++) {
        const Guard *guard = guard_of(solo, margin);
        solo->flags[margin] =
            guard->is_sign && solo->record[guard->input] == 0 && !is_pinned(solo, margin);
    }
    if (!thaw_flagged(solo, margins))
        return false;
    look_ahead(solo, &here);
    bool changed = false;
    for (int margin = margins.first; margin < margins.end; margin++) {
        double piece = 0;
        for (int lane = 0; solo->flags[margin] && piece == 0 && lane < COUNT_OF(delays); lane++)
            if (solo->tile->margins[margin][lane] > solo->bands[margin])
                piece = piece_in_force(solo, margin, lane);
        if (solo->flags[margin])
            solo_set(solo, guard_of(solo, margin)->input, piece);
        changed |= piece != 0;
    }
    level_flagged(solo, margins);
    return changed;
}

void pieces_remember(Solo *solo)
{
    for (int guard = 0; guard < solo->world->guards.leading_count; guard++)
        solo->earlier_pieces[guard] = solo->record[solo->world->guards.all.items[guard].input];
}

void pieces_unpin(Solo *solo)
{
    Trio pins = trio_unpack(solo->record[FIELD_PINS]);
    for (int index = 0; index < pins.count; index++) {
        solo_set(solo, solo->world->guards.all.items[pins.items[index]].input, NAN);
        solo->earlier_pieces[pins.items[index]] = NAN;
    }
    solo_set(solo, FIELD_PINS, 0);
}

typedef struct {
    Vec3 acceleration;
    double distance, rate, driven;
} Side;

/* How the guard would move with the forces of one side of the boundary, where it is left. */
static Side try_side(Solo *solo, int margin, double boundary, bool is_above)
{
    const Guard *guard = guard_of(solo, margin);
    solo_set(solo, guard->input, pin_side(guard, boundary, is_above));
    solo_look(solo);
    Vec3 acceleration = pin_acceleration(solo->tile, 0);
    const double *drift =
        pin_drifts(solo->tile, 0, acceleration) + DRIFT_COUNT * guard_number(solo, margin);
    return (Side){acceleration, drift[DRIFT_DISTANCE], drift[DRIFT_RATE], drift[DRIFT_DRIVEN]};
}

static void release(Solo *solo, int margin)
{
    Trio pins = trio_without(trio_unpack(solo->record[FIELD_PINS]), guard_number(solo, margin));
    double boundary = solo->record[guard_of(solo, margin)->input];
    solo_set(solo, FIELD_PINS, trio_pack(pins));
    /* If neither side carries it off, something else holds it on the boundary, such as a wall. */
    if (!(try_side(solo, margin, boundary, false).driven < 0) &&
        !(try_side(solo, margin, boundary, true).driven > 0))
        solo_set(solo, guard_of(solo, margin)->input, boundary);
}

static bool try_pin(Solo *solo, int margin, double earlier)
{
    const Guard *guard = guard_of(solo, margin);
    const Graph *graph = solo->world->scene->graph;
    Trio pins = trio_unpack(solo->record[FIELD_PINS]);
    double piece = solo->record[guard->input];
    double boundary = guard->is_sign ? 0 : greater(earlier, piece);
    if (pins.count == 3 || guard_number(solo, margin) >= TRIO_LIMIT || solo->tile->has_paths ||
        !graph_reads(graph, guard->argument, TRAIT_POSITION | TRAIT_VELOCITY))
        return false;
    Side below = try_side(solo, margin, boundary, false);
    Side above = try_side(solo, margin, boundary, true);
    /* A boundary in velocity is crossed back at once. One in position is overshot first. */
    bool is_in_velocity = graph_reads(graph, guard->argument, TRAIT_VELOCITY);
    double push_back = lesser(below.driven, -above.driven);
    if (!(push_back > 0 && fabs(above.distance) <= 1e-12 + 1e3 * solo->bands[margin] &&
          (is_in_velocity || above.rate * above.rate < 2 * push_back * LARGEST_EXCURSION))) {
        solo_set(solo, guard->input, piece);
        return false;
    }
    /* The jump in force takes out what is left of the motion across the boundary. */
    double lead = (is_in_velocity ? above.distance : above.rate) / (below.driven - above.driven);
    Vec3 jump = vec3_sub(above.acceleration, below.acceleration);
    solo_set_vector(solo, FIELD_VELOCITY, vec3_add_scaled(solo->here.velocity, jump, lead));
    pins.items[pins.count++] = guard_number(solo, margin);
    solo_set(solo, FIELD_PINS, trio_pack(pins));
    solo_set(solo, guard->input, boundary);
    return true;
}

bool pieces_pin(Solo *solo)
{
    for (int margin = solo->world->first_guard_margin; margin < solo->world->active.end; margin++) {
        double *earlier = &solo->earlier_pieces[guard_number(solo, margin)];
        const double *piece = &solo->record[guard_of(solo, margin)->input];
        bool changed = false;
        if (is_pinned(solo, margin)) {
            solo_look(solo);
            changed = solo_has_crossed(solo, margin, 0);
            if (changed)
                release(solo, margin);
        } else if (*piece != *earlier && !isnan(*piece)) {
            changed = try_pin(solo, margin, *earlier);
        }
        *earlier = *piece;
        if (changed) {
            solo_look(solo);
            solo_level(solo, margin);
            return true;
        }
    }
    return false;
}
