/* The heaps decide what rods, ropes and collisions do to an island. Each body's own instant then
 * raises its events. This file hands the one's findings to the other, and reports a jam. */
#include "dynamics/dynamics.h"
#include "sim/loop.h"

enum { MOST_NAMES = 6 };

bool contacts_are_all(const World *world)
{
    return !world->guards.count && !world->watches.count && !world->has_knots &&
           !world->has_creep && !world->scene->relief;
}

static void keep_state(const Loop *loop, int lane)
{
    const Tile *tile = loop->stepper->tile;
    vec3_store(loop->contacts->positions, lane,
               vec3_load(tile_vectors(tile, FIELD_POSITION), lane));
    vec3_store(loop->contacts->velocities, lane,
               vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane));
    loop->contacts->blows[lane] = (Span){0};
}

static void read_before(const Loop *loop, int lane, double time, double *record)
{
    tile_read(loop->stepper->tile, lane, record);
    record[FIELD_TIME] = time;
    vec3_write(record + FIELD_POSITION, vec3_load(loop->contacts->positions, lane));
    vec3_write(record + FIELD_VELOCITY, vec3_load(loop->contacts->velocities, lane));
    world_weigh(loop->world, record);
}

/* Gives each blow the state before the instant, while no body's `set` has changed it. */
static void describe_blow(const Loop *loop, Blow *blow, double time, double *before)
{
    read_before(loop, blow->lane, time, before);
    blow->before = before;
    if (blow->kind != EVENT_COLLIDE)
        return;
    read_before(loop, blow->detail, time, loop->contacts->earlier);
    FOR_EACH (copy, loop->world->scene->interactions->partner_copies)
        before[copy->input] = loop->contacts->earlier[copy->field];
    blow->detail = (int)loop->clock.member[blow->detail];
}

/* Sorts the blows by lane, each body's in the order in which they came. It is a counting sort:
 * until a lane is given its span, the span's end is minus the number of its blows. */
static void sort_blows(const Loop *loop, double time)
{
    Contacts *own = loop->contacts;
    Arena *arena = loop->stepper->tile->arena;
    int count = own->collisions.blows.count, size = loop->world->field_count, next = 0;
    Blow *sorted = ROOM_RESERVE(arena, own->sorted, count);
    double *befores = ROOM_RESERVE(arena, own->befores, count * size);
    FOR_EACH (blow, own->collisions.blows)
        own->blows[blow->lane].end--;
    FOR_EACH (blow, own->collisions.blows) {
        Span *span = &own->blows[blow->lane];
        if (span->end < 0) {
            next -= span->end;
            *span = (Span){next + span->end, next + span->end};
        }
        sorted[span->end] = *blow;
        describe_blow(loop, &sorted[span->end], time, befores + (size_t)span->end * size);
        span->end++;
    }
}

Jolt contacts_jolt(Loop *loop, int lane, Vec3 velocity)
{
    Contacts *own = loop->contacts;
    Span blows = own->blows[lane];
    for (int field = FIELD_MODE; field <= FIELD_WALLS; field++)
        own->earlier[field] = loop->stepper->tile->columns[field][lane];
    Jolt jolt = {.has_jumped =
                     blows.end > blows.first ||
                     vec3_largest(vec3_sub(velocity, vec3_load(own->velocities, lane))) > 0,
                 .earlier = own->earlier};
    if (blows.end > blows.first) {
        jolt.blows.items = own->sorted.items + blows.first;
        jolt.blows.count = blows.end - blows.first;
    }
    return jolt;
}

static int lane_of(const int *lanes, int seat)
{
    return lanes ? lanes[seat] : seat;
}

