/* The ground and the walls, for bodies whose mode and walls are already decided. */
#pragma once

#include "dynamics/corner.h"
#include "dynamics/tile.h"

/* Sets each surface's margin to its gap. */
void contact_measure_gaps(Tile *tile);

/* Adds the reactions of the surfaces that each body rests on, which gives the load, the normal
 * force and the limits of friction. Those surfaces' margins become their reactions. */
void contact_support(Tile *tile);

/* Turns the load into the acceleration.
 *
 * Friction jumps where a slide stops. To keep a trial step smooth, a velocity that has turned
 * back against `tile->direction` still feels friction as if it had not; its margin is then
 * negative. A zero direction turns this off. */
void contact_apply_friction(Tile *tile);

/* Removes what rounding has added across the surfaces that moving bodies rest on. A heap does that
 * for its own. */
void contact_project(Tile *tile);

/* The lane's supports. */
Corner contact_corner(const Tile *tile, int lane);

/* Whether those can hold the body still against this acceleration. */
bool contact_can_hold(const Tile *tile, int lane, Vec3 applied);

/* The nearest point to `position` that is on all the corner's surfaces. */
Vec3 contact_place(const Tile *tile, int lane, const Corner *corner, Vec3 position);

/* A body's mode is about the ground, unless its field of walls is negative. It then rests on rough
 * walls alone, and the mode is about them. */
LANE_INLINE bool contact_is_on_ground(double mode, double walls)
{
    return (mode != MODE_FREE) & (walls >= 0);
}

/* The surfaces that a body rests on. */
static inline Trio contact_supports(double mode, double walls)
{
    if (walls == 0)
        return (Trio){mode != MODE_FREE, {GROUND}};
    Trio supports = trio_unpack(fabs(walls));
    if (contact_is_on_ground(mode, walls) && supports.count < 3)
        supports.items[supports.count++] = GROUND;
    return supports;
}

/* The support that a body's mode is about, and that its events name; or -1. */
int contact_footing(const Scene *scene, Trio supports);

/* The field of walls for these supports. */
double contact_pack_walls(const Scene *scene, Trio supports);

/* A slide that slows to this has stopped. Under `accurate`, a slide that curves as it stops would
 * otherwise be followed down to ever smaller speeds. */
LANE_INLINE double contact_stop_speed(Resolution resolution, double peak_speed, double grip)
{
    return SUBSTEP_SHARE * resolution.tolerance * peak_speed +
           NEAR_BANDS * ROUNDING * resolution.dt * grip;
}

/* -1 for a velocity that has turned back against the direction of its slide, and otherwise 1. */
LANE_INLINE double contact_sense(Vec3 velocity, Vec3 direction)
{
    return vec3_dot(velocity, direction) < 0 ? -1 : 1;
}

/* The velocity after friction has taken `loss` off its speed, not past zero. */
LANE_INLINE Vec3 contact_shorten(Vec3 velocity, double loss)
{
    double speed = vec3_length(velocity);
    return vec3_scale(velocity, speed <= loss ? 0 : 1 - loss / speed);
}
