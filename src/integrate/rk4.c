/* The classical Runge-Kutta method. Each stage's velocity is written out in terms of the
 * accelerations a1 to a4, so only those are stored:
 *
 *   stage 2:  v + h/2 a1    p + h/2 v
 *   stage 3:  v + h/2 a2    p + h/2 (v + h/2 a1)
 *   stage 4:  v + h a3      p + h (v + h/2 a2)
 *   end:      v + h/6 (a1 + 2 a2 + 2 a3 + a4)    p + h (v + h/6 (a1 + a2 + a3))
 */
#include "integrate/integrator.h"

/* Goes `reach` ahead: the velocity by `latest`, the position by v + `lag` * `earlier`. */
VECTORISED static void rk4_stage(const Stepper *stepper, double reach, const Vec3s *latest,
                                 double lag, const Vec3s *earlier)
{
    const StepColumns columns = stepper_columns(stepper);
    const Vec3s for_velocity = *latest, for_position = *earlier;
    FOR_LANES (lane, columns.count)
        vec3_store(columns.new_velocity, lane,
                   vec3_add_scaled(vec3_load(columns.velocity, lane), vec3_load(for_velocity, lane),
                                   reach));
    if (!stepper->tile->world->reads_position)
        return;
    FOR_LANES (lane, columns.count) {
        Vec3 mean =
            vec3_add_scaled(vec3_load(columns.velocity, lane), vec3_load(for_position, lane), lag);
        vec3_store(columns.new_position, lane,
                   vec3_add_scaled(vec3_load(columns.position, lane), mean, reach));
    }
}

/* One axis at a time, as the columns of all three would not fit in registers. */
LANE_INLINE void combine_axis(const Stepper *stepper, double dt, int axis)
{
    const StepColumns columns = stepper_columns(stepper);
    const double *first = vec3s_part(columns.acceleration, axis),
                 *second = vec3s_part(stepper->stages[0], axis);
    const double *third = vec3s_part(stepper->stages[1], axis),
                 *fourth = vec3s_part(stepper->stages[2], axis);
    const double *positions = vec3s_part(columns.position, axis),
                 *velocities = vec3s_part(columns.velocity, axis);
    double *new_positions = vec3s_part(columns.new_position, axis),
           *new_velocities = vec3s_part(columns.new_velocity, axis);
    FOR_LANES (lane, columns.count) {
        double velocity = velocities[lane], middle = second[lane] + third[lane];
        double early = first[lane] + middle, all = early + (middle + fourth[lane]);
        new_positions[lane] = positions[lane] + (velocity + early * (dt / 6)) * dt;
        new_velocities[lane] = stepper_flush(velocity + all * (dt / 6));
    }
}

VECTORISED static void rk4_combine(const Stepper *stepper, double dt)
{
    FOR_AXES (axis)
        combine_axis(stepper, dt, axis);
}

static bool take_step(Stepper *stepper, Interval step)
{
    const Vec3s *first = &stepper->acceleration, *stages = stepper->stages;
    double half = step.length / 2;
    rk4_stage(stepper, half, first, 0, first);
    tile_set_time(stepper->tile, step.start + half);
    stepper_evaluate(stepper, stages[0]);
    rk4_stage(stepper, half, &stages[0], half, first);
    stepper_evaluate(stepper, stages[1]);
    rk4_stage(stepper, step.length, &stages[1], half, &stages[0]);
    tile_set_time(stepper->tile, step.end);
    stepper_evaluate(stepper, stages[2]);
    rk4_combine(stepper, step.length);
    return !stepper->is_coasting && !stepper_is_finite(stepper);
}

const Integrator integrator_rk4 = {
    {.name = "rk4", .help = "The classical Runge-Kutta method: fourth order."},
    .order = 4,
    .step = take_step,
    .has_stages = true,
    .new_velocity_share = 0.5,
};
