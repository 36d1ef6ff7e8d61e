#include "base/number.h"
#include "dynamics/contact.h"
#include "dynamics/reaction.h"
#include "events/rules.h"
#include "integrate/integrator.h"
#include "laws/rail.h"

#include <string.h>

/* In a narrow wedge, impacts that lose energy can follow one another without end. */
enum { MOST_IMPACTS_AT_ONCE = 1000 };

static int surface_count(const Instant *instant)
{
    return instant->world->scene->surfaces.count;
}

static bool is_curved(const Instant *instant, int surface)
{
    return instant->world->scene->surfaces.items[surface].is_curved;
}

static Trio supports_of(const Instant *instant)
{
    return contact_supports(instant->probe->record[FIELD_MODE],
                            instant->probe->record[FIELD_WALLS]);
}

/* How far the body can have come, in a step, to where it is. Rounding may be left of that. */
static double reach_of(const Instant *instant)
{
    double dt = instant->resolution.dt, g = instant->gravity;
    double peak = greater(instant->probe->record[FIELD_PEAK_SPEED], instant->arrival_speed);
    double fall = lesser(peak * peak / g, dt * dt * g);
    return lesser(dt * instant->speed_scale, vec3_largest(probe_position(instant->probe)) + fall);
}

/* A gap along this normal of no more than this is rounding. */
static double rounding_in_gap(const Instant *instant, Vec3 normal)
{
    return ROUNDING * (vec3_dot_sizes(probe_position(instant->probe), normal) + reach_of(instant) +
                       instant->relief_size);
}

static double rounding_in_speed(const Instant *instant)
{
    return ROUNDING * greater(instant->speed_scale, vec3_largest(probe_velocity(instant->probe)));
}

static Vec3 place_in(Instant *instant, const Corner *corner, Vec3 position)
{
    View view = probe_surfaces(instant->probe);
    return contact_place(view.tile, view.lane, corner, position);
}

/* Fills the surface normals and bends, and the surface values with the gaps. */
static void measure_surfaces(Instant *instant)
{
    View view = probe_surfaces(instant->probe);
    Vec3 position = probe_position(instant->probe);
    Trio supports = supports_of(instant);
    for (int surface = 0; surface < surface_count(instant); surface++) {
        Vec3 normal = instant->surface_normals[surface] =
            vec3_load(tile_normals(view.tile, surface), view.lane);
        instant->surface_bends[surface] =
            tile_surface_root(view.tile, surface, SURFACE_BEND)[view.lane];
        double gap = tile_gap(view.tile, view.lane, surface, position);
        bool rests = trio_has(supports, surface) &&
                     fabs(gap) <= 16 * NEAR_BANDS * rounding_in_gap(instant, normal);
        instant->surface_values[surface] = rests ? 0 : gap;
    }
    if (!instant->world->scene->has_ground)
        instant->surface_values[GROUND] = INFINITY;
}

static Reaction find_reaction(Instant *instant, double slack)
{
    return reaction_find(&instant->solver, instant->surface_normals, instant->surface_values,
                         surface_count(instant), slack);
}

/* The velocity's part along a normal. A curved surface's normal is only as exact as the position,
 * so there a part within the error of the velocity is none. */
static double speed_of_leaving(const Instant *instant, int surface)
{
    Vec3 velocity = probe_velocity(instant->probe), normal = instant->surface_normals[surface];
    double leaving = vec3_dot(velocity, normal), speed = vec3_largest(velocity);
    if (!is_curved(instant, surface))
        return leaving;
    double tolerance = instant->resolution.tolerance;
    double turning = fabs(instant->surface_bends[surface]) / greater(speed, LEAST_SPEED);
    double error = (tolerance * tolerance + NEAR_BANDS * BAND) * speed +
                   BAND * vec3_largest(probe_position(instant->probe)) * turning;
    return fabs(leaving) <= error ? 0 : leaving;
}

/* Replaces each gap by the velocity's part along the normal, or by infinity if there is a gap.
 * Returns whether the body touches any surface. */
static bool measure_approaches(Instant *instant)
{
    measure_surfaces(instant);
    bool touches_any = false;
    for (int surface = 0; surface < surface_count(instant); surface++) {
        double *value = &instant->surface_values[surface];
        /* An edge between facets is found only to within a few bands. */
        bool touches = *value <= (is_curved(instant, surface) ? NEAR_BANDS : 1) *
                                     rounding_in_gap(instant, instant->surface_normals[surface]);
        *value = touches ? speed_of_leaving(instant, surface) : INFINITY;
        touches_any |= touches;
    }
    return touches_any;
}

