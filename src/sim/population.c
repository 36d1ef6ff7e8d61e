#include "sim/population.h"

#include "base/memory.h"
#include "base/number.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static void add_record(Population *population, BodyId body, double birth)
{
    const Course *course = population->course;
    int field_count = course->model->world.field_count;
    if (population->count == population->capacity) {
        population->capacity += population->capacity / 2 + 16;
        population->records =
            memory_resize(population->records, population->capacity, field_count * sizeof(double));
    }
    double *record = population->records + population->count++ * field_count;
    model_bind(course->model, course->options->runs[body.run], record);
    record[FIELD_RUN] = body.run;
    record[FIELD_GROUP] = body.group;
    record[FIELD_INDEX] = (double)body.index;
    record[FIELD_BIRTH] = birth;
    record[FIELD_MODE] = RECORD_UNBORN;
}

/* Times that differ only by rounding, as 0.1 + 0.7 and 0.8 do, are the same time. */
static bool is_before(double a, double b)
{
    return a * (1 + 8 * DBL_EPSILON) < b;
}

static void schedule(const PlannedEmitter *emitter, EmitterState *state)
{
    double time =
        emitter->rate > 0 ? emitter->from + (double)state->rate_count / emitter->rate : INFINITY;
    state->next_time = is_before(time, emitter->until) ? time : INFINITY;
    state->next_is_burst = state->burst < emitter->bursts.count &&
                           !is_before(state->next_time, emitter->bursts.items[state->burst].time);
    if (state->next_is_burst)
        state->next_time = emitter->bursts.items[state->burst].time;
}

static void choose_emitter(Population *population)
{
    double earliest = INFINITY;
    population->next_emitter = -1;
    for (int index = 0; index < population->course->plan.emitters.count; index++) {
        if (is_before(population->emitters[index].next_time, earliest)) {
            earliest = population->emitters[index].next_time;
            population->next_emitter = index;
        }
    }
}

void population_start(Population *population, Arena *arena, const Course *course)
{
    const Plan *plan = &course->plan;
    *population = (Population){course, .capacity = plan->listed_count * course->options->run_count};
    population->records =
        memory_allocate(population->capacity, course->model->world.field_count * sizeof(double));
    for (int run = 0; run < course->options->run_count; run++)
        for (int group = 0; group < course->model->groups.count; group++)
            for (int64_t index = 0; index < plan->counts[group]; index++)
                add_record(population, (BodyId){run, group, index}, 0);
    population->emitters = ARENA_NEW(arena, EmitterState, plan->emitters.count);
    for (int index = 0; index < plan->emitters.count; index++)
        schedule(&plan->emitters.items[index], &population->emitters[index]);
    choose_emitter(population);
}

static double next_time(const Population *population)
{
    if (population->next_emitter < 0)
        return INFINITY;
    return plan_snap(&population->course->plan,
                     population->emitters[population->next_emitter].next_time);
}

int64_t population_next_birth(const Population *population)
{
    return plan_step_holding(&population->course->plan, next_time(population));
}

bool population_add_birth(Population *population, Error *error)
{
    const Course *course = population->course;
    const PlannedEmitter *emitter = &course->plan.emitters.items[population->next_emitter];
    EmitterState *state = &population->emitters[population->next_emitter];
    double time = course->model->integrator->is_continuous
                      ? next_time(population)
                      : plan_time(&course->plan, population_next_birth(population));
    if (population->count >= MOST_BODIES_ALIVE)
        return FAIL_INPUT(error,
                          "at t=%s, \"%s\" would pass the limit of 20 million bodies alive in "
                          "one step; lower its rate, its lifetime or dt",
                          number_text(time).text, course->model->groups.items[emitter->group].name);
    for (int run = 0; run < course->options->run_count; run++)
        add_record(population, (BodyId){run, emitter->group, state->born_count}, time);
    state->born_count++;
    if (!state->next_is_burst) {
        state->rate_count++;
    } else if (++state->burst_count == emitter->bursts.items[state->burst].count) {
        state->burst++;
        state->burst_count = 0;
    }
    schedule(emitter, state);
    choose_emitter(population);
    return true;
}

void population_compact(Population *population)
{
    int field_count = population->course->model->world.field_count;
    int64_t kept = 0;
    for (int64_t index = 0; index < population->count; index++) {
        const double *record = population->records + index * field_count;
        if (record[FIELD_MODE] != RECORD_GONE && kept++ != index)
            memcpy(population->records + (kept - 1) * field_count, record,
                   field_count * sizeof *record);
    }
    population->count = kept;
}

void population_free(Population *population)
{
    free(population->records);
}
