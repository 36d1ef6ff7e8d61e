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
    Probe *probe;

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
} Trial;

Trial *trial_create(Stepper *stepper, Probe *probe);

/* Tries the substeps from the state of a refreshed tile. Returns whether all are explicit, pass
 * their error test and come near no margin. */
bool trial_take(Trial *trial);

/* Sets the next substep of each lane from its error. Returns whether any lane is `troubled`: its
 * substeps are so short, or so many, that it needs trial_review(). */
bool trial_control(Trial *trial, const double *remaining, LaneFlag *troubled);

typedef enum { TROUBLE_NONE, TROUBLE_SINGULAR, TROUBLE_OVER_BUDGET } Trouble;

/* Finds out why, and mends what it can. `elapsed` is the time since the lane's step began. */
Trouble trial_review(Trial *trial, int lane, double elapsed);

/* The most that h grows from one substep to the next, and the error that makes it halve:
 * 0.85 / 8.35^(1/4) is 1/2. */
#define TRIAL_MOST_GROWTH 5
#define TRIAL_PACED_ERROR 8.35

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

/* radau.c */

/* The derivatives of the load by each part of the velocity and of the position. */
typedef struct {
    Vec3 by_velocity[3], by_position[3];
    double damping;   /* The fastest rate of decay (1/s). */
    double frequency; /* The fastest of oscillation (1/s). */
    double turning;   /* The rate at which friction turns a slow slide (1/s). */
} Jacobian;

typedef struct {
    Point start, end;
    double h, noise;
    Jacobian jacobian;
    Vec3 start_slope, end_slope;
    double error;
} RadauStep;

/* Evaluates `start`, a state of the probe's body, and differentiates the load there. */
Jacobian radau_linearise(Probe *probe, Point *start);

/* Needs the step's start, h, noise, Jacobian and the end's time, and fills in the rest. */
void radau_take(Probe *probe, RadauStep *step);

/* pacing.c */

struct Pacer *pacer_create(const Tile *tile);

/* Fails the lanes in which the forces may have done something between the samples, and marks those
 * in which a margin may have as near. Returns whether there were any. */
bool pacing_check(Trial *trial);

/* How far rounding in the formulas can move the acceleration in the probe's last evaluation. */
double pacing_measure_noise(struct Pacer *pacer, Tile *evaluated);