bool impact_place(Instant *instant)
{
    if (rail_holds(instant->world->scene, instant->probe->record))
        return false;
    Reaction last = {0};
    for (int round = 0; round < 30; round++) {
        measure_surfaces(instant);
        Reaction reaction = find_reaction(instant, 0);
        /* A plain step ends deep, and a push to the tangent plane overshoots a convex surface. */
        if (round && !reaction.corner.surfaces.count && !instant->world->scene->is_continuous)
            reaction = reaction_take_back(
                last.corner.surfaces, instant->surface_normals, instant->surface_values,
                NEAR_BANDS * rounding_in_gap(instant, vec3_unit(last.push)));
        last = reaction;
        Vec3 placed = vec3_add(probe_position(instant->probe), reaction.push);
        if (!reaction.corner.surfaces.count)
            return round > 0;
        /* A push from far behind leaves rounding errors of its own size. */
        placed = place_in(instant, &reaction.corner, placed);
        probe_set_vector(instant->probe, FIELD_POSITION, placed);
        /* On a curved ground, each round is one of Newton's method. */
        double enough = instant->kinks ? rounding_in_gap(instant, vec3_unit(reaction.push))
                                       : greater(reach_of(instant), vec3_largest(placed));
        if (vec3_largest(reaction.push) <= enough)
            break;
    }
    return true;
}

bool impact_is_last_bounce(const Instant *instant, Vec3 normal, double speed, double pressing,
                           bool is_hop)
{
    double peak = greater(instant->probe->record[FIELD_PEAK_SPEED], instant->arrival_speed);
    /* A hop rises to speed^2 / (2 pressing). */
    double lowest = is_hop ? 4 * NEAR_BANDS * rounding_in_gap(instant, normal) : 0;
    double slowest = tolerance_last_bounce(instant->resolution.tolerance) * peak +
                     NEAR_BANDS * ROUNDING * instant->resolution.dt * pressing;
    /* Bodies that collide share a peak speed, which may be far from this one's own. */
    double radius =
        instant->world->kind.has_heaps && is_hop ? instant->probe->record[FIELD_RADIUS] : 0;
    if (radius > 0)
        slowest = lesser(sqrt(2 * pressing * instant->resolution.tolerance * radius), slowest);
    return pressing > 0 && (speed <= slowest || speed * speed < 2 * pressing * lowest);
}

bool impact_is_worn_down(Instant *instant, double speed)
{
    double fastest = greater(speed, instant->probe->record[FIELD_CHATTER_SPEED]);
    probe_hold(instant->probe, FIELD_CHATTER_SPEED, fastest);
    return speed <= tolerance_chatter(instant->resolution.tolerance) * fastest;
}

static bool ends_bouncing(Instant *instant, int surface, double approach, double restitution)
{
    Probe *probe = instant->probe;
    Vec3 normal = instant->surface_normals[surface];
    double rebound = restitution * approach, bend = instant->surface_bends[surface];
    /* An elastic bounce that only drag wears down would take millions of impacts to get so low.
     * It is chatter, and ends as chatter does. */
    bool is_chatter = restitution == 1 && impact_is_worn_down(instant, approach);
    /* Most bounces are far from the last, whatever the forces are after them. */
    if (!is_chatter && !impact_is_last_bounce(
                           instant, normal, rebound,
                           4 * vec3_largest(instant->acceleration) + fabs(bend) + DBL_MIN, true))
        return false;
    Point points[2] = {{.time = probe->record[FIELD_TIME],
                        .position = probe_position(probe),
                        .velocity = probe_velocity(probe)}};
    points[1] = points[0];
    points[1].velocity = vec3_add_scaled(points[0].velocity, normal, approach + rebound);
    probe_evaluate(probe, points, 2);
    double pressing = -vec3_dot(points[1].acceleration, normal) - bend;
    return (is_chatter &&
            pressing > greater(0, -vec3_dot(points[0].acceleration, normal) - bend)) ||
           impact_is_last_bounce(instant, normal, rebound, pressing, true);
}

static double restitution_after_step(Instant *instant, int surface, double approach,
                                     double restitution)
{
    int field = instant->world->first_rebound_field + surface;
    double gain =
        fabs(vec3_dot(instant->step_start.acceleration, instant->surface_normals[surface])) *
        instant->resolution.dt;
    restitution = plain_restitution(restitution, approach, gain,
                                    instant->step_lags ? instant->probe->record[field] : 0);
    probe_hold(instant->probe, field, restitution * approach);
    return restitution;
}

