/* What the integrators that take one plain step of dt share: friction's stop, and the end of
 * bouncing. */
#include "dynamics/contact.h"
#include "integrate/integrator.h"

/* No plain method needs these stages. Bodies that slide do not coast. */
enum { SLOWED = SPARE_STAGES - 1, KEPT_VELOCITY = SLOWED, KEPT_POSITION = SLOWED - 1 };

/* Adds the load to the velocity, then shortens it by what friction takes, not past zero. */
VECTORISED static void plain_slow_slides(const Stepper *stepper, double dt)
{
    const Tile tile = *stepper->tile;
    Vec3s velocities = tile_vectors(&tile, FIELD_VELOCITY), slowed = stepper->stages[SLOWED];
    FOR_LANES (lane, tile.count) {
        Vec3 pushed = vec3_add_scaled(vec3_load(velocities, lane), vec3_load(tile.load, lane), dt);
        vec3_store(slowed, lane, contact_shorten(pushed, tile.grip[lane] * dt));
    }
}

/* Friction that grows within a step can take more than the speed that its start left. `tile` holds
 * the last stage's forces. */
LANE_INLINE bool friction_reverses(const Tile *tile, int64_t lane, Vec3 old, Vec3 slowed,
                                   Vec3 stepped)
{
    Vec3 load = vec3_load(tile->load, lane);
    bool turns_back = vec3_dot(old, stepped) < 0;
    bool had_speed_left = vec3_dot(old, slowed) > 0;
    bool is_held = vec3_dot(load, load) < tile->grip[lane] * tile->grip[lane];
    return turns_back & had_speed_left & is_held;
}

VECTORISED static void plain_keep_slowed(const Stepper *stepper, const Integrator *method,
                                         double dt)
{
    const StepColumns columns = stepper_columns(stepper);
    const Tile tile = *stepper->tile;
    const double *modes = tile.columns[FIELD_MODE], share = method->new_velocity_share;
    /* A method with stages gives way only to a stop. */
    const bool has_stages = method->has_stages;
    const double fastest = has_stages ? 0 : INFINITY;
    Vec3s slowed = stepper->stages[SLOWED];
    FOR_LANES (lane, columns.count) {
        Vec3 old = vec3_load(columns.velocity, lane), velocity = vec3_load(slowed, lane);
        Vec3 stepped = vec3_load(columns.new_velocity, lane);
        bool stops = has_stages & friction_reverses(&tile, lane, old, velocity, stepped);
        velocity = vec3_select(stops, (Vec3){0}, velocity);
        Vec3 mean = vec3_add_scaled(vec3_scale(old, 1 - share), velocity, share);
        Vec3 position = vec3_add_scaled(vec3_load(columns.position, lane), mean, dt);
        bool applies = (modes[lane] == MODE_SLIDING) & (vec3_largest(velocity) <= fastest);
        stepper_store(&columns, lane,
                      vec3_select(applies, position, vec3_load(columns.new_position, lane)),
                      vec3_select(applies, velocity, stepped));
    }
}

bool plain_step(const Integrator *method, Stepper *stepper, Interval step)
{
    Tile *tile = stepper->tile;
    if (tile->has_grounded)
        plain_slow_slides(stepper, step.length);
    stepper_swap(stepper);
    bool has_failure = method->step(stepper, step);
    if (tile->has_grounded)
        plain_keep_slowed(stepper, method, step.length);
    tile_set_time(tile, step.end);
    stepper_finish(stepper);
    return has_failure;
}

Coast plain_start_coasting(const Integrator *method, Stepper *stepper)
{
    Tile *tile = stepper->tile;
    Coast coast = {stepper->position, stepper->velocity, stepper->acceleration};
    Vec3s position = tile_vectors(tile, FIELD_POSITION),
          velocity = tile_vectors(tile, FIELD_VELOCITY);
    tile_copy_vectors(tile, stepper->stages[KEPT_POSITION], position);
    tile_copy_vectors(tile, stepper->stages[KEPT_VELOCITY], velocity);
    stepper->is_coasting = true;
    stepper->acceleration = tile->acceleration;
    if (!method->has_stages || !tile->world->reads_position)
        stepper->position = position;
    if (!method->has_stages)
        stepper->velocity = velocity;
    return coast;
}

/* Of a pair of columns that steps swap, the one that the tile does not have now. */
static Vec3s spare_of(Vec3s present, Vec3s own, Vec3s in_tile)
{
    return present.x == in_tile.x ? own : present;
}

/* A part of the state that is not finite stays so. But a step also fails if only the sum of the
 * parts overflows, and that can pass. So this asks for much more room: a finite sum of squares. */
VECTORISED static bool plain_is_near_overflow(const Tile *tile)
{
    const Vec3s positions = tile_vectors(tile, FIELD_POSITION),
                velocities = tile_vectors(tile, FIELD_VELOCITY);
    LaneFlag any = 0;
    FOR_LANES (lane, tile->count) {
        Vec3 position = vec3_load(positions, lane), velocity = vec3_load(velocities, lane);
        any |= !(vec3_dot(position, position) + vec3_dot(velocity, velocity) < INFINITY);
    }
    return any;
}

bool plain_stop_coasting(Stepper *stepper, Coast coast)
{
    Tile *tile = stepper->tile;
    Vec3s position = tile_vectors(tile, FIELD_POSITION),
          velocity = tile_vectors(tile, FIELD_VELOCITY);
    stepper->is_coasting = false;
    stepper->position = spare_of(stepper->position, coast.position, position);
    stepper->velocity = spare_of(stepper->velocity, coast.velocity, velocity);
    stepper->acceleration = coast.acceleration;
    if (!plain_is_near_overflow(tile))
        return true;
    tile_copy_vectors(tile, position, stepper->stages[KEPT_POSITION]);
    tile_copy_vectors(tile, velocity, stepper->stages[KEPT_VELOCITY]);
    stepper->is_stale = true;
    return false;
}

double plain_restitution(double restitution, double approach, double gain, double previous)
{
    if (approach <= gain * (1 + 1e-9))
        return 0;
    /* The speed gained while overshooting the surface can make up for all that an impact takes,
     * and so keep a small bounce going for ever. Such a bounce does not get that gain. */
    if (restitution < 1 && restitution * approach >= previous && approach <= previous + 2 * gain &&
        previous > 0)
        return restitution * (previous / approach);
    return restitution;
}
