/* An instant is resolved by making one change at a time, until none is due. Each can call for any
 * of the others: an impact sets off an event, whose `set` lifts the body off the ground. */
#include "base/memory.h"
#include "dynamics/contact.h"
#include "dynamics/pin.h"
#include "events/rules.h"

enum { MOST_ROUNDS = 1000 };

Instant *instant_create(Arena *arena, const World *world, Resolution resolution, Listener listener)
{
    Instant *instant = ARENA_NEW(arena, Instant, 1);
    int surface_count = world->scene->surfaces.count;
    *instant = (Instant){
        .world = world,
        .resolution = resolution,
        .probe = probe_create(arena, world, resolution),
        .listener = listener,
        .solver = {.arena = arena},
        .levels = ARENA_NEW(arena, double, world->passive.end),
        .bands = ARENA_NEW(arena, double, world->passive.end),
        .notes = ARENA_NEW(arena, GuardNotes, world->guards.count),
        .before = ARENA_NEW(arena, double, world->field_count),
        .watch_values = ARENA_NEW(arena, double, world->watches.count),
        .surface_values = ARENA_NEW(arena, double, surface_count),
        .surface_bends = ARENA_NEW(arena, double, surface_count),
        .kinks = kinks_create(arena, world),
        .surface_normals = ARENA_NEW(arena, Vec3, surface_count),
        .was_struck = ARENA_NEW(arena, bool, surface_count),
    };
    return instant;
}

void instant_begin(Instant *instant, int member, int64_t step)
{
    instant->member = member;
    instant->step = step;
    instant->is_surveyed = instant->has_new_facets = instant->has_ended = instant->has_jumped =
        false;
    instant->error.kind = ERROR_NONE;
    instant->jolt = (Jolt){0};
}

/* Always true. */
static bool note_jump(Instant *instant)
{
    sliding_release_all(instant);
    return instant->has_jumped = true;
}

static bool is_news(const Instant *instant, const Watch *watch, EventKind kind)
{
    if (kind == EVENT_NONE || instant->is_silent)
        return watch->fires_at_start && kind == EVENT_OWN;
    /* A condition that turns true straight after birth still fires, and a body that starts on a
     * region's face enters it. */
    if (instant->occasion == OCCASION_BIRTH)
        return kind == EVENT_OWN || kind == EVENT_ENTER;
    return kind != EVENT_APEX || !(instant->has_jumped || instant->jolt.has_jumped);
}

/* Whether a body that has stopped rising starts to fall. One that creeps up to a balance has a
 * speed and an acceleration that are both no more than error. */
static bool starts_to_fall(Instant *instant)
{
    Point here = probe_point(instant->probe);
    View view = probe_look(instant->probe);
    Vec3 gravity = vec3_load(tile_root_vectors(view.tile, ROOT_GRAVITY), view.lane);
    if (instant->probe->record[FIELD_MODE] != MODE_FREE && vec3_largest(here.velocity) == 0 &&
        vec3_length(vec3_load(view.tile->load, view.lane)) <= view.tile->hold[view.lane])
        return false;
    return vec3_dot(here.acceleration, gravity) > GENTLEST_FALL * vec3_dot(gravity, gravity);
}

static bool report_breach(Instant *instant, const Watch *watch)
{
    const Scene *scene = instant->world->scene;
    scene_describe_breach(scene, &scene->requirements.items[watch->detail],
                          instant_keep_before(instant), &instant->error);
    instant->error.kind = instant->occasion == OCCASION_BIRTH ? ERROR_INPUT : ERROR_SIMULATION;
    return instant->has_ended = true;
}

static bool update_watch(Instant *instant, const Watch *watch, double value)
{
    double remembered = instant->probe->record[watch->field];
    if (watch->fall == EVENT_BREACH && value != 1)
        return report_breach(instant, watch);
    if (isnan(value) && watch->rise == EVENT_OWN) {
        INSTANT_FAIL(instant, "%s has no value", watch->place);
        return true;
    }
    if (value == remembered || isnan(value) || sliding_replaces(instant, watch))
        return false;
    EventKind kind = value != 0 ? watch->rise : watch->fall;
    bool is_told = is_news(instant, watch, kind);
    if (is_told && kind == EVENT_APEX && remembered == APEX_RISING && !starts_to_fall(instant)) {
        probe_set(instant->probe, watch->field, APEX_STALLED);
        return true;
    }
    probe_set(instant->probe, watch->field, value);
    if (is_told && instant_raise(instant, kind, watch->detail, NULL) && !instant->has_ended) {
        instant->may_turn = note_jump(instant);
        sliding_try_limits(instant, instant->last_fired = watch);
    }
    return true;
}

