/* Step control. Most lanes need only the error test. One whose substeps grow very short or very
 * many is looked at alone, to tell stiffness and rounding noise from a real singularity. */
#include "integrate/trial.h"

#include "base/memory.h"
#include "dynamics/dynamics.h"

#include <string.h>

/* A lane is reviewed when a substep fails, and the next is this many times shorter than dt. */
enum { SHORT_SUBSTEPS_A_STEP = 1000 };

/* An explicit substep is stable up to 3.3 decay times. So when dt is this many, it takes about ten
 * of them, and an implicit one is cheaper. */
static const double STIFF_DECAYS = 30, STABLE_DECAYS = 3;

/* A substep of fewer decay times than this is following the decay, which an explicit one can do. */
static const double FOLLOWED_DECAYS = 0.2;

static LaneFlag *new_flags(const Tile *tile)
{
    return ARENA_NEW(tile->arena, LaneFlag, tile->capacity);
}

Trial *trial_create(Stepper *stepper, Probe *probe)
{
    const Tile *tile = stepper->tile;
    Trial *trial = ARENA_NEW(tile->arena, Trial, 1);
    *trial = (Trial){stepper, probe, .kind = new_flags(tile), .pacer = pacer_create(tile)};
    double **columns[] = {&trial->start_time, &trial->end_time,   &trial->h,
                          &trial->tries,      &trial->noise,      &trial->most_growth,
                          &trial->error,      &trial->peak_speed, &trial->aim};
    for (int index = 0; index < COUNT_OF(columns); index++)
        *columns[index] = tile_new_column(tile);
    trial->near_active = new_flags(tile);
    trial->near_passive = new_flags(tile);
    trial->start_slope = tile_new_vectors(tile);
    trial->end_slope = tile_new_vectors(tile);
    for (int sample = 0; sample < COUNT_OF(trial->margin_samples); sample++)
        trial->margin_samples[sample] = tile_new_margins(tile);
    return trial;
}

static Point start_of(const Trial *trial, int lane)
{
    const Stepper *stepper = trial->stepper;
    return (Point){trial->start_time[lane], vec3_load(stepper->position, lane),
                   vec3_load(stepper->velocity, lane),
                   .acceleration = vec3_load(stepper->acceleration, lane)};
}

/* Puts a trial that was made alone in place of the lane's explicit one. */
static void replace(Trial *trial, int lane, TrialKind kind, const RadauStep *step)
{
    Tile *tile = trial->stepper->tile;
    const World *world = tile->world;
    vec3_store(tile_vectors(tile, FIELD_POSITION), lane, step->end.position);
    vec3_store(tile_vectors(tile, FIELD_VELOCITY), lane, step->end.velocity);
    vec3_store(trial->start_slope, lane, step->start_slope);
    vec3_store(trial->end_slope, lane, step->end_slope);
    trial->kind[lane] = kind;
    trial->has_others = true;
    trial->error[lane] = step->error;
    trial->peak_speed[lane] =
        greater(tile->columns[FIELD_PEAK_SPEED][lane], vec3_largest(step->end.velocity));
    trial->near_active[lane] = world->active.first < world->active.end;
    trial->near_passive[lane] = world->passive.first < world->passive.end;
    trial->stepper->is_stale = true;
}

/* What the rounding of the state and of the formulas does to the acceleration. */
static double find_noise(Trial *trial, const Point *start, const Jacobian *jacobian)
{
    Tile *tile = trial->probe->tile;
    double size = vec3_largest(vec3_load(tile_root_vectors(tile, ROOT_GRAVITY), 0));
    double position[3], velocity[3];
    vec3_write(position, start->position);
    vec3_write(velocity, start->velocity);
    FOR_AXES (axis)
        size += vec3_largest(jacobian->by_position[axis]) * fabs(position[axis]) +
                vec3_largest(jacobian->by_velocity[axis]) * fabs(velocity[axis]);
    double noise = ROUNDING * size + pacing_measure_noise(trial->pacer, tile);
    return isfinite(noise) ? noise : 0;
}

/* Whether the body moves by no more than its error could account for. */
static bool is_quiet(const Trial *trial, int lane, Vec3 velocity, const Jacobian *jacobian)
{
    const Tile *tile = trial->stepper->tile;
    double rate = greater(jacobian->frequency + jacobian->damping, 1 / tile->resolution.dt);
    return vec3_largest(velocity) <= 16 * trial_allowed_speed(tile->resolution.tolerance, 0,
                                                              tile->columns[FIELD_PEAK_SPEED][lane],
                                                              trial->noise[lane] / rate);
}

/* Measures the lane's noise, and chooses its method. An oscillation that has died away counts as
 * stiff too: following its error would be all the work. */
