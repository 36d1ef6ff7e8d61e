/* Euler's method, in its two orders of update. Both are first order. */
#include "integrate/integrator.h"

LANE_INLINE bool take_step(const Stepper *stepper, double dt, bool moves_with_new_velocity,
                           bool is_coasting)
{
    const StepColumns columns = stepper_columns(stepper);
    /* They are the same columns then, and saying so saves the processor six registers. */
    const Vec3s positions = is_coasting ? columns.new_position : columns.position;
    const Vec3s velocities = is_coasting ? columns.new_velocity : columns.velocity;
    LaneFlag has_failure = 0;
    FOR_LANES (lane, columns.count) {
        Vec3 old = vec3_load(velocities, lane);
        Vec3 velocity = vec3_add_scaled(old, vec3_load(columns.acceleration, lane), dt);
        Vec3 position = vec3_add_scaled(vec3_load(positions, lane),
                                        moves_with_new_velocity ? velocity : old, dt);
        has_failure |= stepper_store(&columns, lane, position, velocity);
    }
    return !is_coasting && has_failure;
}

VECTORISED static bool euler_lanes(const Stepper *stepper, double dt, bool is_semi_implicit)
{
    if (stepper->is_coasting)
        return is_semi_implicit ? take_step(stepper, dt, true, true)
                                : take_step(stepper, dt, false, true);
    return is_semi_implicit ? take_step(stepper, dt, true, false)
                            : take_step(stepper, dt, false, false);
}

static bool semi_implicit_step(Stepper *stepper, Interval step)
{
    return euler_lanes(stepper, step.length, true);
}

static bool explicit_step(Stepper *stepper, Interval step)
{
    return euler_lanes(stepper, step.length, false);
}

const Integrator integrator_semi_implicit_euler = {
    {.name = "semi_implicit_euler", .help = "v += a*dt, then p += v*dt, as most game engines do."},
    .order = 1,
    .step = semi_implicit_step,
    .new_velocity_share = 1,
};

const Integrator integrator_euler = {
    {.name = "euler", .help = "p += v*dt, then v += a*dt: the first method in every textbook."},
    .order = 1,
    .step = explicit_step,
    .new_velocity_share = 0,
};
