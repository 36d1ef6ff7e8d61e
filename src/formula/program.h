/* Graph nodes compiled to straight-line code, and its evaluation for one set of inputs.
 * machine.h runs the same code over many. */
#pragma once

#include "formula/graph.h"

typedef struct {
    Operation operation;
    int result, operands[3]; /* Registers. */
    OperationArray array;
    bool is_wild;
} Instruction;

/* The first registers hold the inputs, and the next the constants. */
typedef struct {
    int *inputs; /* As numbered in graph_input(). */
    double *constants;
    Instruction *code;
    int *outputs; /* The register of each root. */
    int input_count, constant_count, instruction_count, output_count, register_count;
    bool varies;      /* Some root reads an input that varies. */
    int steady_count; /* This many instructions come first, and read nothing that varies. */
} Program;

/* Inputs with `varying` traits are those that change between the runs of a machine. */
const Program *program_compile(Arena *arena, const Graph *graph, const Node *roots, int count,
                               Traits varying);

/* The same, with one instruction for each node, and so with none of FUSED_OPERATIONS. */
const Program *program_compile_unfused(Arena *arena, const Graph *graph, const Node *roots,
                                       int count, Traits varying);

/* Writes each root's value to `outputs`. `inputs` is indexed as in graph_input(). */
void program_evaluate(const Program *program, const double *inputs, double *outputs);

bool program_reads(const Program *program, int input);
