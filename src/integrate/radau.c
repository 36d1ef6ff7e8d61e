/* The three-stage Radau IIA method, for drag or a link so stiff that an explicit step is unstable.
 * After Hairer and Wanner, "Solving Ordinary Differential Equations II", section IV.8. The
 * unknowns are the three stage velocities V of each body of an island; the stage positions follow
 * from them:
 *
 *   V[i] = v + h sum(A[i][j] a(P[j], V[j]))      P[i] = p + h sum(A[i][j] V[j])
 */
#include "dynamics/contact.h"
#include "dynamics/dynamics.h"
#include "dynamics/heaps.h"
#include "integrate/stiff.h"

#define ROOT6 2.449489742783178

enum { STAGES = STIFF_STAGES, MOST_ITERATIONS = 10, FAR_TOO_LONG = 100 };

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

/* Newton's method stops when what is left is this share of the error allowed, or when a correction
 * after the first is below the second. */
static const double NEWTON_SHARE = 0.03, NEWTON_ROUNDING = 1e-4;

/* `copy` is one that has just been evaluated. */
static double grip_of(const Stiff *stiff, int copy, int body)
{
    const Tile *tile = stiff->tile;
    return tile->columns[FIELD_MODE][body] == MODE_SLIDING
               ? tile->grip[copy * stiff->bodies.count + body]
               : 0;
}

/* The rate at which the method damps a disturbance. That of a link is damped as it swings. */
static double rate_of(const Stiff *stiff, const StiffBody *body)
{
    return body->damping + (stiff->tile->coupling ? body->frequency : 0);
}

/* The error allowed in a velocity. Damping limits how long noise can add up. */
static double allowed_speed(const Stiff *stiff, const StiffBody *body, Vec3 velocity)
{
    return trial_allowed_speed(stiff->tile->resolution.tolerance, vec3_largest(velocity),
                               stiff->peak_speed,
                               body->noise * stiff->h / (1 + stiff->h * rate_of(stiff, body)));
}

/* Adds friction's turning to a body's own derivatives: -grip / speed, across the heading. */
static Derivatives with_friction(const StiffBody *body, const Point *point, double grip, double h)
{
    Derivatives found = body->own;
    double speed = vec3_length(point->velocity);
    for (int axis = 0; grip != 0 && speed != 0 && axis < 3; axis++)
        found.by_velocity[axis] = vec3_add_scaled(found.by_velocity[axis],
                                                  vec3_reject(vec3_along(axis, 1), point->heading),
                                                  -lesser(grip / speed, 1e10 / h));
    return found;
}

/* Takes of_velocity * dA/dv + of_position * dA/dp from three rows and three columns. */
static void subtract_block(Skyline *matrix, SkylineEdge blocks, int row, int column,
                           const Derivatives *block, double of_velocity, double of_position)
{
    FOR_AXES (axis) {
        Vec3 change = vec3_add_scaled(vec3_scale(block->by_velocity[axis], of_velocity),
                                      block->by_position[axis], of_position);
        FOR_AXES (part)
            *skyline_at(matrix, blocks.a, row + part, blocks.b, column + axis) -=
                vec3_part(change, part);
    }
}

static void subtract_for_stage(Stiff *stiff, SkylineEdge blocks, int j, const Derivatives *block)
{
    for (int i = 0; i < STAGES; i++) {
        double squared = A[i][0] * A[0][j] + A[i][1] * A[1][j] + A[i][2] * A[2][j];
        subtract_block(&stiff->newton, blocks, 3 * i, 3 * j, block, stiff->h * A[i][j],
                       stiff->h * stiff->h * squared);
    }
}

/* The matrix is I - h A (x) dA/dv - h^2 A^2 (x) dA/dp. */
static bool factor_newton(Stiff *stiff)
{
    skyline_make_identity(&stiff->newton);
    for (int j = 0; j < STAGES; j++) {
        for (int index = 0; index < stiff->bodies.count; index++) {
            const StiffBody *body = &stiff->bodies.items[index];
            Derivatives own =
                with_friction(body, &body->stages[j], grip_of(stiff, j, index), stiff->h);
            subtract_for_stage(stiff, (SkylineEdge){index, index}, j, &own);
        }
        for (int index = 0; index < stiff->edges.count; index++)
            subtract_for_stage(stiff, stiff->edges.items[index], j, &stiff->crosses.items[index]);
    }
    return skyline_factor(&stiff->newton);
}

static void place_stages(StiffBody *body, double h)
{
    for (int i = 0; i < STAGES; i++) {
        Vec3 mean = {0};
        for (int j = 0; j < STAGES; j++)
            mean = vec3_add_scaled(mean, body->stages[j].velocity, A[i][j]);
        body->stages[i].position = vec3_add_scaled(body->start.position, mean, h);
    }
}

/* Returns whether any body slides. A stage is kept on its surfaces, behind which a force may have
 * no value. */
