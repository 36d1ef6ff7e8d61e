/* Coefficients from Dormand and Prince (1980). Stage i has the velocity v + h sum(A[i][j] a[j]).
 * Putting that into the same sum for the position gives p + c[i] h v + h^2 sum(AA[i][j] a[j]),
 * with AA the square of the matrix A, so only the accelerations are stored. */
#include "base/memory.h"
#include "dynamics/heaps.h"
#include "integrate/trial.h"

/* The last stage is the new state, and the row after it gives the error. Stage 1 has no weight in
 * either, so its columns are reused for the velocity's error. */
enum { SPENT_STAGE = 1, LAST_STAGE = 6, ERROR_ROW };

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

/* The weights of the continuous extension (Hairer, Norsett and Wanner, section II.6). */
static const double DENSE[ERROR_ROW] = {-12715105075.0 / 11282082432,  0,
                                        87487479700.0 / 32700410799,   -10690763975.0 / 1880347072,
                                        701980252875.0 / 199316789632, -1453857185.0 / 822651844,
                                        69997945.0 / 29380423};

/* `noise` is a generous bound, and the error's weights pass on only a sixth of the true noise. */
static const double NOISE_SHARE = 1.0 / 64;

/* That of a substep after which a heap cannot be put right. */
static const double TORN_ERROR = 100;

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

/* One axis of all that the stages read and write. The columns of all three would not fit in the
 * processor's registers. */
typedef struct {
    double *stages[ERROR_ROW];
    const double *position, *velocity;
    double *new_position, *new_velocity;
} Axis;

LANE_INLINE Axis axis_of(const Stepper *stepper, int axis)
{
    const StepColumns columns = stepper_columns(stepper);
    const Stages stages = stages_of(stepper);
    Axis own = {.position = vec3s_part(columns.position, axis),
                .velocity = vec3s_part(columns.velocity, axis),
                .new_position = vec3s_part(columns.new_position, axis),
                .new_velocity = vec3s_part(columns.new_velocity, axis)};
#pragma GCC unroll 8
    for (int stage = 0; stage < ERROR_ROW; stage++)
        own.stages[stage] = vec3s_part(stages.of[stage], axis);
    return own;
}

LANE_INLINE double weighted_sum(const Axis *axis, const double *weights, int count, int64_t lane)
{
    double sum = axis->stages[0][lane] * weights[0];
#pragma GCC unroll 8
    for (int stage = 1; stage < count; stage++)
        if (weights[stage] != 0)
            sum += axis->stages[stage][lane] * weights[stage];
    return sum;
}

LANE_INLINE double stage_position(const Axis *axis, int stage, double h, int64_t lane)
{
    double mean =
        axis->velocity[lane] * C[stage] + weighted_sum(axis, AA[stage], stage - 1, lane) * h;
    return axis->position[lane] + mean * h;
}

LANE_INLINE double stage_velocity(const Axis *axis, int stage, double h, int64_t lane)
{
    return axis->velocity[lane] + weighted_sum(axis, A[stage], stage, lane) * h;
}

/* The error is summed here as far as it can be, while the stages are at hand. */
LANE_INLINE void place_end(const Trial *trial, int number)
{
    const Axis axis = axis_of(trial->stepper, number);
    const double *h = trial->h;
    double *errors = trial->error;
    FOR_LANES (lane, trial->stepper->tile->count) {
        double position = stage_position(&axis, LAST_STAGE, h[lane], lane);
        double velocity = stage_velocity(&axis, LAST_STAGE, h[lane], lane);
        double of_position = fabs(weighted_sum(&axis, AA[ERROR_ROW], LAST_STAGE, lane));
        axis.stages[SPENT_STAGE][lane] = weighted_sum(&axis, A[ERROR_ROW], LAST_STAGE, lane);
        axis.new_position[lane] = position;
        axis.new_velocity[lane] = stepper_flush(velocity);
        errors[lane] = number ? greater(errors[lane], of_position) : of_position;
    }
}