static void describe_jam(const Loop *loop, const Heaps *heaps, const int *lanes, Jam jam,
                         Buffer *text)
{
    static const char *const causes[] = {
        [JAM_NO_FORCE] =
            "it jams: no finite force fits the links and contacts of %s; friction or a path leaves "
            "no way to move, or links are stretched in one straight line and need some slack",
        [JAM_TORN] = "an event has set a position that the rod or rope of %s cannot reach; cut the "
                     "link in that event, or move its other end too",
        [JAM_NO_MOVE] = "no move after this step restores the lengths of the links of %s; try a "
                        "smaller dt or the integrator \"accurate\", and give slack to links in one "
                        "straight line",
        [JAM_AT_LIMIT] = "an event holds a body at a limit while a link or another body presses on "
                         "it, among %s; use a wall or a force",
        [JAM_COEFFICIENT] = "a surface's restitution and friction must be finite numbers, 0 or "
                            "more, where it meets %s",
        [JAM_ENDLESS] = "the work budget for one step is spent on the impacts of %s; try a larger "
                        "tolerance, a lower restitution or a smaller dt",
    };
    Buffer names = {0};
    int count = heaps->bodies.count;
    for (int seat = 0; seat < count && seat < MOST_NAMES; seat++) {
        Buffer name = {0};
        int member = (int)loop->clock.member[lane_of(lanes, heaps->bodies.items[seat].lane)];
        buffer_format(&names, "%s\"%.60s\"",
                      !seat               ? ""
                      : seat == count - 1 ? " and "
                                          : ", ",
                      loop->witness.name(loop->witness.listener.context, member, &name));
        buffer_free(&name);
    }
    if (count > MOST_NAMES)
        buffer_format(&names, " and %d more", count - MOST_NAMES);
    if (jam == JAM_TOO_LARGE) {
        buffer_format(text,
                      "its heap needs more contacts than the limit of %d, among %s; use fewer "
                      "bodies, or a plain integrator",
                      MOST_CONTACTS, names.bytes);
    } else {
        const char *place = strstr(causes[jam], "%s");
        buffer_format(text, "%.*s%s%s", (int)(place - causes[jam]), causes[jam], names.bytes,
                      place + 2);
    }
    buffer_free(&names);
}

/* Ends the bodies of the heap in hand. `lanes` are those of its tile in the loop's, or NULL. */
static void fail_heap(Loop *loop, const Heaps *heaps, const int *lanes, Jam jam, double time)
{
    Buffer text = {0};
    describe_jam(loop, heaps, lanes, jam, &text);
    bool any_gives_way = false;
    FOR_EACH (body, heaps->bodies)
        any_gives_way |= body->inverse_mass != 0;
    FOR_EACH (body, heaps->bodies) {
        int lane = lane_of(lanes, body->lane);
        if (any_gives_way && body->inverse_mass == 0)
            continue;
        Instant *instant = loop_begin_instant(loop, lane);
        probe_take(instant->probe, loop->stepper->tile, lane, false);
        probe_set(instant->probe, FIELD_TIME, time);
        INSTANT_FAIL(instant, "%s", text.bytes);
        loop_end_instant(loop, lane, false);
    }
    buffer_free(&text);
}

/* Charges the instant to the island's step, and ends an island that cannot afford it. It is looked
 * over for a crowd each time that its bodies have spent half a budget between them.
 */
static Jam charge(const Loop *loop)
{
    Collisions *collisions = &loop->contacts->collisions;
    int count = loop->meeting->count, period = ACCURATE_WORK_BUDGET / 2 / count + TRIES_AN_INSTANT;
    for (int seat = 0; seat < count; seat++)
        loop->trial->tries[loop->order[seat]] += TRIES_AN_INSTANT;
    int tries = (int)loop->trial->tries[loop->order[0]];
    if (collisions->busiest.end && tries > ACCURATE_WORK_BUDGET * 0.9) {
        heap_load(collisions->heaps, collisions->busiest);
        return JAM_ENDLESS;
    }
    bool has_rest = false;
    FOR_EACH (own, collisions->heaps->constraints)
        has_rest |= own->is_held;
    bool is_due = has_rest && tries >= period && tries % period < 2 * TRIES_AN_INSTANT;
    return is_due && collisions_are_crowded(collisions) ? JAM_TOO_LARGE : JAM_NONE;
}

bool contacts_resolve(Loop *loop, bool has_birth)
{
    Contacts *own = loop->contacts;
    Collisions *collisions = &own->collisions;
    Tile *meeting = loop->meeting;
    const int *lanes = loop->order;
    double time = meeting->columns[FIELD_TIME][0], *peaks = meeting->columns[FIELD_PEAK_SPEED];
    for (int seat = 0; seat < meeting->count; seat++) {
        keep_state(loop, lanes[seat]);
        peaks[seat] = greater(vec3_largest(vec3_load(own->velocities, lanes[seat])), peaks[seat]);
    }
    dynamics_prepare(meeting);
    coupling_hold(meeting);
    Jam jam = collisions_resolve(collisions, meeting, has_birth);
    if (!jam && loop->trial)
        jam = charge(loop);
    if (jam) {
        fail_heap(loop, collisions->heaps, lanes, jam, time);
        return false;
    }
    for (int seat = 0; seat < meeting->count; seat++)
        peaks[seat] = greater(vec3_largest(vec3_load(tile_vectors(meeting, FIELD_VELOCITY), seat)),
                              peaks[seat]);
    if (collisions->overlap.a != collisions->overlap.b)
        loop->witness.overlap(loop->witness.listener.context,
                              (int)loop->clock.member[lanes[collisions->overlap.a]],
                              (int)loop->clock.member[lanes[collisions->overlap.b]],
                              (int64_t)loop->clock.step[lanes[0]], time);
    FOR_EACH (blow, collisions->blows) {
        blow->lane = lanes[blow->lane];
        blow->detail = blow->kind == EVENT_COLLIDE ? lanes[blow->detail] : blow->detail;
    }
    sort_blows(loop, time);
    return true;
}

