/* An instant is resolved by making one change at a time, until none is due. Each can call for any
 * of the others: an impact sets off an event, whose `set` lifts the body off the ground. */
#include "base/memory.h"
#include "dynamics/contact.h"
#include "dynamics/pin.h"
#include "events/rules.h"
#include "laws/rail.h"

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

static bool meet_surfaces(Instant *instant, bool may_strike)
{
    if (!world_has_surfaces(instant->world) ||
        rail_holds(instant->world->scene, instant->probe->record))
        return false;
    if (world_is_scripted(instant->world, instant->probe->record))
        return footing_clamp_path(instant) && sliding_note_jump(instant);
    if (world_is_joined(instant->world, instant->probe->record))
        return false;
    if (may_strike && impact_rebound(instant))
        return sliding_note_jump(instant);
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

void instant_place(Instant *instant)
{
    const World *world = instant->world;
    probe_forget(instant->probe);
    if (!world_has_surfaces(world) || world_is_scripted(world, instant->probe->record))
        return;
    probe_look(instant->probe);
    instant->has_facets = false;
    change_facets(instant);
    if (!instant->has_ended)
        impact_place(instant);
}

static bool leave_rail(Instant *instant)
{
    if (!ratchet_lets_go(instant))
        return false;
    sliding_release_all(instant);
    return true;
}

/* Makes the first change that is due. */
static bool change_something(Instant *instant, bool may_strike)
{
    bool is_active = instant->occasion < OCCASION_PASSIVE;
    instant->has_note = false;
    if ((is_active && change_facets(instant)) || switches_follow(instant) ||
        switches_land(instant) || switches_restore_values(instant) ||
        (is_active && (ratchet_update(instant) || sliding_update(instant))))
        return true;
    bool may_turn = instant->may_turn;
    instant->may_turn = false;
    return (may_turn && switches_turn_back(instant)) || watching_update(instant, false) ||
           switches_depart(instant) ||
           (is_active && (leave_rail(instant) || watching_raise_due(instant) ||
                          meet_surfaces(instant, may_strike))) ||
           (instant->world->reads_outcomes && watching_update(instant, true)) ||
           switches_anticipate(instant) || retry_limits(instant) ||
           (footing_announce(instant) && sliding_note_jump(instant)) || instant->has_note;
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
    instant->is_silent[false] = instant->is_silent[true] = occasion == OCCASION_BIRTH;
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

/* The load along each axis, were a body at rest to move along that axis at `speed`. */
static Vec3 loads_along(Probe *probe, Point rest, double speed)
{
    Point points[] = {rest, rest, rest};
    points[0].velocity.x = points[1].velocity.y = points[2].velocity.z = speed;
    const Tile *tile = probe_evaluate(probe, points, COUNT_OF(points));
    Vec3s loads = tile->has_grounded ? tile->load : tile->acceleration;
    return (Vec3){loads.x[0], loads.y[1], loads.z[2]};
}

/* The creep turns friction into a drag at rest. It must not do the like for a thrust along
 * v / speed, which has no direction there, or give a value to 1 / speed. */
static void check_direction(Instant *instant)
{
    Probe *probe = instant->probe;
    double creep = probe->record[FIELD_CREEP];
    if (!instant->world->has_creep || vec3_largest(probe_velocity(probe)) > 0)
        return;
    Point here = probe_point(probe);
    probe_set(probe, FIELD_CREEP, 2 * creep);
    Vec3 change = vec3_sub(probe_point(probe).acceleration, here.acceleration);
    probe_set(probe, FIELD_CREEP, creep);
    if (vec3_largest(change) > GLANCE * vec3_largest(here.acceleration) &&
        vec3_largest(change) * GLANCE * instant->resolution.dt > probe->record[FIELD_PEAK_SPEED])
        INSTANT_FAIL(instant,
                     "a force divides by its speed, which is 0, and is not a finite number");
    /* Only what grows within the creep counts: the force `thrust` has its whole size at once. */
    Vec3 gains =
        vec3_sub(loads_along(probe, here, creep), loads_along(probe, here, creep * GLANCE));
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
            sliding_note_jump(instant);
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
        watching_reach_last_age(instant);
    else if (!is_continuous && occasion == OCCASION_ACTIVE)
        watching_replay(instant, 0);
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
