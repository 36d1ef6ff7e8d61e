/* One trial substep of `accurate` in every lane of a tile, each with its own time and length.
 * During it every regime is held still, so the forces are smooth. */
#pragma once

#include "dynamics/probe.h"
#include "formula/bounds.h"
#include "integrate/stepper.h"

/* How a lane's trial was made. */
typedef enum {
    TRIAL_EXPLICIT, /* Dormand-Prince. */
    TRIAL_STIFF,    /* Radau IIA. */
    TRIAL_COAST,    /* At constant acceleration, up to where the forces have no value. */
} TrialKind;

typedef struct {
    Stepper *stepper;
    struct Stiff *stiff;
    double most_tries; /* In one step, before a review gives the lane up. */

    /* Given, for each lane. One with an h of 0 is idle. */
    double *start_time, *end_time, *h;
    /* These last through one step of dt, and move with the lane. */
    double *tries;
    double *noise;       /* The rounding in its acceleration, once that has been measured. */
    double *most_growth; /* Of h, from one substep to the next. */
    double *aim;         /* Unless it is 0, the next h: it ends just past a crossing. */

    /* Found. The end state is in the tile. */
    double *error; /* As a share of the error allowed. */
    double *peak_speed;
    LaneFlag *kind;
    bool has_others;                      /* Some lane is stiff, or coasts. */
    LaneFlag *near_active, *near_passive; /* A margin may have reached zero on the way. */
    Vec3s start_slope, end_slope;         /* Of the velocity, unless the trial is explicit. */

    double **margin_samples[3];
    struct Pacer *pacer;
    struct Encounters *encounters; /* NULL unless the bodies are coupled. */
} Trial;

Trial *trial_create(Stepper *stepper, double most_tries);

static inline Point trial_start_of(const Trial *trial, int lane)
{
    const Stepper *stepper = trial->stepper;
    return (Point){trial->start_time[lane], vec3_load(stepper->position, lane),
                   vec3_load(stepper->velocity, lane),
                   .acceleration = vec3_load(stepper->acceleration, lane)};
}

/* Tries the substeps from the state of a refreshed tile. Returns whether all are explicit, pass
 * their error test and come near no margin. */
bool trial_take(Trial *trial);

/* Sets the next substep of each lane from its error. Returns whether any island is `troubled`, in
 * its first lane: its substeps are so short, or so many, that it needs trial_review(). */
bool trial_control(Trial *trial, const double *remaining, LaneFlag *troubled);

typedef enum { TROUBLE_NONE, TROUBLE_SINGULAR, TROUBLE_OVER_BUDGET, TROUBLE_COLLAPSE } Trouble;

/* Finds out why, and mends what it can. `elapsed` is the time since the island's step began. */
Trouble trial_review(Trial *trial, Span island, double elapsed);

/* One of the bodies of the island last reviewed, at the start of its trial. */
View trial_reviewed(const Trial *trial, int body);

/* The most that h grows from one substep to the next, and the error that makes it halve:
 * 0.85 / 8.35^(1/4) is 1/2. */
#define TRIAL_MOST_GROWTH 5
#define TRIAL_PACED_ERROR 8.35

/* Fails a substep that has passed its error test, so that it is halved and grows back slowly. A
 * pole, or 0/0, is in doubt however short the substep, and is passed in an instant. */
static inline bool trial_halve(const Trial *trial, int lane)
{
    double instant = tolerance_instant(trial->end_time[lane], trial->stepper->tile->resolution.dt);
    if (!(trial->error[lane] <= 1) || trial->h[lane] < 2 * NEAR_BANDS * instant)
        return false;
    trial->error[lane] = TRIAL_PACED_ERROR;
    trial->most_growth[lane] = 1.5;
    return true;
}

/* The tries that one body may spend on one step: some seconds. Fuzzing sets far fewer. */
#ifndef ACCURATE_WORK_BUDGET
#define ACCURATE_WORK_BUDGET 3000000
#endif

/* A lane is reviewed after this many tries within one step. One whose substeps are short is also
 * reviewed in one step of this many, in case it has come to rest. */
enum { TRIAL_REVIEW_PERIOD = 64 };

LANE_INLINE bool trial_is_review_due(double count)
{
    return floor(count / TRIAL_REVIEW_PERIOD) * TRIAL_REVIEW_PERIOD == count;
}

/* Resets what lasts through one step, if the lane `enters` it. A count that starts at -1 makes
 * the first try due for review. */
LANE_INLINE void trial_start_step(const Trial *trial, int64_t lane, bool enters, double step,
                                  bool has_short_substeps)
{
    double tries = (has_short_substeps & trial_is_review_due(step)) ? -1 : 0;
    trial->tries[lane] = enters ? tries : trial->tries[lane];
    trial->noise[lane] = enters ? 0 : trial->noise[lane];
    trial->most_growth[lane] = enters ? TRIAL_MOST_GROWTH : trial->most_growth[lane];
}

/* The error allowed in a velocity of this size. `noise` is what rounding in the forces adds to it
 * over the substep. */
LANE_INLINE double trial_allowed_speed(double tolerance, double size, double peak, double noise)
{
    return SUBSTEP_SHARE * tolerance * size + tolerance_floor(tolerance) * peak + noise +
           LEAST_SPEED;
}

/* The error as a share of what is allowed. A position of this `size` is also allowed what its
 * velocity's error adds up to. */
LANE_INLINE double trial_error_share(double tolerance, double h, double size, double in_position,
                                     double allowed_speed, double in_velocity)
{
    double allowed = SUBSTEP_SHARE * tolerance * size + h * allowed_speed;
    /* The greater of two quotients, with one division. */
    bool is_in_position = in_position * allowed_speed > in_velocity * allowed;
    return (is_in_position ? in_position : in_velocity) /
           (is_in_position ? allowed : allowed_speed);
}

/* dormand_prince.c */

/* Returns whether every lane passes, and is near no margin. */
bool dormand_prince_step(Trial *trial);

/* The lane's dense output for the velocity is the cubic through both ends, plus this times
 * s^2 (1 - s)^2. */
Vec3 dormand_prince_bump(const Trial *trial, int lane);

/* The error of a coupled lane, whose position and velocity count as having these sizes. */
double dormand_prince_error(const Trial *trial, int lane, double size, double speed);

/* encounters.c */

struct Encounters *encounters_create(Trial *trial);

/* Sets the error and the peak speed of each island. */
void encounters_judge(struct Encounters *own);

/* By lane: it has fallen so far into another body that its energy is lost in error. */
const LaneFlag *encounters_collapses(const struct Encounters *own);

/* The lane that has collapsed, or else is nearest to a source; and that source's, or -1. */
int encounters_closest(const struct Encounters *own, Span island, int *partner);

/* pacing.c */

struct Pacer *pacer_create(const Tile *tile);

/* Fails the lanes in which the forces may have done something between the samples, and marks those
 * in which a margin may have as near. Returns whether there were any. */
bool pacing_check(Trial *trial);

/* How far rounding in the formulas can move each acceleration of an evaluated tile, or NULL. */
const double *pacing_measure_noise(struct Pacer *pacer, Tile *evaluated);
