/* The instants of bodies that act on one another.
 *
 * Each body resolves its events from the state before the instant, so none reads another's `set`.
 * Every body is then evaluated again with the others' changes, its news, which may fire more
 * events. That is repeated until nothing changes.
 *
 * Under `accurate` an island also pauses wherever one of its bodies ends or is born. */
#include "dynamics/dynamics.h"
#include "sim/loop.h"

enum { MOST_ROUNDS = 1000 };

/* In place of its step, for a lane that waits for a birth. */
static const double PARKED = DBL_MAX;

static bool lives(const Loop *loop, int lane)
{
    return loop->clock.step[lane] < INFINITY;
}

/* A link that any body has cut, even with its last act, is cut for all. */
static void share_cuts(const Loop *loop, Span island)
{
    FOR_EACH (link, loop->world->scene->interactions->links) {
        double *cuts = loop->stepper->tile->columns[link->cut_field], is_cut = 0;
        for (int lane = island.first; link->cut_field && lane < island.end; lane++)
            is_cut = greater(cuts[lane], is_cut);
        for (int lane = island.first; is_cut != 0 && lane < island.end; lane++)
            cuts[lane] = 1;
    }
}

/* Puts the island's living bodies together in a tile of their own, and notes their lanes. Returns
 * whether there are any. */
static bool take_seats(Loop *loop, Span island, double time)
{
    Tile *source = loop->stepper->tile;
    if (!loop->meeting) {
        loop->meeting = tile_create(source->arena, loop->world, loop->world->live,
                                    source->resolution, source->capacity);
        coupling_attach(loop->meeting, source->coupling->roster);
    }
    Tile *meeting = loop->meeting;
    share_cuts(loop, island);
    meeting->count = 0;
    FOR_SPAN (lane, island)
        if (lives(loop, lane))
            loop->order[meeting->count++] = lane;
    for (int field = FIELD_POSITION; field < loop->world->field_count; field++)
        for (int seat = 0; seat < meeting->count; seat++)
            meeting->columns[field][seat] = source->columns[field][loop->order[seat]];
    tile_fill(meeting, meeting->columns[FIELD_TIME], time);
    return meeting->count > 0;
}

static void evaluate_meeting(const Loop *loop)
{
    dynamics_prepare(loop->meeting);
    coupling_hold(loop->meeting);
    dynamics_evaluate(loop->meeting);
}

static Jolt jolt_of(Loop *loop, int lane, int seat)
{
    Vec3 velocity = vec3_load(tile_vectors(loop->meeting, FIELD_VELOCITY), seat);
    return loop->contacts ? contacts_jolt(loop, lane, velocity) : (Jolt){0};
}

/* Whether a body has anything to do or to tell, now that its island's heaps are resolved. */
static bool needs_instant(Loop *loop, int seat)
{
    const Tile *meeting = loop->meeting, *source = loop->stepper->tile;
    int lane = loop->order[seat];
    if (!loop->contacts || !contacts_are_all(loop->world) ||
        loop->clock.stir[lane] > STIR_OF_CONTACT)
        return true;
    bool is_new = tile_is_joined(source, lane) && !tile_is_joined(meeting, seat) &&
                  world_has_surfaces(loop->world);
    for (int field = FIELD_MODE; field <= FIELD_WALLS; field++)
        is_new |= meeting->columns[field][seat] != source->columns[field][lane];
    return is_new || jolt_of(loop, lane, seat).blows.count;
}

static void tell_news(Loop *loop, int lane, int seat, int round)
{
    const Tile *source = loop->stepper->tile;
    Instant *instant = loop_begin_instant(loop, lane);
    probe_take(instant->probe, loop->meeting, seat, true);
    if (loop->clock.stir[lane] == STIR_OF_BIRTH) {
        loop_meet_birth(loop, lane);
        loop->clock.stir[lane] = STIR_OF_CHANGE;
        return;
    }
    loop->clock.stir[lane] = STIR_NONE;
    FOR_EACH (field, loop->world->coupled_fields)
        probe_set(instant->probe, *field, source->columns[*field][lane]);
    instant->news = (View){loop->meeting, seat};
    instant->jolt = jolt_of(loop, lane, seat);
    if (round < MOST_ROUNDS)
        instant_resolve(instant, OCCASION_NEWS);
    else
        instant_explain_failure(
            instant, 0,
            "it chatters: its events and another body's set one another off without end");
    loop_end_instant(loop, lane, false);
}