LANE_INLINE void place_within(const Trial *trial, int number, int stage, bool needs_position)
{
    const Axis axis = axis_of(trial->stepper, number);
    const double *h = trial->h;
    FOR_LANES (lane, trial->stepper->tile->count) {
        double position = stage_position(&axis, stage, h[lane], lane);
        axis.new_velocity[lane] = stage_velocity(&axis, stage, h[lane], lane);
        if (needs_position)
            axis.new_position[lane] = position;
    }
}

LANE_INLINE void place_stage(const Trial *trial, int stage)
{
    const Tile *tile = trial->stepper->tile;
    const double *h = trial->h, *starts = trial->start_time, *ends = trial->end_time;
    double *times = tile->columns[FIELD_TIME];
    if (tile->world->reads_time)
        FOR_LANES (lane, tile->count)
            times[lane] = C[stage] == 1 ? ends[lane] : starts[lane] + C[stage] * h[lane];
    bool is_sampled = stage == sampled_stages[1] || stage == sampled_stages[2];
    bool needs_position =
        tile->world->reads_position || (is_sampled && world_has_surfaces(tile->world));
#pragma GCC unroll 3
    FOR_AXES (axis) {
        if (stage == LAST_STAGE)
            place_end(trial, axis);
        else if (needs_position)
            place_within(trial, axis, stage, true);
        else
            place_within(trial, axis, stage, false);
    }
}

