#include "sim/population.h"

#include "base/memory.h"
#include "base/number.h"
#include "sim/roster.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static double *add_record(Population *population, BodyId body, double birth)
{
    const Course *course = population->course;
    int field_count = course->model->field_count;
    if (population->count == population->capacity) {
        population->capacity += population->capacity / 2 + 16;
        population->records =
            memory_resize(population->records, population->capacity, field_count * sizeof(double));
    }
    double *record = population->records + population->count++ * field_count;
    model_bind(course->model, course->options->runs[body.run], record);
    record[FIELD_RUN] = body.run;
    record[FIELD_GROUP] = body.group;
    record[FIELD_ISLAND] = roster_island(course, body);
    record[FIELD_INDEX] = (double)body.index;
    record[FIELD_BIRTH] = birth;
    record[FIELD_MODE] = RECORD_UNBORN;
    return record;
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

/* Of births at the same time, that of the emitter listed first comes first. */
static void play_match(EmitterState **bracket, int place)
{
    EmitterState *left = bracket[2 * place], *right = bracket[2 * place + 1];
    bracket[place] = is_before(right->next_time, left->next_time) ? right : left;
}

/* Emitters that have already finished make the number up to a power of two. */
static void start_emitters(Population *population, Arena *arena)
{
    const Plan *plan = &population->course->plan;
    int width = 1;
    while (width < plan->emitters.count)
        width *= 2;
    population->bracket_width = width;
    population->bracket = ARENA_NEW(arena, EmitterState *, 2 * width);
    population->emitters = ARENA_NEW(arena, EmitterState, width);
    for (int index = 0; index < width; index++) {
        EmitterState *state = population->bracket[width + index] = &population->emitters[index];
        state->next_time = INFINITY;
        if (index < plan->emitters.count)
            schedule(&plan->emitters.items[index], state);
    }
    for (int place = width - 1; place > 0; place--)
        play_match(population->bracket, place);
}

void population_start(Population *population, Arena *arena, const Course *course)
{
    const Plan *plan = &course->plan;
    *population = (Population){course, .capacity = plan->listed_count * course->options->run_count};
    population->records =
        memory_allocate(population->capacity, course->model->field_count * sizeof(double));
    for (int run = 0; run < course->options->run_count; run++) {
        for (int group = 0; group < course->model->groups.count; group++)
            for (int64_t index = 0; index < plan->counts[group]; index++)
                add_record(population, (BodyId){run, group, index}, 0);
        FOR_EACH (ghost, course->ghosts)
            add_record(population, (BodyId){run, ghost->group, ghost->index}, 0)[FIELD_ISLAND] =
                roster_first_island(course, run) + ghost->island;
    }
    start_emitters(population, arena);
}

static double next_time(const Population *population)
{
    double time = population->bracket[1]->next_time;
    return time < INFINITY ? plan_snap(&population->course->plan, time) : time;
}

int64_t population_next_birth(const Population *population)
{
    return plan_step_holding(&population->course->plan, next_time(population));
}

bool population_add_birth(Population *population, Error *error)
{
    const Course *course = population->course;
    EmitterState *state = population->bracket[1];
    int number = (int)(state - population->emitters);
    const PlannedEmitter *emitter = &course->plan.emitters.items[number];
    double time = course->model->scene.is_continuous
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
    for (int place = (population->bracket_width + number) / 2; place > 0; place /= 2)
        play_match(population->bracket, place);
    return true;
}

/* A counting sort, which keeps each run's bodies in their order. */
void population_sort_by_run(Population *population)
{
    int field_count = population->course->model->field_count,
        run_count = population->course->options->run_count;
    int64_t *starts = memory_allocate(run_count + 1, sizeof *starts);
    double *sorted = memory_resize(NULL, population->capacity, field_count * sizeof *sorted);
    for (int64_t index = 0; index < population->count; index++)
        starts[population_run(population, index) + 1]++;
    for (int run = 0; run < run_count; run++)
        starts[run + 1] += starts[run];
    for (int64_t index = 0; index < population->count; index++)
        memcpy(sorted + starts[population_run(population, index)]++ * field_count,
               population->records + index * field_count, field_count * sizeof *sorted);
    free(population->records);
    free(starts);
    population->records = sorted;
}

void population_compact(Population *population)
{
    int field_count = population->course->model->field_count;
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