static bool is_stirred(const Loop *loop, Span island)
{
    bool any = false;
    FOR_SPAN (lane, island) {
        any |= loop->clock.stir[lane] != STIR_NONE;
        loop->clock.stir[lane] = lives(loop, lane) ? loop->clock.stir[lane] : STIR_NONE;
    }
    return any;
}

static void pass_news(Loop *loop, int round)
{
    Tile *meeting = loop->meeting;
    bool any = false;
    for (int seat = 0; !any && seat < meeting->count; seat++)
        any = needs_instant(loop, seat);
    if (any)
        evaluate_meeting(loop);
    for (int seat = 0; seat < meeting->count; seat++) {
        if (any && needs_instant(loop, seat)) {
            tell_news(loop, loop->order[seat], seat, round);
            continue;
        }
        tile_read(meeting, seat, meeting->record);
        tile_write(loop->stepper->tile, loop->order[seat], meeting->record);
        loop->clock.stir[loop->order[seat]] = STIR_NONE;
        loop->stepper->is_stale = true;
    }
}

/* Returns whether there was anything to do. */
static bool settle(Loop *loop, Span island, double time)
{
    bool has_birth = false;
    FOR_SPAN (lane, island)
        has_birth |= loop->clock.stir[lane] == STIR_OF_BIRTH;
    int round = 0;
    for (; is_stirred(loop, island); round++)
        if (take_seats(loop, island, time) &&
            (!loop->contacts || contacts_resolve(loop, has_birth)))
            pass_news(loop, round);
    return round > 0;
}

void islands_settle(Loop *loop, int64_t step, double time)
{
    const Tile *tile = loop->stepper->tile;
    for (int lane = 0; lane < tile->count; lane++)
        loop->clock.step[lane] = lives(loop, lane) ? (double)step : INFINITY;
    FOR_ISLANDS (island, tile)
        settle(loop, island, time);
}

/* Returns the first of the island's lanes that lives, or -1. */
static int plan_pause(Loop *loop, Span island)
{
    const double *ends = loop->stepper->tile->columns[FIELD_END];
    double pause = loop->next_birth;
    int first = -1;
    FOR_SPAN (lane, island) {
        pause = lives(loop, lane) ? lesser(ends[lane], pause) : pause;
        first = first < 0 && lives(loop, lane) ? lane : first;
    }
    FOR_SPAN (lane, island)
        loop->clock.pause[lane] = pause;
    return first;
}

static void go_on(Loop *loop, Span island, int64_t step, double time)
{
    plan_pause(loop, island);
    FOR_SPAN (lane, island)
        if (lives(loop, lane))
            loop_go_on(loop, lane, step, time);
}

static void end_lives(Loop *loop, Span island, double time)
{
    if (take_seats(loop, island, time))
        evaluate_meeting(loop);
    const Tile *meeting = loop->meeting;
    bool is_last = time >= loop->course->plan.end && loop->world->watches.count;
    for (int seat = 0; seat < meeting->count; seat++) {
        Instant *instant = loop_begin_instant(loop, loop->order[seat]);
        probe_take(instant->probe, loop->meeting, seat, true);
        loop_end_instant(loop, loop->order[seat],
                         is_last || time >= meeting->columns[FIELD_END][seat]);
    }
    settle(loop, island, time);
}

static void turn(Loop *loop, Span island)
{
    const Clock *clock = &loop->clock;
    int first = island.first;
    if (settle(loop, island, loop->trial->start_time[first])) {
        if ((first = plan_pause(loop, island)) < 0)
            return;
        FOR_SPAN (lane, island)
            if (lives(loop, lane))
                loop_cut_step(loop, lane);
    }
    double time = clock->finish[first];
    if (clock->step[first] > (double)loop->horizon ||
        clock->elapsed[first] < clock->length[first] ||
        time < lesser(clock->pause[first], loop->course->plan.end))
        return;
    int64_t step = (int64_t)clock->step[first];
    end_lives(loop, island, time);
    go_on(loop, island, step, time);
    FOR_SPAN (lane, island)
        if (time >= loop->next_birth && lives(loop, lane))
            clock->step[lane] = PARKED;
}

void islands_turn(Loop *loop)
{
    FOR_ISLANDS (island, loop->stepper->tile)
        turn(loop, island);
}

void islands_start(Loop *loop, int64_t step, double time)
{
    Tile *tile = loop->stepper->tile;
    loop_sort_islands(loop);
    islands_settle(loop, step, time);
    FOR_ISLANDS (island, tile)
        go_on(loop, island, step, time);
}
