/* A simulation against its closed form, on every row. */
#pragma once

#include "predict/prediction.h"
#include "verify/verdict.h"

/* The prediction that the model's integrator should reproduce. Returns NULL, and gives the
 * reason, if there is none. */
Prediction *analytic_prepare(Arena *arena, const Model *model, Error *reason);

/* Adds a line if they disagree. Returns false if the simulation fails. */
bool analytic_check(Prediction *prediction, int thread_count, Verdict *verdict, Error *error);
