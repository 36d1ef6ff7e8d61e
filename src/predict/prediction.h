/* A scenario's trajectory from closed forms. It reads the model, and shares nothing with the
 * integrators or the force kernels, so that each is a check on the other. */
#pragma once

#include "model/plan.h"
#include "predict/motion.h"

typedef struct {
    int group;
    int64_t index;
    int64_t last_step;
    double end_time;
    double *record; /* With room before it for the outcomes from OUTCOME_ACCELERATION up. */
    Motion motion;
} PredictedBody;

typedef struct {
    const Model *model;
    Plan plan;
    bool is_discrete; /* It solves the recurrence of `semi_implicit_euler`. */
    Terrain terrain;
    PredictedBody *bodies; /* In the scenario's order; there are `plan.listed_count`. */
    int64_t *first_bodies; /* By group. */
} Prediction;

/* Returns NULL, and names the cause, unless the whole run has a closed form. */
Prediction *prediction_create(Arena *arena, const Model *model, bool is_discrete, Error *error);

/* Also fills in the body's record. For each body, `step` must never decrease. */
Kinematics prediction_state(const Prediction *prediction, PredictedBody *body, int64_t step);

/* A program that gives the model's columns from a body's record. Returns NULL on failure. */
const Program *prediction_columns(Arena *arena, const Model *model, Error *error);

/* Puts the body's name before an error's message. Returns false. */
bool prediction_blame(const Prediction *prediction, const PredictedBody *body, Error *error);