static bool read_coefficient(Instant *instant, int surface, int root, const char *name,
                             double *value)
{
    *value = probe_root(instant->probe, root);
    if (!(*value >= -COEFFICIENT_ROUNDING && isfinite(*value))) {
        INSTANT_FAIL(instant, "the %s of \"%s\" must be a finite number, 0 or more, but it is %s",
                     name, instant->world->scene->surfaces.items[surface].name,
                     number_text(*value).text);
        const Scene *scene = instant->world->scene;
        const Surface *own = &scene->surfaces.items[surface];
        scene_explain_fences(scene, own->restitution, instant->probe->record, &instant->error);
    }
    return !instant->has_ended;
}

static void strike(Instant *instant, int surface, bool is_news)
{
    Vec3 velocity = probe_velocity(instant->probe), normal = instant->surface_normals[surface];
    double approach = -vec3_dot(velocity, normal), restitution, friction;
    if (!read_coefficient(instant, surface, world_surface_root(surface, SURFACE_RESTITUTION),
                          "restitution", &restitution) ||
        !read_coefficient(instant, surface, world_surface_root(surface, SURFACE_FRICTION),
                          "friction", &friction))
        return;
    if (!instant->world->scene->is_continuous) {
        restitution = restitution_after_step(instant, surface, approach, restitution);
    } else if (ends_bouncing(instant, surface, approach, restitution)) {
        restitution = 0;
        is_news &= approach >= GENTLEST_IMPACT * instant->probe->record[FIELD_PEAK_SPEED] +
                                   NEAR_BANDS * rounding_in_speed(instant);
    }
    Vec3 along =
        contact_shorten(vec3_reject(velocity, normal), friction * (1 + restitution) * approach);
    const double *before = instant_keep_before(instant);
    probe_set_vector(instant->probe, FIELD_VELOCITY,
                     vec3_add_scaled(along, normal, restitution * approach));
    instant_book_impact(instant, velocity);
    if (is_news)
        instant_raise(instant, EVENT_IMPACT, surface, before);
}

/* The surface that the body is moving into fastest, or -1. */
static int next_struck(Instant *instant, double slack)
{
    int found = -1;
    measure_approaches(instant);
    for (int surface = 0; surface < surface_count(instant); surface++)
        if (instant->surface_values[surface] <
            (found < 0 ? -slack : instant->surface_values[found]))
            found = surface;
    return found;
}

/* In a groove, each side lifts the body off the other, ever more slightly. Below this speed of
 * leaving, it has settled into the groove. */
static double settling_speed(const Instant *instant)
{
    int touched = 0;
    for (int surface = 0; surface < surface_count(instant); surface++)
        touched += isfinite(instant->surface_values[surface]);
    if (touched < 2 || !instant->world->scene->is_continuous ||
        vec3_largest(instant->acceleration) == 0)
        return 0;
    double lowest = 4 * NEAR_BANDS * rounding_in_gap(instant, vec3_unit(instant->acceleration));
    return greater(tolerance_last_bounce(instant->resolution.tolerance) *
                       instant->probe->record[FIELD_PEAK_SPEED],
                   sqrt(2 * vec3_length(instant->acceleration) * lowest));
}

/* Ends what impacts are left as if they had no rebound, and clears the rounding that they made. */
static void finish_impacts(Instant *instant, double slack)
{
    double slowest = settling_speed(instant);
    slowest = greater(slack, instant->kinks ? creases_settling_speed(instant, slowest) : slowest);
    bool leaves_all = true;
    for (int surface = 0; surface < surface_count(instant); surface++)
        leaves_all &= instant->surface_values[surface] > slowest;
    if (leaves_all)
        return;
    Vec3 velocity = vec3_add(probe_velocity(instant->probe), find_reaction(instant, slack).push);
    Corner corner = {0};
    for (int surface = 0; surface < surface_count(instant); surface++)
        if (isfinite(instant->surface_values[surface]) &&
            vec3_dot(velocity, instant->surface_normals[surface]) <= slowest)
            corner_add(&corner, surface, instant->surface_normals[surface]);
    velocity = corner_free_part(&corner, velocity);
    probe_set_vector(instant->probe, FIELD_POSITION,
                     place_in(instant, &corner, probe_position(instant->probe)));
    probe_set_vector(instant->probe, FIELD_VELOCITY,
                     vec3_largest(velocity) <= slack ? (Vec3){0} : velocity);
    if (instant->kinks) /* A move into a crease follows tangents, and heeds no other surface. */
        impact_place(instant);
}

