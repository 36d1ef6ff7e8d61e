/* The three-stage Radau IIA method, for drag so strong that an explicit step would be unstable.
 * After Hairer and Wanner, "Solving Ordinary Differential Equations II", section IV.8. The
 * unknowns are the three stage velocities V; the stage positions follow from them:
 *
 *   V[i] = v + h sum(A[i][j] a(P[j], V[j]))      P[i] = p + h sum(A[i][j] V[j])
 */
#include "base/linear.h"
#include "dynamics/dynamics.h"
#include "integrate/trial.h"

#define ROOT6 2.449489742783178

enum { STAGES = 3, MOST_ITERATIONS = 10, FAR_TOO_LONG = 100 };

static const double C[STAGES] = {(4 - ROOT6) / 10, (4 + ROOT6) / 10, 1};
static const double A[STAGES][STAGES] = {
    {(88 - 7 * ROOT6) / 360, (296 - 169 * ROOT6) / 1800, (-2 + 3 * ROOT6) / 225},
    {(296 + 169 * ROOT6) / 1800, (88 + 7 * ROOT6) / 360, (-2 - 3 * ROOT6) / 225},
    {(16 - ROOT6) / 36, (16 + ROOT6) / 36, 1.0 / 9},
};
/* Weights of the stages' increments that give h times the collocation polynomial's slope. */
static const double START_SLOPE[STAGES] = {(13 + 7 * ROOT6) / 3, (13 - 7 * ROOT6) / 3, 1.0 / 3};
static const double END_SLOPE[STAGES] = {-1 + 8 * ROOT6 / 3, -1 - 8 * ROOT6 / 3, 5};
/* The real eigenvalue of A. */
static const double GAMMA = 0.27488882959567734;

