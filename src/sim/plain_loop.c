/* The loop of the plain integrators: all lanes take one step of dt together, with no search. Those
 * whose contact or watches have changed then resolve an instant at its end. */
#include "sim/loop.h"

/* In steps. Fewer do not repay keeping the start, and a failure costs that many twice. */
enum { LEAST_COAST = 8, MOST_COAST = 512 };

static bool is_finite(const Tile *tile, int lane)
{
    return vec3_is_finite(vec3_add(vec3_load(tile_vectors(tile, FIELD_POSITION), lane),
                                   vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane)));
}

/* Flags the lanes that need an instant. Returns whether there are any. */
VECTORISED static bool plain_review(const Tile *tile, LaneFlag *flags)
{
    const World *world = tile->world;
    LaneFlag any = 0;
    FOR_LANES (lane, tile->count)
        flags[lane] = 0;
    for (int margin = world->active.first; margin < world->active.end; margin++) {
        const double *values = tile->margins[margin];
        FOR_LANES (lane, tile->count)
            any |= flags[lane] |= values[lane] <= 0;
    }
    FOR_EACH (own, world->watches) {
        const double *values = tile_root(tile, own->root),
                     *remembered = tile->columns[own->watch->field];
        FOR_LANES (lane, tile->count)
            any |= flags[lane] |= values[lane] != remembered[lane];
    }
    return any;
}

static void resolve(Loop *loop, int lane, Interval step, bool is_over)
{
    const Stepper *stepper = loop->stepper;
    Instant *instant = loop_begin_instant(loop, lane);
    stepper->tile->columns[FIELD_TIME][lane] = step.end;
    probe_take(instant->probe, stepper->tile, lane, true);
    instant->step_start =
        (Point){step.start, vec3_load(stepper->position, lane), vec3_load(stepper->velocity, lane),
                .acceleration = vec3_load(stepper->acceleration, lane)};
    if (loop->sighted_record)
        FOR_EACH (field, loop->world->coupled_fields)
            loop->sighted_record[*field] = loop->sighted_columns[*field][lane];
    instant->sighted_at_start = loop->sighted_record;
    if (loop->contacts)
        instant->jolt = contacts_jolt(loop, lane, probe_velocity(instant->probe));
    instant->step_lags = loop->course->model->integrator->new_velocity_share < 1;
    if (is_finite(stepper->tile, lane)) {
        instant_resolve(instant, OCCASION_ACTIVE);
    } else {
        probe_place(instant->probe, &instant->step_start);
        instant_explain_failure(instant, step.length,
                                "its position or velocity is no longer finite");
    }
    loop_end_instant(loop, lane, is_over);
}

/* An equality is looked for along the step, so it needs the other bodies at its start too. */
static void keep_sightings(Loop *loop)
{
    const Tile *tile = loop->stepper->tile;
    if (!loop->sighted_record) {
        loop->sighted_record = ARENA_NEW(tile->arena, double, loop->world->field_count);
        loop->sighted_columns = ARENA_NEW(tile->arena, double *, loop->world->field_count);
        FOR_EACH (field, loop->world->coupled_fields)
            loop->sighted_columns[*field] = tile_new_column(tile);
    }
    FOR_EACH (field, loop->world->coupled_fields)
        tile_copy(tile, loop->sighted_columns[*field], tile->columns[*field]);
}

