#include "integrate/collision.h"

#include "base/number.h"
#include "dynamics/contact.h"
#include "dynamics/reaction.h"
#include "integrate/pieces.h"

#include <string.h>

/* In a narrow wedge, impacts that lose energy can follow one another without end. */
enum { MOST_IMPACTS_AT_ONCE = 1000 };

static int surface_count(const Solo *solo)
{
    return solo->world->scene->surfaces.count;
}

static Trio supports_of(const Solo *solo)
{
    return contact_supports(solo->record[FIELD_MODE], solo->record[FIELD_WALLS]);
}

/* A gap, or a speed along a normal, of no more than this is rounding. It does not shrink with the
 * position or the velocity, as those may be what rounding has left of larger ones. */
static double rounding_in(Vec3 vector)
{
    return 16 * DBL_EPSILON * greater(1, vec3_largest(vector));
}

/* Fills the solo's surface normals, and its surface values with the gaps. */
static void measure_surfaces(Solo *solo)
{
    Vec3 position = solo_look(solo).position;
    Trio supports = supports_of(solo);
    for (int surface = 0; surface < surface_count(solo); surface++) {
        solo->surface_normals[surface] = vec3_load(tile_normals(solo->tile, surface), 0);
        double gap = tile_gap(solo->tile, 0, surface, position);
        bool rests = trio_has(supports, surface) && fabs(gap) <= 1e3 * rounding_in(position);
        solo->surface_values[surface] = rests ? 0 : gap;
    }
    if (!solo->world->scene->has_ground)
        solo->surface_values[GROUND] = INFINITY;
}

static Reaction find_reaction(const Solo *solo, double slack)
{
    return reaction_find(solo->surface_normals, solo->surface_values, surface_count(solo), slack);
}

/* Replaces each gap by the velocity's part along the normal, or by infinity if there is a gap.
 * Returns whether the body touches any surface. */
static bool measure_approaches(Solo *solo)
{
    measure_surfaces(solo);
    bool touches_any = false;
    for (int surface = 0; surface < surface_count(solo); surface++) {
        double *value = &solo->surface_values[surface];
        bool touches = *value <= rounding_in(solo->here.position);
        *value = touches ? vec3_dot(solo->here.velocity, solo->surface_normals[surface]) : INFINITY;
        touches_any |= touches;
    }
    return touches_any;
}

bool collision_place(Solo *solo)
{
    for (int round = 0; round < 30; round++) {
        measure_surfaces(solo);
        Reaction reaction = find_reaction(solo, 0);
        Vec3 placed = vec3_add(solo->here.position, reaction.push);
        if (!reaction.corner.surfaces.count)
            return round > 0;
        /* A push from far behind leaves rounding errors of its own size. */
        placed = contact_place(solo->tile, 0, &reaction.corner, placed);
        solo_set_vector(solo, FIELD_POSITION, placed);
        if (vec3_largest(reaction.push) <= greater(1, vec3_largest(placed)))
            break;
    }
    return true;
}

/* A hop lower than this cannot be told from rounding. */
static double lowest_hop(Vec3 position)
{
    return 1e-12 * greater(1, vec3_length(position));
}

static bool is_last_bounce(Solo *solo, Vec3 normal, double approach, double restitution)
{
    Point before = solo->here, after = before;
    after.velocity = vec3_add_scaled(after.velocity, normal, (1 + restitution) * approach);
    solo_evaluate(solo, &after, 1);
    double rebound = restitution * approach, pressing = -vec3_dot(after.acceleration, normal);
    double lowest = lowest_hop(after.position);
    /* An elastic bounce that only drag wears down would take millions of impacts to get that low.
     * It is chatter, and ends as chatter does. */
    if (restitution == 1 && pressing > -vec3_dot(before.acceleration, normal))
        lowest = greater(lowest, LARGEST_EXCURSION);
    return rebound * rebound < 2 * pressing * lowest;
}

