/* The loop of `accurate`. Each island has its own time and its own substep, and goes on at its own
 * pace until it reaches the horizon. No substep crosses a row, so every row is the end of one. */
#include "sim/loop.h"

#include "dynamics/dynamics.h"

/* Gives each lane its h: what its error allows, up to the end of its step or its next known knot.
 * The way there is divided evenly, which gives the least error for the work. */
VECTORISED static void loop_choose_substeps(const Loop *loop)
{
    const Clock clock = loop->clock;
    const Trial trial = *loop->trial;
    const Tile *tile = loop->stepper->tile;
    const double *next = tile->columns[FIELD_SUBSTEP],
                 *knots = tile_root(tile, loop->world->knot_root);
    const double horizon = (double)loop->horizon, dt = tile->resolution.dt;
    double *remaining = loop->remaining;
    FOR_LANES (lane, tile->count) {
        double time = trial.start_time[lane], finish = clock.finish[lane], knot = knots[lane];
        bool meets_knot = knot < finish - tolerance_instant(finish, dt);
        double room = meets_knot ? knot - time : clock.length[lane] - clock.elapsed[lane];
        double even = room / greater(1, ceil(room / next[lane]));
        double h = trial.aim[lane] > 0 ? lesser(trial.aim[lane], room) : even;
        double end = greater(time, lesser(clock.start[lane] + (clock.elapsed[lane] + h), finish));
        bool moves = clock.step[lane] <= horizon;
        remaining[lane] = room;
        trial.aim[lane] = 0;
        trial.h[lane] = moves ? h : 0;
        trial.end_time[lane] = !moves ? time : h < room ? end : meets_knot ? knot : finish;
    }
}

static void try_substeps(Loop *loop)
{
    Trial *trial = loop->trial;
    Tile *tile = loop->stepper->tile;
    if (loop->stepper->is_stale)
        tile_copy(tile, tile->columns[FIELD_TIME], trial->start_time);
    stepper_refresh(loop->stepper);
    loop_choose_substeps(loop);
    tile_share_least(tile, trial->h);
    tile_share_least(tile, trial->end_time);
    trial_take(trial);
    if (!trial_control(trial, loop->remaining, loop->flags))
        return;
    FOR_ISLANDS (island, tile) {
        Trouble trouble = loop->flags[island.first]
                              ? trial_review(trial, island, loop->clock.elapsed[island.first])
                              : TROUBLE_NONE;
        if (trouble != TROUBLE_NONE)
            loop_fail_island(loop, island, trouble);
        else if (loop->contacts && loop->flags[island.first])
            contacts_review(loop, island);
    }
}

/* Moves the lanes that have passed to the end of their substeps, and takes the others back. */
VECTORISED static void loop_commit(Loop *loop)
{
    const Clock clock = loop->clock;
    const Trial trial = *loop->trial;
    const StepColumns columns = stepper_columns(loop->stepper);
    double *peaks = loop->stepper->tile->columns[FIELD_PEAK_SPEED];
    LaneFlag any_fails = 0, any_idles = 0;
    FOR_LANES (lane, columns.count) {
        bool passes = (trial.error[lane] <= 1) & (trial.h[lane] > 0);
        double end = trial.end_time[lane];
        double elapsed =
            end >= clock.finish[lane] ? clock.length[lane] : clock.elapsed[lane] + trial.h[lane];
        clock.elapsed[lane] = passes ? elapsed : clock.elapsed[lane];
        trial.start_time[lane] = passes ? end : trial.start_time[lane];
        peaks[lane] = passes ? trial.peak_speed[lane] : peaks[lane];
        any_fails |= (!passes) & (trial.h[lane] > 0);
        any_idles |= trial.h[lane] == 0;
    }
    loop->stepper->is_stale |= any_fails != 0;
    loop->has_idled |= any_idles != 0;
    if (!any_fails && !any_idles)
        return;
    FOR_LANES (lane, columns.count) {
        bool passes = (trial.error[lane] <= 1) & (trial.h[lane] > 0);
        vec3_store(columns.new_position, lane,
                   vec3_select(passes, vec3_load(columns.new_position, lane),
                               vec3_load(columns.position, lane)));
        vec3_store(columns.new_velocity, lane,
                   vec3_select(passes, vec3_load(columns.new_velocity, lane),
                               vec3_load(columns.velocity, lane)));
    }
}

/* A knot needs no instant: the table just goes on with its next segment. */
VECTORISED static void loop_pass_knots(const Loop *loop)
{
    const Tile *tile = loop->stepper->tile;
    const double *times = loop->trial->start_time, *knots = tile_root(tile, loop->world->knot_root);
    double *held = tile->columns[FIELD_HELD_TIME], dt = tile->resolution.dt;
    LaneFlag any = 0;
    FOR_LANES (lane, tile->count) {
        double soon = times[lane] + tolerance_instant(times[lane], dt);
        held[lane] = knots[lane] <= soon ? soon : held[lane];
        any |= knots[lane] <= soon;
    }
    loop->stepper->is_stale |= any != 0;
}