/* All are judged on one evaluation, so that one event's effect hides no other at this instant,
 * not even by stopping the body. */
static bool update_watches(Instant *instant)
{
    const World *world = instant->world;
    bool changed = false, has_stopped = false;
    for (int index = 0; index < world->watches.count; index++)
        instant->watch_values[index] = probe_root(instant->probe, world->watches.items[index].root);
    for (int index = 0; index < world->watches.count && instant->error.kind == ERROR_NONE;
         index++) {
        const Watch *watch = world->watches.items[index].watch;
        double value = instant->watch_values[index];
        has_stopped |= instant->has_ended;
        instant->has_ended = false;
        if (!has_stopped || (watch->fall != EVENT_BREACH && !isnan(value)))
            changed |= update_watch(instant, watch, value);
    }
    instant->has_ended |= has_stopped;
    instant->is_silent = false;
    return changed;
}

static void force_equalities(Instant *instant, double value)
{
    FOR_EACH (own, instant->world->equalities)
        probe_set(instant->probe, own->equality->field, value);
}

/* After a plain step, the equalities turn true in the order in which they held on the way. The
 * first `next` arrivals have had their turn. */
static void replay_arrivals(Instant *instant, size_t next)
{
    Buffer found = arrivals_find(instant);
    const Arrival *arrivals = (const Arrival *)found.bytes;
    size_t count = found.size / sizeof(Arrival);
    bool is_true = false;
    FOR_EACH (own, instant->world->equalities)
        is_true |= instant->probe->record[own->equality->sign_field] == 0;
    for (; next < count && !instant->has_ended; is_true = true) {
        force_equalities(instant, -1);
        if (is_true)
            update_watches(instant);
        double moment = arrivals[next].share;
        while (next < count && arrivals[next].share <= moment + ARRIVAL_PROBE)
            probe_set(instant->probe, arrivals[next++].field, 1);
        if (!instant->has_ended)
            update_watches(instant);
    }
    force_equalities(instant, 0);
    buffer_free(&found);
}

/* A plain body's state is as it is. Only its age, t - birth, has rounding to allow for. */
static void reach_last_age(Instant *instant)
{
    double birth = instant->probe->record[FIELD_BIRTH], time = instant->probe->record[FIELD_TIME];
    if (birth == 0 || birth == time)
        return;
    Buffer done = arrivals_find(instant);
    probe_set(instant->probe, FIELD_BIRTH, birth - ROUNDING / 4 * time);
    replay_arrivals(instant, done.size / sizeof(Arrival));
    buffer_free(&done);
    update_watches(instant);
    probe_set(instant->probe, FIELD_BIRTH, birth);
}

static bool meet_surfaces(Instant *instant, bool may_strike)
{
    if (!world_has_surfaces(instant->world))
        return false;
    if (world_is_scripted(instant->world, instant->probe->record))
        return footing_clamp_path(instant) && note_jump(instant);
    if (world_is_joined(instant->world, instant->probe->record))
        return false;
    if (may_strike && impact_rebound(instant))
        return note_jump(instant);
    return impact_choose_supports(instant);
}

/* One edge of a condition may have hidden another, until its guard turned back. */
static bool retry_limits(Instant *instant)
{
    const Watch *watch = instant->last_fired;
    instant->last_fired = NULL;
    return watch && watch->limits.count > 1 && sliding_try_limits(instant, watch);
}

static bool change_facets(Instant *instant)
{
    if (!instant->kinks || !kinks_update(instant))
        return false;
    if (world_is_joined(instant->world, instant->probe->record))
        instant->has_new_facets = true;
    else if (!instant->has_ended)
        impact_place(instant);
    return true;
}