static double plain_restitution(Solo *solo, int surface, double approach, double restitution)
{
    double *rebound = &solo->record[solo->world->first_rebound_field + surface];
    double gain = fabs(vec3_dot(solo->step_start.acceleration, solo->surface_normals[surface])) *
                  solo->interval.length;
    double previous = *rebound;
    if (approach <= gain * (1 + 1e-9))
        restitution = 0;
    /* The speed gained while overshooting the surface can make up for all that an impact takes,
     * and so keep a small bounce going for ever. Such a bounce does not get that gain. */
    if (solo->step_lags && restitution < 1 && restitution * approach >= previous &&
        approach <= previous + 2 * gain && previous > 0)
        restitution *= previous / approach;
    *rebound = restitution * approach;
    return restitution;
}

static bool read_coefficient(Solo *solo, int surface, int root, const char *name, double *value)
{
    *value = tile_root(solo->tile, root)[0];
    if (!(*value >= -ROUNDING_BELOW_ZERO && isfinite(*value)))
        SOLO_FAIL(solo, "the %s of \"%s\" must be a finite number, 0 or more, but it is %s", name,
                  solo->world->scene->surfaces.items[surface].name, number_text(*value).text);
    return !solo->has_ended;
}

static void strike(Solo *solo, int surface, bool is_news)
{
    Vec3 velocity = solo->here.velocity, normal = solo->surface_normals[surface];
    double approach = -vec3_dot(velocity, normal), restitution, friction = 0;
    if (!read_coefficient(solo, surface, world_surface_root(surface, SURFACE_RESTITUTION),
                          "restitution", &restitution) ||
        (surface == GROUND &&
         !read_coefficient(solo, surface, ROOT_FRICTION, "friction", &friction)))
        return;
    if (!solo_is_continuous(solo)) {
        restitution = plain_restitution(solo, surface, approach, restitution);
    } else if (is_last_bounce(solo, normal, approach, restitution)) {
        restitution = 0;
        /* So slow a touch is a body easing onto a surface that it already lay against. */
        is_news &= approach >= 1e-7;
    }
    Vec3 along =
        contact_shorten(vec3_reject(velocity, normal), friction * (1 + restitution) * approach);
    const double *before = solo_keep_before(solo);
    solo_set_vector(solo, FIELD_VELOCITY, vec3_add_scaled(along, normal, restitution * approach));
    if (is_news)
        solo_raise(solo, EVENT_IMPACT, surface, before);
}

/* The surface that the body is moving into fastest, or -1. */
static int next_struck(Solo *solo, double slack)
{
    int found = -1;
    measure_approaches(solo);
    for (int surface = 0; surface < surface_count(solo); surface++)
        if (solo->surface_values[surface] < (found < 0 ? -slack : solo->surface_values[found]))
            found = surface;
    return found;
}

/* In a groove, each side lifts the body off the other, ever more slightly. This is the speed of
 * leaving below which it has settled into the groove. */
static double settling_speed(const Solo *solo)
{
    int touched = 0;
    for (int surface = 0; surface < surface_count(solo); surface++)
        touched += isfinite(solo->surface_values[surface]);
    if (touched < 2 || !solo_is_continuous(solo))
        return 0;
    return sqrt(2 * vec3_length(solo->here.acceleration) * lowest_hop(solo->here.position));
}

/* Ends what impacts are left as if they had no rebound, and clears the rounding that they made. */
static void finish_impacts(Solo *solo, double slack)
{
    Vec3 velocity = vec3_add(solo->here.velocity, find_reaction(solo, slack).push);
    double slowest = greater(slack, settling_speed(solo));
    Corner corner = {0};
    for (int surface = 0; surface < surface_count(solo); surface++)
        if (isfinite(solo->surface_values[surface]) &&
            vec3_dot(velocity, solo->surface_normals[surface]) <= slowest)
            corner_add(&corner, surface, solo->surface_normals[surface]);
    velocity = corner_free_part(&corner, velocity);
    solo_set_vector(solo, FIELD_POSITION,
                    contact_place(solo->tile, 0, &corner, solo->here.position));
    solo_set_vector(solo, FIELD_VELOCITY, vec3_largest(velocity) <= slack ? (Vec3){0} : velocity);
}