static bool evaluate_stages(Stiff *stiff)
{
    Tile *tile = stiff->tile;
    bool any_slides = false;
    tile->count = STAGES * stiff->bodies.count;
    for (int index = 0; index < stiff->bodies.count; index++)
        for (int i = 0; i < STAGES; i++)
            stiff_place(stiff, i, index, &stiff->bodies.items[index].stages[i]);
    if (tile_is_constrained(tile))
        contact_project(tile);
    dynamics_evaluate(tile);
    for (int index = 0; index < stiff->bodies.count; index++) {
        for (int i = 0; i < STAGES; i++)
            stiff_read(stiff, i, index, &stiff->bodies.items[index].stages[i]);
        any_slides |= grip_of(stiff, 0, index) > 0;
    }
    return any_slides;
}

/* One Newton iteration, on evaluated stages. Returns the largest correction, as an error share. */
static double correct_stages(Stiff *stiff)
{
    double *values =
               ROOM_RESERVE(stiff->tile->arena, stiff->values, 3 * STAGES * stiff->bodies.count),
           *next = values;
    FOR_EACH (body, stiff->bodies) {
        for (int i = 0; i < STAGES; i++, next += 3) {
            Vec3 residual = vec3_sub(body->start.velocity, body->stages[i].velocity);
            for (int j = 0; j < STAGES; j++)
                residual =
                    vec3_add_scaled(residual, body->stages[j].acceleration, stiff->h * A[i][j]);
            vec3_write(next, body->is_scripted ? (Vec3){0} : residual);
        }
    }
    skyline_solve(&stiff->newton, values);
    double largest = 0;
    FOR_EACH (body, stiff->bodies) {
        for (int i = 0; i < STAGES; i++, values += 3) {
            Vec3 correction = vec3_read(values), *velocity = &body->stages[i].velocity;
            *velocity = vec3_add(*velocity, correction);
            double share = vec3_largest(correction) / allowed_speed(stiff, body, *velocity);
            largest = vec3_is_finite(correction) ? greater(largest, share) : INFINITY;
        }
        place_stages(body, stiff->h);
    }
    return largest;
}

static bool solve_stages(Stiff *stiff)
{
    FOR_EACH (body, stiff->bodies) {
        for (int i = 0; i < STAGES; i++) {
            body->stages[i] = body->start;
            body->stages[i].time = C[i] == 1 ? body->end.time : body->start.time + C[i] * stiff->h;
        }
        place_stages(body, stiff->h);
    }
    double previous = 0;
    for (int iteration = 1; iteration <= MOST_ITERATIONS; iteration++) {
        bool any_slides = evaluate_stages(stiff);
        if ((iteration == 1 || any_slides) && !factor_newton(stiff))
            return false;
        double correction = correct_stages(stiff);
        /* What is left is the sum of a geometric series. */
        double left =
            correction < previous ? correction * correction / (previous - correction) : INFINITY;
        /* A small correction means little once the stages have moved from the Jacobian's point. */
        if (left <= NEWTON_SHARE || correction <= (iteration == 1 ? NEWTON_SHARE : NEWTON_ROUNDING))
            return true;
        if (isinf(correction))
            return false;
        previous = correction;
    }
    return false;
}

/* The slope of the velocity's collocation polynomial. */
static Vec3 velocity_slope(const StiffBody *body, const double *weights, double h)
{
    Vec3 sum = {0};
    for (int i = 0; i < STAGES; i++)
        sum = vec3_add_scaled(sum, vec3_sub(body->stages[i].velocity, body->start.velocity),
                              weights[i] / h);
    return sum;
}

/* The position's mismatch of slopes at the start. Its increments are summed afresh, from the
 * velocities less the first: subtracting would cancel. */
static Vec3 position_mismatch(const StiffBody *body)
{
    Vec3 sum = {0};
    for (int i = 0; i < STAGES && !body->is_scripted; i++)
        for (int j = 0; j < STAGES; j++)
            sum = vec3_add_scaled(sum, vec3_sub(body->start.velocity, body->stages[j].velocity),
                                  START_SLOPE[i] * A[i][j]);
    return sum;
}

static void add_pull(double *values, const Derivatives *block, Vec3 shift)
{
    Vec3 sum = vec3_read(values);
    FOR_AXES (axis)
        sum = vec3_add_scaled(sum, block->by_position[axis], vec3_part(shift, axis));
    vec3_write(values, sum);
}

/* The estimate is the mismatch of slopes at the start, damped as the true error would be. Returns
 * that of each body's velocity, or NULL. */
