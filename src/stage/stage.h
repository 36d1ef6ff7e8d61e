/* Runs a scenario, and turns it and its scene into the plain series and patches of a figure. */
#pragma once

#include "plot/figure.h"
#include "scenario/scenario.h"

/* Loads a scenario with the columns that the figure's options name. Returns NULL on failure. */
Model *stage_load(const Figure *figure, const Source *source, LoadOptions options, Error *error);

/* Completes a figure that has only its arena and options, frame and all. `warning` gets the run's
 * own, if it has one. */
bool stage_compose(Figure *figure, const Model *model, int thread_count, Error *warning,
                   Error *error);
