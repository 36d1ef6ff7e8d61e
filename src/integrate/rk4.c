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

VECTORISED static bool rk4_combine(const Stepper *stepper, double dt)
{
    const StepColumns columns = stepper_columns(stepper);
    const Vec3s second = stepper->stages[0], third = stepper->stages[1];
    const Vec3s fourth = stepper->stages[2];
    LaneFlag has_failure = 0;
    FOR_LANES (lane, columns.count) {
        Vec3 velocity = vec3_load(columns.velocity, lane);
        Vec3 middle = vec3_add(vec3_load(second, lane), vec3_load(third, lane));
        Vec3 early = vec3_add(vec3_load(columns.acceleration, lane), middle);
        Vec3 all = vec3_add(early, vec3_add(middle, vec3_load(fourth, lane)));
        Vec3 mean = vec3_add_scaled(velocity, early, dt / 6);
        has_failure |= stepper_store(&columns, lane,
                                     vec3_add_scaled(vec3_load(columns.position, lane), mean, dt),
                                     vec3_add_scaled(velocity, all, dt / 6));
    }
    return has_failure;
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
    return rk4_combine(stepper, step.length);
}

const Integrator integrator_rk4 = {
    {.name = "rk4", .help = "The classical Runge-Kutta method: fourth order."},
    .order = 4,
    .step = take_step,
    .has_stages = true,
    .new_velocity_share = 0.5,
};