static Jacobian choose_method(Trial *trial, int lane, Point *start)
{
    Tile *tile = trial->stepper->tile;
    double dt = tile->resolution.dt;
    probe_take(trial->probe, tile, lane, false);
    Jacobian jacobian = radau_linearise(trial->probe, start);
    trial->noise[lane] = find_noise(trial, start, &jacobian);
    double decay = greater(jacobian.damping, jacobian.turning);
    bool is_stiff = (decay * dt > STIFF_DECAYS &&
                     decay * tile->columns[FIELD_SUBSTEP][lane] > FOLLOWED_DECAYS) ||
                    (greater(jacobian.damping, jacobian.frequency) * dt > STABLE_DECAYS &&
                     is_quiet(trial, lane, start->velocity, &jacobian));
    tile->columns[FIELD_METHOD][lane] = is_stiff ? METHOD_STIFF : METHOD_EXPLICIT;
    tile->has_stiff |= is_stiff;
    return jacobian;
}

/* Whether nothing but rounding, or the creep, is left of the body's motion. */
static bool is_still(const Trial *trial, int lane, Vec3 velocity, const Jacobian *jacobian)
{
    double *const *fields = trial->stepper->tile->columns;
    double rate =
        greater(jacobian->frequency + jacobian->damping, 1 / trial->stepper->tile->resolution.dt);
    double rounding =
        trial->noise[lane] / rate + ROUNDING * ROUNDING * fields[FIELD_PEAK_SPEED][lane];
    return vec3_largest(velocity) <= greater(rounding, fields[FIELD_CREEP][lane]);
}

static void take_stiff(Trial *trial, int lane)
{
    Tile *tile = trial->stepper->tile;
    RadauStep step = {start_of(trial, lane), start_of(trial, lane), .h = trial->h[lane]};
    step.end.time = trial->end_time[lane];
    if (tile->columns[FIELD_METHOD][lane] != METHOD_ASLEEP) {
        step.jacobian = choose_method(trial, lane, &step.start);
        step.noise = trial->noise[lane];
        radau_take(trial->probe, &step);
    }
    /* Still from one row to the next, under forces that time does not change, it is at rest. */
    if (tile->columns[FIELD_METHOD][lane] == METHOD_STIFF && tile->world->is_autonomous &&
        step.error <= 1 && step.h == tile->resolution.dt &&
        is_still(trial, lane, step.start.velocity, &step.jacobian) &&
        is_still(trial, lane, step.end.velocity, &step.jacobian))
        tile->columns[FIELD_METHOD][lane] = METHOD_ASLEEP;
    replace(trial, lane, TRIAL_STIFF, &step);
}

bool trial_take(Trial *trial)
{
    Tile *tile = trial->stepper->tile;
    int stiff_count = 0;
    for (int lane = 0; tile->has_stiff && lane < tile->count; lane++)
        stiff_count += tile->columns[FIELD_METHOD][lane] != METHOD_EXPLICIT;
    if (trial->has_others)
        memset(trial->kind, TRIAL_EXPLICIT, tile->capacity * sizeof *trial->kind);
    trial->has_others = false;
    if (tile->has_grounded)
        tile_copy_vectors(tile, tile->direction, tile->heading);
    bool is_clear = false;
    if (stiff_count < tile->count)
        is_clear = dormand_prince_step(trial) && !stiff_count;
    else
        stepper_swap(trial->stepper);
    for (int lane = 0; stiff_count && lane < tile->count; lane++)
        if (tile->columns[FIELD_METHOD][lane] != METHOD_EXPLICIT && trial->h[lane] > 0)
            take_stiff(trial, lane);
    /* A limit reads the peak speed, so its evaluation at the end is not that of the next start. */
    trial->stepper->is_stale |= tile->has_limits || stiff_count;
    return !(trial->pacer && pacing_check(trial)) && is_clear;
}

/* The error of a substep goes as h^5, and the usual controller takes its fifth root. The fourth
 * root serves as well, and needs only sqrt(), which every processor rounds alike. */
VECTORISED static bool trial_choose_next(const Trial *shared, const double *remaining,
                                         LaneFlag *troubled)
{
    const Trial trial = *shared;
    const Tile *tile = trial.stepper->tile;
    double *next = tile->columns[FIELD_SUBSTEP], dt = tile->resolution.dt;
    LaneFlag any = 0;
    FOR_LANES (lane, tile->count) {
        double h = trial.h[lane], error = trial.error[lane], tries = trial.tries[lane] + 1;
        double growth = greater(0.1, lesser(0.85 / sqrt(sqrt(error)), trial.most_growth[lane]));
        bool passes = error <= 1, is_idle = h == 0;
        /* A substep that was cut short says little against a longer one. */
        bool keeps = (passes & (h == dt)) | ((error < 0.5) & (h >= remaining[lane]));
        double chosen = lesser(greater(keeps ? next[lane] : 0, h * growth), dt);
        next[lane] = is_idle ? next[lane] : chosen;
        trial.tries[lane] = is_idle ? tries - 1 : tries;
        bool is_due = trial_is_review_due(tries);
        bool is_short =
            (!passes) & (chosen * SHORT_SUBSTEPS_A_STEP < dt) & (error != TRIAL_PACED_ERROR);
        any |= troubled[lane] = (!is_idle) & (is_due | is_short);
    }
    return any;
}

