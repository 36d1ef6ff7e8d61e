/* When a sliding mode starts and ends. pin.h and limit.h say how a body moves in one. */
#include "dynamics/limit.h"
#include "dynamics/pin.h"
#include "dynamics/trio.h"
#include "events/rules.h"

#include <string.h>

/* The times that a limit's `set` is applied to see whether the velocity settles. */
enum { MOST_JUMPS = 30000 };

typedef struct {
    Vec3 acceleration;
    double distance, rate, driven;
} Side;

/* How the guard would move with the forces of one side of the boundary, where it is left. */
static Side try_side(Instant *instant, int number, double boundary, bool is_above)
{
    const Guard *guard = &instant->world->guards.items[number];
    probe_set(instant->probe, guard->input, pin_side(guard, boundary, is_above));
    View view = probe_look(instant->probe);
    Vec3 acceleration = pin_acceleration(view.tile, view.lane);
    const double *drift = pin_drifts(view.tile, view.lane, acceleration) + DRIFT_COUNT * number;
    return (Side){acceleration, drift[DRIFT_DISTANCE], drift[DRIFT_RATE], drift[DRIFT_DRIVEN]};
}

static void unpin(Instant *instant, int number)
{
    Probe *probe = instant->probe;
    int field = instant->world->guards.items[number].input;
    double boundary = probe->record[field];
    probe_set(probe, FIELD_PINS,
              trio_pack(trio_without(trio_unpack(probe->record[FIELD_PINS]), number)));
    /* If neither side carries it off, something else holds it on the boundary, such as a wall. */
    if (!(try_side(instant, number, boundary, false).driven < 0) &&
        !(try_side(instant, number, boundary, true).driven > 0))
        probe_set(probe, field, boundary);
}

/* Only a force that jumps at a boundary can hold a body on it. */
static bool may_chatter(Instant *instant, int number)
{
    const World *world = instant->world;
    const Guard *guard = &world->guards.items[number];
    int margin = world->first_guard_margin + number;
    if (!graph_reads(world->scene->graph, guard->argument, TRAIT_POSITION | TRAIT_VELOCITY) ||
        !(fabs(probe_margin(instant->probe, margin)) <= NEAR_BANDS * instant->bands[margin]))
        return false;
    View view = probe_look(instant->probe);
    Vec3 jump = vec3_sub(pin_acceleration(view.tile, view.lane), instant->acceleration);
    return instant->has_jumped || instant->occasion == OCCASION_BIRTH ||
           vec3_largest(jump) >
               SUBSTEP_SHARE * instant->resolution.tolerance * vec3_largest(instant->acceleration);
}

/* A boundary in position is overshot by rate^2 / (2 push). The chatter is over when that is within
 * the tolerance, or when `speed`, across the boundary, has died down from what it first was. */
static bool has_died_down(Instant *instant, int number, double rate, double push, double speed)
{
    double size = instant->bands[instant->world->first_guard_margin + number] / BAND;
    return impact_is_worn_down(instant, speed) ||
           rate * rate <= 2 * push * instant->resolution.tolerance * size;
}

static bool try_pin(Instant *instant, int number, double earlier)
{
    Probe *probe = instant->probe;
    const Guard *guard = &instant->world->guards.items[number];
    Trio pins = trio_unpack(probe->record[FIELD_PINS]);
    double piece = probe->record[guard->input],
           boundary = guard->is_sign ? 0 : greater(earlier, piece);
    if (pins.count == 3 || number >= TRIO_LIMIT || !may_chatter(instant, number))
        return false;
    if (instant->world->is_mutual[number] || world_is_joined(instant->world, probe->record))
        return false;
    Side below = try_side(instant, number, boundary, false);
    Side above = try_side(instant, number, boundary, true);
    bool is_in_velocity =
        graph_reads(instant->world->scene->graph, guard->argument, TRAIT_VELOCITY);
    double push = lesser(below.driven, -above.driven);
    /* Acting for the time `lead`, the jump in force takes out the motion across the boundary. */
    double lead = (is_in_velocity ? above.distance : above.rate) / (below.driven - above.driven);
    Vec3 kick = vec3_scale(vec3_sub(above.acceleration, below.acceleration), lead);
    if (!(push > 0 &&
          fabs(above.distance) <=
              NEAR_BANDS * instant->bands[instant->world->first_guard_margin + number] &&
          (is_in_velocity ||
           has_died_down(instant, number, above.rate, push, vec3_length(kick))))) {
        probe_set(probe, guard->input, piece);
        return false;
    }
    probe_set_vector(probe, FIELD_VELOCITY, vec3_add(probe_velocity(probe), kick));
    pins.items[pins.count++] = number;
    probe_set(probe, FIELD_PINS, trio_pack(pins));
    probe_set(probe, guard->input, boundary);
    return true;
}

