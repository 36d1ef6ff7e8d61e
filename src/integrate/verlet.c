/* Velocity Verlet. The new acceleration is taken at v + a*dt, which keeps the method second order
 * under drag. */
#include "integrate/integrator.h"

VECTORISED static void verlet_predict(const Stepper *stepper, double dt)
{
    const StepColumns columns = stepper_columns(stepper);
    FOR_LANES (lane, columns.count) {
        Vec3 velocity = vec3_load(columns.velocity, lane);
        Vec3 acceleration = vec3_load(columns.acceleration, lane);
        Vec3 mean = vec3_add_scaled(velocity, acceleration, dt / 2);
        vec3_store(columns.new_position, lane,
                   vec3_add_scaled(vec3_load(columns.position, lane), mean, dt));
        vec3_store(columns.new_velocity, lane, vec3_add_scaled(velocity, acceleration, dt));
    }
}

VECTORISED static bool verlet_correct(const Stepper *stepper, double dt)
{
    const StepColumns columns = stepper_columns(stepper);
    Vec3s ahead = stepper->stages[0];
    LaneFlag has_failure = 0;
    FOR_LANES (lane, columns.count) {
        Vec3 sum = vec3_add(vec3_load(columns.acceleration, lane), vec3_load(ahead, lane));
        has_failure |=
            stepper_store(&columns, lane, vec3_load(columns.new_position, lane),
                          vec3_add_scaled(vec3_load(columns.velocity, lane), sum, dt / 2));
    }
    return has_failure;
}

static bool take_step(Stepper *stepper, Interval step)
{
    verlet_predict(stepper, step.length);
    tile_set_time(stepper->tile, step.end);
    stepper_evaluate(stepper, stepper->stages[0]);
    return verlet_correct(stepper, step.length);
}

const Integrator integrator_verlet = {
    {.name = "verlet", .help = "Velocity Verlet: second order, and exact in free fall."},
    .order = 2,
    .step = take_step,
    .has_stages = true,
    .new_velocity_share = 0.5,
};
