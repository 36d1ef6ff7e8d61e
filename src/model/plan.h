/* What a run's bodies have in common: the time grid, how many there are and when they are born. */
#pragma once

#include "model/model.h"

enum { MOST_BODIES_ALIVE = 20 * 1000 * 1000 };

typedef struct {
    double time;
    int64_t count;
} PlannedBurst;

typedef struct {
    int group;
    double rate; /* 0 when it has only bursts. */
    double from, until;
    LIST(PlannedBurst) bursts; /* In order of time. */
} PlannedEmitter;

typedef struct {
    double dt, tolerance;
    double numerator, denominator; /* dt as the fraction that the user most likely meant. */
    int64_t steps, every;
    double end; /* The time of the last row. Under `accurate` it may cut the last step short. */
    int64_t *counts; /* By group; 0 for an emitter. */
    int64_t listed_count;
    bool is_abridged; /* See plan_abridge(). */
    LIST(PlannedEmitter) emitters;
} Plan;

/* Fails when a value is out of range, or a limit would be passed. */
bool plan_make(Arena *arena, const Model *model, Run run, Plan *plan, Error *error);

/* The time of a row. Row 3 of dt 0.1 is 0.3, which 3 * 0.1 is not. */
static inline double plan_time(const Plan *plan, int64_t step)
{
    return lesser((double)step * plan->numerator / plan->denominator, plan->end);
}

static inline void plan_end_on_a_whole_step(Plan *plan)
{
    plan->end = (double)plan->steps * plan->numerator / plan->denominator;
}

/* Whether the last step is shorter than dt. */
static inline bool plan_is_cut_short(const Plan *plan)
{
    return plan->end < (double)plan->steps * plan->numerator / plan->denominator;
}

/* The time of the nearest row, if `time` differs from it only by rounding. */
double plan_snap(const Plan *plan, double time);

/* The first row at or after `time`; past the last row, `steps + 1`. */
int64_t plan_step_holding(const Plan *plan, double time);

/* Ends the run no later than two rows after `time`. A cubic through the rows needs those two. */
void plan_abridge(Plan *plan, double time);