static bool update_pins(Instant *instant)
{
    const World *world = instant->world;
    for (int margin = world->first_guard_margin; margin < world->active.end; margin++) {
        int number = margin - world->first_guard_margin;
        double *earlier = &instant->notes[number].earlier_piece;
        const double *piece = &instant->probe->record[world_guard(world, margin)->input];
        bool changed = false;
        if (trio_has(trio_unpack(instant->probe->record[FIELD_PINS]), number)) {
            changed =
                margin_has_crossed(probe_margin(instant->probe, margin), instant->levels[margin]);
            if (changed)
                unpin(instant, number);
        } else if (*piece != *earlier && !isnan(*piece) && !switches_is_pinned(instant, number)) {
            changed = try_pin(instant, number, *earlier);
        }
        *earlier = *piece;
        if (changed) {
            instant->notes[number].is_arriving = false;
            switches_level(instant, number);
            return true;
        }
    }
    return false;
}

/* The watch remembers `seen`. The edge's guard goes to the side where the condition is false, and
 * leaves it only if the body is clearly beyond the edge. */
static void set_limit(Instant *instant, const WorldLimit *limit, LimitState state, double seen)
{
    Probe *probe = instant->probe;
    probe_set(probe, limit->limit->state_field, state);
    probe_set(probe, limit->watch->field, seen);
    if (limit->guard < 0)
        return;
    int margin = instant->world->first_guard_margin + limit->guard;
    probe_set(probe, instant->world->guards.items[limit->guard].input,
              -probe->record[limit->limit->side_field]);
    instant->levels[margin] = -NEAR_BANDS * instant->bands[margin];
    instant->notes[limit->guard] = (GuardNotes){0};
}

static void refuse_limit(Instant *instant, const WorldLimit *limit)
{
    INSTANT_FAIL(
        instant,
        "%s: the event's \"set\" cannot keep the body on the edge of this condition, so it "
        "would pass on through; use a wall or a force",
        limit->watch->place);
}

/* Applies the endless jumps that are left, and holds the body on the edge. */
static void hold(Instant *instant, const WorldLimit *limit)
{
    double *record = instant->probe->record;
    probe_forget(instant->probe);
    limit_place(limit, record);
    for (int jumps = 0; limit->is_in_position; jumps++) {
        Vec3 before = vec3_read(record + FIELD_VELOCITY);
        vec3_write(record + FIELD_VELOCITY, limit_measure(limit, record).set);
        limit_place(limit, record);
        if (vec3_largest(vec3_sub(vec3_read(record + FIELD_VELOCITY), before)) <=
            ROUNDING * instant->speed_scale)
            break;
        if (jumps == MOST_JUMPS) {
            refuse_limit(instant, limit);
            return;
        }
    }
    set_limit(instant, limit, LIMIT_HELD, 0);
}

/* A body against an edge, in the body's own units. Each is positive outwards. */
typedef struct {
    double depth; /* Beyond it: a distance, or for an edge in velocity, a speed. */
    double speed, push, leak;
    Vec3 normal;
    bool applies;
} Approach;

static Approach measure_approach(Instant *instant, const WorldLimit *limit)
{
    Vec3 acceleration = probe_point(instant->probe).acceleration;
    Edge edge = limit_measure(limit, instant->probe->record);
    double outwards = instant->probe->record[limit->limit->side_field] / vec3_length(edge.normal);
    return (Approach){outwards * edge.distance,
                      outwards * edge.rate,
                      outwards * (edge.drift + vec3_dot(edge.normal, acceleration)) +
                          tile_slack(acceleration),
                      limit_leak(&edge),
                      vec3_scale(edge.normal, outwards),
                      edge.applies == 1};
}

/* What the limit should become, were its condition true on that side only. */
typedef enum { VERDICT_NONE, VERDICT_HOLD, VERDICT_ARM, VERDICT_OUTRUN } Verdict;

