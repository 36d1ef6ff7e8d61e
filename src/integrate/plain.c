#include "integrate/plain.h"

#include "dynamics/contact.h"
#include "integrate/failure.h"
#include "integrate/settle.h"

/* No plain method needs this stage. */
enum { SLOWED = SPARE_STAGES - 1 };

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

static bool is_finite(const Tile *tile, int lane)
{
    return vec3_is_finite(vec3_add(vec3_load(tile_vectors(tile, FIELD_POSITION), lane),
                                   vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane)));
}

/* Defers the lanes whose contact or watches have changed. */
VECTORISED static bool plain_review(const Stepper *stepper, bool has_failure)
{
    const Tile *tile = stepper->tile;
    const World *world = tile->world;
    LaneFlag *deferred = stepper->deferred, any = has_failure;
    FOR_LANES (lane, tile->count)
        deferred[lane] = 0;
    for (int lane = 0; has_failure && lane < tile->count; lane++)
        deferred[lane] = !is_finite(tile, lane);
    for (int margin = world->active.first; margin < world->active.end; margin++) {
        const double *values = tile->margins[margin];
        FOR_LANES (lane, tile->count)
            any |= deferred[lane] |= values[lane] <= 0;
    }
    for (int watch = 0; watch < world->scene->watches.count; watch++) {
        const double *values = tile_root(tile, world->watch_roots[watch]);
        const double *remembered = tile->columns[world->scene->watches.items[watch].field];
        FOR_LANES (lane, tile->count)
            any |= deferred[lane] |= values[lane] != remembered[lane];
    }
    return any;
}

bool plain_advance(const Integrator *method, Stepper *stepper, Interval step)
{
    Tile *tile = stepper->tile;
    stepper_refresh(stepper, step.start);
    if (tile->has_grounded)
        plain_slow_slides(stepper, step.length);
    stepper_begin(stepper);
    bool has_failure = method->step(stepper, step);
    if (tile->has_grounded)
        plain_keep_slowed(stepper, method, step.length);
    stepper_finish(stepper, step.end);
    const World *world = tile->world;
    if (!has_failure && world->active.first == world->active.end && !world->scene->watches.count)
        return false;
    return plain_review(stepper, has_failure);
}

void plain_complete(const Integrator *method, Solo *solo, const Stepper *stepper, int lane)
{
    tile_read(stepper->tile, lane, solo->record);
    solo->record[FIELD_TIME] = solo->interval.end;
    solo->step_start = (Point){.time = solo->interval.start,
                               .position = vec3_load(stepper->position, lane),
                               .velocity = vec3_load(stepper->velocity, lane),
                               .acceleration = vec3_load(stepper->acceleration, lane)};
    solo->step_lags = method->new_velocity_share < 1;
    if (is_finite(stepper->tile, lane)) {
        settle(solo, SETTLE_ALL);
        return;
    }
    solo_place_at_start(solo, stepper, lane);
    failure_explain(solo, solo->interval.length, "its position or velocity is no longer finite");
}