bool trial_control(Trial *trial, const double *remaining, LaneFlag *troubled)
{
    return trial_choose_next(trial, remaining, troubled);
}

/* The creep must be well above the error of a velocity, or no substep could land within it. A body
 * that has yet to move has no peak speed, and takes its scale from the friction that holds it:
 * within the creep, that is damping * creep. */
static void raise_creep(Trial *trial, int lane, const Point *start, const Jacobian *jacobian)
{
    Tile *tile = trial->stepper->tile;
    double *creep = &tile->columns[FIELD_CREEP][lane];
    double friction = vec3_largest(start->velocity) <= *creep ? jacobian->damping * *creep : 0;
    double scale = greater(tile->columns[FIELD_PEAK_SPEED][lane], friction * tile->resolution.dt);
    *creep = greater(CREEP_SHARE * scale, *creep);
    trial->stepper->is_stale = true;
}

/* A force may have no value just past a boundary that the body never gets beyond, as with sqrt(z)
 * and a stop at z = 0. No substep can then cross it, so a body that has crept to within rounding
 * coasts the rest. */
static void coast(Trial *trial, int lane, const Point *start)
{
    Tile *tile = trial->stepper->tile;
    RadauStep step = {.end = point_ahead(start, trial->h[lane]),
                      .start_slope = start->acceleration,
                      .end_slope = start->acceleration};
    replace(trial, lane, TRIAL_COAST, &step);
    tile->columns[FIELD_SUBSTEP][lane] = tile->resolution.dt;
}

/* Whether the substep moves the time, or the position, by hardly more than rounding. */
static bool is_within_rounding(const Trial *trial, int lane, const Point *start)
{
    double h = trial->h[lane], dt = trial->stepper->tile->resolution.dt;
    double travel = h * (vec3_largest(start->velocity) + h * vec3_largest(start->acceleration));
    return h < NEAR_BANDS * tolerance_instant(start->time, dt) ||
           (h < GLANCE * dt && travel < BAND * vec3_largest(start->position));
}

/* From rest, a force like sqrt(t) has the same relative error in a substep of any length. One that
 * is this short adds next to nothing to the speed that follows, and gives the next their scale. */
static bool is_first_from_rest(const Trial *trial, int lane, const Point *start)
{
    const Tile *tile = trial->stepper->tile;
    Resolution resolution = tile->resolution;
    Vec3 gained = vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane);
    bool is_bounded = trial->h[lane] * vec3_largest(start->acceleration) <=
                      4 * vec3_largest(gained) + LEAST_SPEED;
    return isfinite(trial->error[lane]) && is_bounded &&
           tile->columns[FIELD_PEAK_SPEED][lane] <= GLANCE * vec3_largest(gained) &&
           trial->h[lane] < SUBSTEP_SHARE * resolution.tolerance * resolution.dt +
                                16 * NEAR_BANDS * tolerance_instant(start->time, resolution.dt);
}

Trouble trial_review(Trial *trial, int lane, double elapsed)
{
    Tile *tile = trial->stepper->tile;
    Point start = start_of(trial, lane);
    double h = trial->h[lane], error = trial->error[lane], dt = tile->resolution.dt;
    if (trial->tries[lane] > ACCURATE_WORK_BUDGET)
        return TROUBLE_OVER_BUDGET;
    if (tile->columns[FIELD_METHOD][lane] == METHOD_ASLEEP)
        return TROUBLE_NONE;
    Jacobian jacobian = choose_method(trial, lane, &start);
    if (tile->world->has_creep)
        raise_creep(trial, lane, &start, &jacobian);
    if (error <= 1)
        return TROUBLE_NONE;
    if (!vec3_is_finite(start.acceleration))
        return TROUBLE_SINGULAR;
    if (!isfinite(error) && is_within_rounding(trial, lane, &start))
        coast(trial, lane, &start);
    else if (h * (jacobian.damping + jacobian.frequency) < FOLLOWED_DECAYS &&
             is_first_from_rest(trial, lane, &start))
        trial->error[lane] = 0;
    /* Time is finest early in a step, and a stiff decay may need all of that. */
    else if (h < 4 * ROUNDING * lesser(greater(elapsed, GLANCE * dt), 1 / jacobian.damping))
        return TROUBLE_SINGULAR;
    return TROUBLE_NONE;
}