/* Each case is compiled with its own coefficients. */
VECTORISED static void dormand_prince_place(const Trial *trial, int stage)
{
#define STAGE_CASE(number)                                                                         \
    case number:                                                                                   \
        place_stage(trial, number);                                                                \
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

LANE_INLINE double error_of(const Trial *trial, const Stages *stages, int64_t lane,
                            double tolerance, double size, double speed, double peak)
{
    double h = trial->h[lane];
    Vec3 of_velocity =
        vec3_add_scaled(vec3_load(stages->of[SPENT_STAGE], lane),
                        vec3_load(stages->of[LAST_STAGE], lane), A[ERROR_ROW][LAST_STAGE]);
    double allowed =
        trial_allowed_speed(tolerance, speed, peak, h * NOISE_SHARE * trial->noise[lane]);
    double error = trial_error_share(tolerance, h, size, trial->error[lane] * (h * h), allowed,
                                     vec3_largest(of_velocity) * h);
    /* A NaN anywhere has reached the accelerations. */
    return fabs(of_velocity.x + of_velocity.y + of_velocity.z) + size + speed < INFINITY ? error
                                                                                         : INFINITY;
}

/* Returns whether any lane fails. */
VECTORISED static bool dormand_prince_judge(const Trial *shared)
{
    const Trial trial = *shared;
    const StepColumns columns = stepper_columns(trial.stepper);
    const Stages stages = stages_of(trial.stepper);
    const Tile *tile = trial.stepper->tile;
    const double *peaks = tile->columns[FIELD_PEAK_SPEED], tolerance = tile->resolution.tolerance;
    LaneFlag fails = 0;
    FOR_LANES (lane, columns.count) {
        double size = vec3_largest(vec3_load(columns.new_position, lane));
        double speed = vec3_largest(vec3_load(columns.new_velocity, lane));
        double error = trial.error[lane] =
            error_of(&trial, &stages, lane, tolerance, size, speed, peaks[lane]);
        trial.peak_speed[lane] = greater(speed, peaks[lane]);
        fails |= !(error <= 1);
    }
    return fails;
}

/* A path has no error of its own, but a contact with it is found on its dense output. */
double dormand_prince_error(const Trial *trial, int lane, double size, double speed)
{
    const Stages stages = stages_of(trial->stepper);
    const Tile *tile = trial->stepper->tile;
    if (tile_is_scripted(tile, lane) && !tile->world->kind.has_heaps)
        return isfinite(size + speed) ? 0 : INFINITY;
    double error = error_of(trial, &stages, lane, tile->resolution.tolerance, size, speed,
                            trial->peak_speed[lane]);
    return heaps_is_torn(tile, lane) && error < TORN_ERROR ? TORN_ERROR : error;
}

/* A path has no error, if it has a value. */
static bool judge_paths(const Trial *trial)
{
    const StepColumns columns = stepper_columns(trial->stepper);
    bool fails = false;
    for (int lane = 0; lane < columns.count; lane++) {
        Vec3 velocity = vec3_load(columns.new_velocity, lane);
        bool has_value = vec3_is_finite(vec3_add(vec3_load(columns.new_position, lane), velocity));
        trial->error[lane] = has_value ? 0 : INFINITY;
        trial->peak_speed[lane] =
            greater(vec3_largest(velocity), trial->stepper->tile->columns[FIELD_PEAK_SPEED][lane]);
        fails |= !has_value;
    }
    return fails;
}

/* A margin is near if it has reached zero, or if it sags so far below its chord that it could have
 * dipped there between the samples. The worst case is a V, as in passing through a small sphere. */
VECTORISED static bool dormand_prince_find_near(const Trial *trial, Margins margins, LaneFlag *near)
{
    const Tile *tile = trial->stepper->tile;
    LaneFlag any = 0;
    for (int margin = margins.first; margin < margins.end; margin++) {
        const double *starts = trial->margin_samples[0][margin], *ends = tile->margins[margin];
        const double *early = trial->margin_samples[1][margin];
        const double *late = trial->margin_samples[2][margin];
        const LaneFlag kept = margin > margins.first;
        FOR_LANES (lane, tile->count) {
            double start = starts[lane], end = ends[lane], change = end - start;
            double sag = greater(start + C[sampled_stages[1]] * change - early[lane],
                                 start + C[sampled_stages[2]] * change - late[lane]);
            any |= near[lane] = (near[lane] & kept) | ((start > 0) & !(end > 0)) |
                                ((start <= 0) & !(end >= 0)) | (lesser(start, end) < 8 * sag) |
                                (fabs(end) < NEARLY_TOUCHING * start);
        }
    }
    return any;
}

static void sample_margins(Trial *trial, int stage)
{
    const Tile *tile = trial->stepper->tile;
    for (int sample = 0; sample < COUNT_OF(sampled_stages); sample++)
        for (int margin = tile_active_margins(tile).first;
             sampled_stages[sample] == stage && margin < tile->world->passive.end; margin++)
            tile_copy(tile, trial->margin_samples[sample][margin], tile->margins[margin]);
}

bool dormand_prince_step(Trial *trial)
{
    Stepper *stepper = trial->stepper;
    const World *world = stepper->tile->world;
    sample_margins(trial, 0);
    stepper_swap(stepper);
    for (int stage = 1; stage < LAST_STAGE; stage++) {
        dormand_prince_place(trial, stage);
        stepper_evaluate(stepper, stepper->stages[stage - 1]);
        sample_margins(trial, stage);
    }
    dormand_prince_place(trial, LAST_STAGE);
    stepper_finish(stepper);
    /* encounters.c judges coupled lanes. */
    bool fails = world->kind.is_coupled ? true
                 : world->kind.path     ? judge_paths(trial)
                                        : dormand_prince_judge(trial);
    bool is_near =
        dormand_prince_find_near(trial, tile_active_margins(stepper->tile), trial->near_active);
    return !dormand_prince_find_near(trial, world->passive, trial->near_passive) && !is_near &&
           !fails;
}

Vec3 dormand_prince_bump(const Trial *trial, int lane)
{
    double parts[3];
#pragma GCC unroll 3
    FOR_AXES (number) {
        const Axis axis = axis_of(trial->stepper, number);
        parts[number] = weighted_sum(&axis, DENSE, ERROR_ROW, lane) * trial->h[lane];
    }
    return vec3_read(parts);
}