/* A plain step ends beyond the edge, and the event fires there. A limit in velocity needs no more
 * than to fire again after each step. One in position holds once the body cannot get back out. */
static Verdict judge_plain_limit(const Instant *instant, const WorldLimit *limit, Approach approach)
{
    double rounding = BAND * instant->speed_scale;
    if (!limit->is_in_position)
        return fabs(approach.depth) <= rounding ? VERDICT_ARM : VERDICT_NONE;
    if (!(approach.depth >= 0 && approach.speed <= rounding))
        return VERDICT_NONE;
    return approach.push > 0 && -approach.speed <= rounding + approach.push * instant->resolution.dt
               ? VERDICT_HOLD
               : VERDICT_ARM;
}

/* An equality has no side of its own, so this asks which way the body was going. */
static bool came_outwards(const Instant *instant, const WorldLimit *limit)
{
    double side = instant->probe->record[limit->limit->side_field];
    return side * limit_measure(limit, instant->before).rate > 0;
}

static bool is_on_edge(const Instant *instant, const WorldLimit *limit, Approach approach)
{
    Resolution resolution = instant->resolution;
    double size = !limit->is_in_position
                      ? instant->speed_scale
                      : vec3_dot_sizes(probe_position(instant->probe), approach.normal) +
                            resolution.dt * instant->speed_scale;
    return fabs(approach.depth) <= resolution.tolerance * size;
}

static bool has_settled(Instant *instant, const WorldLimit *limit, Approach approach)
{
    double speed = fabs(approach.speed);
    bool is_elastic = limit->is_in_position && approach.leak <= LIMIT_LEAK - 1;
    return impact_is_last_bounce(instant, approach.normal, speed, approach.push,
                                 limit->is_in_position) ||
           (is_elastic && impact_is_worn_down(instant, speed) && approach.push > 0);
}

static Verdict judge_limit(Instant *instant, const WorldLimit *limit)
{
    Approach approach = measure_approach(instant, limit);
    double slowest = tolerance_last_bounce(instant->resolution.tolerance) * instant->speed_scale;
    if (!(approach.leak <= LIMIT_LEAK))
        return VERDICT_NONE;
    if (limit->is_in_position && is_on_edge(instant, limit, approach) &&
        approach.leak < -LIMIT_LEAK && approach.speed > slowest && came_outwards(instant, limit))
        return VERDICT_OUTRUN; /* It is meant as a bounce, and the edge is faster. */
    if (!instant->world->scene->is_continuous)
        return judge_plain_limit(instant, limit, approach);
    return is_on_edge(instant, limit, approach) && has_settled(instant, limit, approach)
               ? VERDICT_HOLD
               : VERDICT_NONE;
}

bool sliding_replaces(const Instant *instant, const Watch *watch)
{
    FOR_EACH (limit, watch->limits)
        if (!instant->world->scene->is_continuous &&
            instant->probe->record[limit->state_field] != LIMIT_FREE)
            return true;
    return false;
}

/* Marks a limit that the body is against, on the side that it presses. */
static void nominate(Instant *instant, const WorldLimit *limit)
{
    int best = 0;
    for (int side = -1; side <= 1; side += 2) {
        probe_set(instant->probe, limit->limit->side_field, side);
        if (judge_limit(instant, limit) != VERDICT_NONE &&
            (!best || measure_approach(instant, limit).applies))
            best = side;
    }
    probe_set(instant->probe, limit->limit->side_field, best);
    probe_set(instant->probe, limit->limit->state_field, best ? LIMIT_NOMINATED : LIMIT_FREE);
}

static void confirm(Instant *instant, const WorldLimit *limit)
{
    probe_set(instant->probe, limit->limit->state_field, LIMIT_FREE);
    Verdict verdict =
        measure_approach(instant, limit).applies ? judge_limit(instant, limit) : VERDICT_NONE;
    if (verdict == VERDICT_OUTRUN || (verdict == VERDICT_HOLD && limit->is_mutual))
        refuse_limit(instant, limit);
    else if (verdict == VERDICT_HOLD)
        hold(instant, limit);
    else if (verdict ==
             VERDICT_ARM) /* No condition is -1, so the body is looked at after every step. */
        set_limit(instant, limit, LIMIT_ARMED, limit->is_in_position ? -1 : 0);
}