/* Makes the first change that is due. */
static bool change_something(Instant *instant, bool may_strike)
{
    bool is_active = instant->occasion < OCCASION_PASSIVE;
    if ((is_active && change_facets(instant)) || switches_follow(instant) ||
        switches_land(instant) || switches_restore_values(instant) ||
        (is_active && sliding_update(instant)))
        return true;
    bool may_turn = instant->may_turn;
    instant->may_turn = false;
    return (may_turn && switches_turn_back(instant)) || update_watches(instant) ||
           switches_depart(instant) || (is_active && meet_surfaces(instant, may_strike)) ||
           switches_anticipate(instant) || retry_limits(instant) ||
           (footing_announce(instant) && note_jump(instant));
}

static void stop_spent_slide(Instant *instant)
{
    Probe *probe = instant->probe;
    if (!instant->is_surveyed || probe->record[FIELD_MODE] != MODE_SLIDING ||
        world_is_joined(instant->world, probe->record))
        return;
    View view = probe_look(probe);
    double stop_speed = contact_stop_speed(instant->resolution, probe->record[FIELD_PEAK_SPEED],
                                           view.tile->grip[view.lane]);
    double along = vec3_dot(vec3_load(view.tile->load, view.lane), probe->direction);
    if (!margin_has_crossed(probe_margin(probe, MARGIN_FRICTION),
                            instant->levels[MARGIN_FRICTION]) ||
        vec3_length(probe_velocity(probe)) > 4 * stop_speed)
        return;
    instant->spare_grip = greater(CREEPING_LOAD * along, 0);
    probe_set_vector(probe, FIELD_VELOCITY, (Vec3){0});
}

/* Takes out what the search, or a plain step, has overshot. Returns whether an impact may follow:
 * a plain step that ends exactly on a surface has not struck it yet. */
static bool prepare_to_act(Instant *instant)
{
    Probe *probe = instant->probe;
    const World *world = instant->world;
    stop_spent_slide(instant);
    probe_aim(probe, (Vec3){0});
    if (world->has_knots) {
        double time = probe->record[FIELD_TIME];
        probe_set(probe, FIELD_HELD_TIME, time + tolerance_instant(time, instant->resolution.dt));
    }
    instant->has_new_facets = kinks_update(instant) && world_is_joined(world, probe->record);
    if (instant->has_ended)
        return false;
    bool was_behind = !world_is_scripted(world, probe->record) &&
                      !world_is_joined(world, probe->record) && world_has_surfaces(world) &&
                      impact_place(instant);
    return instant->occasion != OCCASION_BIRTH && (was_behind || world->scene->is_continuous);
}

static void start(Instant *instant, Occasion occasion)
{
    Probe *probe = instant->probe;
    const World *world = instant->world;
    View view = probe_look(probe);
    Vec3 gravity = vec3_load(tile_root_vectors(view.tile, ROOT_GRAVITY), view.lane);
    instant->occasion = occasion;
    instant->guards = world->passive;
    if (occasion != OCCASION_PASSIVE)
        instant->guards.first = world->first_guard_margin;
    instant->acceleration = pin_acceleration(view.tile, view.lane);
    instant->gravity = vec3_largest(gravity);
    instant->arrival_speed = vec3_largest(probe_velocity(probe));
    instant->speed_scale =
        greater(instant->resolution.dt * instant->gravity,
                greater(instant->arrival_speed, probe->record[FIELD_PEAK_SPEED]));
    const double *known = instant->jolt.earlier ? instant->jolt.earlier : probe->record;
    instant->announced = (Mode)known[FIELD_MODE];
    instant->footing = footing_of(world->scene, known);
    instant->last_fired = NULL;
    instant->spare_grip = 0;
    instant->is_silent = occasion == OCCASION_BIRTH;
    instant->has_jumped = instant->may_turn = instant->follows_state = instant->has_facets = false;
    for (int guard = 0; guard < world->guards.count; guard++)
        instant->notes[guard] =
            (GuardNotes){.earlier_piece = probe->record[world->guards.items[guard].input]};
}

static void note_peak_speed(Instant *instant)
{
    double *record = instant->probe->record;
    if (instant->world->scene->is_continuous)
        probe_set(instant->probe, FIELD_PEAK_SPEED,
                  greater(vec3_largest(probe_velocity(instant->probe)), record[FIELD_PEAK_SPEED]));
}

