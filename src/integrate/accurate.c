/* The default integrator. A whole tile tries one Dormand-Prince step of dt. A body keeps the
 * result if its error is small and no margin is near; any other redoes the step alone, in as many
 * substeps as it needs. Its first try alone is that same step, so its bits never depend on its
 * neighbours.
 *
 * FIELD_SUBSTEP holds the substep to try next: 0 for all of dt, and negative while stiff. */
#include "integrate/accurate.h"

#include "integrate/crossing.h"
#include "integrate/dormand_prince.h"
#include "integrate/failure.h"
#include "integrate/integrator.h"
#include "integrate/radau.h"
#include "integrate/settle.h"

/* Evaluations that one body may spend on one step: a few seconds. Fuzzing sets far fewer. */
#ifndef ACCURATE_WORK_BUDGET
#define ACCURATE_WORK_BUDGET 20000000
#endif

typedef struct {
    Substep substep;
    Jacobian jacobian;
    bool is_linearised; /* The Jacobian is that of the substep's start. */
    double next_h;
    int64_t last_evaluation; /* That the budget allows. */
    int event_count;
} Walk;

/* Only + - * / and sqrt, which every processor rounds alike. */
static double growth(double error)
{
    return greater(0.1, lesser(0.85 / sqrt(sqrt(error)), 5));
}

static void linearise(Solo *solo, Walk *walk)
{
    bool is_stiff = radau_linearise(solo, &walk->substep.start, &walk->jacobian);
    walk->substep.jacobian = is_stiff ? &walk->jacobian : NULL;
    walk->is_linearised = true;
}

static bool is_over_budget(Solo *solo, const Walk *walk)
{
    if (solo->tile->evaluations <= walk->last_evaluation)
        return false;
    failure_explain(solo, 0,
                    walk->event_count > ACCURATE_WORK_BUDGET / 2000
                        ? "the work budget for one step is spent: it chatters on a boundary, "
                          "switching back and forth without end"
                        : "the work budget for one step is spent: its motion changes far faster "
                          "than dt; try a smaller dt or a larger tolerance");
    return true;
}

static void start_from_record(Solo *solo, Walk *walk, double elapsed)
{
    walk->substep.start = solo_look(solo);
    walk->substep.start.elapsed = elapsed;
    solo_aim(solo, walk->substep.start.heading);
    walk->is_linearised = false;
}

/* A force may have no value just past a boundary that the body never gets beyond, as with sqrt(z)
 * and a stop at z = 0. No substep can then cross it, so a body that has crept to within
 * `h`, too short for the forces to change, coasts the rest. Returns whether it met a boundary. */
static bool coast_to_boundary(Solo *solo, Walk *walk, double h)
{
    Margins active = solo->world->active;
    double elapsed = lesser(walk->substep.start.elapsed + 2 * h, solo->interval.length);
    Point end = point_ahead(&walk->substep.start, 2 * h);
    end.time = solo_time(solo, elapsed);
    if (!vec3_is_finite(end.velocity))
        return false;
    solo_survey(solo, (Margins){active.first, solo->world->passive.end});
    solo_evaluate(solo, &end, 1);
    bool crosses = false;
    for (int margin = active.first; margin < active.end; margin++)
        crosses |= solo->tile->margins[margin][0] < solo->levels[margin];
    if (!crosses)
        return false;
    solo_place(solo, &end);
    settle(solo, SETTLE_ALL);
    walk->substep.end.elapsed = elapsed;
    walk->substep.jacobian = NULL;
    walk->next_h = solo->interval.length;
    if (!solo->has_ended)
        start_from_record(solo, walk, elapsed);
    return true;
}

/* Shrinks the substep until its error passes. False when there is none to commit. */
static bool take_substep(Solo *solo, Walk *walk)
{
    Substep *substep = &walk->substep;
    double remaining = solo->interval.length - substep->start.elapsed;
    while (!is_over_budget(solo, walk)) {
        double h = remaining / greater(1, ceil(remaining / walk->next_h));
        substep_take(solo, substep, h);
        if (substep->error <= 1) {
            /* A whole step that passes must leave what the tile would have. And a substep cut
             * short by the end of the step says little against a longer one. */
            bool is_whole = h == solo->interval.length;
            double kept = is_whole || (h == remaining && substep->error < 0.5) ? walk->next_h : 0;
            walk->next_h = greater(kept, h * growth(substep->error));
            return true;
        }
        walk->next_h = h * growth(substep->error);
        if (!walk->is_linearised)
            linearise(solo, walk);
        double decay_time = substep->jacobian ? 1 / walk->jacobian.damping : INFINITY;
        /* Time is finest early in a step, where a body may be leaving a point at which a force
         * jumps, such as the anchor of a spring with a rest length. */
        double scale = greater(substep->start.elapsed, 1e-7 * solo->interval.length);
        if (walk->next_h < 1e-13 * lesser(scale, decay_time)) {
            if (isfinite(substep->error) || !coast_to_boundary(solo, walk, h))
                failure_explain(solo, h, "the step size underflowed: a force is singular here");
            return false;
        }
        /* The explicit step reads the margins at its start. */
        if (!substep->jacobian)
            solo_evaluate(solo, &substep->start, 1);
    }
    return false;
}

