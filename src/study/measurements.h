/* The measured points that `solve --fit` compares a simulation with. */
#pragma once

#include "scenario/scenario.h"

typedef struct {
    const char *path;
    const char *by;
    Texts maps;
    bool uses_chosen_columns; /* Compare the model's `columns`, not all that both sides have. */
    const char *body;         /* Whose rows to take from a file of several bodies; or NULL. */
} MeasurementOptions;

typedef struct {
    const char *name;    /* Of the file. */
    Columns columns;     /* The model's: first the one to sample by, then the measured ones. */
    int count;           /* Of points. */
    double *places;      /* Each point's value of the first column, in rising order. */
    double *values;      /* For each point, each column. NaN where nothing was measured. */
    int64_t value_count; /* The numbers to compare. */
    int direction; /* 1 or -1, as the places rise or fall in the file. 0 for times, or one place. */
    LIST(const char *) notes; /* What of the file is left out. */
} Measurements;

bool measurements_read(Arena *arena, const Model *model, const MeasurementOptions *options,
                       Measurements *measurements, Error *error);

/* Whether the column is more than gaps. */
bool measurements_has_values(const Measurements *measurements, int column);

/* Points the columns at another model of the same scenario. */
void measurements_rebind(Measurements *measurements, const Model *model);

/* One point from each of `count` equal runs of the points, of which there must be as many. */
Measurements measurements_sample(Arena *arena, const Measurements *all, int count);