static Vec3 along_axis(int axis, double length)
{
    return (Vec3){axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

static double part(Vec3 vector, int axis)
{
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

static Vec3 load_of(const Tile *tile, int lane)
{
    return vec3_load(tile->has_grounded && !tile->has_limits ? tile->load : tile->acceleration,
                     lane);
}

static double grip_of(const Probe *probe, int lane)
{
    return probe->record[FIELD_MODE] == MODE_SLIDING ? probe->tile->grip[lane] : 0;
}

/* The error allowed in a velocity. Damping limits how long noise can add up. */
static double allowed_speed(const Probe *probe, const RadauStep *step, Vec3 velocity)
{
    return trial_allowed_speed(probe->tile->resolution.tolerance, vec3_largest(velocity),
                               probe->record[FIELD_PEAK_SPEED],
                               step->noise * step->h / (1 + step->h * step->jacobian.damping));
}

/* Difference quotients over about half the digits of the body's scales. Friction's direction is
 * left out: it turns too sharply near rest for that. */
Jacobian radau_linearise(Probe *probe, Point *start)
{
    const double *record = probe->record;
    double dt = probe->tile->resolution.dt, speed = vec3_largest(start->velocity);
    double velocity_step = 1e-8 * speed + 1e-13 * record[FIELD_PEAK_SPEED] + LEAST_SPEED;
    if (probe->world->has_creep) /* It must stay within the creep. */
        velocity_step = lesser(velocity_step, greater(1e-3 * record[FIELD_CREEP], 1e-13 * speed));
    double position_step = 1e-8 * vec3_largest(start->position) +
                           1e-11 * dt * greater(record[FIELD_PEAK_SPEED], LEAST_SPEED);
    Point points[7] = {*start, *start, *start, *start, *start, *start, *start};
    FOR_AXES (axis) {
        points[1 + axis].velocity = vec3_add(start->velocity, along_axis(axis, velocity_step));
        points[4 + axis].position = vec3_add(start->position, along_axis(axis, position_step));
    }
    bool reads_position = probe->world->reads_position;
    const Tile *tile = probe_evaluate(probe, points, reads_position ? 7 : 4);
    *start = points[0];
    Jacobian jacobian = {0};
    if (record[FIELD_MODE] == MODE_STUCK || probe->world->kind.path)
        return jacobian;
    FOR_AXES (axis) {
        Vec3 by_velocity = vec3_sub(load_of(tile, 1 + axis), load_of(tile, 0));
        Vec3 by_position = vec3_sub(load_of(tile, 4 + axis), load_of(tile, 0));
        if (vec3_is_finite(by_velocity))
            jacobian.by_velocity[axis] = vec3_scale(by_velocity, 1 / velocity_step);
        if (reads_position && vec3_is_finite(by_position))
            jacobian.by_position[axis] = vec3_scale(by_position, 1 / position_step);
        jacobian.damping = greater(jacobian.damping, -part(jacobian.by_velocity[axis], axis));
        jacobian.frequency =
            greater(sqrt(-part(jacobian.by_position[axis], axis)), jacobian.frequency);
    }
    /* Friction turns a slide at the rate grip / speed, which lasts only if the slide stays slow. */
    if (grip_of(probe, 0) > 8 * vec3_largest(start->acceleration))
        jacobian.turning = grip_of(probe, 0) / speed;
    return jacobian;
}

/* h times the change in acceleration for a unit change in one part of the velocity. */
static Vec3 response(const Jacobian *jacobian, const Point *point, double grip, int axis, double h)
{
    Vec3 by_load = vec3_scale(jacobian->by_velocity[axis], h);
    double speed = vec3_length(point->velocity);
    if (grip == 0 || speed == 0)
        return by_load;
    Vec3 across = vec3_reject(along_axis(axis, 1), point->heading);
    return vec3_add_scaled(by_load, across, -lesser(h * grip / speed, 1e10));
}

static bool factor_newton(const Probe *probe, const RadauStep *step, const Point *stages,
                          LinearSystem *system)
{
    double h = step->h;
    system->size = 3 * STAGES;
    for (int column = 0; column < system->size; column++) {
        int j = column / 3, axis = column % 3;
        Vec3 direct = response(&step->jacobian, &stages[j], grip_of(probe, j), axis, h);
        for (int i = 0; i < STAGES; i++) {
            double squared = A[i][0] * A[0][j] + A[i][1] * A[1][j] + A[i][2] * A[2][j];
            Vec3 change = vec3_add_scaled(vec3_scale(direct, A[i][j]),
                                          step->jacobian.by_position[axis], h * h * squared);
            FOR_AXES (row)
                system->entries[3 * i + row][column] = (3 * i + row == column) - part(change, row);
        }
    }
    return linear_factor(system);
}

static void place_stages(const RadauStep *step, Point *stages)
{
    for (int i = 0; i < STAGES; i++) {
        Vec3 mean = {0};
        for (int j = 0; j < STAGES; j++)
            mean = vec3_add_scaled(mean, stages[j].velocity, A[i][j]);
        stages[i].position = vec3_add_scaled(step->start.position, mean, step->h);
    }
}

/* One Newton iteration, on evaluated stages. Returns the largest correction, as an error share. */
static double correct_stages(const Probe *probe, const RadauStep *step, const LinearSystem *system,
                             Point *stages)
{
    double corrections[3 * STAGES], largest = 0;
    for (int i = 0; i < STAGES; i++) {
        Vec3 residual = vec3_sub(step->start.velocity, stages[i].velocity);
        for (int j = 0; j < STAGES; j++)
            residual = vec3_add_scaled(residual, stages[j].acceleration, step->h * A[i][j]);
        vec3_write(corrections + 3 * i, residual);
    }
    linear_solve(system, corrections);
    for (int i = 0; i < STAGES; i++) {
        Vec3 correction = vec3_read(corrections + 3 * i);
        stages[i].velocity = vec3_add(stages[i].velocity, correction);
        double share = vec3_largest(correction) / allowed_speed(probe, step, stages[i].velocity);
        largest = vec3_is_finite(correction) ? greater(largest, share) : INFINITY;
    }
    place_stages(step, stages);
    return largest;
}

static bool solve_stages(Probe *probe, RadauStep *step, Point *stages)
{
    for (int i = 0; i < STAGES; i++) {
        stages[i] = step->start;
        stages[i].time = C[i] == 1 ? step->end.time : step->start.time + C[i] * step->h;
    }
    place_stages(step, stages);
    LinearSystem system;
    double previous = 0;
    for (int iteration = 1; iteration <= MOST_ITERATIONS; iteration++) {
        probe_evaluate(probe, stages, STAGES);
        bool is_new = iteration == 1 || grip_of(probe, 0) > 0;
        if (is_new && !factor_newton(probe, step, stages, &system))
            return false;
        double correction = correct_stages(probe, step, &system, stages);
        /* What is left is the sum of a geometric series. */
        double left =
            correction < previous ? correction * correction / (previous - correction) : INFINITY;
        /* A small correction means little once the stages have moved from the Jacobian's point. */
        if (left <= 0.03 || correction <= (iteration == 1 ? 0.03 : 1e-4))
            return true;
        if (isinf(correction))
            return false;
        previous = correction;
    }
    return false;
}

/* The slope of the velocity's collocation polynomial. */
static Vec3 velocity_slope(const RadauStep *step, const Point *stages, const double *weights)
{
    Vec3 sum = {0};
    for (int i = 0; i < STAGES; i++) {
        Vec3 increment = vec3_sub(stages[i].velocity, step->start.velocity);
        sum = vec3_add_scaled(sum, increment, weights[i] / step->h);
    }
    return sum;
}

/* The same for the position, whose increments are summed afresh: subtracting would cancel. */
static Vec3 position_slope(const RadauStep *step, const Point *stages, const double *weights)
{
    Vec3 sum = {0};
    for (int i = 0; i < STAGES; i++) {
        Vec3 increment = {0};
        for (int j = 0; j < STAGES; j++)
            increment = vec3_add_scaled(increment, stages[j].velocity, A[i][j] * step->h);
        sum = vec3_add_scaled(sum, increment, weights[i] / step->h);
    }
    return sum;
}

/* The estimate is the mismatch of slopes at the start, damped as the true error would be. */
static double estimate_error(const Probe *probe, const RadauStep *step, const Point *stages)
{
    const Jacobian *jacobian = &step->jacobian;
    const Point *start = &step->start, *end = &step->end;
    double reach = GAMMA * step->h, damped[3];
    Vec3 of_position =
        vec3_scale(vec3_sub(start->velocity, position_slope(step, stages, START_SLOPE)), reach);
    Vec3 of_velocity = vec3_scale(vec3_sub(start->acceleration, step->start_slope), reach);
    LinearSystem system;
    system.size = 3;
    FOR_AXES (axis) {
        Vec3 by_position = vec3_scale(jacobian->by_position[axis], reach);
        Vec3 change = vec3_add_scaled(response(jacobian, end, grip_of(probe, 0), axis, reach),
                                      by_position, reach);
        of_velocity = vec3_add_scaled(of_velocity, by_position, part(of_position, axis));
        FOR_AXES (row)
            system.entries[row][axis] = (row == axis) - part(change, row);
    }
    if (!linear_factor(&system))
        return FAR_TOO_LONG;
    vec3_write(damped, of_velocity);
    linear_solve(&system, damped);
    of_velocity = vec3_read(damped);
    of_position = vec3_add_scaled(of_position, of_velocity, reach);
    if (!vec3_is_finite(vec3_add(of_position, end->acceleration)))
        return INFINITY;
    /* The estimate is two orders below the method. While the step resolves the decay, with
     * z = damping * h, the true error is about 0.03 z^2 of it. */
    double z = jacobian->damping * step->h;
    double trust = grip_of(probe, 0) > 0 ? 1 : greater(0.01, lesser(0.1 * z * z, 1));
    return trust * trial_error_share(probe->tile->resolution.tolerance, step->h,
                                     vec3_largest(end->position), vec3_largest(of_position),
                                     allowed_speed(probe, step, end->velocity),
                                     vec3_largest(of_velocity));
}

/* Where a force jumps, as a spring's does at its anchor, the Jacobian is huge and means nothing.
 * It shrinks both Newton's corrections and the error estimate to nothing, but it cannot hide that
 * the solution's slope is far from the acceleration. */
static double gross_mismatch(const Probe *probe, const RadauStep *step)
{
    const Point *end = &step->end;
    double speed = vec3_largest(end->velocity), rate = 1 / step->h + step->jacobian.damping;
    if (speed > 0)
        rate += grip_of(probe, 0) / speed;
    Vec3 mismatch = vec3_scale(vec3_sub(end->acceleration, step->end_slope), 1e-3 / rate);
    return vec3_largest(mismatch) / allowed_speed(probe, step, end->velocity);
}

void radau_take(Probe *probe, RadauStep *step)
{
    Point stages[STAGES], *end = &step->end;
    bool converged = solve_stages(probe, step, stages);
    end->position = stages[STAGES - 1].position;
    end->velocity = stepper_flush_velocity(stages[STAGES - 1].velocity);
    Tile *tile = probe_evaluate(probe, end, 1);
    if (tile_is_constrained(tile) || tile->has_limits) {
        dynamics_project(tile);
        end->position = vec3_load(tile_vectors(tile, FIELD_POSITION), 0);
        end->velocity = vec3_load(tile_vectors(tile, FIELD_VELOCITY), 0);
        probe_evaluate(probe, end, 1);
    }
    /* An acceleration magnifies the velocity's error by the damping, so it makes a poor slope. */
    step->start_slope = velocity_slope(step, stages, START_SLOPE);
    step->end_slope = velocity_slope(step, stages, END_SLOPE);
    /* A substep that does not converge is only too long. One with no value is worse. */
    step->error = vec3_is_finite(end->acceleration) ? FAR_TOO_LONG : INFINITY;
    if (converged)
        step->error = greater(gross_mismatch(probe, step), estimate_error(probe, step, stages));
}