/* The creep turns friction into a drag at rest. It must not do the like for a thrust along
 * v / speed, which has no direction there, or give a value to 1 / speed. */
static void check_direction(Instant *instant)
{
    Probe *probe = instant->probe;
    double creep = probe->record[FIELD_CREEP];
    if (!instant->world->has_creep || vec3_largest(probe_velocity(probe)) > 0)
        return;
    Point here = probe_point(probe), points[] = {here, here, here, here};
    probe_set(probe, FIELD_CREEP, 2 * creep);
    Vec3 change = vec3_sub(probe_point(probe).acceleration, here.acceleration);
    probe_set(probe, FIELD_CREEP, creep);
    if (vec3_largest(change) > GLANCE * vec3_largest(here.acceleration) &&
        vec3_largest(change) * GLANCE * instant->resolution.dt > probe->record[FIELD_PEAK_SPEED])
        INSTANT_FAIL(instant,
                     "a force divides by its speed, which is 0, and is not a finite number");
    points[1].velocity.x = points[2].velocity.y = points[3].velocity.z = creep;
    const Tile *tile = probe_evaluate(probe, points, COUNT_OF(points));
    Vec3s loads = tile->has_grounded ? tile->load : tile->acceleration;
    Vec3 gains = {loads.x[1] - loads.x[0], loads.y[2] - loads.y[0], loads.z[3] - loads.z[0]};
    if (!instant->has_ended &&
        greater(gains.x, greater(gains.y, gains.z)) * GLANCE * instant->resolution.dt > creep)
        INSTANT_FAIL(instant, "a force pushes it along its velocity, but at rest it has no "
                              "direction; give it a small starting velocity");
}

/* A jump in a body that it names is to its switches as a jump of its own. */
static void take_news(Instant *instant)
{
    Probe *probe = instant->probe;
    double *const *news = instant->news.tile->columns;
    bool has_jumped = false;
    FOR_EACH (sighting, instant->world->kind.sightings)
        FOR_EACH (copy, (*sighting)->copies)
            has_jumped |=
                islessgreater(probe->record[copy->input], news[copy->input][instant->news.lane]);
    FOR_EACH (field, instant->world->coupled_fields)
        probe_set(probe, *field, news[*field][instant->news.lane]);
    if (has_jumped)
        sliding_release_all(instant);
    instant->may_turn = has_jumped;
}

static void take_jolt(Instant *instant)
{
    if (instant->jolt.has_jumped)
        sliding_release_all(instant);
    const Blow *impact = NULL;
    FOR_EACH (blow, instant->jolt.blows)
        impact = blow->kind == EVENT_IMPACT ? blow : impact;
    if (impact)
        instant_book_impact(instant, vec3_read(impact->before + FIELD_VELOCITY));
    FOR_EACH (blow, instant->jolt.blows)
        if (instant_raise(instant, blow->kind, blow->detail, blow->before))
            note_jump(instant);
}

void instant_resolve(Instant *instant, Occasion occasion)
{
    bool is_continuous = instant->world->scene->is_continuous;
    bool is_active = occasion < OCCASION_PASSIVE;
    start(instant, occasion);
    bool may_strike = is_active && prepare_to_act(instant);
    if (!instant->is_surveyed)
        switches_survey(instant);
    if (may_strike && !vec3_is_finite(instant->acceleration)) /* It had none behind the surface. */
        instant->acceleration = probe_point(instant->probe).acceleration;
    if (!is_continuous && occasion == OCCASION_LAST)
        reach_last_age(instant);
    else if (!is_continuous && occasion == OCCASION_ACTIVE)
        replay_arrivals(instant, 0);
    if (!switches_arrive(instant) && occasion == OCCASION_LAST)
        return;
    if (occasion == OCCASION_NEWS)
        take_news(instant);
    if (is_active)
        take_jolt(instant);
    for (int round = 0; !instant->has_ended && change_something(instant, may_strike); round++)
        if (round == MOST_ROUNDS)
            instant_explain_failure(instant, 0,
                                    "it chatters: its events set one another off without end");
    if (is_active && !instant->has_ended)
        check_direction(instant);
    if (is_active)
        note_peak_speed(instant);
}
