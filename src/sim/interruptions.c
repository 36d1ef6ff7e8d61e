/* What ends a substep of `accurate` early: a crossing, or a failure. */
#include "sim/loop.h"

/* Dense output is an order less exact than a substep's ends. So unless the error is negligible, or
 * the crossing is within this share of an end, the substep is taken again to end just past it. */
static const double DENSE_REACH = 0.02, NEGLIGIBLE_ERROR = 1e-3;

/* Ends a body, and fails its island's substep. The probe has its record. */
static void fail_body(Loop *loop, int lane, const char *cause)
{
    Instant *instant = loop_begin_instant(loop, lane);
    Point start = trial_start_of(loop->trial, lane);
    probe_place(instant->probe, &start);
    probe_aim(instant->probe, (Vec3){0});
    instant_explain_failure(instant, loop->trial->h[lane], cause);
    loop_end_instant(loop, lane, false);
    loop->trial->error[lane] = INFINITY;
    tile_share_greatest(loop->stepper->tile, loop->trial->error);
}

void loop_fail_island(Loop *loop, Span island, Trouble trouble)
{
    static const char *const causes[] = {
        [TROUBLE_SINGULAR] = "the step size underflowed: a force is singular here",
        [TROUBLE_OVER_BUDGET] = "the work budget for one step is spent: its motion changes far "
                                "faster than dt; try a smaller dt or a larger tolerance",
        [TROUBLE_COLLAPSE] = "it falls into another body, too closely to follow; give the force a "
                             "\"min_distance\", or a repulsive core",
    };
    int partner = -1, lane = island.first;
    if (loop->contacts && trouble != TROUBLE_COLLAPSE && contacts_blame(loop, island))
        return;
    if (loop->trial->encounters)
        lane = encounters_closest(loop->trial->encounters, island, &partner);
    FOR_SPAN (other, island) /* A force with no value is the more likely cause. */
        if (!vec3_is_finite(vec3_load(loop->stepper->acceleration, other)))
            lane = other, partner = -1;
    Buffer name = {0}, cause = {0};
    buffer_format(&cause, "%s", causes[trouble]);
    if (partner >= 0)
        buffer_format(&cause, "; the nearest body is \"%.200s\"",
                      loop->witness.name(loop->witness.listener.context,
                                         (int)loop->clock.member[partner], &name));
    View view = trial_reviewed(loop->trial, lane - island.first);
    probe_take(loop->instant->probe, view.tile, view.lane, false);
    fail_body(loop, lane, cause.bytes);
    buffer_free(&name);
    buffer_free(&cause);
}

VECTORISED static bool loop_find_near(const Loop *loop)
{
    const Trial trial = *loop->trial;
    double *wanted = loop->wanted;
    LaneFlag any = 0;
    FOR_LANES (lane, loop->stepper->tile->count) {
        LaneFlag is_near = (trial.near_active[lane] | trial.near_passive[lane]) &
                           (trial.error[lane] <= 1) & (trial.h[lane] > 0);
        wanted[lane] = is_near ? 1 : 0;
        any |= is_near;
    }
    return any;
}

static void search_margins(Loop *loop, Margins margins)
{
    Search *search = loop->search;
    search_run(search, margins);
    for (int lane = 0; lane < search->tile->count; lane++) {
        if (!isnan(search->found[lane]))
            continue;
        probe_take(loop->instant->probe, search->tile, lane, false);
        fail_body(loop, search->sources[lane],
                  "the work budget for one step is spent: a condition changes far faster than dt");
        loop->ends[lane] = search->found[lane] = INFINITY;
    }
}

/* Resolves the instant at which the search has left a lane. Returns the instant. */
static Instant *resolve(Loop *loop, int lane, Occasion occasion)
{
    int source = loop->search->sources[lane];
    Instant *instant = loop_begin_instant(loop, source);
    search_hand_over(loop->search, lane, instant);
    instant_resolve(instant, occasion);
    /* `tries` schedules reviews, which alter the substeps, so passive events are counted apart. */
    double *work =
        occasion == OCCASION_ACTIVE ? &loop->trial->tries[source] : &loop->search->work[lane];
    if (occasion != OCCASION_ACTIVE || !loop->contacts) /* Or else contacts.c counts it. */
        *work += TRIES_AN_INSTANT;
    if (*work > ACCURATE_WORK_BUDGET && !instant->has_ended)
        instant_explain_failure(instant, 0,
                                "the work budget for one step is spent: it chatters on a boundary, "
                                "switching back and forth without end");
    return instant;
}

