/* Step control. Most lanes need only the error test. An island whose substeps grow very short or
 * very many is looked at alone, to tell stiffness and rounding noise from a real singularity. */
#include "integrate/trial.h"

#include "base/memory.h"
#include "dynamics/dynamics.h"
#include "dynamics/heaps.h"
#include "integrate/stiff.h"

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

Trial *trial_create(Stepper *stepper, double most_tries)
{
    const Tile *tile = stepper->tile;
    Trial *trial = ARENA_NEW(tile->arena, Trial, 1);
    *trial = (Trial){stepper, ARENA_NEW(tile->arena, Stiff, 1), most_tries, .kind = new_flags(tile),
                     .pacer = pacer_create(tile)};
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
    trial->encounters = encounters_create(trial);
    return trial;
}

/* Puts a trial that was made alone in place of the lane's explicit one. */
static void replace(Trial *trial, int lane, TrialKind kind, const StiffBody *body)
{
    Tile *tile = trial->stepper->tile;
    const World *world = tile->world;
    tile->columns[FIELD_TIME][lane] = trial->end_time[lane];
    vec3_store(tile_vectors(tile, FIELD_POSITION), lane, body->end.position);
    vec3_store(tile_vectors(tile, FIELD_VELOCITY), lane, body->end.velocity);
    vec3_store(tile->acceleration, lane, body->end_slope);
    vec3_store(trial->start_slope, lane, body->start_slope);
    vec3_store(trial->end_slope, lane, body->end_slope);
    trial->kind[lane] = kind;
    trial->has_others = true;
    trial->error[lane] = body->error;
    trial->peak_speed[lane] =
        greater(tile->columns[FIELD_PEAK_SPEED][lane], vec3_largest(body->end.velocity));
    trial->near_active[lane] = world->active.first < world->active.end;
    trial->near_passive[lane] = world->passive.first < world->passive.end;
    trial->stepper->is_stale = true;
}

/* The speed that the body's noise adds up to, before damping, a swing or the step ends that. */
static double speed_of_noise(const Stiff *stiff, const StiffBody *body)
{
    return body->noise / greater(body->frequency + body->damping, 1 / stiff->tile->resolution.dt);
}

/* Whether the body moves by no more than its error could account for. */
static bool is_quiet(const Stiff *stiff, const StiffBody *body)
{
    return vec3_largest(body->start.velocity) <=
           16 * trial_allowed_speed(stiff->tile->resolution.tolerance, 0, stiff->peak_speed,
                                    speed_of_noise(stiff, body));
}

/* An oscillation that has died away counts as stiff too: following its error would be all the
 * work. In a link that is in motion, the sign of that is a substep too long to be following it. */
static bool is_stiff(const Stiff *stiff, const StiffBody *body, double next_h)
{
    double dt = stiff->tile->resolution.dt, rate = greater(body->damping, body->turning);
    if (stiff->tile->coupling)
        rate = greater(body->frequency / 2, rate);
    return (rate * dt > STIFF_DECAYS && rate * next_h > FOLLOWED_DECAYS) ||
           (greater(body->damping, body->frequency) * dt > STABLE_DECAYS &&
            !stiff->tile->coupling && is_quiet(stiff, body));
}

/* Measures the noise of the island's lanes, and chooses their method. */
static void choose_method(Trial *trial, Span island)
{
    Tile *tile = trial->stepper->tile;
    Stiff *stiff = trial->stiff;
    stiff_linearise(stiff, trial, island);
    bool any = false;
    FOR_EACH (body, stiff->bodies)
        any |= is_stiff(stiff, body, tile->columns[FIELD_SUBSTEP][island.first]);
    FOR_SPAN (lane, island) {
        trial->noise[lane] = stiff->bodies.items[lane - island.first].noise;
        tile->columns[FIELD_METHOD][lane] = any ? METHOD_STIFF : METHOD_EXPLICIT;
    }
    tile->has_stiff |= any;
}

/* Whether nothing but rounding, or the creep, is left of a lone body's motion from one row to the
 * next. Under forces that time does not change, it is then at rest. */
static bool falls_asleep(const Trial *trial, int lane)
{
    const Tile *tile = trial->stepper->tile;
    const Stiff *stiff = trial->stiff;
    const StiffBody *body = stiff->bodies.items;
    double rounding = speed_of_noise(stiff, body) + ROUNDING * ROUNDING * stiff->peak_speed;
    return tile->world->is_autonomous && tile->columns[FIELD_METHOD][lane] == METHOD_STIFF &&
           body->error <= 1 && stiff->h == tile->resolution.dt &&
           greater(vec3_largest(body->start.velocity), vec3_largest(body->end.velocity)) <=
               greater(rounding, tile->columns[FIELD_CREEP][lane]);
}

