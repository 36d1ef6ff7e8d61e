/* Runs a program over many lanes at once, one instruction at a time. */
#pragma once

#include "formula/program.h"

typedef struct {
    const Program *program;
    double **registers;
    double **outputs;     /* The column of each root, as of the last run. */
    LIST(int) bare_roots; /* Those that are inputs themselves, whose columns may move. */
} Machine;

Machine machine_create(Arena *arena, const Program *program, int capacity);

/* Computes what does not vary. Call it whenever the other inputs change. `inputs` holds a column
 * for each number given to graph_input(). */
void machine_prepare(Machine *machine, double *const *inputs, int count);

void machine_run(Machine *machine, double *const *inputs, int count);
