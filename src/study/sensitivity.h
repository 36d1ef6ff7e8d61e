/* How strongly each column of a sweep follows each parameter that varies, as CSV. */
#pragma once

#include "study/regression.h"
#include "study/sweep_table.h"

typedef struct {
    const char *name;
    int parameter;   /* Its place among the model's. */
    bool is_derived; /* It is a formula of other parameters, with no draw of its own. */
    bool is_unknown; /* The runs cannot give its coefficient. */
} SensitivityInput;

typedef struct {
    Arena *arena;
    const Model *model;
    Columns columns;
    LIST(SensitivityInput) inputs; /* The parameters that may vary. */
    Regression regression;
    double *parameters, *values;
    int64_t run_count;           /* Those that gave a row. */
    LIST(const char *) warnings; /* From sensitivity_write(). */
} Sensitivity;

/* Fails when no parameter can vary. */
bool sensitivity_start(Sensitivity *sensitivity, Arena *arena, const Model *model, Columns columns,
                       Error *error);

/* Takes the last row of one of a run's bodies. */
void sensitivity_gather(Sensitivity *sensitivity, Run run, const Row *row, bool is_new_run);

/* Appends the header and every line. Fails when the runs are too few, or all alike. */
bool sensitivity_write(Sensitivity *sensitivity, const SweepTable *table, Buffer *text,
                       Error *error);
