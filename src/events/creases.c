/* When a body that goes to and fro across a crease has settled into it. Facets can meet at a very
 * small angle, so the speed of leaving one says little. What counts is the speed across the crease,
 * which is that over the sine of the angle. */
#include "events/rules.h"

/* A plain body that hops across a crease for ever gains no more than this many steps' speed. */
static const double HOPPING_STEPS = 2;

static double sine_between(const Instant *instant, int first, int second)
{
    return vec3_length(
        vec3_cross(instant->surface_normals[first], instant->surface_normals[second]));
}

/* The least sine between a surface and the others that the body touches; infinite with none. */
static double least_sine(const Instant *instant, int surface)
{
    double least = INFINITY;
    for (int other = 0; other < instant->world->scene->surfaces.count; other++)
        if (isfinite(instant->surface_values[other]) &&
            sine_between(instant, surface, other) >= PARALLEL_ANGLE)
            least = lesser(sine_between(instant, surface, other), least);
    return least;
}

/* A plain step overshoots the crease, and is put back on one side only. So the other counts as
 * touched from as far as such a hop goes. */
static double settle_plain_body(Instant *instant)
{
    View view = probe_surfaces(instant->probe);
    Vec3 position = probe_position(instant->probe), velocity = probe_velocity(instant->probe);
    double dt = instant->resolution.dt;
    double speed =
        HOPPING_STEPS * dt * greater(instant->gravity, vec3_length(instant->acceleration));
    for (int surface = 0; surface < instant->world->scene->surfaces.count; surface++) {
        double sine = least_sine(instant, surface);
        double leaving = vec3_dot(velocity, instant->surface_normals[surface]);
        if (sine < INFINITY && fabs(leaving) <= speed * sine &&
            tile_gap(view.tile, view.lane, surface, position) <= speed * dt * sine)
            instant->surface_values[surface] = leaving;
    }
    return speed;
}

double creases_settling_speed(Instant *instant, double across)
{
    if (!instant->world->scene->is_continuous)
        across = settle_plain_body(instant);
    double sine = INFINITY;
    for (int surface = 0; surface < instant->world->scene->surfaces.count; surface++)
        if (isfinite(instant->surface_values[surface]))
            sine = lesser(least_sine(instant, surface), sine);
    return sine < INFINITY ? across * sine : 0;
}
