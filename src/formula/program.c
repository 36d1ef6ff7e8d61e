#include "formula/program.h"

#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT = INT_MAX };

typedef struct {
    const Graph *graph;
    Program *program;
    Node *order;    /* The nodes that need an instruction. */
    int *registers; /* By node. */
    int *last_use;  /* By node: the last instruction that reads it, or KEPT. */
    int *spare, spare_count;
} Compiler;

static int collect(const Graph *graph, const bool *needed, Operation operation, Node *nodes)
{
    int count = 0;
    for (Node node = 0; node < graph->count; node++)
        if (needed[node] && graph->nodes[node].operation == operation)
            nodes[count++] = node;
    return count;
}

static void place_leaves(Compiler *compiler, Arena *arena, const bool *needed)
{
    Program *program = compiler->program;
    Node *leaves = compiler->order;
    program->input_count = collect(compiler->graph, needed, OP_INPUT, leaves);
    program->constant_count =
        collect(compiler->graph, needed, OP_CONSTANT, leaves + program->input_count);
    program->inputs = ARENA_NEW(arena, int, program->input_count);
    program->constants = ARENA_NEW(arena, double, program->constant_count);
    program->register_count = program->input_count + program->constant_count;
    for (int index = 0; index < program->register_count; index++) {
        const GraphNode *leaf = &compiler->graph->nodes[leaves[index]];
        if (index < program->input_count)
            program->inputs[index] = leaf->input;
        else
            program->constants[index - program->input_count] = leaf->constant;
        compiler->registers[leaves[index]] = index;
        compiler->last_use[leaves[index]] = KEPT;
    }
}

static void order_nodes(Compiler *compiler, const bool *needed, Traits varying, bool varies)
{
    const Graph *graph = compiler->graph;
    for (Node node = 0; node < graph->count; node++) {
        if (!needed[node] || graph_reads(graph, node, varying) != varies ||
            !operation_operand_count(graph->nodes[node].operation))
            continue;
        int position = compiler->program->instruction_count++;
        compiler->order[position] = node;
        for (int index = 0; index < 3; index++) {
            Node operand = graph->nodes[node].operands[index];
            /* A steady value must outlast every run of the code that varies. */
            bool outlasts = varies && !graph_reads(graph, operand, varying);
            if (compiler->last_use[operand] != KEPT)
                compiler->last_use[operand] = outlasts ? KEPT : position;
        }
    }
}

/* Registers are reused as soon as they can be, which keeps a tile's work in the cache. */
static Instruction emit(Compiler *compiler, int position)
{
    Node node = compiler->order[position];
    const GraphNode *source = &compiler->graph->nodes[node];
    Instruction instruction = {.operation = source->operation, .array = source->array};
    for (int index = 0; index < 3; index++) {
        Node operand = source->operands[index];
        instruction.operands[index] = compiler->registers[operand];
        if (compiler->last_use[operand] == position) {
            compiler->spare[compiler->spare_count++] = compiler->registers[operand];
            compiler->last_use[operand] = KEPT;
        }
    }
    if (compiler->spare_count)
        instruction.result = compiler->spare[--compiler->spare_count];
    else
        instruction.result = compiler->program->register_count++;
    compiler->registers[node] = instruction.result;
    return instruction;
}

const Program *program_compile(Arena *arena, const Graph *graph, const Node *roots, int count,
                               Traits varying)
{
    Program *program = ARENA_NEW(arena, Program, 1);
    size_t size = graph->count;
    int *scratch = memory_allocate(4 * size, sizeof *scratch);
    Compiler compiler = {
        .graph = graph,
        .program = program,
        .order = scratch,
        .registers = scratch + size,
        .last_use = scratch + 2 * size,
        .spare = scratch + 3 * size,
    };
    bool *needed = graph_needed(graph, roots, count);
    place_leaves(&compiler, arena, needed);
    for (int index = 0; index < count; index++) {
        compiler.last_use[roots[index]] = KEPT;
        program->varies |= graph_reads(graph, roots[index], varying);
    }
    order_nodes(&compiler, needed, varying, false);
    program->steady_count = program->instruction_count;
    order_nodes(&compiler, needed, varying, true);

    program->code = ARENA_NEW(arena, Instruction, program->instruction_count);
    for (int position = 0; position < program->instruction_count; position++)
        program->code[position] = emit(&compiler, position);
    program->output_count = count;
    program->outputs = ARENA_NEW(arena, int, count);
    for (int index = 0; index < count; index++)
        program->outputs[index] = compiler.registers[roots[index]];
    free(needed);
    free(scratch);
    return program;
}

void program_evaluate(const Program *program, const double *inputs, double *outputs)
{
    double few[256];
    double *registers = program->register_count <= COUNT_OF(few)
                            ? few
                            : memory_allocate(program->register_count, sizeof *registers);
    for (int index = 0; index < program->input_count; index++)
        registers[index] = inputs[program->inputs[index]];
    memcpy(registers + program->input_count, program->constants,
           program->constant_count * sizeof *registers);
    for (int position = 0; position < program->instruction_count; position++) {
        const Instruction *next = &program->code[position];
        registers[next->result] = operation_apply(next->operation, registers[next->operands[0]],
                                                  registers[next->operands[1]],
                                                  registers[next->operands[2]], next->array);
    }
    for (int index = 0; index < program->output_count; index++)
        outputs[index] = registers[program->outputs[index]];
    if (registers != few)
        free(registers);
}
