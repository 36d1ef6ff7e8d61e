/* The measured points that `solve --fit` compares a simulation with. */
#pragma once

#include "scenario/scenario.h"
#include "table/reference.h"

typedef struct {
    const char *path;
    const char *by;
    Texts maps;
    bool uses_chosen_columns; /* Compare the model's `columns`, not all that both sides have. */
    const char *body;         /* Whose rows to take from a file of several bodies; or NULL. */
    const double *varied;     /* Values of the varied parameters, with which to check the maps. */
} MeasurementOptions;

typedef struct {
    const char *name; /* Of the file. */
    Columns columns;  /* The model's: first the one to sample by, then the measured ones. */
    int count;        /* Of points. They are in the order in which the body should pass them. */
    /* For each point, `stride` numbers: each column, with NaN where nothing was measured, and then
     * the cells of each formula. */
    double *values;
    int stride;
    MapFormula *formulas; /* By column. NULL unless some --map reads a parameter. */
    int64_t value_count;  /* The numbers to compare. */
    int direction; /* 1 or -1, as the places rise or fall in the file. 0 for times, or one place. */
    LIST(const char *) notes; /* What of the file is left out. */
} Measurements;

bool measurements_read(Arena *arena, const Model *model, const MeasurementOptions *options,
                       Measurements *measurements, Error *error);

/* Whether the column is more than gaps. */
bool measurements_has_values(const Measurements *measurements, int column);

/* Points the columns at another model of the same scenario. */
void measurements_rebind(Measurements *measurements, const Model *model);

/* The first few points, as the maps give them in one run. */
typedef struct {
    const Measurements *measurements;
    int count;
    const double *values; /* Laid out as those of the measurements. */
    Marks marks;          /* Their places. There are none if a map has no finite value. */
    const int *order;     /* For each mark, its point. */
} Points;

Points measurements_points(Arena *arena, const Measurements *measurements, const Model *model,
                           const double *varied, int count);

static inline const double *points_row(const Points *points, int point)
{
    return points->values + (size_t)point * points->measurements->stride;
}
