#include "verify/verdict.h"

#include "base/memory.h"
#include "sim/simulation.h"
#include "verify/state_columns.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Prediction *prediction;
    Column columns[STATE_SIZE];
    double *peaks; /* By body, then by column: the largest size so far. */
    int64_t rows;
    Faults faults;
} Referee;

Prediction *analytic_prepare(Arena *arena, const Model *model, Error *reason)
{
    bool is_discrete = model->integrator == &integrator_semi_implicit_euler;
    if (is_discrete || model->integrator->is_continuous)
        return prediction_create(arena, model, is_discrete, reason);
    error_set(reason, ERROR_INPUT, "the integrator \"%s\" has no closed form",
              model->integrator->about.name);
    return NULL;
}

static void raise_peaks(double *peaks, Kinematics state)
{
    double values[STATE_SIZE];
    vec3_write(values, state.position);
    vec3_write(values + 3, state.velocity);
    for (int column = 0; column < STATE_SIZE; column++)
        peaks[column] = greater(fabs(values[column]), peaks[column]);
}

/* Rows can miss a motion altogether: it may die away within the first step, or have dt as its
 * period. So look inside that step too, at times that share no period. */
static void raise_peaks_between_rows(double *peaks, Motion motion, double step_end)
{
    double time = 1e-6 * step_end;
    while (time > 0 && time < step_end) {
        raise_peaks(peaks, motion_state(&motion, time));
        time *= M_E;
    }
}

/* A column may be off by `share` of its peak, as a value that comes back through zero keeps the
 * error that it gathered on the way. One that is nothing beside the others of its vector gets a
 * thousandth of their allowance. Forces that cancel leave their rounding besides. */
static double allowance(const double *peaks, int column, double share, const Loads *loads,
                        double time)
{
    double reach = vec3_largest(vec3_read(peaks)), pace = vec3_largest(vec3_read(peaks + 3));
    /* The speed that the largest force would have given the body, if nothing opposed it. */
    double free_pace = greater(loads->largest_push, fabs(loads->radial_push)) * time;
    double rounding = 4 * DBL_EPSILON * free_pace;
    /* A body in balance has no motion to be measured by, and so is measured by that one. */
    if (pace <= 16 * rounding) {
        pace = free_pace;
        reach = greater(reach, free_pace * time);
    }
    return column < 3 ? share * greater(peaks[column], 1e-3 * reach) + rounding * time
                      : share * greater(peaks[column], 1e-3 * pace) + rounding;
}

static bool take_row(void *context, const Row *row, Error *error)
{
    (void)error;
    Referee *referee = context;
    const Prediction *prediction = referee->prediction;
    int64_t number = prediction->first_bodies[row->body.group] + row->body.index;
    PredictedBody *body = &prediction->bodies[number];
    double *peaks = referee->peaks + number * STATE_SIZE;
    if (row->step == 1 && !prediction->is_discrete)
        raise_peaks_between_rows(peaks, body->motion, row->time);
    Kinematics state = prediction_state(prediction, body, row->step);
    /* On a row that falls on an impact, the velocities before and after are both right. */
    if (!prediction->is_discrete) {
        Vec3 actual = vec3_read(row->values + 3);
        Vec3 across = motion_velocity_across(&body->motion, body->record[FIELD_TIME]);
        if (vec3_length(vec3_sub(actual, across)) < vec3_length(vec3_sub(actual, state.velocity)))
            state.velocity = across;
    }
    /* Each step of a plain integrator may add a rounding error. */
    double share = prediction->is_discrete ? greater(1e-11, (double)row->step * DBL_EPSILON) : 1e-6;
    double expected[STATE_SIZE];
    vec3_write(expected, state.position);
    vec3_write(expected + 3, state.velocity);
    raise_peaks(peaks, state);
    for (int column = 0; column < STATE_SIZE; column++) {
        double allowed = allowance(peaks, column, share, &body->motion.loads, row->time);
        faults_compare(&referee->faults, prediction->model, row, referee->columns[column].label,
                       (Tolerance){.absolute = allowed}, expected[column], row->values[column]);
    }
    referee->rows++;
    return true;
}

bool analytic_check(Prediction *prediction, int thread_count, Verdict *verdict, Error *error)
{
    const Model *model = prediction->model;
    int64_t count = prediction->plan.listed_count, rows = 0;
    Referee referee = {.prediction = prediction,
                       .peaks = memory_allocate(count, STATE_SIZE * sizeof(double))};
    SimulationOptions options = {
        .columns = state_columns(model, referee.columns), .every = 1, .thread_count = thread_count};
    Sink sink = {.context = &referee, .row = take_row, .kept_warning = &verdict->warning};
    bool succeeded = simulation_run(model, &options, &sink, error);
    free(referee.peaks);
    if (!succeeded)
        return FAIL_AT(error, "%s", model->name);
    verdict_add_faults(verdict, "analytic", &referee.faults);
    for (int64_t index = 0; index < count; index++)
        rows += prediction->bodies[index].last_step + 1;
    if (rows != referee.rows)
        verdict_add(verdict, "analytic: expected %" PRId64 " rows, got %" PRId64, rows,
                    referee.rows);
    return true;
}
