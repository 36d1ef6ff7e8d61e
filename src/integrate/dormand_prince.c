/* Coefficients from Dormand and Prince (1980). Stage i has the velocity v + h sum(A[i][j] a[j]).
 * Putting that into the same sum for the position gives p + c[i] h v + h^2 sum(AA[i][j] a[j]),
 * with AA the square of the matrix A, so only the accelerations are stored. */
#include "integrate/dormand_prince.h"

#include "base/memory.h"

/* The last stage is the new state. The row after it gives the error. */
enum { LAST_STAGE = 6, ERROR_ROW };

static const double C[] = {0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1};

static const double A[][ERROR_ROW] = {
    {0},
    {1.0 / 5},
    {3.0 / 40, 9.0 / 40},
    {44.0 / 45, -56.0 / 15, 32.0 / 9},
    {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
    {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
    {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
    {71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40},
};

static const double AA[][ERROR_ROW] = {
    {0},
    {0},
    {9.0 / 200},
    {-12.0 / 25, 4.0 / 5},
    {-12248.0 / 6561, 7208.0 / 2187, -6784.0 / 6561},
    {-533.0 / 264, 91.0 / 22, -56.0 / 33, 7.0 / 88},
    {35.0 / 384, 0, 50.0 / 159, 25.0 / 192, -243.0 / 6784},
    {611.0 / 230400, 0, -514.0 / 83475, 391.0 / 38400, -4617.0 / 1356800, -11.0 / 3360},
};

/* The stages at which margins are kept. No simple period fits both their times and the step. */
static const int sampled_stages[] = {0, 2, 4};

typedef struct {
    Vec3s of[ERROR_ROW];
} Stages;

LANE_INLINE Stages stages_of(const Stepper *stepper)
{
    const Vec3s *spare = stepper->stages;
    return (Stages){{stepper->acceleration, spare[0], spare[1], spare[2], spare[3], spare[4],
                     stepper->tile->acceleration}};
}

LANE_INLINE Vec3 weighted_sum(const Stages *stages, const double *weights, int count, int64_t lane)
{
    Vec3 sum = vec3_scale(vec3_load(stages->of[0], lane), weights[0]);
#pragma GCC unroll 8
    for (int stage = 1; stage < count; stage++)
        if (weights[stage] != 0)
            sum = vec3_add_scaled(sum, vec3_load(stages->of[stage], lane), weights[stage]);
    return sum;
}

LANE_INLINE Vec3 stage_position(const StepColumns *columns, const Stages *stages, int stage,
                                double h, int64_t lane)
{
    Vec3 mean = vec3_add_scaled(vec3_scale(vec3_load(columns->velocity, lane), C[stage]),
                                weighted_sum(stages, AA[stage], stage - 1, lane), h);
    return vec3_add_scaled(vec3_load(columns->position, lane), mean, h);
}

LANE_INLINE Vec3 stage_velocity(const StepColumns *columns, const Stages *stages, int stage,
                                double h, int64_t lane)
{
    return vec3_add_scaled(vec3_load(columns->velocity, lane),
                           weighted_sum(stages, A[stage], stage, lane), h);
}

LANE_INLINE void place_stage(const Stepper *stepper, int stage, double h)
{
    const StepColumns columns = stepper_columns(stepper);
    const Stages stages = stages_of(stepper);
    if (stage == LAST_STAGE) {
        FOR_LANES (lane, columns.count)
            stepper_store(&columns, lane, stage_position(&columns, &stages, stage, h, lane),
                          stage_velocity(&columns, &stages, stage, h, lane));
        return;
    }
    FOR_LANES (lane, columns.count)
        vec3_store(columns.new_velocity, lane, stage_velocity(&columns, &stages, stage, h, lane));
    if (stepper->tile->world->reads_position)
        FOR_LANES (lane, columns.count)
            vec3_store(columns.new_position, lane,
                       stage_position(&columns, &stages, stage, h, lane));
}

/* Each case is compiled with its own coefficients. */
VECTORISED static void dormand_prince_place(const Stepper *stepper, int stage, double h)
{
#define STAGE_CASE(number)                                                                         \
    case number:                                                                                   \
        place_stage(stepper, number, h);                                                           \
        break
    switch (stage) {
        STAGE_CASE(1);
        STAGE_CASE(2);
        STAGE_CASE(3);
        STAGE_CASE(4);
        STAGE_CASE(5);
        STAGE_CASE(LAST_STAGE);
    }
}

VECTORISED static void dormand_prince_judge(const Stepper *stepper, double h)
{
    const StepColumns columns = stepper_columns(stepper);
    const Stages stages = stages_of(stepper);
    double *errors = stepper->error, tolerance = stepper->tolerance;
    FOR_LANES (lane, columns.count) {
        Vec3 position = vec3_load(columns.new_position, lane);
        Vec3 velocity = vec3_load(columns.new_velocity, lane);
        Vec3 of_position =
            vec3_scale(weighted_sum(&stages, AA[ERROR_ROW], LAST_STAGE, lane), h * h);
        Vec3 of_velocity = vec3_scale(weighted_sum(&stages, A[ERROR_ROW], ERROR_ROW, lane), h);
        double error = greater(error_share(of_position, vec3_largest(position), tolerance),
                               error_share(of_velocity, vec3_largest(velocity), tolerance));
        errors[lane] =
            vec3_is_finite(vec3_add(of_velocity, vec3_add(position, velocity))) ? error : INFINITY;
    }
}

/* A margin is near if it has reached zero, or if it bends so much that it could have dipped there
 * between the samples. The worst case is a V, as when passing through a small sphere. */
VECTORISED static void dormand_prince_find_near(const Stepper *stepper, Margins margins,
                                                LaneFlag *near)
{
    const Tile *tile = stepper->tile;
    FOR_LANES (lane, tile->count)
        near[lane] = 0;
    for (int margin = margins.first; margin < margins.end; margin++) {
        const double *starts = stepper->margin_samples[0][margin], *ends = tile->margins[margin];
        const double *early = stepper->margin_samples[1][margin];
        const double *late = stepper->margin_samples[2][margin];
        FOR_LANES (lane, tile->count) {
            double start = starts[lane], end = ends[lane], change = end - start;
            double bend = greater(fabs(early[lane] - start - C[sampled_stages[1]] * change),
                                  fabs(late[lane] - start - C[sampled_stages[2]] * change));
            near[lane] |= ((start > 0) & !(end > 0)) | ((start <= 0) & !(end >= 0)) |
                          (lesser(start, end) < 8 * bend);
        }
    }
}

static void sample_margins(Stepper *stepper, int stage)
{
    const Tile *tile = stepper->tile;
    for (int sample = 0; sample < COUNT_OF(sampled_stages); sample++)
        for (int margin = tile->world->active.first;
             sampled_stages[sample] == stage && margin < tile->world->passive.end; margin++)
            tile_copy(tile, stepper->margin_samples[sample][margin], tile->margins[margin]);
}

void dormand_prince_step(Stepper *stepper, Interval step)
{
    sample_margins(stepper, 0);
    stepper_begin(stepper);
    for (int stage = 1; stage < LAST_STAGE; stage++) {
        dormand_prince_place(stepper, stage, step.length);
        double time = C[stage] == 1 ? step.end : step.start + C[stage] * step.length;
        stepper_evaluate(stepper, time, stepper->stages[stage - 1]);
        sample_margins(stepper, stage);
    }
    dormand_prince_place(stepper, LAST_STAGE, step.length);
    stepper_finish(stepper, step.end);
    dormand_prince_judge(stepper, step.length);
    dormand_prince_find_near(stepper, stepper->tile->world->active, stepper->near_active);
    dormand_prince_find_near(stepper, stepper->tile->world->passive, stepper->near_passive);
}