static bool is_finite(const Tile *tile, Span island)
{
    Vec3 sum = {0};
    FOR_SPAN (lane, island)
        sum = vec3_add(sum, vec3_add(vec3_load(tile_vectors(tile, FIELD_POSITION), lane),
                                     vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane)));
    return vec3_is_finite(sum);
}

void contacts_end_step(Loop *loop, int64_t number, Interval step)
{
    Collisions *collisions = &loop->contacts->collisions;
    Stepper *stepper = loop->stepper;
    Tile *tile = stepper->tile;
    bool is_spared = loop->course->ends_before_blows && number == loop->course->plan.steps;
    collisions->blows.count = 0;
    for (int lane = 0; lane < tile->count; lane++) {
        keep_state(loop, lane);
        loop->clock.step[lane] = (double)number;
    }
    if (tile_is_constrained(tile))
        dynamics_sum_forces(tile, tile->acceleration);
    FOR_ISLANDS (island, tile) {
        Jam jam =
            is_spared || !is_finite(tile, island) ? JAM_NONE
            : loop->world->scene->interactions->has_rigid_links
                ? shake_links(collisions, stepper, island)
                : passes_collide(collisions, stepper, loop->course->model->integrator, island);
        if (jam)
            fail_heap(loop, collisions->heaps, NULL, jam, step.end);
    }
    sort_blows(loop, step.end);
    stepper->is_stale = true;
    stepper_refresh(stepper);
}

/* An acceleration, or a force, of this many times those applied is taken to be on its way to
 * infinity. */
static const double UNSOUND_RATIO = 3000;

static bool is_overloaded(const Heaps *heaps)
{
    double weight = 0, force = 0;
    FOR_EACH (body, heaps->bodies)
        weight += body->inverse_mass == 0 ? 0 : heaps->scales[body->lane] / body->inverse_mass;
    FOR_EACH (row, heaps->solver.rows)
        force = greater(fabs(heap_constraint(heaps, row)->force), force);
    return force > UNSOUND_RATIO * weight;
}

static bool is_breaking(const Loop *loop, const Heaps *heaps)
{
    FOR_EACH (body, heaps->bodies)
        if (heaps->is_torn[body->lane] ||
            vec3_largest(vec3_load(loop->stepper->acceleration, body->lane)) >
                UNSOUND_RATIO * heaps->scales[body->lane])
            return true;
    return false;
}

static bool end_jam(Loop *loop, Span island, bool has_failed)
{
    Heaps *heaps = loop->stepper->tile->coupling->heaps;
    heaps_find_held(heaps);
    FOR_EACH (heap, heaps->spans) {
        int lane = heaps->constraints.items[heap->first].b;
        if (lane < island.first || lane >= island.end)
            continue;
        heap_load(heaps, *heap);
        if (!is_overloaded(heaps) && !(has_failed && is_breaking(loop, heaps)))
            continue;
        fail_heap(loop, heaps, NULL, JAM_NO_FORCE, loop->trial->start_time[island.first]);
        FOR_SPAN (each, island)
            loop->trial->error[each] = INFINITY;
        return true;
    }
    return false;
}

bool contacts_blame(Loop *loop, Span island)
{
    return end_jam(loop, island, true);
}

/* Links in one straight line can bear a load across them only by sagging within their reach. They
 * then shiver under a huge tension, for ever. */
void contacts_review(Loop *loop, Span island)
{
    enum { MANY_TRIES = ACCURATE_WORK_BUDGET / 300 };
    const Trial *trial = loop->trial;
    if (trial->tries[island.first] > MANY_TRIES && trial->error[island.first] <= 1)
        end_jam(loop, island, false);
}
