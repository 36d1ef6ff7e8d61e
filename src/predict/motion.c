#include "predict/motion.h"

#include "base/number.h"
#include "predict/special.h"

#include <float.h>

enum { MOST_LEGS = 10 * 1000 * 1000 };

static double rounding_in(Vec3 vector)
{
    return 16 * DBL_EPSILON * vec3_largest(vector);
}

/* Times that are closer than this count as one instant. */
static double instant(double time)
{
    return 1e-8 * time + DBL_MIN;
}

double barrier_gap(const Barrier *barrier, Vec3 position)
{
    double gap = vec3_dot(position, barrier->normal) - barrier->offset;
    return fabs(gap) <= rounding_in(position) ? 0 : gap;
}

static Vec3 placed_on(const Barrier *barrier, Vec3 position)
{
    return vec3_add_scaled(position, barrier->normal,
                           barrier->offset - vec3_dot(position, barrier->normal));
}

static double time_left(const Motion *motion)
{
    return lesser(motion->duration, motion->horizon - motion->start);
}

static bool reaches(const Motion *motion, Vec3 normal, double offset)
{
    double slack = 4 * rounding_in(motion->leg.start.position);
    return leg_lowest(&motion->leg, normal, time_left(motion)) < offset - slack;
}

/* The direction from the anchor in which the body lies, or is about to. */
static Vec3 spring_axis(const Loads *loads, Kinematics state)
{
    Vec3 offset = vec3_sub(state.position, loads->anchor);
    if (vec3_largest(offset) > 0)
        return vec3_unit(offset);
    return vec3_unit(vec3_largest(state.velocity) > 0
                         ? state.velocity
                         : vec3_add_scaled(loads->push, state.position, -loads->stiffness));
}

/* The leg that a body would follow if no surface were there. */
static Leg free_leg(const Loads *loads, Kinematics state)
{
    Vec3 push = vec3_add_scaled(loads->push, state.position, -loads->stiffness);
    return (Leg){.start = state,
                 .push = vec3_add_scaled(push, spring_axis(loads, state), loads->radial_push),
                 .wind = loads->wind,
                 .damping = loads->damping + loads->radial_damping,
                 .stiffness = loads->stiffness,
                 .quadratic = loads->quadratic};
}

static bool lies_along(Vec3 vector, Vec3 axis, double rounding)
{
    return special_are_parallel(vector, axis) ||
           vec3_largest(vec3_reject(vector, axis)) <= rounding;
}

static bool require_straight_spring(const Motion *motion, Error *error)
{
    const Loads *loads = &motion->loads;
    const Leg *leg = &motion->leg;
    Vec3 axis = spring_axis(loads, leg->start);
    if (!special_are_parallel(leg->start.velocity, axis) ||
        !lies_along(leg->push, axis,
                    rounding_in(loads->push) + rounding_in(leg->start.position) * loads->stiffness))
        return FAIL_INPUT(error,
                          "%s has a rest length or damping, so it has no closed form unless the "
                          "body moves along a line through the anchor",
                          loads->spring_place);
    if (loads->radial_push != 0 && reaches(motion, axis, vec3_dot(loads->anchor, axis)))
        return FAIL_INPUT(error,
                          "%s has a rest length, so it has no closed form once the body passes "
                          "through the anchor",
                          loads->spring_place);
    return true;
}

static bool require_closed_form(const Motion *motion, Error *error)
{
    const Leg *leg = &motion->leg;
    if (motion->loads.spring_place && !require_straight_spring(motion, error))
        return false;
    if (leg->quadratic != 0 &&
        !special_are_parallel(vec3_sub(leg->start.velocity, leg->wind), leg->push))
        return FAIL_INPUT(error,
                          "%s has no closed form unless the body moves through the medium along "
                          "the line of the other forces",
                          motion->loads.quadratic_place);
    FOR_EACH (wall, motion->terrain->barriers)
        if (wall != motion->terrain->ground && reaches(motion, wall->normal, wall->offset))
            return FAIL_INPUT(error, "meeting the wall \"%s\" has no closed form", wall->name);
    return true;
}

/* Solves gap + rise t + lift t^2 / 2 = 0, by whichever form of the root does not cancel. */
static void find_impact(Motion *motion, double gap, double rise, double lift)
{
    double squared = rise * rise - 2 * lift * gap;
    motion->approach = sqrt(greater(0, squared));
    motion->fastest_approach = greater(motion->approach, motion->fastest_approach);
    if (rise < 0 && squared > 0)
        motion->duration = 2 * gap / (motion->approach - rise);
    else if (lift < 0)
        motion->duration = (rise + motion->approach) / -lift;
}

static bool begin_flight(Motion *motion, double gap, double rise, Error *error)
{
    const Leg *leg = &motion->leg;
    const Barrier *ground = motion->terrain->ground;
    bool is_parabola = leg->damping == 0 && leg->stiffness == 0 && leg->quadratic == 0;
    if (ground && is_parabola)
        find_impact(motion, gap, rise, vec3_dot(leg->push, ground->normal));
    if (!require_closed_form(motion, error))
        return false;
    return !ground || is_parabola || !reaches(motion, ground->normal, ground->offset) ||
           FAIL_INPUT(error, "striking the ground under drag or a spring has no closed form");
}