/* Pacing reads these of the end, where they would otherwise be those of an explicit trial. */
static void take_evaluation(Trial *trial, int lane, int body)
{
    Tile *tile = trial->stepper->tile;
    const Tile *source = trial->stiff->tile;
    FOR_EACH (field, tile->world->coupled_fields)
        tile->columns[*field][lane] = source->columns[*field][body];
    tile->normal_force[lane] = source->normal_force[body];
    if (tile->columns[FIELD_MODE][lane] == MODE_STUCK)
        tile->margins[MARGIN_FRICTION][lane] = trial->margin_samples[0][MARGIN_FRICTION][lane] =
            source->margins[MARGIN_FRICTION][body];
}

static void take_stiff(Trial *trial, Span island)
{
    double *methods = trial->stepper->tile->columns[FIELD_METHOD];
    if (methods[island.first] == METHOD_ASLEEP) {
        replace(trial, island.first, TRIAL_STIFF,
                &(StiffBody){.end = trial_start_of(trial, island.first)});
        return;
    }
    choose_method(trial, island);
    radau_take(trial->stiff);
    if (falls_asleep(trial, island.first))
        methods[island.first] = METHOD_ASLEEP;
    FOR_SPAN (lane, island) {
        replace(trial, lane, TRIAL_STIFF, &trial->stiff->bodies.items[lane - island.first]);
        take_evaluation(trial, lane, lane - island.first);
    }
}

/* Returns how many lanes are not explicit. A body that has just joined an island takes its method.
 */
static int count_stiff(Tile *tile)
{
    int count = 0;
    if (tile->has_stiff)
        tile_share_greatest(tile, tile->columns[FIELD_METHOD]);
    for (int lane = 0; tile->has_stiff && lane < tile->count; lane++)
        count += tile->columns[FIELD_METHOD][lane] != METHOD_EXPLICIT;
    return count;
}

/* A heap at rest has nothing but the rounding of its solution for an acceleration. */
static void allow_for_heaps(Trial *trial)
{
    const Tile *tile = trial->stepper->tile;
    for (int lane = 0; lane < tile->count; lane++)
        trial->noise[lane] =
            greater(HEAP_ROUNDING * tile->coupling->heaps->scales[lane], trial->noise[lane]);
}

bool trial_take(Trial *trial)
{
    Tile *tile = trial->stepper->tile;
    if (tile->world->kind.has_heaps)
        allow_for_heaps(trial);
    int stiff_count = count_stiff(tile);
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
    if (stiff_count)
        FOR_ISLANDS (island, tile)
            if (tile->columns[FIELD_METHOD][island.first] != METHOD_EXPLICIT &&
                trial->h[island.first] > 0)
                take_stiff(trial, island);
    /* A limit reads the peak speed, and a pair's switch the state at the start of the substep. With
     * either, the evaluation at the end is not that of the next start. */
    trial->stepper->is_stale |= tile->has_limits || stiff_count || tile->world->held_copies.count;
    if (trial->encounters && stiff_count)
        machine_run(&tile->machine, tile->columns, tile->count);
    if (trial->encounters)
        encounters_judge(trial->encounters);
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
    const Tile *tile = trial->stepper->tile;
    tile_share_greatest(tile, trial->error);
    bool any = trial_choose_next(trial, remaining, troubled);
    if (!trial->encounters)
        return any;
    tile_share_least(tile, tile->columns[FIELD_SUBSTEP]);
    const LaneFlag *collapses = encounters_collapses(trial->encounters);
    FOR_ISLANDS (island, tile)
        FOR_SPAN (lane, island)
            any |= troubled[island.first] |= collapses[lane];
    return any;
}

/* The creep must be well above the error of a velocity, or no substep could land within it. A body
 * that has yet to move has no peak speed, and takes its scale from the friction that holds it:
 * within the creep, that is damping * creep. */
static void raise_creep(Trial *trial, Span island)
{
    Tile *tile = trial->stepper->tile;
    double *creeps = tile->columns[FIELD_CREEP], raised = CREEP_SHARE * trial->stiff->peak_speed;
    FOR_SPAN (lane, island) {
        const StiffBody *body = &trial->stiff->bodies.items[lane - island.first];
        double friction =
            vec3_largest(body->start.velocity) <= creeps[lane] ? body->damping * creeps[lane] : 0;
        raised =
            greater(greater(CREEP_SHARE * (friction * tile->resolution.dt), creeps[lane]), raised);
    }
    FOR_SPAN (lane, island)
        creeps[lane] = raised;
    trial->stepper->is_stale = true;
}