/* Returns whether a body is gone. */
static bool take_step(Loop *loop, int64_t number, Interval step, bool may_end)
{
    Stepper *stepper = loop->stepper;
    Tile *tile = stepper->tile;
    const World *world = loop->world;
    if (loop->chronicle)
        chronicle_take_row(loop, number - 1, step.start);
    if (!stepper->is_stale && tile->is_at_rest && !may_end)
        return false;
    if (stepper->is_stale)
        tile_set_time(tile, step.start);
    stepper_refresh(stepper);
    if (tile->overshoots && !loop->has_warned && loop->witness.warn)
        loop->has_warned = loop->witness.warn(loop->witness.listener.context, stepper,
                                              loop->clock.member, number, step.start);
    if (world->equalities.count && (world->kind.sightings.count || world->scene->outcomes.count))
        keep_sightings(loop);
    bool has_failure = plain_step(loop->course->model->integrator, stepper, step), is_gone = false;
    if (!has_failure && !may_end && world->active.first == world->active.end &&
        !world->watches.count)
        return false;
    if (loop->contacts)
        contacts_end_step(loop, number, step);
    if (!plain_review(tile, loop->flags) && !has_failure && !may_end && !loop->contacts)
        return false;
    bool all_end = number == loop->course->plan.steps && world->watches.count;
    for (int lane = 0; lane < tile->count; lane++) {
        bool is_over = all_end || tile->columns[FIELD_END][lane] <= step.end;
        if (loop->clock.step[lane] == INFINITY)
            continue;
        if (loop->contacts && !loop->flags[lane])
            loop->flags[lane] =
                contacts_jolt(loop, lane, vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane))
                    .has_jumped;
        if (!is_over && !loop->flags[lane] && !(has_failure && !is_finite(tile, lane)))
            continue;
        loop->clock.step[lane] = (double)number;
        resolve(loop, lane, step, is_over);
        is_gone |= loop->clock.step[lane] == INFINITY;
    }
    if (world->kind.is_coupled)
        islands_settle(loop, number, step.end);
    return is_gone || loop->has_lost;
}

static Interval interval_of(const Plan *plan, int64_t number)
{
    return (Interval){plan_time(plan, number - 1), plan_time(plan, number), plan->dt};
}

static bool can_coast(const Loop *loop)
{
    const World *world = loop->world;
    return world->active.first == world->active.end && !world->watches.count &&
           !world->kind.is_coupled && !world->kind.path && !loop->chronicle;
}

/* Takes the steps from `first` to before `end`, or up to a warning. Returns the first that is left.
 * If a body may have failed, all are left, so that take_step() can find its step. */
static int64_t coast(Loop *loop, int64_t first, int64_t end)
{
    const Integrator *method = loop->course->model->integrator;
    const Plan *plan = &loop->course->plan;
    Stepper *stepper = loop->stepper;
    Tile *tile = stepper->tile;
    Interval step = interval_of(plan, first);
    if (stepper->is_stale)
        tile_set_time(tile, step.start);
    stepper_refresh(stepper);
    if (tile_is_constrained(tile))
        return first;
    Coast own = plain_start_coasting(method, stepper);
    int64_t number = first;
    for (; number < end && (!tile->overshoots || loop->has_warned); number++)
        plain_step(method, stepper, loop->world->reads_time ? interval_of(plan, number) : step);
    if (plain_stop_coasting(stepper, own))
        return number;
    loop->replay_end = number;
    return first;
}

/* Takes the steps from `first` to before `end`, or until a body is gone. Returns the next. */
static int64_t take_steps(Loop *loop, int64_t first, int64_t end, int64_t first_last, bool *is_gone)
{
    const Plan *plan = &loop->course->plan;
    int64_t number = first, coast_end = lesser_whole(end, first_last);
    if (coast_end - first >= LEAST_COAST && first >= loop->replay_end && can_coast(loop))
        number = coast(loop, first, coast_end);
    Interval step = {.end = plan_time(plan, number - 1), .length = plan->dt};
    for (; !*is_gone && number < end; number++) {
        step.start = step.end;
        step.end = plan_time(plan, number);
        *is_gone = take_step(loop, number, step, number >= first_last);
    }
    return number;
}

void loop_advance_plainly(Loop *loop)
{
    Tile *tile = loop->stepper->tile;
    loop->replay_end = 0;
    while (loop_gather(loop, false)) {
        int64_t number = (int64_t)loop->clock.step[0], first_last = loop_first_last_step(loop);
        for (bool is_gone = false; !is_gone && number <= loop->horizon;)
            number = take_steps(loop, number, lesser_whole(number + MOST_COAST, loop->horizon + 1),
                                first_last, &is_gone);
        for (int lane = 0; lane < tile->count; lane++)
            loop->clock.step[lane] = greater(loop->clock.step[lane], (double)number);
    }
}