static bool begin_slide(Motion *motion, Error *error)
{
    const Loads *loads = &motion->loads;
    Leg *leg = &motion->leg;
    Vec3 normal = motion->terrain->ground->normal, load = vec3_reject(leg->push, normal);
    double pressing = greater(0, -vec3_dot(leg->push, normal)), slack = rounding_in(leg->push);
    double grip = loads->friction * pressing;
    bool is_still = vec3_largest(leg->start.velocity) == 0;
    motion->normal_force = pressing * loads->mass;
    if (is_still && vec3_length(load) <= greater(grip, loads->static_friction * pressing) + slack) {
        motion->friction_force = vec3_length(load) * loads->mass;
        *leg = (Leg){.start = leg->start};
        return true;
    }
    Vec3 heading = vec3_unit(is_still ? load : leg->start.velocity);
    motion->friction_force = grip * loads->mass;
    if (grip > 0 && !lies_along(load, heading, slack))
        return FAIL_INPUT(error,
                          "a slide that curves under friction, as this one does from "
                          "t = %s, has no closed form",
                          number_text(motion->start).text);
    /* Rounding must not leave a push that is askew. */
    if (grip > 0 || vec3_largest(load) <= slack)
        load = vec3_scale(heading, vec3_dot(load, heading) - grip);
    leg->push = load;
    if (grip > 0)
        motion->duration = leg_turning_time(leg, heading, motion->horizon - motion->start);
    return require_closed_form(motion, error);
}

/* The gap and the rise are given apart from the state, where a slope would round them. */
static bool begin_leg(Motion *motion, Kinematics state, double gap, double rise, Error *error)
{
    const Barrier *ground = motion->terrain->ground;
    Leg *leg = &motion->leg;
    *leg = free_leg(&motion->loads, state);
    motion->duration = INFINITY;
    motion->normal_force = motion->friction_force = 0;
    motion->is_grounded = ground && gap == 0 && rise == 0 &&
                          vec3_dot(leg->push, ground->normal) <= rounding_in(leg->push);
    if (!motion->is_grounded)
        return begin_flight(motion, gap, rise, error);
    if (leg->quadratic != 0 && vec3_largest(leg->wind) != 0)
        return FAIL_INPUT(error, "%s has no closed form in a wind on the ground",
                          motion->loads.quadratic_place);
    return begin_slide(motion, error);
}

/* Applies the impact rule to `state`, and returns the normal speed of the rebound. */
static double rebound(const Motion *motion, Kinematics *state)
{
    Vec3 normal = motion->terrain->ground->normal, along = vec3_reject(state->velocity, normal);
    double rise = motion->loads.restitution * motion->approach;
    /* The hops that are left then rise 1e-12 as high as the highest. */
    if (rise < 1e-6 * motion->fastest_approach)
        rise = 0;
    double speed = vec3_length(along), loss = motion->loads.friction * (motion->approach + rise);
    bool stops = speed <= loss + rounding_in(state->velocity);
    state->velocity =
        vec3_add_scaled(vec3_scale(along, stops ? 0 : 1 - loss / speed), normal, rise);
    return rise;
}

/* A flight ends in an impact, and a slide in a stop. */
static bool begin_next_leg(Motion *motion, Error *error)
{
    Kinematics state = leg_state(&motion->leg, motion->duration);
    double rise = 0;
    motion->start += motion->duration;
    motion->arrival = state.velocity;
    state.position = placed_on(motion->terrain->ground, state.position);
    if (motion->is_grounded)
        state.velocity = (Vec3){0};
    else
        rise = rebound(motion, &state);
    return begin_leg(motion, state, 0, rise, error);
}

static bool has_next_leg(const Motion *motion)
{
    return motion->start + motion->duration < motion->horizon;
}

bool motion_start(Motion *motion, const Terrain *terrain, const Loads *loads, Kinematics start,
                  double end_time, Error *error)
{
    const Barrier *ground = terrain->ground;
    double gap = 0, rise = 0;
    if (ground) {
        gap = greater(0, barrier_gap(ground, start.position));
        rise = vec3_dot(start.velocity, ground->normal);
        rise = fabs(rise) <= rounding_in(start.velocity) ? 0 : rise;
        if (barrier_gap(ground, start.position) < 0)
            start.position = placed_on(ground, start.position);
    }
    *motion = (Motion){.terrain = terrain,
                       .loads = *loads,
                       .horizon = end_time + instant(end_time),
                       .arrival = start.velocity};
    if (!begin_leg(motion, start, gap, rise, error))
        return false;
    Motion trial = *motion;
    for (int count = 0; has_next_leg(&trial); count++) {
        if (count == MOST_LEGS)
            return FAIL_INPUT(error, "it bounces or turns more than 10 million times");
        if (!begin_next_leg(&trial, error))
            return false;
    }
    return true;
}

Kinematics motion_state(Motion *motion, double time)
{
    Error unused; /* motion_start() has been through these legs. */
    /* Step 0 shows the start as it was given, even if an impact follows at once. */
    while (time > 0 && time >= motion->start + motion->duration)
        begin_next_leg(motion, &unused);
    return leg_state(&motion->leg, time - motion->start);
}

Vec3 motion_velocity_across(const Motion *motion, double time)
{
    if (time - motion->start < instant(time))
        return motion->arrival;
    Motion next = *motion;
    Error unused;
    if (has_next_leg(motion) && motion->start + motion->duration - time < instant(time) &&
        begin_next_leg(&next, &unused))
        return next.leg.start.velocity;
    return leg_state(&motion->leg, time - motion->start).velocity;
}