/* In a corner of `a > 4 || b > 3`, each edge counts only with the body inside the other. So all are
 * nominated first, and then confirmed from the last, which leaves `z < 0 && vz < 0` a floor. */
bool sliding_try_limits(Instant *instant, const Watch *watch)
{
    const World *world = instant->world;
    const double *record = instant->probe->record;
    bool changed = false;
    FOR_EACH (limit, world->limits)
        if (limit->watch == watch && limit_state(limit, record) == LIMIT_FREE &&
            !world_is_scripted(world, record))
            nominate(instant, limit);
    for (int index = world->limits.count - 1; index >= 0; index--) {
        const WorldLimit *limit = &world->limits.items[index];
        if (limit_state(limit, record) != LIMIT_NOMINATED)
            continue;
        confirm(instant, limit);
        changed |= limit_state(limit, record) != LIMIT_FREE;
    }
    return changed;
}

static bool update_armed(Instant *instant, const WorldLimit *limit)
{
    Approach approach = measure_approach(instant, limit);
    double rounding = BAND * instant->speed_scale;
    bool has_left = limit->is_in_position ? approach.depth < 0 : fabs(approach.depth) > rounding;
    if (has_left || !approach.applies)
        set_limit(instant, limit, LIMIT_FREE, 0);
    else if (limit->is_in_position && approach.speed > rounding)
        hold(instant, limit);
    else
        return false;
    return true;
}

/* When two bodies each set their velocity from the other's, neither `set` alone undoes the motion
 * across the edge. Once both have acted, they may rest against it, and would then sink through. */
static bool is_pressed_together(Instant *instant, const WorldLimit *limit)
{
    for (int side = -1; side <= 1; side += 2) {
        probe_set(instant->probe, limit->limit->side_field, side);
        Approach approach = measure_approach(instant, limit);
        double slack = 2 * tile_slack(instant->acceleration);
        bool is_there = instant->world->scene->is_continuous ? is_on_edge(instant, limit, approach)
                                                             : approach.depth >= 0;
        double slowest =
            instant->world->scene->is_continuous
                ? tolerance_last_bounce(instant->resolution.tolerance) * instant->speed_scale
                : approach.push * instant->resolution.dt;
        if (approach.applies && is_there && approach.push > slack &&
            fabs(approach.speed) <= slowest)
            return true;
    }
    return false;
}

static bool update_limits(Instant *instant)
{
    const World *world = instant->world;
    for (int index = 0; index < world->limits.count; index++) {
        const WorldLimit *limit = &world->limits.items[index];
        LimitState state = limit_state(limit, instant->probe->record);
        if (state == LIMIT_ARMED && update_armed(instant, limit))
            return true;
        if (limit->is_mutual && limit->is_in_position && instant->occasion == OCCASION_NEWS &&
            is_pressed_together(instant, limit)) {
            refuse_limit(instant, limit);
            return true;
        }
        if (state != LIMIT_HELD)
            continue;
        /* A switch within the edge may just have moved it, or bent it. */
        Approach approach = measure_approach(instant, limit);
        bool is_against =
            is_on_edge(instant, limit, approach) &&
            fabs(approach.speed) <= instant->resolution.tolerance * instant->speed_scale;
        if (is_against && probe_margin(instant->probe, world->first_limit_margin + index) > 0)
            continue;
        if (vec3_is_finite(probe_point(instant->probe).acceleration))
            set_limit(instant, limit, LIMIT_FREE, 0);
        else
            refuse_limit(instant, limit);
        return true;
    }
    return false;
}

bool sliding_update(Instant *instant)
{
    return update_limits(instant) || update_pins(instant);
}

void sliding_release_all(Instant *instant)
{
    Probe *probe = instant->probe;
    Trio pins = trio_unpack(probe->record[FIELD_PINS]);
    for (int index = 0; index < pins.count; index++) {
        probe_set(probe, instant->world->guards.items[pins.items[index]].input, NAN);
        instant->notes[pins.items[index]].earlier_piece = NAN;
    }
    probe_set(probe, FIELD_PINS, 0);
    FOR_EACH (limit, instant->world->limits) {
        if (limit_state(limit, probe->record) != LIMIT_HELD)
            continue;
        Edge edge = limit_measure(limit, probe->record);
        if (!(fabs(edge.rate) <= BAND * instant->speed_scale * vec3_length(edge.normal)))
            set_limit(instant, limit, LIMIT_FREE, 0);
    }
}