/* Raises the events that only watch, on a copy of the substep so that they change no bit. */
static void watch_substep(Solo *solo, const Walk *walk, bool ends_at_crossing)
{
    Substep rest = walk->substep;
    const Point end = rest.end;
    while (!solo->has_ended && rest.h > 0 && !is_over_budget(solo, walk)) {
        Substep part = rest;
        if (!crossing_find(solo, solo->world->passive, &part))
            return;
        /* What coincides with an impact, say, is better told with the body on the surface. */
        if (ends_at_crossing && rest.h - part.h <= 1e-12 * (end.time + walk->substep.h))
            return;
        solo_place(solo, &part.end);
        settle(solo, SETTLE_PASSIVE);
        solo_survey(solo, solo->world->passive);
        rest.start = part.end;
        rest.start_slope = part.end_slope;
        rest.h -= part.h;
    }
}

/* Moves the body to the end of the accepted substep, or to the first crossing within it. */
static void commit_substep(Solo *solo, Walk *walk)
{
    Substep *substep = &walk->substep;
    bool near_active = substep->near_active, near_passive = substep->near_passive;
    bool keeps_jacobian = substep->converged_at_once;
    if (near_active || near_passive)
        solo_survey(solo, (Margins){solo->world->active.first, solo->world->passive.end});
    bool crosses = near_active && crossing_find(solo, solo->world->active, substep);
    if (crosses && !(substep->error <= 1)) {
        /* The force is rough at the crossing itself, as friction is at a stop. Get closer first. */
        walk->next_h = 0.9 * substep->h;
        substep->end.elapsed = substep->start.elapsed;
        solo_evaluate(solo, &substep->start, 1);
        return;
    }
    if (near_passive)
        watch_substep(solo, walk, crosses);
    if (solo->has_ended)
        return;
    solo_place(solo, &substep->end);
    if (crosses) {
        walk->event_count++;
        settle(solo, SETTLE_ALL);
        substep->speed_scale = 0;
    } else if (!near_active && !near_passive) {
        solo_adopt(solo, &substep->end);
    }
    if (solo->has_ended || substep->end.elapsed >= solo->interval.length)
        return;
    start_from_record(solo, walk, substep->end.elapsed);
    if (substep->jacobian && (crosses || !keeps_jacobian))
        linearise(solo, walk);
}

void accurate_follow(Solo *solo)
{
    double planned = solo->record[FIELD_SUBSTEP], length = solo->interval.length;
    Walk walk = {.next_h = planned == 0 ? length : fabs(planned),
                 .last_evaluation = solo->tile->evaluations + ACCURATE_WORK_BUDGET};
    start_from_record(solo, &walk, 0);
    walk.substep.speed_scale = vec3_largest(walk.substep.start.velocity);
    if (planned < 0)
        linearise(solo, &walk);
    while (!solo->has_ended && walk.substep.end.elapsed < length) {
        if (take_substep(solo, &walk))
            commit_substep(solo, &walk);
    }
    if (walk.substep.jacobian)
        solo->record[FIELD_SUBSTEP] = -lesser(walk.next_h, length);
    else
        solo->record[FIELD_SUBSTEP] = walk.next_h < length ? walk.next_h : 0;
}

VECTORISED static bool accurate_defer(const Stepper *stepper)
{
    const double *substeps = stepper->tile->columns[FIELD_SUBSTEP], *errors = stepper->error;
    const LaneFlag *near_active = stepper->near_active, *near_passive = stepper->near_passive;
    LaneFlag *deferred = stepper->deferred, any = 0;
    FOR_LANES (lane, stepper->tile->count)
        any |= deferred[lane] =
            (substeps[lane] != 0) | !(errors[lane] <= 1) | near_active[lane] | near_passive[lane];
    return any;
}

static bool advance(const Integrator *self, Stepper *stepper, Interval step)
{
    (void)self;
    Tile *tile = stepper->tile;
    int lane = 0;
    while (lane < tile->count && tile->columns[FIELD_SUBSTEP][lane] != 0)
        lane++;
    if (lane == tile->count) {
        stepper_begin(stepper);
        return accurate_defer(stepper);
    }
    stepper_refresh(stepper, step.start);
    if (tile->has_grounded) {
        tile_copy(tile, tile->direction.x, tile->heading.x);
        tile_copy(tile, tile->direction.y, tile->heading.y);
        tile_copy(tile, tile->direction.z, tile->heading.z);
    }
    dormand_prince_step(stepper, step);
    return accurate_defer(stepper);
}

static void complete(const Integrator *self, Solo *solo, const Stepper *stepper, int lane)
{
    (void)self;
    tile_read(stepper->tile, lane, solo->record);
    solo_place_at_start(solo, stepper, lane);
    accurate_follow(solo);
}

const Integrator integrator_accurate = {
    {.name = "accurate",
     .help = "Solves the continuous motion to `tolerance`, however large dt is."},
    .is_continuous = true,
    .advance = advance,
    .complete = complete,
};