/* A force may have no value just past a boundary that the body never gets beyond, as with sqrt(z)
 * and a stop at z = 0. No substep can then cross it, so a body that has crept to within rounding
 * coasts the rest. */
static void coast(Trial *trial, Span island)
{
    Tile *tile = trial->stepper->tile;
    FOR_SPAN (lane, island) {
        const Point *start = &trial->stiff->bodies.items[lane - island.first].start;
        StiffBody body = {.end = point_ahead(start, trial->h[lane]),
                          .start_slope = start->acceleration,
                          .end_slope = start->acceleration};
        replace(trial, lane, TRIAL_COAST, &body);
        tile->columns[FIELD_SUBSTEP][lane] = tile->resolution.dt;
    }
}

/* Whether the substep moves the time, or every position, by hardly more than rounding. */
static bool is_within_rounding(const Stiff *stiff)
{
    double h = stiff->h, dt = stiff->tile->resolution.dt;
    bool is_still = h < GLANCE * dt;
    FOR_EACH (body, stiff->bodies) {
        double travel =
            h * (vec3_largest(body->start.velocity) + h * vec3_largest(body->start.acceleration));
        is_still &= travel <= BAND * vec3_largest(body->start.position);
    }
    return is_still || h < NEAR_BANDS * tolerance_instant(stiff->bodies.items->start.time, dt);
}

/* From rest, a force like sqrt(t) has the same relative error in a substep of any length. One that
 * is this short adds next to nothing to the speed that follows, and gives the next their scale. A
 * force that is far larger within it than at its end is a pole instead. */
static bool is_first_from_rest(const Trial *trial, Span island)
{
    const Stiff *stiff = trial->stiff;
    const Tile *tile = trial->stepper->tile;
    Resolution resolution = tile->resolution;
    double gained = 0, pushed = 0, last_push = 0, rate = 0;
    FOR_SPAN (lane, island) {
        const StiffBody *body = &stiff->bodies.items[lane - island.first];
        gained = greater(vec3_largest(vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane)), gained);
        pushed = greater(stiff->h * vec3_largest(body->start.acceleration), pushed);
        last_push =
            greater(stiff->h * vec3_largest(vec3_load(tile->acceleration, lane)), last_push);
        rate = greater(body->damping + body->frequency, rate);
    }
    double instant = tolerance_instant(trial->start_time[island.first], resolution.dt);
    return isfinite(trial->error[island.first]) && stiff->h * rate < FOLLOWED_DECAYS &&
           pushed <= 4 * gained + LEAST_SPEED && gained <= 4 * last_push &&
           stiff->peak_speed <= GLANCE * gained &&
           stiff->h <
               SUBSTEP_SHARE * resolution.tolerance * resolution.dt + 16 * NEAR_BANDS * instant;
}

static Trouble review_failure(Trial *trial, Span island, double elapsed)
{
    const Stiff *stiff = trial->stiff;
    /* Time is finest early in a step, and a stiff decay may need all of that. */
    double finest = greater(elapsed, GLANCE * stiff->tile->resolution.dt);
    FOR_EACH (body, stiff->bodies) {
        if (!body->is_scripted && !vec3_is_finite(body->start.acceleration))
            return TROUBLE_SINGULAR;
        finest = lesser(1 / fabs(body->damping), finest);
    }
    if (!isfinite(trial->error[island.first]) && is_within_rounding(stiff))
        coast(trial, island);
    else if (is_first_from_rest(trial, island))
        memset(trial->error + island.first, 0, (island.end - island.first) * sizeof(double));
    else if (stiff->h < 4 * ROUNDING * finest)
        return TROUBLE_SINGULAR;
    return TROUBLE_NONE;
}

Trouble trial_review(Trial *trial, Span island, double elapsed)
{
    Tile *tile = trial->stepper->tile;
    if (tile->columns[FIELD_METHOD][island.first] == METHOD_ASLEEP)
        return TROUBLE_NONE;
    choose_method(trial, island);
    FOR_SPAN (lane, island)
        if (trial->encounters && encounters_collapses(trial->encounters)[lane])
            return TROUBLE_COLLAPSE;
    if (tile->world->has_creep)
        raise_creep(trial, island);
    if (trial->tries[island.first] > trial->most_tries)
        return TROUBLE_OVER_BUDGET;
    return trial->error[island.first] <= 1 ? TROUBLE_NONE : review_failure(trial, island, elapsed);
}

View trial_reviewed(const Trial *trial, int body)
{
    return (View){trial->stiff->tile, body};
}