bool impact_rebound(Instant *instant)
{
    double slack = rounding_in_speed(instant);
    bool *was_struck = instant->was_struck;
    memset(was_struck, 0, surface_count(instant) * sizeof *was_struck);
    int count = 0;
    for (int surface; (surface = next_struck(instant, slack)) >= 0 && count < MOST_IMPACTS_AT_ONCE;
         count++) {
        int named = scene_public_surface(instant->world->scene, surface);
        strike(instant, surface, !was_struck[named]);
        was_struck[named] = true;
        if (instant->has_ended)
            return true;
        /* The next impact's coefficients may depend on the new velocity. */
        while (switches_follow(instant))
            ;
    }
    if (!count)
        return false;
    Vec3 rebound = probe_velocity(instant->probe);
    finish_impacts(instant, slack);
    instant_book_impact(instant, rebound);
    return true;
}

/* The acceleration before any surface reacts. It may leave the body free of them. */
static Vec3 applied_acceleration(Instant *instant)
{
    if (instant->probe->record[FIELD_PINS] == 0) {
        probe_set(instant->probe, FIELD_MODE, MODE_FREE);
        probe_set(instant->probe, FIELD_WALLS, 0);
        return probe_point(instant->probe).acceleration;
    }
    /* What a pin supplies depends on the supports, so it is found with the present ones. */
    Trio supports = supports_of(instant);
    View view = probe_look(instant->probe);
    Vec3 applied = vec3_load(view.tile->load, view.lane);
    for (int index = 0; index < supports.count; index++) {
        int surface = supports.items[index];
        double push = view.tile->margins[MARGIN_SURFACES + surface][view.lane];
        applied = vec3_add_scaled(applied, instant->surface_normals[surface], -push);
    }
    return applied;
}

/* The surfaces that push, among those that the body touches and is not leaving or striking. */
static Corner find_supports(Instant *instant)
{
    double speed_slack = rounding_in_speed(instant), *values = instant->surface_values;
    bool any = false;
    for (int surface = 0; surface < surface_count(instant); surface++)
        any |= fabs(values[surface]) <= speed_slack;
    if (!any)
        return (Corner){0};
    Vec3 applied = applied_acceleration(instant);
    for (int surface = 0; surface < surface_count(instant); surface++)
        values[surface] = fabs(values[surface]) <= speed_slack
                              ? vec3_dot(applied, instant->surface_normals[surface]) +
                                    instant->surface_bends[surface]
                              : INFINITY;
    double slack = tile_slack(applied);
    Reaction reaction = find_reaction(instant, slack);
    /* A body that nothing lifts is on the ground, even if nothing presses it there. */
    Corner corner = reaction.corner;
    Vec3 up = instant->surface_normals[GROUND];
    if (values[GROUND] + vec3_dot(reaction.push, up) <= slack)
        corner_add(&corner, GROUND, up);
    /* Two opposite walls can bear all the load at a funnel's tip. Rounding would then drive a body
     * at rest along their edge, into the others. */
    bool is_still = vec3_largest(probe_velocity(instant->probe)) <= speed_slack;
    for (int surface = 0; is_still && surface < surface_count(instant); surface++) {
        Vec3 normal = instant->surface_normals[surface];
        if (isfinite(values[surface]) && corner.surfaces.count == 2 &&
            vec3_dot(corner_free_part(&corner, applied), normal) < 0)
            corner_add(&corner, surface, normal);
    }
    return corner;
}

bool impact_choose_supports(Instant *instant)
{
    double mode = instant->probe->record[FIELD_MODE], walls = instant->probe->record[FIELD_WALLS];
    Trio old = supports_of(instant);
    if (!measure_approaches(instant) && !old.count)
        return false;
    Corner corner = find_supports(instant);
    bool is_same = trio_are_same(old, corner.surfaces);
    probe_set(instant->probe, FIELD_WALLS,
              is_same ? walls : contact_pack_walls(instant->world->scene, corner.surfaces));
    if (contact_footing(instant->world->scene, corner.surfaces) >= 0) {
        bool is_still = vec3_largest(probe_velocity(instant->probe)) == 0;
        probe_set(instant->probe, FIELD_MODE, is_still ? MODE_STUCK : MODE_SLIDING);
        if (is_still && !(probe_margin(instant->probe, MARGIN_FRICTION) >= -instant->spare_grip))
            probe_set(instant->probe, FIELD_MODE, MODE_SLIDING);
    } else {
        probe_set(instant->probe, FIELD_MODE, MODE_FREE);
    }
    return !is_same || mode != instant->probe->record[FIELD_MODE];
}