/* A body that has failed takes its island's substep back. */
static void resume_watch(Loop *loop)
{
    Search *search = loop->search;
    tile_share_least(search->tile, search->until);
    tile_share_greatest(search->tile, loop->ends);
    tile_share_greatest(loop->stepper->tile, loop->trial->error);
    search_resume(search);
}

/* Raises the events that only watch, up to each lane's crossing. They change no bit of its motion.
 * One that coincides with that crossing is left to it, and so is told with the body on a surface.
 */
static void watch_substeps(Loop *loop)
{
    Search *search = loop->search;
    Trial *trial = loop->trial;
    bool any = false;
    for (int lane = 0; lane < search->tile->count; lane++) {
        int source = search->sources[lane];
        double together = NEAR_BANDS * tolerance_instant(trial->end_time[source], trial->h[source]);
        search->from[lane] = 0;
        search->until[lane] = lesser(loop->ends[lane] - together / trial->h[source], 1);
        if (!trial->near_passive[source] || !(trial->error[source] <= 1))
            search->until[lane] = 0;
        any |= search->until[lane] > 0;
    }
    while (any) {
        search_margins(loop, loop->world->passive);
        any = false;
        for (int lane = 0; lane < search->tile->count; lane++) {
            any |= search->found[lane] <= 1;
            search->from[lane] = lesser(search->found[lane], 1);
        }
        if (any && loop->chronicle)
            chronicle_visit(loop, search->found);
        if (any)
            search_visit(search, search->from);
        for (int lane = 0; lane < search->tile->count; lane++) {
            if (search->found[lane] > 1)
                continue;
            Instant *instant = resolve(loop, lane, OCCASION_PASSIVE);
            search_take_back(search, lane, instant);
            if (instant->has_ended) {
                loop_end_instant(loop, search->sources[lane], false);
                trial->error[search->sources[lane]] = loop->ends[lane] = INFINITY;
                search->until[lane] = 0;
            }
        }
        if (any)
            resume_watch(loop);
    }
}

/* Ends the substeps that have a crossing there. Returns whether there are any. */
static bool cut_substeps(Loop *loop)
{
    Search *search = loop->search;
    Trial *trial = loop->trial;
    bool any = false;
    for (int lane = 0; lane < search->tile->count; lane++) {
        any |= loop->ends[lane] <= 1;
        search->from[lane] = lesser(loop->ends[lane], 1);
    }
    if (any)
        search_visit(search, search->from);
    for (int lane = 0; lane < search->tile->count; lane++) {
        if (loop->ends[lane] >= 1)
            continue;
        if (loop->ends[lane] == LOOKOUT_AT_ONCE)
            search->tile->columns[FIELD_TIME][lane] = trial->start_time[search->sources[lane]];
        trial->h[search->sources[lane]] *= loop->ends[lane];
        trial->end_time[search->sources[lane]] = search->tile->columns[FIELD_TIME][lane];
    }
    return any;
}

static void share_flags(const Loop *loop, LaneFlag *flags)
{
    FOR_ISLANDS (island, loop->stepper->tile) {
        FOR_SPAN (lane, island)
            flags[island.first] |= flags[lane];
        FOR_SPAN (lane, island)
            flags[lane] = flags[island.first];
    }
}

/* The share of a search lane's substep at which a contact in its island closes. */
static double first_contact(const Loop *loop, int lane)
{
    return loop->lookout ? loop->lookout->shares[loop->search->sources[lane]] : INFINITY;
}