static const double *estimate_errors(Stiff *stiff)
{
    double reach = GAMMA * stiff->h, *values = stiff->values.items;
    skyline_make_identity(&stiff->filter);
    for (int index = 0; index < stiff->bodies.count; index++) {
        const StiffBody *body = &stiff->bodies.items[index];
        Derivatives own = with_friction(body, &body->end, grip_of(stiff, 0, index), reach);
        subtract_block(&stiff->filter, (SkylineEdge){index, index}, 0, 0, &own, reach,
                       reach * reach);
        vec3_write(values + 3 * index,
                   body->is_scripted
                       ? (Vec3){0}
                       : vec3_scale(vec3_sub(body->start.acceleration, body->start_slope), reach));
        add_pull(values + 3 * index, &own, vec3_scale(position_mismatch(body), reach * reach));
    }
    for (int index = 0; index < stiff->edges.count; index++) {
        SkylineEdge edge = stiff->edges.items[index];
        subtract_block(&stiff->filter, edge, 0, 0, &stiff->crosses.items[index], reach,
                       reach * reach);
        add_pull(values + 3 * edge.a, &stiff->crosses.items[index],
                 vec3_scale(position_mismatch(&stiff->bodies.items[edge.b]), reach * reach));
    }
    if (!skyline_factor(&stiff->filter))
        return NULL;
    skyline_solve(&stiff->filter, values);
    return values;
}

static double error_share(const Stiff *stiff, int index, Vec3 of_velocity)
{
    const StiffBody *body = &stiff->bodies.items[index];
    Vec3 of_position = vec3_scale(vec3_add(position_mismatch(body), of_velocity), GAMMA * stiff->h);
    if (!vec3_is_finite(of_position))
        return INFINITY;
    /* The estimate is two orders below the method. While the step resolves the decay, with
     * z = damping * h, the true error is about 0.03 z^2 of it. */
    double z = rate_of(stiff, body) * stiff->h;
    double trust = grip_of(stiff, 0, index) > 0 ? 1 : greater(0.01, lesser(0.1 * z * z, 1));
    return trust * trial_error_share(stiff->tile->resolution.tolerance, stiff->h,
                                     vec3_largest(body->end.position), vec3_largest(of_position),
                                     allowed_speed(stiff, body, body->end.velocity),
                                     vec3_largest(of_velocity));
}

/* Where a force jumps, as a spring's does at its anchor, the Jacobian is huge and means nothing.
 * It shrinks both Newton's corrections and the error estimate to nothing, but it cannot hide that
 * the solution's slope is far from the acceleration: a thousand times further than allowed. */
static double gross_mismatch(const Stiff *stiff, int index)
{
    const StiffBody *body = &stiff->bodies.items[index];
    double speed = vec3_largest(body->end.velocity), rate = 1 / stiff->h + rate_of(stiff, body);
    if (speed > 0)
        rate += grip_of(stiff, 0, index) / speed;
    Vec3 mismatch = vec3_scale(vec3_sub(body->end.acceleration, body->end_slope), 1e-3 / rate);
    return vec3_largest(mismatch) / allowed_speed(stiff, body, body->end.velocity);
}

static void evaluate_end(Stiff *stiff)
{
    Tile *tile = stiff->tile;
    tile->count = stiff->bodies.count;
    for (int index = 0; index < tile->count; index++) {
        StiffBody *body = &stiff->bodies.items[index];
        body->end.position = body->stages[STAGES - 1].position;
        body->end.velocity = stepper_flush_velocity(body->stages[STAGES - 1].velocity);
        stiff_place(stiff, 0, index, &body->end);
    }
    dynamics_project(tile);
    dynamics_project_heaps(tile);
    dynamics_evaluate(tile);
    for (int index = 0; index < tile->count; index++) {
        StiffBody *body = &stiff->bodies.items[index];
        stiff_read(stiff, 0, index, &body->end);
        /* An acceleration magnifies the velocity's error by the damping, so it makes a poor slope.
         */
        body->start_slope = velocity_slope(body, START_SLOPE, stiff->h);
        body->end_slope = velocity_slope(body, END_SLOPE, stiff->h);
    }
}

/* An island too tangled to factor is solved with each body's own block alone, in shorter steps. */
static void shape_matrices(Stiff *stiff)
{
    Arena *arena = stiff->tile->arena;
    while (!skyline_shape(&stiff->newton, arena, stiff->bodies.count, 3 * STAGES,
                          stiff->edges.items, stiff->edges.count))
        stiff->edges.count = 0;
    skyline_shape(&stiff->filter, arena, stiff->bodies.count, 3, stiff->edges.items,
                  stiff->edges.count);
}

void radau_take(Stiff *stiff)
{
    stiff_constrain(stiff);
    shape_matrices(stiff);
    bool converged = solve_stages(stiff);
    evaluate_end(stiff);
    const double *errors = converged ? estimate_errors(stiff) : NULL;
    for (int index = 0; index < stiff->bodies.count; index++) {
        StiffBody *body = &stiff->bodies.items[index];
        /* A substep that does not converge is only too long. One with no value is worse. */
        if (!vec3_is_finite(body->is_scripted ? body->end.position : body->end.acceleration))
            body->error = INFINITY;
        else if (!errors || heaps_is_torn(stiff->tile, index))
            body->error = FAR_TOO_LONG;
        else if (!body->is_scripted)
            body->error = greater(gross_mismatch(stiff, index),
                                  error_share(stiff, index, vec3_read(errors + 3 * index)));
    }
}