/* Starts the next step of each lane that has completed one. Those for which it may be the last are
 * flagged instead. Returns whether there are any. */
VECTORISED static bool loop_turn_clocks(const Loop *loop)
{
    const StepStart columns = loop_step_start(loop);
    const Clock clock = loop->clock;
    const double horizon = (double)loop->horizon;
    LaneFlag *flags = loop->flags, any = 0;
    FOR_LANES (lane, loop->stepper->tile->count) {
        double finish = clock.finish[lane], step = clock.step[lane];
        bool completes = (clock.elapsed[lane] >= clock.length[lane]) & (step <= horizon);
        bool is_asleep = loop_is_asleep(&columns, lane);
        bool is_flagged = (finish >= lesser(columns.ends[lane], columns.plan.end)) | is_asleep;
        any |= flags[lane] = completes & is_flagged;
        loop_enter_step(&columns, lane, completes & (!is_flagged), step + 1, finish);
    }
    return any;
}

static void turn_clocks(Loop *loop)
{
    Tile *tile = loop->stepper->tile;
    if (loop->world->has_knots)
        loop_pass_knots(loop);
    for (int lane = loop_turn_clocks(loop) ? 0 : tile->count; lane < tile->count; lane++) {
        if (!loop->flags[lane])
            continue;
        double finish = tile->columns[FIELD_TIME][lane] = loop->clock.finish[lane];
        if (finish >= tile->columns[FIELD_END][lane] ||
            (finish >= loop->course->plan.end && loop->world->watches.count)) {
            Probe *probe = loop_begin_instant(loop, lane)->probe;
            probe_take(probe, tile, lane, false);
            probe_aim(probe, (Vec3){0});
            probe_forget(probe);
            loop_end_instant(loop, lane, true);
        }
        if (loop->clock.step[lane] < INFINITY)
            loop_start_step(loop, lane, (int64_t)loop->clock.step[lane] + 1);
    }
}

/* Whether every lane is about to try all of the same step. */
static bool is_in_step(const Loop *loop)
{
    const Tile *tile = loop->stepper->tile;
    const Clock *clock = &loop->clock;
    double dt = tile->resolution.dt;
    for (int lane = 0; lane < tile->count; lane++)
        if (clock->step[lane] != clock->step[0] || clock->length[lane] != dt ||
            tile->columns[FIELD_SUBSTEP][lane] != dt ||
            tile->columns[FIELD_METHOD][lane] != METHOD_EXPLICIT)
            return false;
    return !loop->world->has_knots;
}

/* While all lanes take whole steps and nothing happens, they need no clocks of their own. This
 * gives the same bits as the loop below, and takes back the first step that is not so simple. */
static void take_whole_steps(Loop *loop)
{
    const Plan *plan = &loop->course->plan;
    Trial *trial = loop->trial;
    Stepper *stepper = loop->stepper;
    Tile *tile = stepper->tile;
    int64_t step = (int64_t)loop->clock.step[0];
    if (loop->horizon < step + 2 || loop->world->kind.is_coupled || loop->chronicle ||
        !is_in_step(loop))
        return;
    tile_fill(tile, trial->h, plan->dt);
    for (int64_t last = lesser_whole(loop->horizon, loop_first_last_step(loop) - 1); step <= last;
         step++) {
        if (loop->world->reads_time || trial->pacer) {
            tile_fill(tile, trial->start_time, plan_time(plan, step - 1));
            tile_fill(tile, trial->end_time, plan_time(plan, step));
            tile_copy(tile, tile->columns[FIELD_TIME], trial->start_time);
        }
        stepper_refresh(stepper);
        if (!trial_take(trial)) {
            stepper_swap(stepper);
            stepper->is_stale = true;
            break;
        }
        double *peaks = tile->columns[FIELD_PEAK_SPEED];
        tile->columns[FIELD_PEAK_SPEED] = trial->peak_speed;
        trial->peak_speed = peaks;
    }
    for (int lane = 0; lane < tile->count; lane++)
        loop_start_step(loop, lane, step);
}

void loop_advance_continuously(Loop *loop)
{
    loop->stepper->is_stale |= loop->has_idled;
    loop->has_idled = false;
    if (loop_gather(loop, false))
        take_whole_steps(loop);
    while (loop_gather(loop, true)) {
        try_substeps(loop);
        bool has_crossings = loop_find_crossings(loop);
        loop_commit(loop);
        if (has_crossings)
            loop_resolve_crossings(loop);
        if (loop->world->kind.is_coupled)
            islands_turn(loop);
        turn_clocks(loop);
    }
}