bool loop_find_crossings(Loop *loop)
{
    Trial *trial = loop->trial;
    Tile *tile = loop->stepper->tile;
    bool is_near = loop_find_near(loop), closes = loop->lookout && lookout_run(loop->lookout);
    if (loop->chronicle)
        chronicle_begin(loop);
    if (!is_near && !closes) {
        if (loop->chronicle)
            chronicle_take_substeps(loop, false);
        return false;
    }
    for (int lane = 0; closes && lane < tile->count; lane++)
        loop->wanted[lane] += loop->lookout->shares[lane] <= 1;
    tile_share_greatest(tile, loop->wanted);
    if (loop->world->kind.is_coupled) {
        share_flags(loop, trial->near_active);
        share_flags(loop, trial->near_passive);
    }
    Search *search = loop->search = loop->search ? loop->search : search_create(trial);
    search_gather(search, loop->wanted);
    for (int lane = 0; lane < search->tile->count; lane++) {
        search->from[lane] = 0;
        search->until[lane] =
            trial->near_active[search->sources[lane]] ? lesser(first_contact(loop, lane), 1) : 0;
    }
    search_margins(loop, tile_active_margins(search->tile));
    tile_copy(search->tile, loop->ends, search->found);
    for (int lane = 0; lane < search->tile->count; lane++) {
        int source = search->sources[lane];
        if (trial->error[source] <= 1)
            loop->ends[lane] = lesser(first_contact(loop, lane), loop->ends[lane]);
        if ((trial->kind[source] == TRIAL_STIFF || trial->error[source] > NEGLIGIBLE_ERROR) &&
            fabs(loop->ends[lane] - 0.5) < 0.5 - DENSE_REACH) {
            trial->aim[source] = trial->h[source] * loop->ends[lane] * (1 + DENSE_REACH / 16);
            trial->error[source] = loop->ends[lane] = INFINITY;
        }
    }
    watch_substeps(loop);
    if (loop->chronicle)
        chronicle_take_substeps(loop, true);
    return cut_substeps(loop);
}

/* A body that is about to touch another leaves its impacts to their heap. Returns whether that
 * leaves its own instant nothing to do. */
static bool leave_to_heaps(Loop *loop, int lane)
{
    Tile *tile = loop->search->tile;
    const World *world = loop->world;
    int source = loop->search->sources[lane];
    bool is_due = first_contact(loop, lane) <= loop->ends[lane] * (1 + LOOKOUT_TOGETHER);
    if (is_due && loop->lookout->is_met[source] && !tile_is_scripted(tile, lane))
        constraint_field(tile, CONTACT_IS_JOINED)[lane] = 1;
    bool is_clear = contacts_are_all(world);
    for (int margin = world->active.first;
         !tile_is_joined(tile, lane) && margin < world->first_limit_margin; margin++)
        is_clear &= tile->margins[margin][lane] > NEAR_BANDS * loop->search->bands[margin][lane];
    if (!is_clear)
        return false;
    tile_read(tile, lane, tile->record);
    tile_write(loop->stepper->tile, source, tile->record);
    loop->clock.stir[source] = STIR_OF_CONTACT;
    return loop->stepper->is_stale = true;
}

/* Returns whether the crossing needs no instant. It counts as one, so that the reviews fall alike.
 */
static bool pass_knot(Loop *loop, int lane)
{
    Search *search = loop->search;
    int source = search->sources[lane];
    double tries = loop->trial->tries[source] + TRIES_AN_INSTANT;
    if (tries > ACCURATE_WORK_BUDGET || !search_pass_knot(search, lane, search->tile->record))
        return false;
    loop->trial->tries[source] = tries;
    tile_write(loop->stepper->tile, source, search->tile->record);
    return loop->stepper->is_stale = true;
}

void loop_resolve_crossings(Loop *loop)
{
    for (int lane = 0; lane < loop->search->tile->count; lane++) {
        if (!(loop->ends[lane] <= 1) || (loop->lookout && leave_to_heaps(loop, lane)) ||
            pass_knot(loop, lane))
            continue;
        resolve(loop, lane, OCCASION_ACTIVE);
        loop_end_instant(loop, loop->search->sources[lane], false);
        loop->clock.stir[loop->search->sources[lane]] =
            STIR_OF_CHANGE; /* A pair's force may have jumped. */
    }
}