bool collision_rebound(Solo *solo)
{
    double slack = rounding_in(solo_look(solo).velocity);
    bool *was_struck = solo->was_struck;
    memset(was_struck, 0, surface_count(solo) * sizeof *was_struck);
    int count = 0;
    for (int surface; (surface = next_struck(solo, slack)) >= 0 && count < MOST_IMPACTS_AT_ONCE;
         count++) {
        strike(solo, surface, !was_struck[surface]);
        was_struck[surface] = true;
        if (solo->has_ended)
            return true;
        /* The next impact's coefficients may depend on the new velocity. */
        while (pieces_follow(solo,
                             (Margins){solo->world->first_guard_margin, solo->world->active.end}))
            ;
    }
    if (count)
        finish_impacts(solo, slack);
    return count > 0;
}

/* The acceleration before any surface reacts. It may leave the body free of them. */
static Vec3 applied_acceleration(Solo *solo)
{
    if (solo->record[FIELD_PINS] == 0) {
        solo_set(solo, FIELD_MODE, MODE_FREE);
        solo_set(solo, FIELD_WALLS, 0);
        return solo_look(solo).acceleration;
    }
    /* What a pin supplies depends on the supports, so it is found with the present ones. */
    Trio supports = supports_of(solo);
    solo_look(solo);
    Vec3 applied = vec3_load(solo->tile->load, 0);
    for (int index = 0; index < supports.count; index++) {
        int surface = supports.items[index];
        double push = solo->tile->margins[MARGIN_SURFACES + surface][0];
        applied = vec3_add_scaled(applied, solo->surface_normals[surface], -push);
    }
    return applied;
}

/* The surfaces that push, among those that the body touches and is not leaving or striking. */
static Corner find_supports(Solo *solo)
{
    double speed_slack = rounding_in(solo->here.velocity), *values = solo->surface_values;
    bool any = false;
    for (int surface = 0; surface < surface_count(solo); surface++)
        any |= fabs(values[surface]) <= speed_slack;
    if (!any)
        return (Corner){0};
    Vec3 applied = applied_acceleration(solo);
    for (int surface = 0; surface < surface_count(solo); surface++)
        values[surface] = fabs(values[surface]) <= speed_slack
                              ? vec3_dot(applied, solo->surface_normals[surface])
                              : INFINITY;
    double slack = contact_slack(applied);
    Reaction reaction = find_reaction(solo, slack);
    /* A body that nothing lifts is on the ground, even if nothing presses it there. */
    Corner corner = reaction.corner;
    Vec3 up = solo->surface_normals[GROUND];
    if (values[GROUND] + vec3_dot(reaction.push, up) <= slack)
        corner_add(&corner, GROUND, up);
    return corner;
}

static bool are_same(Trio a, Trio b)
{
    for (int index = 0; index < a.count; index++)
        if (!trio_has(b, a.items[index]))
            return false;
    return a.count == b.count;
}

bool collision_choose_supports(Solo *solo)
{
    double mode = solo->record[FIELD_MODE], walls = solo->record[FIELD_WALLS];
    Trio old = supports_of(solo);
    if (!measure_approaches(solo) && !old.count)
        return false;
    Corner corner = find_supports(solo);
    bool is_same = are_same(old, corner.surfaces);
    solo_set(solo, FIELD_WALLS, is_same ? walls : trio_pack(trio_without(corner.surfaces, GROUND)));
    if (trio_has(corner.surfaces, GROUND)) {
        bool is_still = vec3_largest(solo->here.velocity) == 0;
        solo_set(solo, FIELD_MODE, is_still ? MODE_STUCK : MODE_SLIDING);
        solo_look(solo);
        if (is_still && !(solo->tile->margins[MARGIN_FRICTION][0] >= 0))
            solo_set(solo, FIELD_MODE, MODE_SLIDING);
    } else {
        solo_set(solo, FIELD_MODE, MODE_FREE);
    }
    return !is_same || mode != solo->record[FIELD_MODE];
}
